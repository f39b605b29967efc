#include "fuzz/report/report.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/finding/report.h"
#include "fuzz/finding/title.h"
#include "fuzz/report/page_cache.h"
#include "fuzz/report/pages.h"
#include "fuzz/triage/harm.h"
#include "fuzz/triage/queue.h"

static json_t *finding_row(const Ledger *ledger, const char *id, const json_t *entry, Harm *harm) {
    g_autofree char *path = ledger_finding_path(ledger, id);
    g_auto(Finding) finding = {0};
    g_autoptr(GError) problem = NULL;
    bool loaded = finding_load(path, &finding, &problem);
    g_autofree char *title = loaded ? finding_title(&finding) : g_strdup(id);
    g_autofree char *command = loaded ? finding_command(&finding, "before.ll") : NULL;
    g_autoptr(GPtrArray) paths = finding_examples(path);
    json_t *examples = json_array();
    for (unsigned i = 0; i < paths->len; i++)
        json_array_append_new(examples, json_text(strrchr(paths->pdata[i], '/') + 1));
    *harm = loaded ? finding_harm(&finding) : HARM_WRONG_VALUE;
    return json_pack(
        "{ss ss? ss ss? so so so so so so so so so sO? sb sb sO? so}", "id", id, "harm",
        loaded ? harm_name(*harm) : NULL, "status", status_name(entry_status(entry)), "kind",
        loaded ? finding_kind_name(finding.kind) : NULL, "title", json_text(title), "reason",
        json_text(finding.reason), "pass_at_fault", json_text(finding.pass_at_fault), "signature",
        json_text(finding.signature), "compiler", json_text(finding.compiler), "command",
        json_text(command), "job", json_text(json_text_at(entry, "job")), "known",
        json_text(json_text_at(entry, "known")), "note",
        json_text(loaded ? json_text_at(entry, "note") : problem->message), "first_seen",
        json_object_get(entry, "first_seen"), "regression", finding.is_regression, "reduced",
        !finding.is_unreduced, "evidence", finding.evidence, "examples", examples);
}

typedef struct {
    unsigned rank;
    json_t *row;
} RankedRow;

// Lookalikes stand together.
static int by_rank(const void *one, const void *other) {
    const RankedRow *left = one, *right = other;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return strcmp(text_or_empty(left->row, "signature"), text_or_empty(right->row, "signature"));
}

// Regressions first; then by status, and within one the unreduced and then the known last;
// then by harm.
static json_t *finding_rows(const Ledger *ledger) {
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(RankedRow));
    g_autoptr(json_t) signatures = json_object();
    const char *id;
    json_t *entry;
    json_object_foreach (ledger->findings, id, entry) {
        Harm harm;
        json_t *row = finding_row(ledger, id, entry, &harm);
        unsigned place = entry_status(entry) + (row_is_open_regression(row) ? 0 : STATUS_COUNT);
        unsigned within =
            json_text_at(row, "known") ? 2 : json_is_false(json_object_get(row, "reduced"));
        g_array_append_val(ranked, ((RankedRow){HARM_COUNT * (3 * place + within) + harm, row}));
        if (json_text_at(row, "signature") && json_is_true(json_object_get(row, "reduced")))
            number_add(signatures, json_text_at(row, "signature"), 1);
    }
    g_array_sort(ranked, by_rank);
    json_t *rows = json_array();
    for (unsigned i = 0; i < ranked->len; i++) {
        json_t *row = g_array_index(ranked, RankedRow, i).row;
        number_add(row, "lookalikes",
                   MAX(number_at(signatures, text_or_empty(row, "signature")) - 1, 0));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *names_in(const Ledger *ledger, const char *folder) {
    g_autofree char *path = ledger_path(ledger, folder);
    g_autoptr(GPtrArray) paths = folder_list(path, "");
    json_t *names = json_array();
    for (unsigned i = 0; i < paths->len; i++)
        json_array_append_new(names, json_text(strrchr(paths->pdata[i], '/') + 1));
    return names;
}

// What is not among the findings, and must not be overlooked for that.
static void add_loose_ends(json_t *summary, const Ledger *ledger) {
    json_t *warnings = json_array();
    json_array_extend(warnings, json_object_get(ledger_night(ledger), "warnings"));
    for (unsigned i = 0; i < ledger->warnings->len; i++)
        json_array_append_new(warnings, json_text(ledger->warnings->pdata[i]));
    g_autoptr(GPtrArray) waiting = queue_list(ledger->folder, NULL);
    json_object_set_new(summary, "warnings", warnings);
    json_object_set_new(summary, "unreproduced", names_in(ledger, "unreproduced"));
    json_object_set_new(summary, "damaged", names_in(ledger, "damaged"));
    number_add(summary, "waiting", waiting->len);
}

static json_t *night_rows(const Ledger *ledger) {
    json_t *rows = json_array(), *night;
    size_t i;
    json_array_foreach (ledger->nights, i, night) {
        g_autoptr(json_t) totals = night_totals(night);
        json_array_append_new(rows, json_pack("{sO? sO? sO sO}", "number",
                                              json_object_get(night, "number"), "started",
                                              json_object_get(night, "started"), "programs",
                                              json_object_get(totals, "programs"), "features",
                                              json_object_get(totals, "features")));
    }
    return rows;
}

static json_t *summarise(const Ledger *ledger) {
    const json_t *night = ledger_night(ledger);
    json_t *totals = night_totals(night), *by_status = json_object();
    unsigned counts[STATUS_COUNT];
    ledger_count(ledger, counts);
    for (FindingStatus status = 0; status < STATUS_COUNT; status++)
        number_add(by_status, status_name(status), counts[status]);
    json_t *timeline = json_array();
    json_array_extend(timeline, json_object_get(night, "timeline"));
    json_array_append_new(timeline, ledger_timeline_point(ledger, number_at(night, "elapsed")));
    return json_pack("{si sO? sO? sO? sO? so so so sO? so so}", "format", 1, "night",
                     json_object_get(night, "number"), "started", json_object_get(night, "started"),
                     "elapsed", json_object_get(night, "elapsed"), "finished",
                     json_object_get(night, "finished"), "counts", by_status, "totals", totals,
                     "findings", finding_rows(ledger), "jobs", json_object_get(night, "jobs"),
                     "timeline", timeline, "nights", night_rows(ledger));
}

// report.json is written first, so a first page without it is someone else's.
static bool check_folder(const Ledger *ledger, GError **error) {
    g_autofree char *index = ledger_path(ledger, "report/index.html");
    g_autofree char *junit = ledger_path(ledger, "report/junit.xml");
    g_autofree char *path = ledger_path(ledger, "report/report.json");
    g_autoptr(json_t) earlier = file_read_json(path, NULL);
    return json_object_get(earlier, "counts") ||
           !(g_file_test(index, G_FILE_TEST_EXISTS) || g_file_test(junit, G_FILE_TEST_EXISTS) ||
             g_file_test(path, G_FILE_TEST_EXISTS)) ||
           fail_with(error, ERROR_BAD_INPUT,
                     "%s/report: error: it holds files that are not a report of this wavecheck",
                     ledger->folder);
}

bool report_write(const Ledger *ledger, GError **error) {
    if (!check_folder(ledger, error))
        return false;
    g_autoptr(json_t) summary = summarise(ledger);
    add_loose_ends(summary, ledger);
    g_autofree char *index = index_page(summary), *junit = junit_document(summary);
    g_autofree char *json_path = ledger_path(ledger, "report/report.json");
    if (!page_cache_update(ledger, json_object_get(summary, "findings"), error) ||
        !file_write_json(json_path, summary, error) ||
        !file_write_in(ledger->folder, "report/junit.xml", junit, error) ||
        !file_write_in(ledger->folder, "report/index.html", index, error))
        return false;
    printf("report: %s/report/index.html\n", ledger->folder);
    return true;
}
