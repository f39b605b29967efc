// Braun et al., "Simple and Efficient Construction of Static Single Assignment Form", on a CFG that
// is complete.
#include "validator/restate/variables.h"

#include "core/llvm/edit.h"

typedef struct {
    LLVMTypeRef type;
    GHashTable *last_store; // by block
    GHashTable *at_entry;   // by block
} Variable;

LLVMValueRef variable_new(LLVMValueRef function, LLVMTypeRef type) {
    g_autoptr(EditBuilder) builder =
        edit_builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    return LLVMBuildAlloca(builder, type, "");
}

static LLVMValueRef value_at_entry(const Variable *variable, LLVMBasicBlockRef block);

static LLVMValueRef value_at_exit(const Variable *variable, LLVMBasicBlockRef block) {
    LLVMValueRef store = g_hash_table_lookup(variable->last_store, block);
    return store ? LLVMGetOperand(store, 0) : value_at_entry(variable, block);
}

// Even one predecessor gets a phi, which ends the search in a cycle and follows a value that is
// replaced later. The trivial ones go at the end.
static LLVMValueRef value_at_entry(const Variable *variable, LLVMBasicBlockRef block) {
    LLVMValueRef phi = g_hash_table_lookup(variable->at_entry, block);
    if (phi)
        return phi;
    g_auto(BlockList) predecessors = block_predecessors(block);
    if (!predecessors.count)
        return LLVMGetUndef(variable->type);
    g_autoptr(EditBuilder) builder = edit_builder_before(LLVMGetFirstInstruction(block));
    g_hash_table_insert(variable->at_entry, block, phi = LLVMBuildPhi(builder, variable->type, ""));
    VEC_EACH (from, predecessors)
        LLVMAddIncoming(phi, &(LLVMValueRef){value_at_exit(variable, *from)}, from, 1);
    return phi;
}

// Returns the loads that no store of their block precedes, and replaces the others.
static ValueList forward_in_blocks(const Variable *variable, LLVMValueRef local) {
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    g_auto(ValueList) users = value_users(local);
    ValueList exposed = {0};
    VEC_EACH (user, users) {
        if (g_hash_table_contains(blocks, *user))
            continue;
        LLVMBasicBlockRef block = LLVMGetInstructionParent(*user);
        g_auto(ValueList) instructions = block_instructions(block);
        VEC_EACH (it, instructions) {
            bool loads = LLVMIsALoadInst(*it) && LLVMGetOperand(*it, 0) == local;
            if (!loads && !(LLVMIsAStoreInst(*it) && LLVMGetOperand(*it, 1) == local))
                continue;
            g_hash_table_add(blocks, *it);
            LLVMValueRef store = g_hash_table_lookup(variable->last_store, block);
            if (!loads)
                g_hash_table_insert(variable->last_store, block, *it);
            else if (store)
                LLVMReplaceAllUsesWith(*it, LLVMGetOperand(store, 0));
            else
                VEC_PUSH(exposed, *it);
        }
    }
    return exposed;
}

static void promote(LLVMValueRef local) {
    g_autoptr(GHashTable) last_store = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) at_entry = g_hash_table_new(NULL, NULL);
    Variable variable = {LLVMGetAllocatedType(local), last_store, at_entry};
    g_auto(ValueList) exposed = forward_in_blocks(&variable, local);
    VEC_EACH (load, exposed)
        LLVMReplaceAllUsesWith(*load, value_at_entry(&variable, LLVMGetInstructionParent(*load)));
    g_auto(ValueList) users = value_users(local);
    VEC_EACH (user, users)
        LLVMInstructionEraseFromParent(*user);
    LLVMInstructionEraseFromParent(local);
}

void variables_promote(LLVMValueRef function, const ValueList *variables) {
    VEC_EACH (local, *variables)
        promote(*local);
    edit_remove_trivial_phis(function);
}
