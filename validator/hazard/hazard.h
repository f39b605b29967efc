// Finds SGPRs that can be overwritten while lanes still wait for their value. docs/hazards.md
// describes the JSON objects.
#pragma once

#include "core/gcn/read/mir.h"
#include "validator/check.h"

// Fills an empty result. Its verdict is about hazards alone:
//   hazard           a wave shows one; the caller decides whether that is a warning
//   proved, bounded  there is none
//   unknown          a candidate was neither shown nor ruled out
// `hazards` gets an object for each candidate that was not ruled out, with a one-line "message", a
// "status" of "shown" or "undecided", and if shown a "witness". `explanation` has the same for a
// person. Only a candidate costs a call of check_functions(), for which the function's module
// holds copies of it for a while.
void hazard_check_function(LLVMValueRef function, const CheckOptions *options, CheckResult *result);

// The same for MIR, by its shape alone: `hazard` or `proved`, or `unsupported` unless it is in SSA
// form with its instructions selected. The objects have a "line" and no witness.
void hazard_check_mir(const MirFunction *function, CheckResult *result);
