// Reads only what llc prints for every ELF target, so that it needs no table of instructions.
#include "core/compare/census.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    char *name; // NULL outside a function
    json_t *mnemonics;
    GChecksum *digest;
    json_int_t instructions, sgprs, vgprs;
} Tally;

static bool is_word_character(char character) {
    return g_ascii_isalnum(character) || strchr("_.$", character);
}

// Of "s7" and "s[4:7]", with `bank` for the s.
static json_int_t registers_named(const char *operands, char bank) {
    json_int_t count = 0;
    for (const char *at = operands + 1; at[-1] && (at = strchr(at, bank)); at++) {
        const char *last = at[1] == '[' && strchr(at, ':') ? strchr(at, ':') + 1 : at + 1;
        if (is_word_character(at[-1]) || !g_ascii_isdigit(*last))
            continue;
        char *end;
        json_int_t number = (json_int_t)MIN(g_ascii_strtoull(last, &end, 10), G_MAXUINT16);
        if (*end != '_' && !g_ascii_isalpha(*end))
            count = MAX(count, number + 1);
    }
    return count;
}

static void count_instruction(Tally *tally, const char *text) {
    size_t length = strcspn(text, " \t");
    g_autofree char *mnemonic = g_strndup(text, length);
    // The encoding's width does not make another instruction.
    if (g_str_has_suffix(mnemonic, "_e32") || g_str_has_suffix(mnemonic, "_e64"))
        mnemonic[length - strlen("_e32")] = '\0';
    json_int_t seen = json_integer_value(json_object_get(tally->mnemonics, mnemonic));
    json_object_set_new(tally->mnemonics, mnemonic, json_integer(seen + 1));
    tally->instructions++;
    json_int_t sgprs = registers_named(text + length, 's');
    json_int_t vgprs = registers_named(text + length, 'v');
    tally->sgprs = MAX(tally->sgprs, sgprs);
    tally->vgprs = MAX(tally->vgprs, vgprs);
}

// Labels hold the function's number, which changes when another function goes: ".LBB3_1".
static void add_to_digest(Tally *tally, const char *text) {
    for (const char *label; (label = strstr(text, ".LBB"));) {
        g_checksum_update(tally->digest, (const guchar *)text, label - text);
        text = label + strlen(".LBB");
        text += strspn(text, "0123456789");
    }
    g_checksum_update(tally->digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void finish_function(Tally *tally, json_t *census) {
    if (!tally->name)
        return;
    g_autofree char *name = g_utf8_make_valid(tally->name, -1);
    json_object_set_new(census, name,
                        json_pack("{sI sI sI ss so}", "instructions", tally->instructions, "sgprs",
                                  tally->sgprs, "vgprs", tally->vgprs, "digest",
                                  g_checksum_get_string(tally->digest), "mnemonics",
                                  tally->mnemonics));
    g_checksum_free(tally->digest);
    g_free(tally->name);
    *tally = (Tally){0};
}

// The name in ".type name,@function", or NULL.
static char *declared_function(const char *text) {
    const char *comma = strrchr(text, ',');
    if (!g_str_has_prefix(text, ".type") || !comma || !strstr(comma, "function"))
        return NULL;
    const char *name = text + strlen(".type");
    name += strspn(name, " \t\"");
    return g_strndup(name, comma - name - (comma > name && comma[-1] == '"'));
}

static void count_line(Tally *tally, char *text) {
    text[strcspn(text, ";")] = '\0';
    g_strchomp(text);
    if (g_str_has_prefix(text, ".LBB"))
        add_to_digest(tally, text);
    if (!g_ascii_isalpha(*text) || g_str_has_suffix(text, ":"))
        return;
    add_to_digest(tally, text);
    // Two instructions that issue together share a line.
    g_auto(GStrv) halves = g_strsplit(text, " :: ", 2);
    for (char **half = halves; *half; half++)
        count_instruction(tally, *half);
}

json_t *assembly_census(const char *assembly) {
    json_t *census = json_object();
    g_auto(GStrv) lines = g_strsplit(assembly, "\n", -1);
    Tally tally = {0};
    for (char **line = lines; *line; line++) {
        char *text = *line + strspn(*line, " \t"), *name = declared_function(text);
        if (name || g_str_has_prefix(text, ".Lfunc_end") || g_str_has_prefix(text, ".size"))
            finish_function(&tally, census);
        if (name)
            tally = (Tally){
                .name = name, .mnemonics = json_object(), .digest = g_checksum_new(G_CHECKSUM_MD5)};
        else if (tally.name && (text != *line || *text == '.'))
            count_line(&tally, text);
    }
    finish_function(&tally, census);
    return census;
}
