// Inputs and cross-lane operations, for one lane that stands for any or for a few given lanes.
#include "core/wave/group.h"
#include "validator/encode/walk.h"
#include "validator/term/rules.h"

// No work-group has more than 1,024 work-items.
enum { ALL_LANES = 0xff, WORKITEM_BITS = 10 };

// Inputs of the wave itself, numbered apart from the interface's.
#define INPUT_LAUNCHED UINT32_MAX
#define INPUT_LANE_ID (UINT32_MAX - PART_COUNT)
#define INPUT_WAVE_IN_GROUP (UINT32_MAX - 2 * PART_COUNT)

static Term input_variable(Encoder *encoder, uint32_t imm, unsigned lane, WaveType type) {
    return term_apply(encoder->graph,
                      (Function){.kind = FUNCTION_INPUT,
                                 .type = type,
                                 .key = (uint64_t)lane << 32 | imm,
                                 .is_rare = imm % PART_COUNT == PART_POISON,
                                 .flags = lane == ALL_LANES ? TERM_UNIFORM : 0},
                      NULL, 0);
}

// A number of that many bits whose low ones are the lane's.
static Term counting_from_a_wave(Encoder *encoder, uint32_t imm, unsigned lane, unsigned width) {
    unsigned low = bits_length(encoder->source.program->wave_size - 1);
    Term wave = input_variable(encoder, imm, ALL_LANES, (WaveType){.width = width - low});
    return term_concat(encoder->graph, wave, term_constant(encoder->graph, low, lane));
}

// Where the group's size is not known, neither is how the ids of two lanes are related.
static Term encode_workitem_id(Encoder *encoder, uint32_t imm, unsigned axis, unsigned lane) {
    TermGraph *graph = encoder->graph;
    const WaveGroup *group = &encoder->interface->group;
    unsigned wave_size = encoder->source.program->wave_size;
    WaveType type = {.width = WORKITEM_BITS};
    bool is_modelled = encoder->options.lane_count && lane < MAX_LANES && wave_size > 1;
    bool has_rows = group_has_whole_rows(group, wave_size);
    if (has_rows && axis)
        return input_variable(encoder, imm, ALL_LANES, type);
    if (!is_modelled || !group->size[0])
        return input_variable(encoder, imm, lane, type);
    if (has_rows)
        return counting_from_a_wave(encoder, imm, lane, WORKITEM_BITS);
    Term index = counting_from_a_wave(encoder, INPUT_WAVE_IN_GROUP, lane, WORKITEM_BITS);
    for (unsigned lower = 0; lower < axis; lower++)
        index = term_with(graph, OP_UDIV, index, group->size[lower]);
    return term_with(graph, OP_UREM, index, group->size[axis]);
}

Term encode_ids_in_one_row(Encoder *encoder) {
    enum { X_BITS = 8, OTHER_BITS = 1 };
    TermGraph *graph = encoder->graph;
    const WaveInterface *interface = encoder->interface;
    Term all = TERM_TRUE;
    for (uint32_t index = 0; index < interface->inputs.count && !interface->group.size[0];
         index++) {
        int axis = workitem_axis(&interface->inputs.at[index]);
        uint32_t imm = wave_input_imm(index, PART_VALUE);
        for (unsigned i = 0; axis >= 0 && i < MAX(encoder->options.lane_count, 1); i++) {
            unsigned lane = encoder->options.lanes[i];
            Term id = axis
                          ? input_variable(encoder, imm, ALL_LANES, (WaveType){.width = OTHER_BITS})
                          : counting_from_a_wave(encoder, imm, lane, X_BITS);
            all = term_and(graph, all,
                           term_eq(graph, encode_workitem_id(encoder, imm, axis, lane),
                                   term_zext(graph, id, WORKITEM_BITS)));
        }
    }
    return all;
}

static bool may_use_private_memory(const WaveProgram *program) {
    VEC_EACH (access, program->accesses)
        if (access->region < REGION_FIRST_PRIVATE &&
            (access->any_space || access->space == SPACE_PRIVATE))
            return true;
    return false;
}

// A kernel has no caller whose private memory it could be given.
Term encode_initial_memory(Encoder *encoder, WavePlane plane, unsigned lane) {
    const WaveProgram *source = encoder->source.program;
    bool has_own = lane && lane < MAX_LANES && !source->is_kernel_code && plane != PLANE_UNDEF &&
                   plane != PLANE_FROM_UNDEF && may_use_private_memory(source);
    return has_own ? memory_of_lane(encoder->memory, plane, lane)
                   : memory_state(encoder->memory, plane, 0, 0);
}

Term encode_input(Encoder *encoder, uint32_t index, WavePart part, unsigned lane) {
    TermGraph *graph = encoder->graph;
    const WaveInput *input = &encoder->interface->inputs.at[index];
    unsigned width = wave_part_width(input->type, part);
    uint32_t imm = wave_input_imm(index, part);
    if (encoder->options.world)
        return term_constant(graph, width, world_input(encoder->options.world, index, part, lane));
    int axis = workitem_axis(input);
    if (part == PART_VALUE && axis >= 0)
        return term_zext(graph, encode_workitem_id(encoder, imm, axis, lane), width);
    WaveType type = input->type;
    if (g_str_has_prefix(input->key, "workitem.id."))
        type.width = WORKITEM_BITS;
    if (part != PART_VALUE)
        type = (WaveType){
            .width = part == PART_OBJECT ? outside_object_width(encoder->interface, false) : 1};
    return term_zext(graph, input_variable(encoder, imm, input->uniform ? ALL_LANES : lane, type),
                     width);
}

Term encode_launched(Encoder *encoder, unsigned lane) {
    if (encoder->options.world || !encoder->options.lane_count)
        return TERM_TRUE;
    return lane < MAX_LANES ? input_variable(encoder, INPUT_LAUNCHED, lane, (WaveType){.width = 1})
                            : TERM_FALSE;
}

Term encode_lane_id(Walk *walk, const Lane *lane) {
    if (walk->encoder->options.lane_count && !lane->is_idle)
        return term_constant(walk->graph, 32, lane->id);
    WaveType type = {.width = MAX(bits_length(walk->program->wave_size - 1), 1)};
    return term_zext(walk->graph, input_variable(walk->encoder, INPUT_LANE_ID, lane->id, type), 32);
}

static LaneMask modelled_lanes(const Walk *walk) {
    LaneMask lanes = 0;
    for (unsigned i = 0; i < walk->encoder->options.lane_count; i++)
        lanes |= lane_bit(walk->encoder->options.lanes[i]);
    return lanes;
}

Term encode_idle_bit(Walk *walk, const Lane *lane, const WaveInst *inst, Term shifted) {
    TermGraph *graph = walk->graph;
    if (inst->imm || wave_width(walk->program, inst->result) != 1 ||
        term_op(graph, shifted) != OP_LSHR)
        return NO_TERM;
    unsigned width = term_width(graph, shifted);
    Bits others = bits_ones(walk->program->wave_size) & ~(Bits)modelled_lanes(walk);
    bool by_own_id = width >= 32 && term_operand(graph, shifted, 1) ==
                                        term_zext(graph, encode_lane_id(walk, lane), width);
    return by_own_id && !(unsigned_max(graph, term_operand(graph, shifted, 0)) & others)
               ? TERM_FALSE
               : NO_TERM;
}

static Term find_crossing(Walk *walk, const Lane *lane, Term crossing) {
    Encoder *encoder = walk->encoder;
    TermGraph *graph = walk->graph;
    TermNode own = *term_node(graph, crossing);
    for (uint32_t at = 0; at < encoder->crossings.count && !(own.flags & TERM_IN_TARGET); at++) {
        Term other = encoder->crossings.at[at];
        bool same =
            term_node(graph, other)->imm == own.imm && term_width(graph, other) == own.width;
        for (unsigned i = 0; same && i < own.count; i++)
            same = match_terms(encoder->matcher, term_operand(graph, crossing, i),
                               term_operand(graph, other, i), i ? lane->guard : BDD_TRUE);
        if (same)
            return other;
    }
    encoder->has_lone_crossing |= !(own.flags & TERM_IN_TARGET);
    return crossing;
}

// The same operation on the same operands in the same lanes gives the same result.
static Term across_unknown_lanes(Walk *walk, Lane *lane, const WaveInst *inst) {
    TermGraph *graph = walk->graph;
    unsigned width = wave_width(walk->program, inst->result),
             count = 1 + wave_ops[inst->op].operands;
    uint32_t imm = current_loop(walk) << 8 | inst->op;
    Term operands[] = {bdd_term(walk->bdds, lane->guard), read_term(walk, lane, inst->in[0]),
                       read_term(walk, lane, inst->in[1])};
    const TermNode *value = term_node(graph, operands[1]);
    bool is_settled = value->op == TERM_ACROSS && (value->imm & 0xff) != OP_READ_LANE &&
                      value->imm >> 8 == imm >> 8 &&
                      term_operand(graph, operands[1], 0) == operands[0];
    if (inst->op == OP_READ_FIRST && (value->flags & TERM_UNIFORM || is_settled))
        return operands[1];
    if (term_equals(graph, operands[1], 0))
        return term_constant(graph, width, 0);
    Term result = term_raw(graph, TERM_ACROSS, width, imm, operands, count);
    term_node(graph, result)->scope = MAX(term_node(graph, result)->scope, current_loop(walk));
    if (inst->op == OP_BALLOT)
        term_node(graph, result)->zeros = bits_ones(width) & ~bits_ones(walk->program->wave_size);
    if (walk->is_source)
        return find_crossing(walk, lane, result);
    term_mark_all(graph, result, TERM_IN_TARGET);
    VEC_PUSH(walk->encoder->crossings, result);
    return result;
}

static Term unknown_value(Walk *walk, unsigned width) {
    return term_fresh(walk->graph, (Function){.kind = FUNCTION_FRESH, .type.width = width});
}

// All lanes of machine code are on one path, and so take part wherever any does.
static Term takes_part(Walk *walk, const Lane *lane, const Lane *reader) {
    if (walk->program->is_machine_code)
        return TERM_TRUE;
    return bdd_term(walk->bdds, bdd_restrict(walk->bdds, lane->guard, reader->guard));
}

static Term operand_in(Walk *walk, Lane *lane, const WaveInst *inst) {
    if (lane->guard == BDD_FALSE)
        return term_constant(walk->graph, wave_width(walk->program, inst->in[0]), 0);
    return read_term(walk, lane, inst->in[0]);
}

static Term ballot_for(Walk *walk, const Lane *reader, const WaveInst *inst, Term of_others) {
    TermGraph *graph = walk->graph;
    Term mask = NO_TERM;
    unsigned next = 0;
    for (Lane *lane = walk->lanes; lane < walk->lanes + walk->encoder->options.lane_count; lane++) {
        Term bit = term_and(graph, takes_part(walk, lane, reader), operand_in(walk, lane, inst));
        if (lane->id > next)
            bit = term_concat(graph, bit, term_extract(graph, of_others, next, lane->id - next));
        mask = mask ? term_concat(graph, bit, mask) : bit;
        next = lane->id + 1;
    }
    return next == 64 ? mask
                      : term_concat(graph, term_extract(graph, of_others, next, 64 - next), mask);
}

static Term read_for(Walk *walk, Lane *reader, const WaveInst *inst, Term of_others) {
    TermGraph *graph = walk->graph;
    Term index = read_term(walk, reader, inst->in[1]), result = of_others;
    for (Lane *lane = walk->lanes + walk->encoder->options.lane_count; lane-- > walk->lanes;) {
        Term is_it = index ? term_with(graph, OP_EQ, index, lane->id)
                     : walk->program->is_machine_code && lane->id ? TERM_FALSE
                                                                  : TERM_TRUE;
        result = term_select(graph, term_and(graph, is_it, takes_part(walk, lane, reader)),
                             operand_in(walk, lane, inst), result);
    }
    return result;
}

// What the lanes that are not modelled contribute: nothing, unless machine code makes them.
static Term from_other_lanes(Walk *walk, const WaveInst *inst) {
    TermGraph *graph = walk->graph;
    unsigned width = wave_width(walk->program, inst->result);
    Lane *idle = &walk->lanes[walk->lane_count - 1];
    Term theirs = idle->is_idle ? operand_in(walk, idle, inst) : TERM_FALSE;
    if (term_equals(graph, theirs, 0))
        return term_constant(graph, width, 0);
    if (inst->op != OP_BALLOT)
        return unknown_value(walk, width);
    unsigned lanes = walk->program->wave_size;
    return term_zext(graph,
                     theirs == TERM_TRUE ? term_constant(graph, lanes, ~(Bits)0)
                                         : unknown_value(walk, lanes),
                     width);
}

void encode_cross_lane(Walk *walk, const WaveInst *inst) {
    if (!walk->encoder->options.lane_count) {
        write_term(walk, walk->lanes, inst->result, across_unknown_lanes(walk, walk->lanes, inst));
        return;
    }
    Term of_others = from_other_lanes(walk, inst), results[MAX_MODELLED_LANES + 1] = {0};
    Term last_index = NO_TERM;
    for (Lane *lane = walk->lanes; lane < walk->lanes + walk->lane_count; lane++) {
        if (lane->guard == BDD_FALSE)
            continue;
        // Each lane that reads by an index of its own may find something else out there.
        Term index = read_term(walk, lane, inst->in[1]);
        if (last_index && index != last_index)
            of_others = from_other_lanes(walk, inst);
        last_index = index;
        results[lane - walk->lanes] = inst->op == OP_BALLOT
                                          ? ballot_for(walk, lane, inst, of_others)
                                          : read_for(walk, lane, inst, of_others);
    }
    for (unsigned i = 0; i < walk->lane_count; i++)
        if (results[i])
            write_term(walk, &walk->lanes[i], inst->result, results[i]);
}
