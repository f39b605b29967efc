#include "validator/smt/translate.h"

enum { STATE_TOKEN_WIDTH = 16, ALWAYS_EXACT_WIDTH = 8 };

Z3_ast smt_number(Solver *solver, unsigned width, Bits value) {
    Z3_context z3 = solver->z3;
    value &= bits_ones(width);
    Z3_ast low = Z3_mk_unsigned_int64(z3, (uint64_t)value, Z3_mk_bv_sort(z3, MIN(width, 64)));
    return width <= 64 ? low : Z3_mk_concat(z3, smt_number(solver, width - 64, value >> 64), low);
}

// A state is only ever an operand of an opaque call, where a token stands for it.
static Z3_sort sort_of(const Solver *solver, unsigned width) {
    return width == 1 ? Z3_mk_bool_sort(solver->z3)
                      : Z3_mk_bv_sort(solver->z3, width ? width : STATE_TOKEN_WIDTH);
}

static Z3_ast as_bits(Solver *solver, Z3_ast flag) {
    return Z3_mk_ite(solver->z3, flag, smt_number(solver, 1, 1), smt_number(solver, 1, 0));
}

static Z3_ast as_flag(Solver *solver, Z3_ast bit) {
    return Z3_mk_eq(solver->z3, bit, smt_number(solver, 1, 1));
}

Z3_ast translate_bits(Solver *solver, Term term) {
    Z3_ast ast = translate(solver, term);
    return term_width(solver->graph, term) == 1 ? as_bits(solver, ast) : ast;
}

static Z3_ast with_known_bits(Solver *solver, const TermNode *node, Z3_ast ast) {
    Bits known = node->zeros | node->ones;
    if (!known || node->width == 1)
        return ast;
    return Z3_mk_bvor(solver->z3,
                      Z3_mk_bvand(solver->z3, ast, smt_number(solver, node->width, ~known)),
                      smt_number(solver, node->width, node->ones));
}

static Z3_ast variable_for(Solver *solver, Term term) {
    const TermNode *node = term_node(solver->graph, term);
    Z3_ast variable = Z3_mk_const(solver->z3, Z3_mk_int_symbol(solver->z3, (int)term),
                                  sort_of(solver, node->width));
    const Function *function = term_function(solver->graph, term);
    if (function && function->kind == FUNCTION_SOURCE_CHOICE)
        VEC_PUSH(solver->source_choices, Z3_to_app(solver->z3, variable));
    return with_known_bits(solver, node, variable);
}

Z3_ast smt_uninterpreted(Solver *solver, const TermNode *node, const Term *operands) {
    Z3_context z3 = solver->z3;
    g_autofree Z3_ast *arguments = g_new(Z3_ast, node->count);
    g_autofree Z3_sort *sorts = g_new(Z3_sort, node->count);
    for (unsigned i = 0; i < node->count; i++) {
        arguments[i] = translate(solver, operands[i]);
        sorts[i] = Z3_get_sort(z3, arguments[i]);
    }
    char name[32];
    g_snprintf(name, sizeof name, "f%u.%u", node->op, node->imm);
    Z3_func_decl function = Z3_mk_func_decl(z3, Z3_mk_string_symbol(z3, name), node->count, sorts,
                                            sort_of(solver, node->width));
    Z3_ast result = Z3_mk_app(z3, function, node->count, arguments);
    if (node->op < OP_COUNT && wave_ops[node->op].properties & OP_IS_COMMUTES) {
        Z3_ast first = arguments[0];
        arguments[0] = arguments[1];
        arguments[1] = first;
        VEC_PUSH(solver->axioms,
                 Z3_mk_eq(z3, result, Z3_mk_app(z3, function, node->count, arguments)));
    }
    return with_known_bits(solver, node, result);
}

static Z3_ast bit_of(Solver *solver, Z3_ast bits, unsigned index) {
    return Z3_mk_extract(solver->z3, index, index, bits);
}

static Z3_ast count_bits(Solver *solver, WaveOp op, Z3_ast a, unsigned width) {
    Z3_context z3 = solver->z3;
    unsigned narrow = bits_length(width);
    Z3_ast count = smt_number(solver, narrow, op == OP_POPCOUNT ? 0 : width);
    for (unsigned i = 0; i < width; i++) {
        Z3_ast bit = bit_of(solver, a, op == OP_TRAILING_ZEROS ? width - 1 - i : i);
        count = op == OP_POPCOUNT ? Z3_mk_bvadd(z3, count, Z3_mk_zero_ext(z3, narrow - 1, bit))
                                  : Z3_mk_ite(z3, as_flag(solver, bit),
                                              smt_number(solver, narrow, width - 1 - i), count);
    }
    return Z3_mk_zero_ext(z3, width - narrow, count);
}

static Z3_ast reverse_bits(Solver *solver, Z3_ast a, unsigned width) {
    Z3_ast result = bit_of(solver, a, 0);
    for (unsigned i = 1; i < width; i++)
        result = Z3_mk_concat(solver->z3, result, bit_of(solver, a, i));
    return result;
}

typedef Z3_ast BinaryMaker(Z3_context, Z3_ast, Z3_ast);

// Z3 4.8's own signed overflow predicates are unreliable, so the operation is done wider.
static Z3_ast wraps(Solver *solver, WaveOp op, Z3_ast a, Z3_ast b, unsigned width) {
    Z3_context z3 = solver->z3;
    if (op == OP_UADD_WRAPS)
        return Z3_mk_bvult(z3, Z3_mk_bvadd(z3, a, b), a);
    if (op == OP_UMUL_WRAPS)
        return Z3_mk_not(z3, Z3_mk_bvmul_no_overflow(z3, a, b, false));
    if (op == OP_SMUL_WRAPS) {
        Z3_ast wide = Z3_mk_bvmul(z3, Z3_mk_sign_ext(z3, width, a), Z3_mk_sign_ext(z3, width, b));
        Z3_ast kept = Z3_mk_sign_ext(z3, width, Z3_mk_extract(z3, width - 1, 0, wide));
        return Z3_mk_not(z3, Z3_mk_eq(z3, wide, kept));
    }
    Z3_ast result = op == OP_SADD_WRAPS ? Z3_mk_bvadd(z3, a, b) : Z3_mk_bvsub(z3, a, b);
    Z3_ast signs[] = {bit_of(solver, a, width - 1), bit_of(solver, b, width - 1),
                      bit_of(solver, result, width - 1)};
    Z3_ast agree = Z3_mk_eq(z3, signs[0], signs[1]);
    return smt_and(solver, op == OP_SADD_WRAPS ? agree : Z3_mk_not(z3, agree),
                   Z3_mk_not(z3, Z3_mk_eq(z3, signs[0], signs[2])));
}

static bool is_hard(const Solver *solver, const TermNode *node, const Term *operands) {
    const TermGraph *graph = solver->graph;
    unsigned op = node->op, width = term_width(graph, operands[0]);
    bool divides = op == OP_UDIV || op == OP_SDIV || op == OP_UREM || op == OP_SREM;
    if (width <= ALWAYS_EXACT_WIDTH ||
        !(divides || op == OP_MUL || op == OP_UMUL_WRAPS || op == OP_SMUL_WRAPS))
        return false;
    return !term_is_constant(graph, operands[1]) ||
           (divides && bits_popcount(term_value(graph, operands[1])) > 1);
}

static Z3_ast is_negative(Solver *solver, Z3_ast a) {
    return Z3_mk_bvslt(solver->z3, a, Z3_mk_int(solver->z3, 0, Z3_get_sort(solver->z3, a)));
}

static Z3_ast negated_if(Solver *solver, Z3_ast condition, Z3_ast a) {
    return Z3_mk_ite(solver->z3, condition, Z3_mk_bvneg(solver->z3, a), a);
}

// A signed division is an unsigned one of the magnitudes.
static Z3_ast bound_division(Solver *solver, const TermNode *node, Z3_ast a, Z3_ast b,
                             Z3_ast result) {
    Z3_context z3 = solver->z3;
    Z3_ast zero = smt_number(solver, node->width, 0);
    bool is_remainder = node->op == OP_UREM || node->op == OP_SREM;
    if (node->op == OP_SDIV || node->op == OP_SREM) {
        Z3_ast a_sign = is_negative(solver, a), b_sign = is_negative(solver, b);
        result = negated_if(solver, is_remainder ? a_sign : Z3_mk_xor(z3, a_sign, b_sign), result);
        a = negated_if(solver, a_sign, a);
        b = negated_if(solver, b_sign, b);
    }
    Z3_ast bound = is_remainder ? Z3_mk_bvult(z3, result, b) : Z3_mk_bvule(z3, result, a);
    return Z3_mk_ite(z3, Z3_mk_bvult(z3, a, b), Z3_mk_eq(z3, result, is_remainder ? a : zero),
                     smt_or(solver, Z3_mk_eq(z3, b, zero), bound));
}

// The facts about signs and sizes from which passes infer flags.
static Z3_ast bound_by_operands(Solver *solver, const TermNode *node, const Term *operands,
                                Z3_ast result) {
    Z3_context z3 = solver->z3;
    Z3_ast a = translate(solver, operands[0]), b = translate(solver, operands[1]);
    if (node->op == OP_SMUL_WRAPS)
        return Z3_mk_true(z3);
    if (node->op != OP_MUL && node->op != OP_UMUL_WRAPS)
        return bound_division(solver, node, a, b, result);
    TermNode signed_wraps = {.op = OP_SMUL_WRAPS, .width = 1, .count = 2};
    Z3_ast both_nonnegative = Z3_mk_not(z3, is_negative(solver, Z3_mk_bvor(z3, a, b)));
    Z3_ast overflows = node->op == OP_MUL ? is_negative(solver, result) : result;
    return Z3_mk_implies(z3, smt_and(solver, both_nonnegative, overflows),
                         smt_uninterpreted(solver, &signed_wraps, operands));
}

static Z3_ast on_vectors(Solver *solver, const TermNode *node, const Term *operands) {
    static BinaryMaker *const binary[OP_COUNT] = {
        [OP_ADD] = Z3_mk_bvadd,   [OP_SUB] = Z3_mk_bvsub,    [OP_MUL] = Z3_mk_bvmul,
        [OP_UDIV] = Z3_mk_bvudiv, [OP_SDIV] = Z3_mk_bvsdiv,  [OP_UREM] = Z3_mk_bvurem,
        [OP_SREM] = Z3_mk_bvsrem, [OP_AND] = Z3_mk_bvand,    [OP_OR] = Z3_mk_bvor,
        [OP_XOR] = Z3_mk_bvxor,   [OP_SHL] = Z3_mk_bvshl,    [OP_LSHR] = Z3_mk_bvlshr,
        [OP_ASHR] = Z3_mk_bvashr, [OP_EQ] = Z3_mk_eq,        [OP_ULT] = Z3_mk_bvult,
        [OP_SLT] = Z3_mk_bvslt,   [OP_CONCAT] = Z3_mk_concat};
    Z3_context z3 = solver->z3;
    unsigned from = term_width(solver->graph, operands[0]);
    Z3_ast a = translate_bits(solver, operands[0]);
    Z3_ast b = node->count > 1 ? translate_bits(solver, operands[1]) : NULL;
    switch (node->op) {
    case OP_COPY:
    case OP_ZEXT:
        return Z3_mk_zero_ext(z3, node->width - from, a);
    case OP_SEXT:
        return Z3_mk_sign_ext(z3, node->width - from, a);
    case OP_EXTRACT:
        return Z3_mk_extract(z3, node->imm + node->width - 1, node->imm, a);
    case OP_NOT:
        return Z3_mk_bvnot(z3, a);
    case OP_POPCOUNT:
    case OP_LEADING_ZEROS:
    case OP_TRAILING_ZEROS:
        return count_bits(solver, node->op, a, from);
    case OP_REVERSE_BITS:
        return reverse_bits(solver, a, from);
    default:
        return binary[node->op] ? binary[node->op](z3, a, b) : wraps(solver, node->op, a, b, from);
    }
}

static Z3_ast on_primitive(Solver *solver, const TermNode *node, const Term *operands) {
    Z3_context z3 = solver->z3;
    unsigned properties = wave_ops[node->op].properties;
    if (properties & OP_IS_FLOAT)
        return translate_float(solver, node, operands);
    if (!solver->query.is_exact && is_hard(solver, node, operands)) {
        solver->abstracted = true;
        Z3_ast result = smt_uninterpreted(solver, node, operands);
        VEC_PUSH(solver->axioms, bound_by_operands(solver, node, operands, result));
        return result;
    }
    Z3_ast in[3] = {0};
    for (unsigned i = 0; i < node->count; i++)
        in[i] = translate(solver, operands[i]);
    if (node->op == OP_SELECT)
        return Z3_mk_ite(z3, in[0], in[1], in[2]);
    if (node->width == 1 && node->op == OP_NOT)
        return Z3_mk_not(z3, in[0]);
    if (node->width == 1 && (node->op == OP_AND || node->op == OP_OR))
        return (node->op == OP_AND ? Z3_mk_and : Z3_mk_or)(z3, 2, in);
    Z3_ast result = on_vectors(solver, node, operands);
    return node->width == 1 && !(properties & OP_IS_TEST) ? as_flag(solver, result) : result;
}

static Z3_ast translate_anew(Solver *solver, Term term) {
    TermGraph *graph = solver->graph;
    const Query *query = &solver->query;
    TermNode node = *term_node(graph, term);
    if (term && (node.op == TERM_CONSTANT || node.op == TERM_ANY))
        return node.width != 1 ? smt_number(solver, node.width, node.ones)
               : node.ones     ? Z3_mk_true(solver->z3)
                               : Z3_mk_false(solver->z3);
    bool is_open =
        !query->open || (term < query->open->count && query->open->at[term] == query->stamp);
    if (!is_open || !node.width || !node.count || node.op == TERM_ACROSS)
        return variable_for(solver, term);
    if (query->as_written && term_as_written(graph, term) != term)
        return translate(solver, term_as_written(graph, term));
    if (node.op == TERM_LOAD)
        return translate(solver, memory_expand_load(solver->memory, term));
    g_autofree Term *operands =
        g_memdup2(graph->operands.at + node.first, node.count * sizeof(Term));
    if (node.op != TERM_APPLY)
        return on_primitive(solver, &node, operands);
    FunctionKind kind = graph->functions.at[node.imm].kind;
    if (kind == FUNCTION_BASE || kind == FUNCTION_SIZE || kind == FUNCTION_READONLY)
        index_add_once(&solver->objects, operands[0]);
    if (kind == FUNCTION_OBJECT_AT)
        index_add_once(&solver->addresses, operands[0]);
    return smt_uninterpreted(solver, &node, operands);
}

Z3_ast translate(Solver *solver, Term term) {
    Z3_ast ast = g_hash_table_lookup(solver->translations, GUINT_TO_POINTER(term));
    if (!ast) {
        ast = translate_anew(solver, term);
        g_hash_table_insert(solver->translations, GUINT_TO_POINTER(term), ast);
    }
    return ast;
}
