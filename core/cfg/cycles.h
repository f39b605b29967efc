// The nest of cycles of a graph, irreducible ones too, and an order that keeps each together.
#pragma once

#include "core/cfg/graph.h"

#define NO_CYCLE UINT32_MAX

typedef struct {
    uint32_t header;     // the node at order[first]
    uint32_t first, end; // its nodes, those of inner cycles included, are order[first..end)
    uint32_t parent;     // or NO_CYCLE
    uint32_t depth;      // 1 for an outermost cycle
    bool irreducible;    // it can be entered elsewhere than at its header
} Cycle;

typedef struct {
    // The reachable nodes. Every edge goes forward, except those to the header of a cycle around
    // it.
    IndexVec order;
    uint32_t *position;  // of each node in `order`, or NO_NODE
    uint32_t *innermost; // cycle of each node, or NO_CYCLE
    VEC(Cycle) cycles;   // by `first`, so parents come before their children
} CycleNest;

CycleNest *cycle_nest_new(const Graph *graph);
void cycle_nest_free(CycleNest *nest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CycleNest, cycle_nest_free)

static inline bool cycle_contains(const CycleNest *nest, uint32_t cycle, uint32_t node) {
    return nest->position[node] >= nest->cycles.at[cycle].first &&
           nest->position[node] < nest->cycles.at[cycle].end;
}

// The cycle that `node` heads, or NO_CYCLE.
static inline uint32_t cycle_headed_by(const CycleNest *nest, uint32_t node) {
    uint32_t cycle = nest->innermost[node];
    return cycle != NO_CYCLE && nest->cycles.at[cycle].header == node ? cycle : NO_CYCLE;
}
