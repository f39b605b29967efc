// The primitives' names and properties, and the value of each pure one.
#pragma once

#include "core/support/bits.h"

typedef enum {
#define OP(name, operands, properties) OP_##name,
#include "core/wave/ops.def"
#undef OP
    OP_COUNT
} WaveOp;

enum {
    OP_IS_PURE = 1 << 0,     // a function of its operands in one lane
    OP_IS_COMMUTES = 1 << 1, // in its first two operands
    OP_IS_TEST = 1 << 2,     // gives one bit
    OP_IS_FLOAT = 1 << 3,
    OP_IS_ARITHMETIC = 1 << 4,
    OP_IS_CROSS_LANE = 1 << 5,
    OP_IS_EFFECT = 1 << 6, // gives no value
};

typedef struct {
    const char *name;
    uint8_t operands, properties;
} WaveOpInfo;

extern const WaveOpInfo wave_ops[OP_COUNT];

typedef enum { FORMAT_HALF, FORMAT_BFLOAT, FORMAT_FLOAT, FORMAT_DOUBLE } FloatFormat;
typedef enum { ROUND_EVEN, ROUND_AWAY, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO } Rounding;

static inline uint32_t float_imm(FloatFormat format, unsigned second) {
    return format | second << 8;
}

// What a pure primitive needs besides its operands' values.
typedef struct {
    WaveOp op;
    unsigned width, operand_width; // of the result, and of the first operand
    uint32_t imm;
} PureOp;

Bits wave_evaluate(PureOp pure, Bits a, Bits b, Bits c);
