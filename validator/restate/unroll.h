// Unrolls the source's loops as the target's are, with or without a loop for the remainder.
#pragma once

#include "validator/restate/loop_shapes.h"

bool has_unrolled_loop(const LoopShapes *own, const LoopShapes *wanted);
// Returns whether it changed the function.
bool unroll_like(LLVMValueRef source, const LoopShapes *wanted);
