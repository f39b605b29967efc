// Whether two instructions may touch the same memory.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether one may write what the other reads or writes. The answer holds for the two in one
// iteration of any loop around them.
bool memory_conflict(LLVMValueRef one, LLVMValueRef other);
