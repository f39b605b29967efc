#include "validator/term/term.h"

#include "core/support/rng.h"
#include "validator/term/rules.h"

#include <inttypes.h>
#include <string.h>

enum { REWRITE_CACHE = 1 << 12 };

static guint hash_function(const void *pointer) {
    const Function *function = pointer;
    return (guint)hash_combine(function->key, function->kind << 8 | function->type.width);
}

static gboolean equal_functions(const void *left, const void *right) {
    const Function *a = left, *b = right;
    return a->kind == b->kind && a->key == b->key && a->type.width == b->type.width;
}

TermGraph *term_graph_new(const WaveInterface *interface) {
    TermGraph *graph = g_new0(TermGraph, 1);
    graph->interface = interface;
    graph->function_indices = g_hash_table_new_full(hash_function, equal_functions, g_free, NULL);
    graph->rewrites = g_new0(Rewrite, REWRITE_CACHE);
    VEC_PUSH(graph->nodes, (TermNode){.op = TERM_CONSTANT, .flags = TERM_UNIFORM});
    term_constant(graph, 1, 0);
    term_constant(graph, 1, 1);
    return graph;
}

void term_graph_free(TermGraph *graph) {
    if (!graph)
        return;
    VEC_FREE(graph->nodes);
    VEC_FREE(graph->operands);
    VEC_FREE(graph->functions);
    g_hash_table_unref(graph->function_indices);
    g_free(graph->buckets);
    g_free(graph->rewrites);
    g_free(graph);
}

static uint64_t hash_node(const TermNode *node, const Term *operands) {
    uint64_t hash = (uint64_t)node->imm << 32 | node->op << 8 | node->width;
    for (unsigned i = 0; i < node->count; i++)
        hash = hash * 0x9e3779b97f4a7c15 + operands[i];
    if (node->op == TERM_CONSTANT)
        hash = hash_combine(hash_word(hash) + (uint64_t)(node->ones >> 64), (uint64_t)node->ones);
    return hash_word(hash);
}

static const Term *operands_of(const TermGraph *graph, const TermNode *node) {
    return node->count ? graph->operands.at + node->first : NULL;
}

static void link_node(TermGraph *graph, Term term) {
    TermNode *node = term_node(graph, term);
    Term *bucket =
        &graph->buckets[hash_node(node, operands_of(graph, node)) & (graph->bucket_count - 1)];
    node->next_in_bucket = *bucket;
    *bucket = term;
}

static Term find_node(TermGraph *graph, const TermNode *wanted, const Term *operands) {
    if (graph->nodes.count >= graph->bucket_count) {
        graph->bucket_count = MAX(1024, 4 * graph->bucket_count);
        g_free(graph->buckets);
        graph->buckets = g_new0(Term, graph->bucket_count);
        for (Term term = 1; term < graph->nodes.count; term++)
            link_node(graph, term);
    }
    Term term = graph->buckets[hash_node(wanted, operands) & (graph->bucket_count - 1)];
    for (; term; term = term_node(graph, term)->next_in_bucket) {
        const TermNode *node = term_node(graph, term);
        if (node->op == wanted->op && node->width == wanted->width && node->imm == wanted->imm &&
            node->count == wanted->count &&
            (node->count ? !memcmp(operands_of(graph, node), operands, node->count * sizeof(Term))
                         : node->op != TERM_CONSTANT || node->ones == wanted->ones))
            break;
    }
    return term;
}

static Term add_node(TermGraph *graph, TermNode node, const Term *operands) {
    node.first = graph->operands.count;
    for (unsigned i = 0; i < node.count; i++)
        VEC_PUSH(graph->operands, operands[i]);
    VEC_PUSH(graph->nodes, node);
    link_node(graph, graph->nodes.count - 1);
    return graph->nodes.count - 1;
}

Term term_constant(TermGraph *graph, unsigned width, Bits value) {
    value &= bits_ones(width);
    TermNode node = {.op = TERM_CONSTANT,
                     .width = width,
                     .ones = value,
                     .zeros = ~value & bits_ones(width),
                     .flags = TERM_UNIFORM};
    Term known = find_node(graph, &node, NULL);
    return known ? known : add_node(graph, node, NULL);
}

static void inherit(const TermGraph *graph, TermNode *node, const Term *operands) {
    bool uniform = node->op < OP_COUNT || node->op == TERM_ANY;
    if (node->op == TERM_APPLY || node->op == TERM_STATE) {
        const Function *function = &graph->functions.at[node->imm];
        uniform = function->flags & TERM_UNIFORM;
        node->flags = function->flags & ~TERM_UNIFORM;
        node->scope = function->scope;
        node->zeros = function->zeros;
        node->ones = function->ones;
        node->support = function->natural ? term_node(graph, function->natural)->support
                                          : (uint64_t)1 << node->imm % 64;
    }
    for (unsigned i = 0; i < node->count; i++) {
        const TermNode *operand = term_node(graph, operands[i]);
        uniform &= operand->flags & TERM_UNIFORM;
        node->flags |= operand->flags & TERM_HAS_UNDEF;
        node->scope = MAX(node->scope, operand->scope);
        node->support |= operand->support;
    }
    node->flags |= uniform ? TERM_UNIFORM : 0;
}

// `operands` must not point into the graph.
Term term_raw(TermGraph *graph, unsigned op, unsigned width, uint32_t imm, const Term *operands,
              unsigned count) {
    TermNode node = {.op = op, .width = width, .imm = imm, .count = count};
    Term known = find_node(graph, &node, operands);
    if (known)
        return known;
    inherit(graph, &node, operands);
    if (op < OP_COUNT && width)
        find_known_bits(graph, &node, operands);
    return add_node(graph, node, operands);
}

Term term_any(TermGraph *graph, unsigned width) {
    return term_raw(graph, TERM_ANY, width, 0, NULL, 0);
}

static bool folds(const TermGraph *graph, Term term) {
    return term_is_constant(graph, term) || term_op(graph, term) == TERM_ANY;
}

static Term rewrite(TermGraph *graph, Redex *redex) {
    Term first_new = graph->nodes.count, rewritten = apply_rules(redex);
    if (rewritten >= first_new && term_op(graph, rewritten) == OP_ADD && redex->op >= OP_ADD &&
        redex->op <= OP_MUL) {
        TermNode *sum = term_node(graph, rewritten);
        sum->written_op = redex->op;
        sum->written[0] = redex->a;
        sum->written[1] = redex->b;
    }
    if (rewritten)
        return rewritten;
    const Term operands[] = {redex->a, redex->b, redex->c};
    Term term = term_raw(graph, redex->op, redex->width, redex->imm, operands,
                         wave_ops[redex->op].operands);
    const TermNode *node = term_node(graph, term);
    bool is_known = node->width && (node->zeros | node->ones) == bits_ones(node->width);
    return is_known ? term_constant(graph, node->width, node->ones) : term;
}

Term term_make(TermGraph *graph, WaveOp op, unsigned width, uint32_t imm, Term a, Term b, Term c) {
    if (op == OP_COPY)
        return a;
    if (op != OP_SELECT && folds(graph, a) && folds(graph, b) && folds(graph, c)) {
        PureOp pure = {op, width, term_width(graph, a), imm};
        return term_constant(
            graph, width,
            wave_evaluate(pure, term_value(graph, a), term_value(graph, b), term_value(graph, c)));
    }
    // Constants go last, and otherwise the older operand first.
    if (wave_ops[op].properties & OP_IS_COMMUTES &&
        (term_is_constant(graph, a) != term_is_constant(graph, b) ? term_is_constant(graph, a)
                                                                  : a > b)) {
        Term first = b;
        b = a;
        a = first;
    }
    Rewrite wanted = {imm, op, width, {a, b, c}, NO_TERM};
    Rewrite *cached =
        &graph->rewrites[hash_combine((uint64_t)a << 32 | b,
                                      (uint64_t)(c ^ imm << 20) << 16 | op << 8 | width) %
                         REWRITE_CACHE];
    if (cached->result && !memcmp(cached, &wanted, offsetof(Rewrite, result)))
        return cached->result;
    wanted.result = rewrite(graph, &(Redex){graph, op, width, imm, a, b, c});
    *cached = wanted;
    return wanted.result;
}

Term term_as_written(TermGraph *graph, Term term) {
    TermNode node = *term_node(graph, term);
    Term written =
        node.written[0] ? term_raw(graph, node.written_op, node.width, 0, node.written, 2) : term;
    return term_node(graph, written)->written[0] ? term : written;
}

uint32_t term_declare(TermGraph *graph, Function function) {
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(graph->function_indices, &function));
    if (known)
        return known - 1;
    VEC_PUSH(graph->functions, function);
    g_hash_table_insert(graph->function_indices, g_memdup2(&function, sizeof function),
                        GUINT_TO_POINTER(graph->functions.count));
    return graph->functions.count - 1;
}

Term term_apply(TermGraph *graph, Function function, const Term *operands, unsigned count) {
    Bits values[3], value;
    bool constant = graph->oracle && count <= G_N_ELEMENTS(values);
    for (unsigned i = 0; constant && i < count; i++) {
        constant = term_is_constant(graph, operands[i]);
        values[i] = term_value(graph, operands[i]);
    }
    if (constant && graph->oracle(graph->context, &function, values, &value))
        return term_constant(graph, function.type.width, value);
    return term_raw(graph, TERM_APPLY, function.type.width, term_declare(graph, function), operands,
                    count);
}

Term term_fresh(TermGraph *graph, Function function) {
    function.key = ++graph->fresh_count;
    return term_apply(graph, function, NULL, 0);
}

Term term_binary(TermGraph *graph, WaveOp op, Term a, Term b) {
    unsigned width = wave_ops[op].properties & OP_IS_TEST ? 1 : term_width(graph, a);
    return term_make(graph, op, width, 0, a, b, NO_TERM);
}

Term term_with(TermGraph *graph, WaveOp op, Term a, Bits b) {
    return term_binary(graph, op, a, term_constant(graph, term_width(graph, a), b));
}

Term term_not(TermGraph *graph, Term a) {
    return term_binary(graph, OP_NOT, a, NO_TERM);
}

Term term_and(TermGraph *graph, Term a, Term b) {
    return term_binary(graph, OP_AND, a, b);
}

Term term_or(TermGraph *graph, Term a, Term b) {
    return term_binary(graph, OP_OR, a, b);
}

Term term_eq(TermGraph *graph, Term a, Term b) {
    return term_binary(graph, OP_EQ, a, b);
}

Term term_implies(TermGraph *graph, Term premise, Term conclusion) {
    return term_or(graph, term_not(graph, premise), conclusion);
}

Term term_select(TermGraph *graph, Term condition, Term if_true, Term if_false) {
    return term_make(graph, OP_SELECT, term_width(graph, if_true), 0, condition, if_true, if_false);
}

Term term_extract(TermGraph *graph, Term a, unsigned low, unsigned width) {
    return term_make(graph, OP_EXTRACT, width, low, a, NO_TERM, NO_TERM);
}

Term term_concat(TermGraph *graph, Term high, Term low) {
    return term_make(graph, OP_CONCAT, term_width(graph, high) + term_width(graph, low), 0, high,
                     low, NO_TERM);
}

Term term_zext(TermGraph *graph, Term a, unsigned width) {
    return term_make(graph, OP_ZEXT, width, 0, a, NO_TERM, NO_TERM);
}

void term_mark_all(TermGraph *graph, Term term, uint8_t flag) {
    TermNode *node = term_node(graph, term);
    if (node->flags & flag)
        return;
    node->flags |= flag;
    for (unsigned i = 0; i < node->count; i++)
        term_mark_all(graph, term_operand(graph, term, i), flag);
}

static void append_term(GString *text, const TermGraph *graph, Term term, unsigned depth) {
    static const char *const names[] = {"constant", "any",         "apply", "across",
                                        "load",     "state",       "store", "havoc",
                                        "forget",   "loop_memory", "event"};
    const TermNode *node = term_node(graph, term);
    if (node->op == TERM_CONSTANT) {
        g_string_append_printf(text, "0x%" PRIx64, (uint64_t)node->ones);
        return;
    }
    g_string_append_printf(text, "t%u", term);
    if (!depth)
        return;
    g_string_append_printf(
        text, "=%s%u<%u>(",
        node->op < OP_COUNT ? wave_ops[node->op].name : names[node->op - OP_COUNT], node->width,
        node->op == TERM_APPLY ? term_function(graph, term)->kind : node->imm);
    for (unsigned i = 0; i < node->count; i++) {
        g_string_append(text, i ? ", " : "");
        append_term(text, graph, term_operand(graph, term, i), depth - 1);
    }
    g_string_append_c(text, ')');
}

char *term_text(const TermGraph *graph, Term term, unsigned depth) {
    GString *text = g_string_new(NULL);
    append_term(text, graph, term, depth);
    return g_string_free(text, FALSE);
}
