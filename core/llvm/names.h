// Local values as LLVM prints them: "%sum", "%7". The caller frees the names.
#pragma once

#include <llvm-c/Core.h>

// As it is stored: no sigil, no quotes, and "" if there is none. Not a copy.
static inline const char *value_name(LLVMValueRef value) {
    size_t length;
    return LLVMGetValueName2(value, &length);
}

// Of an argument or instruction.
char *local_name(LLVMValueRef value);
char *block_name(LLVMBasicBlockRef block);
