// Prints modules with nothing in them that a reader does not need.
#pragma once

#include "core/llvm/module.h"

// Deletes the declarations and variables that nothing uses.
void module_drop_unused(LLVMModuleRef module);
// Without the lines that name the module, which it forgets. The caller frees it.
char *module_bare_text(LLVMModuleRef module);

// For valid IR. The caller frees the results.
char *text_with_tidy_names(const char *text);
// Drops what the printer adds and the parser restores: comments, and intrinsics' attributes.
char *text_without_clutter(const char *text);
// 0 if it is not valid.
unsigned text_instruction_count(const char *text);
