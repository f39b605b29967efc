#include "validator/module/round.h"

#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "validator/coverage.h"

#include <math.h>
#include <unistd.h>

static const uint64_t stack_size = UINT64_C(1) << 30; // the prover recurses
// What a stage gets once the function's time is used up: enough to run both sides.
static const double least_seconds = 0.25;
// A checker is told a little less time than it has, so that it can say how far it got.
static const double margin_share = 0.05, widest_margin = 1;
// One stage that is not decided often has many like it, which must leave time for the easy ones.
static const double share_after_failure = 0.1;

void add_task(Round *round, FunctionReport *report, LLVMValueRef source, LLVMValueRef target) {
    double whole = round->session->options.check.timeout;
    bool has_failed = round->share == stage_share && report->result.verdict == VERDICT_UNKNOWN;
    double share = has_failed ? share_after_failure : round->share;
    double timeout = fmax((whole - report->result.seconds) * share, fmin(whole, least_seconds));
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

bool run_round(Round *round, GError **error) {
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
