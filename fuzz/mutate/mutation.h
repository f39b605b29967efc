// What mutators share. A mutator returns false if it found nothing to do. It may leave uses that
// their definitions do not dominate, which are repaired, or invalid IR, which is thrown away.
#pragma once

#include "core/llvm/edit.h"
#include "core/support/rng.h"

typedef struct {
    Rng rng;
    LLVMValueRef function;
    LLVMValueRef donor; // a function of another module in the same context, or NULL
} Mutation;

typedef bool Mutator(Mutation *m);
typedef bool TextMutator(Rng *rng, GString *text);

// pick.c. These return NULL if there is none.

typedef bool InstructionFilter(LLVMValueRef instruction);
LLVMValueRef pick_instruction(Mutation *m, LLVMValueRef function, InstructionFilter *accepts);
InstructionFilter is_place, is_movable, is_value;
// An argument or instruction of this type (NULL for any) that code just before `place` can use.
LLVMValueRef pick_available(Mutation *m, LLVMValueRef place, LLVMTypeRef type);
// The same, or else a constant; never NULL.
LLVMValueRef pick_operand(Mutation *m, LLVMValueRef place, LLVMTypeRef type);
LLVMValueRef pick_constant(Mutation *m, LLVMTypeRef type);
// Builds an i1 just before `place`; never NULL.
LLVMValueRef pick_condition(Mutation *m, LLVMValueRef place);
// An operand that may be any value of its type, or -1.
int pick_free_operand(Mutation *m, LLVMValueRef instruction);
// Makes some operand that `value` dominates use it, if there is one.
void give_a_use(Mutation *m, LLVMValueRef value);

// control.c
Mutator mutate_add_edge, mutate_redirect_edge, mutate_remove_edge, mutate_split_edge,
    mutate_swap_successors, mutate_guard, mutate_twin, mutate_repeat;
// data.c
Mutator mutate_operand, mutate_constant, mutate_swap_operands, mutate_insert, mutate_recompute,
    mutate_move, mutate_delete, mutate_undef_phi, mutate_uniformity, mutate_graft_expression,
    mutate_graft_function;
// text.c
TextMutator mutate_add_flag, mutate_drop_flag, mutate_keyword, mutate_type;
