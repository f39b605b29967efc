// What the calls of a pair say about each callee. A callee is the same function on both sides, so
// the target may use what the source says of it, and must not say more.
#pragma once

#include "core/lower/analysis/analysis.h"

enum { CLAIMED_ARGUMENTS = 64 };

// All but the first are masks, with a bit for each of the first CLAIMED_ARGUMENTS.
typedef enum {
    CLAIM_FUNCTION, // AttributeFlags
    CLAIM_UNREAD,
    CLAIM_UNWRITTEN,
    CLAIM_NOT_KEPT,
    CLAIM_RETURNED,
    CLAIM_UNFREED,
    CLAIM_NOT_RETURNED,
    CLAIM_RETURNED_TO_READ,
    CLAIM_ADDRESS_NOT_RETURNED,
    CLAIM_NULLNESS_NOT_RETURNED,
    CLAIM_ADDRESS_UNSEEN,
    CLAIM_NULLNESS_UNSEEN,
    CLAIM_KEPT_TO_READ,
    CLAIM_WRITABLE,
    CLAIM_DEAD_ON_UNWIND,
    CLAIM_FIRST_UNMODELLED, // passes rely on these in ways that a run does not follow
    CLAIM_NOALIAS = CLAIM_FIRST_UNMODELLED,
    CLAIM_INITIALIZES,
    CLAIM_DEAD_ON_RETURN,
    CLAIM_BYVAL,
    CLAIM_COUNT,
} ClaimKind;

typedef struct {
    uint64_t of[CLAIM_COUNT];
} Claims;

static inline bool is_claimed(const Claims *claims, ClaimKind kind, unsigned argument) {
    return argument < CLAIMED_ARGUMENTS && claims->of[kind] >> argument & 1;
}

typedef struct CalleeFacts {
    WaveCallee callee;
    bool by_address;          // it may be what an indirect call reaches, so it is called like one
    bool is_convergent;       // by any call in the source
    uint64_t undef_arguments; // passed as two samples
    Claims by_all[2], by_any[2];
    uint64_t sequence[2]; // a hash of each call's claims, in order: it only picks the encoding
    uint64_t manner;      // of the first call; see manner_of_call()
    bool manners_vary;
    bool may_recur; // so its being speculatable is what is being proved
    bool in_cycle[2];
    unsigned calls[2];
} CalleeFacts;

// Gives each opaque call its `callee`.
void scan_claims(Pair *pair);
// Those that a call is lowered under.
Claims claims_in_force(Lowering *l, LLVMValueRef call, const CalleeFacts *facts);
// Those that the call promises beyond what is known of every call of its callee.
Claims claims_to_promise(Lowering *l, LLVMValueRef call, const CalleeFacts *facts);
// A hash of all that must stay as it is at a call: its convention, marker and ABI attributes.
uint64_t manner_of_call(Lowering *l, LLVMValueRef call);
// Whether no call in the source claims as much, nor anything known about the callee.
bool claims_are_unfounded(Lowering *l, LLVMValueRef call, const CalleeFacts *facts);
