// The paths that a wave may take through a machine function, as a graph whose nodes are blocks.
#pragma once

#include "core/gcn/timing/issue.h"

typedef struct {
    uint32_t block;
    uint32_t successors[2]; // nodes, or NO_NODE
    uint32_t idle;          // where its instructions start in Paths.idle, or NO_NODE
} PathNode;

typedef struct {
    VEC(PathNode) nodes; // in reverse postorder, so the first is the entry
    VEC(bool) idle;      // whether exec is known to be zero at an instruction
} Paths;

// One node for each reachable block.
Paths paths_all(const MachineFunction *function);
// Without the paths that constants or the state of exec rule out. A block has a node for each of a
// few sets of facts with which it is reached.
Paths paths_feasible(const Issues *issues);
void paths_clear(Paths *paths);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Paths, paths_clear)

// `offset` counts from the block's first instruction.
static inline bool path_is_idle(const Paths *paths, const PathNode *node, uint32_t offset) {
    return node->idle != NO_NODE && paths->idle.at[node->idle + offset];
}
