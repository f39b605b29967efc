#include "core/wave/program.h"

void wave_program_free(WaveProgram *program) {
    if (!program)
        return;
    VEC_EACH (block, program->blocks)
        VEC_FREE(block->insts);
    VEC_EACH (call, program->calls) {
        VEC_FREE(call->arguments);
        VEC_FREE(call->results);
    }
    VEC_FREE(program->registers);
    VEC_FREE(program->blocks);
    VEC_FREE(program->results);
    VEC_FREE(program->origins);
    VEC_FREE(program->accesses);
    VEC_FREE(program->calls);
    VEC_FREE(program->reasons);
    cycle_nest_free(program->nest);
    g_free(program);
}

void wave_append_scalars(const WaveScalarVec *scalars, IndexVec *regs) {
    VEC_EACH (scalar, *scalars) {
        VEC_PUSH(*regs, scalar->value);
        VEC_PUSH(*regs, scalar->poison);
        if (scalar->object)
            VEC_PUSH(*regs, scalar->object);
    }
}

void wave_append_reads(const WaveProgram *program, const WaveInst *inst, IndexVec *regs) {
    if (inst->op == OP_CALL)
        wave_append_scalars(&program->calls.at[inst->imm].arguments, regs);
    for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
        VEC_PUSH(*regs, inst->in[i]);
}

void wave_append_exit_reads(const WaveProgram *program, const WaveBlock *block, IndexVec *regs) {
    if (block->exit == EXIT_BRANCH)
        VEC_PUSH(*regs, block->condition);
    else if (block->exit == EXIT_RETURN)
        wave_append_scalars(&program->results, regs);
}

Graph *wave_graph(const WaveProgram *program) {
    Graph *graph = graph_new(program->blocks.count);
    for (uint32_t from = 0; from < program->blocks.count; from++) {
        const WaveBlock *block = &program->blocks.at[from];
        for (unsigned i = 0; i < wave_target_count(block); i++)
            graph_add_edge(graph, from, block->targets[i]);
    }
    return graph;
}

void wave_append_writes(const WaveProgram *program, const WaveInst *inst, IndexVec *regs) {
    if (inst->op == OP_CALL)
        wave_append_scalars(&program->calls.at[inst->imm].results, regs);
    else if (inst->result)
        VEC_PUSH(*regs, inst->result);
}

typedef struct {
    const WaveInst *inst;
    uint32_t next; // another definition of the same register, plus one
} Definition;

void wave_mark_sources(const WaveProgram *program, bool *needed) {
    g_autofree uint32_t *first = g_new0(uint32_t, program->registers.count);
    VEC(Definition) definitions = {0};
    IndexVec regs = {0}, pending = {0};
    VEC_EACH (block, program->blocks) {
        VEC_EACH (inst, block->insts) {
            for (wave_append_writes(program, inst, &regs); regs.count;) {
                Reg reg = VEC_POP(regs);
                VEC_PUSH(definitions, (Definition){inst, first[reg]});
                first[reg] = definitions.count;
            }
        }
    }
    for (Reg reg = 1; reg < program->registers.count; reg++)
        if (needed[reg])
            VEC_PUSH(pending, reg);
    while (pending.count) {
        for (uint32_t at = first[VEC_POP(pending)]; at; at = definitions.at[at - 1].next)
            wave_append_reads(program, definitions.at[at - 1].inst, &regs);
        while (regs.count) {
            Reg reg = VEC_POP(regs);
            if (!needed[reg])
                VEC_PUSH(pending, reg);
            needed[reg] = true;
        }
    }
    VEC_FREE(definitions);
    VEC_FREE(regs);
    VEC_FREE(pending);
}
