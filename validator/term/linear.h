// Sums of terms with constant factors: the normal form of additions and multiplications.
#pragma once

#include "validator/term/term.h"

enum { MAX_ADDENDS = 24 };

typedef struct {
    Term term;
    Bits factor;
} Addend;

typedef struct {
    unsigned width, count;
    Bits constant;
    Addend addends[MAX_ADDENDS]; // by term; no factor is zero
} Linear;

void linear_start(Linear *sum, unsigned width);
// Adds factor * term. Returns false if the sum gets too long.
bool linear_add(const TermGraph *graph, Linear *sum, Term term, Bits factor);
