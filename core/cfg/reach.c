#include "core/cfg/reach.h"

void graph_mark_reached(const IndexVec *edges, uint32_t start, uint32_t avoid, bool *marked) {
    IndexVec pending = {0};
    VEC_PUSH(pending, start);
    while (pending.count) {
        uint32_t node = VEC_POP(pending);
        if (node == avoid || marked[node])
            continue;
        marked[node] = true;
        IndexVec out = edges[node];
        VEC_EACH (next, out)
            VEC_PUSH(pending, *next);
    }
    VEC_FREE(pending);
}
