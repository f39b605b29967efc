// Rules for bitwise logic, selects and comparisons.
#include "validator/term/rules.h"

static Term flag(bool holds) {
    return holds ? TERM_TRUE : TERM_FALSE;
}

Term rule_double_negation(const Redex *redex) {
    return inside(redex->graph, redex->a, OP_NOT);
}

Term rule_same_operands(const Redex *redex) {
    if (redex->a != redex->b)
        return NO_TERM;
    if (redex->op == OP_AND || redex->op == OP_OR)
        return redex->a;
    return term_constant(redex->graph, redex->width, redex->op == OP_EQ);
}

Term rule_opposite_operands(const Redex *redex) {
    if (inside(redex->graph, redex->b, OP_NOT) != redex->a)
        return NO_TERM;
    return term_constant(redex->graph, redex->width, redex->op == OP_AND ? 0 : ~(Bits)0);
}

// One operand changes no bit of the other.
Term rule_covered_bits(const Redex *redex) {
    const TermNode *a = term_node(redex->graph, redex->a), *b = term_node(redex->graph, redex->b);
    Bits all = bits_ones(redex->width);
    if (redex->op == OP_XOR)
        return b->zeros == all  ? redex->a
               : b->ones == all ? term_not(redex->graph, redex->a)
                                : NO_TERM;
    if ((a->zeros | b->ones) == all)
        return redex->op == OP_AND ? redex->a : redex->b;
    if ((b->zeros | a->ones) == all)
        return redex->op == OP_AND ? redex->b : redex->a;
    return NO_TERM;
}

// The newer operand is made from the older.
Term rule_absorption(const Redex *redex) {
    const TermGraph *graph = redex->graph;
    unsigned inner = term_op(graph, redex->b);
    Term first = term_operand(graph, redex->b, 0), second = term_operand(graph, redex->b, 1);
    if (first != redex->a && second != redex->a)
        return NO_TERM;
    if (redex->op == OP_XOR)
        return inner != OP_XOR ? NO_TERM : first == redex->a ? second : first;
    return inner == redex->op ? redex->b : inner == OP_AND || inner == OP_OR ? redex->a : NO_TERM;
}

Term rule_merge_constants(const Redex *redex) {
    TermGraph *graph = redex->graph;
    Term inner = term_operand(graph, redex->a, 1);
    if (term_op(graph, redex->a) != redex->op || !term_is_constant(graph, redex->b) ||
        !term_is_constant(graph, inner))
        return NO_TERM;
    return term_binary(graph, redex->op, term_operand(graph, redex->a, 0),
                       term_binary(graph, redex->op, inner, redex->b));
}

Term rule_hoist_not(const Redex *redex) {
    TermGraph *graph = redex->graph;
    Term a = inside(graph, redex->a, OP_NOT), b = inside(graph, redex->b, OP_NOT);
    if (!a && !b)
        return NO_TERM;
    return term_not(graph, term_binary(graph, OP_XOR, a ? a : redex->a, a ? redex->b : b));
}

Term rule_decided_select(const Redex *redex) {
    if (redex->a == TERM_TRUE || redex->b == redex->c)
        return redex->b;
    return redex->a == TERM_FALSE ? redex->c : NO_TERM;
}

Term rule_negated_select(const Redex *redex) {
    Term condition = inside(redex->graph, redex->a, OP_NOT);
    return condition ? term_select(redex->graph, condition, redex->c, redex->b) : NO_TERM;
}

Term rule_nested_select(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (inside(graph, redex->b, OP_SELECT) == redex->a)
        return term_select(graph, redex->a, term_operand(graph, redex->b, 1), redex->c);
    if (inside(graph, redex->c, OP_SELECT) == redex->a)
        return term_select(graph, redex->a, redex->b, term_operand(graph, redex->c, 2));
    return NO_TERM;
}

Term rule_flag_select(const Redex *redex) {
    TermGraph *graph = redex->graph;
    Term a = redex->a, b = redex->b, c = redex->c;
    if (redex->width > 1 && widened_flag(graph, b) && widened_flag(graph, c))
        return term_zext(graph,
                         term_select(graph, a, widened_flag(graph, b), widened_flag(graph, c)),
                         redex->width);
    if (redex->width != 1)
        return NO_TERM;
    if (b == TERM_TRUE || b == a)
        return term_or(graph, a, c);
    if (c == TERM_FALSE || c == a)
        return term_and(graph, a, b);
    if (b == TERM_FALSE)
        return term_and(graph, term_not(graph, a), c);
    return c == TERM_TRUE ? term_implies(graph, a, b) : NO_TERM;
}

static bool ends_in_constants(const TermGraph *graph, Term term, unsigned depth) {
    if (term_op(graph, term) != OP_SELECT)
        return term_is_constant(graph, term);
    return depth && ends_in_constants(graph, term_operand(graph, term, 1), depth - 1) &&
           ends_in_constants(graph, term_operand(graph, term, 2), depth - 1);
}

// An operation on a choice among constants is a choice among constants.
Term rule_into_select(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (!term_is_constant(graph, redex->b) || !ends_in_constants(graph, redex->a, 6))
        return NO_TERM;
    Term arms[2];
    for (unsigned i = 0; i < 2; i++)
        arms[i] = term_make(graph, redex->op, redex->width, redex->imm,
                            term_operand(graph, redex->a, i + 1), redex->b, NO_TERM);
    return term_select(graph, term_operand(graph, redex->a, 0), arms[0], arms[1]);
}

Term rule_decided_comparison(const Redex *redex) {
    const TermGraph *graph = redex->graph;
    const TermNode *a = term_node(graph, redex->a), *b = term_node(graph, redex->b);
    if (redex->op == OP_EQ)
        return (a->zeros & b->ones) | (a->ones & b->zeros) ? TERM_FALSE : NO_TERM;
    if (redex->op == OP_ULT) {
        bool always = unsigned_max(graph, redex->a) < b->ones;
        return always || a->ones >= unsigned_max(graph, redex->b) ? flag(always) : NO_TERM;
    }
    SignedRange left = signed_range(graph, redex->a), right = signed_range(graph, redex->b);
    return left.high < right.low || left.low >= right.high ? flag(left.high < right.low) : NO_TERM;
}

Term rule_flag_equality(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (term_width(graph, redex->a) != 1)
        return NO_TERM;
    return term_not(graph, term_binary(graph, OP_XOR, redex->a, redex->b));
}

// decided_comparison has taken the largest constant, which has no successor.
Term rule_constant_to_the_right(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (!term_is_constant(graph, redex->a))
        return NO_TERM;
    return term_not(graph, term_with(graph, redex->op, redex->b, term_value(graph, redex->a) + 1));
}

Term rule_comparison_at_the_edge(const Redex *redex) {
    TermGraph *graph = redex->graph;
    unsigned width = term_width(graph, redex->a);
    Bits least = redex->op == OP_ULT ? 0 : bits_sign(width), ones = bits_ones(width);
    if (term_equals(graph, redex->b, (least + 1) & ones))
        return term_with(graph, OP_EQ, redex->a, least);
    if (term_equals(graph, redex->b, (least - 1) & ones))
        return term_not(graph, term_eq(graph, redex->a, redex->b));
    if (redex->op == OP_ULT && term_equals(graph, redex->b, bits_sign(width)))
        return term_not(graph, term_with(graph, OP_SLT, redex->a, 0));
    return NO_TERM;
}

// Both operands are the same extension of narrower values.
Term rule_narrow_comparison(const Redex *redex) {
    TermGraph *graph = redex->graph;
    unsigned extension = term_op(graph, redex->a);
    if (extension != OP_SEXT && (extension != OP_ZEXT || redex->op == OP_SLT))
        return NO_TERM;
    Term a = term_operand(graph, redex->a, 0);
    Term b = term_is_constant(graph, redex->b)
                 ? term_extract(graph, redex->b, 0, term_width(graph, a))
                 : inside(graph, redex->b, extension);
    if (term_width(graph, b) != term_width(graph, a) ||
        term_make(graph, extension, term_width(graph, redex->b), 0, b, NO_TERM, NO_TERM) !=
            redex->b)
        return NO_TERM;
    return term_binary(graph, redex->op, a, b);
}

// A value equals the extension of its low bits just if a shift by the rest would not wrap.
Term rule_lossless_shift(const Redex *redex) {
    TermGraph *graph = redex->graph;
    unsigned extension = term_op(graph, redex->b), width = term_width(graph, redex->a);
    if (extension != OP_SEXT && extension != OP_ZEXT)
        return NO_TERM;
    Term low = term_operand(graph, redex->b, 0);
    unsigned kept = term_width(graph, low);
    if (kept < 2 || term_extract(graph, redex->a, 0, kept) != low)
        return NO_TERM;
    return term_not(graph, term_with(graph, extension == OP_SEXT ? OP_SMUL_WRAPS : OP_UMUL_WRAPS,
                                     redex->a, (Bits)1 << (width - kept)));
}

static bool corner_fits(WaveOp op, SignedBits a, SignedBits b, unsigned width) {
    Bits mask = bits_ones(width);
    return !wave_evaluate((PureOp){op, 1, width, 0}, (Bits)a & mask, (Bits)b & mask, 0);
}

// Sums and products are largest and smallest at the corners of their operands' ranges.
Term rule_cannot_wrap(const Redex *redex) {
    const TermGraph *graph = redex->graph;
    WaveOp op = redex->op;
    unsigned width = term_width(graph, redex->a);
    if (op == OP_UADD_WRAPS || op == OP_UMUL_WRAPS)
        return corner_fits(op, (SignedBits)unsigned_max(graph, redex->a),
                           (SignedBits)unsigned_max(graph, redex->b), width)
                   ? TERM_FALSE
                   : NO_TERM;
    SignedRange a = signed_range(graph, redex->a), b = signed_range(graph, redex->b);
    bool fits = corner_fits(op, a.low, b.low, width) && corner_fits(op, a.low, b.high, width) &&
                corner_fits(op, a.high, b.low, width) && corner_fits(op, a.high, b.high, width);
    return fits ? TERM_FALSE : NO_TERM;
}

Term rule_subtract_constant(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (!term_is_constant(graph, redex->b) ||
        term_value(graph, redex->b) == bits_sign(term_width(graph, redex->b)))
        return NO_TERM;
    return term_with(graph, OP_SADD_WRAPS, redex->a, -term_value(graph, redex->b));
}
