#include "validator/module/pasted.h"

#include "core/support/error.h"

#include <string.h>

// A pattern starts with this to pass over strings and comments.
#define IN_CODE "(?:\"[^\"\\n]*\"|;.*)(*SKIP)(*FAIL)|"

static const char filter_hint[] =
    "Compiler Explorer filters that out, so turn its filters off and copy the IR again";

static GRegex *regex_of(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

static bool has(const char *text, const char *pattern) {
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void replace(GString *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = regex_of(pattern);
    g_autofree char *replaced =
        g_regex_replace(regex, text->str, (gssize)text->len, 0, replacement, 0, NULL);
    if (replaced)
        g_string_assign(text, replaced);
}

static unsigned line_at(const char *text, int offset) {
    unsigned line = 1;
    for (int i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

// The first line on which the pattern matches, or 0. The caller frees *found, which is its text.
static unsigned find(const char *text, const char *pattern, char **found) {
    g_autoptr(GRegex) regex = regex_of(pattern);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(regex, text, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL))
        return 0;
    *found = g_match_info_fetch(match, 0);
    return line_at(text, start);
}

static bool is_code(const char *block) {
    return has(block, "^[ \\t]*(define |name: |\\.(amdgcn_target|text)\\b|s_(endpgm|setpc))");
}

// CommonMark, "Fenced code blocks". A report may also show a command or its output.
static bool keep_fenced_code(const char *name, GString *text, GError **error) {
    g_autoptr(GRegex) fenced =
        regex_of("^ {0,3}(`{3,}|~{3,})[^`\\n]*\\n((?:.*\\n)*?)(?: {0,3}\\1[`~]*[ \\t]*$|\\z)");
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *code = NULL;
    unsigned line = 0;
    for (g_regex_match(fenced, text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *block = g_match_info_fetch(match, 2);
        int start;
        g_match_info_fetch_pos(match, 2, &start, NULL);
        if (!is_code(block))
            continue;
        if (code)
            return fail_with(error, ERROR_BAD_INPUT,
                             "%s:%u: error: this is a second fenced block of code, after the one "
                             "on line %u; save each as a file of its own",
                             name, line_at(text->str, start) - 1, line - 1);
        code = g_steal_pointer(&block);
        line = line_at(text->str, start);
    }
    if (code) {
        g_autofree char *blank = g_strnfill(line - 1, '\n');
        g_string_append(g_string_assign(text, blank), code);
    }
    return true;
}

static bool is_ascii(const GString *text) {
    return g_str_is_ascii(text->str);
}

bool pasted_clean(const char *name, GString *text, GError **error) {
    // A terminal's colours.
    if (strchr(text->str, '\033'))
        replace(text, "\\e\\[[\\d;]*[mK]", "");
    if (!is_ascii(text)) {
        // No-break, fixed-width and ideographic spaces; then those with no width.
        replace(text, IN_CODE "\\xc2\\xa0|\\xe2\\x80[\\x80-\\x8a\\xaf]|\\xe3\\x80\\x80", " ");
        replace(text, IN_CODE "\\xe2\\x80[\\x8b-\\x8f]|\\xe2\\x81\\xa0|\\xef\\xbb\\xbf", "");
    }
    if ((strstr(text->str, "```") || strstr(text->str, "~~~")) &&
        !keep_fenced_code(name, text, error))
        return false;
    g_autofree char *mark = NULL;
    unsigned line = is_ascii(text) ? 0
                                   : find(text->str,
                                          "(?:#|//).*(*SKIP)(*FAIL)|" IN_CODE
                                          "\\xe2\\x80[\\x93\\x94\\x9c\\x9d\\xa6]",
                                          &mark);
    return !line || fail_with(error, ERROR_BAD_INPUT,
                              "%s:%u: error: an editor has put the typographic %s here; type it "
                              "again in plain ASCII",
                              name, line, mark);
}

bool pasted_mend_metadata(const char *name, GString *ir, GError **error) {
    if (!strchr(ir->str, '!') || has(ir->str, IN_CODE "!\\d+ *="))
        return true;
    replace(ir,
            IN_CODE "^[ \\t]*(#dbg_\\w+\\(|(tail )?call void "
                    "@llvm\\.dbg\\.).*|^!llvm\\.(dbg\\.cu|ident|commandline) .*|"
                    ",? !(dbg|DIAssignID|srcloc|annotation|heapallocsite) !\\d+",
            "");
    g_autofree char *use = NULL;
    unsigned line = find(ir->str, IN_CODE "(![\\w.]+ )?!\\d+", &use);
    return !line || fail_with(error, ERROR_BAD_INPUT,
                              "%s:%u: error: `%s` refers to metadata, of which the file defines "
                              "none, and the meaning may depend on it; %s",
                              name, line, use, filter_hint);
}

const char *pasted_lacks_attributes(const char *ir) {
    bool lacks = strstr(ir, " #") && !strstr(ir, "attributes #") && has(ir, IN_CODE " #\\d+\\b");
    return lacks ? "it refers to groups of attributes such as #0 and defines none, so they count "
                   "as empty; if they were filtered out, as by Compiler Explorer, the verdict may "
                   "not be that of the real IR"
                 : NULL;
}
