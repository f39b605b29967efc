// What an instruction may do besides computing its result, and so where it may move.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether the call or its callee has this function attribute.
bool call_has_attribute(LLVMValueRef call, const char *name);
// The callee's name if the value is a direct call, else "".
const char *callee_name(LLVMValueRef value);
// Whether it is a load or store that is neither volatile nor atomic.
bool is_plain_access(LLVMValueRef value);

bool effects_may_read(LLVMValueRef instruction);
// Volatile and atomic loads count as writes: nothing may be reordered with them.
bool effects_may_write(LLVMValueRef instruction);
// Whether it may throw or never return, so that what follows it need not run.
bool effects_may_stop(LLVMValueRef instruction);
bool effects_convergent(LLVMValueRef instruction);

// Whether it can go once its result is unused.
bool effects_allow_removal(LLVMValueRef instruction);
