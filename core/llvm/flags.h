// The flags that can make an instruction's result poison, or give it latitude, as one set of bits.
#pragma once

#include <llvm-c/Core.h>

// Their meaning depends on the opcode, but fewer bits never promise more.
unsigned instruction_flags(LLVMValueRef instruction);
void instruction_set_flags(LLVMValueRef instruction, unsigned flags);
