// The iterative algorithm of Cooper, Harvey and Kennedy.
#include "core/cfg/dominators.h"

static uint32_t intersect(const uint32_t *parent, const uint32_t *rank, uint32_t one,
                          uint32_t other) {
    while (one != other) {
        if (rank[one] > rank[other])
            one = parent[one];
        else
            other = parent[other];
    }
    return one;
}

static void find_parents(const Graph *graph, const IndexVec *order, uint32_t *parent) {
    g_autofree uint32_t *rank = g_new(uint32_t, graph->count);
    for (uint32_t node = 0; node < graph->count; node++)
        parent[node] = NO_NODE;
    for (uint32_t at = 0; at < order->count; at++)
        rank[order->at[at]] = at;
    parent[0] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t at = 1; at < order->count; at++) {
            uint32_t node = order->at[at], best = NO_NODE;
            VEC_EACH (from, graph->predecessors[node])
                if (parent[*from] != NO_NODE)
                    best = best == NO_NODE ? *from : intersect(parent, rank, best, *from);
            changed |= parent[node] != best;
            parent[node] = best;
        }
    }
    parent[0] = NO_NODE;
}

Dominators *dominators_new(const Graph *graph) {
    Dominators *tree = g_new(Dominators, 1);
    *tree = (Dominators){g_new(uint32_t, graph->count), g_new0(uint32_t, graph->count),
                         g_new0(uint32_t, graph->count)};
    IndexVec order = graph_reverse_postorder(graph);
    find_parents(graph, &order, tree->parent);
    for (uint32_t at = order.count; at-- > 0;) {
        uint32_t node = order.at[at];
        tree->count[node]++;
        if (at)
            tree->count[tree->parent[node]] += tree->count[node];
    }
    g_autofree uint32_t *numbered = g_new0(uint32_t, graph->count);
    for (uint32_t at = 1; at < order.count; at++) {
        uint32_t node = order.at[at], parent = tree->parent[node];
        tree->first[node] = tree->first[parent] + 1 + numbered[parent];
        numbered[parent] += tree->count[node];
    }
    VEC_FREE(order);
    return tree;
}

void dominators_free(Dominators *tree) {
    if (!tree)
        return;
    g_free(tree->parent);
    g_free(tree->first);
    g_free(tree->count);
    g_free(tree);
}

uint32_t dominators_common(const Dominators *tree, uint32_t one, uint32_t other) {
    while (one != NO_NODE && !dominates(tree, one, other))
        one = tree->parent[one];
    return one;
}
