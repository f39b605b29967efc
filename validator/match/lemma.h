// Proves small claims about the two sides, under a path condition and given that the source has had
// no undefined behaviour so far. Only what the sides do not share is opened.
#pragma once

#include "validator/match/widen.h"
#include "validator/smt/solver.h"
#include "validator/term/bdd.h"

typedef struct {
    TermGraph *graph;
    TermMemory *memory;
    BddTable *bdds;
    Solver *solver;     // NULL to use path conditions alone
    bool missed_solver; // a lemma since the facts were forgotten would have gone to it
    double deadline;
    IndexVec false_under; // for each term, the Bdd under which it is known not to hold
    IndexVec true_under;
    Widener widener;
    TermVec facts; // the terms that have one and are no disjunction
    uint64_t facts_hash;
    GHashTable *results, *resisting;
    unsigned effort; // Z3's, for a query
    // The abstraction being built: entries equal to `stamp` are set.
    IndexVec seen, open, depths;
    uint32_t stamp, opened;
    bool as_written;
} Lemmas;

Lemmas *lemmas_new(TermMemory *memory, BddTable *bdds);
void lemmas_free(Lemmas *lemmas);
void lemmas_forget_facts(Lemmas *lemmas);

void lemmas_assume_false(Lemmas *lemmas, Bdd guard, Term condition);

typedef enum {
    LEMMA_LOCAL,
    LEMMA_HUNCH, // more likely false than true, so not worth exact arithmetic
    LEMMA_DEEP,  // it rests on how shared values were computed, so those are opened at once
} LemmaKind;

typedef struct {
    Term claim;
    Bdd guard;
    Term unless; // a poison flag that excuses the claim, or TERM_FALSE
    LemmaKind kind;
} Lemma;

// By path conditions and the logic of flags alone.
bool lemma_is_evident(Lemmas *lemmas, Lemma lemma);
// Whether two sums are the same once extensions are moved inward; `claim` is not used.
bool lemma_sums_agree(Lemmas *lemmas, Lemma lemma, Term a, Term b);
// Whether the flag is clear, shown for each of its disjuncts apart. One that has resisted before is
// not tried again unless `insists`.
bool lemma_flag_is_clear(Lemmas *lemmas, Term flag, Bdd guard, Term unless, bool insists);
// By Z3 too, with little effort.
bool lemma_holds(Lemmas *lemmas, Lemma lemma);
