// The primitives that read the world, memory or other lanes, or end a lane.
#include "core/support/rng.h"
#include "core/wave/executor.h"

void write_all(Executor *executor, Reg reg, Bits value) {
    if (!executor->program->registers.at[reg].outlives_mask) {
        broadcast(executor, reg, value);
        return;
    }
    EACH_LANE (lane, executor->active)
        write_lane(executor, reg, lane, value);
}

static void copy_operand(Executor *executor, const WaveInst *inst) {
    if (executor->offsets[inst->result] == executor->offsets[inst->in[0]])
        set_taint(executor, inst->result, executor->taints[inst->in[0]]);
    else
        execute_pure(executor, &(WaveInst){OP_COPY, inst->result, .in = {inst->in[0]}});
}

static Bits choose(Executor *executor, const WaveInst *inst, unsigned lane) {
    const RunOptions *options = executor->options;
    Bits natural = read_lane(executor, inst->in[0], lane);
    Question question = {FACT_CHOICE, lane, 0, inst->result, executor->visits[executor->block], 0};
    if ((inst->imm & 0xff) == CHOICE_TOLERANCE) {
        unsigned way = options->tolerance;
        way = way > 2 ? hash_combine(way, question_hash(&question)) % 3 : way;
        return natural + (way == 1) - (way == 2);
    }
    // The answer is kept as a difference, so that a world without it gives the natural value.
    unsigned width = wave_width(executor->program, inst->result);
    if (!options->is_source)
        return natural ^ world_ask(options->world, question,
                                   &(Hint){.type = {.width = width}, .natural = natural});
    if (!options->choice_seed)
        return natural;
    uint64_t hash = hash_combine(options->choice_seed, question_hash(&question));
    return hash % 4 == 0 ? natural : hash % 4 == 1 ? 0 : (Bits)hash_word(hash) << 64 | hash >> 2;
}

static void execute_choice(Executor *executor, const WaveInst *inst) {
    LaneMask free = flags_of(executor, inst->in[1]);
    bool tolerance = (inst->imm & 0xff) == CHOICE_TOLERANCE;
    bool taints = executor->options->is_source && !tolerance;
    copy_operand(executor, inst);
    EACH_LANE (lane, free)
        write_lane(executor, inst->result, lane, choose(executor, inst, lane));
    executor->taints[inst->result] |=
        (taints ? free : 0) | (executor->taints[inst->in[1]] & executor->active);
    executor->outcome.chose |= taints || tolerance ? free : 0;
}

static void read_lanes(Executor *executor, const WaveInst *inst) {
    LaneMask active = executor->active;
    const uint64_t *values = register_words(executor, inst->in[0]);
    const uint64_t *from = register_words(executor, inst->in[1]);
    uint64_t *result = register_words(executor, inst->result);
    if (words_for(wave_width(executor->program, inst->result)) == MAX_LANES) {
        EACH_LANE (lane, active)
            result[lane] = values[from[lane] % MAX_LANES] &
                           -(active >> from[lane] % MAX_LANES & (from[lane] < MAX_LANES));
        return;
    }
    EACH_LANE (lane, active) {
        bool present = from[lane] < MAX_LANES && active >> from[lane] & 1;
        write_lane(executor, inst->result, lane,
                   present ? read_lane(executor, inst->in[0], from[lane]) : 0);
    }
}

static LaneMask lanes_that_read(const Executor *executor, const WaveInst *inst, LaneMask sources) {
    const uint64_t *from = register_words(executor, inst->in[1]);
    LaneMask lanes = 0;
    EACH_LANE (lane, executor->active)
        lanes |= from[lane] < MAX_LANES ? (sources >> from[lane] & 1) << lane : 0;
    return lanes;
}

static void execute_cross_lane(Executor *executor, const WaveInst *inst) {
    LaneMask active = executor->active;
    // A lane whose path is in doubt might have been here, or not.
    bool tainted = executor->outcome.tainted || executor->taints[inst->in[1]] & active;
    LaneMask taints = executor->taints[inst->in[0]] & active;
    if (inst->op == OP_BALLOT) {
        write_all(executor, inst->result, flags_of(executor, inst->in[0]));
    } else if (inst->op == OP_READ_FIRST) {
        write_all(executor, inst->result,
                  read_lane(executor, inst->in[0], __builtin_ctzll(active)));
        taints &= -active & active;
    } else {
        read_lanes(executor, inst);
        if (taints && !tainted) {
            set_taint(executor, inst->result, lanes_that_read(executor, inst, taints));
            return;
        }
    }
    set_taint(executor, inst->result, tainted || taints ? UINT64_MAX : 0);
}

static Bits query(Executor *executor, const WaveInst *inst, Bits a) {
    World *world = executor->options->world;
    switch (inst->op) {
    case OP_OBJECT_BASE:
        return world_object_base(world, a);
    case OP_OBJECT_SIZE:
        return world_object_size(world, a);
    case OP_OBJECT_WRITABLE:
        return world_object_writable(world, a);
    default:
        return world_object_at(world, a);
    }
}

static void execute_query(Executor *executor, const WaveInst *inst) {
    Bits asked = ~(Bits)0, answer = 0;
    EACH_LANE (lane, executor->active) {
        Bits a = read_lane(executor, inst->in[0], lane);
        if (a != asked)
            answer = query(executor, inst, asked = a);
        write_lane(executor, inst->result, lane, answer);
    }
    set_taint(executor, inst->result, executor->taints[inst->in[0]]);
}

// An input is the same whenever it is read, so lanes that wait elsewhere may get theirs too.
static void copy_input(Executor *executor, Reg reg, WavePart part, const InputLanes *input) {
    uint64_t *words = register_words(executor, reg);
    unsigned width = wave_width(executor->program, reg);
    if (part == PART_POISON) {
        *words = input->poison;
    } else if (part == PART_OBJECT) {
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            words[lane] = input->objects[lane];
    } else if (width > 1 && width <= 64) {
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            words[lane] = (uint64_t)input->values[lane] & (uint64_t)bits_ones(width);
    } else {
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            write_lane(executor, reg, lane, input->values[lane]);
    }
}

static void execute_input(Executor *executor, const WaveInst *inst) {
    World *world = executor->options->world;
    uint32_t index = inst->imm / PART_COUNT;
    WavePart part = inst->imm % PART_COUNT;
    if (world_is_uniform(world, index)) {
        write_all(executor, inst->result, world_input(world, index, part, 0));
        return;
    }
    const InputLanes *all = world_input_lanes(world, index);
    if (all) {
        copy_input(executor, inst->result, part, all);
        return;
    }
    EACH_LANE (lane, executor->active)
        write_lane(executor, inst->result, lane, world_input(world, index, part, lane));
}

static void execute_access(Executor *executor, const WaveInst *inst) {
    const WaveAccess *access = &executor->program->accesses.at[inst->imm];
    const LaneMask *taints = executor->taints;
    LaneMask when = flags_of(executor, inst->in[2]), forbidden = 0, tainted = 0;
    LaneMask doubtful = ((taints[inst->in[0]] | taints[inst->in[1]]) & when) |
                        (taints[inst->in[2]] & executor->active);
    EACH_LANE (lane, inst->op == OP_LOAD ? executor->active : when) {
        Place place = {lane, (uint16_t)read_lane(executor, inst->in[0], lane),
                       (uint64_t)read_lane(executor, inst->in[1], lane)};
        Bits value = 0;
        bool allowed = true, from_tainted = false;
        if (inst->op == OP_STORE) {
            allowed = memory_store(&executor->memory, access, place,
                                   read_lane(executor, inst->in[3], lane),
                                   taints[inst->in[3]] >> lane & 1);
        } else {
            if (when >> lane & 1)
                allowed = memory_load(&executor->memory, access, place, &value, &from_tainted);
            write_lane(executor, inst->result, lane, value);
        }
        tainted |= (LaneMask)from_tainted << lane;
        forbidden |= (LaneMask)!allowed << lane;
    }
    if (inst->op == OP_LOAD)
        set_taint(executor, inst->result, tainted | doubtful);
    else
        executor->outcome.tainted |= doubtful;
    const RunOptions *options = executor->options;
    if (options->observes_stores && inst->op == OP_STORE && access->plane == PLANE_DATA)
        options->observer(options->observer_context, executor, executor->block, inst, when);
    if (!executor->program->is_machine_code)
        stop_lanes(executor, forbidden, &executor->outcome.excluded, inst);
}

static void execute_stop(Executor *executor, const WaveInst *inst) {
    RunOutcome *outcome = &executor->outcome;
    outcome->tainted |= executor->taints[inst->in[0]] & executor->active;
    stop_lanes(executor, flags_of(executor, inst->in[0]),
               inst->op == OP_UNDEFINED_IF ? &outcome->undefined
               : inst->op == OP_EXCLUDE_IF ? &outcome->excluded
                                           : &outcome->unfinished,
               inst);
}

void observe(Executor *executor, const WaveInst *inst) {
    const RunOptions *options = executor->options;
    if (options->observer)
        options->observer(options->observer_context, executor, executor->block, inst,
                          executor->active);
}

void execute_impure(Executor *executor, const WaveInst *inst) {
    switch (inst->op) {
    case OP_INPUT:
        execute_input(executor, inst);
        break;
    case OP_LANE_ID:
        EACH_LANE (lane, executor->active)
            write_lane(executor, inst->result, lane, lane);
        break;
    case OP_LAUNCHED:
        *register_words(executor, inst->result) = executor->options->lanes;
        break;
    case OP_BALLOT:
    case OP_READ_FIRST:
    case OP_READ_LANE:
        execute_cross_lane(executor, inst);
        break;
    case OP_CHOICE:
        execute_choice(executor, inst);
        break;
    case OP_APPROXIMATE:
    case OP_DISPUTED:
        if (inst->op == OP_DISPUTED && !executor->outcome.disputed &&
            flags_of(executor, inst->in[1]))
            executor->outcome.disputed = inst;
        if (!executor->outcome.unmodelled && flags_of(executor, inst->in[1]))
            executor->outcome.unmodelled = inst;
        copy_operand(executor, inst);
        executor->taints[inst->result] |=
            flags_of(executor, inst->in[1]) | (executor->taints[inst->in[1]] & executor->active);
        break;
    case OP_NAMED:
        copy_operand(executor, inst);
        observe(executor, inst);
        break;
    case OP_NAMED_POISON:
    case OP_PASS_POISON:
        copy_operand(executor, inst);
        break;
    case OP_LOAD:
    case OP_STORE:
        execute_access(executor, inst);
        break;
    case OP_FORGET:
        EACH_LANE (lane, executor->active)
            memory_forget(&executor->memory, lane, inst->imm);
        break;
    case OP_BARRIER:
    case OP_FENCE:
        break;
    case OP_ATOMIC:
    case OP_ATOMIC_END:
        executor->memory.in_atomic = inst->op == OP_ATOMIC;
        break;
    case OP_REACHED:
        executor->reached[inst->imm] |=
            (LaneMask)read_lane(executor, inst->in[0], __builtin_ctzll(executor->active));
        break;
    case OP_CALL:
        execute_call(executor, inst);
        break;
    case OP_UNDEFINED_IF:
    case OP_EXCLUDE_IF:
    case OP_UNSURE_IF:
        execute_stop(executor, inst);
        break;
    default:
        execute_query(executor, inst);
    }
}
