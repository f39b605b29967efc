// Undoes amdgpu-lower-module-lds for a kernel that calls no function: the fields of its LDS struct
// become the source's variables again.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether only the target has such a struct.
bool packs_lds_variables(LLVMValueRef source, LLVMValueRef target);
// The target may become less defined, since an access can no longer leave its field.
void unpack_lds_variables(LLVMValueRef source, LLVMValueRef target);
