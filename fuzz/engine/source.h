// Where every engine gets its next program: the starting corpus, the generator or the mutators.
#pragma once

#include "fuzz/oracle/oracle.h"

// In a run's folder: the starting programs, one path a line, and the engines' own files.
#define WORK_FOLDER ".wavecheck-work"
#define REPLAY_LIST WORK_FOLDER "/replay"

typedef struct {
    Oracle *oracle; // for its job, its board and its context
    GStrv replays;  // relative to the run's folder
    unsigned replay_count;
    bool has_feedback;
    uint64_t batch_seed; // if not 0, of every program, so that they can be compiled together
    GPtrArray *corpus;   // paths, as last listed
    uint64_t listed_at;
} Source;

void source_init(Source *source, Oracle *oracle, bool has_feedback);
void source_clear(Source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

bool source_is_exhausted(const Source *source);

// A valid program of at most `limit` bytes, which the caller frees, or NULL if none fits. `parent`
// and `donor` are the engine's choice, and may be empty. Waits while the supervisor wants a pause,
// or the source is exhausted, until told to stop. By hand, `seed` is the engine's.
char *source_next(Source *source, Program parent, Program donor, size_t limit, uint64_t seed);
