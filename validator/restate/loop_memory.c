// Only loops in which every trip runs the header and the latch to their end are changed, and only
// accesses in those two blocks. So the first load can come before the loop, and a store that moves
// behind it was certain to happen.
#include "validator/restate/loop_memory.h"

#include "core/llvm/edit.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "validator/restate/variables.h"

static ValueList instructions_of(const LoopShape *loop) {
    ValueList all = {0};
    VEC_EACH (block, loop->blocks)
        for (LLVMValueRef it = LLVMGetFirstInstruction(*block); it; it = LLVMGetNextInstruction(it))
            VEC_PUSH(all, it);
    return all;
}

static unsigned count_of(const LoopShape *loop, LLVMOpcode opcode) {
    g_auto(ValueList) instructions = instructions_of(loop);
    unsigned count = 0;
    VEC_EACH (it, instructions)
        count += LLVMGetInstructionOpcode(*it) == opcode;
    return count;
}

static bool is_promoted(const LoopShape *own, const LoopShape *wanted) {
    return own->is_innermost && count_of(wanted, LLVMPHI) > count_of(own, LLVMPHI) &&
           count_of(wanted, LLVMLoad) < count_of(own, LLVMLoad);
}

bool has_promoted_memory(const LoopShapes *own, const LoopShapes *wanted) {
    for (uint32_t i = 0; own->count == wanted->count && i < own->count; i++)
        if (is_promoted(&own->at[i], &wanted->at[i]))
            return true;
    return false;
}

static bool runs_whole_trips(const LoopShape *loop) {
    if (loop->latches.count != 1 || loop->entries.count != 1 || !loop->is_bottom_tested ||
        LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(loop->entries.at[0])) != 1 ||
        LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(loop->latches.at[0])) != 2)
        return false;
    g_auto(ValueList) instructions = instructions_of(loop);
    VEC_EACH (it, instructions) {
        bool touches_memory = effects_may_read(*it) || effects_may_write(*it);
        if (effects_may_stop(*it) || effects_convergent(*it) ||
            (touches_memory && !is_plain_access(*it)))
            return false;
        if (LLVMIsATerminatorInst(*it) &&
            (!LLVMIsABranchInst(*it) || (LLVMGetInstructionParent(*it) != loop->latches.at[0] &&
                                         loop_can_leave(loop, LLVMGetInstructionParent(*it)))))
            return false;
    }
    return true;
}

// Until it ends, a loop that need not end shows its stores to other threads.
static bool has_to_end(const LoopShape *loop) {
    LLVMValueRef function = LLVMGetBasicBlockParent(loop->blocks.at[0]);
    return asks_for_progress(LLVMGetBasicBlockTerminator(loop->latches.at[0])) ||
           LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind("mustprogress"));
}

static LLVMValueRef pointer_of(LLVMValueRef access) {
    return LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL);
}

static LLVMTypeRef type_of(LLVMValueRef access) {
    return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

static bool is_identified(LLVMValueRef base) {
    return LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base) ||
           (LLVMIsAArgument(base) && argument_has_attribute(base, "noalias"));
}

// One of the two is written, so it is undefined for them to meet.
static bool are_apart(LLVMValueRef a, LLVMValueRef b) {
    a = underlying_object(a);
    b = underlying_object(b);
    return a != b &&
           (LLVMIsAArgument(a) && LLVMIsAArgument(b) ? is_identified(a) || is_identified(b)
                                                     : is_identified(a) && is_identified(b));
}

// Moves what computes the value out of the loop. False if it may differ between trips.
static bool hoist(const LoopShape *loop, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !loop_has_block(loop, LLVMGetInstructionParent(value)))
        return true;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast && opcode != LLVMSExt &&
        opcode != LLVMZExt && opcode != LLVMTrunc && opcode != LLVMAdd && opcode != LLVMSub &&
        opcode != LLVMMul && opcode != LLVMShl && opcode != LLVMOr)
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!hoist(loop, LLVMGetOperand(value, i)))
            return false;
    edit_move_before(value, LLVMGetBasicBlockTerminator(loop->entries.at[0]));
    return true;
}

typedef struct {
    LLVMValueRef load, store; // one of each that every trip makes
    bool is_read_otherwise;
} Cell;

static bool find_cell(const LoopShape *loop, const ValueList *accesses, LLVMValueRef store,
                      Cell *cell) {
    *cell = (Cell){0};
    VEC_EACH (it, *accesses) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(*it);
        if (pointer_of(*it) == pointer_of(store) && type_of(*it) == type_of(store)) {
            bool is_certain = block == loop->blocks.at[0] || block == loop->latches.at[0];
            // Reading first may be undefined where reading after a store is not.
            if (!cell->load && !(is_certain && LLVMIsALoadInst(*it)))
                return false;
            cell->load = cell->load ? cell->load : *it;
            cell->store = is_certain && LLVMIsAStoreInst(*it) ? *it : cell->store;
        } else if (!are_apart(pointer_of(*it), pointer_of(store))) {
            if (LLVMIsAStoreInst(*it))
                return false;
            cell->is_read_otherwise = true;
        }
    }
    return cell->load && cell->store;
}

static void copy_access_facts(LLVMValueRef to, LLVMValueRef from) {
    LLVMSetAlignment(to, LLVMGetAlignment(from));
    LLVMSetMetadata(to, metadata_kind(to, "tbaa"), metadata_named(from, "tbaa"));
}

static void promote(const LoopShape *loop, const ValueList *accesses, Cell cell, bool sinks) {
    LLVMValueRef pointer = pointer_of(cell.store), function = instruction_function(cell.store);
    LLVMTypeRef type = type_of(cell.store);
    LLVMValueRef variable = variable_new(function, type);
    g_autoptr(EditBuilder) builder =
        edit_builder_before(LLVMGetBasicBlockTerminator(loop->entries.at[0]));
    LLVMValueRef first = LLVMBuildLoad2(builder, type, pointer, "");
    copy_access_facts(first, cell.load);
    LLVMBuildStore(builder, first, variable);
    if (sinks) {
        LLVMBasicBlockRef latch = loop->latches.at[0];
        bool leaves_second =
            loop_has_block(loop, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(latch), 0));
        LLVMPositionBuilderBefore(
            builder, LLVMGetBasicBlockTerminator(edit_split_edge(latch, leaves_second, "")));
        copy_access_facts(
            LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, variable, ""), pointer),
            cell.store);
    }
    VEC_EACH (it, *accesses) {
        if (pointer_of(*it) != pointer || type_of(*it) != type)
            continue;
        LLVMPositionBuilderBefore(builder, *it);
        if (LLVMIsALoadInst(*it)) {
            edit_replace(*it, LLVMBuildLoad2(builder, type, variable, ""));
            continue;
        }
        LLVMBuildStore(builder, LLVMGetOperand(*it, 0), variable);
        if (sinks)
            LLVMInstructionEraseFromParent(*it);
    }
    variables_promote(function, &(ValueList){&variable, 1, 1});
}

static bool promote_one(const LoopShape *loop, const LoopShape *wanted) {
    if (!is_promoted(loop, wanted) || !runs_whole_trips(loop))
        return false;
    g_auto(ValueList) instructions = instructions_of(loop), accesses = {0};
    VEC_EACH (it, instructions)
        if (is_plain_access(*it))
            VEC_PUSH(accesses, *it);
    VEC_EACH (it, accesses) {
        Cell cell;
        if (!LLVMIsAStoreInst(*it) || !find_cell(loop, &accesses, *it, &cell) ||
            !hoist(loop, pointer_of(*it)))
            continue;
        promote(loop, &accesses, cell,
                !cell.is_read_otherwise && has_to_end(loop) &&
                    count_of(wanted, LLVMStore) < count_of(loop, LLVMStore));
        return true;
    }
    return false;
}

bool promote_memory_like(LLVMValueRef source, const LoopShapes *wanted) {
    for (bool changed = false;; changed = true) {
        g_auto(LoopShapes) own = loop_shapes_of(source);
        bool is_found = false;
        for (uint32_t i = 0; own.count == wanted->count && i < own.count && !is_found; i++)
            is_found = promote_one(&own.at[i], &wanted->at[i]);
        if (!is_found)
            return changed;
    }
}
