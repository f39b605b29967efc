// Moves extensions inward through arithmetic that is known not to wrap. Address computations that
// a pass regrouped then have one normal form, where Z3 would have to compare wide adders.
#pragma once

#include "validator/term/term.h"

// Whether a *_WRAPS term is known not to hold.
typedef bool WrapJudge(void *context, Term wraps);

typedef struct {
    TermGraph *graph;
    GHashTable *wraps_of; // lists of *_WRAPS terms, by the result of their operation
    Term indexed;         // terms below this one have been looked at
} Widener;

void widener_clear(Widener *widener);

// A term that equals this one, given what the judge knows.
Term widen(Widener *widener, Term term, WrapJudge *judge, void *context);
