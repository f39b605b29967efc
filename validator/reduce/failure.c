#include "validator/reduce/failure.h"

#include "validator/hazard/timing_hazard.h"
#include "validator/reduce/crash.h"

// No proof is needed that the linked LLVM is right, only that this failure is not its own.
static const double solver_seconds = 1;

bool witness_shows_overwrite(const json_t *witness) {
    return json_is_true(json_object_get(json_object_get(witness, "difference"), "sgpr_overwrite"));
}

bool failure_recurs(const TrialResult *wanted, const TrialResult *trial) {
    if (trial->fault != wanted->fault)
        return false;
    if (wanted->fault == FAULT_HAZARD)
        return !g_strcmp0(hazard_rule(wanted->result.hazards), hazard_rule(trial->result.hazards));
    if (wanted->fault != FAULT_CRASH && wanted->fault != FAULT_INVALID_IR)
        return !witness_shows_overwrite(wanted->result.witness) ||
               witness_shows_overwrite(trial->result.witness);
    g_autofree char *wanted_key = crash_key(wanted->message), *key = crash_key(trial->message);
    return g_str_equal(wanted_key, key);
}

void failure_retry_crash(const char *text, const Subject *subject, TrialResult *trial) {
    g_autofree char *opt = toolchain_bundled("opt"), *llc = toolchain_bundled("llc");
    g_autoptr(Sandbox) sandbox = sandbox_new();
    Subject fresh = *subject;
    fresh.toolchain.opt = fresh.toolchain.opt ? fresh.toolchain.opt : opt;
    fresh.toolchain.llc = fresh.toolchain.llc ? fresh.toolchain.llc : llc;
    for (unsigned i = 1; i < CRASH_TRIES && trial->fault == FAULT_NONE; i++) {
        g_auto(TrialResult) again = {0};
        sandbox_try(sandbox, text, NULL, &fresh, &again);
        if (again.fault != FAULT_CRASH)
            continue;
        trial_result_clear(trial);
        *trial = again;
        again = (TrialResult){0};
    }
}

Baseline baseline_of(const TrialResult *failure, const TrialResult *trial) {
    return trial->fault == FAULT_NONE       ? BASELINE_RIGHT
           : failure_recurs(failure, trial) ? BASELINE_FAILS
                                            : BASELINE_OTHER;
}

Baseline failure_baseline(Sandbox *linked, const char *text, const Subject *subject,
                          const TrialResult *failure) {
    if (!subject_is_external(subject))
        return BASELINE_FAILS;
    Subject stock = *subject;
    stock.toolchain.opt = stock.toolchain.llc = NULL;
    stock.check.witness = failure->result.witness;
    stock.check.terse = true;
    stock.check.timeout = MIN(stock.check.timeout, solver_seconds);
    g_auto(TrialResult) trial = {0};
    sandbox_try(linked, text, NULL, &stock, &trial);
    if (failure->fault == FAULT_CRASH)
        failure_retry_crash(text, &stock, &trial);
    return baseline_of(failure, &trial);
}
