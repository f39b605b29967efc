#include "fuzz/triage/rewrite.h"

#include "core/llvm/cfg.h"
#include "core/llvm/module.h"
#include "fuzz/triage/traits.h"

// Each instruction with its block, and without the names of values. NULL if the text is not valid.
static GPtrArray *placed_instructions(const char *text) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    if (!module)
        return NULL;
    g_autoptr(GRegex) names = g_regex_new("[%#!]\\d+|%[\\w.]+", G_REGEX_RAW, 0, NULL);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_auto(ValueList) functions = module_definitions(module);
    VEC_EACH (function, functions) {
        g_auto(ValueList) instructions = function_instructions(*function);
        VEC_EACH (instruction, instructions) {
            g_autofree char *printed = value_text(*instruction);
            g_autofree char *bare = g_regex_replace_literal(names, printed, -1, 0, "%", 0, NULL);
            const char *block = LLVMGetBasicBlockName(LLVMGetInstructionParent(*instruction));
            g_ptr_array_add(lines, g_strconcat("%", block, " ", bare, NULL));
        }
    }
    return lines;
}

static char *traits_of_lines(GPtrArray *lines) {
    g_ptr_array_add(lines, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)lines->pdata);
    return traits_of_instructions(text);
}

char *rewrite_between(const char *before, const char *after) {
    g_autoptr(GPtrArray) went = placed_instructions(before);
    g_autoptr(GPtrArray) came = placed_instructions(after);
    if (!went || !came)
        return NULL;
    for (unsigned i = went->len, kept; i--;) {
        if (!g_ptr_array_find_with_equal_func(came, went->pdata[i], g_str_equal, &kept))
            continue;
        g_ptr_array_remove_index(came, kept);
        g_ptr_array_remove_index(went, i);
    }
    g_autofree char *old = traits_of_lines(went), *new = traits_of_lines(came);
    return *old ? g_strconcat(old, " => ", new, NULL) : NULL;
}
