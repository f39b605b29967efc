#include "fuzz/campaign/merge.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/campaign/damage.h"
#include "fuzz/campaign/import.h"
#include "fuzz/folder.h"
#include "fuzz/triage/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

enum { TIMELINE_POINTS = 120, NAME_DIGITS = 16 };

typedef struct {
    const GPtrArray *inputs;
    Ledger *out;
    Store *store; // of `out`
    bool adds_to_night;
    bool is_whole;        // nothing of the current input has been left out
    GHashTable *programs; // the corpus of `out`, by job and content
    GHashTable *offered;  // names of the inputs' corpus files
    GHashTable *merged;   // ids that an input has spoken for
    GHashTable *settled;  // names in the queue that an input has dealt with
} Merge;

static GHashTable *name_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

// Only a failing disk ends the merge.
static bool skip(Merge *merge, const GError *problem, GError **error) {
    if (problem->code != ERROR_BAD_INPUT)
        return fail_with(error, ERROR_SYSTEM, "%s", problem->message);
    g_ptr_array_add(merge->out->warnings, merge_skip_warning(problem));
    merge->is_whole = false;
    return true;
}

char *merge_skip_warning(const GError *problem) {
    GString *warning = g_string_new(problem->message);
    g_string_replace(warning, ": error: ", ": warning: skipped: ", 1);
    return g_string_free(warning, FALSE);
}

static const Ledger *input_at(const Merge *merge, unsigned index) {
    return merge->inputs->pdata[index];
}

static bool contains(const json_t *array, const json_t *value) {
    size_t i;
    json_t *element;
    json_array_foreach (array, i, element)
        if (json_equal(element, value))
            return true;
    return false;
}

static bool nights_overlap(const json_t *one, const json_t *other) {
    size_t i;
    json_t *part;
    json_array_foreach (json_object_get(one, "parts"), i, part)
        if (contains(json_object_get(other, "parts"), part))
            return true;
    return false;
}

// The night `back` nights before the last.
static json_t *earlier_night(const Ledger *ledger, size_t back) {
    return json_array_get(ledger->nights, json_array_size(ledger->nights) - 1 - back);
}

static bool has_night(const Ledger *ledger, const json_t *night) {
    size_t i;
    json_t *own;
    json_array_foreach (ledger->nights, i, own)
        if (nights_overlap(night, own))
            return true;
    return false;
}

// The last night again if the inputs repeat it or are its late shards, else a new one.
static json_t *night_to_fill(Merge *merge) {
    Ledger *out = merge->out;
    bool any_fresh = false, follows = false, belongs = false;
    for (unsigned i = 0; i < merge->inputs->len; i++) {
        const Ledger *input = input_at(merge, i);
        any_fresh |= !has_night(out, ledger_night(input));
        follows |= nights_overlap(earlier_night(input, 1), ledger_night(out));
        belongs |= nights_overlap(ledger_night(input), ledger_night(out)) ||
                   nights_overlap(earlier_night(input, 1), earlier_night(out, 1));
    }
    if (!any_fresh || (belongs && !follows))
        return ledger_night(out);
    json_t *night = ledger_begin_night(out);
    json_array_clear(json_object_get(night, "parts"));
    return night;
}

static const json_t *point_at(const json_t *night, double seconds) {
    const json_t *latest = NULL;
    size_t i;
    json_t *point;
    json_array_foreach (json_object_get(night, "timeline"), i, point)
        if (number_at(point, "seconds") <= ceil(seconds))
            latest = point;
    return latest;
}

// Shards find much the same features and findings, so a sum would overstate them.
static void add_timeline(json_t *night, const json_t *other) {
    json_t *timeline = json_array();
    for (int i = 1; i <= TIMELINE_POINTS; i++) {
        double seconds = number_at(night, "elapsed") * i / TIMELINE_POINTS;
        const json_t *ours = point_at(night, seconds), *theirs = point_at(other, seconds);
        json_array_append_new(
            timeline,
            json_pack("{sf sf sf sf}", "seconds", seconds, "llvm_blocks",
                      fmax(number_at(ours, "llvm_blocks"), number_at(theirs, "llvm_blocks")),
                      "features", fmax(number_at(ours, "features"), number_at(theirs, "features")),
                      "findings",
                      fmax(number_at(ours, "findings"), number_at(theirs, "findings"))));
    }
    json_object_set_new(night, "timeline", timeline);
}

static void add_night(json_t *night, const json_t *other) {
    number_raise(night, "llvm_blocks", number_at(other, "llvm_blocks"));
    json_array_extend(json_object_get(night, "parts"), json_object_get(other, "parts"));
    number_raise(night, "elapsed", number_at(other, "elapsed"));
    number_add(night, "started",
               fmin(0, number_at(other, "started") - number_at(night, "started")));
    const char *name;
    json_t *job;
    json_object_foreach (json_object_get(other, "jobs"), name, job) {
        counts_add(night_job(night, name), job);
        g_autoptr(json_t) description = json_deep_copy(job);
        json_object_update_missing(night_job(night, name), description);
    }
    add_timeline(night, other);
    size_t i;
    json_t *warning;
    json_array_foreach (json_object_get(other, "warnings"), i, warning)
        night_warn(night, json_string_value(warning));
}

// "JOB." of "JOB.NAME.ll", followed by a hash of the text.
static char *program_key(const char *name, const GString *text) {
    const char *dot = strchr(name, '.');
    int job_length = strchr(dot + 1, '.') ? (int)(dot + 1 - name) : 0;
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
    return g_strdup_printf("%.*s%.*s.ll", job_length, name, NAME_DIGITS, hash);
}

static bool add_corpus(Merge *merge, const Ledger *from, GError **error) {
    g_autofree char *folder = ledger_path(from, "corpus");
    g_autoptr(GPtrArray) files = folder_list(folder, ".ll");
    for (unsigned i = 0; i < files->len; i++) {
        const char *name = strrchr(files->pdata[i], '/') + 1;
        g_autoptr(GError) problem = NULL;
        g_autoptr(GString) text = file_read(files->pdata[i], &problem);
        if (!text) {
            skip(merge, problem, NULL);
            continue;
        }
        g_autofree char *key = program_key(name, text);
        bool is_new = g_hash_table_add(merge->programs, g_strdup(key));
        if (from == merge->out)
            continue;
        g_hash_table_add(merge->offered, g_strdup(name));
        g_autofree char *same_name = g_build_filename(merge->out->folder, "corpus", name, NULL);
        g_autofree char *by_hash = g_build_filename(merge->out->folder, "corpus", key, NULL);
        if (is_new && !file_write(g_file_test(same_name, G_FILE_TEST_EXISTS) ? by_hash : same_name,
                                  text->str, (gssize)text->len, error))
            return false;
    }
    return true;
}

// A file that a shard found redundant goes, unless another shard kept it.
static void drop_redundant(const Merge *merge, const Ledger *from) {
    size_t i;
    json_t *dropped;
    json_array_foreach (json_object_get(ledger_night(from), "dropped"), i, dropped) {
        const char *name = json_string_value(dropped);
        if (!name || strchr(name, '/') || g_hash_table_contains(merge->offered, name))
            continue;
        g_autofree char *path = g_build_filename(merge->out->folder, "corpus", name, NULL);
        g_unlink(path);
    }
}

// `is_copy`: the input has the very finding that `out` has, and so may have seen it fixed.
static void add_entry(Merge *merge, const char *id, json_t *theirs, bool is_copy) {
    json_t *ours = json_object_get(merge->out->findings, id);
    bool is_first_word = g_hash_table_add(merge->merged, g_strdup(id)) && !merge->adds_to_night;
    if (!ours) {
        json_object_set_new(merge->out->findings, id, json_deep_copy(theirs));
        return;
    }
    const char *job;
    json_t *unused;
    entry_add_job(ours, json_text_at(theirs, "job"));
    json_object_foreach (json_object_get(theirs, "also_in"), job, unused)
        entry_add_job(ours, job);
    // It fails if it failed on any shard, and is known only if all that it failed on say so.
    bool failed_here = entry_status(ours) != STATUS_FIXED && !(is_first_word && is_copy);
    bool failed_there = entry_status(theirs) != STATUS_FIXED;
    json_object_set_new(ours, "failing", json_boolean(failed_here || failed_there));
    if (!failed_here || (failed_there && !json_text_at(theirs, "known")))
        json_object_set_new(ours, "known", json_text(json_text_at(theirs, "known")));
    if (!failed_here || (failed_there && !json_text_at(theirs, "note")))
        json_object_set_new(ours, "note", json_text(json_text_at(theirs, "note")));
}

// What one input holds apart stays apart, and a finding that fails is not one that is fixed.
static GHashTable *closed_findings(const Merge *merge, const Ledger *from, GHashTable **barred) {
    GHashTable *closed = name_set();
    *barred = name_set();
    const char *id;
    json_t *entry;
    json_object_foreach (from->findings, id, entry)
        g_hash_table_add(closed, g_strdup(id));
    json_object_foreach (merge->out->findings, id, entry)
        if (entry_status(entry) == STATUS_FIXED) {
            g_hash_table_add(closed, g_strdup(id));
            g_hash_table_add(*barred, g_strdup(id));
        }
    return closed;
}

// Unless it `speaks`, the input's record is no news of tonight, and only adds what `out` lacks.
static bool add_findings(Merge *merge, const Ledger *from, bool speaks, GError **error) {
    g_autofree char *folder = ledger_path(from, "findings");
    g_autoptr(GPtrArray) paths = folder_list(folder, "");
    unsigned recorded = paths->len;
    g_ptr_array_extend_and_steal(paths, import_list_stranded(from->folder));
    g_autoptr(GHashTable) barred = NULL; // even to a finding of the same name
    g_autoptr(GHashTable) closed = closed_findings(merge, from, &barred);
    g_autoptr(GHashTable) waiting = name_set();
    queue_collect_ids(from->folder, NULL, waiting);
    store_refresh(merge->store);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i], *name = strrchr(path, '/') + 1;
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR), is_copy;
        merge->is_whole &= is_folder;
        if (!is_folder || g_hash_table_contains(waiting, name))
            continue;
        bool is_opened = !g_hash_table_contains(barred, name) && g_hash_table_remove(closed, name);
        g_autoptr(GError) problem = NULL;
        g_autofree char *id = import_finding(merge->store, path, closed, &is_copy, &problem);
        if (is_opened)
            g_hash_table_add(closed, g_strdup(name));
        if (!id) {
            if (!skip(merge, problem, error))
                return false;
            continue;
        }
        g_hash_table_add(closed, g_strdup(id));
        g_hash_table_add(barred, g_strdup(id));
        json_t *theirs = i < recorded ? json_object_get(from->findings, name) : NULL;
        if (theirs && (speaks || !is_copy))
            add_entry(merge, id, theirs, is_copy);
    }
    return true;
}

// Shards start with the queue of `out`. What one of them has dealt with is in its findings.
static void drop_settled(Merge *merge, const Ledger *from) {
    size_t i;
    json_t *name;
    json_array_foreach (json_object_get(ledger_night(from), "inherited"), i, name) {
        const char *text = json_is_string(name) ? json_string_value(name) : "";
        g_autofree char *theirs = g_build_filename(from->folder, "queue", text, NULL);
        if (!g_file_test(theirs, G_FILE_TEST_EXISTS))
            g_hash_table_add(merge->settled, g_strdup(text));
    }
    g_autoptr(GPtrArray) entries = queue_list(merge->out->folder, NULL);
    for (unsigned j = 0; j < entries->len; j++)
        if (g_hash_table_contains(merge->settled, queue_name(entries->pdata[j])))
            queue_remove(merge->out->folder, entries->pdata[j]);
}

static bool add_queue(Merge *merge, const Ledger *from, GError **error) {
    g_autoptr(GPtrArray) entries = queue_list(from->folder, NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        const char *name = queue_name(entries->pdata[i]);
        g_autofree char *home = g_build_filename(merge->out->folder, "queue", name, NULL);
        g_autofree char *progress = queue_progress_path(entries->pdata[i]);
        g_autofree char *progress_home = queue_progress_path(home);
        g_auto(Finding) failure = {0};
        g_autoptr(GError) problem = NULL;
        if (g_hash_table_contains(merge->settled, name))
            continue;
        if (finding_read(entries->pdata[i], &failure, &problem) &&
            file_link_or_copy(entries->pdata[i], home, &problem))
            file_link_or_copy(progress, progress_home, NULL);
        else if (!skip(merge, problem, error))
            return false;
    }
    return true;
}

static bool add_records(Merge *merge, const Ledger *from, GError **error) {
    static const char *const FOLDERS[] = {"unreproduced", "damaged", "internal-errors"};
    for (size_t i = 0; i < G_N_ELEMENTS(FOLDERS); i++) {
        g_autofree char *folder = ledger_path(from, FOLDERS[i]);
        g_autoptr(GPtrArray) paths = folder_list(folder, "");
        for (unsigned j = 0; j < paths->len; j++) {
            const char *path = paths->pdata[j];
            g_autofree char *home =
                g_build_filename(merge->out->folder, FOLDERS[i], strrchr(path, '/'), NULL);
            g_autoptr(GError) problem = NULL;
            if (g_file_test(home, G_FILE_TEST_EXISTS))
                continue;
            if (g_file_test(path, G_FILE_TEST_IS_DIR))
                folder_copy(path, home, NULL, &problem);
            else
                file_link_or_copy(path, home, &problem);
            if (problem && !skip(merge, problem, error))
                return false;
        }
    }
    return true;
}

static bool add_input(Merge *merge, const Ledger *input, json_t *night, GError **error) {
    bool is_fresh = !has_night(merge->out, ledger_night(input));
    // A shard that was lost before it began is only a copy of an earlier night.
    bool is_tonight = is_fresh || nights_overlap(ledger_night(input), night);
    for (unsigned i = 0; i < input->warnings->len; i++)
        g_ptr_array_add(merge->out->warnings, g_strdup(input->warnings->pdata[i]));
    merge->is_whole = true;
    if (!add_findings(merge, input, is_tonight && !input->record_is_lost, error) ||
        !add_records(merge, input, error) || (is_tonight && !add_corpus(merge, input, error)) ||
        !add_queue(merge, input, error))
        return false;
    if (is_fresh)
        add_night(night, ledger_night(input));
    number_raise(merge->out->root, "slices", number_at(input->root, "slices"));
    return true;
}

static bool merge_all(Merge *merge, GPtrArray *whole, GError **error) {
    Ledger *out = merge->out;
    json_t *night = night_to_fill(merge);
    merge->adds_to_night = json_array_size(json_object_get(night, "parts")) > 0;
    if (!add_corpus(merge, out, error))
        return false;
    for (unsigned i = 0; i < merge->inputs->len; i++)
        drop_settled(merge, input_at(merge, i));
    for (unsigned i = 0; i < merge->inputs->len; i++) {
        if (!add_input(merge, input_at(merge, i), night, error))
            return false;
        if (merge->is_whole)
            g_ptr_array_add(whole, merge->inputs->pdata[i]);
    }
    for (unsigned i = 0; i < merge->inputs->len; i++)
        drop_redundant(merge, input_at(merge, i));
    for (unsigned i = 0; i < out->warnings->len; i++) {
        g_autofree char *warning = error_as_warning(out->warnings->pdata[i]);
        night_warn(night, warning);
    }
    json_object_set_new(night, "finished", json_true());
    if (!queue_publish(out->folder, error))
        return false;
    ledger_reconcile(out, NULL);
    return ledger_save(out, error);
}

bool merge_ledgers(const GPtrArray *inputs, Ledger *out, GPtrArray *whole, GError **error) {
    g_autoptr(GHashTable) programs = name_set();
    g_autoptr(GHashTable) offered = name_set();
    g_autoptr(GHashTable) merged = name_set();
    g_autoptr(GHashTable) settled = name_set();
    g_autoptr(Store) store = store_new(out->folder);
    Merge merge = {.inputs = inputs,
                   .out = out,
                   .store = store,
                   .programs = programs,
                   .offered = offered,
                   .merged = merged,
                   .settled = settled};
    return merge_all(&merge, whole, error);
}

// A campaign locks a file, and a lone run its folder.
static bool is_in_use(const Ledger *ledger) {
    static const char *const LOCKS[] = {"campaign.lock", "."};
    bool is_locked = false;
    for (size_t i = 0; i < G_N_ELEMENTS(LOCKS); i++) {
        g_autofree char *path = ledger_path(ledger, LOCKS[i]);
        int lock = open(path, O_RDONLY | O_CLOEXEC);
        if (lock < 0)
            continue;
        is_locked |= flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        close(lock);
    }
    return is_locked;
}

void merge_remove_input(const Ledger *input) {
    static const char *const OURS[] = {"campaign.json",   "stats.json", "findings",     "queue",
                                       "unreproduced",    "damaged",    "corpus",       "work",
                                       "internal-errors", "report",     "campaign.lock"};
    if (is_in_use(input))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(OURS); i++) {
        g_autofree char *path = ledger_path(input, OURS[i]);
        folder_remove(path);
    }
    g_rmdir(input->folder);
}
