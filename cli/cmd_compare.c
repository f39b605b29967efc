// wavecheck compare: compiles files after two pipelines, and lists how the code differs.
#include "cli/command.h"
#include "core/compare/census.h"
#include "core/compare/comparison.h"
#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "validator/module/input.h"

enum { BEFORE, AFTER, SIDES };
enum { SEARCH_DEPTH = 16 };

typedef struct {
    const char *passes[SIDES], *llc_args[SIDES];
    Toolchain toolchain;
    GPtrArray *files;
    Input *standard_input; // if "-" is among the files
    Comparison *comparison;
    unsigned finished, compared;
    ExitStatus status;
} Batch;

static void add_files(GPtrArray *files, const char *path, unsigned depth) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (!depth || g_str_has_suffix(path, ".ll") || g_str_has_suffix(path, ".bc"))
            g_ptr_array_add(files, g_strdup(path));
        return;
    }
    g_autoptr(GPtrArray) entries = folder_list(path, "");
    for (unsigned index = 0; depth < SEARCH_DEPTH && index < entries->len; index++)
        add_files(files, entries->pdata[index], depth + 1);
}

static json_t *build_side(const Batch *batch, const Input *input, unsigned side, GError **error) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = input_parse(input, context, NULL, error);
    const char *passes = batch->passes[side];
    if (!module || (*passes && !(pipeline_run(&module, passes, &batch->toolchain, error) &&
                                 module_verify(module, error))))
        return NULL;
    g_autofree char *assembly =
        compile_module(module, batch->llc_args[side], &batch->toolchain, error);
    return assembly ? assembly_census(assembly) : NULL;
}

// Replies with both censuses, or with the error and whose fault it is.
static void build_file(void *context, unsigned task, GString *reply) {
    const Batch *batch = context;
    const char *path = batch->files->pdata[task];
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) read = g_str_equal(path, "-") ? NULL : input_read(path, &error);
    const Input *input = read ? read : batch->standard_input;
    g_autoptr(json_t) before = error ? NULL : build_side(batch, input, BEFORE, &error);
    g_autoptr(json_t) after = error ? NULL : build_side(batch, input, AFTER, &error);
    g_autoptr(json_t) answer = error ? json_pack("{so sb}", "error", json_text(error->message),
                                                 "bad_input", error->domain != COMPILER_ERROR)
                                     : json_pack("{sO sO}", "before", before, "after", after);
    char *text = json_dumps(answer, JSON_COMPACT);
    g_string_append(reply, text);
    free(text);
}

static void leave_out(Batch *batch, const char *name, const char *message, bool is_bad_input) {
    // A compiler's last words follow in the second line; a parser only quotes the source there.
    g_auto(GStrv) lines = g_strsplit(message, "\n", 3);
    g_autofree char *line = !is_bad_input && lines[0] && lines[1]
                                ? g_strjoin(": ", lines[0], lines[1], NULL)
                                : g_strdup(lines[0] ? lines[0] : "");
    comparison_add_failure(batch->comparison, name, line);
    terminal_clear_status();
    if (strstr(line, ": error: ") && strstr(line, name))
        fprintf(stderr, "%s\n", line);
    else
        fprintf(stderr, "%s: error: %s\n", name, line);
    if (batch->status != EXIT_BAD_INPUT)
        batch->status = is_bad_input ? EXIT_BAD_INPUT : EXIT_UNDECIDED;
}

static void take_answer(void *context, unsigned task, const ProcessResult *result) {
    Batch *batch = context;
    const char *name = file_display_name(batch->files->pdata[task]);
    g_autoptr(json_t) answer =
        process_succeeded(result) ? json_loads(result->output->str, 0, NULL) : NULL;
    if (!answer) {
        g_autoptr(GError) error = NULL;
        toolchain_fail("the compiler", result, &error);
        leave_out(batch, name, error->message, false);
    } else if (json_text_at(answer, "error")) {
        leave_out(batch, name, json_text_at(answer, "error"),
                  json_is_true(json_object_get(answer, "bad_input")));
    } else {
        comparison_add(batch->comparison, name, json_object_get(answer, "before"),
                       json_object_get(answer, "after"));
        batch->compared++;
    }
    terminal_status("compiled %u of %u files", ++batch->finished, batch->files->len);
}

static double file_timeout(void *context, unsigned task G_GNUC_UNUSED) {
    return ((const Batch *)context)->toolchain.timeout;
}

// The batch keeps a pointer into `parsed`.
static bool prepare(Batch *batch, LlcArgs *parsed, char **paths, int count, GError **error) {
    // The passes should see the processor that llc will.
    if (!llc_args_parse(batch->llc_args[AFTER], &batch->toolchain, parsed, error))
        return false;
    batch->toolchain.cpu = parsed->cpu;
    for (unsigned side = 0; side < SIDES; side++)
        if ((*batch->passes[side] &&
             !pipeline_check(batch->passes[side], "", &batch->toolchain, error)) ||
            !compile_check(batch->llc_args[side], &batch->toolchain, error))
            return false;
    for (int index = 0; index < count; index++) {
        add_files(batch->files, paths[index], 0);
        if (g_str_equal(paths[index], "-") && !batch->standard_input &&
            !(batch->standard_input = input_read("-", error)))
            return false;
    }
    return batch->files->len || fail_with(error, ERROR_BAD_INPUT,
                                          "compare needs IR files, or folders of .ll or .bc files");
}

static bool build_all(Batch *batch, unsigned jobs, GError **error) {
    Pool pool = {.count = batch->files->len,
                 .jobs = jobs,
                 .context = batch,
                 .timeout = file_timeout,
                 .work = build_file,
                 .done = take_answer};
    bool ran = pool_run(&pool, error);
    terminal_clear_status();
    return ran;
}

static bool print_report(const Batch *batch, unsigned top, bool as_json, GError **error) {
    g_autoptr(json_t) report = comparison_to_json(batch->comparison, top);
    if (!batch->status && !number_at(report, "functions"))
        return fail_with(error, ERROR_BAD_INPUT, "the files define no function to compare");
    json_object_set_new(report, "passes", json_text(batch->passes[AFTER]));
    json_object_set_new(report, "against", json_text(batch->passes[BEFORE]));
    if (as_json)
        return file_write_json("-", report, error);
    if (batch->compared) {
        printf("before: %s\nafter:  %s\n",
               *batch->passes[BEFORE] ? batch->passes[BEFORE] : "no passes",
               *batch->passes[AFTER] ? batch->passes[AFTER] : "no passes");
        comparison_print(report, stdout);
    }
    return true;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *passes = NULL, *against = NULL, *llc_args = NULL, *against_llc_args = NULL;
    g_autofree char *opt = NULL, *llc = NULL, *cpu = NULL;
    int jobs = 0, top = 10;
    double timeout = 600;
    gboolean as_json = false;
    const GOptionEntry flags[] = {
        TEXT_FLAG("passes", &passes, "P", "The pipeline of the column 'after'"),
        TEXT_FLAG("against", &against, "Q", "The pipeline of the column 'before' (default: none)"),
        TEXT_FLAG("llc-args", &llc_args, "A", "How to compile"),
        TEXT_FLAG("against-llc-args", &against_llc_args, "A",
                  "How to compile 'before', if otherwise"),
        TEXT_FLAG("opt", &opt, "PROGRAM", "Run LLVM's passes with this opt"),
        TEXT_FLAG("llc", &llc, "PROGRAM", "Compile with this llc"),
        TEXT_FLAG("mcpu", &cpu, "CPU", "The processor, such as gfx900"),
        INT_FLAG("jobs", &jobs, "N", "Files to compile at once (default: one for each core)"),
        INT_FLAG("top", &top, "N", "How many functions to list (default 10)"),
        REAL_FLAG("timeout", &timeout, "SECONDS", "For both builds of one file (default 600)"),
        SWITCH_FLAG("json", &as_json, "Print one JSON object"),
        {0}};
    GError *error = NULL;
    if (!command_parse_flags(command, flags, &argc, &argv, &error))
        return command_fail(error);
    const char *problem = !passes && !against && !against_llc_args
                              ? "compare needs --passes or --against; see --help"
                          : jobs < 0 || top < 0 ? "--jobs and --top cannot be negative"
                          : !(timeout > 0)      ? "--timeout must be more than 0"
                                                : NULL;
    if (problem)
        return command_fail(g_error_new_literal(WAVECHECK_ERROR, ERROR_BAD_INPUT, problem));
    const char *common_args = llc_args ? llc_args : "";
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    Batch batch = {.passes = {against ? against : "", passes ? passes : ""},
                   .llc_args = {against_llc_args ? against_llc_args : common_args, common_args},
                   .toolchain = {.opt = opt, .llc = llc, .cpu = cpu, .timeout = timeout},
                   .files = files,
                   .comparison = comparison_new()};
    g_auto(LlcArgs) parsed = {0};
    if (prepare(&batch, &parsed, argv + 1, argc - 1, &error) && build_all(&batch, jobs, &error))
        print_report(&batch, top, as_json, &error);
    comparison_free(batch.comparison);
    g_clear_pointer(&batch.standard_input, input_free);
    return error ? command_fail(error) : batch.status;
}

const Command command_compare = {
    "compare", "FILE|DIR...",
    "List how instruction counts and registers differ between two pipelines",
    "wavecheck compare --passes wc-speculate,wc-sink --against wc-sink --llc-args=-mcpu=gfx1030 "
    "shaders/",
    run};
