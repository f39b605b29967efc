// Edits of LLVM functions that the C API lacks, for passes, mutators and the reducer.
//
// The C API cannot drop an entry of a phi, so an edit that takes an edge away from a block rebuilds
// that block's phis: references to them go stale. Edits of edges keep phis right but may leave a
// use that its definition no longer dominates; edit_repair_ssa() mends those.
#pragma once

#include "core/llvm/cfg.h"

// Gives the value for a path that has none: LLVMConstNull, LLVMGetUndef, LLVMGetPoison or the like.
typedef LLVMValueRef (*EditFill)(LLVMTypeRef type);

// Instructions (edit.c)

typedef struct LLVMOpaqueBuilder EditBuilder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EditBuilder, LLVMDisposeBuilder)
EditBuilder *edit_builder_before(LLVMValueRef instruction);
EditBuilder *edit_builder_at_end(LLVMBasicBlockRef block);
// A call of an intrinsic that is overloaded on its result alone, and takes one argument.
LLVMValueRef edit_build_intrinsic(EditBuilder *builder, const char *name, LLVMTypeRef result,
                                  LLVMValueRef argument);
// llvm.assume with a bundle about the value, which has `number` too unless that is 0.
void edit_build_assumption(EditBuilder *builder, LLVMValueRef value, const char *tag,
                           uint64_t number);

void edit_move_before(LLVMValueRef instruction, LLVMValueRef place);
// Not for terminators. The copy has the same operands.
LLVMValueRef edit_clone_before(LLVMValueRef instruction, LLVMValueRef place);
// Gives its uses to `replacement` (poison if NULL) and erases it.
void edit_replace(LLVMValueRef instruction, LLVMValueRef replacement);
// The same, and the new instruction takes the old one's name.
void edit_supersede(LLVMValueRef old, LLVMValueRef instruction);
// Names `value` after `model`, if that has a name.
void edit_name_after(LLVMValueRef value, LLVMValueRef model, const char *suffix);

// Erases what no side effect or terminator needs, dead cycles of phis too. Tells whether it did.
bool edit_remove_dead_code(LLVMValueRef function);
// Replaces each phi that has no flags and one value, besides itself, by that value. Tells whether
// it did.
bool edit_remove_trivial_phis(LLVMValueRef function);
// Renames in written order: arguments %a0..., blocks %entry, %b1..., instructions %v0...
void edit_tidy_names(LLVMValueRef function);

// A copy in the same module, without debug locations. If `copies` is not NULL, it receives the copy
// of each argument, block and instruction.
LLVMValueRef edit_clone_function(LLVMValueRef function, const char *name, GHashTable *copies);

// Phis and edges (edit_edges.c)

// Sets the value on every entry for the block.
void edit_set_incoming(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMValueRef value);
// For a phi, on every entry for that operand's block.
void edit_set_operand(LLVMValueRef instruction, unsigned operand, LLVMValueRef value);

// Moves `first`, which is no phi, and all after it into a new block that the old one jumps to.
// No phi is rebuilt.
LLVMBasicBlockRef edit_split_block(LLVMValueRef first, const char *name);
// Puts a new block on the edge to successor number `successor`.
LLVMBasicBlockRef edit_split_edge(LLVMBasicBlockRef from, unsigned successor, const char *name);
// Joins the block to its only predecessor, if that has no other successor. Tells whether it did.
bool edit_merge_into_predecessor(LLVMBasicBlockRef block);

// Erases `old` after the caller has built another terminator next to it, and updates the phis of
// the successors of both.
void edit_replace_terminator(LLVMValueRef old, LLVMValueRef terminator, EditFill fill);
// Makes the block end in a plain jump. `to` is never the entry block, here and below.
void edit_jump_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to, EditFill fill);
void edit_redirect_edge(LLVMBasicBlockRef from, unsigned successor, LLVMBasicBlockRef to,
                        EditFill fill);
// Makes `from` go to `to` when `condition` holds. Unless it ended in a plain jump, its terminator
// moves to a new block.
void edit_add_edge(LLVMBasicBlockRef from, LLVMValueRef condition, LLVMBasicBlockRef to,
                   EditFill fill);
// Of a branch or switch. A switch that loses its default takes its last case for it, and a block
// that loses its only edge ends in `unreachable`.
void edit_remove_edge(LLVMBasicBlockRef from, unsigned successor);
// Tells whether there were any.
bool edit_remove_unreachable_blocks(LLVMValueRef function);

// SSA form (edit_ssa.c)

// Routes each value through phis to the reachable uses that it does not dominate. Fails, leaving
// the function invalid, only if such a value is a token.
bool edit_repair_ssa(LLVMValueRef function, EditFill fill);
