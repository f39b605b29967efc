#include "validator/mir/diff.h"

#include "core/gcn/read/mir_syntax.h"

#include <string.h>

enum { MOST_SHOWN = 30, MOST_CELLS = 1 << 24 };

typedef struct {
    const MirInstruction *instruction;
    const char *block;
    GQuark key;
    bool is_changed, is_shown;
    uint32_t partner; // of one that is not changed
} Line;

typedef VEC(Line) LineVec;

static char *plain_text(const MirInstruction *instruction) {
    const char *text = *instruction->source, *accesses = strstr(text, " :: (");
    GString *plain = g_string_new_len(text, accesses ? accesses - text : -1);
    g_string_replace(plain, "renamable ", "", 0);
    return g_strstrip(g_string_free(plain, false));
}

static GQuark key_of(const MirInstruction *instruction, const char *block, bool with_flags) {
    g_autoptr(GString) key = g_string_new(instruction->opcode);
    VEC_EACH (operand, instruction->operands) {
        const char *text = with_flags ? operand->text : mir_skip_flags(operand->text);
        g_string_append_printf(key, " %.*s", (int)strcspn(text, ":("), text);
    }
    return g_quark_from_string(g_string_append(key, block)->str);
}

static LineVec lines_of(const MirFunction *function, bool with_flags) {
    LineVec lines = {0};
    for (uint32_t i = 0; function && i < function->blocks.count; i++) {
        const MirBlock *block = &function->blocks.at[i];
        VEC_EACH (it, block->instructions)
            VEC_PUSH(lines, (Line){*it, block->name + 1, key_of(*it, block->name, with_flags),
                                   .is_changed = true});
    }
    return lines;
}

// By a longest common subsequence. Sides that are too long for that are all changed.
static void pair_lines(LineVec *old, LineVec *new) {
    size_t width = (size_t)new->count + 1;
    if ((old->count + 1) * width > MOST_CELLS)
        return;
    g_autofree uint16_t *length = g_new0(uint16_t, (old->count + 1) * width);
    for (uint32_t i = old->count; i--;)
        for (uint32_t j = new->count; j--;)
            length[i * width + j] =
                old->at[i].key == new->at[j].key
                    ? length[(i + 1) * width + j + 1] + 1
                    : MAX(length[(i + 1) * width + j], length[i * width + j + 1]);
    for (uint32_t i = 0, j = 0; i < old->count && j < new->count;) {
        if (old->at[i].key == new->at[j].key) {
            old->at[i].is_changed = new->at[j].is_changed = false;
            old->at[i++].partner = j++;
        } else if (length[(i + 1) * width + j] >= length[i * width + j + 1]) {
            i++;
        } else {
            j++;
        }
    }
}

static void add_registers(GHashTable *names, const MirInstruction *instruction) {
    VEC_EACH (operand, instruction->operands) {
        const char *text = mir_skip_flags(operand->text);
        if (operand->reg || (*text == '$' && !strstr(text, "exec") && !strstr(text, "mode")))
            g_hash_table_add(names, g_strndup(text, strcspn(text, ".:(")));
    }
}

static bool defines_any(GHashTable *names, const MirInstruction *instruction) {
    VEC_EACH (operand, instruction->operands) {
        const char *text = mir_skip_flags(operand->text);
        g_autofree char *name = g_strndup(text, strcspn(text, ".:("));
        bool is_unread_flag = *text == '$' && mir_has_flag(operand->text, "dead");
        if (operand->is_definition && !is_unread_flag && g_hash_table_contains(names, name))
            return true;
    }
    return false;
}

static bool lists_line(const json_t *lines, unsigned line) {
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_integer_value(json_array_get(lines, i)) == line)
            return true;
    return !lines;
}

// A line that is gone matters if it gave a register of one that does.
static unsigned choose_lines(LineVec *old, LineVec *new, const json_t *lines) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) opcodes = g_hash_table_new(g_str_hash, g_str_equal);
    unsigned shown = 0;
    VEC_EACH (line, *new) {
        if (!lists_line(lines, line->instruction->line))
            continue;
        add_registers(names, line->instruction);
        if ((line->is_shown = line->is_changed))
            g_hash_table_add(opcodes, line->instruction->opcode);
        shown += line->is_shown;
    }
    for (uint32_t i = old->count; i--;) {
        Line *line = &old->at[i];
        const MirInstruction *gone = line->instruction;
        bool has_result = gone->operands.count && gone->operands.at[0].is_definition;
        line->is_shown =
            line->is_changed && (!lines || defines_any(names, gone) ||
                                 (!has_result && g_hash_table_contains(opcodes, gone->opcode)));
        if (line->is_shown)
            add_registers(names, gone);
        shown += line->is_shown;
    }
    return shown;
}

typedef struct {
    GString *text;
    const char *block;
    unsigned skipped; // lines that are still to be left out, since the last ones matter most
} Page;

static void append_line(Page *page, char sign, const Line *line) {
    if (!line->is_shown || (page->skipped && page->skipped--))
        return;
    g_autofree char *plain = plain_text(line->instruction);
    if (g_strcmp0(page->block, line->block) != 0)
        g_string_append_printf(page->text, "  %s:\n", page->block = line->block);
    g_string_append_printf(page->text, "  %c %s\n", sign, plain);
}

static char *print(const LineVec *old, const LineVec *new, unsigned shown) {
    Page page = {g_string_new(NULL), .skipped = shown - MIN(shown, MOST_SHOWN)};
    if (page.skipped)
        g_string_printf(page.text, "  (%u earlier lines)\n", page.skipped);
    uint32_t next = 0;
    VEC_EACH (line, *old) {
        append_line(&page, '-', line);
        for (; !line->is_changed && next <= line->partner; next++)
            append_line(&page, '+', &new->at[next]);
    }
    for (; next < new->count; next++)
        append_line(&page, '+', &new->at[next]);
    return g_string_free(page.text, false);
}

// Neither its encoding nor its type: "V_ASHRREV" for V_ASHRREV_I16_e64.
static json_t *kinds_of(const LineVec *lines) {
    g_autoptr(GRegex) suffixes = g_regex_new("(_[BIUF]\\d+|_[a-z]\\w*)+$", G_REGEX_RAW, 0, NULL);
    json_t *kinds = json_object();
    VEC_EACH (line, *lines) {
        g_autofree char *kind =
            line->is_shown
                ? g_regex_replace_literal(suffixes, line->instruction->opcode, -1, 0, "", 0, NULL)
                : NULL;
        if (kind)
            json_object_set_new(kinds, kind, json_true());
    }
    return kinds;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_kinds(json_t *rewrite, const char *key, json_t *kinds, const json_t *others,
                      bool are_shared) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (void *it = json_object_iter(kinds); it; it = json_object_iter_next(kinds, it))
        if ((json_object_get(others, json_object_iter_key(it)) != NULL) == are_shared)
            g_ptr_array_add(names, (char *)json_object_iter_key(it));
    g_ptr_array_sort(names, by_name);
    if (names->len)
        json_object_set_new(rewrite, key, json_array());
    for (unsigned i = 0; i < names->len; i++)
        json_array_append_new(json_object_get(rewrite, key), json_string(names->pdata[i]));
}

static json_t *summarize(const LineVec *old, const LineVec *new) {
    json_t *rewrite = json_object(), *removed = kinds_of(old), *added = kinds_of(new);
    add_kinds(rewrite, "removed", removed, added, false);
    add_kinds(rewrite, "added", added, removed, false);
    add_kinds(rewrite, "changed", added, removed, true);
    json_decref(removed);
    json_decref(added);
    return rewrite;
}

MirDiff mir_diff(const MirFunction *before, const MirFunction *after, const json_t *lines) {
    MirDiff diff = {0};
    // Most passes change some liveness flags, so those count only if nothing else does.
    for (unsigned attempt = lines ? 0 : 2; attempt < 4 && !diff.text; attempt++) {
        LineVec old = lines_of(before, attempt % 2), new = lines_of(after, attempt % 2);
        pair_lines(&old, &new);
        unsigned shown = choose_lines(&old, &new, attempt < 2 ? lines : NULL);
        if (shown)
            diff = (MirDiff){print(&old, &new, shown), summarize(&old, &new)};
        VEC_FREE(old);
        VEC_FREE(new);
    }
    return diff;
}

void mir_diff_clear(MirDiff *diff) {
    g_free(diff->text);
    json_decref(diff->rewrite);
    *diff = (MirDiff){0};
}
