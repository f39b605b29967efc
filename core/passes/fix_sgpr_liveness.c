// wc-fix-sgpr-liveness: gives the undefined entries of a uniform phi its one real value, so that
// the SGPR stays live in the arm that the wave runs while other lanes wait.
#include "core/gcn/read/mir_phi.h"
#include "core/llvm/edit.h"
#include "core/llvm/uniformity.h"
#include "core/passes/pass.h"
#include "core/passes/safety.h"

static bool is_undefined(LLVMValueRef phi G_GNUC_UNUSED, LLVMValueRef value) {
    return LLVMIsUndef(value);
}

static bool needs_value(const Uniformity *uniformity, LLVMValueRef phi, unsigned undefined) {
    const FunctionCfg *cfg = uniformity->cfg;
    uint32_t dead = cfg_node(cfg, LLVMGetIncomingBlock(phi, undefined));
    if (!LLVMIsUndef(LLVMGetIncomingValue(phi, undefined)) ||
        dominates(cfg->dominators, cfg_node_of(cfg, phi), dead))
        return false;
    for (unsigned entry = 0; entry < LLVMCountIncoming(phi); entry++) {
        uint32_t from = cfg_node(cfg, LLVMGetIncomingBlock(phi, entry));
        if (!LLVMIsUndef(LLVMGetIncomingValue(phi, entry)) &&
            dominates(cfg->dominators, from, dead) && branch_is_divergent(uniformity, from))
            return true;
    }
    return false;
}

// Undef must not become poison. The freeze ends the defining block, to dominate every entry.
static LLVMValueRef without_poison(const FunctionCfg *cfg, LLVMValueRef value) {
    if (cannot_be_poison(value))
        return value;
    LLVMValueRef place = LLVMGetBasicBlockTerminator(cfg->blocks.at[0]);
    if (LLVMIsAInstruction(value))
        place = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(value));
    g_autoptr(EditBuilder) builder = edit_builder_before(place);
    LLVMValueRef frozen = LLVMBuildFreeze(builder, value, "");
    edit_name_after(frozen, value, ".frozen");
    return frozen;
}

static bool fix_phi(const Uniformity *uniformity, LLVMValueRef phi) {
    LLVMValueRef value = phi_only_value(phi, is_undefined), live = NULL;
    if (!value || LLVMIsATerminatorInst(value) || is_divergent(uniformity, phi))
        return false;
    for (unsigned entry = 0; entry < LLVMCountIncoming(phi); entry++) {
        if (needs_value(uniformity, phi, entry)) {
            live = live ? live : without_poison(uniformity->cfg, value);
            LLVMSetOperand(phi, entry, live);
        }
    }
    // With two values, the phi would no longer be uniform.
    for (unsigned entry = 0; live && entry < LLVMCountIncoming(phi); entry++)
        if (LLVMGetIncomingValue(phi, entry) == value)
            LLVMSetOperand(phi, entry, live);
    return live;
}

static bool run(LLVMValueRef function, const unsigned *options G_GNUC_UNUSED) {
    if (!function_is_amdgcn(function) || !function_has_partly_undef_phi(function))
        return false;
    g_autoptr(Uniformity) uniformity = uniformity_new(function);
    g_auto(ValueList) instructions = function_instructions(function);
    bool changed = false;
    VEC_EACH (instruction, instructions)
        changed |= phi_is_partly_undef(*instruction) && fix_phi(uniformity, *instruction);
    return changed;
}

static bool fix_mir_phi(MirFunction *function, const Dominators *dominators, MirInstruction *phi) {
    bool changed = false;
    for (unsigned entry = 0; entry < mir_phi_entries(phi); entry++) {
        int donor =
            mir_phi_is_undef(phi, entry) ? mir_phi_donor(function, dominators, phi, entry) : -1;
        if (donor >= 0) {
            mir_copy_operand(function, phi, mir_phi_value_operand(entry),
                             mir_phi_value_operand(donor));
            changed = true;
        }
    }
    return changed;
}

static bool run_on_mir(MirFunction *function, const unsigned *options G_GNUC_UNUSED) {
    g_autoptr(Dominators) dominators = dominators_new(function->graph);
    bool changed = false;
    VEC_EACH (block, function->blocks)
        VEC_EACH (instruction, block->instructions)
            changed |=
                mir_is_sgpr_phi(*instruction) && fix_mir_phi(function, dominators, *instruction);
    return changed;
}

const BuiltinPass pass_fix_sgpr_liveness = {
    .name = "wc-fix-sgpr-liveness",
    .summary = "Keeps a uniform phi's SGPR live through the arm that leaves it undefined.",
    .run = run,
    .run_on_mir = run_on_mir,
};
