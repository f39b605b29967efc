#include "validator/module/session.h"

#include "core/llvm/compile.h"
#include "core/llvm/inspect.h"
#include "core/llvm/uniformity.h"
#include "core/support/json.h"
#include "validator/hazard/hazard.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/machine/machine.h"
#include "validator/mir/timing_culprit.h"
#include "validator/module/round.h"
#include "validator/module/symbols.h"

static const double warning_share = 0.1;

static bool is_wanted(const Session *session, const char *name) {
    return !session->options.function || g_str_equal(session->options.function, name);
}

FunctionReport *session_report(Session *session, const char *name) {
    if (!is_wanted(session, name))
        return NULL;
    FunctionReport *report = g_hash_table_lookup(session->reports, name);
    if (report)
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

void session_leave_unnamed(Session *session, const char *number, const PassStage *stage) {
    session_leave_open(session, number,
                       "MIR cannot refer to a function with no name; name it in the IR", stage);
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

void report_removal(Session *session, const FunctionPair *pair, const PassStage *stage) {
    if (function_is_discardable(pair->source)) {
        session_note(session, pair->name, "was removed", stage->pass);
        forget_if_unchecked(session, pair->name);
        return;
    }
    session_leave_open(session, pair->name, "it was removed, so there is nothing to compare",
                       stage);
}

void record_stage(const Round *round, FunctionReport *report, CheckResult *result) {
    if (round->session->keeps_only_wrong && result->verdict != VERDICT_WRONG)
        return;
    report->changes++;
    note_step(report, result, round->stage);
    record_result(report, result, round->stage);
}

FunctionReport *undecided_report(Session *session, const char *name) {
    FunctionReport *report = session_report(session, name);
    return report && report->result.verdict != VERDICT_WRONG ? report : NULL;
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
        if (!*value_name(function->source) && assembly_defines(assembly, ""))
            session_leave_unnamed(session, function->name, stage);
        else if (!assembly_defines(assembly, function->name))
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
        if (*name && (!function || LLVMIsDeclaration(function)))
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

static void find_value_culprit(const Round *round, const Task *task, const CheckOptions *options,
                               CheckResult *result) {
    g_auto(MachineBlame) blame =
        machine_blame(task->source, options, &task->report->result, compile_again, (void *)round);
    result->explanation = g_steal_pointer(&blame.change);
    if (blame.pass)
        check_result_set(result, VERDICT_WRONG, "%s", blame.pass);
}

static void find_timing_culprit(const Round *round, const Task *task, const CheckOptions *options,
                                CheckResult *result) {
    Compilation compilation = {round->llc_input, round->llc_args,
                               &round->session->options.toolchain, task->report->stage.after};
    g_autofree char *pass = mir_find_timing_culprit(task->source, options, &task->report->result,
                                                    &compilation, &result->explanation);
    if (pass)
        check_result_set(result, VERDICT_WRONG, "%s", pass);
}

static bool has_timing_hazard(const FunctionReport *report) {
    return report->result.verdict == VERDICT_HAZARD && hazard_rule(report->result.hazards) &&
           report->stage.after;
}

// The pass travels as the reason of a `wrong` result.
static void find_culprit(const Round *round, const Task *task, const CheckOptions *options,
                         CheckResult *result) {
    (has_timing_hazard(task->report) ? find_timing_culprit : find_value_culprit)(round, task,
                                                                                 options, result);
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
        if (report && report->stage.llc_args &&
            (report->result.verdict == VERDICT_WRONG || has_timing_hazard(report)))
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
