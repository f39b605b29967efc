#include "validator/restate/restate.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "core/llvm/unwinding.h"
#include "core/lower/ir/shape.h"
#include "validator/restate/cleanups.h"
#include "validator/restate/kernel_arguments.h"
#include "validator/restate/lds_variables.h"
#include "validator/restate/promote.h"
#include "validator/restate/reshape.h"
#include "validator/restate/vector_loops.h"

static unsigned count_locals(LLVMValueRef function) {
    g_auto(ValueList) entry = block_instructions(LLVMGetEntryBasicBlock(function));
    unsigned count = 0;
    VEC_EACH (it, entry)
        count += LLVMIsAAllocaInst(*it) != NULL;
    return count;
}

// The function keeps its name, its linkage and its callers, which the lowering looks at.
static void make_own_copy(WholeSource *side) {
    if (side->copy)
        return;
    side->copy = LLVMCloneModule(LLVMGetGlobalParent(side->function));
    side->function = LLVMGetNamedFunction(side->copy, value_name(side->function));
    edit_remove_unreachable_blocks(side->function);
}

static bool stores_pointers(LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions) {
        LLVMTypeRef type = LLVMIsAStoreInst(*it) ? LLVMTypeOf(LLVMGetOperand(*it, 0)) : NULL;
        if (type && (!has_fixed_size(type) || holds_pointer(layout, type, 0, INT64_MAX)))
            return true;
    }
    return false;
}

// What llc's IR passes do to a kernel's arguments and LDS. Tells whether the target had either.
static bool undo_lowering(LLVMValueRef source, WholeSource *target) {
    bool loads_arguments = loads_own_arguments(target->function) && !loads_own_arguments(source);
    bool packs_lds = packs_lds_variables(source, target->function);
    if (loads_arguments || packs_lds)
        make_own_copy(target);
    if (loads_arguments)
        read_arguments_directly(target->function);
    if (packs_lds)
        unpack_lds_variables(source, target->function);
    return loads_arguments || packs_lds;
}

bool restate(const Restating *task, Restated *result) {
    LLVMValueRef source = task->source, target = task->target;
    if (!restate_calls(task, true, result) || !*value_name(source) || !*value_name(target))
        return false;
    bool undoes_lowering = undo_lowering(result->source.function, &result->target);
    bool promotes = result->follows_calls || count_locals(source) != count_locals(target);
    if (promotes && count_locals(result->target.function)) {
        make_own_copy(&result->target);
        promote_locals(result->target.function, PROMOTE_EXACTLY);
    }
    if (promotes) {
        make_own_copy(&result->source);
        promote_locals(result->source.function, stores_pointers(result->target.function)
                                                    ? PROMOTE_WITH_PROVENANCE
                                                    : PROMOTE_FREELY);
    }
    if (loops_differ_in_shape(result->source.function, result->target.function)) {
        make_own_copy(&result->source);
        result->reshapes_loops = reshape_loops(result->source.function, result->target.function);
    }
    if (result->reshapes_loops && has_vector_loop(result->target.function)) {
        make_own_copy(&result->target);
        normalise_vector_loops(result->target.function);
    }
    return result->follows_calls || result->reshapes_loops || undoes_lowering ||
           count_locals(result->source.function) != count_locals(source);
}

Restated restate_unwinding(LLVMValueRef source, LLVMValueRef target) {
    Restated result = {.source.function = source, .target.function = target};
    if ((!has_landing_pad(source) && !has_landing_pad(target)) || !*value_name(source) ||
        !*value_name(target))
        return result;
    if (may_lose_catch_all(source, target))
        return result;
    make_own_copy(&result.source);
    make_own_copy(&result.target);
    make_unwinding_explicit((LLVMValueRef[]){result.source.function, result.target.function}, 2);
    return result;
}

void restated_clear(Restated *restated) {
    whole_source_clear(&restated->source);
    whole_source_clear(&restated->target);
}
