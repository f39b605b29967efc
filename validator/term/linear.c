#include "validator/term/linear.h"

#include "validator/term/rules.h"

#include <string.h>

enum { MAX_FACTORS = 6, MAX_DISTRIBUTED = 8 };

void linear_start(Linear *sum, unsigned width) {
    sum->width = width;
    sum->count = 0;
    sum->constant = 0;
}

static bool add_atom(Linear *sum, Term term, Bits factor) {
    Addend *at = sum->addends, *end = at + sum->count;
    while (at < end && at->term < term)
        at++;
    if (at == end || at->term != term) {
        if (sum->count == MAX_ADDENDS)
            return false;
        memmove(at + 1, at, (end++ - at) * sizeof *at);
        *at = (Addend){term, 0};
        sum->count++;
    }
    at->factor = (at->factor + factor) & bits_ones(sum->width);
    if (!at->factor) {
        memmove(at, at + 1, (end - at - 1) * sizeof *at);
        sum->count--;
    }
    return true;
}

static bool add_within(const TermGraph *graph, Linear *sum, Term term, Bits factor, int *budget) {
    Term a = term_operand(graph, term, 0), b = term_operand(graph, term, 1);
    if (--*budget < 0)
        return false;
    switch (term_op(graph, term)) {
    case TERM_CONSTANT:
    case TERM_ANY:
        sum->constant = (sum->constant + factor * term_value(graph, term)) & bits_ones(sum->width);
        return true;
    case OP_NOT:
        sum->constant = (sum->constant - factor) & bits_ones(sum->width);
        return add_within(graph, sum, a, -factor, budget);
    case OP_ADD:
        return add_within(graph, sum, a, factor, budget) &&
               add_within(graph, sum, b, factor, budget);
    case OP_MUL:
        if (term_is_constant(graph, b))
            return add_within(graph, sum, a, factor * term_value(graph, b), budget);
        return add_atom(sum, term, factor);
    default:
        return add_atom(sum, term, factor);
    }
}

bool linear_add(const TermGraph *graph, Linear *sum, Term term, Bits factor) {
    int budget = 4 * MAX_ADDENDS;
    return add_within(graph, sum, term, factor, &budget);
}

static Term raw_binary(TermGraph *graph, WaveOp op, Term a, Term b) {
    return term_raw(graph, op, term_width(graph, a), 0, (Term[]){a, b}, 2);
}

// The constant comes last, so that addresses which differ only in it share the rest.
static Term linear_term(TermGraph *graph, const Linear *sum) {
    Bits minus_one = bits_ones(sum->width);
    if (sum->count == 1 && sum->constant == minus_one && sum->addends[0].factor == minus_one)
        return term_not(graph, sum->addends[0].term);
    Term result = NO_TERM;
    for (const Addend *addend = sum->addends; addend < sum->addends + sum->count; addend++) {
        Term term = addend->term;
        if (addend->factor != 1)
            term =
                raw_binary(graph, OP_MUL, term, term_constant(graph, sum->width, addend->factor));
        result = result ? raw_binary(graph, OP_ADD, result, term) : term;
    }
    Term constant = term_constant(graph, sum->width, sum->constant);
    return !result         ? constant
           : sum->constant ? raw_binary(graph, OP_ADD, result, constant)
                           : result;
}

static bool collect_factors(const TermGraph *graph, Term term, Term *factors, unsigned *count) {
    if (term_op(graph, term) == OP_MUL)
        return collect_factors(graph, term_operand(graph, term, 0), factors, count) &&
               collect_factors(graph, term_operand(graph, term, 1), factors, count);
    if (*count == MAX_FACTORS)
        return false;
    unsigned at = (*count)++;
    for (; at && factors[at - 1] > term; at--)
        factors[at] = factors[at - 1];
    factors[at] = term;
    return true;
}

static Term monomial(TermGraph *graph, Term a, Term b) {
    Term factors[MAX_FACTORS] = {0};
    unsigned count = 0;
    if (!collect_factors(graph, a, factors, &count) || !collect_factors(graph, b, factors, &count))
        return raw_binary(graph, OP_MUL, MIN(a, b), MAX(a, b));
    Term product = factors[0];
    for (unsigned i = 1; i < count; i++)
        product = raw_binary(graph, OP_MUL, product, factors[i]);
    return product;
}

static bool multiply(TermGraph *graph, Linear *sum, Term a, Term b) {
    Linear left, right;
    linear_start(&left, sum->width);
    linear_start(&right, sum->width);
    if (!linear_add(graph, &left, a, 1) || !linear_add(graph, &right, b, 1) ||
        left.count * right.count > MAX_DISTRIBUTED)
        return false;
    bool fits = linear_add(graph, sum, a, right.constant);
    for (const Addend *y = right.addends; y < right.addends + right.count; y++) {
        fits &= add_atom(sum, y->term, y->factor * left.constant);
        for (const Addend *x = left.addends; x < left.addends + left.count; x++)
            fits &= add_atom(sum, monomial(graph, x->term, y->term), x->factor * y->factor);
    }
    return fits;
}

Term rule_flag_arithmetic(const Redex *redex) {
    if (redex->width != 1)
        return NO_TERM;
    return term_binary(redex->graph, redex->op == OP_MUL ? OP_AND : OP_XOR, redex->a, redex->b);
}

Term rule_flag_factor(const Redex *redex) {
    TermGraph *graph = redex->graph;
    Term first = widened_flag(graph, redex->a),
         flag = first ? first : widened_flag(graph, redex->b);
    if (!flag || term_is_constant(graph, redex->b))
        return NO_TERM;
    return term_select(graph, flag, first ? redex->b : redex->a,
                       term_constant(graph, redex->width, 0));
}

Term rule_polynomial(const Redex *redex) {
    TermGraph *graph = redex->graph;
    Linear sum;
    linear_start(&sum, redex->width);
    bool fits = redex->op == OP_MUL
                    ? multiply(graph, &sum, redex->a, redex->b)
                    : linear_add(graph, &sum, redex->a, 1) &&
                          linear_add(graph, &sum, redex->b, redex->op == OP_ADD ? 1 : ~(Bits)0);
    return fits ? linear_term(graph, &sum) : NO_TERM;
}

// What both sides share cancels; the rest is sorted by its sign.
Term rule_linear_equality(const Redex *redex) {
    TermGraph *graph = redex->graph;
    unsigned width = term_width(graph, redex->a);
    Linear difference, sides[2];
    linear_start(&difference, width);
    if (!linear_add(graph, &difference, redex->a, 1) ||
        !linear_add(graph, &difference, redex->b, ~(Bits)0))
        return NO_TERM;
    if (!difference.count)
        return difference.constant ? TERM_FALSE : TERM_TRUE;
    Bits sign = difference.addends[0].factor & bits_sign(width) ? ~(Bits)0 : 1;
    linear_start(&sides[0], width);
    linear_start(&sides[1], width);
    sides[1].constant = -sign * difference.constant & bits_ones(width);
    for (unsigned i = 0; i < difference.count; i++) {
        Bits factor = difference.addends[i].factor * sign;
        bool negative = i && factor & bits_sign(width);
        add_atom(&sides[negative], difference.addends[i].term, negative ? -factor : factor);
    }
    Term a = linear_term(graph, &sides[0]), b = linear_term(graph, &sides[1]);
    if ((a == redex->a && b == redex->b) || (a == redex->b && b == redex->a))
        return NO_TERM;
    if (term_is_constant(graph, b) && difference.count == 1 && a == difference.addends[0].term)
        return term_eq(graph, a, b);
    bool in_order = term_is_constant(graph, b) || a < b;
    return term_raw(graph, OP_EQ, 1, 0, (Term[]){in_order ? a : b, in_order ? b : a}, 2);
}
