#include "fuzz/campaign/ledger.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/campaign/damage.h"
#include "fuzz/triage/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

// Only the last nights keep their curves and reasons, so that the file stays small.
enum { LOCK_ATTEMPTS = 20, LOCK_PAUSE_MICROSECONDS = 50000, NIGHTS_KEPT = 400, NIGHTS_IN_FULL = 2 };

char *ledger_path(const Ledger *ledger, const char *name) {
    return g_build_filename(ledger->folder, name, NULL);
}

char *ledger_finding_path(const Ledger *ledger, const char *id) {
    return g_build_filename(ledger->folder, "findings", id, NULL);
}

static bool has(const Ledger *ledger, const char *name) {
    g_autofree char *path = ledger_path(ledger, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static json_t *member(json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *night_job(json_t *night, const char *name) {
    return member(member(night, "jobs"), name);
}

void counts_add(json_t *sum, const json_t *counts) {
    static const char *const numbers[] = {"programs",         "changed",         "seconds",
                                          "compiler_seconds", "rejected",        "slices",
                                          "failed_slices",    "internal_errors", "failures",
                                          "triaged",          "unreproduced",    "timeouts"};
    static const char *const tables[] = {"verdicts", "unknown_reasons"};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        number_add(sum, numbers[i], number_at(counts, numbers[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        json_t *table = member(sum, tables[i]), *count;
        const char *key;
        json_object_foreach (json_object_get(counts, tables[i]), key, count)
            number_add(table, key, json_number_value(count));
    }
    number_raise(sum, "features", number_at(counts, "features"));
    number_raise(sum, "llvm_blocks", number_at(counts, "llvm_blocks"));
    const char *pass;
    json_t *blocks;
    json_object_foreach (json_object_get(counts, "llvm_passes"), pass, blocks)
        number_raise(member(sum, "llvm_passes"), pass, json_number_value(blocks));
}

json_t *night_totals(const json_t *night) {
    json_t *totals = json_pack("{si}", "format", 1), *job;
    const char *name;
    double features = 0;
    counts_add(totals, NULL);
    json_object_foreach (json_object_get(night, "jobs"), name, job) {
        counts_add(totals, job);
        features += number_at(job, "features");
    }
    number_add(totals, "features", features - number_at(totals, "features"));
    number_raise(totals, "llvm_blocks", number_at(night, "llvm_blocks"));
    return totals;
}

json_t *ledger_night(const Ledger *ledger) {
    return json_array_get(ledger->nights, json_array_size(ledger->nights) - 1);
}

static void forget_old_nights(Ledger *ledger) {
    if (json_array_size(ledger->nights) > NIGHTS_KEPT)
        json_array_remove(ledger->nights, 0);
    json_t *old =
        json_array_get(ledger->nights, json_array_size(ledger->nights) - NIGHTS_IN_FULL - 1);
    json_t *job;
    const char *name;
    json_object_del(old, "timeline");
    json_object_del(old, "dropped");
    json_object_del(old, "inherited");
    json_object_del(old, "warnings");
    json_object_foreach (json_object_get(old, "jobs"), name, job) {
        json_object_del(job, "unknown_reasons");
        json_object_del(job, "llvm_passes");
    }
}

json_t *ledger_begin_night(Ledger *ledger) {
    const char *id;
    json_t *entry;
    json_object_foreach (ledger->findings, id, entry)
        if (!g_hash_table_contains(ledger->unreported, id))
            json_object_set_new(
                entry, "was",
                json_string(entry_status(entry) == STATUS_FIXED ? "fixed" : "failing"));
    g_autofree char *part = g_uuid_string_random();
    json_t *night = json_pack("{sI s[s] si sb s{} s[] s[]}", "started",
                              (json_int_t)(g_get_real_time() / G_USEC_PER_SEC), "parts", part,
                              "elapsed", 0, "finished", false, "jobs", "timeline", "dropped");
    number_add(night, "number", number_at(ledger_night(ledger), "number") + 1);
    json_array_append_new(ledger->nights, night);
    forget_old_nights(ledger);
    return night;
}

void night_warn(json_t *night, const char *warning) {
    if (!json_is_array(json_object_get(night, "warnings")))
        json_object_set_new(night, "warnings", json_array());
    json_array_append_new(json_object_get(night, "warnings"), json_text(warning));
}

void entry_add_job(json_t *entry, const char *job) {
    if (job && !json_text_at(entry, "job"))
        json_object_set_new(entry, "job", json_text(job));
    if (job && !entry_met_by(entry, job))
        json_object_set_new(member(entry, "also_in"), job, json_true());
}

json_t *ledger_enter(Ledger *ledger, const char *id, const char *job) {
    json_t *entry = member(ledger->findings, id);
    if (!json_object_get(entry, "first_seen"))
        json_object_set_new(entry, "first_seen", json_integer(g_get_real_time() / G_USEC_PER_SEC));
    entry_add_job(entry, job);
    json_object_set_new(entry, "failing", json_true());
    return entry;
}

bool entry_met_by(const json_t *entry, const char *job) {
    return g_strcmp0(json_text_at(entry, "job"), job) == 0 ||
           json_object_get(json_object_get(entry, "also_in"), job);
}

void entry_describe(json_t *entry, const Finding *finding) {
    json_object_set_new(entry, "signature", json_text(finding->signature));
    json_object_set_new(entry, "known", json_text(finding->known));
    json_object_set_new(entry, "regression", json_boolean(finding->is_regression));
    json_object_set_new(entry, "reduced", json_boolean(!finding->is_unreduced));
}

FindingStatus entry_status(const json_t *entry) {
    const char *was = json_text_at(entry, "was");
    if (json_is_false(json_object_get(entry, "failing")))
        return STATUS_FIXED;
    return !was ? STATUS_NEW : g_str_equal(was, "fixed") ? STATUS_BACK_AGAIN : STATUS_STILL_FAILING;
}

const char *status_name(FindingStatus status) {
    static const char *const names[STATUS_COUNT] = {"new", "back again", "still failing", "fixed"};
    return names[status];
}

unsigned ledger_count(const Ledger *ledger, unsigned counts[STATUS_COUNT]) {
    unsigned unlisted = 0;
    const char *id;
    json_t *entry;
    memset(counts, 0, STATUS_COUNT * sizeof *counts);
    json_object_foreach (ledger->findings, id, entry) {
        counts[entry_status(entry)]++;
        unlisted += entry_status(entry) != STATUS_FIXED && !json_text_at(entry, "known");
    }
    return unlisted;
}

json_t *ledger_timeline_point(const Ledger *ledger, double seconds) {
    g_autoptr(json_t) totals = night_totals(ledger_night(ledger));
    unsigned counts[STATUS_COUNT];
    ledger_count(ledger, counts);
    return json_pack("{sf sO sO si}", "seconds", seconds, "features",
                     json_object_get(totals, "features"), "llvm_blocks",
                     json_object_get(totals, "llvm_blocks"), "findings",
                     counts[STATUS_NEW] + counts[STATUS_BACK_AGAIN]);
}

char *ledger_summary(const Ledger *ledger) {
    unsigned counts[STATUS_COUNT];
    ledger_count(ledger, counts);
    GString *text = g_string_new(NULL);
    for (FindingStatus status = 0; status < STATUS_COUNT; status++)
        g_string_append_printf(text, "%s%u %s", status ? ", " : "", counts[status],
                               status_name(status));
    return g_string_free(text, FALSE);
}

// `job` is for a finding that names none.
static void reconcile(Ledger *ledger, const char *job, GPtrArray *entered) {
    g_autofree char *folder = ledger_path(ledger, "findings");
    g_autoptr(GPtrArray) paths = folder_list(folder, "");
    json_t *present = json_object();
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *id = g_path_get_basename(paths->pdata[i]);
        if (!finding_exists(paths->pdata[i]) || !g_utf8_validate(id, -1, NULL))
            continue;
        if (!json_is_object(json_object_get(ledger->findings, id))) {
            g_auto(Finding) finding = {0};
            finding_read(paths->pdata[i], &finding, NULL);
            entry_describe(ledger_enter(ledger, id, finding.job ? finding.job : job), &finding);
            if (entered)
                g_ptr_array_add(entered, g_strdup(id));
            else if (finding.job)
                g_hash_table_add(ledger->unreported, g_strdup(id));
        }
        json_object_set(present, id, json_object_get(ledger->findings, id));
    }
    json_object_set_new(ledger->root, "findings", ledger->findings = present);
}

void ledger_reconcile(Ledger *ledger, GPtrArray *entered) {
    reconcile(ledger, NULL, entered);
}

static bool has_valid_shape(const Ledger *ledger) {
    size_t i;
    json_t *night;
    json_array_foreach (ledger->nights, i, night)
        if (!json_is_object(night))
            return false;
    return json_is_array(ledger->nights) && json_is_object(ledger->findings);
}

static bool adopt_fuzzer_run(Ledger *ledger, GError **error) {
    g_autofree char *path = ledger_path(ledger, "stats.json");
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) stats = has(ledger, "stats.json") ? file_read_json(path, &problem) : NULL;
    if (problem && (!has(ledger, "findings") || file_is_of_newer_format(path)))
        return fail_with(error, ERROR_BAD_INPUT, "%s", problem->message);
    if (problem)
        g_ptr_array_add(ledger->warnings,
                        g_strconcat(problem->message, "; its counts are lost", NULL));
    if (!stats)
        stats = json_object();
    json_t *night = ledger_begin_night(ledger);
    counts_add(night_job(night, LONE_JOB), stats);
    number_add(night, "elapsed", number_at(stats, "seconds"));
    json_object_set_new(night, "finished", json_true());
    json_array_extend(json_object_get(night, "timeline"), json_object_get(stats, "series"));
    // The same run gives the same part, so merging it again changes nothing.
    char *dumped = json_dumps(stats, JSON_SORT_KEYS);
    g_autofree char *identity = g_strconcat(ledger->folder, dumped, NULL);
    g_autofree char *part = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    free(dumped);
    json_object_set_new(night, "parts", json_pack("[s]", part));
    reconcile(ledger, ledger->record_is_lost ? NULL : LONE_JOB, NULL);
    return true;
}

// Takes the root over, and tells whether it is a record.
static bool adopt_root(Ledger *ledger, json_t *root) {
    json_decref(ledger->root);
    ledger->root = root;
    ledger->nights = json_object_get(root, "nights");
    ledger->findings = json_object_get(root, "findings");
    return has_valid_shape(ledger);
}

// The findings are worth more than the record, so a campaign goes on without one that is damaged.
static bool read_record(Ledger *ledger, GError **error) {
    g_autofree char *path = ledger_path(ledger, "campaign.json");
    g_autoptr(GError) problem = NULL;
    if (adopt_root(ledger, file_read_json(path, &problem)))
        return true;
    fail_with(&problem, ERROR_BAD_INPUT,
              "%s: error: expected a list \"nights\" and an object \"findings\"", path);
    if (!has(ledger, "findings") || file_is_of_newer_format(path))
        return fail_with(error, ERROR_BAD_INPUT, "%s", problem->message);
    ledger->record_is_lost = true;
    if (ledger->lock >= 0)
        return damage_set_aside(ledger->folder, path, problem, ledger->warnings, error);
    g_ptr_array_add(ledger->warnings,
                    g_strconcat(problem->message, "; the findings are read without it", NULL));
    return true;
}

static bool load(Ledger *ledger, GError **error) {
    bool has_record = has(ledger, "campaign.json");
    if ((has_record && !read_record(ledger, error)) ||
        (ledger->lock >= 0 && !damage_sweep(ledger->folder, ledger->warnings, error)))
        return false;
    if (!has_record || ledger->record_is_lost) {
        adopt_root(ledger, json_pack("{si s[] s{}}", "format", 1, "nights", "findings"));
        if (ledger->lock < 0)
            return adopt_fuzzer_run(ledger, error);
    }
    reconcile(ledger, NULL, NULL);
    return true;
}

static Ledger *ledger_new(const char *folder) {
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){.folder = g_canonicalize_filename(folder, NULL),
                       .lock = -1,
                       .warnings = g_ptr_array_new_with_free_func(g_free),
                       .unreported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return ledger;
}

Ledger *ledger_read(const char *folder, GError **error) {
    g_autoptr(Ledger) ledger = ledger_new(folder);
    if (has(ledger, "campaign.json") || has(ledger, "stats.json") || has(ledger, "findings"))
        return load(ledger, error) ? g_steal_pointer(&ledger) : NULL;
    fail_with(error, ERROR_BAD_INPUT,
              "%s: error: this is not the output of fuzz, campaign or merge", folder);
    return NULL;
}

static bool is_ours_or_empty(const Ledger *ledger) {
    g_autoptr(GPtrArray) entries = folder_list(ledger->folder, "");
    return has(ledger, "campaign.json") || has(ledger, "campaign.lock") ||
           entries->len == has(ledger, "lost+found");
}

// The children of a campaign that was just killed hold its lock for a moment longer.
static bool take_lock(Ledger *ledger, GError **error) {
    g_autofree char *path = ledger_path(ledger, "campaign.lock");
    ledger->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    for (int attempt = 0; ledger->lock >= 0 && attempt < LOCK_ATTEMPTS; attempt++) {
        if (flock(ledger->lock, LOCK_EX | LOCK_NB) == 0)
            return true;
        if (errno != EWOULDBLOCK)
            break;
        if (attempt + 1 == LOCK_ATTEMPTS)
            return fail_with(error, ERROR_BAD_INPUT, "another campaign or merge is running in '%s'",
                             ledger->folder);
        g_usleep(LOCK_PAUSE_MICROSECONDS);
    }
    return fail_with(error, ERROR_SYSTEM, "cannot lock '%s': %s", path, g_strerror(errno));
}

Ledger *ledger_open(const char *folder, GError **error) {
    g_autoptr(Ledger) ledger = ledger_new(folder);
    if (!is_ours_or_empty(ledger)) {
        fail_with(error, ERROR_BAD_INPUT,
                  "'%s' holds files that are not a campaign's; give an empty or a new folder",
                  folder);
        return NULL;
    }
    g_autofree char *findings = ledger_path(ledger, "findings"),
                    *corpus = ledger_path(ledger, "corpus");
    bool opened = folder_make(folder, error) && take_lock(ledger, error) && load(ledger, error) &&
                  folder_make(findings, error) && folder_make(corpus, error);
    return opened ? g_steal_pointer(&ledger) : NULL;
}

bool ledger_save(const Ledger *ledger, GError **error) {
    g_autofree char *record = ledger_path(ledger, "campaign.json");
    g_autofree char *stats = ledger_path(ledger, "stats.json");
    g_autoptr(json_t) totals = night_totals(ledger_night(ledger));
    const char *id;
    json_t *entry;
    number_add(totals, "unreduced", 0);
    json_object_foreach (ledger->findings, id, entry)
        number_add(totals, "unreduced", json_is_false(json_object_get(entry, "reduced")));
    return file_write_json(record, ledger->root, error) && file_write_json(stats, totals, error);
}

void ledger_free(Ledger *ledger) {
    if (ledger->lock >= 0)
        close(ledger->lock);
    json_decref(ledger->root);
    g_ptr_array_unref(ledger->warnings);
    g_hash_table_unref(ledger->unreported);
    g_free(ledger->folder);
    g_free(ledger);
}
