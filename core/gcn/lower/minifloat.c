#include "core/gcn/lower/minifloat.h"

#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/wave/floats.h"

#include <math.h>

// clang-format off
static const Element cdna3_elements[] = {
    {"fp8", ELEMENT_FNUZ, 8, 3, 8, 0}, {"bf8", ELEMENT_FNUZ, 8, 2, 16, 0},
};

static const Element elements[] = {
    {"fp8", ELEMENT_ONE_NAN, 8, 3, 7, 0}, {"bf8", ELEMENT_IEEE, 8, 2, 15, 0},
    {"fp6", ELEMENT_FINITE, 6, 3, 1, 0}, {"bf6", ELEMENT_FINITE, 6, 2, 3, 0}, {"fp4", ELEMENT_FINITE, 4, 1, 1, 0},
    {"f16", ELEMENT_STANDARD, 16, 10, 15, FORMAT_HALF}, {"bf16", ELEMENT_STANDARD, 16, 7, 127, FORMAT_BFLOAT},
    {"f32", ELEMENT_STANDARD, 32, 23, 127, FORMAT_FLOAT}, {"xf32", ELEMENT_STANDARD, 32, 10, 127, FORMAT_FLOAT},
    {"f64", ELEMENT_STANDARD, 64, 52, 1023, FORMAT_DOUBLE},
    {"i32", ELEMENT_INTEGER, 32, 0, 0, 0}, {"i8", ELEMENT_INTEGER, 8, 0, 0, 0},
    {"iu8", ELEMENT_INTEGER, 8, 0, 0, 0}, {"iu4", ELEMENT_INTEGER, 4, 0, 0, 0},
};
// clang-format on

const Element *element_named(const char *text, uint32_t features) {
    for (size_t i = 0;
         features & GFX9 && !(features & HAS_CDNA4) && i < G_N_ELEMENTS(cdna3_elements); i++)
        if (g_str_has_prefix(text, cdna3_elements[i].name))
            return &cdna3_elements[i];
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        if (g_str_has_prefix(text, elements[i].name))
            return &elements[i];
    return NULL;
}

Reg element_at(Machine *m, const Reg *dwords, unsigned index, unsigned width) {
    unsigned first = index * width / 32, low = index * width % 32;
    return field(
        m, low + width > 32 ? join_halves(m, dwords[first + 1], dwords[first]) : dwords[first], low,
        width);
}

// The bits of its largest number.
static uint64_t largest(const Element *element) {
    uint64_t ones = bits_ones(element->width - 1);
    return element->kind == ELEMENT_ONE_NAN ? ones - 1
           : element->kind == ELEMENT_IEEE || element->kind == ELEMENT_STANDARD
               ? ones - ((uint64_t)1 << element->fraction_bits)
               : ones;
}

static Reg small_value(Machine *m, const Element *element, Reg bits) {
    unsigned width = element->width;
    Reg magnitude = field(m, bits, 0, width - 1);
    // With its fields at the low end of an f32's, it lacks only the difference of the biases.
    Reg value =
        float_op(m, OP_FMUL, FORMAT_FLOAT,
                 with_constant(m, OP_SHL, widen(m, magnitude, 32), 23 - element->fraction_bits),
                 float_constant(m, FORMAT_FLOAT, ldexp(1, 127 - element->bias)));
    Reg is_nan = element->kind == ELEMENT_FNUZ
                     ? with_constant(m, OP_EQ, bits, bits_sign(width))
                     : less(m, constant(m, width - 1, largest(element)), magnitude, false);
    value = choose(m, is_nan, float_constant(m, FORMAT_FLOAT, NAN), value);
    if (element->kind == ELEMENT_IEEE)
        value = choose(m, with_constant(m, OP_EQ, magnitude, largest(element) + 1),
                       float_constant(m, FORMAT_FLOAT, INFINITY), value);
    return join_halves(m, field(m, bits, width - 1, 1), field(m, value, 0, 31));
}

Reg element_value(Machine *m, const Element *element, Reg bits, FloatFormat format) {
    if (element->kind != ELEMENT_STANDARD)
        return float_convert(m, small_value(m, element, bits), FORMAT_FLOAT, format);
    // xf32 is an f32 whose low bits do not count.
    bits = with_constant(m, OP_AND, bits,
                         ~bits_ones(float_fraction_bits(element->format) - element->fraction_bits));
    return float_convert(m, bits, element->format, format);
}

// The bits but for the sign, in 64; they go on rising past the largest number.
static Reg rounded_magnitude(Machine *m, const Element *element, Reg size, Reg random) {
    int least = 1 - element->bias, fraction_bits = (int)element->fraction_bits;
    Reg exponent = with_constant(m, OP_SUB, widen(m, field(m, size, 52, 11), 32), 1023);
    exponent = integer_extreme(m, MAXIMUM, exponent, constant(m, 32, least), true);
    Reg steps =
        float_op(m, OP_FMUL, FORMAT_DOUBLE, size,
                 power_of_two(m, binary(m, OP_SUB, constant(m, 32, fraction_bits), exponent)));
    if (random) {
        Reg chance = wave_emit(&m->builder, OP_FFROM_UNSIGNED, 64, FORMAT_DOUBLE, random, 0, 0);
        steps = wave_float(&m->builder, OP_FMA, FORMAT_DOUBLE, chance,
                           float_constant(m, FORMAT_DOUBLE, 0x1p-32), steps);
    }
    steps = float_round(m, FORMAT_DOUBLE, steps, random ? ROUND_DOWN : ROUND_EVEN);
    return binary(
        m, OP_ADD,
        with_constant(m, OP_SHL, widen(m, with_constant(m, OP_SUB, exponent, least), 64),
                      fraction_bits),
        widen(m, wave_emit(&m->builder, OP_FTO_UNSIGNED, 32, FORMAT_DOUBLE, steps, 0, 0), 64));
}

// Under FP16_OVFL a finite value saturates. A type with no NaN always does.
Reg element_from(Machine *m, const Element *element, Reg value, Reg random) {
    if (element->kind == ELEMENT_STANDARD && !random)
        return float_convert(m, value, FORMAT_DOUBLE, element->format);
    unsigned width = element->width;
    Reg size = float_magnitude(m, value), magnitude = rounded_magnitude(m, element, size, random);
    Reg is_finite = with_constant(m, OP_ULT, size, float_infinity(FORMAT_DOUBLE));
    Reg fits = both(m, is_finite, with_constant(m, OP_ULT, magnitude, largest(element) + 1));
    Reg saturates = element->kind == ELEMENT_FINITE
                        ? constant(m, 1, 1)
                        : both(m, is_finite, constant(m, 1, mode_has(m, MODE_FP16_OVERFLOW)));
    Reg beyond = choose(m, test_nan(m, FORMAT_DOUBLE, value), constant(m, width - 1, -1),
                        constant(m, width - 1, largest(element) + 1));
    magnitude = choose(m, fits, widen(m, magnitude, width - 1),
                       choose(m, saturates, constant(m, width - 1, largest(element)), beyond));
    Reg bits = join_halves(m, field(m, value, 63, 1), magnitude);
    if (element->kind != ELEMENT_FNUZ)
        return bits;
    return choose(m, either(m, fits, saturates),
                  choose(m, is_zero(m, magnitude), constant(m, width, 0), bits),
                  constant(m, width, bits_sign(width)));
}
