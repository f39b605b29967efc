// Looks for counterexamples by running whole launches, for IR and machine code alike.
#pragma once

#include "validator/check.h"
#include "validator/decide.h"

// Lowers the pair again, as launches need it.
struct Launcher {
    bool (*lower)(const Launcher *launcher, WaveInterface *interface, LoweredPair *pair);
    LLVMValueRef source, target; // the second is NULL for machine code
    const CheckOptions *options;
};

// Whether launches may show what lone waves cannot: for a kernel, for barriers and atomics, and for
// floats under a licence.
bool launcher_applies(const Launcher *launcher, const WaveProgram *source,
                      const Evidence *evidence);

// Whether launches must come before a proof. A load that the target adds may race with what another
// work-item stores there, even if that is the same value, and a proof does not see that.
bool launcher_goes_first(const Launcher *launcher);

// Tries the given witness if that is a launch, and then searches if the options allow runs. Returns
// whether it found a witness that counts.
bool refute_by_launches(const Launcher *launcher, double deadline, Evidence *evidence,
                        CheckResult *result);
