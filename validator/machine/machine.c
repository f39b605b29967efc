// Checks machine code against its IR, under each launch that the text leaves possible.
#include "validator/machine/machine.h"

#include "core/llvm/inspect.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "validator/machine/subject.h"

// A shader that returns a value in an SGPR promises that it is the same in all lanes.
static bool breaks_uniform_result(const Subject *subject, const Replay *replay) {
    const Difference *difference = &replay->difference;
    if (difference->site != SITE_RESULT ||
        !subject->function->signature.results.at[difference->index].in_sgpr)
        return false;
    const WaveScalar *scalar = &subject->pair.source->results.at[difference->index];
    EACH_LANE (lane, replay->trial.lanes) {
        Concrete value = executor_scalar(replay->trial.source.executor, scalar, lane);
        if (value.poison || value.tainted || value.value != difference->source.value)
            return true;
    }
    return false;
}

// Why a difference is none that a caller could see or complain of, or NULL.
static const char *find_excuse(const Subject *subject, const CheckResult *wrong) {
    g_auto(Replay) replay = {0};
    if (!subject_replay(subject, wrong->witness, &replay))
        return NULL;
    return breaks_uniform_result(subject, &replay)
               ? "a result that differs between lanes is returned in an SGPR"
               : NULL;
}

static void check_subject(const Subject *subject, const CheckOptions *options,
                          CheckResult *result) {
    check_programs(&subject->pair, options, result);
    const char *excuse = result->verdict == VERDICT_WRONG ? find_excuse(subject, result) : NULL;
    if (!excuse)
        return;
    unsigned runs = result->runs;
    check_result_clear(result);
    check_result_set(result, VERDICT_UNKNOWN, "%s", excuse);
    result->runs = runs;
}

// The code is wrong only if it is under every launch.
static void try_other_launches(const GcnFunction *function, LLVMValueRef source,
                               const GcnLaunchVec *launches, const CheckOptions *options,
                               double deadline, CheckResult *result) {
    for (uint32_t i = 1; i < launches->count && result->verdict == VERDICT_WRONG; i++) {
        g_auto(Subject) subject = {0};
        g_auto(CheckResult) other = {0};
        CheckOptions brief = *options;
        brief.terse = true;
        brief.timeout = MAX(deadline - clock_now(), options->timeout / 10);
        if (!subject_lower(&subject, function, source, launches->at[i], NULL))
            continue;
        check_subject(&subject, &brief, &other);
        if (other.verdict == VERDICT_WRONG)
            continue;
        CheckResult first = *result;
        *result = other;
        other = first;
    }
}

static bool check_function(const GcnFunction *function, LLVMValueRef source,
                           const CheckOptions *options, CheckResult *result, GError **error) {
    double deadline = clock_now() + options->timeout;
    GcnLaunchVec launches = gcn_launches(function, options->wave_size);
    g_auto(Subject) subject = {0};
    bool lowered = subject_lower(&subject, function, source, launches.at[0], error);
    if (lowered) {
        check_subject(&subject, options, result);
        try_other_launches(function, source, &launches, options, deadline, result);
        if (result->verdict == VERDICT_WRONG)
            subject_explain(&subject, options->terse, result);
    }
    VEC_FREE(launches);
    return lowered;
}

static bool is_for_amdgcn(LLVMValueRef source, GError **error) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(source));
    return !*triple || g_str_has_prefix(triple, "amdgcn") ||
           fail_with(error, ERROR_BAD_INPUT, "the IR is for %s, but the assembly is for amdgcn",
                     triple);
}

bool check_machine(LLVMValueRef source, const Assembly *assembly, const CheckOptions *options,
                   CheckResult *result, GError **error) {
    if (!is_for_amdgcn(source, error))
        return false;
    double start = clock_now();
    g_autoptr(GError) failure = NULL;
    g_autoptr(GcnFunction) function =
        gcn_function_read(assembly, value_name(source), source, &failure);
    if (!function || !check_function(function, source, options, result, &failure)) {
        if (failure->code != ERROR_UNSUPPORTED) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        check_result_set(result, VERDICT_UNSUPPORTED, "%s", failure->message);
    } else if (result->verdict != VERDICT_WRONG) {
        g_autofree char *reason = g_steal_pointer(&result->reason);
        check_result_set(result, result->verdict, "%s; waits were not checked", reason);
    }
    result->seconds = clock_now() - start;
    return true;
}
