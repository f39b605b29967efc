// Labels spread from the branch's successors in the nest's order; where two differ, lanes meet.
#include "core/cfg/divergence.h"

static void arrive(Divergence *divergence, uint32_t node, uint32_t label) {
    if (divergence->label[node] == NO_NODE) {
        divergence->label[node] = label;
    } else if (divergence->label[node] != label) {
        divergence->join[node] = true;
        divergence->label[node] = node;
    }
}

// Of the lanes that take the edge before they go round any cycle that holds the branch.
static uint32_t direct_label(const Divergence *divergence, uint32_t from, uint32_t to) {
    const CycleNest *nest = divergence->nest;
    if (from == divergence->branch)
        return to;
    if (nest->position[from] == NO_NODE ||
        nest->position[from] < nest->position[divergence->branch])
        return NO_NODE;
    bool repeats_later_cycle = nest->position[to] <= nest->position[from] &&
                               nest->position[to] > nest->position[divergence->branch];
    return repeats_later_cycle ? NO_NODE : divergence->label[from];
}

// Lanes that enter an irreducible cycle anywhere can reach all of it.
static void enter_irreducible(Divergence *divergence, uint32_t index) {
    const Cycle *cycle = &divergence->nest->cycles.at[index];
    const uint32_t *order = divergence->nest->order.at;
    uint32_t common = NO_NODE;
    for (uint32_t at = cycle->first; at < cycle->end; at++) {
        uint32_t label = divergence->label[order[at]];
        if (common == NO_NODE)
            common = label;
        else if (label != NO_NODE && label != common)
            divergence->out_of_step[index] = true;
    }
    for (uint32_t at = cycle->first; at < cycle->end; at++)
        divergence->label[order[at]] = divergence->out_of_step[index] ? order[at] : common;
}

// Lanes that went round a cycle that holds the branch may later take any of its exits.
static void leave_cycle(Divergence *divergence, uint32_t index) {
    const CycleNest *nest = divergence->nest;
    const Cycle *cycle = &nest->cycles.at[index];
    uint32_t label = divergence->label[cycle->header];
    if (label == NO_NODE)
        return;
    for (uint32_t at = cycle->first; at < cycle->end; at++) {
        VEC_EACH (to, divergence->graph->successors[nest->order.at[at]]) {
            if (cycle_contains(nest, index, *to))
                continue;
            divergence->left_apart[index] |=
                divergence->label[*to] != NO_NODE && divergence->label[*to] != label;
            arrive(divergence, *to, label);
        }
    }
    divergence->out_of_step[index] = cycle->irreducible && divergence->join[cycle->header];
}

Divergence *divergence_new(const Graph *graph, const CycleNest *nest, uint32_t branch) {
    Divergence *divergence = g_new(Divergence, 1);
    *divergence = (Divergence){.graph = graph,
                               .nest = nest,
                               .branch = branch,
                               .label = g_new(uint32_t, graph->count),
                               .join = g_new0(bool, graph->count),
                               .left_apart = g_new0(bool, nest->cycles.count),
                               .out_of_step = g_new0(bool, nest->cycles.count)};
    for (uint32_t node = 0; node < graph->count; node++)
        divergence->label[node] = NO_NODE;
    uint32_t around = nest->innermost[branch];
    for (uint32_t at = nest->position[branch]; at < nest->order.count; at++) {
        uint32_t node = nest->order.at[at], headed = cycle_headed_by(nest, node);
        if (node != branch && headed != NO_CYCLE && nest->cycles.at[headed].irreducible)
            enter_irreducible(divergence, headed);
        VEC_EACH (to, graph->successors[node]) {
            uint32_t label = direct_label(divergence, node, *to);
            if (label != NO_NODE)
                arrive(divergence, *to, label);
        }
        for (; around != NO_CYCLE && nest->cycles.at[around].end == at + 1;
             around = nest->cycles.at[around].parent)
            leave_cycle(divergence, around);
    }
    return divergence;
}

void divergence_free(Divergence *divergence) {
    if (!divergence)
        return;
    g_free(divergence->label);
    g_free(divergence->join);
    g_free(divergence->left_apart);
    g_free(divergence->out_of_step);
    g_free(divergence);
}

static IndexVec edge_labels(const Divergence *divergence, uint32_t from, uint32_t to) {
    const CycleNest *nest = divergence->nest;
    IndexVec labels = {0};
    VEC_PUSH(labels, direct_label(divergence, from, to));
    for (uint32_t cycle = nest->innermost[divergence->branch];
         cycle != NO_CYCLE && !cycle_contains(nest, cycle, to);
         cycle = nest->cycles.at[cycle].parent)
        if (cycle_contains(nest, cycle, from))
            VEC_PUSH(labels, divergence->label[nest->cycles.at[cycle].header]);
    return labels;
}

bool divergence_separates(const Divergence *divergence, uint32_t one, uint32_t other,
                          uint32_t join) {
    if (!divergence->join[join])
        return false;
    IndexVec ones = edge_labels(divergence, one, join);
    IndexVec others = edge_labels(divergence, other, join);
    bool differ = false;
    VEC_EACH (first, ones)
        VEC_EACH (second, others)
            differ |= *first != NO_NODE && *second != NO_NODE && *first != *second;
    VEC_FREE(ones);
    VEC_FREE(others);
    return differ;
}

// Whether a path leads from one to the other without going round a cycle.
static bool leads_forward(const Divergence *divergence, uint32_t from, uint32_t to) {
    const CycleNest *nest = divergence->nest;
    g_autofree bool *reached = g_new0(bool, divergence->graph->count);
    reached[from] = true;
    for (uint32_t at = nest->position[from]; at < nest->position[to]; at++)
        if (reached[nest->order.at[at]])
            VEC_EACH (next, divergence->graph->successors[nest->order.at[at]])
                reached[*next] |= nest->position[*next] > at;
    return reached[to];
}

bool divergence_runs_past(const Divergence *divergence, uint32_t early, uint32_t later,
                          uint32_t join) {
    if (!divergence_separates(divergence, early, later, join))
        return false;
    const CycleNest *nest = divergence->nest;
    for (uint32_t cycle = nest->innermost[early];
         cycle != NO_CYCLE && !cycle_contains(nest, cycle, join);
         cycle = nest->cycles.at[cycle].parent)
        if (cycle_contains(nest, cycle, later))
            return true;
    return !leads_forward(divergence, later, early);
}
