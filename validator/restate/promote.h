// Turns the locals that a function only loads, stores, fills and copies at constant places into
// values.
#pragma once

#include <llvm-c/Target.h>
#include <stdbool.h>

typedef enum {
    PROMOTE_EXACTLY,         // the function means the same afterwards
    PROMOTE_WITH_PROVENANCE, // it may become more defined
    // Bytes that are copied through a local may also lose their provenance. A target could then
    // store any pointer with that address.
    PROMOTE_FREELY,
} Promotion;

// The function must have no unreachable blocks.
void promote_locals(LLVMValueRef function, Promotion promotion);

// Whether the type may have a pointer among those bytes.
bool holds_pointer(LLVMTargetDataRef layout, LLVMTypeRef type, int64_t first, int64_t end);
