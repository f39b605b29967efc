// The rewrite rules behind term_make(). Each keeps the value exactly, and a test has Z3 prove so.
#pragma once

#include "validator/term/term.h"

typedef struct {
    TermGraph *graph;
    WaveOp op;
    unsigned width;
    uint32_t imm;
    Term a, b, c;
} Redex;

// Each gives the rewritten term, or NO_TERM if it does not apply.
#define RULE(name, ...) Term rule_##name(const Redex *redex);
#include "validator/term/rules.def"
#undef RULE

Term apply_rules(const Redex *redex);
unsigned rule_count(void);
const char *rule_name(unsigned rule);

void find_known_bits(const TermGraph *graph, TermNode *node, const Term *operands);

typedef struct {
    SignedBits low, high;
} SignedRange;

SignedRange signed_range(const TermGraph *graph, Term term);

static inline Bits unsigned_max(const TermGraph *graph, Term term) {
    return ~term_node(graph, term)->zeros & bits_ones(term_width(graph, term));
}

static inline bool is_nonnegative(const TermGraph *graph, Term term) {
    return term_node(graph, term)->zeros & bits_sign(term_width(graph, term));
}

static inline bool is_power_of_two(const TermGraph *graph, Term term) {
    return term_is_constant(graph, term) && bits_popcount(term_value(graph, term)) == 1;
}

// The flag that a wider term is the zero extension of, else NO_TERM.
static inline Term widened_flag(const TermGraph *graph, Term term) {
    if (term_is_constant(graph, term))
        return term_value(graph, term) > 1 ? NO_TERM
               : term_value(graph, term)   ? TERM_TRUE
                                           : TERM_FALSE;
    Term inner = term_op(graph, term) == OP_ZEXT ? term_operand(graph, term, 0) : NO_TERM;
    return term_width(graph, inner) == 1 ? inner : NO_TERM;
}

// The operand of a term with that operator, else NO_TERM.
static inline Term inside(const TermGraph *graph, Term term, unsigned op) {
    return term_op(graph, term) == op ? term_operand(graph, term, 0) : NO_TERM;
}
