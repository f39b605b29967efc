#include "core/cfg/cycles.h"
#include "core/support/rng.h"
#include "tests/support/test.h"

TEST(only_edges_to_enclosing_headers_go_backward) {
    Rng rng = {1};
    for (int round = 0; round < 2000; round++) {
        uint32_t count = 2 + rng_below(&rng, 12);
        g_autoptr(Graph) graph = graph_new(count);
        for (uint32_t edge = 0; edge < 2 * count; edge++)
            graph_add_edge(graph, rng_below(&rng, count), 1 + rng_below(&rng, count - 1));
        g_autoptr(CycleNest) nest = cycle_nest_new(graph);
        VEC_EACH (from, nest->order) {
            VEC_EACH (to, graph->successors[*from]) {
                if (nest->position[*to] > nest->position[*from])
                    continue;
                uint32_t cycle = cycle_headed_by(nest, *to);
                assert_int_not_equal(cycle, NO_CYCLE);
                assert_true(cycle_contains(nest, cycle, *from));
            }
        }
    }
}

TEST(a_second_entry_makes_a_cycle_irreducible) {
    g_autoptr(Graph) graph = graph_new(3);
    graph_add_edge(graph, 0, 1);
    graph_add_edge(graph, 1, 2);
    graph_add_edge(graph, 2, 1);
    g_autoptr(CycleNest) natural = cycle_nest_new(graph);
    assert_false(natural->cycles.at[0].irreducible);
    graph_add_edge(graph, 0, 2);
    g_autoptr(CycleNest) entered_twice = cycle_nest_new(graph);
    assert_true(entered_twice->cycles.at[0].irreducible);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_edges_to_enclosing_headers_go_backward),
        cmocka_unit_test(a_second_entry_makes_a_cycle_irreducible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
