// Barriers, as convergent calls that are known by their attributes.
#include "core/lower/gpu/gpu.h"

// `detail`: it only holds the scheduler back.
static Scalars barrier(Lowering *l, const Operation *op) {
    if (keeps_order(l))
        return opaque_call_rule.whole(l, op);
    if (!op->rule->detail)
        note_other_threads(l);
    return (Scalars){0};
}

enum { BARRIER = RULE_CONVERGENT | RULE_OPAQUE };

const Rule barrier_rules[] = {
    {.intrinsic = "amdgcn.s.barrier", .whole = barrier, .properties = BARRIER},
    {.intrinsic = "amdgcn.wave.barrier", .whole = barrier, .properties = BARRIER},
    {.intrinsic = "amdgcn.sched.barrier", .whole = barrier, .detail = true, BARRIER},
    {0},
};
