// The ladder: same text, execution, then the prover.
#include "validator/check.h"

#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/prove/prove.h"

enum { EXTRA_ROUNDS_FACTOR = 8 };

static bool refute_by_given_witness(Refuter *refuter) {
    g_auto(Witness) witness = {0};
    return refuter->options->witness &&
           witness_from_json(refuter->trial.pair->source, refuter->options->witness, false,
                             &witness, NULL) &&
           refute_in_world(refuter, witness.world, refuter->trial.is_wave ? witness.lanes : 1);
}

// With the time that is left, more runs are the best chance of an answer.
static void refute_at_length(Refuter *refuter) {
    const CheckOptions *options = refuter->options;
    if (!refute_suspects(refuter, source_cannot_explain) && options->steps & STEP_EXECUTE &&
        !refute_by_sampling(refuter, options->rounds, EXTRA_ROUNDS_FACTOR * options->rounds))
        refute_suspects(refuter, source_cannot_explain);
}

static void climb_ladder(Refuter *refuter) {
    const CheckOptions *options = refuter->options;
    const LoweredPair *pair = refuter->trial.pair;
    const Evidence *evidence = &refuter->evidence;
    if (refute_by_given_witness(refuter) ||
        (options->steps & STEP_EXECUTE && refute_by_sampling(refuter, 0, options->rounds)))
        return;
    // A difference that was replayed but excused leaves nothing to prove.
    if (options->steps & (STEP_SAME_TERMS | STEP_ABSTRACT | STEP_EXACT) && !evidence->difference)
        prove_pair(refuter);
    bool is_settled = evidence->difference
                          ? is_refuted(pair, evidence)
                          : evidence->proof == PROOF_COMPLETE && proof_counts(pair);
    // Bounds hide what takes more trips or lanes, which runs can still find.
    if (!is_settled && options->steps & (STEP_ABSTRACT | STEP_EXACT))
        refute_at_length(refuter);
}

void check_programs(const LoweredPair *pair, const CheckOptions *options, CheckResult *result) {
    double start = clock_now();
    g_auto(Refuter) refuter = refuter_begin(pair, options, result, start + options->timeout);
    climb_ladder(&refuter);
    decide(pair, &refuter.evidence, result);
    result->seconds = clock_now() - start;
}

// Sets *matters if another wave size could give another verdict.
static bool check_at_wave_size(LLVMValueRef source, LLVMValueRef target, unsigned wave_size,
                               const CheckOptions *options, CheckResult *result, bool *matters,
                               GError **error) {
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(GError) problem = NULL;
    LoweredPair pair = {0};
    *matters = false;
    if (lower_pair(interface, source, target, &(LowerOptions){.wave_size = wave_size}, &pair,
                   &problem)) {
        check_programs(&pair, options, result);
        *matters =
            pair.source->crosses_lanes || pair.target->crosses_lanes || interface->reads_wave_size;
        wave_program_free(pair.source);
        wave_program_free(pair.target);
    } else if (g_error_matches(problem, WAVECHECK_ERROR, ERROR_UNSUPPORTED)) {
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", problem->message);
    } else {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    return true;
}

static int severity(Verdict verdict) {
    return verdict == VERDICT_WRONG ? VERDICT_COUNT : (int)verdict;
}

bool check_functions(LLVMValueRef source, LLVMValueRef target, const CheckOptions *options,
                     CheckResult *result, GError **error) {
    double start = clock_now();
    if (options->steps & STEP_SAME_TEXT && same_function(source, target)) {
        check_result_set(result, VERDICT_PROVED, "the same text");
        result->seconds = clock_now() - start;
        return true;
    }
    unsigned fixed = lower_wave_size(source, options->cpu);
    fixed = options->wave_size && fixed != 1 ? options->wave_size : fixed;
    bool matters;
    if (!check_at_wave_size(source, target, fixed ? fixed : 64, options, result, &matters, error))
        return false;
    if (!fixed && matters && result->verdict != VERDICT_WRONG) {
        CheckOptions rest = *options;
        rest.timeout -= clock_now() - start;
        g_auto(CheckResult) other = {0};
        if (!check_at_wave_size(source, target, 32, &rest, &other, &matters, error))
            return false;
        if (severity(other.verdict) > severity(result->verdict)) {
            CheckResult first = *result;
            *result = other;
            other = first;
        }
        result->runs += other.runs;
    }
    result->seconds = clock_now() - start;
    return true;
}
