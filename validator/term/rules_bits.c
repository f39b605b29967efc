// Rules that turn shifts and masks into extracts and extensions, and take those apart.
#include "validator/term/rules.h"

static Term extend(TermGraph *graph, WaveOp op, Term a, unsigned width) {
    return term_make(graph, op, width, 0, a, NO_TERM, NO_TERM);
}

Term rule_same_width(const Redex *redex) {
    return term_width(redex->graph, redex->a) == redex->width ? redex->a : NO_TERM;
}

Term rule_unsigned_form(const Redex *redex) {
    TermGraph *graph = redex->graph;
    bool one_matters = redex->op == OP_SEXT || redex->op == OP_ASHR;
    if (!is_nonnegative(graph, redex->a) || (!one_matters && !is_nonnegative(graph, redex->b)))
        return NO_TERM;
    static const WaveOp unsigned_forms[OP_COUNT] = {[OP_SEXT] = OP_ZEXT,
                                                    [OP_ASHR] = OP_LSHR,
                                                    [OP_SDIV] = OP_UDIV,
                                                    [OP_SREM] = OP_UREM,
                                                    [OP_SLT] = OP_ULT};
    return term_make(graph, unsigned_forms[redex->op], redex->width, 0, redex->a, redex->b,
                     NO_TERM);
}

Term rule_constant_shift(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (!term_is_constant(graph, redex->b))
        return NO_TERM;
    unsigned width = redex->width;
    if (term_value(graph, redex->b) >= width && redex->op != OP_ASHR)
        return term_constant(graph, width, 0);
    unsigned amount = (unsigned)MIN(term_value(graph, redex->b), width - 1);
    if (redex->op == OP_SHL)
        return term_with(graph, OP_MUL, redex->a, (Bits)1 << amount);
    return extend(graph, redex->op == OP_LSHR ? OP_ZEXT : OP_SEXT,
                  term_extract(graph, redex->a, amount, width - amount), width);
}

Term rule_power_of_two_division(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (!is_power_of_two(graph, redex->b))
        return NO_TERM;
    Bits divisor = term_value(graph, redex->b);
    return redex->op == OP_UDIV ? term_with(graph, OP_LSHR, redex->a, bits_trailing_zeros(divisor))
                                : term_with(graph, OP_AND, redex->a, divisor - 1);
}

Term rule_field_mask(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (!term_is_constant(graph, redex->b) || !term_value(graph, redex->b))
        return NO_TERM;
    unsigned low = bits_trailing_zeros(term_value(graph, redex->b));
    Bits field = term_value(graph, redex->b) >> low;
    if (field & (field + 1))
        return NO_TERM;
    Term bits =
        term_zext(graph, term_extract(graph, redex->a, low, bits_length(field)), redex->width);
    return term_with(graph, OP_SHL, bits, low);
}

Term rule_disjoint_constant(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (!term_is_constant(graph, redex->b) ||
        term_value(graph, redex->b) & unsigned_max(graph, redex->a))
        return NO_TERM;
    return term_binary(graph, OP_ADD, redex->a, redex->b);
}

Term rule_double_extension(const Redex *redex) {
    Term narrow = inside(redex->graph, redex->a, redex->op);
    return narrow ? extend(redex->graph, redex->op, narrow, redex->width) : NO_TERM;
}

// The extension only restores bits that were cut off.
Term rule_lossless_truncation(const Redex *redex) {
    TermGraph *graph = redex->graph;
    Term whole = inside(graph, redex->a, OP_EXTRACT);
    if (!whole || term_node(graph, redex->a)->imm || term_width(graph, whole) > redex->width)
        return NO_TERM;
    unsigned kept = term_width(graph, redex->a);
    SignedRange range = signed_range(graph, whole);
    SignedBits limit = (SignedBits)bits_sign(kept);
    bool fits = redex->op == OP_ZEXT ? unsigned_max(graph, whole) <= bits_ones(kept)
                                     : range.low >= -limit && range.high < limit;
    return fits ? extend(graph, redex->op, whole, redex->width) : NO_TERM;
}

Term rule_extract_from_parts(const Redex *redex) {
    TermGraph *graph = redex->graph;
    unsigned op = term_op(graph, redex->a), low = redex->imm, width = redex->width;
    Term first = term_operand(graph, redex->a, 0), second = term_operand(graph, redex->a, 1);
    unsigned split = term_width(graph, op == OP_CONCAT ? second : first);
    switch (op) {
    case OP_EXTRACT:
        return term_extract(graph, first, low + term_node(graph, redex->a)->imm, width);
    case OP_ZEXT:
    case OP_SEXT:
        if (low >= split && op == OP_ZEXT)
            return term_constant(graph, width, 0);
        low = MIN(low, split - 1);
        return extend(graph, op, term_extract(graph, first, low, MIN(width, split - low)), width);
    case OP_CONCAT:
        if (low >= split)
            return term_extract(graph, first, low - split, width);
        if (low + width <= split)
            return term_extract(graph, second, low, width);
        second = term_extract(graph, second, low, split - low);
        return term_concat(graph, term_extract(graph, first, 0, low + width - split), second);
    default:
        return NO_TERM;
    }
}

static Term on_both_extracts(const Redex *redex) {
    TermGraph *graph = redex->graph;
    Term a = term_extract(graph, term_operand(graph, redex->a, 0), redex->imm, redex->width);
    Term b = term_operand(graph, redex->a, 1);
    return term_binary(graph, term_op(graph, redex->a), a,
                       b ? term_extract(graph, b, redex->imm, redex->width) : NO_TERM);
}

// No carry reaches the lowest bits, nor any bit of a sum whose operands share none.
Term rule_extract_from_arithmetic(const Redex *redex) {
    TermGraph *graph = redex->graph;
    unsigned op = term_op(graph, redex->a);
    Term a = term_operand(graph, redex->a, 0), b = term_operand(graph, redex->a, 1);
    if (op != OP_ADD && op != OP_MUL)
        return NO_TERM;
    Bits below = bits_ones(redex->imm);
    if (redex->imm == 0 ||
        (op == OP_ADD && !(unsigned_max(graph, a) & unsigned_max(graph, b) & below)))
        return on_both_extracts(redex);
    unsigned shift = bits_trailing_zeros(term_value(graph, b));
    if (op == OP_MUL && is_power_of_two(graph, b) && shift <= redex->imm)
        return term_extract(graph, a, redex->imm - shift, redex->width);
    if (op == OP_MUL && term_is_constant(graph, b) && shift >= redex->imm)
        return term_with(graph, OP_MUL, term_extract(graph, a, 0, redex->width),
                         term_value(graph, b) >> redex->imm);
    return NO_TERM;
}

Term rule_extract_from_logic(const Redex *redex) {
    TermGraph *graph = redex->graph;
    unsigned op = term_op(graph, redex->a);
    if (op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_NOT)
        return on_both_extracts(redex);
    if (op != OP_SELECT)
        return NO_TERM;
    Term b = term_operand(graph, redex->a, 1), c = term_operand(graph, redex->a, 2);
    if (redex->width > 1 && !term_is_constant(graph, b) && !term_is_constant(graph, c))
        return NO_TERM;
    b = term_extract(graph, b, redex->imm, redex->width);
    return term_select(graph, term_operand(graph, redex->a, 0), b,
                       term_extract(graph, c, redex->imm, redex->width));
}

Term rule_join_parts(const Redex *redex) {
    TermGraph *graph = redex->graph;
    if (term_equals(graph, redex->a, 0))
        return term_zext(graph, redex->b, redex->width);
    Term whole = inside(graph, redex->a, OP_EXTRACT);
    unsigned start = term_node(graph, redex->a)->imm, below = term_width(graph, redex->b);
    if (!whole || start < below || term_extract(graph, whole, start - below, below) != redex->b)
        return NO_TERM;
    return term_extract(graph, whole, start - below, redex->width);
}
