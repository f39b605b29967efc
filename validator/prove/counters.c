#include "validator/prove/counters.h"

static bool is_invariant(const TermGraph *graph, const EncodedLoop *loop, Term term) {
    return term_node(graph, term)->scope < loop->partner;
}

Term counter_step(TermGraph *graph, const EncodedLoop *loop, const HeaderPhi *phi) {
    if (!phi->symbol || term_width(graph, phi->symbol) > 64)
        return NO_TERM;
    Term step = term_binary(graph, OP_SUB, phi->next.value, phi->symbol);
    return is_invariant(graph, loop, step) && !term_equals(graph, step, 0) ? step : NO_TERM;
}

bool guess_steps(Encoder *encoder, const EncodedLoop *loop, bool of_source) {
    bool changed = false;
    VEC_EACH (phi, loop->values) {
        Guess *guess = encoder_guess(encoder, of_source, loop->cycle, phi->reg);
        Term step = counter_step(encoder->graph, loop, phi);
        changed |= step != guess->step;
        guess->step = step;
    }
    return changed;
}

static bool steps_by_one(TermGraph *graph, Term step) {
    return term_equals(graph, step, 1) ||
           term_equals(graph, step, bits_ones(term_width(graph, step)));
}

// A test for equality bounds a counter only if that cannot jump over the limit.
static Bound bound_by_equality(TermGraph *graph, const HeaderPhi *phi, Bound bound) {
    Term step = term_binary(graph, OP_SUB, phi->next.value, phi->symbol);
    if (bound.holds || !term_is_constant(graph, step) || (!phi->step && !steps_by_one(graph, step)))
        return (Bound){0};
    bound.counts_down = term_value(graph, step) & bits_sign(term_width(graph, step));
    return bound;
}

static Bound bound_by_test(TermGraph *graph, const EncodedLoop *loop, const HeaderPhi *phi,
                           Term test, bool holds) {
    unsigned op = term_op(graph, test);
    for (unsigned side = 0; side < 2 && (op == OP_SLT || op == OP_ULT || op == OP_EQ); side++) {
        Term operand = term_operand(graph, test, side), limit = term_operand(graph, test, !side);
        unsigned width = term_width(graph, operand);
        if (width > term_width(graph, phi->symbol) || is_invariant(graph, loop, operand) ||
            !is_invariant(graph, loop, limit))
            continue;
        Term offset =
            term_binary(graph, OP_SUB, operand, term_extract(graph, phi->next.value, 0, width));
        Bound bound = {op, limit, offset, side, holds, false};
        if (is_invariant(graph, loop, offset))
            return op == OP_EQ ? bound_by_equality(graph, phi, bound) : bound;
    }
    return (Bound){0};
}

// By one of the tests that every back edge passes.
static Bound find_bound(Encoder *encoder, const EncodedLoop *loop, const HeaderPhi *phi) {
    BddTable *bdds = encoder->bdds;
    Bound found = {0};
    VEC_EACH (test, loop->tests) {
        Bdd matched = bdd_of_term(bdds, test->matched);
        bool holds = bdd_implies(bdds, loop->repeats, matched);
        if (!holds && bdd_and(bdds, loop->repeats, matched) != BDD_FALSE)
            continue;
        Bound bound = bound_by_test(encoder->graph, loop, phi, test->written, holds);
        if (bound.limit && (!found.limit || found.op == OP_EQ))
            found = bound;
    }
    return found;
}

// Other bounds hold by their construction.
static bool is_refuted(Encoder *encoder, const EncodedLoop *loop, const HeaderPhi *phi,
                       Bound bound) {
    TermGraph *graph = encoder->graph;
    return encoder->lemmas->solver && phi->step && bound.op == OP_EQ &&
           !steps_by_one(graph, phi->step) &&
           !lemma_holds(encoder->lemmas, (Lemma){term_not(graph, phi->leaves_bound), loop->repeats,
                                                 TERM_FALSE, LEMMA_DEEP});
}

bool guess_bounds(Encoder *encoder, const EncodedLoop *loop, bool of_source) {
    bool changed = false;
    VEC_EACH (phi, loop->values) {
        Guess *guess = encoder_guess(encoder, of_source, loop->cycle, phi->reg);
        Bound known = guess->bound;
        guess->leaves_bounds |= is_refuted(encoder, loop, phi, known);
        bool is_wanted = (of_source ? phi->symbol : phi->step) && !guess->leaves_bounds;
        Bound found = is_wanted ? find_bound(encoder, loop, phi) : (Bound){0};
        // The source's limit need not be a multiple of its stride, as the target's is.
        if (of_source && found.op == OP_EQ && phi->step && !steps_by_one(encoder->graph, phi->step))
            found = (Bound){0};
        guess->bound = found;
        changed |= found.limit != known.limit || found.offset != known.offset ||
                   found.op != known.op || found.holds != known.holds;
    }
    return changed;
}
