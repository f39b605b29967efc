// Nothing in the code says which instruction stands for which of the IR. So each demand gets a
// range of candidates, from their kind, their order and their cache policy. It is met if all of
// them meet it, broken if none does, and otherwise in doubt.
#include "core/gcn/timing/order.h"

#include "core/gcn/isa/target.h"

#include <string.h>

enum { ALL_CACHES = CACHE_WORKGROUP | CACHE_AGENT | CACHE_SYSTEM };

// A way from an acquire to where something is found lacking.
typedef struct {
    uint8_t needs;  // those that are not met
    uint8_t queues; // on which it is still pending
    uint32_t instruction;
    IndexVec blocks;
} Lapse;

typedef struct {
    bool is_done;
    uint8_t laps; // the queues on which it is still pending when a loop comes back to it
    VEC(Lapse) lapses;
} Walk;

typedef struct {
    uint32_t instruction, block; // NO_NODE and 0 for the entry
    IndexVec nodes;
    Walk own, earlier; // as an acquire: of its own operation, and of those pending before it
    Walk overtaking;   // as a volatile access
} Candidate;

typedef struct {
    const Flow *flow;
    const Demands *demands;
    VEC(Candidate) candidates; // in reverse postorder
} Matcher;

static const Issue *issue_of(const Matcher *matcher, const Candidate *candidate) {
    static const Issue entry = {.events = EVENT_ENTRY,
                                .counters = COUNTER_LOAD | COUNTER_STORE | COUNTER_LDS};
    return candidate->instruction == NO_NODE ? &entry
                                             : &matcher->flow->issues->at[candidate->instruction];
}

static void find_candidates(Matcher *matcher) {
    const Flow *flow = matcher->flow;
    const MachineFunction *function = flow->issues->function;
    g_autofree IndexVec *nodes = g_new0(IndexVec, function->blocks.count);
    for (uint32_t node = 0; node < flow->paths->nodes.count; node++)
        VEC_PUSH(nodes[flow->paths->nodes.at[node].block], node);
    VEC_EACH (index, function->order) {
        const CodeBlock *block = &function->blocks.at[*index];
        for (uint32_t i = block->first; i < block->end + !*index; i++) {
            if (*index && !flow->issues->at[i].events)
                continue;
            Candidate candidate = {*index ? i : NO_NODE, .block = *index};
            VEC_EACH (node, nodes[*index])
                VEC_PUSH(candidate.nodes, *node);
            VEC_PUSH(matcher->candidates, candidate);
        }
        VEC_FREE(nodes[*index]);
    }
}

// A place on a way from an acquire.
typedef struct {
    uint32_t node, from, previous; // `from` is an instruction; `previous` the visit before
    uint8_t queues, invalidated;
    uint8_t age; // operations since, which matter only while nothing else was pending
} Visit;

typedef VEC(Visit) Visits;

static unsigned needs_of_queues(unsigned queues) {
    return (queues & COUNTER_LDS ? NEED_LDS_DONE : 0) |
           (queues & ~COUNTER_LDS ? NEED_GLOBAL_DONE : 0);
}

static void note_lapse(const Matcher *matcher, Walk *walk, const Visits *visits, uint32_t index,
                       Lapse lapse) {
    VEC_EACH (known, walk->lapses)
        lapse.needs &= ~known->needs;
    if (!lapse.needs)
        return;
    uint32_t length = 0;
    for (uint32_t at = index; at != NO_NODE; at = visits->at[at].previous)
        length++;
    for (uint32_t at = index; at != NO_NODE; at = visits->at[at].previous)
        *index_entry(&lapse.blocks, --length) =
            matcher->flow->paths->nodes.at[visits->at[at].node].block;
    VEC_PUSH(walk->lapses, lapse);
}

// Returns whether the way goes on past the node.
static bool walk_node(const Matcher *matcher, const Candidate *candidate, Walk *walk,
                      const Visits *visits, uint32_t index, Visit *visit) {
    const Flow *flow = matcher->flow;
    const PathNode *node = &flow->paths->nodes.at[visit->node];
    const CodeBlock *block = &flow->issues->function->blocks.at[node->block];
    bool has_layers = !(flow->issues->setup.features & (HAS_CDNA3 | GFX12));
    bool counts = walk != &candidate->earlier && !issue_of(matcher, candidate)->is_unordered;
    for (uint32_t i = MAX(visit->from, block->first); i < block->end; i++) {
        const Issue *issue = &flow->issues->at[i];
        if (i == candidate->instruction) {
            walk->laps |= visit->queues;
            return false;
        }
        if (!issue->states ||
            (issue->is_masked && path_is_idle(flow->paths, node, i - block->first)))
            continue;
        for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
            visit->queues &=
                ~((issue->waits[queue] <= (queue < QUEUE_LDS ? visit->age : 0)) << queue);
        // The accesses of LDS are in order among themselves. A callee waits for all but stores.
        unsigned passed = issue->events & EVENT_CALL            ? visit->queues & COUNTER_STORE
                          : issue->spaces == IN_LDS             ? visit->queues & ~COUNTER_LDS
                          : issue->events || issue->invalidates ? visit->queues
                                                                : 0;
        unsigned needs = needs_of_queues(passed);
        // A refill of the first cache from a stale second one would undo its invalidation.
        if (has_layers && issue->invalidates && !(issue->invalidates & CACHE_WORKGROUP))
            visit->invalidated &= ~(issue->invalidates - 1);
        visit->invalidated |= issue->invalidates;
        bool reads = issue->events & (EVENT_SIGNAL | EVENT_CALL | EVENT_RETURN) ||
                     (issue->events & (EVENT_LOAD | EVENT_UPDATE) && issue->spaces & IN_GLOBAL);
        if (reads)
            needs |= NEED_CACHES & ~(visit->invalidated << NEED_CACHE_SHIFT);
        note_lapse(matcher, walk, visits, index, (Lapse){needs, passed, .instruction = i});
        bool is_settled =
            !visit->queues && (walk != &candidate->own || visit->invalidated == ALL_CACHES);
        if (reads || is_settled || (walk == &candidate->overtaking && needs & NEED_GLOBAL_DONE))
            return false;
        unsigned aged = visit->queues & ~COUNTER_LDS;
        if (counts && aged && !(aged & ~issue->follows) && visit->age < 3)
            visit->age++;
    }
    return true;
}

static unsigned pending_queues(const Matcher *matcher, const Candidate *candidate, bool is_own) {
    const Issue *issue = issue_of(matcher, candidate);
    if (issue->events & EVENT_CALL)
        return is_own && matcher->flow->issues->setup.features & GFX10_UP ? COUNTER_STORE : 0;
    if (is_own || candidate->instruction == NO_NODE)
        return is_own ? issue->counters & ~COUNTER_SCALAR : 0;
    unsigned queues = 0;
    VEC_EACH (item, matcher->flow->unfinished[candidate->instruction])
        queues |= item->need & NEED_ALL_DONE ? 1U << item->queue : 0;
    return queues & (COUNTER_LOAD | COUNTER_STORE | COUNTER_LDS);
}

// `walk` is one of the candidate's.
static const Walk *walked(const Matcher *matcher, const Candidate *candidate, Walk *walk) {
    const Flow *flow = matcher->flow;
    if (walk->is_done)
        return walk;
    Visits visits = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    unsigned queues = pending_queues(matcher, candidate, walk != &candidate->earlier);
    walk->is_done = true;
    VEC_EACH (node, candidate->nodes)
        VEC_PUSH(visits, (Visit){*node, candidate->instruction + 1, NO_NODE, .queues = queues});
    for (uint32_t index = 0; index < visits.count; index++) {
        Visit visit = visits.at[index];
        if (!walk_node(matcher, candidate, walk, &visits, index, &visit))
            continue;
        for (unsigned i = 0; i < 2; i++) {
            uint32_t next = flow->paths->nodes.at[visit.node].successors[i];
            gsize key = (gsize)next << 24 | visit.queues << 16 | visit.invalidated << 8 | visit.age;
            if (next != NO_NODE && g_hash_table_add(seen, GSIZE_TO_POINTER(key)))
                VEC_PUSH(visits,
                         (Visit){next, 0, index, visit.queues, visit.invalidated, visit.age});
        }
    }
    VEC_FREE(visits);
    return walk;
}

// The IR's accesses of private memory, which llc may move into LDS, and spills, may lie between a
// fence and its event.
static bool may_be_scratch(const Matcher *matcher, uint32_t instruction) {
    const Issues *issues = matcher->flow->issues;
    const Settings *settings = &issues->function->descriptor.settings;
    uint64_t least_lds = matcher->demands->lds_with_alloca;
    if (instruction != NO_NODE && issues->at[instruction].spaces == IN_LDS)
        return least_lds && (uint64_t)settings->lds_bytes >= least_lds;
    bool has_scratch =
        issues->setup.is_called || settings->scratch_bytes || settings->has_dynamic_stack > 0;
    return has_scratch && !(issues->setup.features & ARCHITECTED_SCRATCH) &&
           instruction != NO_NODE && issues->at[instruction].spaces &&
           g_str_has_prefix(issues->function->instructions.at[instruction].opcode->name, "buffer_");
}

typedef enum { MET, IN_DOUBT, BROKEN } Outcome;

static Outcome judge(const Matcher *matcher, Outcome so_far, bool reports, bool may_blame,
                     Violation violation) {
    Outcome outcome = violation.is_doubt ? IN_DOUBT : BROKEN;
    violation.is_doubt |= !may_blame;
    if (reports)
        violations_add(matcher->flow->violations, violation);
    else
        VEC_FREE(violation.blocks);
    return MAX(so_far, outcome);
}

static Outcome judge_release(const Matcher *matcher, const Demand *demand,
                             const Candidate *candidate, bool reports, bool may_blame) {
    const Flow *flow = matcher->flow;
    unsigned always = demand->release.always;
    Outcome outcome = MET;
    if (candidate->instruction == NO_NODE)
        return MET;
    // The loop's own load and its earlier trips come after the fence.
    bool is_loop = demand->may_expand && issue_of(matcher, candidate)->is_cmpswap;
    if (is_loop)
        always = demand->own_release;
    // No read lies between the fence and the event.
    bool is_at_fence = matcher->demands->reader_count > !!(demand->event & EVENT_READS) &&
                       (demand->own_release || (always & NEED_ALL_DONE) == NEED_ALL_DONE);
    if (matcher->demands->has_invariant_loads)
        always &= ~NEED_LOADS_DONE;
    VEC_EACH (item, flow->unfinished[candidate->instruction]) {
        bool is_dirty = item->need & NEED_CACHES;
        bool is_acquired = is_dirty && item->queue == DIRT_ACQUIRED;
        // A callee waits for all but the stores that are counted apart.
        bool is_left = demand->event == EVENT_CALL && !is_dirty &&
                       !(item->queue == QUEUE_STORE && flow->issues->setup.features & GFX10_UP);
        if (!(item->need & demand->release.maybe) || is_left || (is_acquired && !is_at_fence))
            continue;
        Violation violation =
            violation_new(&timing_rules[is_dirty ? RULE_WRITE_BACK : RULE_RELEASE], item->origin,
                          candidate->instruction);
        unsigned sure = may_be_scratch(matcher, item->origin) ? demand->own_release : ALL_NEEDS;
        violation.is_doubt = is_acquired || !(item->need & always & sure);
        violation.demanded_by = demand->release.by;
        violation.caches = item->need >> NEED_CACHE_SHIFT;
        violation.waits[is_dirty ? QUEUE_STORE : item->queue] = is_dirty ? 0 : item->age;
        if (reports)
            violation.blocks = flow_path(flow, item->trail, candidate->block);
        outcome = judge(matcher, outcome, reports, may_blame, violation);
    }
    return outcome;
}

static Violation violation_of(RuleId rule, const Candidate *candidate, const Lapse *lapse,
                              unsigned needs) {
    Violation violation =
        violation_new(&timing_rules[rule], candidate->instruction, lapse->instruction);
    violation.caches = needs >> NEED_CACHE_SHIFT;
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
        if (needs & needs_of_queues(lapse->queues & 1 << queue))
            violation.waits[queue] = 0;
    VEC_EACH (block, lapse->blocks)
        VEC_PUSH(violation.blocks, *block);
    return violation;
}

// llc may move a load of memory that never changes between an event and its fence. Returns the
// needs that the code of such a fence may yet meet after the instruction.
static unsigned needs_met_later(const Matcher *matcher, uint32_t instruction) {
    const Issues *issues = matcher->flow->issues;
    const Issue *at = &issues->at[instruction];
    if (!matcher->demands->has_invariant_loads || at->events != EVENT_LOAD ||
        !(at->spaces & IN_GLOBAL))
        return 0;
    unsigned needs = NEED_ALL_DONE;
    for (; at < issues->at + issues->function->instructions.count &&
           !(at->events & ~(EVENT_LOAD | EVENT_STORE));
         at++)
        needs |= at->invalidates << NEED_CACHE_SHIFT;
    return needs;
}

static Outcome judge_acquire(const Matcher *matcher, const Demand *demand, Candidate *candidate,
                             bool reports, bool may_blame) {
    Outcome outcome = MET;
    // In an outer loop, the next trip's own load comes before the fence.
    bool is_loop = demand->may_expand && issue_of(matcher, candidate)->is_cmpswap;
    unsigned always = is_loop ? demand->own_acquire : demand->acquire.always;
    // What is pending before it may be an atomic that the fence pairs with too, or a plain access.
    bool has_earlier =
        demand->ends_reads && matcher->demands->reader_count > !!(demand->event & EVENT_READS);
    for (unsigned is_earlier = 0; demand->acquire.maybe && is_earlier <= has_earlier;
         is_earlier++) {
        const Walk *walk =
            walked(matcher, candidate, is_earlier ? &candidate->earlier : &candidate->own);
        VEC_EACH (lapse, walk->lapses) {
            unsigned needs = lapse->needs & demand->acquire.maybe & ~(is_earlier ? NEED_CACHES : 0);
            if (!needs)
                continue;
            Violation violation = violation_of(needs & NEED_CACHES ? RULE_INVALIDATE : RULE_ACQUIRE,
                                               candidate, lapse, needs);
            // The invalidation may be that of another acquire, which leaves LDS out.
            bool may_be_other = needs == NEED_LDS_DONE && matcher->demands->has_global_acquire &&
                                matcher->flow->issues->at[lapse->instruction].invalidates;
            unsigned sure = demand->own_acquire;
            if (!may_be_scratch(matcher, lapse->instruction))
                sure |= ~needs_met_later(matcher, lapse->instruction);
            violation.is_doubt = is_earlier || may_be_other || !(needs & always & sure);
            violation.demanded_by = demand->acquire.by;
            outcome = judge(matcher, outcome, reports, may_blame, violation);
        }
    }
    return outcome;
}

// A volatile access must be done before the next one. Any access may be that, unless the IR has no
// other.
static Outcome judge_volatile(const Matcher *matcher, LLVMValueRef access, Candidate *candidate,
                              bool may_meet_other, bool reports, bool may_blame) {
    const Walk *walk = walked(matcher, candidate, &candidate->overtaking);
    Lapse lap = {NEED_GLOBAL_DONE, walk->laps, .instruction = candidate->instruction};
    const Lapse *found = walk->laps & ~COUNTER_LDS ? &lap : NULL;
    VEC_EACH (lapse, walk->lapses)
        found = may_meet_other && lapse->needs & NEED_GLOBAL_DONE ? lapse : found;
    if (!found)
        return MET;
    Violation violation = violation_of(RULE_VOLATILE_WAIT, candidate, found, NEED_GLOBAL_DONE);
    const Issues *issues = matcher->flow->issues;
    violation.is_doubt = found == &lap || matcher->demands->has_other_accesses ||
                         matcher->demands->has_invariant_loads || issues->setup.shares_buffers ||
                         issues->at[found->instruction].spaces != IN_GLOBAL;
    violation.demanded_by = access;
    return judge(matcher, MET, reports, may_blame, violation);
}

static bool has_other_volatile(const Demands *demands) {
    return demands->volatile_count > 1 || demands->has_calls;
}

// Without `may_blame`, all that it reports is in doubt.
static Outcome judge_candidate(const Matcher *matcher, const Demand *demand, Candidate *candidate,
                               bool reports, bool may_blame) {
    Outcome outcome = judge_release(matcher, demand, candidate, reports, may_blame);
    Outcome after = judge_acquire(matcher, demand, candidate, reports, may_blame);
    if (demand->is_volatile) {
        Outcome order = judge_volatile(matcher, demand->instruction, candidate,
                                       has_other_volatile(matcher->demands), reports, may_blame);
        after = MAX(after, order);
    }
    const Issue *issue = issue_of(matcher, candidate);
    if (!(issue->spaces & IN_GLOBAL) || issue->scope_bits >= demand->scope_bits)
        return MAX(outcome, after);
    Violation violation = violation_new(&timing_rules[RULE_SCOPE_BITS], candidate->instruction,
                                        candidate->instruction);
    violation.demanded_by = demand->instruction;
    // On an update of CDNA3, the lower bit asks for the old value.
    bool has_one_bit =
        issue->events == EVENT_UPDATE && matcher->flow->issues->setup.features & HAS_CDNA3;
    violation.scope_bits = demand->scope_bits - has_one_bit;
    VEC_PUSH(violation.blocks, candidate->block);
    return judge(matcher, outcome, reports, may_blame, violation);
}

// The candidates for demands that are alike and need the same cache policy.
typedef struct {
    IndexVec all;
    IndexVec marked;  // the positions in `all` of those with that policy
    uint32_t total;   // how many such accesses the IR has
    uint32_t guessed; // of those, the idle updates that may have taken the other form
    // Instructions of that width with the policy, less those that the IR may account for.
    int64_t spare_marks;
    bool has_rivals; // other accesses of the IR may become such instructions
    bool has_losses; // the code does less of the kind than the IR, so llc may have found some dead
    bool has_gains;  // it does more, so llc may have copied some
    // Those from `met_first` to `met_end` meet `met`. Ranges slide, so each is judged about once.
    const Demand *met;
    bool met_are_marked;
    uint32_t met_first, met_end;
} Pool;

static bool share_memory(unsigned spaces, unsigned others) {
    return spaces & others || spaces == others;
}

static bool is_like(const Issue *issue, const Demand *kind) {
    return issue->events & kind->event && (!kind->bytes || issue->bytes == kind->bytes) &&
           share_memory(issue->spaces, kind->spaces) && !issue->fills_lds;
}

// The spaces of the instructions that stand for the kind, or 0 for any. llc may find out where a
// generic pointer points, and a flat instruction can do a global access.
static unsigned spaces_for(const Matcher *matcher, const Demand *kind) {
    enum { IN_BOTH = IN_GLOBAL | IN_LDS };
    uint32_t flat = 0, generic = 0;
    bool has_others = false;
    VEC_EACH (candidate, matcher->candidates)
        flat += is_like(issue_of(matcher, candidate), kind) &&
                issue_of(matcher, candidate)->spaces == IN_BOTH;
    VEC_EACH (demand, matcher->demands->at) {
        bool is_generic = demand->event & kind->event && demand->spaces == IN_BOTH;
        generic += is_generic;
        has_others |= is_generic && !demands_are_alike(demand, kind);
    }
    if (kind->spaces == IN_BOTH)
        return flat >= generic && !has_others ? IN_BOTH : 0;
    return kind->spaces == IN_GLOBAL && !generic ? 0 : kind->spaces;
}

// Merging accesses changes their number, but not their bytes.
static int64_t add_candidates(const Matcher *matcher, const Demand *kind, unsigned spaces,
                              Pool *pool) {
    int64_t amount = 0;
    VEC_EACH (candidate, matcher->candidates) {
        const Issue *issue = issue_of(matcher, candidate);
        if (issue->events & kind->event && share_memory(issue->spaces, kind->spaces))
            amount += kind->bytes ? issue->bytes * (1 + issue->has_two_addresses) : 1;
        if (!is_like(issue, kind))
            continue;
        bool is_marked = issue->spaces == IN_LDS ? !spaces : issue->scope_bits >= kind->scope_bits;
        pool->spare_marks += is_marked;
        if (spaces && issue->spaces != spaces)
            continue;
        if (is_marked)
            VEC_PUSH(pool->marked, pool->all.count);
        VEC_PUSH(pool->all, candidate - matcher->candidates.at);
    }
    return amount;
}

// The most instructions like those of the kind, and with its cache policy, that an access becomes.
static uint32_t marks_of(const Demand *demand, const Demand *kind, unsigned spaces) {
    if (demand->spaces == IN_LDS ? spaces
                                 : demand->scope_bits < kind->scope_bits && !demand->has_policy)
        return 0;
    if (!demand->is_plain || !kind->bytes)
        return demand->bytes == kind->bytes || demand->event == EVENT_ACCESS;
    return MAX(1, demand->bytes / kind->bytes);
}

// Without one, no update has become a loop.
static bool has_spare_cmpswap(const Matcher *matcher) {
    int64_t spare = 0;
    VEC_EACH (candidate, matcher->candidates)
        spare += issue_of(matcher, candidate)->is_cmpswap;
    VEC_EACH (demand, matcher->demands->at)
        spare -= !!LLVMIsAAtomicCmpXchgInst(demand->instruction);
    return spare > 0;
}

static Pool *pool_new(const Matcher *matcher, const Demand *kind) {
    Pool *pool = g_new0(Pool, 1);
    unsigned spaces = spaces_for(matcher, kind);
    int64_t amount = add_candidates(matcher, kind, spaces, pool);
    bool is_measured = kind->event != EVENT_LOAD || !matcher->demands->has_invariant_loads;
    pool->has_rivals = !is_measured;
    bool may_loop = has_spare_cmpswap(matcher);
    VEC_EACH (demand, matcher->demands->at) {
        bool is_alike = demands_are_alike(demand, kind);
        // A loop of compare-and-swap starts with a load.
        bool loads_first = demand->may_expand && kind->event == EVENT_LOAD;
        pool->total += is_alike;
        pool->guessed += is_alike && demand->is_idle && matcher->demands->guesses_idle;
        if ((!(demand->event & kind->event) && !loads_first) ||
            !share_memory(demand->spaces, kind->spaces))
            continue;
        pool->spare_marks -= loads_first ? 0 : marks_of(demand, kind, spaces);
        // Whatever is wider may be split, and whatever is narrower merged.
        pool->has_rivals |= !is_alike;
        is_measured &= demand->event != EVENT_ACCESS;
        amount -= !kind->bytes ? 1 : loads_first ? may_loop * kind->bytes : demand->bytes;
    }
    pool->has_losses = amount < 0;
    pool->has_gains = is_measured && amount >= MAX(kind->bytes, 1);
    pool->spare_marks -= pool->has_gains ? amount / MAX(kind->bytes, 1) : 0;
    return pool;
}

static void pool_free(void *pointer) {
    Pool *pool = pointer;
    VEC_FREE(pool->all);
    VEC_FREE(pool->marked);
    g_free(pool);
}

// Sets the positions in the pool between which the demand's instruction lies. False if there are
// too few for it to have one.
static bool find_range(const Demand *demand, const Pool *pool, uint32_t *first, uint32_t *end) {
    uint32_t count = pool->all.count, before = demand->before - MIN(demand->before, pool->guessed);
    uint32_t after = pool->has_losses ? 0 : demand->after - MIN(demand->after, pool->guessed);
    *first = 0;
    *end = count;
    if (count <= before + after)
        return false;
    bool is_known = !pool->has_rivals && !pool->guessed;
    bool is_whole = count == pool->total && is_known && !pool->has_losses;
    *first = is_whole ? demand->all_before : before;
    *end = count - (is_whole ? demand->all_after : after);
    // However llc has merged the others, none has changed sides.
    bool is_last = demand->all_before + 1 == pool->total,
         is_first = demand->all_after + 1 == pool->total;
    if (is_known && !pool->has_gains && is_last != is_first && !is_whole) {
        *first = is_last ? *end - 1 : *first;
        *end = *first + 1;
    }
    return true;
}

static uint32_t count_below(const IndexVec *sorted, uint32_t limit) {
    uint32_t low = 0, high = sorted->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sorted->at[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool ask_the_same(const Demand *a, const Demand *b) {
    return a->release.always == b->release.always && a->release.maybe == b->release.maybe &&
           a->acquire.maybe == b->acquire.maybe && a->own_release == b->own_release &&
           a->may_expand == b->may_expand && a->is_volatile == b->is_volatile &&
           a->ends_reads == b->ends_reads;
}

// Of several candidates that all break a release, the one after its write-back is the likeliest.
static bool is_written_back(const Matcher *matcher, const Demand *demand,
                            const Candidate *candidate) {
    unsigned caches = demand->release.always & NEED_CACHES;
    if (!caches || candidate->instruction == NO_NODE)
        return false;
    VEC_EACH (item, matcher->flow->unfinished[candidate->instruction])
        if (item->need & caches && item->queue == DIRT_OWN)
            return false;
    return true;
}

static void check_demand(const Matcher *matcher, const Demand *demand, Pool *pool) {
    uint32_t first, end;
    bool is_certain = find_range(demand, pool, &first, &end);
    bool is_guessed = demand->is_idle && matcher->demands->guesses_idle;
    // The code has both a load and an update to spare, and either may be its instruction.
    is_certain &= !is_guessed || demand->event != EVENT_LOAD;
    // Where llc merges two barriers or calls, one instruction stands for both.
    if (!is_certain && (demand->event & EVENT_ACCESS || !pool->all.count)) {
        Violation violation = violation_new(&timing_rules[RULE_UNMATCHED], NO_NODE, NO_NODE);
        violation.demanded_by = demand->instruction;
        violations_add(matcher->flow->violations, violation);
    }
    // If the cache policy is on as many as need it, those are the ones.
    bool marks_tell = demand->scope_bits && pool->spare_marks >= 0;
    uint32_t low = count_below(&pool->marked, first), high = count_below(&pool->marked, end);
    // If they all lie elsewhere, llc may have moved a plain access past this one.
    is_certain &= !marks_tell || low < high;
    marks_tell &= low < high;
    is_certain &= marks_tell || !demand->is_avoidable || !pool->has_losses;
    is_certain &= !is_guessed;
    first = marks_tell ? low : first;
    end = marks_tell ? high : end;
    if (!pool->met || !ask_the_same(pool->met, demand) || pool->met_are_marked != marks_tell ||
        first < pool->met_first || first > pool->met_end)
        pool->met_first = pool->met_end = first;
    pool->met = demand;
    pool->met_are_marked = marks_tell;
    Outcome best = pool->met_end > first ? MET : BROKEN, worst = MET;
    Candidate *suspect = NULL;
    for (uint32_t i = pool->met_end; i < end; i++) {
        Candidate *candidate =
            &matcher->candidates.at[pool->all.at[marks_tell ? pool->marked.at[i] : i]];
        Outcome outcome = judge_candidate(matcher, demand, candidate, false, false);
        if (outcome > worst || (outcome == BROKEN && is_written_back(matcher, demand, candidate)))
            suspect = candidate;
        best = MIN(best, outcome);
        worst = MAX(worst, outcome);
        pool->met_end += worst == MET;
        if (best != worst)
            break;
    }
    if (suspect)
        judge_candidate(matcher, demand, suspect, true, best == BROKEN && is_certain);
}

// A volatile access that llc may split has no one candidate, so it counts by its bytes.
static void check_wide(const Matcher *matcher, bool stores) {
    const AccessCounts *counts = &matcher->demands->counts[stores];
    if (!counts->wide.bytes)
        return;
    uint64_t awaited = 0;
    Candidate *suspect = NULL;
    VEC_EACH (candidate, matcher->candidates) {
        const Issue *issue = issue_of(matcher, candidate);
        if (issue->events != (stores ? EVENT_STORE : EVENT_LOAD) || !(issue->spaces & IN_GLOBAL))
            continue;
        if (judge_volatile(matcher, NULL, candidate, true, false, false) == MET)
            awaited += issue->bytes ? issue->bytes : 1;
        else if (!suspect)
            suspect = candidate;
    }
    if (suspect && awaited < counts->volatiles.bytes && has_other_volatile(matcher->demands))
        judge_volatile(matcher, counts->wide.by, suspect, true, true, false);
}

static void walk_clear(Walk *walk) {
    VEC_EACH (lapse, walk->lapses)
        VEC_FREE(lapse->blocks);
    VEC_FREE(walk->lapses);
}

void order_check(const Flow *flow, const Demands *demands) {
    Matcher matcher = {flow, .demands = demands};
    g_autoptr(GHashTable) pools = g_hash_table_new_full(NULL, NULL, NULL, pool_free);
    find_candidates(&matcher);
    VEC_EACH (demand, demands->at) {
        if (demand->is_plain || (!demand->release.maybe && !demand->acquire.maybe &&
                                 !demand->scope_bits && !demand->is_volatile))
            continue;
        void *key = GUINT_TO_POINTER((unsigned)demand->event << 24 | demand->spaces << 16 |
                                     demand->bytes << 8 | demand->scope_bits);
        if (!g_hash_table_contains(pools, key))
            g_hash_table_insert(pools, key, pool_new(&matcher, demand));
        check_demand(&matcher, demand, g_hash_table_lookup(pools, key));
    }
    check_wide(&matcher, false);
    check_wide(&matcher, true);
    VEC_EACH (candidate, matcher.candidates) {
        walk_clear(&candidate->own);
        walk_clear(&candidate->earlier);
        walk_clear(&candidate->overtaking);
        VEC_FREE(candidate->nodes);
    }
    VEC_FREE(matcher.candidates);
}
