// Barriers: primitives, or for the proof of a pair, convergent calls that are known by their
// attributes.
#include "core/lower/gpu/gpu.h"

// `detail` is the WaveBarrier.
static Scalars barrier(Lowering *l, const Operation *op) {
    enum { OF_THE_GROUP = 0xffff };
    bool is_named = LLVMGetNumArgOperands(op->handle) && (uint16_t)immediate(op, 0) != OF_THE_GROUP;
    if (keeps_order(l) || is_named)
        return opaque_call_rule.whole(l, op);
    note_other_threads(l);
    wave_synchronize(&l->builder, OP_BARRIER, op->rule->detail);
    return (Scalars){0};
}

static Scalars hold_scheduler(Lowering *l, const Operation *op) {
    return keeps_order(l) ? opaque_call_rule.whole(l, op) : (Scalars){0};
}

#define BARRIER(name, handler, detail)                                                             \
    {0, "amdgcn." name, NULL, handler, 0, detail, RULE_CONVERGENT | RULE_OPAQUE}

const Rule barrier_rules[] = {
    BARRIER("s.barrier", barrier, BARRIER_GROUP),
    BARRIER("s.barrier.signal", barrier, BARRIER_SIGNAL),
    BARRIER("s.barrier.wait", barrier, BARRIER_WAIT),
    BARRIER("wave.barrier", barrier, BARRIER_WAVE),
    BARRIER("sched.barrier", hold_scheduler, 0),
    {0},
};
