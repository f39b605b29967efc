#include "validator/prove/bounds.h"

static bool is_invariant(const TermGraph *graph, const EncodedLoop *loop, Term term) {
    return term_node(graph, term)->scope < loop->partner;
}

// A test for equality bounds a counter only if no value is skipped.
static Bound bound_by_equality(TermGraph *graph, const Carried *carried, Bound bound) {
    Term step = term_binary(graph, OP_SUB, carried->next.value, carried->symbol);
    bound.counts_down = term_equals(graph, step, bits_ones(term_width(graph, step)));
    return !bound.holds && (bound.counts_down || term_equals(graph, step, 1)) ? bound : (Bound){0};
}

static Bound bound_by_test(TermGraph *graph, const EncodedLoop *loop, const Carried *carried,
                           Term test, bool holds) {
    unsigned op = term_op(graph, test);
    for (unsigned side = 0; side < 2 && (op == OP_SLT || op == OP_ULT || op == OP_EQ); side++) {
        Term operand = term_operand(graph, test, side), limit = term_operand(graph, test, !side);
        unsigned width = term_width(graph, operand);
        if (width > term_width(graph, carried->symbol) || is_invariant(graph, loop, operand) ||
            !is_invariant(graph, loop, limit))
            continue;
        Term offset =
            term_binary(graph, OP_SUB, operand, term_extract(graph, carried->next.value, 0, width));
        Bound bound = {op, limit, offset, side, holds, false};
        if (is_invariant(graph, loop, offset))
            return op == OP_EQ ? bound_by_equality(graph, carried, bound) : bound;
    }
    return (Bound){0};
}

// By one of the tests that every back edge passes.
static Bound find_bound(Encoder *encoder, const EncodedLoop *loop, const Carried *carried) {
    BddTable *bdds = encoder->bdds;
    Bound found = {0};
    VEC_EACH (test, loop->tests) {
        Bdd matched = bdd_of_term(bdds, test->matched);
        bool holds = bdd_implies(bdds, loop->repeats, matched);
        if (!holds && bdd_and(bdds, loop->repeats, matched) != BDD_FALSE)
            continue;
        Bound bound = bound_by_test(encoder->graph, loop, carried, test->written, holds);
        if (bound.limit && (!found.limit || found.op == OP_EQ))
            found = bound;
    }
    return found;
}

bool guess_bounds(Encoder *encoder, const EncodedLoop *loop) {
    bool changed = false;
    VEC_EACH (carried, loop->values) {
        Bound *known = &encoder_guess(encoder, true, loop->cycle, carried->reg)->bound;
        Bound found = carried->symbol ? find_bound(encoder, loop, carried) : (Bound){0};
        changed |= found.limit != known->limit || found.offset != known->offset ||
                   found.op != known->op || found.holds != known->holds;
        *known = found;
    }
    return changed;
}
