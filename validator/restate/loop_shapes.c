#include "validator/restate/loop_shapes.h"

#include "core/llvm/inspect.h"

bool loop_has_block(const LoopShape *loop, LLVMBasicBlockRef block) {
    VEC_EACH (it, loop->blocks)
        if (*it == block)
            return true;
    return false;
}

bool loop_can_leave(const LoopShape *loop, LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
        if (!loop_has_block(loop, LLVMGetSuccessor(last, i)))
            return true;
    return false;
}

// What the value is on that trip, from 0, if it is a constant or a counter with a constant step.
static bool value_on_trip(const LoopShape *loop, LLVMValueRef value, int64_t trip,
                          int64_t *number) {
    int64_t step = 0;
    if (LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64) {
        *number = LLVMConstIntGetSExtValue(value);
        return true;
    }
    if (LLVMIsATruncInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
        return value_on_trip(loop, LLVMGetOperand(value, 0), trip, number);
    if (LLVMIsAPHINode(value)) {
        if (LLVMGetInstructionParent(value) != loop->blocks.at[0] || loop->entries.count != 1 ||
            loop->latches.count != 1 ||
            !LLVMIsAConstantInt(phi_value_from(value, loop->entries.at[0])))
            return false;
        return trip ? value_on_trip(loop, phi_value_from(value, loop->latches.at[0]), trip - 1,
                                    number)
                    : value_on_trip(loop, phi_value_from(value, loop->entries.at[0]), 0, number);
    }
    if (!LLVMIsABinaryOperator(value) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)) ||
        !value_on_trip(loop, LLVMGetOperand(value, 1), 0, &step) ||
        !value_on_trip(loop, LLVMGetOperand(value, 0), trip, number))
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    *number = (int64_t)(opcode == LLVMAdd   ? (uint64_t)*number + step
                        : opcode == LLVMShl ? (uint64_t)*number << (step & 63)
                                            : (uint64_t)*number >> (step & 63));
    return opcode == LLVMAdd || opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
}

static bool compares_so(LLVMIntPredicate predicate, int64_t a, int64_t b) {
    switch (predicate) {
    case LLVMIntEQ:
        return a == b;
    case LLVMIntNE:
        return a != b;
    case LLVMIntULT:
    case LLVMIntSLT:
        return a < b;
    case LLVMIntULE:
    case LLVMIntSLE:
        return a <= b;
    case LLVMIntUGT:
    case LLVMIntSGT:
        return a > b;
    default:
        return a >= b;
    }
}

// Only a guess: a wrong count costs a proof, since peeling keeps the loop.
static unsigned count_trips(const LoopShape *loop, LLVMBasicBlockRef tester) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(tester), test = terminator_condition(last);
    if (!LLVMIsABranchInst(last) || !test || !LLVMIsAICmpInst(test))
        return 0;
    for (unsigned trip = 0; trip < MOST_CONSTANT_TRIPS; trip++) {
        int64_t a, b;
        if (!value_on_trip(loop, LLVMGetOperand(test, 0), trip, &a) ||
            !value_on_trip(loop, LLVMGetOperand(test, 1), trip, &b))
            return 0;
        if (!loop_has_block(loop,
                            LLVMGetSuccessor(last, !compares_so(LLVMGetICmpPredicate(test), a, b))))
            return trip + 1;
    }
    return 0;
}

static bool is_bookkeeping(LLVMValueRef it) {
    return LLVMIsAPHINode(it) || LLVMIsATerminatorInst(it) || LLVMIsAICmpInst(it) ||
           LLVMIsAGetElementPtrInst(it) ||
           (LLVMIsABinaryOperator(it) && LLVMGetInstructionOpcode(it) == LLVMAdd &&
            LLVMIsAConstantInt(LLVMGetOperand(it, 1)));
}

static unsigned lanes_of(LLVMValueRef it) {
    LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(it) ? LLVMGetOperand(it, 0) : it);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

static void find_counter(LoopShape *loop) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(loop->latches.at[0]),
                 test = terminator_condition(last);
    if (loop->latches.count != 1 || !loop->is_bottom_tested || !LLVMIsABranchInst(last) ||
        !LLVMIsAICmpInst(test))
        return;
    LLVMValueRef phi = LLVMGetOperand(test, 0);
    while (LLVMIsACastInst(phi) || (!LLVMIsAPHINode(phi) && LLVMIsABinaryOperator(phi)))
        phi = LLVMGetOperand(phi, 0);
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->blocks.at[0])
        return;
    int64_t step = 0;
    LLVMValueRef next = phi_value_from(phi, loop->latches.at[0]);
    for (int64_t part; LLVMIsABinaryOperator(next) && is_bookkeeping(next) &&
                       value_on_trip(loop, LLVMGetOperand(next, 1), 0, &part);
         next = LLVMGetOperand(next, 0))
        step = (int64_t)((uint64_t)step + part);
    if (next != phi)
        return;
    loop->counter = phi;
    loop->limit = LLVMGetOperand(test, 1);
    loop->step = step < 0 ? -(uint64_t)step : (uint64_t)step;
}

static void describe(LoopShape *loop) {
    g_auto(BlockList) predecessors = block_predecessors(loop->blocks.at[0]);
    VEC_EACH (from, predecessors)
        VEC_PUSH(*(loop_has_block(loop, *from) ? &loop->latches : &loop->entries), *from);
    loop->is_top_tested = loop_can_leave(loop, loop->blocks.at[0]);
    VEC_EACH (latch, loop->latches) {
        loop->is_top_tested &= *latch != loop->blocks.at[0];
        loop->is_bottom_tested |= loop_can_leave(loop, *latch);
    }
    loop->trips = count_trips(loop, loop->latches.at[0]);
    loop->trips = loop->trips ? loop->trips : count_trips(loop, loop->blocks.at[0]);
    find_counter(loop);
    VEC_EACH (block, loop->blocks) {
        for (LLVMValueRef it = LLVMGetFirstInstruction(*block); it; it = LLVMGetNextInstruction(it))
            loop->work += is_bookkeeping(it) ? 0 : lanes_of(it);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(*block), test = terminator_condition(last);
        if (!LLVMIsABranchInst(last) || !test || LLVMIsConstant(test) ||
            (LLVMIsAInstruction(test) && loop_has_block(loop, LLVMGetInstructionParent(test))))
            continue;
        loop->switch_point = loop->switch_point ? loop->switch_point : last;
        loop->switch_points++;
    }
}

LoopShapes loop_shapes_of(LLVMValueRef function) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    g_autoptr(CycleNest) nest = cycle_nest_new(cfg->graph);
    LoopShapes loops = {0};
    VEC_EACH (cycle, nest->cycles)
        if (cycle->irreducible)
            return loops;
    VEC_EACH (cycle, nest->cycles) {
        LoopShape loop = {.is_innermost =
                              cycle == &VEC_LAST(nest->cycles) || cycle[1].depth <= cycle->depth};
        for (uint32_t position = cycle->first; position < cycle->end; position++)
            VEC_PUSH(loop.blocks, cfg->blocks.at[nest->order.at[position]]);
        describe(&loop);
        VEC_PUSH(loops, loop);
    }
    return loops;
}

void loop_shapes_clear(LoopShapes *loops) {
    VEC_EACH (loop, *loops) {
        VEC_FREE(loop->blocks);
        VEC_FREE(loop->entries);
        VEC_FREE(loop->latches);
    }
    VEC_FREE(*loops);
}
