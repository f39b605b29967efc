#include "fuzz/triage/signature.h"

#include "fuzz/triage/traits.h"
#include "validator/reduce/crash.h"

static const char SEPARATOR[] = " | ";

static FindingKind kind_of(Fault fault) {
    switch (fault) {
    case FAULT_HAZARD:
        return FINDING_HAZARD;
    case FAULT_CRASH:
        return FINDING_CRASH;
    case FAULT_INVALID_IR:
        return FINDING_INVALID_IR;
    case FAULT_HANG:
        return FINDING_HANG;
    default:
        return FINDING_WRONG;
    }
}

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

const char *selector_name(const char *llc_args) {
    return strstr(llc_args, "global-isel") ? "global-isel" : "dag";
}

static char *back_end_cause(const Finding *finding, const Traits *traits) {
    GString *cause = g_string_new(selector_name(finding->llc_args));
    g_autofree char *chosen = traits_of_assembly(finding->after ? finding->after : "");
    add_words(cause, strstr(finding->llc_args, "-O0") ? "O0" : "");
    if (finding->reason && strstr(finding->reason, "SGPR overwrite"))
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
static char *pass_cause(const CheckResult *result, const Traits *traits) {
    if (*traits->rare || result->verdict != VERDICT_WRONG)
        return g_strdup(most_telling(traits));
    if (strstr(result->reason, "branch on poison"))
        return g_strdup("branch-on-poison");
    const char *manner = result->difference == DIFFERENCE_UNDEFINED     ? "undefined"
                         : result->difference == DIFFERENCE_POISON      ? "poison"
                         : result->difference == DIFFERENCE_TERMINATION ? "termination"
                                                                        : "value";
    GString *cause = g_string_new(manner);
    if (traits->blocks > 4)
        add_control_traits(cause, traits);
    else if (result->difference == DIFFERENCE_POISON && words_include(traits->notable, "load"))
        add_words(cause, "load"); // the calls and stores around it only make or show the poison
    else
        add_words(cause, most_telling(traits));
    return g_string_free(cause, FALSE);
}

static char *cause_of(const Finding *finding, const CheckResult *result) {
    if (finding->kind == FINDING_CRASH || finding->kind == FINDING_INVALID_IR)
        return crash_key(finding->details);
    g_auto(Traits) traits = traits_of_program(finding->before, strlen(finding->before));
    return finding->llc_args ? back_end_cause(finding, &traits) : pass_cause(result, &traits);
}

// Where the programs on a stack were installed means nothing to the reader of a report.
static char *without_folders(const char *message) {
    g_autoptr(GRegex) regex =
        g_regex_new("(^|[( ])\\.{0,2}/[^ (\\n]*/", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, message, -1, 0, "\\1", 0, NULL);
}

void finding_from_reduced(const Reduced *reduced, const Toolchain *toolchain, Finding *finding) {
    const TrialResult *trial = &reduced->trial;
    *finding = (Finding){
        .kind = kind_of(trial->fault),
        .passes = g_strdup(reduced->passes),
        .llc_args = g_strdup(reduced->llc_args),
        .cpu = g_strdup(toolchain->cpu),
        .features = g_strdup(toolchain->features),
        .pass_at_fault = g_strdup(reduced->pass_at_fault),
        .function = g_strdup(trial->function),
        .compiler = toolchain_version(reduced->llc_args ? toolchain->llc : toolchain->opt, NULL),
        .reason = trial->message ? g_strndup(trial->message, strcspn(trial->message, "\n"))
                                 : g_strdup(trial->result.reason),
        .details =
            trial->message ? without_folders(trial->message) : g_strdup(trial->result.explanation),
        .witness = json_incref(trial->result.witness),
        .hazards = json_incref(trial->result.hazards),
        .extra = json_pack("{si si si}", "instructions_before", reduced->instructions_before,
                           "instructions", reduced->instructions_after, "trials", reduced->trials),
        .before = g_strdup(reduced->before),
        .after = g_strdup(trial->after),
    };
    g_autofree char *cause = cause_of(finding, &trial->result);
    // Which of llc's passes a bisection stops at varies too much for one bug.
    const char *pass = finding->llc_args ? "llc" : finding->pass_at_fault;
    finding->signature =
        g_strjoin(SEPARATOR, finding_kind_name(finding->kind), pass ? pass : "opt", cause, NULL);
}

const char *signature_cause(const char *signature) {
    for (unsigned part = 0; part < 2 && strstr(signature, SEPARATOR); part++)
        signature = strstr(signature, SEPARATOR) + strlen(SEPARATOR);
    return signature;
}

// A reduced program does not keep one of these by accident.
static bool adds_decisive_trait(const char *cause, const char *other) {
    static const char *const DECISIVE[] = {"convergent", "undef", "with.overflow", "odd-width"};
    for (size_t i = 0; i < G_N_ELEMENTS(DECISIVE); i++)
        if (words_include(other, DECISIVE[i]) && !words_include(cause, DECISIVE[i]))
            return true;
    return false;
}

bool signature_covers(const char *signature, const char *other) {
    g_auto(GStrv) own = g_strsplit(signature, SEPARATOR, 3);
    g_auto(GStrv) its = g_strsplit(other, SEPARATOR, 3);
    if (g_strv_length(own) < 3 || g_strv_length(its) < 3 || !g_str_equal(own[0], its[0]) ||
        !(g_str_equal(own[1], its[1]) || g_str_equal(own[1], "*")))
        return false;
    bool by_message = g_str_equal(own[0], finding_kind_name(FINDING_CRASH)) ||
                      g_str_equal(own[0], finding_kind_name(FINDING_INVALID_IR));
    return by_message ? g_str_equal(own[2], its[2])
                      : words_include(its[2], own[2]) && !adds_decisive_trait(own[2], its[2]);
}
