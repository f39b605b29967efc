#include "core/gcn/isa/words.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

bool word_integer(const char *text, int64_t *value) {
    bool negative = *text == '-';
    const char *digits = text + negative;
    if (!g_ascii_isdigit(*digits))
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = g_ascii_strtoull(digits, &end, 0);
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return !*end && !errno;
}

char *word_end(const char *text, const char *stops) {
    for (bool is_quoted = false; *text && (is_quoted || !strchr(stops, *text)); text++) {
        is_quoted ^= *text == '"';
        text += is_quoted && *text == '\\' && text[1];
    }
    return (char *)text;
}

char *word_cut(char *text, const char *stops) {
    char *rest = word_end(text, stops);
    if (*rest)
        *rest++ = '\0';
    return rest + strspn(rest, " \t");
}

// Reads the character or escape at *at, which is before `end`. An older llc leaves a backslash as
// it is, so only the escapes that it or YAML prints count.
static char unescape(const char **at, const char *end, char quote) {
    const char *text = (*at)++;
    if (end - text < 2 || *text != (quote == '"' ? '\\' : quote))
        return *text;
    if (end - text >= 4 && text[1] == 'x' && g_ascii_isxdigit(text[2]) &&
        g_ascii_isxdigit(text[3])) {
        *at = text + 4;
        return (char)(g_ascii_xdigit_value(text[2]) * 16 + g_ascii_xdigit_value(text[3]));
    }
    if (!strchr("\"'\\n", text[1]))
        return *text;
    ++*at;
    return text[1] == 'n' ? '\n' : text[1];
}

char *word_unquote(char *text) {
    size_t length = strlen(text);
    char quote = *text, *out = text;
    if (length < 2 || (quote != '"' && quote != '\'') || text[length - 1] != quote)
        return text;
    for (const char *at = text + 1, *end = text + length - 1; at < end;)
        *out++ = unescape(&at, end, quote);
    *out = '\0';
    return text;
}

char *word_symbol(char *text) {
    return g_str_has_prefix(word_unquote(text), ".L") ? text + strlen(".L") : text;
}
