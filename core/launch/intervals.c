// The floats that an operation may give under its licence, from the bounds of its operands.
// LangRef, "Fast-Math Flags" and "fpmath Metadata". Where nothing rounds, contract changes nothing.
#include "core/launch/state.h"
#include "core/wave/floats.h"

#include <math.h>
#include <stdlib.h>

// How many neighbouring floats a licence may move a result by. An error of one ulp can be two of
// them, just below a power of two.
enum {
    UNROUNDED_STEPS = 1,
    RECIPROCAL_STEPS = 4,
    ESTIMATE_STEPS = 4,
    F64_ESTIMATE_STEPS = 1 << 30
};

// Counts the floats in their order, from 0 for +0.
static int64_t rank_of(FloatFormat format, uint64_t bits) {
    uint64_t sign = float_sign(format);
    return bits & sign ? -(int64_t)(bits & ~sign) - 1 : (int64_t)bits;
}

static uint64_t with_rank(FloatFormat format, int64_t rank) {
    return rank < 0 ? float_sign(format) | (uint64_t)(-(rank + 1)) : (uint64_t)rank;
}

static bool is_finite(FloatFormat format, uint64_t bits) {
    return (bits & ~float_sign(format)) < float_infinity(format);
}

static bool is_nan(const FloatBounds *bounds) {
    return float_is_nan(bounds->format, bounds->low);
}

static double low_of(const FloatBounds *bounds) {
    return float_to_double(bounds->format, bounds->low);
}

static double high_of(const FloatBounds *bounds) {
    return float_to_double(bounds->format, bounds->high);
}

static bool is_one_number(const FloatBounds *bounds) {
    return low_of(bounds) == high_of(bounds);
}

static bool is_zero(const FloatBounds *bounds) {
    return !((bounds->low | bounds->high) & ~float_sign(bounds->format));
}

bool bounds_contain(const FloatBounds *bounds, uint64_t bits) {
    FloatFormat format = bounds->format;
    if (is_nan(bounds) || float_is_nan(format, bits))
        return is_nan(bounds) && float_is_nan(format, bits);
    return rank_of(format, bounds->low) <= rank_of(format, bits) &&
           rank_of(format, bits) <= rank_of(format, bounds->high);
}

// Bounds that differ are finite, so that their corners show all that can happen between them.
bool bound_either(FloatBounds *first, const FloatBounds *second) {
    FloatFormat format = first->format;
    if (is_nan(first) || is_nan(second))
        return is_nan(first) && is_nan(second);
    if (rank_of(format, second->low) < rank_of(format, first->low))
        first->low = second->low;
    if (rank_of(format, second->high) > rank_of(format, first->high))
        first->high = second->high;
    first->is_regrouped &= second->is_regrouped;
    return first->low == first->high ||
           (is_finite(format, first->low) && is_finite(format, first->high));
}

static bool widen(FloatBounds *bounds, int64_t steps) {
    FloatFormat format = bounds->format;
    int64_t limit = (int64_t)float_infinity(format);
    int64_t low = rank_of(format, bounds->low), high = rank_of(format, bounds->high);
    if (low < steps - limit || high >= limit - steps)
        return false;
    bounds->low = with_rank(format, low - steps);
    bounds->high = with_rank(format, high + steps);
    return true;
}

static void allow_either_zero(FloatBounds *bounds) {
    if (is_zero(bounds))
        *bounds =
            (FloatBounds){float_sign(bounds->format), 0, bounds->format, bounds->is_regrouped};
}

// Then rounding has moved it by a share of its size. Whether the target's own operations stay so is
// seen in its run.
static bool is_normal(const FloatBounds *bounds) {
    FloatFormat format = bounds->format;
    uint64_t size = MAX(bounds->low & ~float_sign(format), bounds->high & ~float_sign(format));
    return is_zero(bounds) ||
           (size >= 2 * float_quiet_bit(format) && size < float_infinity(format));
}

static uint64_t regrouping_steps(uint64_t count) {
    return 2 * count + 2;
}

// In any grouping of n operations, each term is off by a factor within 1 ± n * epsilon.
// Giving each term that error as it comes
// in makes the bounds follow the sum of the magnitudes, whatever cancels.
static bool allow_regrouping(FloatBounds *bounds, uint64_t count) {
    uint64_t steps = regrouping_steps(count);
    if (!is_normal(bounds) || steps > (uint64_t)1 << float_fraction_bits(bounds->format) >> 2)
        return false;
    return bounds->is_regrouped || is_zero(bounds) || widen(bounds, (int64_t)steps);
}

static bool is_exact_sum(double a, double b, double sum) {
    return sum - a == b && sum - b == a;
}

// The remainder of a product that is nearly too small for a double may be lost.
static bool is_exact_product(double a, double b, double product) {
    return fma(a, b, -product) == 0 && (fabs(product) > 0x1p-900 || a == 0 || b == 0);
}

static bool is_exact(WaveOp op, const FloatBounds *in, const FloatBounds *result) {
    for (unsigned i = 0; i < wave_ops[op].operands; i++)
        if (!is_one_number(&in[i]))
            return (op == OP_FMUL || op == OP_FDIV) && is_zero(result) &&
                   (is_zero(&in[0]) || is_zero(&in[1]));
    double a = low_of(&in[0]), b = low_of(&in[1]), value = low_of(result);
    switch (op) {
    case OP_FADD:
        return is_exact_sum(a, b, value);
    case OP_FMUL:
        return is_exact_product(a, b, value);
    case OP_FMA:
        return is_exact_product(a, b, a * b) && is_exact_sum(a * b, low_of(&in[2]), value);
    case OP_FDIV:
        return is_exact_product(value, b, a);
    case OP_FSQRT:
        return is_exact_product(value, value, a);
    default:
        return value == a;
    }
}

// Each operation is monotonic in each operand, where it is defined throughout.
static bool bound_by_corners(PureOp pure, const FloatBounds *in, FloatBounds *result) {
    FloatFormat format = pure.op == OP_FCONVERT ? pure.imm >> 8 : pure.imm & 0xff;
    unsigned varying = 0;
    for (unsigned i = 0; i < wave_ops[pure.op].operands; i++)
        varying |= (in[i].low != in[i].high) << i;
    bool has_both_signs[2];
    for (unsigned i = 0; i < 2; i++)
        has_both_signs[i] = (in[i].low ^ in[i].high) & float_sign(in[i].format);
    if ((pure.op == OP_FREM && varying) || (pure.op == OP_FDIV && has_both_signs[1]))
        return false;
    for (unsigned corner = 0; corner <= varying; corner++) {
        if (corner & ~varying)
            continue;
        uint64_t value = (uint64_t)wave_evaluate(pure, corner & 1 ? in[0].high : in[0].low,
                                                 corner & 2 ? in[1].high : in[1].low,
                                                 corner & 4 ? in[2].high : in[2].low);
        FloatBounds one = {value, value, format, false};
        if (!corner)
            *result = one;
        else if (!bound_either(result, &one))
            return false;
    }
    if (pure.op == OP_FABS && has_both_signs[0])
        result->low = 0;
    return true;
}

static int64_t steps_of_error(uint32_t licence, FloatFormat format) {
    // LangRef asks of exp and log what libm gives, which is within a few. Old llc's
    // exp2(x * log2(e)) is off by up to 1.5 |x|.
    enum { LIBRARY_STEPS = 256 };
    int64_t half_ulps = __builtin_popcount((licence & ~LICENCE_OF_BFLOAT) / LICENCE_ULPS);
    int64_t of_estimate = format == FORMAT_DOUBLE ? F64_ESTIMATE_STEPS : ESTIMATE_STEPS;
    return (half_ulps ? half_ulps + 1 : 0) + (licence & LICENCE_HARDWARE ? of_estimate : 0) +
           (licence & LICENCE_LIBRARY ? LIBRARY_STEPS : 0);
}

static bool apply_licence(uint32_t licence, int64_t steps, FloatBounds *result, bool is_exact) {
    if (licence & LICENCE_UNBOUNDED)
        return false;
    // An infinity may come from rounding alone.
    if (!is_finite(result->format, result->low) ||
        (licence & LICENCE_HARDWARE && !is_normal(result)))
        return false;
    steps += steps_of_error(licence, result->format) + (is_exact ? 0 : UNROUNDED_STEPS);
    if (steps && !(is_exact && is_zero(result)) && !widen(result, steps))
        return false;
    allow_either_zero(result);
    result->is_regrouped = licence & LICENCE_REASSOC;
    return true;
}

// A product of two sums may be multiplied out, and then its terms no longer cancel first. The width
// of each one's bounds tells the sum of its terms' magnitudes.
static bool allow_multiplying_out(const FloatBounds *in, uint64_t regroupings,
                                  FloatBounds *result) {
    FloatFormat format = result->format;
    double share = ldexp((double)regrouping_steps(regroupings), -(int)float_fraction_bits(format));
    double error =
        (high_of(&in[0]) - low_of(&in[0])) / share * (high_of(&in[1]) - low_of(&in[1])) / 2;
    FloatBounds wider = {float_from_double(format, low_of(result) - error),
                         float_from_double(format, high_of(result) + error), format, false};
    return bound_either(result, &wider);
}

bool bound_operation(const WaveInst *inst, PureOp pure, const FloatBounds *given,
                     uint64_t regroupings, FloatBounds *result) {
    uint32_t licence = gives_rounded_float(pure.op) ? inst->in[3] : 0;
    FloatBounds in[3] = {given[0], given[1], given[2]};
    bool inverts = pure.op == OP_FDIV && licence & (LICENCE_RECIPROCAL | LICENCE_REASSOC);
    bool has_infinite_operand = false;
    for (unsigned i = 0; i < wave_ops[pure.op].operands; i++) {
        has_infinite_operand |= !is_finite(in[i].format, in[i].low);
        if ((licence & LICENCE_REASSOC && !allow_regrouping(&in[i], regroupings)) ||
            (inverts && !is_normal(&in[i])))
            return false;
    }
    if (!bound_by_corners(pure, in, result))
        return false;
    if (pure.op == OP_FNEG || pure.op == OP_FABS)
        result->is_regrouped = in[0].is_regrouped;
    if (!licence || (has_infinite_operand && !is_finite(result->format, result->low)))
        return true;
    bool exact = is_exact(pure.op, in, result);
    if ((inverts || licence & LICENCE_REASSOC) &&
        (!is_normal(result) || (is_zero(result) && !exact)))
        return false;
    if ((pure.op == OP_FMUL || pure.op == OP_FMA) && given[0].is_regrouped &&
        given[1].is_regrouped && !allow_multiplying_out(in, regroupings, result))
        return false;
    // Errors were counted in the steps of the old format.
    return apply_licence(pure.op == OP_FCONVERT ? licence & ~LICENCE_REASSOC : licence,
                         inverts ? RECIPROCAL_STEPS : 0, result, exact);
}

// For a value whose operation is not at hand, such as one that was folded from constants.
bool bound_approximation(uint32_t licence, uint64_t regroupings, FloatBounds *bounds) {
    if (licence & (LICENCE_FUNCTION | LICENCE_UNDEF | LICENCE_STORED_UNDEF | LICENCE_ADDRESS) ||
        (licence & LICENCE_REASSOC && !allow_regrouping(bounds, regroupings)))
        return false;
    return apply_licence(licence, licence & LICENCE_RECIPROCAL ? RECIPROCAL_STEPS : 0, bounds,
                         false);
}

bool is_decided_by_bounds(PureOp pure, const FloatBounds *in) {
    if (pure.op == OP_FISNAN || is_nan(&in[0]) || is_nan(&in[1]))
        return true;
    if (pure.op == OP_FEQ)
        return (is_one_number(&in[0]) && is_one_number(&in[1])) ||
               high_of(&in[0]) < low_of(&in[1]) || high_of(&in[1]) < low_of(&in[0]);
    return wave_evaluate(pure, in[0].low, in[1].high, 0) ==
           wave_evaluate(pure, in[0].high, in[1].low, 0);
}
