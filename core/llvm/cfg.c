#include "core/llvm/cfg.h"

#include <llvm/Config/llvm-config.h>

ValueList module_definitions(LLVMModuleRef module) {
    ValueList found = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            VEC_PUSH(found, function);
    return found;
}

BlockList function_blocks(LLVMValueRef function) {
    BlockList blocks = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        VEC_PUSH(blocks, block);
    return blocks;
}

static void append_instructions(ValueList *list, LLVMBasicBlockRef block, LLVMValueRef end) {
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at != end;
         at = LLVMGetNextInstruction(at))
        VEC_PUSH(*list, at);
}

ValueList function_instructions(LLVMValueRef function) {
    ValueList list = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        append_instructions(&list, block, NULL);
    return list;
}

ValueList block_instructions(LLVMBasicBlockRef block) {
    ValueList list = {0};
    append_instructions(&list, block, NULL);
    return list;
}

ValueList block_phis(LLVMBasicBlockRef block) {
    ValueList list = {0};
    append_instructions(&list, block, block_first_non_phi(block));
    return list;
}

BlockList block_predecessors(LLVMBasicBlockRef block) {
    BlockList blocks = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) && LLVMGetInstructionParent(user))
            VEC_PUSH(blocks, LLVMGetInstructionParent(user));
    }
    return blocks;
}

ValueList function_with_callees(LLVMValueRef function) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    ValueList reached = {0};
    g_hash_table_add(seen, function);
    VEC_PUSH(reached, function);
    for (uint32_t i = 0; i < reached.count; i++) {
        g_auto(ValueList) instructions = function_instructions(reached.at[i]);
        VEC_EACH (it, instructions) {
            bool is_call = LLVMIsACallInst(*it) || LLVMIsAInvokeInst(*it);
            LLVMValueRef callee = is_call ? LLVMIsAFunction(LLVMGetCalledValue(*it)) : NULL;
            if (callee && !LLVMIsDeclaration(callee) && g_hash_table_add(seen, callee))
                VEC_PUSH(reached, callee);
        }
    }
    return reached;
}

ValueList value_users(LLVMValueRef value) {
    ValueList users = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        VEC_PUSH(users, LLVMGetUser(use));
    return users;
}

LLVMValueRef block_first_non_phi(LLVMBasicBlockRef block) {
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    while (at && LLVMIsAPHINode(at))
        at = LLVMGetNextInstruction(at);
    return at;
}

LLVMBasicBlockRef block_single_predecessor(LLVMBasicBlockRef block) {
    g_auto(BlockList) predecessors = block_predecessors(block);
    return predecessors.count == 1 ? predecessors.at[0] : NULL;
}

LLVMValueRef phi_value_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
    for (unsigned entry = 0; entry < LLVMCountIncoming(phi); entry++)
        if (LLVMGetIncomingBlock(phi, entry) == block)
            return LLVMGetIncomingValue(phi, entry);
    return NULL;
}

LLVMValueRef phi_only_value(LLVMValueRef phi, bool (*skips)(LLVMValueRef phi, LLVMValueRef value)) {
    LLVMValueRef only = NULL;
    for (unsigned entry = 0; entry < LLVMCountIncoming(phi); entry++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, entry);
        if (value == only || skips(phi, value))
            continue;
        if (only)
            return NULL;
        only = value;
    }
    return only;
}

LLVMValueRef switch_case_value(LLVMValueRef instruction, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(instruction, successor);
#else
    return LLVMGetOperand(instruction, 2 * successor);
#endif
}

LLVMValueRef terminator_condition(LLVMValueRef terminator) {
    if (LLVMIsASwitchInst(terminator))
        return LLVMGetOperand(terminator, 0);
    if (LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator))
        return LLVMGetCondition(terminator);
    return NULL;
}

size_t module_instruction_count(LLVMModuleRef module) {
    size_t count = 0;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        g_auto(ValueList) instructions = function_instructions(function);
        count += instructions.count;
    }
    return count;
}

FunctionCfg *function_cfg_new(LLVMValueRef function) {
    FunctionCfg *cfg = g_new(FunctionCfg, 1);
    cfg->blocks = function_blocks(function);
    cfg->nodes = g_hash_table_new(NULL, NULL);
    cfg->graph = graph_new(cfg->blocks.count);
    for (uint32_t node = 0; node < cfg->blocks.count; node++)
        g_hash_table_insert(cfg->nodes, cfg->blocks.at[node], GUINT_TO_POINTER(node));
    for (uint32_t node = 0; node < cfg->blocks.count; node++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(cfg->blocks.at[node]);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++)
            graph_add_edge(cfg->graph, node, cfg_node(cfg, LLVMGetSuccessor(terminator, edge)));
    }
    cfg->dominators = dominators_new(cfg->graph);
    return cfg;
}

void function_cfg_free(FunctionCfg *cfg) {
    if (!cfg)
        return;
    graph_free(cfg->graph);
    dominators_free(cfg->dominators);
    VEC_FREE(cfg->blocks);
    g_hash_table_unref(cfg->nodes);
    g_free(cfg);
}

bool cfg_available_at(const FunctionCfg *cfg, LLVMValueRef value, LLVMValueRef place) {
    if (!LLVMIsAInstruction(value))
        return true;
    if (LLVMGetInstructionParent(value) != LLVMGetInstructionParent(place))
        return dominates(cfg->dominators, cfg_node_of(cfg, value), cfg_node_of(cfg, place));
    while ((place = LLVMGetPreviousInstruction(place)))
        if (place == value)
            return true;
    return false;
}

LLVMValueRef operand_place(LLVMValueRef user, unsigned operand) {
    return LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, operand))
                                : user;
}
