// Short forms of the builder's calls.
#pragma once

#include "core/lower/analysis/state.h"

static inline unsigned width_of(const Lowering *l, Reg reg) {
    return wave_width(l->builder.program, reg);
}

static inline Reg constant(Lowering *l, unsigned width, Bits value) {
    return wave_constant(&l->builder, width, value & bits_ones(width));
}

static inline Reg constant_like(Lowering *l, Reg other, Bits value) {
    return constant(l, width_of(l, other), value);
}

static inline bool is_constant(const Lowering *l, Reg reg, Bits wanted) {
    Bits value;
    return wave_is_constant(&l->builder, reg, &value) && value == wanted;
}

static inline Reg unary(Lowering *l, WaveOp op, Reg a) {
    return wave_unary(&l->builder, op, a);
}

static inline Reg binary(Lowering *l, WaveOp op, Reg a, Reg b) {
    return wave_binary(&l->builder, op, a, b);
}

static inline Reg binary_with(Lowering *l, WaveOp op, Reg a, Bits b) {
    return binary(l, op, a, constant_like(l, a, b));
}

static inline Reg invert(Lowering *l, Reg a) {
    return unary(l, OP_NOT, a);
}

// Either may be 0, for a flag that cannot hold.
static inline Reg either(Lowering *l, Reg a, Reg b) {
    return !a ? b : !b ? a : binary(l, OP_OR, a, b);
}

static inline Reg both(Lowering *l, Reg a, Reg b) {
    return binary(l, OP_AND, a, b);
}

static inline Reg equals(Lowering *l, Reg a, Bits b) {
    return binary_with(l, OP_EQ, a, b);
}

static inline Reg differ(Lowering *l, Reg a, Reg b) {
    return invert(l, binary(l, OP_EQ, a, b));
}

static inline Reg is_nonzero(Lowering *l, Reg a) {
    return width_of(l, a) == 1 ? a : invert(l, equals(l, a, 0));
}

static inline Reg is_negative(Lowering *l, Reg a) {
    return binary_with(l, OP_SLT, a, 0);
}

static inline Reg is_at_least(Lowering *l, Reg a, Bits least) {
    return least > bits_ones(width_of(l, a)) ? l->no : invert(l, binary_with(l, OP_ULT, a, least));
}

static inline Reg pick(Lowering *l, Reg condition, Reg if_true, Reg if_false) {
    return wave_select(&l->builder, condition, if_true, if_false);
}

static inline Reg slice(Lowering *l, Reg a, unsigned low, unsigned width) {
    return width == width_of(l, a) ? a : wave_extract(&l->builder, a, low, width);
}

// `low` may be 0, for no bits.
static inline Reg join(Lowering *l, Reg high, Reg low) {
    return low ? wave_concat(&l->builder, high, low) : high;
}

static inline Reg resize(Lowering *l, Reg a, unsigned width) {
    return wave_resize(&l->builder, a, width, false);
}

static inline Reg resize_signed(Lowering *l, Reg a, unsigned width) {
    return wave_resize(&l->builder, a, width, true);
}

static inline Reg emit(Lowering *l, WaveOp op, unsigned width, uint32_t imm, Reg a, Reg b) {
    return wave_emit(&l->builder, op, width, imm, a, b, 0);
}

static inline Reg choice(Lowering *l, WaveChoiceKind kind, unsigned tag, Reg natural, Reg when) {
    if (is_constant(l, when, 0))
        return natural;
    return emit(l, OP_CHOICE, width_of(l, natural), wave_choice_imm(kind, tag), natural, when);
}

static inline Reg approximate(Lowering *l, uint32_t licence, Reg exact, Reg when) {
    if (is_constant(l, when, 0))
        return exact;
    return emit(l, OP_APPROXIMATE, width_of(l, exact), licence, exact, when);
}

static inline Reg lane_id(Lowering *l) {
    return l->whole_wave_lane ? constant(l, 32, l->whole_wave_lane - 1)
                              : emit(l, OP_LANE_ID, 32, 0, 0, 0);
}

static inline Reg ballot_of(Lowering *l, Reg condition) {
    return emit(l, OP_BALLOT, 64, 0, condition, 0);
}

static inline Reg from_lane(Lowering *l, Reg value, Reg lane) {
    return is_constant(l, value, 0) ? value
                                    : emit(l, OP_READ_LANE, width_of(l, value), 0, value, lane);
}

// A call that unwinds has no result to break a promise with.
static inline void undefined_if(Lowering *l, Reg condition, const char *reason) {
    condition = l->unwinds ? both(l, condition, invert(l, l->unwinds)) : condition;
    wave_stop_if(&l->builder, OP_UNDEFINED_IF, condition, reason);
}

static inline void unsure_if(Lowering *l, Reg condition, const char *reason) {
    wave_stop_if(&l->builder, OP_UNSURE_IF, condition, reason);
}

// Block 0 runs before the function's own entry, and can be added to at any time.
static inline uint32_t enter_prologue(Lowering *l) {
    uint32_t block = l->builder.block;
    l->builder.block = 0;
    return block;
}

static inline Reg variable_from(Lowering *l, Reg first) {
    Reg variable = wave_variable(&l->builder, width_of(l, first));
    wave_assign(&l->builder, variable, first);
    return variable;
}

static inline Scalar scalar_of(Lowering *l, WaveType type, Reg value) {
    return (Scalar){.value = value, .poison = l->no, .type = type};
}

static inline void poison_if(Lowering *l, Scalar *scalar, Reg condition) {
    scalar->poison = either(l, scalar->poison, condition);
}

// `result` was computed from the sample `from`.
static inline void inherit(Lowering *l, Scalar *result, Scalar from) {
    poison_if(l, result, from.poison);
    result->from_undef = either(l, result->from_undef, from.from_undef);
}

// Its poison flag as a callee or another lane gets it.
static inline Reg passed_poison(Lowering *l, Scalar scalar) {
    if (is_constant(l, scalar.poison, 0))
        return l->no;
    return emit(l, OP_PASS_POISON, 1, 0, scalar.poison, scalar.value);
}

static inline bool is_signed_predicate(LLVMIntPredicate predicate) {
    return predicate >= LLVMIntSGT;
}
