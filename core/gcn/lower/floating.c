// Floating-point arithmetic. A computation may give any NaN; finish_float() makes it the right one.
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/state.h"
#include "core/wave/floats.h"

#include <float.h>
#include <math.h>
#include <string.h>

// The `detail` of min_max().
enum {
    FIRST_IS_MAX = 1,
    THEN_MAX = 2,
    NUMBER_WINS = 4,
    NAN_WINS = 8,
    MAX3 = FIRST_IS_MAX | THEN_MAX
};
enum { RECIPROCAL, SQUARE_ROOT, INVERSE_ROOT };
enum { ZERO_WINS = 1, ROUNDS_TWICE = 2 };
enum { TO_FLOAT, TO_LOW_HALF, TO_HIGH_HALF };

Reg float_constant(Machine *m, FloatFormat format, double value) {
    return constant(m, float_width(format), float_from_double(format, value));
}

Reg test_nan(Machine *m, FloatFormat format, Reg a) {
    return float_op(m, OP_FISNAN, format, a, 0);
}

Reg float_convert(Machine *m, Reg a, FloatFormat from, FloatFormat to) {
    if (from == to)
        return a;
    return wave_emit(&m->builder, OP_FCONVERT, float_width(to), float_imm(from, to), a, 0, 0);
}

Reg float_magnitude(Machine *m, Reg a) {
    return apply_sign_modifiers(m, a, true, false);
}

static Reg sign_of(Machine *m, Reg a) {
    return with_constant(m, OP_AND, a, bits_sign(width_of(m, a)));
}

static Reg is_float_zero(Machine *m, Reg a) {
    return is_zero(m, float_magnitude(m, a));
}

static Reg is_infinite(Machine *m, FloatFormat format, Reg a) {
    return with_constant(m, OP_EQ, float_magnitude(m, a), float_infinity(format));
}

// The biased exponent, in 32 bits.
static Reg exponent_of(Machine *m, FloatFormat format, Reg a) {
    unsigned fraction = float_fraction_bits(format);
    return widen(m, field(m, a, fraction, float_width(format) - 1 - fraction), 32);
}

static int exponent_bias(FloatFormat format) {
    return (int)(float_infinity(format) >> float_fraction_bits(format)) / 2;
}

static Reg is_zero_or_denormal(Machine *m, FloatFormat format, Reg a) {
    return is_zero(m, exponent_of(m, format, a));
}

static Reg times_power_of_two(Machine *m, FloatFormat format, Reg a, int power) {
    return float_op(m, OP_FMUL, format, a, float_constant(m, format, ldexp(1, power)));
}

static uint32_t float_mode(Machine *m) {
    Bits mode = 0;
    if (!is_constant(m, read_location(m, LOCATION_MODE), &mode) ||
        mode & bits_ones(MODE_DENORMALS_32))
        gcn_unsupported(m, "a float mode that varies, or does not round to nearest");
    return mode;
}

bool mode_has(Machine *m, unsigned bit) {
    return float_mode(m) >> bit & 1;
}

static bool mode_keeps(Machine *m, FloatFormat format, unsigned direction) {
    return float_mode(m) >> (format == FORMAT_FLOAT ? MODE_DENORMALS_32 : MODE_DENORMALS_16_64) &
           direction;
}

static Reg flush(Machine *m, FloatFormat format, Reg a, unsigned direction) {
    uint32_t flags = m->row->flags;
    if (flags & KEEPS_DENORMALS || (flags & KEEPS_DENORMAL_RESULTS && direction == DENORMALS_OUT) ||
        (mode_keeps(m, format, direction) && !(flags & FLUSHES)))
        return a;
    return choose(m, is_zero_or_denormal(m, format, a), sign_of(m, a), a);
}

Reg flush_input(Machine *m, FloatFormat format, Reg a) {
    return flush(m, format, a, DENORMALS_IN);
}

// The hardware ignores it in IEEE mode, and up to gfx10 if it keeps denormal results. For the rest
// of those cases the sources disagree. Where it applies, it turns -0 into +0.
static Reg apply_output_modifier(Machine *m, FloatFormat format, Reg a) {
    int64_t times = integer_modifier(m, "mul", 1), over = integer_modifier(m, "div", 1);
    if (times == 1 && over == 1)
        return a;
    if ((times != 1 && times != 2 && times != 4) || (over != 1 && over != 2)) {
        gcn_unsupported(m, "this output modifier");
        return a;
    }
    bool is_ieee = mode_has(m, MODE_IEEE), keeps = mode_keeps(m, format, DENORMALS_OUT);
    if ((is_ieee && m->features & UP_TO_GFX11) || (keeps && m->features & GFX9_10))
        return a;
    if (is_ieee || keeps)
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_VERDICT,
                        "the float mode may turn an output modifier off");
    a = float_op(m, OP_FMUL, format, a, float_constant(m, format, (double)times / over));
    return choose(m, is_float_zero(m, a), float_constant(m, format, 0), a);
}

// The NaN of another format that has the sign and the top of its payload.
static Reg resize_nan(Machine *m, Reg a, FloatFormat from, FloatFormat to, bool has_sign) {
    unsigned have = float_fraction_bits(from), want = float_fraction_bits(to),
             width = float_width(to);
    Reg fraction = have >= want ? field(m, a, have - want, want)
                                : join_halves(m, field(m, a, 0, have), constant(m, want - have, 0));
    Reg nan = with_constant(m, OP_OR, widen(m, fraction, width), float_infinity(to));
    return has_sign
               ? join_halves(m, field(m, a, float_width(from) - 1, 1), field(m, nan, 0, width - 1))
               : nan;
}

static Reg hardware_nan(Machine *m, FloatFormat format, Reg a, const AluOperation *o) {
    Reg nan = constant(m, float_width(format), float_nan(format) | float_sign(format));
    for (unsigned i = o->floats; i--;)
        nan = choose(
            m, test_nan(m, o->format, o->in[i]),
            o->format == format ? o->in[i] : resize_nan(m, o->in[i], o->format, format, true), nan);
    return choose(m, test_nan(m, format, a), with_constant(m, OP_OR, nan, float_quiet_bit(format)),
                  a);
}

// In the shape that the IR's operations have, so that the source can copy the choice.
static Reg any_nan(Machine *m, FloatFormat format, Reg a, const AluOperation *o) {
    Reg nan = wave_emit(&m->builder, OP_CHOICE, width_of(m, a), wave_choice_imm(CHOICE_NAN, 0), a,
                        test_nan(m, format, a), 0);
    Reg propagates = constant(m, 1, 0);
    for (const Reg *in = o->in; in < o->in + o->floats; in++)
        propagates = either(m, propagates,
                            o->format == format
                                ? float_op(m, OP_NAN_FROM, format, nan, *in)
                                : both(m, test_nan(m, o->format, *in),
                                       float_op(m, OP_NAN_FROM, format, nan,
                                                resize_nan(m, *in, o->format, format, false))));
    return wave_float(&m->builder, OP_NAN_PICK, format, a, nan, propagates);
}

static Reg settle_nan(Machine *m, FloatFormat format, Reg a, const AluOperation *o) {
    if (!o->floats || m->options->nans == NANS_CANONICAL || m->row->flags & MOVES_BITS)
        return a;
    return (m->options->nans == NANS_OF_HARDWARE ? hardware_nan : any_nan)(m, format, a, o);
}

Reg convert_with_nan(Machine *m, Reg a, FloatFormat from, FloatFormat to) {
    return settle_nan(m, to, float_convert(m, a, from, to),
                      &(AluOperation){{a}, .format = from, .floats = 1});
}

// Under FP16_OVFL, only an infinite or zero operand leads to an infinite f16. The ISA, "Mode
// register".
static Reg limit_overflow(Machine *m, Reg a, const AluOperation *o) {
    Reg overflows = is_infinite(m, FORMAT_HALF, a);
    for (const Reg *in = o->in; in < o->in + o->floats; in++)
        overflows = both(m, overflows, bit_not(m, is_infinite(m, o->format, *in)));
    if (o->floats && (m->instruction->opcode->unit == UNIT_TRANS ||
                      strstr(m->instruction->opcode->name, "div_fixup")))
        overflows = both(m, overflows, bit_not(m, is_float_zero(m, o->in[o->floats > 1])));
    return binary(m, OP_SUB, a, widen(m, overflows, 16));
}

Reg finish_float(Machine *m, FloatFormat format, Reg a, const AluOperation *o) {
    float_mode(m); // a result that ignores the denormal mode still follows the rounding mode
    a = flush(m, format, apply_output_modifier(m, format, a), DENORMALS_OUT);
    if (format == FORMAT_HALF && mode_has(m, MODE_FP16_OVERFLOW))
        a = limit_overflow(m, a, o);
    a = settle_nan(m, format, a, o);
    if (!modifier(m, "clamp"))
        return a;
    Reg zero = float_constant(m, format, 0), one = float_constant(m, format, 1);
    Reg clamped = choose(m, float_op(m, OP_FLT, format, zero, a),
                         choose(m, float_op(m, OP_FLT, format, a, one), a, one), zero);
    return mode_has(m, MODE_DX10_CLAMP) ? clamped : choose(m, test_nan(m, format, a), a, clamped);
}

static Reg fused(Machine *m, FloatFormat format, Reg a, Reg b, Reg c) {
    return wave_float(&m->builder, OP_FMA, format, a, b, c);
}

// `detail` says whether to subtract.
static Reg add(Machine *m, AluOperation *o) {
    return float_op(m, OP_FADD, o->format, o->in[0],
                    apply_sign_modifiers(m, o->in[1], false, o->detail));
}

// A third source is added.
static Reg multiply(Machine *m, AluOperation *o) {
    Reg a = o->in[0], b = o->in[1];
    if (o->detail & ZERO_WINS) {
        Reg zero = constant(m, width_of(m, a), 0);
        Reg has_zero = either(m, is_float_zero(m, a), is_float_zero(m, b));
        // AMD's pseudocode returns the addend, and LLVM adds +0 to it.
        if (o->in[2] && !(o->detail & ROUNDS_TWICE) && m->options->intrinsic_rows &&
            !is_shared_with_source(m, m->row))
            unsure_if(m,
                      both(m, both(m, exec_bit(m), has_zero),
                           with_constant(m, OP_EQ, o->in[2], UINT32_C(1) << 31)),
                      "a legacy fused product of zero that is added to -0");
        a = choose(m, has_zero, zero, a);
        b = choose(m, has_zero, zero, b);
    }
    if (o->in[2] && !(o->detail & ROUNDS_TWICE))
        return fused(m, o->format, a, b, o->in[2]);
    Reg product = float_op(m, OP_FMUL, o->format, a, b);
    if (!o->in[2])
        return product;
    return float_op(m, OP_FADD, o->format, flush(m, o->format, product, DENORMALS_OUT), o->in[2]);
}

// No source says whether the conversions of a mixed instruction follow the f16 denormal mode.
static Reg mixed_half(Machine *m, Reg a, unsigned direction) {
    if (!mode_keeps(m, FORMAT_HALF, direction))
        unsure_if(
            m,
            both(m, exec_bit(m),
                 both(m, is_zero_or_denormal(m, FORMAT_HALF, a), bit_not(m, is_float_zero(m, a)))),
            "an f16 denormal that a mixed-precision instruction may flush");
    return a;
}

// An f32 multiply-add, each of whose sources is an f16 if op_sel_hi says so.
static void form_mixed(Machine *m) {
    const Row *row = m->row;
    unsigned halves = list_modifier(m, "op_sel_hi", 0, NULL);
    unsigned highs = list_modifier(m, "op_sel", 0, NULL);
    AluOperation o = {
        .format = FORMAT_FLOAT, .floats = 3, .detail = row->flags & FLUSHES ? ROUNDS_TWICE : 0};
    expect_operands(m, 4);
    for (unsigned i = 0; i < 3; i++) {
        const Operand *operand = operand_at(m, i + 1);
        Reg value = operand_bits(m, operand, halves >> i & 1 ? F16 : F32);
        bool is_high = highs >> i & 1 || operand->half == HALF_HIGH;
        if (halves >> i & 1)
            value = convert_with_nan(
                m, mixed_half(m, field(m, value, is_high ? 16 : 0, 16), DENORMALS_IN), FORMAT_HALF,
                FORMAT_FLOAT);
        o.in[i] = flush_input(m, FORMAT_FLOAT,
                              apply_sign_modifiers(m, value, operand->absolute, operand->negated));
    }
    const Operand *destination = operand_at(m, 0);
    Reg result = finish_float(m, FORMAT_FLOAT, multiply(m, &o), &o);
    if (row->detail != TO_FLOAT) {
        Reg half =
            mixed_half(m, convert_with_nan(m, result, FORMAT_FLOAT, FORMAT_HALF), DENORMALS_OUT);
        half = mode_has(m, MODE_FP16_OVERFLOW) ? limit_overflow(m, half, &o) : half;
        result = replace_field(m, operand_bits(m, destination, U32),
                               row->detail == TO_HIGH_HALF ? 16 : 0, half);
    }
    write_vector(m, destination, result);
}

static Reg is_signalling(Machine *m, FloatFormat format, Reg a) {
    return both(m, test_nan(m, format, a),
                is_zero(m, with_constant(m, OP_AND, a, float_quiet_bit(format))));
}

// -0 is less than +0. Without NUMBER_WINS or NAN_WINS, a signalling NaN wins in IEEE mode.
static Reg extreme(Machine *m, const AluOperation *o, bool is_max, Reg a, Reg b) {
    FloatFormat format = o->format;
    Reg a_is_nan = test_nan(m, format, a), b_is_nan = test_nan(m, format, b);
    Reg result = float_op(m, is_max ? OP_FMAX : OP_FMIN, format, a, b);
    Reg nan = float_constant(m, format, NAN);
    if (o->detail & NAN_WINS)
        return choose(m, either(m, a_is_nan, b_is_nan), nan, result);
    if (o->detail & NUMBER_WINS || !mode_has(m, MODE_IEEE))
        return result;
    return choose(m, either(m, is_signalling(m, format, a), is_signalling(m, format, b)), nan,
                  result);
}

static Reg min_max(Machine *m, AluOperation *o) {
    Reg result = extreme(m, o, o->detail & FIRST_IS_MAX, o->in[0], o->in[1]);
    return o->in[2] ? extreme(m, o, o->detail & THEN_MAX, result, o->in[2]) : result;
}

static Reg median(Machine *m, AluOperation *o) {
    Reg a = o->in[0], b = o->in[1], c = o->in[2], has_nan = constant(m, 1, 0);
    for (unsigned i = 0; i < 3; i++)
        has_nan = either(m, has_nan, test_nan(m, o->format, o->in[i]));
    Reg upper = extreme(m, o, true, a, b), highest = extreme(m, o, true, upper, c);
    Reg middle = choose(
        m, float_op(m, OP_FEQ, o->format, highest, a), extreme(m, o, true, b, c),
        choose(m, float_op(m, OP_FEQ, o->format, highest, b), extreme(m, o, true, a, c), upper));
    return choose(m, has_nan, extreme(m, o, false, extreme(m, o, false, a, b), c), middle);
}

Reg float_round(Machine *m, FloatFormat format, Reg a, Rounding rounding) {
    return wave_emit(&m->builder, OP_FROUND, float_width(format), float_imm(format, rounding), a, 0,
                     0);
}

static Reg round_to_integer(Machine *m, AluOperation *o) {
    return float_round(m, o->format, o->in[0], o->detail);
}

// Never reaches 1.
static Reg fraction(Machine *m, AluOperation *o) {
    Reg floor = float_round(m, o->format, o->in[0], ROUND_DOWN);
    Reg rest =
        float_op(m, OP_FADD, o->format, o->in[0], apply_sign_modifiers(m, floor, false, true));
    Reg one = float_constant(m, o->format, 1);
    return choose(m, binary(m, OP_EQ, rest, one), with_constant(m, OP_SUB, one, 1), rest);
}

Reg power_of_two(Machine *m, Reg power) {
    return with_constant(m, OP_SHL, widen(m, with_constant(m, OP_ADD, power, 1023), 64), 52);
}

// In steps that are exact, so that only the last multiplication rounds.
Reg float_ldexp(Machine *m, FloatFormat format, Reg a, Reg power) {
    enum { UP = 1023, DOWN = -1022 + 53 };
    Reg value = float_convert(m, a, format, FORMAT_DOUBLE);
    for (unsigned i = 0; i < (format == FORMAT_DOUBLE ? 2 : 0); i++) {
        Reg step = choose(m, less(m, constant(m, 32, UP), power, true), constant(m, 32, UP),
                          choose(m, with_constant(m, OP_SLT, power, -1022), constant(m, 32, DOWN),
                                 constant(m, 32, 0)));
        value = float_op(m, OP_FMUL, FORMAT_DOUBLE, value, power_of_two(m, step));
        power = binary(m, OP_SUB, power, step);
    }
    power = choose(m, with_constant(m, OP_SLT, power, -1022), constant(m, 32, -1022),
                   choose(m, with_constant(m, OP_SLT, power, UP), power, constant(m, 32, UP)));
    value = float_op(m, OP_FMUL, FORMAT_DOUBLE, value, power_of_two(m, power));
    return float_convert(m, value, FORMAT_DOUBLE, format);
}

static Reg scale(Machine *m, AluOperation *o) {
    return float_ldexp(m, o->format, o->in[0], resize(m, o->in[1], 32, true));
}

// frexp: the exponent if `detail` is set, else the mantissa.
static Reg split(Machine *m, AluOperation *o) {
    FloatFormat format = o->format;
    unsigned fraction_bits = float_fraction_bits(format);
    Reg a = o->in[0], is_tiny = is_zero_or_denormal(m, format, a);
    Reg normal = choose(m, is_tiny, times_power_of_two(m, format, a, fraction_bits), a);
    Reg is_special = either(m, is_float_zero(m, a),
                            either(m, is_infinite(m, format, a), test_nan(m, format, a)));
    if (!o->detail) {
        Reg bits = with_constant(m, OP_AND, normal, ~(Bits)float_infinity(format));
        return choose(m, is_special, a, either(m, bits, float_constant(m, format, 0.5)));
    }
    int bias = exponent_bias(format) - 1;
    Reg exponent =
        binary(m, OP_SUB, exponent_of(m, format, normal),
               choose(m, is_tiny, constant(m, 32, bias + fraction_bits), constant(m, 32, bias)));
    return choose(m, is_special, constant(m, o->width, 0), widen(m, exponent, o->width));
}

// Any value within `ulps` of `natural`, where `when` holds.
static Reg within_tolerance(Machine *m, Reg natural, uint64_t ulps, Reg when) {
    Reg chosen = wave_emit(&m->builder, OP_CHOICE, width_of(m, natural),
                           wave_choice_imm(CHOICE_TOLERANCE, 0), natural, when, 0);
    Reg offset = with_constant(m, OP_ADD, binary(m, OP_SUB, chosen, natural), ulps);
    return choose(m, with_constant(m, OP_ULT, offset, 2 * ulps + 1), chosen, natural);
}

Reg within_ulps(Machine *m, FloatFormat format, Reg value, uint64_t ulps) {
    Reg is_inexact =
        both(m, bit_not(m, is_float_zero(m, value)),
             with_constant(m, OP_ULT, float_magnitude(m, value), float_infinity(format) - 1));
    return within_tolerance(m, value, ulps, is_inexact);
}

// The manuals promise 1 ulp for f32, 2^29 for f64 and 0.51 for f16.
static Reg approximate(Machine *m, AluOperation *o) {
    FloatFormat format = o->format;
    Reg value = float_convert(m, o->in[0], format, FORMAT_DOUBLE);
    if (o->detail != RECIPROCAL)
        value = float_op(m, OP_FSQRT, FORMAT_DOUBLE, value, 0);
    if (o->detail != SQUARE_ROOT)
        value = float_op(m, OP_FDIV, FORMAT_DOUBLE, float_constant(m, FORMAT_DOUBLE, 1), value);
    value = float_convert(m, value, FORMAT_DOUBLE, format);
    return within_ulps(m, format, value, format == FORMAT_DOUBLE ? 1 << 29 : 1);
}

static int division_scale(FloatFormat format) {
    return format == FORMAT_DOUBLE ? 128 : 64;
}

// Scales the denominator (source 1) or the numerator (source 2), whichever source 0 is, so that the
// steps of a division meet no denormal. The carry says that the quotient is scaled too. Where the
// reciprocal and the quotient are both denormal, the manuals scale up; only down gives a quotient.
// Hardware also sets the carry for a zero, and for a quotient in the lowest normal binade.
static Reg scale_for_division(Machine *m, AluOperation *o) {
    FloatFormat format = o->format;
    bool is_double = format == FORMAT_DOUBLE;
    Reg value = o->in[0], denominator = o->in[1], numerator = o->in[2];
    Reg up = times_power_of_two(m, format, value, division_scale(format));
    Reg down = times_power_of_two(m, format, value, -division_scale(format));
    Reg is_denominator = binary(m, OP_EQ, value, denominator);
    Reg gap =
        binary(m, OP_SUB, exponent_of(m, format, numerator), exponent_of(m, format, denominator));
    Reg huge_quotient = bit_not(m, with_constant(m, OP_SLT, gap, is_double ? 768 : 96));
    Reg tiny_denominator = is_zero_or_denormal(m, format, denominator);
    Reg tiny_reciprocal = is_zero_or_denormal(
        m, format, float_op(m, OP_FDIV, format, float_constant(m, format, 1), denominator));
    Reg tiny_quotient = either(
        m, is_zero_or_denormal(m, format, float_op(m, OP_FDIV, format, numerator, denominator)),
        with_constant(m, OP_SLT, gap, 2 - exponent_bias(format)));
    Reg tiny_numerator =
        with_constant(m, OP_ULT, exponent_of(m, format, numerator), is_double ? 54 : 24);
    Reg has_zero = either(m, is_float_zero(m, numerator), is_float_zero(m, denominator));

    Reg result = choose(m, tiny_numerator, up, value);
    result =
        choose(m, tiny_quotient, choose(m, binary(m, OP_EQ, value, numerator), up, value), result);
    result = choose(m, tiny_reciprocal,
                    choose(m, either(m, is_denominator, bit_not(m, tiny_quotient)), down, value),
                    result);
    result = choose(m, tiny_denominator, up, result);
    result = choose(m, huge_quotient, choose(m, is_denominator, up, value), result);
    o->carry = either(m, has_zero, either(m, huge_quotient, tiny_quotient));
    return choose(m, has_zero, float_constant(m, format, NAN), result);
}

// A fused multiply-add that, under vcc, undoes the scaling of the quotient before it rounds. The
// size of the addend, which is that quotient, tells the direction.
static Reg unscale_quotient(Machine *m, AluOperation *o) {
    FloatFormat format = o->format;
    Reg is_scaled = read_flag(m, NULL), plain = fused(m, format, o->in[0], o->in[1], o->in[2]);
    Reg is_small =
        with_constant(m, OP_ULT, exponent_of(m, format, o->in[2]), exponent_bias(format) + 1);
    Reg up = times_power_of_two(m, format, plain, division_scale(format)), down;
    if (format == FORMAT_DOUBLE) {
        // With no wider format, a denormal is rounded twice, and may be one off.
        down = times_power_of_two(m, format, plain, -division_scale(format));
        down = within_tolerance(m, down, 1, both(m, is_scaled, is_small));
    } else {
        Reg wide[3];
        for (unsigned i = 0; i < 3; i++)
            wide[i] = float_convert(m, o->in[i], format, FORMAT_DOUBLE);
        down =
            times_power_of_two(m, FORMAT_DOUBLE, fused(m, FORMAT_DOUBLE, wide[0], wide[1], wide[2]),
                               -division_scale(format));
        down = float_convert(m, down, FORMAT_DOUBLE, format);
    }
    return choose(m, is_scaled, choose(m, is_small, down, up), plain);
}

// Gives a quotient (source 0) its sign, and the special cases of numerator (2) over denominator
// (1).
static Reg fix_quotient(Machine *m, AluOperation *o) {
    FloatFormat format = o->format;
    Reg quotient = float_magnitude(m, o->in[0]), denominator = o->in[1], numerator = o->in[2];
    Reg gives_infinity =
        either(m, is_float_zero(m, denominator), is_infinite(m, format, numerator));
    Reg gives_zero = either(m, is_infinite(m, format, denominator), is_float_zero(m, numerator));
    Reg gives_nan =
        either(m, both(m, gives_infinity, gives_zero),
               either(m, test_nan(m, format, numerator), test_nan(m, format, denominator)));
    Reg gap =
        binary(m, OP_SUB, exponent_of(m, format, numerator), exponent_of(m, format, denominator));
    int smallest = -exponent_bias(format) - (int)float_fraction_bits(format);
    Reg infinity = float_constant(m, format, INFINITY), zero = float_constant(m, format, 0);
    // A quotient that overflowed on the way arrives as a NaN.
    Reg result = choose(m, test_nan(m, format, quotient), infinity, quotient);
    result =
        choose(m, either(m, gives_zero, with_constant(m, OP_SLT, gap, smallest)), zero, result);
    result = choose(m, gives_infinity, infinity, result);
    result = either(m, result, sign_of(m, binary(m, OP_XOR, numerator, denominator)));
    return choose(m, gives_nan, float_constant(m, format, NAN), result);
}

// The product for lighting, in which zero wins; the lowest float unless the second source is above
// that and the third above zero.
static Reg multiply_for_light(Machine *m, AluOperation *o) {
    Reg lowest = float_constant(m, o->format, -FLT_MAX);
    Reg is_lit = both(m, float_op(m, OP_FLT, o->format, lowest, o->in[1]),
                      float_op(m, OP_FLT, o->format, float_constant(m, o->format, 0), o->in[2]));
    return choose(
        m, is_lit,
        multiply(m,
                 &(AluOperation){{o->in[0], o->in[1]}, .format = o->format, .detail = ZERO_WINS}),
        lowest);
}

enum { CUBE_FACE, CUBE_S, CUBE_T, CUBE_MAJOR };

// Where the direction (x, y, z) meets a cube map. Of equal coordinates the later is the major one.
static Reg cube_map(Machine *m, AluOperation *o) {
    Reg x = o->in[0], y = o->in[1], z = o->in[2], result = 0;
    Reg minus_x = apply_sign_modifiers(m, x, false, true),
        minus_y = apply_sign_modifiers(m, y, false, true);
    Reg minus_z = apply_sign_modifiers(m, z, false, true), zero = float_constant(m, o->format, 0);
    // By the axis, and by whether it is negative.
    const Reg s[3][2] = {{minus_z, z}, {x, x}, {x, minus_x}};
    const Reg t[3][2] = {{minus_y, minus_y}, {z, minus_z}, {minus_y, minus_y}};
    for (unsigned axis = 0; axis < 3; axis++) {
        Reg ends[2], is_major = constant(m, 1, 1), size = float_magnitude(m, o->in[axis]);
        for (unsigned end = 0; end < 2; end++)
            ends[end] = o->detail == CUBE_FACE ? float_constant(m, o->format, 2 * axis + end)
                        : o->detail == CUBE_S  ? s[axis][end]
                        : o->detail == CUBE_T  ? t[axis][end]
                                               : times_power_of_two(m, o->format, o->in[axis], 1);
        for (unsigned other = 0; other < axis; other++) {
            Reg theirs = float_magnitude(m, o->in[other]);
            is_major = both(m, is_major,
                            either(m, float_op(m, OP_FLT, o->format, theirs, size),
                                   float_op(m, OP_FEQ, o->format, theirs, size)));
        }
        Reg own = choose(m, float_op(m, OP_FLT, o->format, o->in[axis], zero), ends[1], ends[0]);
        result = axis ? choose(m, is_major, own, result) : own;
    }
    return result;
}

// clang-format off
// One row for each of f16, f32 and f64.
#define EACH_FORMAT(name, targets, compute, detail, flags, types) \
    VALU(name "_f16", targets, compute, detail, flags, types(F16)), \
    VALU(name "_f32", targets, compute, detail, flags, types(F32)), \
    VALU(name "_f64", targets, compute, detail, flags, types(F64))
#define F16_F32(form, name, targets, compute, detail, flags, types) \
    form(name "_f16", targets, compute, detail, flags, types(F16)), \
    form(name "_f32", targets, compute, detail, flags, types(F32))

static const Row rows[] = {
    EACH_FORMAT("v_add", ALL_GFX, add, false, 0, BINARY),
    F16_F32(VALU, "v_sub", ALL_GFX, add, true, 0, BINARY),
    F16_F32(VALU, "v_subrev", ALL_GFX, add, true, REVERSED, BINARY),
    F16_F32(SALU, "s_add", HAS_SALU_FLOAT, add, false, 0, BINARY),
    F16_F32(SALU, "s_sub", HAS_SALU_FLOAT, add, true, 0, BINARY),
    PACKED("v_pk_add_f16", ALL_GFX, add, false, 0, BINARY(F16)),
    PACKED("v_pk_add_f32", HAS_CDNA2, add, false, 0, BINARY(F32)),

    EACH_FORMAT("v_mul", ALL_GFX, multiply, 0, 0, BINARY),
    F16_F32(SALU, "s_mul", HAS_SALU_FLOAT, multiply, 0, 0, BINARY),
    PACKED("v_pk_mul_f16", ALL_GFX, multiply, 0, 0, BINARY(F16)),
    PACKED("v_pk_mul_f32", HAS_CDNA2, multiply, 0, 0, BINARY(F32)),
    VALU("v_mul_legacy_f32 v_mul_dx9_zero_f32", ALL_GFX, multiply, ZERO_WINS, 0, BINARY(F32)),

    EACH_FORMAT("v_fma", ALL_GFX, multiply, 0, KEEPS_HIGH, TERNARY),
    EACH_FORMAT("v_fmac", HAS_DOT, multiply, 0, ACCUMULATES, TERNARY),
    F16_F32(VALU, "v_fmaak", GFX10_UP | HAS_CDNA3, multiply, 0, 0, TERNARY),
    F16_F32(VALU, "v_fmamk", GFX10_UP | HAS_CDNA3, multiply, 0, 0, TERNARY),
    VALU("v_fma_legacy_f16", GFX9, multiply, 0, 0, TERNARY(F16)),
    VALU("v_fma_legacy_f32 v_fma_dx9_zero_f32", GFX10_UP, multiply, ZERO_WINS, 0, TERNARY(F32)),
    VALU("v_fmac_legacy_f32 v_fmac_dx9_zero_f32", GFX10_UP, multiply, ZERO_WINS, ACCUMULATES, TERNARY(F32)),
    F16_F32(SALU, "s_fmac", HAS_SALU_FLOAT, multiply, 0, ACCUMULATES, TERNARY),
    SALU("s_fmaak_f32 s_fmamk_f32", HAS_SALU_FLOAT, multiply, 0, 0, TERNARY(F32)),
    PACKED("v_pk_fma_f16", ALL_GFX, multiply, 0, 0, TERNARY(F16)),
    PACKED("v_pk_fmac_f16", HAS_DOT, multiply, 0, ACCUMULATES, TERNARY(F16)),
    PACKED("v_pk_fma_f32", HAS_CDNA2, multiply, 0, 0, TERNARY(F32)),
    F16_F32(VALU, "v_mad", GFX9_10, multiply, ROUNDS_TWICE, FLUSHES | KEEPS_HIGH, TERNARY),
    F16_F32(VALU, "v_madak", GFX9_10, multiply, ROUNDS_TWICE, FLUSHES | KEEPS_HIGH, TERNARY),
    F16_F32(VALU, "v_madmk", GFX9_10, multiply, ROUNDS_TWICE, FLUSHES | KEEPS_HIGH, TERNARY),
    F16_F32(VALU, "v_mac", GFX9_10, multiply, ROUNDS_TWICE, FLUSHES | KEEPS_HIGH | ACCUMULATES, TERNARY),
    VALU("v_mad_legacy_f16", GFX9, multiply, ROUNDS_TWICE, FLUSHES, TERNARY(F16)),
    VALU("v_mac_legacy_f32", GFX10, multiply, ROUNDS_TWICE | ZERO_WINS, FLUSHES | ACCUMULATES, TERNARY(F32)),
    VALU("v_mad_legacy_f32", GFX9_10, multiply, ROUNDS_TWICE | ZERO_WINS, FLUSHES, TERNARY(F32)),
    SPECIAL("v_mad_mix_f32", GFX9, form_mixed, TO_FLOAT, FLUSHES, F32),
    SPECIAL("v_mad_mixlo_f16", GFX9, form_mixed, TO_LOW_HALF, FLUSHES, F16),
    SPECIAL("v_mad_mixhi_f16", GFX9, form_mixed, TO_HIGH_HALF, FLUSHES, F16),
    SPECIAL("v_fma_mix_f32", ALL_GFX, form_mixed, TO_FLOAT, 0, F32),
    SPECIAL("v_fma_mixlo_f16", ALL_GFX, form_mixed, TO_LOW_HALF, 0, F16),
    SPECIAL("v_fma_mixhi_f16", ALL_GFX, form_mixed, TO_HIGH_HALF, 0, F16),

    EACH_FORMAT("v_min", UP_TO_GFX11, min_max, 0, 0, BINARY),
    EACH_FORMAT("v_max", UP_TO_GFX11, min_max, FIRST_IS_MAX, 0, BINARY),
    EACH_FORMAT("v_min_num", GFX12, min_max, NUMBER_WINS, 0, BINARY),
    EACH_FORMAT("v_max_num", GFX12, min_max, NUMBER_WINS | FIRST_IS_MAX, 0, BINARY),
    EACH_FORMAT("v_minimum", GFX12, min_max, NAN_WINS, 0, BINARY),
    EACH_FORMAT("v_maximum", GFX12, min_max, NAN_WINS | FIRST_IS_MAX, 0, BINARY),
    F16_F32(SALU, "s_min", HAS_SALU_FLOAT, min_max, 0, 0, BINARY),
    F16_F32(SALU, "s_max", HAS_SALU_FLOAT, min_max, FIRST_IS_MAX, 0, BINARY),
    F16_F32(SALU, "s_min_num", GFX12, min_max, NUMBER_WINS, 0, BINARY),
    F16_F32(SALU, "s_max_num", GFX12, min_max, NUMBER_WINS | FIRST_IS_MAX, 0, BINARY),
    F16_F32(SALU, "s_minimum", GFX12, min_max, NAN_WINS, 0, BINARY),
    F16_F32(SALU, "s_maximum", GFX12, min_max, NAN_WINS | FIRST_IS_MAX, 0, BINARY),
    PACKED("v_pk_min_f16", UP_TO_GFX11, min_max, 0, 0, BINARY(F16)),
    PACKED("v_pk_max_f16", UP_TO_GFX11, min_max, FIRST_IS_MAX, 0, BINARY(F16)),
    PACKED("v_pk_min_num_f16", GFX12, min_max, NUMBER_WINS, 0, BINARY(F16)),
    PACKED("v_pk_max_num_f16", GFX12, min_max, NUMBER_WINS | FIRST_IS_MAX, 0, BINARY(F16)),
    PACKED("v_pk_minimum_f16", GFX12, min_max, NAN_WINS, 0, BINARY(F16)),
    PACKED("v_pk_maximum_f16", GFX12, min_max, NAN_WINS | FIRST_IS_MAX, 0, BINARY(F16)),
    PACKED("v_pk_minimum3_f16", HAS_CDNA4, min_max, NAN_WINS, 0, TERNARY(F16)),
    PACKED("v_pk_maximum3_f16", HAS_CDNA4, min_max, NAN_WINS | MAX3, 0, TERNARY(F16)),
    F16_F32(VALU, "v_min3", UP_TO_GFX11, min_max, 0, MAY_KEEP_HIGH, TERNARY),
    F16_F32(VALU, "v_max3", UP_TO_GFX11, min_max, MAX3, MAY_KEEP_HIGH, TERNARY),
    F16_F32(VALU, "v_minmax", GFX11, min_max, THEN_MAX, 0, TERNARY),
    F16_F32(VALU, "v_maxmin", GFX11, min_max, FIRST_IS_MAX, 0, TERNARY),
    F16_F32(VALU, "v_min3_num", GFX12, min_max, NUMBER_WINS, 0, TERNARY),
    F16_F32(VALU, "v_max3_num", GFX12, min_max, NUMBER_WINS | MAX3, 0, TERNARY),
    F16_F32(VALU, "v_minmax_num", GFX12, min_max, NUMBER_WINS | THEN_MAX, 0, TERNARY),
    F16_F32(VALU, "v_maxmin_num", GFX12, min_max, NUMBER_WINS | FIRST_IS_MAX, 0, TERNARY),
    F16_F32(VALU, "v_minimum3", GFX12 | HAS_CDNA4, min_max, NAN_WINS, 0, TERNARY),
    F16_F32(VALU, "v_maximum3", GFX12 | HAS_CDNA4, min_max, NAN_WINS | MAX3, 0, TERNARY),
    F16_F32(VALU, "v_minimummaximum", GFX12, min_max, NAN_WINS | THEN_MAX, 0, TERNARY),
    F16_F32(VALU, "v_maximumminimum", GFX12, min_max, NAN_WINS | FIRST_IS_MAX, 0, TERNARY),
    F16_F32(VALU, "v_med3", UP_TO_GFX11, median, 0, MAY_KEEP_HIGH, TERNARY),
    F16_F32(VALU, "v_med3_num", GFX12, median, NUMBER_WINS, 0, TERNARY),

    EACH_FORMAT("v_trunc", ALL_GFX, round_to_integer, ROUND_TO_ZERO, 0, UNARY),
    EACH_FORMAT("v_ceil", ALL_GFX, round_to_integer, ROUND_UP, 0, UNARY),
    EACH_FORMAT("v_floor", ALL_GFX, round_to_integer, ROUND_DOWN, 0, UNARY),
    EACH_FORMAT("v_rndne", ALL_GFX, round_to_integer, ROUND_EVEN, 0, UNARY),
    F16_F32(SALU, "s_trunc", HAS_SALU_FLOAT, round_to_integer, ROUND_TO_ZERO, 0, UNARY),
    F16_F32(SALU, "s_ceil", HAS_SALU_FLOAT, round_to_integer, ROUND_UP, 0, UNARY),
    F16_F32(SALU, "s_floor", HAS_SALU_FLOAT, round_to_integer, ROUND_DOWN, 0, UNARY),
    F16_F32(SALU, "s_rndne", HAS_SALU_FLOAT, round_to_integer, ROUND_EVEN, 0, UNARY),
    EACH_FORMAT("v_fract", ALL_GFX, fraction, 0, 0, UNARY),
    EACH_FORMAT("v_frexp_mant", ALL_GFX, split, false, 0, UNARY),
    VALU("v_frexp_exp_i16_f16", ALL_GFX, split, true, 0, I16, F16),
    VALU("v_frexp_exp_i32_f32", ALL_GFX, split, true, 0, I32, F32),
    VALU("v_frexp_exp_i32_f64", ALL_GFX, split, true, 0, I32, F64),
    VALU("v_ldexp_f16", ALL_GFX, scale, 0, 0, F16, F16, I16),
    VALU("v_ldexp_f32", ALL_GFX, scale, 0, 0, F32, F32, I32),
    VALU("v_ldexp_f64", ALL_GFX, scale, 0, 0, F64, F64, I32),

    VALU("v_rcp_f16", ALL_GFX, approximate, RECIPROCAL, 0, UNARY(F16)),
    VALU("v_rcp_f32 v_rcp_iflag_f32", ALL_GFX, approximate, RECIPROCAL, FLUSHES, UNARY(F32)),
    VALU("v_rcp_f64", ALL_GFX, approximate, RECIPROCAL, 0, UNARY(F64)),
    VALU("v_sqrt_f16", ALL_GFX, approximate, SQUARE_ROOT, 0, UNARY(F16)),
    VALU("v_sqrt_f32", ALL_GFX, approximate, SQUARE_ROOT, FLUSHES, UNARY(F32)),
    VALU("v_sqrt_f64", ALL_GFX, approximate, SQUARE_ROOT, 0, UNARY(F64)),
    VALU("v_rsq_f16", ALL_GFX, approximate, INVERSE_ROOT, 0, UNARY(F16)),
    VALU("v_rsq_f32", ALL_GFX, approximate, INVERSE_ROOT, FLUSHES, UNARY(F32)),
    VALU("v_rsq_f64", ALL_GFX, approximate, INVERSE_ROOT, 0, UNARY(F64)),
    SALU("v_s_rcp_f16", GFX12, approximate, RECIPROCAL, 0, UNARY(F16)),
    SALU("v_s_rcp_f32", GFX12, approximate, RECIPROCAL, FLUSHES, UNARY(F32)),
    SALU("v_s_sqrt_f16", GFX12, approximate, SQUARE_ROOT, 0, UNARY(F16)),
    SALU("v_s_sqrt_f32", GFX12, approximate, SQUARE_ROOT, FLUSHES, UNARY(F32)),
    SALU("v_s_rsq_f16", GFX12, approximate, INVERSE_ROOT, 0, UNARY(F16)),
    SALU("v_s_rsq_f32", GFX12, approximate, INVERSE_ROOT, FLUSHES, UNARY(F32)),

    VALU("v_mullit_f32", GFX10_UP, multiply_for_light, 0, UNSETTLED, TERNARY(F32)),
    VALU("v_cubeid_f32", ALL_GFX, cube_map, CUBE_FACE, 0, TERNARY(F32)),
    VALU("v_cubesc_f32", ALL_GFX, cube_map, CUBE_S, 0, TERNARY(F32)),
    VALU("v_cubetc_f32", ALL_GFX, cube_map, CUBE_T, 0, TERNARY(F32)),
    VALU("v_cubema_f32", ALL_GFX, cube_map, CUBE_MAJOR, 0, TERNARY(F32)),

    VALU("v_div_scale_f32", ALL_GFX, scale_for_division, 0, CARRY_OUT | KEEPS_DENORMAL_RESULTS, TERNARY(F32)),
    VALU("v_div_scale_f64", ALL_GFX, scale_for_division, 0, CARRY_OUT | KEEPS_DENORMAL_RESULTS, TERNARY(F64)),
    VALU("v_div_fmas_f32", ALL_GFX, unscale_quotient, 0, KEEPS_DENORMALS, TERNARY(F32)),
    VALU("v_div_fmas_f64", ALL_GFX, unscale_quotient, 0, KEEPS_DENORMALS, TERNARY(F64)),
    EACH_FORMAT("v_div_fixup", ALL_GFX, fix_quotient, 0, KEEPS_HIGH, TERNARY),
    VALU("v_div_fixup_legacy_f16", GFX9, fix_quotient, 0, 0, TERNARY(F16)),
};
// clang-format on

void add_float_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
