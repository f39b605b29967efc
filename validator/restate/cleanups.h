// An unwinder that finds no catch clause ends the program, and runs no cleanup first. By LangRef a
// cleanup is always entered, so a proof takes one that stops its exception for a catch-all.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether more invokes of the target reach such a cleanup, where the source has a catch-all.
bool may_lose_catch_all(LLVMValueRef source, LLVMValueRef target);
