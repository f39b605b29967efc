#include "validator/term/likeness.h"

enum { VALUE_PAIRS = 200, STATE_PAIRS = 20000 };

typedef struct {
    TermGraph *graph;
    GHashTable *results[2]; // for each relation
    Relation relation;
    int value_pairs, state_pairs; // that may still be looked into
} Likeness;

Term term_split_selects(TermGraph *graph, Term a, Term b, PairFunction *function, void *context) {
    Term of_a = term_op(graph, a) == OP_SELECT ? term_operand(graph, a, 0) : NO_TERM;
    Term of_b = term_op(graph, b) == OP_SELECT ? term_operand(graph, b, 0) : NO_TERM;
    Term condition = MAX(of_a, of_b), arms[2];
    if (!condition)
        return NO_TERM;
    for (unsigned arm = 0; arm < 2; arm++)
        arms[arm] = function(context, of_a == condition ? term_operand(graph, a, arm + 1) : a,
                             of_b == condition ? term_operand(graph, b, arm + 1) : b);
    return term_select(graph, condition, arms[0], arms[1]);
}

static Term relate(void *context, Term a, Term b);

static Term relate_as(Likeness *likeness, Relation relation, Term a, Term b) {
    Relation outer = likeness->relation;
    likeness->relation = relation;
    Term result = relate(likeness, a, b);
    likeness->relation = outer;
    return result;
}

static Term relate_operands(Likeness *likeness, Term a, Term b) {
    TermGraph *graph = likeness->graph;
    TermNode x = *term_node(graph, a), y = *term_node(graph, b);
    // The alias class, in the high half, is no part of what a store does.
    bool same_imm = x.op == TERM_STORE ? (uint16_t)x.imm == (uint16_t)y.imm : x.imm == y.imm;
    if (x.op != y.op || !same_imm || x.count != y.count || !x.count || x.op == TERM_ACROSS)
        return TERM_FALSE;
    if (x.op == TERM_LOOP_MEMORY)
        return term_operand(graph, a, 1) == term_operand(graph, b, 1) ? TERM_TRUE : TERM_FALSE;
    bool swaps = x.op < OP_COUNT && wave_ops[x.op].properties & OP_IS_COMMUTES &&
                 (term_operand(graph, a, 0) == term_operand(graph, b, 1) ||
                  term_operand(graph, a, 1) == term_operand(graph, b, 0));
    Term all = TERM_TRUE;
    for (unsigned i = x.count; i-- && all != TERM_FALSE;) {
        Term left = term_operand(graph, a, i);
        Term right = term_operand(graph, b, swaps && i < 2 ? 1 - i : i);
        bool is_content = x.op >= TERM_LOAD && (i == 0 || (x.op == TERM_STORE && i == 3));
        if (term_width(graph, left) != term_width(graph, right) ||
            (likeness->relation == RELATION_COVERS && x.op < TERM_LOAD))
            return TERM_FALSE;
        all = term_and(
            graph, all,
            relate_as(likeness, is_content ? likeness->relation : RELATION_SAME, left, right));
    }
    return all;
}

static Term relate(void *context, Term a, Term b) {
    Likeness *likeness = context;
    TermGraph *graph = likeness->graph;
    GHashTable *results = likeness->results[likeness->relation];
    Term result =
        a == b ? TERM_TRUE : GPOINTER_TO_UINT(g_hash_table_lookup(results, term_pair_key(a, b)));
    if (result)
        return result;
    unsigned width = term_width(graph, a);
    result = !width                                ? TERM_FALSE
             : likeness->relation == RELATION_SAME ? term_eq(graph, a, b)
                                                   : term_eq(graph, term_or(graph, a, b), a);
    bool is_settled = width && term_is_constant(graph, result);
    if (!is_settled && (width ? likeness->value_pairs-- : likeness->state_pairs--) > 0) {
        Term alike = term_split_selects(graph, a, b, relate, likeness);
        bool share_condition = term_operand(graph, a, 0) == term_operand(graph, b, 0);
        result = alike ? term_or(graph, result, alike) : result;
        if (!alike || (width && !share_condition))
            result = term_or(graph, result, relate_operands(likeness, a, b));
    }
    g_hash_table_insert(results, term_pair_key(a, b), GUINT_TO_POINTER(result));
    return result;
}

Term term_likeness(TermGraph *graph, Term a, Term b, Relation relation) {
    if (a == b)
        return TERM_TRUE;
    g_autoptr(GHashTable) same = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) covers = g_hash_table_new(NULL, NULL);
    return relate(&(Likeness){graph, {same, covers}, relation, VALUE_PAIRS, STATE_PAIRS}, a, b);
}
