#include "fuzz/engine/corpus.h"

#include "core/llvm/cfg.h"
#include "core/llvm/retype.h"
#include "core/llvm/tidy.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/rng.h"
#include "fuzz/engine/source.h"

#include <glib/gstdio.h>
#include <llvm-c/DebugInfo.h>
#include <sys/mman.h>

static const ProcessLimits import_limits = {.timeout = 600};
enum { DEEPEST_FOLDER = 16, MOST_LEADERS = 64 };

typedef struct {
    const char *folder; // of the run
    const Job *job;
    GPtrArray *paths;
    unsigned *next; // shared with the child, which a file may take down
} Import;

static void list_programs(const char *path, unsigned depth, GPtrArray *paths) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (!depth || g_str_has_suffix(path, ".ll") || g_str_has_suffix(path, ".bc"))
            g_ptr_array_add(paths, g_strdup(path));
        return;
    }
    g_autoptr(GPtrArray) entries = folder_list(path, "");
    for (unsigned i = 0; i < entries->len && depth < DEEPEST_FOLDER; i++)
        list_programs(entries->pdata[i], depth + 1, paths);
}

static bool import_function(const Import *import, LLVMModuleRef whole, unsigned index,
                            GError **error) {
    g_autoptr(LLVMModule) module = LLVMCloneModule(whole);
    g_auto(ValueList) functions = module_definitions(module);
    for (unsigned i = 0; i < functions.count; i++)
        if (i != index)
            function_drop_body(functions.at[i]);
    LLVMSetLinkage(functions.at[index], LLVMExternalLinkage);
    module_drop_unused(module);
    g_autofree char *text = module_bare_text(module);
    if (strlen(text) > MAX_PROGRAM_BYTES || !module_verify(module, NULL))
        return true;
    g_autofree char *path =
        g_strdup_printf("%s/" WORK_FOLDER "/imported/%016" G_GINT64_MODIFIER "x.ll", import->folder,
                        hash_text(text, strlen(text)));
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

// Files that LLVM does not read are skipped: a test suite has some on purpose.
static int import_files(void *context, GString *reply) {
    const Import *import = context;
    g_autoptr(GError) error = NULL;
    while (*import->next < import->paths->len && !error) {
        g_autoptr(GString) text = file_read(import->paths->pdata[(*import->next)++], NULL);
        g_autoptr(LLVMContext) llvm = LLVMContextCreate();
        g_autoptr(LLVMModule) module =
            text ? module_parse(llvm, text->str, text->len, "", NULL) : NULL;
        const char *triple = module ? LLVMGetTarget(module) : "";
        bool needs_gpu = import->job->llc_args ||
                         (import->job->cpu && g_str_has_prefix(import->job->cpu, "gfx"));
        if (!module || (needs_gpu && *triple && !g_str_has_prefix(triple, "amdgcn")))
            continue;
        LLVMStripModuleDebugInfo(module);
        g_auto(ValueList) functions = module_definitions(module);
        for (unsigned i = 0; i < functions.count && import_function(import, module, i, &error);)
            i++;
    }
    g_string_append(reply, error ? error->message : "");
    return 0;
}

static bool import_all(const char *folder, const char *extra, const Job *job, GError **error) {
    if (!g_file_test(extra, G_FILE_TEST_EXISTS))
        return fail_with(error, ERROR_BAD_INPUT, "no corpus at '%s'", extra);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_programs(extra, 0, paths);
    Import import = {
        folder, job, paths,
        mmap(NULL, sizeof(unsigned), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    bool fine = import.next != MAP_FAILED || fail_with(error, ERROR_SYSTEM, "out of memory");
    while (fine && *import.next < paths->len) {
        g_auto(ProcessResult) result = {0};
        fine = process_call(import_files, &import, &import_limits, &result, error) &&
               (!result.output->len || fail_with(error, ERROR_SYSTEM, "%s", result.output->str));
    }
    munmap(import.next, sizeof(unsigned));
    return fine;
}

typedef struct {
    uint64_t order;
    char *name;
} Start;

static int by_order(const void *one, const void *other) {
    const Start *left = one, *right = other;
    if (left->order != right->order)
        return left->order < right->order ? -1 : 1;
    return strcmp(left->name, right->name);
}

bool corpus_prepare(const char *folder, const char *extra, bool extra_required, const Job *job,
                    bool by_size, uint64_t seed, unsigned *leaders, GError **error) {
    static const char *const PLACES[] = {"corpus", WORK_FOLDER "/imported"};
    g_autofree char *imported = g_build_filename(folder, PLACES[1], NULL);
    if (!folder_make(imported, error) || (extra && !import_all(folder, extra, job, error)))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(Start));
    g_autoptr(GPtrArray) given = folder_list(imported, ".ll");
    *leaders = extra_required && !by_size && given->len <= MOST_LEADERS ? given->len : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(PLACES); i++) {
        g_autofree char *place = g_build_filename(folder, PLACES[i], NULL);
        g_autoptr(GPtrArray) paths = folder_list(place, ".ll");
        for (unsigned j = 0; j < paths->len; j++) {
            char *name = g_path_get_basename(paths->pdata[j]);
            GStatBuf status;
            if (!g_hash_table_add(seen, name) || g_stat(paths->pdata[j], &status))
                continue;
            g_autofree char *original = g_build_filename(imported, name, NULL);
            bool leads = *leaders && g_file_test(original, G_FILE_TEST_EXISTS);
            Start start = {by_size
                               ? (uint64_t)status.st_size
                               : hash_combine(seed, g_str_hash(name)) >> 1 | (uint64_t)!leads << 63,
                           g_build_filename(PLACES[i], name, NULL)};
            g_array_append_val(starts, start);
        }
    }
    g_array_sort(starts, by_order);
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < starts->len; i++) {
        g_autofree char *name = g_array_index(starts, Start, i).name;
        g_string_append_printf(list, "%s%s", i ? "\n" : "", name);
    }
    if (extra && extra_required && !given->len)
        return fail_with(error, ERROR_BAD_INPUT, "'%s' holds no function that this job can use",
                         extra);
    g_autofree char *path = g_build_filename(folder, REPLAY_LIST, NULL);
    return file_write(path, list->str, -1, error);
}
