#include "validator/module/session.h"

#include "core/llvm/compile.h"
#include "core/llvm/inspect.h"
#include "core/llvm/uniformity.h"
#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "validator/coverage.h"
#include "validator/hazard/hazard.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/machine/machine.h"
#include "validator/module/callers.h"
#include "validator/module/symbols.h"

#include <math.h>
#include <unistd.h>

static const uint64_t stack_size = UINT64_C(1) << 30; // the prover recurses
// What a stage gets once the function's time is used up: enough to run both sides.
static const double least_seconds = 0.25;
// A checker is told a little less time than it has, so that it can say how far it got.
static const double margin_share = 0.05, widest_margin = 1;
static const double stage_share = 0.5, warning_share = 0.1;

bool verdict_is_worse(Verdict verdict, Verdict than) {
    static const int rank[VERDICT_COUNT] = {[VERDICT_BOUNDED] = 1,
                                            [VERDICT_UNKNOWN] = 2,
                                            [VERDICT_UNSUPPORTED] = 3,
                                            [VERDICT_HAZARD] = 4,
                                            [VERDICT_WRONG] = 5};
    return rank[verdict] > rank[than];
}

static bool is_wanted(const Session *session, const char *name) {
    return !session->options.function || g_str_equal(session->options.function, name);
}

FunctionReport *session_report(Session *session, const char *name) {
    FunctionReport *report = g_hash_table_lookup(session->reports, name);
    if (report || !is_wanted(session, name))
        return report;
    report = g_new0(FunctionReport, 1);
    report->name = g_strdup(name);
    g_hash_table_insert(session->reports, report->name, report);
    g_ptr_array_add(session->validation->functions, report);
    return report;
}

// Keeps the worse of `result` and what the report had, and clears `result`.
static void record_result(FunctionReport *report, CheckResult *result, const PassStage *stage) {
    CheckResult *kept = &report->result;
    double seconds = kept->seconds + result->seconds;
    unsigned runs = kept->runs + result->runs;
    if (!kept->reason || verdict_is_worse(result->verdict, kept->verdict)) {
        CheckResult replaced = *kept;
        *kept = *result;
        *result = replaced;
        if (!kept->hazards)
            kept->hazards = g_steal_pointer(&result->hazards);
        if (!kept->notes)
            kept->notes = g_steal_pointer(&result->notes);
        stage_assign(&report->stage, stage);
        // Only a failure is worth the memory of its modules.
        if (kept->verdict != VERDICT_WRONG && kept->verdict != VERDICT_HAZARD)
            stage_drop_modules(&report->stage);
    }
    kept->seconds = seconds;
    kept->runs = runs;
    check_result_clear(result);
}

static void note_step(FunctionReport *report, const CheckResult *result, const PassStage *stage) {
    if (!stage->pass)
        return;
    report->steps = report->steps ? report->steps : json_array();
    json_t *step = json_pack("{so ss so sf}", "pass", json_text(stage->pass), "verdict",
                             verdict_name(result->verdict), "reason", json_text(result->reason),
                             "seconds", result->seconds);
    if (result->coverage && result->verdict != VERDICT_PROVED)
        json_object_set_new(step, "coverage",
                            json_pack("{sO sO}", "source",
                                      json_object_get(result->coverage, "source"), "target",
                                      json_object_get(result->coverage, "target")));
    json_array_append_new(report->steps, step);
}

void session_record_hazards(Session *session, FunctionReport *report, CheckResult *result,
                            bool is_error) {
    json_t *hazards = g_steal_pointer(&result->hazards);
    report->hazard_text = g_steal_pointer(&result->explanation);
    if (is_error || session->validation->hazards_alone) {
        if (!is_error && result->verdict == VERDICT_HAZARD)
            check_result_set(result, VERDICT_PROVED,
                             "nothing was compared, and hazards are only warnings");
        else if (result->verdict <= VERDICT_BOUNDED && session->validation->hazards_alone) {
            g_autofree char *reason = g_steal_pointer(&result->reason);
            check_result_set(result, result->verdict, "%s; only hazards were checked", reason);
        }
        record_result(report, result, &(PassStage){0});
    } else {
        report->result.seconds += result->seconds;
        check_result_clear(result);
    }
    json_decref(report->result.hazards);
    report->result.hazards = hazards;
}

void session_leave_open(Session *session, const char *name, const char *why,
                        const PassStage *stage) {
    FunctionReport *report = session_report(session, name);
    if (!report)
        return;
    CheckResult result = {0};
    check_result_set(&result, VERDICT_UNKNOWN, "%s", why);
    note_step(report, &result, stage);
    record_result(report, &result, stage);
}

void session_note(Session *session, const char *name, const char *what, const char *pass) {
    if (is_wanted(session, name))
        g_ptr_array_add(
            session->validation->notes,
            g_strdup_printf("@%s %s%s%s", name, what, pass ? " by " : "", pass ? pass : ""));
}

// A report that no stage has spoken for would end as "no pass changed it".
static void forget_if_unchecked(Session *session, const char *name) {
    FunctionReport *report = g_hash_table_lookup(session->reports, name);
    if (!report || report->result.reason)
        return;
    g_hash_table_remove(session->reports, name);
    g_ptr_array_remove(session->validation->functions, report);
}

static void report_removal(Session *session, const FunctionPair *pair, const PassStage *stage) {
    if (function_is_discardable(pair->source)) {
        session_note(session, pair->name, "was removed", stage->pass);
        forget_if_unchecked(session, pair->name);
        return;
    }
    session_leave_open(session, pair->name, "it was removed, so there is nothing to compare",
                       stage);
}

typedef struct {
    FunctionReport *report;
    LLVMValueRef source, target;
    double timeout;
} Task;

typedef struct Round Round;
struct Round {
    Session *session;
    const PassStage *stage;
    const Assembly *assembly;
    const GString *llc_input;
    const char *llc_args;
    // Runs in a child. A result without a reason means that there was nothing to check.
    void (*check)(const Round *round, const Task *task, const CheckOptions *options,
                  CheckResult *result);
    void (*record)(const Round *round, FunctionReport *report, CheckResult *result);
    double share; // of the time that a function has left
    VEC(Task) tasks;
    unsigned finished;
    GHashTable *held; // CheckResults by the function's name, while others may yet replace them
};

static void add_task(Round *round, FunctionReport *report, LLVMValueRef source,
                     LLVMValueRef target) {
    double whole = round->session->options.check.timeout;
    double timeout =
        fmax((whole - report->result.seconds) * round->share, fmin(whole, least_seconds));
    VEC_PUSH(round->tasks, (Task){report, source, target, timeout});
}

static double task_timeout(void *context, unsigned index) {
    return ((const Round *)context)->tasks.at[index].timeout;
}

static void append_result(GString *reply, const CheckResult *result) {
    g_autoptr(json_t) json = json_pack(
        "[i i I o o O? O? O? O? o]", result->verdict, result->difference, (json_int_t)result->runs,
        json_text(result->reason), json_text(result->explanation), result->witness, result->hazards,
        result->coverage, result->notes, json_text(result->witness_fault));
    char *text = json_dumps(json, JSON_COMPACT);
    g_string_append(reply, text);
    free(text);
}

// Z3 may overrun its time, and then this is all that is left of the check.
static void report_runs(const CheckResult *result) {
    if (!result->coverage)
        return;
    g_autoptr(GString) reply = g_string_new(NULL);
    append_result(reply, &(CheckResult){.runs = result->runs,
                                        .coverage = result->coverage,
                                        .notes = result->notes,
                                        .witness_fault = result->witness_fault});
    pool_reply_so_far(reply);
    g_autofree char *coverage = coverage_describe(result->coverage);
    terminal_status("no difference in %u runs; trying to prove; %s", result->runs, coverage);
}

static void run_task(void *context, unsigned index, GString *reply) {
    const Round *round = context;
    const Task *task = &round->tasks.at[index];
    CheckOptions options = round->session->options.check;
    options.timeout = task->timeout - fmin(task->timeout * margin_share, widest_margin);
    options.measures_coverage = true;
    options.launches = LAUNCH_FULLY;
    options.after_runs = report_runs;
    g_auto(CheckResult) result = {0};
    round->check(round, task, &options, &result);
    append_result(reply, &result);
}

static json_t *unless_null(json_t *json) {
    return json_is_null(json) ? NULL : json_incref(json);
}

static CheckResult read_result(const ProcessResult *child, double timeout) {
    g_autoptr(json_t) json = json_loadb(child->output->str, child->output->len, 0, NULL);
    CheckResult result = {.seconds = child->seconds};
    if (json) {
        result.verdict = (Verdict)json_integer_value(json_array_get(json, 0));
        result.difference = (DifferenceKind)json_integer_value(json_array_get(json, 1));
        result.runs = (unsigned)json_integer_value(json_array_get(json, 2));
        result.reason = g_strdup(json_string_value(json_array_get(json, 3)));
        result.explanation = g_strdup(json_string_value(json_array_get(json, 4)));
        result.witness = unless_null(json_array_get(json, 5));
        result.hazards = unless_null(json_array_get(json, 6));
        result.coverage = unless_null(json_array_get(json, 7));
        result.notes = unless_null(json_array_get(json, 8));
        result.witness_fault = g_strdup(json_string_value(json_array_get(json, 9)));
    }
    if (json && process_succeeded(child))
        return result;
    if (child->end == PROCESS_TIMED_OUT) {
        check_result_set(&result, VERDICT_UNKNOWN, "timeout after %.3g s", timeout);
    } else if (process_lacked_memory(child)) {
        check_result_set(&result, VERDICT_UNKNOWN, "the check ran out of memory");
    } else {
        g_autofree char *end = process_describe_end(child);
        check_result_set(&result, VERDICT_UNKNOWN, "internal error: the check %s", end);
        result.explanation = g_utf8_make_valid(child->errors->str, -1);
    }
    return result;
}

static void finish_task(void *context, unsigned index, const ProcessResult *child) {
    Round *round = context;
    const Task *task = &round->tasks.at[index];
    g_auto(CheckResult) result = read_result(child, task->timeout);
    if (result.reason)
        round->record(round, task->report, &result);
    terminal_status("%s: %u of %u functions", round->stage->pass ? round->stage->pass : "checking",
                    ++round->finished, round->tasks.count);
}

static bool run_round(Round *round, GError **error) {
    unsigned jobs = round->session->options.jobs;
    if (!jobs)
        jobs = g_get_num_processors();
    // The children together may use three quarters of the machine's memory.
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 4 * 3;
    Pool pool = {.count = round->tasks.count,
                 .jobs = jobs,
                 .memory = memory / CLAMP(round->tasks.count, 1, jobs),
                 .stack = stack_size,
                 .context = round,
                 .timeout = task_timeout,
                 .work = run_task,
                 .done = finish_task};
    terminal_share_status();
    bool ran = pool_run(&pool, error);
    terminal_clear_status();
    VEC_FREE(round->tasks);
    return ran;
}

static void record_stage(const Round *round, FunctionReport *report, CheckResult *result) {
    if (round->session->keeps_only_wrong && result->verdict != VERDICT_WRONG)
        return;
    report->changes++;
    note_step(report, result, round->stage);
    record_result(report, result, round->stage);
}

static void check_pair(const Round *round, const Task *task, const CheckOptions *options,
                       CheckResult *result) {
    if (round->stage->pass && same_function(task->source, task->target))
        return;
    g_autoptr(GError) error = NULL;
    if (!check_functions(task->source, task->target, options, result, &error))
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", error->message);
}

static FunctionReport *undecided_report(Session *session, const char *name) {
    FunctionReport *report = session_report(session, name);
    return report && report->result.verdict != VERDICT_WRONG ? report : NULL;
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

static void record_symbol(void *context, const char *name, const char *change) {
    const Round *round = context;
    session_leave_open(round->session, name, change, round->stage);
}

void session_check_symbols(Session *session, LLVMModuleRef before, LLVMModuleRef after,
                           const FunctionPairs *pairs, const PassStage *stage) {
    symbols_compare(before, after, pairs, record_symbol,
                    &(Round){.session = session, .stage = stage});
}

static void check_assembly(const Round *round, const Task *task, const CheckOptions *options,
                           CheckResult *result) {
    g_autoptr(GError) error = NULL;
    if (!check_machine(task->source, round->assembly, options, result, &error))
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", error->message);
}

bool session_check_assembly(Session *session, LLVMModuleRef module, const Assembly *assembly,
                            const PassStage *stage, GError **error) {
    Round round = {.session = session,
                   .stage = stage,
                   .assembly = assembly,
                   .check = check_assembly,
                   .record = record_stage,
                   .share = session->shares_time && assembly_mir(assembly) ? stage_share : 1};
    g_auto(FunctionPairs) functions = match_definitions(module);
    VEC_EACH (function, functions) {
        FunctionReport *report;
        if (!assembly_defines(assembly, function->name))
            report_removal(session, function, stage);
        else if ((report = undecided_report(session, function->name)))
            add_task(&round, report, function->source, NULL);
    }
    for (unsigned i = 0; i < assembly_function_count(assembly); i++) {
        const char *name = assembly_function_name(assembly, i);
        // A leading \01 keeps a name from being mangled, and is no part of the symbol.
        g_autofree char *verbatim = g_strconcat("\01", name, NULL);
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        if (!function)
            function = LLVMGetNamedFunction(module, verbatim);
        if (!function || LLVMIsDeclaration(function))
            session_note(session, name, "was added", stage->pass);
    }
    return run_round(&round, error);
}

static void check_timing(const Round *round, const Task *task, const CheckOptions *options,
                         CheckResult *result) {
    hazard_check_timing(round->assembly, task->report->name, NULL, options, result);
}

static void record_timing(const Round *round, FunctionReport *report, CheckResult *result) {
    session_record_hazards(round->session, report, result, true);
}

bool session_check_timing(Session *session, const Assembly *assembly, GError **error) {
    Round round = {
        session,   &(PassStage){0}, assembly, .check = check_timing, .record = record_timing,
        .share = 1};
    for (unsigned i = 0; i < assembly_function_count(assembly); i++) {
        FunctionReport *report = session_report(session, assembly_function_name(assembly, i));
        if (report)
            add_task(&round, report, NULL, NULL);
    }
    return run_round(&round, error);
}

static char *compile_again(void *context, const char *const *more) {
    const Round *round = context;
    return compile_with_log(round->llc_input, round->llc_args, more,
                            &round->session->options.toolchain);
}

// The pass travels as the reason of a `wrong` result.
static void find_culprit(const Round *round, const Task *task, const CheckOptions *options,
                         CheckResult *result) {
    g_auto(MachineBlame) blame =
        machine_blame(task->source, options, &task->report->result, compile_again, (void *)round);
    result->explanation = g_steal_pointer(&blame.change);
    if (blame.pass)
        check_result_set(result, VERDICT_WRONG, "%s", blame.pass);
}

static void record_culprit(const Round *round G_GNUC_UNUSED, FunctionReport *report,
                           CheckResult *result) {
    if (result->verdict != VERDICT_WRONG)
        return;
    stage_rename(&report->stage, result->reason);
    g_autofree char *story = report->result.explanation;
    report->result.explanation = g_strconcat(story ? story : "", result->explanation, NULL);
}

bool session_blame_llc(Session *session, LLVMModuleRef module, const GString *input,
                       const char *llc_args, GError **error) {
    Round round = {session,
                   &(PassStage){.pass = "bisecting llc"},
                   .llc_input = input,
                   .llc_args = llc_args,
                   .check = find_culprit,
                   .record = record_culprit,
                   .share = 1};
    g_auto(FunctionPairs) functions = match_definitions(module);
    VEC_EACH (function, functions) {
        FunctionReport *report = g_hash_table_lookup(session->reports, function->name);
        if (report && report->result.verdict == VERDICT_WRONG && report->stage.llc_args)
            add_task(&round, report, function->source, NULL);
    }
    return run_round(&round, error);
}

static void check_hazards(const Round *round G_GNUC_UNUSED, const Task *task,
                          const CheckOptions *options, CheckResult *result) {
    hazard_check_function(task->source, options, result);
}

static void record_hazards(const Round *round, FunctionReport *report, CheckResult *result) {
    session_record_hazards(round->session, report, result,
                           round->session->options.hazards == HAZARDS_ERROR);
}

bool session_check_hazards(Session *session, const FunctionPairs *pairs, GError **error) {
    bool decides = session->validation->hazards_alone || session->options.hazards == HAZARDS_ERROR;
    Round round = {session, &(PassStage){0}, .check = check_hazards, .record = record_hazards,
                   .share = decides ? 1 : warning_share};
    VEC_EACH (pair, *pairs) {
        FunctionReport *report = session->validation->hazards_alone
                                     ? session_report(session, pair->name)
                                     : g_hash_table_lookup(session->reports, pair->name);
        LLVMValueRef function = pair->target ? pair->target : pair->source;
        // Without such a phi there is nothing to warn of, and no process is worth starting.
        if (report && report->result.verdict != VERDICT_WRONG &&
            (decides || function_has_partly_undef_phi(function)))
            add_task(&round, report, function, NULL);
    }
    return run_round(&round, error);
}
