// Locals that are only loaded and stored whole, turned into SSA values.
#pragma once

#include "core/llvm/cfg.h"

// An alloca in the entry block.
LLVMValueRef variable_new(LLVMValueRef function, LLVMTypeRef type);
// Each user of each must be a load or a store of its own type. They start as undef.
void variables_promote(LLVMValueRef function, const ValueList *variables);
