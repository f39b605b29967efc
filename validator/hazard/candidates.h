// The uniform phis of an LLVM function whose SGPR is dead in a block that the wave may run while
// lanes wait with its value.
#pragma once

#include "core/llvm/uniformity.h"

// Lanes part at `branch`, some reach the phi from `early` with a value, and the wave then runs
// `dead`, whose entry is undef. All three are nodes.
typedef struct {
    uint32_t branch, early, dead;
} Exposure;

typedef struct {
    LLVMValueRef phi;
    VEC(Exposure) exposures; // never empty
    // The way to a dead block is short enough to be run with no lane in it.
    bool runs_empty;
} Candidate;

typedef VEC(Candidate) CandidateList;

typedef struct {
    LLVMValueRef user;
    unsigned operand;
} Use;

typedef VEC(Use) UseList;

// A value that is read again later keeps its register, which the phi shares, live in the dead
// block. But the back end deletes a use that makes no difference, so `matters` must confirm one.
typedef struct {
    bool (*matters)(const void *context, const UseList *uses);
    const void *context;
} UseJudge;

CandidateList candidates_find(const Uniformity *uniformity, const UseJudge *judge);
void candidates_clear(CandidateList *candidates);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CandidateList, candidates_clear)
