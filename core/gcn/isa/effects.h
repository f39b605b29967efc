// All that an instruction reads and writes, named or not, and the counters that wait for it.
#pragma once

#include "core/gcn/isa/instruction.h"

typedef struct {
    Location first;
    unsigned count;
} RegisterRange;

typedef struct {
    unsigned count;
    RegisterRange at[2 * MAX_OPERANDS + 4];
} RegisterRanges;

// As gfx12 counts them. Before it, lgkmcnt counts COUNTER_LDS and COUNTER_SCALAR, and vmcnt counts
// COUNTER_LOAD, COUNTER_SAMPLE and COUNTER_BVH, and on gfx9 COUNTER_STORE too.
enum {
    COUNTER_LOAD = 1 << 0,
    COUNTER_STORE = 1 << 1,
    COUNTER_SAMPLE = 1 << 2,
    COUNTER_BVH = 1 << 3,
    COUNTER_LDS = 1 << 4,
    COUNTER_SCALAR = 1 << 5,
    COUNTER_EXPORT = 1 << 6,
};

// A write of a part of a register is also a use of it; that inactive lanes keep their value is not.
// An opcode that INDEXES, and any under s_set_gpr_idx_on, reaches others than the registers listed.
typedef struct {
    RegisterRanges defs, uses;
    unsigned named_defs, named_uses; // how many of them, the first, are operands
    unsigned counters;
} Effects;

Effects instruction_effects(const Instruction *instruction, uint32_t features, unsigned wave_size);
