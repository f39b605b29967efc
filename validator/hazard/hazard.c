// The SGPR-overwrite check on LLVM IR: each candidate becomes a pair for the refinement checker.
#include "validator/hazard/hazard.h"

#include "core/llvm/effects.h"
#include "core/llvm/names.h"
#include "core/support/clock.h"
#include "core/support/json.h"
#include "validator/hazard/overwrite.h"

typedef struct {
    LLVMValueRef function;
    const Uniformity *uniformity;
    const CheckOptions *options;
    double deadline;
} Search;

static bool is_ruled_out(const CheckResult *answer) {
    return answer->verdict == VERDICT_PROVED || answer->verdict == VERDICT_BOUNDED;
}

// Frees the copy. Takes `share` of the time that is left.
static CheckResult check_copy(const Search *search, LLVMValueRef copy, CheckOptions options,
                              double share) {
    static const double least_timeout = 0.05;
    options.timeout = MAX((search->deadline - clock_now()) * share, least_timeout);
    options.undef_inputs = false;
    CheckResult answer = {0};
    g_autoptr(GError) error = NULL;
    LLVMValueRef source = convergent_copy_new(search->function, NULL);
    if (!check_functions(source, copy, &options, &answer, &error))
        check_result_set(&answer, VERDICT_UNKNOWN, "%s", error->message);
    LLVMDeleteFunction(source);
    overwritten_copy_free(copy);
    return answer;
}

static CheckResult check_always(const Search *search, const Candidate *candidates, unsigned count,
                                double share) {
    return check_copy(search,
                      overwritten_copy_new(search->uniformity, candidates, count, OVERWRITE_ALWAYS),
                      *search->options, share);
}

static bool uses_matter(const void *context, const UseList *uses) {
    const Search *search = context;
    CheckOptions options = *search->options;
    options.steps = STEP_EXECUTE;
    options.terse = true;
    g_auto(CheckResult) answer =
        check_copy(search, overwritten_uses_new(search->function, uses), options, 0.1);
    return answer.verdict == VERDICT_WRONG;
}

// Given the answer for registers that are always overwritten, looks for lanes that part, as they
// must unless the dead block runs without any.
static void require_parting(const Search *search, const Candidate *candidates, unsigned count,
                            double share, CheckResult *answer) {
    if (is_ruled_out(answer) || answer->verdict == VERDICT_UNSUPPORTED)
        return;
    bool runs_empty = false;
    for (unsigned index = 0; index < count; index++)
        runs_empty |= candidates[index].runs_empty;
    CheckOptions options = *search->options;
    if (runs_empty) // only the witness is at stake, which is not worth the solver's time
        options.steps &= STEP_EXECUTE;
    CheckResult parted = check_copy(
        search, overwritten_copy_new(search->uniformity, candidates, count, OVERWRITE_IF_PARTED),
        options, share);
    if (runs_empty && parted.verdict != VERDICT_WRONG) {
        check_result_clear(&parted);
        return;
    }
    check_result_clear(answer);
    *answer = parted;
}

static void report(const Search *search, const Candidate *candidate, const CheckResult *answer,
                   CheckResult *result, GString *text) {
    const BlockList *blocks = &search->uniformity->cfg->blocks;
    const Exposure *exposure = &candidate->exposures.at[0];
    bool shown = answer->verdict == VERDICT_WRONG;
    g_autofree char *phi = local_name(candidate->phi);
    g_autofree char *join = block_name(LLVMGetInstructionParent(candidate->phi));
    g_autofree char *branch = block_name(blocks->at[exposure->branch]);
    g_autofree char *early = block_name(blocks->at[exposure->early]);
    g_autofree char *dead = block_name(blocks->at[exposure->dead]);
    g_autofree char *message = g_strdup_printf(
        "the SGPR of %s %s be overwritten in %s while lanes from %s wait at %s for its value", phi,
        shown ? "can" : "might", dead, early, join);
    json_t *hazard =
        json_pack("{ss ss ss so so so so so so}", "kind", "sgpr-overwrite", "level", "ir", "status",
                  shown ? "shown" : "undecided", "message", json_text(message), "phi",
                  json_text(phi), "join", json_text(join), "branch", json_text(branch), "from",
                  json_text(early), "dead_in", json_text(dead));
    json_object_set_new(hazard, "witness",
                        shown && answer->witness ? json_incref(answer->witness) : json_null());
    json_object_set_new(hazard, "reason", json_text(answer->reason));
    json_array_append_new(result->hazards, hazard);
    g_string_append_printf(
        text, "%s is uniform and undefined from %s, but the branch in %s is divergent\n", phi, dead,
        branch);
    if (!shown)
        g_string_append_printf(text, "neither shown nor ruled out: %s\n", answer->reason);
    else if (answer->explanation)
        g_string_append_printf(
            text, "the function (source), and the same with that SGPR overwritten (target):\n%s",
            answer->explanation);
    if (shown && result->verdict != VERDICT_HAZARD) {
        check_result_set(result, VERDICT_HAZARD, "%s", message);
        result->witness = json_incref(answer->witness);
    }
}

// `together` is the answer for all candidates at once, which did not rule them out.
static void report_each(const Search *search, const CandidateList *candidates,
                        const CheckResult *together, CheckResult *result) {
    g_autofree CheckResult *answers = g_new0(CheckResult, candidates->count);
    bool explained = false;
    for (unsigned index = 0; candidates->count > 1 && index < candidates->count; index++) {
        double share = 0.5 / (candidates->count - index);
        answers[index] = check_always(search, &candidates->at[index], 1, share);
        require_parting(search, &candidates->at[index], 1, share, &answers[index]);
        explained |= answers[index].verdict == VERDICT_WRONG ||
                     (together->verdict != VERDICT_WRONG && !is_ruled_out(&answers[index]));
    }
    check_result_set(result, VERDICT_UNKNOWN,
                     "an SGPR overwrite was neither shown nor ruled out: %s", together->reason);
    result->hazards = json_array();
    GString *text = g_string_new(NULL);
    for (unsigned index = 0; index < candidates->count; index++) {
        // Registers may matter only if several are overwritten at once.
        const CheckResult *answer = explained ? &answers[index] : together;
        if (!is_ruled_out(answer))
            report(search, &candidates->at[index], answer, result, text);
        check_result_clear(&answers[index]);
    }
    result->explanation = g_string_free(text, false);
}

// Whether all that it needs is there as soon as the value is.
static bool may_be_hoisted(const Use *use) {
    LLVMValueRef value = LLVMIsAInstruction(LLVMGetOperand(use->user, use->operand));
    if (LLVMIsAPHINode(use->user) || LLVMIsATerminatorInst(use->user) ||
        LLVMIsACallInst(use->user) || effects_may_read(use->user) || effects_may_write(use->user))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(use->user); i++) {
        LLVMValueRef other = LLVMIsAInstruction(LLVMGetOperand(use->user, i));
        if (other && (!value || LLVMGetInstructionParent(other) != LLVMGetInstructionParent(value)))
            return false;
    }
    return true;
}

static bool fixed_uses_matter(const void *context, const UseList *uses) {
    UseList fixed = {0};
    VEC_EACH (use, *uses)
        if (!may_be_hoisted(use))
            VEC_PUSH(fixed, *use);
    bool matter = fixed.count && uses_matter(context, &fixed);
    VEC_FREE(fixed);
    return matter;
}

// No proof may rest on the back end's leaving a use behind the join.
static void doubt_hoisted_uses(const Search *search, CheckResult *result) {
    g_auto(CandidateList) candidates =
        candidates_find(search->uniformity, &(UseJudge){fixed_uses_matter, search});
    if (!candidates.count)
        return;
    g_auto(CheckResult) together = check_always(search, candidates.at, candidates.count, 0.5);
    require_parting(search, candidates.at, candidates.count, 0.5, &together);
    if (!is_ruled_out(&together))
        check_result_set(result, VERDICT_UNKNOWN,
                         "an SGPR stays live only if the back end does not hoist a later use; "
                         "check the MIR");
}

static void check_candidates(const Search *search, CheckResult *result) {
    g_auto(CandidateList) candidates =
        candidates_find(search->uniformity, &(UseJudge){uses_matter, search});
    if (!candidates.count)
        return;
    g_auto(CheckResult) together = check_always(search, candidates.at, candidates.count, 0.5);
    require_parting(search, candidates.at, candidates.count, 0.5, &together);
    if (is_ruled_out(&together))
        check_result_set(result, together.verdict,
                         "no hazard: no lane can observe the %u dead SGPR%s (%s)", candidates.count,
                         candidates.count == 1 ? "" : "s", together.reason);
    else
        report_each(search, &candidates, &together, result);
}

void hazard_check_function(LLVMValueRef function, const CheckOptions *options,
                           CheckResult *result) {
    double start = clock_now();
    bool has_sgprs =
        function_is_amdgcn(function) || (options->cpu && g_str_has_prefix(options->cpu, "gfx"));
    check_result_set(result, VERDICT_PROVED, "no hazard: %s",
                     has_sgprs ? "no uniform phi leaves its SGPR dead under waiting lanes"
                               : "the target has no SGPRs");
    if (!has_sgprs || !function_has_partly_undef_phi(function))
        return;
    g_autoptr(Uniformity) uniformity = uniformity_new(function);
    Search search = {function, uniformity, options, start + options->timeout};
    check_candidates(&search, result);
    if (is_ruled_out(result))
        doubt_hoisted_uses(&search, result);
    result->seconds = clock_now() - start;
}
