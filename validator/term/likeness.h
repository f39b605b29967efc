// Conditions that suffice for two terms to be alike because they are built alike.
#pragma once

#include "validator/term/term.h"

typedef enum {
    RELATION_SAME,
    RELATION_COVERS, // every bit or cell that is set in the second is set in the first
} Relation;

// For values this is exact; for states it may be false although the relation holds.
Term term_likeness(TermGraph *graph, Term a, Term b, Relation relation);

typedef Term PairFunction(void *context, Term a, Term b);

// Applies `function` to the arms of whichever of the two is a select, and selects among the
// results. NO_TERM if neither is one.
Term term_split_selects(TermGraph *graph, Term a, Term b, PairFunction *function, void *context);

static inline void *term_pair_key(Term a, Term b) {
    return GSIZE_TO_POINTER((uint64_t)a << 32 | b);
}
