// Restores a 32-bit division by a constant from the multiplication with its reciprocal (Granlund
// and Montgomery's method). Arithmetic shows for each multiplier that it is right for every
// dividend.
#include "validator/prove/idiom.h"

// dividend * multiplier >> shift, with no bit lost.
typedef struct {
    Reg dividend;
    SignedBits multiplier;
    unsigned shift;
} Scaled;

static bool is_high_product(const Idioms *m, Reg value, WaveOp extension, Scaled *scaled) {
    WaveInst high, wide;
    Reg factor;
    Bits multiplier;
    if (!comes_from(m, value, OP_EXTRACT, &high) || high.imm != 32 ||
        width_of(m, high.in[0]) != 64 ||
        !has_constant(m, high.in[0], OP_MUL, &factor, &multiplier) ||
        !comes_from(m, factor, extension, &wide) || width_of(m, wide.in[0]) != 32)
        return false;
    *scaled = (Scaled){wide.in[0], bits_signed(multiplier, 64), 32};
    return extension == OP_ZEXT ? !(multiplier >> 32)
                                : scaled->multiplier == bits_signed(multiplier & UINT32_MAX, 32);
}

// With t the high product, ((x - t) >> 1) + t stands for a multiplier of 33 bits.
static bool is_wide_product(const Idioms *m, Reg value, Scaled *scaled) {
    WaveInst sum, difference;
    if (!comes_from(m, value, OP_ADD, &sum))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        Reg halved;
        Bits amount;
        if (is_high_product(m, sum.in[i], OP_ZEXT, scaled) &&
            has_constant(m, sum.in[!i], OP_LSHR, &halved, &amount) && amount == 1 &&
            comes_from(m, halved, OP_SUB, &difference) && difference.in[0] == scaled->dividend &&
            difference.in[1] == sum.in[i]) {
            scaled->multiplier += (SignedBits)1 << 32;
            scaled->shift++;
            return true;
        }
    }
    return false;
}

// A negative multiplier with the dividend added stands for one of 32 unsigned bits.
static bool is_signed_product(const Idioms *m, Reg value, Scaled *scaled) {
    WaveInst sum;
    if (!comes_from(m, value, OP_ADD, &sum))
        return is_high_product(m, value, OP_SEXT, scaled);
    for (unsigned i = 0; i < 2; i++)
        if (is_high_product(m, sum.in[i], OP_SEXT, scaled) && sum.in[!i] == scaled->dividend &&
            scaled->multiplier < 0) {
            scaled->multiplier += (SignedBits)1 << 32;
            return true;
        }
    return false;
}

// The multiplier is 2^shift / divisor, rounded up; the excess must never reach the next quotient.
// That is hardest for the last dividend before a multiple of the divisor.
static uint32_t divisor_behind(uint64_t multiplier, unsigned shift, uint32_t largest_dividend) {
    Bits power = (Bits)1 << shift, divisor = multiplier ? (power + multiplier - 1) / multiplier : 0;
    if (divisor < 2 || divisor > largest_dividend)
        return 0;
    Bits excess = multiplier * divisor - power;
    Bits hardest = largest_dividend - ((Bits)largest_dividend + 1) % divisor;
    return excess && excess * hardest < power ? (uint32_t)divisor : 0;
}

static Reg unsigned_quotient(Idioms *m, Reg value, Reg amount) {
    Scaled scaled;
    Bits shift, early = 0;
    if (!is_constant(m, amount, &shift) || shift >= 32 ||
        !(is_high_product(m, value, OP_ZEXT, &scaled) || is_wide_product(m, value, &scaled)))
        return 0;
    // An even divisor's factors of two may have been shifted out first.
    Reg whole;
    if (!has_constant(m, scaled.dividend, OP_LSHR, &whole, &early) || early >= 32) {
        whole = scaled.dividend;
        early = 0;
    }
    uint32_t divisor = divisor_behind(scaled.multiplier, scaled.shift + shift, UINT32_MAX >> early);
    return divisor ? with_constant(m, OP_UDIV, whole, (Bits)divisor << early) : 0;
}

// Adding the sign turns rounding down into rounding toward zero.
static Reg signed_quotient(Idioms *m, Reg floor, Reg sign) {
    Reg product = floor, signed_value;
    Bits shift = 0, amount;
    Scaled scaled;
    if (!has_constant(m, sign, OP_LSHR, &signed_value, &amount) || amount != 31)
        return 0;
    if (floor != signed_value &&
        (!has_constant(m, floor, OP_ASHR, &product, &shift) || shift >= 32))
        return 0;
    if (product != signed_value || !is_signed_product(m, product, &scaled) ||
        scaled.multiplier <= 0)
        return 0;
    shift += scaled.shift;
    uint32_t divisor = divisor_behind(scaled.multiplier, shift, INT32_MAX);
    Bits lowest = bits_sign(32); // has no positive counterpart
    if (!divisor || (lowest * scaled.multiplier - 1) >> shift != lowest / divisor)
        return 0;
    return with_constant(m, OP_SDIV, scaled.dividend, divisor);
}

Reg division_by_constant(Idioms *m, const WaveInst *inst) {
    WaveInst last;
    if (comes_from(m, inst->result, OP_LSHR, &last))
        return unsigned_quotient(m, last.in[0], last.in[1]);
    if (!comes_from(m, inst->result, OP_ADD, &last))
        return 0;
    Reg quotient = signed_quotient(m, last.in[0], last.in[1]);
    return quotient ? quotient : signed_quotient(m, last.in[1], last.in[0]);
}
