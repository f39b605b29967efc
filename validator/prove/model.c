#include "validator/prove/model.h"

typedef struct {
    Encoder *encoder;
    TermGraph *graph;
    Solver *solver;
    IndexVec objects; // that the model placed; it knows nothing of others
} Model;

static Bits value_of(const Model *model, Term term) {
    return solver_value(model->solver, term);
}

static Term constant(const Model *model, unsigned width, Bits value) {
    return term_constant(model->graph, width, value);
}

static Bits about_object(const Model *model, WaveOp op, unsigned object) {
    VEC_EACH (known, model->objects)
        if (*known == object)
            return value_of(model,
                            memory_query(model->graph, op, constant(model, OBJECT_WIDTH, object)));
    return op == OP_OBJECT_WRITABLE;
}

static unsigned object_at(const Model *model, uint64_t address) {
    VEC_EACH (object, model->objects)
        if ((uint64_t)(address - about_object(model, OP_OBJECT_BASE, *object)) <
            about_object(model, OP_OBJECT_SIZE, *object))
            return *object;
    return OBJECT_NONE;
}

static Term cell_term(const Model *model, const Question *question, unsigned byte) {
    TermGraph *graph = model->graph;
    TermMemory *memory = model->encoder->memory;
    unsigned object =
        model->encoder->options.against_machine ? OBJECT_OF_MACHINE : question->object;
    MemoryLocation at = {constant(model, OBJECT_WIDTH, object),
                         constant(model, 64, question->key + byte)};
    Term event = constant(model, 32, question->event);
    if (question->kind == FACT_EVENT_WRITES)
        return memory_event_writes(graph, event, at);
    if (question->event)
        return memory_event_cell(graph, question->index, event, at);
    WaveAccess access = {.plane = question->index, .bytes = 1, .any_space = true};
    Term first = memory_read(memory, memory_state(memory, access.plane, 0, 0), access, at);
    if (!question->lane)
        return first;
    Term own = encode_initial_memory(model->encoder, access.plane, question->lane);
    return term_binary(graph, OP_XOR, first, memory_read(memory, own, access, at));
}

static Bits eight_cells(const Model *model, const Question *question) {
    if (model->encoder->options.against_machine && question->index != PLANE_DATA)
        return 0;
    Bits cells = 0;
    for (unsigned byte = 0; byte < CELL_BYTES; byte++) {
        Term cell = cell_term(model, question, byte);
        cells |= value_of(model, cell) << byte * term_width(model->graph, cell);
    }
    return cells;
}

static Bits call_answer(const Model *model, const Question *question, const Hint *hint) {
    Encoder *encoder = model->encoder;
    bool halts = question->kind == FACT_CALL_HALTS;
    if (question->event) {
        Term event = constant(model, 32, question->event);
        return value_of(model,
                        halts ? encode_event_halts(encoder, event)
                              : encode_event_result(encoder, event, question->index, hint->type));
    }
    VEC_EACH (call, encoder->pure_calls) {
        const Term *terms = encoder->call_terms.at;
        bool same = call->callee == hint->call->callee &&
                    call->argument_count == hint->call->arguments.count;
        for (uint32_t i = 0; same && i < call->argument_count; i++)
            same = value_of(model, terms[call->first_argument + i]) == hint->arguments[i];
        if (same && (halts || question->index < call->result_count))
            return value_of(model,
                            halts ? call->halts : terms[call->first_result + question->index]);
    }
    return 0;
}

static Bits choice_answer(const Model *model, const Question *question, const Hint *hint) {
    uint64_t visits = 0;
    VEC_EACH (counterpart, model->encoder->target_choices)
        if (counterpart->reg == question->index && counterpart->lane == question->lane &&
            value_of(model, bdd_term(model->encoder->bdds, counterpart->guard)) &&
            visits++ == question->key)
            return value_of(model, counterpart->variable) ^ hint->natural;
    return 0;
}

static Bits answer(void *context, const Question *question, const Hint *hint) {
    const Model *model = context;
    switch (question->kind) {
    case FACT_INPUT:
        return value_of(model, encode_input(model->encoder, question->index / PART_COUNT,
                                            question->index % PART_COUNT, question->lane));
    case FACT_OBJECT_BASE:
        return about_object(model, OP_OBJECT_BASE, question->object);
    case FACT_OBJECT_SIZE:
        return about_object(model, OP_OBJECT_SIZE, question->object);
    case FACT_OBJECT_READONLY:
        return !about_object(model, OP_OBJECT_WRITABLE, question->object);
    case FACT_OBJECT_AT:
        return object_at(model, question->key);
    case FACT_MEMORY:
    case FACT_EVENT_WRITES:
        return eight_cells(model, question);
    case FACT_CALL_RESULT:
    case FACT_CALL_HALTS:
        return call_answer(model, question, hint);
    default:
        return choice_answer(model, question, hint);
    }
}

bool replay_model(Encoder *encoder, Solver *solver, Refuter *refuter) {
    Model model = {encoder, encoder->graph, solver, {0}};
    for (uint32_t i = 0; i < solver_objects(solver)->count; i++)
        VEC_PUSH(model.objects, (uint32_t)value_of(&model, solver_objects(solver)->at[i]));
    LaneMask lanes = encoder->options.lane_count ? 0 : 1;
    for (unsigned i = 0; i < encoder->options.lane_count; i++) {
        unsigned lane = encoder->options.lanes[i];
        lanes |= (LaneMask)value_of(&model, encode_launched(encoder, lane)) << lane;
    }
    g_autoptr(World) world = world_new(encoder->interface, answer, &model, true);
    bool refuted = lanes && refute_in_world(refuter, world, lanes);
    VEC_FREE(model.objects);
    return refuted;
}
