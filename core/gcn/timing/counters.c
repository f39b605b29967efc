// The rules on counters. An operation is known to be done once a wait allows fewer to remain than
// have been issued since, of those that cannot complete before it.
#include "core/gcn/isa/target.h"
#include "core/gcn/timing/flow.h"
#include "core/gcn/timing/waits.h"

static bool is_counted(const Pending *pending) {
    return pending->kind <= PENDING_FIRST_FILL;
}

static void start(Flow *flow, Pending pending) {
    pending.origin = flow->instruction;
    flow_add(flow, pending);
}

static void report(Flow *flow, RuleId rule, const Pending *pending, const RegisterUse *use) {
    Violation violation = flow_violation(flow, &timing_rules[rule], pending, use);
    violation.waits[pending->queue] = pending->age;
    violations_add(flow->violations, violation);
}

static void start_dirt(Flow *flow, unsigned whose) {
    if (!flow->unfinished)
        return;
    start(flow, (Pending){PENDING_DIRTY, .detail = CACHE_AGENT, .queue = whose});
    start(flow, (Pending){PENDING_DIRTY, .detail = CACHE_SYSTEM, .queue = whose});
}

// What other code may leave: only the counter of stores is not waited for at a call or a return.
static void start_foreign(Flow *flow) {
    start(flow, (Pending){PENDING_ACCESS, .detail = true, .queue = QUEUE_STORE});
}

void counters_enter(Flow *flow) {
    start_dirt(flow, DIRT_OWN);
    if (!flow->issues->setup.is_called) {
        start(flow, (Pending){.kind = PENDING_BLANK_LDS});
        return;
    }
    start_foreign(flow);
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
        bool is_scalar = queue == QUEUE_SCALAR;
        if (queue == QUEUE_STORE)
            continue;
        start(flow, (Pending){queue == QUEUE_EXPORT ? PENDING_SOURCE : PENDING_RESULT,
                              is_scalar ? LOCATION_SGPR : LOCATION_VGPR,
                              is_scalar ? LOCATION_TTMP : 2 * VGPR_COUNT, .queue = queue,
                              .halves = BOTH_HALVES, .is_unordered = true});
        if (queue == QUEUE_LOAD || queue == QUEUE_LDS)
            start(flow, (Pending){PENDING_ACCESS, .queue = queue});
    }
}

void counters_leave(Flow *flow, bool is_return) {
    bool counts_stores_apart = flow->issues->setup.features & GFX10_UP;
    VEC_EACH (pending, flow->state.pending) {
        bool is_awaited = pending->kind == PENDING_RESULT ||
                          (is_return && is_counted(pending) &&
                           !(pending->queue == QUEUE_STORE && counts_stores_apart));
        // What the caller left is its own to wait for.
        if (is_awaited && pending->origin != NO_NODE)
            report(flow, RULE_RETURN, pending,
                   &(RegisterUse){pending->first, .count = pending->count});
    }
}

static void check_result(Flow *flow, const Issue *issue, const Pending *load,
                         const RegisterUse *use) {
    uint32_t features = flow->issues->setup.features;
    bool shares_bits = use->halves & load->halves, writes = use->roles & ROLE_WRITE;
    bool is_in_order = writes && issue->group && issue->group == load->group;
    RuleId rule;
    if (use->roles & ROLE_KEPT)
        return;
    if (is_in_order && (!(features & GFX12) || load->queue == QUEUE_LDS || !shares_bits))
        return;
    if (shares_bits)
        rule = is_in_order ? RULE_LOADS_RACE : writes ? RULE_WRITE_PENDING : RULE_READ_PENDING;
    else if (writes && features & timing_rules[RULE_OTHER_HALF].processors)
        rule = RULE_OTHER_HALF;
    else
        return;
    report(flow,
           load->origin == NO_NODE     ? RULE_ENTRY
           : use->roles & ROLE_INDEXED ? RULE_INDEXED
                                       : rule,
           load, use);
}

static void check(Flow *flow, const Issue *issue, const Pending *pending) {
    bool reaches_lds = issue->spaces & IN_LDS && !flow->is_idle;
    switch (pending->kind) {
    case PENDING_RESULT:
    case PENDING_SOURCE:
        EACH_USE (use, flow->issues, issue) {
            if (!use_overlaps(use, pending->first, pending->count) ||
                (flow->is_idle && use->file & FILE_VECTOR))
                continue;
            if (pending->kind == PENDING_RESULT)
                check_result(flow, issue, pending, use);
            else if (use->roles & ROLE_WRITE)
                report(flow, pending->origin == NO_NODE ? RULE_ENTRY : RULE_EXPORT_SOURCE, pending,
                       use);
        }
        break;
    case PENDING_FIRST_FILL:
        // There is nothing else in LDS to read.
        if (reaches_lds && issue->classes & IS_LDS && issue->events != EVENT_STORE)
            report(flow, RULE_LDS_FILL, pending, NULL);
        break;
    case PENDING_FILL:
        // Another wave may read it next, or the load may be for a later round.
        if (issue->events & EVENT_SIGNAL && !flow->has_source)
            report(flow, RULE_LDS_AT_BARRIER, pending, NULL);
        if (reaches_lds)
            report(flow,
                   flow->has_one_lds_object && issue->classes & IS_LDS ? RULE_LDS_FILL
                                                                       : RULE_LDS_MAYBE_FILL,
                   pending, NULL);
        break;
    case PENDING_ACCESS:
        if (issue->events & EVENT_SIGNAL && !flow->has_source && pending->queue == QUEUE_LDS &&
            pending->detail) {
            Pending store = *pending;
            // A flat store may well go to global memory.
            store.is_doubt = flow->issues->at[store.origin].classes & IS_FLAT;
            report(flow, RULE_BARRIER, &store, NULL);
        }
        break;
    default:
        break;
    }
}

static unsigned need_of(const Pending *pending) {
    if (pending->kind == PENDING_DIRTY)
        return pending->detail << NEED_CACHE_SHIFT;
    if (pending->kind == PENDING_FILL)
        return NEED_LDS_DONE;
    if (pending->kind != PENDING_ACCESS)
        return 0;
    return pending->queue == QUEUE_LDS ? NEED_LDS_DONE
           : pending->detail           ? NEED_STORES_DONE
                                       : NEED_LOADS_DONE;
}

static void note_unfinished(Flow *flow) {
    UnfinishedVec *list = &flow->unfinished[flow->instruction];
    VEC_EACH (pending, flow->state.pending) {
        Unfinished item = {need_of(pending), pending->queue, pending->age, pending->origin,
                           pending->trail};
        VEC_EACH (known, *list) {
            if (known->need != item.need || known->queue != item.queue)
                continue;
            *known = item.age < known->age ? item : *known;
            item.need = 0;
        }
        if (item.need)
            VEC_PUSH(*list, item);
    }
}

// A barrier has answered its signal, in scc, by the time that it lets the wave go on.
static bool ends_barrier(const Flow *flow, const Issue *issue, const Pending *pending) {
    if (!(issue->events & EVENT_RESUME) || pending->kind != PENDING_RESULT ||
        pending->first != LOCATION_SCC)
        return false;
    const Instruction *instructions = flow->issues->function->instructions.at;
    const Operand *signalled = instructions[pending->origin].operands,
                  *awaited = instructions[flow->instruction].operands;
    return signalled->kind == OPERAND_INTEGER && awaited->kind == OPERAND_INTEGER &&
           (uint16_t)signalled->integer == (uint16_t)awaited->integer;
}

// Whether it is still pending after the instruction, which it ages by.
static bool advance(const Flow *flow, const Issue *issue, Pending *pending) {
    bool publishes =
        issue->events & EVENT_RESUME || (issue->spaces & IN_LDS && issue->events != EVENT_LOAD);
    if (pending->kind >= PENDING_PAIR)
        return true;
    if (pending->kind == PENDING_DIRTY)
        return !(issue->writes_back & pending->detail);
    if (issue->classes & LEAVES || (publishes && pending->kind == PENDING_FIRST_FILL))
        return false;
    if (pending->kind == PENDING_BLANK_LDS) {
        if (issue->fills_lds)
            *pending = (Pending){PENDING_FIRST_FILL, .origin = flow->instruction};
        return !publishes;
    }
    if (issue->waits[pending->queue] <= pending->age || ends_barrier(flow, issue, pending))
        return false;
    bool follows = issue->follows >> pending->queue & 1 && !pending->is_unordered &&
                   (pending->queue != QUEUE_EXPORT || issue->group == pending->group);
    if (follows && pending->age < wait_limit(pending->queue, flow->issues->setup.features))
        pending->age++;
    return true;
}

static void start_operation(Flow *flow, const Issue *issue, unsigned queue) {
    Pending pending = {.queue = queue, .is_unordered = issue->is_unordered, .group = issue->group};
    // The part of a flat load that goes to memory takes the way of the other loads.
    if (issue->classes & IS_FLAT && queue == QUEUE_LOAD)
        pending.group = GROUP_LOAD;
    bool is_source = queue == QUEUE_EXPORT;
    EACH_USE (use, flow->issues, issue) {
        if (!(use->roles & (is_source ? ROLE_READ : ROLE_WRITE)) ||
            (is_source && use->file == FILE_M0))
            continue;
        Pending own = pending;
        own.kind = is_source ? PENDING_SOURCE : PENDING_RESULT;
        own.first = use->first;
        own.count = use->count;
        own.halves = use->halves;
        start(flow, own);
    }
    if (is_source || queue == QUEUE_SCALAR || (!issue->spaces && !issue->writes_back))
        return;
    pending.kind = PENDING_ACCESS;
    pending.detail = issue->classes & WRITES_MEMORY || issue->writes_back;
    start(flow, pending);
}

void counters_step(Flow *flow, const Issue *issue) {
    FlowState *state = &flow->state;
    if (issue->events && flow->unfinished && !flow->is_idle)
        note_unfinished(flow);
    // If it is a call, the callee waits.
    for (uint32_t i = 0; issue->classes & MAY_CALL && i < state->pending.count; i++)
        state->pending.at[i].is_doubt |= is_counted(&state->pending.at[i]);
    if (issue->events & EVENT_RETURN)
        counters_leave(flow, true);
    uint32_t kept = 0;
    VEC_EACH (pending, state->pending) {
        check(flow, issue, pending);
        if (advance(flow, issue, pending))
            state->pending.at[kept++] = *pending;
    }
    state->pending.count = kept;
    if (issue->events & EVENT_CALL && flow->issues->setup.features & GFX10_UP)
        start_foreign(flow);
    if (flow->is_idle)
        return;
    for (unsigned queue = 0; issue->counters >> queue; queue++)
        if (issue->counters >> queue & 1)
            start_operation(flow, issue, queue);
    if (issue->fills_lds)
        start(flow, (Pending){PENDING_FILL, .queue = QUEUE_LOAD});
    // A barrier hands on the writes of the other waves.
    if (issue->events & (EVENT_CALL | EVENT_RESUME) ||
        (issue->spaces & IN_GLOBAL && issue->classes & WRITES_MEMORY))
        start_dirt(flow, DIRT_OWN);
    else if (issue->events & (EVENT_LOAD | EVENT_UPDATE))
        start_dirt(flow, DIRT_ACQUIRED);
}
