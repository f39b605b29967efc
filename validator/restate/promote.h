// Turns the locals whose address is never seen into values.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// The function must have no unreachable block. It may come out defined where it was not, unless
// `exactly`.
void promote_locals(LLVMValueRef function, bool exactly);
