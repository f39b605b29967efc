// Every step can be repeated, so a kill at any point loses no finding.
#include "fuzz/campaign/workspace.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum { MOST_INTERNAL_ERRORS = 100 };
// Names the corpus files that the run started with.
static const char inherited_list[] = "inherited.json";

static bool link_or_copy(const char *from, const char *to, GError **error) {
    if (link(from, to) == 0 || errno == EEXIST)
        return true;
    g_autoptr(GString) text = file_read(from, error);
    return text && file_write(to, text->str, (gssize)text->len, error);
}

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
        if (!link_or_copy(files->pdata[i], copy, error))
            return false;
        json_array_append_new(names, json_text(name + strlen(prefix)));
    }
    return true;
}

// So that the fuzzer does not reduce them again. Fixed ones are left out, to be found anew.
static void lend_findings(const Ledger *ledger, const char *job, const char *folder) {
    const char *id;
    json_t *entry;
    json_object_foreach (ledger->findings, id, entry) {
        g_autofree char *finding = ledger_finding_path(ledger, id);
        g_autofree char *alias = g_build_filename(folder, id, NULL);
        if (entry_status(entry) != STATUS_FIXED && entry_met_by(entry, job) &&
            symlink(finding, alias) != 0)
            return;
    }
}

char *workspace_prepare(const Ledger *ledger, const char *job, unsigned slot, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/work/%s.%u", ledger->folder, job, slot);
    g_autofree char *corpus = g_build_filename(path, "corpus", NULL);
    g_autofree char *findings = g_build_filename(path, "findings", NULL);
    g_autofree char *list = g_build_filename(path, inherited_list, NULL);
    g_autoptr(json_t) inherited = json_pack("{si s[]}", "format", 1, "corpus");
    if (!folder_make(corpus, error) || !folder_make(findings, error) ||
        !lend_corpus(ledger, job, path, json_object_get(inherited, "corpus"), error) ||
        !file_write_json(list, inherited, error))
        return NULL;
    lend_findings(ledger, job, findings);
    return g_steal_pointer(&path);
}

static json_t *read_member(const char *path, const char *name) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    return file_read_json(file, NULL);
}

json_t *workspace_counts(const char *path) {
    return read_member(path, "stats.json");
}

static bool move_finding(Ledger *ledger, const char *path, const char *job, GPtrArray *found,
                         GError **error) {
    g_auto(Finding) finding = {0};
    bool loaded = finding_load(path, &finding, NULL);
    const char *same = loaded ? ledger_same_bug(ledger, finding.signature) : NULL;
    g_autofree char *id = same ? g_strdup(same) : g_path_get_basename(path);
    g_autofree char *home = ledger_finding_path(ledger, id);
    const json_t *entry = json_object_get(ledger->findings, id);
    if (entry && entry_status(entry) != STATUS_FIXED) {
        ledger_enter(ledger, id, job);
        return true;
    }
    // A fixed finding that is found anew gets the input that shows it today.
    if (entry ? loaded && !finding_save(&finding, home, error) : g_rename(path, home) != 0)
        return fail_with(error, ERROR_SYSTEM, "cannot move a finding to '%s': %s", home,
                         g_strerror(errno));
    entry_describe(ledger_enter(ledger, id, job), &finding);
    g_ptr_array_add(found, g_steal_pointer(&id));
    return true;
}

// Programs on which the checker itself failed are worth a report to us.
static void keep_internal_errors(const Ledger *ledger, const char *path) {
    g_autofree char *from = g_build_filename(path, "internal-errors", NULL);
    g_autofree char *to = ledger_path(ledger, "internal-errors");
    g_autoptr(GPtrArray) files = folder_list(from, ".ll");
    g_autoptr(GPtrArray) kept = folder_list(to, ".ll");
    for (unsigned i = 0; i < files->len && kept->len + i < MOST_INTERNAL_ERRORS; i++) {
        g_autofree char *home = g_strconcat(to, strrchr(files->pdata[i], '/'), NULL);
        link_or_copy(files->pdata[i], home, NULL);
    }
}

static bool take_findings(Ledger *ledger, const char *path, const char *job, GPtrArray *found,
                          GError **error) {
    g_autofree char *folder = g_build_filename(path, "findings", NULL);
    g_autoptr(GPtrArray) findings = folder_list(folder, "");
    for (unsigned i = 0; i < findings->len; i++) {
        const char *finding = findings->pdata[i];
        if (!g_file_test(finding, G_FILE_TEST_IS_SYMLINK) && finding_exists(finding) &&
            !move_finding(ledger, finding, job, found, error))
            return false;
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
        if (!link_or_copy(files->pdata[i], home, error))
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
    g_autofree char *job = g_path_get_basename(path);
    job[strcspn(job, ".")] = '\0';
    g_autofree char *stats = g_build_filename(path, "stats.json", NULL);
    g_autoptr(json_t) counts = workspace_counts(path);
    // Counts may be lost to a kill, but never added twice.
    g_unlink(stats);
    if (counts && ledger_night(ledger))
        counts_add(night_job(ledger_night(ledger), job), counts);
    if (!take_findings(ledger, path, job, found, error) ||
        !take_corpus(ledger, path, job, completed, error))
        return false;
    keep_internal_errors(ledger, path);
    folder_remove(path);
    return ledger_save(ledger, error);
}

bool workspace_harvest_all(Ledger *ledger, GPtrArray *found, GError **error) {
    g_autofree char *work = ledger_path(ledger, "work");
    g_autoptr(GPtrArray) paths = folder_list(work, "");
    for (unsigned i = 0; i < paths->len; i++)
        if (!workspace_harvest(ledger, paths->pdata[i], false, found, error))
            return false;
    g_rmdir(work);
    return true;
}
