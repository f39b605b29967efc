#include "fuzz/finding/replay.h"

#include "fuzz/finding/trial.h"

static const double check_seconds = 20, hang_seconds = 10;

static Input *input_of(const char *name, const char *member, const char *text, GError **error) {
    bool is_folder = g_file_test(name, G_FILE_TEST_IS_DIR);
    g_autofree char *path = g_build_filename(name, is_folder ? member : NULL, NULL);
    return input_new(path, g_string_new(text), error);
}

static bool validate_finding(const Finding *finding, const char *name, const Toolchain *toolchain,
                             unsigned steps, Validation *validation, GError **error) {
    ValidationOptions options = {
        .check = CHECK_DEFAULTS,
        .toolchain = {toolchain->opt, toolchain->llc, finding_cpu(finding), finding->features,
                      toolchain->timeout, finding->opt_args},
        .function = finding->kind <= FINDING_HAZARD ? finding->function : NULL,
        .passes = finding->passes,
        // No arguments at all mean that the assembly came ready-made.
        .llc_args = finding->llc_args && *finding->llc_args ? finding->llc_args : NULL,
        .hazards = finding->kind == FINDING_HAZARD ? HAZARDS_ERROR : HAZARDS_OFF,
        .jobs = 1};
    options.check.steps = steps;
    options.check.timeout = check_seconds;
    options.check.witness = finding->witness;
    if (finding->kind == FINDING_HANG && options.toolchain.timeout <= 0)
        options.toolchain.timeout = hang_seconds;
    bool is_pair = !options.passes && !options.llc_args && finding->after;
    g_autoptr(Input) before = input_of(name, "before.ll", finding->before, error);
    g_autoptr(Input) after =
        before && is_pair ? input_of(name, finding_after_name(finding), finding->after, error)
                          : NULL;
    return before && (after || !is_pair) &&
           validate_inputs(before, after, &options, validation, error);
}

// Much right code has no proof, so it is enough that the input which showed the bug was run to its
// end on both sides, and shows it no more.
static bool witness_agrees(const Finding *finding, const char *name, const Toolchain *toolchain) {
    g_auto(Validation) validation = {0};
    if (finding->kind != FINDING_WRONG || !finding->witness ||
        !validate_finding(finding, name, toolchain, 0, &validation, NULL) || validation.fault)
        return false;
    // Each stage that was checked adds one run.
    for (unsigned i = 0; i < validation.functions->len; i++) {
        const FunctionReport *report = validation.functions->pdata[i];
        if (report->result.verdict != VERDICT_UNKNOWN || !report->result.runs ||
            report->result.runs < report->changes)
            return false;
    }
    return true;
}

static bool replay_once(const Finding *finding, const char *name, const Toolchain *toolchain,
                        ReplayOutcome *outcome, Validation *validation, GError **error) {
    bool is_fault = finding->kind > FINDING_HAZARD;
    if (!validate_finding(finding, name, toolchain, is_fault ? STEP_SAME_TEXT : STEPS_ALL,
                          validation, error))
        return false;
    Verdict verdict = validation_verdict(validation);
    if (validation->fault || verdict == VERDICT_WRONG || verdict == VERDICT_HAZARD)
        *outcome = REPLAY_FAILS;
    else if (is_fault || verdict <= VERDICT_BOUNDED)
        *outcome = REPLAY_FIXED;
    else
        *outcome = verdict == VERDICT_UNKNOWN && witness_agrees(finding, name, toolchain)
                       ? REPLAY_UNPROVED
                       : REPLAY_UNDECIDED;
    return true;
}

bool finding_replay(const Finding *finding, const char *name, const Toolchain *toolchain,
                    ReplayOutcome *outcome, Validation *validation, GError **error) {
    if (!replay_once(finding, name, toolchain, outcome, validation, error))
        return false;
    g_autofree char *opt = toolchain_bundled("opt"), *llc = toolchain_bundled("llc");
    Toolchain fresh = {toolchain->opt ? toolchain->opt : opt, toolchain->llc ? toolchain->llc : llc,
                       .timeout = toolchain->timeout};
    for (int i = 1; i < CRASH_TRIES && finding->kind == FINDING_CRASH && *outcome == REPLAY_FIXED;
         i++) {
        validation_clear(validation);
        if (!replay_once(finding, name, &fresh, outcome, validation, error))
            return false;
    }
    return true;
}

bool finding_replay_saved(const char *path, const Toolchain *toolchain, ReplayOutcome *outcome,
                          Validation *validation, GError **error) {
    g_autoptr(GPtrArray) paths = finding_with_examples(path);
    g_autoptr(GError) problem = NULL;
    *outcome = REPLAY_FIXED;
    for (unsigned i = 0; i < paths->len && *outcome != REPLAY_FAILS; i++) {
        g_auto(Finding) example = {0};
        g_auto(Validation) own = {0};
        GError **first = problem ? NULL : &problem;
        ReplayOutcome result;
        if (!finding_load(paths->pdata[i], &example, first) ||
            !finding_replay(&example, paths->pdata[i], toolchain, &result, &own, first) ||
            (validation->functions && result <= *outcome))
            continue;
        *outcome = result;
        validation_clear(validation);
        *validation = own;
        own = (Validation){0};
    }
    if (!problem || *outcome == REPLAY_FAILS)
        return true;
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

const char *replay_doubt(const Validation *validation) {
    for (unsigned i = 0; i < validation->functions->len; i++) {
        const FunctionReport *report = validation->functions->pdata[i];
        if (report->result.verdict > VERDICT_HAZARD)
            return report->result.reason;
    }
    return "";
}
