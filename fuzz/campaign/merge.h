// Joins the outputs of shards, or of separate runs of the fuzzer, into one campaign folder.
#pragma once

#include "fuzz/campaign/ledger.h"

// The last nights of `inputs` (of Ledger) become one night of `out`. Merging them again, with a
// late shard added say, counts nothing twice. What cannot be read is skipped, with a line in
// `warnings`.
bool merge_ledgers(const GPtrArray *inputs, Ledger *out, GPtrArray *warnings, GError **error);
