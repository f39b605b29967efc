// Runs both programs of a pair on one launch, and compares the global memory that they leave.
#pragma once

#include "core/launch/runner.h"
#include "core/lower/lower.h"
#include "validator/verdict.h"

// A value in memory. The difference of a run that ended badly has none.
typedef struct {
    DifferenceKind kind;
    uint16_t object;
    uint64_t address; // of a byte, or of a bounded float
    bool is_bounded;
    FloatBounds bounds;
} LaunchDifference;

typedef struct {
    Runner *source, *target;
    uint64_t step_limit; // of the source
    double deadline;     // or 0
    uint64_t steps;      // of all runs so far

    // Of the last launch. The target's outcome is NULL unless the source was defined.
    const LaunchOutcome *source_outcome, *target_outcome;
    bool is_compared;       // both ended, and what the source stored was not all in doubt
    uint64_t tainted_bytes; // that the source stored
    bool race_matters;      // one of the source's has ended the run, or has tainted a result
    LaunchDifference difference;
} LaunchTrial;

// It takes the programs over.
LaunchTrial launch_trial_begin(LoweredPair pair);
void launch_trial_clear(LaunchTrial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaunchTrial, launch_trial_clear)

// Returns whether there is a difference. With `finds_all_races`, both sides know who stored what.
bool launch_trial_run(LaunchTrial *trial, Launch *launch, bool finds_all_races);
// After a difference: whether it shows however the hardware rounds its approximate instructions.
// Leaves the trial as it was.
bool launch_trial_confirm(LaunchTrial *trial, Launch *launch);

// One byte as a run has left it, with its flags.
uint8_t final_byte(Runner *runner, unsigned object, uint64_t address, uint8_t *flags);
