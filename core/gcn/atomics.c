// Integer atomics, as a load and a store in the lane's own view of memory.
#include "core/gcn/machine.h"

// A row's `detail` is a primitive or one of these, with its family.
enum { SWAP = OP_COUNT, COMPARE_SWAP, COMPARE_FIRST_SWAP, MINIMUM, MAXIMUM, INCREMENT, DECREMENT };
enum { KIND = 0xff };

static Reg updated(Machine *m, int kind, Reg old, const Reg *data) {
    bool is_signed = type_is_signed(m->instruction->row->types[0]);
    switch (kind) {
    case SWAP:
        return data[0];
    case COMPARE_SWAP:
        return choose(m, binary(m, OP_EQ, old, data[1]), data[0], old);
    case COMPARE_FIRST_SWAP:
        return choose(m, binary(m, OP_EQ, old, data[0]), data[1], old);
    case MINIMUM:
        return choose(m, less(m, old, data[0], is_signed), old, data[0]);
    case MAXIMUM:
        return choose(m, less(m, old, data[0], is_signed), data[0], old);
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
    unsigned dwords = type_width(row->types[0]) / 32;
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
    m->caveats.blocks_proof = "lanes that meet in one atomic location are not modelled";
}

// clang-format off
// Global and flat atomics have one name up to gfx10, and another from gfx11 on.
static const struct {
    const char *old_name, *new_name, *lds_name;
    char type;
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
    {"smin", "min", "min", 'i', MINIMUM},
    {"umin", "min", "min", 'u', MINIMUM},
    {"smax", "max", "max", 'i', MAXIMUM},
    {"umax", "max", "max", 'u', MAXIMUM},
    {"inc", "inc", "inc", 'u', INCREMENT},
    {"dec", "dec", "dec", 'u', DECREMENT},
};
// clang-format on

// Frees `names`.
static void add_row(Table *table, char *names, Family family, int kind, OperandType type) {
    Row row = SPECIAL(names, ALL_GFX, form_atomic, kind | family << FAMILY_SHIFT, 0, type);
    table_add(table, &row, 1);
    g_free(names);
}

void add_atomic_rows(Table *table) {
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        for (unsigned bits = 32; bits <= 64; bits *= 2) {
            char letter = operations[i].type;
            const char *lds = operations[i].lds_name;
            OperandType type = letter == 'i' ? (bits == 32 ? I32 : I64) : (bits == 32 ? U32 : U64);
            add_row(
                table,
                g_strdup_printf("ds_%s_%c%u ds_%s_rtn_%c%u", lds, letter, bits, lds, letter, bits),
                FAMILY_LDS, operations[i].kind, type);
            for (Family family = FAMILY_GLOBAL; operations[i].old_name && family <= FAMILY_FLAT;
                 family++) {
                const char *prefix = family == FAMILY_FLAT ? "flat" : "global";
                add_row(table,
                        g_strdup_printf("%s_atomic_%s%s %s_atomic_%s_%c%u", prefix,
                                        operations[i].old_name, bits == 64 ? "_x2" : "", prefix,
                                        operations[i].new_name, letter, bits),
                        family, operations[i].kind, type);
            }
        }
}
