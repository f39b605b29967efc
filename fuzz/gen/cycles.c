// Loops, state machines and arbitrary graphs. Every cycle passes a counter's test, so it ends.
#include "core/cfg/dominators.h"
#include "fuzz/gen/flow.h"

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
    const GenValue *old = g->scope.slots[counter];
    const char *flag = gen_flag(g, gen_chance(g, 50) ? "nsw " : "nuw ");
    const GenValue *next = gen_emit(g, I32, "add $s$t, 1", flag, old);
    g->scope.slots[counter] = next;
    Restriction outer = g->restriction;
    if (gen_chance(g, 70) && g->flow->loop)
        g->restriction.invariant_pool = g->flow->loop->invariants;
    const GenValue *bound =
        gen_chance(g, 35) ? gen_integer(g, I32, 2 + gen_below(g, 3)) : gen_small(g, 3);
    g->restriction = outer;
    bool inverted = gen_chance(g, 30);
    const char *sign = gen_chance(g, 50) ? "s" : "u";
    const GenValue *tested = gen_chance(g, 50) ? next : old;
    const GenValue *test = gen_emit(g, I1, "icmp $s$s$s $t, $v", gen_flag(g, "samesign "), sign,
                                    inverted ? "ge" : "lt", tested, bound);
    flow_branch(g, test, inverted ? exit : again, inverted ? again : exit);
}

// Opens a header whose phis, one for each slot in `carried`, are printed once its edges are known.
static void open_header(Generator *g, Block *header, unsigned carried, const GenValue **phis) {
    flow_jump(g, header);
    flow_place_label(g, header);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        const GenValue *initial = g->scope.slots[slot];
        if (initial && carried >> slot & 1) {
            GenValue *phi = flow_new_phi(g, slot, initial->type);
            phi->maybe_undef = initial->maybe_undef;
            phis[slot] = phi;
        }
    }
}

static void close_header(Generator *g, Block *header, const GenValue **phis, size_t place) {
    for (unsigned slot = SLOT_COUNT; slot--;)
        if (phis[slot])
            g_string_insert(g->body, place, flow_phi_text(g, phis[slot], header, slot));
    VEC_FREE(header->edges);
}

static void build_loop(Generator *g, unsigned size, bool is_machine) {
    Flow *flow = g->flow;
    while (gen_chance(g, 35))
        flow_compute(g, 1);
    if (gen_has(g, FEATURE_SIDE_ENTRIES) && !flow_open_goto(g) && gen_chance(g, 55))
        flow_go_to(g, 1);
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
    if (gen_has(g, FEATURE_SIDE_ENTRIES) && flow_open_goto(g) && gen_chance(g, 80)) {
        admit_goto(g, flow_open_goto(g), counter);
        carried = ~0u;
    }
    flow->barrier = flow->clock + 1;
    flow->clock += 2;

    Block header = flow_new_block(g), latch = flow_new_block(g), exit = flow_new_block(g);
    bool tests_first = gen_chance(g, 40);
    Loop loop = {tests_first && gen_chance(g, 60) ? &header : &latch, &exit, g->scope.pool,
                 flow->loop};
    const GenValue *phis[SLOT_COUNT] = {0};
    open_header(g, &header, carried, phis);
    size_t phis_at = g->body->len;
    flow->loop = &loop;
    flow->loop_depth++;
    if (tests_first) {
        Block body = flow_new_block(g);
        count_and_test(g, counter, &body, &exit);
        flow_enter(g, &body);
    }
    if (is_machine)
        flow_dispatch(g, g->scope.slots[STATE_SLOT], size - 1, true);
    else
        flow_statements(g, size - 1);
    if (flow_open_goto(g) && gen_chance(g, 80))
        flow_land_goto(g);
    if (latch.edges.count)
        flow_enter(g, &latch);
    if (flow->reachable && !tests_first)
        count_and_test(g, counter, &header, &exit);
    flow_jump(g, &header);
    close_header(g, &header, phis, phis_at);

    flow->loop = loop.outer;
    flow->loop_depth--;
    flow->assignable = assignable;
    flow->barrier = barrier;
    flow_enter(g, &exit);
}

void flow_plain_loop(Generator *g, unsigned size) {
    if (g->flow->loop_depth < MAX_LOOP_DEPTH)
        build_loop(g, size, false);
}

void flow_state_machine(Generator *g, unsigned size) {
    if (g->flow->loop_depth == MAX_LOOP_DEPTH || !(g->flow->assignable >> STATE_SLOT & 1))
        return;
    g->scope.slots[STATE_SLOT] = gen_integer(g, I32, 0);
    build_loop(g, size, true);
}

enum { MOST_NODES = 6 };

typedef struct {
    Block block;
    unsigned other;    // its successor besides the next node, or 0
    unsigned incoming; // edges
    const GenValue *phis[SLOT_COUNT];
    size_t phis_at;
    Scope out;
} Node;

// A slot that gets no phi keeps the value that it had in the dominator.
static void open_node(Generator *g, Node *node, const Scope *dominator, unsigned counter) {
    if (node->incoming == 1) {
        flow_enter(g, &node->block);
        return;
    }
    g->scope = *dominator;
    unsigned carried = gen_chance(g, 50) ? ~0u : gen_below(g, 1 << MAX_VARIABLES);
    carried &= g->flow->assignable & ~(1u << STATE_SLOT);
    open_header(g, &node->block, carried | 1u << counter, node->phis);
    node->phis_at = g->body->len;
}

// Any graph with a path through all its nodes. Edges that go back share one counter.
void flow_tangle(Generator *g, unsigned size) {
    Flow *flow = g->flow;
    if (flow->loop_depth == MAX_LOOP_DEPTH)
        return;
    unsigned last = 3 + gen_below(g, MOST_NODES - 3),
             counter = FIRST_COUNTER_SLOT + flow->loop_depth;
    Node nodes[MOST_NODES] = {0};
    g_autoptr(Graph) graph = graph_new(last + 1);
    for (unsigned i = 0; i < last; i++) {
        unsigned other = 1 + gen_below(g, last);
        nodes[i].other = other != i + 1 || gen_chance(g, 5) ? other : 0;
        nodes[i + 1].block = flow_new_block(g);
        graph_add_edge(graph, i, i + 1);
        if (nodes[i].other)
            graph_add_edge(graph, i, other);
    }
    g_autoptr(Dominators) dominators = dominators_new(graph);
    unsigned barrier = flow->barrier;
    g->scope.slots[counter] = gen_integer(g, I32, 0);
    flow->loop_depth++;
    for (unsigned i = 0; i <= last; i++) {
        Node *node = &nodes[i];
        node->incoming = graph->predecessors[i].count;
        if (i)
            open_node(g, node, &nodes[dominators->parent[i]].out, counter);
        if (i == last)
            break;
        flow->barrier = ++flow->clock;
        flow_statements(g, (size + gen_below(g, last)) / last);
        Block *next = &nodes[i + 1].block, *other = &nodes[node->other].block;
        if (!node->other)
            flow_jump(g, next);
        else if (node->other <= i)
            count_and_test(g, counter, other, next);
        else
            flow_branch_either_way(g, gen_condition(g), other, next);
        node->out = g->scope;
    }
    for (unsigned i = last; i; i--)
        close_header(g, &nodes[i].block, nodes[i].phis, nodes[i].phis_at);
    flow->loop_depth--;
    flow->barrier = barrier;
}
