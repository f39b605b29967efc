#include "core/support/junit.h"

#include "core/support/markup.h"

void junit_add(JunitSuite *suite, JunitCase test) {
    static const char *const elements[JUNIT_OUTCOMES] = {NULL, "failure", "error", "skipped"};
    GString *out = suite->cases = suite->cases ? suite->cases : g_string_new(NULL);
    suite->counts[test.outcome]++;
    markup(out, "<testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">", test.group, test.name,
           test.seconds);
    if (test.outcome) {
        markup(out, "<%s", elements[test.outcome]);
        if (test.type)
            markup(out, " type=\"%s\"", test.type);
        markup(out, " message=\"%s\">%s</%s>", test.message ? test.message : "",
               test.details ? test.details : "", elements[test.outcome]);
    }
    markup(out, "</testcase>\n");
}

char *junit_finish(JunitSuite *suite, double seconds) {
    g_autoptr(GString) cases = g_steal_pointer(&suite->cases);
    const unsigned *counts = suite->counts;
    return g_strdup_printf(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "<testsuite name=\"wavecheck\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
        "skipped=\"%u\" time=\"%.3f\">\n%s</testsuite>\n</testsuites>\n",
        counts[JUNIT_PASSED] + counts[JUNIT_FAILURE] + counts[JUNIT_ERROR] + counts[JUNIT_SKIPPED],
        counts[JUNIT_FAILURE], counts[JUNIT_ERROR], counts[JUNIT_SKIPPED], seconds,
        cases ? cases->str : "");
}
