// Edits of blocks and edges that keep phis right.
#include "core/llvm/edit.h"

static LLVMBasicBlockRef new_block_after(LLVMBasicBlockRef block, const char *name) {
    LLVMValueRef function = LLVMGetBasicBlockParent(block);
    LLVMBasicBlockRef added =
        LLVMAppendBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(function)), function, name);
    LLVMMoveBasicBlockAfter(added, block);
    return added;
}

void edit_set_incoming(LLVMValueRef phi, LLVMBasicBlockRef from, LLVMValueRef value) {
    for (unsigned entry = 0; entry < LLVMCountIncoming(phi); entry++)
        if (LLVMGetIncomingBlock(phi, entry) == from)
            LLVMSetOperand(phi, entry, value);
}

static bool take_edge(BlockList *edges, LLVMBasicBlockRef from) {
    VEC_EACH (edge, *edges) {
        if (*edge == from) {
            *edge = VEC_POP(*edges);
            return true;
        }
    }
    return false;
}

// A phi with the entries that `kept` lists, in place of the old one.
static LLVMValueRef rebuild_phi(LLVMValueRef old, IndexVec kept) {
    g_autoptr(EditBuilder) builder = edit_builder_before(old);
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(old), "");
    if (LLVMCanValueUseFastMathFlags(old))
        LLVMSetFastMathFlags(phi, LLVMGetFastMathFlags(old));
    VEC_EACH (entry, kept) {
        LLVMValueRef value = LLVMGetIncomingValue(old, *entry);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(old, *entry);
        LLVMAddIncoming(phi, &value, &from, 1);
    }
    edit_supersede(old, phi);
    return phi;
}

static void sync_phi(LLVMValueRef phi, EditFill fill) {
    g_auto(BlockList) missing = block_predecessors(LLVMGetInstructionParent(phi));
    if (!missing.count) {
        edit_replace(phi, NULL);
        return;
    }
    IndexVec kept = {0};
    for (unsigned entry = 0; entry < LLVMCountIncoming(phi); entry++)
        if (take_edge(&missing, LLVMGetIncomingBlock(phi, entry)))
            VEC_PUSH(kept, entry);
    if (kept.count != LLVMCountIncoming(phi))
        phi = rebuild_phi(phi, kept);
    VEC_FREE(kept);
    VEC_EACH (from, missing) {
        LLVMValueRef value = phi_value_from(phi, *from);
        if (!value)
            value = fill(LLVMTypeOf(phi));
        LLVMAddIncoming(phi, &value, from, 1);
    }
}

// Gives the block's phis one entry for each edge that now enters it.
static void sync_phis(LLVMBasicBlockRef block, EditFill fill) {
    g_auto(ValueList) phis = block_phis(block);
    VEC_EACH (phi, phis)
        sync_phi(*phi, fill);
}

static void move_rest_before(LLVMValueRef first, LLVMValueRef place) {
    while (first) {
        LLVMValueRef next = LLVMGetNextInstruction(first);
        edit_move_before(first, place);
        first = next;
    }
}

void edit_set_operand(LLVMValueRef instruction, unsigned operand, LLVMValueRef value) {
    if (LLVMIsAPHINode(instruction))
        edit_set_incoming(instruction, LLVMGetIncomingBlock(instruction, operand), value);
    else
        LLVMSetOperand(instruction, operand, value);
}

LLVMBasicBlockRef edit_split_block(LLVMValueRef first, const char *name) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(first), tail = new_block_after(head, name);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(tail);
    LLVMValueRef marker = LLVMBuildUnreachable(builder);
    // Replacing a block renames it in its successors' phis. The tail has no successor yet, so the
    // way back restores only the jumps to the head. A jump from the head to itself leads to the
    // tail meanwhile, so the head's phis wait there.
    g_auto(ValueList) phis = block_phis(head);
    VEC_EACH (phi, phis)
        edit_move_before(*phi, marker);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(head), LLVMBasicBlockAsValue(tail));
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
    LLVMValueRef top = LLVMGetFirstInstruction(head);
    VEC_EACH (phi, phis)
        edit_move_before(*phi, top);
    move_rest_before(first, marker);
    LLVMInstructionEraseFromParent(marker);
    LLVMPositionBuilderAtEnd(builder, head);
    LLVMBuildBr(builder, tail);
    return tail;
}

LLVMBasicBlockRef edit_split_edge(LLVMBasicBlockRef from, unsigned successor, const char *name) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, successor);
    LLVMBasicBlockRef middle = new_block_after(from, name);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(middle);
    LLVMBuildBr(builder, to);
    LLVMSetSuccessor(terminator, successor, middle);
    g_auto(ValueList) phis = block_phis(to);
    VEC_EACH (phi, phis) {
        LLVMValueRef value = phi_value_from(*phi, from);
        LLVMAddIncoming(*phi, &value, &middle, 1);
    }
    sync_phis(to, LLVMGetPoison);
    return middle;
}

bool edit_merge_into_predecessor(LLVMBasicBlockRef block) {
    LLVMBasicBlockRef head = block_single_predecessor(block);
    LLVMValueRef jump = head ? LLVMGetBasicBlockTerminator(head) : NULL;
    if (!jump || head == block || !LLVMIsABranchInst(jump) || LLVMIsConditional(jump))
        return false;
    g_auto(ValueList) phis = block_phis(block);
    VEC_EACH (phi, phis) {
        LLVMValueRef value = LLVMGetIncomingValue(*phi, 0);
        edit_replace(*phi, value == *phi ? NULL : value);
    }
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(head));
    move_rest_before(LLVMGetFirstInstruction(block), jump);
    LLVMInstructionEraseFromParent(jump);
    LLVMDeleteBasicBlock(block);
    return true;
}

static void append_successors(BlockList *list, LLVMValueRef terminator) {
    for (unsigned edge = 0; edge < LLVMGetNumSuccessors(terminator); edge++)
        VEC_PUSH(*list, LLVMGetSuccessor(terminator, edge));
}

void edit_replace_terminator(LLVMValueRef old, LLVMValueRef terminator, EditFill fill) {
    g_auto(BlockList) touched = {0};
    append_successors(&touched, old);
    append_successors(&touched, terminator);
    edit_replace(old, NULL);
    VEC_EACH (block, touched)
        sync_phis(*block, fill);
}

void edit_jump_to(LLVMBasicBlockRef from, LLVMBasicBlockRef to, EditFill fill) {
    LLVMValueRef old = LLVMGetBasicBlockTerminator(from);
    g_autoptr(EditBuilder) builder = edit_builder_before(old);
    edit_replace_terminator(old, LLVMBuildBr(builder, to), fill);
}

void edit_redirect_edge(LLVMBasicBlockRef from, unsigned successor, LLVMBasicBlockRef to,
                        EditFill fill) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    LLVMBasicBlockRef old = LLVMGetSuccessor(terminator, successor);
    LLVMSetSuccessor(terminator, successor, to);
    sync_phis(old, fill);
    sync_phis(to, fill);
}

void edit_add_edge(LLVMBasicBlockRef from, LLVMValueRef condition, LLVMBasicBlockRef to,
                   EditFill fill) {
    LLVMValueRef old = LLVMGetBasicBlockTerminator(from);
    if (!LLVMIsABranchInst(old) || LLVMIsConditional(old)) {
        edit_split_block(old, "rest");
        old = LLVMGetBasicBlockTerminator(from);
    }
    g_autoptr(EditBuilder) builder = edit_builder_before(old);
    edit_replace_terminator(old, LLVMBuildCondBr(builder, condition, to, LLVMGetSuccessor(old, 0)),
                            fill);
}

static LLVMValueRef build_without_edge(LLVMBuilderRef builder, LLVMValueRef old,
                                       unsigned successor) {
    unsigned count = LLVMGetNumSuccessors(old);
    if (count == 1)
        return LLVMBuildUnreachable(builder);
    if (count == 2)
        return LLVMBuildBr(builder, LLVMGetSuccessor(old, 1 - successor));
    unsigned dropped_case = successor ? successor : count - 1;
    LLVMValueRef smaller = LLVMBuildSwitch(builder, LLVMGetOperand(old, 0),
                                           LLVMGetSuccessor(old, successor ? 0 : count - 1), count);
    for (unsigned edge = 1; edge < count; edge++)
        if (edge != dropped_case)
            LLVMAddCase(smaller, switch_case_value(old, edge), LLVMGetSuccessor(old, edge));
    return smaller;
}

void edit_remove_edge(LLVMBasicBlockRef from, unsigned successor) {
    LLVMValueRef old = LLVMGetBasicBlockTerminator(from);
    g_autoptr(EditBuilder) builder = edit_builder_before(old);
    edit_replace_terminator(old, build_without_edge(builder, old, successor), LLVMGetPoison);
}

bool edit_remove_unreachable_blocks(LLVMValueRef function) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_auto(BlockList) dead = {0};
    g_auto(BlockList) touched = {0};
    for (uint32_t node = 0; node < cfg->graph->count; node++) {
        if (dominators_reach(cfg->dominators, node))
            continue;
        VEC_PUSH(dead, cfg->blocks.at[node]);
        VEC_EACH (to, cfg->graph->successors[node])
            if (dominators_reach(cfg->dominators, *to))
                VEC_PUSH(touched, cfg->blocks.at[*to]);
        for (LLVMValueRef last; (last = LLVMGetLastInstruction(cfg->blocks.at[node]));)
            edit_replace(last, NULL);
    }
    VEC_EACH (block, touched)
        sync_phis(*block, LLVMGetPoison);
    VEC_EACH (block, dead)
        LLVMDeleteBasicBlock(*block);
    return dead.count != 0;
}
