// Chooses among the rules for expressions, and holds those for floats, vectors, calls and waves.
#include "fuzz/gen/generator.h"

static const Value *call_rule(Generator *g, Type type, unsigned depth) {
    static const char *const CALLEES[][2] = {
        {"opaque", ""},
        {"pure", " nounwind willreturn memory(none)"},
        {"reads", " nounwind willreturn memory(read)"},
        {"may_halt", " nounwind memory(none)"},
        {"anywhere", " nounwind willreturn speculatable memory(none)"},
    };
    const char *const *callee = RNG_PICK(&g->stream, CALLEES);
    const Value *argument = gen_operand(g, gen_type(g, KINDS_ANY), depth);
    const char *name = gen_format(g, "$s.$m.$m", callee[0], type, argument->type);
    Value *result = gen_call(g, (Call){name, type, {argument}, callee[1], false});
    result->divergent = gen_is_gpu(g);
    return result;
}

static const Value *expensive(Generator *g, Type type) {
    unsigned form = gen_below(g, 3);
    if (form == 0 && gen_has(g, FEATURE_MEMORY))
        return gen_load(g, type, 0);
    return form == 1 && gen_has(g, FEATURE_CALLS) ? call_rule(g, type, 0) : gen_divide(g, type, 0);
}

static const Value *select_rule(Generator *g, Type type, unsigned depth) {
    bool by_element = TYPES[type].kind & KINDS_VECTOR && gen_chance(g, 50);
    Type bools = by_element ? type_shaped(I1, TYPES[type].count) : I1;
    const Value *condition = gen_chance(g, 60) ? gen_compare(g, bools, depth)
                                               : gen_variable_operand(g, bools, depth + 1);
    const Value *arms[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        if (TYPES[type].kind == KIND_INT && gen_chance(g, gen_has(g, FEATURE_DIVISION) ? 50 : 10))
            arms[i] = expensive(g, type);
        if (!arms[i])
            arms[i] = gen_operand(g, type, depth);
    }
    return gen_emit(g, type, "select $t, $t, $t", condition, arms[0], arms[1]);
}

static const Value *freeze_rule(Generator *g, Type type, unsigned depth) {
    Restriction outer = g->restriction;
    g->restriction.defined = false;
    Value *frozen = gen_emit(g, type, "freeze $t", gen_variable_operand(g, type, depth + 1));
    g->restriction = outer;
    frozen->maybe_undef = false;
    return frozen;
}

static const char *fast_math(Generator *g) {
    static const char *const FLAGS[] = {"nnan ", "ninf ", "nsz ", "nnan ninf "};
    const char *flag = RNG_PICK(&g->stream, FLAGS);
    return gen_flag(g, flag);
}

static const Value *float_binary(Generator *g, Type type, unsigned depth) {
    static const char *const OPCODES[] = {"fadd", "fadd", "fsub", "fmul", "fmul", "fdiv"};
    const char *opcode = OPCODES[gen_detail(g, gen_has(g, FEATURE_DIVISION) ? 6 : 5)];
    const Value *left = gen_variable_operand(g, type, depth);
    if (gen_chance(g, 15))
        return gen_emit(g, type, "fneg $s$t", fast_math(g), left);
    const Value *right = gen_operand(g, type, depth);
    return gen_emit(g, type, "$s $s$t, $v", opcode, fast_math(g), left, right);
}

static const Value *float_intrinsic(Generator *g, Type type, unsigned depth) {
    static const struct {
        const char *name;
        unsigned operands;
    } INTRINSICS[] = {{"fabs", 1},   {"floor", 1},  {"ceil", 1},     {"trunc", 1}, {"rint", 1},
                      {"minnum", 2}, {"maxnum", 2}, {"copysign", 2}, {"fma", 3}};
    unsigned index = gen_below(g, G_N_ELEMENTS(INTRINSICS));
    Call call = {.name = gen_format(g, "llvm.$s.$m", INTRINSICS[index].name, type), .result = type};
    for (unsigned i = 0; i < INTRINSICS[index].operands; i++)
        call.arguments[i] = i ? gen_operand(g, type, depth) : gen_variable_operand(g, type, depth);
    return gen_call(g, call);
}

static const Value *float_compare(Generator *g, Type type, unsigned depth) {
    static const char *const PREDICATES[] = {"oeq", "one", "olt", "ole", "ogt", "oge", "ord",
                                             "ueq", "une", "ult", "ule", "ugt", "uge", "uno"};
    Type compared = gen_type(g, KIND_FLOAT);
    if (compared == I32)
        return NULL;
    const Value *left = gen_variable_operand(g, compared, depth);
    const Value *right = gen_operand(g, compared, depth);
    const char *predicate = GEN_PICK(g, PREDICATES);
    return gen_emit(g, type, "fcmp $s$s $t, $v", fast_math(g), predicate, left, right);
}

static const Value *float_cast(Generator *g, Type type, unsigned depth) {
    bool to_float = TYPES[type].kind == KIND_FLOAT;
    Type from = gen_type(g, to_float ? KIND_INT | KIND_FLOAT : KIND_FLOAT);
    bool from_float = TYPES[from].kind == KIND_FLOAT;
    if (from == type || !(from_float || to_float) || from == I128 || type == I128)
        return NULL;
    const Value *value = gen_variable_operand(g, from, depth);
    const char *sign = gen_detail_chance(g, 50) ? "s" : "u";
    if (!from_float)
        return gen_emit(g, type, "$sitofp $t to $T", sign, value, type);
    if (to_float)
        return gen_emit(g, type, "$s $t to $T", from < type ? "fpext" : "fptrunc", value, type);
    if (gen_chance(g, 40))
        return gen_emit(g, type, "fpto$si $t to $T", sign, value, type);
    const char *name = gen_format(g, "llvm.fpto$si.sat.$m.$m", sign, type, from);
    return gen_call(g, (Call){.name = name, .result = type, .arguments = {value}});
}

static const Value *bitcast_rule(Generator *g, Type type, unsigned depth) {
    Type from = gen_type(g, KINDS_INT | KINDS_FLOAT);
    if (from == type ||
        TYPES[from].bits * TYPES[from].count != TYPES[type].bits * TYPES[type].count)
        return NULL;
    return gen_emit(g, type, "bitcast $t to $T", gen_variable_operand(g, from, depth), type);
}

static const Value *element_index(Generator *g, Type vector) {
    unsigned count = TYPES[vector].count;
    return gen_chance(g, 20) ? gen_small(g, count - 1) : gen_integer(g, I32, gen_detail(g, count));
}

static const Value *extract_from(Generator *g, const Value *whole) {
    const TypeInfo *info = &TYPES[whole->type];
    if (info->kind == KIND_AGGREGATE)
        return gen_emit(g, info->element, "extractvalue $t, $d", whole, gen_detail(g, info->count));
    return gen_emit(g, info->element, "extractelement $t, $t", whole,
                    element_index(g, whole->type));
}

static const Value *extract_rule(Generator *g, Type type, unsigned depth) {
    Type from = gen_type(g, KINDS_VECTOR | KIND_AGGREGATE);
    if (from == I32 || TYPES[from].element != type)
        return NULL;
    return extract_from(g, gen_variable_operand(g, from, depth));
}

static const Value *insert_into(Generator *g, const Value *whole, const Value *element) {
    Type type = whole->type;
    if (TYPES[type].kind == KIND_AGGREGATE)
        return gen_emit(g, type, "insertvalue $t, $t, $d", whole, element,
                        gen_detail(g, TYPES[type].count));
    return gen_emit(g, type, "insertelement $t, $t, $t", whole, element, element_index(g, type));
}

static const Value *insert_rule(Generator *g, Type type, unsigned depth) {
    bool partial = gen_has(g, FEATURE_UNDEF) && !g->restriction.defined && gen_chance(g, 25);
    const Value *whole = partial ? gen_undef(g, type) : gen_operand(g, type, depth);
    return insert_into(g, whole, gen_variable_operand(g, TYPES[type].element, depth));
}

static const Value *shuffle_rule(Generator *g, Type type, unsigned depth) {
    Type from = gen_type(g, KINDS_VECTOR);
    if (from == I32 || TYPES[from].element != TYPES[type].element)
        from = type;
    const Value *left = gen_variable_operand(g, from, depth);
    const Value *right = gen_operand(g, from, depth);
    const char *mask = "";
    for (unsigned i = 0; i < TYPES[type].count; i++)
        mask =
            gen_format(g, "$s$si32 $d", mask, i ? ", " : "", gen_detail(g, 2 * TYPES[from].count));
    return gen_emit(g, type, "shufflevector $t, $t, <$d x i32> <$s>", left, right,
                    TYPES[type].count, mask);
}

static const Value *reduce_rule(Generator *g, Type type, unsigned depth) {
    static const char *const OPERATIONS[] = {"add", "and", "or", "xor", "umax", "smin"};
    Type from = gen_type(g, KIND_INTS);
    if (from == I32 || TYPES[from].element != type)
        return NULL;
    const char *name = gen_format(g, "llvm.vector.reduce.$s.$m", GEN_PICK(g, OPERATIONS), from);
    return gen_call(g, (Call){name, type, {gen_variable_operand(g, from, depth)}, NULL, false});
}

static const Value *cross_lane_call(Generator *g, const char *name, Type type, const Value *first,
                                    const Value *second) {
    Value *result = gen_call(g, (Call){name, type, {first, second}, NULL, true});
    result->divergent = false;
    g->convergent = true;
    return result;
}

static const Value *cross_lane_rule(Generator *g, Type type, unsigned depth) {
    static const char FIRST_LANE[] = "llvm.amdgcn.readfirstlane.i32";
    Restriction outer = g->restriction;
    g->restriction.uniform = false;
    g->restriction.defined = true;
    unsigned form = gen_below(g, 5);
    const Value *value = gen_variable_operand(g, form < 2 ? I1 : I32, form < 2 ? depth + 1 : depth);
    g->restriction = outer;
    if (form < 2) {
        value = cross_lane_call(g, "llvm.amdgcn.ballot.i64", I64, value, NULL);
        if (type == I1)
            return gen_emit(g, I1, "icmp ne $t, 0", value);
        if (form == 0)
            value = gen_call(g, (Call){"llvm.ctpop.i64", I64, {value}, NULL, true});
    } else if (form == 2) {
        // Only an active lane has a value to read.
        const Value *lane = cross_lane_call(g, FIRST_LANE, I32, g->lane, NULL);
        value = cross_lane_call(g, "llvm.amdgcn.readlane.i32", I32, value, lane);
    } else {
        value = cross_lane_call(g, FIRST_LANE, I32, value, NULL);
    }
    return gen_resize_to(g, value, type, false);
}

static const Value *workitem_rule(Generator *g, Type type, unsigned depth G_GNUC_UNUSED) {
    if (!g->workitem || g->restriction.uniform)
        return NULL;
    unsigned bits = 1 + gen_detail(g, 7);
    const Value *part = gen_chance(g, 50)
                            ? gen_emit(g, I32, "lshr $t, $d", g->workitem, bits)
                            : gen_emit(g, I32, "and $t, $d", g->workitem,
                                       gen_chance(g, 50) ? -(1 << bits) : (1 << bits) - 1);
    return gen_resize_to(g, part, type, false);
}

static const struct {
    Producer *produce;
    unsigned kinds;
    uint32_t needs;
    unsigned weight;
} RULES[] = {
    {gen_binary, KINDS_INT, 0, 10},
    {gen_shift, KINDS_INT, 0, 2},
    {gen_divide, KINDS_INT, FEATURE_DIVISION, 3},
    {gen_resize, KINDS_INT, 0, 3},
    {gen_resize, KIND_BOOL, FEATURE_WIDTHS, 1},
    {gen_compare, KINDS_BOOL, 0, 12},
    {gen_range_test, KIND_BOOL, 0, 2},
    {gen_regroup, KINDS_INT, FEATURE_ECHOES, 4},
    {workitem_rule, KIND_INT, 0, 1},
    {gen_logic, KINDS_BOOL, 0, 2},
    {gen_intrinsic, KINDS_INT, FEATURE_INTRINSICS, 4},
    {gen_overflow, KIND_INT | KIND_BOOL, FEATURE_INTRINSICS, 1},
    {gen_bit_field, KINDS_INT, FEATURE_IDIOMS, 4},
    {gen_bytes, KINDS_INT, FEATURE_IDIOMS, 2},
    {gen_wide_multiply, KINDS_INT, FEATURE_IDIOMS, 2},
    {gen_carry, KINDS_INT, FEATURE_IDIOMS, 2},
    {gen_clamp, KINDS_INT, FEATURE_SELECTS, 1},
    {select_rule, KINDS_ANY & ~KIND_BOOL, FEATURE_SELECTS, 5},
    {freeze_rule, KINDS_ANY, FEATURE_FREEZE, 2},
    {call_rule, KINDS_ANY, FEATURE_CALLS, 2},
    {gen_load, KINDS_ANY & ~KINDS_BOOL, FEATURE_MEMORY, 7},
    {gen_pointer, KIND_POINTER, 0, 20},
    {gen_pointer_compare, KIND_BOOL, FEATURE_POINTERS | FEATURE_MEMORY, 3},
    {float_binary, KINDS_FLOAT, 0, 10},
    {float_intrinsic, KINDS_FLOAT, FEATURE_INTRINSICS, 5},
    {float_compare, KIND_BOOL, FEATURE_FLOATS, 6},
    {float_cast, KIND_INT | KIND_FLOAT, FEATURE_FLOATS, 3},
    {bitcast_rule, KINDS_INT | KINDS_FLOAT, 0, 2},
    {extract_rule, KIND_INT | KIND_FLOAT, 0, 8},
    {insert_rule, KIND_INTS | KIND_FLOATS | KIND_AGGREGATE, 0, 5},
    {shuffle_rule, KIND_INTS | KIND_FLOATS, 0, 3},
    {reduce_rule, KIND_INT, FEATURE_VECTORS | FEATURE_INTRINSICS, 1},
    {cross_lane_rule, KIND_INT | KIND_BOOL, FEATURE_CROSS_LANE, 5},
};
G_STATIC_ASSERT(G_N_ELEMENTS(RULES) <= MAX_RULES);

void gen_draw_expression_weights(Generator *g) {
    static const unsigned SCALES[] = {0, 1, 1, 1, 4};
    for (unsigned i = 0; i < G_N_ELEMENTS(RULES); i++) {
        unsigned scale = RNG_PICK(&g->stream, SCALES);
        if (RULES[i].weight >= 5)
            scale = MAX(scale, 1);
        if (RULES[i].needs & g->stressed)
            scale += 2;
        g->expression_weights[i] = gen_has(g, RULES[i].needs) ? RULES[i].weight * scale : 0;
    }
}

static const Value *apply_rule(Generator *g, Type type, unsigned depth) {
    unsigned weights[G_N_ELEMENTS(RULES)];
    for (unsigned i = 0; i < G_N_ELEMENTS(RULES); i++)
        weights[i] = RULES[i].kinds & TYPES[type].kind ? g->expression_weights[i] : 0;
    for (;;) {
        unsigned rule = gen_weighted(g, weights, G_N_ELEMENTS(RULES));
        if (rule == G_N_ELEMENTS(RULES))
            return gen_constant(g, type);
        const Value *value = RULES[rule].produce(g, type, depth ? depth - 1 : 0);
        if (value)
            return value;
        weights[rule] = 0;
    }
}

const Value *gen_expression(Generator *g, Type type, unsigned depth) {
    bool echoes = gen_has(g, FEATURE_ECHOES) && gen_chance(g, 25);
    const Recipe *recipe = echoes ? gen_find_recipe(g, type) : NULL;
    if (recipe)
        return gen_replay(g, apply_rule, *recipe);
    return gen_record(g, apply_rule, type, depth);
}

static const Value *to_integer(Generator *g, const Value *value) {
    const TypeInfo *info = &TYPES[value->type];
    if (info->kind & (KIND_INT | KIND_BOOL))
        return value;
    if (info->kind == KIND_POINTER)
        return gen_emit(g, I64, "ptrtoint $t to i64", value);
    if (info->kind == KIND_FLOAT) {
        Type bits = I16 + (value->type - F16);
        return gen_emit(g, bits, "bitcast $t to $T", value, bits);
    }
    const Value *folded = NULL;
    for (unsigned i = 0; i < info->count; i++) {
        const char *format =
            info->kind == KIND_AGGREGATE ? "extractvalue $t, $d" : "extractelement $t, i32 $d";
        const Value *element = to_integer(g, gen_emit(g, info->element, format, value, i));
        folded = i ? gen_emit(g, element->type, "sub $t, $v", element, folded) : element;
    }
    return folded;
}

const Value *gen_convert(Generator *g, const Value *value, Type type) {
    const TypeInfo *info = &TYPES[type];
    if (value->type == type)
        return value;
    if (info->count > 1) {
        const Value *element = gen_convert(g, value, info->element);
        return insert_into(g, gen_constant(g, type), element);
    }
    value = to_integer(g, value);
    if (info->kind == KIND_FLOAT) {
        value = gen_resize_to(g, value, I16 + (type - F16), false);
        return gen_emit(g, type, "bitcast $t to $T", value, type);
    }
    return gen_resize_to(g, value, type, gen_chance(g, 50));
}

static const Value *leaf(Generator *g, Type type) {
    const Value *value = gen_existing(g, type);
    if (value || TYPES[type].kind == KIND_POINTER)
        return value ? value : gen_constant(g, type);
    value = gen_existing(g, gen_type(g, KIND_INT));
    if (!value)
        value = gen_existing(g, I32);
    if (value && type == I1)
        return gen_emit(g, I1, "icmp slt $t, $v", value, gen_constant(g, value->type));
    return value ? gen_convert(g, value, type) : gen_constant(g, type);
}

const Value *gen_variable_operand(Generator *g, Type type, unsigned depth) {
    Rng own = {rng_next(&g->stream)}, outer = g->stream;
    g->stream = own;
    // A condition rule passes its depth on undiminished, so this chance must end the recursion.
    bool computes = depth && gen_chance(g, 50);
    const Value *value = computes ? gen_expression(g, type, depth) : leaf(g, type);
    g->stream = outer;
    return value;
}

const Value *gen_operand(Generator *g, Type type, unsigned depth) {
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

// A test of one bit, on which lanes do part, unlike on most comparisons with a constant.
static const Value *divergent_test(Generator *g) {
    for (unsigned tries = 3; tries; tries--) {
        const Value *value = gen_existing(g, I32);
        if (value && value->divergent)
            return gen_emit(g, I1, "icmp eq $t, 0",
                            gen_emit(g, I32, "and $t, $d", value, 1 << gen_detail(g, 3)));
    }
    return NULL;
}

const Value *gen_condition(Generator *g) {
    Restriction outer = restrict_to_defined(g);
    bool diverges = gen_is_gpu(g) && !g->restriction.uniform && gen_chance(g, 60);
    const Value *condition = gen_chance(g, 30) ? gen_existing(g, I1) : NULL;
    if (!condition && diverges)
        condition = divergent_test(g);
    if (!condition)
        condition = gen_expression(g, I1, 1 + gen_below(g, g->expression_depth));
    g->restriction = outer;
    return condition;
}

const Value *gen_small(Generator *g, unsigned mask) {
    Restriction outer = restrict_to_defined(g);
    const Value *value = gen_variable_operand(g, I32, 0);
    g->restriction = outer;
    return gen_emit(g, I32, "and $t, $d", value, mask);
}
