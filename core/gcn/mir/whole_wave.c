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

// The masks of structured control flow are those of the lanes that are truly active.
static bool steers_lanes(Translator *t, const MirInstruction *instruction) {
    return opcode_name_matches("SI_IF* SI_ELSE *_term *EXEC_B??", instruction->opcode) ||
           opcode_name_matches("amdgcn.if amdgcn.if.break amdgcn.else amdgcn.loop",
                               intrinsic_name(t, instruction));
}

// si-wqm stops at a buffer's atomic, which has LLVM's DisableWQM, but not at any other.
static void mark(Translator *t, const MirInstruction *instruction) {
    if (pointer_map_get(&t->whole_wave, instruction) || steers_lanes(t, instruction) ||
        g_str_has_prefix(instruction->opcode, "BUFFER_ATOMIC_"))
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

// The last instruction before `user` in its block that defines a part of it, or NULL.
static const MirInstruction *last_writer(Translator *t, const MirInstruction *user,
                                         Operand wanted) {
    const MirInstruction *writer = NULL;
    Operand named;
    for (MirInstruction **it = t->mir->blocks.at[user->block].instructions.at; *it != user; it++)
        VEC_EACH (operand, (*it)->operands)
            if (operand->is_definition && named_register(t, operand, &named) &&
                registers_overlap(named, wanted))
                writer = *it;
    return writer;
}

static bool sets_inactive(Translator *t, const MirInstruction *instruction) {
    return g_str_has_prefix(instruction->opcode, "V_SET_INACTIVE") ||
           g_str_equal(intrinsic_name(t, instruction), "amdgcn.set.inactive");
}

// SGPRs count too, since a lane mask or a V_READLANE_B32 passes on what idle lanes computed.
static void mark_sources(Translator *t, const MirInstruction *user) {
    bool skips = sets_inactive(t, user); // its first register, which is for the active lanes
    VEC_EACH (operand, user->operands) {
        Operand named;
        if (operand->is_definition || !named_register(t, operand, &named))
            continue;
        if (!operand->reg) {
            const MirInstruction *writer = !operand->is_undef && is_condition_register(named)
                                               ? last_writer(t, user, named)
                                               : NULL;
            if (writer)
                mark(t, writer);
            continue;
        }
        if (!skips && !operand->is_undef)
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

// si-wqm gives V_SET_INACTIVE the saved exec mask, but leaves its placeholder's `undef` on that.
// The flag lasts through the V_CNDMASK_B32 that it becomes.
bool has_stale_undef(Translator *t, Operand named) {
    if (is_vector_register(named) ||
        !opcode_name_matches("V_SET_INACTIVE* V_*CNDMASK*", t->at->opcode))
        return false;
    const MirInstruction *writer = last_writer(t, t->at, named);
    const MirOperand *lanes = writer ? explicit_use(writer, 0) : NULL;
    return lanes && g_str_equal(lanes->text, "-1") &&
           opcode_name_matches("ENTER_STRICT_WWM S_OR_SAVEEXEC_*", writer->opcode);
}
