// Takes out of a loop what is the same on each trip. One instruction of machine code is many
// primitives, and most of those of an access only work on its address.
#include "core/launch/prepare.h"

// The one block from which the cycle is entered, if it runs once for each entry; or NULL.
static WaveBlock *preheader_of(const WaveProgram *program, uint32_t number) {
    const CycleNest *nest = program->nest;
    const Cycle *cycle = &nest->cycles.at[number];
    WaveBlock *found = NULL;
    for (uint32_t position = 0; position < cycle->first && !cycle->irreducible; position++) {
        uint32_t index = nest->order.at[position];
        WaveBlock *block = &program->blocks.at[index];
        if (!(block->exit != EXIT_RETURN && block->targets[0] == cycle->header) &&
            !(block->exit == EXIT_BRANCH && block->targets[1] == cycle->header))
            continue;
        if (found || nest->innermost[index] != cycle->parent)
            return NULL;
        found = block;
    }
    return found;
}

// `written_in` has for each register the last cycle that was found to write it, plus one. Floats
// and comparisons with a note are watched where they run.
static bool is_invariant(const WaveProgram *program, const WaveInst *inst,
                         const uint32_t *written_in, uint32_t mark) {
    unsigned properties = wave_ops[inst->op].properties;
    if (!(properties & OP_IS_PURE) || properties & OP_IS_FLOAT || inst->in[3] ||
        program->registers.at[inst->result].variable)
        return false;
    for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
        if (written_in[inst->in[i]] == mark || program->registers.at[inst->in[i]].variable)
            return false;
    return true;
}

static void hoist_from(WaveProgram *program, uint32_t number, uint32_t *written_in) {
    const Cycle *cycle = &program->nest->cycles.at[number];
    WaveBlock *preheader = preheader_of(program, number);
    IndexVec writes = {0};
    for (uint32_t position = cycle->first; preheader && position < cycle->end; position++) {
        uint32_t index = program->nest->order.at[position], kept = 0;
        WaveBlock *block = &program->blocks.at[index];
        bool stays = program->nest->innermost[index] != number;
        bool in_atomic = false;
        VEC_EACH (inst, block->insts) {
            in_atomic = inst->op == OP_ATOMIC || (in_atomic && inst->op != OP_ATOMIC_END);
            if (!stays && !in_atomic && is_invariant(program, inst, written_in, number + 1)) {
                VEC_PUSH(preheader->insts, *inst);
                continue;
            }
            for (wave_append_writes(program, inst, &writes); writes.count;)
                written_in[VEC_POP(writes)] = number + 1;
            block->insts.at[kept++] = *inst;
        }
        block->insts.count = kept;
    }
    VEC_FREE(writes);
}

void hoist_invariants(WaveProgram *program) {
    g_autofree uint32_t *written_in = g_new0(uint32_t, program->registers.count);
    for (uint32_t number = program->nest->cycles.count; number--;)
        hoist_from(program, number, written_in);
}
