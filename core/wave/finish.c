// The last step of building: the order of the blocks, dead code, and which writes need a mask.
#include "core/wave/builder.h"

// Named values stay for traces, and loads for the alias classes that they may break.
static bool always_stays(const WaveProgram *program, const WaveInst *inst) {
    return wave_ops[inst->op].properties & OP_IS_EFFECT || inst->op == OP_NAMED ||
           (inst->op == OP_LOAD && program->accesses.at[inst->imm].alias_class);
}

static void drop_dead_code(WaveProgram *program) {
    g_autofree bool *needed = g_new0(bool, program->registers.count);
    IndexVec roots = {0};
    wave_append_scalars(&program->results, &roots);
    for (uint32_t index = 0; index < program->blocks.count; index++) {
        WaveBlock *block = &program->blocks.at[index];
        if (program->nest->position[index] == NO_NODE)
            block->insts.count = 0;
        else if (block->exit == EXIT_BRANCH)
            VEC_PUSH(roots, block->condition);
        VEC_EACH (inst, block->insts)
            if (always_stays(program, inst))
                wave_append_reads(program, inst, &roots);
    }
    VEC_EACH (reg, roots)
        needed[*reg] = true;
    VEC_FREE(roots);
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

// A block runs once in each trip of its cycle, so only a reader outside that cycle can miss a
// value.
static void mark_outliving(WaveProgram *program) {
    const CycleNest *nest = program->nest;
    g_autofree uint32_t *defined_in = g_new0(uint32_t, program->registers.count);
    IndexVec regs = {0};
    VEC_EACH (index, nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        VEC_EACH (inst, block->insts)
            wave_append_writes(program, inst, &regs);
        while (regs.count)
            defined_in[VEC_POP(regs)] = *index;
        VEC_EACH (inst, block->insts)
            wave_append_reads(program, inst, &regs);
        wave_append_exit_reads(program, block, &regs);
        while (regs.count) {
            Reg reg = VEC_POP(regs);
            uint32_t cycle = nest->innermost[defined_in[reg]];
            if (cycle != NO_CYCLE && !cycle_contains(nest, cycle, *index))
                program->registers.at[reg].outlives_mask = true;
        }
    }
    VEC_FREE(regs);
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
    return program;
}
