// The dominator tree of a graph.
#pragma once

#include "core/cfg/graph.h"

typedef struct {
    uint32_t *parent; // the immediate dominator; NO_NODE for the entry or an unreachable node
    uint32_t *first, *count; // a subtree's range in preorder; count is 0 for an unreachable node
} Dominators;

Dominators *dominators_new(const Graph *graph);
void dominators_free(Dominators *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dominators, dominators_free)

static inline bool dominators_reach(const Dominators *tree, uint32_t node) {
    return tree->count[node] != 0;
}

// A node dominates itself. False if either is unreachable.
static inline bool dominates(const Dominators *tree, uint32_t above, uint32_t below) {
    return dominators_reach(tree, below) &&
           tree->first[below] - tree->first[above] < tree->count[above];
}

static inline bool strictly_dominates(const Dominators *tree, uint32_t above, uint32_t below) {
    return above != below && dominates(tree, above, below);
}

// The nearest node that dominates both, or NO_NODE.
uint32_t dominators_common(const Dominators *tree, uint32_t one, uint32_t other);
