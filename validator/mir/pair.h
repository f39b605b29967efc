// What a check of MIR against MIR has beside its runs.
#pragma once

#include "validator/machine/subject.h"

// Whether the function, and any that it may call, has the same text in both.
bool mir_pair_is_same(const Assembly *before, const Assembly *after, const char *function);

// A promise of `before` that has no model and that `after` may rightly have relied on, or NULL.
// `after` may be assembly.
const char *mir_pair_open_promise(const Assembly *before, const Assembly *after,
                                  const char *function);

// `stub` has its `reference`. Fails with ERROR_UNSUPPORTED.
bool mir_pair_prove(const WholeSource *stub, const GcnFunction *target, const CheckOptions *options,
                    CheckResult *result, GError **error);
