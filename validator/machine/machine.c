// Checks machine code against its IR, under each launch that its file leaves possible.
#include "validator/machine/machine.h"

#include "core/llvm/inspect.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/hazard/timing_hazard.h"
#include "validator/launch/launcher.h"
#include "validator/machine/pair.h"
#include "validator/mir/pair.h"

// A shader that returns a value in an SGPR promises that it is the same in all lanes.
static bool breaks_uniform_result(const MachinePair *checked, const Replay *replay) {
    const Difference *difference = &replay->difference;
    if (difference->site != SITE_RESULT ||
        !checked->function->signature.results.at[difference->index].in_sgpr)
        return false;
    const WaveScalar *scalar = &checked->pair.source->results.at[difference->index];
    EACH_LANE (lane, replay->trial.lanes) {
        Concrete value = executor_scalar(replay->trial.source.executor, scalar, lane);
        if (value.poison || value.tainted || value.value != difference->source.value)
            return true;
    }
    return false;
}

// Why a difference is none that a caller could see or complain of, or NULL.
static const char *find_excuse(const MachinePair *checked, const CheckResult *wrong) {
    g_auto(Replay) replay = {0};
    if (!machine_pair_replay(checked, wrong->witness, &replay))
        return NULL;
    return breaks_uniform_result(checked, &replay)
               ? "a result that differs between lanes is returned in an SGPR"
               : NULL;
}

enum { PROVING_STEPS = STEPS_ALL & ~STEPS_WITHOUT_SOLVER };
static const double proof_share = 0.6; // of the time for a pair of MIR

typedef struct {
    const WholeSource *source;
    const Assembly *assembly;
    FunctionRequest request;
    CheckOptions options;
    double deadline;
} Inquiry;

static void withdraw(CheckResult *result, const char *reason) {
    CheckResult kept = {.runs = result->runs,
                        .coverage = g_steal_pointer(&result->coverage),
                        .notes = g_steal_pointer(&result->notes),
                        .witness_fault = g_steal_pointer(&result->witness_fault)};
    check_result_clear(result);
    *result = kept;
    check_result_set(result, VERDICT_UNKNOWN, "%s", reason);
}

static void replace_result(CheckResult *result, CheckResult *other) {
    check_result_clear(result);
    *result = *other;
    *other = (CheckResult){0};
}

static CheckOptions with_time_left(const Inquiry *inquiry) {
    CheckOptions options = inquiry->options;
    options.timeout = MAX(inquiry->deadline - clock_now(), options.timeout / 10);
    return options;
}

static bool has_float_arithmetic(const WaveProgram *program) {
    VEC_EACH (block, program->blocks)
        VEC_EACH (inst, block->insts)
            if (wave_ops[inst->op].properties & OP_IS_ARITHMETIC)
                return true;
    return false;
}

// A witness must not rest on a NaN that the hardware does not give. Leaves `checked` as the one
// that the result is about.
static void confirm_with_real_nans(const Inquiry *inquiry, const Launcher *launcher,
                                   MachinePair *checked, CheckResult *result) {
    g_auto(CheckResult) first = {0};
    g_auto(MachinePair) earlier = *checked;
    replace_result(&first, result);
    CheckOptions options = with_time_left(inquiry);
    options.witness = first.witness;
    if (machine_pair_lower(checked, earlier.function, inquiry->source, earlier.launch,
                           NANS_OF_HARDWARE, NULL))
        check_programs(&checked->pair, launcher, &options, result);
    if (result->verdict != VERDICT_WRONG)
        withdraw(result, "a difference rests on which NaN an instruction gives");
}

typedef struct {
    Launcher launcher;
    const WholeSource *source;
    const MachinePair *checked;
} MachineLauncher;

static bool lower_for_launch(const Launcher *launcher, WaveInterface *interface,
                             LoweredPair *pair) {
    const MachineLauncher *own = (const MachineLauncher *)launcher;
    return machine_pair_lower_for_launch(own->checked->function, own->source, own->checked->launch,
                                         interface, pair, NULL);
}

static bool check_launch(const Inquiry *inquiry, const GcnFunction *function, GcnLaunch launch,
                         MachinePair *checked, CheckResult *result, GError **error) {
    CheckOptions options = with_time_left(inquiry);
    NanModel nans = options.steps & PROVING_STEPS ? NANS_OF_LANGREF
                    : options.witness             ? NANS_OF_HARDWARE
                                                  : NANS_CANONICAL;
    if (!machine_pair_lower(checked, function, inquiry->source, launch, nans, error))
        return false;
    bool needs_confirming = nans != NANS_OF_HARDWARE && has_float_arithmetic(checked->pair.target);
    options.terse |= needs_confirming;
    MachineLauncher launcher = {
        {lower_for_launch, inquiry->source->function, NULL, &inquiry->options},
        inquiry->source,
        checked};
    check_programs(&checked->pair, &launcher.launcher, &options, result);
    if (result->verdict == VERDICT_WRONG && needs_confirming && !witness_is_launch(result->witness))
        confirm_with_real_nans(inquiry, &launcher.launcher, checked, result);
    // With few lanes, a cross-lane operation may leave the source undefined in all that is proved.
    if (result->verdict == VERDICT_BOUNDED && !result->runs && options.steps & STEP_EXECUTE &&
        checked->pair.source->crosses_lanes)
        withdraw(result, "nothing was compared, since no run of the source was defined");
    const char *excuse = result->verdict == VERDICT_WRONG ? find_excuse(checked, result) : NULL;
    if (excuse)
        withdraw(result, excuse);
    return true;
}

// The code is wrong only if it is under every launch that it may expect. Sets `launch` to the one
// that the result is about.
static bool check_guesses(const Inquiry *inquiry, const GcnFunction *function, GcnLaunch *launch,
                          CheckResult *result, GError **error) {
    GcnLaunchVec launches = gcn_launches(function);
    g_auto(MachinePair) first = {0};
    bool lowered = check_launch(inquiry, function, *launch = launches.at[0], &first, result, error);
    Inquiry brief = *inquiry;
    brief.options.terse = true;
    for (uint32_t i = 1; lowered && i < launches.count && result->verdict == VERDICT_WRONG; i++) {
        g_auto(MachinePair) checked = {0};
        g_auto(CheckResult) other = {0};
        if (check_launch(&brief, function, launches.at[i], &checked, &other, NULL) &&
            other.verdict != VERDICT_WRONG) {
            replace_result(result, &other);
            *launch = launches.at[i];
        }
    }
    if (lowered && result->verdict == VERDICT_WRONG && !inquiry->request.as_written)
        machine_pair_explain(&first, inquiry->options.terse, result);
    VEC_FREE(launches);
    return lowered;
}

static Inquiry with_runs_only(Inquiry inquiry) {
    inquiry.options.steps &= STEPS_WITHOUT_SOLVER;
    inquiry.options.launches = MIN(inquiry.options.launches, LAUNCH_BRIEFLY);
    return inquiry;
}

// Checks another start that the code must also be right for.
static void check_variation(Inquiry inquiry, const GcnFunction *function, GcnLaunch launch,
                            const char *condition, CheckResult *result) {
    inquiry.options.launches = MIN(inquiry.options.launches, LAUNCH_BRIEFLY);
    inquiry.options.after_runs = NULL;
    g_auto(MachinePair) checked = {0};
    g_autoptr(GError) error = NULL;
    if (!check_launch(&inquiry, function, launch, &checked, result, &error))
        check_result_set(result, VERDICT_UNKNOWN, "%s", error->message);
    if (result->verdict == VERDICT_WRONG)
        machine_pair_explain(&checked, inquiry.options.terse, result);
    g_autofree char *reason = g_steal_pointer(&result->reason);
    check_result_set(result, result->verdict, "%s, %s", reason, condition);
}

static void check_without_preloading(Inquiry inquiry, CheckResult *result) {
    static const char condition[] = "if the firmware does not preload arguments";
    inquiry.request.without_preloading = true;
    g_autoptr(GError) error = NULL;
    g_autoptr(GcnFunction) whole =
        gcn_function_read(inquiry.assembly, inquiry.request, inquiry.source->function, &error);
    if (!whole) {
        check_result_set(result, VERDICT_UNKNOWN, "%s, %s", error->message, condition);
        return;
    }
    GcnLaunchVec launches = gcn_launches(whole);
    check_variation(inquiry, whole, launches.at[0], condition, result);
    VEC_FREE(launches);
}

static bool check_function(const Inquiry *inquiry, CheckResult *result, GError **error) {
    FunctionRequest request = inquiry->request;
    g_autoptr(GcnFunction) function =
        gcn_function_read(inquiry->assembly, request, inquiry->source->function, error);
    if (!function)
        return false;
    // It goes first, since a proof may take all the time.
    g_auto(CheckResult) unloaded = {0};
    bool has_two_entries = gcn_settings(function)->preload_length > 0 && function->code->object;
    if (has_two_entries)
        check_without_preloading(with_runs_only(*inquiry), &unloaded);
    Inquiry usual = unloaded.verdict == VERDICT_WRONG ? with_runs_only(*inquiry) : *inquiry;
    GcnLaunch launch;
    if (!check_guesses(&usual, function, &launch, result, error))
        return false;
    if (result->verdict != VERDICT_WRONG && unloaded.verdict == VERDICT_WRONG) {
        replace_result(result, &unloaded);
    } else if (result->verdict == VERDICT_BOUNDED && has_two_entries) {
        g_auto(CheckResult) proof = {0};
        check_without_preloading(*inquiry, &proof);
        if (proof.verdict != VERDICT_BOUNDED)
            replace_result(result, &proof);
    }
    if (result->verdict == VERDICT_WRONG || request.as_written)
        return true;
    if (function->signature.convention == CONVENTION_FUNCTION &&
        gcn_settings(function)->scratch_bytes) {
        launch.stack_pointer = CARRYING_STACK_POINTER;
        g_auto(CheckResult) moved = {0};
        check_variation(with_runs_only(*inquiry), function, launch,
                        "if the frame starts just below 64 KiB", &moved);
        if (moved.verdict == VERDICT_WRONG)
            replace_result(result, &moved);
    }
    return true;
}

// Assembling would double what it costs a fuzzer to compare by execution. So a caller that wants
// only that gets a first look at the text, which counts if it shows nothing.
static bool passes_first_look(Inquiry inquiry, CheckResult *result) {
    const CheckOptions *options = &inquiry.options;
    if (!assembly_is_only_text(inquiry.assembly) || !options->terse || options->witness ||
        options->steps & PROVING_STEPS)
        return false;
    inquiry.request.as_written = true;
    if (check_function(&inquiry, result, NULL) && result->verdict == VERDICT_UNKNOWN)
        return true;
    check_result_clear(result);
    return false;
}

static bool is_for_amdgcn(LLVMValueRef source, GError **error) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(source));
    return !*triple || g_str_has_prefix(triple, "amdgcn") ||
           fail_with(error, ERROR_BAD_INPUT, "the IR is for %s, but the assembly is for amdgcn",
                     triple);
}

// Returns whether that settles it: brief runs, which guard the prover, and then the proof.
static bool prove_mir(const Inquiry *inquiry, CheckResult *result, CheckResult *proof,
                      GError **error) {
    Inquiry brief = *inquiry;
    brief.options.steps &= STEP_EXECUTE;
    brief.options.launches = MIN(brief.options.launches, LAUNCH_BRIEFLY);
    if (!check_function(&brief, result, error) || result->verdict == VERDICT_WRONG)
        return true;
    g_autoptr(GcnFunction) target =
        gcn_function_read(inquiry->assembly, inquiry->request, inquiry->source->function, NULL);
    CheckOptions options = with_time_left(inquiry);
    options.timeout *= proof_share;
    const char *obstacle =
        target ? mir_pair_obstacle(assembly_reference(inquiry->assembly), inquiry->assembly,
                                   inquiry->source->reference, target)
               : NULL;
    if (obstacle)
        check_result_set(proof, VERDICT_UNKNOWN,
                         "no proof, since %s, and no difference in the runs", obstacle);
    if (!target || obstacle || !mir_pair_prove(inquiry->source, target, &options, proof, NULL) ||
        proof->verdict != VERDICT_PROVED)
        return false;
    check_result_set(result, VERDICT_PROVED, "%s", proof->reason);
    return true;
}

static const char *find_open_promise(const Inquiry *inquiry) {
    g_autoptr(GcnFunction) target =
        gcn_function_read(inquiry->assembly, inquiry->request, inquiry->source->function, NULL);
    if (target && mir_pair_moves_objects(inquiry->source->reference, target))
        return "where the stack objects lie";
    return mir_pair_open_promise(assembly_reference(inquiry->assembly), inquiry->assembly,
                                 inquiry->request.name);
}

static bool check_against_mir(Inquiry inquiry, CheckResult *result, GError **error) {
    g_auto(CheckResult) proof = {0};
    g_autoptr(GError) failure = NULL;
    if (!assembly_mir(inquiry.assembly) || !(inquiry.options.steps & PROVING_STEPS) ||
        !prove_mir(&inquiry, result, &proof, &failure)) {
        check_result_clear(result);
        inquiry.options.steps &= STEP_EXECUTE;
        check_function(&inquiry, result, &failure);
    }
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    const char *promise = result->verdict == VERDICT_WRONG ? find_open_promise(&inquiry) : NULL;
    g_autofree char *excuse =
        promise ? g_strdup_printf("%s, but that may rest on %s, which only the IR can settle",
                                  result->reason, promise)
                : NULL;
    if (excuse)
        withdraw(result, excuse);
    else if (result->verdict == VERDICT_UNKNOWN &&
             g_str_equal(result->reason, "no proof was tried") &&
             (proof.reason || !assembly_mir(inquiry.assembly)))
        check_result_set(result, VERDICT_UNKNOWN, "%s",
                         proof.reason ? proof.reason : "machine code is only run against MIR");
    return true;
}

// The solver takes the source to be IR, so two machine codes are only run.
static bool check_against_code(Inquiry inquiry, CheckResult *result, GError **error) {
    WholeSource stub = *inquiry.source;
    const Assembly *before = assembly_reference(inquiry.assembly);
    if (assembly_mir(before) && !mir_pair_is_comparable(before, inquiry.assembly, error))
        return false;
    if (assembly_mir(before) && inquiry.options.steps & STEP_SAME_TEXT &&
        mir_pair_is_same(before, inquiry.assembly, inquiry.request.name)) {
        check_result_set(result, VERDICT_PROVED, "the same text");
        return true;
    }
    if (!is_kernel(stub.function) && !assembly_mir(before))
        return fail_with(error, ERROR_UNSUPPORTED,
                         "a function whose arguments no metadata lists; give its IR");
    g_autoptr(GcnFunction) reference = gcn_function_read(assembly_reference(inquiry.assembly),
                                                         inquiry.request, stub.function, error);
    stub.reference = reference;
    inquiry.source = &stub;
    if (reference && assembly_mir(before))
        return check_against_mir(inquiry, result, error);
    inquiry.options.steps &= STEP_EXECUTE;
    if (!reference || !check_function(&inquiry, result, error))
        return false;
    g_autofree char *reason = g_steal_pointer(&result->reason);
    check_result_set(result, result->verdict,
                     result->verdict == VERDICT_WRONG
                         ? "%s; only the IR can say whether it allows both"
                         : "%s, and machine code is only run against machine code",
                     reason);
    return true;
}

static bool check_either(const Inquiry *inquiry, CheckResult *result, GError **error) {
    return assembly_reference(inquiry->assembly)
               ? check_against_code(*inquiry, result, error)
               : passes_first_look(*inquiry, result) || check_function(inquiry, result, error);
}

bool check_machine(LLVMValueRef source, const Assembly *assembly, const CheckOptions *options,
                   CheckResult *result, GError **error) {
    if (!is_for_amdgcn(source, error))
        return false;
    double start = clock_now();
    g_autoptr(GError) failure = NULL;
    g_auto(WholeSource) whole = whole_source(source);
    whole.may_fuse =
        options->llc_args && g_regex_match_simple("fp-contract[= ]+fast", options->llc_args, 0, 0);
    Inquiry inquiry = {&whole,
                       assembly,
                       {value_name(source), .wave_size = options->wave_size},
                       *options,
                       start + options->timeout};
    g_auto(CheckResult) timing = {0};
    if (!options->skips_timing && !assembly_mir(assembly))
        hazard_check_timing(assembly, inquiry.request.name,
                            assembly_reference(assembly) ? NULL : whole.function, options, &timing);
    if (timing.verdict == VERDICT_HAZARD) {
        replace_result(result, &timing);
    } else if (!check_either(&inquiry, result, &failure)) {
        if (failure->code != ERROR_UNSUPPORTED) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", failure->message);
    }
    hazard_qualify(result, &timing);
    result->seconds = clock_now() - start;
    return true;
}
