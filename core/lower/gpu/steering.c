// The intrinsics with which the back end annotates control flow.
#include "core/lower/gpu/gpu.h"

// The masks of if, else, if.break and loop only tell each lane which way to go, so each lane keeps
// just its own bit. That is right as long as nothing else looks at them.
static bool only_steers(Lowering *l, LLVMValueRef mask, GHashTable *seen) {
    if (!g_hash_table_add(seen, mask))
        return true;
    for (LLVMUseRef use = LLVMGetFirstUse(mask); use; use = LLVMGetNextUse(use)) {
        const IrValue *user = value_of(l, LLVMGetUser(use));
        if (!user->rule || user->rule->properties & RULE_STEERS)
            continue;
        bool is_field = user->rule->opcode == LLVMExtractValue;
        if (is_field && LLVMGetIndices(user->handle)[0] == 0)
            continue;
        if ((!is_field && user->rule->opcode != LLVMPHI) || !only_steers(l, user->handle, seen))
            return false;
    }
    return true;
}

enum { STEER_IF, STEER_ELSE, STEER_BREAK, STEER_LOOP };

static Scalars steer(Lowering *l, const Operation *op) {
    unsigned kind = op->rule->detail;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (kind != STEER_LOOP && !only_steers(l, op->handle, seen))
        unsupported(l, "a saved exec mask that is used as a number");
    Scalars result = new_scalars(l, op->shape->count);
    Scalar first = operand(l, op, 0).at[0];
    Reg taken = is_nonzero(l, first.value);
    if (kind == STEER_BREAK) {
        Scalar earlier = operand(l, op, 1).at[0];
        taken = either(l, taken, is_nonzero(l, earlier.value));
        inherit(l, &first, earlier);
    }
    for (uint32_t i = 0; i < result.count; i++) {
        WaveType type = op->shape->types[i];
        result.at[i] = scalar_of(l, type, resize(l, i ? invert(l, taken) : taken, type.width));
        inherit(l, &result.at[i], first);
    }
    return result;
}

// The annotation whose first result the branch tests, or NULL.
static const IrValue *steered_by(const IrValue *exit) {
    const IrValue *test =
        exit->rule->opcode == LLVMBr && exit->operand_count ? exit->operands[0] : NULL;
    if (test && test->rule && test->rule->opcode == LLVMExtractValue)
        test = test->operands[0];
    return test && test->rule && has_property(test, RULE_STEERS) ? test : NULL;
}

static bool takes_mask_of(const IrValue *user, const IrValue *branch) {
    if (!is_intrinsic(user, "amdgcn.end.cf") && !is_intrinsic(user, "amdgcn.else"))
        return false;
    const IrValue *mask = user->operands[0];
    while (mask->rule && mask->rule->opcode == LLVMPHI && mask->operand_count == 1)
        mask = mask->operands[0];
    if (is_intrinsic(branch, "amdgcn.loop"))
        return mask == branch->operands[0];
    return mask->rule && mask->rule->opcode == LLVMExtractValue && mask->operands[0] == branch;
}

// The instruction that takes the mask back before anything else runs from that block on, or NULL.
// Lanes never come back from `unreachable`, so that will do too.
static const IrValue *find_meeting(Lowering *l, const Block *block, const IrValue *branch) {
    for (uint32_t passed = 0; passed < l->blocks.count; passed++) {
        const IrValue *value = block->values;
        while (!takes_mask_of(value, branch) &&
               (value->rule->opcode == LLVMPHI || is_intrinsic(value, "amdgcn.end.cf")))
            value++;
        if (takes_mask_of(value, branch) || value->rule->opcode == LLVMUnreachable)
            return value;
        if (value != terminator_of(block) || block->successor_count != 1)
            return NULL;
        block = block->successors[0];
    }
    return NULL;
}

// Each lane is steered alone, which is only right if the masks are put back where lanes meet.
void check_steering(Lowering *l) {
    g_autoptr(GHashTable) parted = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    VEC_EACH (index, l->nest->order) {
        const Block *block = &l->blocks.at[*index];
        const IrValue *branch = steered_by(terminator_of(block));
        const IrValue *meeting =
            branch
                ? find_meeting(l, block->successors[!is_intrinsic(branch, "amdgcn.loop")], branch)
                : NULL;
        if (!meeting)
            continue;
        g_hash_table_add(parted, (void *)branch);
        g_hash_table_add(met, (void *)meeting);
    }
    VEC_EACH (it, l->instructions) {
        const IrValue *value = l->current = *it;
        bool is_else = is_intrinsic(value, "amdgcn.else");
        bool parts =
            is_else || is_intrinsic(value, "amdgcn.if") || is_intrinsic(value, "amdgcn.loop");
        bool meets = is_else || is_intrinsic(value, "amdgcn.end.cf");
        if ((parts && !g_hash_table_contains(parted, value)) ||
            (meets && !g_hash_table_contains(met, value)))
            caveat(l, CAVEAT_CONVERGENCE, NO_PROOF,
                   "an exec mask is not put back where the lanes that it set aside go on");
    }
    l->current = NULL;
}

#define STEER(name, handler, kind) {0, "amdgcn." name, NULL, handler, 0, kind, RULE_STEERS}

const Rule steering_rules[] = {
    STEER("if", steer, STEER_IF),
    STEER("else", steer, STEER_ELSE),
    STEER("if.break", steer, STEER_BREAK),
    STEER("loop", steer, STEER_LOOP),
    STEER("end.cf", no_result, 0),
    // It follows the exit that an `unreachable` was merged into.
    STEER("unreachable", no_result, 0),
    {0},
};
