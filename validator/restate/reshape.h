// Gives a source's loops the shape of its target's, so that induction can pair them trip for trip.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

bool loops_differ_in_shape(LLVMValueRef source, LLVMValueRef target);
// The source means what it did, but may be defined where it was not. Returns whether it changed.
bool reshape_loops(LLVMValueRef source, LLVMValueRef target);
