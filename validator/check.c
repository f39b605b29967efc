// The ladder: same text, execution, then the prover.
#include "validator/check.h"

#include "core/llvm/kinds.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/launch/ir_launcher.h"
#include "validator/prove/prove.h"
#include "validator/restate/restate.h"
#include "validator/tuning.h"

static bool refute_by_given_witness(Refuter *refuter) {
    g_auto(Witness) witness = {0};
    Trial *trial = &refuter->trial;
    const CheckOptions *options = refuter->options;
    g_autoptr(GError) error = NULL;
    if (!options->witness || !witness_from_json(trial->pair->source, options->witness,
                                                options->witness_is_users, &witness, &error)) {
        if (error && options->witness_is_users)
            check_result_refuse_witness(refuter->result, error);
        return false;
    }
    LaneMask lanes = trial->is_wave ? witness.lanes : 1;
    if (refute_in_world(refuter, witness.world, lanes))
        return true;
    // With no other step, `runs` tells whether both sides agree on all of the witness.
    if (!refuter->options->steps && !trial_run(trial, witness.world, lanes).kind &&
        trial->compared == lanes)
        refuter->result->runs++;
    return false;
}

// With the time that is left, more runs are the best chance of an answer.
static void refute_at_length(Refuter *refuter) {
    const CheckOptions *options = refuter->options;
    if (!refute_suspects(refuter, source_cannot_explain) && options->steps & STEP_EXECUTE &&
        !refute_by_sampling(refuter, options->rounds, EXTRA_ROUNDS_FACTOR * options->rounds) &&
        !refute_by_long_runs(refuter))
        refute_suspects(refuter, source_cannot_explain);
}

static bool is_settled(const Refuter *refuter) {
    const LoweredPair *pair = refuter->trial.pair;
    const Evidence *evidence = &refuter->evidence;
    return evidence->difference ? is_refuted(pair, evidence)
                                : evidence->proof == PROOF_COMPLETE && proof_counts(pair);
}

// A difference that was replayed but excused leaves nothing to prove.
static void prove(Refuter *refuter) {
    if (refuter->options->steps & (STEP_SAME_TERMS | STEP_ABSTRACT | STEP_EXACT) &&
        !refuter->evidence.difference)
        prove_pair(refuter);
}

// Most pairs of IR are proved sooner than they could be launched. Returns whether it ended in time,
// so that more time would not help.
static bool prove_briefly(Refuter *refuter) {
    double deadline = refuter->deadline, end = clock_now() + milliseconds(FIRST_PROOF_MS);
    refuter->deadline = MIN(deadline, end);
    prove(refuter);
    refuter->deadline = deadline;
    return is_settled(refuter) || clock_now() < end - milliseconds(FIRST_PROOF_MS) / 2;
}

static bool launch(Refuter *refuter, const Launcher *launcher) {
    double now = clock_now();
    return refute_by_launches(launcher, now + percent(LAUNCH_PERCENT) * (refuter->deadline - now),
                              &refuter->evidence, refuter->result);
}

static void announce_runs(Refuter *refuter) {
    refuter_report_coverage(refuter);
    if (refuter->options->after_runs)
        refuter->options->after_runs(refuter->result);
}

static void climb_ladder(Refuter *refuter, const Launcher *launcher) {
    const CheckOptions *options = refuter->options;
    bool launches_first = launcher && witness_is_launch(options->witness);
    refuter->skips_doubts =
        launcher && refuter->trial.pair->target->is_machine_code &&
        options->launches == LAUNCH_FULLY &&
        launcher_applies(launcher, refuter->trial.pair->source, &refuter->evidence);
    if ((launches_first ? launch(refuter, launcher) : refute_by_given_witness(refuter)) ||
        (options->steps & STEP_EXECUTE && refute_by_sampling(refuter, 0, options->rounds)))
        return;
    refuter->skips_doubts = false;
    announce_runs(refuter);
    bool is_tried = false;
    if (launcher && !launches_first &&
        launcher_applies(launcher, refuter->trial.pair->source, &refuter->evidence)) {
        is_tried = !launcher_goes_first(launcher) && prove_briefly(refuter);
        if (is_settled(refuter) || launch(refuter, launcher))
            return;
        announce_runs(refuter);
    }
    if (!is_tried)
        prove(refuter);
    // Bounds hide what takes more trips or lanes, which runs can still find.
    if (!is_settled(refuter) && options->steps & (STEP_ABSTRACT | STEP_EXACT))
        refute_at_length(refuter);
}

void check_programs(const LoweredPair *pair, const Launcher *launcher, const CheckOptions *options,
                    CheckResult *result) {
    double start = clock_now();
    g_auto(Refuter) refuter = refuter_begin(pair, options, result, start + options->timeout);
    climb_ladder(&refuter, launcher);
    refuter_report_coverage(&refuter);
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
    LowerOptions lowering = {.wave_size = wave_size,
                             .cpu = options->cpu,
                             .undef_inputs = options->undef_inputs,
                             .doubts_callees = options->checks_one_function};
    if (lower_pair(interface, source, target, &lowering, &pair, &problem)) {
        g_auto(IrLauncher) launcher = ir_launcher(source, target, options, lowering);
        check_programs(&pair, options->undef_inputs ? NULL : &launcher.launcher, options, result);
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

// Keeps the worse of the two in `result`, with the runs of both.
static void keep_worse(CheckResult *result, CheckResult *other) {
    if (severity(other->verdict) > severity(result->verdict)) {
        CheckResult first = *result;
        *result = *other;
        *other = first;
    }
    result->runs += other->runs;
}

static bool check_each_wave_size(LLVMValueRef source, LLVMValueRef target,
                                 const CheckOptions *options, CheckResult *result, GError **error) {
    double start = clock_now();
    unsigned fixed = lower_pair_wave_size(source, target, options->cpu);
    fixed = options->wave_size && fixed != 1 ? options->wave_size : fixed;
    bool matters;
    if (!check_at_wave_size(source, target, fixed ? fixed : 64, options, result, &matters, error))
        return false;
    if (fixed || !matters || result->verdict == VERDICT_WRONG)
        return true;
    CheckOptions rest = *options;
    rest.timeout -= clock_now() - start;
    g_auto(CheckResult) other = {0};
    if (!check_at_wave_size(source, target, 32, &rest, &other, &matters, error))
        return false;
    keep_worse(result, &other);
    return true;
}

// Reshaped loops count their trips otherwise.
static bool is_proof_of_given(const Restated *restated, Verdict verdict) {
    return verdict == VERDICT_PROVED || (verdict == VERDICT_BOUNDED && !restated->reshapes_loops);
}

// Only following calls keeps every undefined run of the source undefined.
static bool refute_through_calls(const Restating *task, CheckResult *result) {
    g_auto(Restated) restated = {0};
    g_auto(CheckResult) other = {0};
    if (!restate_calls(task, false, &restated) || !restated.follows_calls ||
        !check_each_wave_size(restated.source.function, restated.target.function, task->options,
                              &other, NULL) ||
        other.verdict != VERDICT_WRONG)
        return false;
    keep_worse(result, &other);
    return true;
}

// A restated pair is tried first, and the given one gets the time that is left.
static bool check_with_restating(LLVMValueRef source, LLVMValueRef target,
                                 const CheckOptions *options, CheckResult *result, GError **error) {
    double deadline = clock_now() + options->timeout;
    Following following = options->follows_internal_callees ? FOLLOW_INTERNAL : FOLLOW_CHANGED;
    CheckOptions own = *options;
    Restating task = {source, target, following, &own};
    g_auto(Restated) restated = {0};
    g_auto(CheckResult) first = {.verdict = VERDICT_UNSUPPORTED};
    if (options->steps & (STEP_SAME_TERMS | STEP_ABSTRACT | STEP_EXACT) && !options->witness &&
        restate(&task, &restated)) {
        own.timeout = MAX(deadline - clock_now(), 0) *
                      (following == FOLLOW_INTERNAL ? 1 : percent(RESTATED_PERCENT));
        check_each_wave_size(restated.source.function, restated.target.function, &own, &first,
                             NULL);
    }
    if (is_proof_of_given(&restated, first.verdict)) {
        check_result_clear(result);
        *result = first;
        first = (CheckResult){0};
        return true;
    }
    own.timeout = MAX(deadline - clock_now(), 0);
    if ((first.verdict == VERDICT_WRONG || first.verdict == VERDICT_UNSUPPORTED) &&
        refute_through_calls(&task, result))
        return true;
    own.timeout = MAX(deadline - clock_now(), 0);
    if (following == FOLLOW_INTERNAL)
        check_result_set(result, VERDICT_UNKNOWN, "no proof together with its callees");
    else if (!check_each_wave_size(source, target, &own, result, error))
        return false;
    // It says what is in the way once calls, locals and the shapes of loops are not.
    if (result->verdict == VERDICT_UNKNOWN && first.verdict == VERDICT_UNKNOWN)
        check_result_set(result, VERDICT_UNKNOWN, "%s", first.reason);
    return true;
}

static bool may_take_undef(LLVMValueRef function) {
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
        if (!argument_has_attribute(it, "noundef"))
            return true;
    return false;
}

// Only a witness counts: no verdict promises a proof for undef inputs.
static void try_undef_inputs(LLVMValueRef source, LLVMValueRef target, CheckOptions options,
                             CheckResult *result) {
    options.undef_inputs = true;
    options.after_runs = NULL;
    options.witness_is_users = false;
    options.rounds = MIN(options.rounds, UNDEF_ROUNDS);
    if (!witness_has_undef(options.witness)) {
        options.effort = UNDEF_EFFORT;
        options.timeout = MIN(options.timeout, milliseconds(UNDEF_MS));
    }
    g_auto(CheckResult) other = {0};
    if (check_each_wave_size(source, target, &options, &other, NULL) &&
        other.verdict == VERDICT_WRONG)
        keep_worse(result, &other);
}

static bool check_bodies(LLVMValueRef source, LLVMValueRef target, const CheckOptions *options,
                         CheckResult *result, GError **error) {
    double start = clock_now();
    bool tries_undef = may_take_undef(source) && options->steps & STEP_EXECUTE &&
                       (options->undef_inputs || witness_has_undef(options->witness));
    CheckOptions own = *options;
    own.undef_inputs = false;
    own.timeout -=
        tries_undef ? MIN(milliseconds(UNDEF_MS), percent(UNDEF_PERCENT) * own.timeout) : 0;
    if (!check_with_restating(source, target, &own, result, error))
        return false;
    if (tries_undef && result->verdict != VERDICT_WRONG) {
        own.timeout = options->timeout - (clock_now() - start);
        try_undef_inputs(source, target, own, result);
    }
    return true;
}

bool check_functions(LLVMValueRef source, LLVMValueRef target, const CheckOptions *options,
                     CheckResult *result, GError **error) {
    double start = clock_now();
    if (options->steps & STEP_SAME_TEXT && !options->follows_internal_callees &&
        same_function(source, target)) {
        check_result_set(result, VERDICT_PROVED, "the same text");
    } else {
        g_auto(Restated) plain = restate_unwinding(source, target);
        if (!check_bodies(plain.source.function, plain.target.function, options, result, error))
            return false;
    }
    result->seconds = clock_now() - start;
    return true;
}
