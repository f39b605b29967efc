#include "validator/restate/duplicate.h"

#include "core/llvm/edit.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "validator/restate/variables.h"

static bool can_copy(LLVMValueRef instruction) {
    if (LLVMIsATerminatorInst(instruction))
        return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
    return !LLVMIsAAllocaInst(instruction) &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMTokenTypeKind &&
           !(LLVMIsACallInst(instruction) &&
             (effects_convergent(instruction) || call_has_attribute(instruction, "noduplicate") ||
              // Its scopes would have to be copied too.
              g_str_equal(callee_name(instruction), "llvm.experimental.noalias.scope.decl")));
}

static LLVMValueRef add_variable(Duplication *own, LLVMValueRef value) {
    VEC_PUSH(own->variables, variable_new(own->function, LLVMTypeOf(value)));
    return VEC_LAST(own->variables);
}

static void demote_phis(Duplication *own, LLVMBasicBlockRef block) {
    g_auto(ValueList) phis = block_phis(block);
    VEC_EACH (phi, phis) {
        LLVMValueRef variable = add_variable(own, *phi);
        for (unsigned i = 0; i < LLVMCountIncoming(*phi); i++) {
            g_autoptr(EditBuilder) builder =
                edit_builder_before(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(*phi, i)));
            LLVMBuildStore(builder, LLVMGetIncomingValue(*phi, i), variable);
        }
        g_autoptr(EditBuilder) builder = edit_builder_before(block_first_non_phi(block));
        edit_replace(*phi, LLVMBuildLoad2(builder, LLVMTypeOf(*phi), variable, ""));
    }
}

static void demote_uses(Duplication *own, LLVMValueRef value) {
    LLVMBasicBlockRef home = LLVMGetInstructionParent(value);
    LLVMValueRef variable = NULL;
    g_auto(ValueList) users = value_users(value);
    VEC_EACH (user, users)
        for (int i = 0; i < LLVMGetNumOperands(*user); i++) {
            LLVMValueRef place = operand_place(*user, i);
            if (LLVMGetOperand(*user, i) != value || LLVMGetInstructionParent(place) == home)
                continue;
            if (!variable) {
                g_autoptr(EditBuilder) after = edit_builder_before(LLVMGetNextInstruction(value));
                LLVMBuildStore(after, value, variable = add_variable(own, value));
            }
            g_autoptr(EditBuilder) builder = edit_builder_before(place);
            edit_set_operand(*user, i, LLVMBuildLoad2(builder, LLVMTypeOf(value), variable, ""));
        }
}

bool duplication_begin(Duplication *own, const BlockList *blocks) {
    VEC_EACH (block, *blocks)
        for (LLVMValueRef it = LLVMGetFirstInstruction(*block); it; it = LLVMGetNextInstruction(it))
            if (!can_copy(it))
                return false;
    *own = (Duplication){LLVMGetBasicBlockParent(blocks->at[0]),
                         .copies = g_hash_table_new(NULL, NULL)};
    VEC_EACH (block, *blocks) {
        VEC_PUSH(own->blocks, *block);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(*block);
        demote_phis(own, *block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
            demote_phis(own, LLVMGetSuccessor(last, i));
    }
    VEC_EACH (block, *blocks) {
        g_auto(ValueList) instructions = block_instructions(*block);
        VEC_EACH (it, instructions)
            demote_uses(own, *it);
    }
    return true;
}

void duplication_copy(Duplication *own) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(own->function));
    VEC_EACH (block, own->blocks)
        g_hash_table_insert(own->copies, *block,
                            LLVMInsertBasicBlockInContext(context, own->blocks.at[0], ""));
    VEC_EACH (block, own->blocks) {
        g_autoptr(EditBuilder) builder = edit_builder_at_end(copy_of_block(own, *block));
        for (LLVMValueRef it = LLVMGetFirstInstruction(*block); it;
             it = LLVMGetNextInstruction(it)) {
            LLVMValueRef copy = LLVMInstructionClone(it);
            LLVMInsertIntoBuilder(builder, copy);
            g_hash_table_insert(own->copies, it, copy);
            for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
                LLVMValueRef operand = g_hash_table_lookup(own->copies, LLVMGetOperand(copy, i));
                if (operand)
                    LLVMSetOperand(copy, i, operand);
            }
        }
    }
}

void duplication_end(Duplication *own) {
    edit_remove_unreachable_blocks(own->function);
    variables_promote(own->function, &own->variables);
    VEC_FREE(own->blocks);
    VEC_FREE(own->variables);
    g_hash_table_unref(own->copies);
}

void redirect_edges(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef to) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
        if (LLVMGetSuccessor(last, i) == old)
            LLVMSetSuccessor(last, i, to);
}

void enter_at(const BlockList *entries, LLVMBasicBlockRef old, LLVMBasicBlockRef header) {
    VEC_EACH (entry, *entries)
        redirect_edges(*entry, old, header);
}

LLVMValueRef loop_metadata(LLVMBasicBlockRef block) {
    return metadata_named(LLVMGetBasicBlockTerminator(block), "llvm.loop");
}

void set_loop_metadata(LLVMBasicBlockRef block, LLVMValueRef node) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    LLVMSetMetadata(last, metadata_kind(last, "llvm.loop"), node);
}
