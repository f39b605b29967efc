// Like statements on adjacent elements of arrays. Each draws from the same stream, with a few
// details changed.
#include "fuzz/gen/generator.h"

#include <string.h>

Type gen_element_type(Generator *g) {
    Type type = gen_type(g, KIND_INT | KIND_FLOAT);
    return type >= I5 && type <= I128 ? I32 : type;
}

const GenValue *gen_element_function(Generator *g, Type type, const GenValue *older) {
    static const char *const INTEGERS[] = {"add", "sub", "xor", "mul", "or"};
    static const char *const FLOATS[] = {"fadd", "fsub", "fmul"};
    // The variables, recipes and other memory would make each copy differ.
    Scope scope = g->scope;
    uint8_t weights[MAX_RULES];
    uint32_t features = g->features;
    memcpy(weights, g->expression_weights, sizeof weights);
    memset(g->scope.slots, 0, sizeof g->scope.slots);
    g->features &= ~(FEATURE_ECHOES | FEATURE_MEMORY);
    gen_forbid_memory(g);
    const GenValue *result = gen_operand(g, type, g->expression_depth);
    for (const GenValue *value = scope.pool; value != older; value = value->previous) {
        if (value->first_use || !(TYPES[value->type].kind & (KIND_INT | KIND_FLOAT)))
            continue;
        const char *opcode =
            TYPES[type].kind == KIND_FLOAT ? GEN_PICK(g, FLOATS) : GEN_PICK(g, INTEGERS);
        result = gen_emit(g, type, "$s $t, $v", opcode, gen_convert(g, value, type), result);
    }
    memcpy(g->expression_weights, weights, sizeof weights);
    memcpy(g->scope.slots, scope.slots, sizeof scope.slots);
    g->features = features;
    return result;
}

static const GenValue *element(Generator *g, unsigned array, Type type, unsigned index) {
    const GenValue *base = g->arrays[array];
    return gen_emit(g, VOID, "getelementptr inbounds $T, $t, i64 $d", type, base, index);
}

typedef struct {
    unsigned array, first, order; // element i is first + (i ^ order)
    Type type;
} Run;

static Run draw_run(Generator *g, unsigned array, Type type, unsigned count) {
    Run run = {.array = array, .type = type, .first = gen_below(g, 5)};
    run.order = gen_chance(g, 75) ? 0 : gen_below(g, count);
    return run;
}

static const GenValue *compute_element(Generator *g, const Run *inputs, unsigned count, Type type,
                                       unsigned index) {
    const GenValue *older = g->scope.pool;
    for (const Run *run = inputs; run < inputs + count; run++)
        gen_emit(g, run->type, "load $T, $T $v", run->type, g->arrays[0]->type,
                 element(g, run->array, run->type, run->first + (index ^ run->order)))
            ->divergent = gen_is_gpu(g);
    const GenValue *result = gen_element_function(g, type, older);
    g->scope.pool = older;
    return result;
}

void gen_adjacent_statements(Generator *g) {
    static const char *const REDUCTIONS[] = {"add", "add", "xor", "or", "and", "mul"};
    Type type = gen_element_type(g);
    unsigned count = type_bytes(type) < 4 || gen_chance(g, 20) ? 8
                     : gen_chance(g, 80)                       ? 4
                                                               : 2,
             input_count = 1 + gen_below(g, 2);
    Run inputs[2], output = draw_run(g, gen_chance(g, 85) ? 0 : 1, type, count);
    for (unsigned i = 0; i < input_count; i++)
        inputs[i] = draw_run(g, 1 + i, gen_chance(g, 75) ? type : gen_element_type(g), count);
    const char *reduction =
        TYPES[type].kind == KIND_INT && gen_chance(g, 25) ? GEN_PICK(g, REDUCTIONS) : NULL;
    unsigned outer_twist = g->twist_percent, twist = gen_twist_percent(g),
             outer_depth = g->expression_depth;
    Rng shared = {rng_next(&g->stream)}, outer = g->stream;
    g->expression_depth = MIN(outer_depth, count == 8 ? 1 : 2);
    const GenValue *total = NULL;
    for (unsigned i = 0; i < count; i++) {
        g->stream = shared;
        g->twist_percent = i ? twist : outer_twist;
        const GenValue *value = compute_element(g, inputs, input_count, type, i);
        const GenValue *pool = g->scope.pool;
        if (reduction)
            total = total ? gen_emit(g, type, "$s $t, $v", reduction, total, value) : value;
        if (!reduction || i + 1 == count)
            gen_line(g, "store $t, $T $v", reduction ? total : value, g->arrays[0]->type,
                     element(g, output.array, type, output.first + (i ^ output.order)));
        g->scope.pool = pool;
    }
    g->stream = outer;
    g->twist_percent = outer_twist;
    g->expression_depth = outer_depth;
}
