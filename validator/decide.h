// Makes the verdict, for IR and machine code alike, from what the engines found and from the
// programs' caveats.
#pragma once

#include "core/lower/lower.h"
#include "validator/verdict.h"

typedef enum { PROOF_NONE, PROOF_BOUNDED, PROOF_COMPLETE } Proof;

// Owns its texts, each of which may be NULL.
typedef struct {
    Proof proof;
    char *scope;      // what the proof covers, or why there is none
    char *difference; // that a witness showed when it was replayed
    DifferenceKind difference_kind;
    LaneMask witness_lanes;
    char *withheld;               // why a difference that a run showed is no witness
    bool is_vacuous;              // no input that the proof covers makes the source defined
    const WaveInst *undefined_at; // where a run of the source was undefined, or NULL
} Evidence;

void evidence_clear(Evidence *evidence);
void evidence_set_proof(Evidence *evidence, Proof proof, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Whether a replayed difference in those lanes would make the verdict `wrong`.
bool witness_counts(const LoweredPair *pair, LaneMask lanes);
bool proof_counts(const LoweredPair *pair);

static inline bool is_refuted(const LoweredPair *pair, const Evidence *evidence) {
    return evidence->difference && witness_counts(pair, evidence->witness_lanes);
}

// Sets the result's verdict, reason and kind of difference.
void decide(const LoweredPair *pair, const Evidence *evidence, CheckResult *result);
