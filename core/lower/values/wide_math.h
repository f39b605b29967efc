// Arithmetic on 256 bits, in two registers of 128.
#pragma once

#include "core/lower/values/emit.h"

enum { WIDE_WIDTH = 2 * MAX_WIDTH };

typedef struct {
    Reg low, high;
} Wide;

Wide wide_number(Lowering *l, Bits number);
// Keeps that many bits, and extends them.
Wide wide_extend(Lowering *l, Wide a, unsigned width, bool is_signed);
Wide wide_pick(Lowering *l, Reg condition, Wide if_true, Wide if_false);
Wide wide_bitwise(Lowering *l, WaveOp op, Wide a, Wide b);
Reg wide_differ(Lowering *l, Wide a, Wide b);
Reg wide_less(Lowering *l, Wide a, Wide b, bool is_signed);
Wide wide_add(Lowering *l, Wide a, Wide b);
Wide wide_subtract(Lowering *l, Wide a, Wide b);
Wide wide_negate_if(Lowering *l, Reg condition, Wide a);
// Sets *overflows to whether the unsigned product needs more bits.
Wide wide_multiply(Lowering *l, Wide a, Wide b, Reg *overflows);
// Unsigned.
Wide wide_divide(Lowering *l, Wide a, Wide b, Wide *remainder);
// OP_SHL, OP_LSHR or OP_ASHR, by an amount of 128 bits that is at most 256.
Wide wide_shift(Lowering *l, WaveOp op, Wide a, Reg amount);
