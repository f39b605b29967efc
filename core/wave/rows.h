// Primitives on all 64 lanes at once, in loops that are written for the compiler to vectorise.
#pragma once

#include "core/wave/ops.h"

// The function is also compiled for AVX2 and for AVX-512, which are used where the host has them.
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
#define INLINED static inline __attribute__((always_inline))

#define FOR_LANES(statement)                                                                       \
    for (unsigned i = 0; i < MAX_LANES; i++) {                                                     \
        statement;                                                                                 \
    }                                                                                              \
    return true

// The words of the operands; see Executor.
typedef struct {
    const uint64_t *restrict a, *restrict b, *restrict c;
    unsigned width, operand_width;
} Rows;

static inline LaneMask blend(LaneMask mask, LaneMask where_set, LaneMask elsewhere) {
    return (mask & where_set) | (~mask & elsewhere);
}

// Each is false for what it has no loop for. A test leaves each lane's answer in its top bit.
bool float_rows(WaveOp op, uint32_t imm, const Rows *rows, uint64_t *restrict out);
bool wide_rows(WaveOp op, uint32_t imm, const Rows *rows, uint64_t *restrict out);

// The lanes whose word is not one of the `count` from `first` up.
LaneMask lanes_outside(const uint64_t *words, uint64_t first, uint64_t count);
void fill_row(uint64_t *row, uint64_t value);
