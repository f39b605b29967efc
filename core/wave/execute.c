// The registers of a run, and the schedule of its blocks.
#include "core/wave/executor.h"

#include <string.h>

static bool passes_through(WaveOp op) {
    return op == OP_NAMED || op == OP_NAMED_POISON || op == OP_PASS_POISON ||
           op == OP_APPROXIMATE || op == OP_DISPUTED;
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
                          !program->registers.at[inst->result].variable &&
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

void broadcast(Executor *executor, Reg reg, Bits value) {
    uint64_t *words = register_words(executor, reg);
    unsigned count = words_for(wave_width(executor->program, reg));
    if (count == 1)
        *words = value ? UINT64_MAX : 0;
    for (unsigned row = 0; row + MAX_LANES <= count; row += MAX_LANES)
        fill_row(words + row, (uint64_t)(value >> row));
}

Executor *executor_new(const WaveProgram *program) {
    Executor *executor = g_new0(Executor, 1);
    executor->program = program;
    executor->offsets = g_new0(uint32_t, program->registers.count);
    executor->taints = g_new0(LaneMask, program->registers.count);
    executor->waiting = g_new0(LaneMask, program->nest->order.count);
    executor->visits = g_new0(uint64_t, program->blocks.count);
    executor->trips = g_new0(unsigned, program->nest->cycles.count);
    executor->entered = g_new0(LaneMask, program->blocks.count + program->stretches.count);
    executor->reached = executor->entered + program->blocks.count;
    executor->word_count = assign_offsets(executor);
    executor->words = g_new0(uint64_t, executor->word_count);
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
    g_free(executor->trips);
    g_free(executor->entered);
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

LaneMask executor_reached(const Executor *executor, uint32_t stretch) {
    const WaveStretch *it = &executor->program->stretches.at[stretch];
    return it->is_masked ? executor->reached[stretch] : executor->entered[it->block];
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
}

static void take_exit(Executor *executor) {
    const WaveProgram *program = executor->program;
    const WaveBlock *block = &program->blocks.at[executor->block];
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
    unsigned limit = executor->options->trip_limit;
    LaneMask repeating =
        limit ? 0 : find_repeating_lanes(executor, cycle->header, executor->active);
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
    unsigned trips = ++executor->trips[cycle - program->nest->cycles.at];
    if (outcome->steps > executor->options->step_limit || (limit && trips > limit))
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
        executor->trips[index] = 0;
    }
    return position + 1;
}

// However those lanes ended, no machine runs them so.
static void exclude_changed_constants(Executor *executor) {
    RunOutcome *outcome = &executor->outcome;
    LaneMask ended = outcome->returned | outcome->halted | outcome->endless;
    executor->active = ended & memory_changed_constants(&executor->memory);
    outcome->returned &= ~executor->active;
    outcome->halted &= ~executor->active;
    outcome->endless &= ~executor->active;
    stop_lanes(executor, UINT64_MAX, &outcome->excluded, NULL);
}

void executor_start(Executor *executor, const RunOptions *options) {
    const WaveProgram *program = executor->program;
    executor->options = options;
    executor->outcome = (RunOutcome){0};
    executor->repetition.back_edges = 0;
    executor->position = 0;
    memset(executor->visits, 0, program->blocks.count * sizeof *executor->visits);
    memset(executor->taints, 0, program->registers.count * sizeof *executor->taints);
    memset(executor->entered, 0,
           (program->blocks.count + program->stretches.count) * sizeof *executor->entered);
    memset(executor->waiting, 0, program->nest->order.count * sizeof *executor->waiting);
    executor->waiting[0] =
        program->is_machine_code ? (LaneMask)bits_ones(program->wave_size) : options->lanes;
}

bool executor_enter_block(Executor *executor) {
    const CycleNest *nest = executor->program->nest;
    while (executor->position < nest->order.count && !executor->waiting[executor->position])
        executor->position = advance(executor, executor->position);
    if (executor->position >= nest->order.count)
        return false;
    executor->block = nest->order.at[executor->position];
    executor->active = executor->waiting[executor->position];
    executor->waiting[executor->position] = 0;
    executor->entered[executor->block] |= executor->active;
    return true;
}

void executor_leave_block(Executor *executor) {
    take_exit(executor);
    executor->position = advance(executor, executor->position);
}

const RunOutcome *executor_run(Executor *executor, const RunOptions *options) {
    const WaveProgram *program = executor->program;
    executor_start(executor, options);
    memory_start(&executor->memory, program, options->world);
    while (executor_enter_block(executor)) {
        execute_block(executor);
        executor_leave_block(executor);
    }
    if (program->calls.count)
        exclude_changed_constants(executor);
    executor->options = NULL;
    return &executor->outcome;
}
