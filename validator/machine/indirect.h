// Turns a call through a pointer into a choice among the functions that the pointer may hold.
#pragma once

#include "core/llvm/cfg.h"

bool is_indirect_call(LLVMValueRef instruction);

// Appends the direct calls that it makes. The original stays for other pointers, if there can be
// any.
void promote_indirect_call(LLVMValueRef call, ValueList *direct);
