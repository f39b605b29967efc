// Each pure primitive, as the executor computes it on 64 lanes and on one, against Z3.
#include "core/support/clock.h"
#include "core/support/rng.h"
#include "core/wave/builder.h"
#include "core/wave/execute.h"
#include "core/wave/floats.h"
#include "tests/support/test.h"
#include "validator/refute/values.h"
#include "validator/smt/solver.h"

typedef struct {
    WaveOp op;
    unsigned width;
    uint32_t imm;
    WaveType types[3];
} Shape;

static const unsigned widths[] = {1, 5, 8, 32, 33, 64, 65, 128};

static WaveType integer(unsigned width) {
    return (WaveType){TYPE_INTEGER, width, 0};
}

static Shape float_shape(WaveOp op, FloatFormat format, Rng *rng) {
    WaveType type = {TYPE_FLOAT, float_width(format), format};
    Shape shape = {
        op, wave_ops[op].properties & OP_IS_TEST ? 1 : type.width, format, {type, type, type}};
    if (op == OP_FROUND)
        shape.imm = float_imm(format, rng_below(rng, ROUND_TO_ZERO + 1));
    if (op == OP_FCONVERT) {
        FloatFormat to = (format + 1 + rng_below(rng, FORMAT_DOUBLE)) % (FORMAT_DOUBLE + 1);
        shape.imm = float_imm(format, to);
        shape.width = float_width(to);
    }
    if (op == OP_FTO_SIGNED || op == OP_FTO_UNSIGNED)
        shape.width = RNG_PICK(rng, widths);
    if (op == OP_FFROM_SIGNED || op == OP_FFROM_UNSIGNED)
        shape.types[0] = integer(RNG_PICK(rng, widths));
    if (op == OP_NAN_PICK)
        shape.types[2] = integer(1);
    return shape;
}

static Shape integer_shape(WaveOp op, unsigned width, Rng *rng) {
    WaveType type = integer(width);
    Shape shape = {op, wave_ops[op].properties & OP_IS_TEST ? 1 : width, 0, {type, type, type}};
    if (op == OP_SELECT)
        shape.types[0] = integer(1);
    if (op == OP_ZEXT || op == OP_SEXT)
        shape.types[0] = integer(1 + rng_below(rng, width));
    if (op == OP_EXTRACT) {
        shape.imm = rng_below(rng, width);
        shape.width = rng_percent(rng, 30) ? 1 : 1 + rng_below(rng, width - shape.imm);
    }
    if (op == OP_CONCAT) {
        shape.width = MAX(width, 2);
        shape.types[0] = integer(1 + rng_below(rng, shape.width - 1));
        shape.types[1] = integer(shape.width - shape.types[0].width);
    }
    return shape;
}

static void compare_with_z3(TermGraph *graph, Solver *solver, const Shape *shape, Rng *rng) {
    g_autoptr(WaveInterface) interface = wave_interface_new();
    WaveBuilder builder = wave_begin(interface, "primitive", MAX_LANES);
    unsigned count = wave_ops[shape->op].operands;
    Reg in[3] = {0};
    for (unsigned i = 0; i < count; i++) {
        const char key[] = {(char)('a' + i), 0};
        in[i] = wave_input(
            &builder, wave_add_input(interface, (WaveInput){.key = key, .type = shape->types[i]}),
            PART_VALUE);
    }
    Reg result = wave_emit(&builder, shape->op, shape->width, shape->imm, in[0], in[1], in[2]);
    VEC_PUSH(builder.program->results,
             (WaveScalar){result, wave_constant(&builder, 1, 0), 0, integer(shape->width)});
    g_autoptr(WaveProgram) program = wave_finish(&builder);
    g_autoptr(World) world = world_new(interface, NULL, NULL, false);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        uint64_t shared = rng_next(rng);
        for (unsigned i = 0; i < count; i++)
            world_set(world,
                      (Question){
                          .kind = FACT_INPUT, .lane = lane, .index = wave_input_imm(i, PART_VALUE)},
                      sample_value(&(Constants){0}, shape->types[i],
                                   lane % 2 ? MOOD_WILD : MOOD_MIXED,
                                   lane % 16 ? rng : &(Rng){shared}));
    }
    g_autoptr(Executor) together = executor_new(program);
    g_autoptr(Executor) alone = executor_new(program);
    executor_run(together, &(RunOptions){.world = world, .lanes = UINT64_MAX});
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        Term operands[3] = {0};
        for (unsigned i = 0; i < count; i++)
            operands[i] = term_constant(graph, shape->types[i].width,
                                        world_input(world, i, PART_VALUE, lane));
        Bits expected = solver_value(
            solver, term_raw(graph, shape->op, shape->width, shape->imm, operands, count));
        executor_run(alone, &(RunOptions){.world = world, .lanes = lane_bit(lane)});
        if (executor_read(together, result, lane) != expected ||
            executor_read(alone, result, lane) != expected)
            fail_msg(
                "%s<%u> to %u bits of 0x%llx, 0x%llx, 0x%llx: Z3 gives 0x%llx, the executor 0x%llx",
                wave_ops[shape->op].name, shape->imm, shape->width,
                (unsigned long long)term_value(graph, operands[0]),
                (unsigned long long)term_value(graph, operands[1]),
                (unsigned long long)term_value(graph, operands[2]), (unsigned long long)expected,
                (unsigned long long)executor_read(together, result, lane));
    }
}

TEST(the_executor_agrees_with_z3_on_every_primitive) {
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(TermGraph) graph = term_graph_new(interface);
    TermMemory *memory = term_memory_new(graph);
    Solver *solver = solver_new(memory, 0);
    assert_int_equal(
        solver_check(solver, &(Query){.is_exact = true, .deadline = clock_now() + 1000}),
        ANSWER_YES);
    Rng rng = {7};
    for (WaveOp op = 0; op < OP_COUNT; op++) {
        // Z3 has no fmod; the comparison with native code covers it.
        if (!(wave_ops[op].properties & OP_IS_PURE) || op == OP_FREM)
            continue;
        for (unsigned i = 0; i < G_N_ELEMENTS(widths); i++) {
            Shape shape = wave_ops[op].properties & OP_IS_FLOAT
                              ? float_shape(op, i % (FORMAT_DOUBLE + 1), &rng)
                              : integer_shape(op, widths[i], &rng);
            compare_with_z3(graph, solver, &shape, &rng);
        }
    }
    solver_free(solver);
    term_memory_free(memory);
}

// The facts that stand in for a product or a quotient must leave its true value possible.
TEST(abstraction_admits_the_true_result) {
    static const WaveOp ops[] = {OP_UDIV, OP_SDIV, OP_UREM, OP_SREM, OP_MUL, OP_UMUL_WRAPS};
    enum { WIDTH = 9, SAMPLES = 60 };
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(TermGraph) graph = term_graph_new(interface);
    TermMemory *memory = term_memory_new(graph);
    Solver *solver = solver_new(memory, 0);
    Rng rng = {11};
    for (unsigned i = 0; i < SAMPLES * G_N_ELEMENTS(ops); i++) {
        WaveOp op = ops[i / SAMPLES];
        Term in[2], formulas[3];
        Bits values[2];
        for (unsigned j = 0; j < 2; j++) {
            values[j] = sample_value(&(Constants){0}, integer(WIDTH), MOOD_MIXED, &rng);
            in[j] = term_fresh(graph, (Function){.kind = FUNCTION_FRESH, .type.width = WIDTH});
            formulas[j] = term_with(graph, OP_EQ, in[j], values[j]);
        }
        Term result = term_binary(graph, op, in[0], in[1]);
        PureOp pure = {op, term_width(graph, result), WIDTH, 0};
        formulas[2] = term_with(graph, OP_EQ, result, wave_evaluate(pure, values[0], values[1], 0));
        Query query = {
            .formulas = formulas, .count = 3, .is_quick = true, .deadline = clock_now() + 1000};
        if (solver_check(solver, &query) != ANSWER_YES)
            fail_msg("%s of %u and %u", wave_ops[op].name, (unsigned)values[0],
                     (unsigned)values[1]);
        assert_true(solver_abstracted(solver));
    }
    solver_free(solver);
    term_memory_free(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_executor_agrees_with_z3_on_every_primitive),
        cmocka_unit_test(abstraction_admits_the_true_result)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
