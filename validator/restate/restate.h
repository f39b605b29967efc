// A pair that is easier to prove than the one given: callees are followed where the sides' calls
// differ, locals and loaded kernel arguments become values, and the source's loops take the
// target's shape. Its source refines the given one and its target is refined by the given one, so a
// proof carries over.
#pragma once

#include "validator/check.h"
#include "validator/machine/callees.h"

typedef enum {
    FOLLOW_CHANGED,  // the callees that the target calls less often, and its new internal ones
    FOLLOW_INTERNAL, // also all that no other module can call
} Following;

typedef struct {
    LLVMValueRef source, target;
    Following following;
    const CheckOptions *options; // for the proofs that callees keep their promises
} Restating;

typedef struct {
    WholeSource source, target;
    bool follows_calls, reshapes_loops;
} Restated;

// Only follows calls. Returns whether a proof, or else a witness, of the result is one of the given
// pair. The result must be cleared either way, here and below.
bool restate_calls(const Restating *task, bool is_for_proof, Restated *result);
// Returns whether the result is another pair, and a proof of it is one of the given pair.
bool restate(const Restating *task, Restated *result);
// The same pair, without invoke and landingpad; see core/llvm/unwinding.h. It keeps them if that
// form would hide a difference.
Restated restate_unwinding(LLVMValueRef source, LLVMValueRef target);

void restated_clear(Restated *restated);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Restated, restated_clear)
