// The schedule of blocks, and the primitives that are neither pure nor calls.
#include "core/support/rng.h"
#include "core/wave/executor.h"

#include <string.h>

static bool passes_through(WaveOp op) {
    return op == OP_NAMED || op == OP_NAMED_POISON || op == OP_PASS_POISON || op == OP_APPROXIMATE;
}

// A result that only repeats its operand shares that operand's words.
static size_t assign_offsets(Executor *executor) {
    const WaveProgram *program = executor->program;
    size_t next = 2 * MAX_LANES; // zeros, for absent operands
    IndexVec regs = {0};
    wave_append_scalars(&program->results, &regs);
    VEC_EACH (index, program->nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        VEC_PUSH(regs, block->condition);
        for (uint32_t at = 0; at <= block->insts.count; at++) {
            const WaveInst *inst = at < block->insts.count ? &block->insts.at[at] : NULL;
            bool shares = inst && passes_through(inst->op) &&
                          !program->registers.at[inst->in[0]].variable &&
                          !program->registers.at[inst->result].outlives_mask;
            if (inst)
                wave_append_reads(program, inst, &regs);
            if (inst && !shares)
                wave_append_writes(program, inst, &regs);
            while (regs.count) {
                Reg reg = VEC_POP(regs);
                if (!reg || executor->offsets[reg])
                    continue;
                executor->offsets[reg] = next;
                next += words_for(wave_width(program, reg));
            }
            if (shares && !executor->offsets[inst->result])
                executor->offsets[inst->result] = executor->offsets[inst->in[0]];
        }
    }
    VEC_FREE(regs);
    return next;
}

static void broadcast(Executor *executor, Reg reg, Bits value) {
    uint64_t *words = register_words(executor, reg);
    unsigned count = words_for(wave_width(executor->program, reg));
    if (count == 1)
        *words = value ? UINT64_MAX : 0;
    for (unsigned row = 0; row + MAX_LANES <= count; row += MAX_LANES)
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            words[row + lane] = (uint64_t)(value >> row);
}

Executor *executor_new(const WaveProgram *program) {
    Executor *executor = g_new0(Executor, 1);
    executor->program = program;
    executor->offsets = g_new0(uint32_t, program->registers.count);
    executor->taints = g_new0(LaneMask, program->registers.count);
    executor->waiting = g_new0(LaneMask, program->nest->order.count);
    executor->visits = g_new0(uint64_t, program->blocks.count);
    executor->words = g_new0(uint64_t, assign_offsets(executor));
    for (Reg reg = 1; reg < program->registers.count; reg++)
        if (program->registers.at[reg].constant && executor->offsets[reg])
            broadcast(executor, reg, program->registers.at[reg].value);
    return executor;
}

void executor_free(Executor *executor) {
    if (!executor)
        return;
    memory_clear(&executor->memory);
    VEC_FREE(executor->repetition.registers);
    VEC_FREE(executor->arguments);
    VEC_FREE(executor->argument_values);
    g_free(executor->repetition.words);
    g_free(executor->offsets);
    g_free(executor->taints);
    g_free(executor->waiting);
    g_free(executor->visits);
    g_free(executor->words);
    g_free(executor);
}

Bits executor_read(const Executor *executor, Reg reg, unsigned lane) {
    return read_lane(executor, reg, lane);
}

Concrete executor_scalar(const Executor *executor, const WaveScalar *scalar, unsigned lane) {
    const LaneMask *taints = executor->taints;
    return (Concrete){.value = read_lane(executor, scalar->value, lane),
                      .object = (uint16_t)read_lane(executor, scalar->object, lane),
                      .poison = read_lane(executor, scalar->poison, lane),
                      .tainted = (taints[scalar->value] | taints[scalar->object]) >> lane & 1,
                      .poison_tainted = taints[scalar->poison] >> lane & 1};
}

Memory *executor_memory(Executor *executor) {
    return &executor->memory;
}

void stop_lanes(Executor *executor, LaneMask lanes, LaneMask *ending, const WaveInst *inst) {
    lanes &= executor->active;
    *ending |= lanes;
    executor->active &= ~lanes;
    EACH_LANE (lane, lanes)
        executor->outcome.stopped_at[lane] = inst;
}

static LaneMask flags_of(const Executor *executor, Reg reg) {
    return *register_words(executor, reg) & executor->active;
}

static void write_all(Executor *executor, Reg reg, Bits value) {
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
        EACH_LANE (lane, active) {
            Bits from = read_lane(executor, inst->in[1], lane);
            bool present = from < MAX_LANES && active >> from & 1;
            write_lane(executor, inst->result, lane,
                       present ? read_lane(executor, inst->in[0], from) : 0);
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

static void observe(Executor *executor, const WaveInst *inst) {
    const RunOptions *options = executor->options;
    if (options->observer)
        options->observer(options->observer_context, executor, executor->block, inst,
                          executor->active);
}

static void execute_impure(Executor *executor, const WaveInst *inst) {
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

static void execute_block(Executor *executor) {
    const WaveProgram *program = executor->program;
    const WaveBlock *block = &program->blocks.at[executor->block];
    observe(executor, NULL);
    for (uint32_t at = 0; at < block->insts.count && executor->active; at++) {
        const WaveInst *inst = &block->insts.at[at];
        if (wave_ops[inst->op].properties & OP_IS_PURE)
            execute_pure(executor, inst);
        else
            execute_impure(executor, inst);
    }
    executor->outcome.steps += block->insts.count + 1;
    executor->visits[executor->block]++;
    if (block->exit == EXIT_RETURN) {
        stop_lanes(executor, UINT64_MAX, &executor->outcome.returned, NULL);
        return;
    }
    LaneMask taken = executor->active;
    if (block->exit == EXIT_BRANCH) {
        taken = flags_of(executor, block->condition);
        executor->outcome.tainted |= executor->taints[block->condition] & executor->active;
        executor->waiting[program->nest->position[block->targets[1]]] |= executor->active & ~taken;
    }
    executor->waiting[program->nest->position[block->targets[0]]] |= taken;
}

static bool must_progress(const WaveProgram *program, const Cycle *cycle) {
    for (uint32_t at = cycle->first; at < cycle->end; at++)
        if (program->blocks.at[program->nest->order.at[at]].must_progress)
            return true;
    return false;
}

// Ends the lanes at the cycle's header that need not, or cannot, go round again.
static void end_trip(Executor *executor, const Cycle *cycle) {
    const WaveProgram *program = executor->program;
    RunOutcome *outcome = &executor->outcome;
    executor->active = executor->waiting[cycle->first];
    LaneMask repeating = find_repeating_lanes(executor, cycle->header, executor->active);
    if (repeating) {
        // The lanes may be going round an outer cycle, and may miss an inner one that must end.
        const Cycle *outermost = cycle;
        while (outermost->parent != NO_CYCLE)
            outermost = &program->nest->cycles.at[outermost->parent];
        LaneMask *ending = &outcome->endless;
        if (must_progress(program, outermost))
            ending = program->blocks.at[outermost->header].must_progress ? &outcome->undefined
                                                                         : &outcome->unfinished;
        stop_lanes(executor, repeating, ending, NULL);
    }
    if (outcome->steps > executor->options->step_limit)
        stop_lanes(executor, UINT64_MAX, &outcome->unfinished, NULL);
    executor->waiting[cycle->first] = executor->active;
}

// The position of the next block to look at: the header of a cycle that ends here and has lanes.
static uint32_t advance(Executor *executor, uint32_t position) {
    const CycleNest *nest = executor->program->nest;
    for (uint32_t index = nest->innermost[nest->order.at[position]];
         index != NO_CYCLE && nest->cycles.at[index].end == position + 1;
         index = nest->cycles.at[index].parent) {
        const Cycle *cycle = &nest->cycles.at[index];
        if (executor->waiting[cycle->first])
            end_trip(executor, cycle);
        if (executor->waiting[cycle->first])
            return cycle->first;
    }
    return position + 1;
}

const RunOutcome *executor_run(Executor *executor, const RunOptions *options) {
    const WaveProgram *program = executor->program;
    const CycleNest *nest = program->nest;
    executor->options = options;
    executor->outcome = (RunOutcome){0};
    executor->repetition.back_edges = 0;
    memset(executor->visits, 0, program->blocks.count * sizeof *executor->visits);
    memset(executor->taints, 0, program->registers.count * sizeof *executor->taints);
    memory_start(&executor->memory, program, options->world);
    executor->waiting[0] =
        program->is_machine_code ? (LaneMask)bits_ones(program->wave_size) : options->lanes;
    for (uint32_t position = 0; position < nest->order.count;
         position = advance(executor, position)) {
        executor->block = nest->order.at[position];
        executor->active = executor->waiting[position];
        executor->waiting[position] = 0;
        if (executor->active)
            execute_block(executor);
    }
    executor->options = NULL;
    return &executor->outcome;
}
