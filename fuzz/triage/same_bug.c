#include "fuzz/triage/same_bug.h"

#include "fuzz/triage/known.h"
#include "fuzz/triage/rewrite.h"
#include "validator/reduce/sandbox.h"

const char *finding_step(const Finding *finding) {
    return finding->llc_args        ? selector_name(finding->llc_args)
           : finding->pass_at_fault ? finding->pass_at_fault
                                    : "";
}

static bool miscompiles(Subject subject, const char *passes, const char *llc_args,
                        const Finding *program) {
    subject.passes = passes;
    subject.llc_args = llc_args;
    subject.check.witness = program->witness;
    g_autoptr(Sandbox) sandbox = sandbox_new();
    g_auto(TrialResult) trial = {0};
    sandbox_try(sandbox, program->before, NULL, &subject, &trial);
    return trial.fault == FAULT_WRONG;
}

static bool share_a_rewrite(const Finding *one, const Finding *other) {
    g_autofree char *rewrite = rewrite_between(one->before, one->after);
    g_autofree char *other_rewrite = rewrite_between(other->before, other->after);
    return rewrite && !g_strcmp0(rewrite, other_rewrite);
}

// A bug in a utility shows in every pass that calls it, with the same cause, and then one of the
// passes gets the other's program wrong too.
static bool share_a_utility(const Subject *subject, const Finding *one, const Finding *other) {
    return g_str_equal(signature_cause(one->signature), signature_cause(other->signature)) &&
           (miscompiles(*subject, one->passes, NULL, other) ||
            miscompiles(*subject, other->passes, NULL, one));
}

// As "uniform i16", for the first vector that the function takes or makes. NULL if it has none.
static char *kind_of_vector(const char *program) {
    const char *definition = strstr(program, "\ndefine ");
    const char *parameters = definition ? strchr(definition, '@') : NULL;
    g_autoptr(GRegex) vector = g_regex_new("<\\d+ x (\\w+)>", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!parameters || !g_regex_match(vector, parameters, 0, &match))
        return NULL;
    g_autofree char *element = g_match_info_fetch(match, 1);
    bool is_uniform = strstr(definition, " inreg ") || strstr(definition, " amdgpu_kernel ");
    return g_strconcat(is_uniform ? "uniform " : "", element, NULL);
}

static bool fails_on(const Subject *subject, const Finding *finding, const char *cpu) {
    g_autofree char *llc_args = g_strconcat(finding->llc_args, " -mcpu=", cpu, NULL);
    return miscompiles(*subject, finding->passes, llc_args, finding);
}

// If llc splits or builds a kind of vector wrongly, any operation on it may show that, each with
// instructions of its own in the assembly. They then fail on the same processors.
static bool share_a_vector(const Subject *subject, const Finding *one, const Finding *other) {
    static const char *const generations[] = {"gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1201"};
    g_autofree char *kind = kind_of_vector(one->before);
    g_autofree char *other_kind = kind_of_vector(other->before);
    if (!kind || g_strcmp0(kind, other_kind) || g_strcmp0(one->pass_at_fault, other->pass_at_fault))
        return false;
    bool fails_somewhere = false;
    for (size_t i = 0; i < G_N_ELEMENTS(generations); i++) {
        bool fails = fails_on(subject, one, generations[i]);
        if (fails != fails_on(subject, other, generations[i]))
            return false;
        fails_somewhere |= fails;
    }
    return fails_somewhere;
}

bool share_a_bug(const Subject *subject, const Finding *one, const Finding *other) {
    if (one->kind != FINDING_WRONG || other->kind != FINDING_WRONG)
        return false;
    bool is_same_step = g_str_equal(finding_step(one), finding_step(other));
    if (one->llc_args || other->llc_args)
        return one->llc_args && other->llc_args && is_same_step &&
               share_a_vector(subject, one, other);
    if (!one->passes || !other->passes || !one->after || !other->after)
        return false;
    return is_same_step ? share_a_rewrite(one, other) : share_a_utility(subject, one, other);
}
