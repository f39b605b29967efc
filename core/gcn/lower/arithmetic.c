// Integer additions, multiplications, minima and maxima, and sums over bytes.
#include "core/gcn/lower/arithmetic.h"

#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"

enum { SIGNS_FROM_NEG_LO = 1 << 8, SKIPS_ZEROS = 1 << 8, SHIFTS_SUM = 1 << 9 };

Reg integer_extreme(Machine *m, int which, Reg a, Reg b, bool is_signed) {
    Reg a_is_less = less(m, a, b, is_signed);
    return which == MINIMUM ? choose(m, a_is_less, a, b) : choose(m, a_is_less, b, a);
}

// Clamps a signed value to the range of a narrower integer.
static Reg saturate(Machine *m, Reg wide, unsigned width, bool is_signed) {
    unsigned wide_width = width_of(m, wide);
    Reg lowest = constant(m, wide_width, is_signed ? -bits_sign(width) : 0);
    Reg highest = constant(m, wide_width, bits_ones(width - is_signed));
    Reg raised = integer_extreme(m, MAXIMUM, wide, lowest, true);
    return field(m, integer_extreme(m, MINIMUM, raised, highest, true), 0, width);
}

// `detail` is ADD or SUB. A third source is the carry or borrow coming in.
static Reg add(Machine *m, AluOperation *o) {
    WaveOp op = o->detail;
    Reg result = o->in[0];
    o->carry = constant(m, 1, 0);
    for (unsigned i = 1; i < 3 && o->in[i]; i++) {
        Reg term = widen(m, o->in[i], o->width);
        WaveOp wraps = o->is_signed ? (op == OP_ADD ? OP_SADD_WRAPS : OP_SSUB_WRAPS)
                                    : (op == OP_ADD ? OP_UADD_WRAPS : OP_ULT);
        o->carry = either(m, o->carry, binary(m, wraps, result, term));
        result = binary(m, op, result, term);
    }
    Reg high = o->in[2] ? high_half_of_sum(m, op, o->in[0], o->in[1], o->in[2]) : 0;
    if (!modifier(m, "clamp"))
        return high ? high : result;
    Reg limit = o->is_signed
                    ? with_constant(m, OP_XOR, with_constant(m, OP_ASHR, result, o->width - 1),
                                    bits_sign(o->width))
                    : constant(m, o->width, op == OP_ADD ? -1 : 0);
    return choose(m, o->carry, limit, result);
}

// s_lshlN_add_u32, with N in `detail`.
static Reg scaled_add(Machine *m, AluOperation *o) {
    Reg sum = binary(m, OP_ADD, with_constant(m, OP_SHL, widen(m, o->in[0], 64), o->detail),
                     widen(m, o->in[1], 64));
    o->carry = bit_not(m, is_zero(m, field(m, sum, 32, 32)));
    return binary(m, OP_ADD, with_constant(m, OP_SHL, o->in[0], o->detail), o->in[1]);
}

static Reg product(Machine *m, const AluOperation *o, unsigned bits, unsigned width) {
    Reg a = resize(m, field(m, o->in[0], 0, bits), width, o->is_signed);
    return binary(m, OP_MUL, a, resize(m, field(m, o->in[1], 0, bits), width, o->is_signed));
}

// `detail` is how many bits of each factor count. A third source is added.
static Reg multiply(Machine *m, AluOperation *o) {
    bool clamps = o->width <= 32 && modifier(m, "clamp");
    unsigned width = clamps ? 64 : o->width;
    Reg result = product(m, o, o->detail, width);
    if (o->in[2]) {
        Reg term = resize(m, o->in[2], width, o->is_signed);
        Reg sum = binary(m, OP_ADD, result, term);
        // The bit above the sum, which v_mad_u64_u32 and v_mad_i64_i32 give.
        o->carry = o->is_signed ? binary(m, OP_XOR, binary(m, OP_SADD_WRAPS, result, term),
                                         field(m, sum, width - 1, 1))
                                : binary(m, OP_UADD_WRAPS, result, term);
        result = sum;
    }
    if (clamps && o->width == 16 && !o->in[2])
        unsure_if(m, both(m, exec_bit(m), bit_not(m, is_zero(m, field(m, result, 16, 16)))),
                  "a 16-bit product that clamp may or may not saturate");
    return clamps ? saturate(m, result, o->width, o->is_signed) : result;
}

static Reg multiply_high(Machine *m, AluOperation *o) {
    return field(m, product(m, o, o->detail, 64), 32, 32);
}

// A scalar flag that may be either value where `when` holds.
static Reg unsettled_flag(Machine *m, Reg natural, Reg when) {
    Reg chosen = wave_emit(&m->builder, OP_CHOICE, 32, wave_choice_imm(CHOICE_TOLERANCE, 0),
                           widen(m, natural, 32), when, 0);
    return field(m, binary(m, OP_READ_LANE, chosen, constant(m, 32, 0)), 0, 1);
}

// `detail` says MINIMUM or MAXIMUM for the first two sources, and in bit 1 for the third.
static Reg min_max(Machine *m, AluOperation *o) {
    Reg a_is_less = less(m, o->in[0], o->in[1], o->is_signed);
    Reg takes_first = o->detail & 1 ? bit_not(m, a_is_less) : a_is_less;
    Reg result = choose(m, takes_first, o->in[0], o->in[1]);
    // The sources disagree on which of two equal values counts as chosen.
    if (m->row->flags & CARRY_OUT)
        o->carry = unsettled_flag(m, takes_first, binary(m, OP_EQ, o->in[0], o->in[1]));
    return o->in[2] ? integer_extreme(m, o->detail >> 1, result, o->in[2], o->is_signed) : result;
}

static Reg median(Machine *m, AluOperation *o) {
    Reg lower = integer_extreme(m, MINIMUM, o->in[0], o->in[1], o->is_signed);
    Reg upper = integer_extreme(m, MAXIMUM, o->in[0], o->in[1], o->is_signed);
    return integer_extreme(m, MAXIMUM, lower,
                           integer_extreme(m, MINIMUM, upper, o->in[2], o->is_signed),
                           o->is_signed);
}

// Of the source, or of the wrapped difference of two.
static Reg absolute(Machine *m, AluOperation *o) {
    Reg value = o->in[1] ? binary(m, OP_SUB, o->in[0], o->in[1]) : o->in[0];
    return choose(m, field(m, value, 31, 1), binary(m, OP_SUB, constant(m, 32, 0), value), value);
}

// Adds terms to the third source, saturating under clamp.
static Reg accumulate(Machine *m, const AluOperation *o, const Reg *terms, unsigned count,
                      bool is_signed) {
    unsigned width = modifier(m, "clamp") ? 64 : 32;
    Reg sum = resize(m, o->in[2], width, is_signed);
    for (unsigned i = 0; i < count; i++)
        sum = binary(m, OP_ADD, sum, resize(m, terms[i], width, is_signed));
    return width == 64 ? saturate(m, sum, 32, is_signed) : sum;
}

// `detail` is the width of the elements. Distances are unsigned, whatever Vega's manual says.
static Reg sum_of_distances(Machine *m, AluOperation *o) {
    unsigned bits = o->detail & 0xff;
    Reg terms[4];
    for (unsigned i = 0; i < 32 / bits; i++) {
        Reg a = field(m, o->in[0], i * bits, bits), b = field(m, o->in[1], i * bits, bits);
        Reg distance =
            choose(m, less(m, a, b, false), binary(m, OP_SUB, b, a), binary(m, OP_SUB, a, b));
        if (o->detail & SKIPS_ZEROS)
            distance = choose(m, is_zero(m, b), b, distance);
        terms[i] =
            with_constant(m, OP_SHL, widen(m, distance, 32), o->detail & SHIFTS_SUM ? 16 : 0);
    }
    return accumulate(m, o, terms, 32 / bits, false);
}

// Four sums of distances, each a byte further into the first source. `detail` is their width.
static void form_four_distances(Machine *m) {
    unsigned width = m->row->detail & 0xff;
    expect_operands(m, 4);
    Reg bytes = plain_operand(m, 1, U64), reference = plain_operand(m, 2, U32), sums[4];
    read_dwords(m, operand_at(m, 3), width / 8, U64, sums);
    for (unsigned i = 0; i < 4; i++) {
        Reg *dword = &sums[i * width / 32];
        AluOperation o = {{field(m, bytes, 8 * i, 32), reference,
                           widen(m, field(m, *dword, i * width % 32, width), 32)},
                          .detail = 8 | (m->row->detail & SKIPS_ZEROS)};
        Reg sum = sum_of_distances(m, &o);
        *dword = replace_field(m, *dword, i * width % 32,
                               modifier(m, "clamp") ? saturate(m, widen(m, sum, 64), width, false)
                                                    : widen(m, sum, width));
    }
    write_dwords(m, operand_at(m, 0), width / 8, sums);
}

// `detail` is the width of the elements.
static Reg dot(Machine *m, AluOperation *o) {
    unsigned bits = o->detail & 0xff, signs = o->is_signed ? 3 : 0;
    if (o->detail & SIGNS_FROM_NEG_LO)
        signs = list_modifier(m, "neg_lo", 0, NULL);
    Reg terms[8];
    for (unsigned i = 0; i < 32 / bits; i++)
        terms[i] = binary(m, OP_MUL, resize(m, field(m, o->in[0], i * bits, bits), 32, signs & 1),
                          resize(m, field(m, o->in[1], i * bits, bits), 32, signs & 2));
    return accumulate(m, o, terms, 32 / bits, o->is_signed);
}

static Reg average_bytes(Machine *m, AluOperation *o) {
    Reg result = 0;
    for (unsigned low = 0; low < 32; low += 8) {
        Reg sum = widen(m, field(m, o->in[2], low, 1), 16);
        for (unsigned i = 0; i < 2; i++)
            sum = binary(m, OP_ADD, sum, widen(m, field(m, o->in[i], low, 8), 16));
        result = low ? join_halves(m, field(m, sum, 1, 8), result) : field(m, sum, 1, 8);
    }
    return result;
}

static Reg pack_saturated(Machine *m, AluOperation *o) {
    Reg low = saturate(m, resize(m, o->in[0], 64, o->is_signed), 16, o->is_signed);
    return join_halves(m, saturate(m, resize(m, o->in[1], 64, o->is_signed), 16, o->is_signed),
                       low);
}

static Reg saturate_halves(Machine *m, AluOperation *o) {
    Reg low = saturate(m, field(m, o->in[0], 0, 16), 8, false);
    return join_halves(m, saturate(m, field(m, o->in[0], 16, 16), 8, false), low);
}

// `detail` says whether the bytes are signed.
static Reg shift_and_pack(Machine *m, AluOperation *o) {
    Reg amount = with_constant(m, OP_AND, o->in[2], 31);
    Reg low = saturate(m, binary(m, OP_ASHR, o->in[0], amount), 8, o->detail);
    return join_halves(m, saturate(m, binary(m, OP_ASHR, o->in[1], amount), 8, o->detail), low);
}

enum { MIN3 = 0, MAX3 = 3, MAX_THEN_MIN = 1, MIN_THEN_MAX = 2 };

// clang-format off
// An unsigned and a signed row: NAME_u32 and NAME_i32.
#define BOTH_SIGNS(form, name, bits, targets, compute, detail, flags, types) \
    form(name "_u" #bits, targets, compute, detail, flags, types(U##bits)), \
    form(name "_i" #bits, targets, compute, detail, flags, types(I##bits))

static const Row rows[] = {
    SALU("s_add_u32 s_add_co_u32", ALL_GFX, add, OP_ADD, CARRY_OUT, U32, U32, U32),
    SALU("s_sub_u32 s_sub_co_u32", ALL_GFX, add, OP_SUB, CARRY_OUT, U32, U32, U32),
    SALU("s_add_i32 s_add_co_i32", ALL_GFX, add, OP_ADD, CARRY_OUT, I32, I32, I32),
    SALU("s_sub_i32 s_sub_co_i32", ALL_GFX, add, OP_SUB, CARRY_OUT, I32, I32, I32),
    SALU("s_addc_u32 s_add_co_ci_u32", ALL_GFX, add, OP_ADD, CARRY_OUT, U32, U32, U32, FLAG),
    SALU("s_subb_u32 s_sub_co_ci_u32", ALL_GFX, add, OP_SUB, CARRY_OUT, U32, U32, U32, FLAG),
    SALU("s_addk_i32 s_addk_co_i32", ALL_GFX, add, OP_ADD, CARRY_OUT | ACCUMULATES | SHORT_IMMEDIATE, I32, I32, I32),
    SALU("s_add_nc_u64", GFX12, add, OP_ADD, 0, U64, U64, U64),
    SALU("s_sub_nc_u64", GFX12, add, OP_SUB, 0, U64, U64, U64),
    SALU("s_lshl1_add_u32", ALL_GFX, scaled_add, 1, CARRY_OUT, U32, U32, U32),
    SALU("s_lshl2_add_u32", ALL_GFX, scaled_add, 2, CARRY_OUT, U32, U32, U32),
    SALU("s_lshl3_add_u32", ALL_GFX, scaled_add, 3, CARRY_OUT, U32, U32, U32),
    SALU("s_lshl4_add_u32", ALL_GFX, scaled_add, 4, CARRY_OUT, U32, U32, U32),
    SALU("s_mul_i32", ALL_GFX, multiply, 32, 0, I32, I32, I32),
    SALU("s_mulk_i32", ALL_GFX, multiply, 32, ACCUMULATES | SHORT_IMMEDIATE, I32, I32, I32),
    SALU("s_mul_u64", GFX12, multiply, 64, 0, U64, U64, U64),
    BOTH_SIGNS(SALU, "s_mul_hi", 32, ALL_GFX, multiply_high, 32, 0, BINARY),
    BOTH_SIGNS(SALU, "s_min", 32, ALL_GFX, min_max, MINIMUM, CARRY_OUT, BINARY),
    BOTH_SIGNS(SALU, "s_max", 32, ALL_GFX, min_max, MAXIMUM, CARRY_OUT, BINARY),
    SALU("s_abs_i32", ALL_GFX, absolute, 0, TESTS_RESULT, I32, I32),
    SALU("s_absdiff_i32", ALL_GFX, absolute, 0, TESTS_RESULT, I32, I32, I32),

    VALU("v_add_u32 v_add_nc_u32", ALL_GFX, add, OP_ADD, 0, U32, U32, U32),
    VALU("v_sub_u32 v_sub_nc_u32", ALL_GFX, add, OP_SUB, 0, U32, U32, U32),
    VALU("v_subrev_u32 v_subrev_nc_u32", ALL_GFX, add, OP_SUB, REVERSED | DPP_ON_SECOND, U32, U32, U32),
    VALU("v_add_i32 v_add_nc_i32", ALL_GFX, add, OP_ADD, 0, I32, I32, I32),
    VALU("v_sub_i32 v_sub_nc_i32", ALL_GFX, add, OP_SUB, 0, I32, I32, I32),
    VALU("v_add_co_u32", ALL_GFX, add, OP_ADD, CARRY_OUT, U32, U32, U32),
    VALU("v_sub_co_u32", ALL_GFX, add, OP_SUB, CARRY_OUT, U32, U32, U32),
    VALU("v_subrev_co_u32", ALL_GFX, add, OP_SUB, CARRY_OUT | REVERSED | DPP_ON_SECOND, U32, U32, U32),
    VALU("v_addc_co_u32 v_add_co_ci_u32", ALL_GFX, add, OP_ADD, CARRY_OUT, U32, U32, U32, FLAG),
    VALU("v_subb_co_u32 v_sub_co_ci_u32", ALL_GFX, add, OP_SUB, CARRY_OUT, U32, U32, U32, FLAG),
    VALU("v_subbrev_co_u32 v_subrev_co_ci_u32", ALL_GFX, add, OP_SUB, CARRY_OUT | REVERSED | DPP_ON_SECOND, U32, U32, U32, FLAG),
    VALU("v_add_u16 v_add_nc_u16", ALL_GFX, add, OP_ADD, 0, U16, U16, U16),
    VALU("v_sub_u16 v_sub_nc_u16", ALL_GFX, add, OP_SUB, 0, U16, U16, U16),
    VALU("v_subrev_u16", GFX9, add, OP_SUB, REVERSED | DPP_ON_SECOND, U16, U16, U16),
    VALU("v_add_i16 v_add_nc_i16", ALL_GFX, add, OP_ADD, KEEPS_HIGH, I16, I16, I16),
    VALU("v_sub_i16 v_sub_nc_i16", ALL_GFX, add, OP_SUB, KEEPS_HIGH, I16, I16, I16),
    BOTH_SIGNS(PACKED, "v_pk_add", 16, ALL_GFX, add, OP_ADD, 0, BINARY),
    BOTH_SIGNS(PACKED, "v_pk_sub", 16, ALL_GFX, add, OP_SUB, 0, BINARY),

    VALU("v_mul_lo_u32", ALL_GFX, multiply, 32, 0, U32, U32, U32),
    VALU("v_mul_lo_u16", ALL_GFX, multiply, 16, 0, U16, U16, U16),
    VALU("v_mul_u32_u24", ALL_GFX, multiply, 24, 0, U32, U32, U32),
    VALU("v_mul_i32_i24", ALL_GFX, multiply, 24, 0, I32, I32, I32),
    BOTH_SIGNS(VALU, "v_mul_hi", 32, ALL_GFX, multiply_high, 32, 0, BINARY),
    VALU("v_mul_hi_u32_u24", ALL_GFX, multiply_high, 24, 0, U32, U32, U32),
    VALU("v_mul_hi_i32_i24", ALL_GFX, multiply_high, 24, 0, I32, I32, I32),
    VALU("v_mad_u32_u24", ALL_GFX, multiply, 24, 0, U32, U32, U32, U32),
    VALU("v_mad_i32_i24", ALL_GFX, multiply, 24, 0, I32, I32, I32, I32),
    BOTH_SIGNS(VALU, "v_mad", 16, ALL_GFX, multiply, 16, KEEPS_HIGH, TERNARY),
    BOTH_SIGNS(VALU, "v_mad_legacy", 16, GFX9, multiply, 16, 0, TERNARY),
    VALU("v_mad_u32_u16", ALL_GFX, multiply, 16, 0, U32, U16, U16, U32),
    VALU("v_mad_i32_i16", ALL_GFX, multiply, 16, 0, I32, I16, I16, I32),
    VALU("v_mad_u64_u32 v_mad_co_u64_u32", ALL_GFX, multiply, 32, CARRY_OUT, U64, U32, U32, U64),
    VALU("v_mad_i64_i32 v_mad_co_i64_i32", ALL_GFX, multiply, 32, CARRY_OUT, I64, I32, I32, I64),
    PACKED("v_pk_mul_lo_u16", ALL_GFX, multiply, 16, 0, U16, U16, U16),
    BOTH_SIGNS(PACKED, "v_pk_mad", 16, ALL_GFX, multiply, 16, 0, TERNARY),

    BOTH_SIGNS(VALU, "v_min", 32, ALL_GFX, min_max, MINIMUM, 0, BINARY),
    BOTH_SIGNS(VALU, "v_min", 16, ALL_GFX, min_max, MINIMUM, 0, BINARY),
    BOTH_SIGNS(VALU, "v_max", 32, ALL_GFX, min_max, MAXIMUM, 0, BINARY),
    BOTH_SIGNS(VALU, "v_max", 16, ALL_GFX, min_max, MAXIMUM, 0, BINARY),
    BOTH_SIGNS(PACKED, "v_pk_min", 16, ALL_GFX, min_max, MINIMUM, 0, BINARY),
    BOTH_SIGNS(PACKED, "v_pk_max", 16, ALL_GFX, min_max, MAXIMUM, 0, BINARY),
    BOTH_SIGNS(VALU, "v_min3", 32, ALL_GFX, min_max, MIN3, 0, TERNARY),
    BOTH_SIGNS(VALU, "v_min3", 16, ALL_GFX, min_max, MIN3, MAY_KEEP_HIGH, TERNARY),
    BOTH_SIGNS(VALU, "v_max3", 32, ALL_GFX, min_max, MAX3, 0, TERNARY),
    BOTH_SIGNS(VALU, "v_max3", 16, ALL_GFX, min_max, MAX3, MAY_KEEP_HIGH, TERNARY),
    BOTH_SIGNS(VALU, "v_minmax", 32, GFX11_UP, min_max, MIN_THEN_MAX, 0, TERNARY),
    BOTH_SIGNS(VALU, "v_maxmin", 32, GFX11_UP, min_max, MAX_THEN_MIN, 0, TERNARY),
    BOTH_SIGNS(VALU, "v_med3", 32, ALL_GFX, median, 0, 0, TERNARY),
    BOTH_SIGNS(VALU, "v_med3", 16, ALL_GFX, median, 0, MAY_KEEP_HIGH, TERNARY),

    VALU("v_sad_u8", ALL_GFX, sum_of_distances, 8, 0, U32, U32, U32, U32),
    VALU("v_sad_hi_u8", ALL_GFX, sum_of_distances, 8 | SHIFTS_SUM, 0, U32, U32, U32, U32),
    VALU("v_msad_u8", ALL_GFX, sum_of_distances, 8 | SKIPS_ZEROS, 0, U32, U32, U32, U32),
    VALU("v_sad_u16", ALL_GFX, sum_of_distances, 16, 0, U32, U32, U32, U32),
    VALU("v_sad_u32", ALL_GFX, sum_of_distances, 32, 0, U32, U32, U32, U32),
    SPECIAL("v_qsad_pk_u16_u8", ALL_GFX, form_four_distances, 16, 0, NO_TYPE),
    SPECIAL("v_mqsad_pk_u16_u8", ALL_GFX, form_four_distances, 16 | SKIPS_ZEROS, 0, NO_TYPE),
    SPECIAL("v_mqsad_u32_u8", ALL_GFX, form_four_distances, 32 | SKIPS_ZEROS, 0, NO_TYPE),
    VALU("v_lerp_u8", ALL_GFX, average_bytes, 0, 0, U32, U32, U32, U32),
    VALU("v_dot2_u32_u16", HAS_DOT, dot, 16, 0, U32, U32, U32, U32),
    VALU("v_dot2_i32_i16", HAS_DOT, dot, 16, 0, I32, I32, I32, I32),
    VALU("v_dot4_u32_u8", HAS_DOT, dot, 8, 0, U32, U32, U32, U32),
    VALU("v_dot4_i32_i8", HAS_DOT, dot, 8, 0, I32, I32, I32, I32),
    VALU("v_dot8_u32_u4", HAS_DOT, dot, 4, 0, U32, U32, U32, U32),
    VALU("v_dot8_i32_i4", HAS_DOT, dot, 4, 0, I32, I32, I32, I32),
    VALU("v_dot2c_i32_i16", HAS_DOT, dot, 16, ACCUMULATES, I32, I32, I32, I32),
    VALU("v_dot4c_i32_i8", HAS_DOT, dot, 8, ACCUMULATES, I32, I32, I32, I32),
    VALU("v_dot8c_i32_i4", HAS_DOT, dot, 4, ACCUMULATES, I32, I32, I32, I32),
    VALU("v_dot4_i32_iu8", GFX11_UP, dot, 8 | SIGNS_FROM_NEG_LO, 0, I32, I32, I32, I32),
    VALU("v_dot8_i32_iu4", GFX11_UP, dot, 4 | SIGNS_FROM_NEG_LO, 0, I32, I32, I32, I32),
    VALU("v_cvt_pk_u16_u32", ALL_GFX, pack_saturated, 0, 0, U32, U32, U32),
    VALU("v_cvt_pk_i16_i32", ALL_GFX, pack_saturated, 0, 0, I32, I32, I32),
    VALU("v_sat_pk_u8_i16", ALL_GFX, saturate_halves, 0, 0, U16, U32),
    VALU("v_ashr_pk_i8_i32", HAS_CDNA4, shift_and_pack, true, KEEPS_HIGH, U16, I32, I32, U32),
    VALU("v_ashr_pk_u8_i32", HAS_CDNA4, shift_and_pack, false, KEEPS_HIGH, U16, I32, I32, U32),
};
// clang-format on

void add_arithmetic_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
