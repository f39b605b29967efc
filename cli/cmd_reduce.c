// wavecheck reduce: shrinks a failing program, with its pipeline and its witness, to a finding.
#include "cli/command.h"
#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "fuzz/triage/signature.h"

#include <stdio.h>

static bool is_finding(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "finding.json");
}

// As text, whatever it was saved as.
static char *read_program(const char *path, GError **error) {
    g_autoptr(GString) bytes = file_read(path, error);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module =
        bytes ? module_parse(context, bytes->str, bytes->len, file_display_name(path), error)
              : NULL;
    return module ? module_text(module) : NULL;
}

static void take_unless_set(char **own, char **other) {
    if (!*own)
        *own = g_steal_pointer(other);
}

// Flags win over what a finding says.
static bool load(const char *path, Finding *input, GError **error) {
    if (!is_finding(path))
        return (input->before = read_program(path, error));
    g_auto(Finding) saved = {0};
    if (!finding_load(path, &saved, error))
        return false;
    take_unless_set(&input->before, &saved.before);
    take_unless_set(&input->passes, &saved.passes);
    take_unless_set(&input->llc_args, &saved.llc_args);
    take_unless_set(&input->cpu, &saved.cpu);
    take_unless_set(&input->features, &saved.features);
    take_unless_set(&input->function, &saved.function);
    input->witness = g_steal_pointer(&saved.witness);
    input->kind = saved.kind;
    return true;
}

static bool check_subject(const Subject *subject, GError **error) {
    if (!subject->passes && !subject->llc_args)
        return fail_with(error, ERROR_BAD_INPUT, "say what fails, with --passes or --llc-args");
    return (!subject->passes ||
            pipeline_check(subject->passes, "amdgcn-amd-amdhsa", &subject->toolchain, error)) &&
           (!subject->llc_args || compile_check(subject->llc_args, &subject->toolchain, error));
}

static bool reduce_and_save(const char *text, const Subject *subject, const char *folder,
                            GError **error) {
    g_auto(Reduced) reduced = {0};
    g_auto(Finding) finding = {0};
    if (!check_subject(subject, error) || !reduce_program(text, subject, &reduced, error))
        return false;
    finding_from_reduced(&reduced, &subject->toolchain, &finding);
    if (folder && !finding_save(&finding, folder, error))
        return false;
    printf("; %s\n; %s\n", finding.signature, finding.reason);
    if (finding.passes)
        printf("; --passes '%s'\n", finding.passes);
    if (finding.llc_args)
        printf("; --llc-args '%s'\n", finding.llc_args);
    printf("; %u instructions, from %u, in %u trials\n%s", reduced.instructions_after,
           reduced.instructions_before, reduced.trials, finding.before);
    return true;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_auto(Finding) input = {0};
    g_autofree char *folder = NULL, *opt = NULL, *llc = NULL;
    CheckOptions check = CHECK_DEFAULTS;
    const GOptionEntry flags[] = {
        {"passes", 0, 0, G_OPTION_ARG_STRING, &input.passes, "The pipeline that fails", "P"},
        {"llc-args", 0, 0, G_OPTION_ARG_STRING, &input.llc_args, "With which llc fails", "A"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder, "Also save the result as a finding", "DIR"},
        {"function", 0, 0, G_OPTION_ARG_STRING, &input.function, "The wrong one (the first)",
         "NAME"},
        {"opt", 0, 0, G_OPTION_ARG_FILENAME, &opt, "Another LLVM's opt", "PROGRAM"},
        {"llc", 0, 0, G_OPTION_ARG_FILENAME, &llc, "Another LLVM's llc", "PROGRAM"},
        {"mcpu", 0, 0, G_OPTION_ARG_STRING, &input.cpu, "The processor", "CPU"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &check.timeout, "For the first check (60)",
         "SECONDS"},
        {0},
    };
    GError *error = NULL;
    if (!command_parse_flags(command, flags, &argc, &argv, &error))
        return command_fail(error);
    if (argc != 2)
        fail_with(&error, ERROR_BAD_INPUT, "give one finding or one file");
    else if (!(check.timeout > 0 && check.timeout < 1e9))
        fail_with(&error, ERROR_BAD_INPUT, "--timeout must be a positive number of seconds");
    if (error || !load(argv[1], &input, &error))
        return command_fail(error);
    check.witness = input.witness;
    Subject subject = {.passes = input.passes,
                       .llc_args = input.llc_args,
                       .toolchain = {opt, llc, input.cpu, input.features, 0},
                       .function = input.function,
                       .hazards = input.kind == FINDING_HAZARD,
                       .check = check};
    return reduce_and_save(input.before, &subject, folder, &error) ? EXIT_CLEAN
                                                                   : command_fail(error);
}

const Command command_reduce = {
    .name = "reduce",
    .operands = "FINDING | FILE",
    .summary = "Shrinks a failing program, its pipeline and its witness, and prints the result.",
    .example = "wavecheck reduce big.ll --passes 'default<O2>' --out finding",
    .run = run,
};
