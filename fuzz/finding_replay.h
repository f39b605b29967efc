// Runs a finding again, with any compiler.
#pragma once

#include "fuzz/finding.h"
#include "validator/module/validation.h"

// Only the toolchain's programs and timeout are used. `name` stands for the input in messages:
// its folder, say. Fails if the compiler rejects the finding's input or pipeline.
bool finding_replay(const Finding *finding, const char *name, const Toolchain *toolchain,
                    Validation *validation, GError **error);

// Whether a replay showed a failure, of whatever kind.
bool replay_failed(const Validation *validation);
