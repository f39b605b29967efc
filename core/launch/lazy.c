// Moves what only one arm of a select needs to just before it, behind a SKIP_UNLESS. Most of a
// float instruction's primitives say which NaN it gives, and most runs have none.
#include "core/launch/prepare.h"

enum { FEWEST_SKIPPED = 2 };

typedef struct {
    const WaveProgram *program;
    uint32_t *uses;
    uint32_t *written_at;  // in the block at hand, plus one
    const WaveInst *insts; // its instructions so far
    uint32_t floor;        // nothing below it may move
} Mover;

static bool can_move(const Mover *mover, Reg reg) {
    uint32_t at = mover->written_at[reg];
    if (at <= mover->floor || mover->uses[reg] != 1 || mover->program->registers.at[reg].variable)
        return false;
    const WaveInst *inst = &mover->insts[at - 1];
    for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
        if (mover->written_at[inst->in[i]] > at)
            return false;
    // One with a note is watched, or counted, wherever it runs.
    return wave_ops[inst->op].properties & OP_IS_PURE && !inst->in[3];
}

// Appends places, each after those of its operands.
static void gather(const Mover *mover, Reg reg, unsigned depth, IndexVec *places) {
    if (!depth || !can_move(mover, reg))
        return;
    const WaveInst *inst = &mover->insts[mover->written_at[reg] - 1];
    for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
        gather(mover, inst->in[i], depth - 1, places);
    VEC_PUSH(*places, mover->written_at[reg] - 1);
}

static void defer_block(Mover *mover, WaveBlock *block) {
    enum { DEEPEST = 32 };
    __typeof__(block->insts) moved = {0};
    IndexVec places = {0};
    bool in_atomic = false;
    mover->floor = 0;
    VEC_EACH (inst, block->insts) {
        in_atomic = inst->op == OP_ATOMIC || (in_atomic && inst->op != OP_ATOMIC_END);
        mover->insts = moved.at;
        mover->floor = in_atomic ? moved.count + 1 : mover->floor;
        places.count = 0;
        if (inst->op == OP_SELECT && wave_width(mover->program, inst->result) > 1)
            gather(mover, inst->in[1], DEEPEST, &places);
        if (places.count >= FEWEST_SKIPPED) {
            VEC_PUSH(moved,
                     (WaveInst){OP_SKIP_UNLESS, 0, {inst->in[0]}, places.count, inst->origin});
            mover->uses[inst->in[0]]++;
            // What lies behind a skip stays there.
            VEC_EACH (place, places) {
                VEC_PUSH(moved, moved.at[*place]);
                mover->written_at[moved.at[*place].result] = 0;
                moved.at[*place] = (WaveInst){.op = OP_COUNT};
            }
        }
        VEC_PUSH(moved, *inst);
        mover->written_at[inst->result] = inst->result ? moved.count : 0;
    }
    block->insts.count = 0;
    VEC_EACH (inst, moved)
        if (inst->op != OP_COUNT)
            VEC_PUSH(block->insts, *inst);
    VEC_FREE(moved);
    VEC_FREE(places);
}

void defer_unlikely_arms(WaveProgram *program) {
    g_autofree uint32_t *tables = g_new0(uint32_t, 2 * (size_t)program->registers.count);
    Mover mover = {program, tables, .written_at = tables + program->registers.count};
    IndexVec regs = {0};
    VEC_EACH (index, program->nest->order) {
        const WaveBlock *block = &program->blocks.at[*index];
        VEC_EACH (inst, block->insts)
            wave_append_reads(program, inst, &regs);
        for (wave_append_exit_reads(program, block, &regs); regs.count;)
            mover.uses[VEC_POP(regs)]++;
    }
    VEC_FREE(regs);
    VEC_EACH (index, program->nest->order) {
        WaveBlock *block = &program->blocks.at[*index];
        defer_block(&mover, block);
        VEC_EACH (inst, block->insts)
            mover.written_at[inst->result] = 0;
    }
}
