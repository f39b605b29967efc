// Merges the source's values into the target's. The target is encoded first and its values are
// noted; a source value that is proved equal to one becomes it, so that what follows is shared.
#pragma once

#include "validator/match/lemma.h"
#include "validator/match/samples.h"

typedef struct {
    Term value, poison;
    Bdd guard;
    uint32_t first_case, case_count; // the encoder's
    uint32_t next_alike;             // an earlier one with the same value, plus one
} TargetValue;

typedef enum { BRANCH_PLAIN, BRANCH_EXIT, BRANCH_LATCH } BranchKind;

typedef struct {
    Term condition;
    Bdd guard;
    BranchKind kind;
    bool stays_if; // of one that can leave a loop: the outcome that does not
    bool is_taken; // of the target's: a branch of the source goes with it
} Branch;

typedef struct {
    TermGraph *graph;
    Lemmas *lemmas;
    Samples samples;
    VEC(TargetValue) values;
    VEC(Branch) branches;
    GHashTable *latest;  // index plus one, by value
    GHashTable *lighter; // the target's flag, by the source's that covers it
    uint32_t position;   // of the last match: the sides mostly keep their order
    uint32_t misses;     // candidates that failed since the last match
    uint32_t facts_seen;
    LaneMask impossible; // samples that those facts rule out
    bool is_on;
} Matcher;

Matcher *matcher_new(Lemmas *lemmas, const WaveProgram *source, const WaveProgram *target);
void matcher_free(Matcher *matcher);
// Before both sides are encoded again.
void matcher_restart(Matcher *matcher);

void match_note(Matcher *matcher, TargetValue value);
// A value that equals this one where the guard holds and it is not poison.
TargetValue match_value(Matcher *matcher, Term value, Term poison, Bdd guard);
// Samples on which this holds are no longer evidence against a match.
void match_rule_out(Matcher *matcher, Term condition, Bdd guard);
// A flag that equals `poison` under the guard, and visibly covers the target's for that value.
Term match_poison(Matcher *matcher, Term poison, Term value, Bdd guard);
// The target's flag, if match_poison() gave this one; it is never set where this one is not.
Term match_lighter_poison(const Matcher *matcher, Term poison);
// A value of the target that samples like this one wherever `unless` is clear, or NO_TERM. Unless
// `may_be_undef`, it is neither undef nor poison.
Term match_guess(Matcher *matcher, Term value, Term unless, uint16_t last_scope, bool may_be_undef);
// Whether two terms are equal under the guard.
bool match_terms(Matcher *matcher, Term a, Term b, Bdd guard);
