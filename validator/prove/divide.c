#include "validator/prove/idiom.h"

bool comes_from(const Idioms *m, Reg value, WaveOp op, WaveInst *found) {
    const WaveInst *inst = value < m->registers ? m->maker[value] : NULL;
    if (!inst || inst->op != op)
        return false;
    *found = *inst;
    for (unsigned i = 0; i < wave_ops[op].operands; i++)
        if (m->builder.program->registers.at[inst->in[i]].variable)
            return false;
    return true;
}

bool has_constant(const Idioms *m, Reg value, WaveOp op, Reg *operand, Bits *known) {
    WaveInst inst;
    if (!comes_from(m, value, op, &inst))
        return false;
    bool is_first = wave_ops[op].properties & OP_IS_COMMUTES && is_constant(m, inst.in[0], NULL);
    *operand = inst.in[is_first];
    return is_constant(m, inst.in[!is_first], known);
}

#define VEC_UNSHARE(vec)                                                                           \
    ((vec).at = g_memdup2((vec).at, (vec).count * sizeof *(vec).at), (vec).capacity = (vec).count)

// Its blocks are empty.
static WaveProgram *begin_copy(const WaveProgram *program) {
    WaveProgram *copy = g_memdup2(program, sizeof *program);
    VEC_UNSHARE(copy->registers);
    VEC_UNSHARE(copy->blocks);
    VEC_EACH (block, copy->blocks) {
        block->insts.at = NULL;
        block->insts.count = block->insts.capacity = 0;
    }
    copy->nest = NULL;
    copy->size = 0;
    return copy;
}

Restored restore_divisions(const WaveProgram *program, bool trusts_large_divisors) {
    g_autofree const WaveInst **maker = g_new0(const WaveInst *, program->registers.count);
    VEC_EACH (block, program->blocks)
        VEC_EACH (inst, block->insts)
            if (inst->result && !program->registers.at[inst->result].variable)
                maker[inst->result] = inst;
    Restored restored = {.program = begin_copy(program)};
    Idioms idioms = {
        {.program = restored.program}, maker, program->registers.count, trusts_large_divisors};
    WaveBuilder *builder = &idioms.builder;
    bool has_any = false;
    for (builder->block = 0; builder->block < program->blocks.count; builder->block++)
        VEC_EACH (inst, program->blocks.at[builder->block].insts) {
            builder->origin = inst->origin;
            bool may_divide = maker[inst->result] && width_of(&idioms, inst->result) == 32;
            Reg value = may_divide ? division_by_variable(&idioms, inst) : 0;
            restored.has_variable_divisor |= value != 0;
            value = may_divide && !value ? division_by_constant(&idioms, inst) : value;
            has_any |= value != 0;
            VEC_PUSH(restored.program->blocks.at[builder->block].insts,
                     value ? (WaveInst){OP_COPY, inst->result, {value}, .origin = inst->origin}
                           : *inst);
        }
    wave_finish(builder);
    if (!has_any)
        restored_clear(&restored);
    return restored;
}

void restored_clear(Restored *restored) {
    WaveProgram *copy = g_steal_pointer(&restored->program);
    if (!copy)
        return;
    VEC_EACH (block, copy->blocks)
        VEC_FREE(block->insts);
    VEC_FREE(copy->blocks);
    VEC_FREE(copy->registers);
    cycle_nest_free(copy->nest);
    g_free(copy);
}
