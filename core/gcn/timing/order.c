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
    uint32_t instruction, block; // NO_NODE and 0 for the entry
    IndexVec nodes;
    bool is_walked;
    VEC(Lapse) lapses;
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

static void note_lapse(const Matcher *matcher, Candidate *candidate, const Visits *visits,
                       uint32_t index, Lapse lapse) {
    VEC_EACH (known, candidate->lapses)
        lapse.needs &= ~known->needs;
    if (!lapse.needs)
        return;
    uint32_t length = 0;
    for (uint32_t at = index; at != NO_NODE; at = visits->at[at].previous)
        length++;
    for (uint32_t at = index; at != NO_NODE; at = visits->at[at].previous)
        *index_entry(&lapse.blocks, --length) =
            matcher->flow->paths->nodes.at[visits->at[at].node].block;
    VEC_PUSH(candidate->lapses, lapse);
}

// Returns whether the way goes on past the node.
static bool walk_node(const Matcher *matcher, Candidate *candidate, const Visits *visits,
                      uint32_t index, Visit *visit) {
    const Flow *flow = matcher->flow;
    const PathNode *node = &flow->paths->nodes.at[visit->node];
    const CodeBlock *block = &flow->issues->function->blocks.at[node->block];
    bool has_layers = flow->issues->setup.features & (GFX10 | GFX11);
    for (uint32_t i = MAX(visit->from, block->first); i < block->end; i++) {
        const Issue *issue = &flow->issues->at[i];
        if (i == candidate->instruction)
            return false;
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
        if (has_layers && issue->invalidates == CACHE_AGENT)
            visit->invalidated &= ~CACHE_WORKGROUP;
        visit->invalidated |= issue->invalidates;
        bool reads = issue->events & (EVENT_SIGNAL | EVENT_CALL | EVENT_RETURN) ||
                     (issue->events & (EVENT_LOAD | EVENT_UPDATE) && issue->spaces & IN_GLOBAL);
        if (reads)
            needs |= NEED_CACHES & ~(visit->invalidated << NEED_CACHE_SHIFT);
        note_lapse(matcher, candidate, visits, index, (Lapse){needs, passed, .instruction = i});
        if (reads || (!visit->queues && visit->invalidated == ALL_CACHES))
            return false;
        if (issue->follows & visit->queues & ~COUNTER_LDS &&
            !issue_of(matcher, candidate)->is_unordered && visit->age < 3)
            visit->age++;
    }
    return true;
}

static void walk(const Matcher *matcher, Candidate *candidate) {
    const Flow *flow = matcher->flow;
    Visits visits = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Issue *issue = issue_of(matcher, candidate);
    unsigned queues = issue->counters & ~COUNTER_SCALAR;
    if (issue->events & EVENT_CALL && flow->issues->setup.features & GFX10_UP)
        queues = COUNTER_STORE;
    candidate->is_walked = true;
    VEC_EACH (node, candidate->nodes)
        VEC_PUSH(visits, (Visit){*node, candidate->instruction + 1, NO_NODE, .queues = queues});
    for (uint32_t index = 0; index < visits.count; index++) {
        Visit visit = visits.at[index];
        if (!walk_node(matcher, candidate, &visits, index, &visit))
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
    if (matcher->demands->has_invariant_loads)
        always &= ~NEED_LOADS_DONE;
    VEC_EACH (item, flow->unfinished[candidate->instruction]) {
        if (!(item->need & demand->release.maybe))
            continue;
        bool is_dirty = item->need & NEED_CACHES;
        Violation violation =
            violation_new(&timing_rules[is_dirty ? RULE_WRITE_BACK : RULE_RELEASE], item->origin,
                          candidate->instruction);
        violation.is_doubt = !(item->need & always);
        violation.demanded_by = demand->release.by;
        violation.caches = item->need >> NEED_CACHE_SHIFT;
        violation.waits[is_dirty ? QUEUE_STORE : item->queue] = is_dirty ? 0 : item->age;
        if (reports)
            violation.blocks = flow_path(flow, item->trail, candidate->block);
        outcome = judge(matcher, outcome, reports, may_blame, violation);
    }
    return outcome;
}

static Outcome judge_acquire(const Matcher *matcher, const Demand *demand, Candidate *candidate,
                             bool reports, bool may_blame) {
    Outcome outcome = MET;
    if (demand->acquire.maybe && !candidate->is_walked)
        walk(matcher, candidate);
    VEC_EACH (lapse, candidate->lapses) {
        unsigned needs = lapse->needs & demand->acquire.maybe;
        if (!needs)
            continue;
        Violation violation =
            violation_new(&timing_rules[needs & NEED_CACHES ? RULE_INVALIDATE : RULE_ACQUIRE],
                          candidate->instruction, lapse->instruction);
        violation.is_doubt = !(needs & demand->acquire.always);
        violation.demanded_by = demand->acquire.by;
        violation.caches = needs >> NEED_CACHE_SHIFT;
        for (unsigned queue = 0; queue < QUEUE_COUNT; queue++)
            if (needs & needs_of_queues(lapse->queues & 1 << queue))
                violation.waits[queue] = 0;
        VEC_EACH (block, lapse->blocks)
            VEC_PUSH(violation.blocks, *block);
        outcome = judge(matcher, outcome, reports, may_blame, violation);
    }
    return outcome;
}

// Without `may_blame`, all that it reports is in doubt.
static Outcome judge_candidate(const Matcher *matcher, const Demand *demand, Candidate *candidate,
                               bool reports, bool may_blame) {
    Outcome outcome = judge_release(matcher, demand, candidate, reports, may_blame);
    Outcome after = judge_acquire(matcher, demand, candidate, reports, may_blame);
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
    IndexVec marked; // the positions in `all` of those with that policy
    // How many such accesses the IR has: in all, and with the policy.
    uint32_t total, marks;
    bool has_rivals; // other accesses of the IR may become such instructions
    bool has_losses; // the code does less of the kind than the IR, so llc may have found some dead
} Pool;

static bool may_stand_for(const Issue *issue, const Demand *demand) {
    bool is_generic = demand->spaces == (IN_GLOBAL | IN_LDS);
    return issue->events & demand->event && (!demand->bytes || issue->bytes == demand->bytes) &&
           (is_generic || issue->spaces == demand->spaces) && !issue->fills_lds;
}

static bool share_memory(unsigned spaces, unsigned others) {
    return spaces & others || spaces == others;
}

// Merging accesses changes their number, but not their bytes.
static int64_t add_candidates(const Matcher *matcher, const Demand *kind, Pool *pool) {
    int64_t amount = 0;
    VEC_EACH (candidate, matcher->candidates) {
        const Issue *issue = issue_of(matcher, candidate);
        if (issue->events & kind->event && share_memory(issue->spaces, kind->spaces))
            amount += kind->bytes ? issue->bytes * (1 + issue->has_two_addresses) : 1;
        if (!may_stand_for(issue, kind))
            continue;
        if (issue->scope_bits >= kind->scope_bits || issue->spaces == IN_LDS)
            VEC_PUSH(pool->marked, pool->all.count);
        VEC_PUSH(pool->all, candidate - matcher->candidates.at);
    }
    return amount;
}

static Pool *pool_new(const Matcher *matcher, const Demand *kind) {
    Pool *pool = g_new0(Pool, 1);
    int64_t amount = add_candidates(matcher, kind, pool);
    VEC_EACH (demand, matcher->demands->at) {
        bool is_alike = demands_are_alike(demand, kind);
        bool is_volatile = demand->is_plain && demand->event != EVENT_ACCESS &&
                           LLVMGetVolatile(demand->instruction);
        // A loop of compare-and-swap starts with a load.
        bool loads_first = demand->may_expand && kind->event == EVENT_LOAD;
        pool->total += is_alike;
        pool->marks += is_alike && (demand->scope_bits >= kind->scope_bits || is_volatile);
        if ((!(demand->event & kind->event) && !loads_first) ||
            !share_memory(demand->spaces, kind->spaces))
            continue;
        // Whatever is wider may be split, and whatever is narrower merged.
        pool->has_rivals |= !is_alike;
        amount -= !kind->bytes ? 1 : loads_first ? kind->bytes : demand->bytes;
    }
    pool->has_rivals |= kind->event == EVENT_LOAD && matcher->demands->has_invariant_loads;
    pool->has_losses = amount < 0;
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
    uint32_t count = pool->all.count, after = pool->has_losses ? 0 : demand->after;
    *first = 0;
    *end = count;
    if (count <= demand->before + after)
        return false;
    bool is_whole = count == pool->total && !pool->has_rivals && !pool->has_losses;
    *first = is_whole ? demand->all_before : demand->before;
    *end = count - (is_whole ? demand->all_after : after);
    // However llc has merged the others, none has changed sides.
    bool is_last = demand->all_before + 1 == pool->total,
         is_first = demand->all_after + 1 == pool->total;
    if (!pool->has_rivals && is_last != is_first && !is_whole) {
        *first = is_last ? *end - 1 : *first;
        *end = *first + 1;
    }
    return true;
}

static void check_demand(const Matcher *matcher, const Demand *demand, const Pool *pool) {
    uint32_t first, end;
    bool is_certain = find_range(demand, pool, &first, &end);
    // If the cache policy is on as many as need it, those are the ones.
    bool marks_tell = demand->scope_bits && pool->marked.count >= pool->marks;
    IndexVec range = {0};
    for (uint32_t i = 0; marks_tell && i < pool->marked.count; i++)
        if (pool->marked.at[i] >= first && pool->marked.at[i] < end)
            VEC_PUSH(range, pool->all.at[pool->marked.at[i]]);
    if (!range.count) {
        is_certain &= !demand->is_avoidable || !pool->has_losses;
        for (uint32_t i = first; i < end; i++)
            VEC_PUSH(range, pool->all.at[i]);
    }
    Outcome best = BROKEN, worst = MET;
    Candidate *suspect = NULL;
    VEC_EACH (index, range) {
        Outcome outcome =
            judge_candidate(matcher, demand, &matcher->candidates.at[*index], false, false);
        suspect = outcome > worst ? &matcher->candidates.at[*index] : suspect;
        best = MIN(best, outcome);
        worst = MAX(worst, outcome);
        if (best != worst)
            break;
    }
    if (suspect)
        judge_candidate(matcher, demand, suspect, true, best == BROKEN && is_certain);
    VEC_FREE(range);
}

void order_check(const Flow *flow, const Demands *demands) {
    Matcher matcher = {flow, .demands = demands};
    g_autoptr(GHashTable) pools = g_hash_table_new_full(NULL, NULL, NULL, pool_free);
    find_candidates(&matcher);
    VEC_EACH (demand, demands->at) {
        if (!demand->release.maybe && !demand->acquire.maybe && !demand->scope_bits)
            continue;
        void *key = GUINT_TO_POINTER((unsigned)demand->event << 24 | demand->spaces << 16 |
                                     demand->bytes << 8 | demand->scope_bits);
        if (!g_hash_table_contains(pools, key))
            g_hash_table_insert(pools, key, pool_new(&matcher, demand));
        check_demand(&matcher, demand, g_hash_table_lookup(pools, key));
    }
    VEC_EACH (candidate, matcher.candidates) {
        VEC_EACH (lapse, candidate->lapses)
            VEC_FREE(lapse->blocks);
        VEC_FREE(candidate->lapses);
        VEC_FREE(candidate->nodes);
    }
    VEC_FREE(matcher.candidates);
}
