#include "validator/match/branches.h"

#include "validator/tuning.h"

enum { STRIDE_BITS = 6 };

void match_note_branch(Matcher *matcher, Branch branch) {
    if (!term_is_constant(matcher->graph, branch.condition))
        VEC_PUSH(matcher->branches, branch);
}

Branch *match_next_branch(Matcher *matcher, Bdd guard) {
    VEC_EACH (other, matcher->branches)
        if (other->guard == guard && !other->is_taken)
            return other;
    return NULL;
}

static bool is_paired_already(Matcher *matcher, Branch own) {
    BddTable *bdds = matcher->lemmas->bdds;
    Bdd taken = bdd_and(bdds, own.guard, bdd_of_term(bdds, own.condition));
    bool is_found = taken == own.guard || taken == BDD_FALSE;
    VEC_EACH (other, matcher->branches) {
        if (other->guard != own.guard)
            continue;
        Bdd holds = bdd_of_term(bdds, other->condition);
        if (taken == bdd_and(bdds, own.guard, holds) ||
            taken == bdd_without(bdds, own.guard, holds))
            is_found = other->is_taken = true;
    }
    return is_found;
}

// A counter with a stride misses most limits in its low bits, which are far easier to reason about.
static bool differ_in_low_bits(Lemmas *lemmas, Term claim, Bdd guard) {
    TermGraph *graph = lemmas->graph;
    Term same = term_not(graph, claim);
    if (term_op(graph, same) != OP_EQ ||
        term_width(graph, term_operand(graph, same, 0)) <= STRIDE_BITS)
        return false;
    Term low = term_eq(graph, term_extract(graph, term_operand(graph, same, 0), 0, STRIDE_BITS),
                       term_extract(graph, term_operand(graph, same, 1), 0, STRIDE_BITS));
    return lemma_holds(lemmas, (Lemma){term_not(graph, low), guard, TERM_FALSE, LEMMA_DEEP});
}

// Path conditions will only have the other form, so what they say of this one becomes a fact.
static bool can_replace(Lemmas *lemmas, Branch own, Term other, LemmaKind kind) {
    Lemma lemma = {term_eq(lemmas->graph, own.condition, other), own.guard, TERM_FALSE, kind};
    if (!lemma_holds(lemmas, lemma) &&
        !(own.kind == BRANCH_EXIT && differ_in_low_bits(lemmas, lemma.claim, own.guard)))
        return false;
    Bdd holds = bdd_of_term(lemmas->bdds, other);
    lemmas_assume_false(lemmas, bdd_and(lemmas->bdds, own.guard, holds),
                        term_not(lemmas->graph, own.condition));
    lemmas_assume_false(lemmas, bdd_without(lemmas->bdds, own.guard, holds), own.condition);
    return true;
}

static Term oriented(TermGraph *graph, const Branch *other, bool is_opposite) {
    return is_opposite ? term_not(graph, other->condition) : other->condition;
}

// Two exit tests often agree only on the values that a counter can have, which few samples give it.
static Term pair_by_samples(Matcher *matcher, Branch own) {
    TermGraph *graph = matcher->graph;
    LaneMask reached =
        samples_where(&matcher->samples, bdd_term(matcher->lemmas->bdds, own.guard)) &
        ~matcher->impossible;
    unsigned tries = 0;
    VEC_EACH (other, matcher->branches) {
        if (other->guard != own.guard || other->is_taken ||
            !(term_node(graph, own.condition)->support &
              term_node(graph, other->condition)->support))
            continue;
        LaneMask agree = samples_agree(&matcher->samples, own.condition, other->condition);
        bool are_exits = own.kind != BRANCH_PLAIN && other->kind != BRANCH_PLAIN;
        for (unsigned is_opposite = 0; is_opposite < 2 && tries < MOST_BRANCH_TRIES;
             is_opposite++) {
            if (are_exits ? is_opposite != (own.stays_if != other->stays_if)
                          : reached & (is_opposite ? agree : ~agree))
                continue;
            tries++;
            Term condition = oriented(graph, other, is_opposite);
            if (can_replace(matcher->lemmas, own, condition,
                            are_exits ? LEMMA_DEEP
                            : reached ? LEMMA_LOCAL
                                      : LEMMA_HUNCH)) {
                other->is_taken = true;
                return condition;
            }
        }
    }
    return own.condition;
}

// An unrolled loop keeps only the last of its exit tests.
static Term pair_by_position(Matcher *matcher, Branch own, bool proves) {
    Branch *other = match_next_branch(matcher, own.guard);
    if (other && other->kind == own.kind) {
        Term condition = oriented(matcher->graph, other, own.stays_if != other->stays_if);
        if (!proves || can_replace(matcher->lemmas, own, condition, LEMMA_DEEP)) {
            other->is_taken = true;
            return condition;
        }
    }
    for (unsigned outcome = 0; outcome < 2; outcome++) {
        Term constant = outcome ? TERM_TRUE : TERM_FALSE;
        bool is_expected = own.kind == BRANCH_PLAIN ? proves : outcome == own.stays_if;
        if (is_expected && (!proves || can_replace(matcher->lemmas, own, constant, LEMMA_DEEP)))
            return constant;
    }
    return proves ? pair_by_samples(matcher, own) : own.condition;
}

Term match_branch(Matcher *matcher, Branch branch, Pairing pairing) {
    if (!matcher->is_on || is_paired_already(matcher, branch))
        return branch.condition;
    return pairing == PAIR_LIKELY ? pair_by_samples(matcher, branch)
                                  : pair_by_position(matcher, branch, pairing == PAIR_ANY);
}
