// The last step of building: the order of the blocks, dead code, and which writes need a mask.
#include "core/wave/builder.h"
#include "core/wave/verify.h"

// Named values stay for traces, and loads for the alias classes that they may break.
static bool always_stays(const WaveProgram *program, const WaveInst *inst) {
    return wave_ops[inst->op].properties & OP_IS_EFFECT || inst->op == OP_NAMED ||
           (inst->op == OP_LOAD && program->accesses.at[inst->imm].alias_class);
}

static void need_scalars(const WaveScalarVec *scalars, bool *needed) {
    VEC_EACH (scalar, *scalars)
        needed[scalar->value] = needed[scalar->poison] = needed[scalar->object] = true;
}

static void drop_dead_code(WaveProgram *program) {
    g_autofree bool *needed = g_new0(bool, program->registers.count);
    need_scalars(&program->results, needed);
    for (uint32_t index = 0; index < program->blocks.count; index++) {
        WaveBlock *block = &program->blocks.at[index];
        if (program->nest->position[index] == NO_NODE)
            block->insts.count = 0;
        else if (block->exit == EXIT_BRANCH)
            needed[block->condition] = true;
        VEC_EACH (inst, block->insts) {
            if (inst->op == OP_CALL)
                need_scalars(&program->calls.at[inst->imm].arguments, needed);
            else if (always_stays(program, inst))
                needed[inst->in[0]] = needed[inst->in[1]] = needed[inst->in[2]] =
                    needed[inst->in[3]] = true;
        }
    }
    wave_mark_sources(program, needed);
    VEC_EACH (block, program->blocks) {
        uint32_t kept = 0;
        VEC_EACH (inst, block->insts) {
            if (!always_stays(program, inst) && !needed[inst->result])
                continue;
            block->insts.at[kept++] = *inst;
            program->crosses_lanes |=
                wave_ops[inst->op].properties & OP_IS_CROSS_LANE || inst->op == OP_LANE_ID;
        }
        block->insts.count = kept;
        program->size += kept;
    }
}

static inline void note_read(WaveProgram *program, const uint32_t *cycles, Reg reg,
                             uint32_t block) {
    if (cycles[reg] && !cycle_contains(program->nest, cycles[reg] - 1, block))
        program->registers.at[reg].outlives_mask = true;
}

// A block runs once in each trip of its cycle, so only a reader outside that cycle can miss a
// value.
static void mark_read_outside_cycle(WaveProgram *program) {
    const CycleNest *nest = program->nest;
    g_autofree uint32_t *cycles = g_new0(uint32_t, program->registers.count); // plus one
    IndexVec regs = {0};
    VEC_EACH (index, nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        uint32_t own = nest->innermost[*index] + 1;
        VEC_EACH (inst, block->insts) {
            cycles[inst->result] = inst->result ? own : 0;
            if (inst->op == OP_CALL) {
                for (wave_append_writes(program, inst, &regs); regs.count;)
                    cycles[VEC_POP(regs)] = own;
                for (wave_append_reads(program, inst, &regs); regs.count;)
                    note_read(program, cycles, VEC_POP(regs), *index);
            }
            for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
                note_read(program, cycles, inst->in[i], *index);
        }
        for (wave_append_exit_reads(program, block, &regs); regs.count;)
            note_read(program, cycles, VEC_POP(regs), *index);
    }
    VEC_FREE(regs);
}

static void mark_outliving(WaveProgram *program) {
    if (program->nest->cycles.count)
        mark_read_outside_cycle(program);
    VEC_EACH (info, program->registers)
        info->outlives_mask = info->outlives_mask || info->variable;
}

WaveProgram *wave_finish(WaveBuilder *builder) {
    WaveProgram *program = g_steal_pointer(&builder->program);
    wave_abandon(builder);
    g_autoptr(Graph) graph = wave_graph(program);
    program->nest = cycle_nest_new(graph);
    drop_dead_code(program);
    mark_outliving(program);
#ifdef WAVECHECK_VERIFY
    g_assert_cmpstr(wave_verify(program), ==, NULL);
#endif
    return program;
}
