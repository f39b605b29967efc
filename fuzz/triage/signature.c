#include "fuzz/triage/signature.h"

#include "fuzz/finding/trial.h"
#include "fuzz/triage/traits.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/reduce/crash.h"

static const char SEPARATOR[] = " | ";

static const char *most_telling(const Traits *traits) {
    return *traits->rare      ? traits->rare
           : *traits->notable ? traits->notable
           : *traits->common  ? traits->common
                              : "plain";
}

static void add_words(GString *cause, const char *words) {
    if (*words)
        g_string_append_printf(cause, "%s%s", cause->len ? " " : "", words);
}

// In a program that needs several blocks, which instructions fill them is an accident.
static void add_control_traits(GString *cause, const Traits *traits) {
    static const char *const SHAPES[] = {"loop", "switch"};
    add_words(cause, "control");
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPES); i++)
        add_words(cause, words_include(traits->notable, SHAPES[i]) ? SHAPES[i] : "");
}

static char *back_end_cause(const Finding *finding, const Traits *traits) {
    GString *cause = g_string_new(finding_selector(finding));
    g_autofree char *chosen = traits_of_assembly(finding->after ? finding->after : "");
    add_words(cause, strstr(finding->llc_args, "-O0") ? "O0" : "");
    if (witness_shows_overwrite(finding->witness))
        add_words(cause, words_include(traits->rare, "convergent") ? "sgpr-overwrite convergent"
                                                                   : "sgpr-overwrite");
    else if (*chosen && !*traits->rare && !words_include(traits->notable, "division"))
        add_words(cause, chosen);
    else if (traits->blocks > 2 && !*traits->rare)
        add_control_traits(cause, traits);
    else
        add_words(cause, most_telling(traits));
    return g_string_free(cause, FALSE);
}

// A bug that needs no rare trait is told by how it shows.
static char *pass_cause(const Finding *finding, const Symptom *symptom, const Traits *traits) {
    DifferenceKind difference = symptom->difference;
    if (*traits->rare || finding->kind != FINDING_WRONG)
        return g_strdup(most_telling(traits));
    if (symptom->branches_on_poison)
        return g_strdup("branch-on-poison");
    const char *manner = difference == DIFFERENCE_UNDEFINED     ? "undefined"
                         : difference == DIFFERENCE_POISON      ? "poison"
                         : difference == DIFFERENCE_TERMINATION ? "termination"
                                                                : "value";
    GString *cause = g_string_new(manner);
    if (traits->blocks > 4)
        add_control_traits(cause, traits);
    else if (difference == DIFFERENCE_POISON && words_include(traits->notable, "load"))
        add_words(cause, "load"); // the calls and stores around it only make or show the poison
    else
        add_words(cause, most_telling(traits));
    return g_string_free(cause, FALSE);
}

static char *cause_of(const Finding *finding, const Symptom *symptom) {
    if (finding->kind == FINDING_CRASH || finding->kind == FINDING_INVALID_IR)
        return crash_key(finding->details ? finding->details : "");
    if (hazard_rule(finding->hazards))
        return g_strdup(hazard_rule(finding->hazards));
    g_auto(Traits) traits = traits_of_program(finding->before, strlen(finding->before));
    return finding->llc_args ? back_end_cause(finding, &traits)
                             : pass_cause(finding, symptom, &traits);
}

char *signature_new(FindingKind kind, const char *pass, const char *cause) {
    return g_strjoin(SEPARATOR, finding_kind_name(kind), pass, cause, NULL);
}

char *signature_of(const Finding *finding, const Symptom *symptom) {
    g_autofree char *cause = cause_of(finding, symptom);
    const char *pass = finding->llc_args ? "llc" : finding->pass_at_fault;
    return signature_new(finding->kind, pass ? pass : "opt", cause);
}

const char *signature_cause(const char *signature) {
    for (unsigned part = 0; part < 2 && strstr(signature, SEPARATOR); part++)
        signature = strstr(signature, SEPARATOR) + strlen(SEPARATOR);
    return signature;
}

bool signature_matches(const char *pattern, const char *signature) {
    g_auto(GStrv) wanted = g_strsplit(pattern, SEPARATOR, 3);
    g_auto(GStrv) parts = g_strsplit(signature, SEPARATOR, 3);
    return g_strv_length(wanted) == 3 && g_strv_length(parts) == 3 &&
           g_str_equal(wanted[0], parts[0]) &&
           (g_str_equal(wanted[1], parts[1]) || g_str_equal(wanted[1], "*")) &&
           g_str_equal(wanted[2], parts[2]);
}
