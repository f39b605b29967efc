#include "core/gcn/timing/paths.h"

#include "core/gcn/timing/facts.h"

// A block's last node takes all further paths, with what they have in common.
enum { MOST_NODES_A_BLOCK = 8 };

Paths paths_all(const MachineFunction *function) {
    Paths paths = {0};
    VEC_EACH (block, function->order) {
        PathNode node = {*block, {NO_NODE, NO_NODE}, NO_NODE};
        const IndexVec *successors = &function->graph->successors[*block];
        for (uint32_t i = 0; i < MIN(successors->count, 2); i++)
            node.successors[i] = function->blocks.at[successors->at[i]].position;
        VEC_PUSH(paths.nodes, node);
    }
    return paths;
}

typedef struct {
    PathNode node;
    uint32_t sibling; // the block's previous variant, or NO_NODE
    bool is_queued;
    Facts facts;
} Variant;

typedef struct {
    const Issues *issues;
    ScalarSet *steering; // at each block's start
    uint32_t *latest;    // each block's last variant, plus one
    VEC(Variant) variants;
    IndexVec queue;
    Paths paths;
} Splitter;

static void find_steering(Splitter *splitter) {
    const MachineFunction *function = splitter->issues->function;
    g_autofree bool *is_queued = g_new0(bool, function->blocks.count);
    IndexVec stack = {0};
    VEC_EACH (node, function->order) {
        VEC_PUSH(stack, *node);
        is_queued[*node] = true;
    }
    while (stack.count) {
        uint32_t node = VEC_POP(stack);
        const CodeBlock *block = &function->blocks.at[node];
        ScalarSet live = 0;
        is_queued[node] = false;
        VEC_EACH (successor, function->graph->successors[node])
            live |= splitter->steering[*successor];
        for (uint32_t i = block->end; i-- > block->first;)
            live = facts_steering(splitter->issues, i, live);
        if (live == splitter->steering[node])
            continue;
        splitter->steering[node] = live;
        VEC_EACH (before, function->graph->predecessors[node]) {
            if (!is_queued[*before])
                VEC_PUSH(stack, *before);
            is_queued[*before] = true;
        }
    }
    VEC_FREE(stack);
}

static bool same_facts(const Facts *a, const Facts *b) {
    Facts x = *a, y = *b;
    return !facts_meet(&x, b) && !facts_meet(&y, a);
}

static uint32_t variant_for(Splitter *splitter, uint32_t block, Facts *facts) {
    facts_restrict(facts, splitter->steering[block]);
    uint32_t last = splitter->latest[block] - 1, count = 0;
    for (uint32_t at = last; at != NO_NODE; at = splitter->variants.at[at].sibling, count++)
        if (same_facts(&splitter->variants.at[at].facts, facts))
            return at;
    if (count < MOST_NODES_A_BLOCK) {
        VEC_PUSH(splitter->variants, (Variant){{.block = block}, last, false, *facts});
        last = (splitter->latest[block] = splitter->variants.count) - 1;
    } else if (!facts_meet(&splitter->variants.at[last].facts, facts)) {
        return last;
    }
    if (!splitter->variants.at[last].is_queued)
        VEC_PUSH(splitter->queue, last);
    splitter->variants.at[last].is_queued = true;
    return last;
}

static void expand(Splitter *splitter, uint32_t index) {
    const Issues *issues = splitter->issues;
    Paths *paths = &splitter->paths;
    Facts facts = splitter->variants.at[index].facts;
    PathNode node = {
        splitter->variants.at[index].node.block, {NO_NODE, NO_NODE}, paths->idle.count};
    const CodeBlock *block = &issues->function->blocks.at[node.block];
    bool idles = false;
    splitter->variants.at[index].is_queued = false;
    for (uint32_t i = block->first; i < block->end; i++) {
        VEC_PUSH(paths->idle, facts_show_idle(&facts, issues));
        idles |= VEC_LAST(paths->idle);
        facts_step(&facts, issues, i);
    }
    if (!idles) {
        paths->idle.count = node.idle;
        node.idle = NO_NODE;
    }
    const IndexVec *successors = &issues->function->graph->successors[node.block];
    for (uint32_t i = 0; i < MIN(successors->count, 2); i++) {
        Facts onward = facts;
        if (successors->count == 1 || facts_branch(&onward, issues, block->end - 1, i == 0))
            node.successors[i] = variant_for(splitter, successors->at[i], &onward);
    }
    splitter->variants.at[index].node = node;
}

// A variant whose facts were weakened may have left others unreachable.
static void order_variants(Splitter *splitter) {
    g_autoptr(Graph) graph = graph_new(splitter->variants.count);
    for (uint32_t from = 0; from < graph->count; from++)
        for (unsigned i = 0; i < 2; i++)
            if (splitter->variants.at[from].node.successors[i] != NO_NODE)
                graph_add_edge(graph, from, splitter->variants.at[from].node.successors[i]);
    IndexVec order = graph_reverse_postorder(graph);
    g_autofree uint32_t *positions = g_new(uint32_t, graph->count);
    for (uint32_t i = 0; i < order.count; i++)
        positions[order.at[i]] = i;
    VEC_EACH (index, order) {
        PathNode node = splitter->variants.at[*index].node;
        for (unsigned i = 0; i < 2; i++)
            if (node.successors[i] != NO_NODE)
                node.successors[i] = positions[node.successors[i]];
        VEC_PUSH(splitter->paths.nodes, node);
    }
    VEC_FREE(order);
}

Paths paths_feasible(const Issues *issues) {
    uint32_t count = issues->function->blocks.count;
    g_autofree ScalarSet *steering = g_new0(ScalarSet, count);
    g_autofree uint32_t *latest = g_new0(uint32_t, count);
    Splitter splitter = {issues, steering, .latest = latest};
    find_steering(&splitter);
    Facts facts = facts_at_entry(issues);
    variant_for(&splitter, 0, &facts);
    for (uint32_t next = 0; next < splitter.queue.count; next++)
        expand(&splitter, splitter.queue.at[next]);
    order_variants(&splitter);
    VEC_FREE(splitter.variants);
    VEC_FREE(splitter.queue);
    return splitter.paths;
}

void paths_clear(Paths *paths) {
    VEC_FREE(paths->nodes);
    VEC_FREE(paths->idle);
}
