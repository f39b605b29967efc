// Runs the source on a witness's inputs with its choices left open, and asks Z3 for a setting that
// explains what the target did. Whatever is left out here only makes that easier to find.
#include "validator/prove/goals.h"
#include "validator/prove/prove.h"
#include "validator/tuning.h"

typedef struct {
    World *world;
    bool knows_callees;
} Oracle;

static Bits cell_in(World *world, Question question, uint64_t address, unsigned width) {
    question.key = address - address % CELL_BYTES;
    return world_ask(world, question, NULL) >> address % CELL_BYTES * width & bits_ones(width);
}

static bool ask_world(void *context, const Function *function, const Bits *operands, Bits *value) {
    const Oracle *oracle = context;
    World *world = oracle->world;
    Question question = {.index = (uint32_t)function->key};
    switch (function->kind) {
    case FUNCTION_BASE:
        *value = world_object_base(world, operands[0]);
        return true;
    case FUNCTION_SIZE:
        *value = world_object_size(world, operands[0]);
        return true;
    case FUNCTION_READONLY:
        *value = !world_object_writable(world, operands[0]);
        return true;
    case FUNCTION_OBJECT_AT:
        *value = world_object_at(world, operands[0]);
        return true;
    case FUNCTION_CELL:
        question = (Question){.kind = FACT_MEMORY, .object = operands[0], .index = function->key};
        *value = cell_in(world, question, operands[1], wave_cell_width(function->key));
        return true;
    case FUNCTION_EVENT_WRITES:
        // The executor's callees reach less, so only what they surely leave alone is known.
        question =
            (Question){.kind = FACT_EVENT_WRITES, .object = operands[1], .event = operands[0]};
        *value = cell_in(world, question, operands[2], 1);
        return oracle->knows_callees && !*value;
    case FUNCTION_EVENT_RESULT:
    case FUNCTION_EVENT_HALTS:
        question.kind = function->kind == FUNCTION_EVENT_HALTS ? FACT_CALL_HALTS : FACT_CALL_RESULT;
        question.event = operands[0];
        *value = world_ask(world, question, NULL);
        return oracle->knows_callees;
    default:
        return false;
    }
}

static Term explains_value(TermGraph *graph, TermScalar source, Concrete target) {
    if (target.poison_tainted || (target.tainted && !target.poison))
        return TERM_TRUE;
    source.object = NO_TERM;
    return scalar_refines(
        graph, source,
        (TermScalar){term_constant(graph, term_width(graph, source.value), target.value),
                     target.poison ? TERM_TRUE : TERM_FALSE, NO_TERM});
}

static Term explains_cell(Encoder *encoder, MemoryPlanes source, const Cell *cell, uint8_t bytes) {
    TermGraph *graph = encoder->graph;
    Term all = TERM_TRUE;
    EACH_LANE (byte, bytes) {
        MemoryLocation at = {term_constant(graph, OBJECT_WIDTH, cell->object),
                             term_constant(graph, 64, cell->address + byte)};
        Term planes[PLANE_PROVENANCE];
        for (WavePlane plane = 0; plane < PLANE_PROVENANCE; plane++)
            planes[plane] =
                memory_read(encoder->memory, source.planes[plane],
                            (WaveAccess){.plane = plane, .bytes = 1, .any_space = true}, at);
        Concrete target = cell_byte(cell, byte);
        Term explained = explains_value(
            graph, (TermScalar){planes[PLANE_DATA], planes[PLANE_POISON], NO_TERM}, target);
        all = term_and(graph, all,
                       target.poison ? explained : term_or(graph, explained, planes[PLANE_UNDEF]));
    }
    return all;
}

static Term explains_memory(Encoder *encoder, Trial *trial, const LaneEnd *end, unsigned lane) {
    Memory *after = executor_memory(trial->target.executor);
    CellVec cells = {0};
    memory_written_cells(after, lane, &cells);
    memory_written_cells(executor_memory(trial->source.executor), lane, &cells);
    Term all = TERM_TRUE;
    VEC_EACH (written, cells) {
        Cell cell = memory_cell(after, (Place){lane, written->object, written->address});
        if (!wave_is_local(cell.object))
            all = term_and(encoder->graph, all,
                           explains_cell(encoder, end->memory, &cell, written->written));
    }
    VEC_FREE(cells);
    return all;
}

// Whether the source's trace has the target's first `count` calls, with arguments that explain
// them.
static Term explains_calls(Encoder *encoder, const Memory *target, unsigned lane, Term trace,
                           uint32_t count, int *budget) {
    TermGraph *graph = encoder->graph;
    if (--*budget < 0)
        return TERM_TRUE;
    if (term_op(graph, trace) == OP_SELECT) {
        Term if_true =
            explains_calls(encoder, target, lane, term_operand(graph, trace, 1), count, budget);
        return term_select(
            graph, term_operand(graph, trace, 0), if_true,
            explains_calls(encoder, target, lane, term_operand(graph, trace, 2), count, budget));
    }
    if (term_op(graph, trace) != TERM_EVENT || !count)
        return term_op(graph, trace) != TERM_EVENT && !count ? TERM_TRUE : TERM_FALSE;
    const Event *event = &target->lanes[lane].events.at[count - 1];
    if (encoder->shapes.at[term_node(graph, trace)->imm].callee != event->call->callee)
        return TERM_FALSE;
    Term all =
        explains_calls(encoder, target, lane, term_operand(graph, trace, 0), count - 1, budget);
    for (uint32_t i = 0, at = EVENT_FIRST_ARGUMENT;
         i < event->call->arguments.count && at < term_node(graph, trace)->count;
         i++, at += PART_COUNT) {
        Concrete passed = target->arguments.at[event->first_argument + i];
        TermScalar given = {term_operand(graph, trace, at),
                            term_operand(graph, trace, at + PART_POISON), NO_TERM};
        if (!wave_is_local(passed.object))
            all = term_and(graph, all, explains_value(graph, given, passed));
    }
    return all;
}

static Term explains_lane(Encoder *encoder, Trial *trial, unsigned index, bool knows_callees) {
    TermGraph *graph = encoder->graph;
    unsigned lane = encoder->options.lanes[index];
    const LaneEnd *end = &encoder->source.ends[index];
    const RunOutcome *outcome = trial->target.outcome;
    if (outcome->undefined & lane_bit(lane))
        return TERM_FALSE;
    const Memory *memory = executor_memory(trial->target.executor);
    int budget = 10000;
    Term all = knows_callees ? explains_calls(encoder, memory, lane, end->trace,
                                              memory->lanes[lane].events.count, &budget)
                             : TERM_TRUE;
    Term returns = bdd_term(encoder->bdds, end->returned);
    if (!(outcome->returned & lane_bit(lane)))
        return term_and(graph, all, term_not(graph, returns));
    for (uint32_t i = 0; i < end->results.count; i++) {
        Concrete result =
            executor_scalar(trial->target.executor, &trial->pair->target->results.at[i], lane);
        if (!wave_is_local(result.object))
            all = term_and(graph, all, explains_value(graph, end->results.at[i], result));
    }
    return term_and(graph, term_and(graph, all, returns),
                    explains_memory(encoder, trial, end, lane));
}

bool source_cannot_explain(Trial *trial, const Witness *witness, double deadline) {
    const WaveProgram *source = trial->pair->source;
    EncodeOptions options = {.unroll = EXCLUSION_TRIPS,
                             .frees_source_choices = true,
                             .world = witness->world,
                             .deadline = deadline};
    if (__builtin_popcountll(witness->lanes) > MAX_MODELLED_LANES ||
        trial->compared != witness->lanes || trial->target.outcome->tainted ||
        trial->target.outcome->chose)
        return false;
    EACH_LANE (lane, witness->lanes)
        options.lanes[options.lane_count++] = lane;
    Oracle oracle = {witness->world, true};
    VEC_EACH (callee, source->interface->callees)
        oracle.knows_callees &= !callee->has_hidden_meaning;
    if (!oracle.knows_callees && trial->source.outcome->tainted)
        return false;
    g_autoptr(Encoder) encoder = encoder_new(source, NULL, options);
    TermGraph *graph = encoder->graph;
    graph->oracle = ask_world;
    graph->context = &oracle;
    if (!encode_pair(encoder))
        return false;
    Term explains = TERM_TRUE;
    for (unsigned index = 0; index < options.lane_count; index++)
        explains =
            term_and(graph, explains, explains_lane(encoder, trial, index, oracle.knows_callees));
    VEC_EACH (item, encoder->source.undefined)
        if (item->inst->op == OP_CALL)
            item->condition = TERM_FALSE; // a promise that matters to a run is DISPUTED there
    explains = term_or(graph, explains, guarded_any(encoder, &encoder->source.undefined));
    explains = term_or(graph, explains, guarded_any(encoder, &encoder->source.unsure));
    explains = term_or(graph, explains, bdd_term(encoder->bdds, encoder->source.exceeded));
    if (term_is_constant(graph, explains) || encoder->bdds->exhausted)
        return explains == TERM_FALSE && !encoder->bdds->exhausted;
    g_autoptr(Solver) solver = solver_new(encoder->memory, trial->effort);
    Query query = {.formulas = &explains,
                   .count = 1,
                   .is_exact = true,
                   .effort = EXCLUSION_EFFORT,
                   .deadline = deadline};
    return solver_check(solver, &query) == ANSWER_NO;
}
