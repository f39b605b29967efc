#include "validator/suite/build.h"

#include "core/llvm/pipeline.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "validator/suite/suite.h"

static const double compile_seconds = 600;
static const char records[] = "compiles";

// One job of the driver, without the flags that write files.
typedef struct {
    GStrv argv;
    char *source, *triple, *cpu, *opt_args;
    bool optimises;
} FrontEnd;

static void front_end_clear(FrontEnd *it) {
    g_strfreev(it->argv);
    char *owned[] = {it->source, it->triple, it->cpu, it->opt_args};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FrontEnd, front_end_clear)

static bool matches(const char *pattern, const char *word) {
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

static const char emits_code[] = "^-(emit-obj|S|emit-llvm(-bc)?)$";
static const char dropped_with_value[] = "^-(o|MT|dependency-(file|dot)|header-include-file|split-"
                                         "dwarf-(file|output)|opt-record-(file|format|passes)|"
                                         "serialize-diagnostic-file|stack-usage-file|diagnostic-"
                                         "log-file|module-dependency-dir|fcuda-include-gpubinary)$";
static const char dropped_alone[] =
    "^-(MP|MG|sys-header-deps|H|v|-show-includes|ftime-.*|stats-file=.*|coverage-(notes|data)-file="
    ".*|"
    "fmodule-output=.*|fthin-link-bitcode=.*|fembed-offload-object=.*|-dependent-lib=.*)$";

static void note_value(FrontEnd *it, const char *flag, const char *value) {
    char **field = g_str_equal(flag, "-triple")       ? &it->triple
                   : g_str_equal(flag, "-target-cpu") ? &it->cpu
                                                      : NULL;
    if (field && !*field)
        *field = g_strdup(value);
    if (!g_str_equal(flag, "-mllvm"))
        return;
    g_autofree char *quoted = g_shell_quote(value), *earlier = it->opt_args;
    it->opt_args = g_strjoin(" ", quoted, earlier, NULL);
}

// A build's tree may be anywhere, so a path from the root keeps only its last folder.
static char *name_in_record(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    return g_path_is_absolute(path) ? g_build_filenamev(parts + g_strv_length(parts) - 2)
                                    : g_strdup(path);
}

// False if the line is not a job that makes code from a file.
static bool read_job(const char *line, FrontEnd *it) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL) || g_strcmp0(words[1], "-cc1") != 0)
        return false;
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    bool makes_code = false;
    for (char **word = words; *word; word++) {
        if (word[1])
            note_value(it, *word, word[1]);
        makes_code |= matches(emits_code, *word);
        it->optimises = matches("^-O", *word) ? !g_str_equal(*word, "-O0") : it->optimises;
        if (word[1] && matches(dropped_with_value, *word))
            word++;
        else if (!matches(emits_code, *word) && !matches(dropped_alone, *word))
            g_strv_builder_add(kept, *word);
    }
    it->argv = g_strv_builder_end(kept);
    const char *source = words[g_strv_length(words) - 1];
    it->source = name_in_record(source);
    return makes_code && it->triple && g_file_test(source, G_FILE_TEST_IS_REGULAR);
}

// What it prints with these flags, which end with NULL.
static char *rerun(const FrontEnd *it, const char *const *flags, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)it->argv);
    g_strv_builder_addv(builder, (const char **)flags);
    g_strv_builder_add_many(builder, "-w", "-o", "-", NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return toolchain_run((const char *const *)argv, NULL, compile_seconds, error);
}

static Input *output_of(const FrontEnd *it, const char *const *flags, GError **error) {
    g_autofree char *text = rerun(it, flags, error);
    return text ? input_new(it->source, g_string_new(text), error) : NULL;
}

// NULL if the linked LLVM is of the compiler's version, or if no opt stands beside that.
static char *matching_opt(const FrontEnd *it) {
    g_autofree char *folder = g_path_get_dirname(it->argv[0]),
                    *opt = g_build_filename(folder, "opt", NULL);
    g_autofree char *own = toolchain_bundled("opt");
    return !g_str_equal(opt, own) && g_file_test(opt, G_FILE_TEST_IS_EXECUTABLE)
               ? g_steal_pointer(&opt)
               : NULL;
}

static bool validate_passes(const FrontEnd *it, ValidationOptions options, Validation *validation,
                            GError **error) {
    g_autoptr(Input) raw =
        output_of(it, (const char *[]){"-emit-llvm", "-disable-llvm-passes", NULL}, error);
    g_autofree char *printed =
        raw ? rerun(it, (const char *[]){"-emit-llvm", "-mllvm", "-print-pipeline-passes", NULL},
                    error)
            : NULL;
    if (!printed)
        return false;
    // The text of `internalize` leaves out which symbols it keeps, and `print` is for -emit-llvm.
    g_autoptr(GRegex) unwanted =
        g_regex_new(",(internalize|print)(?=,|$)|\\n", G_REGEX_RAW, 0, NULL);
    g_autofree char *passes = g_regex_replace_literal(unwanted, printed, -1, 0, "", 0, NULL);
    g_autofree char *opt = matching_opt(it);
    options.passes = passes;
    options.toolchain = (Toolchain){.opt = opt, .cpu = it->cpu, .opt_args = it->opt_args};
    return validate_inputs(raw, NULL, &options, validation, error);
}

static bool validate_code(const FrontEnd *it, ValidationOptions options, Validation *validation,
                          GError **error) {
    g_autoptr(Input) ir = output_of(it, (const char *[]){"-emit-llvm", NULL}, error);
    g_autoptr(Input) code = ir ? output_of(it, (const char *[]){"-S", NULL}, error) : NULL;
    options.toolchain = (Toolchain){.cpu = it->cpu};
    return code && validate_inputs(ir, code, &options, validation, error);
}

typedef bool Validator(const FrontEnd *it, ValidationOptions options, Validation *validation,
                       GError **error);

static void add_check(json_t *checks, const FrontEnd *it, Validator *validator,
                      const ValidationOptions *options) {
    g_auto(Validation) validation = {0};
    g_autoptr(GError) error = NULL;
    bool is_done = validator(it, *options, &validation, &error);
    // A file of data, or the side of a HIP file that has no function.
    if (g_error_matches(error, WAVECHECK_ERROR, ERROR_NO_FUNCTION))
        return;
    g_autofree char *command =
        g_strdup_printf("%s for %s", validator == validate_code ? "the back end" : "the passes",
                        it->cpu ? it->cpu : it->triple);
    json_array_append_new(checks,
                          check_to_json(it->source, 0, command, is_done ? &validation : NULL,
                                        error ? error->message : NULL));
}

// The programs with which a build system tries its compiler.
static bool is_probe(char *const *argv) {
    for (; *argv; argv++)
        if (matches(
                "(^|/)(CMake(Scratch|Tmp)/|CMake\\w*Compiler\\w*\\.|conftest\\.|meson-private/)",
                *argv))
            return true;
    return false;
}

static void add_jobs(json_t *checks, char *const *argv, const ValidationOptions *options) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)argv);
    g_strv_builder_add(builder, "-###");
    g_auto(GStrv) dry_run = g_strv_builder_end(builder);
    g_auto(ProcessResult) result = {0};
    if (!process_run((const char *const *)dry_run, NULL,
                     &(ProcessLimits){.timeout = compile_seconds}, &result, NULL))
        return;
    for (char *const *word = argv; *word && !strstr(result.errors->str, "clang version"); word++)
        if (matches("^[^-].*\\.(c|cc|cpp|cxx|cu|hip|cl)$", *word)) {
            g_autofree char *source = name_in_record(*word);
            json_array_append_new(
                checks, check_to_json(source, 0, "the compile", NULL, "the compiler is not clang"));
        }
    g_auto(GStrv) lines = g_strsplit(result.errors->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(FrontEnd) it = {0};
        if (!read_job(*line, &it))
            continue;
        if (it.optimises)
            add_check(checks, &it, validate_passes, options);
        if (g_str_has_prefix(it.triple, "amdgcn"))
            add_check(checks, &it, validate_code, options);
        else if (!it.optimises)
            json_array_append_new(checks, check_to_json(it.source, 0, "the compile", NULL,
                                                        "it is compiled for a CPU at -O0"));
    }
}

// The same command in the same folder replaces its record.
bool build_record(char *const *argv, const ValidationOptions *options, const char *folder,
                  GError **error) {
    g_autoptr(json_t) checks = json_array();
    if (!is_probe(argv))
        add_jobs(checks, argv, options);
    if (!json_array_size(checks))
        return true;
    g_autofree char *here = g_get_current_dir(), *command = g_strjoinv("\n", (GStrv)argv),
                    *both = g_strconcat(here, "\n", command, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    g_autofree char *path = g_strdup_printf("%s/%s/%.16s.json", folder, records, hash);
    g_autoptr(json_t) record = json_pack("{si sO}", "format", 1, "checks", checks);
    return file_write_json(path, record, error);
}

static int by_file(const void *one, const void *other) {
    return strcmp(text_or_empty(*(json_t *const *)one, "file"),
                  text_or_empty(*(json_t *const *)other, "file"));
}

json_t *build_read(const char *folder, GError **error) {
    g_autofree char *place = g_build_filename(folder, records, NULL);
    g_autoptr(GPtrArray) paths = folder_list(place, ".json");
    g_autoptr(json_t) unsorted = json_array();
    for (unsigned i = 0; i < paths->len; i++) {
        g_autoptr(json_t) record = file_read_json(paths->pdata[i], error);
        if (!record)
            return NULL;
        json_array_extend(unsorted, json_object_get(record, "checks"));
    }
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(unsorted); i++)
        g_ptr_array_add(sorted, json_array_get(unsorted, i));
    g_ptr_array_sort(sorted, by_file);
    json_t *checks = json_array();
    for (unsigned i = 0; i < sorted->len; i++)
        json_array_append(checks, sorted->pdata[i]);
    return checks;
}
