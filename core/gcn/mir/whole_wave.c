// Until si-wqm, nothing but a STRICT_WWM says that what it is computed from runs in all lanes.
#include "core/gcn/mir/translator.h"

#include <string.h>

static bool defines(const MirInstruction *instruction, const MirRegister *reg, bool *is_whole) {
    VEC_EACH (operand, instruction->operands)
        if (operand->is_definition && operand->reg == reg) {
            *is_whole = operand->is_undef || !strchr(operand->text, '.');
            return true;
        }
    return false;
}

static void mark_sources(Translator *t, const MirInstruction *user);

static void mark(Translator *t, const MirInstruction *instruction) {
    if (pointer_map_get(&t->whole_wave, instruction))
        return;
    pointer_map_set(&t->whole_wave, instruction, t);
    mark_sources(t, instruction);
}

// The nearest in its block, or else all.
static void mark_definitions(Translator *t, const MirInstruction *user, const MirRegister *reg) {
    const MirBlock *own = &t->mir->blocks.at[user->block];
    bool is_whole = false, is_before = false;
    for (uint32_t i = own->instructions.count; i-- && !is_whole;) {
        if (is_before && defines(own->instructions.at[i], reg, &is_whole))
            mark(t, own->instructions.at[i]);
        is_before |= own->instructions.at[i] == user;
    }
    if (is_whole)
        return;
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions)
            if (defines(*it, reg, &is_whole))
                mark(t, *it);
}

static bool sets_inactive(Translator *t, const MirInstruction *instruction) {
    return g_str_has_prefix(instruction->opcode, "V_SET_INACTIVE") ||
           g_str_equal(intrinsic_name(t, instruction), "amdgcn.set.inactive");
}

static void mark_sources(Translator *t, const MirInstruction *user) {
    bool skips = sets_inactive(t, user); // its first register, which is for the active lanes
    VEC_EACH (operand, user->operands) {
        if (!operand->reg || operand->is_definition)
            continue;
        if (!skips && !operand->is_undef &&
            is_vector_register(virtual_register(t, operand->reg)->whole))
            mark_definitions(t, user, operand->reg);
        skips = false;
    }
}

void mark_whole_wave(Translator *t) {
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions)
            t->has_whole_wave |= g_str_equal((*it)->opcode, "ENTER_STRICT_WWM");
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions)
            if (!t->has_whole_wave && (g_str_equal((*it)->opcode, "STRICT_WWM") ||
                                       g_str_has_suffix(intrinsic_name(t, *it), "wwm")))
                mark_sources(t, *it);
}

// V_SET_INACTIVE sees to its own lanes.
bool runs_in_all_lanes(Translator *t) {
    return pointer_map_get(&t->whole_wave, t->at) && !sets_inactive(t, t->at);
}
