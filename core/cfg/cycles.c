// Splits a region into strongly connected components (Kosaraju), then each component again
// without its header.
#include "core/cfg/cycles.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Graph *graph;
    CycleNest *nest;
    IndexVec by_rank; // reverse postorder
    uint32_t *rank;
    IndexVec component; // ranks
    bool *unclaimed;    // in the region being split, and in no component yet
} Splitter;

typedef struct {
    IndexVec ranks; // ascending
    uint32_t first; // where its nodes go in the order
    uint32_t cycle; // the cycle around it
} Region;

typedef VEC(Region) RegionVec;

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// Lists the unclaimed nodes that reach `root`, which has the lowest rank of them. Returns whether
// they are a cycle.
static bool claim_component(Splitter *splitter, uint32_t root) {
    IndexVec *ranks = &splitter->component;
    bool cyclic = false;
    ranks->count = 0;
    VEC_PUSH(*ranks, splitter->rank[root]);
    splitter->unclaimed[root] = false;
    for (uint32_t next = 0; next < ranks->count; next++) {
        VEC_EACH (from, splitter->graph->predecessors[splitter->by_rank.at[ranks->at[next]]]) {
            cyclic |= *from == root;
            if (splitter->unclaimed[*from]) {
                splitter->unclaimed[*from] = false;
                VEC_PUSH(*ranks, splitter->rank[*from]);
            }
        }
    }
    return cyclic;
}

static void place(CycleNest *nest, uint32_t node, uint32_t position, uint32_t cycle) {
    nest->order.at[position] = node;
    nest->position[node] = position;
    nest->innermost[node] = cycle;
}

// Places the region's acyclic nodes, and pushes its cycles so that the first is on top.
static void split(Splitter *splitter, const Region *region, uint32_t skipped, RegionVec *pending) {
    RegionVec found = {0};
    uint32_t position = region->first + skipped;
    for (uint32_t i = skipped; i < region->ranks.count; i++)
        splitter->unclaimed[splitter->by_rank.at[region->ranks.at[i]]] = true;
    for (uint32_t i = skipped; i < region->ranks.count; i++) {
        uint32_t root = splitter->by_rank.at[region->ranks.at[i]];
        if (!splitter->unclaimed[root])
            continue;
        if (!claim_component(splitter, root)) {
            place(splitter->nest, root, position++, region->cycle);
            continue;
        }
        IndexVec ranks = splitter->component;
        splitter->component = (IndexVec){0};
        qsort(ranks.at, ranks.count, sizeof *ranks.at, compare_indices);
        VEC_PUSH(found, (Region){ranks, position, region->cycle});
        position += ranks.count;
    }
    while (found.count)
        VEC_PUSH(*pending, VEC_POP(found));
    VEC_FREE(found);
}

static void mark_irreducible(const Graph *graph, CycleNest *nest) {
    VEC_EACH (node, nest->order) {
        VEC_EACH (to, graph->successors[*node]) {
            for (uint32_t cycle = nest->innermost[*to];
                 cycle != NO_CYCLE && !cycle_contains(nest, cycle, *node);
                 cycle = nest->cycles.at[cycle].parent)
                nest->cycles.at[cycle].irreducible |= nest->cycles.at[cycle].header != *to;
        }
    }
}

static uint32_t *new_unset_indices(uint32_t count) {
    return memset(g_new(uint32_t, count), 0xff, count * sizeof(uint32_t));
}

CycleNest *cycle_nest_new(const Graph *graph) {
    CycleNest *nest = g_new0(CycleNest, 1);
    nest->position = new_unset_indices(graph->count);
    nest->innermost = new_unset_indices(graph->count);
    g_autofree uint32_t *rank = g_new0(uint32_t, graph->count);
    g_autofree bool *unclaimed = g_new0(bool, graph->count);
    Splitter splitter = {graph, nest, graph_reverse_postorder(graph), rank, {0}, unclaimed};
    Region region = {.cycle = NO_CYCLE};
    for (uint32_t i = 0; i < splitter.by_rank.count; i++) {
        rank[splitter.by_rank.at[i]] = i;
        VEC_PUSH(region.ranks, i);
        VEC_PUSH(nest->order, NO_NODE);
    }
    RegionVec pending = {0};
    split(&splitter, &region, 0, &pending);
    VEC_FREE(region.ranks);
    while (pending.count) {
        region = VEC_POP(pending);
        uint32_t header = splitter.by_rank.at[region.ranks.at[0]], parent = region.cycle;
        uint32_t depth = parent == NO_CYCLE ? 1 : nest->cycles.at[parent].depth + 1;
        region.cycle = nest->cycles.count;
        VEC_PUSH(nest->cycles, (Cycle){header, region.first, region.first + region.ranks.count,
                                       parent, depth, false});
        place(nest, header, region.first, region.cycle);
        split(&splitter, &region, 1, &pending);
        VEC_FREE(region.ranks);
    }
    VEC_FREE(pending);
    VEC_FREE(splitter.by_rank);
    VEC_FREE(splitter.component);
    mark_irreducible(graph, nest);
    return nest;
}

void cycle_nest_free(CycleNest *nest) {
    if (!nest)
        return;
    VEC_FREE(nest->order);
    VEC_FREE(nest->cycles);
    g_free(nest->position);
    g_free(nest->innermost);
    g_free(nest);
}
