// Instructions that do the same to their operands, and how two of them become one.
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

// `same` maps values that `one` may use to the equal ones that `other` would use. Flags, alignment,
// metadata and attributes that only promise something may differ. Convergent calls have no twin.
bool are_twins(LLVMValueRef one, LLVMValueRef other, GHashTable *same);

// Puts one instruction, which promises only what both did, where `kept` is, and gives it all uses.
void merge_twins(LLVMValueRef kept, LLVMValueRef dropped);
