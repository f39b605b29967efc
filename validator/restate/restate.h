// A pair that is easier to prove than the one given: callees are followed where the sides' calls
// differ, locals become values, and the source's loops take the target's shape. Its source refines
// the given one and its target is refined by the given one, so a proof carries over.
#pragma once

#include "validator/machine/callees.h"

typedef enum {
    FOLLOW_CHANGED,  // the callees that the target calls less often
    FOLLOW_INTERNAL, // also all that no other module can call
} Following;

typedef struct {
    WholeSource source, target;
    bool follows_calls, reshapes_loops;
    bool carries_proofs, carries_witnesses;
} Restated;

// These return false if there is nothing to do. The result must be cleared either way.
bool restate_calls(LLVMValueRef source, LLVMValueRef target, Following following, Restated *result);
bool restate(LLVMValueRef source, LLVMValueRef target, Following following, Restated *result);

void restated_clear(Restated *restated);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Restated, restated_clear)
