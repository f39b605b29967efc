// Exponentials, logarithms and sines. There are no primitives for them, so they are summed as
// series in f64, which leaves an error far below an ulp of f32.
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/wave/floats.h"

#include <math.h>

static Reg number(Machine *m, double value) {
    return float_constant(m, FORMAT_DOUBLE, value);
}

static Reg times(Machine *m, Reg a, Reg b) {
    return float_op(m, OP_FMUL, FORMAT_DOUBLE, a, b);
}

static Reg plus(Machine *m, Reg a, Reg b) {
    return float_op(m, OP_FADD, FORMAT_DOUBLE, a, b);
}

static Reg minus(Machine *m, Reg a, Reg b) {
    return plus(m, a, float_op(m, OP_FNEG, FORMAT_DOUBLE, b, 0));
}

static Reg is_below(Machine *m, Reg a, Reg b) {
    return float_op(m, OP_FLT, FORMAT_DOUBLE, a, b);
}

// The sum of coefficient(n) * x^n, for n below `terms`.
static Reg series(Machine *m, Reg x, unsigned terms, double (*coefficient)(unsigned)) {
    Reg sum = number(m, coefficient(--terms));
    while (terms--)
        sum = wave_float(&m->builder, OP_FMA, FORMAT_DOUBLE, sum, x, number(m, coefficient(terms)));
    return sum;
}

static double of_exponential(unsigned n) {
    return n ? of_exponential(n - 1) / n : 1;
}

static double of_area_tangent(unsigned n) {
    return 1.0 / (2 * n + 1);
}

static double of_sine(unsigned n) {
    return (n % 2 ? -1 : 1) * of_exponential(2 * n + 1);
}

static Reg exponential(Machine *m, Reg x) {
    Reg low = number(m, -1000), high = number(m, 1000);
    x = choose(m, is_below(m, x, low), low, choose(m, is_below(m, high, x), high, x));
    Reg whole = float_round(m, FORMAT_DOUBLE, x, ROUND_EVEN);
    Reg power = wave_emit(&m->builder, OP_FTO_SIGNED, 32, FORMAT_DOUBLE, whole, 0, 0);
    Reg rest = times(m, minus(m, x, whole), number(m, M_LN2));
    return times(m, series(m, rest, 13, of_exponential), power_of_two(m, power));
}

// log(f) = 2 artanh((f - 1) / (f + 1)), for an f near 1.
static Reg logarithm(Machine *m, Reg x) {
    Reg offset = binary(m, OP_SUB, x, number(m, M_SQRT1_2));
    Reg exponent = with_constant(m, OP_ASHR, offset, 52), one = number(m, 1), zero = number(m, 0);
    Reg fraction = binary(m, OP_SUB, x, with_constant(m, OP_SHL, exponent, 52));
    Reg ratio =
        float_op(m, OP_FDIV, FORMAT_DOUBLE, minus(m, fraction, one), plus(m, fraction, one));
    Reg of_fraction = times(m, times(m, ratio, number(m, 2 / M_LN2)),
                            series(m, times(m, ratio, ratio), 9, of_area_tangent));
    Reg whole =
        wave_emit(&m->builder, OP_FFROM_SIGNED, 64, FORMAT_DOUBLE, widen(m, exponent, 32), 0, 0);
    Reg result = choose(m, is_below(m, x, number(m, INFINITY)), plus(m, whole, of_fraction), x);
    return choose(m, is_below(m, zero, x), result,
                  choose(m, float_op(m, OP_FEQ, FORMAT_DOUBLE, x, zero), number(m, -INFINITY),
                         number(m, NAN)));
}

// Folded into a quarter turn, which is exact.
static Reg sine(Machine *m, Reg turns, bool is_cosine) {
    Reg part = minus(m, turns, float_round(m, FORMAT_DOUBLE, turns, ROUND_EVEN));
    Reg quarter = number(m, 0.25), size = float_magnitude(m, part);
    Reg half = either(m, number(m, 0.5), with_constant(m, OP_AND, part, float_sign(FORMAT_DOUBLE)));
    Reg folded = is_cosine ? minus(m, quarter, size)
                           : choose(m, is_below(m, quarter, size), minus(m, half, part), part);
    Reg angle = times(m, folded, number(m, 2 * M_PI));
    Reg result = times(m, angle, series(m, times(m, angle, angle), 10, of_sine));
    return is_cosine ? result : choose(m, is_zero(m, float_magnitude(m, turns)), turns, result);
}

enum { EXPONENTIAL, LOGARITHM, SINE, COSINE };

// The manuals promise 1 ulp for the first two, and nothing for the others.
static Reg transcendental(Machine *m, AluOperation *o) {
    Reg x = float_convert(m, o->in[0], o->format, FORMAT_DOUBLE);
    Reg value = o->detail == EXPONENTIAL ? exponential(m, x)
                : o->detail == LOGARITHM ? logarithm(m, x)
                                         : sine(m, x, o->detail == COSINE);
    return within_ulps(m, o->format, float_convert(m, value, FORMAT_DOUBLE, o->format), 1);
}

// LangRef's functions, which no instruction is. `detail` says which, and its base or unit.
enum { KIND = 0xff, NATURAL = 1 << 8, DECIMAL = 1 << 9 };

static Reg library_function(Machine *m, AluOperation *o) {
    int kind = o->detail & KIND;
    double bits = o->detail & NATURAL ? M_LOG2E : o->detail & DECIMAL ? M_LN10 / M_LN2 : 1;
    Reg x = float_convert(m, o->in[0], o->format, FORMAT_DOUBLE);
    Reg value = kind == EXPONENTIAL ? exponential(m, bits == 1 ? x : times(m, x, number(m, bits)))
                : kind == LOGARITHM ? logarithm(m, x)
                                    : sine(m, times(m, x, number(m, 0.5 / M_PI)), kind == COSINE);
    value = kind == LOGARITHM && bits != 1 ? times(m, value, number(m, 1 / bits)) : value;
    return within_ulps(m, o->format, float_convert(m, value, FORMAT_DOUBLE, o->format), 1);
}

// 53 bits of 2 / pi, from a place that suits the size of the first source and the second's part.
static Reg segment_of_two_over_pi(Machine *m, AluOperation *o) {
    enum { BITS = 53, LARGE = 1077, HUGE_EXPONENT = 1968 };
    static const uint64_t words[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
    Reg exponent = widen(m, field(m, o->in[0], 52, 11), 32), zero = constant(m, 32, 0);
    Reg shift =
        binary(m, OP_ADD, with_constant(m, OP_MUL, with_constant(m, OP_AND, o->in[1], 31), BITS),
               choose(m, with_constant(m, OP_ULT, exponent, LARGE), zero,
                      with_constant(m, OP_SUB, exponent, LARGE)));
    Reg index = with_constant(m, OP_LSHR, shift, 6), window = constant(m, 128, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        window = choose(
            m, with_constant(m, OP_EQ, index, i),
            constant(m, 128,
                     (Bits)words[i] << 64 | (i + 1 < G_N_ELEMENTS(words) ? words[i + 1] : 0)),
            window);
    Reg bits =
        field(m, binary(m, OP_SHL, window, widen(m, with_constant(m, OP_AND, shift, 63), 128)),
              128 - BITS, BITS);
    Reg power = binary(m, OP_SUB,
                       choose(m, with_constant(m, OP_ULT, exponent, HUGE_EXPONENT),
                              constant(m, 32, -BITS), constant(m, 32, 128 - BITS)),
                       shift);
    return float_ldexp(
        m, FORMAT_DOUBLE,
        wave_emit(&m->builder, OP_FFROM_UNSIGNED, 64, FORMAT_DOUBLE, widen(m, bits, 64), 0, 0),
        power);
}

// clang-format off
#define LANGREF(name, detail) \
    VALU("v_langref_" name "_f16", ALL_GFX, library_function, detail, 0, UNARY(F16)), \
    VALU("v_langref_" name "_f32", ALL_GFX, library_function, detail, 0, UNARY(F32))

static const Row rows[] = {
    LANGREF("exp2", EXPONENTIAL), LANGREF("exp", EXPONENTIAL | NATURAL), LANGREF("exp10", EXPONENTIAL | DECIMAL),
    LANGREF("log2", LOGARITHM), LANGREF("log", LOGARITHM | NATURAL), LANGREF("log10", LOGARITHM | DECIMAL),
    LANGREF("sin", SINE), LANGREF("cos", COSINE),
    VALU("v_exp_f16", ALL_GFX, transcendental, EXPONENTIAL, 0, UNARY(F16)),
    VALU("v_exp_f32", ALL_GFX, transcendental, EXPONENTIAL, FLUSHES, UNARY(F32)),
    VALU("v_log_f16", ALL_GFX, transcendental, LOGARITHM, 0, UNARY(F16)),
    VALU("v_log_f32", ALL_GFX, transcendental, LOGARITHM, FLUSHES, UNARY(F32)),
    VALU("v_exp_legacy_f32", GFX9, transcendental, EXPONENTIAL, FLUSHES | UNSETTLED, UNARY(F32)),
    VALU("v_log_legacy_f32", GFX9, transcendental, LOGARITHM, FLUSHES | UNSETTLED, UNARY(F32)),
    SALU("v_s_exp_f16", GFX12, transcendental, EXPONENTIAL, 0, UNARY(F16)),
    SALU("v_s_exp_f32", GFX12, transcendental, EXPONENTIAL, FLUSHES, UNARY(F32)),
    SALU("v_s_log_f16", GFX12, transcendental, LOGARITHM, 0, UNARY(F16)),
    SALU("v_s_log_f32", GFX12, transcendental, LOGARITHM, FLUSHES, UNARY(F32)),
    VALU("v_sin_f16", ALL_GFX, transcendental, SINE, UNSETTLED, UNARY(F16)),
    VALU("v_sin_f32", ALL_GFX, transcendental, SINE, UNSETTLED, UNARY(F32)),
    VALU("v_cos_f16", ALL_GFX, transcendental, COSINE, UNSETTLED, UNARY(F16)),
    VALU("v_cos_f32", ALL_GFX, transcendental, COSINE, UNSETTLED, UNARY(F32)),
    VALU("v_trig_preop_f64", ALL_GFX, segment_of_two_over_pi, 0, KEEPS_DENORMALS | MOVES_BITS | UNSETTLED, F64, F64, U32),
};
// clang-format on

void add_elementary_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
