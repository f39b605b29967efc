#include "fuzz/finding_replay.h"

static const double check_seconds = 20, hang_seconds = 10;

// A fuzzer's job gives its AMD processor to programs for the host too, where LLVM ignores it.
static const char *fitting_cpu(const Finding *finding) {
    g_autofree char *triple =
        module_stated(finding->before, strlen(finding->before), "target triple");
    bool is_for_host = triple && *triple && !g_str_has_prefix(triple, "amdgcn");
    return is_for_host && finding->cpu && g_str_has_prefix(finding->cpu, "gfx") ? NULL
                                                                                : finding->cpu;
}

bool finding_replay(const Finding *finding, const char *name, const Toolchain *toolchain,
                    Validation *validation, GError **error) {
    ValidationOptions options = {
        .check = CHECK_DEFAULTS,
        .toolchain = {toolchain->opt, toolchain->llc, fitting_cpu(finding), finding->features,
                      toolchain->timeout},
        .passes = finding->passes,
        // No arguments at all mean that the assembly came ready-made.
        .llc_args = finding->llc_args && *finding->llc_args ? finding->llc_args : NULL,
        .hazards = finding->kind == FINDING_HAZARD ? HAZARDS_ERROR : HAZARDS_OFF,
        .jobs = 1};
    options.check.timeout = check_seconds;
    options.check.witness = finding->witness;
    if (finding->kind <= FINDING_HAZARD)
        options.function = finding->function;
    else
        options.check.steps = STEP_SAME_TEXT;
    if (finding->kind == FINDING_HANG && options.toolchain.timeout <= 0)
        options.toolchain.timeout = hang_seconds;
    bool is_pair = !options.passes && !options.llc_args && finding->after;
    g_autoptr(Input) before = input_new(name, g_string_new(finding->before), error);
    g_autoptr(Input) after =
        before && is_pair ? input_new(name, g_string_new(finding->after), error) : NULL;
    return before && (after || !is_pair) &&
           validate_inputs(before, after, &options, validation, error);
}

bool replay_failed(const Validation *validation) {
    Verdict verdict = validation_verdict(validation);
    return validation->fault || verdict == VERDICT_WRONG || verdict == VERDICT_HAZARD;
}
