// The integer and float computations that several families of instructions share.
#pragma once

#include "core/gcn/lower/machine.h"

// Bits of the MODE register beyond its low byte.
enum { MODE_DX10_CLAMP = 8, MODE_IEEE = 9, MODE_FP16_OVERFLOW = 23 };

// arithmetic.c

enum { MINIMUM, MAXIMUM };
Reg integer_extreme(Machine *m, int which, Reg a, Reg b, bool is_signed);

// floating.c

Reg float_constant(Machine *m, FloatFormat format, double value);
Reg test_nan(Machine *m, FloatFormat format, Reg a);
Reg float_convert(Machine *m, Reg a, FloatFormat from, FloatFormat to);
Reg float_magnitude(Machine *m, Reg a);
Reg float_round(Machine *m, FloatFormat format, Reg a, Rounding rounding);
// The f64 for a 32-bit power between -1022 and 1023.
Reg power_of_two(Machine *m, Reg power);
Reg float_ldexp(Machine *m, FloatFormat format, Reg a, Reg power);
// Any float so near to `value`. Zeros, infinities and NaNs come out exactly.
Reg within_ulps(Machine *m, FloatFormat format, Reg value, uint64_t ulps);
bool mode_has(Machine *m, unsigned bit);
// Flushes a denormal if the mode, or the row, says so.
Reg flush_input(Machine *m, FloatFormat format, Reg a);
// Gives a result of the operation its NaN, and applies the output modifier, flushing and clamp.
Reg finish_float(Machine *m, FloatFormat format, Reg a, const AluOperation *o);
// As an instruction does it, which hands on a NaN's payload.
Reg convert_with_nan(Machine *m, Reg a, FloatFormat from, FloatFormat to);
