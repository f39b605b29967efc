// Short forms of the builder's functions.
#pragma once

#include "core/gcn/lower/machine.h"

static inline unsigned width_of(const Machine *m, Reg a) {
    return wave_width(m->builder.program, a);
}

static inline Reg constant(Machine *m, unsigned width, Bits value) {
    return wave_constant(&m->builder, width, value & bits_ones(width));
}

static inline bool is_constant(const Machine *m, Reg a, Bits *value) {
    return wave_is_constant(&m->builder, a, value);
}

static inline Reg unary(Machine *m, WaveOp op, Reg a) {
    return wave_unary(&m->builder, op, a);
}

static inline Reg binary(Machine *m, WaveOp op, Reg a, Reg b) {
    return wave_binary(&m->builder, op, a, b);
}

static inline Reg with_constant(Machine *m, WaveOp op, Reg a, Bits b) {
    return binary(m, op, a, constant(m, width_of(m, a), b));
}

static inline Reg choose(Machine *m, Reg condition, Reg if_true, Reg if_false) {
    return wave_select(&m->builder, condition, if_true, if_false);
}

static inline Reg field(Machine *m, Reg a, unsigned low, unsigned width) {
    return wave_extract(&m->builder, a, low, width);
}

static inline Reg resize(Machine *m, Reg a, unsigned width, bool is_signed) {
    return wave_resize(&m->builder, a, width, is_signed);
}

static inline Reg widen(Machine *m, Reg a, unsigned width) {
    return resize(m, a, width, false);
}

static inline Reg bit_not(Machine *m, Reg a) {
    return unary(m, OP_NOT, a);
}

static inline Reg both(Machine *m, Reg a, Reg b) {
    return binary(m, OP_AND, a, b);
}

static inline Reg either(Machine *m, Reg a, Reg b) {
    return binary(m, OP_OR, a, b);
}

static inline Reg is_zero(Machine *m, Reg a) {
    return with_constant(m, OP_EQ, a, 0);
}

static inline Reg less(Machine *m, Reg a, Reg b, bool is_signed) {
    return binary(m, is_signed ? OP_SLT : OP_ULT, a, b);
}

static inline Reg float_op(Machine *m, WaveOp op, FloatFormat format, Reg a, Reg b) {
    return wave_float(&m->builder, op, format, a, b, 0);
}
