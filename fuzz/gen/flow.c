// Blocks and edges. Each edge carries the scope at its source, and a block that edges meet in gets
// a phi for each slot on which they differ.
#include "fuzz/gen/flow.h"

Block flow_new_block(Generator *g) {
    return (Block){.label = g->flow->next_label++};
}

unsigned flow_edge_to(Generator *g, Block *block) {
    VEC_PUSH(block->edges, (Edge){g->flow->label, g->scope});
    return block->label;
}

void flow_jump(Generator *g, Block *to) {
    if (g->flow->reachable)
        gen_line(g, "br label %b$d", flow_edge_to(g, to));
    g->flow->reachable = false;
}

void flow_branch(Generator *g, const GenValue *condition, Block *taken, Block *other) {
    static const char *const WEIGHTS[] = {"1, i32 1000", "1000, i32 1", "1, i32 1"};
    const char *weights = "";
    if (gen_has(g, FEATURE_WEIGHTS))
        weights = gen_format(g, ", !prof !{!\"branch_weights\", i32 $s}", GEN_PICK(g, WEIGHTS));
    flow_edge_to(g, taken);
    flow_edge_to(g, other);
    gen_line(g, "br $t, label %b$d, label %b$d$s", condition, taken->label, other->label, weights);
    g->flow->reachable = false;
}

void flow_branch_either_way(Generator *g, const GenValue *condition, Block *first, Block *second) {
    bool swaps = gen_chance(g, 50);
    flow_branch(g, condition, swaps ? second : first, swaps ? first : second);
}

const char *flow_phi_text(Generator *g, const GenValue *phi, Block *block, unsigned slot) {
    const char *text = gen_format(g, "  $v = phi $T", phi, phi->type);
    VEC_EACH (edge, block->edges)
        text = gen_format(g, "$s$s [ $v, %b$d ]", text, edge == block->edges.at ? "" : ",",
                          edge->scope.slots[slot], edge->from);
    return gen_format(g, "$s\n", text);
}

GenValue *flow_new_phi(Generator *g, unsigned slot, Type type) {
    GenValue *phi = gen_add_to_pool(g, gen_new_value(g, type, NULL));
    phi->divergent = gen_is_gpu(g) && slot < MAX_VARIABLES && !g->uniform_variables[slot];
    g->scope.slots[slot] = phi;
    return phi;
}

static void merge_slot(Generator *g, Block *block, unsigned slot) {
    const GenValue *first = block->edges.at[0].scope.slots[slot];
    bool differs = false, maybe_undef = false;
    VEC_EACH (edge, block->edges) {
        const GenValue *value = edge->scope.slots[slot];
        if (!value) {
            g->scope.slots[slot] = NULL;
            return;
        }
        differs |= value != first;
        maybe_undef |= value->maybe_undef;
    }
    if (!differs)
        return;
    GenValue *phi = flow_new_phi(g, slot, first->type);
    phi->maybe_undef = maybe_undef;
    g_string_append(g->body, flow_phi_text(g, phi, block, slot));
}

void flow_place_label(Generator *g, const Block *block) {
    g_string_append(g->body, gen_format(g, "b$d:\n", block->label));
    g->flow->last_assigned = NULL;
    g->flow->label = block->label;
    g->flow->reachable = true;
}

// Falls into the block, which no later edge may lead to, and frees it.
void flow_enter(Generator *g, Block *block) {
    flow_jump(g, block);
    if (!block->edges.count)
        return;
    flow_place_label(g, block);
    g->scope = block->edges.at[0].scope;
    VEC_EACH (edge, block->edges)
        g->scope.pool = pool_common(g->scope.pool, edge->scope.pool);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        merge_slot(g, block, slot);
    VEC_FREE(block->edges);
}

Block *flow_open_goto(Generator *g) {
    Flow *flow = g->flow;
    bool is_open = flow->gotos.count && VEC_LAST(flow->gotos).made_at > flow->barrier;
    return is_open ? &VEC_LAST(flow->gotos) : NULL;
}

void flow_land_goto(Generator *g) {
    Block target = VEC_POP(g->flow->gotos);
    flow_enter(g, &target);
}
