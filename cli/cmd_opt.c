// wavecheck opt: runs a pipeline on IR or MIR.
#include "cli/command.h"
#include "core/llvm/pipeline.h"
#include "core/llvm/target.h"
#include "core/passes/registry.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "validator/module/input.h"

#include <stdio.h>

typedef struct {
    const Input *input;
    const char *passes;
    Toolchain toolchain;
} Job;

static void list_passes(void) {
    for (const BuiltinPass *const *pass = builtin_passes; *pass; pass++) {
        printf("%s%s\n  %s\n", (*pass)->name, (*pass)->run_on_mir ? " (IR and MIR)" : "",
               (*pass)->summary);
        for (const PassOption *option = (*pass)->options; option->name; option++) {
            g_autofree char *usage =
                option->is_flag ? g_strdup_printf("<%s>", option->name)
                                : g_strdup_printf("<%s=%u>", option->name, option->initial);
            printf("    %-27s %s\n", usage, option->help);
        }
    }
}

static char *transform_mir(const Job *job, GError **error) {
    const Input *input = job->input;
    g_autoptr(MirModule) module = mir_parse(input->text->str, input->text->len, input->name, error);
    return module && builtin_pipeline_run_on_mir(job->passes, module, error)
               ? mir_text_for_llc(module)
               : NULL;
}

// In a child, since LLVM may abort. Replies with the result, or else with the error.
static int transform(void *context, GString *reply) {
    const Job *job = context;
    const Input *input = job->input;
    g_autoptr(GError) error = NULL;
    g_autofree char *output = input->kind == INPUT_MIR
                                  ? transform_mir(job, &error)
                                  : pipeline_run_text(input->bitcode ? input->bitcode : input->text,
                                                      job->passes, &job->toolchain, &error);
    g_string_append(reply, output ? output : error->message);
    return output ? EXIT_CLEAN : error->domain == COMPILER_ERROR ? EXIT_FOUND : EXIT_BAD_INPUT;
}

// So that a bad file is not taken for a fault of a pass. Another opt may read other syntax.
static bool check_input(const Job *job, GError **error) {
    const Input *input = job->input;
    if (input->kind != INPUT_IR && input->kind != INPUT_MIR)
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: expected one module of LLVM IR, or MIR", input->name);
    if (input->kind == INPUT_MIR || job->toolchain.opt)
        return true;
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = input_parse(input, context, NULL, error);
    const char *cpu = job->toolchain.cpu;
    return module && (!cpu || target_check_cpu(target_triple_of(module, cpu), cpu, error));
}

static ExitStatus write_result(const Job *job, const char *path) {
    g_auto(ProcessResult) result = {0};
    GError *error = NULL;
    if (!check_input(job, &error) || !process_call(transform, (void *)job, NULL, &result, &error))
        return command_fail(error);
    if (process_succeeded(&result)) {
        fputs(result.errors->str, stderr);
        return file_write(path, result.output->str, (gssize)result.output->len, &error)
                   ? EXIT_CLEAN
                   : command_fail(error);
    }
    if (result.end == PROCESS_EXITED && result.output->len)
        fail_with(&error, ERROR_BAD_INPUT, "%s", result.output->str);
    else
        toolchain_fail("the pipeline", &result, &error);
    bool is_fault =
        error->domain == COMPILER_ERROR || (result.output->len && result.code == EXIT_FOUND);
    command_fail(error);
    return is_fault ? EXIT_FOUND : EXIT_BAD_INPUT;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *passes = NULL, *output = NULL, *opt = NULL, *cpu = NULL;
    gboolean lists = false;
    const GOptionEntry flags[] = {
        TEXT_FLAG("passes", &passes, "P", "The pipeline, in opt's syntax"),
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to (default: standard output)",
         "OUT"},
        TEXT_FLAG("opt", &opt, "PROGRAM", "Run LLVM's passes with this opt"),
        TEXT_FLAG("mcpu", &cpu, "CPU", "The processor, such as gfx900"),
        SWITCH_FLAG("list-passes", &lists, "Describe the built-in passes"),
        {0}};
    GError *error = NULL;
    if (!command_parse_flags(command, flags, &argc, &argv, &error))
        return command_fail(error);
    if (lists) {
        list_passes();
        return EXIT_CLEAN;
    }
    if (!passes || argc != 2) {
        fail_with(&error, ERROR_BAD_INPUT, "opt takes --passes and one file; see --help");
        return command_fail(error);
    }
    g_autoptr(Input) input = input_read(argv[1], &error);
    if (!input)
        return command_fail(error);
    Job job = {input, passes, {.opt = opt, .cpu = cpu}};
    return write_result(&job, output ? output : "-");
}

const Command command_opt = {"opt", "FILE", "Run LLVM's passes and the built-in ones on IR or MIR",
                             "wavecheck opt --passes 'wc-speculate,instcombine' in.ll -o out.ll",
                             run};
