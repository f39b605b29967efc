// What must be shown of an encoded pair, as a list of claims under path conditions.
#pragma once

#include "validator/encode/encode.h"

typedef struct {
    Bdd guard;
    Term claim;
    Term shortcut;    // a claim that suffices and does not speak of `anywhere`, if `claim` does
    const char *what; // would fail: "the result"
} Goal;

typedef struct {
    Encoder *encoder;
    VEC(Goal) list;
    Location anywhere; // the byte at which memories are compared
    GHashTable *traces;
} Goals;

Goals goals_begin(Encoder *encoder);
void goals_clear(Goals *goals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Goals, goals_clear)

void goals_add(Goals *goals, Bdd guard, Term claim, const char *what);
void goals_add_same_paths(Goals *goals, Bdd source, Bdd target, const char *what);
// For the bytes of objects below that id.
void goals_add_memory(Goals *goals, Bdd guard, MemoryPlanes source, MemoryPlanes target,
                      unsigned end_object, const char *what);
void goals_add_trace(Goals *goals, Bdd guard, Term source, Term target);

// Undefined behaviour, termination, calls, results and memory, where neither side runs too long.
void goals_add_refinement(Goals *goals);

Term scalar_refines(TermGraph *graph, TermScalar source, TermScalar target);
