// The rules that build vectors and aggregates, and take them apart.
#include "fuzz/gen/generator.h"

static const GenValue *element_index(Generator *g, Type vector) {
    unsigned count = TYPES[vector].count;
    return gen_chance(g, 20) ? gen_small(g, count - 1) : gen_integer(g, I32, gen_detail(g, count));
}

static const GenValue *extract_from(Generator *g, const GenValue *whole) {
    const TypeInfo *info = &TYPES[whole->type];
    if (info->kind == KIND_AGGREGATE)
        return gen_emit(g, info->element, "extractvalue $t, $d", whole, gen_detail(g, info->count));
    return gen_emit(g, info->element, "extractelement $t, $t", whole,
                    element_index(g, whole->type));
}

const GenValue *gen_extract(Generator *g, Type type, unsigned depth) {
    Type from = gen_type(g, KINDS_VECTOR | KIND_AGGREGATE);
    if (from == I32 || TYPES[from].element != type)
        return NULL;
    return extract_from(g, gen_variable_operand(g, from, depth));
}

const GenValue *gen_insert_into(Generator *g, const GenValue *whole, const GenValue *element) {
    Type type = whole->type;
    if (TYPES[type].kind == KIND_AGGREGATE)
        return gen_emit(g, type, "insertvalue $t, $t, $d", whole, element,
                        gen_detail(g, TYPES[type].count));
    return gen_emit(g, type, "insertelement $t, $t, $t", whole, element, element_index(g, type));
}

const GenValue *gen_insert(Generator *g, Type type, unsigned depth) {
    bool partial = gen_has(g, FEATURE_UNDEF) && !g->restriction.defined && gen_chance(g, 25);
    const GenValue *whole = partial ? gen_undef(g, type) : gen_operand(g, type, depth);
    return gen_insert_into(g, whole, gen_variable_operand(g, TYPES[type].element, depth));
}

const GenValue *gen_shuffle(Generator *g, Type type, unsigned depth) {
    Type from = gen_type(g, KINDS_VECTOR);
    if (from == I32 || TYPES[from].element != TYPES[type].element)
        from = type;
    const GenValue *left = gen_variable_operand(g, from, depth);
    const GenValue *right = gen_operand(g, from, depth);
    const char *mask = "";
    for (unsigned i = 0; i < TYPES[type].count; i++)
        mask =
            gen_format(g, "$s$si32 $d", mask, i ? ", " : "", gen_detail(g, 2 * TYPES[from].count));
    return gen_emit(g, type, "shufflevector $t, $t, <$d x i32> <$s>", left, right,
                    TYPES[type].count, mask);
}

const GenValue *gen_vector_reduce(Generator *g, Type type, unsigned depth) {
    static const char *const OPERATIONS[] = {"add", "and", "or", "xor", "umax", "smin"};
    Type from = gen_type(g, KIND_INTS);
    if (from == I32 || TYPES[from].element != type)
        return NULL;
    const char *name = gen_format(g, "llvm.vector.reduce.$s.$m", GEN_PICK(g, OPERATIONS), from);
    return gen_call(g, (Call){name, type, {gen_variable_operand(g, from, depth)}, NULL, false});
}
