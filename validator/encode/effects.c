// Memory accesses and calls.
#include "core/support/rng.h"
#include "validator/encode/walk.h"
#include "validator/term/rules.h"

// A private region is one local's; which one shows in its accesses, whose object is a constant.
uint32_t region_of_local(const WaveProgram *program, unsigned object) {
    VEC_EACH (block, program->blocks) {
        VEC_EACH (inst, block->insts) {
            if (inst->op != OP_LOAD && inst->op != OP_STORE)
                continue;
            const WaveRegister *named = &program->registers.at[inst->in[0]];
            if (named->constant && named->value == object)
                return program->accesses.at[inst->imm].region;
        }
    }
    return ANY_REGION;
}

// Machine code has no provenance, so against it the address alone says where an access goes.
static MemoryLocation location_of(Walk *walk, Lane *lane, const WaveInst *inst,
                                  const WaveAccess *access) {
    MemoryLocation at = {read_term(walk, lane, inst->in[0]), read_term(walk, lane, inst->in[1])};
    bool is_local = term_node(walk->graph, at.object)->ones >= OBJECT_FIRST_ESCAPED;
    if (walk->encoder->options.against_machine && access->region < REGION_FIRST_PRIVATE &&
        !is_local)
        at.object = term_constant(walk->graph, OBJECT_WIDTH, OBJECT_OF_MACHINE);
    return at;
}

// Storing less poison than it has is open to a source, and keeps both memories one term.
static Term lighten(Walk *walk, Term flags) {
    TermGraph *graph = walk->graph;
    Term flag = term_width(graph, flags) == 1 ? flags : inside(graph, flags, OP_SEXT);
    if (term_width(graph, flag) != 1)
        return flags;
    return term_make(graph, OP_SEXT, term_width(graph, flags), 0,
                     match_lighter_poison(walk->encoder->matcher, flag), NO_TERM, NO_TERM);
}

// It follows from the source's check of bounds, but in this form it shows at once that machine code
// which loads the same bytes cannot fault.
static void state_bytes_exist(Walk *walk, const Lane *lane, Term address, unsigned bytes,
                              Term when) {
    TermGraph *graph = walk->graph;
    for (unsigned byte = 0; byte < bytes; byte += MAX(bytes - 1, 1)) {
        Term object = memory_query(graph, OP_OBJECT_AT, term_with(graph, OP_ADD, address, byte));
        Guarded item = {lane->guard,
                        .condition =
                            term_and(graph, when, term_with(graph, OP_EQ, object, OBJECT_NONE))};
        VEC_PUSH(walk->out->undefined, item);
        lemmas_assume_false(walk->encoder->lemmas, item.guard, item.condition);
    }
}

void encode_access(Walk *walk, Lane *lane, const WaveInst *inst) {
    TermGraph *graph = walk->graph;
    TermMemory *memory = walk->encoder->memory;
    WaveAccess access = walk->program->accesses.at[inst->imm];
    MemoryLocation at = location_of(walk, lane, inst, &access);
    Term when = read_term(walk, lane, inst->in[2]);
    Reg slot = memory_slot(walk, access.region, access.plane);
    Term before = read_term(walk, lane, slot);
    if (access.plane == PLANE_DATA && access.alias_class)
        VEC_PUSH(walk->out->accesses,
                 (ClassedAccess){{lane->guard, when, inst},
                                 at,
                                 access,
                                 read_term(walk, lane, state_slot(walk, SLOT_EVENTS))});
    if (inst->op == OP_LOAD) {
        if (walk->is_source && walk->encoder->options.against_machine &&
            access.plane == PLANE_DATA && access.space == SPACE_GLOBAL &&
            access.region < REGION_FIRST_PRIVATE)
            state_bytes_exist(walk, lane, at.address, access.bytes, when);
        Term zero = term_constant(graph, wave_width(walk->program, inst->result), 0);
        Term value = when == TERM_FALSE ? zero : memory_read(memory, before, access, at);
        write_term(walk, lane, inst->result, term_select(graph, when, value, zero));
        return;
    }
    Term value = read_term(walk, lane, inst->in[3]);
    if (walk->is_source && access.plane == PLANE_POISON)
        value = lighten(walk, value);
    Term after =
        term_select(graph, when, memory_after_store(memory, before, access, at, value), before);
    term_mark_all(graph, after, walk->is_source ? TERM_IN_SOURCE : TERM_IN_TARGET);
    write_term(walk, lane, slot, after);
    note_loop_store(walk, (LoopStore){at.object, at.address, access});
}

void encode_forget(Walk *walk, Lane *lane, const WaveInst *inst) {
    uint32_t own = region_of_local(walk->program, inst->imm);
    VEC_EACH (region, walk->encoder->regions) {
        if (*region == REGION_CONSTANT || (own != ANY_REGION && own != *region))
            continue;
        for (WavePlane plane = 0; plane < PLANE_COUNT; plane++) {
            Reg slot = memory_slot(walk, *region, plane);
            Term before = read_term(walk, lane, slot);
            write_term(walk, lane, slot,
                       term_raw(walk->graph, TERM_FORGET, 0, inst->imm, &before, 1));
        }
    }
    note_loop_store(walk, (LoopStore){.object = term_constant(walk->graph, OBJECT_WIDTH, inst->imm),
                                      .access = {.any_space = true}});
}

static Term answer(Encoder *encoder, Function function, WavePart part, const Term *operands,
                   unsigned count) {
    unsigned width = wave_part_width(function.type, part);
    if (part != PART_VALUE)
        function.type = (WaveType){
            .width = part == PART_OBJECT ? outside_object_width(encoder->interface, true) : 1};
    function.is_rare = part == PART_POISON;
    return term_zext(encoder->graph, term_apply(encoder->graph, function, operands, count), width);
}

Term encode_event_result(Encoder *encoder, Term event, uint32_t index, WaveType type) {
    return answer(encoder, (Function){.kind = FUNCTION_EVENT_RESULT, .type = type, .key = index},
                  index % PART_COUNT, &event, 1);
}

Term encode_event_halts(Encoder *encoder, Term event) {
    return answer(encoder, (Function){.kind = FUNCTION_EVENT_HALTS}, PART_POISON, &event, 1);
}

static TermVec objects_passed(const TermVec *arguments, const WaveCall *call, uint64_t exempt) {
    TermVec objects = {0};
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (call->arguments.at[i].object && !(i < 64 && exempt >> i & 1))
            VEC_PUSH(objects, arguments->at[i * PART_COUNT + PART_OBJECT]);
    return objects;
}

static void append_memory(Walk *walk, Lane *lane, const WaveCall *call, const TermVec *arguments,
                          TermVec *operands) {
    MemoryPlanes memory = read_memory(walk, lane, REGION_SHARED);
    TermVec objects = objects_passed(arguments, call, call->unread_arguments);
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++) {
        Term state = call->reads == REACH_NOTHING ? NO_TERM : memory.planes[plane];
        if (call->reads == REACH_ARGUMENTS)
            state = memory_seen_through(walk->encoder->memory, state, &objects);
        VEC_PUSH(*operands, state);
    }
    VEC_FREE(objects);
}

static uint32_t shape_index(Encoder *encoder, const WaveCall *call) {
    for (uint32_t index = 0; index < encoder->shapes.count; index++) {
        const EventShape *shape = &encoder->shapes.at[index];
        if (shape->callee == call->callee && shape->reads == call->reads &&
            shape->unread_arguments == call->unread_arguments)
            return index;
    }
    VEC_PUSH(encoder->shapes, (EventShape){call->callee, call->reads, call->unread_arguments});
    return encoder->shapes.count - 1;
}

static void let_callee_write(Walk *walk, Lane *lane, const WaveCall *call, const TermVec *arguments,
                             Term event) {
    TermVec operands = {0}, objects = objects_passed(arguments, call, call->unwritten_arguments);
    VEC_PUSH(operands, NO_TERM);
    VEC_PUSH(operands, event);
    VEC_EACH (object, objects)
        VEC_PUSH(operands, *object);
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++) {
        Reg slot = memory_slot(walk, REGION_SHARED, plane);
        operands.at[0] = read_term(walk, lane, slot);
        write_term(walk, lane, slot,
                   term_raw(walk->graph, TERM_HAVOC, 0,
                            call->writes | (call->synchronizes ? HAVOC_SYNCHRONIZES : 0),
                            operands.at, operands.count));
    }
    note_loop_event(walk, call);
    VEC_EACH (object, objects) {
        bool may_be_wild = term_with(walk->graph, OP_EQ, *object, OBJECT_WILD) != TERM_FALSE;
        note_loop_store(walk, (LoopStore){.object = may_be_wild ? NO_TERM : *object,
                                          .access = {.any_space = true}});
    }
    VEC_FREE(operands);
    VEC_FREE(objects);
}

// Both sides' traces must match, so the n-th event can answer by its number alone.
static Term encode_event(Walk *walk, Lane *lane, const WaveCall *call, const TermVec *arguments,
                         TermVec *results) {
    Encoder *encoder = walk->encoder;
    TermVec operands = {0};
    VEC_PUSH(operands, read_term(walk, lane, state_slot(walk, SLOT_TRACE)));
    append_memory(walk, lane, call, arguments, &operands);
    VEC_EACH (argument, *arguments)
        VEC_PUSH(operands, *argument);
    write_term(walk, lane, state_slot(walk, SLOT_TRACE),
               term_raw(walk->graph, TERM_EVENT, 0, shape_index(encoder, call), operands.at,
                        operands.count));
    VEC_FREE(operands);
    Term count =
        term_with(walk->graph, OP_ADD, read_term(walk, lane, state_slot(walk, SLOT_EVENTS)), 1);
    write_term(walk, lane, state_slot(walk, SLOT_EVENTS), count);
    // Modelled lanes each get answers of their own.
    Term event = term_with(walk->graph, OP_ADD, count,
                           encoder->options.world ? 0 : (Bits)(lane - walk->lanes) << 24);
    if (call->writes != REACH_NOTHING)
        let_callee_write(walk, lane, call, arguments, event);
    for (uint32_t index = 0; index < call->results.count * PART_COUNT; index++)
        VEC_PUSH(*results, encode_event_result(encoder, event, index,
                                               call->results.at[index / PART_COUNT].type));
    return encode_event_halts(encoder, event);
}

// What a call that is no event is a function of, from that argument on. Returns the function's key.
static uint64_t append_function_operands(Walk *walk, Lane *lane, const WaveCall *call,
                                         const TermVec *arguments, uint32_t first,
                                         TermVec *operands) {
    TermGraph *graph = walk->graph;
    uint64_t key = hash_combine(call->callee, call->reads << 1 | call->reads_hidden_state);
    for (uint32_t i = first; i < call->arguments.count; i++) {
        const Term *parts = &arguments->at[i * PART_COUNT];
        unsigned width = term_width(graph, parts[PART_VALUE]);
        VEC_PUSH(*operands, term_select(graph, parts[PART_POISON], term_constant(graph, width, 0),
                                        parts[PART_VALUE]));
        VEC_PUSH(*operands, parts[PART_POISON]);
        if (call->arguments.at[i].object)
            VEC_PUSH(*operands, parts[PART_OBJECT]);
        key = hash_combine(key, width << 1 | !call->arguments.at[i].object);
    }
    if (call->reads != REACH_NOTHING)
        append_memory(walk, lane, call, arguments, operands);
    if (call->reads_hidden_state)
        VEC_PUSH(*operands, read_term(walk, lane, state_slot(walk, SLOT_EVENTS)));
    return key;
}

// Sets *thrown to which exception it would throw.
static Term encode_function(Walk *walk, Lane *lane, const WaveCall *call, const TermVec *arguments,
                            TermVec *results, Term *thrown) {
    Encoder *encoder = walk->encoder;
    PureCall record = {.callee = call->callee,
                       .first_argument = encoder->call_terms.count,
                       .argument_count = call->arguments.count,
                       .first_result = encoder->call_terms.count + call->arguments.count,
                       .result_count = call->results.count * PART_COUNT};
    TermVec operands = {0};
    uint64_t key = append_function_operands(walk, lane, call, arguments, 0, &operands);
    for (uint32_t i = 0; i < call->arguments.count; i++)
        VEC_PUSH(encoder->call_terms, arguments->at[i * PART_COUNT + PART_VALUE]);
    for (uint32_t index = 0; index < record.result_count; index++) {
        Function function = {.kind = FUNCTION_CALL,
                             .type = call->results.at[index / PART_COUNT].type,
                             .key = hash_combine(key, index + 1)};
        VEC_PUSH(*results,
                 answer(encoder, function, index % PART_COUNT, operands.at, operands.count));
        VEC_PUSH(encoder->call_terms, VEC_LAST(*results));
    }
    Function end = {.kind = FUNCTION_CALL, .type.width = 32, .key = key};
    record.halts = answer(encoder, end, PART_POISON, operands.at, operands.count);
    if (call->may_unwind)
        *thrown = answer(encoder, end, PART_VALUE, operands.at, operands.count);
    VEC_PUSH(encoder->pure_calls, record);
    VEC_FREE(operands);
    return record.halts;
}

static void encode_promise(Walk *walk, Lane *lane, const WaveInst *inst, const TermVec *arguments) {
    const WaveCall *call = &walk->program->calls.at[inst->imm];
    TermVec operands = {0};
    uint64_t key = append_function_operands(walk, lane, call, arguments, 1, &operands);
    Function predicate = {.kind = FUNCTION_CALL, .key = hash_combine(key, call->promise)};
    Term is_broken = answer(walk->encoder, predicate, PART_POISON, operands.at, operands.count);
    Guarded item = {lane->guard, term_and(walk->graph, arguments->at[PART_VALUE], is_broken), inst};
    bool is_made = call->promise == PROMISE_MADE;
    note_condition(walk, is_made ? &walk->out->undefined : &walk->out->kept, item,
                   is_made == walk->is_source);
    VEC_FREE(operands);
}

// Ends the paths on which the call does not return.
static void encode_halt(Walk *walk, Lane *lane, const WaveCall *call, Term halts, Term thrown) {
    LaneEnd *end = &walk->out->ends[lane - walk->lanes];
    Bdd all = lane->guard;
    lane->guard =
        call->never_returns ? all : bdd_and(walk->bdds, all, bdd_of_term(walk->bdds, halts));
    bool callee_sees_all = call->is_event && call->reads >= REACH_EVERYTHING &&
                           !walk->encoder->interface->objects_of_kind[OBJECT_NOALIAS].count;
    if (!walk->is_probing && lane->guard != BDD_FALSE) {
        end->halted = bdd_or(walk->bdds, end->halted, lane->guard);
        if (!callee_sees_all && !call->halts_unseen)
            end->halted_in_sight = bdd_or(walk->bdds, end->halted_in_sight, lane->guard);
        if (thrown)
            write_term(walk, lane, state_slot(walk, SLOT_THROWN), thrown);
    }
    lane->guard = bdd_without(walk->bdds, all, lane->guard);
}

static void encode_callee(Walk *walk, Lane *lane, const WaveCall *call, const TermVec *arguments) {
    TermVec results = {0};
    Term thrown = NO_TERM;
    Term halts = call->is_event ? encode_event(walk, lane, call, arguments, &results)
                                : encode_function(walk, lane, call, arguments, &results, &thrown);
    for (uint32_t i = 0; i < call->results.count; i++) {
        const WaveScalar *result = &call->results.at[i];
        write_term(walk, lane, result->value, results.at[i * PART_COUNT + PART_VALUE]);
        write_term(walk, lane, result->poison, results.at[i * PART_COUNT + PART_POISON]);
        if (result->object)
            write_term(walk, lane, result->object, results.at[i * PART_COUNT + PART_OBJECT]);
    }
    if (call->never_returns || call->may_not_return)
        encode_halt(walk, lane, call, halts, thrown);
    VEC_FREE(results);
}

void encode_call(Walk *walk, Lane *lane, const WaveInst *inst) {
    const WaveCall *call = &walk->program->calls.at[inst->imm];
    TermVec arguments = {0};
    VEC_EACH (argument, call->arguments) {
        TermScalar scalar = read_scalar(walk, lane, argument);
        VEC_PUSH(arguments, scalar.value);
        VEC_PUSH(arguments, scalar.poison);
        VEC_PUSH(arguments, scalar.object);
    }
    Bdd all = lane->guard;
    if (call->is_conditional)
        lane->guard = bdd_and(walk->bdds, all,
                              bdd_of_term(walk->bdds, arguments.at[arguments.count - PART_COUNT]));
    if (call->promise)
        encode_promise(walk, lane, inst, &arguments);
    else
        encode_callee(walk, lane, call, &arguments);
    if (call->is_conditional)
        lane->guard = all;
    VEC_FREE(arguments);
}
