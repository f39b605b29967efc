// Atomics, as a load and a store in the lane's own view of memory.
#include "core/gcn/lower/machine.h"

#include "core/wave/floats.h"

#include <string.h>

// A row's `detail` is a primitive or one of these, with its family.
enum { SWAP = OP_COUNT, COMPARE_SWAP, COMPARE_FIRST_SWAP, SMALLEST, LARGEST, INCREMENT, DECREMENT };
enum { KIND = 0xff };

// 16-bit floats come in pairs. Whether an atomic flushes denormals depends on the memory that it
// meets; none does here, which the IR always allows.
static Reg updated_floats(Machine *m, WaveOp op, FloatFormat format, Reg old, Reg data) {
    if (float_width(format) > 16)
        return float_op(m, op, format, old, data);
    Reg low = float_op(m, op, format, field(m, old, 0, 16), field(m, data, 0, 16));
    return join_halves(m, float_op(m, op, format, field(m, old, 16, 16), field(m, data, 16, 16)),
                       low);
}

static Reg updated(Machine *m, int kind, Reg old, const Reg *data) {
    OperandType type = m->instruction->row->types[0];
    if (type_is_float(type))
        return updated_floats(m, kind, type_format(type), old, data[0]);
    switch (kind) {
    case SWAP:
        return data[0];
    case COMPARE_SWAP:
        return choose(m, binary(m, OP_EQ, old, data[1]), data[0], old);
    case COMPARE_FIRST_SWAP:
        return choose(m, binary(m, OP_EQ, old, data[0]), data[1], old);
    case SMALLEST:
    case LARGEST:
        return integer_extreme(m, kind == LARGEST ? MAXIMUM : MINIMUM, old, data[0],
                               type_is_signed(type));
    case INCREMENT:
        return choose(m, less(m, old, data[0], false), with_constant(m, OP_ADD, old, 1),
                      constant(m, width_of(m, old), 0));
    case DECREMENT:
        return choose(m, either(m, is_zero(m, old), less(m, data[0], old, false)), data[0],
                      with_constant(m, OP_SUB, old, 1));
    default:
        return binary(m, kind, old, data[0]);
    }
}

// The operands are [old value,] address, data..., [scalar base]. A compare-and-swap has its two
// values in two operands for LDS, and otherwise in one.
static void form_atomic(Machine *m) {
    const Row *row = m->instruction->row;
    Family family = row->detail >> FAMILY_SHIFT;
    int kind = row->detail & KIND;
    unsigned dwords = MAX(type_width(row->types[0]) / 32, 1);
    unsigned values = kind == COMPARE_SWAP || kind == COMPARE_FIRST_SWAP ? 2 : 1;
    unsigned operands = family == FAMILY_LDS ? values : 1;
    unsigned returns = m->instruction->operand_count > operands + 1 + (family == FAMILY_GLOBAL);
    Pointer pointer = operand_pointer(m, family, returns, returns + operands);
    Reg data[2];
    for (unsigned i = 0; i < values; i++) {
        const Operand *operand = operand_at(m, returns + 1 + i % operands);
        if (!expect_vector_register(m, operand, dwords * values / operands))
            return;
        data[i] = read_registers(m, operand->location + i / operands * dwords, dwords);
    }
    Reg old = load_bytes(m, pointer, 4 * dwords);
    store_bytes(m, pointer, updated(m, kind, old, data));
    if (returns)
        write_vector(m, operand_at(m, 0), old);
    wave_add_caveat(&m->builder, CAVEAT_CONCURRENCY, NO_PROOF,
                    "lanes that meet in one atomic location are not modelled");
}

// clang-format off
// Global and flat atomics have one name up to gfx10, and another from gfx11 on.
static const struct {
    const char *old_name, *new_name, *lds_name;
    char letter; // of its type
    int kind;
} operations[] = {
    {"swap", "swap", "wrxchg", 'b', SWAP},
    {NULL, NULL, "storexchg", 'b', SWAP},
    {"cmpswap", "cmpswap", "cmpstore", 'b', COMPARE_SWAP},
    {NULL, NULL, "cmpst", 'b', COMPARE_FIRST_SWAP},
    {"add", "add", "add", 'u', OP_ADD},
    {"sub", "sub", "sub", 'u', OP_SUB},
    {"and", "and", "and", 'b', OP_AND},
    {"or", "or", "or", 'b', OP_OR},
    {"xor", "xor", "xor", 'b', OP_XOR},
    {"smin", "min", "min", 'i', SMALLEST},
    {"umin", "min", "min", 'u', SMALLEST},
    {"smax", "max", "max", 'i', LARGEST},
    {"umax", "max", "max", 'u', LARGEST},
    {"inc", "inc", "inc", 'u', INCREMENT},
    {"dec", "dec", "dec", 'u', DECREMENT},
    {"fadd", "add", "add", 'f', OP_FADD},
    {"fmin", "min", "min", 'f', OP_FMIN},
    {"fmax", "max", "max", 'f', OP_FMAX},
    {"fmin", "min_num", "min_num", 'f', OP_FMIN},
    {"fmax", "max_num", "max_num", 'f', OP_FMAX},
};
// clang-format on

static void add_row(Table *table, const char *names, Family family, int kind, OperandType type) {
    Row row = SPECIAL(names, ALL_GFX, form_atomic, kind | family << FAMILY_SHIFT, 0, type);
    table_add(table, &row, 1);
}

static void add_lds_rows(Table *table, const char *name, const char *suffix, int kind,
                         OperandType type) {
    g_autofree char *names = g_strdup_printf("ds_%s_%s ds_%s_rtn_%s", name, suffix, name, suffix);
    add_row(table, names, FAMILY_LDS, kind, type);
}

static void add_global_rows(Table *table, const char *name, const char *suffix, int kind,
                            OperandType type) {
    g_autofree char *global = g_strconcat("global_atomic_", name, *suffix ? "_" : "", suffix, NULL);
    g_autofree char *flat = g_strconcat("flat", global + strlen("global"), NULL);
    add_row(table, global, FAMILY_GLOBAL, kind, type);
    add_row(table, flat, FAMILY_FLAT, kind, type);
}

void add_atomic_rows(Table *table) {
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        for (unsigned bits = 32; bits <= 64; bits *= 2) {
            char letter = operations[i].letter;
            int kind = operations[i].kind;
            OperandType type = letter == 'f'   ? (bits == 32 ? F32 : F64)
                               : letter == 'i' ? (bits == 32 ? I32 : I64)
                                               : (bits == 32 ? U32 : U64);
            g_autofree char *suffix = g_strdup_printf("%c%u", letter, bits);
            add_lds_rows(table, operations[i].lds_name, suffix, kind, type);
            if (!operations[i].old_name)
                continue;
            add_global_rows(table, operations[i].old_name, bits == 64 ? "x2" : "", kind, type);
            add_global_rows(table, operations[i].new_name, suffix, kind, type);
        }
    for (OperandType type = F16; type <= BF16; type++) {
        add_lds_rows(table, "pk_add", type == F16 ? "f16" : "bf16", OP_FADD, type);
        add_global_rows(table, "pk_add", type == F16 ? "f16" : "bf16", OP_FADD, type);
    }
}
