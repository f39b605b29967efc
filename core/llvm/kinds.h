// Attributes and metadata by name.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

static inline unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

// `value` gives the context.
static inline unsigned metadata_kind(LLVMValueRef value, const char *name) {
    return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), name, strlen(name));
}

static inline bool argument_has_attribute(LLVMValueRef argument, const char *name) {
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != argument)
        index++;
    return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}
