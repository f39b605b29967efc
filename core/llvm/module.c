#include "core/llvm/module.h"

#include "core/support/error.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>

static char *take_message(char *message) {
    char *copy = g_strdup(message);
    LLVMDisposeMessage(message);
    return copy;
}

LLVMModuleRef module_parse(LLVMContextRef context, const char *bytes, size_t size, const char *name,
                           GError **error) {
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, name);
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext(context, buffer, &module, &message)) {
        g_autofree char *text = take_message(message);
        fail_with(error, ERROR_BAD_INPUT, "%s", g_strchomp(text));
        return NULL;
    }
    if (!module_verify(module, error)) {
        g_prefix_error(error, "%s: error: ", name);
        LLVMDisposeModule(module);
        return NULL;
    }
    return module;
}

bool module_verify(LLVMModuleRef module, GError **error) {
    char *message = NULL;
    bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    g_autofree char *text = take_message(message);
    return !broken || fail_with(error, ERROR_BAD_INPUT, "invalid IR: %s", g_strchomp(text));
}

char *module_text(LLVMModuleRef module) {
    return take_message(LLVMPrintModuleToString(module));
}

char *value_text(LLVMValueRef value) {
    return take_message(LLVMPrintValueToString(value));
}
