// Binary decision diagrams whose variables are one-bit terms: path conditions in a normal form.
// The newest term is nearest the root, so that extending a path condition is cheap.
#pragma once

#include "validator/term/term.h"

typedef uint32_t Bdd;

enum { BDD_FALSE, BDD_TRUE };

typedef struct {
    Term atom; // NO_TERM in the two leaves
    Bdd if_true, if_false;
    uint32_t next_in_bucket;
    Term term; // the same condition, or NO_TERM until asked
} BddNode;

typedef struct {
    uint32_t key[3];
    Bdd result;
} BddMemo;

typedef struct {
    TermGraph *graph;
    VEC(BddNode) nodes;
    Bdd *buckets;
    uint32_t bucket_count, memo_count;
    BddMemo *memos;
    IndexVec of_term; // plus one
    // Work that is left. Once it runs out, results are meaningless and `exhausted` is set.
    int64_t budget;
    bool exhausted;
} BddTable;

BddTable *bdd_table_new(TermGraph *graph);
void bdd_table_free(BddTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BddTable, bdd_table_free)

Bdd bdd_atom(BddTable *table, Term atom);
Bdd bdd_select(BddTable *table, Bdd condition, Bdd if_true, Bdd if_false);

static inline Bdd bdd_not(BddTable *table, Bdd a) {
    return bdd_select(table, a, BDD_FALSE, BDD_TRUE);
}

static inline Bdd bdd_and(BddTable *table, Bdd a, Bdd b) {
    return bdd_select(table, MAX(a, b), MIN(a, b), BDD_FALSE);
}

static inline Bdd bdd_or(BddTable *table, Bdd a, Bdd b) {
    return bdd_select(table, MAX(a, b), BDD_TRUE, MIN(a, b));
}

static inline Bdd bdd_without(BddTable *table, Bdd a, Bdd b) {
    return bdd_select(table, b, BDD_FALSE, a);
}

static inline bool bdd_implies(BddTable *table, Bdd premise, Bdd conclusion) {
    return bdd_select(table, premise, conclusion, BDD_TRUE) == BDD_TRUE;
}

// A small diagram that agrees with `a` wherever `care` holds.
Bdd bdd_restrict(BddTable *table, Bdd a, Bdd care);

// Opens the term's logic as far as that stays small; the rest becomes atoms.
Bdd bdd_of_term(BddTable *table, Term term);
bool bdd_is_known(const BddTable *table, Term term); // it has been converted either way
Term bdd_term(BddTable *table, Bdd bdd);

// Whether the term is made of one-bit terms by logic alone.
bool term_is_logic(const TermGraph *graph, Term term);
// Applies such a term's operator.
Bdd bdd_combine(BddTable *table, WaveOp op, const Bdd *operands);

// Lends `work` to an attempt whose failure must not spoil the table. Ending it tells whether the
// work was enough.
typedef struct {
    int64_t budget;
    bool exhausted;
} BddAttempt;

BddAttempt bdd_begin_attempt(BddTable *table, int64_t work);
bool bdd_end_attempt(BddTable *table, BddAttempt attempt);
