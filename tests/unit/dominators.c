#include "core/cfg/dominators.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dominator_is_on_every_path_from_the_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
