#include "core/wave/ops.h"

#include "core/wave/floats.h"

#include <glib.h>

enum {
    PURE = OP_IS_PURE,
    COMMUTES = OP_IS_COMMUTES,
    TEST = OP_IS_TEST,
    FLOAT = OP_IS_FLOAT,
    ARITHMETIC = OP_IS_ARITHMETIC,
    CROSS_LANE = OP_IS_CROSS_LANE,
    EFFECT = OP_IS_EFFECT,
};

const WaveOpInfo wave_ops[OP_COUNT] = {
#define OP(name, operands, properties) {#name, operands, properties},
#include "core/wave/ops.def"
#undef OP
};

static Bits magnitude(Bits bits, unsigned width) {
    return bits & bits_sign(width) ? -bits & bits_ones(width) : bits;
}

static Bits reversed(Bits bits, unsigned width) {
    Bits result = 0;
    for (unsigned bit = 0; bit < width; bit++)
        result = result << 1 | (bits >> bit & 1);
    return result;
}

static bool product_exceeds(Bits a, Bits b, Bits limit) {
    return a && b > limit / a;
}

static Bits evaluate_unmasked(PureOp pure, Bits a, Bits b, Bits c) {
    unsigned width = pure.operand_width;
    Bits sign = bits_sign(width), ones = bits_ones(width);
    switch (pure.op) {
    case OP_COPY:
    case OP_ZEXT:
        return a;
    case OP_NOT:
        return ~a;
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_UDIV:
        return b ? a / b : ones;
    case OP_UREM:
        return b ? a % b : a;
    case OP_SDIV: {
        Bits quotient = b ? magnitude(a, width) / magnitude(b, width) : ones;
        return (a ^ b) & sign ? -quotient : quotient;
    }
    case OP_SREM: {
        Bits remainder = b ? magnitude(a, width) % magnitude(b, width) : magnitude(a, width);
        return a & sign ? -remainder : remainder;
    }
    case OP_AND:
        return a & b;
    case OP_OR:
        return a | b;
    case OP_XOR:
        return a ^ b;
    case OP_SHL:
        return b < width ? a << b : 0;
    case OP_LSHR:
        return b < width ? a >> b : 0;
    case OP_ASHR:
        return (Bits)(bits_signed(a, width) >> (b < width ? b : width - 1));
    case OP_POPCOUNT:
        return bits_popcount(a);
    case OP_LEADING_ZEROS:
        return width - bits_length(a);
    case OP_TRAILING_ZEROS:
        return a ? bits_trailing_zeros(a) : width;
    case OP_REVERSE_BITS:
        return reversed(a, width);
    case OP_EQ:
        return a == b;
    case OP_ULT:
        return a < b;
    case OP_SLT:
        return (a ^ sign) < (b ^ sign);
    case OP_UADD_WRAPS:
        return ((a + b) & ones) < a;
    case OP_SADD_WRAPS:
        return (~(a ^ b) & (a ^ (a + b)) & sign) != 0;
    case OP_SSUB_WRAPS:
        return ((a ^ b) & (a ^ (a - b)) & sign) != 0;
    case OP_UMUL_WRAPS:
        return product_exceeds(a, b, ones);
    case OP_SMUL_WRAPS:
        return product_exceeds(magnitude(a, width), magnitude(b, width),
                               (a ^ b) & sign ? sign : sign - 1);
    case OP_SELECT:
        return a ? b : c;
    case OP_SEXT:
        return (Bits)bits_signed(a, width);
    case OP_EXTRACT:
        return a >> pure.imm;
    case OP_CONCAT:
        return a << (pure.width - width) | b;
    default:
        return float_evaluate(pure, a, b, c);
    }
}

Bits wave_evaluate(PureOp pure, Bits a, Bits b, Bits c) {
    return evaluate_unmasked(pure, a, b, c) & bits_ones(pure.width);
}
