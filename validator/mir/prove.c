#include "validator/mir/prove.h"

#include "core/support/clock.h"
#include "validator/mir/twin.h"

#include <string.h>

enum { MOST_ROUNDS = 200 };

// Barriers and atomics stay in their places, which is all that other lanes can see of them.
static const char *find_caveat(const WaveProgram *program) {
    VEC_EACH (caveat, program->caveats)
        if (caveat->rules_out & NO_PROOF && caveat->kind != CAVEAT_CONCURRENCY)
            return caveat->what;
    return NULL;
}

static Cases result_of(Twin *twin, uint32_t index, bool is_poison) {
    const WaveScalar *result = &twin->program->results.at[index];
    return twin_arriving_cases(twin, NO_NODE, EDGES_FORWARD,
                               is_poison ? result->poison : result->value);
}

static bool results_agree(Twins *twins, Bdd returned) {
    Bdd launched = bdd_atom(twins->bdds, twin_unknown(twins, OP_LAUNCHED, 0, 1, NULL, 0));
    Bdd care = bdd_and(twins->bdds, returned, launched);
    for (uint32_t i = 0; i < 2 * twins->target.program->results.count; i++) {
        Cases theirs = result_of(&twins->target, i / 2, i % 2);
        if (!cases_agree(twins, result_of(&twins->source, i / 2, i % 2), theirs, care))
            return false;
    }
    return true;
}

// What the last round leaves open, or NULL.
static const char *find_difference(Twins *twins) {
    Twin *source = &twins->source, *target = &twins->target;
    const char *loops = twin_loops_differ(twins);
    Bdd returned = twin_arrivals(source, NO_NODE, EDGES_FORWARD);
    if (loops)
        return loops;
    if (returned != twin_arrivals(target, NO_NODE, EDGES_FORWARD))
        return "when the function returns";
    Memories before = twin_arriving_memory(source, NO_NODE, EDGES_FORWARD);
    Memories after = twin_arriving_memory(target, NO_NODE, EDGES_FORWARD);
    if (memcmp(&before, &after, sizeof before) != 0)
        return "memory";
    if (!results_agree(twins, returned))
        return "the result";
    if (!twin_loads_are_safe(twins))
        return "a load that the source may not make";
    if (!twin_claims_are_kept(twins))
        return "a memory operand";
    if (source->doubts != BDD_FALSE || target->doubts != BDD_FALSE)
        return "a case in which the model of the hardware ends";
    if (!bdd_implies(twins->bdds, target->faults, source->faults))
        return "a fault of the target";
    return bdd_implies(twins->bdds, returned, source->faults) ? "a source that never returns"
                                                              : NULL;
}

static const char *run_rounds(Twins *twins, double deadline) {
    twin_loops_clear(twins);
    if (!twin_loops_begin(twins))
        return "loops that do not pair up";
    for (unsigned round = 0; round < MOST_ROUNDS && clock_now() < deadline; round++) {
        twins->cases.count = 0;
        word_map_clear(&twins->bits);
        word_map_clear(&twins->confined);
        word_map_clear(&twins->copies);
        word_map_clear(&twins->flagged);
        matcher_restart(twins->matcher);
        twins->gaps.count = twins->gap_cases.count = 0;
        twins->is_noting_gaps = true;
        twin_walk(&twins->target);
        twins->is_noting_gaps = false;
        twin_walk(&twins->source);
        if (twins->obstacle || twins->bdds->exhausted)
            break;
        if (twin_refine_guesses(twins))
            continue;
        const char *difference = find_difference(twins);
        if (!twins->obstacle && !twins->bdds->exhausted)
            return difference;
    }
    return twins->obstacle ? twins->obstacle : "so large a function, in the time";
}

static void twins_clear(Twins *twins) {
    twin_loops_clear(twins);
    twin_clear(&twins->source);
    twin_clear(&twins->target);
    VEC_FREE(twins->cases);
    VEC_FREE(twins->gaps);
    VEC_FREE(twins->gap_cases);
    WordMap *maps[] = {&twins->ballots, &twins->bits,  &twins->confined, &twins->stores,
                       &twins->copies,  &twins->unset, &twins->flagged};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        word_map_clear(maps[i]);
    g_hash_table_unref(twins->unknowns);
    g_ptr_array_unref(twins->owned);
    matcher_free(twins->matcher);
}

void mir_prove(const WaveProgram *source, const WaveProgram *target, const CheckOptions *options,
               CheckResult *result) {
    const char *caveat = find_caveat(source) ? find_caveat(source) : find_caveat(target);
    if (caveat) {
        check_result_set(result, VERDICT_UNKNOWN, "%s", caveat);
        return;
    }
    g_autoptr(TermGraph) graph = term_graph_new(source->interface);
    g_autoptr(BddTable) bdds = bdd_table_new(graph);
    TermMemory *memory = term_memory_new(graph);
    Lemmas *lemmas = lemmas_new(memory, bdds);
    Solver *solver =
        options->steps & (STEP_ABSTRACT | STEP_EXACT) ? solver_new(memory, options->effort) : NULL;
    lemmas->solver = solver;
    lemmas->deadline = clock_now() + options->timeout;
    Twins twins = {graph, bdds, matcher_new(lemmas, source, target),
                   .unknowns = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                     (GDestroyNotify)g_bytes_unref, NULL),
                   .owned = g_ptr_array_new_with_free_func(g_free)};
    twins.matcher->is_on = true;
    twin_begin(&twins.source, &twins, source, true);
    twin_begin(&twins.target, &twins, target, false);
    const char *open = run_rounds(&twins, lemmas->deadline);
    while (open && twins.has_gaps && ++twins.filling < FILLINGS)
        open = run_rounds(&twins, lemmas->deadline);
    if (open)
        check_result_set(result, VERDICT_UNKNOWN,
                         "no proof about %s, and no difference in the runs", open);
    else
        check_result_set(
            result, VERDICT_PROVED,
            "for every trip count and exec mask, and every input on which lanes do not race, "
            "but for the payloads of NaNs");
    twins_clear(&twins);
    solver_free(solver);
    lemmas_free(lemmas);
    term_memory_free(memory);
}
