// Where the lanes of a wave go after they part at one branch: sync dependence, and the cycles that
// they leave in different iterations.
#pragma once

#include "core/cfg/cycles.h"

// Lanes that certainly travel together carry the same label: the node at which they last parted
// from, or met, the others.
typedef struct {
    const Graph *graph;
    const CycleNest *nest;
    uint32_t branch;
    uint32_t *label;   // on entry to each node (a header around the branch: when going round)
    bool *join;        // nodes where lanes meet again
    bool *left_apart;  // cycles that lanes can leave in different iterations
    bool *out_of_step; // irreducible cycles in which lanes can be at different places
} Divergence;

// The branch must be reachable. The graph and its nest must outlive the result.
Divergence *divergence_new(const Graph *graph, const CycleNest *nest, uint32_t branch);
void divergence_free(Divergence *divergence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Divergence, divergence_free)

// Whether lanes that parted at the branch can meet at `join`, from these two predecessors.
bool divergence_separates(const Divergence *divergence, uint32_t one, uint32_t other,
                          uint32_t join);
// Whether, besides, the wave may run `later` while the lanes from `early` already wait at `join`.
// Two arms that do not lead to each other may run in either order.
bool divergence_runs_past(const Divergence *divergence, uint32_t early, uint32_t later,
                          uint32_t join);
