// The loops for floats and for more than 64 bits. Each gives what wave_evaluate() does.
#include "core/wave/rows.h"

#include "core/wave/floats.h"

#include <math.h>
#include <string.h>

INLINED float as_float(uint64_t bits) {
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return value;
}

INLINED double as_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINED uint64_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? (uint32_t)float_nan(FORMAT_FLOAT) : bits;
}

INLINED uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? float_nan(FORMAT_DOUBLE) : bits;
}

INLINED float half_as_float(uint64_t bits) {
    uint32_t size = (uint32_t)bits & 0x7fff;
    float value = size >= 0x7c00 ? as_float(size << 13 | 0x7f800000)
                  : size < 0x400 ? (float)(int32_t)size * 0x1p-24F
                                 : as_float((size << 13) + (112 << 23));
    return bits & 0x8000 ? -value : value;
}

#define ARITHMETIC_ROWS(name, value_of, bits_of, fused)                                            \
    INLINED bool name(WaveOp op, const Rows *rows, uint64_t *restrict out) {                       \
        const uint64_t *restrict a = rows->a, *restrict b = rows->b, *restrict c = rows->c;        \
        switch (op) {                                                                              \
        case OP_FADD:                                                                              \
            FOR_LANES(out[i] = bits_of(value_of(a[i]) + value_of(b[i])));                          \
        case OP_FMUL:                                                                              \
            FOR_LANES(out[i] = bits_of(value_of(a[i]) * value_of(b[i])));                          \
        case OP_FDIV:                                                                              \
            FOR_LANES(out[i] = bits_of(value_of(a[i]) / value_of(b[i])));                          \
        case OP_FMA:                                                                               \
            FOR_LANES(out[i] = bits_of(fused(value_of(a[i]), value_of(b[i]), value_of(c[i]))));    \
        case OP_FEQ:                                                                               \
            FOR_LANES(out[i] = -(uint64_t)(value_of(a[i]) == value_of(b[i])));                     \
        case OP_FLT:                                                                               \
            FOR_LANES(out[i] = -(uint64_t)(value_of(a[i]) < value_of(b[i])));                      \
        default:                                                                                   \
            return false;                                                                          \
        }                                                                                          \
    }

ARITHMETIC_ROWS(single_rows, as_float, float_bits, fmaf)
ARITHMETIC_ROWS(double_rows, as_double, double_bits, fma)

INLINED bool convert_rows(uint32_t imm, const uint64_t *restrict a, uint64_t *restrict out) {
    if (imm == float_imm(FORMAT_HALF, FORMAT_FLOAT)) {
        FOR_LANES(out[i] = float_bits(half_as_float(a[i])));
    } else if (imm == float_imm(FORMAT_HALF, FORMAT_DOUBLE)) {
        FOR_LANES(out[i] = double_bits(half_as_float(a[i])));
    } else if (imm == float_imm(FORMAT_FLOAT, FORMAT_DOUBLE)) {
        FOR_LANES(out[i] = double_bits(as_float(a[i])));
    } else if (imm == float_imm(FORMAT_DOUBLE, FORMAT_FLOAT)) {
        FOR_LANES(out[i] = float_bits((float)as_double(a[i])));
    }
    return false;
}

VECTORISED static bool on_floats(WaveOp op, uint32_t imm, const Rows *rows,
                                 uint64_t *restrict out) {
    const uint64_t *restrict a = rows->a, *restrict b = rows->b;
    FloatFormat format = imm & 0xff;
    uint64_t sign = float_sign(format), infinity = float_infinity(format), nan = float_nan(format);
    uint64_t quiet = float_quiet_bit(format), flags = *rows->c;
    switch (op) {
    case OP_FNEG:
        FOR_LANES(out[i] = a[i] ^ sign);
    case OP_FABS:
        FOR_LANES(out[i] = a[i] & ~sign);
    case OP_FISNAN:
        FOR_LANES(out[i] = infinity - (a[i] & ~sign));
    case OP_NAN_FROM:
        FOR_LANES(out[i] =
                      (infinity - (b[i] & ~sign)) &
                      -(uint64_t)(!((a[i] ^ b[i]) & ~sign) | !((a[i] ^ (b[i] | quiet)) & ~sign)));
    case OP_NAN_PICK:
        FOR_LANES(out[i] = (a[i] & ~sign) <= infinity                    ? a[i]
                           : flags >> i & 1 && (b[i] & ~sign) > infinity ? b[i]
                                                                         : (b[i] & sign) | nan);
    case OP_FCONVERT:
        return convert_rows(imm, a, out);
    default:
        return format == FORMAT_FLOAT ? single_rows(op, rows, out)
                                      : format == FORMAT_DOUBLE && double_rows(op, rows, out);
    }
}

bool float_rows(WaveOp op, uint32_t imm, const Rows *rows, uint64_t *restrict out) {
    return on_floats(op, imm, rows, out);
}

// Bits `low` and up of a value whose high word is `b`.
INLINED bool shift_down(const uint64_t *restrict a, const uint64_t *restrict b, unsigned low,
                        uint64_t ones, uint64_t *restrict out) {
    if (low >= 64) {
        FOR_LANES(out[i] = b[i] >> (low - 64) & ones);
    }
    FOR_LANES(out[i] = (a[i] >> low | b[i] << (63 - low) << 1) & ones);
}

INLINED bool join_rows(const uint64_t *restrict high, const uint64_t *restrict low, unsigned below,
                       uint64_t *restrict out) {
    uint64_t *restrict top = out + MAX_LANES;
    if (below >= 64) {
        const uint64_t *restrict rest = low + (below > 64 ? MAX_LANES : 0);
        uint64_t kept = below > 64 ? UINT64_MAX : 0;
        FOR_LANES(out[i] = low[i]; top[i] = high[i] << (below - 64) | (rest[i] & kept));
    }
    FOR_LANES(out[i] = high[i] << below | low[i]; top[i] = high[i] >> (64 - below));
}

VECTORISED static bool on_wide(WaveOp op, uint32_t imm, const Rows *rows, uint64_t *restrict out) {
    const uint64_t *restrict a = rows->a, *restrict b = rows->b, *restrict c = rows->c;
    unsigned below = rows->width - rows->operand_width;
    if (op == OP_EXTRACT && rows->width > 1 && rows->width <= 64)
        return shift_down(a, a + MAX_LANES, imm, (uint64_t)bits_ones(rows->width), out);
    if (op == OP_CONCAT && below > 1 && rows->operand_width > 1 && rows->operand_width <= 64)
        return join_rows(a, b, below, out);
    if (op != OP_SELECT)
        return false;
    uint64_t flags = *a;
    FOR_LANES(out[i] = blend(-(flags >> i & 1), b[i], c[i]);
              out[MAX_LANES + i] = blend(-(flags >> i & 1), b[MAX_LANES + i], c[MAX_LANES + i]));
}

bool wide_rows(WaveOp op, uint32_t imm, const Rows *rows, uint64_t *restrict out) {
    return on_wide(op, imm, rows, out);
}

VECTORISED static LaneMask find_outside(const uint64_t *words, uint64_t first, uint64_t count) {
    LaneMask lanes = 0;
    for (unsigned i = 0; i < MAX_LANES; i++)
        lanes |= (LaneMask)(words[i] - first >= count) << i;
    return lanes;
}

LaneMask lanes_outside(const uint64_t *words, uint64_t first, uint64_t count) {
    return find_outside(words, first, count);
}

VECTORISED static bool fill(uint64_t *row, uint64_t value) {
    FOR_LANES(row[i] = value);
}

void fill_row(uint64_t *row, uint64_t value) {
    fill(row, value);
}
