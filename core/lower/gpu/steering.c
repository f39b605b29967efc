// The intrinsics with which the back end annotates control flow.
#include "core/lower/gpu/gpu.h"

// The masks of if, else, if.break and loop only tell each lane which way to go, so each lane keeps
// just its own bit. That is right as long as nothing else looks at them.
static bool only_steers(Lowering *l, LLVMValueRef mask, GHashTable *seen) {
    if (!g_hash_table_add(seen, mask))
        return true;
    for (LLVMUseRef use = LLVMGetFirstUse(mask); use; use = LLVMGetNextUse(use)) {
        const Value *user = value_of(l, LLVMGetUser(use));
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
