// Registers that are not what their class says. Until si-fix-sgpr-copies, an SGPR that depends on a
// VGPR stands for a VGPR. Until regbankselect, a register with no bank may hold a wave's mask.
#include "core/gcn/mir/translator.h"

#include <string.h>

const char *intrinsic_name(Translator *t, const MirInstruction *instruction) {
    static const char mark[] = "intrinsic(@llvm.";
    const MirOperand *first = *instruction->opcode == 'G' ? explicit_use(instruction, 0) : NULL;
    if (!first || !g_str_has_prefix(first->text, mark))
        return "";
    g_autofree char *name =
        g_strndup(first->text + strlen(mark), strcspn(first->text + strlen(mark), ")"));
    return g_string_chunk_insert_const(t->out->strings, name);
}

bool mir_is_phi(const MirInstruction *instruction) {
    return g_str_equal(instruction->opcode, "PHI") || g_str_equal(instruction->opcode, "G_PHI");
}

static bool mark(WordMap *set, const MirRegister *reg) {
    if (!reg || pointer_map_get(set, reg))
        return false;
    pointer_map_set(set, reg, set);
    return true;
}

static bool is_flag_type(const MirRegister *reg) {
    return !g_strcmp0(reg->type, "s1");
}

// One zero may start both a loop's mask and a counter that differs between lanes.
static bool may_be_shared(const MirRegister *reg) {
    return reg->definition &&
           opcode_name_matches("G_CONSTANT G_IMPLICIT_DEF", reg->definition->opcode);
}

// The masks of structured control flow, the conditions that it gives, and their copies.
static bool spread_uniform(Translator *t, const MirInstruction *instruction) {
    const char *name = intrinsic_name(t, instruction);
    bool steers = opcode_name_matches(
                      "amdgcn.if amdgcn.else amdgcn.loop amdgcn.if.break amdgcn.end.cf", name) ||
                  opcode_name_matches("SI_IF SI_ELSE SI_LOOP", instruction->opcode);
    bool moves = mir_is_phi(instruction) || g_str_equal(instruction->opcode, "COPY");
    bool negates = g_str_equal(instruction->opcode, "G_XOR"), is_linked = false,
         has_changed = false;
    VEC_EACH (operand, instruction->operands)
        is_linked |= operand->reg && pointer_map_get(&t->uniform, operand->reg) &&
                     !may_be_shared(operand->reg);
    VEC_EACH (operand, instruction->operands) {
        if (!operand->reg)
            continue;
        bool is_flag = is_flag_type(operand->reg);
        if (steers ? operand->is_definition || !is_flag
                   : is_linked && (is_flag ? negates && operand->is_definition : moves))
            has_changed |= mark(&t->uniform, operand->reg);
    }
    return has_changed;
}

// A vreg_1 is copied to a proper mask.
static bool is_wide_vector(Translator *t, const MirOperand *operand) {
    Operand named;
    return named_register(t, operand, &named) && is_vector_register(named) && named.bits > 1;
}

static bool holds_lanes(Translator *t, const MirOperand *operand) {
    return is_wide_vector(t, operand) ||
           (operand->reg && pointer_map_get(&t->divergent, operand->reg));
}

static bool spread_divergent(Translator *t, const MirInstruction *instruction, bool *in_scc) {
    if (g_str_has_prefix(instruction->opcode, "V_") || *instruction->opcode == 'G' ||
        opcode_name_matches("SI_IF* SI_ELSE SI_LOOP SI_*VGPR SI_CALL* DBG_* WAVE_REDUCE_*",
                            instruction->opcode))
        return false;
    bool depends = false, has_changed = false;
    VEC_EACH (operand, instruction->operands)
        depends |= !operand->is_definition &&
                   (g_str_has_suffix(operand->text, "$scc") ? *in_scc : holds_lanes(t, operand));
    VEC_EACH (operand, instruction->operands)
        if (operand->is_definition && g_str_has_suffix(operand->text, "$scc"))
            *in_scc = depends;
        else if (depends && operand->is_definition && operand->reg &&
                 !is_vector_register(virtual_register(t, operand->reg)->whole))
            has_changed |= mark(&t->divergent, operand->reg);
    return has_changed;
}

// Selection builds a pair for V_MAD_U64_U32 in SGPRs, only to copy it to VGPRs. Such a one simply
// is a VGPR, so it stands in the way of no proof.
static void move_sequences_to_vgprs(Translator *t) {
    WordMap needed = {0}; // as SGPRs
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions) {
            bool copies = g_str_equal((*it)->opcode, "COPY") && (*it)->operands.count &&
                          is_wide_vector(t, (*it)->operands.at);
            VEC_EACH (operand, (*it)->operands)
                if (!operand->is_definition && !copies)
                    mark(&needed, operand->reg);
        }
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions) {
            const MirRegister *result = (*it)->operands.count ? (*it)->operands.at[0].reg : NULL;
            if (!g_str_equal((*it)->opcode, "REG_SEQUENCE") || !result ||
                pointer_map_get(&needed, result))
                continue;
            VEC_EACH (operand, (*it)->operands)
                if (!operand->is_definition && is_wide_vector(t, operand))
                    make_vector_register(t, result);
        }
    word_map_clear(&needed);
}

void find_true_banks(Translator *t) {
    if (t->mir->is_ssa && !t->is_generic)
        move_sequences_to_vgprs(t);
    for (bool has_changed = t->is_generic; has_changed;) {
        has_changed = false;
        VEC_EACH (block, t->mir->blocks)
            VEC_EACH (it, block->instructions)
                has_changed |= spread_uniform(t, *it);
    }
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        VEC_EACH (block, t->mir->blocks) {
            bool in_scc = false;
            VEC_EACH (it, block->instructions)
                has_changed |= spread_divergent(t, *it, &in_scc);
        }
    }
}
