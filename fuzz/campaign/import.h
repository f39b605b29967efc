// Brings a finding from another folder into a store.
#pragma once

#include "fuzz/triage/store.h"

// It joins the finding of its name that has its program, which makes it a copy; else one with its
// evidence whose id is not in the set `closed`; else it gets a folder of its own. Returns the id,
// which the caller frees. Fails with ERROR_BAD_INPUT if it cannot be read.
char *import_finding(Store *store, const char *folder, GHashTable *closed, bool *is_copy,
                     GError **error);

// The findings that the slices of wavecheck 0.1 left in ROOT/work when they were killed.
GPtrArray *import_list_stranded(const char *root);
