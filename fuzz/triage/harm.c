#include "fuzz/triage/harm.h"

#include "core/support/json.h"
#include "validator/verdict.h"

static bool holds_poison(json_t *value) {
    const char *key, *text = json_string_value(value);
    size_t index;
    json_t *member;
    json_object_foreach (value, key, member)
        if (!g_str_equal(key, "difference") &&
            (g_str_equal(key, "poison") || g_str_equal(key, "undef") || holds_poison(member)))
            return true;
    json_array_foreach (value, index, member)
        if (holds_poison(member))
            return true;
    return text && (strstr(text, "poison") || strstr(text, "undef"));
}

// A vector is built up from poison, and LDS starts as it, in the plainest of programs.
static bool computes_with_poison(const char *program) {
    return g_regex_match_simple(
        "^  (?!.*(insertelement|shufflevector|insertvalue)).*\\b(undef|poison)\\b", program,
        G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

Harm finding_harm(const Finding *finding) {
    if (finding->kind != FINDING_WRONG)
        return finding->kind == FINDING_HAZARD ? HARM_HAZARD : HARM_NO_OUTPUT;
    if (holds_poison(finding->witness) || computes_with_poison(finding->before))
        return HARM_NEEDS_POISON;
    const char *kind = text_or_empty(json_object_get(finding->witness, "difference"), "kind");
    bool is_latent =
        g_str_equal(kind, difference_name(DIFFERENCE_POISON)) ||
        (g_str_equal(kind, difference_name(DIFFERENCE_UNDEFINED)) && !finding->llc_args);
    return is_latent ? HARM_UNDEFINED : HARM_WRONG_VALUE;
}

const char *harm_name(Harm harm) {
    static const char *const names[HARM_COUNT] = {"wrong on plain inputs", "hazard", "no output",
                                                  "poison or undefined behaviour on plain inputs",
                                                  "needs poison or undef"};
    return names[harm];
}
