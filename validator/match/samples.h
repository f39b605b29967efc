// The values of terms on 64 made-up inputs. They only suggest which terms are equal: loads ignore
// stores, and choices take their natural values.
#pragma once

#include "validator/refute/sampler.h"
#include "validator/term/term.h"

typedef struct {
    const TermGraph *graph;
    Sampler sampler;
    IndexVec offsets; // of each term's row in `words`, or 0
    VEC(uint64_t) words;
} Samples;

void samples_clear(Samples *samples);

// Where a one-bit term holds.
LaneMask samples_where(Samples *samples, Term condition);
// Where two terms of one width are equal.
LaneMask samples_agree(Samples *samples, Term a, Term b);
Bits samples_value(Samples *samples, Term term, unsigned sample);
