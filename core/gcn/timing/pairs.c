// The rules on two instructions that must lie apart, or have a cure between them.
#include "core/gcn/isa/target.h"
#include "core/gcn/timing/flow.h"
#include "core/gcn/timing/waits.h"

#include <string.h>

// A pending pair's `group` says how far a rule with several steps has come.
enum { AT_FIRST, PAST_MIDDLE, PAST_SECOND_WRITE };
// Mesa's README-ISA.md, "VALUPartialForwardingHazard": the vector instructions between the writes.
enum { FORWARDING_WINDOW = 3 };
// llvm-project pull request 118750: this many ds_nop for each 32 lanes make the ALU forget its
// reads.
enum { CULLING_NOPS = 4 };
// AMDGPUUsage, "Non-Kernel Functions": a callee may leave those below it changed.
enum { FIRST_SAVED_SGPR = 30, SCRATCH_DESCRIPTOR_SGPRS = 4, HARDWARE_REGISTERS = 64 };

static bool has_class(const Side *side, Classes classes) {
    return classes & side->any && !(classes & side->none);
}

static bool has_role(const Flow *flow, const Side *side, const RegisterUse *use) {
    return use->roles & side->roles && use->file & side->files &&
           !(use->roles & (side->no_roles | ROLE_INDEXED)) &&
           !(flow->is_idle && use->file & FILE_VECTOR);
}

static Bits bits_of(const RegisterUse *use) {
    return use->file & FILE_MASKS && use->first < LOCATION_M0 ? bits_ones(use->count) << use->first
                                                              : 0;
}

// At a return, the callee answers for matrix instructions, for vskip, and for the wait states after
// it has restored an SGPR or exec. The caller answers for the rest.
static bool binds_callee(const Rule *rule) {
    return !(rule->first.any & ~(IS_MFMA | IS_DOT | IS_ACC_WRITE | IS_ACC_READ | SETS_VSKIP));
}

static bool may_restore(const Rule *rule) {
    return rule->first.roles == ROLE_WRITE && rule->first.files & (FILE_SGPR | FILE_EXEC) &&
           !rule->cure;
}

// Which of a rule's several steps other code has taken is not known.
static bool tracks_forwarding(const Rule *rule, const Pending *pending) {
    return rule->flags & NEEDS_EXEC_WRITE && !pending->is_doubt;
}

static bool may_have_second(const Issues *issues, const Rule *rule) {
    return issues->classes & (rule->second.any | CALLS_OUT) || rule->precondition ||
           (issues->classes & LEAVES && (binds_callee(rule) || may_restore(rule)));
}

void pairs_enter(Flow *flow) {
    const Issues *issues = flow->issues;
    for (const Rule *rule = timing_rules + FIRST_PAIR_RULE; rule < timing_rules + timing_rule_count;
         rule++)
        if (rule_applies(rule, &issues->setup) && issues->classes & (rule->first.any | CALLS_OUT) &&
            may_have_second(issues, rule))
            VEC_PUSH(flow->pair_rules, rule);
    if (issues->setup.is_called && issues->setup.features & GFX12)
        flow->state.maybe_read = ~(Bits)0;
}

static bool have_same_address(const Instruction *load, const Instruction *store,
                              const Pending *pending, const RegisterUse *use) {
    int a = instruction_find_modifier(load, "offset"),
        b = instruction_find_modifier(store, "offset");
    for (unsigned i = 0; i < load->operand_count; i++) {
        const Operand *operand = &load->operands[i];
        bool is_shared =
            operand->kind == OPERAND_REGISTER && !location_is_scalar(operand->location);
        for (unsigned j = 0; j < store->operand_count; j++)
            is_shared |= !strcmp(operand->text, store->operands[j].text);
        if (!is_shared)
            return false;
    }
    return pending->first == use->first && pending->count == use->count &&
           !strcmp(a < 0 ? "" : load->modifiers[a].value, b < 0 ? "" : store->modifiers[b].value);
}

static int64_t offset_of(const Instruction *access) {
    int index = instruction_find_modifier(access, "offset");
    const Operand *last = &access->operands[access->operand_count - 1];
    return index >= 0 ? g_ascii_strtoll(access->modifiers[index].value, NULL, 0)
           : access->opcode->unit == UNIT_SMEM && last->kind == OPERAND_INTEGER ? last->integer
                                                                                : 0;
}

static bool is_related(const Flow *flow, const Rule *rule, const Pending *pending,
                       const RegisterUse *use) {
    if (rule->relation == RELATION_ANY)
        return true;
    const Instruction *instructions = flow->issues->function->instructions.at;
    const Instruction *first = &instructions[pending->origin],
                      *second = &instructions[flow->instruction];
    bool is_same = first->opcode == second->opcode;
    bool is_same_range = pending->first == use->first && pending->count == use->count;
    bool is_chained = is_same_range && (flow->issues->at[pending->origin].passes ==
                                        flow->issues->at[flow->instruction].passes);
    switch (rule->relation) {
    case RELATION_OTHER_OPCODE:
        return !is_same;
    case RELATION_SAME_OPCODE:
        return is_same;
    case RELATION_OTHER_RANGE:
        return !is_same_range;
    case RELATION_SAME_ADDRESS:
        return have_same_address(first, second, pending, use);
    case RELATION_SAME_OFFSET:
        return use->count > 1 && pending->count == use->count &&
               offset_of(first) == offset_of(second);
    case RELATION_MIXED_CHAIN:
        return is_chained && !is_same;
    default:
        return !is_chained;
    }
}

static int distance_of(const Flow *flow, const Rule *rule, uint32_t first) {
    return rule->distance + (rule->adds_passes ? flow->issues->at[first].passes : 0);
}

static void report(Flow *flow, const Rule *rule, const Pending *pending, const RegisterUse *use) {
    Violation violation = flow_violation(flow, rule, pending, use);
    if (!rule->cure) {
        violation.needed = distance_of(flow, rule, pending->origin);
        violation.missing = violation.needed - pending->age;
    }
    violations_add(flow->violations, violation);
}

static bool reads_elsewhere(const Flow *flow, const Issue *issue, const RegisterUse *other,
                            Location location) {
    EACH_USE (use, flow->issues, issue)
        if (use != other && use->roles & ROLE_SOURCE && use_overlaps(use, location, 1))
            return true;
    return false;
}

static void check_use(Flow *flow, const Issue *issue, const Rule *rule, Pending pending,
                      const RegisterUse *use) {
    if (tracks_forwarding(rule, &pending) && !reads_elsewhere(flow, issue, use, pending.detail)) {
        if (!use_overlaps(use, pending.detail, 1))
            return;
        // Mesa counts two registers of one operand too, and LLVM does not.
        pending.is_doubt = true;
    }
    report(flow, rule, &pending, use);
}

static void check(Flow *flow, const Issue *issue, const Rule *rule, const Pending *pending) {
    if (rule->middle && pending->group != PAST_MIDDLE)
        return;
    if (tracks_forwarding(rule, pending) && pending->group != PAST_SECOND_WRITE)
        return;
    // Other code may read it at once.
    if (issue->classes & LEAVES && rule->precondition && rule->second.any & IS_VALU)
        report(flow, rule, pending, &(RegisterUse){pending->first, .count = pending->count});
    if (!has_class(&rule->second, issue->classes))
        return;
    if (!rule->second.files) {
        report(flow, rule, pending, &(RegisterUse){pending->first, .count = pending->count});
        return;
    }
    EACH_USE (use, flow->issues, issue)
        if (has_role(flow, &rule->second, use) &&
            use_overlaps(use, pending->first, pending->count) && use->halves & pending->halves &&
            is_related(flow, rule, pending, use))
            check_use(flow, issue, rule, *pending, use);
}

static bool touches(const Flow *flow, const Issue *issue, unsigned roles, Location first,
                    unsigned count) {
    EACH_USE (use, flow->issues, issue)
        if (use->roles & roles && !(use->roles & ROLE_INDEXED) && use_overlaps(use, first, count))
            return true;
    return false;
}

// A scalar instruction that reads an SGPR waits for all that the vector ALU is writing to them.
static bool is_drained(const Flow *flow, const Issue *issue, const Rule *rule,
                       const Pending *pending) {
    if (!rule->precondition || !(rule->first.any & IS_VALU) ||
        !(issue->classes & (IS_SALU | IS_BRANCH)))
        return false;
    EACH_USE (use, flow->issues, issue)
        if (use->roles & ROLE_READ &&
            use->file == (pending->first - LOCATION_VCC < 2U ? FILE_VCC : FILE_SGPR))
            return true;
    return false;
}

// Mesa's aco_ir.cpp: what an instruction waits for unasked. llc counts on less.
static Classes disputed_waits(const Flow *flow, const Issue *issue) {
    Classes classes = issue->classes, waits = 0;
    if (classes & (IS_VMEM | IS_LDS | IS_EXPORT))
        waits |= WAITS_VA_VDST;
    if (classes & (IS_VMEM | IS_SMEM))
        waits |= WAITS_SA_SDST | WAITS_VA_SDST | WAITS_VA_VCC;
    if (classes & IS_VALU && classes & WRITES_SGPR)
        waits |= WAITS_SA_SDST;
    EACH_USE (use, flow->issues, issue) {
        if (classes & IS_BRANCH && (use->file == FILE_VCC || use->first == LOCATION_SCC))
            waits |= WAITS_SA_SDST;
        if (classes & IS_SALU && use->file & FILE_MASKS)
            waits |= use->file == FILE_VCC ? WAITS_VA_VCC : WAITS_VA_SDST;
    }
    return waits;
}

static bool advance_forwarding(Flow *flow, const Issue *issue, Pending *pending) {
    if (touches(flow, issue, ROLE_WRITE, pending->first, pending->count))
        return false;
    if (pending->group == PAST_SECOND_WRITE)
        return !touches(flow, issue, ROLE_WRITE, pending->detail, 1);
    if (issue->classes & IS_SALU && touches(flow, issue, ROLE_WRITE, LOCATION_EXEC, 2))
        pending->group = PAST_MIDDLE;
    return pending->age + !!(issue->classes & IS_VALU) < FORWARDING_WINDOW;
}

// `detail` has the counters that the first instruction still raises, and `age` the operations since
// that complete after it on all of them.
static bool advance_operation(const Flow *flow, const Issue *issue, Pending *pending) {
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
        pending->detail &= ~((issue->waits[queue] <= pending->age) << queue);
    if (!pending->is_unordered && !flow->is_idle && !(pending->detail & ~issue->follows) &&
        pending->age < wait_limit(QUEUE_LOAD, flow->issues->setup.features))
        pending->age++;
    return pending->detail;
}

// Whether it is still pending after the instruction, which it ages by.
static bool advance(Flow *flow, const Issue *issue, const Rule *rule, Pending *pending) {
    if (has_class(&rule->cured_by, issue->classes) || is_drained(flow, issue, rule, pending))
        return false;
    if (issue->classes & rule->middle)
        pending->group = PAST_MIDDLE;
    if (tracks_forwarding(rule, pending) && !advance_forwarding(flow, issue, pending))
        return false;
    if (rule->flags & ENDS_AT_2_TRANS && issue->classes & IS_TRANS && ++pending->detail == 2)
        return false;
    if (rule->flags & ENDS_WHEN_DONE)
        return advance_operation(flow, issue, pending);
    if (rule->precondition && disputed_waits(flow, issue) & rule->cured_by.any)
        pending->is_doubt = true;
    // llc waits only for the last write of vcc, and Mesa for each.
    if (rule->precondition && pending->first - LOCATION_VCC < 2U &&
        !has_class(&rule->first, issue->classes) &&
        touches(flow, issue, ROLE_WRITE, pending->first, pending->count))
        pending->is_doubt = true;
    // No source says whether a result that a later matrix instruction replaces must be awaited.
    if (rule->first.any & IS_MFMA && rule->first.roles == ROLE_WRITE && issue->classes & IS_MFMA &&
        touches(flow, issue, ROLE_WRITE, pending->first, pending->count))
        pending->is_doubt = true;
    if (!rule->distance && !rule->adds_passes)
        return true;
    pending->age += !rule->clock ? issue->states : (issue->classes & rule->clock) != 0;
    int slack = rule->flags & NEEDS_EXEC_WRITE && pending->is_doubt ? FORWARDING_WINDOW : 0;
    return pending->age < distance_of(flow, rule, pending->origin) + slack;
}

// A function starts with a wait for all but stores, and has one between an access and its return.
static const Issue full_wait = {IS_ANY | IS_WAIT | WAITS_SCALAR, .states = 1,
                                .waits = {[QUEUE_STORE] = NO_WAIT}};

// Code that is not at hand may hold the second instruction.
static void check_departure(Flow *flow, const Issue *issue, const Rule *rule, Pending pending) {
    RegisterUse use = {pending.first, .count = pending.count};
    bool is_restored =
        may_restore(rule) && (use_overlaps(&use, FIRST_SAVED_SGPR, SGPR_COUNT - FIRST_SAVED_SGPR) ||
                              use_overlaps(&use, LOCATION_EXEC, 2));
    bool matters = issue->classes & CALLS_OUT ? advance(flow, &full_wait, rule, &pending)
                                              : binds_callee(rule) || is_restored;
    pending.is_doubt = true;
    // A callee neither tests its caller's vcc nor gives up the wave's registers.
    if (matters && !rule->precondition && rule->first.any != WRITES_HALF_VCC &&
        rule->second.any != IS_DEALLOC)
        report(flow, rule, &pending, &use);
}

// A callee that is not at hand may have had the first instruction just before its return.
static void start_foreign(Flow *flow, const Rule *rule) {
    static const Issue back = {IS_ANY | IS_SALU, .states = 1, .waits = {[QUEUE_STORE] = NO_WAIT}};
    unsigned kept = flow->issues->setup.features & ARCHITECTED_SCRATCH || !may_restore(rule)
                        ? 0
                        : SCRATCH_DESCRIPTOR_SGPRS;
    const RegisterUse changed[] = {
        {kept, (may_restore(rule) ? FIRST_SAVED_SGPR : SGPR_COUNT) - kept, .file = FILE_SGPR},
        {LOCATION_VCC, 2, .file = FILE_VCC},
        {LOCATION_EXEC, 2, .file = may_restore(rule) ? 0 : FILE_EXEC},
        {LOCATION_M0, 1, .file = FILE_M0},
        {LOCATION_VGPR, 2 * VGPR_COUNT, .file = FILE_VGPR},
        {LOCATION_HARDWARE, HARDWARE_REGISTERS, .file = FILE_HARDWARE}};
    Pending pending = {PENDING_PAIR + (rule - timing_rules),
                       .detail = rule->flags & ENDS_WHEN_DONE ? COUNTER_STORE : 0,
                       .group = rule->middle & IS_BRANCH ? PAST_MIDDLE : AT_FIRST,
                       .halves = BOTH_HALVES,
                       .is_doubt = true,
                       .origin = flow->instruction};
    // vcc does not outlive a call, and a scalar load does not outlive its function.
    if (binds_callee(rule) || rule->first.any == IS_SMEM || rule->first.any == WRITES_HALF_VCC)
        return;
    if ((rule->first.any == IS_WIDE_STORE && !advance(flow, &full_wait, rule, &pending)) ||
        !advance(flow, &back, rule, &pending))
        return;
    if (!rule->first.files)
        flow_add(flow, pending);
    for (size_t i = 0; i < G_N_ELEMENTS(changed); i++) {
        pending.first = changed[i].first;
        pending.count = changed[i].count;
        if (changed[i].file & rule->first.files)
            flow_add(flow, pending);
    }
}

typedef VEC(Pending) PendingVec;

// The second of the two writes whose results must not meet.
static void note_second_writes(const Flow *flow, const Issue *issue, Pending pending,
                               PendingVec *started) {
    pending.group = PAST_SECOND_WRITE;
    pending.age = 0;
    EACH_USE (use, flow->issues, issue) {
        bool counts = use->roles == ROLE_WRITE && use->file == FILE_VGPR &&
                      !use_overlaps(use, pending.first, pending.count);
        for (pending.detail = use->first; counts && pending.detail < use->first + use->count;
             pending.detail++)
            VEC_PUSH(*started, pending);
    }
}

static void start(Flow *flow, const Issue *issue, const Rule *rule) {
    if ((rule->flags & ONLY_2_PASSES && issue->passes != 2) ||
        (rule->flags & NOT_2_PASSES && issue->passes == 2) ||
        (rule->adds_passes && distance_of(flow, rule, flow->instruction) <= 0))
        return;
    Pending pending = {PENDING_PAIR + (rule - timing_rules), .origin = flow->instruction,
                       .identity = rule->relation || rule->adds_passes ? flow->instruction : 0,
                       .detail = rule->flags & ENDS_WHEN_DONE ? issue->counters : 0,
                       .is_unordered = rule->flags & ENDS_WHEN_DONE && issue->is_unordered};
    if (!rule->first.files) {
        flow_add(flow, pending);
        return;
    }
    bool is_call =
        flow->issues->function->instructions.at[flow->instruction].opcode->traits & CALLS;
    Bits suspects = flow->state.read | flow->state.maybe_read | flow->state.once_read;
    EACH_USE (use, flow->issues, issue) {
        pending.first = use->first;
        pending.count = use->count;
        pending.halves = use->halves;
        // No source says whether the jump of a call settles its write of the return address.
        pending.is_doubt = rule->precondition && (!(bits_of(use) & flow->state.read) || is_call);
        if (has_role(flow, &rule->first, use) && (!rule->precondition || bits_of(use) & suspects))
            flow_add(flow, pending);
    }
}

// By Mesa, gfx11 remembers the last mask until the vector ALU reads another constant. llc 22 takes
// it to remember each until it is written, though not across a call.
static void track_masks(Flow *flow, const Issue *issue, bool is_done) {
    FlowState *state = &flow->state;
    if (!is_done && issue->classes & IS_VALU && issue->classes & READS_CONSTANT) {
        state->once_read |= state->read;
        state->read = state->maybe_read = 0;
    }
    if (issue->classes & IS_JUMP)
        state->once_read = 0;
    EACH_USE (use, flow->issues, issue) {
        Bits written = is_done && use->roles & ROLE_WRITE ? bits_of(use) : 0;
        state->read &= ~written;
        state->maybe_read &= ~written;
        state->once_read &= ~written;
    }
    EACH_USE (use, flow->issues, issue)
        if (is_done && use->roles & ROLE_MASK)
            state->read |= bits_of(use);
}

// gfx12 remembers every pair of SGPRs that it has read.
static void track_reads(Flow *flow, const Issue *issue) {
    FlowState *state = &flow->state;
    EACH_USE (use, flow->issues, issue) {
        Bits bits = issue->classes & IS_VALU && use->roles & ROLE_SOURCE ? bits_of(use) : 0;
        Bits evens = ~(Bits)0 / 3;
        state->read |= bits | (bits & evens) << 1 | (bits & ~evens) >> 1;
    }
    unsigned nops = 0, needed = CULLING_NOPS * flow->issues->setup.wave_size / 32;
    while (nops < needed && nops <= flow->instruction && issue[-(int)nops].classes & IS_DS_NOP)
        nops++;
    if (nops == needed)
        state->read = state->maybe_read = 0;
}

void pairs_step(Flow *flow, const Issue *issue) {
    FlowState *state = &flow->state;
    uint32_t features = flow->issues->setup.features, kept = 0;
    PendingVec started = {0};
    VEC_EACH (pending, state->pending) {
        const Rule *rule =
            pending->kind >= PENDING_PAIR ? &timing_rules[pending->kind - PENDING_PAIR] : NULL;
        if (rule)
            check(flow, issue, rule, pending);
        if (rule && rule->flags & NEEDS_EXEC_WRITE && pending->group == PAST_MIDDLE &&
            issue->classes & IS_VALU)
            note_second_writes(flow, issue, *pending, &started);
        if (rule && !advance(flow, issue, rule, pending))
            continue;
        if (rule && issue->classes & LEAVES)
            check_departure(flow, issue, rule, *pending);
        else
            state->pending.at[kept++] = *pending;
    }
    state->pending.count = kept;
    VEC_EACH (pending, started)
        flow_add(flow, *pending);
    VEC_FREE(started);
    if (features & GFX12)
        track_reads(flow, issue);
    else if (features & GFX11)
        track_masks(flow, issue, false);
    VEC_EACH (rule, flow->pair_rules)
        if (issue->classes & CALLS_OUT && !(*rule)->precondition)
            start_foreign(flow, *rule);
        // The callee may write the mask that was read last.
        else if (issue->classes & CALLS_OUT && (*rule)->precondition == AFTER_MASK_READ &&
                 state->read)
            report(flow, *rule, &(Pending){.is_doubt = true, .origin = flow->instruction}, NULL);
        else if (has_class(&(*rule)->first, issue->classes))
            start(flow, issue, *rule);
    if (features & GFX11)
        track_masks(flow, issue, true);
    if (issue->classes & LEAVES && features & GFX11_UP)
        state->maybe_read = ~(Bits)0;
}
