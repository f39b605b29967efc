// Atomics, as a load and a store that no other lane comes between.
#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/segments.h"
#include "core/wave/floats.h"

#include <string.h>

// A row's `detail` is a primitive or one of these, with its family.
enum {
    SWAP = OP_COUNT,
    SMALLEST,
    LARGEST,
    INCREMENT,
    DECREMENT,
    SUBTRACT_FROM,
    SUBTRACT_IF_ENOUGH,
    SUBTRACT_TO_ZERO,
    SWAP_MARKED, // each dword whose top bit is set
    // The rest take two values.
    COMPARE_SWAP,
    COMPARE_FIRST_SWAP,
    MASK_OR,
    WRAP,
};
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

static Reg swap_if_marked(Machine *m, Reg old, Reg data, unsigned dword) {
    return choose(m, field(m, data, 32 * dword + 31, 1),
                  widen(m, field(m, data, 32 * dword, 31), 32), dword_of(m, old, dword));
}

static Reg updated(Machine *m, int kind, Reg old, const Reg *data) {
    OperandType type = m->row->types[0];
    if (type_is_float(type) && kind < OP_COUNT)
        return updated_floats(m, kind, type_format(type), old, data[0]);
    switch (kind) {
    case SWAP:
        return data[0];
    case COMPARE_SWAP:
    case COMPARE_FIRST_SWAP: {
        Reg expected = data[kind == COMPARE_SWAP];
        return choose(m,
                      type_is_float(type) ? float_op(m, OP_FEQ, type_format(type), old, expected)
                                          : binary(m, OP_EQ, old, expected),
                      data[kind != COMPARE_SWAP], old);
    }
    case MASK_OR:
        return either(m, both(m, old, bit_not(m, data[0])), data[1]);
    case SUBTRACT_FROM:
        return binary(m, OP_SUB, data[0], old);
    case SUBTRACT_IF_ENOUGH:
    case SUBTRACT_TO_ZERO:
    case WRAP:
        return choose(m, less(m, old, data[0], false),
                      kind == WRAP               ? binary(m, OP_ADD, old, data[1])
                      : kind == SUBTRACT_TO_ZERO ? constant(m, width_of(m, old), 0)
                                                 : old,
                      binary(m, OP_SUB, old, data[0]));
    case SWAP_MARKED:
        return join_halves(m, swap_if_marked(m, old, data[0], 1),
                           swap_if_marked(m, old, data[0], 0));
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

void begin_atomic(Machine *m, bool is_scalar, uint8_t family) {
    wave_synchronize(&m->builder, OP_ATOMIC,
                     wave_order_imm(is_scalar ? ORDER_ONCE_A_WAVE : 0, SCOPE_LAUNCH, family));
}

void end_atomic(Machine *m) {
    wave_synchronize(&m->builder, OP_ATOMIC_END, 0);
    wave_add_caveat(&m->builder, CAVEAT_CONCURRENCY, NO_PROOF,
                    "no proof covers lanes that meet in one atomic location");
}

// The operands are [old value,] address, data..., [scalar base]; but a buffer's and the scalar
// unit's start with the data, which the old value replaces. Two values are two operands only for
// LDS.
static void form_atomic(Machine *m) {
    const Row *row = m->row;
    Family family = row->detail >> FAMILY_SHIFT;
    int kind = row->detail & KIND;
    bool is_in_place = family == FAMILY_BUFFER || family >= FAMILY_SCALAR;
    unsigned dwords = MAX(type_width(row->types[0]) / 32, 1), values = kind >= COMPARE_SWAP ? 2 : 1;
    unsigned operands = family == FAMILY_LDS ? values : 1, returns = m->instruction->output_count;
    Pointer pointer = operand_pointer(m, family, is_in_place ? 1 : returns + operands, 4 * dwords);
    Reg data[2];
    for (unsigned i = 0; i < values; i++) {
        const Operand *operand = operand_at(m, is_in_place ? 0 : returns + 1 + i % operands);
        if (!(pointer.is_scalar ? expect_register
                                : expect_vector_register)(m, operand, dwords * values / operands))
            return;
        data[i] = read_registers(m, operand->location + i / operands * dwords, dwords);
    }
    begin_atomic(m, pointer.is_scalar, kind < OP_COUNT ? kind : 0);
    Reg old = load_bytes(m, pointer, 4 * dwords);
    store_bytes(m, pointer, updated(m, kind, old, data));
    end_atomic(m);
    Operand result = *operand_at(m, 0);
    result.count = is_in_place ? dwords : result.count;
    if (returns)
        (pointer.is_scalar ? write_scalar : write_vector)(m, &result, old);
}

// clang-format off
// Outside LDS, atomics have one name up to gfx10, and another from gfx11 on.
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
    {NULL, NULL, "rsub", 'u', SUBTRACT_FROM},
    {NULL, NULL, "mskor", 'b', MASK_OR},
    {NULL, NULL, "wrap", 'b', WRAP},
    {"cond_sub", "cond_sub", "cond_sub", 'u', SUBTRACT_IF_ENOUGH},
    {"csub", "csub", "sub_clamp", 'u', SUBTRACT_TO_ZERO},
    {"csub", "sub_clamp", "sub_clamp", 'u', SUBTRACT_TO_ZERO},
    {"fcmpswap", "cmpswap", "cmpstore", 'f', COMPARE_SWAP},
    {NULL, NULL, "cmpst", 'f', COMPARE_FIRST_SWAP},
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
    static const struct {
        const char *prefix;
        Family family;
    } families[] = {{"global", FAMILY_GLOBAL},
                    {"flat", FAMILY_FLAT},
                    {"buffer", FAMILY_BUFFER},
                    {"s", FAMILY_SCALAR},
                    {"s_buffer", FAMILY_SCALAR_BUFFER}};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        g_autofree char *whole =
            g_strconcat(families[i].prefix, "_atomic_", name, *suffix ? "_" : "", suffix, NULL);
        add_row(table, whole, families[i].family, kind, type);
    }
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
    add_row(table, "ds_condxchg32_rtn_b64", FAMILY_LDS, SWAP_MARKED, U64);
    for (OperandType type = F16; type <= BF16; type++) {
        add_lds_rows(table, "pk_add", type == F16 ? "f16" : "bf16", OP_FADD, type);
        add_global_rows(table, "pk_add", type == F16 ? "f16" : "bf16", OP_FADD, type);
    }
}
