// Decodes mnemonics, operands and modifiers.
#include "core/gcn/isa/instruction.h"

#include "core/gcn/isa/words.h"

#include <string.h>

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

// "NAME@rel32@lo+4"
static bool read_symbol(char *text, Operand *operand) {
    static const char *const references[] = {"@abs32@", "@rel32@", "@gotpcrel32@"};
    char *end = word_end(text, "@");
    for (Reference reference = 0; *end && reference < G_N_ELEMENTS(references); reference++) {
        if (!g_str_has_prefix(end, references[reference]))
            continue;
        const char *half = end + strlen(references[reference]);
        if ((!g_str_has_prefix(half, "lo") && !g_str_has_prefix(half, "hi")) ||
            (half[2] && !word_integer(half + 2 + (half[2] == '+'), &operand->integer)))
            return false;
        operand->reference = reference;
        operand->part = *half == 'l' ? HALF_LOW : HALF_HIGH;
        *end = '\0';
        operand->text = word_symbol(text);
        return true;
    }
    return false;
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
    operand.is_literal = unwrap(&text, "lit(", ')');
    operand.text = text;
    if (word_integer(text, &operand.integer)) {
        operand.kind = OPERAND_INTEGER;
        operand.is_literal |= operand.integer < -16 || operand.integer > 64;
    } else if (location_parse(text, &operand.location, &operand.count, &operand.half)) {
        operand.kind = OPERAND_REGISTER;
    } else if (read_real(text, &operand.real)) {
        operand.kind = OPERAND_REAL;
    } else if (read_symbol(text, &operand)) {
        operand.kind = OPERAND_SYMBOL;
        operand.is_literal = true;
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

// An opcode has one name, whatever its encoding.
static void read_mnemonic(Instruction *instruction) {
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
    instruction->opcode = opcode_named(name);
}

int instruction_find_modifier(const Instruction *instruction, const char *name) {
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (!strcmp(instruction->modifiers[i].name, name))
            return (int)i;
    return -1;
}

// Outside LDS, a bit of the cache policy asks an atomic for the old value.
static bool atomic_returns(const Instruction *instruction) {
    int hint = instruction_find_modifier(instruction, "th");
    return instruction_find_modifier(instruction, "glc") >= 0 ||
           instruction_find_modifier(instruction, "sc0") >= 0 ||
           (hint >= 0 && strstr(instruction->modifiers[hint].value, "RETURN"));
}

static unsigned count_outputs(const Instruction *instruction) {
    const Opcode *opcode = instruction->opcode;
    uint32_t traits = opcode->traits;
    // From gfx10 on, v_cmpx writes exec alone.
    if (traits & COMPARES)
        return instruction->operand_count == 3;
    if (traits & NO_OUTPUT ||
        (traits & LOADS && instruction_find_modifier(instruction, "lds") >= 0))
        return 0;
    if (traits & STORES && opcode->unit != UNIT_LDS && !atomic_returns(instruction))
        return 0;
    return MIN(traits & TWO_OUTPUTS ? 2 : 1, instruction->operand_count);
}

static bool decode_one(char *cursor, Instruction *instruction) {
    bool comma;
    instruction->mnemonic = next_word(&cursor, &comma);
    read_mnemonic(instruction);
    if (instruction->opcode->traits & FREE_SYNTAX)
        instruction->arguments = cursor;
    else if (!read_arguments(cursor, instruction))
        return false;
    instruction->output_count = count_outputs(instruction);
    return true;
}

static Instruction *append(InstructionVec *instructions, const Instruction *place) {
    VEC_PUSH(*instructions, *place);
    return &VEC_LAST(*instructions);
}

bool instruction_decode(char *code, const Instruction *place, InstructionVec *instructions) {
    char *second = strstr(code, " :: ");
    if (second)
        *second = '\0';
    Instruction *first = append(instructions, place);
    first->issues_with_next = second;
    return decode_one(code, first) &&
           (!second || decode_one(second + strlen(" :: "), append(instructions, place)));
}

unsigned instruction_wave_size(const Instruction *instruction) {
    const Opcode *opcode = instruction->opcode;
    const Operand *operands = instruction->operands, *mask = NULL;
    unsigned count = instruction->operand_count, outputs = instruction->output_count;
    if (opcode->traits & (COMPARES | WRITES_EXEC) && outputs)
        mask = &operands[0];
    else if (outputs == 2 && location_is_scalar(operands[1].location))
        mask = &operands[1];
    else if (count == 4 && g_str_has_prefix(opcode->name, "v_cndmask_"))
        mask = &operands[3];
    if (mask && mask->kind == OPERAND_REGISTER)
        return mask->count == 2 ? 64 : 32;
    // Reading all of exec shows nothing: llc does so for a 64-bit ballot in wave32.
    if (outputs && operands[0].location == LOCATION_EXEC && operands[0].count == 2)
        return 64;
    return instruction->issues_with_next ? 32 : 0;
}
