#include "validator/match/lemma.h"

#include "core/support/clock.h"
#include "core/support/rng.h"
#include "validator/match/cone.h"
#include "validator/match/extents.h"
#include "validator/tuning.h"

Lemmas *lemmas_new(TermMemory *memory, BddTable *bdds) {
    Lemmas *lemmas = g_new0(Lemmas, 1);
    lemmas->graph = memory->graph;
    lemmas->memory = memory;
    lemmas->bdds = bdds;
    lemmas->widener.graph = memory->graph;
    lemmas->results = g_hash_table_new(NULL, NULL);
    lemmas->resisting = g_hash_table_new(NULL, NULL);
    lemmas->effort = LEMMA_EFFORT;
    return lemmas;
}

void lemmas_free(Lemmas *lemmas) {
    VEC_FREE(lemmas->false_under);
    VEC_FREE(lemmas->true_under);
    widener_clear(&lemmas->widener);
    VEC_FREE(lemmas->facts);
    VEC_FREE(lemmas->seen);
    VEC_FREE(lemmas->open);
    VEC_FREE(lemmas->depths);
    g_hash_table_unref(lemmas->results);
    g_hash_table_unref(lemmas->resisting);
    g_free(lemmas);
}

void lemmas_forget_facts(Lemmas *lemmas) {
    lemmas->false_under.count = lemmas->true_under.count = lemmas->facts.count = 0;
    lemmas->facts_hash = 0;
    lemmas->missed_solver = false;
}

void lemmas_assume_false(Lemmas *lemmas, Bdd guard, Term condition) {
    TermGraph *graph = lemmas->graph;
    Bdd known = *index_entry(&lemmas->false_under, condition);
    if (bdd_implies(lemmas->bdds, guard, known))
        return;
    *index_entry(&lemmas->false_under, condition) = bdd_or(lemmas->bdds, known, guard);
    lemmas->facts_hash = hash_combine(lemmas->facts_hash, (uint64_t)guard << 32 | condition);
    Term holds = term_op(graph, condition) == OP_NOT ? term_operand(graph, condition, 0) : NO_TERM;
    if (holds)
        *index_entry(&lemmas->true_under, holds) = lemmas->false_under.at[condition];
    if (term_op(graph, holds) == OP_AND) {
        lemmas_assume_false(lemmas, guard, term_not(graph, term_operand(graph, holds, 0)));
        lemmas_assume_false(lemmas, guard, term_not(graph, term_operand(graph, holds, 1)));
    } else if (term_op(graph, condition) == OP_OR) {
        lemmas_assume_false(lemmas, guard, term_operand(graph, condition, 0));
        lemmas_assume_false(lemmas, guard, term_operand(graph, condition, 1));
    } else if (known == BDD_FALSE) {
        VEC_PUSH(lemmas->facts, condition);
    }
}

typedef struct {
    Lemmas *lemmas;
    GHashTable *results;
    Bdd guard;
} Unfolding;

// A flag is unfolded through that many named ones, and then stands for itself.
static Bdd unfold(Unfolding *unfolding, Term term, unsigned depth) {
    Lemmas *lemmas = unfolding->lemmas;
    BddTable *bdds = lemmas->bdds;
    void *known;
    if (g_hash_table_lookup_extended(unfolding->results, GUINT_TO_POINTER(term), NULL, &known))
        return GPOINTER_TO_UINT(known);
    Bdd result, excluded = *index_entry(&lemmas->false_under, term);
    bool is_named = term_has_flags(lemmas->graph, term, TERM_NAMED_POISON);
    if (bdds->exhausted || (excluded && bdd_implies(bdds, unfolding->guard, excluded)))
        return BDD_FALSE;
    Bdd included = *index_entry(&lemmas->true_under, term);
    if (included && bdd_implies(bdds, unfolding->guard, included))
        return BDD_TRUE;
    if (extents_rule_out(lemmas, term, unfolding->guard)) {
        result = BDD_FALSE;
    } else if (!term_is_logic(lemmas->graph, term) || bdd_is_known(bdds, term)) {
        result = bdd_of_term(bdds, term);
    } else if (is_named && !depth) {
        result = bdd_atom(bdds, term);
    } else {
        Bdd operands[3] = {0};
        for (unsigned i = 0; i < term_node(lemmas->graph, term)->count; i++)
            operands[i] = unfold(unfolding, term_operand(lemmas->graph, term, i), depth - is_named);
        result = bdd_combine(bdds, term_op(lemmas->graph, term), operands);
    }
    result = bdd_or(bdds, bdd_without(bdds, result, excluded), included);
    g_hash_table_insert(unfolding->results, GUINT_TO_POINTER(term), GUINT_TO_POINTER(result));
    return result;
}

// The parts of a disjunction, nearest first.
static TermVec disjuncts_of(Lemmas *lemmas, Term term) {
    TermVec parts = {0};
    uint32_t stamp = ++lemmas->stamp;
    VEC_PUSH(parts, term);
    *index_entry(&lemmas->seen, term) = stamp;
    for (uint32_t next = 0; next < parts.count && parts.count < MOST_POISON_PARTS; next++) {
        for (unsigned i = 0; term_op(lemmas->graph, parts.at[next]) == OP_OR && i < 2; i++) {
            Term part = term_operand(lemmas->graph, parts.at[next], i);
            if (*index_entry(&lemmas->seen, part) != stamp)
                VEC_PUSH(parts, part);
            *index_entry(&lemmas->seen, part) = stamp;
        }
    }
    return parts;
}

static bool is_evident_at(Lemmas *lemmas, Lemma lemma, const TermVec *excuses, unsigned depth,
                          bool *ran_out) {
    BddTable *bdds = lemmas->bdds;
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    Unfolding unfolding = {lemmas, results, lemma.guard};
    BddAttempt attempt = bdd_begin_attempt(bdds, lemmas->effort / EFFORT_PER_LOGIC_STEP);
    // An excuse that is no plain disjunction is unfolded as well; the others are simply false.
    Bdd care = lemma.guard;
    for (uint32_t i = 0; i < MIN(excuses->count, 8 * depth); i++)
        if (term_op(lemmas->graph, excuses->at[i]) != OP_OR &&
            term_is_logic(lemmas->graph, excuses->at[i]))
            care = bdd_without(bdds, care, unfold(&unfolding, excuses->at[i], depth));
    g_hash_table_remove_all(results);
    VEC_EACH (excuse, *excuses)
        g_hash_table_insert(results, GUINT_TO_POINTER(*excuse), GUINT_TO_POINTER(BDD_FALSE));
    bool holds = bdd_implies(bdds, care, unfold(&unfolding, lemma.claim, depth));
    *ran_out = !bdd_end_attempt(bdds, attempt);
    return holds && !*ran_out;
}

bool lemma_is_evident(Lemmas *lemmas, Lemma lemma) {
    if (lemma.claim == TERM_TRUE || lemma.guard == BDD_FALSE || lemma.unless == TERM_TRUE)
        return true;
    Term denial = term_not(lemmas->graph, lemma.claim);
    if (bdd_implies(lemmas->bdds, lemma.guard, *index_entry(&lemmas->false_under, denial)))
        return true;
    TermVec excuses = disjuncts_of(lemmas, lemma.unless);
    bool holds = false, ran_out = false;
    for (unsigned depth = 1; depth <= 16 && !holds && !ran_out; depth *= 4)
        holds = is_evident_at(lemmas, lemma, &excuses, depth, &ran_out);
    VEC_FREE(excuses);
    return holds;
}

typedef struct {
    Lemmas *lemmas;
    Bdd guard;
} WrapFacts;

// disjuncts_of() has just marked the excuses as seen.
static bool cannot_wrap(void *context, Term wraps) {
    const WrapFacts *facts = context;
    Lemmas *lemmas = facts->lemmas;
    return *index_entry(&lemmas->seen, wraps) == lemmas->stamp ||
           bdd_implies(lemmas->bdds, facts->guard, *index_entry(&lemmas->false_under, wraps));
}

bool lemma_sums_agree(Lemmas *lemmas, Lemma lemma, Term a, Term b) {
    TermVec excuses = disjuncts_of(lemmas, lemma.unless);
    VEC_FREE(excuses);
    Term difference = term_binary(lemmas->graph, OP_SUB, a, b);
    return term_equals(
        lemmas->graph,
        widen(&lemmas->widener, difference, cannot_wrap, &(WrapFacts){lemmas, lemma.guard}), 0);
}

bool lemma_holds(Lemmas *lemmas, Lemma lemma) {
    if (lemma_is_evident(lemmas, lemma))
        return true;
    lemmas->missed_solver |= !lemmas->solver;
    if (!lemmas->solver || clock_now() > lemmas->deadline)
        return false;
    uint64_t hash = hash_combine(hash_combine(lemmas->facts_hash + lemmas->effort, lemma.guard),
                                 (uint64_t)lemma.claim << 32 | lemma.unless);
    void *known = NULL;
    if (!g_hash_table_lookup_extended(lemmas->results, GSIZE_TO_POINTER(hash), NULL, &known)) {
        TermVec excuses = disjuncts_of(lemmas, lemma.unless);
        known = GINT_TO_POINTER(cone_proves(lemmas, lemma, &excuses));
        VEC_FREE(excuses);
        g_hash_table_insert(lemmas->results, GSIZE_TO_POINTER(hash), known);
    }
    return known;
}

static bool is_clear_by_parts(Lemmas *lemmas, Term flag, Lemma lemma, bool insists,
                              GHashTable *done) {
    TermGraph *graph = lemmas->graph;
    if (!g_hash_table_add(done, GUINT_TO_POINTER(flag)))
        return true;
    if (!insists && g_hash_table_contains(lemmas->resisting, GUINT_TO_POINTER(flag)))
        return false;
    lemma.claim = term_not(graph, flag);
    bool is_clear;
    if (term_op(graph, flag) == OP_OR) {
        // The older part first: if that has resisted, the newer is not worth a query.
        is_clear = lemma_is_evident(lemmas, lemma) ||
                   (is_clear_by_parts(lemmas, term_operand(graph, flag, 0), lemma, insists, done) &&
                    is_clear_by_parts(lemmas, term_operand(graph, flag, 1), lemma, insists, done));
    } else {
        is_clear = lemma_holds(lemmas, lemma);
    }
    if (!is_clear && lemmas->solver)
        g_hash_table_add(lemmas->resisting, GUINT_TO_POINTER(flag));
    if (is_clear && insists && lemma.unless == TERM_FALSE)
        lemmas_assume_false(lemmas, lemma.guard, flag);
    return is_clear;
}

bool lemma_flag_is_clear(Lemmas *lemmas, Term flag, Bdd guard, Term unless, bool insists) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    return is_clear_by_parts(lemmas, flag, (Lemma){NO_TERM, guard, unless, LEMMA_LOCAL}, insists,
                             done);
}
