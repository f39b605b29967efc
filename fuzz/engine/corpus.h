// Lists the programs that a run starts from.
#pragma once

#include "fuzz/job.h"

// Writes the run's REPLAY_LIST: its own corpus, and each function of the .ll files under `extra` (a
// folder or a file; may be NULL) that suits the job. They are sorted by size if `by_size`, else
// shuffled. Fails if `extra` holds no such function and `extra_required`; if it holds only a
// few, those lead the list, and `*leaders` says how many.
bool corpus_prepare(const char *folder, const char *extra, bool extra_required, const Job *job,
                    bool by_size, uint64_t seed, unsigned *leaders, GError **error);
