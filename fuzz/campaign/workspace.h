// The folder in which one run of the fuzzer works: DIR/work/JOB.SLOT. It starts with links to the
// job's corpus, and what the run adds to that is then moved into the campaign. Failures and
// findings go there directly.
#pragma once

#include "fuzz/campaign/ledger.h"

// Returns its path, which the caller frees.
char *workspace_prepare(const Ledger *ledger, const char *job, unsigned slot, GError **error);

// Takes over its counts and corpus, enters its findings, saves the ledger, and removes the folder.
// Only a run that `completed` may drop files from the corpus. Appends the ids of its findings to
// `found`.
bool workspace_harvest(Ledger *ledger, const char *path, bool completed, GPtrArray *found,
                       GError **error);
// The same for whatever a killed campaign left.
bool workspace_harvest_all(Ledger *ledger, GPtrArray *found, GError **error);

// Its stats.json, or NULL.
json_t *workspace_counts(const char *path);
