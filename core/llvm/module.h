// Parses, verifies and prints modules.
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

// Text or bitcode, verified. Errors read "name:line:col: error: ...".
LLVMModuleRef module_parse(LLVMContextRef context, const char *bytes, size_t size, const char *name,
                           GError **error);
bool module_verify(LLVMModuleRef module, GError **error);

// The caller frees these with g_free().
char *module_text(LLVMModuleRef module);
char *value_text(LLVMValueRef value);
