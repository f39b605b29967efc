// Narrow formats are computed in double. That has more than twice their precision, so rounding
// twice is harmless for + * / and sqrt; fused and converted results are first rounded to odd.
#include "core/wave/floats.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static int exponent_bias(FloatFormat format) {
    return (1 << (float_width(format) - float_fraction_bits(format) - 2)) - 1;
}

static uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double half_to_double(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double value = exponent == 31  ? (fraction ? NAN : INFINITY)
                   : exponent == 0 ? ldexp(fraction, -24)
                                   : ldexp(fraction + 1024, exponent - 25);
    return bits & 0x8000 ? -value : value;
}

double float_to_double(FloatFormat format, uint64_t bits) {
    if (format == FORMAT_HALF)
        return half_to_double(bits);
    if (format == FORMAT_DOUBLE) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    uint32_t word = (uint32_t)(format == FORMAT_BFLOAT ? bits << 16 : bits);
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static uint64_t round_to_16_bits(FloatFormat format, double value) {
    uint64_t sign = signbit(value) ? float_sign(format) : 0;
    if (isinf(value) || value == 0)
        return sign | (value == 0 ? 0 : float_infinity(format));
    int fraction = (int)float_fraction_bits(format), lowest = 1 - exponent_bias(format);
    int exponent = MAX(ilogb(value), lowest);
    // The leading one, and a carry out of the fraction, both add to the exponent field.
    uint64_t bits = ((uint64_t)(exponent - lowest) << fraction) +
                    (uint64_t)nearbyint(ldexp(fabs(value), fraction - exponent));
    return sign | MIN(bits, float_infinity(format));
}

uint64_t float_from_double(FloatFormat format, double value) {
    if (isnan(value))
        return float_nan(format);
    if (format == FORMAT_DOUBLE)
        return double_bits(value);
    if (format != FORMAT_FLOAT)
        return round_to_16_bits(format, value);
    float narrow = (float)value;
    uint32_t word;
    memcpy(&word, &narrow, sizeof word);
    return word;
}

static double fused(FloatFormat format, double a, double b, double c) {
    if (format == FORMAT_DOUBLE)
        return fma(a, b, c);
    double product = a * b, sum = product + c;
    double from_c = sum - product, error = (product - (sum - from_c)) + (c - from_c);
    if (isfinite(sum) && error != 0 && !(double_bits(sum) & 1))
        return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
    return sum;
}

static double from_unsigned(FloatFormat format, Bits value) {
    unsigned length = bits_length(value);
    if (format == FORMAT_DOUBLE || length <= 53)
        return (double)value;
    unsigned dropped = length - 53;
    return ldexp((double)(value >> dropped | ((value & bits_ones(dropped)) != 0)), (int)dropped);
}

static Bits to_unsigned(double value, unsigned width) {
    if (!(value >= 1))
        return 0;
    return value >= ldexp(1, (int)width) ? bits_ones(width) : (Bits)value;
}

static Bits to_signed(double value, unsigned width) {
    double limit = ldexp(1, (int)width - 1);
    if (isnan(value))
        return 0;
    if (fabs(value) >= limit)
        return value < 0 ? bits_sign(width) : bits_sign(width) - 1;
    return (Bits)(SignedBits)value;
}

static double to_integral(Rounding rounding, double value) {
    static double (*const by_rounding[])(double) = {nearbyint, round, ceil, floor, trunc};
    return by_rounding[rounding](value);
}

// C's fmin() would let a signaling NaN win.
static double smaller(double a, double b) {
    return isnan(b) || a < b ? a : b;
}

static Bits arithmetic(PureOp pure, FloatFormat format, double a, double b, double c) {
    switch (pure.op) {
    case OP_FADD:
        return float_from_double(format, a + b);
    case OP_FMUL:
        return float_from_double(format, a * b);
    case OP_FDIV:
        return float_from_double(format, a / b);
    case OP_FREM:
        return float_from_double(format, fmod(a, b));
    case OP_FMA:
        return float_from_double(format, fused(format, a, b, c));
    case OP_FMIN:
        return float_from_double(format, a == b ? (signbit(a) ? a : b) : smaller(a, b));
    case OP_FMAX:
        return float_from_double(format, a == b ? (signbit(a) ? b : a) : -smaller(-a, -b));
    case OP_FSQRT:
        return float_from_double(format, sqrt(a));
    case OP_FROUND:
        return float_from_double(format, to_integral(pure.imm >> 8, a));
    case OP_FCONVERT:
        return float_from_double(pure.imm >> 8, a);
    case OP_FEQ:
        return a == b;
    case OP_FLT:
        return a < b;
    case OP_FISNAN:
        return isnan(a) != 0;
    case OP_FTO_SIGNED:
        return to_signed(a, pure.width);
    case OP_FTO_UNSIGNED:
        return to_unsigned(a, pure.width);
    default:
        g_assert_not_reached();
    }
}

Bits float_evaluate(PureOp pure, Bits a, Bits b, Bits c) {
    FloatFormat format = pure.imm & 0xff;
    uint64_t sign = float_sign(format);
    switch (pure.op) {
    case OP_FNEG:
        return a ^ sign;
    case OP_FABS:
        return a & ~sign;
    case OP_FFROM_UNSIGNED:
        return float_from_double(format, from_unsigned(format, a));
    case OP_FFROM_SIGNED: {
        SignedBits value = bits_signed(a, pure.operand_width);
        return float_from_double(format, value < 0 ? -from_unsigned(format, -(Bits)value)
                                                   : from_unsigned(format, a));
    }
    case OP_NAN_FROM:
        return float_is_nan(format, b) &&
               ((a | sign) == (b | sign) || (a | sign) == (b | sign | float_quiet_bit(format)));
    case OP_NAN_PICK:
        if (!float_is_nan(format, a))
            return a;
        return c && float_is_nan(format, b) ? b : (b & sign) | float_nan(format);
    default:
        return arithmetic(pure, format, float_to_double(format, a), float_to_double(format, b),
                          float_to_double(format, c));
    }
}
