// Statements and control flow. Each edge carries the scope at its source, and a block that edges
// meet in gets a phi for each slot on which they differ. Every cycle passes a counter's test.
#include "fuzz/gen/generator.h"

typedef struct {
    unsigned from;
    Scope scope;
} Edge;

typedef struct {
    unsigned label;
    VEC(Edge) edges;
    unsigned made_at; // of a goto: it may land only in loops that began before
} Block;

typedef struct Loop {
    Block *next, *exit; // where `continue` and `break` go
    const Value *invariants;
    struct Loop *outer;
} Loop;

struct Flow {
    unsigned label, next_label;
    bool reachable;
    Loop *loop;
    unsigned loop_depth;
    unsigned assignable; // a mask of slots
    VEC(Block) gotos;    // whose labels are yet to be placed
    unsigned clock, barrier;
    const Value *last_assigned;
};

typedef void Statement(Generator *g, unsigned size);
static void statements(Generator *g, unsigned size);
static const Value *statement(Generator *g, Type type, unsigned size);

static Block new_block(Generator *g) {
    return (Block){.label = g->flow->next_label++};
}

static unsigned edge_to(Generator *g, Block *block) {
    VEC_PUSH(block->edges, (Edge){g->flow->label, g->scope});
    return block->label;
}

static void jump(Generator *g, Block *to) {
    if (g->flow->reachable)
        gen_line(g, "br label %b$d", edge_to(g, to));
    g->flow->reachable = false;
}

static void branch(Generator *g, const Value *condition, Block *taken, Block *other) {
    static const char *const WEIGHTS[] = {"1, i32 1000", "1000, i32 1", "1, i32 1"};
    const char *weights = "";
    if (gen_has(g, FEATURE_WEIGHTS))
        weights = gen_format(g, ", !prof !{!\"branch_weights\", i32 $s}", GEN_PICK(g, WEIGHTS));
    edge_to(g, taken);
    edge_to(g, other);
    gen_line(g, "br $t, label %b$d, label %b$d$s", condition, taken->label, other->label, weights);
    g->flow->reachable = false;
}

static void branch_either_way(Generator *g, const Value *condition, Block *first, Block *second) {
    bool swaps = gen_chance(g, 50);
    branch(g, condition, swaps ? second : first, swaps ? first : second);
}

static const char *phi_text(Generator *g, const Value *phi, Block *block, unsigned slot) {
    const char *text = gen_format(g, "  $v = phi $T", phi, phi->type);
    VEC_EACH (edge, block->edges)
        text = gen_format(g, "$s$s [ $v, %b$d ]", text, edge == block->edges.at ? "" : ",",
                          edge->scope.slots[slot], edge->from);
    return gen_format(g, "$s\n", text);
}

static Value *new_phi(Generator *g, unsigned slot, Type type) {
    Value *phi = gen_add_to_pool(g, gen_new_value(g, type, NULL));
    phi->divergent = gen_is_gpu(g) && slot < MAX_VARIABLES && !g->uniform_variables[slot];
    g->scope.slots[slot] = phi;
    return phi;
}

static void merge_slot(Generator *g, Block *block, unsigned slot) {
    const Value *first = block->edges.at[0].scope.slots[slot];
    bool differs = false, maybe_undef = false;
    VEC_EACH (edge, block->edges) {
        const Value *value = edge->scope.slots[slot];
        if (!value) {
            g->scope.slots[slot] = NULL;
            return;
        }
        differs |= value != first;
        maybe_undef |= value->maybe_undef;
    }
    if (!differs)
        return;
    Value *phi = new_phi(g, slot, first->type);
    phi->maybe_undef = maybe_undef;
    g_string_append(g->body, phi_text(g, phi, block, slot));
}

static void place_label(Generator *g, const Block *block) {
    g_string_append(g->body, gen_format(g, "b$d:\n", block->label));
    g->flow->last_assigned = NULL;
    g->flow->label = block->label;
    g->flow->reachable = true;
}

// Falls into the block, which no later edge may lead to, and frees it.
static void enter(Generator *g, Block *block) {
    jump(g, block);
    if (!block->edges.count)
        return;
    place_label(g, block);
    g->scope = block->edges.at[0].scope;
    VEC_EACH (edge, block->edges)
        g->scope.pool = pool_common(g->scope.pool, edge->scope.pool);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        merge_slot(g, block, slot);
    VEC_FREE(block->edges);
}

static int assignable_variable(Generator *g) {
    unsigned start = gen_below(g, g->variable_count);
    for (unsigned i = 0; i < g->variable_count; i++)
        if (g->flow->assignable >> ((start + i) % g->variable_count) & 1)
            return (int)((start + i) % g->variable_count);
    return -1;
}

static const Value *restricted_expression(Generator *g, Type type, bool uniform) {
    Restriction outer = g->restriction;
    g->restriction.uniform = uniform;
    if (gen_chance(g, 20) && g->flow->loop)
        g->restriction.invariant_pool = g->flow->loop->invariants;
    const Value *value = gen_expression(g, type, 1 + gen_below(g, g->expression_depth));
    g->restriction = outer;
    return value;
}

static void assign(Generator *g, unsigned size G_GNUC_UNUSED) {
    int slot = assignable_variable(g);
    if (slot < 0)
        return;
    const Value *old = g->scope.slots[slot];
    bool copies = gen_chance(g, 20), accumulates = gen_chance(g, 25);
    const Value *value = copies ? gen_operand(g, old->type, 0)
                                : restricted_expression(g, old->type, g->uniform_variables[slot]);
    if (!copies && !old->first_use && old->text[0] == '%' && old == g->flow->last_assigned)
        accumulates = true;
    if (accumulates && TYPES[old->type].kind & KINDS_INT && old != value && !old->maybe_undef)
        value = gen_emit(g, old->type, "$s $t, $v", gen_chance(g, 50) ? "add" : "xor", value, old);
    g->scope.slots[slot] = g->flow->last_assigned = value;
}

// A value for later code to use, wherever that is.
static void compute(Generator *g, unsigned size G_GNUC_UNUSED) {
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
    const Value *argument = gen_operand(g, gen_type(g, KINDS_ANY), g->expression_depth);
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
        Block next = new_block(g);
        bool decides_if_true = (decided == first) != swaps;
        branch(g, gen_condition(g), decides_if_true ? decided : &next,
               decides_if_true ? &next : decided);
        enter(g, &next);
    }
    branch(g, gen_condition(g), swaps ? second : first, swaps ? first : second);
}

// Statements that are drawn twice from one stream.
typedef struct {
    Rng stream;
    const Value *pool;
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
    statements(g, size);
    g->stream = outer;
    g->twist_percent = twist_percent;
    g->replayed_place = replayed_place;
}

// The same statements under two conditions, one after the other.
static void twin_ifs(Generator *g, unsigned size) {
    const Value *conditions[2] = {gen_condition(g)};
    conditions[1] = gen_condition(g);
    Twins twins = begin_twins(g);
    unsigned barrier = g->flow->barrier;
    g->flow->barrier = ++g->flow->clock;
    for (unsigned i = 0; i < 2 && g->flow->reachable; i++) {
        Block arm = new_block(g), join = new_block(g);
        branch_either_way(g, conditions[i], &arm, &join);
        enter(g, &arm);
        g->scope.pool = twins.pool;
        print_twin(g, &twins, MIN(size / 2, 2), i);
        enter(g, &join);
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
    Block arm = new_block(g), join = new_block(g);
    test(g, &arm, &join);
    enter(g, &arm);
    g->scope.slots[slot] = gen_undef(g, type);
    g->flow->assignable &= ~(1u << slot);
    statements(g, size - 1);
    g->flow->assignable = assignable;
    enter(g, &join);
}

static void if_then(Generator *g, unsigned size) {
    Block arm = new_block(g), join = new_block(g);
    test(g, &arm, &join);
    enter(g, &arm);
    statements(g, size - 1);
    enter(g, &join);
}

static void two_arms(Generator *g, unsigned size, bool twins) {
    Block arms[2] = {new_block(g)}, join;
    arms[1] = new_block(g);
    join = new_block(g);
    test(g, &arms[0], &arms[1]);
    unsigned first = twins ? size / 2 : gen_below(g, size);
    Twins shared = begin_twins(g);
    for (unsigned i = 0; i < 2; i++) {
        enter(g, &arms[i]);
        if (twins) {
            statements(g, gen_chance(g, 10));
            print_twin(g, &shared, first, i);
        }
        statements(g, twins ? gen_chance(g, 15) : i ? size - 1 - first : first);
        jump(g, &join);
    }
    enter(g, &join);
}

static void if_else(Generator *g, unsigned size) {
    two_arms(g, size, false);
}

static void twin_arms(Generator *g, unsigned size) {
    two_arms(g, size, true);
}

static void set_state(Generator *g, unsigned states) {
    const Value *next = gen_integer(g, I32, gen_below(g, states));
    while (g->flow->reachable && gen_chance(g, 35)) {
        const Value *other = gen_integer(g, I32, gen_below(g, states));
        const Value *condition = gen_condition(g);
        next = gen_emit(g, I32, "select $t, $t, $t", condition, next, other);
    }
    g->scope.slots[STATE_SLOT] = next;
}

static void dispatch(Generator *g, const Value *selector, unsigned size, bool sets_state) {
    enum { MAX_ARMS = 4 };
    unsigned count = 2 + gen_below(g, MAX_ARMS - 1), cases = count + gen_below(g, 2);
    Block arms[MAX_ARMS], join = new_block(g);
    for (unsigned i = 0; i < count; i++)
        arms[i] = new_block(g);
    unsigned fallback = edge_to(g, gen_chance(g, 50) ? &join : &arms[count - 1]);
    const char *list = "";
    for (unsigned i = 0; i < cases; i++)
        list = gen_format(g, "$s    i32 $d, label %b$d\n", list, i, edge_to(g, &arms[i % count]));
    gen_line(g, "switch $t, label %b$d [\n$s  ]", selector, fallback, list);
    g->flow->reachable = false;
    for (unsigned i = 0; i < count; i++) {
        enter(g, &arms[i]);
        statements(g, (size + gen_below(g, count)) / count);
        if (sets_state)
            set_state(g, cases);
        if (gen_chance(g, 85))
            jump(g, &join);
    }
    enter(g, &join);
}

static void switch_on(Generator *g, unsigned size) {
    Restriction outer = g->restriction;
    g->restriction.defined = true;
    const Value *selector = gen_chance(g, 60) ? gen_small(g, gen_chance(g, 50) ? 3 : 7)
                                              : gen_variable_operand(g, I32, 1);
    g->restriction = outer;
    dispatch(g, selector, size - 1, false);
}

// Leaves for `to` under a condition, at times by way of some statements.
static void leave_if(Generator *g, Block *to, unsigned size) {
    Block rest = new_block(g), arm = new_block(g);
    bool direct = to && gen_chance(g, 50);
    branch_either_way(g, gen_condition(g), direct ? to : &arm, &rest);
    enter(g, &arm);
    statements(g, size - 1);
    if (to) {
        jump(g, to);
    } else if (g->flow->reachable) {
        gen_return(g);
        g->flow->reachable = false;
    }
    enter(g, &rest);
}

static void leave(Generator *g, unsigned size) {
    Loop *loop = g->flow->loop;
    if (loop && loop->outer && gen_chance(g, 25))
        loop = loop->outer;
    unsigned way = gen_below(g, 6);
    leave_if(g, !loop || way == 0 ? NULL : way < 4 ? loop->exit : loop->next, MIN(size, 2));
}

static void go_to(Generator *g, unsigned size) {
    Block target = new_block(g);
    leave_if(g, &target, MIN(size, 2));
    target.made_at = ++g->flow->clock;
    if (target.edges.count)
        VEC_PUSH(g->flow->gotos, target);
}

static Block *open_goto(Generator *g) {
    Flow *flow = g->flow;
    bool is_open = flow->gotos.count && VEC_LAST(flow->gotos).made_at > flow->barrier;
    return is_open ? &VEC_LAST(flow->gotos) : NULL;
}

static void land_goto(Generator *g) {
    Block target = VEC_POP(g->flow->gotos);
    enter(g, &target);
}

// Lets the newest goto land inside the loop that is about to begin, as a second entry.
static void admit_goto(Generator *g, Block *target, unsigned counter) {
    target->made_at = g->flow->clock + 2;
    VEC_EACH (edge, target->edges) {
        edge->scope.slots[counter] = g->scope.slots[counter];
        if (!edge->scope.slots[STATE_SLOT])
            edge->scope.slots[STATE_SLOT] = gen_integer(g, I32, 1);
        g->scope.pool = pool_common(g->scope.pool, edge->scope.pool);
    }
}

static void count_and_test(Generator *g, unsigned counter, Block *again, Block *exit) {
    const Value *old = g->scope.slots[counter];
    const char *flag = gen_flag(g, gen_chance(g, 50) ? "nsw " : "nuw ");
    const Value *next = gen_emit(g, I32, "add $s$t, 1", flag, old);
    g->scope.slots[counter] = next;
    Restriction outer = g->restriction;
    if (gen_chance(g, 70))
        g->restriction.invariant_pool = g->flow->loop->invariants;
    const Value *bound =
        gen_chance(g, 35) ? gen_integer(g, I32, 2 + gen_below(g, 3)) : gen_small(g, 3);
    g->restriction = outer;
    bool inverted = gen_chance(g, 30);
    const char *sign = gen_chance(g, 50) ? "s" : "u";
    const Value *tested = gen_chance(g, 50) ? next : old;
    const Value *test = gen_emit(g, I1, "icmp $s$s$s $t, $v", gen_flag(g, "samesign "), sign,
                                 inverted ? "ge" : "lt", tested, bound);
    branch(g, test, inverted ? exit : again, inverted ? again : exit);
}

// Opens a header whose phis, one for each slot in `carried`, are printed once its edges are known.
static void open_header(Generator *g, Block *header, unsigned carried, const Value **phis) {
    jump(g, header);
    place_label(g, header);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        const Value *initial = g->scope.slots[slot];
        if (initial && carried >> slot & 1) {
            Value *phi = new_phi(g, slot, initial->type);
            phi->maybe_undef = initial->maybe_undef;
            phis[slot] = phi;
        }
    }
}

static void build_loop(Generator *g, unsigned size, bool is_machine) {
    Flow *flow = g->flow;
    while (gen_chance(g, 35))
        compute(g, 1);
    if (gen_has(g, FEATURE_SIDE_ENTRIES) && !open_goto(g) && gen_chance(g, 55))
        go_to(g, 1);
    unsigned counter = FIRST_COUNTER_SLOT + flow->loop_depth;
    for (unsigned slot = counter; slot < SLOT_COUNT; slot++)
        g->scope.slots[slot] = slot == counter ? gen_integer(g, I32, 0) : NULL;
    unsigned assignable = flow->assignable, barrier = flow->barrier;
    flow->assignable &=
        gen_chance(g, 60) ? ~0u : gen_below(g, 1 << MAX_VARIABLES) | 1 << STATE_SLOT;
    unsigned carried = (flow->assignable & ~(1u << STATE_SLOT)) | 1u << counter;
    if (is_machine)
        carried |= 1 << STATE_SLOT;
    else
        flow->assignable &= ~(1u << STATE_SLOT);
    if (gen_has(g, FEATURE_SIDE_ENTRIES) && open_goto(g) && gen_chance(g, 80)) {
        admit_goto(g, open_goto(g), counter);
        carried = ~0u;
    }
    flow->barrier = flow->clock + 1;
    flow->clock += 2;

    Block header = new_block(g), latch = new_block(g), exit = new_block(g);
    bool tests_first = gen_chance(g, 40);
    Loop loop = {tests_first && gen_chance(g, 60) ? &header : &latch, &exit, g->scope.pool,
                 flow->loop};
    const Value *phis[SLOT_COUNT] = {0};
    open_header(g, &header, carried, phis);
    size_t phis_at = g->body->len;
    flow->loop = &loop;
    flow->loop_depth++;
    if (tests_first) {
        Block body = new_block(g);
        count_and_test(g, counter, &body, &exit);
        enter(g, &body);
    }
    if (is_machine)
        dispatch(g, g->scope.slots[STATE_SLOT], size - 1, true);
    else
        statements(g, size - 1);
    if (open_goto(g) && gen_chance(g, 80))
        land_goto(g);
    if (latch.edges.count)
        enter(g, &latch);
    if (flow->reachable && !tests_first)
        count_and_test(g, counter, &header, &exit);
    jump(g, &header);
    for (unsigned slot = SLOT_COUNT; slot--;)
        if (phis[slot])
            g_string_insert(g->body, phis_at, phi_text(g, phis[slot], &header, slot));
    VEC_FREE(header.edges);

    flow->loop = loop.outer;
    flow->loop_depth--;
    flow->assignable = assignable;
    flow->barrier = barrier;
    enter(g, &exit);
}

static void plain_loop(Generator *g, unsigned size) {
    if (g->flow->loop_depth < MAX_LOOP_DEPTH)
        build_loop(g, size, false);
}

static void state_machine(Generator *g, unsigned size) {
    if (g->flow->loop_depth == MAX_LOOP_DEPTH || !(g->flow->assignable >> STATE_SLOT & 1))
        return;
    g->scope.slots[STATE_SLOT] = gen_integer(g, I32, 0);
    build_loop(g, size, true);
}

static const struct {
    Statement *print;
    uint32_t needs;
    unsigned weight;
    bool compound;
} STATEMENTS[] = {
    {assign, 0, 10, false},
    {compute, 0, 2, false},
    {forget, FEATURE_UNDEF, 3, false},
    {store, FEATURE_MEMORY, 6, false},
    {copy, FEATURE_MEMORY | FEATURE_INTRINSICS | FEATURE_LOCALS, 1, false},
    {call, FEATURE_CALLS, 4, false},
    {assume, FEATURE_ATTRIBUTES | FEATURE_CALLS, 1, false},
    {echo, FEATURE_ECHOES, 5, false},
    {leave, FEATURE_EXITS, 3, false},
    {go_to, FEATURE_GOTOS, 3, false},
    {if_then, 0, 5, true},
    {twin_ifs, FEATURE_TWINS, 2, true},
    {set_on_one_path, FEATURE_UNDEF, 9, true},
    {if_else, 0, 4, true},
    {twin_arms, FEATURE_TWINS, 8, true},
    {switch_on, FEATURE_SWITCHES, 3, true},
    {plain_loop, FEATURE_LOOPS, 8, true},
    {state_machine, FEATURE_MACHINES, 3, true},
};

void gen_draw_statement_weights(Generator *g) {
    for (unsigned i = 0; i < G_N_ELEMENTS(STATEMENTS); i++) {
        unsigned weight = STATEMENTS[i].weight * (gen_chance(g, 25) ? 3 : 1);
        if (STATEMENTS[i].needs & g->stressed)
            weight *= 2;
        g->statement_weights[i] = gen_has(g, STATEMENTS[i].needs) ? weight : 0;
    }
}

static const Value *statement(Generator *g, Type type G_GNUC_UNUSED, unsigned size) {
    unsigned weights[G_N_ELEMENTS(STATEMENTS)];
    for (unsigned i = 0; i < G_N_ELEMENTS(STATEMENTS); i++) {
        bool fits = STATEMENTS[i].compound == (size > 1);
        bool is_flexible = STATEMENTS[i].print == echo || STATEMENTS[i].print == leave;
        weights[i] = fits || is_flexible ? g->statement_weights[i] : 0;
    }
    STATEMENTS[gen_weighted(g, weights, G_N_ELEMENTS(STATEMENTS))].print(g, size);
    return NULL;
}

static void statements(Generator *g, unsigned size) {
    while (size && g->flow->reachable) {
        unsigned part =
            size > 1 && gen_chance(g, g->compound_percent) ? 2 + gen_below(g, size - 1) : 1;
        gen_record(g, statement, VOID, part);
        size -= part;
        if (gen_chance(g, 35) && open_goto(g))
            land_goto(g);
    }
}

void gen_body(Generator *g, unsigned size) {
    Flow flow = {.next_label = 1,
                 .reachable = true,
                 .assignable = ((1u << g->variable_count) - 1) | 1 << STATE_SLOT};
    g->flow = &flow;
    statements(g, size);
    while (flow.gotos.count)
        land_goto(g);
    if (flow.reachable)
        gen_return(g);
    VEC_FREE(flow.gotos);
    g->flow = NULL;
}
