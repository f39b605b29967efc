// Parses, verifies and prints modules.
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

typedef struct LLVMOpaqueContext LLVMContext;
typedef struct LLVMOpaqueModule LLVMModule;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LLVMContext, LLVMContextDispose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LLVMModule, LLVMDisposeModule)

// Text or bitcode, verified. Errors read "name:line:col: error: ...". As in opt, a module with a
// triple and no data layout gets the triple's.
LLVMModuleRef module_parse(LLVMContextRef context, const char *bytes, size_t size, const char *name,
                           GError **error);
// The same, but a module that has no triple or no data layout takes that of `like` (if not NULL).
LLVMModuleRef module_parse_like(LLVMContextRef context, const char *bytes, size_t size,
                                const char *name, LLVMModuleRef like, GError **error);
bool module_verify(LLVMModuleRef module, GError **error);

// The value of the line that starts with `key`, "target triple" say, or NULL. The caller frees it.
char *module_stated(const char *bytes, size_t size, const char *key);

// The caller frees these with g_free().
char *module_text(LLVMModuleRef module);
char *value_text(LLVMValueRef value);

// Keeps the first error that LLVM reports to a context, where it would otherwise print and exit.
typedef struct {
    LLVMContextRef context;
    LLVMDiagnosticHandler outer_handler;
    void *outer_data;
    char *first_error;
} Diagnostics;

void diagnostics_begin(Diagnostics *diagnostics, LLVMContextRef context);
// Fails with "tool: message" if there was an error.
bool diagnostics_end(Diagnostics *diagnostics, const char *tool, GError **error);
