// Comparisons. Their rows are the product of a table of predicates and a table of types.
#include "core/gcn/lower/abstract.h"
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/wave/floats.h"

// A predicate is the set of outcomes for which it holds.
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, ORDERED = LESS | EQUAL | GREATER };

static Reg compare_integers(Machine *m, AluOperation *o) {
    // Of two outcomes, test the third.
    bool inverts = __builtin_popcount(o->detail) >= 2;
    int outcome = inverts ? ORDERED & ~o->detail : o->detail;
    Reg holds = outcome == LESS      ? less(m, o->in[0], o->in[1], o->is_signed)
                : outcome == GREATER ? less(m, o->in[1], o->in[0], o->is_signed)
                : outcome == EQUAL   ? binary(m, OP_EQ, o->in[0], o->in[1])
                                     : constant(m, 1, 0);
    return inverts ? bit_not(m, holds) : holds;
}

static Reg compare_floats(Machine *m, AluOperation *o) {
    Reg a = o->in[0], b = o->in[1], holds = constant(m, 1, 0);
    bool inverts = o->detail & UNORDERED;
    int outcomes = inverts ? ORDERED & ~o->detail : o->detail;
    if (outcomes == ORDERED) {
        holds = bit_not(m, either(m, test_nan(m, o->format, a), test_nan(m, o->format, b)));
        outcomes = 0;
    }
    if (outcomes & LESS)
        holds = either(m, holds, float_op(m, OP_FLT, o->format, a, b));
    if (outcomes & GREATER)
        holds = either(m, holds, float_op(m, OP_FLT, o->format, b, a));
    if (outcomes & EQUAL)
        holds = either(m, holds, float_op(m, OP_FEQ, o->format, a, b));
    return inverts ? bit_not(m, holds) : holds;
}

// The second source has a bit for each class: signalling NaN, quiet NaN, then from -inf to +inf.
static Reg test_class(Machine *m, AluOperation *o) {
    Reg magnitude = float_magnitude(m, o->in[0]);
    Reg negative = field(m, o->in[0], float_width(o->format) - 1, 1);
    uint64_t infinity = float_infinity(o->format);
    uint64_t ends[] = {1, (uint64_t)1 << float_fraction_bits(o->format), infinity, infinity + 1};
    Reg holds = choose(m, with_constant(m, OP_ULT, magnitude, float_nan(o->format)),
                       field(m, o->in[1], 0, 1), field(m, o->in[1], 1, 1));
    for (int i = 3; i >= 0; i--)
        holds = choose(
            m, with_constant(m, OP_ULT, magnitude, ends[i]),
            choose(m, negative, field(m, o->in[1], 5 - i, 1), field(m, o->in[1], 6 + i, 1)), holds);
    return holds;
}

// Inactive lanes get a zero. From gfx10 on, v_cmpx writes exec alone.
static void form_compare(Machine *m) {
    const Row *row = m->row;
    bool writes_exec = m->instruction->opcode->traits & WRITES_EXEC;
    unsigned first = !(writes_exec && m->features & GFX10_UP);
    expect_operands(m, first + 2);
    AluOperation o = {.is_signed = type_is_signed(row->types[1]),
                      .format = type_format(row->types[1]),
                      .detail = row->detail};
    for (unsigned i = 0; i < 2; i++)
        o.in[i] = read_source(m, operand_at(m, first + i), row->types[i + 1], i);
    Reg holds = abstract_flags(m, &o, row->compute(m, &o));
    Reg mask =
        active_ballot(m, m->issue->write_enable ? both(m, holds, m->issue->write_enable) : holds);
    if (first)
        write_scalar(m, operand_at(m, 0), mask);
    if (writes_exec)
        write_exec(m, mask);
}

enum { INTEGERS = 1, FLOATS = 2, ALL_TYPES = INTEGERS | FLOATS };

static const struct {
    const char *name;
    int outcomes, types;
} predicates[] = {
    {"f", 0, ALL_TYPES},
    {"lt", LESS, ALL_TYPES},
    {"eq", EQUAL, ALL_TYPES},
    {"le", LESS | EQUAL, ALL_TYPES},
    {"gt", GREATER, ALL_TYPES},
    {"lg", LESS | GREATER, ALL_TYPES},
    {"ge", GREATER | EQUAL, ALL_TYPES},
    {"ne", LESS | GREATER, INTEGERS},
    {"t", ORDERED, INTEGERS},
    {"o", ORDERED, FLOATS},
    {"u", UNORDERED, FLOATS},
    {"nge", UNORDERED | LESS, FLOATS},
    {"nlg", UNORDERED | EQUAL, FLOATS},
    {"ngt", UNORDERED | LESS | EQUAL, FLOATS},
    {"nle", UNORDERED | GREATER, FLOATS},
    {"neq", UNORDERED | LESS | GREATER, FLOATS},
    {"nlt", UNORDERED | GREATER | EQUAL, FLOATS},
    {"tru", UNORDERED | ORDERED, FLOATS},
    {"t", UNORDERED | ORDERED, FLOATS},
};

static const struct {
    const char *name;
    OperandType type;
    uint32_t scalar_targets;
} types[] = {
    {"u16", U16, 0},       {"i16", I16, 0},       {"f16", F16, HAS_SALU_FLOAT},
    {"u32", U32, ALL_GFX}, {"i32", I32, ALL_GFX}, {"f32", F32, HAS_SALU_FLOAT},
    {"u64", U64, ALL_GFX}, {"i64", I64, 0},       {"f64", F64, 0},
};

static void add_row(Table *table, const char *prefix, const char *predicate, const char *type,
                    Row row) {
    g_autofree char *name = g_strconcat(prefix, "_", predicate, "_", type, NULL);
    row.names = name;
    table_add(table, &row, 1);
}

static void add_vector_rows(Table *table, const char *predicate, const char *type, Row row) {
    row.targets = ALL_GFX;
    row.form = form_compare;
    add_row(table, "v_cmp", predicate, type, row);
    add_row(table, "v_cmpx", predicate, type, row);
}

void add_compare_rows(Table *table) {
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        OperandType type = types[i].type;
        bool is_float = type_is_float(type);
        for (size_t j = 0; j < G_N_ELEMENTS(predicates); j++) {
            if (!(predicates[j].types & (is_float ? FLOATS : INTEGERS)))
                continue;
            Row row =
                SALU(NULL, types[i].scalar_targets, is_float ? compare_floats : compare_integers,
                     predicates[j].outcomes, 0, FLAG, type, type);
            add_vector_rows(table, predicates[j].name, types[i].name, row);
            if (row.targets)
                add_row(table, "s_cmp", predicates[j].name, types[i].name, row);
            row.flags = SHORT_IMMEDIATE;
            if (type == U32 || type == I32)
                add_row(table, "s_cmpk", predicates[j].name, types[i].name, row);
        }
        if (is_float)
            add_vector_rows(table, "class", types[i].name,
                            (Row)VALU(NULL, 0, test_class, 0, KEEPS_DENORMALS, FLAG, type,
                                      type == F16 ? U16 : U32));
    }
}
