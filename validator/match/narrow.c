#include "validator/match/narrow.h"

#include "validator/term/likeness.h"
#include "validator/tuning.h"

typedef struct {
    BddTable *bdds;
    GHashTable *results; // by term and guard
    int steps;
} Narrowing;

static Term narrow(Narrowing *narrowing, Term term, Bdd guard);

static Term narrow_select(Narrowing *narrowing, Term select, Bdd guard) {
    BddTable *bdds = narrowing->bdds;
    Term condition = term_operand(bdds->graph, select, 0), arms[2];
    Bdd holds = bdd_of_term(bdds, condition);
    const Bdd guards[] = {bdd_and(bdds, guard, holds), bdd_without(bdds, guard, holds)};
    for (unsigned arm = 0; arm < 2; arm++) {
        if (guards[1 - arm] == BDD_FALSE)
            return narrow(narrowing, term_operand(bdds->graph, select, arm + 1), guard);
    }
    for (unsigned arm = 0; arm < 2; arm++)
        arms[arm] = narrow(narrowing, term_operand(bdds->graph, select, arm + 1), guards[arm]);
    return term_select(bdds->graph, condition, arms[0], arms[1]);
}

// In `a or b`, b matters only where a does not hold. The older operand is the likelier condition.
static Bdd guard_of_second(BddTable *bdds, const TermNode *node, Term first, Bdd guard) {
    if (node->width != 1 || (node->op != OP_AND && node->op != OP_OR))
        return guard;
    return (node->op == OP_AND ? bdd_and : bdd_without)(bdds, guard, bdd_of_term(bdds, first));
}

static Term narrow_operands(Narrowing *narrowing, Term term, Bdd guard) {
    TermGraph *graph = narrowing->bdds->graph;
    TermNode node = *term_node(graph, term);
    Term operands[3] = {0};
    for (unsigned i = 0; i < node.count; i++) {
        Bdd within = i ? guard_of_second(narrowing->bdds, &node, operands[0], guard) : guard;
        operands[i] = narrow(narrowing, term_operand(graph, term, i), within);
    }
    return term_make(graph, node.op, node.width, node.imm, operands[0], operands[1], operands[2]);
}

static Term narrow(Narrowing *narrowing, Term term, Bdd guard) {
    const TermGraph *graph = narrowing->bdds->graph;
    bool is_select = term_op(graph, term) == OP_SELECT;
    if (term_op(graph, term) >= OP_COUNT ||
        (!is_select && term_has_flags(graph, term, TERM_IN_SOURCE | TERM_IN_TARGET)))
        return term;
    void *key = term_pair_key(term, guard);
    Term result = GPOINTER_TO_UINT(g_hash_table_lookup(narrowing->results, key));
    if (result || --narrowing->steps < 0 || narrowing->bdds->exhausted)
        return result ? result : term;
    result = (is_select ? narrow_select : narrow_operands)(narrowing, term, guard);
    g_hash_table_insert(narrowing->results, key, GUINT_TO_POINTER(result));
    return result;
}

Term term_narrowed(BddTable *bdds, Term term, Bdd guard) {
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    BddAttempt attempt = bdd_begin_attempt(bdds, NARROWING_BDD_STEPS);
    Term narrowed = narrow(&(Narrowing){bdds, results, MOST_NARROWING_STEPS}, term, guard);
    return bdd_end_attempt(bdds, attempt) ? narrowed : term;
}
