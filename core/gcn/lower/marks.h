// What a program that was lowered `for_pair_proof` tells its prover.
#pragma once

// The `imm` of a SELECT that is a write under exec.
enum { GCN_UNDER_EXEC = 1 };

// What an access has for its `region`.
enum {
    GCN_ACCESS_CACHED = 1 << 0,    // by the scalar cache
    GCN_ACCESS_INVARIANT = 1 << 1, // a load of what is promised not to change
    GCN_ACCESS_ORDERED = 1 << 2,   // volatile, atomic, or not said to be neither
    // The load only stands for a memory operand. The bits above this one say which.
    GCN_ACCESS_CLAIM = 1 << 3,
};

// The result of an instruction with flags such as `nsw` is NAMED. The `imm` has a bit for each
// flag, and the poison flag is an unknown function of the operands.
