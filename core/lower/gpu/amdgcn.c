// amdgcn's intrinsics that compute in one lane.
#include "core/lower/gpu/gpu.h"

static Scalar wave_front_size(Lowering *l, const Operation *op, const Scalar *in G_GNUC_UNUSED) {
    l->pair->interface->reads_wave_size = true;
    return scalar_of(l, op->type, constant(l, op->type.width, l->pair->options.wave_size));
}

static Scalar is_in_space(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type, is_in_aperture(l, in[0].value, op->rule->detail));
}

static Scalar multiply_24(Lowering *l, const Operation *op, const Scalar *in) {
    bool is_signed = op->rule->primitive == OP_SEXT;
    Reg a = wave_resize(&l->builder, slice(l, in[0].value, 0, 24), 64, is_signed);
    Reg b = wave_resize(&l->builder, slice(l, in[1].value, 0, 24), 64, is_signed);
    Reg product = binary_with(l, OP_LSHR, binary(l, OP_MUL, a, b), op->rule->detail);
    return scalar_of(l, op->type, resize(l, product, op->type.width));
}

static Scalar extract_field(Lowering *l, const Operation *op, const Scalar *in) {
    WaveOp shift = op->rule->primitive;
    unsigned width = op->type.width;
    Reg offset = binary_with(l, OP_AND, resize(l, in[1].value, width), width - 1);
    Reg size = binary_with(l, OP_AND, resize(l, in[2].value, width), width - 1);
    Reg rest = binary(l, OP_SUB, constant(l, width, width), size);
    Reg field =
        binary(l, shift, binary(l, OP_SHL, binary(l, shift, in[0].value, offset), rest), rest);
    return scalar_of(l, op->type, field);
}

static Scalar align_bytes(Lowering *l, const Operation *op, const Scalar *in) {
    Reg bits = binary_with(l, OP_SHL, binary_with(l, OP_AND, resize(l, in[2].value, 64), 3), 3);
    return scalar_of(l, op->type,
                     resize(l, binary(l, OP_LSHR, join(l, in[0].value, in[1].value), bits), 32));
}

// A selector names a byte (0 to 7), the sign of an odd byte (8 to 11), zero (12) or ones.
static Scalar permute_bytes(Lowering *l, const Operation *op, const Scalar *in) {
    Reg bytes = join(l, in[0].value, in[1].value), result = 0;
    for (unsigned low = 0; low < 32; low += 8) {
        Reg selector = resize(l, slice(l, in[2].value, low, 8), 64);
        Reg byte = resize(l, binary(l, OP_LSHR, bytes, binary_with(l, OP_MUL, selector, 8)), 8);
        Reg sign_at = binary_with(l, OP_SUB, binary_with(l, OP_MUL, selector, 16), 8 * 16 - 15);
        Reg fill = pick(l, is_at_least(l, selector, 12), is_at_least(l, selector, 13),
                        resize(l, binary(l, OP_LSHR, bytes, sign_at), 1));
        result =
            join(l, pick(l, is_at_least(l, selector, 8), resize_signed(l, fill, 8), byte), result);
    }
    return scalar_of(l, op->type, result);
}

// Fields of `detail` bits are multiplied and summed; the last operand asks to saturate.
static Scalars dot_product(Lowering *l, const Operation *op) {
    bool is_signed = op->rule->primitive == OP_SEXT;
    unsigned each = op->rule->detail;
    Scalar a = regroup(l, operand(l, op, 0), op->shape).at[0],
           b = regroup(l, operand(l, op, 1), op->shape).at[0];
    Scalar result = operand(l, op, 2).at[0];
    Reg sum = wave_resize(&l->builder, result.value, 64, is_signed);
    for (unsigned low = 0; low < 32; low += each)
        sum = binary(l, OP_ADD, sum,
                     binary(l, OP_MUL,
                            wave_resize(&l->builder, slice(l, a.value, low, each), 64, is_signed),
                            wave_resize(&l->builder, slice(l, b.value, low, each), 64, is_signed)));
    if (immediate(op, 3)) {
        sum = combine_integers(l, OP_SLT, false, sum,
                               constant(l, 64, is_signed ? INT32_MAX : UINT32_MAX));
        sum = combine_integers(l, OP_SLT, true, sum, constant(l, 64, (Bits)INT32_MIN));
    }
    result.value = resize(l, sum, 32);
    inherit(l, &result, a);
    inherit(l, &result, b);
    return one_scalar(l, result);
}

static Scalar sum_of_distances(Lowering *l, const Operation *op, const Scalar *in) {
    Reg sum = in[2].value;
    for (unsigned low = 0, each = op->rule->detail; low < 32; low += each) {
        Reg a = slice(l, in[0].value, low, each), b = slice(l, in[1].value, low, each);
        Reg distance =
            pick(l, binary(l, OP_ULT, a, b), binary(l, OP_SUB, b, a), binary(l, OP_SUB, a, b));
        sum = binary(l, OP_ADD, sum, resize(l, distance, 32));
    }
    return scalar_of(l, op->type, sum);
}

// The low bit of each byte of the third operand rounds up.
static Scalar average_bytes(Lowering *l, const Operation *op, const Scalar *in) {
    Reg result = 0;
    for (unsigned low = 0; low < 32; low += 8) {
        Reg sum = resize(l, slice(l, in[2].value, low, 1), 9);
        for (unsigned i = 0; i < 2; i++)
            sum = binary(l, OP_ADD, sum, resize(l, slice(l, in[i].value, low, 8), 9));
        result = join(l, slice(l, sum, 1, 8), result);
    }
    return scalar_of(l, op->type, result);
}

static Scalar test_class(Lowering *l, const Operation *op, const Scalar *in) {
    Reg holds = l->no;
    for (unsigned bit = 0; bit < 10; bit++)
        holds = either(l, holds,
                       both(l, slice(l, in[1].value, bit, 1), is_in_classes(l, in[0], 1U << bit)));
    return scalar_of(l, op->type, holds);
}

static Scalars set_exec(Lowering *l, const Operation *op) {
    unsupported(l, "a change to the exec mask");
    return no_result(l, op);
}

#define COMPUTE(name, handler, primitive, detail)                                                  \
    {0, "amdgcn." name, handler, NULL, primitive, detail, RULE_REPEATABLE}
#define DOT(name, extension, bits)                                                                 \
    {0, "amdgcn." name, NULL, dot_product, extension, bits, RULE_REPEATABLE}

const Rule amdgcn_rules[] = {
    COMPUTE("wavefrontsize", wave_front_size, 0, 0),
    COMPUTE("is.shared", is_in_space, 0, SPACE_LDS),
    COMPUTE("is.private", is_in_space, 0, SPACE_PRIVATE),
    COMPUTE("mul.u24", multiply_24, OP_ZEXT, 0),
    COMPUTE("mul.i24", multiply_24, OP_SEXT, 0),
    COMPUTE("mulhi.u24", multiply_24, OP_ZEXT, 32),
    COMPUTE("mulhi.i24", multiply_24, OP_SEXT, 32),
    COMPUTE("ubfe", extract_field, OP_LSHR, 0),
    COMPUTE("sbfe", extract_field, OP_ASHR, 0),
    COMPUTE("alignbyte", align_bytes, 0, 0),
    COMPUTE("perm", permute_bytes, 0, 0),
    COMPUTE("sad.u8", sum_of_distances, 0, 8),
    COMPUTE("sad.u16", sum_of_distances, 0, 16),
    COMPUTE("lerp", average_bytes, 0, 0),
    DOT("udot2", OP_ZEXT, 16),
    DOT("sdot2", OP_SEXT, 16),
    DOT("udot4", OP_ZEXT, 8),
    DOT("sdot4", OP_SEXT, 8),
    DOT("udot8", OP_ZEXT, 4),
    DOT("sdot8", OP_SEXT, 4),
    COMPUTE("class", test_class, 0, 0),
    {.intrinsic = "amdgcn.init.exec", .whole = set_exec},
    {.intrinsic = "amdgcn.init.exec.from.input", .whole = set_exec},
    {0},
};
