// JUnit XML: a test case for each job and for each finding. A known finding is skipped.
#include "core/support/junit.h"

#include "core/support/json.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/report/pages.h"

static void add_finding(JunitSuite *suite, const json_t *row) {
    const char *known = json_text_at(row, "known"), *status = text_or_empty(row, "status");
    g_autofree char *message =
        known ? g_strconcat("known: ", known, NULL)
              : g_strdup_printf("%s%s: %s", row_is_open_regression(row) ? "regression, " : "",
                                status, text_or_empty(row, "title"));
    g_autofree char *details =
        g_strjoin("\n", text_or_empty(row, "reason"), text_or_empty(row, "command"), NULL);
    JunitOutcome outcome = g_str_equal(status, status_name(STATUS_FIXED)) ? JUNIT_PASSED
                           : known                                        ? JUNIT_SKIPPED
                                                                          : JUNIT_FAILURE;
    junit_add(suite, (JunitCase){"findings", text_or_empty(row, "id"), 0, outcome,
                                 known ? NULL : text_or_empty(row, "kind"), message,
                                 known ? NULL : details});
}

char *junit_document(const json_t *summary) {
    JunitSuite suite = {0};
    const char *name;
    size_t i;
    json_t *each;
    json_array_foreach (json_object_get(summary, "findings"), i, each)
        add_finding(&suite, each);
    json_object_foreach (json_object_get(summary, "jobs"), name, each)
        junit_add(&suite, (JunitCase){"jobs", name, number_at(each, "seconds"),
                                      json_text_at(each, "error") ? JUNIT_ERROR : JUNIT_PASSED,
                                      .message = json_text_at(each, "error")});
    return junit_finish(&suite, number_at(summary, "elapsed"));
}
