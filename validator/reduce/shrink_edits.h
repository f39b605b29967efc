// Single edits that make a function smaller.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Applies the edit's variant number `variant` at an instruction. Returns false, having changed
// nothing, if there is no such thing. The result need not be valid.
typedef bool ShrinkEdit(LLVMValueRef instruction, unsigned variant);

ShrinkEdit shrink_remove_edge, shrink_end_here, shrink_skip_block, shrink_redirect_edge,
    shrink_fold, shrink_duplicates, shrink_return_value, shrink_to_constant, shrink_to_operand,
    shrink_to_parameter, shrink_operand;
// Removes unreachable blocks, and if `thorough` also dead code, trivial phis and needless jumps.
void shrink_clean_up(LLVMValueRef function, bool thorough);
// Drops those that are not used, which replaces the function.
void shrink_parameters(LLVMValueRef function);
