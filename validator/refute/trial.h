// Runs both programs of a pair in one world, and finds the lane that differs most certainly.
#pragma once

#include "core/lower/lower.h"
#include "validator/refute/compare.h"
#include "validator/witness.h"

typedef struct {
    const LoweredPair *pair;
    Run source, target;
    bool is_wave; // lanes meet, so they are one test and not many
    uint64_t step_limit;
    unsigned trip_limit, effort; // as in CheckOptions
    WaveObserver *observer;
    void *observer_contexts[2]; // the source's and the target's
    // Of the last run: the lanes left after dropping the undefined ones, and those that finished.
    LaneMask lanes, compared;
} Trial;

// The step limit that a trial begins with.
uint64_t usual_steps(const LoweredPair *pair);
Trial trial_begin(const LoweredPair *pair);
void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

Difference trial_run(Trial *trial, World *world, LaneMask lanes);

// Whether the last run's lanes did not race and the world is one that can exist.
bool trial_is_legitimate(Trial *trial, World *world);
// Whether a difference of that run also shows in a wave that hardware can launch, with other
// choices of the source, and at every setting of the hardware's tolerance. Each of these leaves
// other runs behind.
bool trial_survives_launch(Trial *trial, const Witness *witness, const Difference *difference);
bool trial_survives_choices(Trial *trial, const Witness *witness);
bool trial_survives_tolerance(Trial *trial, const Witness *witness);
