// Builds random terms, and has Z3 prove each rewrite that they set off. Every rule must fire.
#include "validator/term/rules.h"
#include "core/support/clock.h"
#include "core/support/rng.h"
#include "core/wave/floats.h"
#include "tests/support/test.h"
#include "validator/smt/solver.h"

#include <math.h>

enum { MOST_RULES = 64, INTEGER_PROOFS = 60, FLOAT_PROOFS = 6, EFFORT = 2000000 };

typedef struct {
    unsigned rule;
    Term before, after;
} Firing;

typedef struct {
    TermGraph *graph;
    Rng rng;
    VEC(Firing) firings;
    GHashTable *shapes; // so that the proofs spread over a rule's cases
    unsigned counts[MOST_RULES];
} Builder;

static void note_firing(void *context, unsigned rule, PureOp pure, const Term *operands,
                        Term result) {
    Builder *builder = context;
    TermGraph *graph = builder->graph;
    bool is_float = wave_ops[pure.op].properties & OP_IS_FLOAT;
    uint64_t shape = rule << 8 | pure.op;
    for (unsigned i = 0; i < 3 && !is_float; i++)
        shape = hash_combine(shape, term_op(graph, operands[i]));
    shape = hash_combine(shape, term_op(graph, result));
    if (builder->counts[rule] >= (is_float ? FLOAT_PROOFS : INTEGER_PROOFS) ||
        !g_hash_table_add(builder->shapes, GSIZE_TO_POINTER(shape)))
        return;
    builder->counts[rule]++;
    Term before =
        term_raw(graph, pure.op, pure.width, pure.imm, operands, wave_ops[pure.op].operands);
    VEC_PUSH(builder->firings, (Firing){rule, before, result});
}

static Term variable(Builder *builder, unsigned width) {
    Function function = {
        .kind = FUNCTION_FRESH, .type.width = width, .key = rng_below(&builder->rng, 3)};
    return term_apply(builder->graph, function, NULL, 0);
}

static Term integer(Builder *builder, unsigned width, unsigned depth);

static Term test_of(Builder *builder, unsigned depth) {
    static const WaveOp tests[] = {OP_EQ,         OP_EQ,         OP_EQ,         OP_ULT,
                                   OP_ULT,        OP_SLT,        OP_SLT,        OP_UADD_WRAPS,
                                   OP_SADD_WRAPS, OP_SSUB_WRAPS, OP_UMUL_WRAPS, OP_SMUL_WRAPS};
    unsigned width = 1 + rng_below(&builder->rng, 6);
    Term a = integer(builder, width, depth), b = integer(builder, width, depth);
    if (rng_percent(&builder->rng, 10)) {
        b = term_with(builder->graph, OP_SHL, a, width / 2);
        b = term_with(builder->graph, rng_percent(&builder->rng, 50) ? OP_ASHR : OP_LSHR, b,
                      width / 2);
    }
    return term_binary(builder->graph, RNG_PICK(&builder->rng, tests), a, b);
}

static Term composite(Builder *builder, unsigned width, unsigned depth) {
    static const WaveOp ops[] = {
        OP_ADD,  OP_ADD,  OP_SUB,      OP_MUL,           OP_MUL,     OP_AND,    OP_AND,  OP_OR,
        OP_OR,   OP_XOR,  OP_SHL,      OP_LSHR,          OP_ASHR,    OP_UDIV,   OP_UREM, OP_SDIV,
        OP_SREM, OP_NOT,  OP_POPCOUNT, OP_LEADING_ZEROS, OP_SELECT,  OP_SELECT, OP_ZEXT, OP_ZEXT,
        OP_SEXT, OP_SEXT, OP_EXTRACT,  OP_EXTRACT,       OP_EXTRACT, OP_CONCAT};
    TermGraph *graph = builder->graph;
    Rng *rng = &builder->rng;
    WaveOp op = RNG_PICK(rng, ops);
    unsigned narrow = 1 + rng_below(rng, width), extra = rng_below(rng, 9 - width);
    if (op == OP_ZEXT || op == OP_SEXT || (op == OP_CONCAT && narrow == width))
        return term_make(graph, op == OP_SEXT ? op : OP_ZEXT, width, 0,
                         integer(builder, narrow, depth), NO_TERM, NO_TERM);
    if (op == OP_EXTRACT) {
        Term whole = integer(builder, width + extra, depth);
        return term_extract(graph, whole, rng_below(rng, extra + 1), width);
    }
    Term a = integer(builder,
                     op == OP_SELECT   ? 1
                     : op == OP_CONCAT ? narrow
                                       : width,
                     depth),
         b = NO_TERM;
    if (wave_ops[op].operands > 1)
        b = integer(builder, op == OP_CONCAT ? width - narrow : width, depth);
    return term_make(graph, op, width, 0, a, b,
                     op == OP_SELECT ? integer(builder, width, depth) : NO_TERM);
}

static Term integer(Builder *builder, unsigned width, unsigned depth) {
    Rng *rng = &builder->rng;
    const Bits edges[] = {
        0, 1, 2, 3, 4, ~(Bits)0, bits_sign(width), bits_sign(width) - 1, rng_next(rng)};
    if (rng_percent(rng, 20))
        return term_constant(builder->graph, width, RNG_PICK(rng, edges));
    if (!depth || rng_percent(rng, 20))
        return variable(builder, width);
    return width == 1 && rng_percent(rng, 30) ? test_of(builder, depth - 1)
                                              : composite(builder, width, depth - 1);
}

// Halves keep the proofs quick; floats appear only as what halves are widened to.
static Term floating(Builder *builder, FloatFormat format, unsigned depth) {
    static const WaveOp ops[] = {OP_FNEG,     OP_FNEG,         OP_FABS,           OP_FABS,
                                 OP_FADD,     OP_FMUL,         OP_FDIV,           OP_FMA,
                                 OP_FCONVERT, OP_FFROM_SIGNED, OP_FFROM_UNSIGNED, OP_NAN_PICK};
    static const double numbers[] = {1, -1, 0.0, -0.0, 2, 0.25, -3, INFINITY, NAN};
    TermGraph *graph = builder->graph;
    Rng *rng = &builder->rng;
    unsigned width = float_width(format);
    if (rng_percent(rng, 30))
        return term_constant(graph, width, float_from_double(format, RNG_PICK(rng, numbers)));
    WaveOp op = format == FORMAT_HALF || depth ? RNG_PICK(rng, ops) : OP_FCONVERT;
    if (format == FORMAT_HALF && (!depth || rng_percent(rng, 20)))
        return variable(builder, width);
    if (op == OP_FCONVERT) {
        FloatFormat from = format == FORMAT_HALF ? FORMAT_FLOAT : FORMAT_HALF;
        return term_make(graph, op, width, float_imm(from, format),
                         floating(builder, from, depth > 0), NO_TERM, NO_TERM);
    }
    if (op == OP_FFROM_SIGNED || op == OP_FFROM_UNSIGNED)
        return term_make(graph, op, width, format, integer(builder, 8, 1), NO_TERM, NO_TERM);
    Term in[3] = {0};
    for (unsigned i = 0; i < wave_ops[op].operands; i++)
        in[i] = i == 1 && rng_percent(rng, 15) ? in[0] : floating(builder, format, depth - 1);
    if (op == OP_NAN_PICK)
        in[2] = term_make(graph, OP_NAN_FROM, 1, format, in[1],
                          floating(builder, format, depth - 1), NO_TERM);
    Term result = term_make(graph, op, width, format, in[0], in[1], in[2]);
    term_make(graph, OP_FISNAN, 1, format, result, NO_TERM, NO_TERM);
    return result;
}

static Answer can_hold(Solver *solver, Term term) {
    Query query = {.formulas = &term,
                   .count = 1,
                   .is_quick = true,
                   .effort = EFFORT,
                   .deadline = clock_now() + 1000};
    Answer answer = solver_check(solver, &query);
    query.is_exact = true;
    return answer == ANSWER_NO || !solver_abstracted(solver) ? answer
                                                             : solver_check(solver, &query);
}

static Term raw(TermGraph *graph, WaveOp op, unsigned width, Term a, Term b) {
    return term_raw(graph, op, width, 0, (Term[]){a, b}, b ? 2 : 1);
}

static Term differ(TermGraph *graph, Term a, Term b) {
    return raw(graph, OP_NOT, 1, raw(graph, OP_EQ, 1, a, b), NO_TERM);
}

static void prove_firings(Builder *builder, Solver *solver) {
    TermGraph *graph = builder->graph;
    unsigned proved[MOST_RULES] = {0};
    graph->rule_observer = NULL;
    VEC_EACH (firing, builder->firings) {
        Answer answer = can_hold(solver, differ(graph, firing->before, firing->after));
        if (answer == ANSWER_YES)
            fail_msg("%s turns %s into %s", rule_name(firing->rule),
                     term_text(graph, firing->before, 6), term_text(graph, firing->after, 6));
        proved[firing->rule] += answer == ANSWER_NO;
    }
    for (unsigned rule = 0; rule < rule_count(); rule++)
        if (!proved[rule])
            fail_msg("%s fired %u times and was never proved", rule_name(rule),
                     builder->counts[rule]);
}

static void prove_known_bits(Builder *builder, Solver *solver) {
    TermGraph *graph = builder->graph;
    unsigned proved = 0;
    for (int round = 0; round < 1500; round++) {
        Term term = integer(builder, 2 + rng_below(&builder->rng, 7), 3);
        TermNode node = *term_node(graph, term);
        if (!node.count || !(node.zeros | node.ones))
            continue;
        Term known = raw(graph, OP_AND, node.width, term,
                         term_constant(graph, node.width, node.zeros | node.ones));
        if (can_hold(solver, differ(graph, known, term_constant(graph, node.width, node.ones))) !=
            ANSWER_NO)
            fail_msg("wrong known bits for %s", term_text(graph, term, 6));
        proved++;
    }
    assert_true(proved > 100);
}

TEST(z3_proves_every_rule_and_the_known_bits) {
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(TermGraph) graph = term_graph_new(interface);
    g_autoptr(GHashTable) shapes = g_hash_table_new(NULL, NULL);
    Builder builder = {.graph = graph, .rng = {3}, .shapes = shapes};
    graph->rule_observer = note_firing;
    graph->context = &builder;
    // Shallow terms come first, since a rule's first firings are the ones that are proved.
    for (unsigned round = 0; round < 120000; round++) {
        integer(&builder, 1 + rng_below(&builder.rng, 8), 1 + round / 40000);
        floating(&builder, FORMAT_HALF, 1 + (round >= 20000));
    }
    TermMemory *memory = term_memory_new(graph);
    Solver *solver = solver_new(memory, 0);
    prove_firings(&builder, solver);
    prove_known_bits(&builder, solver);
    solver_free(solver);
    term_memory_free(memory);
    VEC_FREE(builder.firings);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(z3_proves_every_rule_and_the_known_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
