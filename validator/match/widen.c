#include "validator/match/widen.h"

#include "validator/term/linear.h"
#include "validator/term/rules.h"
#include "validator/tuning.h"

enum {
    MOST_NESTED = 24,
};

typedef struct {
    Widener *widener;
    TermGraph *graph;
    WrapJudge *judge;
    void *context;
    int budget;
    unsigned depth;
    Term open[MOST_NESTED]; // being taken apart: a fact that leads back to one is of no use
} Widening;

void widener_clear(Widener *widener) {
    g_clear_pointer(&widener->wraps_of, g_hash_table_unref);
}

// OP_COPY for a term that is no *_WRAPS.
static WaveOp operation_of(unsigned wraps) {
    return wraps == OP_UADD_WRAPS || wraps == OP_SADD_WRAPS   ? OP_ADD
           : wraps == OP_UMUL_WRAPS || wraps == OP_SMUL_WRAPS ? OP_MUL
           : wraps == OP_SSUB_WRAPS                           ? OP_SUB
                                                              : OP_COPY;
}

static void index_new_terms(Widener *widener) {
    TermGraph *graph = widener->graph;
    if (!widener->wraps_of)
        widener->wraps_of = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (; widener->indexed < graph->nodes.count; widener->indexed++) {
        Term wraps = widener->indexed;
        WaveOp op = operation_of(term_op(graph, wraps));
        if (op == OP_COPY)
            continue;
        void *result = GUINT_TO_POINTER(
            term_binary(graph, op, term_operand(graph, wraps, 0), term_operand(graph, wraps, 1)));
        GArray *list = g_hash_table_lookup(widener->wraps_of, result);
        if (!list)
            g_hash_table_insert(widener->wraps_of, result,
                                list = g_array_new(FALSE, FALSE, sizeof(Term)));
        g_array_append_val(list, wraps);
    }
}

static bool is_open(const Widening *widening, Term term) {
    for (unsigned i = 0; i < widening->depth; i++)
        if (widening->open[i] == term)
            return true;
    return false;
}

// A term whose operands give `narrow` by `*op` without wrapping, or NO_TERM.
static Term find_parts(Widening *widening, bool is_signed, Term narrow, WaveOp *op) {
    TermGraph *graph = widening->graph;
    const GArray *list = g_hash_table_lookup(widening->widener->wraps_of, GUINT_TO_POINTER(narrow));
    for (unsigned i = 0; list && i < list->len; i++) {
        Term wraps = g_array_index(list, Term, i);
        unsigned kind = term_op(graph, wraps);
        *op = operation_of(kind);
        if (is_signed == (kind != OP_UADD_WRAPS && kind != OP_UMUL_WRAPS) &&
            !is_open(widening, term_operand(graph, wraps, 0)) &&
            !is_open(widening, term_operand(graph, wraps, 1)) &&
            widening->judge(widening->context, wraps))
            return wraps;
    }
    *op = term_op(graph, narrow);
    if (*op != OP_ADD && *op != OP_MUL)
        return NO_TERM;
    WaveOp kind = *op == OP_ADD ? (is_signed ? OP_SADD_WRAPS : OP_UADD_WRAPS)
                                : (is_signed ? OP_SMUL_WRAPS : OP_UMUL_WRAPS);
    Term wraps =
        term_binary(graph, kind, term_operand(graph, narrow, 0), term_operand(graph, narrow, 1));
    return wraps == TERM_FALSE ? narrow : NO_TERM;
}

static Term extended(Widening *widening, WaveOp extension, unsigned width, Term narrow) {
    TermGraph *graph = widening->graph;
    Term result = term_make(graph, extension, width, 0, narrow, NO_TERM, NO_TERM);
    if (widening->depth == MOST_NESTED || --widening->budget < 0 || term_is_constant(graph, narrow))
        return result;
    widening->open[widening->depth++] = narrow;
    WaveOp op;
    Term parts = find_parts(widening, extension == OP_SEXT, narrow, &op);
    if (parts) {
        Term a = extended(widening, extension, width, term_operand(graph, parts, 0));
        result = term_binary(graph, op, a,
                             extended(widening, extension, width, term_operand(graph, parts, 1)));
    }
    widening->depth--;
    return result;
}

static Term widen_atom(Widening *widening, Term atom) {
    TermGraph *graph = widening->graph;
    unsigned op = term_op(graph, atom), width = term_width(graph, atom);
    Term inner = term_operand(graph, atom, 0);
    if (op == OP_MUL) {
        Term first = widen_atom(widening, inner);
        return term_binary(graph, op, first, widen_atom(widening, term_operand(graph, atom, 1)));
    }
    if (op != OP_SEXT && op != OP_ZEXT)
        return atom;
    Term wide = extended(widening, op, width, inner);
    // The rules turn the sign extension of what is never negative into the other kind.
    return wide == atom && is_nonnegative(graph, inner) ? extended(widening, OP_SEXT, width, inner)
                                                        : wide;
}

Term widen(Widener *widener, Term term, WrapJudge *judge, void *context) {
    TermGraph *graph = widener->graph;
    Linear sum;
    linear_start(&sum, term_width(graph, term));
    if (!linear_add(graph, &sum, term, 1))
        return term;
    index_new_terms(widener);
    Widening widening = {widener, graph, judge, context, MOST_WIDENING_STEPS, 0, {0}};
    Term result = term_constant(graph, sum.width, sum.constant);
    for (const Addend *addend = sum.addends; addend < sum.addends + sum.count; addend++) {
        Term part = term_with(graph, OP_MUL, widen_atom(&widening, addend->term), addend->factor);
        result = term_binary(graph, OP_ADD, result, part);
    }
    return result;
}
