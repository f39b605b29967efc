#include "core/gcn/timing/flow.h"

#include <stddef.h>
#include <string.h>

static bool is_alike(const Pending *a, const Pending *b) {
    return !memcmp(a, b, offsetof(Pending, age));
}

void flow_add(Flow *flow, Pending pending) {
    VEC_EACH (known, flow->state.pending) {
        if (is_alike(known, &pending)) {
            *known = pending.age <= known->age ? pending : *known;
            return;
        }
    }
    VEC_PUSH(flow->state.pending, pending);
}

IndexVec flow_path(const Flow *flow, uint32_t trail, uint32_t last) {
    IndexVec blocks = {0};
    VEC_PUSH(blocks, last);
    for (; trail; trail = flow->trails.at[trail - 1].previous)
        VEC_PUSH(blocks, flow->trails.at[trail - 1].block);
    for (uint32_t i = 0, j = blocks.count - 1; i < j; i++, j--) {
        uint32_t block = blocks.at[i];
        blocks.at[i] = blocks.at[j];
        blocks.at[j] = block;
    }
    return blocks;
}

Violation flow_violation(const Flow *flow, const Rule *rule, const Pending *pending,
                         const RegisterUse *use) {
    Violation violation = violation_new(rule, pending->origin, flow->instruction);
    violation.is_doubt |= pending->is_doubt;
    violation.trail = pending->trail;
    violation.block = flow->block;
    if (use && pending->count) {
        violation.location = MAX(use->first, pending->first);
        violation.count =
            MIN(use->first + use->count, pending->first + pending->count) - violation.location;
    }
    return violation;
}

// Tells whether that adds anything. Both usually list the same things in the same order.
static bool merge_into(Flow *flow, FlowState *target) {
    const FlowState *state = &flow->state;
    bool grows = state->read & ~target->read || state->maybe_read & ~target->maybe_read ||
                 state->once_read & ~target->once_read;
    target->once_read |= state->once_read;
    target->read |= state->read;
    target->maybe_read |= state->maybe_read;
    uint32_t count = target->pending.count, at = 0;
    VEC_EACH (pending, state->pending) {
        uint32_t tried = 0;
        for (; tried < count && !is_alike(&target->pending.at[at], pending); tried++)
            at = at + 1 < count ? at + 1 : 0;
        if (tried < count && target->pending.at[at].age <= pending->age)
            continue;
        Pending moved = *pending;
        if (flow->keeps_trails) {
            VEC_PUSH(flow->trails, (TrailStep){flow->block, pending->trail});
            moved.trail = flow->trails.count;
        }
        if (tried < count)
            target->pending.at[at] = moved;
        else
            VEC_PUSH(target->pending, moved);
        grows = true;
    }
    return grows;
}

static void run_node(Flow *flow, const PathNode *node, const FlowState *start) {
    const MachineFunction *function = flow->issues->function;
    const CodeBlock *block = &function->blocks.at[node->block];
    flow->block = node->block;
    flow->state.read = start->read;
    flow->state.maybe_read = start->maybe_read;
    flow->state.once_read = start->once_read;
    flow->state.pending.count = 0;
    VEC_EACH (pending, start->pending)
        VEC_PUSH(flow->state.pending, *pending);
    flow->instruction = NO_NODE;
    if (node->block == 0) {
        counters_enter(flow);
        pairs_enter(flow);
    } else if (block == &VEC_LAST(function->blocks) && flow->issues->setup.has_epilog) {
        counters_leave(flow, false);
    }
    for (uint32_t i = block->first; i < block->end; i++) {
        const Issue *issue = &flow->issues->at[i];
        if (!issue->states)
            continue;
        flow->instruction = i;
        flow->is_idle = issue->is_masked && path_is_idle(flow->paths, node, i - block->first);
        counters_step(flow, issue);
        pairs_step(flow, issue);
    }
}

// Always takes the first node that has changed, so a loop settles before what follows it starts.
void flow_run(Flow *flow) {
    uint32_t count = flow->paths->nodes.count;
    g_autofree FlowState *starts = g_new0(FlowState, count);
    g_autofree bool *is_settled = g_new0(bool, count);
    for (uint32_t at = 0, next; at < count; at = next) {
        const PathNode *node = &flow->paths->nodes.at[at];
        next = at + 1;
        if (is_settled[at])
            continue;
        is_settled[at] = true;
        run_node(flow, node, &starts[at]);
        for (unsigned i = 0; i < 2; i++) {
            uint32_t successor = node->successors[i];
            if (successor != NO_NODE && merge_into(flow, &starts[successor])) {
                is_settled[successor] = false;
                next = MIN(next, successor);
            }
        }
    }
    for (uint32_t at = 0; at < count; at++)
        VEC_FREE(starts[at].pending);
    VEC_EACH (violation, *flow->violations)
        violation->blocks = flow_path(flow, violation->trail, violation->block);
}

void flow_clear(Flow *flow) {
    VEC_FREE(flow->trails);
    VEC_FREE(flow->pair_rules);
    VEC_FREE(flow->state.pending);
}
