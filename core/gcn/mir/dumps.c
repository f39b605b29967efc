#include "core/gcn/mir/dumps.h"

#include <string.h>

static const char HEADING[] = "*** IR Dump ", OPENING[] = "# Machine code for function ",
                  CLOSING[] = "# End machine code for function ";

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

bool machine_dumps_detect(const char *log) {
    const char *opening = strstr(log, OPENING);
    return opening && (opening == log || opening[-1] == '\n');
}

// "After Machine Common Subexpression Elimination (machine-cse) on f omitted because no change ***"
static char *pass_in(const char *heading, const char **rest) {
    const char *on = strstr(heading, ") on "), *close = on ? on : g_strrstr(heading, ") ***");
    const char *open = close ? g_strrstr_len(heading, close - heading, "(") : NULL;
    *rest = on ? on + strlen(") on ") : "";
    if (open)
        return g_strndup(open + 1, close - open - 1);
    // The new pass manager has no other name for it.
    heading += strlen("After ");
    return g_strndup(heading, strcspn(heading, " "));
}

static void add_dump(MachineDumps *dumps, MachineDump dump) {
    for (uint32_t i = dumps->all.count;
         i-- && g_str_equal(dumps->all.at[i].function, dump.function);)
        dump.instance += g_str_equal(dumps->all.at[i].pass, dump.pass);
    VEC_PUSH(dumps->all, dump);
}

MachineDumps machine_dumps_split(const char *log) {
    MachineDumps dumps = {0};
    for (const char *at = log; (at = strstr(at, HEADING));) {
        at += strlen(HEADING);
        g_autofree char *heading = g_strndup(at, strcspn(at, "\n"));
        const char *text = next_line(at), *subject, *omitted = strstr(heading, " omitted because");
        if (!g_str_has_prefix(heading, "After "))
            continue;
        MachineDump dump = {.pass = pass_in(heading, &subject)};
        if (omitted && dumps.all.count && *subject && subject < omitted) {
            dump.function = g_strndup(subject, omitted - subject);
        } else if (g_str_has_prefix(text, OPENING) && (dump.end = strstr(text, CLOSING))) {
            const char *name = text + strlen(OPENING);
            const char *colon = g_strrstr_len(name, (gssize)strcspn(name, "\n"), ": ");
            dump.function = g_strndup(name, colon ? colon - name : 0);
            at = dump.start = text;
        } else {
            g_free(dump.pass);
            continue;
        }
        add_dump(&dumps, dump);
    }
    return dumps;
}

bool machine_dumps_list_selection(const MachineDumps *dumps) {
    const char *first = dumps->all.count ? dumps->all.at[0].pass : "";
    return g_str_equal(first, "amdgpu-isel") || g_str_equal(first, "irtranslator");
}

void machine_dumps_clear(MachineDumps *dumps) {
    VEC_EACH (dump, dumps->all) {
        g_free(dump->pass);
        g_free(dump->function);
    }
    VEC_FREE(dumps->all);
}

// Past "128B\t", a slot index.
static const char *without_index(const char *line) {
    const char *rest = line + strspn(line, "0123456789");
    return *rest == 'B' && rest > line && rest[1] == '\t' ? rest + 2 : line + (*line == '\t');
}

bool machine_dumps_differ(const MachineDump *one, const MachineDump *other) {
    const char *a = next_line(one->start), *b = next_line(other->start);
    for (; a < one->end && b < other->end; a = next_line(a), b = next_line(b))
        if (strncmp(without_index(a), without_index(b), next_line(a) - without_index(a)) != 0)
            return true;
    return a < one->end || b < other->end;
}

static int64_t number_after(const char *line, const char *key) {
    const char *at = strstr(line, key);
    return at ? g_ascii_strtoll(at + strlen(key), NULL, 10) : 0;
}

// "  fi#-2: size=4, align=4, fixed, at location [SP+4]"
static void append_objects(GString *text, const MachineDump *dump, bool fixed) {
    int64_t first = 0;
    g_string_append(text, fixed ? "fixedStack:\n" : "stack:\n");
    for (const char *at = dump->start; at < dump->end; at = next_line(at)) {
        if (!g_str_has_prefix(at, "  fi#"))
            continue;
        g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
        int64_t index = number_after(line, "fi#");
        first = MIN(first, index);
        if ((index < 0) == fixed && !strstr(line, "dead"))
            g_string_append_printf(
                text,
                "  - { id: %" G_GINT64_FORMAT ", type: %s, offset: %" G_GINT64_FORMAT
                ", size: %" G_GINT64_FORMAT ", alignment: %" G_GINT64_FORMAT " }\n",
                fixed ? index - first : index,
                strstr(line, "variable") ? "variable-sized" : "default", number_after(line, "[SP"),
                number_after(line, "size="), number_after(line, "align="));
    }
}

static void append_body(GString *text, const MachineDump *dump) {
    bool has_begun = false;
    g_string_append(text, "body: |\n");
    for (const char *at = dump->start; at < dump->end; at = next_line(at)) {
        const char *line = without_index(at), *end = next_line(at);
        bool is_label = g_str_has_prefix(line, "bb.");
        has_begun |= is_label;
        if (!has_begun || *line == ';')
            continue;
        // A dump spells out what a call keeps, which is long.
        const char *mask = g_strstr_len(line, end - line, "<regmask ");
        const char *rest = mask ? memchr(mask, '>', end - mask) : NULL;
        g_string_append_len(g_string_append(text, "  "), line, (rest ? mask : end) - line);
        if (rest)
            g_string_append_len(g_string_append(text, "regmask"), rest + 1, end - rest - 1);
        const char *next = without_index(end);
        next = *next == ';' ? without_index(next_line(next)) : next;
        if (is_label && !g_str_has_prefix(next, "  successors:"))
            g_string_append(text, "    successors:\n");
    }
}

static bool follows(const MachineDumps *dumps, const MachineDump *dump, const char *pass) {
    for (const MachineDump *it = dumps->all.at; it <= dump; it++)
        if (g_str_equal(it->function, dump->function) && !g_ascii_strcasecmp(it->pass, pass))
            return true;
    return false;
}

static const MirFunction *function_named(const MirModule *module, const char *name) {
    VEC_EACH (function, module->functions)
        if (g_str_equal((*function)->name, name) && (*function)->end)
            return *function;
    return NULL;
}

static bool append_function(GString *text, const MachineDumps *dumps, const MachineDump *dump,
                            const MirModule *headers) {
    static const char *const properties[][2] = {{"IsSSA", "isSSA"},
                                                {"TracksLiveness", "tracksRegLiveness"},
                                                {"Legalized", "legalized"},
                                                {"FailedISel", "failedISel"}};
    const MirFunction *function = function_named(headers, dump->function);
    if (!function)
        return false;
    g_string_append(text, "---\n");
    bool is_kept = false;
    for (char **line = headers->lines + function->first; line < headers->lines + function->end;
         line++) {
        if (g_ascii_isalpha(**line))
            is_kept =
                g_str_has_prefix(*line, "name:") || g_str_has_prefix(*line, "machineFunctionInfo:");
        if (is_kept)
            g_string_append_printf(text, "%s\n", *line);
    }
    g_autofree char *opening = g_strndup(dump->start, strcspn(dump->start, "\n"));
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        g_string_append_printf(text, "%s: %s\n", properties[i][1],
                               strstr(strrchr(opening, ':'), properties[i][0]) ? "true" : "false");
    // -print-changed says nothing of a prologue that is empty, and the next passes make up for
    // that.
    bool has_frame = follows(dumps, dump, "prologepilog") ||
                     follows(dumps, dump, "postrapseudos") ||
                     follows(dumps, dump, "PrologEpilogInserterPass");
    if (has_frame)
        g_string_append(text, "frameInfo:\n  maxCallFrameSize: 0\n");
    append_objects(text, dump, true);
    append_objects(text, dump, false);
    append_body(text, dump);
    g_string_append(text, "...\n");
    return true;
}

// The function's last dump up to the same pass, or its last of all if that cannot be told.
static const MachineDump *counterpart(const MachineDumps *dumps, const MachineDump *dump,
                                      const char *function) {
    const MachineDump *found = NULL;
    VEC_EACH (other, dumps->all) {
        if (!g_str_equal(other->function, function))
            continue;
        found = other->start ? other : found;
        if (other->instance == dump->instance && g_str_equal(other->pass, dump->pass))
            break;
    }
    return found;
}

static bool makes_calls(const MachineDump *dump) {
    return g_strstr_len(dump->start, dump->end - dump->start, "SI_CALL") ||
           g_strstr_len(dump->start, dump->end - dump->start, "SI_TCRETURN");
}

bool machine_dumps_differ_in_callees(const MachineDumps *dumps, const MachineDump *one,
                                     const MachineDump *other, const MirModule *headers) {
    if (!makes_calls(other))
        return false;
    VEC_EACH (function, headers->functions) {
        const MachineDump *before = counterpart(dumps, one, (*function)->name);
        const MachineDump *after = counterpart(dumps, other, (*function)->name);
        if (before && after && machine_dumps_differ(before, after))
            return true;
    }
    return false;
}

char *machine_dumps_as_mir(const MachineDumps *dumps, const MachineDump *dump,
                           const MirModule *headers) {
    g_autoptr(GString) text = g_string_new("--- |\n");
    // Without the first line, the other functions are not missed.
    for (uint32_t i = headers->first_ir + 1; i < headers->end_ir; i++)
        g_string_append_printf(text, "%s\n", headers->lines[i]);
    g_string_append(text, "...\n");
    const MachineDump *own = dump->start ? dump : counterpart(dumps, dump, dump->function);
    if (!own || !append_function(text, dumps, own, headers))
        return NULL;
    bool calls = makes_calls(own);
    VEC_EACH (function, headers->functions) {
        const MachineDump *other = calls && !g_str_equal((*function)->name, dump->function)
                                       ? counterpart(dumps, dump, (*function)->name)
                                       : NULL;
        if (other)
            append_function(text, dumps, other, headers);
    }
    return g_string_free(g_steal_pointer(&text), false);
}
