// Terms as Z3's bit vectors, for the files of this folder. One-bit terms are Booleans.
#pragma once

#include "validator/smt/solver.h"

#include <z3.h>

struct Solver {
    TermMemory *memory;
    TermGraph *graph;
    Z3_context z3;
    Z3_model model;
    Query query;
    unsigned most_effort;
    GHashTable *translations; // of this query, by term
    GHashTable *floats;       // the float that a translation is the bits of
    VEC(Z3_ast) axioms;
    VEC(Z3_app) source_choices;
    TermVec objects, addresses; // that a base or size, or an object, was asked of
    bool needs_model, abstracted, hid_floats, has_floats;
};

Z3_ast translate(Solver *solver, Term term);
// The same with one bit as a vector too.
Z3_ast translate_bits(Solver *solver, Term term);
Z3_ast translate_float(Solver *solver, const TermNode *node, const Term *operands);

Z3_ast smt_number(Solver *solver, unsigned width, Bits value);
// A function of the operands that is known by the node's operator and imm alone.
Z3_ast smt_uninterpreted(Solver *solver, const TermNode *node, const Term *operands);

static inline Z3_ast smt_and(Solver *solver, Z3_ast a, Z3_ast b) {
    return Z3_mk_and(solver->z3, 2, (Z3_ast[]){a, b});
}

static inline Z3_ast smt_or(Solver *solver, Z3_ast a, Z3_ast b) {
    return Z3_mk_or(solver->z3, 2, (Z3_ast[]){a, b});
}

// Terms that hold of the objects that the query has met. Appends them to `facts`.
void state_object_axioms(Solver *solver, TermVec *facts);
