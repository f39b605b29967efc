#include "core/llvm/symbol.h"

#include "core/llvm/module.h"
#include "core/llvm/names.h"

#include <llvm-c/Target.h>
#include <string.h>

// Strings and names are skipped, since they can spell anything.
static const char keyword_pattern[] =
    "(?:\"[^\"]*\"|[@%!][-\\w.$]+)(*SKIP)(*F)|\\b(?:dso_local|thread_local(?:\\(\\w+\\))?|"
    "(?:partition|code_model) \"[^\"]*\"|comdat(?:\\(\\$(?:\"[^\"]*\"|[^)]*)\\))?|"
    "(?<=, )(?:no_)?sanitize_\\w+)";

// The attributes of a variable are printed as a reference to a group at the end of the module.
static void append_attribute_group(GString *keywords, const char *line, size_t length) {
    const char *number = line + length;
    while (g_ascii_isdigit(number[-1]))
        number--;
    if (*line != '@' || number[-1] != '#')
        return;
    g_autofree char *start =
        g_strdup_printf("\nattributes #%.*s = ", (int)(line + length - number), number);
    const char *group = strstr(line, start);
    if (group)
        g_string_append_len(keywords, group + strlen(start),
                            (gssize)strcspn(group + strlen(start), "\n"));
}

static char *keywords_in(const GRegex *pattern, const char *line, size_t length) {
    GString *keywords = g_string_new("");
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, line, (gssize)length, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        g_string_append_printf(keywords, "%s ", word);
    }
    append_attribute_group(keywords, line, length);
    return g_string_free(keywords, false);
}

// In the order in which they are printed.
static void collect(Symbols *symbols, LLVMModuleRef module) {
    static const struct {
        LLVMValueRef (*first)(LLVMModuleRef);
        LLVMValueRef (*next)(LLVMValueRef);
    } lists[] = {{LLVMGetFirstGlobal, LLVMGetNextGlobal},
                 {LLVMGetFirstGlobalAlias, LLVMGetNextGlobalAlias},
                 {LLVMGetFirstGlobalIFunc, LLVMGetNextGlobalIFunc},
                 {LLVMGetFirstFunction, LLVMGetNextFunction}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (LLVMValueRef global = lists[i].first(module); global; global = lists[i].next(global))
            VEC_PUSH(symbols->all, (Symbol){global, NULL});
}

Symbols symbols_of(LLVMModuleRef module) {
    Symbols symbols = {.by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    collect(&symbols, module);
    g_autoptr(GRegex) pattern = g_regex_new(keyword_pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *text = module_text(module);
    const char *line = text;
    VEC_EACH (symbol, symbols.all) {
        while (*line && *line != '@' && strncmp(line, "define ", strlen("define ")) != 0 &&
               strncmp(line, "declare ", strlen("declare ")) != 0)
            line += strcspn(line, "\n") + 1;
        size_t length = strcspn(line, "\n");
        symbol->keywords = keywords_in(pattern, line, length);
        line += length;
        g_hash_table_insert(symbols.by_name, (char *)value_name(symbol->global), symbol);
    }
    return symbols;
}

const Symbol *symbols_find(const Symbols *symbols, const char *name) {
    return *name ? g_hash_table_lookup(symbols->by_name, name) : NULL;
}

void symbols_clear(Symbols *symbols) {
    VEC_EACH (symbol, symbols->all)
        g_free(symbol->keywords);
    VEC_FREE(symbols->all);
    g_clear_pointer(&symbols->by_name, g_hash_table_unref);
}

unsigned symbol_alignment(LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (LLVMGetAlignment(global) || !LLVMTypeIsSized(type))
        return MAX(LLVMGetAlignment(global), 1);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(global));
    return LLVMIsDeclaration(global) ? LLVMABIAlignmentOfType(layout, type)
                                     : LLVMPreferredAlignmentOfGlobal(layout, global);
}

LLVMComdatRef symbol_comdat(LLVMValueRef global) {
    return LLVMIsAGlobalObject(global) ? LLVMGetComdat(global) : NULL;
}
