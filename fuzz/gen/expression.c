// Chooses among the rules for expressions, and holds those that fit any type.
#include "fuzz/gen/generator.h"

static const GenValue *call_rule(Generator *g, Type type, unsigned depth) {
    static const char *const CALLEES[][2] = {
        {"opaque", ""},
        {"pure", " nounwind willreturn memory(none)"},
        {"reads", " nounwind willreturn memory(read)"},
        {"may_halt", " nounwind memory(none)"},
        {"anywhere", " nounwind willreturn speculatable memory(none)"},
    };
    const char *const *callee = RNG_PICK(&g->stream, CALLEES);
    const GenValue *argument = gen_operand(g, gen_type(g, KINDS_ANY), depth);
    const char *name = gen_format(g, "$s.$m.$m", callee[0], type, argument->type);
    GenValue *result = gen_call(g, (Call){name, type, {argument}, callee[1], false});
    result->divergent = gen_is_gpu(g);
    return result;
}

static const GenValue *expensive(Generator *g, Type type) {
    unsigned form = gen_below(g, 3);
    if (form == 0 && gen_has(g, FEATURE_MEMORY))
        return gen_load(g, type, 0);
    return form == 1 && gen_has(g, FEATURE_CALLS) ? call_rule(g, type, 0) : gen_divide(g, type, 0);
}

static const GenValue *select_rule(Generator *g, Type type, unsigned depth) {
    bool by_element = TYPES[type].kind & KINDS_VECTOR && gen_chance(g, 50);
    Type bools = by_element ? type_shaped(I1, TYPES[type].count) : I1;
    const GenValue *condition = gen_chance(g, 60) ? gen_compare(g, bools, depth)
                                                  : gen_variable_operand(g, bools, depth + 1);
    const GenValue *arms[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        if (TYPES[type].kind == KIND_INT && gen_chance(g, gen_has(g, FEATURE_DIVISION) ? 50 : 10))
            arms[i] = expensive(g, type);
        if (!arms[i])
            arms[i] = gen_operand(g, type, depth);
    }
    return gen_emit(g, type, "select $t, $t, $t", condition, arms[0], arms[1]);
}

static const GenValue *freeze_rule(Generator *g, Type type, unsigned depth) {
    Restriction outer = g->restriction;
    g->restriction.defined = false;
    GenValue *frozen = gen_emit(g, type, "freeze $t", gen_variable_operand(g, type, depth + 1));
    g->restriction = outer;
    frozen->maybe_undef = false;
    return frozen;
}

static const GenValue *bitcast_rule(Generator *g, Type type, unsigned depth) {
    Type from = gen_type(g, KINDS_INT | KINDS_FLOAT);
    if (from == type ||
        TYPES[from].bits * TYPES[from].count != TYPES[type].bits * TYPES[type].count)
        return NULL;
    return gen_emit(g, type, "bitcast $t to $T", gen_variable_operand(g, from, depth), type);
}

static const struct {
    Producer *produce;
    unsigned kinds;
    uint32_t needs;
    unsigned weight;
    uint32_t topic;
} RULES[] = {
    {gen_binary, KINDS_INT, 0, 10, 0},
    {gen_shift, KINDS_INT, 0, 2, 0},
    {gen_divide, KINDS_INT, FEATURE_DIVISION, 3, 0},
    {gen_resize, KINDS_INT, 0, 3, 0},
    {gen_resize, KIND_BOOL, FEATURE_WIDTHS, 1, 0},
    {gen_compare, KINDS_BOOL, 0, 12, 0},
    {gen_range_test, KIND_BOOL, 0, 2, 0},
    {gen_regroup, KINDS_INT, FEATURE_ECHOES, 4, 0},
    {gen_workitem, KIND_INT, 0, 1, 0},
    {gen_logic, KINDS_BOOL, 0, 2, 0},
    {gen_intrinsic, KINDS_INT, FEATURE_INTRINSICS, 4, 0},
    {gen_overflow, KIND_INT | KIND_BOOL, FEATURE_INTRINSICS, 1, 0},
    {gen_bit_field, KINDS_INT, FEATURE_IDIOMS, 4, 0},
    {gen_bytes, KINDS_INT, FEATURE_IDIOMS, 2, 0},
    {gen_wide_multiply, KINDS_INT, FEATURE_IDIOMS, 2, 0},
    {gen_carry, KINDS_INT, FEATURE_IDIOMS, 2, 0},
    {gen_clamp, KINDS_INT, FEATURE_SELECTS, 1, 0},
    {select_rule, KINDS_ANY & ~KIND_BOOL, FEATURE_SELECTS, 5, 0},
    {freeze_rule, KINDS_ANY, FEATURE_FREEZE, 2, 0},
    {call_rule, KINDS_ANY, FEATURE_CALLS, 2, 0},
    {gen_load, KINDS_ANY & ~KINDS_BOOL, FEATURE_MEMORY, 7, 0},
    {gen_pointer, KIND_POINTER, 0, 20, 0},
    {gen_pointer_compare, KIND_BOOL, FEATURE_POINTERS | FEATURE_MEMORY, 3, 0},
    {gen_float_binary, KINDS_FLOAT, 0, 10, 0},
    {gen_float_intrinsic, KINDS_FLOAT, FEATURE_INTRINSICS, 5, 0},
    {gen_float_compare, KIND_BOOL, FEATURE_FLOATS, 6, 0},
    {gen_float_cast, KIND_INT | KIND_FLOAT, FEATURE_FLOATS, 3, 0},
    {bitcast_rule, KINDS_INT | KINDS_FLOAT, 0, 2, 0},
    {gen_extract, KIND_INT | KIND_FLOAT, 0, 8, 0},
    {gen_insert, KIND_INTS | KIND_FLOATS | KIND_AGGREGATE, 0, 5, 0},
    {gen_shuffle, KIND_INTS | KIND_FLOATS, 0, 3, 0},
    {gen_vector_reduce, KIND_INT, FEATURE_VECTORS | FEATURE_INTRINSICS, 1, 0},
    {gen_cross_lane, KIND_INT | KIND_BOOL, FEATURE_CROSS_LANE, 5, 0},
    {select_rule, KIND_INT, 0, 30, TOPIC_SELECTS},
    {gen_gpu_math, KINDS_INT | KINDS_FLOAT | KIND_BOOL, 0, 16, TOPIC_GPU_MATH},
    {gen_dpp, KINDS_INT | KINDS_FLOAT, 0, 7, TOPIC_LANES},
    {gen_buffer_load, KINDS_INT | KINDS_FLOAT, 0, 12, TOPIC_BUFFERS},
    {gen_callee_result, KINDS_INT | KINDS_FLOAT | KIND_BOOL, 0, 6, TOPIC_CALLEES},
};
G_STATIC_ASSERT(G_N_ELEMENTS(RULES) <= MAX_RULES);

void gen_draw_expression_weights(Generator *g) {
    static const unsigned SCALES[] = {0, 1, 1, 1, 4};
    for (unsigned i = 0; i < G_N_ELEMENTS(RULES); i++) {
        if (RULES[i].topic & ~g->topics)
            continue;
        unsigned scale = RNG_PICK(&g->stream, SCALES);
        if (RULES[i].weight >= 5)
            scale = MAX(scale, 1);
        if (RULES[i].needs & g->stressed)
            scale += 2;
        g->expression_weights[i] = gen_has(g, RULES[i].needs) ? RULES[i].weight * scale : 0;
    }
}

void gen_forbid_memory(Generator *g) {
    for (unsigned i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (RULES[i].needs & (FEATURE_MEMORY | FEATURE_CALLS | FEATURE_ECHOES) ||
            RULES[i].topic & (TOPIC_BUFFERS | TOPIC_CALLEES))
            g->expression_weights[i] = 0;
}

static const GenValue *apply_rule(Generator *g, Type type, unsigned depth) {
    unsigned weights[G_N_ELEMENTS(RULES)];
    for (unsigned i = 0; i < G_N_ELEMENTS(RULES); i++)
        weights[i] = RULES[i].kinds & TYPES[type].kind ? g->expression_weights[i] : 0;
    for (;;) {
        unsigned rule = gen_weighted(g, weights, G_N_ELEMENTS(RULES));
        if (rule == G_N_ELEMENTS(RULES))
            return gen_constant(g, type);
        const GenValue *value = RULES[rule].produce(g, type, depth ? depth - 1 : 0);
        if (value)
            return value;
        weights[rule] = 0;
    }
}

const GenValue *gen_expression(Generator *g, Type type, unsigned depth) {
    bool echoes = gen_has(g, FEATURE_ECHOES) && gen_chance(g, 25);
    const Recipe *recipe = echoes ? gen_find_recipe(g, type) : NULL;
    if (recipe)
        return gen_replay(g, apply_rule, *recipe);
    return gen_record(g, apply_rule, type, depth);
}

static const GenValue *to_integer(Generator *g, const GenValue *value) {
    const TypeInfo *info = &TYPES[value->type];
    if (info->kind & (KIND_INT | KIND_BOOL))
        return value;
    if (info->kind == KIND_POINTER)
        return gen_emit(g, I64, "ptrtoint $t to i64", value);
    if (info->kind == KIND_FLOAT) {
        Type bits = I16 + (value->type - F16);
        return gen_emit(g, bits, "bitcast $t to $T", value, bits);
    }
    const GenValue *folded = NULL;
    for (unsigned i = 0; i < info->count; i++) {
        const char *format =
            info->kind == KIND_AGGREGATE ? "extractvalue $t, $d" : "extractelement $t, i32 $d";
        const GenValue *element = to_integer(g, gen_emit(g, info->element, format, value, i));
        folded = i ? gen_emit(g, element->type, "sub $t, $v", element, folded) : element;
    }
    return folded;
}

const GenValue *gen_convert(Generator *g, const GenValue *value, Type type) {
    const TypeInfo *info = &TYPES[type];
    if (value->type == type)
        return value;
    if (info->count > 1) {
        const GenValue *element = gen_convert(g, value, info->element);
        return gen_insert_into(g, gen_constant(g, type), element);
    }
    value = to_integer(g, value);
    if (info->kind == KIND_FLOAT) {
        value = gen_resize_to(g, value, I16 + (type - F16), false);
        return gen_emit(g, type, "bitcast $t to $T", value, type);
    }
    return gen_resize_to(g, value, type, gen_chance(g, 50));
}

static const GenValue *leaf(Generator *g, Type type) {
    const GenValue *value = gen_existing(g, type);
    if (value || TYPES[type].kind == KIND_POINTER)
        return value ? value : gen_constant(g, type);
    value = gen_existing(g, gen_type(g, KIND_INT));
    if (!value)
        value = gen_existing(g, I32);
    if (value && type == I1)
        return gen_emit(g, I1, "icmp slt $t, $v", value, gen_constant(g, value->type));
    return value ? gen_convert(g, value, type) : gen_constant(g, type);
}

const GenValue *gen_variable_operand(Generator *g, Type type, unsigned depth) {
    Rng own = {rng_next(&g->stream)}, outer = g->stream;
    g->stream = own;
    // A condition rule passes its depth on undiminished, so this chance must end the recursion.
    bool computes = depth && gen_chance(g, 50);
    const GenValue *value = computes ? gen_expression(g, type, depth) : leaf(g, type);
    g->stream = outer;
    return value;
}

const GenValue *gen_operand(Generator *g, Type type, unsigned depth) {
    if (TYPES[type].kind != KIND_POINTER && gen_chance(g, g->constant_percent))
        return gen_constant(g, type);
    return gen_variable_operand(g, type, depth);
}

static Restriction restrict_to_defined(Generator *g) {
    Restriction outer = g->restriction;
    g->restriction.defined = true;
    g->restriction.uniform |= gen_is_gpu(g) && gen_chance(g, 20);
    return outer;
}

const GenValue *gen_defined_operand(Generator *g, Type type, unsigned depth) {
    Restriction outer = g->restriction;
    g->restriction.defined = true;
    const GenValue *value = gen_variable_operand(g, type, depth);
    g->restriction = outer;
    return value;
}

// A test of one bit, on which lanes do part, unlike on most comparisons with a constant.
static const GenValue *divergent_test(Generator *g) {
    for (unsigned tries = 3; tries; tries--) {
        const GenValue *value = gen_existing(g, I32);
        if (value && value->divergent)
            return gen_emit(g, I1, "icmp eq $t, 0",
                            gen_emit(g, I32, "and $t, $d", value, 1 << gen_detail(g, 3)));
    }
    return NULL;
}

const GenValue *gen_condition(Generator *g) {
    Restriction outer = restrict_to_defined(g);
    bool diverges = gen_is_gpu(g) && !g->restriction.uniform && gen_chance(g, 60);
    const GenValue *condition = gen_chance(g, 30) ? gen_existing(g, I1) : NULL;
    if (!condition && diverges)
        condition = divergent_test(g);
    if (!condition)
        condition = gen_expression(g, I1, 1 + gen_below(g, g->expression_depth));
    g->restriction = outer;
    return condition;
}

const GenValue *gen_small(Generator *g, unsigned mask) {
    Restriction outer = restrict_to_defined(g);
    const GenValue *value = gen_variable_operand(g, I32, 0);
    g->restriction = outer;
    return gen_emit(g, I32, "and $t, $d", value, mask);
}
