#include "validator/prove/instantiate.h"

#include "validator/tuning.h"

typedef struct {
    TermGraph *graph;
    Term end;           // terms from here up were made while solving, and are never solved for
    bool *has_choice;   // for each term below `end`
    Term *settings;     // likewise; of the choices that have one
    GHashTable *claims; // that have been looked at
    int steps;
} Solving;

static bool is_choice(const TermGraph *graph, Term term) {
    const Function *function = term_function(graph, term);
    return function && function->kind == FUNCTION_SOURCE_CHOICE;
}

static bool depends_on(const Solving *solving, Term term, Term choice, GHashTable *seen) {
    if (term == choice)
        return true;
    bool is_old = term < solving->end;
    if ((is_old && !solving->has_choice[term]) || !g_hash_table_add(seen, GUINT_TO_POINTER(term)))
        return false;
    if (is_old && solving->settings[term])
        return depends_on(solving, solving->settings[term], choice, seen);
    for (unsigned i = 0; i < term_node(solving->graph, term)->count; i++)
        if (depends_on(solving, term_operand(solving->graph, term, i), choice, seen))
            return true;
    return false;
}

static bool set_choice(Solving *solving, Term choice, Term value) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (solving->settings[choice] || depends_on(solving, value, choice, seen))
        return false;
    solving->settings[choice] = value;
    return true;
}

// Whether choices that are not set yet can give the term any value on every path.
static bool is_free(const Solving *solving, Term term, unsigned depth) {
    const TermGraph *graph = solving->graph;
    unsigned op = term_op(graph, term);
    if (is_choice(graph, term) || !depth || !solving->has_choice[term])
        return is_choice(graph, term) && !solving->settings[term];
    if (op == OP_SELECT)
        return is_free(solving, term_operand(graph, term, 1), depth - 1) &&
               is_free(solving, term_operand(graph, term, 2), depth - 1);
    return (op == OP_ADD || op == OP_XOR || op == OP_NOT) &&
           (is_free(solving, term_operand(graph, term, 0), depth - 1) ||
            is_free(solving, term_operand(graph, term, 1), depth - 1));
}

// Of an odd number, modulo 2^128. Each of Newton's steps doubles the bits that are right.
static Bits reciprocal(Bits odd) {
    Bits result = odd;
    for (unsigned right = 3; right < MAX_WIDTH; right *= 2)
        result *= 2 - odd * result;
    return result;
}

static bool solve(Solving *solving, Term term, Term wanted);

// `undo` takes the other operand out of what is wanted.
static bool solve_either(Solving *solving, WaveOp undo, Term a, Term b, Term wanted) {
    Term first = is_free(solving, a, LOOKED_AHEAD) ? a : b, second = first == a ? b : a;
    return solve(solving, first, term_binary(solving->graph, undo, wanted, second)) ||
           solve(solving, second, term_binary(solving->graph, undo, wanted, first));
}

static bool solve_both(Solving *solving, Term a, Term for_a, Term b, Term for_b) {
    bool solved = solve(solving, a, for_a);
    return solve(solving, b, for_b) || solved;
}

// Sets choices so that the term is likely to be `wanted`. Returns whether it set any.
static bool solve(Solving *solving, Term term, Term wanted) {
    TermGraph *graph = solving->graph;
    if (!solving->has_choice[term] || --solving->steps < 0)
        return false;
    TermNode node = *term_node(graph, term);
    Term a = term_operand(graph, term, 0), b = term_operand(graph, term, 1);
    switch (node.op) {
    case OP_SELECT:
        return solve_both(solving, b, wanted, term_operand(graph, term, 2), wanted);
    case OP_AND:
    case OP_OR:
        return solve_both(solving, a, wanted, b, wanted);
    case OP_ADD:
        return solve_either(solving, OP_SUB, a, b, wanted);
    case OP_XOR:
        return solve_either(solving, OP_XOR, a, b, wanted);
    case OP_NOT:
    case OP_FNEG:
        return solve(solving, a,
                     term_make(graph, node.op, node.width, node.imm, wanted, NO_TERM, NO_TERM));
    case OP_MUL:
        if (!term_is_constant(graph, b))
            return solve_both(solving, a, wanted, b, term_constant(graph, node.width, 1));
        unsigned shift = bits_trailing_zeros(term_value(graph, b));
        return solve(solving, a,
                     term_with(graph, OP_MUL, term_with(graph, OP_LSHR, wanted, shift),
                               reciprocal(term_value(graph, b) >> shift % MAX_WIDTH)));
    case OP_ZEXT:
    case OP_SEXT:
        return solve(solving, a, term_extract(graph, wanted, 0, term_width(graph, a)));
    case OP_EXTRACT:
        return solve(
            solving, a,
            term_with(graph, OP_SHL, term_zext(graph, wanted, term_width(graph, a)), node.imm));
    case OP_CONCAT:
        return solve_both(solving, a,
                          term_extract(graph, wanted, term_width(graph, b), term_width(graph, a)),
                          b, term_extract(graph, wanted, 0, term_width(graph, b)));
    default:
        return is_choice(graph, term) && set_choice(solving, term, wanted);
    }
}

static void solve_equations(Solving *solving, Term claim) {
    const TermGraph *graph = solving->graph;
    if (!solving->has_choice[claim] || !g_hash_table_add(solving->claims, GUINT_TO_POINTER(claim)))
        return;
    Term a = term_operand(graph, claim, 0), b = term_operand(graph, claim, 1);
    if (term_op(graph, claim) == OP_EQ && !solve(solving, b, a))
        solve(solving, a, b);
    // A select's condition says where the claim applies, and a negation where it is excused.
    unsigned op = term_op(graph, claim);
    if (op == OP_AND || op == OP_OR || op == OP_SELECT)
        for (unsigned i = op == OP_SELECT; i < term_node(graph, claim)->count; i++)
            solve_equations(solving, term_operand(graph, claim, i));
}

Term instantiate_source_choices(const Goals *goals) {
    TermGraph *graph = goals->encoder->graph;
    Term end = graph->nodes.count, all = TERM_TRUE;
    g_autofree bool *has_choice = g_new0(bool, end);
    g_autofree Term *settings = g_new0(Term, end);
    g_autoptr(GHashTable) claims = g_hash_table_new(NULL, NULL);
    Solving solving = {graph, end, has_choice, settings, claims, MOST_SOLVING_STEPS};
    for (Term term = TERM_TRUE; term < end; term++) {
        has_choice[term] = is_choice(graph, term);
        for (unsigned i = 0; i < term_node(graph, term)->count; i++)
            has_choice[term] |= has_choice[term_operand(graph, term, i)];
    }
    VEC_EACH (goal, goals->list)
        solve_equations(&solving, goal->shortcut ? goal->shortcut : goal->claim);
    for (Term term = TERM_TRUE; term < end; term++) {
        if (!is_choice(graph, term))
            continue;
        if (!set_choice(&solving, term, term_function(graph, term)->natural))
            set_choice(&solving, term, term_constant(graph, term_width(graph, term), 0));
        all = term_and(graph, all, term_eq(graph, term, settings[term]));
    }
    return all;
}
