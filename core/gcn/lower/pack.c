// Conversions to and from floats of eight bits and fewer, scaled, stochastic or neither, and dot
// products of packed floats. An opcode's name spells out its types.
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/minifloat.h"
#include "core/gcn/lower/operands.h"

#include <math.h>
#include <string.h>

enum { MOST_ELEMENTS = 32 };

// v_cvt_[scalef32_][sr_][pk_|pk32_|2xpk16_]TO_FROM
typedef struct {
    bool is_scaled, is_stochastic;
    unsigned count, sources; // of elements; of the operands that they come from, in turn
    const Element *to, *from;
} Conversion;

static bool skip(const char **text, const char *prefix) {
    bool is_there = g_str_has_prefix(*text, prefix);
    *text += is_there ? strlen(prefix) : 0;
    return is_there;
}

static Conversion conversion_named(const char *name, uint32_t features) {
    Conversion conversion = {0};
    skip(&name, "v_cvt_");
    conversion.is_scaled = skip(&name, "scalef32_");
    conversion.is_stochastic = skip(&name, "sr_");
    bool interleaves = skip(&name, "2xpk16_");
    conversion.count = interleaves || skip(&name, "pk32_") ? MOST_ELEMENTS
                       : skip(&name, "pk_")                ? 2
                                                           : 1;
    conversion.to = element_named(name, features);
    conversion.from = element_named(strchr(name, '_') + 1, features);
    conversion.sources =
        1 + (interleaves ||
             (conversion.count == 2 && conversion.from->width == 32 && !conversion.is_stochastic));
    return conversion;
}

// Which part of its dword a source of fewer bits is: by SDWA, byte_sel, a half's name or op_sel.
static Reg narrow_source(Machine *m, const Operand *operand, OperandType type, unsigned bits) {
    if (m->instruction->encoding != ENCODING_PLAIN) {
        Reg value = source_dwords(m, operand, U32, 0);
        return with_constant(m, OP_LSHR, value,
                             bits == 8 ? 8 * (integer_modifier(m, "byte_sel", 0) & 3) : 0);
    }
    unsigned part = list_modifier(m, "op_sel", 0, NULL) & (32 / bits - 1);
    part |= bits == 8 ? integer_modifier(m, "byte_sel", 0) & 3 : operand->half == HALF_HIGH;
    return with_constant(m, OP_LSHR, operand_bits(m, operand, type), part * bits);
}

static void read_elements(Machine *m, const Conversion *conversion, Reg *values) {
    const Element *from = conversion->from;
    unsigned each = conversion->count / conversion->sources, bits = each * from->width;
    // What an inline constant is a float of.
    OperandType type = from->width != 16 ? F32 : from->format == FORMAT_BFLOAT ? BF16 : F16;
    for (unsigned source = 0; source < conversion->sources; source++) {
        const Operand *operand = operand_at(m, 1 + source);
        Reg dwords[MOST_ELEMENTS];
        if (from->width == 16 && each > 1 && (type == BF16 || bits > 32))
            doubt_constant_pair(m, operand);
        if (bits < 32)
            dwords[0] = narrow_source(m, operand, type, bits);
        else if (bits == 32)
            dwords[0] = source_dwords(m, operand, type, source);
        else
            read_dwords(m, operand, bits / 32, F32, dwords);
        if ((operand->absolute || operand->negated) && (each > 1 || from->kind != ELEMENT_STANDARD))
            gcn_unsupported(m, "abs or neg on packed values");
        for (unsigned i = 0; i < each; i++)
            values[i * conversion->sources + source] = apply_sign_modifiers(
                m, element_value(m, from, element_at(m, dwords, i, from->width), FORMAT_DOUBLE),
                operand->absolute, operand->negated);
    }
}

// A result of fewer bits than a dword leaves the rest of it alone.
static void write_elements(Machine *m, const Conversion *conversion, const Reg *results,
                           unsigned operands) {
    unsigned width = conversion->to->width, bits = conversion->count * width, length;
    const Operand *destination = operand_at(m, 0);
    Reg dwords[MOST_ELEMENTS], pending = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < conversion->count; i++) {
        pending = pending ? join_halves(m, results[i], pending) : results[i];
        unsigned have = width_of(m, pending);
        if (have >= 32) {
            dwords[count++] = field(m, pending, 0, 32);
            pending = have > 32 ? field(m, pending, 32, have - 32) : 0;
        }
    }
    unsigned op_sel = list_modifier(m, "op_sel", 0, &length);
    if (bits < 32) {
        unsigned part = bits == 8 ? op_sel >> 2 | (integer_modifier(m, "byte_sel", 0) & 3)
                                  : destination->half == HALF_HIGH ||
                                        (length >= operands && op_sel >> (length - 1));
        dwords[count++] = replace_field(m, operand_bits(m, destination, U32), part * bits, pending);
    }
    write_dwords(m, destination, count, dwords);
}

static Reg next_random(Machine *m, Reg seed) {
    Reg feedback = choose(m, field(m, seed, 31, 1), constant(m, 32, 197), constant(m, 32, 0));
    return binary(m, OP_XOR, with_constant(m, OP_SHL, seed, 1), feedback);
}

static Reg step_generator(Machine *m, AluOperation *o) {
    return next_random(m, o->in[0]);
}

// Only its exponent counts. The narrower type holds the value divided by it.
static Reg scale_factor(Machine *m, const Conversion *conversion, const Operand *operand) {
    Reg exponent = widen(m, field(m, operand_bits(m, operand, F32), 23, 8), 32),
        bias = constant(m, 32, 127);
    Reg power = conversion->to->width < conversion->from->width ? binary(m, OP_SUB, bias, exponent)
                                                                : binary(m, OP_SUB, exponent, bias);
    return choose(m, with_constant(m, OP_EQ, exponent, 255), float_constant(m, FORMAT_DOUBLE, NAN),
                  power_of_two(m, power));
}

void form_pack(Machine *m) {
    Conversion conversion = conversion_named(m->instruction->opcode->name, m->features);
    unsigned next = 1 + conversion.sources,
             operands = next + conversion.is_stochastic + conversion.is_scaled;
    expect_operands(m, operands);
    Reg values[MOST_ELEMENTS];
    read_elements(m, &conversion, values);
    Reg random = conversion.is_stochastic ? plain_operand(m, next++, U32) : 0;
    Reg factor = conversion.is_scaled ? scale_factor(m, &conversion, operand_at(m, next)) : 0;
    for (unsigned i = 0; i < conversion.count; i++) {
        Reg value = factor ? float_op(m, OP_FMUL, FORMAT_DOUBLE, values[i], factor) : values[i];
        values[i] = element_from(m, conversion.to, value, random);
        random = random ? next_random(m, random) : 0;
    }
    write_elements(m, &conversion, values, operands);
}

// v_dot2_f32_f16, v_dot2c_f32_bf16, v_dot4_f32_fp8_bf8: the sum's type, then the factors'. The
// manuals do not say where it is rounded; here that is once.
static Reg float_dot(Machine *m, AluOperation *o) {
    const char *sum_name = strchr(m->instruction->opcode->name + strlen("v_"), '_') + 1;
    const Element *sum_type = element_named(sum_name, m->features);
    const Element *types[2] = {element_named(strchr(sum_name, '_') + 1, m->features),
                               element_named(strrchr(sum_name, '_') + 1, m->features)};
    unsigned negates[2] = {list_modifier(m, "neg_lo", 0, NULL),
                           list_modifier(m, "neg_hi", 0, NULL)};
    unsigned highs = list_modifier(m, "op_sel_hi", 7, NULL);
    // LLVM puts an inline constant in the low half. The RDNA ISA, "Inline Constants with Packed
    // Math", has it repeated or as an f32, by opcode.
    for (unsigned side = 0; side < 2 && types[0]->width == 16; side++)
        doubt_constant_pair(m, operand_at(m, 1 + side));
    Reg sum = apply_sign_modifiers(m, element_value(m, sum_type, o->in[2], FORMAT_DOUBLE),
                                   negates[1] & 4, negates[0] & 4);
    for (unsigned i = 0; i < 32 / types[0]->width; i++) {
        Reg factors[2];
        for (unsigned side = 0; side < 2; side++) {
            Reg bits =
                element_at(m, &o->in[side], types[0]->width == 16 && !(highs >> side & 1) ? 0 : i,
                           types[0]->width);
            factors[side] =
                apply_sign_modifiers(m, element_value(m, types[side], bits, FORMAT_DOUBLE), false,
                                     negates[i & 1] >> side & 1);
        }
        sum = wave_float(&m->builder, OP_FMA, FORMAT_DOUBLE, factors[0], factors[1], sum);
    }
    return element_from(m, sum_type, sum, 0);
}

// clang-format off
#define PACK(names, targets, flags) SPECIAL(names, targets, form_pack, 0, flags, NO_TYPE)
#define BOTH(before, after, bits) before "fp" #bits after " " before "bf" #bits after " "
#define SCALED(name) "v_cvt_scalef32_" name
#define WITH(type) \
    BOTH(SCALED("pk_"), "_" type, 8) BOTH(SCALED("sr_"), "_" type, 8) BOTH(SCALED("pk_" type "_"), "", 8) \
    BOTH(SCALED("sr_pk32_"), "_" type, 6) BOTH(SCALED("pk32_" type "_"), "", 6) \
    SCALED("pk_fp4_" type " ") SCALED("sr_pk_fp4_" type " ") SCALED("pk_" type "_fp4 ")

static const Row rows[] = {
    PACK(BOTH("v_cvt_f32_", "", 8) BOTH("v_cvt_pk_f32_", "", 8), HAS_CDNA3 | GFX12, UNSETTLED),
    PACK(BOTH("v_cvt_pk_", "_f32", 8) BOTH("v_cvt_sr_", "_f32", 8), HAS_CDNA3 | GFX12, UNSETTLED),
    PACK("v_cvt_sr_f16_f32 v_cvt_sr_bf16_f32", HAS_CDNA4, UNSETTLED),
    PACK(WITH("f32") BOTH(SCALED("f32_"), "", 8) BOTH(SCALED("2xpk16_"), "_f32", 6), HAS_CDNA4, UNSETTLED),
    PACK(WITH("f16") BOTH(SCALED("f16_"), "", 8) BOTH(SCALED("pk32_"), "_f16", 6), HAS_CDNA4, UNSETTLED),
    PACK(WITH("bf16") BOTH(SCALED("pk32_"), "_bf16", 6), HAS_CDNA4, UNSETTLED),
    VALU("v_prng_b32", HAS_CDNA4, step_generator, 0, 0, U32, U32),

    VALU("v_dot2_f32_f16 v_dot2_f32_bf16", HAS_DOT, float_dot, 0, UNSETTLED, F32, U32, U32, F32),
    VALU("v_dot2c_f32_f16 v_dot2c_f32_bf16 v_dot2acc_f32_f16 v_dot2acc_f32_bf16", HAS_DOT, float_dot, 0, ACCUMULATES | UNSETTLED, F32, U32, U32, F32),
    VALU("v_dot2_f16_f16", GFX11_UP, float_dot, 0, UNSETTLED, F16, U32, U32, F16),
    VALU("v_dot2_bf16_bf16", GFX11_UP, float_dot, 0, UNSETTLED, BF16, U32, U32, BF16),
    VALU(BOTH("v_dot4_f32_fp8_", "", 8) BOTH("v_dot4_f32_bf8_", "", 8), GFX12, float_dot, 0, UNSETTLED, F32, U32, U32, F32),
};
// clang-format on

void add_pack_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
