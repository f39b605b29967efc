// wc-gvn-hoist: hoists what both arms of a branch compute, with all that must come before it.
#include "core/llvm/edit.h"
#include "core/passes/alias.h"
#include "core/passes/pass.h"
#include "core/passes/safety.h"
#include "core/passes/twins.h"

enum { MAX_BLOCK_DEPTH, MAX_CHAIN_LENGTH };

#define NO_PAIR UINT32_MAX
#define STUCK UINT32_MAX

typedef struct {
    LLVMValueRef instruction;
    uint32_t pair;     // or NO_PAIR
    bool past_barrier; // something before it may throw or never return
} HoistCandidate;

typedef VEC(HoistCandidate) Arm;

typedef struct {
    uint32_t slot[2];
    IndexVec needs; // pairs that must be hoisted first
    uint32_t chain; // pairs on the longest chain that ends here, STUCK, or 0 until known
    bool wanted, hoisted;
} Pair;

typedef struct {
    Arm arms[2];
    VEC(Pair) pairs;
    LLVMValueRef branch;
} Diamond;

static Arm read_arm(LLVMBasicBlockRef block, unsigned depth) {
    Arm arm = {0};
    bool past_barrier = false;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block);
         !LLVMIsATerminatorInst(at) && arm.count < depth; at = LLVMGetNextInstruction(at)) {
        VEC_PUSH(arm, (HoistCandidate){at, NO_PAIR, past_barrier});
        past_barrier |= effects_may_stop(at);
    }
    return arm;
}

static bool is_free(const HoistCandidate *slot) {
    return slot->pair == NO_PAIR && (!slot->past_barrier || can_speculate(slot->instruction));
}

static void find_pairs(Diamond *diamond) {
    g_autoptr(GHashTable) same = g_hash_table_new(NULL, NULL);
    VEC_EACH (one, diamond->arms[0]) {
        VEC_EACH (other, diamond->arms[1]) {
            if (!is_free(one) || !is_free(other) ||
                !are_twins(one->instruction, other->instruction, same))
                continue;
            one->pair = other->pair = diamond->pairs.count;
            VEC_PUSH(diamond->pairs,
                     (Pair){.slot = {one - diamond->arms[0].at, other - diamond->arms[1].at}});
            g_hash_table_insert(same, one->instruction, other->instruction);
        }
    }
}

static bool must_follow(LLVMValueRef later, LLVMValueRef earlier) {
    for (int index = 0; index < LLVMGetNumOperands(later); index++)
        if (LLVMGetOperand(later, index) == earlier)
            return true;
    return memory_conflict(later, earlier) ||
           (effects_may_stop(later) && effects_may_write(earlier));
}

static void find_needs(const Diamond *diamond, Pair *pair) {
    for (unsigned side = 0; side < 2; side++) {
        const HoistCandidate *slots = diamond->arms[side].at;
        for (uint32_t at = 0; at < pair->slot[side]; at++)
            if (must_follow(slots[pair->slot[side]].instruction, slots[at].instruction))
                VEC_PUSH(pair->needs, slots[at].pair);
    }
}

// A pair is stuck if it needs what has no twin, or needs itself, the arms' orders being opposed.
static uint32_t chain_length(Diamond *diamond, uint32_t index) {
    if (index == NO_PAIR)
        return STUCK;
    Pair *pair = &diamond->pairs.at[index];
    if (pair->chain)
        return pair->chain;
    pair->chain = STUCK;
    find_needs(diamond, pair);
    uint32_t longest = 0;
    VEC_EACH (need, pair->needs) {
        uint32_t length = chain_length(diamond, *need);
        longest = MAX(longest, length);
    }
    return pair->chain = longest == STUCK ? STUCK : longest + 1;
}

static bool compares_with_zero(LLVMValueRef user) {
    return LLVMIsAICmpInst(user) &&
           (LLVMIsNull(LLVMGetOperand(user, 0)) || LLVMIsNull(LLVMGetOperand(user, 1)));
}

// These fold into their users if they stay next to them.
static bool stays_with_users(LLVMValueRef instruction) {
    g_auto(ValueList) users = value_users(instruction);
    bool only_compared = LLVMIsABinaryOperator(instruction) && users.count;
    VEC_EACH (user, users) {
        if ((LLVMIsABranchInst(*user) && LLVMGetCondition(*user) == instruction) ||
            (LLVMIsASelectInst(*user) && LLVMGetOperand(*user, 0) == instruction))
            return true;
        only_compared &= compares_with_zero(*user);
    }
    return only_compared || LLVMIsAGetElementPtrInst(instruction);
}

static const HoistCandidate *slot_of(const Diamond *diamond, const Pair *pair, unsigned side) {
    return &diamond->arms[side].at[pair->slot[side]];
}

static void hoist(Diamond *diamond, Pair *pair) {
    if (pair->hoisted)
        return;
    pair->hoisted = true;
    VEC_EACH (need, pair->needs)
        hoist(diamond, &diamond->pairs.at[*need]);
    const HoistCandidate *kept = slot_of(diamond, pair, 0), *dropped = slot_of(diamond, pair, 1);
    if (kept->past_barrier || dropped->past_barrier)
        prepare_speculation(kept->instruction);
    edit_move_before(kept->instruction, diamond->branch);
    merge_twins(kept->instruction, dropped->instruction);
}

static bool hoist_from_arms(LLVMValueRef branch, const unsigned *options) {
    Diamond diamond = {.branch = branch};
    for (unsigned side = 0; side < 2; side++)
        diamond.arms[side] = read_arm(LLVMGetSuccessor(branch, side), options[MAX_BLOCK_DEPTH]);
    find_pairs(&diamond);
    uint32_t limit = options[MAX_CHAIN_LENGTH] ? options[MAX_CHAIN_LENGTH] : STUCK - 1;
    bool changed = false;
    VEC_EACH (pair, diamond.pairs) {
        pair->wanted = chain_length(&diamond, pair - diamond.pairs.at) <= limit &&
                       !stays_with_users(slot_of(&diamond, pair, 0)->instruction) &&
                       !stays_with_users(slot_of(&diamond, pair, 1)->instruction);
        changed |= pair->wanted;
    }
    VEC_EACH (pair, diamond.pairs)
        if (pair->wanted)
            hoist(&diamond, pair);
    VEC_EACH (pair, diamond.pairs)
        VEC_FREE(pair->needs);
    VEC_FREE(diamond.pairs);
    VEC_FREE(diamond.arms[0]);
    VEC_FREE(diamond.arms[1]);
    return changed;
}

// Inner diamonds go first, so that what they hoist can rise further.
static bool run(LLVMValueRef function, const unsigned *options) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(function);
    IndexVec order = graph_reverse_postorder(cfg->graph);
    bool changed = false;
    while (order.count) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(cfg->blocks.at[VEC_POP(order)]);
        if (LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
            block_single_predecessor(LLVMGetSuccessor(branch, 0)) &&
            block_single_predecessor(LLVMGetSuccessor(branch, 1)))
            changed |= hoist_from_arms(branch, options);
    }
    VEC_FREE(order);
    return changed;
}

const BuiltinPass pass_gvn_hoist = {
    .name = "wc-gvn-hoist",
    .summary = "Hoists pairs of equal value from both arms of a diamond.",
    .options = {[MAX_BLOCK_DEPTH] = {"max-block-depth", false, 100,
                                     "How many of each arm's first instructions to look at"},
                [MAX_CHAIN_LENGTH] = {"max-chain-length", false, 10,
                                      "The longest chain of dependences to hoist; 0 for any"}},
    .run = run,
};
