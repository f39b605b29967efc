// Checks the pairs of functions of one stage: each alone, then internal ones with their callers.
#include "core/llvm/inspect.h"
#include "validator/module/callers.h"
#include "validator/module/round.h"

static void check_pair(const Round *round, const Task *task, const CheckOptions *options,
                       CheckResult *result) {
    if (round->stage->pass && same_function(task->source, task->target))
        return;
    g_autoptr(GError) error = NULL;
    if (!check_functions(task->source, task->target, options, result, &error))
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", error->message);
}

static void held_result_free(void *result) {
    check_result_clear(result);
    g_free(result);
}

static void hold_result(const Round *round, FunctionReport *report, CheckResult *result) {
    g_hash_table_insert(round->held, report->name, g_memdup2(result, sizeof *result));
    *result = (CheckResult){0};
}

static void check_with_callees(const Round *round G_GNUC_UNUSED, const Task *task,
                               const CheckOptions *options, CheckResult *result) {
    CheckOptions own = *options;
    own.follows_internal_callees = true;
    check_functions(task->source, task->target, &own, result, NULL);
}

// The names of its outermost callers on either side; NULL if it is decided, or may have others.
static GHashTable *callers_that_may_decide(const FunctionPair *pair, GHashTable *held) {
    const CheckResult *result = g_hash_table_lookup(held, pair->name);
    if (!result || result->verdict <= VERDICT_HAZARD || pair->new_name ||
        !function_is_only_called(pair->source) || !function_is_only_called(pair->target))
        return NULL;
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    add_outermost_callers(pair->source, names);
    add_outermost_callers(pair->target, names);
    return names;
}

static Verdict worst_of_callers(GHashTable *names, GHashTable *results) {
    Verdict worst = g_hash_table_size(names) ? VERDICT_PROVED : VERDICT_UNKNOWN;
    GHashTableIter each;
    void *name;
    for (g_hash_table_iter_init(&each, names); g_hash_table_iter_next(&each, &name, NULL);) {
        const CheckResult *result = g_hash_table_lookup(results, name);
        Verdict verdict = result ? result->verdict : VERDICT_UNKNOWN;
        worst = verdict_is_worse(verdict, worst) ? verdict : worst;
    }
    return worst;
}

static bool check_with_callers(const Round *first, const FunctionPairs *pairs, GError **error) {
    g_autoptr(GHashTable) results =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, held_result_free);
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    Round round = {first->session,        first->stage,          .check = check_with_callees,
                   .record = hold_result, .share = first->share, .held = results};
    VEC_EACH (pair, *pairs) {
        g_autoptr(GHashTable) names = callers_that_may_decide(pair, first->held);
        if (!names)
            continue;
        add_outermost_callers(pair->source, wanted);
        add_outermost_callers(pair->target, wanted);
    }
    VEC_EACH (pair, *pairs) {
        FunctionReport *report = pair->source && pair->target && !pair->new_name &&
                                         g_hash_table_contains(wanted, pair->name)
                                     ? undecided_report(round.session, pair->name)
                                     : NULL;
        if (report)
            add_task(&round, report, pair->source, pair->target);
    }
    if (!run_round(&round, error))
        return false;
    VEC_EACH (pair, *pairs) {
        g_autoptr(GHashTable) names = callers_that_may_decide(pair, first->held);
        Verdict worst = names ? worst_of_callers(names, results) : VERDICT_UNKNOWN;
        if (worst <= VERDICT_BOUNDED) {
            CheckResult *own = g_hash_table_lookup(first->held, pair->name);
            double seconds = own->seconds;
            check_result_clear(own);
            own->seconds = seconds;
            check_result_set(own, worst, "as part of each function that calls it");
        }
    }
    VEC_EACH (pair, *pairs) {
        const CheckResult *joint = g_hash_table_lookup(results, pair->name);
        const CheckResult *alone = g_hash_table_lookup(first->held, pair->name);
        void *name, *result;
        if (joint &&
            (joint->verdict == VERDICT_WRONG ||
             (joint->verdict <= VERDICT_BOUNDED && (!alone || alone->verdict != VERDICT_WRONG))) &&
            g_hash_table_steal_extended(results, pair->name, &name, &result))
            g_hash_table_insert(first->held, name, result);
    }
    return true;
}

bool session_check_pairs(Session *session, const FunctionPairs *pairs, const PassStage *stage,
                         GError **error) {
    g_autoptr(GHashTable) held =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, held_result_free);
    Round round = {session,
                   stage,
                   .check = check_pair,
                   .record = hold_result,
                   .share = session->shares_time ? stage_share : 1,
                   .held = held};
    VEC_EACH (pair, *pairs) {
        FunctionReport *report;
        if (!pair->source)
            session_note(session, pair->name, "was added", stage->pass);
        else if (!pair->target)
            report_removal(session, pair, stage);
        else if ((report = undecided_report(session, pair->name)))
            add_task(&round, report, pair->source, pair->target);
        if (pair->new_name) {
            g_autofree char *what = g_strconcat("was renamed to @", pair->new_name, NULL);
            session_note(session, pair->name, what, stage->pass);
        }
    }
    if (!run_round(&round, error) || !check_with_callers(&round, pairs, error))
        return false;
    VEC_EACH (pair, *pairs) {
        CheckResult *result = g_hash_table_lookup(held, pair->name);
        if (result && result->reason)
            record_stage(&round, session_report(session, pair->name), result);
    }
    return true;
}

bool session_bridge_pairs(Session *session, LLVMModuleRef reached, FunctionPairs *pairs,
                          const PassStage *stage, GError **error) {
    g_autoptr(GHashTable) held =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, held_result_free);
    Round round = {
        session,     stage, .check = check_pair, .record = hold_result, .share = stage_share,
        .held = held};
    VEC_EACH (pair, *pairs) {
        LLVMValueRef counterpart =
            pair->target && !pair->new_name ? LLVMGetNamedFunction(reached, pair->name) : NULL;
        FunctionReport *report = counterpart && !LLVMIsDeclaration(counterpart)
                                     ? undecided_report(session, pair->name)
                                     : NULL;
        if (report)
            add_task(&round, report, counterpart, pair->target);
    }
    if (!run_round(&round, error))
        return false;
    for (uint32_t i = pairs->count; i--;) {
        FunctionPair pair = pairs->at[i];
        CheckResult *result = g_hash_table_lookup(held, pair.name);
        if (!result || result->verdict != VERDICT_PROVED)
            continue;
        record_stage(&round, session_report(session, pair.name), result);
        pairs->at[i] = VEC_LAST(*pairs);
        pairs->at[--pairs->count] = pair;
    }
    return true;
}
