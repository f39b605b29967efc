// Mutators of the printed module, for what the C API cannot set: flags, opcodes and types.
#include "fuzz/mutate/mutation.h"

typedef struct {
    const char *pattern;
    const char *choices; // replacements, separated by '|'
} Rewrite;

static const Rewrite ADDITIONS[] = {
    {"= (add|sub|mul|shl|trunc) (?=[i<])", "\\0nuw |\\0nsw "},
    {"= ([la]shr|[us]div) (?=[i<])", "\\0exact "},
    {"= or (?=[i<])", "\\0disjoint "},
    {"= zext (?=[i<])", "\\0nneg "},
    {"= icmp (?!samesign)", "\\0samesign "},
    {"= getelementptr (?!inbounds|nu)", "\\0inbounds |\\0nuw "},
    {"= f(add|sub|mul|div|cmp) ", "\\0nnan |\\0ninf |\\0nsz "},
    {"= call (i(?:8|16|32|64)) ", "= call noundef \\1 |= call range(\\1 0, 8) \\1 "},
    {"= load (i(?:8|16|32|64)), .*align \\d+$", "\\0, !noundef !{}|\\0, !range !{\\1 0, \\1 8}"},
};

static const Rewrite REMOVALS[] = {
    {" (nuw|nsw|inbounds|exact|disjoint|nneg|samesign|nnan|ninf|nsz|noundef|nonnull|noalias)\\b",
     ""},
    {" range\\([^)]*\\)|, ![a-z_.]+ !\\d+", ""},
};

static const Rewrite KEYWORDS[] = {
    {"= (add|sub|mul|and|or|xor)( nuw| nsw| disjoint)* ",
     "= add |= sub |= mul |= and |= or |= xor "},
    {"= (shl|[la]shr)( nuw| nsw| exact)* ", "= shl |= lshr |= ashr "},
    {"= [us](div|rem)( exact)? ", "= udiv |= sdiv |= urem |= srem "},
    {"= f(add|sub|mul) ", "= fadd |= fsub |= fmul "},
    {"= [sz]ext( nneg)? ", "= sext |= zext "},
    {"(icmp( samesign)?) (eq|ne|[us][lg][te])",
     "\\1 eq|\\1 ne|\\1 ult|\\1 ule|\\1 ugt|\\1 uge|\\1 slt|\\1 sle|\\1 sgt|\\1 sge"},
    {"(getelementptr( inbounds| nuw| nusw)*) i\\d+,", "\\1 i8,|\\1 i16,|\\1 i32,|\\1 i64,"},
    {"(= load|  store)(.*), align \\d+", "\\1\\2, align 1|\\1\\2, align 4|\\1\\2, align 8"},
};

static const GRegex *compiled(const char *pattern) {
    static GHashTable *regexes;
    if (!regexes)
        regexes = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(regexes, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        g_hash_table_insert(regexes, (char *)pattern, regex);
    }
    return regex;
}

// Rewrites one match, each as likely as any other.
static bool rewrite(Rng *rng, GString *text, const Rewrite *rewrites, unsigned count) {
    const Rewrite *rule = &rewrites[rng_below(rng, count)];
    g_auto(GStrv) choices = g_strsplit(rule->choices, "|", -1);
    const char *choice = *choices ? choices[rng_below(rng, g_strv_length(choices))] : "";
    g_autofree char *replacement = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, end = 0;
    g_regex_match(compiled(rule->pattern), text->str, 0, &match);
    for (unsigned seen = 1; g_match_info_matches(match); g_match_info_next(match, NULL), seen++) {
        if (rng_below(rng, seen))
            continue;
        g_free(replacement);
        replacement = g_match_info_expand_references(match, choice, NULL);
        g_match_info_fetch_pos(match, 0, &start, &end);
    }
    if (replacement)
        g_string_insert(g_string_erase(text, start, end - start), start, replacement);
    return replacement;
}

bool mutate_add_flag(Rng *rng, GString *text) {
    return rewrite(rng, text, ADDITIONS, G_N_ELEMENTS(ADDITIONS));
}

bool mutate_drop_flag(Rng *rng, GString *text) {
    return rewrite(rng, text, REMOVALS, G_N_ELEMENTS(REMOVALS));
}

bool mutate_keyword(Rng *rng, GString *text) {
    return rewrite(rng, text, KEYWORDS, G_N_ELEMENTS(KEYWORDS));
}

// One integer type becomes another throughout, but in the data layout.
bool mutate_type(Rng *rng, GString *text) {
    static const char *const PATTERNS[] = {"\\bi8\\b(?!:)", "\\bi16\\b(?!:)", "\\bi32\\b(?!:)",
                                           "\\bi64\\b(?!:)"};
    static const char *const TYPES[] = {"i8", "i16", "i32", "i64", "i24", "i128"};
    // The verifier accepts a ballot of any width, but only a wave's has a meaning.
    if (strstr(text->str, "llvm.amdgcn.ballot"))
        return false;
    const GRegex *regex = compiled(RNG_PICK(rng, PATTERNS));
    g_autofree char *retyped =
        g_regex_replace_literal(regex, text->str, -1, 0, RNG_PICK(rng, TYPES), 0, NULL);
    if (!retyped || g_str_equal(retyped, text->str))
        return false;
    g_string_assign(text, retyped);
    return true;
}
