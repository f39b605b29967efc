// Rules for floats. Arithmetic gives one NaN only, so a rule that drops or moves it wraps the rest
// in canonical(), which later arithmetic sees through.
#include "core/wave/floats.h"
#include "validator/term/rules.h"

#include <math.h>

static FloatFormat format_of(const Redex *redex) {
    return redex->imm & 0xff;
}

static Term floating(TermGraph *graph, WaveOp op, FloatFormat format, Term a, Term b, Term c) {
    return term_make(graph, op, float_width(format), format, a, b, c);
}

static Term negated(TermGraph *graph, FloatFormat format, Term a) {
    return floating(graph, OP_FNEG, format, a, NO_TERM, NO_TERM);
}

static Term canonical(TermGraph *graph, FloatFormat format, Term a) {
    return floating(graph, OP_NAN_PICK, format, a, term_constant(graph, float_width(format), 0),
                    TERM_FALSE);
}

static Term again(const Redex *redex, Term a, Term b, Term c) {
    return term_make(redex->graph, redex->op, redex->width, redex->imm, a, b, c);
}

static Term number(const Redex *redex, double value) {
    FloatFormat format = format_of(redex);
    return term_constant(redex->graph, float_width(format), float_from_double(format, value));
}

static double value_of(const TermGraph *graph, FloatFormat format, Term term) {
    return term_is_constant(graph, term)
               ? float_to_double(format, (uint64_t)term_value(graph, term))
               : NAN;
}

// A bitcast can pass one 16-bit format off as the other.
static Term inside_float(const TermGraph *graph, Term term, WaveOp op, FloatFormat format) {
    return term_node(graph, term)->imm == format ? inside(graph, term, op) : NO_TERM;
}

static Term core_in(TermGraph *graph, Term term, FloatFormat format) {
    TermNode node = *term_node(graph, term);
    bool is_cached = node.width > 16;
    if (is_cached && node.core)
        return node.core;
    Term core = term, a = term_operand(graph, term, 0);
    if (node.op == OP_NAN_PICK && node.imm == format) {
        core = a;
    } else if (node.op == OP_FNEG || node.op == OP_FABS) {
        core = floating(graph, node.op, node.imm, core_in(graph, a, format), NO_TERM, NO_TERM);
    } else if (node.op == OP_SELECT && (is_cached || format == FORMAT_HALF)) {
        if (node.core)
            return node.core;
        Term if_true = core_in(graph, term_operand(graph, term, 1), format);
        core = term_select(graph, a, if_true, core_in(graph, term_operand(graph, term, 2), format));
        is_cached = true;
    }
    if (is_cached)
        term_node(graph, term)->core = core;
    return core;
}

static FloatFormat usual_format(const TermGraph *graph, Term term) {
    return format_of_width(term_width(graph, term));
}

Term term_float_core(TermGraph *graph, Term term) {
    return core_in(graph, term, usual_format(graph, term));
}

Term term_negated(TermGraph *graph, Term term) {
    return negated(graph, usual_format(graph, term), term);
}

Term rule_ignore_nan_bits(const Redex *redex) {
    Term operands[] = {redex->a, redex->b, redex->c};
    for (unsigned i = 0; i < (redex->op == OP_NAN_PICK ? 1 : wave_ops[redex->op].operands); i++)
        operands[i] = core_in(redex->graph, operands[i], format_of(redex));
    bool same = operands[0] == redex->a && operands[1] == redex->b && operands[2] == redex->c;
    return same ? NO_TERM : again(redex, operands[0], operands[1], operands[2]);
}

static Term without_sign(const TermGraph *graph, Term term) {
    Term inner = inside(graph, term, OP_FNEG);
    return inner ? inner : inside(graph, term, OP_FABS);
}

Term rule_stacked_signs(const Redex *redex) {
    if (redex->op == OP_FNEG)
        return inside(redex->graph, redex->a, OP_FNEG);
    Term inner = without_sign(redex->graph, redex->a);
    return inner ? again(redex, inner, NO_TERM, NO_TERM) : NO_TERM;
}

// What the term is the negation of, or NO_TERM.
static Term positive_of(TermGraph *graph, FloatFormat format, Term term) {
    if (term && term_is_constant(graph, term) && term_value(graph, term) & float_sign(format))
        return negated(graph, format, term);
    return inside(graph, term, OP_FNEG);
}

Term rule_hoist_sign(const Redex *redex) {
    TermGraph *graph = redex->graph;
    FloatFormat format = format_of(redex);
    Term a = positive_of(graph, format, redex->a), b = positive_of(graph, format, redex->b);
    if (!a && !b)
        return NO_TERM;
    Term result = again(redex, a ? a : redex->a, b ? b : redex->b, NO_TERM);
    format = redex->op == OP_FCONVERT ? redex->imm >> 8 : format;
    return a && b ? result : canonical(graph, format, negated(graph, format, result));
}

// The product's sign goes to its constant factor, or else to the older one.
Term rule_fused_sign(const Redex *redex) {
    TermGraph *graph = redex->graph;
    FloatFormat format = format_of(redex);
    Term a = positive_of(graph, format, redex->a), b = positive_of(graph, format, redex->b);
    bool is_negative = !a != !b;
    a = a ? a : redex->a;
    b = b ? b : redex->b;
    bool to_first = term_is_constant(graph, a) != term_is_constant(graph, b)
                        ? term_is_constant(graph, a)
                        : a < b;
    if (is_negative && to_first)
        a = negated(graph, format, a);
    else if (is_negative)
        b = negated(graph, format, b);
    bool same = (a == redex->a && b == redex->b) || (a == redex->b && b == redex->a);
    return same ? NO_TERM : again(redex, a, b, redex->c);
}

Term rule_neutral_operand(const Redex *redex) {
    TermGraph *graph = redex->graph;
    FloatFormat format = format_of(redex);
    if (redex->op != OP_FMA)
        return redex->b == number(redex, redex->op == OP_FADD ? -0.0 : 1)
                   ? canonical(graph, format, redex->a)
                   : NO_TERM;
    if (redex->c == number(redex, -0.0))
        return floating(graph, OP_FMUL, format, redex->a, redex->b, NO_TERM);
    double factor = fabs(value_of(graph, format, redex->b));
    if (factor != 1 && factor != 0)
        return NO_TERM;
    return floating(graph, OP_FADD, format,
                    floating(graph, OP_FMUL, format, redex->a, redex->b, NO_TERM), redex->c,
                    NO_TERM);
}

Term rule_exact_reciprocal(const Redex *redex) {
    TermGraph *graph = redex->graph;
    FloatFormat format = format_of(redex);
    int exponent;
    double divisor = value_of(graph, format, redex->b);
    if (frexp(divisor, &exponent) != 0.5 || isinf(1 / divisor) ||
        value_of(graph, format, number(redex, 1 / divisor)) != 1 / divisor)
        return NO_TERM;
    return floating(graph, OP_FMUL, format, redex->a, number(redex, 1 / divisor), NO_TERM);
}

Term rule_doubling(const Redex *redex) {
    if (redex->a != redex->b)
        return NO_TERM;
    return floating(redex->graph, OP_FMUL, format_of(redex), redex->a, number(redex, 2), NO_TERM);
}

Term rule_square(const Redex *redex) {
    Term inner = redex->a == redex->b ? inside(redex->graph, redex->a, OP_FABS) : NO_TERM;
    return inner ? again(redex, inner, inner, redex->c) : NO_TERM;
}

// The value in the narrow format, if it has exactly that value there.
static Term exactly_in(TermGraph *graph, FloatFormat narrow, FloatFormat wide, Term term) {
    double value = value_of(graph, wide, term);
    if (float_to_double(narrow, float_from_double(narrow, value)) == value)
        return term_constant(graph, float_width(narrow), float_from_double(narrow, value));
    if (term_op(graph, term) == OP_FNEG || term_op(graph, term) == OP_FABS) {
        Term inner = exactly_in(graph, narrow, wide, term_operand(graph, term, 0));
        return inner ? floating(graph, term_op(graph, term), narrow, inner, NO_TERM, NO_TERM)
                     : NO_TERM;
    }
    return inside_float(graph, term, OP_FCONVERT, float_imm(narrow, wide));
}

// With more than twice the precision, rounding twice changes nothing.
Term rule_narrow_float(const Redex *redex) {
    TermGraph *graph = redex->graph;
    FloatFormat wide = format_of(redex), narrow = redex->imm >> 8;
    if (float_fraction_bits(wide) < 2 * float_fraction_bits(narrow) + 3 || narrow == FORMAT_BFLOAT)
        return NO_TERM;
    Term same = exactly_in(graph, narrow, wide, redex->a);
    if (same)
        return canonical(graph, narrow, same);
    unsigned op = term_op(graph, redex->a);
    if (op != OP_FADD && op != OP_FMUL && op != OP_FDIV)
        return NO_TERM;
    Term a = exactly_in(graph, narrow, wide, term_operand(graph, redex->a, 0));
    Term b = exactly_in(graph, narrow, wide, term_operand(graph, redex->a, 1));
    return a && b ? floating(graph, op, narrow, a, b, NO_TERM) : NO_TERM;
}

Term rule_narrow_integer(const Redex *redex) {
    TermGraph *graph = redex->graph;
    bool is_signed = redex->op == OP_FFROM_SIGNED;
    if (is_signed && is_nonnegative(graph, redex->a))
        return floating(graph, OP_FFROM_UNSIGNED, format_of(redex), redex->a, NO_TERM, NO_TERM);
    Term narrow = inside(graph, redex->a, is_signed ? OP_SEXT : OP_ZEXT);
    return narrow ? again(redex, narrow, NO_TERM, NO_TERM) : NO_TERM;
}

Term rule_never_nan(const Redex *redex) {
    const TermGraph *graph = redex->graph;
    FloatFormat format = format_of(redex);
    Term term = redex->op == OP_NAN_FROM ? redex->b : redex->a;
    if (isnan(value_of(graph, format, term)) &&
        !inside_float(graph, term, OP_FFROM_SIGNED, format) &&
        !inside_float(graph, term, OP_FFROM_UNSIGNED, format))
        return NO_TERM;
    return redex->op == OP_NAN_PICK ? term : TERM_FALSE;
}

Term rule_unsigned_payload(const Redex *redex) {
    Term a = without_sign(redex->graph, redex->a), b = without_sign(redex->graph, redex->b);
    return a || b ? again(redex, a ? a : redex->a, b ? b : redex->b, NO_TERM) : NO_TERM;
}
