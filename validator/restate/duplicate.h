// Copies blocks of a function within it. Any run may go through a block or its copy, so whatever
// edges lead to which, the function means the same, unless a convergent call is copied.
#pragma once

#include "core/llvm/cfg.h"

typedef struct {
    LLVMValueRef function;
    BlockList blocks;
    ValueList variables;
    GHashTable *copies; // the latest of each block and instruction
} Duplication;

// Until the end, the values that enter or leave the blocks are kept in variables, and they and
// their successors have no phis. False, with nothing changed, if the blocks cannot be copied.
bool duplication_begin(Duplication *own, const BlockList *blocks);
// The copies lead to each other and to the same blocks outside. Nothing leads to them yet.
void duplication_copy(Duplication *own);
void duplication_end(Duplication *own);

static inline LLVMBasicBlockRef copy_of_block(const Duplication *own, LLVMBasicBlockRef block) {
    return g_hash_table_lookup(own->copies, block);
}

void redirect_edges(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef to);
void enter_at(const BlockList *entries, LLVMBasicBlockRef old, LLVMBasicBlockRef header);

// Of the block's terminator.
LLVMValueRef loop_metadata(LLVMBasicBlockRef block);
void set_loop_metadata(LLVMBasicBlockRef block, LLVMValueRef node);
