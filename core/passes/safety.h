// When an instruction may run where it did not, or in another order.
#pragma once

#include "core/llvm/effects.h"

// Whether it is defined for all operands and has no effect, once prepare_speculation() has run.
bool can_speculate(LLVMValueRef instruction);
// Drops the attributes and metadata that would make a wrong value undefined behaviour.
void prepare_speculation(LLVMValueRef instruction);

// Whether it may run later or not at all, if no write to what it reads comes between.
bool can_delay(LLVMValueRef instruction);

bool cannot_be_poison(LLVMValueRef value);
