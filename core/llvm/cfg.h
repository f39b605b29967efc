// An LLVM function as a Graph, and lists of its blocks and instructions.
#pragma once

#include "core/cfg/dominators.h"

#include <llvm-c/Core.h>

// The lists are copies, so the function may be edited during a walk. Hold them in g_auto().
typedef VEC(LLVMValueRef) ValueList;
typedef VEC(LLVMBasicBlockRef) BlockList;

static inline void value_list_clear(ValueList *list) {
    VEC_FREE(*list);
}

static inline void block_list_clear(BlockList *list) {
    VEC_FREE(*list);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ValueList, value_list_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BlockList, block_list_clear)

// The functions that have a body.
ValueList module_definitions(LLVMModuleRef module);
BlockList function_blocks(LLVMValueRef function);
ValueList function_instructions(LLVMValueRef function);
// The function, and then each with a body that it reaches through calls by name.
ValueList function_with_callees(LLVMValueRef function);
ValueList block_instructions(LLVMBasicBlockRef block);
ValueList block_phis(LLVMBasicBlockRef block);
// One entry for each edge.
BlockList block_predecessors(LLVMBasicBlockRef block);
// One entry for each use.
ValueList value_users(LLVMValueRef value);

static inline LLVMValueRef instruction_function(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMValueRef block_first_non_phi(LLVMBasicBlockRef block);
// NULL unless exactly one edge enters the block.
LLVMBasicBlockRef block_single_predecessor(LLVMBasicBlockRef block);
// NULL if the phi has no entry for the block.
LLVMValueRef phi_value_from(LLVMValueRef phi, LLVMBasicBlockRef block);
// The one value that a phi has besides those which `skips` accepts, or NULL.
LLVMValueRef phi_only_value(LLVMValueRef phi, bool (*skips)(LLVMValueRef phi, LLVMValueRef value));
// The value that sends a switch to its successor number `successor`, from 1; 0 is the default.
LLVMValueRef switch_case_value(LLVMValueRef instruction, unsigned successor);
// What a branch or switch tests, or NULL.
LLVMValueRef terminator_condition(LLVMValueRef terminator);

size_t module_instruction_count(LLVMModuleRef module);

// Nodes are blocks in written order, and edges are in successor order. Stale once an edge changes.
typedef struct {
    Graph *graph;
    Dominators *dominators;
    BlockList blocks;
    GHashTable *nodes; // by block
} FunctionCfg;

// The function must have a body.
FunctionCfg *function_cfg_new(LLVMValueRef function);
void function_cfg_free(FunctionCfg *cfg);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FunctionCfg, function_cfg_free)

static inline uint32_t cfg_node(const FunctionCfg *cfg, LLVMBasicBlockRef block) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(cfg->nodes, block));
}

static inline uint32_t cfg_node_of(const FunctionCfg *cfg, LLVMValueRef instruction) {
    return cfg_node(cfg, LLVMGetInstructionParent(instruction));
}

// Whether an instruction placed just before `place` could use the value.
bool cfg_available_at(const FunctionCfg *cfg, LLVMValueRef value, LLVMValueRef place);
// Where an operand is read: at its user, or for a phi at the terminator of the incoming block.
LLVMValueRef operand_place(LLVMValueRef user, unsigned operand);
