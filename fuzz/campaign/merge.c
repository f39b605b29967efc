#include "fuzz/campaign/merge.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"

#include <glib/gstdio.h>
#include <math.h>

enum { TIMELINE_POINTS = 120, NAME_DIGITS = 16 };

typedef struct {
    const GPtrArray *inputs;
    Ledger *out;
    GPtrArray *warnings;
    GHashTable *programs; // the corpus of `out`, by job and content
    GHashTable *offered;  // names of the inputs' corpus files
    GHashTable *merged;   // ids that an input has spoken for
} Merge;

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
            json_pack("{sf sf sf}", "seconds", seconds, "features",
                      fmax(number_at(ours, "features"), number_at(theirs, "features")), "findings",
                      fmax(number_at(ours, "findings"), number_at(theirs, "findings"))));
    }
    json_object_set_new(night, "timeline", timeline);
}

static void add_night(json_t *night, const json_t *other) {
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
            g_ptr_array_add(merge->warnings, g_strdup(problem->message));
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

static void add_entry(Merge *merge, const char *id, json_t *theirs, bool adds_to_night) {
    json_t *ours = json_object_get(merge->out->findings, id);
    bool is_first_word = g_hash_table_add(merge->merged, g_strdup(id)) && !adds_to_night;
    if (!ours) {
        json_object_set_new(merge->out->findings, id, json_deep_copy(theirs));
        return;
    }
    // It fails if it failed on any shard.
    bool fails = entry_status(theirs) != STATUS_FIXED ||
                 (!is_first_word && entry_status(ours) != STATUS_FIXED);
    json_object_set_new(ours, "failing", json_boolean(fails));
    json_object_set_new(ours, "known", json_text(json_text_at(theirs, "known")));
    json_object_set_new(ours, "note", json_text(json_text_at(theirs, "note")));
}

// The smaller of two examples wins, and any that fails wins over one that is fixed.
static bool is_better(const Merge *merge, const char *id, const Finding *finding,
                      const json_t *entry) {
    g_autofree char *home = ledger_finding_path(merge->out, id);
    g_auto(Finding) kept = {0};
    if (!finding_load(home, &kept, NULL))
        return true;
    bool kept_is_fixed = entry_status(json_object_get(merge->out->findings, id)) == STATUS_FIXED;
    return entry_status(entry) != STATUS_FIXED &&
           (kept_is_fixed || strlen(finding->before) < strlen(kept.before));
}

static char *id_in_output(const Merge *merge, const char *their_id, const Finding *finding) {
    const json_t *namesake = json_object_get(merge->out->findings, their_id);
    if (g_strcmp0(json_text_at(namesake, "signature"), finding->signature) == 0)
        return g_strdup(their_id);
    const char *same = ledger_same_bug(merge->out, finding->signature);
    return same ? g_strdup(same) : namesake ? finding_id(finding) : g_strdup(their_id);
}

static bool add_findings(Merge *merge, const Ledger *from, bool adds_to_night, GError **error) {
    const char *their_id;
    json_t *entry;
    json_object_foreach (from->findings, their_id, entry) {
        g_autofree char *path = ledger_finding_path(from, their_id);
        g_auto(Finding) finding = {0};
        g_autoptr(GError) problem = NULL;
        if (!finding_load(path, &finding, &problem)) {
            g_ptr_array_add(merge->warnings, g_strdup(problem->message));
            continue;
        }
        g_autofree char *id = id_in_output(merge, their_id, &finding);
        g_autofree char *home = ledger_finding_path(merge->out, id);
        bool replaces = is_better(merge, id, &finding, entry);
        if (replaces && !finding_save(&finding, home, &problem)) {
            // What is there may be from a newer wavecheck; only a failing disk ends the merge.
            if (problem->code != ERROR_BAD_INPUT)
                return fail_with(error, ERROR_SYSTEM, "%s", problem->message);
            g_ptr_array_add(merge->warnings, g_strdup(problem->message));
            continue;
        }
        add_entry(merge, id, entry, adds_to_night);
        if (replaces)
            json_object_set_new(json_object_get(merge->out->findings, id), "signature",
                                json_text(finding.signature));
    }
    return true;
}

static bool merge_all(Merge *merge, GError **error) {
    Ledger *out = merge->out;
    json_t *night = night_to_fill(merge);
    bool adds_to_night = json_array_size(json_object_get(night, "parts")) > 0;
    if (!add_corpus(merge, out, error))
        return false;
    for (unsigned i = 0; i < merge->inputs->len; i++) {
        const Ledger *input = input_at(merge, i);
        bool is_fresh = !has_night(out, ledger_night(input));
        // A shard that was lost before it began is only a copy of an earlier night.
        if (!is_fresh && !nights_overlap(ledger_night(input), night))
            continue;
        if (!add_corpus(merge, input, error) || !add_findings(merge, input, adds_to_night, error))
            return false;
        if (is_fresh)
            add_night(night, ledger_night(input));
        number_raise(out->root, "slices", number_at(input->root, "slices"));
    }
    for (unsigned i = 0; i < merge->inputs->len; i++)
        drop_redundant(merge, input_at(merge, i));
    json_object_set_new(night, "finished", json_true());
    return ledger_save(out, error);
}

bool merge_ledgers(const GPtrArray *inputs, Ledger *out, GPtrArray *warnings, GError **error) {
    g_autoptr(GHashTable) programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) offered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) merged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return merge_all(&(Merge){inputs, out, warnings, programs, offered, merged}, error);
}
