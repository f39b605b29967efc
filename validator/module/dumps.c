#include "validator/module/dumps.h"

#include "core/support/error.h"

static const char dump_mark[] = "*** IR Dump ";

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

// The text after the mark, if this line heads a dump.
static const char *heading_of(const char *line) {
    line += strspn(line, "; ");
    return g_str_has_prefix(line, dump_mark) ? line + strlen(dump_mark) : NULL;
}

unsigned dumps_count(const char *text) {
    unsigned count = 0;
    for (const char *line = text; *line; line = next_line(line))
        count += heading_of(line) != NULL;
    return count;
}

void dumps_comment_out_headings(GString *text) {
    for (const char *line = text->str; *line; line = next_line(line))
        if (g_str_has_prefix(line, "*** "))
            text->str[line - text->str] = ';';
}

static void dump_free(void *pointer) {
    Dump *dump = pointer;
    g_free(dump->pass);
    g_free(dump->function);
    input_free(dump->module);
    g_free(dump);
}

// "After GVNPass on f ***". A pass may also run on "(f)" or on "loop %l in function f".
static Dump *dump_new(const char *heading, Input *module) {
    g_autofree char *line = g_strndup(heading, strcspn(heading, "\n"));
    g_autoptr(GRegex) form =
        g_regex_new("^(Before|After) (.*?)(?: on (?:.* in function )?\\(?(.*?)\\)?)? \\*\\*\\*",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    Dump *dump = g_new(Dump, 1);
    if (g_regex_match(form, line, 0, &match))
        *dump = (Dump){g_str_has_prefix(line, "After") ? DUMP_AFTER : DUMP_BEFORE,
                       g_match_info_fetch(match, 2), g_match_info_fetch(match, 3), module};
    else
        *dump = (Dump){DUMP_AT_START, g_strdup(""), NULL, module};
    return dump;
}

static const char *next_heading(const char *line, unsigned *lines_passed) {
    for (; *line && !heading_of(line); line = next_line(line))
        ++*lines_passed;
    return line;
}

GPtrArray *dumps_split(const Input *input, GError **error) {
    g_autoptr(GPtrArray) dumps = g_ptr_array_new_with_free_func(dump_free);
    unsigned lines_passed = 0;
    for (const char *line = next_heading(input->text->str, &lines_passed), *end; *line;
         line = end) {
        const char *body = next_line(line);
        unsigned heading_line = ++lines_passed;
        end = next_heading(body, &lines_passed);
        // -print-changed also prints the headings of passes that changed nothing.
        if (!g_strstr_len(body, end - body, "define "))
            continue;
        if (!g_strstr_len(body, end - body, "; ModuleID")) {
            fail_with(error, ERROR_BAD_INPUT,
                      "%s:%u:1: error: this dump is not a whole module; add -print-module-scope",
                      input->name, heading_line);
            return NULL;
        }
        Input *module = input_new(input->name, g_string_new_len(body, end - body), error);
        if (!module)
            return NULL;
        module->lines_before = heading_line;
        g_ptr_array_add(dumps, dump_new(heading_of(line), module));
    }
    return g_steal_pointer(&dumps);
}
