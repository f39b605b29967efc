// Every copy of the body keeps its exit test, so no trip count is computed here. Where the target
// picks between its main loop and the remainder, the source gets a free choice, since either is
// right. The prover then has to show that the tests which the target dropped always pass.
#include "validator/restate/unroll.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "validator/restate/duplicate.h"
#include "validator/restate/variables.h"
#include "validator/restate/vector_loops.h"

enum { LARGEST_FACTOR = 64 };

typedef enum { REMAINDER_NONE, REMAINDER_FIRST, REMAINDER_LAST, REMAINDER_OF_VECTORS } Remainder;

typedef struct {
    uint32_t loop; // of the source
    unsigned factor;
    Remainder remainder;
    bool main_repeats_if;   // the outcome of the target's latch
    unsigned second_factor; // of a vectorised remainder, or 0
    unsigned guards;        // of a vector loop: the tests that may send all trips to the scalar one
} Plan;

typedef VEC(Plan) Plans;

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode;
}

// The factor if the value is a trip count modulo a power of two, else 0.
static unsigned modulus_of(LLVMValueRef value) {
    bool is_mask = has_opcode(value, LLVMAnd);
    LLVMValueRef second = is_mask || has_opcode(value, LLVMURem) ? LLVMGetOperand(value, 1) : NULL;
    if (!second || !LLVMIsAConstantInt(second) || LLVMGetIntTypeWidth(LLVMTypeOf(second)) > 64)
        return 0;
    uint64_t bits = LLVMConstIntGetZExtValue(second) - !is_mask;
    return bits < LARGEST_FACTOR && !(bits & (bits + 1)) ? bits + 1 : 0;
}

// The other successor of the branch that leads to the block when it does not hold, or NULL.
static LLVMBasicBlockRef bypass_of(LLVMBasicBlockRef block) {
    LLVMBasicBlockRef guard = block_single_predecessor(block);
    LLVMValueRef last = guard ? LLVMGetBasicBlockTerminator(guard) : NULL;
    return last && LLVMGetNumSuccessors(last) == 2 && LLVMGetSuccessor(last, 1) == block
               ? LLVMGetSuccessor(last, 0)
               : NULL;
}

// The branches in a row before the block that have the same other successor.
static unsigned count_guards(LLVMBasicBlockRef block) {
    LLVMBasicBlockRef bypass = bypass_of(block);
    unsigned count = 0;
    for (; bypass && count < LARGEST_FACTOR && bypass_of(block) == bypass; count++)
        block = block_single_predecessor(block);
    return count;
}

// The vector loop that takes the trips which are too few for this one, or NULL.
static const LoopShape *vector_remainder(const LoopShapes *loops, const LoopShape *loop) {
    VEC_EACH (other, *loops)
        if (is_vector_loop(loop) && is_vector_loop(other) && other->step < loop->step &&
            other->entries.at[0] == bypass_of(loop->entries.at[0]))
            return other;
    return NULL;
}

static Plan plan_as_vectorised(const LoopShapes *loops, const LoopShape *loop) {
    VEC_EACH (other, *loops)
        if (vector_remainder(loops, other) == loop)
            return (Plan){0};
    const LoopShape *second = vector_remainder(loops, loop);
    LLVMBasicBlockRef first = loop->entries.at[0];
    return (Plan){.factor = loop->step,
                  .remainder = REMAINDER_OF_VECTORS,
                  .second_factor = second ? second->step : 0,
                  .guards = count_guards(second ? block_single_predecessor(first) : first)};
}

// The factor if a remainder runs before the loop. The loop is then skipped for a short trip count.
static unsigned factor_after_prologue(const LoopShape *loop) {
    g_auto(BlockList) guards =
        loop->entries.count == 1 ? block_predecessors(loop->entries.at[0]) : (BlockList){0};
    LLVMValueRef test =
        guards.count == 1 ? terminator_condition(LLVMGetBasicBlockTerminator(guards.at[0])) : NULL;
    if (!test || !LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) != LLVMIntULT ||
        LLVMGetInstructionParent(test) != guards.at[0] ||
        !LLVMIsAPHINode(LLVMGetFirstInstruction(guards.at[0])))
        return 0;
    LLVMValueRef least = LLVMGetOperand(test, 1);
    return LLVMIsAConstantInt(least) && LLVMGetIntTypeWidth(LLVMTypeOf(least)) <= 64 &&
                   LLVMConstIntGetZExtValue(least) < LARGEST_FACTOR
               ? LLVMConstIntGetZExtValue(least) + 1
               : 0;
}

static bool repeats_if_true(const LoopShape *loop) {
    return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(loop->latches.at[0]), 0) ==
           loop->blocks.at[0];
}

static bool can_unroll(const LoopShape *loop) {
    return loop->is_innermost && loop->latches.count == 1 && loop->is_bottom_tested &&
           LLVMIsABranchInst(LLVMGetBasicBlockTerminator(loop->latches.at[0]));
}

// The factor is 0 unless the loop has the form that LLVM gives one with a remainder.
static Plan plan_with_remainder(const LoopShapes *loops, const LoopShape *loop) {
    if (!can_unroll(loop))
        return (Plan){0};
    if (loop->counter && has_opcode(loop->limit, LLVMSub) && loop->step > 1 &&
        modulus_of(LLVMGetOperand(loop->limit, 1)) == loop->step)
        return is_vector_loop(loop) ? plan_as_vectorised(loops, loop)
                                    : (Plan){.factor = loop->step,
                                             .remainder = REMAINDER_LAST,
                                             .main_repeats_if = repeats_if_true(loop)};
    unsigned factor = factor_after_prologue(loop);
    return (Plan){.factor = factor > 1 ? factor : 0, .remainder = REMAINDER_FIRST};
}

static unsigned count_with_remainder(const LoopShapes *loops) {
    unsigned count = 0;
    VEC_EACH (loop, *loops)
        count += plan_with_remainder(loops, loop).factor != 0;
    return count;
}

static bool is_planned(const Plans *plans, uint32_t loop) {
    VEC_EACH (plan, *plans)
        if (plan->loop == loop)
            return true;
    return false;
}

// How far `unrolled` is from that many copies of the loop, of which LLVM may have merged a little.
static unsigned misfit(const LoopShape *loop, const LoopShape *unrolled, unsigned factor) {
    return abs((int)(loop->work * factor) - (int)unrolled->work);
}

static bool has_likeness(const LoopShapes *own, const LoopShape *loop) {
    VEC_EACH (other, *own)
        if (other->step == loop->step && other->work == loop->work)
            return true;
    return false;
}

// The copy of the given loop that the vectoriser keeps for the last trips.
static const LoopShape *scalar_loop_after(const LoopShapes *loops, const LoopShape *loop) {
    LLVMBasicBlockRef first = loop->entries.at[0];
    first = vector_remainder(loops, loop) ? block_single_predecessor(first) : first;
    VEC_EACH (other, *loops)
        if (other->entries.count == 1 && other->entries.at[0] == bypass_of(first))
            return other;
    return loop;
}

// `plan` is what the form of `unrolled` says, if anything.
static Plan plan_for(const LoopShapes *own, const LoopShapes *wanted, const LoopShape *unrolled,
                     Plan plan, const Plans *plans) {
    Plan best = {0};
    unsigned least = UINT_MAX;
    bool has_remainder = plan.factor;
    if (!can_unroll(unrolled) ||
        (!has_remainder && (has_likeness(own, unrolled) || is_vector_loop(unrolled))))
        return best;
    for (uint32_t i = 0; i < own->count; i++) {
        const LoopShape *loop = &own->at[i];
        if (!can_unroll(loop) || is_planned(plans, i))
            continue;
        if (!has_remainder) {
            uint64_t factor =
                loop->step && unrolled->step % loop->step == 0 ? unrolled->step / loop->step : 0;
            if (factor < 2 || factor > LARGEST_FACTOR || 2 * unrolled->work < 3 * loop->work)
                continue;
            plan = (Plan){.factor = factor};
        }
        plan.loop = i;
        unsigned distance = plan.remainder == REMAINDER_OF_VECTORS
                                ? misfit(loop, scalar_loop_after(wanted, unrolled), 1)
                                : misfit(loop, unrolled, plan.factor);
        if (distance < least) {
            least = distance;
            best = plan;
        }
    }
    return best;
}

static Plans make_plans(const LoopShapes *own, const LoopShapes *wanted) {
    Plans plans = {0};
    bool may_have_remainder = count_with_remainder(wanted) > count_with_remainder(own);
    VEC_EACH (loop, *wanted) {
        Plan plan =
            plan_for(own, wanted, loop,
                     may_have_remainder ? plan_with_remainder(wanted, loop) : (Plan){0}, &plans);
        if (plan.factor)
            VEC_PUSH(plans, plan);
    }
    return plans;
}

bool has_unrolled_loop(const LoopShapes *own, const LoopShapes *wanted) {
    Plans plans = make_plans(own, wanted);
    bool has_any = plans.count;
    VEC_FREE(plans);
    return has_any;
}

typedef struct {
    Duplication copying;
    LLVMBasicBlockRef header, latch, exit;
    LLVMValueRef metadata;
    bool repeats_if;
} Unroller;

// Copies of the body in a row. The last one still leads back to its own header.
typedef struct {
    LLVMBasicBlockRef header, last_header, latch;
} Row;

static Row copy_row(Unroller *own, unsigned count) {
    Row row = {0};
    for (unsigned i = 0; i < count; i++) {
        duplication_copy(&own->copying);
        LLVMBasicBlockRef header = copy_of_block(&own->copying, own->header);
        if (row.latch)
            redirect_edges(row.latch, row.last_header, header);
        row = (Row){row.header ? row.header : header, header,
                    copy_of_block(&own->copying, own->latch)};
        set_loop_metadata(row.latch, NULL);
    }
    return row;
}

static LLVMBasicBlockRef copy_loop(Unroller *own, unsigned factor) {
    Row row = copy_row(own, factor);
    redirect_edges(row.latch, row.last_header, row.header);
    set_loop_metadata(row.latch, own->metadata);
    return row.header;
}

static LLVMBasicBlockRef new_block(const Unroller *own) {
    return LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(own->copying.function)),
                                         own->header, "");
}

static void branch_freely(LLVMBasicBlockRef block, LLVMBasicBlockRef if_true,
                          LLVMBasicBlockRef if_false) {
    g_autoptr(EditBuilder) builder = edit_builder_at_end(block);
    LLVMTypeRef flag =
        LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(block))));
    LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, LLVMGetPoison(flag), ""), if_true, if_false);
}

// Takes the row's exit test out of its latch. Returns whether another trip is due.
static LLVMValueRef take_exit_test(const Unroller *own, Row row) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(row.latch), test = terminator_condition(last);
    LLVMInstructionEraseFromParent(last);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(row.latch);
    return own->repeats_if ? test : LLVMBuildNot(builder, test, "");
}

static LLVMBasicBlockRef go_on_if(const Unroller *own, LLVMValueRef is_due,
                                  LLVMBasicBlockRef header) {
    LLVMBasicBlockRef block = new_block(own);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(block);
    LLVMBuildCondBr(builder, is_due, header, own->exit);
    return block;
}

static void repeat_freely(const Unroller *own, Row row, LLVMValueRef is_due,
                          LLVMBasicBlockRef after, bool repeats_if) {
    LLVMBasicBlockRef again = go_on_if(own, is_due, row.header);
    set_loop_metadata(again, own->metadata);
    branch_freely(row.latch, repeats_if ? again : after, repeats_if ? after : again);
}

// A remainder of at most one trip is no loop in the target, so the loop after it is never entered.
static LLVMBasicBlockRef with_epilogue(Unroller *own, Plan plan) {
    LLVMBasicBlockRef rest = own->header, entry = new_block(own);
    if (plan.factor == 2) {
        Row once = copy_row(own, 1);
        redirect_edges(once.latch, once.header, own->header);
        rest = once.header;
    }
    Row main = copy_row(own, plan.factor);
    LLVMValueRef is_due = take_exit_test(own, main);
    repeat_freely(own, main, is_due, go_on_if(own, is_due, rest), plan.main_repeats_if);
    branch_freely(entry, rest, main.header);
    return entry;
}

static LLVMBasicBlockRef either_of(const Unroller *own, LLVMBasicBlockRef a, LLVMBasicBlockRef b) {
    LLVMBasicBlockRef block = new_block(own);
    branch_freely(block, a, b);
    return block;
}

// Returns its header. It goes on to `rest` if trips are left.
static LLVMBasicBlockRef copy_as_vector_loop(Unroller *own, unsigned factor,
                                             LLVMBasicBlockRef rest) {
    Row row = copy_row(own, factor);
    LLVMValueRef is_due = take_exit_test(own, row);
    LLVMBasicBlockRef middle = new_block(own);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(middle);
    LLVMBuildCondBr(builder, LLVMBuildNot(builder, is_due, ""), own->exit, rest);
    repeat_freely(own, row, is_due, middle, false);
    return row.header;
}

// A shorter vector loop may stand between the main one and the scalar one.
static LLVMBasicBlockRef as_vectorised(Unroller *own, Plan plan) {
    LLVMBasicBlockRef scalar = own->header, entry;
    if (plan.second_factor) {
        LLVMBasicBlockRef second = copy_as_vector_loop(own, plan.second_factor, scalar);
        entry = either_of(own, second,
                          copy_as_vector_loop(own, plan.factor, either_of(own, scalar, second)));
    } else {
        entry = copy_as_vector_loop(own, plan.factor, scalar);
    }
    for (unsigned i = 0; i < plan.guards; i++)
        entry = either_of(own, scalar, entry);
    return entry;
}

static LLVMBasicBlockRef with_prologue(Unroller *own, Plan plan) {
    LLVMBasicBlockRef entry = new_block(own), junction = new_block(own);
    Row first = copy_row(own, 1);
    LLVMValueRef is_due = take_exit_test(own, first);
    LLVMValueRef is_done = variable_new(own->copying.function, LLVMTypeOf(is_due));
    VEC_PUSH(own->copying.variables, is_done);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(entry);
    LLVMBuildStore(builder, LLVMConstNull(LLVMTypeOf(is_due)), is_done);
    branch_freely(entry, first.header, junction);
    LLVMPositionBuilderAtEnd(builder, first.latch);
    LLVMBuildStore(builder, LLVMBuildNot(builder, is_due, ""), is_done);
    if (plan.factor == 2)
        LLVMBuildBr(builder, junction);
    else
        repeat_freely(own, first, is_due, junction, true);
    LLVMPositionBuilderAtEnd(builder, junction);
    LLVMBuildCondBr(builder, LLVMBuildLoad2(builder, LLVMTypeOf(is_due), is_done, ""), own->exit,
                    copy_loop(own, plan.factor));
    return entry;
}

static bool unroll(const LoopShape *loop, Plan plan) {
    Unroller own = {.header = loop->blocks.at[0],
                    .latch = loop->latches.at[0],
                    .repeats_if = repeats_if_true(loop)};
    own.exit = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(own.latch), own.repeats_if);
    own.metadata = loop_metadata(own.latch);
    if (!duplication_begin(&own.copying, &loop->blocks))
        return false;
    enter_at(&loop->entries, own.header,
             plan.remainder == REMAINDER_LAST         ? with_epilogue(&own, plan)
             : plan.remainder == REMAINDER_OF_VECTORS ? as_vectorised(&own, plan)
             : plan.remainder == REMAINDER_FIRST      ? with_prologue(&own, plan)
                                                      : copy_loop(&own, plan.factor));
    duplication_end(&own.copying);
    return true;
}

bool unroll_like(LLVMValueRef source, const LoopShapes *wanted) {
    g_auto(LoopShapes) given = loop_shapes_of(source);
    Plans plans = make_plans(&given, wanted);
    bool changed = false;
    // One loop's exit may be the next one's entry, so each is looked at afresh.
    VEC_EACH (plan, plans) {
        g_auto(LoopShapes) loops = loop_shapes_of(source);
        VEC_EACH (loop, loops)
            if (loop->blocks.at[0] == given.at[plan->loop].blocks.at[0] && can_unroll(loop)) {
                changed |= unroll(loop, *plan);
                break;
            }
    }
    VEC_FREE(plans);
    return changed;
}
