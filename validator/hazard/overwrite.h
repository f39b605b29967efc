// Builds the function that an overwritten SGPR would turn the original into.
#pragma once

#include "validator/hazard/candidates.h"

typedef enum {
    OVERWRITE_ALWAYS,
    OVERWRITE_IF_PARTED, // only when lanes of the wave go toward the dead block
} OverwriteWhen;

// A copy in the same module that may use cross-lane operations. `copies` may be NULL.
LLVMValueRef convergent_copy_new(LLVMValueRef function, GHashTable *copies);

// Such a copy in which lanes read any value where they would read an
// overwritten register. Free it with overwritten_copy_free().
LLVMValueRef overwritten_copy_new(const Uniformity *uniformity, const Candidate *candidates,
                                  unsigned count, OverwriteWhen when);
// The same, but it is these uses that read any value.
LLVMValueRef overwritten_uses_new(LLVMValueRef function, const UseList *uses);
void overwritten_copy_free(LLVMValueRef copy);
