// The functions that LLVM knows by name, and may fold, move or replace.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// May say so of a few that LLVM does not know.
bool is_library_function(const char *name, bool is_amdgcn);

// A declaration of that name and type, with the attributes that the linked LLVM knows it to have on
// the callee's target. The caller disposes of the module that it is in.
LLVMValueRef library_declaration(LLVMValueRef callee, const char *layout);
