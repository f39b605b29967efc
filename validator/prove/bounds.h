// Guesses, from a loop's exit tests, which values its counters can have.
#pragma once

#include "validator/encode/encode.h"

// For a loop of the source. Returns whether a guess changed.
bool guess_bounds(Encoder *encoder, const EncodedLoop *loop);
