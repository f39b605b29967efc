// Gathers the rows of all instructions, and finds one by name.
#include "core/gcn/lower/table.h"

#include "core/wave/floats.h"

#include <string.h>

// A name may have several rows, for different processors.
typedef struct Entry {
    Row row;
    struct Entry *next;
} Entry;

struct Table {
    GHashTable *entries;
};

unsigned type_width(OperandType type) {
    return type == FLAG ? 1 : type >= U64 ? 64 : type >= U32 ? 32 : 16;
}

bool type_is_float(OperandType type) {
    return type == F16 || type == BF16 || type == F32 || type == F64;
}

FloatFormat type_format(OperandType type) {
    return type == BF16 ? FORMAT_BFLOAT : format_of_width(type_width(type));
}

void table_add(Table *table, const Row *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (const char *names = rows[i].names; *names; names += strspn(names, " ")) {
            size_t length = strcspn(names, " ");
            char *name = g_strndup(names, length);
            Entry *entry = g_new(Entry, 1);
            *entry = (Entry){rows[i], g_hash_table_lookup(table->entries, name)};
            entry->row.names = name;
            g_hash_table_insert(table->entries, name, entry);
            names += length;
        }
}

static void *build_table(void *unused G_GNUC_UNUSED) {
    Table table = {g_hash_table_new(g_str_hash, g_str_equal)};
    add_arithmetic_rows(&table);
    add_atomic_rows(&table);
    add_bitwise_rows(&table);
    add_compare_rows(&table);
    add_control_rows(&table);
    add_convert_rows(&table);
    add_elementary_rows(&table);
    add_float_rows(&table);
    add_lane_rows(&table);
    add_memory_rows(&table);
    add_pack_rows(&table);
    add_pseudo_rows(&table);
    add_transfer_rows(&table);
    return table.entries;
}

const Row *table_find(const Opcode *opcode, uint32_t features) {
    static const Row matrix =
        SPECIAL(NULL, HAS_AGPRS | GFX11_UP, form_matrix, 0, UNSETTLED, NO_TYPE);
    if (opcode->unit == UNIT_MATRIX && !(opcode->traits & NO_OUTPUT))
        return matrix.targets & features ? &matrix : NULL;
    static GOnce once = G_ONCE_INIT;
    GHashTable *entries = g_once(&once, build_table, NULL);
    for (const Entry *entry = g_hash_table_lookup(entries, opcode->name); entry;
         entry = entry->next)
        if (entry->row.targets & features)
            return &entry->row;
    return NULL;
}
