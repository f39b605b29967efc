// Walks the blocks in the executor's order, with a path condition where it has a mask.
#include "core/support/clock.h"
#include "validator/encode/walk.h"
#include "validator/match/branches.h"

enum { MOST_TERMS = 3000000, IDLE_LANE = 0xfe };

Encoder *encoder_new(const WaveProgram *source, const WaveProgram *target, EncodeOptions options) {
    Encoder *encoder = g_new0(Encoder, 1);
    encoder->interface = source->interface;
    encoder->graph = term_graph_new(source->interface);
    encoder->bdds = bdd_table_new(encoder->graph);
    encoder->memory = term_memory_new(encoder->graph);
    encoder->memory->checks_bounds = !options.against_machine;
    encoder->lemmas = lemmas_new(encoder->memory, encoder->bdds);
    encoder->matcher = matcher_new(encoder->lemmas, source, target);
    encoder->options = options;
    encoder->source.program = source;
    encoder->target.program = target;
    encoder->latest_counterpart = g_hash_table_new(NULL, NULL);
    encoder->guesses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    region_index(encoder, REGION_SHARED);
    for (int side = 0; side < (target ? 2 : 1); side++)
        VEC_EACH (access, (side ? target : source)->accesses)
            region_index(encoder, access->region);
    return encoder;
}

static void encoding_clear(Encoding *encoding) {
    VEC_FREE(encoding->undefined);
    VEC_FREE(encoding->excluded);
    VEC_FREE(encoding->unsure);
    VEC_FREE(encoding->kept);
    VEC_FREE(encoding->reached);
    VEC_FREE(encoding->accesses);
    for (unsigned lane = 0; lane <= MAX_MODELLED_LANES; lane++)
        VEC_FREE(encoding->ends[lane].results);
    VEC_EACH (loop, encoding->loops) {
        VEC_FREE(loop->values);
        VEC_FREE(loop->memories);
        VEC_FREE(loop->tests);
        VEC_FREE(loop->writes.stores);
    }
    VEC_FREE(encoding->loops);
    *encoding = (Encoding){.program = encoding->program, .liveness = encoding->liveness};
}

void encoder_free(Encoder *encoder) {
    if (!encoder)
        return;
    encoding_clear(&encoder->source);
    encoding_clear(&encoder->target);
    liveness_free(encoder->source.liveness);
    liveness_free(encoder->target.liveness);
    VEC_FREE(encoder->cases);
    VEC_FREE(encoder->regions);
    VEC_FREE(encoder->shapes);
    VEC_FREE(encoder->target_choices);
    VEC_FREE(encoder->pure_calls);
    VEC_FREE(encoder->call_terms);
    VEC_FREE(encoder->crossings);
    g_hash_table_unref(encoder->latest_counterpart);
    g_hash_table_unref(encoder->guesses);
    matcher_free(encoder->matcher);
    lemmas_free(encoder->lemmas);
    term_memory_free(encoder->memory);
    bdd_table_free(encoder->bdds);
    term_graph_free(encoder->graph);
    g_free(encoder);
}

uint32_t region_index(Encoder *encoder, uint32_t region) {
    for (uint32_t index = 0; index < encoder->regions.count; index++)
        if (encoder->regions.at[index] == region)
            return index;
    VEC_PUSH(encoder->regions, region);
    return encoder->regions.count - 1;
}

Term guarded_any(Encoder *encoder, const GuardedVec *items) {
    TermGraph *graph = encoder->graph;
    Term any = TERM_FALSE, here = TERM_FALSE;
    for (uint32_t i = 0; i < items->count; i++) {
        here = term_or(graph, here, items->at[i].condition);
        if (i + 1 < items->count && items->at[i + 1].guard == items->at[i].guard)
            continue;
        any =
            term_or(graph, any, term_and(graph, bdd_term(encoder->bdds, items->at[i].guard), here));
        here = TERM_FALSE;
    }
    return any;
}

static void encode_pure(Walk *walk, Lane *lane, const WaveInst *inst) {
    EncodedValue a = read_value(walk, lane, inst->in[0]), b = read_value(walk, lane, inst->in[1]);
    EncodedValue c = read_value(walk, lane, inst->in[2]), result = {0};
    if (inst->op == OP_COPY)
        result = a;
    else if (inst->op == OP_SELECT)
        result = select_value(walk, lane, a.term, b, c);
    else if (inst->op == OP_EXTRACT && lane->is_idle)
        result.term = encode_idle_bit(walk, lane, inst, a.term);
    if (!result.term)
        result.term = term_make(walk->graph, inst->op, wave_width(walk->program, inst->result),
                                inst->imm, a.term, b.term, c.term);
    write_value(walk, lane, inst->result, result);
}

// The constant that a term is on all the inputs that are left, or NO_TERM. The source's exclusions
// are assumed and the target's are goals, so each side may use its own.
static Term fixed_by_exclusions(Walk *walk, Term term) {
    TermGraph *graph = walk->graph;
    VEC_EACH (item, walk->out->excluded) {
        if (item->guard != BDD_TRUE || walk->encoder->options.against_machine)
            break;
        Term fact = term_not(graph, item->condition);
        if (term == fact || term == item->condition)
            return term == fact ? TERM_TRUE : TERM_FALSE;
        if (term_op(graph, fact) == OP_EQ && term_operand(graph, fact, 0) == term &&
            term_is_constant(graph, term_operand(graph, fact, 1)))
            return term_operand(graph, fact, 1);
    }
    return NO_TERM;
}

static EncodedValue name_value(Walk *walk, Lane *lane, EncodedValue value, Term poison) {
    Matcher *matcher = walk->encoder->matcher;
    Term fixed =
        term_is_constant(walk->graph, value.term) ? NO_TERM : fixed_by_exclusions(walk, value.term);
    value = fixed ? (EncodedValue){.term = fixed} : value;
    if (term_is_logic(walk->graph, value.term))
        value.term = bdd_term(walk->bdds, bdd_of_term(walk->bdds, value.term));
    if (walk->is_probing)
        return value;
    if (!walk->is_source) {
        match_note(matcher, (TargetValue){value.term, poison, lane->guard, value.first_case,
                                          value.case_count, 0});
        return value;
    }
    // Samples cannot tell apart the exit tests of an unrolled loop, so those are paired as
    // branches.
    bool is_on = matcher->is_on;
    matcher->is_on &= !(walk->encoder->options.counts_trips &&
                        term_width(walk->graph, value.term) == 1 && walk->block_may_exit);
    TargetValue counterpart = match_value(matcher, value.term, poison, lane->guard);
    matcher->is_on = is_on;
    note_loop_test(walk, value.term, counterpart.value);
    if (counterpart.value == value.term)
        return value;
    bool has_cases =
        counterpart.case_count && bdd_implies(walk->bdds, lane->guard, counterpart.guard);
    return (EncodedValue){counterpart.value, counterpart.first_case,
                          has_cases ? counterpart.case_count : 0};
}

static void encode_named(Walk *walk, Lane *lane, const WaveInst *inst) {
    EncodedValue value = read_value(walk, lane, inst->in[0]);
    Term other = read_term(walk, lane, inst->in[1]);
    Matcher *matcher = walk->encoder->matcher;
    if (inst->op == OP_NAMED)
        value = name_value(walk, lane, value, other);
    else if (walk->is_source && inst->op == OP_NAMED_POISON)
        value.term = match_poison(matcher, value.term, other, lane->guard);
    else if (walk->is_source)
        value = (EncodedValue){.term = match_lighter_poison(matcher, value.term)};
    else if (inst->op == OP_PASS_POISON)
        term_mark_all(walk->graph, value.term, TERM_IN_TARGET);
    write_value(walk, lane, inst->result, value);
}

void note_condition(Walk *walk, GuardedVec *list, Guarded item, bool is_assumed) {
    if (item.condition == TERM_FALSE)
        return;
    term_mark_all(walk->graph, item.condition, walk->is_source ? TERM_IN_SOURCE : TERM_IN_TARGET);
    VEC_PUSH(*list, item);
    if (is_assumed)
        lemmas_assume_false(walk->encoder->lemmas, item.guard, item.condition);
}

static void encode_stop(Walk *walk, Lane *lane, const WaveInst *inst) {
    Guarded item = {lane->guard, read_term(walk, lane, inst->in[0]), inst};
    GuardedVec *list = inst->op == OP_UNDEFINED_IF ? &walk->out->undefined
                       : inst->op == OP_EXCLUDE_IF ? &walk->out->excluded
                                                   : &walk->out->unsure;
    note_condition(walk, list, item, walk->is_source && inst->op != OP_UNSURE_IF);
    if (inst->op == OP_UNSURE_IF)
        lane->guard = bdd_without(walk->bdds, lane->guard, bdd_of_term(walk->bdds, item.condition));
}

// A proof takes the one reading. When the source has to explain a difference, any will do.
static void encode_disputed(Walk *walk, Lane *lane, const WaveInst *inst) {
    EncodedValue value = read_value(walk, lane, inst->in[0]);
    if (walk->encoder->options.world) {
        Function any = {.kind = FUNCTION_FRESH, .type.width = term_width(walk->graph, value.term)};
        value = (EncodedValue){.term = term_select(walk->graph, read_term(walk, lane, inst->in[1]),
                                                   term_fresh(walk->graph, any), value.term)};
    }
    write_value(walk, lane, inst->result, value);
}

static Term encode_leaf(Walk *walk, Lane *lane, const WaveInst *inst) {
    switch (inst->op) {
    case OP_INPUT: {
        Term input =
            encode_input(walk->encoder, inst->imm / PART_COUNT, inst->imm % PART_COUNT, lane->id);
        bool is_value = inst->imm % PART_COUNT == PART_VALUE;
        return is_value ? name_value(walk, lane, (EncodedValue){.term = input}, TERM_FALSE).term
                        : input;
    }
    case OP_LANE_ID:
        return encode_lane_id(walk, lane);
    case OP_LAUNCHED:
        return encode_launched(walk->encoder, lane->id);
    case OP_CHOICE:
    case OP_APPROXIMATE:
        return encode_choice(walk, lane, inst);
    case OP_NAN_PICK:
        return encode_nan_pick(walk, lane, inst);
    default:
        return memory_query(walk->graph, inst->op, read_term(walk, lane, inst->in[0]));
    }
}

static void encode_in_lane(Walk *walk, Lane *lane, const WaveInst *inst) {
    switch (inst->op) {
    case OP_NAMED:
    case OP_NAMED_POISON:
    case OP_PASS_POISON:
        encode_named(walk, lane, inst);
        break;
    case OP_DISPUTED:
        encode_disputed(walk, lane, inst);
        break;
    case OP_LOAD:
    case OP_STORE:
        encode_access(walk, lane, inst);
        break;
    case OP_BARRIER:
    case OP_FENCE:
    case OP_ATOMIC:
    case OP_ATOMIC_END:
    case OP_REACHED:
        break;
    case OP_FORGET:
        encode_forget(walk, lane, inst);
        break;
    case OP_CALL:
        encode_call(walk, lane, inst);
        break;
    case OP_UNDEFINED_IF:
    case OP_EXCLUDE_IF:
    case OP_UNSURE_IF:
        encode_stop(walk, lane, inst);
        break;
    default:
        if (wave_ops[inst->op].properties & OP_IS_PURE && inst->op != OP_NAN_PICK)
            encode_pure(walk, lane, inst);
        else
            write_term(walk, lane, inst->result, encode_leaf(walk, lane, inst));
    }
}

static void send(Walk *walk, Lane *lane, uint32_t block, Bdd guard) {
    Bdd *waiting = &lane->waiting[walk->program->nest->position[block]];
    *waiting = bdd_or(walk->bdds, *waiting, guard);
}

static Branch describe_branch(const Walk *walk, const WaveBlock *block, Term condition) {
    const CycleNest *nest = walk->program->nest;
    Branch branch = {.condition = condition, .guard = walk->lanes->guard};
    uint32_t cycle = nest->innermost[block - walk->program->blocks.at];
    if (cycle == NO_CYCLE || cycle_contains(nest, cycle, block->targets[0]) ==
                                 cycle_contains(nest, cycle, block->targets[1]))
        return branch;
    branch.stays_if = cycle_contains(nest, cycle, block->targets[0]);
    uint32_t next = block->targets[!branch.stays_if], header = nest->cycles.at[cycle].header;
    while (next != header && walk->program->blocks.at[next].exit == EXIT_JUMP &&
           nest->innermost[next] == cycle)
        next = walk->program->blocks.at[next].targets[0];
    branch.kind = next == header ? BRANCH_LATCH : BRANCH_EXIT;
    return branch;
}

static Term pair_branch(Walk *walk, const WaveBlock *block, Term condition) {
    Encoder *encoder = walk->encoder;
    if (encoder->options.against_machine || walk->lane_count > 1 || walk->is_probing)
        return condition;
    Branch branch = describe_branch(walk, block, condition);
    Term matched = condition;
    if (walk->is_source)
        matched = match_branch(encoder->matcher, branch,
                               encoder->is_dry_run             ? PAIR_UNPROVED
                               : encoder->options.counts_trips ? PAIR_ANY
                                                               : PAIR_LIKELY);
    else
        match_note_branch(encoder->matcher, branch);
    note_loop_test(walk, condition, matched);
    return matched;
}

static void leave_block(Walk *walk, Lane *lane, const WaveBlock *block) {
    if (block->exit == EXIT_RETURN) {
        Bdd *returned = &walk->out->ends[lane - walk->lanes].returned;
        *returned = bdd_or(walk->bdds, *returned, lane->guard);
    } else if (block->exit == EXIT_JUMP) {
        send(walk, lane, block->targets[0], lane->guard);
    } else {
        // Machine code branches as one, even where only the first lane's terms show that.
        Lane *decider = walk->program->is_machine_code ? walk->lanes : lane;
        Term condition = pair_branch(walk, block, read_term(walk, decider, block->condition));
        Bdd holds = bdd_of_term(walk->bdds, condition);
        send(walk, lane, block->targets[0], bdd_and(walk->bdds, lane->guard, holds));
        send(walk, lane, block->targets[1], bdd_without(walk->bdds, lane->guard, holds));
    }
}

static bool has_given_up(Walk *walk) {
    Encoder *encoder = walk->encoder;
    return encoder->gave_up |= walk->bdds->exhausted || walk->graph->nodes.count > MOST_TERMS ||
                               clock_now() > encoder->options.deadline;
}

static void encode_block(Walk *walk, uint32_t position) {
    uint32_t index = walk->program->nest->order.at[position];
    const WaveBlock *block = &walk->program->blocks.at[index];
    Lane *end = walk->lanes + walk->lane_count;
    bool is_reached = false;
    for (Lane *lane = walk->lanes; lane < end; lane++) {
        lane->guard = lane->waiting[position];
        lane->waiting[position] = BDD_FALSE;
        is_reached |= lane->guard != BDD_FALSE;
    }
    if (!is_reached || has_given_up(walk))
        return;
    if (walk->is_source && !walk->is_probing)
        walk->out->reached.at[index] =
            bdd_or(walk->bdds, walk->out->reached.at[index], walk->lanes->guard);
    walk->block_may_exit =
        block->exit == EXIT_BRANCH && describe_branch(walk, block, NO_TERM).kind != BRANCH_PLAIN;
    VEC_EACH (inst, block->insts) {
        bool crosses = wave_ops[inst->op].properties & OP_IS_CROSS_LANE;
        if (walk->bdds->exhausted)
            return;
        if (crosses && (walk->lane_count > 1 || walk->lanes->guard != BDD_FALSE))
            encode_cross_lane(walk, inst);
        for (Lane *lane = walk->lanes; lane < end && !crosses; lane++)
            if (lane->guard != BDD_FALSE)
                encode_in_lane(walk, lane, inst);
    }
    for (Lane *lane = walk->lanes; lane < end; lane++)
        if (lane->guard != BDD_FALSE)
            leave_block(walk, lane, block);
}

static void encode_range(Walk *walk, uint32_t first, uint32_t end);

void encode_trip(Walk *walk, const Cycle *cycle) {
    encode_block(walk, cycle->first);
    encode_range(walk, cycle->first + 1, cycle->end);
}

// The bound counts back edges, so the header runs once more than that.
static void encode_unrolled(Walk *walk, const Cycle *cycle) {
    Lane *end = walk->lanes + walk->lane_count;
    bool repeats = true;
    for (unsigned trip = 0;
         trip <= walk->encoder->options.unroll && repeats && !walk->encoder->gave_up; trip++) {
        encode_trip(walk, cycle);
        repeats = false;
        for (Lane *lane = walk->lanes; lane < end; lane++)
            repeats |= lane->waiting[cycle->first] != BDD_FALSE;
    }
    for (Lane *lane = walk->lanes; lane < end; lane++) {
        walk->out->exceeded = bdd_or(walk->bdds, walk->out->exceeded, lane->waiting[cycle->first]);
        lane->waiting[cycle->first] = BDD_FALSE;
    }
}

static void encode_range(Walk *walk, uint32_t first, uint32_t end) {
    const CycleNest *nest = walk->program->nest;
    for (uint32_t position = first; position < end && !walk->encoder->gave_up;) {
        uint32_t cycle = cycle_headed_by(nest, nest->order.at[position]);
        if (cycle == NO_CYCLE)
            encode_block(walk, position);
        else if (walk->encoder->options.unroll)
            encode_unrolled(walk, &nest->cycles.at[cycle]);
        else
            encode_arbitrary_trip(walk, cycle);
        position = cycle == NO_CYCLE ? position + 1 : nest->cycles.at[cycle].end;
    }
}

static void start_lane(Walk *walk, Lane *lane) {
    Encoder *encoder = walk->encoder;
    lane->slots = g_new0(RegisterSlot, walk->slot_count);
    lane->waiting = g_new0(Bdd, walk->program->nest->order.count);
    lane->guard = BDD_TRUE;
    write_term(walk, lane, state_slot(walk, SLOT_TRACE),
               memory_state(encoder->memory, PLANE_DATA, ANY_REGION, 0));
    write_term(walk, lane, state_slot(walk, SLOT_EVENTS), term_constant(walk->graph, 32, 0));
    write_term(walk, lane, state_slot(walk, SLOT_THROWN), term_constant(walk->graph, 32, 0));
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++) {
        Term initial = encode_initial_memory(encoder, plane, lane->id);
        walk->out->ends[lane - walk->lanes].initial.planes[plane] = initial;
        VEC_EACH (region, encoder->regions)
            write_term(walk, lane, memory_slot(walk, *region, plane),
                       *region < REGION_FIRST_PRIVATE ? initial
                                                      : memory_state(encoder->memory, plane, 0, 0));
    }
    lane->waiting[0] = walk->program->is_machine_code
                           ? BDD_TRUE
                           : bdd_of_term(walk->bdds, encode_launched(encoder, lane->id));
}

static void finish_lane(Walk *walk, Lane *lane) {
    LaneEnd *end = &walk->out->ends[lane - walk->lanes];
    if (!has_given_up(walk)) {
        lane->guard = BDD_TRUE;
        end->trace = read_term(walk, lane, state_slot(walk, SLOT_TRACE));
        end->thrown = read_term(walk, lane, state_slot(walk, SLOT_THROWN));
        lane->guard = end->halted;
        end->memory_at_halt =
            end->halted == BDD_FALSE ? end->initial : read_memory(walk, lane, REGION_SHARED);
        lane->guard = end->returned == BDD_FALSE ? BDD_TRUE : end->returned;
        end->memory = read_memory(walk, lane, REGION_SHARED);
        VEC_EACH (result, walk->program->results)
            VEC_PUSH(end->results, read_scalar(walk, lane, result));
    }
    g_free(lane->slots);
    g_free(lane->waiting);
}

static void encode_program(Encoder *encoder, Encoding *out) {
    const WaveProgram *program = out->program;
    Walk walk = {.encoder = encoder,
                 .graph = encoder->graph,
                 .bdds = encoder->bdds,
                 .program = program,
                 .out = out,
                 .is_source = out == &encoder->source,
                 .lane_count = MAX(encoder->options.lane_count, 1) + program->is_machine_code};
    walk.slot_count = state_slot(&walk, SLOT_FIRST_MEMORY + encoder->regions.count * PLANE_COUNT);
    while (out->reached.count < program->blocks.count)
        VEC_PUSH(out->reached, BDD_FALSE);
    for (unsigned i = 0; i < walk.lane_count; i++) {
        walk.lanes[i].is_idle = program->is_machine_code && i + 1 == walk.lane_count;
        walk.lanes[i].id = walk.lanes[i].is_idle ? IDLE_LANE : encoder->options.lanes[i];
        start_lane(&walk, &walk.lanes[i]);
    }
    encode_range(&walk, 0, program->nest->order.count);
    for (unsigned i = 0; i < walk.lane_count; i++)
        finish_lane(&walk, &walk.lanes[i]);
    VEC_FREE(walk.open_loops);
    has_given_up(&walk);
}

bool encode_pair(Encoder *encoder) {
    encoding_clear(&encoder->source);
    encoding_clear(&encoder->target);
    encoder->cases.count = encoder->target_choices.count = encoder->pure_calls.count = 0;
    encoder->call_terms.count = encoder->crossings.count = 0;
    g_hash_table_remove_all(encoder->latest_counterpart);
    matcher_restart(encoder->matcher);
    if (encoder->target.program)
        encode_program(encoder, &encoder->target);
    encode_program(encoder, &encoder->source);
    return !encoder->gave_up;
}
