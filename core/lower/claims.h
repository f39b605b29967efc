// What the calls of a pair say about each callee. A callee is the same function on both sides, so
// the target may use what the source says of it, and must not say more.
#pragma once

#include "core/lower/lowering.h"

// Masks have a bit for each of the first 64 arguments.
typedef enum {
    CLAIM_FUNCTION, // AttributeFlags
    CLAIM_UNREAD,
    CLAIM_UNWRITTEN,
    CLAIM_NOT_KEPT,
    CLAIM_RETURNED,
    CLAIM_UNMODELLED, // noalias, initializes and the like
    CLAIM_COUNT,
} ClaimKind;

typedef struct {
    uint64_t of[CLAIM_COUNT];
} Claims;

typedef struct CalleeFacts {
    WaveCallee callee;
    bool by_address;          // it may be what an indirect call reaches, so it is called like one
    bool is_convergent;       // by any call in the source
    uint64_t undef_arguments; // passed as two samples
    Claims by_all[2], by_any[2];
    uint64_t sequence[2]; // a hash of each call's claims, in order
    unsigned calls[2];
} CalleeFacts;

// Gives each opaque call its `callee`.
void survey_claims(Pair *pair);
// Those that a call is lowered under.
Claims claims_in_force(Lowering *l, LLVMValueRef call, const CalleeFacts *facts);
// Whether no call in the source claims as much, nor anything known about the callee.
bool claims_are_unfounded(Lowering *l, LLVMValueRef call, const CalleeFacts *facts);
