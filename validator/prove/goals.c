#include "validator/prove/goals.h"

#include "validator/term/likeness.h"

enum { MOST_TRACE_PAIRS = 100000 };

Goals goals_begin(Encoder *encoder) {
    TermGraph *graph = encoder->graph;
    Goals goals = {.encoder = encoder, .traces = g_hash_table_new(NULL, NULL)};
    goals.anywhere.address =
        term_fresh(graph, (Function){.kind = FUNCTION_FRESH, .type.width = 64});
    goals.anywhere.object =
        encoder->options.against_machine
            ? term_constant(graph, OBJECT_WIDTH, OBJECT_OF_MACHINE)
            : term_fresh(graph, (Function){.kind = FUNCTION_FRESH, .type.width = OBJECT_WIDTH});
    return goals;
}

void goals_clear(Goals *goals) {
    VEC_FREE(goals->list);
    g_clear_pointer(&goals->traces, g_hash_table_unref);
}

static void add(Goals *goals, Goal goal) {
    if (goal.guard != BDD_FALSE && goal.claim != TERM_TRUE && goal.shortcut != TERM_TRUE)
        VEC_PUSH(goals->list, goal);
}

void goals_add(Goals *goals, Bdd guard, Term claim, const char *what) {
    add(goals, (Goal){guard, claim, NO_TERM, what});
}

// Where the sides' path conditions have little in common this is left to Z3, which is told too.
static Bdd within_bounds(Encoder *encoder, Bdd guard) {
    enum { WORK = 5000 };
    BddAttempt attempt = bdd_begin_attempt(encoder->bdds, WORK);
    Bdd within =
        bdd_without(encoder->bdds, bdd_without(encoder->bdds, guard, encoder->source.exceeded),
                    encoder->target.exceeded);
    return bdd_end_attempt(encoder->bdds, attempt) ? within : guard;
}

void goals_add_same_paths(Goals *goals, Bdd source, Bdd target, const char *what) {
    Encoder *encoder = goals->encoder;
    if (within_bounds(encoder, source) == within_bounds(encoder, target))
        return;
    goals_add(
        goals, within_bounds(encoder, BDD_TRUE),
        term_eq(encoder->graph, bdd_term(encoder->bdds, source), bdd_term(encoder->bdds, target)),
        what);
}

static Term has_id(TermGraph *graph, Term object, unsigned id) {
    return term_with(graph, OP_EQ, object, id);
}

static Term provenance_refines(TermGraph *graph, TermScalar source, TermScalar target) {
    Term is_null = term_and(graph, has_id(graph, target.object, OBJECT_NONE),
                            term_with(graph, OP_EQ, target.value, 0));
    Term is_wider = term_or(graph, has_id(graph, source.object, OBJECT_NONE),
                            has_id(graph, target.object, OBJECT_WILD));
    return term_or(graph, term_eq(graph, source.object, target.object),
                   term_or(graph, is_wider, is_null));
}

Term scalar_refines(TermGraph *graph, TermScalar source, TermScalar target) {
    Term same = term_eq(graph, source.value, target.value);
    if (source.object && target.object)
        same = term_and(graph, same, provenance_refines(graph, source, target));
    return term_or(graph, source.poison, term_and(graph, term_not(graph, target.poison), same));
}

static Term byte_refines(TermMemory *memory, MemoryPlanes source, MemoryPlanes target,
                         Location at) {
    TermGraph *graph = memory->graph;
    Term before[PLANE_COUNT], after[PLANE_COUNT];
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++) {
        WaveAccess access = {.plane = plane, .bytes = 1, .any_space = true};
        before[plane] = memory_read(memory, source.planes[plane], access, at);
        after[plane] = memory_read(memory, target.planes[plane], access, at);
    }
    Term same = term_eq(graph, before[PLANE_DATA], after[PLANE_DATA]);
    if (!memory->checks_bounds)
        return term_or(graph, same, term_or(graph, before[PLANE_POISON], before[PLANE_UNDEF]));
    // As in the executor: bytes copied as integers lose no provenance that is compared.
    Term is_loose = term_or(graph, has_id(graph, before[PLANE_PROVENANCE], OBJECT_WILD),
                            has_id(graph, after[PLANE_PROVENANCE], OBJECT_WILD));
    is_loose = term_or(graph, is_loose, has_id(graph, before[PLANE_PROVENANCE], OBJECT_NONE));
    same =
        term_and(graph, same,
                 term_or(graph, term_eq(graph, before[PLANE_PROVENANCE], after[PLANE_PROVENANCE]),
                         is_loose));
    same = term_or(graph, before[PLANE_UNDEF],
                   term_and(graph, term_not(graph, after[PLANE_UNDEF]), same));
    return term_or(graph, before[PLANE_POISON],
                   term_and(graph, term_not(graph, after[PLANE_POISON]), same));
}

static Term built_alike(Goals *goals, MemoryPlanes source, MemoryPlanes target) {
    TermGraph *graph = goals->encoder->graph;
    WavePlane end = goals->encoder->options.against_machine ? PLANE_DATA + 1 : PLANE_COUNT;
    Term alike = TERM_TRUE;
    for (WavePlane plane = 0; plane < end; plane++) {
        Relation relation = plane == PLANE_POISON ? RELATION_COVERS : RELATION_SAME;
        alike =
            term_and(graph, alike,
                     term_likeness(graph, source.planes[plane], target.planes[plane], relation));
    }
    return alike;
}

static Term memory_refines(Goals *goals, MemoryPlanes source, MemoryPlanes target, Term visible) {
    TermMemory *memory = goals->encoder->memory;
    return term_implies(memory->graph, visible,
                        byte_refines(memory, source, target, goals->anywhere));
}

void goals_add_memory(Goals *goals, Bdd guard, MemoryPlanes source, MemoryPlanes target,
                      unsigned end_object, const char *what) {
    TermGraph *graph = goals->encoder->graph;
    Term alike = guard == BDD_FALSE ? TERM_TRUE : built_alike(goals, source, target);
    if (alike == TERM_TRUE)
        return;
    Term visible = term_with(graph, OP_ULT, goals->anywhere.object, end_object);
    Term claim = term_or(graph, alike, memory_refines(goals, source, target, visible));
    add(goals, (Goal){guard, claim, alike, what});
}

static TermScalar argument_of(const TermGraph *graph, Term event, unsigned first) {
    return (TermScalar){term_operand(graph, event, first + PART_VALUE),
                        term_operand(graph, event, first + PART_POISON),
                        term_operand(graph, event, first + PART_OBJECT)};
}

static MemoryPlanes memory_of(const TermGraph *graph, Term event) {
    MemoryPlanes memory;
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        memory.planes[plane] = term_operand(graph, event, EVENT_FIRST_PLANE + plane);
    return memory;
}

typedef struct {
    Goals *goals;
    bool by_likeness; // of memories only, which suffices and is simpler
} TraceComparison;

static Term seen_memory_refines(const TraceComparison *comparison, Term source, Term target) {
    Goals *goals = comparison->goals;
    TermGraph *graph = goals->encoder->graph;
    EventShape shape = goals->encoder->shapes.at[term_node(graph, source)->imm];
    EventShape other = goals->encoder->shapes.at[term_node(graph, target)->imm];
    if (shape.reads == REACH_NOTHING)
        return TERM_TRUE;
    // Then the target's event does not record all the memory in question.
    if (other.reads < shape.reads ||
        (other.reads == REACH_ARGUMENTS && other.unread_arguments & ~shape.unread_arguments))
        return TERM_FALSE;
    Term alike = built_alike(goals, memory_of(graph, source), memory_of(graph, target));
    if (comparison->by_likeness || alike == TERM_TRUE)
        return alike;
    TermVec passed = {0};
    for (unsigned at = EVENT_FIRST_ARGUMENT, i = 0; at < term_node(graph, source)->count;
         at += PART_COUNT, i++)
        if (!(i < 64 && shape.unread_arguments >> i & 1))
            VEC_PUSH(passed, argument_of(graph, source, at).object);
    Term visible =
        memory_is_reached(goals->encoder->memory, shape.reads, goals->anywhere.object, &passed);
    VEC_FREE(passed);
    return term_or(
        graph, alike,
        memory_refines(goals, memory_of(graph, source), memory_of(graph, target), visible));
}

static Term trace_refines(void *context, Term source, Term target);

static Term event_refines(TraceComparison *comparison, Term source, Term target) {
    const Encoder *encoder = comparison->goals->encoder;
    TermGraph *graph = encoder->graph;
    TermNode before = *term_node(graph, source), after = *term_node(graph, target);
    if (before.op != TERM_EVENT || after.op != TERM_EVENT || before.count != after.count ||
        encoder->shapes.at[before.imm].callee != encoder->shapes.at[after.imm].callee)
        return TERM_FALSE;
    Term all =
        trace_refines(comparison, term_operand(graph, source, 0), term_operand(graph, target, 0));
    for (unsigned at = EVENT_FIRST_ARGUMENT; at < before.count && all != TERM_FALSE;
         at += PART_COUNT) {
        TermScalar given = argument_of(graph, source, at), passed = argument_of(graph, target, at);
        if (term_width(graph, given.value) != term_width(graph, passed.value))
            return TERM_FALSE;
        all = term_and(graph, all, scalar_refines(graph, given, passed));
    }
    return all == TERM_FALSE
               ? all
               : term_and(graph, all, seen_memory_refines(comparison, source, target));
}

static Term trace_refines(void *context, Term source, Term target) {
    TraceComparison *comparison = context;
    GHashTable *known = comparison->goals->traces;
    Term result = source == target
                      ? TERM_TRUE
                      : GPOINTER_TO_UINT(g_hash_table_lookup(known, term_pair_key(source, target)));
    if (result || g_hash_table_size(known) > MOST_TRACE_PAIRS)
        return result ? result : TERM_FALSE;
    result = term_split_selects(comparison->goals->encoder->graph, source, target, trace_refines,
                                context);
    result = result ? result : event_refines(comparison, source, target);
    g_hash_table_insert(known, term_pair_key(source, target), GUINT_TO_POINTER(result));
    return result;
}

void goals_add_trace(Goals *goals, Bdd guard, Term source, Term target) {
    Term claims[2];
    for (int by_likeness = 0; by_likeness < 2; by_likeness++) {
        g_hash_table_remove_all(goals->traces);
        claims[by_likeness] = trace_refines(&(TraceComparison){goals, by_likeness}, source, target);
    }
    add(goals, (Goal){guard, claims[0], claims[1] == claims[0] ? NO_TERM : claims[1], "the calls"});
}

static void add_never(Goals *goals, const GuardedVec *items, const char *what) {
    Encoder *encoder = goals->encoder;
    VEC_EACH (item, *items)
        goals_add(goals, item->guard, term_not(encoder->graph, item->condition), what);
}

// The target may claim of an address only what the source claims of it.
static void add_alias_claims(Goals *goals) {
    Encoder *encoder = goals->encoder;
    TermGraph *graph = encoder->graph;
    Samples *samples = &encoder->matcher->samples;
    const uint64_t *disjoint = encoder->interface->disjoint_classes;
    uint64_t used[2] = {0};
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    VEC_EACH (access, encoder->target.accesses)
        used[access->stores] |= (uint64_t)1 << access->alias_class;
    VEC_EACH (access, encoder->source.accesses)
        g_hash_table_add(claimed, term_pair_key(access->at.address, access->alias_class));
    VEC_EACH (access, encoder->target.accesses) {
        if (!(disjoint[access->alias_class] & (used[true] | (access->stores ? used[false] : 0))) ||
            g_hash_table_contains(claimed, term_pair_key(access->at.address, access->alias_class)))
            continue;
        Term justified = TERM_FALSE;
        LaneMask here = samples_where(samples, bdd_term(encoder->bdds, access->guard));
        VEC_EACH (other, encoder->source.accesses)
            if (!(disjoint[access->alias_class] & ~disjoint[other->alias_class]) &&
                samples_agree(samples, access->at.address, other->at.address) &
                    (here ? here : UINT64_MAX))
                justified = term_or(graph, justified,
                                    term_eq(graph, access->at.address, other->at.address));
        goals_add(goals, within_bounds(encoder, access->guard), justified,
                  "the target's alias metadata");
    }
}

// Machine code runs the lanes that were not launched too, and they must store nothing.
static void add_no_stores(Goals *goals, Bdd guard, const LaneEnd *end) {
    MemoryPlanes initial;
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        initial.planes[plane] = memory_state(goals->encoder->memory, plane, 0, 0);
    goals_add_memory(goals, within_bounds(goals->encoder, guard), initial, end->memory,
                     OBJECT_FIRST_ESCAPED, "memory");
}

static void add_lane(Goals *goals, unsigned lane) {
    Encoder *encoder = goals->encoder;
    const LaneEnd *source = &encoder->source.ends[lane], *target = &encoder->target.ends[lane];
    Bdd launched =
        bdd_of_term(encoder->bdds, encode_launched(encoder, encoder->options.lanes[lane]));
    goals_add_same_paths(goals, source->returned,
                         bdd_and(encoder->bdds, target->returned, launched), "termination");
    goals_add_trace(goals, within_bounds(encoder, BDD_TRUE), source->trace, target->trace);
    Bdd guard = within_bounds(encoder, source->returned);
    for (uint32_t i = 0; i < source->results.count; i++) {
        TermScalar result = target->results.at[i];
        result.object = encoder->options.against_machine ? NO_TERM : result.object;
        goals_add(goals, guard, scalar_refines(encoder->graph, source->results.at[i], result),
                  "the result");
    }
    goals_add_memory(goals, guard, source->memory, target->memory, OBJECT_FIRST_ESCAPED, "memory");
    add_no_stores(goals, bdd_without(encoder->bdds, target->returned, launched), target);
}

void goals_add_refinement(Goals *goals) {
    Encoder *encoder = goals->encoder;
    add_never(goals, &encoder->target.undefined, "the target's undefined behaviour");
    if (!encoder->options.against_machine)
        add_never(goals, &encoder->target.excluded, "the target's assumptions about its inputs");
    add_never(goals, &encoder->target.unsure, "a case that is not modelled");
    add_never(goals, &encoder->source.unsure, "a case that is not modelled");
    add_alias_claims(goals);
    unsigned lanes = MAX(encoder->options.lane_count, 1);
    for (unsigned lane = 0; lane < lanes; lane++)
        add_lane(goals, lane);
    add_no_stores(goals, encoder->target.ends[lanes].returned, &encoder->target.ends[lanes]);
}
