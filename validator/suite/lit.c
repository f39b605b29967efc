#include "validator/suite/lit.h"

#include "core/gcn/read/mir.h"
#include "core/llvm/compile.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "core/support/vec.h"
#include "validator/suite/run_lines.h"
#include "validator/suite/suite.h"

#include <llvm-c/TargetMachine.h>

static const double compile_seconds = 60;

typedef struct {
    const char *path, *name;
    const RunLine *run;
} Task;

typedef struct {
    const ValidationOptions *options;
    GPtrArray *paths, *runs; // which the tasks point into
    VEC(Task) tasks;
    json_t *checks;
    unsigned done;
} Runner;

static bool is_test(const char *path) {
    return g_str_has_suffix(path, ".ll") || g_str_has_suffix(path, ".mir");
}

// lit leaves out Inputs too. A link to a folder may lead back here.
static void find_tests(const char *folder, GPtrArray *paths) {
    g_autoptr(GPtrArray) entries = folder_list(folder, "");
    for (unsigned i = 0; i < entries->len; i++) {
        const char *path = entries->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && is_test(path))
            g_ptr_array_add(paths, g_strdup(path));
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !g_str_has_suffix(path, "/Inputs"))
            find_tests(path, paths);
    }
}

// As the tools' flags do. The lines keep their numbers.
static void override(Input *input, const char *key, const char *value) {
    if (!value || input->kind != INPUT_IR)
        return;
    g_autofree char *pattern = g_strdup_printf("^[ \\t]*%s *= *\"[^\"]*\"", key);
    g_autoptr(GRegex) line = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(line, input->text->str, -1, 0, "", 0, NULL);
    g_string_assign(input->text, rest);
    input_assume(input, key, value);
}

static char *llc_arguments(const RunLine *run, const char *triple, const Input *input) {
    GString *arguments = g_string_new(input->kind == INPUT_MIR ? "-x mir" : "");
    const char *flags[][2] = {
        {" -mtriple=", triple}, {" -mcpu=", run->cpu}, {" -mattr=", run->features}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autofree char *quoted = flags[i][1] ? g_shell_quote(flags[i][1]) : NULL;
        if (quoted)
            g_string_append(g_string_append(arguments, flags[i][0]), quoted);
    }
    return g_strchug(g_string_free(g_string_append(arguments, run->llc_args), FALSE));
}

// Its output may be MIR, so the two are compared as files.
static bool validate_part_of_llc(Input *input, ValidationOptions *options, Validation *validation,
                                 GError **error) {
    g_autofree char *bundled = toolchain_bundled("llc");
    Toolchain toolchain = {.llc = options->toolchain.llc ? options->toolchain.llc : bundled,
                           .timeout = compile_seconds};
    g_autofree char *text =
        compile_text(input->text, g_steal_pointer(&options->llc_args), &toolchain, error);
    g_autoptr(Input) output = text ? input_new("<output of llc>", g_string_new(text), error) : NULL;
    return output && validate_inputs(input, output, options, validation, error);
}

static bool check_llc_target(const char *triple, const Input *input, GError **error) {
    g_autofree char *stated = module_stated(input->text->str, input->text->len, "target triple");
    triple = triple ? triple : stated;
    return (triple && g_str_has_prefix(triple, "amdgcn")) ||
           fail_with(error, ERROR_BAD_INPUT, "it runs llc for another target than amdgcn");
}

static bool validate_run(const Task *task, ValidationOptions options, Validation *validation,
                         GError **error) {
    const RunLine *run = task->run;
    GString *text = file_read(task->path, error);
    g_autoptr(Input) input = text ? input_new(task->name, text, error) : NULL;
    if (!input)
        return false;
    char *normal = run->triple ? LLVMNormalizeTargetTriple(run->triple) : NULL;
    g_autofree char *triple = g_strdup(normal);
    LLVMDisposeMessage(normal);
    if (run->llc_args && !check_llc_target(triple, input, error))
        return false;
    override(input, "target triple", triple);
    override(input, "target datalayout", run->layout);
    g_autofree char *llc_args = run->llc_args ? llc_arguments(run, triple, input) : NULL;
    g_autofree char *opt_args =
        options.toolchain.opt_args ? g_strjoin(" ", options.toolchain.opt_args, run->opt_args, NULL)
                                   : g_strdup(run->opt_args);
    options.passes = run->passes;
    options.llc_args = options.check.llc_args = llc_args;
    options.toolchain.opt_args = opt_args;
    options.toolchain.cpu = run->cpu ? run->cpu : options.toolchain.cpu;
    options.toolchain.features = run->features ? run->features : options.toolchain.features;
    options.jobs = 1;
    return llc_args && (run->runs_part_of_llc || input->kind == INPUT_MIR)
               ? validate_part_of_llc(input, &options, validation, error)
               : validate_inputs(input, NULL, &options, validation, error);
}

static json_t *check_of(const Task *task, const Validation *validation, const char *obstacle) {
    g_autofree char *command =
        g_strchomp(g_strndup(task->run->text, strcspn(task->run->text, "|")));
    return check_to_json(task->name, task->run->line, command, validation, obstacle);
}

static void work(void *context, unsigned index, GString *reply) {
    const Runner *runner = context;
    const Task *task = &runner->tasks.at[index];
    g_auto(Validation) validation = {0};
    g_autoptr(GError) error = NULL;
    bool is_done =
        !task->run->obstacle && validate_run(task, *runner->options, &validation, &error);
    // A part of llc that crashes leaves no function to report on.
    if (error && error->domain == COMPILER_ERROR) {
        validation_clear(&validation);
        validation = (Validation){g_ptr_array_new(), g_ptr_array_new(), g_steal_pointer(&error),
                                  stage_new("llc", NULL, NULL, NULL, NULL), false};
        is_done = true;
    }
    g_autoptr(json_t) check =
        check_of(task, is_done ? &validation : NULL, error ? error->message : task->run->obstacle);
    char *text = json_dumps(check, JSON_COMPACT);
    g_string_append(reply, text);
    free(text);
}

static void done(void *context, unsigned index, const ProcessResult *result) {
    Runner *runner = context;
    const Task *task = &runner->tasks.at[index];
    json_t *check =
        process_succeeded(result) ? json_loads(result->output->str, JSON_ALLOW_NUL, NULL) : NULL;
    g_autofree char *end = process_describe_end(result),
                    *why = g_strconcat("the check ", end, NULL);
    json_array_set_new(runner->checks, index, check ? check : check_of(task, NULL, why));
    terminal_status("%u of %u RUN lines: %s", ++runner->done, runner->tasks.count, task->name);
}

// Each function and each run of the compiler has a limit of its own.
static double no_limit(void *context G_GNUC_UNUSED, unsigned index G_GNUC_UNUSED) {
    return G_MAXINT32 / 1000;
}

static bool list_tasks(Runner *runner, const char *root, GError **error) {
    bool is_folder = g_file_test(root, G_FILE_TEST_IS_DIR);
    if (is_folder)
        find_tests(root, runner->paths);
    else
        g_ptr_array_add(runner->paths, g_strdup(root));
    for (unsigned i = 0; i < runner->paths->len; i++) {
        const char *path = runner->paths->pdata[i], *name = is_folder ? path + strlen(root) : path;
        g_autoptr(GString) text = file_read(path, error);
        if (!text)
            return false;
        GPtrArray *runs = run_lines_of(text->str);
        g_ptr_array_add(runner->runs, runs);
        for (unsigned j = 0; j < runs->len; j++) {
            VEC_PUSH(runner->tasks,
                     (Task){path, name + (is_folder ? strspn(name, "/") : 0), runs->pdata[j]});
            json_array_append_new(runner->checks, json_null());
        }
    }
    return true;
}

json_t *validate_lit_tests(const char *path, const ValidationOptions *options, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(json_t) checks = json_array();
    Runner runner = {options, paths, runs, .checks = checks};
    bool is_done = list_tasks(&runner, path, error) &&
                   pool_run(&(Pool){runner.tasks.count, options->jobs, .context = &runner,
                                    .timeout = no_limit, .work = work, .done = done},
                            error);
    terminal_clear_status();
    VEC_FREE(runner.tasks);
    return is_done ? g_steal_pointer(&checks) : NULL;
}
