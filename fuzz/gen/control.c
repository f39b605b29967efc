// Chooses among the statements, and prints those that make no cycle.
#include "fuzz/gen/flow.h"

typedef void Statement(Generator *g, unsigned size);
static const GenValue *statement(Generator *g, Type type, unsigned size);

static int assignable_variable(Generator *g) {
    unsigned start = gen_below(g, g->variable_count);
    for (unsigned i = 0; i < g->variable_count; i++)
        if (g->flow->assignable >> ((start + i) % g->variable_count) & 1)
            return (int)((start + i) % g->variable_count);
    return -1;
}

static const GenValue *restricted_expression(Generator *g, Type type, bool uniform) {
    Restriction outer = g->restriction;
    g->restriction.uniform = uniform;
    if (gen_chance(g, 20) && g->flow->loop)
        g->restriction.invariant_pool = g->flow->loop->invariants;
    const GenValue *value = gen_expression(g, type, 1 + gen_below(g, g->expression_depth));
    g->restriction = outer;
    return value;
}

static void assign(Generator *g, unsigned size G_GNUC_UNUSED) {
    int slot = assignable_variable(g);
    if (slot < 0)
        return;
    const GenValue *old = g->scope.slots[slot];
    bool copies = gen_chance(g, 20), accumulates = gen_chance(g, 25);
    const GenValue *value = copies
                                ? gen_operand(g, old->type, 0)
                                : restricted_expression(g, old->type, g->uniform_variables[slot]);
    if (!copies && !old->first_use && old->text[0] == '%' && old == g->flow->last_assigned)
        accumulates = true;
    if (accumulates && TYPES[old->type].kind & KINDS_INT && old != value && !old->maybe_undef)
        value = gen_emit(g, old->type, "$s $t, $v", gen_chance(g, 50) ? "add" : "xor", value, old);
    g->scope.slots[slot] = g->flow->last_assigned = value;
}

// A value for later code to use, wherever that is.
void flow_compute(Generator *g, unsigned size G_GNUC_UNUSED) {
    Type type = gen_chance(g, 20) ? I1 : gen_type(g, KINDS_ANY);
    restricted_expression(g, type, gen_is_gpu(g) && gen_chance(g, 40));
}

static void forget(Generator *g, unsigned size G_GNUC_UNUSED) {
    int slot = assignable_variable(g);
    if (slot >= 0 && g->flow->label)
        g->scope.slots[slot] = gen_undef(g, g->scope.slots[slot]->type);
}

static void store(Generator *g, unsigned size G_GNUC_UNUSED) {
    gen_store(g);
}

static void copy(Generator *g, unsigned size G_GNUC_UNUSED) {
    gen_copy(g);
}

static void call(Generator *g, unsigned size G_GNUC_UNUSED) {
    const GenValue *argument = gen_operand(g, gen_type(g, KINDS_ANY), g->expression_depth);
    bool convergent = gen_has(g, FEATURE_CROSS_LANE) && gen_chance(g, 50);
    const char *name = gen_format(g, "$s.$m", convergent ? "together" : "use", argument->type);
    gen_call(g, (Call){name, VOID, {argument}, convergent ? " convergent" : NULL, false});
    g->convergent |= convergent;
}

static void assume(Generator *g, unsigned size G_GNUC_UNUSED) {
    gen_call(g, (Call){"llvm.assume", VOID, {gen_condition(g)}, NULL, true});
}

static void echo(Generator *g, unsigned size) {
    const Recipe *recipe = gen_find_recipe(g, VOID);
    if (!recipe || recipe->size > size + 2) {
        assign(g, size);
        return;
    }
    // A label inside the replay would let control bypass the values that are in scope here.
    unsigned barrier = g->flow->barrier;
    g->flow->barrier = ++g->flow->clock;
    gen_replay(g, statement, *recipe);
    g->flow->barrier = barrier;
}

// Tests a condition, or at times several in turn, as && and || do.
static void test(Generator *g, Block *first, Block *second) {
    bool swaps = gen_chance(g, 50);
    Block *decided = gen_chance(g, 50) ? first : second;
    while (gen_has(g, FEATURE_SHORT_CIRCUITS) && gen_chance(g, 40)) {
        Block next = flow_new_block(g);
        bool decides_if_true = (decided == first) != swaps;
        flow_branch(g, gen_condition(g), decides_if_true ? decided : &next,
                    decides_if_true ? &next : decided);
        flow_enter(g, &next);
    }
    flow_branch(g, gen_condition(g), swaps ? second : first, swaps ? first : second);
}

// Statements that are drawn twice from one stream.
typedef struct {
    Rng stream;
    const GenValue *pool;
    unsigned recipes, place;
} Twins;

static Twins begin_twins(Generator *g) {
    return (Twins){{rng_next(&g->stream)}, g->scope.pool, g->recipes.count, g->body->len};
}

static void print_twin(Generator *g, const Twins *twins, unsigned size, bool is_second) {
    unsigned twist_percent = g->twist_percent, replayed_place = g->replayed_place;
    if (is_second)
        g->twist_percent = gen_twist_percent(g);
    Rng outer = g->stream;
    g->stream = twins->stream;
    g->recipes.count = MIN(g->recipes.count, twins->recipes);
    g->replayed_place = MIN(twins->place, replayed_place);
    flow_statements(g, size);
    g->stream = outer;
    g->twist_percent = twist_percent;
    g->replayed_place = replayed_place;
}

// The same statements under two conditions, one after the other.
static void twin_ifs(Generator *g, unsigned size) {
    const GenValue *conditions[2] = {gen_condition(g)};
    conditions[1] = gen_condition(g);
    Twins twins = begin_twins(g);
    unsigned barrier = g->flow->barrier;
    g->flow->barrier = ++g->flow->clock;
    for (unsigned i = 0; i < 2 && g->flow->reachable; i++) {
        Block arm = flow_new_block(g), join = flow_new_block(g);
        flow_branch_either_way(g, conditions[i], &arm, &join);
        flow_enter(g, &arm);
        g->scope.pool = twins.pool;
        print_twin(g, &twins, MIN(size / 2, 2), i);
        flow_enter(g, &join);
    }
    g->flow->barrier = barrier;
}

// A variable that has a uniform value on one path, and none on the other.
static void set_on_one_path(Generator *g, unsigned size) {
    int slot = assignable_variable(g);
    if (slot < 0)
        return;
    Type type = g->scope.slots[slot]->type;
    g->scope.slots[slot] = restricted_expression(g, type, gen_is_gpu(g));
    unsigned assignable = g->flow->assignable;
    Block arm = flow_new_block(g), join = flow_new_block(g);
    test(g, &arm, &join);
    flow_enter(g, &arm);
    g->scope.slots[slot] = gen_undef(g, type);
    g->flow->assignable &= ~(1u << slot);
    flow_statements(g, size - 1);
    g->flow->assignable = assignable;
    flow_enter(g, &join);
}

static void if_then(Generator *g, unsigned size) {
    Block arm = flow_new_block(g), join = flow_new_block(g);
    test(g, &arm, &join);
    flow_enter(g, &arm);
    flow_statements(g, size - 1);
    flow_enter(g, &join);
}

static void two_arms(Generator *g, unsigned size, bool twins) {
    Block arms[2] = {flow_new_block(g)}, join;
    arms[1] = flow_new_block(g);
    join = flow_new_block(g);
    test(g, &arms[0], &arms[1]);
    unsigned first = twins ? size / 2 : gen_below(g, size);
    Twins shared = begin_twins(g);
    for (unsigned i = 0; i < 2; i++) {
        flow_enter(g, &arms[i]);
        if (twins) {
            flow_statements(g, gen_chance(g, 10));
            print_twin(g, &shared, first, i);
        }
        flow_statements(g, twins ? gen_chance(g, 15) : i ? size - 1 - first : first);
        flow_jump(g, &join);
    }
    flow_enter(g, &join);
}

static void if_else(Generator *g, unsigned size) {
    two_arms(g, size, false);
}

static void twin_arms(Generator *g, unsigned size) {
    two_arms(g, size, true);
}

static void set_state(Generator *g, unsigned states) {
    const GenValue *next = gen_integer(g, I32, gen_below(g, states));
    while (g->flow->reachable && gen_chance(g, 35)) {
        const GenValue *other = gen_integer(g, I32, gen_below(g, states));
        const GenValue *condition = gen_condition(g);
        next = gen_emit(g, I32, "select $t, $t, $t", condition, next, other);
    }
    g->scope.slots[STATE_SLOT] = next;
}

void flow_dispatch(Generator *g, const GenValue *selector, unsigned size, bool sets_state) {
    enum { MAX_ARMS = 4 };
    unsigned count = 2 + gen_below(g, MAX_ARMS - 1), cases = count + gen_below(g, 2);
    Block arms[MAX_ARMS], join = flow_new_block(g);
    for (unsigned i = 0; i < count; i++)
        arms[i] = flow_new_block(g);
    unsigned fallback = flow_edge_to(g, gen_chance(g, 50) ? &join : &arms[count - 1]);
    const char *list = "";
    for (unsigned i = 0; i < cases; i++)
        list =
            gen_format(g, "$s    i32 $d, label %b$d\n", list, i, flow_edge_to(g, &arms[i % count]));
    gen_line(g, "switch $t, label %b$d [\n$s  ]", selector, fallback, list);
    g->flow->reachable = false;
    for (unsigned i = 0; i < count; i++) {
        flow_enter(g, &arms[i]);
        flow_statements(g, (size + gen_below(g, count)) / count);
        if (sets_state)
            set_state(g, cases);
        if (gen_chance(g, 85))
            flow_jump(g, &join);
    }
    flow_enter(g, &join);
}

static void switch_on(Generator *g, unsigned size) {
    Restriction outer = g->restriction;
    g->restriction.defined = true;
    const GenValue *selector = gen_chance(g, 60) ? gen_small(g, gen_chance(g, 50) ? 3 : 7)
                                                 : gen_variable_operand(g, I32, 1);
    g->restriction = outer;
    flow_dispatch(g, selector, size - 1, false);
}

// Leaves for `to` under a condition, at times by way of some statements.
static void leave_if(Generator *g, Block *to, unsigned size) {
    Block rest = flow_new_block(g), arm = flow_new_block(g);
    bool direct = to && gen_chance(g, 50);
    flow_branch_either_way(g, gen_condition(g), direct ? to : &arm, &rest);
    flow_enter(g, &arm);
    flow_statements(g, size - 1);
    if (to) {
        flow_jump(g, to);
    } else if (g->flow->reachable) {
        gen_return(g);
        g->flow->reachable = false;
    }
    flow_enter(g, &rest);
}

static void leave(Generator *g, unsigned size) {
    Loop *loop = g->flow->loop;
    if (loop && loop->outer && gen_chance(g, 25))
        loop = loop->outer;
    unsigned way = gen_below(g, 6);
    leave_if(g, !loop || way == 0 ? NULL : way < 4 ? loop->exit : loop->next, MIN(size, 2));
}

void flow_go_to(Generator *g, unsigned size) {
    Block target = flow_new_block(g);
    leave_if(g, &target, MIN(size, 2));
    target.made_at = ++g->flow->clock;
    if (target.edges.count)
        VEC_PUSH(g->flow->gotos, target);
}

static void ordered(Generator *g, unsigned size G_GNUC_UNUSED) {
    gen_ordered(g);
}

static void buffer_store(Generator *g, unsigned size G_GNUC_UNUSED) {
    gen_buffer_store(g);
}

static void adjacent(Generator *g, unsigned size G_GNUC_UNUSED) {
    gen_adjacent_statements(g);
}

static const struct {
    Statement *print;
    uint32_t needs;
    unsigned weight;
    bool compound;
    uint32_t topic;
} STATEMENTS[] = {
    {assign, 0, 10, false, 0},
    {flow_compute, 0, 2, false, 0},
    {forget, FEATURE_UNDEF, 3, false, 0},
    {store, FEATURE_MEMORY, 6, false, 0},
    {copy, FEATURE_MEMORY | FEATURE_INTRINSICS | FEATURE_LOCALS, 1, false, 0},
    {call, FEATURE_CALLS, 4, false, 0},
    {assume, FEATURE_ATTRIBUTES | FEATURE_CALLS, 1, false, 0},
    {echo, FEATURE_ECHOES, 5, false, 0},
    {leave, FEATURE_EXITS, 3, false, 0},
    {flow_go_to, FEATURE_GOTOS, 3, false, 0},
    {if_then, 0, 5, true, 0},
    {twin_ifs, FEATURE_TWINS, 2, true, 0},
    {set_on_one_path, FEATURE_UNDEF, 9, true, 0},
    {if_else, 0, 4, true, 0},
    {twin_arms, FEATURE_TWINS, 8, true, 0},
    {switch_on, FEATURE_SWITCHES, 3, true, 0},
    {flow_plain_loop, FEATURE_LOOPS, 8, true, 0},
    {flow_tangle, FEATURE_SIDE_ENTRIES, 5, true, 0},
    {flow_state_machine, FEATURE_MACHINES, 3, true, 0},
    {ordered, 0, 12, false, TOPIC_ORDERING},
    {buffer_store, 0, 10, false, TOPIC_BUFFERS},
    {adjacent, 0, 4, false, TOPIC_ADJACENT},
    {flow_array_loop, 0, 4, false, TOPIC_ARRAYS},
    {flow_bit_loop, 0, 2, false, TOPIC_ARRAYS},
};

void gen_draw_statement_weights(Generator *g) {
    for (unsigned i = 0; i < G_N_ELEMENTS(STATEMENTS); i++) {
        if (STATEMENTS[i].topic & ~g->topics)
            continue;
        unsigned weight = STATEMENTS[i].weight * (gen_chance(g, 25) ? 3 : 1);
        if (STATEMENTS[i].needs & g->stressed || STATEMENTS[i].topic)
            weight *= 2;
        g->statement_weights[i] = gen_has(g, STATEMENTS[i].needs) ? weight : 0;
    }
}

static const GenValue *statement(Generator *g, Type type G_GNUC_UNUSED, unsigned size) {
    unsigned weights[G_N_ELEMENTS(STATEMENTS)];
    for (unsigned i = 0; i < G_N_ELEMENTS(STATEMENTS); i++) {
        bool fits = STATEMENTS[i].compound == (size > 1);
        bool is_flexible = STATEMENTS[i].print == echo || STATEMENTS[i].print == leave;
        weights[i] = fits || is_flexible ? g->statement_weights[i] : 0;
    }
    STATEMENTS[gen_weighted(g, weights, G_N_ELEMENTS(STATEMENTS))].print(g, size);
    return NULL;
}

void flow_statements(Generator *g, unsigned size) {
    while (size && g->flow->reachable) {
        unsigned part =
            size > 1 && gen_chance(g, g->compound_percent) ? 2 + gen_below(g, size - 1) : 1;
        gen_record(g, statement, VOID, part);
        size -= part;
        if (gen_chance(g, 35) && flow_open_goto(g))
            flow_land_goto(g);
    }
}

enum { TOGETHER = TOPIC_GROUP | TOPIC_LANES | TOPIC_MATRICES };

static void act_together(Generator *g) {
    if (gen_has_topic(g, TOPIC_GROUP))
        gen_exchange(g);
    if (gen_has_topic(g, TOPIC_LANES))
        gen_whole_wave(g);
    if (gen_has_topic(g, TOPIC_MATRICES))
        gen_matrix_product(g);
}

// So that no program of the topic lacks it.
static void open_with_topics(Generator *g) {
    if (g->signature.recurs)
        gen_recursive_call(g);
    if (gen_has_topic(g, TOPIC_CALLEES))
        gen_observe(g, gen_callee_result(g, I32, 1));
    if (gen_has_topic(g, TOPIC_ARRAYS))
        flow_array_loop(g, 1);
    else if (gen_has_topic(g, TOPIC_ADJACENT))
        gen_adjacent_statements(g);
}

void gen_body(Generator *g, unsigned size) {
    Flow flow = {.next_label = 1,
                 .reachable = true,
                 .assignable = ((1u << g->variable_count) - 1) | 1 << STATE_SLOT};
    g->flow = &flow;
    open_with_topics(g);
    for (unsigned parts = gen_has_topic(g, TOGETHER) ? 1 + gen_below(g, 3) : 0; parts; parts--) {
        flow_statements(g, 1 + gen_below(g, size / 2));
        act_together(g);
    }
    flow_statements(g, gen_has_topic(g, TOGETHER) ? size / 2 : size);
    while (flow.gotos.count)
        flow_land_goto(g);
    if (flow.reachable)
        gen_return(g);
    VEC_FREE(flow.gotos);
    g->flow = NULL;
}
