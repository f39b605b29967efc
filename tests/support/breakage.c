#include "tests/support/breakage.h"

#include "core/llvm/module.h"

#define VALUE "(?:%[\\w.]+|-?\\d+)"

static const struct {
    const char *name, *pattern, *replacement;
} edits[] = {
    {"flip a predicate", "icmp (samesign )?eq ", "icmp \\1ne "},
    {"flip a predicate", "cmp (samesign )?([suo])lt ", "cmp \\1\\2le "},
    {"flip a predicate", "cmp (samesign )?([suo])gt ", "cmp \\1\\2lt "},
    {"flip a predicate", "icmp s([lg][te]) ", "icmp u\\1 "},
    {"swap operands", "= (f?sub|shl|[la]shr|[fsu]div)( [^,]*) (" VALUE "), (" VALUE ")",
     "= \\1\\2 \\4, \\3"},
    {"swap a branch", "(br i1 [^,]*), (label [^,\\n]*), (label [^,\\n]*)", "\\1, \\3, \\2"},
    {"swap a select", "(select i1 [^,]*), ([^,\\n]*), ([^,\\n]*)", "\\1, \\3, \\2"},
    {"add a flag", "= (add|sub|mul|shl|trunc) (?!nuw)", "= \\1 nuw "},
    {"add a flag", "= (add|sub|mul|shl) (?=[i<])", "= \\1 nsw "},
    {"add a flag", "= ([la]shr|[su]div) (?=[i<])", "= \\1 exact "},
    {"add a flag", "= or (?=[i<])", "= or disjoint "},
    {"add a flag", "= (fadd|fmul|fsub) (?=[fdh<])", "= \\1 nnan "},
    {"add a flag", "= getelementptr (?!inbounds|nu)", "= getelementptr inbounds "},
    {"change an operation", "= (add|and) ", "= xor "},
    {"change an operation", "= fadd ", "= fsub "},
    {"change an operation", "= sext ", "= zext "},
    {"drop a freeze", "= freeze (\\S+) (\\S+)", "= bitcast \\1 \\2 to \\1"},
    {"drop a store", "  store [^\\n]*\\n", ""},
    {"move a load past a store",
     "(  \\S+ = load [^\\n]*\\n)((?:  [^\\n]*\\n){0,6}?  store [^\\n]*\\n)", "\\2\\1"},
    {"move a store past a load",
     "(  store [^\\n]*\\n)((?:  [^\\n]*\\n){0,6}?  \\S+ = load [^\\n]*\\n)", "\\2\\1"},
    {"change a step", "(= add [^,\\n]*), 1\\n", "\\1, 2\\n"},
    {"change late iterations", "  (%[\\w.]+) = add (?:n.w )*(i\\d+) (%[\\w.]+), 1\\n",
     "  %late = icmp eq \\2 \\3, 5\\n  %stride = select i1 %late, \\2 2, \\2 1\\n  \\1 = add \\2 "
     "\\3, %stride\\n"},
    {"change a phi", "(= phi i\\d+ )\\[ [^,]*,", "\\1[ 1,"},
};

// The text with one of the pattern's matches replaced, or NULL.
static char *edit_once(const char *text, const char *pattern, const char *replacement, Rng *rng) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    char *edited = NULL;
    g_regex_match(regex, text, 0, &match);
    for (unsigned seen = 1; g_match_info_matches(match); seen++, g_match_info_next(match, NULL)) {
        if (rng_below(rng, seen))
            continue;
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *middle = g_match_info_expand_references(match, replacement, NULL);
        g_free(edited);
        edited = g_strdup_printf("%.*s%s%s", start, text, middle, text + end);
    }
    return edited;
}

// Numbered values must stand in order, and so could not be moved.
static char *with_names(LLVMModuleRef module) {
    g_autofree char *text = module_text(module);
    g_autoptr(LLVMModule) copy =
        module_parse(LLVMGetModuleContext(module), text, strlen(text), "copy", NULL);
    for (LLVMValueRef function = LLVMGetFirstFunction(copy); function;
         function = LLVMGetNextFunction(function))
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef it = LLVMGetFirstInstruction(block); it;
                 it = LLVMGetNextInstruction(it)) {
                size_t length;
                LLVMGetValueName2(it, &length);
                if (!length && LLVMGetTypeKind(LLVMTypeOf(it)) != LLVMVoidTypeKind)
                    LLVMSetValueName2(it, "unnamed", strlen("unnamed"));
            }
    return module_text(copy);
}

LLVMModuleRef break_module(LLVMModuleRef module, Rng *rng, const char **how) {
    g_autofree char *text = with_names(module);
    for (int attempt = 0; attempt < 40; attempt++) {
        unsigned edit = rng_below(rng, G_N_ELEMENTS(edits));
        g_autofree char *edited =
            edit_once(text, edits[edit].pattern, edits[edit].replacement, rng);
        LLVMModuleRef broken = edited ? module_parse(LLVMGetModuleContext(module), edited,
                                                     strlen(edited), "broken", NULL)
                                      : NULL;
        *how = edits[edit].name;
        if (broken)
            return broken;
    }
    return NULL;
}
