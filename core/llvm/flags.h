// The flags that can make an instruction's result poison, or give it latitude, as one set of bits.
#pragma once

#include "core/llvm/inspect.h"

// Fewer bits never promise more.
static inline unsigned instruction_flags(LLVMValueRef instruction) {
    return flags_of(instruction, LLVMGetInstructionOpcode(instruction));
}

// The C API cannot clear a fast-math flag, so this may replace the instruction. Returns the one
// that stands there now. A call must have no operand bundles.
LLVMValueRef instruction_set_flags(LLVMValueRef instruction, unsigned flags);

// The nnan and ninf of a call, if it has an argument that could break them.
unsigned flags_on_arguments(LLVMValueRef call);
