// Keeps in a register what a loop of the source loads and stores at one address, as licm does.
#pragma once

#include "validator/restate/loop_shapes.h"

// Whether a loop of the target carries more values and makes fewer accesses.
bool has_promoted_memory(const LoopShapes *own, const LoopShapes *wanted);
// Returns whether it changed the function.
bool promote_memory_like(LLVMValueRef source, const LoopShapes *wanted);
