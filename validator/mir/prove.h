// Proves that one MIR function refines another with the same loops.
#pragma once

#include "validator/check.h"

// The programs were lowered `for_pair_proof`, on one interface. Sets the verdict to `proved`, or to
// `unknown` with what is in the way.
void mir_prove(const WaveProgram *source, const WaveProgram *target, const CheckOptions *options,
               CheckResult *result);
