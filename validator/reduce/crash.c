#include "validator/reduce/crash.h"

#include "core/llvm/toolchain.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { STACK_FRAMES = 2, KEY_LENGTH = 100 };

static char *replace(char *text, const char *pattern, const char *replacement) {
    g_autofree char *old = text;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

// The last group that matched, or NULL.
static char *find(const char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    return g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
}

char *crash_stated_cause(const char *message) {
    static const char *const PATTERNS[] = {
        "Assertion [`'](.*)' failed",
        "\\*\\*\\* Bad machine code: (.*) \\*\\*\\*",
        "^(.*)\\nUNREACHABLE executed",
        "invalid IR: (.*)",
        "(?s)\\A[^\\n]*\\n([^\\n]*).*Broken (?:module|function) found",
        "LLVM ERROR: (.*)",
    };
    char *cause = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS) && !cause; i++)
        cause = find(message, PATTERNS[i]);
    if (!cause)
        return NULL;
    // Of an instruction that could not be selected, only the operation stays.
    cause =
        replace(cause, ": [^ ].* = (?:(?:nuw|nsw|exact|disjoint|nneg|nnan|ninf|nsz) )*([\\w:]+).*",
                ": \\1");
    cause = replace(cause, " ?\\(in function.*|[%@][\\w.]+|\\b(0x[0-9a-f]+|\\d+)\\b", "");
    cause[MIN(strlen(cause), KEY_LENGTH)] = '\0';
    return g_strstrip(cause);
}

static char *frame_name(const char *line) {
    g_autofree char *readable = toolchain_demangle(line);
    char *name = find(readable, "(?:^ *#\\d+ .*?|\\()(llvm::[\\w:]+)");
    if (name && (strstr(name, "llvm::sys::") || strstr(name, "report_fatal_error")))
        g_clear_pointer(&name, g_free);
    return name;
}

char *crash_stack(const char *message) {
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    GString *stack = g_string_new(NULL);
    unsigned frames = 0;
    for (char **line = lines; *line && frames < STACK_FRAMES; line++) {
        g_autofree char *name = frame_name(*line);
        if (name)
            g_string_append_printf(stack, "%s%s", frames++ ? " < " : "", name + strlen("llvm::"));
    }
    return g_string_free(stack, !frames);
}

char *crash_key(const char *message) {
    char *key = crash_stated_cause(message);
    key = key ? key : crash_stack(message);
    key = key ? key : find(message, "(SIG[A-Z]+)");
    return key ? key : g_strdup("no stack");
}

// Verifier::visitBasicBlock() words one mismatch of a phi and its predecessors in several ways.
char *crash_broken_rule(const char *message) {
    g_autofree char *key = crash_key(message);
    bool is_mismatch = g_regex_match_simple("^PHI ?[Nn]ode .*entr(y|ies)", key, G_REGEX_RAW, 0);
    return g_strdup(is_mismatch ? "a phi's entries are not its block's predecessors" : key);
}
