// The object that a pointer is based on: its bounds, its alignment and its life.
#pragma once

#include "core/lower/values/values.h"

bool may_be_wild(Lowering *l, LLVMValueRef pointer);
Reg widen_address(Lowering *l, Reg address, WaveType type);
Reg flat_address(Lowering *l, Scalar pointer);
// The object itself, or for a wild pointer the one at the flat address.
Reg resolve_object(Lowering *l, LLVMValueRef pointer, Reg object, Reg address);
Reg object_size(Lowering *l, LLVMValueRef pointer, Reg object);
// Whether `bytes` (64 bits) from the flat address do not all lie in the object.
Reg is_outside(Lowering *l, LLVMValueRef pointer, Reg object, Reg address, Reg bytes);
Reg is_not_dereferenceable(Lowering *l, LLVMValueRef handle, Scalar pointer, Reg bytes);
Reg is_misaligned(Lowering *l, LLVMValueRef pointer, Reg address, uint64_t alignment);
Reg is_local_object(Lowering *l, LLVMValueRef pointer, Reg object);
// Whether the object is a local outside its lifetime.
Reg is_dead_local(Lowering *l, LLVMValueRef pointer, Reg object);
Reg is_freed(Lowering *l, LLVMValueRef pointer, Reg object);
// For pointers that come from outside, in an address space that is narrower than the flat one.
void exclude_oversized_objects(Lowering *l, LLVMValueRef pointer, Scalars scalars);
// Under null_pointer_is_valid, sends a pointer of no object to one that stands for what is at null.
void redirect_null(Lowering *l, Reg *object, Reg *address);
// Whether it may be based on a null at which there may be memory.
bool is_valid_null(Lowering *l, LLVMValueRef pointer);
