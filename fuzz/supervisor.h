// Runs a fuzzing job: keeps its workers alive, has their suspects triaged, and writes its figures.
// All that it keeps is in the run's folder, written atomically, so a killed run can be resumed.
#pragma once

#include "fuzz/engine/engine.h"
#include "fuzz/stats.h"

#include <signal.h>

typedef struct {
    const char *folder;
    const char *corpus; // more programs to start from, or NULL
    bool corpus_required;
    KnownBugs *known_bugs; // or NULL
    // For a slice: its campaign's folder, which has the findings and the queue, and its job there.
    const char *campaign, *campaign_job;
    Engine engine;
    uint64_t seed;
    unsigned workers;
    double seconds;      // 0 for no limit
    uint64_t programs;   // 0 for no limit
    unsigned stop_kinds; // a mask of FindingKinds, the first unknown one of which ends the run
    bool replay_only;    // test the starting programs, smallest first, and end
    bool reduce_only;    // test no program, and end when the queue is empty
    const volatile sig_atomic_t *interrupted;

    void (*on_finding)(const Filed *filed, const char *folder);
    void (*on_progress)(const Stats *stats, bool is_final);
} RunPlan;

// `*unknown_failures` counts what this run met that is no known bug: findings, failures that are
// not reduced, and certain ones that did not come back. Fails if it met none and checked nothing.
bool supervise(const Job *job, const RunPlan *plan, unsigned *unknown_failures, GError **error);
