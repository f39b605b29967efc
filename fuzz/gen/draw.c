// Draws types, constants and operands, and replays earlier draws.
#include "fuzz/gen/generator.h"

#include <limits.h>

const TypeInfo TYPES[VOID + 1] = {
    [I1] = {"i1", "i1", KIND_BOOL, 1, 1, I1, 0},
    [I8] = {"i8", "i8", KIND_INT, 8, 1, I8, FEATURE_WIDTHS},
    [I16] = {"i16", "i16", KIND_INT, 16, 1, I16, FEATURE_WIDTHS},
    [I32] = {"i32", "i32", KIND_INT, 32, 1, I32, 0},
    [I64] = {"i64", "i64", KIND_INT, 64, 1, I64, FEATURE_WIDTHS},
    [I5] = {"i5", "i5", KIND_INT, 5, 1, I5, FEATURE_ODD_WIDTHS},
    [I24] = {"i24", "i24", KIND_INT, 24, 1, I24, FEATURE_ODD_WIDTHS},
    [I48] = {"i48", "i48", KIND_INT, 48, 1, I48, FEATURE_ODD_WIDTHS},
    [I128] = {"i128", "i128", KIND_INT, 128, 1, I128, FEATURE_ODD_WIDTHS},
    [F16] = {"half", "f16", KIND_FLOAT, 16, 1, F16, FEATURE_FLOATS},
    [F32] = {"float", "f32", KIND_FLOAT, 32, 1, F32, FEATURE_FLOATS},
    [F64] = {"double", "f64", KIND_FLOAT, 64, 1, F64, FEATURE_FLOATS},
    [V2I1] = {"<2 x i1>", "v2i1", KIND_BOOLS, 1, 2, I1, FEATURE_VECTORS},
    [V4I1] = {"<4 x i1>", "v4i1", KIND_BOOLS, 1, 4, I1, FEATURE_VECTORS},
    [V2I8] = {"<2 x i8>", "v2i8", KIND_INTS, 8, 2, I8, FEATURE_VECTORS},
    [V4I8] = {"<4 x i8>", "v4i8", KIND_INTS, 8, 4, I8, FEATURE_VECTORS},
    [V2I16] = {"<2 x i16>", "v2i16", KIND_INTS, 16, 2, I16, FEATURE_VECTORS},
    [V4I16] = {"<4 x i16>", "v4i16", KIND_INTS, 16, 4, I16, FEATURE_VECTORS},
    [V2I32] = {"<2 x i32>", "v2i32", KIND_INTS, 32, 2, I32, FEATURE_VECTORS},
    [V4I32] = {"<4 x i32>", "v4i32", KIND_INTS, 32, 4, I32, FEATURE_VECTORS},
    [V2I64] = {"<2 x i64>", "v2i64", KIND_INTS, 64, 2, I64, FEATURE_VECTORS},
    [V2F16] = {"<2 x half>", "v2f16", KIND_FLOATS, 16, 2, F16, FEATURE_VECTORS | FEATURE_FLOATS},
    [V2F32] = {"<2 x float>", "v2f32", KIND_FLOATS, 32, 2, F32, FEATURE_VECTORS | FEATURE_FLOATS},
    [PAIR] = {"{ i32, i32 }", "pair", KIND_AGGREGATE, 32, 2, I32, FEATURE_AGGREGATES},
    [ARRAY] = {"[2 x i16]", "array", KIND_AGGREGATE, 16, 2, I16, FEATURE_AGGREGATES},
    [PTR] = {"ptr", "p0", KIND_POINTER, 64, 1, PTR, FEATURE_POINTERS | FEATURE_MEMORY},
    [PTR_GLOBAL] = {"ptr addrspace(1)", "p1", KIND_POINTER, 64, 1, PTR_GLOBAL, 0},
    [PTR_LDS] = {"ptr addrspace(3)", "p3", KIND_POINTER, 32, 1, PTR_LDS, 0},
    [PTR_PRIVATE] = {"ptr addrspace(5)", "p5", KIND_POINTER, 32, 1, PTR_PRIVATE, 0},
    [VOID] = {"void", "void", 0, 0, 0, VOID, 0},
};

unsigned gen_detail(Generator *g, unsigned bound) {
    unsigned choice = gen_below(g, bound);
    bool twisted = g->twist_percent && rng_percent(&g->twists, g->twist_percent);
    return twisted ? rng_below(&g->twists, bound) : choice;
}

bool gen_detail_chance(Generator *g, unsigned percent) {
    bool choice = gen_chance(g, percent);
    return choice != (percent && g->twist_percent && rng_percent(&g->twists, g->twist_percent));
}

const char *gen_flag(Generator *g, const char *text) {
    return gen_detail_chance(g, g->flag_percent) ? text : "";
}

bool gen_wants_attribute(Generator *g) {
    return gen_detail_chance(g, g->attribute_percent);
}

unsigned gen_weighted(Generator *g, const unsigned *weights, unsigned count) {
    unsigned total = 0, index = 0;
    for (unsigned i = 0; i < count; i++)
        total += weights[i];
    for (unsigned rest = gen_below(g, total); index < count && rest >= weights[index]; index++)
        rest -= weights[index];
    return index;
}

static uint64_t draw_number(Generator *g) {
    static const unsigned EDGES[] = {7, 8, 15, 16, 23, 24, 31, 32, 63};
    unsigned bit = gen_chance(g, 60) ? RNG_PICK(&g->stream, EDGES) : gen_below(g, 33);
    switch (gen_below(g, 10)) {
    case 0:
        return UINT64_C(1) << bit;
    case 1:
        return (UINT64_C(1) << bit) - 1;
    case 2:
        return -(UINT64_C(1) << bit);
    case 3:
        return rng_next(&g->stream);
    case 4:
        return -(uint64_t)gen_below(g, 9);
    case 5:
        return gen_below(g, 200);
    default:
        return gen_below(g, 9);
    }
}

// Few types, constants and operators in a program make its expressions meet.
void gen_draw_palettes(Generator *g) {
    unsigned weights[PTR + 1];
    for (Type type = 0; type <= PTR; type++) {
        Kind kind = TYPES[type].kind;
        unsigned weight = type == PTR ? 12 : kind & KINDS_VECTOR ? 2 : 4;
        if (TYPES[type].needs & g->stressed & ~FEATURE_WIDTHS)
            weight *= 2;
        if ((gen_has_topic(g, TOPIC_PACKED) && TYPES[type].bits == 16 && kind != KIND_AGGREGATE) ||
            (gen_has_topic(g, TOPIC_FAST_MATH) && kind & KINDS_FLOAT))
            weight *= 8;
        weights[type] = gen_has(g, TYPES[type].needs) && kind != KIND_BOOLS ? weight : 0;
    }
    weights[I1] = 1;
    weights[I32] = 8;
    for (unsigned i = 0; i < PALETTE; i++) {
        bool repeats = i && gen_chance(g, 30);
        g->types[i] = repeats ? g->types[0] : gen_weighted(g, weights, PTR + 1);
        g->constants[i] = draw_number(g);
        g->operators[i] = (uint32_t)rng_next(&g->stream);
    }
}

Type gen_type(Generator *g, unsigned kinds) {
    unsigned start = gen_below(g, PALETTE);
    for (unsigned i = 0; i < PALETTE; i++)
        if (TYPES[g->types[(start + i) % PALETTE]].kind & kinds)
            return g->types[(start + i) % PALETTE];
    return I32;
}

Type type_shaped(Type element, unsigned count) {
    for (Type type = 0; type < PAIR; type++)
        if (TYPES[type].element == element && TYPES[type].count == count)
            return type;
    return VOID;
}

unsigned type_bytes(Type type) {
    return (TYPES[type].bits * TYPES[type].count + 7) / 8;
}

static const char *integer_text(Generator *g, Type type, uint64_t number) {
    if (type == I1)
        return number & 1 ? "true" : "false";
    unsigned spare = 64 - MIN(TYPES[type].bits, 64);
    char text[24];
    g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT, (int64_t)(number << spare) >> spare);
    return gen_format(g, "$s", text);
}

static const GenValue *compose(Generator *g, Type type, const char *const *elements) {
    const TypeInfo *info = &TYPES[type];
    if (info->count == 1)
        return gen_new_value(g, type, elements[0]);
    const char *list = gen_format(g, "$T $s", info->element, elements[0]);
    for (unsigned i = 1; i < info->count; i++)
        list = gen_format(g, "$s, $T $s", list, info->element, elements[i]);
    const char *format = type == PAIR ? "{ $s }" : type == ARRAY ? "[$s]" : "<$s>";
    return gen_new_value(g, type, gen_format(g, format, list));
}

const GenValue *gen_integer(Generator *g, Type type, int64_t number) {
    const char *text = integer_text(g, TYPES[type].element, number);
    return compose(g, type, (const char *[]){text, text, text, text});
}

static const char *scalar_text(Generator *g, Type type) {
    // Exact in every format.
    static const char *const FLOATS[] = {"0.0", "-0.0", "1.0",  "-1.0",  "0.5",
                                         "2.0", "4.0",  "-3.0", "255.0", "0x7FF0000000000000"};
    if (TYPES[type].kind == KIND_FLOAT)
        return GEN_PICK(g, FLOATS);
    uint64_t fresh = draw_number(g);
    unsigned choice = gen_detail(g, PALETTE + 3);
    return integer_text(g, type,
                        choice < PALETTE       ? g->constants[choice]
                        : choice < PALETTE + 2 ? choice - PALETTE
                                               : fresh);
}

const GenValue *gen_constant(Generator *g, Type type) {
    if (TYPES[type].kind == KIND_POINTER)
        return gen_new_value(g, type, "null");
    const char *elements[4] = {0};
    bool splat = gen_chance(g, 50);
    for (unsigned i = 0; i < TYPES[type].count; i++)
        elements[i] = i && splat ? elements[0] : scalar_text(g, TYPES[type].element);
    return compose(g, type, elements);
}

const GenValue *gen_undef(Generator *g, Type type) {
    GenValue *value = gen_new_value(g, type, gen_detail_chance(g, 60) ? "undef" : "poison");
    value->maybe_undef = true;
    return value;
}

bool gen_may_read(const Generator *g, const GenValue *value) {
    return !(g->restriction.uniform && value->divergent) &&
           !(g->restriction.defined && value->maybe_undef);
}

const GenValue *gen_existing(Generator *g, Type type) {
    const GenValue *found[32];
    unsigned count = 0;
    const GenValue *invariants = g->restriction.invariant_pool;
    bool prefers_slots = gen_chance(g, 35), prefers_recent = gen_chance(g, 30);
    for (unsigned slot = 0; slot < SLOT_COUNT && !invariants; slot++) {
        const GenValue *value = g->scope.slots[slot];
        if (value && value->type == type && value->text[0] == '%' && gen_may_read(g, value))
            found[count++] = value;
    }
    if (!count || !prefers_slots) {
        unsigned limit = prefers_recent ? 2 : G_N_ELEMENTS(found);
        count = 0;
        for (const GenValue *value = invariants ? pool_common(invariants, g->scope.pool)
                                                : g->scope.pool;
             value && count < limit; value = value->previous)
            if (value->type == type && gen_may_read(g, value))
                found[count++] = value;
    }
    unsigned choice = gen_detail(g, count);
    // What nothing reads is lost on a pass.
    for (unsigned i = gen_chance(g, 30) ? 0 : count; i < count; i++)
        if (!found[i]->first_use || found[i]->first_use > g->replayed_place)
            return found[i];
    return count ? found[choice] : NULL;
}

const GenValue *gen_computed(Generator *g, Type type, const char *opcode) {
    const GenValue *found = NULL;
    unsigned seen = 0;
    Rng rng = {rng_next(&g->stream)};
    for (const GenValue *value = g->scope.pool; value; value = value->previous)
        if (value->type == type && value->opcode && gen_may_read(g, value) &&
            (opcode ? g_str_equal(opcode, value->opcode) : value->right != NULL) &&
            !rng_below(&rng, ++seen))
            found = value;
    return found;
}

const GenValue *pool_common(const GenValue *first, const GenValue *second) {
    while (first && second && first != second)
        if (first->depth > second->depth)
            first = first->previous;
        else
            second = second->previous;
    return first == second ? first : NULL;
}

const Recipe *gen_find_recipe(Generator *g, Type type) {
    unsigned count = MIN(g->recipes.count, g->visible_recipes);
    unsigned start = gen_below(g, count);
    for (unsigned i = 0; i < count; i++) {
        const Recipe *recipe = &g->recipes.at[(start + i) % count];
        if (recipe->type == type && pool_common(recipe->pool, g->scope.pool) == recipe->pool)
            return recipe;
    }
    return NULL;
}

static const GenValue *follow(Generator *g, Producer *produce, const Recipe *recipe) {
    Rng outer = g->stream;
    g->stream = recipe->stream;
    const GenValue *value = produce(g, recipe->type, recipe->size);
    g->stream = outer;
    return value;
}

const GenValue *gen_record(Generator *g, Producer *produce, Type type, unsigned size) {
    Recipe recipe = {{rng_next(&g->stream)}, g->scope.pool, type, size,
                     g->recipes.count,       g->body->len};
    const GenValue *value = follow(g, produce, &recipe);
    if (g->visible_recipes == UINT_MAX && gen_has(g, FEATURE_ECHOES))
        VEC_PUSH(g->recipes, recipe);
    return value;
}

unsigned gen_twist_percent(Generator *g) {
    static const unsigned PERCENTS[] = {0, 4, 8, 16};
    return RNG_PICK(&g->stream, PERCENTS);
}

// Adds copies of the values from `last` back to, but without, `stop`.
static void add_again(Generator *g, const GenValue *last, const GenValue *stop) {
    if (last == stop)
        return;
    add_again(g, last->previous, stop);
    GenValue *copy = gen_new_value(g, last->type, last->text);
    *copy = *last;
    gen_add_to_pool(g, copy);
}

const GenValue *gen_replay(Generator *g, Producer *produce, Recipe recipe) {
    const GenValue *pool = g->scope.pool;
    unsigned twist_percent = g->twist_percent, visible_recipes = g->visible_recipes;
    g->twist_percent = gen_twist_percent(g);
    unsigned replayed_place = g->replayed_place;
    g->replayed_place = recipe.place;
    g->visible_recipes = recipe.older_recipes;
    g->scope.pool = recipe.pool;
    const GenValue *value = follow(g, produce, &recipe);
    const GenValue *last = g->scope.pool;
    g->scope.pool = pool;
    add_again(g, last, pool_common(last, recipe.pool));
    g->twist_percent = twist_percent;
    g->visible_recipes = visible_recipes;
    g->replayed_place = replayed_place;
    return value;
}
