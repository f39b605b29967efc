// Draws one integer or float: a boundary value, one of the programs' own constants, or any.
#pragma once

#include "core/support/rng.h"
#include "core/wave/interface.h"

typedef VEC(uint64_t) Constants;

// How far values stray from what real callers pass.
typedef enum { MOOD_TINY, MOOD_TAME, MOOD_MIXED, MOOD_WILD } Mood;

Bits sample_value(const Constants *constants, WaveType type, Mood mood, Rng *rng);
// A buffer resource at that address, of a kind that every processor reads alike.
Bits sample_buffer(uint64_t base, Rng *rng);
