// Guesses how a loop's counters step and, from its exit tests, which values they can have.
#pragma once

#include "validator/encode/encode.h"

// What each trip adds to the variable, if the loop does not change that; or NO_TERM.
Term counter_step(TermGraph *graph, const EncodedLoop *loop, const HeaderPhi *phi);

// These return whether a guess changed.
bool guess_steps(Encoder *encoder, const EncodedLoop *loop, bool of_source);
bool guess_bounds(Encoder *encoder, const EncodedLoop *loop, bool of_source);
