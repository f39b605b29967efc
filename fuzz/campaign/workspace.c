// Every step can be repeated, so a kill at any point loses no finding.
#include "fuzz/campaign/workspace.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/campaign/damage.h"
#include "fuzz/campaign/import.h"
#include "fuzz/folder.h"

#include <glib/gstdio.h>

enum { MOST_INTERNAL_ERRORS = 100 };
// Names the corpus files that the run started with.
static const char inherited_list[] = "inherited.json";

// In the campaign's corpus, a file is named JOB.NAME.
static bool lend_corpus(const Ledger *ledger, const char *job, const char *path, json_t *names,
                        GError **error) {
    g_autofree char *corpus = ledger_path(ledger, "corpus"), *prefix = g_strconcat(job, ".", NULL);
    g_autoptr(GPtrArray) files = folder_list(corpus, ".ll");
    for (unsigned i = 0; i < files->len; i++) {
        const char *name = strrchr(files->pdata[i], '/') + 1;
        if (!g_str_has_prefix(name, prefix))
            continue;
        g_autofree char *copy = g_build_filename(path, "corpus", name + strlen(prefix), NULL);
        if (!file_link_or_copy(files->pdata[i], copy, error))
            return false;
        json_array_append_new(names, json_text(name + strlen(prefix)));
    }
    return true;
}

char *workspace_prepare(const Ledger *ledger, const char *job, unsigned slot, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/work/%s.%u", ledger->folder, job, slot);
    g_autofree char *corpus = g_build_filename(path, "corpus", NULL);
    g_autofree char *list = g_build_filename(path, inherited_list, NULL);
    g_autoptr(json_t) inherited = json_pack("{si s[]}", "format", 1, "corpus");
    if (!folder_make(corpus, error) ||
        !lend_corpus(ledger, job, path, json_object_get(inherited, "corpus"), error) ||
        !file_write_json(list, inherited, error))
        return NULL;
    return g_steal_pointer(&path);
}

static json_t *read_member(const char *path, const char *name) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    return file_read_json(file, NULL);
}

json_t *workspace_counts(const char *path) {
    return read_member(path, "stats.json");
}

// Programs on which the checker itself failed are worth a report to us.
static void keep_internal_errors(const Ledger *ledger, const char *path) {
    g_autofree char *from = g_build_filename(path, "internal-errors", NULL);
    g_autofree char *to = ledger_path(ledger, "internal-errors");
    g_autoptr(GPtrArray) files = folder_list(from, ".ll");
    g_autoptr(GPtrArray) kept = folder_list(to, ".ll");
    for (unsigned i = 0; i < files->len && kept->len + i < MOST_INTERNAL_ERRORS; i++) {
        g_autofree char *home = g_strconcat(to, strrchr(files->pdata[i], '/'), NULL);
        file_link_or_copy(files->pdata[i], home, NULL);
    }
}

// The slice has saved them itself.
static void note_findings(Ledger *ledger, const json_t *counts, const char *job, GPtrArray *found) {
    ledger_reconcile(ledger, found);
    size_t i;
    json_t *met;
    json_array_foreach (json_object_get(counts, "findings"), i, met) {
        const char *id = text_or_empty(met, "id");
        json_t *entry = json_object_get(ledger->findings, id);
        if (!entry)
            continue;
        if (entry_status(entry) == STATUS_FIXED)
            g_ptr_array_add(found, g_strdup(id));
        ledger_enter(ledger, id, job);
        json_object_del(entry, "note");
        if (!json_text_at(met, "known"))
            json_object_set_new(entry, "known", json_null());
    }
}

// Of the workspace with this path. The caller frees it.
static char *job_of(const char *path) {
    char *job = g_path_get_basename(path);
    job[strcspn(job, ".")] = '\0';
    return job;
}

static bool rescue_stranded(Ledger *ledger, GPtrArray *found, GError **error) {
    g_autoptr(GPtrArray) paths = import_list_stranded(ledger->folder);
    g_autoptr(Store) store = store_new(ledger->folder);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *workspace = g_canonicalize_filename("../..", paths->pdata[i]);
        g_autofree char *job = job_of(workspace);
        g_autoptr(GError) problem = NULL;
        bool is_copy;
        store_refresh(store);
        g_autofree char *id = import_finding(store, paths->pdata[i], NULL, &is_copy, &problem);
        if (id) {
            ledger_reconcile(ledger, found);
            ledger_enter(ledger, id, job);
        } else if (problem->code != ERROR_BAD_INPUT) {
            return fail_with(error, ERROR_SYSTEM, "%s", problem->message);
        } else if (!damage_set_aside(ledger->folder, paths->pdata[i], problem, ledger->warnings,
                                     error)) {
            return false;
        }
    }
    return true;
}

static char *corpus_home(const Ledger *ledger, const char *job, const char *name) {
    return g_strdup_printf("%s/corpus/%s.%s", ledger->folder, job, name);
}

static bool take_corpus(Ledger *ledger, const char *path, const char *job, bool completed,
                        GError **error) {
    g_autofree char *folder = g_build_filename(path, "corpus", NULL);
    g_autoptr(GPtrArray) files = folder_list(folder, ".ll");
    for (unsigned i = 0; i < files->len; i++) {
        g_autofree char *home = corpus_home(ledger, job, strrchr(files->pdata[i], '/') + 1);
        if (!file_link_or_copy(files->pdata[i], home, error))
            return false;
    }
    g_autoptr(json_t) inherited = completed ? read_member(path, inherited_list) : NULL;
    size_t i;
    json_t *name;
    json_array_foreach (json_object_get(inherited, "corpus"), i, name) {
        const char *text = json_string_value(name);
        if (!text || strchr(text, '/'))
            continue;
        g_autofree char *kept = g_build_filename(folder, text, NULL);
        g_autofree char *home = corpus_home(ledger, job, text);
        if (!g_file_test(kept, G_FILE_TEST_EXISTS) && g_unlink(home) == 0)
            json_array_append_new(json_object_get(ledger_night(ledger), "dropped"),
                                  json_text(strrchr(home, '/') + 1));
    }
    return true;
}

bool workspace_harvest(Ledger *ledger, const char *path, bool completed, GPtrArray *found,
                       GError **error) {
    g_autofree char *job = job_of(path);
    g_autofree char *stats = g_build_filename(path, "stats.json", NULL);
    g_autoptr(json_t) counts = workspace_counts(path);
    // Counts may be lost to a kill, but never added twice.
    g_unlink(stats);
    if (counts && ledger_night(ledger))
        counts_add(night_job(ledger_night(ledger), job), counts);
    note_findings(ledger, counts, job, found);
    if (!take_corpus(ledger, path, job, completed, error))
        return false;
    keep_internal_errors(ledger, path);
    folder_remove(path);
    return ledger_save(ledger, error);
}

bool workspace_harvest_all(Ledger *ledger, GPtrArray *found, GError **error) {
    g_autofree char *work = ledger_path(ledger, "work");
    g_autoptr(GPtrArray) paths = folder_list(work, "");
    if (!rescue_stranded(ledger, found, error))
        return false;
    for (unsigned i = 0; i < paths->len; i++)
        if (!workspace_harvest(ledger, paths->pdata[i], false, found, error))
            return false;
    g_rmdir(work);
    return true;
}
