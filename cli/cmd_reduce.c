// wavecheck reduce: shrinks a failing program, with its pipeline and its witness, to a finding.
#include "cli/command.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "fuzz/finding/confirm.h"
#include "fuzz/finding/mir.h"
#include "fuzz/triage/identity.h"
#include "validator/reduce/mir.h"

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
static bool load_finding(const char *path, Finding *input, GError **error) {
    g_auto(Finding) saved = {0};
    if (!finding_load(path, &saved, error))
        return false;
    g_autofree char *name = g_strconcat(path, ": before.ll", NULL);
    if (!(input->before = program_text(input_new(name, g_string_new(saved.before), error), error)))
        return false;
    take_unless_set(&input->passes, &saved.passes);
    take_unless_set(&input->opt_args, &saved.opt_args);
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
    if (folder)
        finding_save_confirmation(&finding, text, &subject->toolchain, folder);
    printf("; %s\n; %s\n", finding.signature, finding.reason);
    if (finding.passes)
        printf("; --passes '%s'\n", finding.passes);
    if (finding.llc_args)
        printf("; --llc-args '%s'\n", finding.llc_args);
    printf("; %u instructions, from %u, in %u trials\n%s", reduced.instructions_after,
           reduced.instructions_before, reduced.trials, finding.before);
    return true;
}

static bool save_mir(const ReducedMir *reduced, const Finding *flags, const char *folder,
                     GError **error) {
    Finding finding = {.llc_args = flags->llc_args ? flags->llc_args : "",
                       .cpu = flags->cpu,
                       .pass_at_fault = reduced->pass,
                       .function = reduced->function,
                       .mir_before = reduced->before,
                       .mir_after = reduced->after};
    g_autofree char *test = finding_mir_test(&finding);
    g_mkdir_with_parents(folder, 0777);
    return file_write_in(folder, "before.mir", reduced->before, error) &&
           (!test || (file_write_in(folder, "after.mir", reduced->after, error) &&
                      file_write_in(folder, "test.mir", test, error)));
}

static bool reduce_and_save_mir(const Input *mir, const Finding *flags, const char *llc,
                                CheckOptions check, const char *folder, GError **error) {
    ValidationOptions options = {check,
                                 {.llc = llc, .cpu = flags->cpu},
                                 flags->function,
                                 .passes = flags->passes,
                                 .llc_args = flags->llc_args,
                                 .jobs = 1};
    g_auto(ReducedMir) reduced = {0};
    if (!flags->passes)
        return fail_with(error, ERROR_BAD_INPUT, "say which machine passes fail, with --passes");
    if (!reduce_mir(mir, &options, &reduced, error) ||
        (folder && !save_mir(&reduced, flags, folder, error)))
        return false;
    printf("# %s\n# --passes '%s'\n# %u instructions, from %u, in %u trials\n%s", reduced.reason,
           reduced.pass, reduced.instructions_after, reduced.instructions_before, reduced.trials,
           reduced.before);
    return true;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_auto(Finding) input = {0};
    g_autofree char *folder = NULL, *opt = NULL, *llc = NULL;
    CheckOptions check = CHECK_DEFAULTS;
    const GOptionEntry flags[] = {
        TEXT_FLAG("passes", &input.passes, "P", "The pipeline that fails"),
        TEXT_FLAG("opt-args", &input.opt_args, "A", "More flags for opt"),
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
    g_autoptr(Input) file = error || is_finding(argv[1]) ? NULL : input_read(argv[1], &error);
    if (file && file->kind == INPUT_MIR)
        return reduce_and_save_mir(file, &input, llc, check, folder, &error) ? EXIT_CLEAN
                                                                             : command_fail(error);
    if (file)
        input.before = program_text(g_steal_pointer(&file), &error);
    if (error || (!input.before && !load_finding(argv[1], &input, &error)))
        return command_fail(error);
    check.witness = input.witness;
    check.skips_timing = input.witness && input.kind == FINDING_WRONG;
    Subject subject = {.passes = input.passes,
                       .llc_args = input.llc_args,
                       .toolchain = {opt, llc, input.cpu, input.features, 0, input.opt_args},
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
