// Pairs the statements of both sides off, the closest matches first.
#include "fuzz/triage/rewrite.h"

#include "core/support/json.h"

typedef enum { SAME_PLACE_AND_TEXT, SAME_TEXT, SAME_NAME, SAME_OPCODE, MATCH_COUNT } Match;

static bool matches(const Statement *old, const Statement *new, Match match) {
    if (!g_str_equal(old->opcode, new->opcode))
        return false;
    if (match == SAME_PLACE_AND_TEXT && !g_str_equal(old->block, new->block))
        return false;
    if (match == SAME_NAME)
        return *old->name && g_str_equal(old->name, new->name);
    return match == SAME_OPCODE || g_str_equal(old->text, new->text);
}

static bool has_block(const Outline *outline, const char *block) {
    VEC_EACH (statement, outline->statements)
        if (g_str_equal(statement->block, block))
            return true;
    return false;
}

static void note(Rewrite *rewrite, EditKind edit, const Statement *statement) {
    rewrite->roles[edit] |= 1u << statement->role;
    if (statement->role != ROLE_CONTROL || edit == EDIT_CHANGED)
        name_set_add(rewrite->opcodes[edit], statement->opcode);
}

// Counts its operands, constants and other words up or down.
static void count_tokens(json_t *counts, const char *text, int step) {
    static GRegex *tokens;
    if (!tokens)
        tokens = g_regex_new(
            "[%@][\\w.]+|\\b[vsa](\\d+\\b|\\[[\\d:]+\\])|-?\\b\\d[\\w.+]*|[A-Za-z_][\\w.]*|[-|]",
            G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(tokens, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *token = g_match_info_fetch(match, 0);
        number_add(counts, token, step);
    }
}

// Which operand or constant it was, and of which type, is an accident.
static char *describe_token(const char *token, bool came) {
    if (g_regex_match_simple("^([%@]|[vsa][\\d[]|(vcc|exec)(_lo)?$)", token, G_REGEX_RAW, 0))
        return g_strdup("operand");
    if (g_regex_match_simple("^(-?\\d|true$|false$|null$|zeroinitializer$|splat$)", token,
                             G_REGEX_RAW, 0))
        return g_strdup("constant");
    return g_strdup_printf("%c%.*s", came ? '+' : '-', (int)strcspn(token, G_CSET_DIGITS), token);
}

static void note_manner(Rewrite *rewrite, const Statement *old, const Statement *new) {
    g_autoptr(json_t) counts = json_object();
    count_tokens(counts, old->text, -1);
    count_tokens(counts, new->text, 1);
    bool differs = false;
    const char *token;
    json_t *count;
    json_object_foreach (counts, token, count) {
        if (!json_integer_value(count))
            continue;
        g_autofree char *manner = describe_token(token, json_integer_value(count) > 0);
        name_set_add(rewrite->manners, manner);
        differs = true;
    }
    if (!differs)
        name_set_add(rewrite->manners, "order");
}

static void note_pair(Rewrite *rewrite, const Statement *old, const Statement *new,
                      const Outline *after) {
    // An instruction has not moved if its block was merged into another.
    if (!g_str_equal(old->block, new->block) && has_block(after, old->block)) {
        note(rewrite, EDIT_MOVED, old);
    } else if (!g_str_equal(old->text, new->text)) {
        note(rewrite, EDIT_CHANGED, old);
        note_manner(rewrite, old, new);
    }
}

Rewrite rewrite_between(const Outline *before, const Outline *after) {
    Rewrite rewrite = {.manners = json_array()};
    for (EditKind edit = 0; edit < EDIT_COUNT; edit++)
        rewrite.opcodes[edit] = json_array();
    const Statement *old = before->statements.at, *new = after->statements.at;
    uint32_t old_count = before->statements.count, new_count = after->statements.count;
    g_autofree bool *old_paired = g_new0(bool, old_count), *new_paired = g_new0(bool, new_count);
    for (Match match = 0; match < MATCH_COUNT; match++)
        for (uint32_t i = 0; i < old_count; i++)
            for (uint32_t j = 0; j < new_count && !old_paired[i]; j++)
                if (!new_paired[j] && matches(&old[i], &new[j], match)) {
                    old_paired[i] = new_paired[j] = true;
                    note_pair(&rewrite, &old[i], &new[j], after);
                }
    for (uint32_t i = 0; i < old_count; i++)
        if (!old_paired[i])
            note(&rewrite, EDIT_REMOVED, &old[i]);
    for (uint32_t j = 0; j < new_count; j++)
        if (!new_paired[j])
            note(&rewrite, EDIT_ADDED, &new[j]);
    return rewrite;
}

bool rewrite_alters_control(const Rewrite *rewrite) {
    const unsigned *roles = rewrite->roles;
    return (roles[EDIT_REMOVED] | roles[EDIT_ADDED] | roles[EDIT_MOVED]) >> ROLE_CONTROL & 1;
}

static const char *edit_name(EditKind edit) {
    static const char *const NAMES[EDIT_COUNT] = {"removed", "added", "moved", "changed"};
    return NAMES[edit];
}

json_t *rewrite_to_json(const Rewrite *rewrite, bool in_full) {
    json_t *json = json_object();
    bool alters_control = rewrite_alters_control(rewrite);
    if (alters_control)
        json_object_set_new(json, "control", json_true());
    for (EditKind edit = 0; edit < EDIT_COUNT; edit++) {
        bool follows = edit == EDIT_CHANGED && json_object_size(json);
        // New edges change every branch and phi around them.
        bool is_implied = alters_control && rewrite->roles[edit] == 1u << ROLE_CONTROL;
        if (json_array_size(rewrite->opcodes[edit]) && !is_implied && (in_full || !follows))
            json_object_set(json, edit_name(edit), rewrite->opcodes[edit]);
    }
    if (json_object_get(json, edit_name(EDIT_CHANGED)))
        json_object_set(json, "how", rewrite->manners);
    return json;
}

void rewrite_clear(Rewrite *rewrite) {
    for (EditKind edit = 0; edit < EDIT_COUNT; edit++)
        json_decref(rewrite->opcodes[edit]);
    json_decref(rewrite->manners);
    *rewrite = (Rewrite){0};
}
