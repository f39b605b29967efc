// Tells a counterexample: in one line, for a person, and as JSON.
#pragma once

#include "validator/decide.h"
#include "validator/refute/trial.h"

// The witness must show a difference. Sets the evidence's, and the result's witness and, unless
// `terse`, its explanation.
void explain_witness(Trial *trial, const Witness *witness, bool terse, Evidence *evidence,
                     CheckResult *result);
