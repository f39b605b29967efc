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
    bool is_of_launch;            // the witness is one, and no caveat rules it out
    char *withheld;               // why a difference that a run showed is no witness
    bool withholds_launch;        // that run was a launch, and then nothing else is worth saying
    bool is_vacuous;              // no input that the proof covers makes the source defined
    const WaveInst *undefined_at; // where a run of the source was undefined, or NULL
} Evidence;

void evidence_clear(Evidence *evidence);
void evidence_set_proof(Evidence *evidence, Proof proof, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Whether a replayed difference in those lanes would make the verdict `wrong`.
bool witness_counts(const LoweredPair *pair, LaneMask lanes);
// What rules out a launch of that pair as a witness, or NULL. The caller frees it.
char *obstacle_to_launch(const LoweredPair *pair, bool has_several_lanes);
bool proof_counts(const LoweredPair *pair);

static inline bool is_refuted(const LoweredPair *pair, const Evidence *evidence) {
    return evidence->is_of_launch ||
           (evidence->difference && witness_counts(pair, evidence->witness_lanes));
}

// Sets the result's verdict, reason and kind of difference.
void decide(const LoweredPair *pair, const Evidence *evidence, CheckResult *result);
