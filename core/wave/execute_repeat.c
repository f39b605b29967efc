// Finds lanes that never end, by Brent's method on the registers that steer the cycles.
#include "core/wave/executor.h"

#include <string.h>

enum { FIRST_SNAPSHOT = 8 };

// A target that goes on for ever is as wrong as one that fails on the way; a source is not.
static void mark_steering(const WaveProgram *program, bool for_source, bool *steers) {
    VEC_EACH (index, program->nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        if (program->nest->innermost[*index] == NO_CYCLE)
            continue;
        if (block->exit == EXIT_BRANCH)
            steers[block->condition] = true;
        VEC_EACH (inst, block->insts) {
            if (inst->op == OP_EXCLUDE_IF || inst->op == OP_UNSURE_IF ||
                (inst->op == OP_UNDEFINED_IF && for_source))
                steers[inst->in[0]] = true;
            if (inst->op != OP_CALL || !program->calls.at[inst->imm].may_not_return)
                continue;
            VEC_EACH (argument, program->calls.at[inst->imm].arguments)
                steers[argument->value] = true;
        }
    }
    wave_mark_sources(program, steers);
}

static void analyse(Executor *executor) {
    const WaveProgram *program = executor->program;
    Repetition *repetition = &executor->repetition;
    g_autofree bool *steers = g_new0(bool, program->registers.count);
    g_autofree uint32_t *defined_in = g_new0(uint32_t, program->registers.count);
    repetition->analysed = true;
    repetition->for_source = executor->options->is_source;
    repetition->registers.count = 0;
    mark_steering(program, repetition->for_source, steers);

    // Only what one block hands to another is state.
    IndexVec regs = {0};
    size_t words = 0;
    VEC_EACH (index, program->nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        VEC_EACH (inst, block->insts) {
            repetition->reads_memory |=
                inst->op == OP_CALL || (inst->op == OP_LOAD && steers[inst->result]);
            for (wave_append_writes(program, inst, &regs); regs.count;)
                defined_in[VEC_POP(regs)] = *index;
        }
        VEC_EACH (inst, block->insts)
            wave_append_reads(program, inst, &regs);
        if (block->exit == EXIT_BRANCH)
            VEC_PUSH(regs, block->condition);
        while (regs.count) {
            Reg reg = VEC_POP(regs);
            const WaveRegister *info = &program->registers.at[reg];
            if (!steers[reg] || info->constant || (!info->variable && defined_in[reg] == *index))
                continue;
            steers[reg] = false;
            VEC_PUSH(repetition->registers, reg);
            words += words_for(info->width);
        }
    }
    VEC_FREE(regs);
    repetition->words = g_renew(uint64_t, repetition->words, words);
}

static void take_snapshot(Executor *executor, uint32_t header, LaneMask lanes) {
    Repetition *repetition = &executor->repetition;
    if (!repetition->analysed || repetition->for_source != executor->options->is_source)
        analyse(executor);
    uint64_t *saved = repetition->words;
    VEC_EACH (reg, repetition->registers) {
        unsigned count = words_for(wave_width(executor->program, *reg));
        memcpy(saved, register_words(executor, *reg), count * sizeof *saved);
        saved += count;
    }
    EACH_LANE (lane, lanes) {
        repetition->changes[lane] = executor->memory.lanes[lane].changes;
        repetition->events[lane] = executor->memory.lanes[lane].events.count;
    }
    repetition->header = header;
    repetition->lanes = lanes;
}

static LaneMask unchanged_lanes(const Executor *executor, LaneMask same) {
    const Repetition *repetition = &executor->repetition;
    const uint64_t *saved = repetition->words;
    for (uint32_t i = 0; same && i < repetition->registers.count; i++) {
        Reg reg = repetition->registers.at[i];
        const uint64_t *now = register_words(executor, reg);
        unsigned count = words_for(wave_width(executor->program, reg));
        if (count == 1)
            same &= ~(*now ^ *saved);
        for (unsigned row = 0; row + MAX_LANES <= count; row += MAX_LANES)
            EACH_LANE (lane, same)
                same &= ~((LaneMask)(now[row + lane] != saved[row + lane]) << lane);
        saved += count;
    }
    EACH_LANE (lane, same) {
        const LaneMemory *view = &executor->memory.lanes[lane];
        if (view->events.count != repetition->events[lane] ||
            (repetition->reads_memory && view->changes != repetition->changes[lane]))
            same &= ~lane_bit(lane);
    }
    return same;
}

LaneMask find_repeating_lanes(Executor *executor, uint32_t header, LaneMask lanes) {
    Repetition *repetition = &executor->repetition;
    uint64_t count = ++repetition->back_edges;
    LaneMask same = 0;
    if (count > FIRST_SNAPSHOT && repetition->header == header)
        same = unchanged_lanes(executor, lanes & repetition->lanes);
    if (executor->program->crosses_lanes && (same != lanes || lanes != repetition->lanes))
        same = 0;
    if (count >= FIRST_SNAPSHOT && (count & (count - 1)) == 0)
        take_snapshot(executor, header, lanes);
    return same;
}
