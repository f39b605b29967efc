// Decodes mnemonics, operands and modifiers.
#include "core/gcn/isa/instruction.h"

#include "core/gcn/isa/words.h"
#include "core/gcn/lower/table.h"
#include "core/support/error.h"

#include <string.h>

static const struct {
    const char *name;
    Location location;
    unsigned count;
} named_registers[] = {
    {"vcc", LOCATION_VCC, 2},
    {"vcc_lo", LOCATION_VCC, 1},
    {"vcc_hi", LOCATION_VCC + 1, 1},
    {"exec", LOCATION_EXEC, 2},
    {"exec_lo", LOCATION_EXEC, 1},
    {"exec_hi", LOCATION_EXEC_HI, 1},
    {"m0", LOCATION_M0, 1},
    {"flat_scratch", LOCATION_FLAT_SCRATCH, 2},
    {"flat_scratch_lo", LOCATION_FLAT_SCRATCH, 1},
    {"flat_scratch_hi", LOCATION_FLAT_SCRATCH + 1, 1},
    {"scc", LOCATION_SCC, 1},
    {"src_scc", LOCATION_SCC, 1},
    {"mode", LOCATION_MODE, 1},
};

static const struct {
    const char *prefix;
    Location first;
    unsigned count;
} register_files[] = {
    {"v", LOCATION_VGPR, VGPR_COUNT},
    {"s", LOCATION_SGPR, SGPR_COUNT},
    {"a", LOCATION_AGPR, VGPR_COUNT},
    {"ttmp", LOCATION_TTMP, 16},
};

char *location_name(Location first, unsigned count) {
    for (size_t i = 0; i < G_N_ELEMENTS(register_files); i++) {
        unsigned index = first - register_files[i].first;
        if (index >= register_files[i].count)
            continue;
        if (count == 1)
            return g_strdup_printf("%s%u", register_files[i].prefix, index);
        return g_strdup_printf("%s[%u:%u]", register_files[i].prefix, index, index + count - 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(named_registers); i++)
        if (named_registers[i].location == first && named_registers[i].count == count)
            return g_strdup(named_registers[i].name);
    if (first >= LOCATION_SLOT)
        return g_strdup_printf("stack+%u", (first - LOCATION_SLOT) * 4);
    return g_strdup_printf("register%u", first);
}

static bool read_index(const char **text, unsigned *index) {
    const char *start = *text;
    for (*index = 0; g_ascii_isdigit(**text) && *text - start < 4; ++*text)
        *index = *index * 10 + (**text - '0');
    return *text > start;
}

// What follows the file's letter: "3", "3.h" or "[4:7]".
static bool read_range(const char *text, unsigned *first, unsigned *last, Half *half) {
    if (*text == '[') {
        text++;
        return read_index(&text, first) && *text++ == ':' && read_index(&text, last) &&
               !strcmp(text, "]");
    }
    if (!read_index(&text, first))
        return false;
    *last = *first;
    *half = !strcmp(text, ".l") ? HALF_LOW : !strcmp(text, ".h") ? HALF_HIGH : HALF_UNSAID;
    return !*text || *half;
}

static bool read_register(const char *text, Operand *operand) {
    for (size_t i = 0; i < G_N_ELEMENTS(register_files); i++) {
        size_t length = strlen(register_files[i].prefix);
        unsigned first, last;
        if (!strncmp(text, register_files[i].prefix, length) &&
            read_range(text + length, &first, &last, &operand->half) && first <= last &&
            last < register_files[i].count) {
            operand->location = register_files[i].first + first;
            operand->count = last - first + 1;
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(named_registers); i++)
        if (!strcmp(text, named_registers[i].name)) {
            operand->location = named_registers[i].location;
            operand->count = named_registers[i].count;
            return true;
        }
    return false;
}

static bool unwrap(char **text, const char *open, char close) {
    size_t length = strlen(*text), skip = strlen(open);
    if (length <= skip || strncmp(*text, open, skip) != 0 || (*text)[length - 1] != close)
        return false;
    (*text)[length - 1] = '\0';
    *text += skip;
    return true;
}

static bool read_real(const char *text, double *value) {
    char *end;
    *value = g_ascii_strtod(text, &end);
    return g_ascii_isdigit(text[*text == '-']) && !*end && strchr(text, '.');
}

static Operand read_operand(char *text) {
    Operand operand = {0};
    if (*text == '-' && !g_ascii_isdigit(text[1])) {
        operand.negated = true;
        text++;
    } else {
        operand.negated = unwrap(&text, "neg(", ')');
    }
    operand.absolute = unwrap(&text, "|", '|') || unwrap(&text, "abs(", ')');
    operand.sign_extended = unwrap(&text, "sext(", ')');
    operand.text = text;
    if (word_integer(text, &operand.integer)) {
        operand.kind = OPERAND_INTEGER;
        operand.is_literal = operand.integer < -16 || operand.integer > 64;
    } else if (read_register(text, &operand)) {
        operand.kind = OPERAND_REGISTER;
    } else if (read_real(text, &operand.real)) {
        operand.kind = OPERAND_REAL;
    } else {
        operand.kind = !strcmp(text, "off") || !strcmp(text, "null") ? OPERAND_NONE : OPERAND_WORD;
    }
    return operand;
}

// Cuts off the next word; brackets and quotes hold one together. Tells whether a comma follows it.
static char *next_word(char **cursor, bool *comma) {
    char *word = *cursor + strspn(*cursor, " \t"), *end = word;
    for (int depth = 0; *(end = word_end(end, depth ? "()[]" : "([ \t,")) && !strchr(" \t,", *end);
         end++)
        depth += *end == '(' || *end == '[' ? 1 : -1;
    char *rest = end + strspn(end, " \t");
    *comma = *rest == ',';
    *cursor = rest + *comma;
    *end = '\0';
    return word;
}

static bool read_arguments(char *cursor, Instruction *instruction) {
    for (bool is_operand = true, comma; *cursor; is_operand = comma) {
        char *word = next_word(&cursor, &comma);
        if (is_operand ? instruction->operand_count == MAX_OPERANDS
                       : instruction->modifier_count == MAX_MODIFIERS)
            return false;
        if (is_operand) {
            instruction->operands[instruction->operand_count++] = read_operand(word);
            continue;
        }
        char *value = word + strcspn(word, ":");
        if (*value)
            *value++ = '\0';
        instruction->modifiers[instruction->modifier_count++] = (Modifier){word, value};
    }
    return true;
}

static bool strip_suffix(char *name, const char *suffix) {
    if (!g_str_has_suffix(name, suffix))
        return false;
    name[strlen(name) - strlen(suffix)] = '\0';
    return true;
}

// The table knows an instruction by one name, whatever its encoding.
static const Row *find_row(Instruction *instruction, uint32_t features) {
    char name[64];
    const char *mnemonic = instruction->mnemonic;
    if (g_str_has_prefix(mnemonic, "v_dual_"))
        g_snprintf(name, sizeof name, "v_%s", mnemonic + strlen("v_dual_"));
    else
        g_strlcpy(name, mnemonic, sizeof name);
    if (*name == 'v') {
        instruction->encoding = strip_suffix(name, "_sdwa")  ? ENCODING_SDWA
                                : strip_suffix(name, "_dpp") ? ENCODING_DPP
                                                             : ENCODING_PLAIN;
        if (!strip_suffix(name, "_e32"))
            strip_suffix(name, "_e64");
    }
    return table_find(name, features);
}

static bool decode_one(char *cursor, Instruction *instruction, uint32_t features, GError **error) {
    bool comma;
    instruction->mnemonic = next_word(&cursor, &comma);
    instruction->row = find_row(instruction, features);
    if (!instruction->row)
        return fail_with(error, ERROR_UNSUPPORTED, "instruction %s at line %u",
                         instruction->mnemonic, instruction->line);
    if (instruction->row->flags & IGNORES_OPERANDS || read_arguments(cursor, instruction))
        return true;
    return fail_with(error, ERROR_UNSUPPORTED, "too many operands of %s at line %u",
                     instruction->mnemonic, instruction->line);
}

unsigned instruction_output_count(const Instruction *instruction) {
    const Row *row = instruction->row;
    if (row->types[0] == FLAG)
        return instruction->operand_count == 3;
    if (row->flags & (STORES | NEVER_FALLS))
        return 0;
    return MIN(row->form == form_vector && row->flags & CARRY_OUT ? 2 : 1,
               instruction->operand_count);
}

bool instruction_decode(const Statement *statement, uint32_t features, GStringChunk *strings,
                        InstructionVec *instructions, GError **error) {
    char *first = g_string_chunk_insert(strings, statement->text);
    char *second = strstr(first, " :: ");
    Instruction halves[2] = {{.text = statement->text, .line = statement->line}};
    if (second) {
        *second = '\0';
        halves[1] = halves[0];
        halves[0].issues_with_next = true;
    }
    if (!decode_one(first, &halves[0], features, error) ||
        (second && !decode_one(second + strlen(" :: "), &halves[1], features, error)))
        return false;
    if (second && (halves[0].row->form != form_vector || halves[1].row->form != form_vector))
        return fail_with(error, ERROR_UNSUPPORTED, "dual issue of %s and %s at line %u",
                         halves[0].mnemonic, halves[1].mnemonic, statement->line);
    VEC_PUSH(*instructions, halves[0]);
    if (second)
        VEC_PUSH(*instructions, halves[1]);
    return true;
}
