#include "validator/restate/restate.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "validator/restate/promote.h"
#include "validator/restate/reshape.h"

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

bool restate(LLVMValueRef source, LLVMValueRef target, Following following, Restated *result) {
    restate_calls(source, target, following, result);
    if (!*value_name(source) || !*value_name(target))
        return false;
    bool promotes = result->follows_calls || count_locals(source) != count_locals(target);
    if (promotes) {
        make_own_copy(&result->source);
        promote_locals(result->source.function, false);
    }
    if (promotes && count_locals(result->target.function)) {
        make_own_copy(&result->target);
        promote_locals(result->target.function, true);
    }
    if (loops_differ_in_shape(result->source.function, result->target.function)) {
        make_own_copy(&result->source);
        result->reshapes_loops = reshape_loops(result->source.function, result->target.function);
    }
    result->carries_witnesses = false;
    return result->follows_calls || result->reshapes_loops ||
           count_locals(result->source.function) != count_locals(source);
}

void restated_clear(Restated *restated) {
    whole_source_clear(&restated->source);
    whole_source_clear(&restated->target);
}
