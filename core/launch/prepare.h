// Rewrites a wave program for launches, which run each block thousands of times. Afterwards nothing
// else may use the program: its registers are written many times, and a pure primitive's fourth
// operand is a note.
#pragma once

#include "core/wave/program.h"

// The last bit for !fpmath also stands for every greater error.
#define LICENCE_UNBOUNDED (LICENCE_OF_BFLOAT >> 1)

typedef struct {
    WaveProgram *program;
    WaveType *input_types; // how the program uses each input of the interface
    // A comparison that steers a branch or a select has its number, from 1, as its note.
    uint32_t comparisons;
    // Of machine code: the registers that carry all that its branches depend on from block to
    // block. Empty if they depend on what a loop loads.
    IndexVec steering;
    bool has_floats, has_atomics, has_barriers;
} Prepared;

// If `keeps_licences`, a float operation has its licence as its note. Otherwise each licence and
// each free choice gives the natural value. The type of each access becomes that of one element,
// as the program uses it.
Prepared launch_prepare(WaveProgram *program, bool keeps_licences);

// hoist.c
void hoist_invariants(WaveProgram *program);
// lazy.c
void defer_unlikely_arms(WaveProgram *program);
// uses.c: sets the types of the inputs and of the accesses.
void infer_uses(Prepared *prepared);

static inline bool gives_rounded_float(WaveOp op) {
    return op == OP_FADD || op == OP_FMUL || op == OP_FMA || op == OP_FDIV || op == OP_FSQRT ||
           op == OP_FCONVERT;
}
