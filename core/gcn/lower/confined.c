// Finds the masks that hold only lanes which were launched. A write under one cannot touch what the
// caller keeps in the other lanes, so most functions leave the prover nothing to show about those.
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"

// What a value is confined as: a mask's low half, its high half, or both. So is a flag that holds
// only in launched lanes.
enum { AS_LOW = 1, AS_HIGH = 2, AS_WHOLE = AS_LOW | AS_HIGH };

static unsigned confinement(Machine *m, const WaveInst *inst, const uint8_t *known) {
    unsigned a = known[inst->in[0]], b = known[inst->in[1]], width = width_of(m, inst->result);
    Reg mask = provenance(m, inst->result)->mask_of_bit;
    if (mask)
        return known[mask] == AS_WHOLE || (m->wave_size == 32 && known[mask] & AS_LOW) ? AS_WHOLE
                                                                                       : 0;
    switch (inst->op) {
    case OP_LAUNCHED:
        return AS_WHOLE;
    case OP_COPY:
    case OP_BALLOT:
        return a;
    case OP_AND:
        return a | b;
    case OP_OR:
    case OP_XOR:
        return a & b;
    case OP_SELECT:
        return b & known[inst->in[2]];
    case OP_EXTRACT:
        return width != 32 || width_of(m, inst->in[0]) != 64 ? 0
               : inst->imm == 0                              ? a & AS_LOW
               : inst->imm == 32                             ? a & AS_HIGH
                                                             : 0;
    case OP_CONCAT:
        return width == 64 && width_of(m, inst->in[0]) == 32 ? (a & AS_HIGH) | (b & AS_LOW) : 0;
    default:
        return 0;
    }
}

// The greatest fixed point, since loops carry masks.
bool *find_confined_masks(Machine *m) {
    const WaveProgram *program = m->builder.program;
    uint32_t count = program->registers.count;
    g_autofree uint8_t *known = g_malloc(count);
    for (Reg reg = 0; reg < count; reg++)
        known[reg] =
            program->registers.at[reg].constant && program->registers.at[reg].value ? 0 : AS_WHOLE;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        VEC_EACH (block, program->blocks)
            VEC_EACH (inst, block->insts) {
                if (!inst->result || !known[inst->result])
                    continue;
                unsigned now = known[inst->result] & confinement(m, inst, known);
                has_changed |= now != known[inst->result];
                known[inst->result] = now;
            }
    }
    bool *is_confined = g_new(bool, count);
    for (Reg reg = 0; reg < count; reg++)
        is_confined[reg] = m->wave_size == 32 ? known[reg] & AS_LOW : known[reg] == AS_WHOLE;
    return is_confined;
}
