// Restores a 32-bit division by a variable, which no solver sees through. llc follows Rodeheffer:
// it refines a float reciprocal of y into an inverse z, and corrects the high half of x * z twice.
//
// That gives the quotient if 2^32 - 2y <= yz <= 2^32. Trying every y shows this for a v_rcp that is
// correctly rounded or 1 ulp low, and for all but 1,834 y if it is 1 ulp high. Like llc, this takes
// the hardware to be right for those too.
#include "core/gcn/lower/machine.h"

static bool is_negation(const Machine *m, Reg value, Reg of) {
    WaveInst difference;
    Bits zero;
    return is_made_by(m, value, OP_SUB, &difference) && difference.in[1] == of &&
           is_constant(m, difference.in[0], &zero) && !zero;
}

// A guess at what `value` is the magnitude of, from max(a, -a) or (a + sign) ^ sign; else itself.
static Reg signed_origin(const Machine *m, Reg value) {
    WaveInst inst, sum;
    for (unsigned i = 1; i <= 2 && is_made_by(m, value, OP_SELECT, &inst); i++)
        if (is_negation(m, inst.in[3 - i], inst.in[i]))
            return inst.in[i];
    for (unsigned i = 0; i < 2 && is_made_by(m, value, OP_XOR, &inst); i++)
        if (is_made_by(m, inst.in[i], OP_ADD, &sum) &&
            (sum.in[0] == inst.in[!i] || sum.in[1] == inst.in[!i]))
            return sum.in[sum.in[0] == inst.in[!i]];
    return value;
}

// Whether the instruction takes the division one step further, given its other source.
static bool is_next_step(const Machine *m, const Division *division, Reg other) {
    enum { JUST_BELOW_2_TO_32 = 0x4f7ffffe };
    static const char *const names[DIVISION_ESTIMATE + 1][5] = {
        [DIVISION_FLOAT] = {"v_rcp_iflag_f32", "v_rcp_f32", "v_s_rcp_f32"},
        [DIVISION_RECIPROCAL] = {"v_mul_f32", "s_mul_f32"},
        [DIVISION_SCALED] = {"v_cvt_u32_f32", "s_cvt_u32_f32"},
        [DIVISION_ROUGH] = {"v_mul_lo_u32", "s_mul_i32"},
        [DIVISION_ERROR] = {"v_mul_hi_u32", "s_mul_hi_u32"},
        [DIVISION_CORRECTION] = {"v_add_u32", "v_add_nc_u32", "s_add_i32", "s_add_co_i32"},
        [DIVISION_INVERSE] = {"v_mul_hi_u32", "s_mul_hi_u32"},
    };
    Bits factor;
    if (!g_strv_contains(names[division->step], m->instruction->opcode->name))
        return false;
    switch (division->step) {
    case DIVISION_RECIPROCAL:
        return is_constant(m, other, &factor) && factor == JUST_BELOW_2_TO_32;
    case DIVISION_ROUGH:
        return is_negation(m, other, division->divisor);
    case DIVISION_ERROR:
    case DIVISION_CORRECTION:
        return other == division->rough;
    default:
        return true;
    }
}

static void set_division(Machine *m, Reg value, Division division) {
    division.rough = division.step == DIVISION_ROUGH ? value : division.rough;
    if (!is_constant(m, value, NULL))
        provenance(m, value)->division = division;
}

static void note_step(Machine *m, const Operation *o, Reg result) {
    if (g_str_has_suffix(m->instruction->opcode->name, "_cvt_f32_u32")) {
        const Operand *source = operand_at(m, 1);
        set_division(m, result,
                     (Division){DIVISION_FLOAT, o->in[0], signed_origin(m, o->in[0]),
                                .is_uniform = location_is_scalar(source->location)});
    }
    for (unsigned i = 0; i < 2 && o->in[i]; i++) {
        Division division = provenance(m, o->in[i])->division;
        // No step has a modifier, or a result that the builder folded.
        if (!division.step || !is_next_step(m, &division, o->in[!i]) ||
            m->instruction->modifier_count || result == o->in[0] || result == o->in[1])
            continue;
        if (++division.step == DIVISION_ESTIMATE)
            division.dividend = o->in[!i];
        set_division(m, result, division);
    }
}

void follow_division_to_sgpr(Machine *m, Reg value, Reg result) {
    Division division = provenance(m, value)->division;
    if (division.is_uniform && division.step <= DIVISION_ROUGH)
        set_division(m, result, division);
}

// remainder < divisor ? before : before + 1 for a quotient, or before - divisor for that remainder.
typedef struct {
    Reg remainder, divisor, before;
    bool is_quotient;
} Correction;

static bool is_correction(const Machine *m, Reg value, Correction *found) {
    WaveInst select, test, change;
    if (!is_made_by(m, value, OP_SELECT, &select))
        return false;
    bool inverts = is_made_by(m, select.in[0], OP_NOT, &test);
    if (!is_made_by(m, inverts ? test.in[0] : select.in[0], OP_ULT, &test))
        return false;
    Reg before = select.in[inverts ? 2 : 1], after = select.in[inverts ? 1 : 2], addend;
    Bits step;
    *found = (Correction){test.in[0], test.in[1], before,
                          has_constant(m, after, OP_ADD, &addend, &step)};
    if (found->is_quotient)
        return addend == before && step == 1;
    return before == found->remainder && is_made_by(m, after, OP_SUB, &change) &&
           change.in[0] == before && change.in[1] == found->divisor;
}

// What a factor is, without the cut to 24 bits that v_mul_u32_u24 makes.
static Reg uncut(const Machine *m, Reg factor, bool *is_cut) {
    WaveInst wide, narrow;
    if (!is_made_by(m, factor, OP_ZEXT, &wide) || width_of(m, wide.in[0]) != 24 ||
        !is_made_by(m, wide.in[0], OP_EXTRACT, &narrow) || narrow.imm)
        return factor;
    *is_cut = true;
    return narrow.in[0];
}

// The estimate q in x - q * y, or 0.
static Reg estimate_behind(Machine *m, Reg remainder, Reg divisor, bool *is_cut) {
    WaveInst difference, product;
    if (!is_made_by(m, remainder, OP_SUB, &difference) ||
        !is_made_by(m, difference.in[1], OP_MUL, &product))
        return 0;
    for (unsigned i = 0; i < 2; i++) {
        Reg estimate = uncut(m, product.in[i], is_cut);
        Division division = provenance(m, estimate)->division;
        if (division.step == DIVISION_ESTIMATE && division.divisor == divisor &&
            division.dividend == difference.in[0] &&
            (product.in[!i] == divisor || uncut(m, product.in[!i], is_cut) == divisor))
            return estimate;
    }
    return 0;
}

static Reg negate_if(Machine *m, Reg condition, Reg value) {
    return choose(m, condition, binary(m, OP_SUB, constant(m, 32, 0), value), value);
}

// Where the operands are the magnitudes that they seem, the source has a signed division.
static Reg divide(Machine *m, const Division *division, bool is_quotient) {
    Reg x = division->dividend, y = division->divisor;
    Reg a = signed_origin(m, x), b = division->signed_divisor;
    Reg result = binary(m, is_quotient ? OP_UDIV : OP_UREM, x, y);
    if (a != x || b != y) {
        Reg a_sign = field(m, a, 31, 1), b_sign = field(m, b, 31, 1);
        Reg is_signed = both(m, binary(m, OP_EQ, x, negate_if(m, a_sign, a)),
                             binary(m, OP_EQ, y, negate_if(m, b_sign, b)));
        Reg sign = is_quotient ? binary(m, OP_XOR, a_sign, b_sign) : a_sign;
        Reg signed_result = binary(m, is_quotient ? OP_SDIV : OP_SREM, a, b);
        result = choose(m, is_signed, negate_if(m, sign, signed_result), result);
    }
    if (!is_quotient)
        return result;
    // The inverse of 0 is all ones, and both corrections apply.
    Reg by_zero = choose(m, is_zero(m, x), constant(m, 32, 2), with_constant(m, OP_ADD, x, 1));
    return choose(m, is_zero(m, y), by_zero, result);
}

static Reg completed_division(Machine *m, Reg value) {
    Correction last, first, of_quotient;
    bool is_cut = false;
    if (!is_correction(m, value, &last) || !is_correction(m, last.remainder, &first) ||
        first.is_quotient || first.divisor != last.divisor)
        return value;
    Reg estimate = estimate_behind(m, first.remainder, first.divisor, &is_cut);
    if (!estimate || (last.is_quotient &&
                      !(is_correction(m, last.before, &of_quotient) && of_quotient.is_quotient &&
                        of_quotient.before == estimate && of_quotient.divisor == first.divisor &&
                        of_quotient.remainder == first.remainder)))
        return value;
    Division division = provenance(m, estimate)->division;
    Reg result = divide(m, &division, last.is_quotient);
    if (!is_cut)
        return result;
    Reg fits = with_constant(m, OP_ULT, either(m, division.dividend, division.divisor), 1 << 24);
    return choose(m, fits, result, value);
}

Reg follow_division(Machine *m, const Operation *o, Reg result) {
    note_step(m, o, result);
    return m->multiplies_high && o->width == 32 && o->in[2] ? completed_division(m, result)
                                                            : result;
}
