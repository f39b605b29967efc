// Runs a finding again, with any compiler.
#pragma once

#include "fuzz/finding/finding.h"
#include "validator/module/validation.h"

// Worst last.
typedef enum {
    REPLAY_FIXED,     // proved right, at least within bounds; or the compiler got through
    REPLAY_UNPROVED,  // fixed too: its witness and other runs show no difference
    REPLAY_UNDECIDED, // nothing failed, but something was not checked
    REPLAY_FAILS,     // in whatever way
} ReplayOutcome;

// Only the toolchain's programs and timeout are used. `name` stands for the input in messages:
// its folder, say. Fails if the compiler rejects the finding's input or pipeline.
bool finding_replay(const Finding *finding, const char *name, const Toolchain *toolchain,
                    ReplayOutcome *outcome, Validation *validation, GError **error);

// The same for a saved one. It is fixed only if its further examples are too; `validation` is of
// the example that decided.
bool finding_replay_saved(const char *path, const Toolchain *toolchain, ReplayOutcome *outcome,
                          Validation *validation, GError **error);

// Why a replay was undecided: one line.
const char *replay_doubt(const Validation *validation);
