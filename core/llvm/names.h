// Local values as LLVM prints them: "%sum", "%7". The caller frees the names.
#pragma once

#include <llvm-c/Core.h>

// Of an argument or instruction.
char *local_name(LLVMValueRef value);
char *block_name(LLVMBasicBlockRef block);
