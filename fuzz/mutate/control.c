// Mutators of the control-flow graph.
#include "fuzz/mutate/mutation.h"

static bool is_branch(LLVMValueRef instruction) {
    return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
}

static bool is_fork(LLVMValueRef instruction) {
    return is_branch(instruction) && LLVMGetNumSuccessors(instruction) > 1;
}

static bool is_two_way(LLVMValueRef instruction) {
    return LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
}

// Mostly a later block: such an edge can enter a loop from the side, but makes no endless one.
static LLVMBasicBlockRef pick_destination(Mutation *m, LLVMBasicBlockRef from) {
    g_autoptr(FunctionCfg) cfg = function_cfg_new(m->function);
    IndexVec order = graph_reverse_postorder(cfg->graph);
    unsigned first = 1;
    if (rng_percent(&m->rng, 90))
        while (first <= order.count && order.at[first - 1] != cfg_node(cfg, from))
            first++;
    LLVMBasicBlockRef to = NULL;
    if (first < order.count)
        to = cfg->blocks.at[order.at[first + rng_below(&m->rng, order.count - first)]];
    VEC_FREE(order);
    return to;
}

static void fill_phis(Mutation *m, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    g_auto(ValueList) phis = block_phis(to);
    VEC_EACH (phi, phis)
        if (phi_value_from(*phi, from) && rng_percent(&m->rng, 70))
            edit_set_incoming(*phi, from,
                              pick_operand(m, LLVMGetBasicBlockTerminator(from), LLVMTypeOf(*phi)));
}

bool mutate_add_edge(Mutation *m) {
    LLVMValueRef place = pick_instruction(m, m->function, is_place);
    if (!place)
        return false;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(place);
    edit_split_block(place, "rest");
    LLVMBasicBlockRef to = pick_destination(m, from);
    if (to) {
        edit_add_edge(from, pick_condition(m, LLVMGetBasicBlockTerminator(from)), to,
                      LLVMConstNull);
        fill_phis(m, from, to);
    }
    return true;
}

bool mutate_redirect_edge(Mutation *m) {
    LLVMValueRef branch = pick_instruction(m, m->function, is_branch);
    LLVMBasicBlockRef from = branch ? LLVMGetInstructionParent(branch) : NULL;
    LLVMBasicBlockRef to = branch ? pick_destination(m, from) : NULL;
    if (!to)
        return false;
    edit_redirect_edge(from, rng_below(&m->rng, LLVMGetNumSuccessors(branch)), to, LLVMConstNull);
    fill_phis(m, from, to);
    return true;
}

bool mutate_remove_edge(Mutation *m) {
    LLVMValueRef branch = pick_instruction(m, m->function, is_fork);
    if (branch)
        edit_remove_edge(LLVMGetInstructionParent(branch),
                         rng_below(&m->rng, LLVMGetNumSuccessors(branch)));
    return branch;
}

bool mutate_split_edge(Mutation *m) {
    LLVMValueRef branch = pick_instruction(m, m->function, is_fork);
    if (branch)
        edit_split_edge(LLVMGetInstructionParent(branch),
                        rng_below(&m->rng, LLVMGetNumSuccessors(branch)), "edge");
    return branch;
}

// With the condition inverted, so that loops still end.
bool mutate_swap_successors(Mutation *m) {
    LLVMValueRef branch = pick_instruction(m, m->function, is_two_way);
    if (!branch)
        return false;
    g_autoptr(EditBuilder) builder = edit_builder_before(branch);
    LLVMBasicBlockRef taken = LLVMGetSuccessor(branch, 0);
    LLVMSetCondition(branch, LLVMBuildNot(builder, LLVMGetCondition(branch), "not"));
    LLVMSetSuccessor(branch, 0, LLVMGetSuccessor(branch, 1));
    LLVMSetSuccessor(branch, 1, taken);
    return true;
}

// A few instructions in a block of their own.
typedef struct {
    LLVMBasicBlockRef head, body, tail;
} Region;

static bool carve(Mutation *m, Region *region) {
    LLVMValueRef first = pick_instruction(m, m->function, is_movable), end = first;
    if (!first)
        return false;
    for (unsigned length = 1 + rng_below(&m->rng, 4); length && is_movable(end); length--)
        end = LLVMGetNextInstruction(end);
    region->head = LLVMGetInstructionParent(first);
    region->body = edit_split_block(first, "body");
    region->tail = edit_split_block(end, "tail");
    return true;
}

static void branch_around(Mutation *m, const Region *region, LLVMBasicBlockRef to) {
    LLVMValueRef condition = pick_condition(m, LLVMGetBasicBlockTerminator(region->head));
    edit_add_edge(region->head, condition, to, LLVMConstNull);
}

bool mutate_guard(Mutation *m) {
    Region region;
    if (!carve(m, &region))
        return false;
    branch_around(m, &region, region.tail);
    if (rng_percent(&m->rng, 30))
        edit_repair_ssa(m->function, LLVMGetUndef);
    return true;
}

static void use_outside(LLVMValueRef value, LLVMValueRef replacement) {
    g_auto(ValueList) users = value_users(value);
    VEC_EACH (user, users) {
        if (LLVMGetInstructionParent(*user) == LLVMGetInstructionParent(value))
            continue;
        for (int i = 0; i < LLVMGetNumOperands(*user); i++)
            if (LLVMGetOperand(*user, i) == value)
                LLVMSetOperand(*user, i, replacement);
    }
}

// Puts a copy of some instructions in the other arm of a new branch.
bool mutate_twin(Mutation *m) {
    Region region;
    if (!carve(m, &region))
        return false;
    branch_around(m, &region, region.tail);
    LLVMValueRef fork = LLVMGetBasicBlockTerminator(region.head);
    LLVMBasicBlockRef twin =
        edit_split_edge(region.head, LLVMGetSuccessor(fork, 1) == region.tail, "twin");
    g_auto(ValueList) originals = block_instructions(region.body);
    g_auto(ValueList) copies = {0};
    originals.count--;
    VEC_EACH (original, originals) {
        LLVMValueRef copy = edit_clone_before(*original, LLVMGetBasicBlockTerminator(twin));
        for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            for (unsigned j = 0; j < copies.count; j++)
                if (LLVMGetOperand(copy, i) == originals.at[j])
                    LLVMSetOperand(copy, i, copies.at[j]);
        VEC_PUSH(copies, copy);
    }
    g_autoptr(EditBuilder) builder = edit_builder_before(LLVMGetFirstInstruction(region.tail));
    for (unsigned i = 0; i < copies.count; i++) {
        if (!is_value(copies.at[i]))
            continue;
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(copies.at[i]), "either");
        use_outside(originals.at[i], phi);
        if (!LLVMGetFirstUse(phi)) {
            LLVMInstructionEraseFromParent(phi);
            continue;
        }
        LLVMAddIncoming(phi, (LLVMValueRef[]){originals.at[i], copies.at[i]},
                        (LLVMBasicBlockRef[]){region.body, twin}, 2);
    }
    return true;
}

// Wraps some instructions in a loop of at most four trips.
bool mutate_repeat(Mutation *m) {
    Region region;
    if (!carve(m, &region))
        return false;
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(m->function)));
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(region.body);
    g_autoptr(EditBuilder) builder = edit_builder_before(LLVMGetFirstInstruction(region.body));
    LLVMValueRef counter = LLVMBuildPhi(builder, word, "trip");
    LLVMValueRef bound = pick_operand(m, jump, word);
    LLVMPositionBuilderBefore(builder, jump);
    bound = LLVMBuildAnd(builder, bound, LLVMConstInt(word, 3, false), "trips");
    LLVMValueRef next = LLVMBuildAdd(builder, counter, LLVMConstInt(word, 1, false), "next");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, counter, bound, "again"),
                    region.body, region.tail);
    LLVMInstructionEraseFromParent(jump);
    LLVMAddIncoming(counter, (LLVMValueRef[]){LLVMConstNull(word), next},
                    (LLVMBasicBlockRef[]){region.head, region.body}, 2);
    give_a_use(m, counter);
    return true;
}
