// Integer instructions and intrinsics.
#include "core/lower/values/values.h"

static Reg wraps(Lowering *l, WaveOp primitive, bool is_signed, Reg a, Reg b) {
    Bits amount;
    // In the form of the multiplication that passes turn it into and out of.
    if (primitive == OP_SHL && wave_is_constant(&l->builder, b, &amount) &&
        amount < width_of(l, a) - 1)
        return wraps(l, OP_MUL, is_signed, a, constant_like(l, a, (Bits)1 << amount));
    switch (primitive) {
    case OP_ADD:
        return binary(l, is_signed ? OP_SADD_WRAPS : OP_UADD_WRAPS, a, b);
    case OP_SUB:
        return binary(l, is_signed ? OP_SSUB_WRAPS : OP_ULT, a, b);
    case OP_MUL:
        return binary(l, is_signed ? OP_SMUL_WRAPS : OP_UMUL_WRAPS, a, b);
    default:
        return differ(l, binary(l, is_signed ? OP_ASHR : OP_LSHR, binary(l, OP_SHL, a, b), b), a);
    }
}

static Scalar arithmetic(Lowering *l, const Operation *op, const Scalar *in) {
    WaveOp primitive = op->rule->primitive;
    Reg a = in[0].value, b = in[1].value;
    Scalar result = scalar_of(l, op->type, binary(l, primitive, a, b));
    if (op->flags & FLAG_NUW)
        poison_if(l, &result, wraps(l, primitive, false, a, b));
    if (op->flags & FLAG_NSW)
        poison_if(l, &result, wraps(l, primitive, true, a, b));
    if (op->flags & FLAG_DISJOINT)
        poison_if(l, &result, is_nonzero(l, both(l, a, b)));
    return result;
}

static Scalar shift(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar result = arithmetic(l, op, in);
    poison_if(l, &result, is_at_least(l, in[1].value, op->type.width));
    if (op->flags & FLAG_EXACT)
        poison_if(l, &result, differ(l, binary(l, OP_SHL, result.value, in[1].value), in[0].value));
    return result;
}

static Scalar divide(Lowering *l, const Operation *op, const Scalar *in) {
    bool is_signed = op->rule->detail;
    Reg a = in[0].value, b = in[1].value;
    undefined_if(l, in[1].poison, "division by poison");
    undefined_if(l, equals(l, b, 0), "division by zero");
    if (is_signed) {
        Reg is_least = either(l, in[0].poison, equals(l, a, bits_sign(op->type.width)));
        undefined_if(l, both(l, equals(l, b, ~(Bits)0), is_least), "signed division overflow");
    }
    Scalar result = scalar_of(l, op->type, binary(l, op->rule->primitive, a, b));
    if (op->flags & FLAG_EXACT)
        poison_if(l, &result, is_nonzero(l, binary(l, is_signed ? OP_SREM : OP_UREM, a, b)));
    return result;
}

Reg compare_integers(Lowering *l, LLVMIntPredicate predicate, Reg a, Reg b) {
    WaveOp less = is_signed_predicate(predicate) ? OP_SLT : OP_ULT;
    switch (predicate) {
    case LLVMIntEQ:
        return binary(l, OP_EQ, a, b);
    case LLVMIntNE:
        return differ(l, a, b);
    case LLVMIntULT:
    case LLVMIntSLT:
        return binary(l, less, a, b);
    case LLVMIntUGT:
    case LLVMIntSGT:
        return binary(l, less, b, a);
    case LLVMIntULE:
    case LLVMIntSLE:
        return invert(l, binary(l, less, b, a));
    default:
        return invert(l, binary(l, less, a, b));
    }
}

static Scalar compare(Lowering *l, const Operation *op, const Scalar *in) {
    Reg a = in[0].value, b = in[1].value;
    Scalar result =
        scalar_of(l, op->type,
                  in[0].object ? compare_pointers(l, op, in)
                               : compare_integers(l, LLVMGetICmpPredicate(op->handle), a, b));
    if (op->flags & FLAG_SAMESIGN)
        poison_if(l, &result, binary(l, OP_XOR, is_negative(l, a), is_negative(l, b)));
    return result;
}

static Scalar convert(Lowering *l, const Operation *op, const Scalar *in) {
    Reg a = in[0].value;
    Scalar result =
        scalar_of(l, op->type, wave_resize(&l->builder, a, op->type.width, op->rule->detail));
    if (op->flags & FLAG_NNEG)
        poison_if(l, &result, is_negative(l, a));
    if (op->flags & FLAG_NUW)
        poison_if(l, &result, differ(l, resize(l, result.value, in[0].type.width), a));
    if (op->flags & FLAG_NSW)
        poison_if(l, &result, differ(l, resize_signed(l, result.value, in[0].type.width), a));
    return result;
}

Scalar absolute_value(Lowering *l, Scalar a, Reg least_is_poison) {
    Reg negated = binary(l, OP_SUB, constant_like(l, a.value, 0), a.value);
    Scalar result = scalar_of(l, a.type, pick(l, is_negative(l, a.value), negated, a.value));
    poison_if(l, &result, both(l, least_is_poison, equals(l, a.value, bits_sign(a.type.width))));
    return result;
}

static Scalar absolute(Lowering *l, const Operation *op G_GNUC_UNUSED, const Scalar *in) {
    return absolute_value(l, in[0], in[1].value);
}

Reg combine_integers(Lowering *l, WaveOp primitive, bool greater, Reg a, Reg b) {
    Reg result = binary(l, primitive, a, b);
    if (primitive != OP_ULT && primitive != OP_SLT)
        return result;
    return greater ? pick(l, result, b, a) : pick(l, result, a, b);
}

static Scalar extreme(Lowering *l, const Operation *op, const Scalar *in) {
    const Rule *rule = op->rule;
    return scalar_of(l, op->type,
                     combine_integers(l, rule->primitive, rule->detail, in[0].value, in[1].value));
}

static Scalar reshuffle_bits(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type, unary(l, op->rule->primitive, in[0].value));
}

static Scalar count_zeros(Lowering *l, const Operation *op, const Scalar *in) {
    Scalar result = reshuffle_bits(l, op, in);
    poison_if(l, &result, both(l, in[1].value, equals(l, in[0].value, 0)));
    return result;
}

Reg swap_bytes(Lowering *l, Reg value) {
    Reg swapped = 0;
    for (unsigned low = width_of(l, value); low > 0; low -= 8)
        swapped = join(l, slice(l, value, low - 8, 8), swapped);
    return swapped;
}

static Scalar byte_swap(Lowering *l, const Operation *op, const Scalar *in) {
    return scalar_of(l, op->type, swap_bytes(l, in[0].value));
}

// A shift by the whole width gives zero, which is right for an amount of zero.
static Scalar funnel_shift(Lowering *l, const Operation *op, const Scalar *in) {
    unsigned width = op->type.width;
    Reg amount = width & (width - 1) ? binary_with(l, OP_UREM, in[2].value, width)
                                     : binary_with(l, OP_AND, in[2].value, width - 1);
    Reg rest = binary(l, OP_SUB, constant(l, width, width), amount);
    bool left = op->rule->primitive == OP_SHL;
    return scalar_of(l, op->type,
                     either(l, binary(l, OP_SHL, in[0].value, left ? amount : rest),
                            binary(l, OP_LSHR, in[1].value, left ? rest : amount)));
}

static Scalar with_overflow(Lowering *l, const Operation *op, const Scalar *in) {
    const Rule *rule = op->rule;
    Reg a = in[0].value, b = in[1].value;
    return scalar_of(l, op->type,
                     op->field ? wraps(l, rule->primitive, rule->detail, a, b)
                               : binary(l, rule->primitive, a, b));
}

static Scalar saturate(Lowering *l, const Operation *op, const Scalar *in) {
    WaveOp primitive = op->rule->primitive;
    bool is_signed = op->rule->detail;
    Reg a = in[0].value, b = in[1].value;
    Bits least = bits_sign(op->type.width);
    Reg limit = is_signed ? pick(l, is_negative(l, a), constant_like(l, a, least),
                                 constant_like(l, a, least - 1))
                          : constant_like(l, a, primitive == OP_SUB ? 0 : ~(Bits)0);
    Scalar result =
        scalar_of(l, op->type,
                  pick(l, wraps(l, primitive, is_signed, a, b), limit, binary(l, primitive, a, b)));
    if (primitive == OP_SHL)
        poison_if(l, &result, is_at_least(l, b, op->type.width));
    return result;
}

static Scalar three_way(Lowering *l, const Operation *op, const Scalar *in) {
    WaveOp less = op->rule->primitive;
    Reg greater = resize(l, binary(l, less, in[1].value, in[0].value), op->type.width);
    return scalar_of(l, op->type,
                     pick(l, binary(l, less, in[0].value, in[1].value),
                          constant_like(l, greater, ~(Bits)0), greater));
}

static Scalars reduce(Lowering *l, const Operation *op) {
    Scalars in = operand(l, op, 0);
    Scalar result = in.at[0];
    for (uint32_t i = 1; i < in.count; i++) {
        result.value = combine_integers(l, op->rule->primitive, op->rule->detail, result.value,
                                        in.at[i].value);
        inherit(l, &result, in.at[i]);
    }
    return one_scalar(l, result);
}

#define INSTRUCTION(opcode, handler, primitive, detail)                                            \
    {opcode, NULL, handler, NULL, primitive, detail, RULE_REPEATABLE}
#define INTRINSIC(name, handler, primitive, detail)                                                \
    {0, name, handler, NULL, primitive, detail, RULE_REPEATABLE}
#define REDUCTION(name, primitive, detail)                                                         \
    {0, "vector.reduce." name, NULL, reduce, primitive, detail, RULE_REPEATABLE}

enum { UNSIGNED, SIGNED };
enum { LESSER, GREATER };

const Rule integer_rules[] = {
    INSTRUCTION(LLVMAdd, arithmetic, OP_ADD, 0),
    INSTRUCTION(LLVMSub, arithmetic, OP_SUB, 0),
    INSTRUCTION(LLVMMul, arithmetic, OP_MUL, 0),
    INSTRUCTION(LLVMAnd, arithmetic, OP_AND, 0),
    INSTRUCTION(LLVMOr, arithmetic, OP_OR, 0),
    INSTRUCTION(LLVMXor, arithmetic, OP_XOR, 0),
    INSTRUCTION(LLVMShl, shift, OP_SHL, 0),
    INSTRUCTION(LLVMLShr, shift, OP_LSHR, 0),
    INSTRUCTION(LLVMAShr, shift, OP_ASHR, 0),
    INSTRUCTION(LLVMUDiv, divide, OP_UDIV, UNSIGNED),
    INSTRUCTION(LLVMSDiv, divide, OP_SDIV, SIGNED),
    INSTRUCTION(LLVMURem, divide, OP_UREM, UNSIGNED),
    INSTRUCTION(LLVMSRem, divide, OP_SREM, SIGNED),
    INSTRUCTION(LLVMICmp, compare, 0, 0),
    INSTRUCTION(LLVMTrunc, convert, 0, UNSIGNED),
    INSTRUCTION(LLVMZExt, convert, 0, UNSIGNED),
    INSTRUCTION(LLVMSExt, convert, 0, SIGNED),
    INTRINSIC("abs", absolute, 0, 0),
    INTRINSIC("umin", extreme, OP_ULT, LESSER),
    INTRINSIC("umax", extreme, OP_ULT, GREATER),
    INTRINSIC("smin", extreme, OP_SLT, LESSER),
    INTRINSIC("smax", extreme, OP_SLT, GREATER),
    INTRINSIC("ucmp", three_way, OP_ULT, 0),
    INTRINSIC("scmp", three_way, OP_SLT, 0),
    INTRINSIC("ctpop", reshuffle_bits, OP_POPCOUNT, 0),
    INTRINSIC("bitreverse", reshuffle_bits, OP_REVERSE_BITS, 0),
    INTRINSIC("ctlz", count_zeros, OP_LEADING_ZEROS, 0),
    INTRINSIC("cttz", count_zeros, OP_TRAILING_ZEROS, 0),
    INTRINSIC("bswap", byte_swap, 0, 0),
    INTRINSIC("fshl", funnel_shift, OP_SHL, 0),
    INTRINSIC("fshr", funnel_shift, OP_LSHR, 0),
    INTRINSIC("uadd.with.overflow", with_overflow, OP_ADD, UNSIGNED),
    INTRINSIC("sadd.with.overflow", with_overflow, OP_ADD, SIGNED),
    INTRINSIC("usub.with.overflow", with_overflow, OP_SUB, UNSIGNED),
    INTRINSIC("ssub.with.overflow", with_overflow, OP_SUB, SIGNED),
    INTRINSIC("umul.with.overflow", with_overflow, OP_MUL, UNSIGNED),
    INTRINSIC("smul.with.overflow", with_overflow, OP_MUL, SIGNED),
    INTRINSIC("uadd.sat", saturate, OP_ADD, UNSIGNED),
    INTRINSIC("sadd.sat", saturate, OP_ADD, SIGNED),
    INTRINSIC("usub.sat", saturate, OP_SUB, UNSIGNED),
    INTRINSIC("ssub.sat", saturate, OP_SUB, SIGNED),
    INTRINSIC("ushl.sat", saturate, OP_SHL, UNSIGNED),
    INTRINSIC("sshl.sat", saturate, OP_SHL, SIGNED),
    REDUCTION("add", OP_ADD, 0),
    REDUCTION("mul", OP_MUL, 0),
    REDUCTION("and", OP_AND, 0),
    REDUCTION("or", OP_OR, 0),
    REDUCTION("xor", OP_XOR, 0),
    REDUCTION("umin", OP_ULT, LESSER),
    REDUCTION("umax", OP_ULT, GREATER),
    REDUCTION("smin", OP_SLT, LESSER),
    REDUCTION("smax", OP_SLT, GREATER),
    {0},
};
