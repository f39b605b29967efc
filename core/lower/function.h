// The steps that take a whole function or pair, and need the rules of every folder.
#pragma once

#include "core/lower/gpu/gpu.h"

extern const Rule control_rules[];

// rules.c. NULL if it has none.
const Rule *rule_for(const Lowering *l, LLVMValueRef handle, LLVMOpcode opcode);
// control.c
void lower_blocks(Lowering *l);
// headers.c: all that stands before the two bodies.
void compare_signatures(Pair *pair);
// Whether the sides are the same text but for "amdgpu-no-*" and its like, which the above checks.
bool changes_only_needs(Pair *pair);
