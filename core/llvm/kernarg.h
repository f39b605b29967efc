// Where an AMDGPU kernel's arguments lie; AMDGPUUsage, "Kernel Argument Processing".
#pragma once

#include <llvm-c/Target.h>
#include <stdint.h>

// 0 if the module is not for amdhsa.
unsigned code_object_version(LLVMValueRef function);

// The type that a byref argument points at, or NULL.
LLVMTypeRef referenced_type(LLVMValueRef function, unsigned argument);
uint64_t kernarg_alignment(LLVMValueRef kernel, unsigned argument, LLVMTargetDataRef layout);
// Returns its offset, given the `end` of the argument before it, and moves that past it.
uint64_t kernarg_place(LLVMValueRef kernel, unsigned argument, LLVMTargetDataRef layout,
                       uint64_t *end);
// Under amdhsa, with the implicit arguments. `end` is that of the last explicit one.
uint64_t kernarg_segment_size(LLVMValueRef kernel, uint64_t end);
