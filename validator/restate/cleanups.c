#include "validator/restate/cleanups.h"

#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"

static bool is_catch_all(LLVMValueRef pad) {
    for (unsigned i = 0; LLVMIsALandingPadInst(pad) && i < LLVMGetNumClauses(pad); i++)
        if (LLVMIsAConstantPointerNull(LLVMGetClause(pad, i)))
            return true;
    return false;
}

// In the function or in a callee, which the target may have inlined.
static bool reaches_catch_all(LLVMValueRef function) {
    g_auto(ValueList) reached = function_with_callees(function);
    VEC_EACH (callee, reached) {
        g_auto(ValueList) instructions = function_instructions(*callee);
        VEC_EACH (it, instructions)
            if (is_catch_all(*it))
                return true;
    }
    return false;
}

// Unless another exception is thrown.
static bool never_resumes(LLVMBasicBlockRef start) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_auto(BlockList) reached = {0};
    VEC_PUSH(reached, start);
    for (uint32_t i = 0; i < reached.count; i++) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(reached.at[i]);
        if (LLVMIsAResumeInst(end))
            return false;
        unsigned count = LLVMIsAInvokeInst(end) ? 1 : LLVMGetNumSuccessors(end);
        for (unsigned j = 0; j < count; j++)
            if (g_hash_table_add(seen, LLVMGetSuccessor(end, j)))
                VEC_PUSH(reached, LLVMGetSuccessor(end, j));
    }
    return true;
}

// A count, so that such a cleanup in the source does not excuse another in the target.
static unsigned count_caught_by_cleanup(LLVMValueRef function) {
    g_auto(BlockList) blocks = function_blocks(function);
    unsigned count = 0;
    VEC_EACH (block, blocks) {
        LLVMValueRef pad = LLVMIsALandingPadInst(block_first_non_phi(*block));
        if (!pad || !LLVMIsCleanup(pad) || is_catch_all(pad) || !never_resumes(*block))
            continue;
        g_auto(BlockList) invokes = block_predecessors(*block);
        count += invokes.count;
    }
    return count;
}

bool may_lose_catch_all(LLVMValueRef source, LLVMValueRef target) {
    return count_caught_by_cleanup(target) > count_caught_by_cleanup(source) &&
           reaches_catch_all(source);
}
