// Rewrites of a vectorised target that keep its meaning exactly, and give it values that the scalar
// loop has too.
#pragma once

#include "validator/restate/loop_shapes.h"

// Whether it has the form of LLVM's vectoriser: it counts to a trip count less its remainder.
bool is_vector_loop(const LoopShape *loop);
bool has_vector_loop(LLVMValueRef function);
// After each such loop, its counter stands for the limit that it has met. Its vectors of partial
// integer reductions become one scalar each.
void normalise_vector_loops(LLVMValueRef function);
