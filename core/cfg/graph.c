#include "core/cfg/graph.h"

// A node's first few edges lie in the graph's one allocation.
enum { FEW = 2 };

Graph *graph_new(uint32_t count) {
    size_t lists = 2 * (size_t)count;
    Graph *graph = g_malloc(sizeof(Graph) + lists * (sizeof(IndexVec) + FEW * sizeof(uint32_t)));
    IndexVec *vecs = (IndexVec *)(graph + 1);
    for (size_t i = 0; i < lists; i++)
        vecs[i] = (IndexVec){(uint32_t *)(vecs + lists) + FEW * i, 0, FEW};
    *graph = (Graph){count, vecs, vecs + count};
    return graph;
}

static void add_neighbour(IndexVec *list, uint32_t node) {
    if (list->count == FEW)
        list->at = g_memdup2(list->at, FEW * sizeof *list->at);
    VEC_PUSH(*list, node);
}

void graph_add_edge(Graph *graph, uint32_t from, uint32_t to) {
    add_neighbour(&graph->successors[from], to);
    add_neighbour(&graph->predecessors[to], from);
}

void graph_free(Graph *graph) {
    for (size_t i = 0; graph && i < 2 * (size_t)graph->count; i++)
        if (graph->successors[i].capacity > FEW)
            g_free(graph->successors[i].at);
    g_free(graph);
}

IndexVec graph_reverse_postorder(const Graph *graph) {
    IndexVec order = {0}, path = {0};
    g_autofree bool *seen = g_new0(bool, graph->count);
    g_autofree uint32_t *taken = g_new0(uint32_t, graph->count);
    seen[0] = true;
    VEC_PUSH(path, 0);
    while (path.count) {
        uint32_t node = VEC_LAST(path);
        const IndexVec *successors = &graph->successors[node];
        if (taken[node] == successors->count) {
            VEC_PUSH(order, VEC_POP(path));
            continue;
        }
        // Last successor first, so that the reversed order keeps the written one.
        uint32_t next = successors->at[successors->count - ++taken[node]];
        if (!seen[next]) {
            seen[next] = true;
            VEC_PUSH(path, next);
        }
    }
    VEC_FREE(path);
    for (uint32_t low = 0, high = order.count - 1; low < high; low++, high--) {
        uint32_t node = order.at[low];
        order.at[low] = order.at[high];
        order.at[high] = node;
    }
    return order;
}

void graph_mark_reached(const IndexVec *edges, uint32_t start, uint32_t avoid, bool *marked) {
    IndexVec pending = {0};
    VEC_PUSH(pending, start);
    while (pending.count) {
        uint32_t node = VEC_POP(pending);
        if (node == avoid || marked[node])
            continue;
        marked[node] = true;
        VEC_EACH (next, edges[node])
            VEC_PUSH(pending, *next);
    }
    VEC_FREE(pending);
}
