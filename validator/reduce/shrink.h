// The edits that make a function smaller, and the greedy search over them.
#pragma once

#include "core/llvm/module.h"

// Applies the edit's variant number `variant` at an instruction. Returns false, having changed
// nothing, if there is no such thing. The result need not be valid.
typedef bool ShrinkEdit(LLVMValueRef instruction, unsigned variant);

// shrink_edits.c
ShrinkEdit shrink_remove_edge, shrink_end_here, shrink_skip_block, shrink_return_value,
    shrink_to_constant, shrink_to_operand, shrink_to_parameter, shrink_operand;
// Removes unreachable blocks, and if `thorough` also dead code, trivial phis and needless jumps.
void shrink_clean_up(LLVMValueRef function, bool thorough);
bool shrink_parameters(LLVMValueRef function);
// Of functions and globals.
void shrink_unused_globals(LLVMModuleRef module, LLVMValueRef keep);
void shrink_to_declaration(LLVMValueRef function);
// The module without the comments that name it. The caller frees it.
char *shrink_module_text(LLVMModuleRef module);

bool function_is_irreducible(LLVMValueRef function);
// Whether it can reach a cycle with no way out, given its constant conditions.
bool function_has_trap(LLVMValueRef function);

// shrink.c

// Whether the candidate still fails.
typedef bool ShrinkJudge(void *context, const char *text);

// The smallest text found that the judge accepted, or else a copy of `text`, which must be valid.
// If `function` is not NULL, it stays.
char *shrink_module(const char *text, const char *function, ShrinkJudge *judge, void *context);
unsigned shrink_instruction_count(const char *text);
