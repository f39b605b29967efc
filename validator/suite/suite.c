#include "validator/suite/suite.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "core/support/junit.h"
#include "validator/module/output.h"
#include "validator/module/symbols.h"

enum { CAUSE_BYTES = 110, CAUSES_SHOWN = 8 };

json_t *check_to_json(const char *file, unsigned line, const char *command,
                      const Validation *validation, const char *obstacle) {
    json_t *check = validation
                        ? validation_to_json(validation)
                        : json_pack("{si so}", "format", 1, "not_followed", json_text(obstacle));
    json_object_update_new(check, json_pack("{so si so}", "file", json_text(file), "line",
                                            (int)line, "command", json_text(command)));
    return check;
}

typedef struct {
    GHashTable *expected; // "FILE" or "FILE @FUNCTION", and whether it has failed
    FILE *out;            // NULL for JSON
    JunitSuite junit;
    json_t *functions, *not_followed, *faults;
    json_t *causes[VERDICT_COUNT];
    unsigned counts[VERDICT_COUNT], failures, expected_failures;
    double seconds;
} Summary;

static void summary_clear(Summary *summary) {
    g_clear_pointer(&summary->expected, g_hash_table_unref);
    g_free(junit_finish(&summary->junit, 0));
    json_decref(summary->functions);
    json_decref(summary->not_followed);
    json_decref(summary->faults);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_decref(summary->causes[verdict]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, summary_clear)

static GHashTable *read_expected(const char *path, GError **error) {
    g_autoptr(GString) text = path ? file_read(path, error) : g_string_new(NULL);
    if (!text)
        return NULL;
    GHashTable *entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) entry = g_regex_new("^[ \\t]*([^#\\s].*?)(?:[ \\t]+(@.+?))?[ \\t]*(?: #.*)?$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(entry, text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_insert(
            entries, g_strchomp(g_match_info_expand_references(match, "\\1 \\2", NULL)), NULL);
    return entries;
}

bool suite_check_options(const SuiteOptions *options, GError **error) {
    g_autoptr(GHashTable) entries = read_expected(options->expected, error);
    return entries;
}

// An entry for a whole file covers its functions, and the compiler's faults. `function` may be
// NULL.
static bool is_expected(Summary *summary, const char *file, const char *function) {
    g_autofree char *own = g_strconcat(file, function ? " @" : NULL, function, NULL);
    const char *key = g_hash_table_contains(summary->expected, own) ? own : file;
    if (!g_hash_table_contains(summary->expected, key))
        return false;
    g_hash_table_insert(summary->expected, g_strdup(key), GINT_TO_POINTER(true));
    return true;
}

static char *place_of(const json_t *check) {
    double line = number_at(check, "line");
    return line > 0 ? g_strdup_printf("%s:%.0f", text_or_empty(check, "file"), line)
                    : g_strdup(text_or_empty(check, "file"));
}

static void print_place(const Summary *summary, const json_t *check) {
    g_autofree char *place = place_of(check),
                    *line = g_strconcat(place, ": ", text_or_empty(check, "command"), NULL);
    g_autofree char *shown = g_strescape(line, "\"\\");
    fprintf(summary->out, "%s\n", shown);
}

// `item` is a function or the compiler's fault, and `test` says what it is.
static void add_failure(Summary *summary, const json_t *check, json_t *item, JunitCase *test) {
    const char *function = json_text_at(item, "name");
    bool is_known = is_expected(summary, text_or_empty(check, "file"), function);
    json_object_set_new(item, "expected", json_boolean(is_known));
    summary->failures += !is_known;
    summary->expected_failures += is_known;
    test->outcome = is_known ? JUNIT_SKIPPED : function ? JUNIT_FAILURE : JUNIT_ERROR;
    if (is_known || !summary->out)
        return;
    print_place(summary, check);
    print_heading(summary->out, function ? function : WHOLE_MODULE, STYLE_BAD, test->type,
                  json_text_at(item, "pass"), test->message);
    print_indented(summary->out, test->details);
}

static void add_place(json_t *item, const json_t *check) {
    json_object_set(item, "file", json_object_get(check, "file"));
    json_object_set(item, "line", json_object_get(check, "line"));
}

static Verdict verdict_of(const json_t *function) {
    Verdict verdict = 0;
    while (verdict < VERDICT_UNSUPPORTED &&
           !g_str_equal(verdict_name(verdict), text_or_empty(function, "verdict")))
        verdict++;
    return verdict;
}

// Without its place, which no two share.
static void count_cause(json_t *causes, const char *reason) {
    char cause[CAUSE_BYTES];
    reason_generalise(reason, cause, sizeof cause);
    char *place = strstr(cause, ", at `");
    g_autofree char *valid = g_utf8_make_valid(cause, place ? place - cause : -1);
    number_add(causes, valid, 1);
}

static void add_function(Summary *summary, const json_t *check, json_t *function) {
    Verdict verdict = verdict_of(function);
    g_autofree char *place = place_of(check);
    JunitCase test = {place,
                      text_or_empty(function, "name"),
                      number_at(function, "seconds"),
                      verdict > VERDICT_BOUNDED ? JUNIT_SKIPPED : JUNIT_PASSED,
                      verdict_name(verdict),
                      text_or_empty(function, "reason"),
                      json_text_at(function, "explanation")};
    summary->counts[verdict]++;
    summary->seconds += test.seconds;
    if (verdict == VERDICT_WRONG || verdict == VERDICT_HAZARD)
        add_failure(summary, check, function, &test);
    else if (verdict > VERDICT_HAZARD)
        count_cause(summary->causes[verdict], test.message);
    junit_add(&summary->junit, test);
    add_place(function, check);
    json_array_append(summary->functions, function);
}

static void add_check(Summary *summary, json_t *check) {
    g_autofree char *place = place_of(check);
    size_t i;
    json_t *function, *fault = json_object_get(check, "compiler_fault");
    json_array_foreach (json_object_get(check, "functions"), i, function)
        add_function(summary, check, function);
    if (json_is_object(fault)) {
        g_autofree char *message = toolchain_demangle(text_or_empty(fault, "message"));
        char *rest = strchrnul(message, '\n');
        JunitCase test = {place, "compiler", .type = text_or_empty(fault, "kind"),
                          .message = message, .details = rest + !!*rest};
        *rest = '\0';
        add_failure(summary, check, fault, &test);
        junit_add(&summary->junit, test);
        add_place(fault, check);
        json_array_append(summary->faults, fault);
    }
    if (json_text_at(check, "not_followed")) {
        junit_add(&summary->junit, (JunitCase){place, "not followed", .outcome = JUNIT_SKIPPED,
                                               .message = json_text_at(check, "not_followed")});
        json_array_append(summary->not_followed, check);
    }
}

static void print_causes(FILE *out, json_t *causes) {
    for (unsigned shown = 0; shown < CAUSES_SHOWN && json_object_size(causes); shown++) {
        const char *cause, *top = NULL;
        json_t *count;
        json_object_foreach (causes, cause, count)
            if (!top || json_number_value(count) > number_at(causes, top))
                top = cause;
        g_autofree char *line = g_strdup_printf("  %7.0f  %s", number_at(causes, top), top);
        print_indented(out, line);
        json_object_del(causes, top);
    }
    if (json_object_size(causes))
        fprintf(out, "           and %zu more causes\n", json_object_size(causes));
}

static json_t *stale_entries(const Summary *summary) {
    json_t *stale = json_array();
    g_autoptr(GList) entries =
        g_list_sort(g_hash_table_get_keys(summary->expected), (GCompareFunc)strcmp);
    for (const GList *it = entries; it; it = it->next)
        if (!g_hash_table_lookup(summary->expected, it->data))
            json_array_append_new(stale, json_text(it->data));
    return stale;
}

static void print_loose_ends(const Summary *summary) {
    size_t i;
    json_t *item;
    if (json_array_size(summary->not_followed))
        fputs("not followed:\n", summary->out);
    json_array_foreach (summary->not_followed, i, item) {
        g_autofree char *place = place_of(item);
        const char *why = text_or_empty(item, "not_followed");
        g_autofree char *line = g_strdup_printf("%s: %.*s", place, (int)strcspn(why, "\n"), why);
        print_indented(summary->out, line);
    }
    g_autoptr(json_t) stale = stale_entries(summary);
    if (json_array_size(stale))
        fputs("expected to fail, but did not:\n", summary->out);
    json_array_foreach (stale, i, item)
        print_indented(summary->out, json_string_value(item));
}

static void print_summary(const Summary *summary, size_t checks) {
    FILE *out = summary->out;
    size_t lost = json_array_size(summary->not_followed);
    print_loose_ends(summary);
    fprintf(out, "%zu functions from %zu commands; %zu more not followed\n",
            json_array_size(summary->functions), checks - lost, lost);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (summary->counts[verdict])
            fprintf(out, "%7u %s\n", summary->counts[verdict], verdict_name(verdict));
        print_causes(out, summary->causes[verdict]);
    }
    if (json_array_size(summary->faults))
        fprintf(out, "%7zu crashes, hangs or invalid outputs of the compiler\n",
                json_array_size(summary->faults));
    if (summary->expected_failures)
        fprintf(out, "%u failures are new, and %u expected\n", summary->failures,
                summary->expected_failures);
}

static bool print_json(const Summary *summary, GError **error) {
    json_t *counts = json_object(), *causes = json_object();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        number_add(counts, verdict_name(verdict), summary->counts[verdict]);
        if (verdict > VERDICT_HAZARD)
            json_object_set(causes, verdict_name(verdict), summary->causes[verdict]);
    }
    g_autoptr(json_t) json =
        json_pack("{si sO sO sO so so so}", "format", 1, "functions", summary->functions,
                  "not_followed", summary->not_followed, "compiler_faults", summary->faults,
                  "verdicts", counts, "causes", causes, "did_not_fail", stale_entries(summary));
    return file_write_json("-", json, error);
}

// Whether a proof ends in time varies, so with a list only a failure that it lacks counts.
static Verdict worst_verdict(const Summary *summary, const SuiteOptions *options) {
    if (options->expected)
        return summary->failures ? VERDICT_WRONG : VERDICT_PROVED;
    Verdict worst = json_array_size(summary->faults) ? VERDICT_UNKNOWN : VERDICT_PROVED;
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        worst = summary->counts[verdict] && verdict_is_worse(verdict, worst) ? verdict : worst;
    return worst;
}

bool suite_report(json_t *checks, const SuiteOptions *options, FILE *out, Verdict *verdict,
                  GError **error) {
    g_auto(Summary) summary = {read_expected(options->expected, error),
                               options->prints_json ? NULL : out, .functions = json_array(),
                               .not_followed = json_array(), .faults = json_array()};
    if (!summary.expected)
        return false;
    for (Verdict each = 0; each < VERDICT_COUNT; each++)
        summary.causes[each] = json_object();
    size_t i;
    json_t *check;
    json_array_foreach (checks, i, check)
        add_check(&summary, check);
    *verdict = worst_verdict(&summary, options);
    g_autofree char *junit = junit_finish(&summary.junit, summary.seconds);
    if (summary.out)
        print_summary(&summary, json_array_size(checks));
    fflush(out);
    return (summary.out || print_json(&summary, error)) &&
           (!options->junit || file_write(options->junit, junit, -1, error)) &&
           (json_array_size(summary.functions) || json_array_size(summary.faults) ||
            fail_with(error, ERROR_BAD_INPUT, "nothing was checked"));
}
