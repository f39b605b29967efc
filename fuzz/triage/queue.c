#include "fuzz/triage/queue.h"

#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/triage/identity.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

static const char SUFFIX[] = ".json";

static bool says(const Finding *failure, const char *key) {
    return json_is_true(json_object_get(failure->extra, key));
}

Sighting sighting_of(const Finding *failure) {
    return (Sighting){.seed = g_ascii_strtoull(text_or_empty(failure->extra, "seed"), NULL, 16),
                      .time = number_at(failure->extra, "seen"),
                      .by_solver = says(failure, "by_solver"),
                      .is_certain = says(failure, "certain"),
                      .in_checker = says(failure, "in_checker"),
                      .by_opt = says(failure, "external_opt"),
                      .by_llc = says(failure, "external_llc")};
}

double unix_time(void) {
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

static char *entry_path(const char *root, const Finding *failure) {
    g_autofree char *identity =
        g_strjoin("\n", failure->job, failure->passes ? failure->passes : "",
                  failure->llc_args ? failure->llc_args : "", failure->cpu ? failure->cpu : "",
                  failure->before, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_strdup_printf("%s/queue/%s/unreduced-%.16s%s", root, failure->job, hash, SUFFIX);
}

char *queue_add(const char *root, Finding *failure, const Sighting *sighting, bool *is_new,
                GError **error) {
    g_autofree char *seed = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", sighting->seed);
    g_autofree char *path = entry_path(root, failure);
    failure->is_unreduced = true;
    json_decref(failure->extra);
    failure->extra = json_pack("{ss sf sb sb sb sb sb}", "seed", seed, "seen", sighting->time,
                               "by_solver", sighting->by_solver, "certain", sighting->is_certain,
                               "in_checker", sighting->in_checker, "external_opt", sighting->by_opt,
                               "external_llc", sighting->by_llc);
    *is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    return !*is_new || finding_save_packed(failure, path, error) ? g_steal_pointer(&path) : NULL;
}

GPtrArray *queue_list(const char *root, const char *job) {
    g_autofree char *folder = g_build_filename(root, "queue", job, NULL);
    if (job)
        return folder_list(folder, SUFFIX);
    g_autoptr(GPtrArray) jobs = folder_list(folder, "");
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < jobs->len; i++)
        g_ptr_array_extend_and_steal(all, folder_list(jobs->pdata[i], SUFFIX));
    return all;
}

const char *queue_name(const char *entry) {
    const char *name = strrchr(entry, '/');
    while (name[-1] != '/')
        name--;
    return name;
}

char *queue_id(const char *entry) {
    char *id = g_path_get_basename(entry);
    id[strlen(id) - strlen(SUFFIX)] = '\0';
    return id;
}

void queue_collect_ids(const char *root, const char *job, GHashTable *ids) {
    g_autoptr(GPtrArray) entries = queue_list(root, job);
    for (unsigned i = 0; i < entries->len; i++)
        g_hash_table_add(ids, queue_id(entries->pdata[i]));
}

// Where a file system has no locks, two runs may reduce one failure, which does no harm.
int queue_claim(const char *entry) {
    int claim = open(entry, O_RDWR | O_CLOEXEC);
    if (claim < 0)
        return -1;
    bool is_taken = flock(claim, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken && g_file_test(entry, G_FILE_TEST_EXISTS))
        return claim;
    close(claim);
    return -1;
}

// Children have copies of the descriptor, so closing it is not enough.
void queue_release(int claim) {
    flock(claim, LOCK_UN);
    close(claim);
}

char *queue_progress_path(const char *entry) {
    return g_strdup_printf("%.*s.progress", (int)(strlen(entry) - strlen(SUFFIX)), entry);
}

static char *path_in(const char *root, const char *folder, const char *entry) {
    g_autofree char *id = queue_id(entry);
    return g_build_filename(root, folder, id, NULL);
}

static void remove_entry(const char *entry) {
    g_autofree char *progress = queue_progress_path(entry);
    g_unlink(progress);
    g_unlink(entry);
}

void queue_remove(const char *root, const char *entry) {
    g_autofree char *shown = path_in(root, "findings", entry);
    g_autofree char *hidden = g_strdup_printf("%s/findings/.spent-%d", root, getpid());
    // In one step, so that no part of a finding is left.
    folder_remove(hidden);
    if (g_rename(shown, hidden) == 0)
        folder_remove(hidden);
    remove_entry(entry);
}

static bool show(const char *root, const char *entry, Finding *failure, GError **error) {
    g_autofree char *path = path_in(root, "findings", entry);
    Sighting sighting = sighting_of(failure);
    if (sighting.is_certain && (sighting.by_opt || sighting.by_llc) && finding_is_safe(failure))
        finding_check_regression(failure);
    return finding_save(failure, path, error);
}

bool queue_keep_unreduced(const char *root, const char *entry, GError **error) {
    g_auto(Finding) failure = {0};
    if (!finding_read(entry, &failure, error) || !show(root, entry, &failure, error))
        return false;
    remove_entry(entry);
    return true;
}

bool queue_keep_unreproduced(const char *root, const char *entry, GError **error) {
    g_autofree char *path = path_in(root, "unreproduced", entry);
    g_auto(Finding) failure = {0};
    if (!finding_read(entry, &failure, error) || !finding_save(&failure, path, error))
        return false;
    queue_remove(root, entry);
    return true;
}

bool queue_publish(const char *root, GError **error) {
    g_autoptr(GPtrArray) entries = queue_list(root, NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        g_autofree char *path = path_in(root, "findings", entries->pdata[i]);
        g_auto(Finding) failure = {0};
        if (!finding_exists(path) && finding_read(entries->pdata[i], &failure, NULL) &&
            !sighting_of(&failure).in_checker && !show(root, entries->pdata[i], &failure, error))
            return false;
    }
    return true;
}

unsigned queue_count_unreproduced(const char *root, double since) {
    // The times in files are rounded.
    static const double precision = 0.01;
    g_autofree char *folder = g_build_filename(root, "unreproduced", NULL);
    g_autoptr(GPtrArray) paths = folder_list(folder, "");
    unsigned count = 0;
    for (unsigned i = 0; i < paths->len; i++) {
        g_auto(Finding) failure = {0};
        finding_read(paths->pdata[i], &failure, NULL);
        Sighting sighting = sighting_of(&failure);
        count += sighting.is_certain && sighting.time >= since - precision;
    }
    return count;
}
