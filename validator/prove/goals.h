// What must be shown of an encoded pair, as a list of claims under path conditions.
#pragma once

#include "validator/encode/encode.h"

typedef struct {
    Bdd guard;
    Term claim;
    Term shortcut;    // a claim that suffices and does not speak of `anywhere`, if `claim` does
    const char *what; // would fail: "the result"
    // The instruction that it is about, and its program; or NULL.
    const WaveInst *inst;
    const WaveProgram *program;
} Goal;

typedef struct {
    Encoder *encoder;
    VEC(Goal) list;
    MemoryLocation anywhere; // the byte at which memories are compared
    GHashTable *traces;
} Goals;

Goals goals_begin(Encoder *encoder);
void goals_clear(Goals *goals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Goals, goals_clear)

void goals_add(Goals *goals, Bdd guard, Term claim, const char *what);
void goals_add_same_paths(Goals *goals, Bdd source, Bdd target, const char *what);
// Where `visible` holds of `anywhere`.
void goals_add_memory(Goals *goals, Bdd guard, MemoryPlanes source, MemoryPlanes target,
                      Term visible, const char *what);
// Only that the target has written no shared byte that the source has not.
void goals_add_no_store(Goals *goals, Bdd guard, MemoryPlanes source, MemoryPlanes target,
                        const char *what);
void goals_add_trace(Goals *goals, Bdd guard, Term source, Term target);

// The target may claim of an address only what the source claims of it on the same path.
void goals_add_alias_claims(Goals *goals);
Bdd within_bounds(Encoder *encoder, Bdd guard);

// Undefined behaviour, termination, calls, results and memory, where neither side runs too long.
void goals_add_refinement(Goals *goals);

// Why a proof failed at this goal. The text lives as long as the interface.
const char *goal_subject(const Goal *goal);

Term scalar_refines(TermGraph *graph, TermScalar source, TermScalar target);
