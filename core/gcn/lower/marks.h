// What a program that was lowered `for_pair_proof` tells its prover.
#pragma once

// The `imm` of a SELECT that is a write under exec.
enum { GCN_UNDER_EXEC = 1 };

// What an access has for its `region`.
enum {
    GCN_ACCESS_CACHED = 1 << 0,    // by the scalar cache
    GCN_ACCESS_INVARIANT = 1 << 1, // a load of what is promised not to change
    GCN_ACCESS_ORDERED = 1 << 2,   // volatile, atomic, or not said to be neither
};
