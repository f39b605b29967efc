// Z3's model as a world, so that the executor can replay it.
#pragma once

#include "validator/encode/encode.h"
#include "validator/refute/refute.h"

// Returns whether the solver's last model is a counterexample.
bool replay_model(Encoder *encoder, Solver *solver, Refuter *refuter);
