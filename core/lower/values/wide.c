// Integers of 129 to 256 bits. Each is two scalars, and is computed on zero-extended to 256 bits.
#include "core/llvm/module.h"
#include "core/lower/values/values.h"
#include "core/lower/values/wide_math.h"

#include <string.h>

// One instruction: its operands, and the flags that its result inherits or gains.
typedef struct {
    Wide in[3];
    Reg poison[3];
    unsigned width; // of the first operand
    Scalar result;
} WideOperation;

void share_poison(Lowering *l, Scalars parts) {
    parts.at[0].poison = parts.at[1].poison = either(l, parts.at[0].poison, parts.at[1].poison);
}

static WideOperation read_operands(Lowering *l, const Operation *op) {
    WideOperation it = {.width = LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(op->handle, 0))),
                        .result.poison = l->no};
    for (unsigned i = 0; i < data_operand_count(op->handle); i++) {
        Scalars parts = operand(l, op, i);
        it.in[i].low = resize(l, parts.at[0].value, MAX_WIDTH);
        it.in[i].high =
            parts.count > 1 ? resize(l, parts.at[1].value, MAX_WIDTH) : constant(l, MAX_WIDTH, 0);
        it.poison[i] = parts.at[0].poison;
        for (uint32_t part = 0; part < parts.count; part++)
            inherit(l, &it.result, parts.at[part]);
    }
    return it;
}

// `flag` is the second field of a result that has one.
static Scalars give(Lowering *l, const Operation *op, const WideOperation *it, Wide value,
                    Reg flag) {
    const Reg parts[] = {value.low, value.high, flag};
    Scalars result = new_scalars(l, op->shape->count);
    for (uint32_t i = 0; i < MIN(result.count, G_N_ELEMENTS(parts)); i++) {
        result.at[i] = it->result;
        result.at[i].type = op->shape->types[i];
        result.at[i].value = resize(l, parts[i], op->shape->types[i].width);
    }
    return result;
}

static Wide signed_operand(Lowering *l, const WideOperation *it, unsigned index) {
    return wide_extend(l, it->in[index], it->width, true);
}

static Reg sign_of(Lowering *l, const WideOperation *it, Wide a) {
    return slice(l, a.high, it->width - MAX_WIDTH - 1, 1);
}

static Wide magnitude(Lowering *l, const WideOperation *it, unsigned index) {
    return wide_negate_if(l, sign_of(l, it, it->in[index]), signed_operand(l, it, index));
}

static Reg signs_differ(Lowering *l, const WideOperation *it, Wide a, Wide b) {
    return binary(l, OP_XOR, sign_of(l, it, a), sign_of(l, it, b));
}

static Wide least_value(Lowering *l, const WideOperation *it) {
    return (Wide){constant(l, MAX_WIDTH, 0),
                  constant(l, MAX_WIDTH, bits_sign(it->width - MAX_WIDTH))};
}

static Reg is_set(Lowering *l, Wide a) {
    return wide_differ(l, a, wide_number(l, 0));
}

static Wide compute(Lowering *l, WaveOp primitive, Wide a, Wide b) {
    Reg unused;
    return primitive == OP_ADD   ? wide_add(l, a, b)
           : primitive == OP_SUB ? wide_subtract(l, a, b)
           : primitive == OP_MUL ? wide_multiply(l, a, b, &unused)
                                 : wide_bitwise(l, primitive, a, b);
}

static Reg product_wraps(Lowering *l, const WideOperation *it, bool is_signed) {
    Reg overflows;
    if (!is_signed) {
        Wide product = wide_multiply(l, it->in[0], it->in[1], &overflows);
        return either(l, overflows,
                      wide_differ(l, product, wide_extend(l, product, it->width, false)));
    }
    Wide product = wide_multiply(l, magnitude(l, it, 0), magnitude(l, it, 1), &overflows);
    Wide least = least_value(l, it);
    return either(l, overflows,
                  pick(l, signs_differ(l, it, it->in[0], it->in[1]),
                       wide_less(l, least, product, false),
                       invert(l, wide_less(l, product, least, false))));
}

static Reg wraps(Lowering *l, const WideOperation *it, WaveOp primitive, bool is_signed,
                 Wide result) {
    Wide a = it->in[0], b = it->in[1];
    if (primitive == OP_MUL)
        return product_wraps(l, it, is_signed);
    if (!is_signed)
        return primitive == OP_SUB
                   ? wide_less(l, a, b, false)
                   : wide_less(l, wide_extend(l, result, it->width, false), a, false);
    Reg are_mixed = signs_differ(l, it, a, b);
    return both(l, primitive == OP_SUB ? are_mixed : invert(l, are_mixed),
                signs_differ(l, it, a, result));
}

static Scalars arithmetic(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    WaveOp primitive = op->rule->primitive;
    Wide result = compute(l, primitive, it.in[0], it.in[1]);
    if (op->flags & FLAG_NUW)
        poison_if(l, &it.result, wraps(l, &it, primitive, false, result));
    if (op->flags & FLAG_NSW)
        poison_if(l, &it.result, wraps(l, &it, primitive, true, result));
    if (op->flags & FLAG_DISJOINT)
        poison_if(l, &it.result, is_set(l, wide_bitwise(l, OP_AND, it.in[0], it.in[1])));
    return give(l, op, &it, result,
                op->rule->intrinsic ? wraps(l, &it, primitive, op->rule->detail, result) : 0);
}

static Wide shifted(Lowering *l, const WideOperation *it, WaveOp primitive, Wide a) {
    a = wide_extend(l, a, it->width, primitive == OP_ASHR);
    return wide_extend(l, wide_shift(l, primitive, a, it->in[1].low), it->width, false);
}

static Scalars shift(Lowering *l, const Operation *op) {
    static const struct {
        unsigned flag;
        WaveOp undone_by;
    } flags[] = {{FLAG_NUW, OP_LSHR}, {FLAG_NSW, OP_ASHR}, {FLAG_EXACT, OP_SHL}};
    WideOperation it = read_operands(l, op);
    Wide result = shifted(l, &it, op->rule->primitive, it.in[0]);
    poison_if(l, &it.result, invert(l, wide_less(l, it.in[1], wide_number(l, it.width), false)));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (op->flags & flags[i].flag)
            poison_if(l, &it.result,
                      wide_differ(l, shifted(l, &it, flags[i].undone_by, result), it.in[0]));
    return give(l, op, &it, result, 0);
}

static Scalars divide(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    bool is_signed = op->rule->detail;
    Wide a = it.in[0], b = it.in[1], remainder;
    undefined_if(l, it.poison[1], "division by poison");
    undefined_if(l, invert(l, is_set(l, b)), "division by zero");
    if (is_signed) {
        Reg is_least = either(l, it.poison[0], invert(l, wide_differ(l, a, least_value(l, &it))));
        Reg is_minus_one =
            invert(l, is_set(l, wide_add(l, signed_operand(l, &it, 1), wide_number(l, 1))));
        undefined_if(l, both(l, is_least, is_minus_one), "signed division overflow");
    }
    Wide quotient = wide_divide(l, is_signed ? magnitude(l, &it, 0) : a,
                                is_signed ? magnitude(l, &it, 1) : b, &remainder);
    if (op->flags & FLAG_EXACT)
        poison_if(l, &it.result, is_set(l, remainder));
    if (is_signed) {
        quotient = wide_negate_if(l, signs_differ(l, &it, a, b), quotient);
        remainder = wide_negate_if(l, sign_of(l, &it, a), remainder);
    }
    return give(l, op, &it, op->rule->primitive == OP_UDIV ? quotient : remainder, 0);
}

static Reg is_less(Lowering *l, const WideOperation *it, unsigned first, bool is_signed) {
    return wide_less(l, wide_extend(l, it->in[first], it->width, is_signed),
                     wide_extend(l, it->in[!first], it->width, is_signed), is_signed);
}

// The high parts decide, unless they are equal.
static Scalars compare(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(op->handle);
    LLVMIntPredicate of_low =
        is_signed_predicate(predicate) ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    Reg a = slice(l, it.in[0].high, 0, it.width - MAX_WIDTH),
        b = slice(l, it.in[1].high, 0, it.width - MAX_WIDTH);
    Reg holds =
        pick(l, binary(l, OP_EQ, a, b), compare_integers(l, of_low, it.in[0].low, it.in[1].low),
             compare_integers(l, predicate, a, b));
    if (op->flags & FLAG_SAMESIGN)
        poison_if(l, &it.result, signs_differ(l, &it, it.in[0], it.in[1]));
    return give(l, op, &it, (Wide){holds, 0}, 0);
}

static Scalars convert(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(op->handle));
    Wide a = it.in[0], with_sign = signed_operand(l, &it, 0);
    if (op->flags & FLAG_NNEG)
        poison_if(l, &it.result, is_negative(l, with_sign.high));
    if (op->flags & FLAG_NUW)
        poison_if(l, &it.result, wide_differ(l, wide_extend(l, a, width, false), a));
    if (op->flags & FLAG_NSW)
        poison_if(l, &it.result, wide_differ(l, wide_extend(l, a, width, true), with_sign));
    return give(l, op, &it, op->rule->detail ? with_sign : a, 0);
}

static Scalars extreme(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    Reg takes_first = is_less(l, &it, op->rule->detail, op->rule->primitive == OP_SLT);
    return give(l, op, &it, wide_pick(l, takes_first, it.in[0], it.in[1]), 0);
}

static Scalars absolute(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    if (immediate(op, 1))
        poison_if(l, &it.result, invert(l, wide_differ(l, it.in[0], least_value(l, &it))));
    return give(l, op, &it, magnitude(l, &it, 0), 0);
}

static Scalars count_bits(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    WaveOp primitive = op->rule->primitive;
    Reg first = it.in[0].low, second = slice(l, it.in[0].high, 0, it.width - MAX_WIDTH);
    if (primitive == OP_LEADING_ZEROS) {
        first = second;
        second = it.in[0].low;
    }
    Reg count = resize(l, unary(l, primitive, first), MAX_WIDTH);
    Reg total = binary(l, OP_ADD, count, resize(l, unary(l, primitive, second), MAX_WIDTH));
    if (primitive != OP_POPCOUNT && immediate(op, 1))
        poison_if(l, &it.result, invert(l, is_set(l, it.in[0])));
    count = primitive == OP_POPCOUNT ? total : pick(l, equals(l, first, 0), total, count);
    return give(l, op, &it, (Wide){count, constant_like(l, count, 0)}, 0);
}

static Scalars byte_swap(Lowering *l, const Operation *op) {
    WideOperation it = read_operands(l, op);
    Wide swapped = {swap_bytes(l, it.in[0].high), swap_bytes(l, it.in[0].low)};
    return give(l, op, &it,
                wide_shift(l, OP_LSHR, swapped, constant(l, MAX_WIDTH, WIDE_WIDTH - it.width)), 0);
}

static Scalars bitcast(Lowering *l, const Operation *op) {
    Scalars result = regroup(l, moved_operand(l, op, 0), op->shape);
    if (op->shape->is_wide)
        share_poison(l, result);
    return result;
}

#define INSTRUCTION(opcode, handler, primitive, detail)                                            \
    {opcode, NULL, NULL, handler, primitive, detail, RULE_REPEATABLE}
#define INTRINSIC(name, handler, primitive, detail)                                                \
    {0, name, NULL, handler, primitive, detail, RULE_REPEATABLE}

enum { UNSIGNED, SIGNED };
enum { LESSER, GREATER };

static const Rule wide_rules[] = {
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
    INSTRUCTION(LLVMSDiv, divide, OP_UDIV, SIGNED),
    INSTRUCTION(LLVMURem, divide, OP_UREM, UNSIGNED),
    INSTRUCTION(LLVMSRem, divide, OP_UREM, SIGNED),
    INSTRUCTION(LLVMICmp, compare, 0, 0),
    INSTRUCTION(LLVMTrunc, convert, 0, UNSIGNED),
    INSTRUCTION(LLVMZExt, convert, 0, UNSIGNED),
    INSTRUCTION(LLVMSExt, convert, 0, SIGNED),
    {LLVMBitCast, .whole = bitcast, .properties = RULE_MOVES | RULE_REPEATABLE},
    INTRINSIC("abs", absolute, 0, 0),
    INTRINSIC("umin", extreme, OP_ULT, LESSER),
    INTRINSIC("umax", extreme, OP_ULT, GREATER),
    INTRINSIC("smin", extreme, OP_SLT, LESSER),
    INTRINSIC("smax", extreme, OP_SLT, GREATER),
    INTRINSIC("ctpop", count_bits, OP_POPCOUNT, 0),
    INTRINSIC("ctlz", count_bits, OP_LEADING_ZEROS, 0),
    INTRINSIC("cttz", count_bits, OP_TRAILING_ZEROS, 0),
    INTRINSIC("bswap", byte_swap, 0, 0),
    INTRINSIC("uadd.with.overflow", arithmetic, OP_ADD, UNSIGNED),
    INTRINSIC("sadd.with.overflow", arithmetic, OP_ADD, SIGNED),
    INTRINSIC("usub.with.overflow", arithmetic, OP_SUB, UNSIGNED),
    INTRINSIC("ssub.with.overflow", arithmetic, OP_SUB, SIGNED),
    INTRINSIC("umul.with.overflow", arithmetic, OP_MUL, UNSIGNED),
    INTRINSIC("smul.with.overflow", arithmetic, OP_MUL, SIGNED),
    {0},
};

// Whether the usual rule does right by treating the two parts as two values.
static bool only_moves_parts(LLVMValueRef handle, const Rule *rule) {
    switch (rule->opcode) {
    case LLVMLoad:
    case LLVMStore:
        return !is_ordered_access(handle);
    case LLVMPHI:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMRet:
        return true;
    default:
        return false;
    }
}

const Rule *wide_rule(LLVMValueRef handle, const Rule *usual) {
    if (only_moves_parts(handle, usual))
        return usual;
    return find_rule(wide_rules, usual->opcode, usual->intrinsic);
}

// The C API has its bits only as decimal text.
Scalars wide_constant(Lowering *l, const IrValue *value) {
    g_autofree char *text = value_text(value->handle);
    const char *digit = strchr(text, ' ') + 1;
    bool is_negative = *digit == '-';
    uint64_t limbs[WIDE_WIDTH / 64] = {0};
    for (digit += is_negative; g_ascii_isdigit(*digit); digit++) {
        Bits carry = (Bits)g_ascii_digit_value(*digit);
        for (size_t i = 0; i < G_N_ELEMENTS(limbs); i++, carry >>= 64)
            limbs[i] = (uint64_t)(carry += (Bits)limbs[i] * 10);
    }
    Bits low = (Bits)limbs[1] << 64 | limbs[0], high = (Bits)limbs[3] << 64 | limbs[2];
    const Bits bits[] = {is_negative ? -low : low, is_negative ? ~high + !low : high};
    Scalars parts = new_scalars(l, 2);
    for (uint32_t i = 0; i < parts.count; i++)
        parts.at[i] = scalar_of(l, value->shape->types[i],
                                constant(l, value->shape->types[i].width, bits[i]));
    return parts;
}
