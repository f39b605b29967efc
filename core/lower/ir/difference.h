// What the table forbids among the changes between two declarations of one global.
#pragma once

#include "core/lower/ir/table.h"

// Whether the promise that only the target makes at that index is known to hold.
typedef bool PromiseChecker(void *context, LLVMAttributeRef attribute, LLVMAttributeIndex index);

// These give a clause such as "only the target has sret on argument 0", or NULL if all is
// allowed. The caller frees it.

// With `has_body` an attribute that has a model is left to that. The functions have one type.
char *attribute_difference(LLVMValueRef source, LLVMValueRef target, bool has_body,
                           PromiseChecker *holds, void *context);
char *metadata_difference(LLVMValueRef source, LLVMValueRef target);

static inline bool may_be_aligned_more(LLVMValueRef global) {
    const char *section = LLVMGetSection(global);
    return is_defined_as(global, ROW_EXACT) && !(section && *section && LLVMGetAlignment(global));
}
