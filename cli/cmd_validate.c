// wavecheck validate: proves or refutes that code means what the IR before it did.
#include "cli/command.h"
#include "cli/witness_file.h"
#include "core/llvm/pipeline.h"
#include "core/support/error.h"
#include "core/support/json.h"
#include "fuzz/finding/minimize.h"
#include "validator/module/output.h"
#include "validator/module/triton.h"
#include "validator/suite/lit.h"
#include "validator/suite/suite.h"

#include <math.h>

// A folder has thousands of functions.
static const double lit_timeout = 5;

typedef struct {
    char *function, *passes, *llc_args, *start_after, *opt, *llc, *cpu, *hazards, *steps, *minimize;
    char *undef_inputs, *witness, *opt_args, *expected, *junit;
    int unroll, wave, jobs;
    double timeout;
    gboolean json, lit;
} Flags;

static void flags_clear(Flags *flags) {
    char *owned[] = {flags->function, flags->passes,   flags->llc_args,     flags->start_after,
                     flags->opt,      flags->llc,      flags->cpu,          flags->hazards,
                     flags->steps,    flags->minimize, flags->undef_inputs, flags->witness,
                     flags->opt_args, flags->expected, flags->junit};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse_flags(const Command *command, Flags *flags, int *argc, char ***argv,
                        GError **error) {
    const GOptionEntry entries[] = {
        TEXT_FLAG("passes", &flags->passes, "P", "Run this pipeline, and check each of its passes"),
        TEXT_FLAG("opt-args", &flags->opt_args, "A",
                  "More flags for opt, such as -force-vector-width=4"),
        TEXT_FLAG("llc-args", &flags->llc_args, "A",
                  "Compile, after P if given, and check the assembly"),
        TEXT_FLAG("function", &flags->function, "NAME", "Check this function alone"),
        INT_FLAG("unroll", &flags->unroll, "N", "The first loop bound to try (default 2)"),
        REAL_FLAG("timeout", &flags->timeout, "SECONDS",
                  "For the whole check of one function (default 60; 5 for lit tests)"),
        INT_FLAG("jobs", &flags->jobs, "N",
                 "Functions to check at once (default: one for each core)"),
        TEXT_FLAG("opt", &flags->opt, "PROGRAM", "Run the passes with this opt"),
        TEXT_FLAG("llc", &flags->llc, "PROGRAM", "Compile with this llc"),
        TEXT_FLAG("mcpu", &flags->cpu, "CPU", "The processor, such as gfx900"),
        INT_FLAG("wave", &flags->wave, "32|64",
                 "The wave size (default: what the code fixes, else both)"),
        TEXT_FLAG("hazards", &flags->hazards, "MODE",
                  "SGPR hazards in IR: warn (default) or error; off skips all hazards"),
        TEXT_FLAG("undef-inputs", &flags->undef_inputs, "on|off",
                  "Whether runs also try undef arguments (default on)"),
        TEXT_FLAG("witness", &flags->witness, "FILE", "Try this launch, or these inputs, first"),
        TEXT_FLAG("start-after", &flags->start_after, "PASS",
                  "Compile the MIR on from this pass, and check the assembly"),
        TEXT_FLAG("steps", &flags->steps, "LIST",
                  "Use only these of text,execute,terms,abstract,exact"),
        TEXT_FLAG("minimize", &flags->minimize, "DIR",
                  "Shrink each failure, and save it as a finding in DIR"),
        SWITCH_FLAG("lit", &flags->lit,
                    "Check a file by its RUN lines, as the tests of a folder are"),
        TEXT_FLAG("expected", &flags->expected, "FILE",
                  "For lit tests: the failures that are no news"),
        TEXT_FLAG("junit", &flags->junit, "FILE", "For lit tests: write JUnit XML"),
        SWITCH_FLAG("json", &flags->json, "Print one JSON object"),
        {0}};
    return command_parse_flags(command, entries, argc, argv, error);
}

static int index_of(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (g_str_equal(word, words[i]))
            return i;
    return -1;
}

static bool parse_steps(const char *list, unsigned *steps, GError **error) {
    static const char *const names[] = {"text", "execute", "terms", "abstract", "exact", NULL};
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    *steps = 0;
    for (char **word = words; *word; word++) {
        int index = index_of(*word, names);
        if (index < 0)
            break;
        *steps |= 1U << index;
        if (!word[1])
            return true;
    }
    return fail_with(error, ERROR_BAD_INPUT,
                     "--steps takes a list of text, execute, terms, abstract and exact, not '%s'",
                     list);
}

static bool make_options(const Flags *flags, ValidationOptions *options, GError **error) {
    static const char *const modes[] = {"warn", "error", "off", NULL};
    int mode = flags->hazards ? index_of(flags->hazards, modes) : HAZARDS_WARN;
    static const char *const settings[] = {"off", "on", NULL};
    int undef_inputs = flags->undef_inputs ? index_of(flags->undef_inputs, settings) : 1;
    const char *problem = mode < 0              ? "--hazards takes warn, error or off"
                          : undef_inputs < 0    ? "--undef-inputs takes on or off"
                          : flags->unroll < 0   ? "--unroll cannot be negative"
                          : flags->jobs < 0     ? "--jobs cannot be negative"
                          : flags->timeout <= 0 ? "--timeout must be more than 0"
                          : flags->wave && flags->wave != 32 && flags->wave != 64
                              ? "--wave takes 32 or 64"
                              : NULL;
    if (problem)
        return fail_with(error, ERROR_BAD_INPUT, "%s", problem);
    *options = (ValidationOptions){
        .check = CHECK_DEFAULTS,
        .toolchain = {.opt = flags->opt,
                      .llc = flags->llc,
                      .cpu = flags->cpu,
                      .opt_args = flags->opt_args},
        .function = flags->function ? flags->function + (*flags->function == '@') : NULL,
        .passes = flags->passes,
        .llc_args = flags->llc_args,
        .start_after = flags->start_after,
        .hazards = (HazardMode)mode,
        .jobs = (unsigned)flags->jobs};
    if (!isnan(flags->timeout))
        options->check.timeout = MIN(flags->timeout, G_MAXINT32 / 1000);
    options->check.undef_inputs = undef_inputs;
    options->check.llc_args = flags->llc_args;
    options->check.checks_one_function = flags->function;
    options->check.unroll = (unsigned)flags->unroll;
    options->check.wave_size = (unsigned)flags->wave;
    if (flags->wave && flags->llc_args)
        options->toolchain.features = flags->wave == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
    return pipeline_check_flags(flags->opt_args, error) &&
           (!flags->steps || parse_steps(flags->steps, &options->check.steps, error));
}

static bool validate_files(char **paths, int count, const ValidationOptions *options,
                           Validation *validation, GError **error) {
    if (count < 1 || count > 2)
        return fail_with(error, ERROR_BAD_INPUT, "validate takes one or two files; see --help");
    if (count == 2 && g_str_equal(paths[0], "-") && g_str_equal(paths[1], "-"))
        return fail_with(error, ERROR_BAD_INPUT, "only one file can be standard input");
    if (count == 1 && g_file_test(paths[0], G_FILE_TEST_IS_DIR))
        return validate_triton_cache(paths[0], options, validation, error);
    g_autoptr(Input) first = input_read(paths[0], error);
    g_autoptr(Input) second = first && count == 2 ? input_read(paths[1], error) : NULL;
    return first && (second || count == 1) &&
           validate_inputs(first, second, options, validation, error);
}

// A witness need fit only one function of a module.
static bool check_witness_fits(const Validation *validation, GError **error) {
    const char *fault = NULL;
    for (unsigned i = 0; i < validation->functions->len; i++) {
        const FunctionReport *report = validation->functions->pdata[i];
        if (!report->result.witness_fault)
            return true;
        fault = fault ? fault : report->result.witness_fault;
    }
    return !fault || fail_with(error, ERROR_BAD_INPUT, "%s", fault);
}

static ExitStatus run_lit_tests(const char *path, const Flags *flags, ValidationOptions options) {
    SuiteOptions suite = {flags->expected, flags->junit, flags->json};
    GError *error = NULL;
    if (flags->passes || flags->llc_args || flags->witness || flags->minimize || flags->start_after)
        fail_with(&error, ERROR_BAD_INPUT,
                  "lit tests say themselves what to run; --passes, --llc-args, --witness, "
                  "--start-after and --minimize take a file");
    if (isnan(flags->timeout))
        options.check.timeout = lit_timeout;
    g_autoptr(json_t) checks = !error && suite_check_options(&suite, &error)
                                   ? validate_lit_tests(path, &options, &error)
                                   : NULL;
    if (checks && !json_array_size(checks))
        fail_with(&error, ERROR_BAD_INPUT,
                  "%s: error: no .ll or .mir file here has a RUN line, and it is no Triton cache "
                  "with a .llir beside its .hsaco or .amdgcn",
                  path);
    Verdict verdict;
    return !error && suite_report(checks, &suite, stdout, &verdict, &error)
               ? status_of_verdict(verdict)
               : command_fail(error);
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_auto(Flags) flags = {.unroll = (int)CHECK_DEFAULTS.unroll, .timeout = NAN};
    g_auto(Validation) validation = {0};
    ValidationOptions options;
    GError *error = NULL;
    if (!parse_flags(command, &flags, &argc, &argv, &error) ||
        !make_options(&flags, &options, &error))
        return command_fail(error);
    if (argc == 2 &&
        (flags.lit || (g_file_test(argv[1], G_FILE_TEST_IS_DIR) && !is_triton_cache(argv[1]))))
        return run_lit_tests(argv[1], &flags, options);
    if ((flags.lit || flags.expected || flags.junit) &&
        !fail_with(&error, ERROR_BAD_INPUT,
                   "--lit, --expected and --junit go with one folder of lit tests, or with --lit "
                   "and one test"))
        return command_fail(error);
    if (flags.opt_args && !flags.passes &&
        !fail_with(&error, ERROR_BAD_INPUT, "--opt-args goes with --passes"))
        return command_fail(error);
    g_autoptr(json_t) witness =
        flags.witness ? witness_file_read(flags.witness, options.function, &error) : NULL;
    options.check.witness = witness;
    options.check.witness_is_users = witness != NULL;
    if (error || !validate_files(argv + 1, argc - 1, &options, &validation, &error) ||
        !check_witness_fits(&validation, &error))
        return command_fail(error);
    options.check.witness_is_users = false;
    if (flags.json) {
        g_autoptr(json_t) json = validation_to_json(&validation);
        if (!file_write_json("-", json, &error))
            return command_fail(error);
    } else {
        validation_print(&validation, stdout);
    }
    fflush(stdout);
    if (flags.minimize && !minimize_failures(&validation, &options, flags.minimize, stderr, &error))
        return command_fail(error);
    return status_of_verdict(validation_verdict(&validation));
}

const Command command_validate = {
    "validate", "BEFORE [AFTER]",
    "Prove or refute that IR, MIR or assembly means what the IR before it does",
    "validate before.ll --passes 'default<O2>'", run};
