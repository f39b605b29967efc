// Asks Z3 whether terms can hold together.
#pragma once

#include "validator/term/memory.h"

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

typedef struct {
    const Term *formulas;
    uint32_t count;
    // If not NULL, a term whose entry here is not `stamp` is a variable with its known bits.
    const IndexVec *open;
    uint32_t stamp;
    // Floats, and products and quotients of variables, are otherwise uninterpreted.
    bool is_exact;
    bool as_written;     // sums are taken as the programs computed them, not in their normal form
    bool hides_floats;   // their comparisons and NaNs too, which leaves Z3 equalities alone
    bool is_quick;       // likely to be easy, so that the time to start counts most
    bool places_objects; // they are aligned, apart, and as large as declared
    bool keeps_views_apart; // noalias objects too, which a witness needs and a proof must not
    bool quantifies;        // the formulas must hold for every choice of the source
    unsigned effort;        // Z3's resource limit, or 0 for none
    double deadline;
} Query;

typedef struct Solver Solver;

// Z3 starts at the first query. No query gets more effort than that, unless it is 0.
Solver *solver_new(TermMemory *memory, unsigned most_effort);
void solver_free(Solver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

Answer solver_check(Solver *solver, const Query *query);
// Whether the last query left an operation uninterpreted that an exact one would not.
bool solver_abstracted(const Solver *solver);
bool solver_hid_floats(const Solver *solver);

// After ANSWER_YES to a query with all terms open: the value of any term, and the terms for objects
// that the query spoke of.
Bits solver_value(Solver *solver, Term term);
const TermVec *solver_objects(const Solver *solver);
