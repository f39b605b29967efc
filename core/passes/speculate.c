// wc-speculate: hoists cheap, safe instructions out of triangles and one-sided diamonds.
#include "core/llvm/edit.h"
#include "core/llvm/uniformity.h"
#include "core/passes/pass.h"
#include "core/passes/safety.h"

enum { ONLY_IF_DIVERGENT_TARGET, MAX_COST, MAX_NOT_HOISTED };
enum { COST_FREE = 0, COST_BASIC = 1, COST_EXPENSIVE = 4 };

static bool target_diverges(LLVMValueRef function) {
    const char *triple = LLVMGetTarget(LLVMGetGlobalParent(function));
    return function_is_amdgcn(function) || g_str_has_prefix(triple, "r600") ||
           g_str_has_prefix(triple, "nvptx");
}

static bool is_slow_intrinsic(LLVMValueRef call) {
    static const char *const slow[] = {"llvm.sqrt", "llvm.exp", "llvm.log", "llvm.pow",
                                       "llvm.sin",  "llvm.cos", "llvm.tan"};
    for (size_t index = 0; index < G_N_ELEMENTS(slow); index++)
        if (g_str_has_prefix(callee_name(call), slow[index]))
            return true;
    return false;
}

static unsigned cost_of(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMExtractValue:
        return COST_FREE;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
    case LLVMFDiv:
    case LLVMFRem:
        return COST_EXPENSIVE;
    case LLVMCall:
        return g_str_has_prefix(callee_name(instruction), "llvm.") &&
                       !is_slow_intrinsic(instruction)
                   ? COST_BASIC
                   : COST_EXPENSIVE;
    default:
        return COST_BASIC;
    }
}

// Where the block jumps, if it has one way in and one way out.
static LLVMBasicBlockRef arm_exit(LLVMBasicBlockRef block) {
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    return LLVMIsABranchInst(jump) && !LLVMIsConditional(jump) && block_single_predecessor(block)
               ? LLVMGetSuccessor(jump, 0)
               : NULL;
}

static bool is_empty(LLVMBasicBlockRef block) {
    return LLVMGetFirstInstruction(block) == LLVMGetBasicBlockTerminator(block);
}

static LLVMBasicBlockRef arm_to_hoist(LLVMValueRef branch) {
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return NULL;
    for (unsigned side = 0; side < 2; side++) {
        LLVMBasicBlockRef arm = LLVMGetSuccessor(branch, side), join = arm_exit(arm);
        LLVMBasicBlockRef other = LLVMGetSuccessor(branch, !side);
        if (join && join != LLVMGetInstructionParent(branch) && !is_empty(arm) &&
            (join == other || (join == arm_exit(other) && is_empty(other))))
            return arm;
    }
    return NULL;
}

static bool uses_any(LLVMValueRef instruction, GHashTable *values) {
    for (int index = 0; index < LLVMGetNumOperands(instruction); index++)
        if (g_hash_table_contains(values, LLVMGetOperand(instruction, index)))
            return true;
    return false;
}

// All or nothing: a partial hoist pays the cost and still leaves the branch as it was.
static bool hoist_arm(LLVMBasicBlockRef arm, LLVMValueRef branch, const unsigned *options) {
    g_auto(ValueList) instructions = block_instructions(arm);
    g_auto(ValueList) hoisted = {0};
    g_autoptr(GHashTable) staying = g_hash_table_new(NULL, NULL);
    unsigned cost = 0;
    VEC_EACH (instruction, instructions) {
        if (can_speculate(*instruction) && !uses_any(*instruction, staying)) {
            cost += cost_of(*instruction);
            VEC_PUSH(hoisted, *instruction);
        } else {
            g_hash_table_add(staying, *instruction);
        }
    }
    if (cost > options[MAX_COST] || g_hash_table_size(staying) > options[MAX_NOT_HOISTED])
        return false;
    VEC_EACH (instruction, hoisted) {
        prepare_speculation(*instruction);
        edit_move_before(*instruction, branch);
    }
    return hoisted.count != 0;
}

static bool run(LLVMValueRef function, const unsigned *options) {
    if (options[ONLY_IF_DIVERGENT_TARGET] && !target_diverges(function))
        return false;
    bool changed = false;
    g_auto(BlockList) blocks = function_blocks(function);
    VEC_EACH (block, blocks) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(*block);
        LLVMBasicBlockRef arm = arm_to_hoist(branch);
        changed |= arm && hoist_arm(arm, branch, options);
    }
    return changed;
}

const BuiltinPass pass_speculate = {
    .name = "wc-speculate",
    .summary = "Hoists cheap, safe instructions out of triangles and one-sided diamonds.",
    .options = {[ONLY_IF_DIVERGENT_TARGET] = {"only-if-divergent-target", true, false,
                                              "Do nothing on a target without divergent branches"},
                [MAX_COST] = {"max-cost", false, 7,
                              "The most that one arm's hoisted code may cost"},
                [MAX_NOT_HOISTED] = {"max-not-hoisted", false, 5,
                                     "The most instructions left in the arm, its jump included"}},
    .run = run,
};
