// Pairs the functions that two modules define.
#pragma once

#include "core/support/vec.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

typedef struct {
    char *name;                  // the source's, else the target's; a number if it has none
    char *new_name;              // the target's, if it is another
    LLVMValueRef source, target; // one is NULL if the function was added or removed
} FunctionPair;

typedef VEC(FunctionPair) FunctionPairs;

// Each definition, as a source with no target.
FunctionPairs match_definitions(LLVMModuleRef module);
// By name. Of the rest, a function is taken as renamed if its text is the same, or if it is the
// only one left on each side and has the same type.
FunctionPairs match_modules(LLVMModuleRef before, LLVMModuleRef after);
// @src with @tgt, @src1 with @tgt1, and so on. Empty if there is no such pair.
FunctionPairs match_src_tgt(LLVMModuleRef module);
// The text of the module with one function of each such pair, under the source's name.
char *match_one_side(LLVMModuleRef module, bool targets);
void match_clear(FunctionPairs *pairs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FunctionPairs, match_clear)

// Whether its linkage lets a compiler delete it once nothing uses it.
bool function_is_discardable(LLVMValueRef function);
