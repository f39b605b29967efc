#include "fuzz/triage/traits.h"

#include "core/cfg/cycles.h"
#include "core/llvm/cfg.h"
#include "core/llvm/effects.h"
#include "core/llvm/module.h"
#include "core/support/word_list.h"
#include "fuzz/triage/operations.h"

enum { RARE, NOTABLE, COMMON, TIERS };

// Spellings that one bug can take are one trait.
static const struct {
    const char *tokens, *trait;
    unsigned tier;
} TOKENS[] = {
    {"nsw nuw", "no-wrap", RARE},
    {"inbounds nusw", "inbounds", RARE},
    {"exact", "exact", RARE},
    {"disjoint", "disjoint", RARE},
    {"nneg", "nneg", RARE},
    {"samesign", "samesign", RARE},
    {"nnan ninf nsz arcp contract afn reassoc fast", "fast-math", RARE},
    {"range !range nonnull !nonnull !align nofpclass", "range", RARE},
    {"noundef !noundef dereferenceable", "noundef", RARE},
    {"noalias", "noalias", RARE},
    {"!prof", "profile", RARE},
    {"undef poison", "undef", RARE},
    {"freeze", "freeze", RARE},

    {"extractelement insertelement shufflevector", "vector", NOTABLE},
    {"extractvalue insertvalue", "aggregate", NOTABLE},
    {"half float double", "float", NOTABLE},
    {"select", "select", NOTABLE},
    {"switch", "switch", NOTABLE},
    {"load", "load", NOTABLE},
    {"store", "store", NOTABLE},
    {"alloca", "alloca", NOTABLE},
    {"getelementptr", "gep", NOTABLE},
    {"udiv sdiv urem srem", "division", NOTABLE},
    {"add sub", "add", COMMON},
    {"mul", "mul", COMMON},
    {"and or xor", "logic", COMMON},
    {"shl lshr ashr", "shift", COMMON},
    {"zext sext trunc", "resize", COMMON},
    {"icmp fcmp", "compare", COMMON},
    {"phi", "phi", COMMON},
};

static bool lists(const char *tokens, const char *token) {
    return is_listed(tokens, token, strlen(token));
}

bool words_include(const char *words, const char *word) {
    return lists(words, word);
}

static GHashTable *word_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

// Frees the set.
static char *sorted_words(GHashTable *set) {
    GString *text = g_string_new(NULL);
    GList *words = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)strcmp);
    for (GList *word = words; word; word = word->next)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", (char *)word->data);
    g_list_free(words);
    g_hash_table_unref(set);
    return g_string_free(text, FALSE);
}

static void add_token(GHashTable **tiers, const char *spelling) {
    bool is_intrinsic = g_str_has_prefix(spelling, "@llvm.");
    g_autofree char *token = is_intrinsic ? intrinsic_family(spelling + 1) : g_strdup(spelling);
    for (size_t i = 0; i < G_N_ELEMENTS(TOKENS); i++)
        if (lists(TOKENS[i].tokens, token)) {
            g_hash_table_add(tiers[TOKENS[i].tier], g_strdup(TOKENS[i].trait));
            return;
        }
    if (strstr(token, "with.overflow"))
        g_hash_table_add(tiers[RARE], g_strdup("with.overflow"));
    else if (token[0] == 'i' && g_ascii_isdigit(token[1]) && !lists("i1 i8 i16 i32 i64", token))
        g_hash_table_add(tiers[RARE], g_strdup("odd-width"));
    else if (is_intrinsic)
        g_hash_table_add(tiers[NOTABLE], g_strdup("intrinsic"));
    else if (token[0] == '@')
        g_hash_table_add(tiers[NOTABLE], g_strdup("call"));
}

static void add_text(GHashTable **tiers, const char *text) {
    g_auto(GStrv) tokens = g_strsplit_set(text, " ,()<>[]{}\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **token = tokens; *token; token++)
        if (**token && **token != '%' && g_hash_table_add(seen, *token))
            add_token(tiers, *token);
}

static void add_function(GHashTable **tiers, LLVMValueRef function) {
    g_autofree char *text = value_text(function);
    // The first lines, with the function's own name and attributes, say little.
    add_text(tiers, strstr(strstr(text, "define "), "\n"));
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (instruction, instructions)
        if (effects_convergent(*instruction))
            g_hash_table_add(tiers[RARE], g_strdup("convergent"));
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
    VEC_EACH (cycle, nest->cycles) {
        g_hash_table_add(tiers[NOTABLE], g_strdup("loop"));
        if (cycle->irreducible)
            g_hash_table_add(tiers[RARE], g_strdup("irreducible"));
    }
}

Traits traits_of_program(const char *text, size_t size) {
    GHashTable *tiers[TIERS] = {word_set(), word_set(), word_set()};
    unsigned blocks = 0;
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, text, size, "", NULL);
    g_auto(ValueList) functions = module ? module_definitions(module) : (ValueList){0};
    VEC_EACH (function, functions) {
        add_function(tiers, *function);
        blocks += LLVMCountBasicBlocks(*function);
    }
    return (Traits){sorted_words(tiers[RARE]), sorted_words(tiers[NOTABLE]),
                    sorted_words(tiers[COMMON]), blocks};
}

void traits_clear(Traits *traits) {
    g_free(traits->rare);
    g_free(traits->notable);
    g_free(traits->common);
    *traits = (Traits){0};
}

char *traits_of_assembly(const char *assembly) {
    g_autoptr(GRegex) line = g_regex_new("^\\t([a-z]\\w+?)(_[biuf]\\d+)*(_e32|_e64|(_sdwa))?\\b",
                                         G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GHashTable *set = word_set();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, assembly, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *whole = g_match_info_fetch(match, 0);
        if (g_str_has_suffix(whole, "_sdwa"))
            g_hash_table_add(set, g_strdup("sdwa"));
        else if (!mnemonic_is_common(whole + 1))
            g_hash_table_add(set, g_match_info_fetch(match, 1));
    }
    return sorted_words(set);
}
