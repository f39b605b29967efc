// wavecheck reduce: shrinks a failing program, with its pipeline and its witness, to a finding.
#include "cli/command.h"
#include "core/support/error.h"
#include "fuzz/triage/identity.h"
#include "validator/module/input.h"

#include <stdio.h>

static bool is_finding(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "finding.json");
}

// As text, whatever it was saved as. Frees the input.
static char *program_text(Input *given, GError **error) {
    g_autoptr(Input) input = given;
    if (input && input->kind != INPUT_IR) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: expected LLVM IR", input->name);
        return NULL;
    }
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = input ? input_parse(input, context, NULL, error) : NULL;
    return module ? module_text(module) : NULL;
}

static void take_unless_set(char **own, char **other) {
    if (!*own)
        *own = g_steal_pointer(other);
}

// Flags win over what a finding says.
static bool load(const char *path, Finding *input, GError **error) {
    if (!is_finding(path))
        return (input->before = program_text(input_read(path, error), error));
    g_auto(Finding) saved = {0};
    if (!finding_load(path, &saved, error))
        return false;
    g_autofree char *name = g_strconcat(path, ": before.ll", NULL);
    if (!(input->before = program_text(input_new(name, g_string_new(saved.before), error), error)))
        return false;
    take_unless_set(&input->passes, &saved.passes);
    take_unless_set(&input->llc_args, &saved.llc_args);
    take_unless_set(&input->cpu, &saved.cpu);
    take_unless_set(&input->features, &saved.features);
    take_unless_set(&input->function, &saved.function);
    input->witness = g_steal_pointer(&saved.witness);
    input->kind = saved.kind;
    return true;
}

static bool check_subject(const Subject *subject, const char *text, GError **error) {
    if (!subject->passes && !subject->llc_args)
        return fail_with(error, ERROR_BAD_INPUT, "say what fails, with --passes or --llc-args");
    g_autofree char *triple = module_stated(text, strlen(text), "target triple");
    return subject_check(subject, triple ? triple : "", error);
}

static bool reduce_and_save(const char *text, const Subject *subject, const char *folder,
                            GError **error) {
    g_auto(Reduced) reduced = {0};
    g_auto(Finding) finding = {0};
    if (!check_subject(subject, text, error) ||
        !reduce_program(text, subject, NULL, &reduced, error))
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
        TEXT_FLAG("passes", &input.passes, "P", "The pipeline that fails"),
        TEXT_FLAG("llc-args", &input.llc_args, "A", "With which llc fails"),
        TEXT_FLAG("out", &folder, "DIR", "Also save the result as a finding"),
        TEXT_FLAG("function", &input.function, "NAME", "The wrong one (the first)"),
        TEXT_FLAG("opt", &opt, "PROGRAM", "Another LLVM's opt"),
        TEXT_FLAG("llc", &llc, "PROGRAM", "Another LLVM's llc"),
        TEXT_FLAG("mcpu", &input.cpu, "CPU", "The processor"),
        REAL_FLAG("timeout", &check.timeout, "SECONDS", "For the first check (60)"),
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
    check.skips_timing = input.witness && input.kind == FINDING_WRONG;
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
    .summary = "Shrink a failing program, its pipeline and its witness, and print the result",
    .example = "wavecheck reduce big.ll --passes 'default<O2>' --out finding",
    .run = run,
};
