#include "core/gcn/read/mir_phi.h"

#include "core/gcn/read/mir_syntax.h"

#include <string.h>

// Far more than instruction selection puts between a value and its PHI. It also ends the walk
// through definitions that refer to each other.
enum { MAX_DEFINITIONS_FOLLOWED = 256 };

static bool is_opcode(const MirInstruction *instruction, const char *opcode) {
    return instruction && g_str_equal(instruction->opcode, opcode);
}

bool mir_is_sgpr_phi(const MirInstruction *instruction) {
    const char *name =
        is_opcode(instruction, "PHI") ? instruction->operands.at[0].reg->class_name : NULL;
    return name && (g_str_has_prefix(name, "sreg_") || strstr(name, "sgpr"));
}

bool mir_branch_is_divergent(const MirBlock *block) {
    static const char *const masking[] = {"SI_IF",
                                          "SI_ELSE",
                                          "SI_LOOP",
                                          "SI_WATERFALL_LOOP",
                                          "S_CBRANCH_EXECZ",
                                          "S_CBRANCH_EXECNZ",
                                          "SI_NON_UNIFORM_BRCOND_PSEUDO",
                                          NULL};
    VEC_EACH (instruction, block->instructions)
        if (g_strv_contains(masking, (*instruction)->opcode))
            return true;
    return false;
}

unsigned mir_phi_entries(const MirInstruction *phi) {
    unsigned count = 0;
    while (mir_phi_value_operand(count) + 1 < phi->operands.count &&
           !g_str_has_prefix(phi->operands.at[mir_phi_value_operand(count)].text, "debug-"))
        count++;
    return count;
}

static bool is_undefined(const MirOperand *operand, unsigned *budget) {
    const MirInstruction *definition = operand->reg ? operand->reg->definition : NULL;
    if (operand->is_undef || is_opcode(definition, "IMPLICIT_DEF"))
        return true;
    if (!*budget || !(is_opcode(definition, "COPY") || is_opcode(definition, "REG_SEQUENCE")))
        return false;
    --*budget;
    for (unsigned index = 1; index < definition->operands.count; index += 2) {
        const MirOperand *part = &definition->operands.at[index];
        if (!g_str_has_prefix(part->text, "debug-") && !is_undefined(part, budget))
            return false;
    }
    return true;
}

bool mir_phi_is_undef(const MirInstruction *phi, unsigned entry) {
    unsigned budget = MAX_DEFINITIONS_FOLLOWED;
    return is_undefined(&phi->operands.at[mir_phi_value_operand(entry)], &budget);
}

// Text that is equal for operands of equal value: it names the register behind any copies, or
// the constant, of which each block has its own move.
static const char *value_key(const MirOperand *operand) {
    for (unsigned step = 0; step < MAX_DEFINITIONS_FOLLOWED; step++) {
        const MirInstruction *definition = operand->reg ? operand->reg->definition : NULL;
        if (!definition || strchr(operand->text, '.') || definition->operands.count < 2 ||
            !(is_opcode(definition, "COPY") || g_str_has_prefix(definition->opcode, "S_MOV_B")) ||
            *mir_skip_flags(definition->operands.at[1].text) == '$')
            break;
        operand = &definition->operands.at[1];
    }
    return operand->reg && !strchr(operand->text, '.') ? operand->reg->name
                                                       : mir_skip_flags(operand->text);
}

int mir_phi_donor(const MirFunction *function, const Dominators *dominators,
                  const MirInstruction *phi, unsigned undefined) {
    uint32_t dead = mir_phi_block(phi, undefined);
    if (dominates(dominators, phi->block, dead))
        return -1;
    const char *only = NULL;
    int donor = -1;
    for (unsigned entry = 0; entry < mir_phi_entries(phi); entry++) {
        if (mir_phi_is_undef(phi, entry))
            continue;
        const char *key = value_key(&phi->operands.at[mir_phi_value_operand(entry)]);
        if (only && !g_str_equal(only, key))
            return -1;
        only = key;
        uint32_t from = mir_phi_block(phi, entry);
        if (dominates(dominators, from, dead) &&
            mir_branch_is_divergent(&function->blocks.at[from]))
            donor = (int)entry;
    }
    return donor;
}
