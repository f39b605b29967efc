// Proves loops for every trip count: the two sides go round in step, and carry equal state.
#pragma once

#include "validator/prove/goals.h"

// Encodes the pair until its guesses about the loops are consistent. False if they never are, or
// if the loops do not pair up.
bool induction_encode(Encoder *encoder);
// The same for an encoder with no target.
bool induction_encode_alone(Encoder *encoder);

extern const char GOAL_SIGN[]; // what the goals of a guess about a sign are about

// That the first trip of a loop of the source is among its arbitrary ones. Only then may those be
// assumed to be defined, so these goals must be settled without that.
void induction_add_start_goals(Goals *goals, const EncodedLoop *loop);
// That the other guesses hold on entry, and that all are kept by a trip.
void induction_add_goals(Goals *goals);
