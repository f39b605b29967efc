#include "core/llvm/dialect.h"

#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    unsigned since;   // the first version that reads the pattern
    const char *hint; // a part of every match, which is faster to look for
    const char *pattern, *replacement;
} Respelling;

static const Respelling RESPELLINGS[] = {
    {22, "nocreate", " nocreateundeforpoison", ""},
    {22, "target_mem", ", target_mem\\d: \\w+", ""},
    {21, "errnomem", ", errnomem: \\w+", ""},
    {21, "captures(", "captures\\(none\\)", "nocapture"},
    {21, "captures(", " captures\\([^)]*\\)", ""},
    {21, "dead_on_return", " dead_on_return", ""},
    {21, "p8:128:128:128:48", "p8:128:128:128:48", "p8:128:128"},
    {22, "e-m:e-p:64", "e-m:e-p:64", "e-p:64"},
    {20, "samesign", "icmp samesign", "icmp"},
    {20, "fp", "= (fptrunc|fpext)( (nnan|ninf|nsz|arcp|contract|afn|reassoc|fast))+", "= \\1"},
    {19, "trunc n", "trunc( nuw| nsw)+", "trunc"},
    {19, "getelementptr", "(getelementptr( inbounds)?)( nusw| nuw)+", "\\1"},
    {19, "uitofp nneg", "uitofp nneg", "uitofp"},
    {19, "range(", " range\\(i\\d+ [^)]*\\)", ""},
    {19, "initializes(", " initializes\\((\\([^)]*\\)(, )?)*\\)", ""},
    {19, "lane.i32", "(amdgcn\\.(readfirst|read|write)lane)\\.i32", "\\1"},
    {18, "nneg", "zext nneg", "zext"},
    {18, "disjoint", "or disjoint", "or"},
    {18, "writable", " writable", ""},
    {18, "dead_on_unwind", " dead_on_unwind", ""},
    {18, "-i128:128", "-i128:128", ""},
    {18, "-p9:", "-p9:192:256:256:32(.*):9\"", "\\1\""},
    {17, "-p7:", "-p7:160:256:256:32-p8:128:128(.*):8\"", "\\1\""},
    // Until then, breaking these was undefined behaviour, not poison.
    {17, ", !", ", !(range|nonnull|align) !(\\d+|\\{[^}]*\\})", ""},
    {17, "nofpclass", " nofpclass\\([^)]*\\)", ""},
    {16, "memory(", "memory\\(none\\)", "readnone"},
    {16, "memory(", "memory\\(read\\)", "readonly"},
    {16, "memory(", " memory\\([^)]*\\)", " nofree"},
};

enum { SPLAT_SINCE = 18 };

static GRegex *compiled(gsize *once, const char *pattern) {
    if (g_once_init_enter(once))
        g_once_init_leave(once, (gsize)g_regex_new(pattern, G_REGEX_OPTIMIZE, 0, NULL));
    return (GRegex *)*once;
}

// The length of the vector type that a splat at `at` has: the last one named before it, except that
// a phi, like a binary operator, names its type only once.
static unsigned splat_length(const char *text, const char *at) {
    while (at > text && !(at[0] == '<' && g_ascii_isdigit(at[1])))
        at--;
    return (unsigned)strtoul(at + 1, NULL, 10);
}

static void expand_splats(GString *text) {
    static const char SPLAT[] = "splat (";
    for (char *at; (at = strstr(text->str, SPLAT));) {
        const char *element = at + strlen(SPLAT), *end = strchr(element, ')');
        if (!end)
            return;
        g_autoptr(GString) list = g_string_new("<");
        for (unsigned i = splat_length(text->str, at); i; i--)
            g_string_append(g_string_append_len(list, element, end - element), i > 1 ? ", " : ">");
        gssize position = at - text->str;
        g_string_insert(g_string_erase(text, position, end + 1 - at), position, list->str);
    }
}

void dialect_restrict(GString *text, unsigned version) {
    static gsize regexes[G_N_ELEMENTS(RESPELLINGS)];
    if (!version)
        version = LLVM_VERSION_MAJOR;
    for (unsigned i = 0; i < G_N_ELEMENTS(RESPELLINGS); i++) {
        const Respelling *rule = &RESPELLINGS[i];
        if (version >= rule->since || !strstr(text->str, rule->hint))
            continue;
        g_autofree char *respelt =
            g_regex_replace(compiled(&regexes[i], rule->pattern), text->str, (gssize)text->len, 0,
                            rule->replacement, 0, NULL);
        if (respelt)
            g_string_assign(text, respelt);
    }
    if (version < SPLAT_SINCE)
        expand_splats(text);
}
