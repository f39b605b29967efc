#include "fuzz/report/report.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "fuzz/finding_report.h"
#include "fuzz/report/drawing.h"
#include "fuzz/report/markup.h"
#include "fuzz/report/pages.h"

static const double page_seconds = 60;

static json_t *finding_row(const Ledger *ledger, const char *id, const json_t *entry) {
    g_autofree char *path = ledger_finding_path(ledger, id);
    g_auto(Finding) finding = {0};
    g_autoptr(GError) problem = NULL;
    bool loaded = finding_load(path, &finding, &problem);
    g_autofree char *title = loaded ? finding_title(&finding) : g_strdup(id);
    g_autofree char *command = loaded ? finding_command(&finding, "before.ll") : NULL;
    return json_pack(
        "{ss ss ss? so so so so so so so so so sO?}", "id", id, "status",
        status_name(entry_status(entry)), "kind", loaded ? finding_kind_name(finding.kind) : NULL,
        "title", json_text(title), "reason", json_text(finding.reason), "pass_at_fault",
        json_text(finding.pass_at_fault), "signature", json_text(finding.signature), "compiler",
        json_text(finding.compiler), "command", json_text(command), "job",
        json_text(json_text_at(entry, "job")), "known", json_text(json_text_at(entry, "known")),
        "note", json_text(loaded ? json_text_at(entry, "note") : problem->message), "first_seen",
        json_object_get(entry, "first_seen"));
}

// By status, and within one the known last.
static json_t *finding_rows(const Ledger *ledger) {
    json_t *rows = json_array(), *entry;
    const char *id;
    for (unsigned rank = 0; rank < 2 * STATUS_COUNT; rank++)
        json_object_foreach (ledger->findings, id, entry)
            if (2 * entry_status(entry) + (json_text_at(entry, "known") != NULL) == rank)
                json_array_append_new(rows, finding_row(ledger, id, entry));
    return rows;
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

// Pages are made in children: they are slow to draw, and LLVM may abort on a finding's IR.
typedef struct {
    const Ledger *ledger;
    const json_t *rows;
    GError *error;
    unsigned done;
} Pages;

static double page_timeout(void *context G_GNUC_UNUSED, unsigned task G_GNUC_UNUSED) {
    return page_seconds;
}

static void make_page(void *context, unsigned task, GString *reply) {
    const Pages *pages = context;
    const json_t *row = json_array_get(pages->rows, task);
    g_autofree char *folder = ledger_finding_path(pages->ledger, json_text_at(row, "id"));
    g_auto(Finding) finding = {0};
    g_autofree char *page =
        finding_load(folder, &finding, NULL) ? finding_page(&finding, row) : NULL;
    g_string_append(reply, page ? page : "");
}

static char *plain_page(const json_t *row) {
    GString *page = page_begin(text_or_empty(row, "title"));
    markup(page,
           "<h1>%s</h1>\n<p>This finding could not be shown. Its files are in findings/%s.</p>\n",
           text_or_empty(row, "title"), text_or_empty(row, "id"));
    return page_end(page);
}

static void save_page(void *context, unsigned task, const ProcessResult *result) {
    Pages *pages = context;
    const json_t *row = json_array_get(pages->rows, task);
    g_autofree char *name = g_strdup_printf("report/findings/%s.html", json_text_at(row, "id"));
    g_autofree char *fallback = result->output->len ? NULL : plain_page(row);
    file_write_in(pages->ledger->folder, name, fallback ? fallback : result->output->str,
                  &pages->error);
    terminal_status("drawing findings: %u of %zu", ++pages->done, json_array_size(pages->rows));
}

static bool write_pages(const Ledger *ledger, const json_t *rows, GError **error) {
    Pages pages = {.ledger = ledger, .rows = rows};
    Pool pool = {.count = (unsigned)json_array_size(rows),
                 .context = &pages,
                 .timeout = page_timeout,
                 .work = make_page,
                 .done = save_page};
    if (pool.count && !drawing_is_possible())
        fputs("wavecheck: warning: no graphs are drawn without dot; install the package graphviz\n",
              stderr);
    pool_run(&pool, &pages.error);
    terminal_clear_status();
    if (pages.error)
        g_propagate_error(error, pages.error);
    return !pages.error;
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
    g_autofree char *index = index_page(summary), *junit = junit_document(summary);
    g_autofree char *json_path = ledger_path(ledger, "report/report.json");
    if (!write_pages(ledger, json_object_get(summary, "findings"), error) ||
        !file_write_json(json_path, summary, error) ||
        !file_write_in(ledger->folder, "report/junit.xml", junit, error) ||
        !file_write_in(ledger->folder, "report/index.html", index, error))
        return false;
    printf("report: %s/report/index.html\n", ledger->folder);
    return true;
}
