// The counterexample for a person, and the same for a script.
#pragma once

#include "validator/refute/trial.h"

// Replays the witness and makes the result `wrong`. A terse one has no paths and no explanation.
void explain_witness(Trial *trial, const Witness *witness, bool terse, CheckResult *result);
