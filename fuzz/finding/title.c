#include "fuzz/finding/title.h"

#include "core/support/json.h"
#include "fuzz/triage/signature.h"
#include "validator/hazard/timing_hazard.h"

enum { MOST_NAMES = 3 };

// "add, mul and shl"; NULL if the object has no such list.
static char *list_at(const json_t *object, const char *key) {
    const json_t *names = json_object_get(object, key);
    size_t count = json_array_size(names), shown = MIN(count, MOST_NAMES);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < shown; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        g_string_append_printf(text, "%s%s",
                               !i               ? ""
                               : i + 1 == count ? " and "
                                                : ", ",
                               name ? name : "?");
    }
    g_string_append(text, shown < count ? " and more" : "");
    return g_string_free(text, !count);
}

static char *edit_of(const json_t *rewrite) {
    g_autofree char *removed = list_at(rewrite, "removed"), *added = list_at(rewrite, "added");
    g_autofree char *moved = list_at(rewrite, "moved"), *changed = list_at(rewrite, "changed");
    return removed && added ? g_strdup_printf("wrongly replaces %s with %s", removed, added)
           : removed        ? g_strconcat("wrongly removes ", removed, NULL)
           : moved          ? g_strconcat("wrongly moves ", moved, NULL)
           : added          ? g_strconcat("wrongly adds ", added, NULL)
           : changed        ? g_strconcat("wrongly changes ", changed, NULL)
                            : NULL;
}

// What the evidence says that the compiler did, or NULL.
static char *deed_of(const Finding *finding) {
    const json_t *evidence = finding->evidence;
    const char *kept = json_text_at(evidence, "keeps"),
               *invented = json_text_at(evidence, "invents");
    const char *needed = json_text_at(evidence, "needs"),
               *chosen = json_text_at(evidence, "instruction");
    if (kept || invented)
        return g_strdup_printf("wrongly %s %s", kept ? "keeps" : "adds", kept ? kept : invented);
    if (json_object_get(evidence, "sgpr_overwrite"))
        return g_strdup("overwrites an SGPR that waiting lanes need");
    if (json_object_get(evidence, "regroups"))
        return g_strdup("changes which lanes make a convergent call together");
    if (json_object_get(evidence, "branches_on_poison"))
        return g_strdup("adds a branch on poison");
    if (json_object_get(evidence, "control") && needed)
        return g_strdup_printf("wrongly rewires control flow (%s)", needed);
    // A regression's rewrite is the difference from the right output.
    g_autofree char *edit = edit_of(finding->rewrite);
    if (edit)
        return g_strconcat(edit, finding->is_regression ? ", against the linked LLVM's output" : "",
                           NULL);
    g_autofree char *operations = list_at(evidence, "program");
    if (!operations)
        operations = list_at(finding->rewrite, "program");
    if (operations)
        return g_strdup_printf("miscompiles %s%s%s%s%s%s", operations, chosen ? " as " : "",
                               chosen ? chosen : "", needed ? " (" : "", needed ? needed : "",
                               needed ? ")" : "");
    return json_object_get(evidence, "control") ? g_strdup("wrongly rewires control flow") : NULL;
}

char *finding_title(const Finding *finding) {
    static const char *const verbs[FINDING_KIND_COUNT] = {"miscompiles", "leaves an SGPR hazard in",
                                                          "crashes on", "makes invalid IR from",
                                                          "hangs on"};
    const char *culprit = finding->pass_at_fault ? finding->pass_at_fault
                          : finding->llc_args    ? "llc"
                          : finding->passes      ? finding->passes
                                                 : "The transformation";
    const char *cause = !finding->is_unreduced && strstr(finding->signature, " | ")
                            ? signature_cause(finding->signature)
                            : NULL;
    if (finding->kind == FINDING_CRASH && cause)
        return g_strdup_printf("%s crashes: %s", culprit, cause);
    if (hazard_rule(finding->hazards))
        return g_strdup_printf("%s breaks the rule %s in @%s", culprit,
                               hazard_rule(finding->hazards),
                               finding->function ? finding->function : "f");
    g_autofree char *deed = finding->kind == FINDING_WRONG ? deed_of(finding) : NULL;
    if (deed)
        return g_strjoin(" ", culprit, deed, NULL);
    bool has_traits = finding->kind == FINDING_WRONG && cause && *cause && *cause != '@';
    return g_strdup_printf("%s %s %s%s%s%s", culprit, verbs[finding->kind],
                           finding->function ? "@" : "",
                           finding->function ? finding->function : "this module",
                           has_traits ? ": " : "", has_traits ? cause : "");
}
