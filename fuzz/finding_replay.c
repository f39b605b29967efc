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

static Input *input_of(const char *name, const char *member, const char *text, GError **error) {
    bool is_folder = g_file_test(name, G_FILE_TEST_IS_DIR);
    g_autofree char *path = g_build_filename(name, is_folder ? member : NULL, NULL);
    return input_new(path, g_string_new(text), error);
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
    g_autoptr(Input) before = input_of(name, "before.ll", finding->before, error);
    g_autoptr(Input) after =
        before && is_pair ? input_of(name, finding_after_name(finding), finding->after, error)
                          : NULL;
    return before && (after || !is_pair) &&
           validate_inputs(before, after, &options, validation, error);
}

bool replay_failed(const Validation *validation) {
    Verdict verdict = validation_verdict(validation);
    return validation->fault || verdict == VERDICT_WRONG || verdict == VERDICT_HAZARD;
}
