#include "core/lower/values/wide_math.h"

enum { LIMB = MAX_WIDTH / 2, LIMBS = WIDE_WIDTH / LIMB };

Wide wide_number(Lowering *l, Bits number) {
    return (Wide){constant(l, MAX_WIDTH, number), constant(l, MAX_WIDTH, 0)};
}

Wide wide_extend(Lowering *l, Wide a, unsigned width, bool is_signed) {
    Reg top =
        width > MAX_WIDTH ? slice(l, a.high, 0, width - MAX_WIDTH) : slice(l, a.low, 0, width);
    top = wave_resize(&l->builder, top, MAX_WIDTH, is_signed);
    if (width > MAX_WIDTH)
        return (Wide){a.low, top};
    return (Wide){top, is_signed ? binary_with(l, OP_ASHR, top, MAX_WIDTH - 1)
                                 : constant_like(l, top, 0)};
}

Wide wide_pick(Lowering *l, Reg condition, Wide if_true, Wide if_false) {
    return (Wide){pick(l, condition, if_true.low, if_false.low),
                  pick(l, condition, if_true.high, if_false.high)};
}

Wide wide_bitwise(Lowering *l, WaveOp op, Wide a, Wide b) {
    return (Wide){binary(l, op, a.low, b.low), binary(l, op, a.high, b.high)};
}

Reg wide_differ(Lowering *l, Wide a, Wide b) {
    return either(l, differ(l, a.low, b.low), differ(l, a.high, b.high));
}

Reg wide_less(Lowering *l, Wide a, Wide b, bool is_signed) {
    return pick(l, binary(l, OP_EQ, a.high, b.high), binary(l, OP_ULT, a.low, b.low),
                binary(l, is_signed ? OP_SLT : OP_ULT, a.high, b.high));
}

Wide wide_add(Lowering *l, Wide a, Wide b) {
    Reg carry = resize(l, binary(l, OP_UADD_WRAPS, a.low, b.low), MAX_WIDTH);
    Wide sum = wide_bitwise(l, OP_ADD, a, b);
    return (Wide){sum.low, binary(l, OP_ADD, sum.high, carry)};
}

Wide wide_subtract(Lowering *l, Wide a, Wide b) {
    Reg borrow = resize(l, binary(l, OP_ULT, a.low, b.low), MAX_WIDTH);
    Wide difference = wide_bitwise(l, OP_SUB, a, b);
    return (Wide){difference.low, binary(l, OP_SUB, difference.high, borrow)};
}

Wide wide_negate_if(Lowering *l, Reg condition, Wide a) {
    return wide_pick(l, condition, wide_subtract(l, wide_number(l, 0), a), a);
}

static Reg limb(Lowering *l, Wide a, unsigned index) {
    return resize(l, slice(l, index < 2 ? a.low : a.high, index % 2 * LIMB, LIMB), MAX_WIDTH);
}

Wide wide_multiply(Lowering *l, Wide a, Wide b, Reg *overflows) {
    Reg product[2 * LIMBS];
    for (unsigned i = 0; i < LIMBS; i++)
        product[i] = constant(l, LIMB, 0);
    for (unsigned i = 0; i < LIMBS; i++) {
        Reg carry = constant(l, LIMB, 0);
        for (unsigned j = 0; j < LIMBS; j++) {
            Reg sum = binary(l, OP_MUL, limb(l, a, i), limb(l, b, j));
            sum = binary(l, OP_ADD, sum, resize(l, product[i + j], MAX_WIDTH));
            sum = binary(l, OP_ADD, sum, resize(l, carry, MAX_WIDTH));
            product[i + j] = slice(l, sum, 0, LIMB);
            carry = slice(l, sum, LIMB, LIMB);
        }
        product[i + LIMBS] = carry;
    }
    *overflows = l->no;
    for (unsigned i = LIMBS; i < 2 * LIMBS; i++)
        *overflows = either(l, *overflows, is_nonzero(l, product[i]));
    return (Wide){join(l, product[1], product[0]), join(l, product[3], product[2])};
}

static Reg top_bit(Lowering *l, Reg a) {
    return slice(l, a, MAX_WIDTH - 1, 1);
}

static Wide shift_in(Lowering *l, Wide a, Reg bit) {
    return (Wide){join(l, slice(l, a.low, 0, MAX_WIDTH - 1), bit),
                  join(l, slice(l, a.high, 0, MAX_WIDTH - 1), top_bit(l, a.low))};
}

// Long division. Before each step the remainder has no more bits than steps were taken.
Wide wide_divide(Lowering *l, Wide a, Wide b, Wide *remainder) {
    *remainder = wide_number(l, 0);
    for (unsigned step = 0; step < WIDE_WIDTH; step++) {
        Wide rest = shift_in(l, *remainder, top_bit(l, a.high));
        Reg is_short = wide_less(l, rest, b, false);
        *remainder = wide_pick(l, is_short, rest, wide_subtract(l, rest, b));
        a = shift_in(l, a, invert(l, is_short));
    }
    return a;
}

// Bits leave `from` for `to`. A primitive that shifts by its width or more gives zero.
static Reg shift_across(Lowering *l, WaveOp op, Reg to, Reg from, Reg amount) {
    Reg half = constant_like(l, amount, MAX_WIDTH);
    Reg near = binary(l, op == OP_SHL ? OP_LSHR : OP_SHL, from, binary(l, OP_SUB, half, amount));
    return pick(l, binary(l, OP_ULT, amount, half), either(l, binary(l, op, to, amount), near),
                binary(l, op, from, binary(l, OP_SUB, amount, half)));
}

Wide wide_shift(Lowering *l, WaveOp op, Wide a, Reg amount) {
    if (op == OP_SHL)
        return (Wide){binary(l, op, a.low, amount), shift_across(l, op, a.high, a.low, amount)};
    if (op == OP_LSHR)
        return (Wide){shift_across(l, op, a.low, a.high, amount), binary(l, op, a.high, amount)};
    Reg sign = binary_with(l, OP_ASHR, a.high, MAX_WIDTH - 1);
    Wide signs = {sign, sign};
    return wide_bitwise(l, OP_XOR, signs,
                        wide_shift(l, OP_LSHR, wide_bitwise(l, OP_XOR, a, signs), amount));
}
