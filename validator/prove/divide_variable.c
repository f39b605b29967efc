// Restores a 32-bit division by a variable. llc follows Rodeheffer: it refines a float reciprocal
// of y into an inverse z, and corrects the high half of x * z twice.
//
// If 2^32 - 2y <= yz <= 2^32, then xz / 2^32 is less than 2 below x / y, so that gives the
// quotient. SAFE_DIVISOR_LIMIT says for which y it is so.
#include "core/wave/floats.h"
#include "validator/prove/idiom.h"

typedef struct {
    Reg dividend, divisor;
    Reg lane; // that the reciprocal was read from, or 0
} Division;

static bool is_negation(const Idioms *m, Reg value, Reg of) {
    WaveInst difference;
    Bits zero;
    return comes_from(m, value, OP_SUB, &difference) && difference.in[1] == of &&
           is_constant(m, difference.in[0], &zero) && !zero;
}

// A guess at what `value` is the magnitude of, from max(a, -a) or (a + sign) ^ sign; else itself.
static Reg signed_origin(const Idioms *m, Reg value) {
    WaveInst inst, sum;
    for (unsigned i = 1; i <= 2 && comes_from(m, value, OP_SELECT, &inst); i++)
        if (is_negation(m, inst.in[3 - i], inst.in[i]))
            return inst.in[i];
    for (unsigned i = 0; i < 2 && comes_from(m, value, OP_XOR, &inst); i++)
        if (comes_from(m, inst.in[i], OP_ADD, &sum) &&
            (sum.in[0] == inst.in[!i] || sum.in[1] == inst.in[!i]))
            return sum.in[sum.in[0] == inst.in[!i]];
    return value;
}

static bool has_this_constant(const Idioms *m, Reg value, WaveOp op, Bits wanted, Reg *operand) {
    Bits known;
    return has_constant(m, value, op, operand, &known) && known == wanted;
}

static bool is_float_op(const Idioms *m, Reg value, WaveOp op, uint32_t imm, WaveInst *found) {
    return comes_from(m, value, op, found) && found->imm == imm;
}

// Whether the select gives a denormal its sign alone.
static bool is_flush(const Idioms *m, const WaveInst *select) {
    Reg exponent, signed_value;
    WaveInst wide, narrow;
    return has_this_constant(m, select->in[0], OP_EQ, 0, &exponent) &&
           comes_from(m, exponent, OP_ZEXT, &wide) && width_of(m, wide.in[0]) == 8 &&
           comes_from(m, wide.in[0], OP_EXTRACT, &narrow) && narrow.imm == 23 &&
           narrow.in[0] == select->in[2] &&
           has_this_constant(m, select->in[1], OP_AND, bits_sign(32), &signed_value) &&
           signed_value == select->in[2];
}

// No float on the way is a NaN or a denormal, so what is done to those changes nothing.
static Reg plain_float(const Idioms *m, Reg value, Division *division) {
    for (WaveInst inst, test;;) {
        if (is_float_op(m, value, OP_NAN_PICK, FORMAT_FLOAT, &inst)) {
            value = inst.in[0];
        } else if (!division->lane && comes_from(m, value, OP_READ_LANE, &inst)) {
            value = inst.in[0];
            division->lane = inst.in[1];
        } else if (comes_from(m, value, OP_SELECT, &inst) &&
                   (is_flush(m, &inst) ||
                    (is_float_op(m, inst.in[0], OP_FISNAN, FORMAT_FLOAT, &test) &&
                     test.in[0] == inst.in[2]))) {
            value = inst.in[2];
        } else {
            return value;
        }
    }
}

// What an instruction with an error of 1 ulp would give without it, or 0.
static Reg without_error(const Idioms *m, Reg value) {
    WaveInst select, choice, difference;
    Reg offset, distance;
    return comes_from(m, value, OP_SELECT, &select) &&
                   comes_from(m, select.in[1], OP_CHOICE, &choice) &&
                   choice.imm == wave_choice_imm(CHOICE_TOLERANCE, 0) &&
                   choice.in[0] == select.in[2] &&
                   has_this_constant(m, select.in[0], OP_ULT, 3, &offset) &&
                   has_this_constant(m, offset, OP_ADD, 1, &distance) &&
                   comes_from(m, distance, OP_SUB, &difference) &&
                   difference.in[0] == select.in[1] && difference.in[1] == select.in[2]
               ? select.in[2]
               : 0;
}

// The integer part of v_rcp_f32(y) times a constant just below 2^32.
static bool is_rough_inverse(const Idioms *m, Reg value, Division *division) {
    enum { JUST_BELOW_2_TO_32 = 0x4f7ffffe };
    WaveInst inst;
    Reg reciprocal;
    Bits one;
    division->lane = 0;
    if (comes_from(m, value, OP_READ_LANE, &inst)) {
        value = inst.in[0];
        division->lane = inst.in[1];
    }
    if (!is_float_op(m, value, OP_FTO_UNSIGNED, FORMAT_FLOAT, &inst))
        return false;
    Reg scaled = plain_float(m, inst.in[0], division);
    return is_float_op(m, scaled, OP_FMUL, FORMAT_FLOAT, &inst) &&
           has_this_constant(m, scaled, OP_FMUL, JUST_BELOW_2_TO_32, &reciprocal) &&
           is_float_op(m, without_error(m, plain_float(m, reciprocal, division)), OP_FCONVERT,
                       float_imm(FORMAT_DOUBLE, FORMAT_FLOAT), &inst) &&
           is_float_op(m, inst.in[0], OP_FDIV, FORMAT_DOUBLE, &inst) &&
           is_constant(m, inst.in[0], &one) && one == float_from_double(FORMAT_DOUBLE, 1) &&
           is_float_op(m, inst.in[1], OP_FCONVERT, float_imm(FORMAT_FLOAT, FORMAT_DOUBLE), &inst) &&
           is_float_op(m, plain_float(m, inst.in[0], division), OP_FFROM_UNSIGNED, FORMAT_FLOAT,
                       &inst) &&
           inst.in[0] == division->divisor;
}

static bool is_widened(const Idioms *m, Reg wide, Reg narrow) {
    WaveInst inst;
    Bits a, b;
    return comes_from(m, wide, OP_ZEXT, &inst)
               ? inst.in[0] == narrow
               : is_constant(m, wide, &a) && is_constant(m, narrow, &b) && a == b;
}

// The other factor, if the value is the high half of an unsigned product with `known`; or 0.
static Reg high_product_with(const Idioms *m, Reg value, Reg known) {
    WaveInst high, product, other;
    if (!comes_from(m, value, OP_EXTRACT, &high) || high.imm != 32 || width_of(m, value) != 32 ||
        width_of(m, high.in[0]) != 64 || !comes_from(m, high.in[0], OP_MUL, &product))
        return 0;
    for (unsigned i = 0; i < 2; i++)
        if (is_widened(m, product.in[i], known) && comes_from(m, product.in[!i], OP_ZEXT, &other) &&
            width_of(m, other.in[0]) == 32)
            return other.in[0];
    return 0;
}

// The high half of x times z + (the high half of z times -yz), for a rough inverse z.
static bool is_estimate(const Idioms *m, Reg value, Division *division) {
    WaveInst sum, error;
    if (!comes_from(m, high_product_with(m, value, division->dividend), OP_ADD, &sum))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        Reg rough = sum.in[i];
        if (comes_from(m, high_product_with(m, sum.in[!i], rough), OP_MUL, &error) &&
            (error.in[0] == rough || error.in[1] == rough) &&
            is_negation(m, error.in[error.in[0] == rough], division->divisor) &&
            is_rough_inverse(m, rough, division))
            return true;
    }
    return false;
}

// remainder < divisor ? before : before + 1 for a quotient, or before - divisor for that remainder.
typedef struct {
    Reg remainder, divisor, before;
    bool is_quotient;
} Correction;

static bool is_correction(const Idioms *m, Reg value, Correction *found) {
    WaveInst select, test, change;
    if (!comes_from(m, value, OP_SELECT, &select))
        return false;
    bool inverts = comes_from(m, select.in[0], OP_NOT, &test);
    if (!comes_from(m, inverts ? test.in[0] : select.in[0], OP_ULT, &test))
        return false;
    Reg before = select.in[inverts ? 2 : 1], after = select.in[inverts ? 1 : 2], addend;
    Bits step;
    *found = (Correction){test.in[0], test.in[1], before,
                          has_constant(m, after, OP_ADD, &addend, &step)};
    if (found->is_quotient)
        return addend == before && step == 1;
    return before == found->remainder && comes_from(m, after, OP_SUB, &change) &&
           change.in[0] == before && change.in[1] == found->divisor;
}

// What a factor is, without the cut to 24 bits that v_mul_u32_u24 makes.
static Reg uncut(const Idioms *m, Reg factor, bool *is_cut) {
    WaveInst wide, narrow;
    if (!comes_from(m, factor, OP_ZEXT, &wide) || width_of(m, wide.in[0]) != 24 ||
        !comes_from(m, wide.in[0], OP_EXTRACT, &narrow) || narrow.imm)
        return factor;
    *is_cut = true;
    return narrow.in[0];
}

// The estimate q in x - q * y, or 0.
static Reg estimate_behind(const Idioms *m, Reg remainder, Division *division, bool *is_cut) {
    WaveInst difference, product;
    if (!comes_from(m, remainder, OP_SUB, &difference) ||
        !comes_from(m, difference.in[1], OP_MUL, &product))
        return 0;
    division->dividend = difference.in[0];
    for (unsigned i = 0; i < 2; i++) {
        Reg estimate = uncut(m, product.in[i], is_cut), y = product.in[!i];
        if ((y == division->divisor || uncut(m, y, is_cut) == division->divisor) &&
            is_estimate(m, estimate, division))
            return estimate;
    }
    return 0;
}

static Reg choose(Idioms *m, Reg condition, Reg if_true, Reg if_false) {
    return wave_select(&m->builder, condition, if_true, if_false);
}

static Reg negate_if(Idioms *m, Reg condition, Reg value) {
    return choose(m, condition, binary(m, OP_SUB, constant(m, 32, 0), value), value);
}

// Where the operands are the magnitudes that they seem, the source has a signed division.
static Reg divide(Idioms *m, const Division *division, bool is_quotient) {
    Reg x = division->dividend, y = division->divisor;
    Reg a = signed_origin(m, x), b = signed_origin(m, y);
    Reg result = binary(m, is_quotient ? OP_UDIV : OP_UREM, x, y);
    if (a != x || b != y) {
        Reg a_sign = wave_extract(&m->builder, a, 31, 1),
            b_sign = wave_extract(&m->builder, b, 31, 1);
        Reg is_signed = binary(m, OP_AND, binary(m, OP_EQ, x, negate_if(m, a_sign, a)),
                               binary(m, OP_EQ, y, negate_if(m, b_sign, b)));
        Reg sign = is_quotient ? binary(m, OP_XOR, a_sign, b_sign) : a_sign;
        Reg signed_result = binary(m, is_quotient ? OP_SDIV : OP_SREM, a, b);
        result = choose(m, is_signed, negate_if(m, sign, signed_result), result);
    }
    if (!is_quotient)
        return result;
    // The inverse of 0 is all ones, and both corrections apply.
    Reg by_zero = choose(m, with_constant(m, OP_EQ, x, 0), constant(m, 32, 2),
                         with_constant(m, OP_ADD, x, 1));
    return choose(m, with_constant(m, OP_EQ, y, 0), by_zero, result);
}

// Where the lemma applies.
static Reg is_covered(Idioms *m, const Division *division, bool is_cut) {
    Reg y = division->divisor;
    Reg holds = is_cut ? with_constant(m, OP_ULT, binary(m, OP_OR, division->dividend, y), 1 << 24)
                       : constant(m, 1, 1);
    if (!m->trusts_large_divisors)
        holds = binary(m, OP_AND, holds, with_constant(m, OP_ULT, y, SAFE_DIVISOR_LIMIT));
    if (division->lane)
        holds = binary(m, OP_AND, holds,
                       binary(m, OP_EQ, y, binary(m, OP_READ_LANE, y, division->lane)));
    return holds;
}

Reg division_by_variable(Idioms *m, const WaveInst *inst) {
    Correction last, first, of_quotient;
    bool is_cut = false;
    if (!is_correction(m, inst->result, &last) || !is_correction(m, last.remainder, &first) ||
        first.is_quotient || first.divisor != last.divisor)
        return 0;
    Division division = {.divisor = first.divisor};
    Reg estimate = estimate_behind(m, first.remainder, &division, &is_cut);
    if (!estimate || (last.is_quotient &&
                      !(is_correction(m, last.before, &of_quotient) && of_quotient.is_quotient &&
                        of_quotient.before == estimate && of_quotient.divisor == first.divisor &&
                        of_quotient.remainder == first.remainder)))
        return 0;
    Reg anything = wave_emit(&m->builder, OP_CHOICE, 32, wave_choice_imm(CHOICE_TOLERANCE, 1),
                             constant(m, 32, 0), constant(m, 1, 1), 0);
    return choose(m, is_covered(m, &division, is_cut), divide(m, &division, last.is_quotient),
                  anything);
}
