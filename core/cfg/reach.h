// Which nodes a path leads to.
#pragma once

#include "core/cfg/graph.h"

#include <stdbool.h>

// Marks `start` and all that it reaches along `edges` (a graph's successors or predecessors),
// entering neither `avoid` (may be NO_NODE) nor a node that is already marked.
void graph_mark_reached(const IndexVec *edges, uint32_t start, uint32_t avoid, bool *marked);
