// Edits that take most of a kernel away at once. A kernel's result is only what it stores, and
// constants soon make every lane alike, so the edits for functions remove little of one.
#pragma once

#include "validator/reduce/shrink_edits.h"

bool is_kernel(LLVMValueRef function);

// Each takes `count` instructions, in reverse postorder, from a kernel that nothing calls, and
// replaces the function. The result need not be valid.
typedef void KernelCut(LLVMValueRef kernel, unsigned count);

// What the last ones would have used is stored to a new buffer.
KernelCut cut_tail;
// What the first ones made from memory is loaded from a new buffer.
KernelCut cut_head;

ShrinkEdit shrink_to_work_item;
