// What can be seen of a compiler that has no coverage counters: the rewrites that it made, the
// shapes that it made them in, and the instructions that it chose.
#pragma once

#include "core/support/vec.h"

#include <llvm-c/Core.h>

// Indices below FEATURE_SPACE, which may repeat.
typedef IndexVec Features;

// The functions must share an LLVMContext.
void features_of_rewrite(LLVMValueRef source, LLVMValueRef target, Features *features);
// Of its cycles and, on amdgcn, its divergent branches.
void features_of_shape(LLVMValueRef function, Features *features);
void features_of_assembly(const char *assembly, const char *function, Features *features);
