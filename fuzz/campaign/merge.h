// Joins the outputs of shards, or of separate runs of the fuzzer, into one campaign folder.
#pragma once

#include "fuzz/campaign/ledger.h"

// The last nights of `inputs` (of Ledger) become one night of `out`. Merging them again, with a
// late shard added say, counts nothing twice. What cannot be read is skipped, with a line in
// `out->warnings`. Appends the inputs of which nothing was left out to `whole`.
bool merge_ledgers(const GPtrArray *inputs, Ledger *out, GPtrArray *whole, GError **error);

// The line for something that is left out. The caller frees it.
char *merge_skip_warning(const GError *problem);

// Deletes what wavecheck wrote in a folder that was merged whole, unless it is in use.
void merge_remove_input(const Ledger *input);
