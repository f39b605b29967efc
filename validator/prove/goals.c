#include "validator/prove/goals.h"

#include "validator/refute/describe.h"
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
    add(goals, (Goal){guard, claim, .what = what});
}

// Where the sides' path conditions have little in common this is left to Z3, which is told too.
Bdd within_bounds(Encoder *encoder, Bdd guard) {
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
                         MemoryLocation at) {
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
    Term is_loose = has_id(graph, after[PLANE_PROVENANCE], OBJECT_WILD);
    if (!graph->interface->casts_to_pointers)
        is_loose = term_or(graph, is_loose, has_id(graph, before[PLANE_PROVENANCE], OBJECT_WILD));
    is_loose = term_or(graph, is_loose, has_id(graph, before[PLANE_PROVENANCE], OBJECT_NONE));
    same =
        term_and(graph, same,
                 term_or(graph, term_eq(graph, before[PLANE_PROVENANCE], after[PLANE_PROVENANCE]),
                         is_loose));
    same = term_and(graph, same,
                    term_implies(graph, after[PLANE_FROM_UNDEF], before[PLANE_FROM_UNDEF]));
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

static Term is_writable_argument(Encoder *encoder, MemoryLocation at) {
    TermGraph *graph = encoder->graph;
    Term any = TERM_FALSE;
    for (uint32_t index = 0; index < encoder->interface->inputs.count; index++) {
        const WaveInput *input = &encoder->interface->inputs.at[index];
        if (!input->writable || encoder->options.lane_count)
            continue;
        Term start = term_zext(graph, encode_input(encoder, index, PART_VALUE, 0), 64);
        start = term_with(graph, OP_OR, start, wave_aperture(input->type.format));
        Term object = input->object ? term_constant(graph, OBJECT_WIDTH, input->object)
                                    : encode_input(encoder, index, PART_OBJECT, 0);
        Term offset = term_binary(graph, OP_SUB, at.address, start);
        any = term_or(graph, any,
                      term_and(graph, term_eq(graph, at.object, object),
                               term_with(graph, OP_ULT, offset, input->writable)));
    }
    return any;
}

// LangRef, "Memory Model for Concurrent Operations": a store that the source does not make may
// race.
static Term adds_no_store(Goals *goals, MemoryPlanes source, MemoryPlanes target) {
    TermMemory *memory = goals->encoder->memory;
    TermGraph *graph = memory->graph;
    MemoryLocation at = goals->anywhere;
    Term after = memory_is_written(memory, target.planes[PLANE_DATA], at, TERM_FALSE);
    Term before = memory_is_written(memory, source.planes[PLANE_DATA], at,
                                    is_writable_argument(goals->encoder, at));
    return term_implies(graph, term_and(graph, after, memory_is_shared(graph, at)), before);
}

static Term memory_refines(Goals *goals, MemoryPlanes source, MemoryPlanes target, Term visible) {
    TermMemory *memory = goals->encoder->memory;
    Term refines = term_and(memory->graph, byte_refines(memory, source, target, goals->anywhere),
                            adds_no_store(goals, source, target));
    return term_implies(memory->graph, visible, refines);
}

static Term is_seen_by_caller(Goals *goals, bool at_return) {
    TermGraph *graph = goals->encoder->graph;
    Term seen = term_with(graph, OP_ULT, goals->anywhere.object, OBJECT_FIRST_ESCAPED);
    VEC_EACH (named, graph->interface->objects)
        if (at_return ? named->dead_on_return : named->dead_on_unwind)
            seen = term_and(graph, seen,
                            term_not(graph, has_id(graph, goals->anywhere.object, named->id)));
    return seen;
}

void goals_add_memory(Goals *goals, Bdd guard, MemoryPlanes source, MemoryPlanes target,
                      Term visible, const char *what) {
    TermGraph *graph = goals->encoder->graph;
    Term alike = guard == BDD_FALSE ? TERM_TRUE : built_alike(goals, source, target);
    if (alike == TERM_TRUE)
        return;
    Term claim = term_or(graph, alike, memory_refines(goals, source, target, visible));
    add(goals, (Goal){guard, claim, alike, .what = what});
}

void goals_add_no_store(Goals *goals, Bdd guard, MemoryPlanes source, MemoryPlanes target,
                        const char *what) {
    Term alike = guard == BDD_FALSE ? TERM_TRUE : built_alike(goals, source, target);
    if (alike != TERM_TRUE)
        add(goals,
            (Goal){guard,
                   term_or(goals->encoder->graph, alike, adds_no_store(goals, source, target)),
                   alike, .what = what});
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
    add(goals, (Goal){guard, claims[0], claims[1] == claims[0] ? NO_TERM : claims[1],
                      .what = "the calls"});
}

static void add_never(Goals *goals, const Encoding *side, const GuardedVec *items,
                      const char *what) {
    VEC_EACH (item, *items)
        add(goals, (Goal){item->guard, term_not(goals->encoder->graph, item->condition), NO_TERM,
                          what, item->inst, side->program});
}

const char *goal_subject(const Goal *goal) {
    const WaveInst *inst = goal->inst;
    if (!inst)
        return goal->what;
    const WaveProgram *program = goal->program;
    g_autoptr(GString) text = g_string_new(goal->what);
    if (inst->op == OP_CALL) {
        const WaveCall *call = &program->calls.at[inst->imm];
        g_string_printf(text, "%s, which only the %s has here",
                        program->interface->callees.at[call->callee].name,
                        call->promise == PROMISE_MADE ? "target" : "source");
    } else if (inst->op != OP_LOAD && inst->op != OP_STORE) {
        g_string_append_printf(text, " (%s)", program->reasons.at[inst->imm]);
    }
    describe_place(text, program, inst->origin);
    return g_string_chunk_insert(program->interface->strings, text->str);
}

// Machine code runs the lanes that were not launched too, and they must store nothing.
static void add_no_stores(Goals *goals, Bdd guard, const LaneEnd *end) {
    if (guard != BDD_FALSE)
        goals_add_memory(goals, within_bounds(goals->encoder, guard), end->initial, end->memory,
                         is_seen_by_caller(goals, true), "memory");
}

// A caller that catches an exception, or outlives a jump past this frame, sees memory as it was.
static void add_halts(Goals *goals, const LaneEnd *source, const LaneEnd *target) {
    Encoder *encoder = goals->encoder;
    if (source->halted == BDD_FALSE)
        return;
    goals_add_memory(goals, within_bounds(encoder, source->halted_in_sight), source->memory_at_halt,
                     target->memory_at_halt, is_seen_by_caller(goals, false),
                     "memory when a call does not return");
    goals_add(goals, within_bounds(encoder, source->halted),
              term_eq(encoder->graph, source->thrown, target->thrown), "which call throws first");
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
    goals_add_memory(goals, guard, source->memory, target->memory, is_seen_by_caller(goals, true),
                     "memory");
    add_halts(goals, source, target);
    add_no_stores(goals, bdd_without(encoder->bdds, target->returned, launched), target);
}

void goals_add_refinement(Goals *goals) {
    Encoder *encoder = goals->encoder;
    add_never(goals, &encoder->target, &encoder->target.undefined,
              "the target's undefined behaviour");
    if (!encoder->options.against_machine)
        add_never(goals, &encoder->target, &encoder->target.excluded,
                  "the target's assumptions about its inputs");
    add_never(goals, &encoder->target, &encoder->target.unsure, "a case that is not modelled");
    add_never(goals, &encoder->source, &encoder->source.unsure, "a case that is not modelled");
    add_never(goals, &encoder->source, &encoder->source.kept, "what must stay");
    goals_add_alias_claims(goals);
    unsigned lanes = MAX(encoder->options.lane_count, 1);
    for (unsigned lane = 0; lane < lanes; lane++)
        add_lane(goals, lane);
    add_no_stores(goals, encoder->target.ends[lanes].returned, &encoder->target.ends[lanes]);
}
