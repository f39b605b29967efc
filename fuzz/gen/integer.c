// The rules for integers and vectors of them: operators, comparisons, intrinsics and idioms.
#include "fuzz/gen/generator.h"

#include <string.h>

static const char *wrap_flags(Generator *g) {
    const char *nuw = gen_flag(g, "nuw ");
    const char *nsw = gen_flag(g, "nsw ");
    return gen_format(g, "$s$s", gen_chance(g, 60) ? nuw : "", nsw);
}

static const GenValue *operate(Generator *g, const char *opcode, const GenValue *left,
                               const GenValue *right) {
    const char *flags = "";
    if (strstr("add sub mul shl", opcode))
        flags = wrap_flags(g);
    else if (strstr("lshr ashr udiv sdiv", opcode))
        flags = gen_flag(g, "exact ");
    else if (!strcmp(opcode, "or"))
        flags = gen_flag(g, "disjoint ");
    GenValue *result = gen_emit(g, left->type, "$s $s$t, $v", opcode, flags, left, right);
    result->opcode = opcode;
    result->left = left;
    result->right = right;
    return result;
}

static const GenValue *plain(Generator *g, const char *opcode, const GenValue *left,
                             int64_t right) {
    return gen_emit(g, left->type, "$s $t, $v", opcode, left, gen_integer(g, left->type, right));
}

static int64_t low_mask(unsigned bits) {
    return bits >= 64 ? -1 : (int64_t)((UINT64_C(1) << bits) - 1);
}

const GenValue *gen_binary(Generator *g, Type type, unsigned depth) {
    static const char *const OPCODES[] = {"add", "add", "add", "sub", "mul", "and", "or", "xor"};
    const char *opcode = OPCODES[GEN_PICK(g, g->operators) % G_N_ELEMENTS(OPCODES)];
    const GenValue *left = gen_variable_operand(g, type, depth);
    const GenValue *right = gen_operand(g, type, depth);
    bool swaps = gen_detail_chance(g, 10);
    return operate(g, opcode, swaps ? right : left, swaps ? left : right);
}

static unsigned shift_amount(Generator *g, unsigned bits) {
    const unsigned amounts[] = {1, 2, 3, 8, 16, 24, bits / 2, bits - 1, gen_below(g, bits)};
    return GEN_PICK(g, amounts) % bits;
}

const GenValue *gen_shift(Generator *g, Type type, unsigned depth) {
    static const char *const OPCODES[] = {"shl", "lshr", "ashr"};
    unsigned bits = TYPES[type].bits;
    const char *opcode = GEN_PICK(g, OPCODES);
    const GenValue *left = gen_variable_operand(g, type, depth);
    if (gen_chance(g, 70))
        return operate(g, opcode, left, gen_integer(g, type, shift_amount(g, bits)));
    const GenValue *amount = gen_variable_operand(g, type, depth);
    if (gen_chance(g, 85))
        amount = plain(g, "and", amount, low_mask(g_bit_storage(bits) - 1));
    return operate(g, opcode, left, amount);
}

// A value with only some low bits that matter, for code that goes by known bits.
static const GenValue *narrowed(Generator *g, Type type, unsigned depth, bool is_signed) {
    unsigned bits = TYPES[type].bits;
    const unsigned widths[] = {8, 16, 24, bits / 2, 1 + gen_below(g, bits)};
    unsigned width = GEN_PICK(g, widths);
    const GenValue *value = gen_variable_operand(g, type, depth);
    if (width >= bits)
        return value;
    if (gen_chance(g, 30))
        return plain(g, is_signed ? "ashr" : "lshr", value, bits - width);
    if (is_signed)
        return plain(g, "ashr", plain(g, "shl", value, bits - width), bits - width);
    return plain(g, "and", value, low_mask(width));
}

const GenValue *gen_divide(Generator *g, Type type, unsigned depth) {
    static const char *const OPCODES[] = {"udiv", "urem", "sdiv", "srem"};
    static const int DIVISORS[] = {2, 3, 4, 5, 7, 8, 10, -2, -3, 13};
    if (TYPES[type].bits > 64)
        return NULL;
    const char *opcode = GEN_PICK(g, OPCODES);
    bool is_signed = opcode[0] == 's', narrow = gen_has(g, FEATURE_IDIOMS) && gen_chance(g, 60);
    const GenValue *left =
        narrow ? narrowed(g, type, depth, is_signed) : gen_variable_operand(g, type, depth);
    if (gen_chance(g, 35))
        return operate(g, opcode, left, gen_integer(g, type, GEN_PICK(g, DIVISORS)));
    Restriction outer = g->restriction;
    g->restriction.defined = true;
    const GenValue *right =
        narrow ? narrowed(g, type, 0, is_signed) : gen_variable_operand(g, type, 0);
    g->restriction = outer;
    if (gen_chance(g, 70) || right->text[0] != '%')
        right = plain(g, "or", right, 1);
    return operate(g, opcode, left, right);
}

const GenValue *gen_resize_to(Generator *g, const GenValue *value, Type type, bool is_signed) {
    if (value->type == type)
        return value;
    if (TYPES[value->type].bits > TYPES[type].bits)
        return gen_emit(g, type, "trunc $t to $T", value, type);
    return gen_emit(g, type, "$s $t to $T", is_signed ? "sext" : "zext", value, type);
}

const GenValue *gen_resize(Generator *g, Type type, unsigned depth) {
    static const Type OTHERS[] = {I1, I8, I16, I32, I32, I64};
    Type element = TYPES[gen_type(g, KINDS_INT)].element;
    if (element == TYPES[type].element)
        element = gen_has(g, FEATURE_WIDTHS) ? RNG_PICK(&g->stream, OTHERS) : I1;
    Type from = type_shaped(element, TYPES[type].count);
    if (from == VOID || from == type)
        return NULL;
    const GenValue *value = gen_variable_operand(g, from, depth);
    if (TYPES[from].bits > TYPES[type].bits)
        return gen_emit(g, type, "trunc $s$t to $T", wrap_flags(g), value, type);
    if (gen_detail_chance(g, 50))
        return gen_emit(g, type, "sext $t to $T", value, type);
    return gen_emit(g, type, "zext $s$t to $T", gen_flag(g, "nneg "), value, type);
}

static const GenValue *compare(Generator *g, const GenValue *left, const GenValue *right) {
    static const char *const PREDICATES[] = {"eq",  "eq",  "ne",  "ult", "ult", "ule",
                                             "ugt", "uge", "slt", "slt", "sle", "sgt"};
    const char *predicate = GEN_PICK(g, PREDICATES);
    return gen_emit(g, type_shaped(I1, TYPES[left->type].count), "icmp $s$s $t, $v",
                    gen_flag(g, "samesign "), predicate, left, right);
}

const GenValue *gen_compare(Generator *g, Type type, unsigned depth) {
    Type compared = type_shaped(TYPES[gen_type(g, KINDS_INT)].element, TYPES[type].count);
    if (compared == VOID)
        compared = type_shaped(I32, TYPES[type].count);
    const GenValue *left = gen_variable_operand(g, compared, depth);
    if (gen_chance(g, 15))
        left = plain(g, "and", left, 1 + gen_detail(g, 7));
    const GenValue *right =
        gen_chance(g, 30) ? gen_constant(g, compared) : gen_operand(g, compared, depth);
    return compare(g, left, right == left ? gen_constant(g, compared) : right);
}

// `form` is from 1 to 6.
static const GenValue *join(Generator *g, const GenValue *left, const GenValue *right,
                            unsigned form) {
    Type type = left->type;
    if (form == 1)
        return gen_emit(g, type, "select $t, $t, $t", left, right, gen_integer(g, type, 0));
    if (form == 2)
        return gen_emit(g, type, "select $t, $t, $t", left, gen_integer(g, type, 1), right);
    return gen_emit(g, type, "$s $t, $v",
                    form == 3   ? "xor"
                    : form == 4 ? "or"
                                : "and",
                    left, right);
}

// Two tests of one value, joined.
const GenValue *gen_range_test(Generator *g, Type type, unsigned depth) {
    static const char *const ORDERS[] = {"ult", "ugt", "slt", "sgt", "ule", "sge", "eq", "ne"};
    const GenValue *value = gen_variable_operand(g, gen_type(g, KIND_INT), depth), *tests[2];
    const char *predicate = GEN_PICK(g, ORDERS);
    for (unsigned i = 0; i < 2; i++) {
        const GenValue *limit = gen_operand(g, value->type, 0);
        tests[i] = gen_emit(g, type, "icmp $s$s $t, $v", gen_flag(g, "samesign "), predicate, value,
                            limit);
        if (gen_chance(g, 50))
            predicate = GEN_PICK(g, ORDERS);
    }
    return join(g, tests[0], tests[1], 1 + gen_detail(g, 5));
}

// An earlier expression's operands, put together in another way.
const GenValue *gen_regroup(Generator *g, Type type, unsigned depth) {
    bool widens = type == I64 && gen_chance(g, 30), is_signed = gen_chance(g, 70);
    const GenValue *earlier = gen_computed(g, widens ? I32 : type, NULL);
    if (!earlier || !strstr("add sub mul and or xor", earlier->opcode))
        return NULL;
    bool swaps = gen_chance(g, 30);
    const GenValue *left =
        gen_resize_to(g, swaps ? earlier->right : earlier->left, type, is_signed);
    const GenValue *right =
        gen_resize_to(g, swaps ? earlier->left : earlier->right, type, is_signed);
    if (!widens) {
        const char *inner = gen_chance(g, 70) ? earlier->opcode : "add";
        left = operate(g, inner, left, gen_operand(g, type, depth));
    }
    return operate(g, earlier->opcode, left, right);
}

const GenValue *gen_logic(Generator *g, Type type, unsigned depth) {
    const GenValue *left = gen_variable_operand(g, type, depth + 1);
    unsigned form = gen_detail(g, 7);
    if (form == 0)
        return plain(g, "xor", left, 1);
    return join(g, left, gen_variable_operand(g, type, depth + 1), form);
}

const GenValue *gen_intrinsic(Generator *g, Type type, unsigned depth) {
    static const struct {
        const char *name;
        unsigned operands;
        bool has_poison_flag;
    } INTRINSICS[] = {
        {"smin", 2, false},     {"smax", 2, false},       {"umin", 2, false},
        {"umax", 2, false},     {"abs", 1, true},         {"ctlz", 1, true},
        {"cttz", 1, true},      {"ctpop", 1, false},      {"bswap", 1, false},
        {"fshl", 3, false},     {"fshr", 3, false},       {"uadd.sat", 2, false},
        {"usub.sat", 2, false}, {"bitreverse", 1, false}, {"sadd.sat", 2, false},
        {"ssub.sat", 2, false},
    };
    unsigned index = (RNG_PICK(&g->stream, g->operators) >> 8) % G_N_ELEMENTS(INTRINSICS);
    if (!strcmp(INTRINSICS[index].name, "bswap") && TYPES[type].bits % 16)
        return NULL;
    Call call = {.name = gen_format(g, "llvm.$s.$m", INTRINSICS[index].name, type), .result = type};
    for (unsigned i = 0; i < INTRINSICS[index].operands; i++)
        call.arguments[i] = i ? gen_operand(g, type, depth) : gen_variable_operand(g, type, depth);
    if (INTRINSICS[index].has_poison_flag)
        call.arguments[1] = gen_integer(g, I1, gen_detail_chance(g, g->flag_percent));
    return gen_call(g, call);
}

// Either half of a checked operation, at times beside the unchecked one.
const GenValue *gen_overflow(Generator *g, Type type, unsigned depth) {
    static const char *const OPCODES[] = {"add", "add", "sub", "mul"};
    Type operands = type == I1 ? gen_type(g, KIND_INT) : type;
    if (TYPES[operands].bits > 64)
        return NULL;
    const char *opcode = GEN_PICK(g, OPCODES);
    const char *sign = gen_detail_chance(g, 50) ? "s" : "u";
    const char *name =
        gen_format(g, "{ $T, i1 } @llvm.$s$s.with.overflow.$m", operands, sign, opcode, operands);
    const GenValue *left = gen_variable_operand(g, operands, depth);
    const GenValue *right = gen_operand(g, operands, depth);
    gen_declare(g, gen_format(g, "declare $s($T, $T)", name, operands, operands));
    if (gen_has(g, FEATURE_ECHOES) && gen_chance(g, 30))
        operate(g, opcode, left, right);
    const GenValue *both = gen_emit(g, VOID, "call $s($t, $t)", name, left, right);
    const GenValue *sum = gen_emit(g, operands, "extractvalue { $T, i1 } $v, 0", operands, both);
    const GenValue *flag = gen_emit(g, I1, "extractvalue { $T, i1 } $v, 1", operands, both);
    return type == I1 ? flag : sum;
}

const GenValue *gen_bit_field(Generator *g, Type type, unsigned depth) {
    static const char *const BITWISE[] = {"and", "or", "xor"};
    unsigned bits = TYPES[type].bits, amount = shift_amount(g, bits), form = gen_below(g, 6);
    if (form == 0)
        return narrowed(g, type, depth, gen_chance(g, 50));
    const GenValue *value = gen_variable_operand(g, type, depth);
    if (form == 1)
        return plain(g, "and", plain(g, "lshr", value, amount), low_mask(shift_amount(g, bits)));
    if (form == 2)
        return plain(g, "ashr", plain(g, "shl", value, amount), shift_amount(g, bits));
    const GenValue *other = gen_variable_operand(g, type, depth);
    if (form == 3) {
        const GenValue *high = plain(g, "shl", value, amount);
        return operate(g, "or", high, plain(g, "lshr", other, (bits - amount) % bits));
    }
    // A random function of three values, bit by bit.
    const GenValue *terms[8] = {value, other, gen_operand(g, type, 0)};
    unsigned count = 3;
    for (unsigned end = 5 + gen_below(g, 4); count < end; count++) {
        const GenValue *left = terms[count - 1 - gen_below(g, 2)];
        const GenValue *right =
            gen_chance(g, 20) ? gen_integer(g, type, -1) : terms[gen_below(g, count)];
        terms[count] = gen_emit(g, type, "$s $t, $v", GEN_PICK(g, BITWISE), left, right);
    }
    return terms[count - 1];
}

// Bytes or halves of several values, moved and put together.
const GenValue *gen_bytes(Generator *g, Type type, unsigned depth) {
    static const char *const SHIFTS[] = {"shl", "lshr", "ashr"};
    unsigned bytes = MIN(TYPES[type].bits / 8, 8);
    if (bytes < 2)
        return NULL;
    const GenValue *result = NULL;
    uint64_t free_bits = ~UINT64_C(0);
    for (unsigned parts = 2 + gen_below(g, 2); parts; parts--) {
        const GenValue *part = gen_variable_operand(g, type, depth / 2);
        unsigned distance = 8 * gen_detail(g, bytes);
        if (distance)
            part = plain(g, GEN_PICK(g, SHIFTS), part, distance);
        uint64_t mask = gen_chance(g, 60) ? 0xff : 0xffff;
        mask = parts == 1 && gen_chance(g, 50) ? free_bits : mask << 8 * gen_detail(g, bytes);
        part = plain(g, "and", part, (int64_t)(mask & free_bits));
        free_bits &= ~mask;
        result = result ? operate(g, "or", result, part) : part;
    }
    return result;
}

// A product of narrow values, or part of a product in twice the width, at times with a sum.
const GenValue *gen_wide_multiply(Generator *g, Type type, unsigned depth) {
    Type element = TYPES[type].element;
    Type wide =
        element >= I8 && element <= I32 ? type_shaped(element + 1, TYPES[type].count) : VOID;
    bool is_signed = gen_chance(g, 50), widens = wide != VOID && gen_chance(g, 50);
    const GenValue *factors[2];
    for (unsigned i = 0; i < 2; i++) {
        factors[i] = narrowed(g, type, depth / 2, is_signed != gen_detail_chance(g, 10));
        if (widens)
            factors[i] = gen_resize_to(g, factors[i], wide, is_signed);
    }
    const GenValue *product = operate(g, "mul", factors[0], factors[1]);
    if (widens)
        product = gen_resize_to(g, plain(g, "lshr", product, TYPES[type].bits), type, false);
    return gen_chance(g, 50) ? operate(g, "add", product, gen_operand(g, type, depth)) : product;
}

const GenValue *gen_carry(Generator *g, Type type, unsigned depth) {
    const GenValue *left = gen_variable_operand(g, type, depth);
    const GenValue *right = gen_operand(g, type, depth);
    const GenValue *sum = operate(g, gen_chance(g, 70) ? "add" : "sub", left, right);
    Type bools = type_shaped(I1, TYPES[type].count);
    const GenValue *carry = gen_chance(g, 50) ? gen_emit(g, bools, "icmp ult $t, $v", sum, left)
                                              : gen_variable_operand(g, bools, 1);
    carry = gen_resize_to(g, carry, type, gen_detail_chance(g, 25));
    const GenValue *base = gen_chance(g, 50) ? sum : gen_operand(g, type, depth);
    return operate(g, gen_chance(g, 70) ? "add" : "sub", base, carry);
}

// A select between the values that it compares.
const GenValue *gen_clamp(Generator *g, Type type, unsigned depth) {
    const GenValue *value = gen_variable_operand(g, type, depth);
    for (unsigned sides = 1 + gen_below(g, 2); sides; sides--) {
        const GenValue *limit = gen_operand(g, type, 0);
        const GenValue *beyond = compare(g, value, limit);
        const GenValue *other = gen_chance(g, 70) ? limit : gen_operand(g, type, 1);
        value = gen_emit(g, type, "select $t, $t, $t", beyond, other, value);
    }
    return value;
}
