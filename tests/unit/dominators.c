#include "core/cfg/dominators.h"
#include "core/cfg/reach.h"
#include "core/support/rng.h"
#include "tests/support/test.h"

enum { MAX_NODES = 12 };

static Graph *random_graph(Rng *rng) {
    uint32_t count = 2 + rng_below(rng, MAX_NODES - 1);
    Graph *graph = graph_new(count);
    for (uint32_t edge = count + rng_below(rng, count); edge > 0; edge--)
        graph_add_edge(graph, rng_below(rng, count), 1 + rng_below(rng, count - 1));
    return graph;
}

TEST(a_dominator_is_on_every_path_from_the_entry) {
    Rng rng = {1};
    for (int round = 0; round < 2000; round++) {
        g_autoptr(Graph) graph = random_graph(&rng);
        g_autoptr(Dominators) tree = dominators_new(graph);
        bool reachable[MAX_NODES] = {0};
        graph_mark_reached(graph->successors, 0, NO_NODE, reachable);
        for (uint32_t above = 0; above < graph->count; above++) {
            bool around[MAX_NODES] = {0};
            graph_mark_reached(graph->successors, 0, above, around);
            for (uint32_t node = 0; node < graph->count; node++)
                assert_int_equal(dominates(tree, above, node), reachable[node] && !around[node]);
        }
    }
}

TEST(a_post_dominator_is_on_every_path_to_an_exit) {
    Rng rng = {2};
    for (int round = 0; round < 2000; round++) {
        g_autoptr(Graph) graph = random_graph(&rng);
        g_autoptr(Dominators) tree = post_dominators_new(graph);
        uint32_t above = rng_below(&rng, graph->count);
        bool leaves[MAX_NODES] = {0}, around[MAX_NODES] = {0}, all_leave = true;
        for (uint32_t node = 0; node < graph->count; node++) {
            if (!graph->successors[node].count) {
                graph_mark_reached(graph->predecessors, node, NO_NODE, leaves);
                graph_mark_reached(graph->predecessors, node, above, around);
            }
        }
        for (uint32_t node = 0; node < graph->count; node++)
            all_leave &= leaves[node];
        for (uint32_t node = 0; all_leave && node < graph->count; node++)
            assert_int_equal(dominates(tree, above, node), !around[node]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dominator_is_on_every_path_from_the_entry),
        cmocka_unit_test(a_post_dominator_is_on_every_path_to_an_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
