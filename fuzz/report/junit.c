// JUnit XML: a test case for each job and for each finding. A known finding is skipped.
#include "core/support/json.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/report/markup.h"
#include "fuzz/report/pages.h"

typedef struct {
    GString *cases;
    unsigned tests, failures, errors, skipped;
} Suite;

static void add_job(Suite *suite, const char *name, const json_t *job) {
    suite->tests++;
    markup(suite->cases, "<testcase classname=\"jobs\" name=\"%s\" time=\"%.3f\">", name,
           number_at(job, "seconds"));
    if (json_text_at(job, "error")) {
        suite->errors++;
        markup(suite->cases, "<error message=\"%s\"/>", json_text_at(job, "error"));
    }
    markup(suite->cases, "</testcase>\n");
}

static void add_finding(Suite *suite, const json_t *row) {
    suite->tests++;
    markup(suite->cases, "<testcase classname=\"findings\" name=\"%s\">", text_or_empty(row, "id"));
    bool fails = !g_str_equal(text_or_empty(row, "status"), status_name(STATUS_FIXED));
    if (fails && json_text_at(row, "known")) {
        suite->skipped++;
        markup(suite->cases, "<skipped message=\"known: %s\"/>", json_text_at(row, "known"));
    } else if (fails) {
        suite->failures++;
        markup(suite->cases, "<failure type=\"%s\" message=\"%s%s: %s\">%s\n%s</failure>",
               text_or_empty(row, "kind"), row_is_open_regression(row) ? "regression, " : "",
               text_or_empty(row, "status"), text_or_empty(row, "title"),
               text_or_empty(row, "reason"), text_or_empty(row, "command"));
    }
    markup(suite->cases, "</testcase>\n");
}

char *junit_document(const json_t *summary) {
    g_autoptr(GString) cases = g_string_new(NULL);
    Suite suite = {.cases = cases};
    const char *name;
    size_t i;
    json_t *each;
    json_array_foreach (json_object_get(summary, "findings"), i, each)
        add_finding(&suite, each);
    json_object_foreach (json_object_get(summary, "jobs"), name, each)
        add_job(&suite, name, each);
    return g_strdup_printf(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "<testsuite name=\"wavecheck\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
        "skipped=\"%u\" time=\"%.3f\">\n%s</testsuite>\n</testsuites>\n",
        suite.tests, suite.failures, suite.errors, suite.skipped, number_at(summary, "elapsed"),
        cases->str);
}
