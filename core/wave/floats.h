// The layout of the four float formats, and their arithmetic on bit patterns.
#pragma once

#include "core/wave/ops.h"

static inline unsigned float_width(FloatFormat format) {
    return format == FORMAT_DOUBLE ? 64 : format == FORMAT_FLOAT ? 32 : 16;
}

static inline unsigned float_fraction_bits(FloatFormat format) {
    return format == FORMAT_DOUBLE  ? 52
           : format == FORMAT_FLOAT ? 23
           : format == FORMAT_HALF  ? 10
                                    : 7;
}

// Half, not bfloat, for 16 bits.
static inline FloatFormat format_of_width(unsigned width) {
    return width == 64 ? FORMAT_DOUBLE : width == 32 ? FORMAT_FLOAT : FORMAT_HALF;
}

static inline uint64_t float_sign(FloatFormat format) {
    return (uint64_t)1 << (float_width(format) - 1);
}

static inline uint64_t float_infinity(FloatFormat format) {
    return float_sign(format) - ((uint64_t)1 << float_fraction_bits(format));
}

static inline uint64_t float_quiet_bit(FloatFormat format) {
    return (uint64_t)1 << (float_fraction_bits(format) - 1);
}

static inline uint64_t float_nan(FloatFormat format) {
    return float_infinity(format) | float_quiet_bit(format);
}

static inline bool float_is_nan(FloatFormat format, uint64_t bits) {
    return (bits & ~float_sign(format)) > float_infinity(format);
}

// Exact, except that a NaN loses its payload.
double float_to_double(FloatFormat format, uint64_t bits);
// To nearest even; any NaN becomes float_nan().
uint64_t float_from_double(FloatFormat format, double value);

// wave_evaluate() for the FLOAT primitives.
Bits float_evaluate(PureOp pure, Bits a, Bits b, Bits c);
