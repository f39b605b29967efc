#include "core/wave/program.h"

#include <string.h>

void wave_program_free(WaveProgram *program) {
    if (!program)
        return;
    VEC_EACH (block, program->blocks)
        VEC_FREE(block->insts);
    VEC_EACH (call, program->calls) {
        VEC_FREE(call->arguments);
        VEC_FREE(call->results);
        VEC_FREE(call->roles);
    }
    VEC_FREE(program->registers);
    VEC_FREE(program->blocks);
    VEC_FREE(program->results);
    VEC_FREE(program->origins);
    VEC_FREE(program->accesses);
    VEC_FREE(program->calls);
    VEC_FREE(program->reasons);
    VEC_FREE(program->stretches);
    VEC_FREE(program->caveats);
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
    bool *needed;
    bool *passed; // this sweep has passed a definition of it
    bool again;
    IndexVec regs;
} Sweep;

static inline void need(Sweep *sweep, Reg reg) {
    sweep->again |= sweep->passed[reg] & !sweep->needed[reg];
    sweep->needed[reg] = true;
}

static void sweep_call(const WaveProgram *program, const WaveInst *call, Sweep *sweep) {
    bool is_needed = false;
    for (wave_append_writes(program, call, &sweep->regs); sweep->regs.count;) {
        Reg reg = VEC_POP(sweep->regs);
        sweep->passed[reg] = true;
        is_needed |= sweep->needed[reg];
    }
    if (is_needed)
        for (wave_append_reads(program, call, &sweep->regs); sweep->regs.count;)
            need(sweep, VEC_POP(sweep->regs));
}

static void sweep_block(const WaveProgram *program, const WaveBlock *block, Sweep *sweep) {
    for (uint32_t at = block->insts.count; at--;) {
        const WaveInst *inst = &block->insts.at[at];
        if (inst->op == OP_CALL)
            sweep_call(program, inst, sweep);
        if (!inst->result)
            continue;
        sweep->passed[inst->result] = true;
        // What gives a value has at most three operands, and 0 for the rest.
        for (unsigned i = 0; i < 3 && sweep->needed[inst->result]; i++)
            need(sweep, inst->in[i]);
    }
}

// Backwards, so that only what flows around a cycle takes another sweep.
void wave_mark_sources(const WaveProgram *program, bool *needed) {
    g_autofree bool *passed = g_new(bool, program->registers.count);
    Sweep sweep = {needed, passed, .again = true};
    while (sweep.again) {
        sweep.again = false;
        memset(passed, 0, program->registers.count);
        for (uint32_t at = program->nest->order.count; at--;)
            sweep_block(program, &program->blocks.at[program->nest->order.at[at]], &sweep);
    }
    needed[0] = false;
    VEC_FREE(sweep.regs);
}
