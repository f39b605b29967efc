// Changes of a function's type, which LLVM allows only by making a new function.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

static inline LLVMTypeRef function_result_type(LLVMValueRef function) {
    return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

// Moves the body of a function that nothing calls into a new one, and deletes it. `added` is the
// type of a last parameter, or NULL. The caller mends the returns.
LLVMValueRef function_retype(LLVMValueRef old, LLVMTypeRef result, LLVMTypeRef added,
                             bool drops_unused);
// Replaces the function by a declaration.
void function_drop_body(LLVMValueRef function);
