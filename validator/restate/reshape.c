// Each change here only copies blocks and sends edges to the copies. Which to make is guessed from
// the target, and a bad guess can only cost the proof.
#include "validator/restate/reshape.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "validator/restate/duplicate.h"
#include "validator/restate/loop_memory.h"
#include "validator/restate/loop_shapes.h"
#include "validator/restate/unroll.h"

enum { MOST_CHANGES = 64, MOST_BLOCKS = 4000 };

// The first run of the header gets a copy, so the loop starts with what followed that.
static bool rotate(const LoopShape *loop) {
    LLVMBasicBlockRef header = loop->blocks.at[0];
    LLVMValueRef last = LLVMGetBasicBlockTerminator(header);
    if (!LLVMIsABranchInst(last) || loop->latches.count != 1)
        return false;
    Duplication copying;
    if (!duplication_begin(&copying, &(BlockList){&header, 1, 1}))
        return false;
    // The new header must head no inner loop.
    bool leaves_first = !loop_has_block(loop, LLVMGetSuccessor(last, 0));
    edit_split_edge(header, leaves_first, "");
    // The way out may be the back edge of an outer loop, which keeps its own properties.
    if (loop_metadata(header) || loop_metadata(loop->latches.at[0]))
        set_loop_metadata(edit_split_edge(header, !leaves_first, ""), loop_metadata(header));
    duplication_copy(&copying);
    enter_at(&loop->entries, header, copy_of_block(&copying, header));
    set_loop_metadata(copy_of_block(&copying, header), NULL);
    set_loop_metadata(header, loop_metadata(loop->latches.at[0]));
    set_loop_metadata(loop->latches.at[0], NULL);
    duplication_end(&copying);
    return true;
}

static bool peel(const LoopShape *loop, unsigned trips) {
    LLVMBasicBlockRef header = loop->blocks.at[0];
    Duplication copying;
    if (trips * loop->blocks.count > MOST_BLOCKS || !duplication_begin(&copying, &loop->blocks))
        return false;
    g_auto(BlockList) entries = {0};
    VEC_EACH (entry, loop->entries)
        VEC_PUSH(entries, *entry);
    for (unsigned trip = 0; trip < trips; trip++) {
        duplication_copy(&copying);
        enter_at(&entries, header, copy_of_block(&copying, header));
        entries.count = 0;
        VEC_EACH (latch, loop->latches) {
            VEC_PUSH(entries, copy_of_block(&copying, *latch));
            set_loop_metadata(VEC_LAST(entries), NULL);
        }
        enter_at(&entries, copy_of_block(&copying, header), header);
    }
    duplication_end(&copying);
    return true;
}

static void decide_branch(LLVMValueRef branch, bool holds) {
    LLVMValueRef metadata = metadata_named(branch, "llvm.loop");
    LLVMBasicBlockRef block = LLVMGetInstructionParent(branch),
                      to = LLVMGetSuccessor(branch, !holds);
    LLVMInstructionEraseFromParent(branch);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(block);
    LLVMBuildBr(builder, to);
    set_loop_metadata(block, metadata);
}

// A branch on poison or undef is undefined, so the frozen value may stand for it.
static bool unswitch(const LoopShape *loop) {
    LLVMBasicBlockRef header = loop->blocks.at[0];
    Duplication copying;
    if (!duplication_begin(&copying, &loop->blocks))
        return false;
    duplication_copy(&copying);
    LLVMValueRef test = terminator_condition(loop->switch_point);
    LLVMBasicBlockRef choice =
        LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(test)), header, "");
    enter_at(&loop->entries, header, choice);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(choice);
    LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, test, ""), copy_of_block(&copying, header),
                    header);
    VEC_EACH (block, loop->blocks) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(*block);
        if (!LLVMIsABranchInst(last) || terminator_condition(last) != test)
            continue;
        decide_branch(LLVMGetBasicBlockTerminator(copy_of_block(&copying, *block)), true);
        decide_branch(last, false);
    }
    duplication_end(&copying);
    return true;
}

// The builder folds what has only constant operands. It ignores their flags, which only makes the
// source more defined.
static LLVMValueRef folded(LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(instruction, i)))
            return NULL;
    g_autoptr(EditBuilder) builder = edit_builder_before(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt)
        return LLVMBuildCast(builder, opcode, LLVMGetOperand(instruction, 0),
                             LLVMTypeOf(instruction), "");
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction),
                             LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1), "");
    if (opcode == LLVMAdd || opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
        return LLVMBuildBinOp(builder, opcode, LLVMGetOperand(instruction, 0),
                              LLVMGetOperand(instruction, 1), "");
    return NULL;
}

// After peeling, this takes away the loop that is left, and shows how often inner ones run.
static void fold_constants(LLVMValueRef function) {
    for (bool again = true; again;) {
        again = false;
        g_auto(ValueList) instructions = function_instructions(function);
        VEC_EACH (it, instructions) {
            LLVMValueRef value =
                LLVMIsABinaryOperator(*it) || LLVMIsACastInst(*it) || LLVMIsAICmpInst(*it)
                    ? folded(*it)
                    : NULL;
            if (value)
                edit_replace(*it, value);
            again |= value != NULL;
        }
        g_auto(BlockList) blocks = function_blocks(function);
        VEC_EACH (block, blocks) {
            LLVMValueRef last = LLVMGetBasicBlockTerminator(*block),
                         test = terminator_condition(last);
            if (!LLVMIsABranchInst(last) || !test || !LLVMIsAConstantInt(test))
                continue;
            edit_remove_edge(*block, !LLVMIsNull(test));
            again = true;
        }
        again |= edit_remove_unreachable_blocks(function);
        again |= edit_remove_trivial_phis(function);
    }
}

static unsigned count_with_trips(const LoopShapes *loops, unsigned trips) {
    unsigned count = 0;
    VEC_EACH (loop, *loops)
        count += loop->trips == trips;
    return count;
}

static unsigned count_top_tested(const LoopShapes *loops) {
    unsigned count = 0;
    VEC_EACH (loop, *loops)
        count += loop->is_top_tested && !loop->is_bottom_tested;
    return count;
}

static unsigned count_switch_points(const LoopShapes *loops) {
    unsigned count = 0;
    VEC_EACH (loop, *loops)
        count += loop->switch_points;
    return count;
}

static bool wants_rotation(const LoopShapes *own, const LoopShapes *wanted, uint32_t index) {
    const LoopShape *loop = &own->at[index];
    if (!loop->is_top_tested || loop->is_bottom_tested ||
        count_top_tested(own) <= count_top_tested(wanted))
        return false;
    return own->count != wanted->count || wanted->at[index].is_bottom_tested;
}

// Whether the loop is the least like any with as many trips that the target has kept.
static bool is_most_unlike(const LoopShapes *own, const LoopShapes *wanted, const LoopShape *loop) {
    unsigned own_distance = 0, greatest = 0;
    VEC_EACH (rival, *own) {
        unsigned distance = UINT_MAX;
        VEC_EACH (kept, *wanted)
            if (kept->trips == loop->trips)
                distance = MIN(distance, (unsigned)abs((int)kept->work - (int)rival->work));
        own_distance = rival == loop ? distance : own_distance;
        if (rival->trips == loop->trips && (rival->is_innermost || rival == loop))
            greatest = MAX(greatest, distance);
    }
    return own_distance == greatest;
}

// Inner loops are peeled first, and outer ones unswitched first.
static bool change_one(const LoopShapes *own, const LoopShapes *wanted) {
    for (uint32_t i = own->count; i--;) {
        unsigned trips = own->at[i].trips;
        if (trips && count_with_trips(own, trips) > count_with_trips(wanted, trips) &&
            count_with_trips(own, 0) >= count_with_trips(wanted, 0) && own->count > wanted->count &&
            is_most_unlike(own, wanted, &own->at[i]) && peel(&own->at[i], trips))
            return true;
    }
    for (uint32_t i = 0; i < own->count; i++)
        if (wants_rotation(own, wanted, i) && rotate(&own->at[i]))
            return true;
    for (uint32_t i = 0; i < own->count; i++)
        if (own->at[i].switch_point && own->count <= wanted->count &&
            (own->count < wanted->count ||
             count_switch_points(own) > count_switch_points(wanted)) &&
            unswitch(&own->at[i]))
            return true;
    return false;
}

bool loops_differ_in_shape(LLVMValueRef source, LLVMValueRef target) {
    g_auto(LoopShapes) own = loop_shapes_of(source), wanted = loop_shapes_of(target);
    return own.count && (own.count != wanted.count || has_unrolled_loop(&own, &wanted) ||
                         has_promoted_memory(&own, &wanted) ||
                         count_top_tested(&own) > count_top_tested(&wanted) ||
                         count_switch_points(&own) > count_switch_points(&wanted));
}

// A copy of such a loop may keep only the latches that promise more, and so be less defined.
static bool has_unlike_latches(LLVMValueRef function) {
    g_auto(LoopShapes) loops = loop_shapes_of(function);
    VEC_EACH (loop, loops)
        VEC_EACH (latch, loop->latches)
            if (loop_metadata(*latch) != loop_metadata(loop->latches.at[0]))
                return true;
    return false;
}

bool reshape_loops(LLVMValueRef source, LLVMValueRef target) {
    if (has_unlike_latches(source))
        return false;
    g_auto(LoopShapes) wanted = loop_shapes_of(target);
    if (unroll_like(source, &wanted) || promote_memory_like(source, &wanted))
        return true;
    for (unsigned changes = 0;; changes++) {
        g_auto(LoopShapes) own = loop_shapes_of(source);
        if (changes == MOST_CHANGES || LLVMCountBasicBlocks(source) > MOST_BLOCKS ||
            !change_one(&own, &wanted))
            return changes;
        fold_constants(source);
    }
}
