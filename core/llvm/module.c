#include "core/llvm/module.h"

#include "core/llvm/target.h"
#include "core/support/error.h"
#include "core/support/file.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>

static char *take_message(char *message) {
    char *copy = g_strdup(message);
    LLVMDisposeMessage(message);
    return copy;
}

char *module_stated(const char *bytes, size_t size, const char *key) {
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), key, strlen(key))); at++) {
        const char *start = at;
        while (start > bytes && (start[-1] == ' ' || start[-1] == '\t'))
            start--;
        // It starts a line, or follows another such line that was put in front of the first.
        bool follows_another = start > bytes && start[-1] == '"' && *bytes == 't' &&
                               !memchr(bytes, '\n', (size_t)(start - bytes));
        if (start > bytes && start[-1] != '\n' && !follows_another)
            continue;
        const char *open = memchr(at, '"', (size_t)(end - at));
        const char *close = open ? memchr(open + 1, '"', (size_t)(end - open - 1)) : NULL;
        return close ? g_strndup(open + 1, (size_t)(close - open - 1)) : NULL;
    }
    return NULL;
}

static char *implied_layout(const char *triple, LLVMModuleRef like) {
    bool same_target = like && (!triple || !*triple || g_str_equal(triple, LLVMGetTarget(like)));
    if (same_target && *LLVMGetDataLayoutStr(like))
        return g_strdup(LLVMGetDataLayoutStr(like));
    return triple && *triple ? target_data_layout(triple) : NULL;
}

static LLVMModuleRef parse(LLVMContextRef context, const char *bytes, size_t size, const char *name,
                           GError **error) {
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, name);
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (!LLVMParseIRInContext(context, buffer, &module, &message))
        return module;
    g_autofree char *text = take_message(message);
    fail_with(error, ERROR_BAD_INPUT, "%s", g_strchomp(text));
    return NULL;
}

// The parser takes default alignments from the layout, so it must have it from the start.
static LLVMModuleRef parse_with_layout(LLVMContextRef context, const char *bytes, size_t size,
                                       const char *name, LLVMModuleRef like) {
    if (bytes_are_bitcode(bytes, size))
        return NULL;
    g_autofree char *stated = module_stated(bytes, size, "target datalayout");
    g_autofree char *triple = stated ? NULL : module_stated(bytes, size, "target triple");
    g_autofree char *layout = stated ? NULL : implied_layout(triple, like);
    if (!layout)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "target datalayout = \"%s\" ", layout);
    g_string_append_len(text, bytes, (gssize)size);
    return parse(context, text->str, text->len, name, NULL);
}

LLVMModuleRef module_parse_like(LLVMContextRef context, const char *bytes, size_t size,
                                const char *name, LLVMModuleRef like, GError **error) {
    g_autoptr(LLVMModule) module = parse_with_layout(context, bytes, size, name, like);
    if (!module && !(module = parse(context, bytes, size, name, error)))
        return NULL;
    if (like && !*LLVMGetTarget(module))
        LLVMSetTarget(module, LLVMGetTarget(like));
    if (!*LLVMGetDataLayoutStr(module)) {
        g_autofree char *layout = implied_layout(LLVMGetTarget(module), like);
        if (layout)
            LLVMSetDataLayout(module, layout);
    }
    if (module_verify(module, error))
        return g_steal_pointer(&module);
    g_prefix_error(error, "%s: error: ", name);
    return NULL;
}

LLVMModuleRef module_parse(LLVMContextRef context, const char *bytes, size_t size, const char *name,
                           GError **error) {
    return module_parse_like(context, bytes, size, name, NULL, error);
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

static void keep_first_error(LLVMDiagnosticInfoRef info, void *data) {
    Diagnostics *diagnostics = data;
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError && !diagnostics->first_error)
        diagnostics->first_error = take_message(LLVMGetDiagInfoDescription(info));
}

void diagnostics_begin(Diagnostics *diagnostics, LLVMContextRef context) {
    *diagnostics = (Diagnostics){context, LLVMContextGetDiagnosticHandler(context),
                                 LLVMContextGetDiagnosticContext(context), NULL};
    LLVMContextSetDiagnosticHandler(context, keep_first_error, diagnostics);
}

bool diagnostics_end(Diagnostics *diagnostics, const char *tool, GError **error) {
    LLVMContextSetDiagnosticHandler(diagnostics->context, diagnostics->outer_handler,
                                    diagnostics->outer_data);
    g_autofree char *message = g_steal_pointer(&diagnostics->first_error);
    return !message || fail_with(error, ERROR_BAD_INPUT, "%s: %s", tool, g_strchomp(message));
}
