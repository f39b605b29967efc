#include "core/llvm/tidy.h"

#include "core/llvm/edit.h"

void module_drop_unused(LLVMModuleRef module) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (!LLVMGetFirstUse(global))
            LLVMDeleteGlobal(global);
    }
}

char *module_bare_text(LLVMModuleRef module) {
    LLVMSetModuleIdentifier(module, "", 0);
    LLVMSetSourceFileName(module, "", 0);
    return module_text(module);
}

char *text_with_tidy_names(const char *text) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions)
        edit_tidy_names(*function);
    return module_bare_text(module);
}

char *text_without_clutter(const char *text) {
    static const char *const PATTERNS[] = {"^;.*\\n| +; preds = .*",
                                           "^declare [^@]*@llvm\\..*\\K #\\d+$"};
    char *result = g_strdup(text);
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++) {
        g_autoptr(GRegex) regex =
            g_regex_new(PATTERNS[i], G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autofree char *old = result;
        result = g_regex_replace_literal(regex, old, -1, 0, "", 0, NULL);
    }
    g_autofree char *stripped = result;
    g_auto(GStrv) lines = g_strsplit(stripped, "\n", -1);
    GString *kept = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_autofree char *use = NULL;
        if (g_str_has_prefix(*line, "attributes #"))
            use = g_strdup_printf(" #%lu\\b(?! =)", strtoul(strchr(*line, '#') + 1, NULL, 10));
        if (!use || g_regex_match_simple(use, stripped, G_REGEX_RAW, 0))
            g_string_append_printf(kept, "%s\n", *line);
    }
    g_string_truncate(kept, strlen(g_strchomp(kept->str)));
    return g_string_free(g_string_append_c(kept, '\n'), FALSE);
}

unsigned text_instruction_count(const char *text) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    return module ? module_instruction_count(module) : 0;
}
