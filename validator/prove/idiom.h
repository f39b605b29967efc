// Looks at how the values of a wave program are made, and builds others in their place.
#pragma once

#include "validator/prove/divide.h"

typedef struct {
    WaveBuilder builder;    // of the copy
    const WaveInst **maker; // by register of the original; NULL for a variable or a constant
    uint32_t registers;
    bool trusts_large_divisors;
} Idioms;

static inline unsigned width_of(const Idioms *m, Reg a) {
    return wave_width(m->builder.program, a);
}

static inline bool is_constant(const Idioms *m, Reg a, Bits *value) {
    return wave_is_constant(&m->builder, a, value);
}

static inline Reg constant(Idioms *m, unsigned width, Bits value) {
    return wave_constant(&m->builder, width, value);
}

static inline Reg binary(Idioms *m, WaveOp op, Reg a, Reg b) {
    return wave_binary(&m->builder, op, a, b);
}

static inline Reg with_constant(Idioms *m, WaveOp op, Reg a, Bits b) {
    return binary(m, op, a, constant(m, width_of(m, a), b));
}

// Whether that primitive made the value, from operands that keep theirs.
bool comes_from(const Idioms *m, Reg value, WaveOp op, WaveInst *found);
// The same, if one operand is a constant.
bool has_constant(const Idioms *m, Reg value, WaveOp op, Reg *operand, Bits *known);

// These give the division that the instruction completes, or 0.
Reg division_by_constant(Idioms *m, const WaveInst *inst);
Reg division_by_variable(Idioms *m, const WaveInst *inst);
