// The flags that can make an instruction's result poison, or give it latitude, as one set of bits.
#pragma once

#include <llvm-c/Core.h>

// Their meaning depends on the opcode, but fewer bits never promise more.
unsigned instruction_flags(LLVMValueRef instruction);
// The C API cannot clear a fast-math flag, so this may replace the instruction. Returns the one
// that stands there now. A call must have no operand bundles.
LLVMValueRef instruction_set_flags(LLVMValueRef instruction, unsigned flags);
