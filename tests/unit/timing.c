// Each line of tests/cases/timing.txt breaks its rule, names its cure and passes with it; and each
// rule that needs no IR has such a line.
#include "core/gcn/timing/rules.h"
#include "tests/support/test.h"
#include "validator/hazard/timing_hazard.h"

#include <string.h>

static void check_code(const char *target, char **instructions, bool is_cured,
                       CheckResult *result) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, ".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\nf:\n", target);
    for (char **at = instructions; *at; at++)
        if (**at != '<' || is_cured)
            g_string_append_printf(text, "%.*s\n", (int)strcspn(*at + (**at == '<'), ">"),
                                   *at + (**at == '<'));
    g_string_append(text, "s_endpgm\n.Lfunc_end0:\n");
    g_autoptr(GError) error = NULL;
    g_autoptr(Assembly) assembly = assembly_parse(text->str, text->len, "case", NULL, &error);
    if (!assembly)
        fail_msg("%s\n%s", error->message, text->str);
    hazard_check_timing(assembly, "f", NULL, &CHECK_DEFAULTS, result);
}

static bool line_holds(const char *line, GHashTable *seen, CheckResult *result) {
    g_auto(GStrv) words = g_strsplit(line, " ", 3);
    g_auto(GStrv) instructions = g_strsplit(words[2], " | ", 0);
    bool is_doubt = *words[1] == '?';
    const char *label = words[1] + is_doubt, *cure = strchr(line, '<');
    check_code(words[0], instructions, false, result);
    if (!cure)
        return g_str_equal(label, "fine:")
                   ? result->verdict == VERDICT_PROVED
                   : result->verdict == VERDICT_UNKNOWN && strstr(result->reason, "do not cover");
    g_autofree char *needs =
        g_strdup_printf("it needs `%.*s`", (int)strcspn(cure + 1, ">"), cure + 1);
    g_hash_table_add(seen, g_strndup(label, strlen(label) - 1));
    if (result->verdict != (is_doubt ? VERDICT_UNKNOWN : VERDICT_HAZARD) ||
        !strstr(result->reason, label) || !strstr(result->reason, needs))
        return false;
    check_code(words[0], instructions, true, result);
    return result->verdict == VERDICT_PROVED;
}

TEST(every_rule_is_broken_and_cured) {
    g_autofree char *text = NULL;
    assert_true(
        g_file_get_contents(WAVECHECK_SOURCE_DIR "/tests/cases/timing.txt", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned failures = 0;
    for (char **line = lines; *line; line++) {
        g_auto(CheckResult) result = {0};
        if (**line && **line != '#' && !line_holds(*line, seen, &result)) {
            print_error("%s\n  %s: %s\n", *line, verdict_name(result.verdict), result.reason);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
    for (const Rule *rule = timing_rules; rule < timing_rules + timing_rule_count; rule++)
        if (rule->kind != HAZARD_MEMORY_ORDER && !g_hash_table_contains(seen, rule->name))
            fail_msg("no line breaks %s", rule->name);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_rule_is_broken_and_cured)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
