// What a check of MIR against MIR has beside its runs.
#pragma once

#include "validator/machine/pair.h"

// Both are read with the globals and signatures of `before`, so `after` must have the same, unless
// it is assembly. Fails with ERROR_UNSUPPORTED.
bool mir_pair_is_comparable(const Assembly *before, const Assembly *after, GError **error);

// Whether the function, and any that it may call, has the same text in both.
bool mir_pair_is_same(const Assembly *before, const Assembly *after, const char *function);

// A promise of `before` that has no model and that `after` may rightly have relied on, or NULL.
// `after` may be assembly.
const char *mir_pair_open_promise(const Assembly *before, const Assembly *after,
                                  const char *function);

// Whether the stack objects of `source`, which is MIR, may have other addresses in `target`.
bool mir_pair_moves_objects(const GcnFunction *source, const GcnFunction *target);

// What a proof about the instructions would overlook, or NULL.
const char *mir_pair_obstacle(const Assembly *before, const Assembly *after,
                              const GcnFunction *source, const GcnFunction *target);

// `stub` has its `reference`. Fails with ERROR_UNSUPPORTED.
bool mir_pair_prove(const WholeSource *stub, const GcnFunction *target, const CheckOptions *options,
                    CheckResult *result, GError **error);
