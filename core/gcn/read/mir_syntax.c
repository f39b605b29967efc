#include "core/gcn/read/mir_syntax.h"

#include <string.h>

// Past the quoted string or comment that starts here, or else one character. NULL if it is open.
static const char *step(const char *at) {
    if (g_str_has_prefix(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : NULL;
    }
    if (*at != '"')
        return at + 1;
    const char *end = strchr(at + 1, '"');
    return end ? end + 1 : NULL;
}

// The first of `stops` outside brackets, or where the operands end. NULL if something is open.
static const char *find_stop(const char *at, const char *stops) {
    for (int depth = 0; at; at = step(at)) {
        if (!*at || *at == ';')
            return depth ? NULL : at;
        if (!depth && (strchr(stops, *at) || g_str_has_prefix(at, "::")))
            return at;
        depth += (*at == '(') - (*at == ')');
    }
    return NULL;
}

static bool split_operands(const char *text, const char *at, const char *stops, MirLine *line) {
    for (bool first = true;; first = false) {
        at += strspn(at, " \t");
        const char *stop = find_stop(at, stops), *end = stop;
        if (!stop)
            return false;
        while (end > at && g_ascii_isspace(end[-1]))
            end--;
        if (end == at)
            return first && *stop != ',';
        VEC_PUSH(line->operands, (MirSpan){at - text, end - at});
        if (*stop != ',')
            return true;
        at = stop + 1;
    }
}

const char *mir_skip_flags(const char *operand) {
    for (;;) {
        operand += strspn(operand, " \t");
        size_t length = strspn(operand, "abcdefghijklmnopqrstuvwxyz-");
        if (!length || !g_ascii_isspace(operand[length]))
            return operand;
        operand += length;
    }
}

bool mir_has_flag(const char *operand, const char *flag) {
    const char *end = mir_skip_flags(operand);
    for (const char *at = operand; (at = strstr(at, flag)) && at < end; at++)
        if ((at == operand || g_ascii_isspace(at[-1])) && g_ascii_isspace(at[strlen(flag)]))
            return true;
    return false;
}

uint32_t mir_promised_flags(const char *line) {
    static const char *const names[] = {
        "nnan", "ninf",  "nsz",      "arcp", "afn",      "contract", "reassoc", "nuw",
        "nsw",  "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw",    "noconvergent"};
    uint32_t flags = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        for (const char *at = line; (at = strstr(at, names[i])); at++)
            if ((at == line || strchr(" \t=", at[-1])) && g_ascii_isspace(at[strlen(names[i])]))
                flags |= 1u << i;
    return flags;
}

char *mir_memory_operands(const char *line) {
    const char *text = line;
    while ((text = strstr(text, "::")) && text[2 + strspn(text + 2, " \t")] != '(')
        text++;
    if (!text)
        return NULL;
    text = strchr(text, '(');
    return g_strchomp(g_strndup(text, strcspn(text, ";")));
}

// LLVM lets a bundle's first instruction follow its brace, where it would be overlooked.
static bool has_text_after_brace(const char *operands) {
    const char *stop = find_stop(operands, "{");
    if (stop && *stop == ':')
        stop = find_stop(stop + strlen("::"), "{");
    return stop && *stop == '{' && !strchr(";", stop[1 + strspn(stop + 1, " \t\r")]);
}

const char *mir_split_line(const char *text, MirLine *line) {
    *line = (MirLine){0};
    const char *at = mir_skip_flags(text);
    if (*at == '%' || *at == '$' || *at == '_') {
        const char *equals = find_stop(text, "=");
        if (!equals || *equals != '=' || !split_operands(text, text, ",=", line))
            return "expected '=' after the defined registers";
        line->definitions = line->operands.count;
        at = mir_skip_flags(equals + 1);
    }
    const char *end = at;
    while (g_ascii_isalnum(*end) || *end == '_')
        end++;
    if (!g_ascii_isupper(*at))
        return "expected an instruction";
    line->opcode = (MirSpan){at - text, end - at};
    if (has_text_after_brace(end))
        return "an instruction in a bundle needs a line of its own";
    return split_operands(text, end, ",{", line) ? NULL : "malformed operands";
}
