// A control-flow graph as numbered nodes, node 0 the entry, for analyses of any kind of program.
#pragma once

#include "core/support/vec.h"

#include <stdbool.h>

#define NO_NODE UINT32_MAX

typedef struct {
    uint32_t count;
    IndexVec *successors, *predecessors; // for each node, to read only; repeated edges repeat
} Graph;

Graph *graph_new(uint32_t count);
void graph_add_edge(Graph *graph, uint32_t from, uint32_t to);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

// The reachable nodes. The caller frees the vector.
IndexVec graph_reverse_postorder(const Graph *graph);
// Marks `start` and all that it reaches along `edges` (a graph's successors or predecessors),
// entering neither `avoid` (may be NO_NODE) nor a node that is already marked.
void graph_mark_reached(const IndexVec *edges, uint32_t start, uint32_t avoid, bool *marked);
