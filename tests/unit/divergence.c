#include "core/cfg/divergence.h"
#include "core/support/rng.h"
#include "tests/support/test.h"

enum { MAX_NODES = 10 };

// By Menger's theorem, two paths with no node in common exist unless one node blocks them all.
static bool has_disjoint_paths(const Graph *graph, uint32_t branch, uint32_t join) {
    const uint32_t *sides = graph->successors[branch].at;
    for (uint32_t blocked = 0; blocked < graph->count; blocked++) {
        bool reached[MAX_NODES] = {0};
        graph_mark_reached(graph->successors, sides[0], blocked, reached);
        graph_mark_reached(graph->successors, sides[1], blocked, reached);
        if (blocked != join && !reached[join])
            return false;
    }
    bool left[MAX_NODES] = {0}, right[MAX_NODES] = {0};
    graph_mark_reached(graph->successors, sides[0], NO_NODE, left);
    graph_mark_reached(graph->successors, sides[1], NO_NODE, right);
    return left[join] && right[join];
}

TEST(lanes_meet_where_two_disjoint_paths_do) {
    Rng rng = {1};
    for (int round = 0; round < 3000; round++) {
        g_autoptr(Graph) graph = graph_new(MAX_NODES);
        graph_add_edge(graph, 0, 1);
        graph_add_edge(graph, 0, 2 + rng_below(&rng, MAX_NODES - 2));
        for (uint32_t node = 1; node + 1 < MAX_NODES; node++)
            for (unsigned edges = rng_below(&rng, 3); edges > 0; edges--)
                graph_add_edge(graph, node, node + 1 + rng_below(&rng, MAX_NODES - node - 1));
        g_autoptr(CycleNest) nest = cycle_nest_new(graph);
        g_autoptr(Divergence) divergence = divergence_new(graph, nest, 0);
        for (uint32_t node = 1; node < MAX_NODES; node++)
            assert_int_equal(divergence->join[node], has_disjoint_paths(graph, 0, node));
    }
}

// 0 -> 1, which loops through 2 and 3 or 4, and leaves from 1 and from 2 for 5.
static Graph *loop_with_two_exits(void) {
    static const uint32_t edges[][2] = {{0, 1}, {1, 2}, {1, 5}, {2, 3},
                                        {2, 5}, {3, 4}, {3, 1}, {4, 1}};
    Graph *graph = graph_new(6);
    for (size_t index = 0; index < G_N_ELEMENTS(edges); index++)
        graph_add_edge(graph, edges[index][0], edges[index][1]);
    return graph;
}

TEST(a_divergent_exit_lets_lanes_leave_apart_by_any_exit) {
    g_autoptr(Graph) graph = loop_with_two_exits();
    g_autoptr(CycleNest) nest = cycle_nest_new(graph);
    g_autoptr(Divergence) divergence = divergence_new(graph, nest, 2);
    assert_true(divergence->left_apart[0]);
    assert_true(divergence_runs_past(divergence, 2, 1, 5));
}

TEST(lanes_that_all_go_round_meet_at_the_header) {
    g_autoptr(Graph) graph = loop_with_two_exits();
    g_autoptr(CycleNest) nest = cycle_nest_new(graph);
    g_autoptr(Divergence) divergence = divergence_new(graph, nest, 3);
    assert_false(divergence->left_apart[0]);
    assert_false(divergence->join[5]);
    assert_false(divergence_separates(divergence, 0, 4, 1));
    assert_true(divergence_runs_past(divergence, 3, 4, 1));
    assert_false(divergence_runs_past(divergence, 4, 3, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_meet_where_two_disjoint_paths_do),
        cmocka_unit_test(a_divergent_exit_lets_lanes_leave_apart_by_any_exit),
        cmocka_unit_test(lanes_that_all_go_round_meet_at_the_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
