#include "validator/mir/prove.h"

#include "core/support/clock.h"
#include "validator/mir/lockstep.h"

#include <string.h>

enum { MOST_ROUNDS = 200 };

// Barriers and atomics stay in their places, which is all that other lanes can see of them.
static const char *find_caveat(const WaveProgram *program) {
    VEC_EACH (caveat, program->caveats)
        if (caveat->rules_out & NO_PROOF && caveat->kind != CAVEAT_CONCURRENCY)
            return caveat->what;
    return NULL;
}

static Cases result_of(LockstepSide *side, uint32_t index, bool is_poison) {
    const WaveScalar *result = &side->program->results.at[index];
    return lockstep_arriving_cases(side, NO_NODE, EDGES_FORWARD,
                                   is_poison ? result->poison : result->value);
}

static bool results_agree(Lockstep *lockstep, Bdd returned) {
    Bdd launched = bdd_atom(lockstep->bdds, lockstep_unknown(lockstep, OP_LAUNCHED, 0, 1, NULL, 0));
    Bdd care = bdd_and(lockstep->bdds, returned, launched);
    for (uint32_t i = 0; i < 2 * lockstep->target.program->results.count; i++) {
        Cases theirs = result_of(&lockstep->target, i / 2, i % 2);
        if (!cases_agree(lockstep, result_of(&lockstep->source, i / 2, i % 2), theirs, care))
            return false;
    }
    return true;
}

// What the last round leaves open, or NULL.
static const char *find_difference(Lockstep *lockstep) {
    LockstepSide *source = &lockstep->source, *target = &lockstep->target;
    const char *loops = lockstep_loops_differ(lockstep);
    Bdd returned = lockstep_arrivals(source, NO_NODE, EDGES_FORWARD);
    if (loops)
        return loops;
    if (returned != lockstep_arrivals(target, NO_NODE, EDGES_FORWARD))
        return "when the function returns";
    Memories before = lockstep_arriving_memory(source, NO_NODE, EDGES_FORWARD);
    Memories after = lockstep_arriving_memory(target, NO_NODE, EDGES_FORWARD);
    if (memcmp(&before, &after, sizeof before) != 0)
        return "memory";
    if (!results_agree(lockstep, returned))
        return "the result";
    if (!lockstep_loads_are_safe(lockstep))
        return "a load that the source may not make";
    if (!lockstep_claims_are_kept(lockstep))
        return "a memory operand";
    if (source->doubts != BDD_FALSE || target->doubts != BDD_FALSE)
        return "a case in which the model of the hardware ends";
    if (!bdd_implies(lockstep->bdds, target->faults, source->faults))
        return "a fault of the target";
    return bdd_implies(lockstep->bdds, returned, source->faults) ? "a source that never returns"
                                                                 : NULL;
}

static const char *run_rounds(Lockstep *lockstep, double deadline) {
    lockstep_loops_clear(lockstep);
    if (!lockstep_loops_begin(lockstep))
        return "loops that do not pair up";
    for (unsigned round = 0; round < MOST_ROUNDS && clock_now() < deadline; round++) {
        lockstep->cases.count = 0;
        word_map_clear(&lockstep->bits);
        word_map_clear(&lockstep->confined);
        word_map_clear(&lockstep->copies);
        word_map_clear(&lockstep->flagged);
        matcher_restart(lockstep->matcher);
        lockstep->gaps.count = lockstep->gap_cases.count = 0;
        lockstep->is_noting_gaps = true;
        lockstep_walk(&lockstep->target);
        lockstep->is_noting_gaps = false;
        lockstep_walk(&lockstep->source);
        if (lockstep->obstacle || lockstep->bdds->exhausted)
            break;
        if (lockstep_refine_guesses(lockstep))
            continue;
        const char *difference = find_difference(lockstep);
        if (!lockstep->obstacle && !lockstep->bdds->exhausted)
            return difference;
    }
    return lockstep->obstacle ? lockstep->obstacle : "so large a function, in the time";
}

static void lockstep_clear(Lockstep *lockstep) {
    lockstep_loops_clear(lockstep);
    lockstep_side_clear(&lockstep->source);
    lockstep_side_clear(&lockstep->target);
    VEC_FREE(lockstep->cases);
    VEC_FREE(lockstep->gaps);
    VEC_FREE(lockstep->gap_cases);
    WordMap *maps[] = {&lockstep->ballots, &lockstep->bits,  &lockstep->confined, &lockstep->stores,
                       &lockstep->copies,  &lockstep->unset, &lockstep->flagged};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        word_map_clear(maps[i]);
    g_hash_table_unref(lockstep->unknowns);
    g_ptr_array_unref(lockstep->owned);
    matcher_free(lockstep->matcher);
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
    Lockstep lockstep = {graph, bdds, matcher_new(lemmas, source, target),
                         .unknowns = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                           (GDestroyNotify)g_bytes_unref, NULL),
                         .owned = g_ptr_array_new_with_free_func(g_free)};
    lockstep.matcher->is_on = true;
    lockstep_side_begin(&lockstep.source, &lockstep, source, true);
    lockstep_side_begin(&lockstep.target, &lockstep, target, false);
    const char *open = run_rounds(&lockstep, lemmas->deadline);
    while (open && lockstep.has_gaps && ++lockstep.filling < FILLINGS)
        open = run_rounds(&lockstep, lemmas->deadline);
    if (open)
        check_result_set(result, VERDICT_UNKNOWN,
                         "no proof about %s, and no difference in the runs", open);
    else
        check_result_set(
            result, VERDICT_PROVED,
            "for every trip count and exec mask, and every input on which lanes do not race, "
            "but for the payloads of NaNs");
    lockstep_clear(&lockstep);
    solver_free(solver);
    lemmas_free(lemmas);
    term_memory_free(memory);
}
