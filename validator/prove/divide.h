// llc divides 32-bit integers by multiplying with reciprocals, which no solver sees through. For
// proofs alone, a copy of the program gets the divisions back. Runs and replays never see it.
#pragma once

#include "core/wave/builder.h"

// Below this divisor, the documented error of v_rcp_f32 cannot spoil llc's division. For 34 larger
// ones it can. tests/unit/divisions.c tries each of the former.
enum { SAFE_DIVISOR_LIMIT = 1 << 24 };

typedef struct {
    WaveProgram *program; // NULL if there was none to restore; it shares most with the original
    bool has_variable_divisor;
} Restored;

// Unless `trusts_large_divisors`, a division by one of those may give anything.
Restored restore_divisions(const WaveProgram *program, bool trusts_large_divisors);
void restored_clear(Restored *restored);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Restored, restored_clear)
