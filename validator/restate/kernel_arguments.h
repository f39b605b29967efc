// Undoes amdgpu-lower-kernel-arguments: a load of an argument from the kernarg segment becomes that
// argument.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether it is an amdhsa kernel that starts by asking for its kernarg segment.
bool loads_own_arguments(LLVMValueRef function);
// The kernel may become less defined. A use of the segment that is not understood stays.
void read_arguments_directly(LLVMValueRef kernel);
