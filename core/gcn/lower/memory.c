// Loads and stores: where the data goes. The rows are the
// product of a table of families and a table of transfers.
#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"

#include <string.h>

// A row's `detail` is the bytes that it moves, any of these, and its family.
enum {
    BYTES = 0xff,
    SIGNED = 1 << 8,
    LOW_HALF = 1 << 9, // of the register; a load keeps the other half
    HIGH_HALF = 1 << 10,
    STRIDE_64 = 1 << 11,
};

static Pointer instruction_pointer(Machine *m) {
    return operand_pointer(m, m->row->detail >> FAMILY_SHIFT, 1, m->row->detail & BYTES);
}

static unsigned dwords_in(unsigned bytes) {
    return (bytes + 3) / 4;
}

// Where in its register a transfer of less than a dword lies.
static unsigned low_bit(const Operand *data, int detail) {
    return detail & HIGH_HALF || data->half == HALF_HIGH ? 16 : 0;
}

// With SRAM ECC on, a load writes whole registers; see LLVM's d16PreservesUnusedBits(). Code for
// any setting must be right with both.
static Reg other_half(Machine *m, const Operand *data) {
    Reg kept = read_registers(m, data->location, 1);
    FeatureSetting ecc = m->code->target.sram_ecc;
    if (!(m->features & HAS_SRAM_ECC) || ecc == FEATURE_OFF || m->signature->lacks_sram_ecc)
        return kept;
    Reg is_on = ecc == FEATURE_ON ? constant(m, 1, 1) : garbage(m, "sramecc", 1, true);
    return choose(m, is_on, constant(m, 32, 0), kept);
}

static void form_load(Machine *m) {
    int detail = m->row->detail;
    unsigned bytes = detail & BYTES;
    if (modifier(m, "lds")) {
        load_to_lds(m, detail >> FAMILY_SHIFT, bytes, detail & SIGNED);
        return;
    }
    const Operand *data = operand_at(m, 0);
    Pointer pointer = instruction_pointer(m);
    if (!expect_vector_register(m, data, dwords_in(bytes)))
        return;
    Reg value = load_bytes(m, pointer, bytes);
    if (detail & (LOW_HALF | HIGH_HALF))
        value = replace_field(m, other_half(m, data), low_bit(data, detail),
                              resize(m, value, 16, detail & SIGNED));
    write_vector(m, data, resize(m, value, 32 * dwords_in(bytes), detail & SIGNED));
}

static Reg stored_data(Machine *m, const Operand *data, int detail) {
    unsigned bytes = detail & BYTES;
    if (!expect_vector_register(m, data, dwords_in(bytes)))
        return constant(m, 8 * bytes, 0);
    return field(m, read_registers(m, data->location, data->count),
                 bytes < 4 ? low_bit(data, detail) : 0, 8 * bytes);
}

static void form_store(Machine *m) {
    int detail = m->row->detail;
    Pointer pointer = instruction_pointer(m);
    const Operand *data = operand_at(m, detail >> FAMILY_SHIFT != FAMILY_BUFFER);
    store_bytes(m, pointer, stored_data(m, data, detail));
}

// A format of as many 32-bit integers or floats as the instruction moves converts nothing.
static void form_typed(Machine *m) {
    const char *format = modifier(m, "format");
    unsigned dwords = 0;
    for (const char *at = format; at && (at = strstr(at, "_32")); at++)
        dwords++;
    if (!format || 4 * dwords != (m->row->detail & BYTES) ||
        !(strstr(format, "INT]") || strstr(format, "_FLOAT]")))
        gcn_unsupported(m, "a format that converts its data");
    (m->instruction->output_count ? form_load : form_store)(m);
}

static void form_scalar_load(Machine *m) {
    int detail = m->row->detail;
    unsigned bytes = detail & BYTES;
    Operand data = *operand_at(m, 0);
    Pointer pointer = instruction_pointer(m);
    bool is_descriptor =
        operand_at(m, 1)->count == 2 && points_at_scratch_descriptor(m, operand_at(m, 1)->location);
    if (!expect_register(m, &data, dwords_in(bytes)))
        return;
    for (unsigned done = 0; done < bytes; done += 16, data.location += 4) {
        unsigned size = MIN(bytes - done, 16);
        data.count = dwords_in(size);
        // PAL's is for waves of 64, whatever the code's are.
        Reg value = is_descriptor ? field(m, scratch_descriptor(m, false, 64), 0, 8 * size)
                                  : load_bytes(m, pointer_plus(m, pointer, done), size);
        pointer.extent = 0;
        write_scalar(m, &data, resize(m, value, 32 * data.count, detail & SIGNED));
    }
}

static void form_scalar_store(Machine *m) {
    const Operand *data = operand_at(m, 0);
    Pointer pointer = instruction_pointer(m);
    if (expect_register(m, data, dwords_in(m->row->detail & BYTES)))
        store_bytes(m, pointer, read_registers(m, data->location, data->count));
}

// ds_read2, ds_write2 and ds_wrxchg2: two elements, whose offsets count in elements.
static void form_lds_pair(Machine *m) {
    const Row *row = m->row;
    unsigned bytes = row->detail & BYTES, stride = row->detail & STRIDE_64 ? 64 * bytes : bytes;
    bool loads = m->instruction->output_count, stores = m->instruction->opcode->traits & STORES;
    expect_operands(m, 1 + loads + 2 * stores);
    Pointer base = {SPACE_LDS, .address = plain_operand(m, loads, U32)};
    Reg loaded[2];
    if (loads && stores)
        begin_atomic(m, false, 0);
    for (unsigned i = 0; i < 2; i++) {
        Pointer pointer = pointer_plus(
            m, base, (uint8_t)integer_modifier(m, i ? "offset1" : "offset0", 0) * stride);
        avoid_lds_erratum(m, pointer, bytes);
        loaded[i] = loads ? load_bytes(m, pointer, bytes) : 0;
        if (stores)
            store_bytes(m, pointer, stored_data(m, operand_at(m, 1 + loads + i), row->detail));
    }
    if (loads && stores)
        end_atomic(m);
    if (loads)
        write_vector(m, operand_at(m, 0), join_halves(m, loaded[1], loaded[0]));
}

// clang-format off
static const struct {
    const char *prefix;
    Family family;
} families[] = {{"global", FAMILY_GLOBAL}, {"flat", FAMILY_FLAT}, {"scratch", FAMILY_SCRATCH}, {"buffer", FAMILY_BUFFER}};

// Each has one name up to gfx10, and another from gfx11 on.
static const struct {
    const char *old_name, *new_name;
    int detail;
} transfers[] = {
    {"load_ubyte", "load_u8", 1},
    {"load_sbyte", "load_i8", 1 | SIGNED},
    {"load_ushort", "load_u16", 2},
    {"load_sshort", "load_i16", 2 | SIGNED},
    {"load_dword", "load_b32", 4},
    {"load_dwordx2", "load_b64", 8},
    {"load_dwordx3", "load_b96", 12},
    {"load_dwordx4", "load_b128", 16},
    {"load_ubyte_d16", "load_d16_u8", 1 | LOW_HALF},
    {"load_sbyte_d16", "load_d16_i8", 1 | LOW_HALF | SIGNED},
    {"load_short_d16", "load_d16_b16", 2 | LOW_HALF},
    {"load_ubyte_d16_hi", "load_d16_hi_u8", 1 | HIGH_HALF},
    {"load_sbyte_d16_hi", "load_d16_hi_i8", 1 | HIGH_HALF | SIGNED},
    {"load_short_d16_hi", "load_d16_hi_b16", 2 | HIGH_HALF},
    {"store_byte", "store_b8", 1},
    {"store_short", "store_b16", 2},
    {"store_dword", "store_b32", 4},
    {"store_dwordx2", "store_b64", 8},
    {"store_dwordx3", "store_b96", 12},
    {"store_dwordx4", "store_b128", 16},
    {"store_byte_d16_hi", "store_d16_hi_b8", 1 | HIGH_HALF},
    {"store_short_d16_hi", "store_d16_hi_b16", 2 | HIGH_HALF},
};

#define SCALAR(name, old_suffix, new_suffix, targets, form, detail) \
    SPECIAL("s_" name old_suffix " s_" name new_suffix, targets, form, (detail) | FAMILY_SCALAR << FAMILY_SHIFT, 0, NO_TYPE), \
    SPECIAL("s_buffer_" name old_suffix " s_buffer_" name new_suffix, targets, form, (detail) | FAMILY_SCALAR_BUFFER << FAMILY_SHIFT, 0, NO_TYPE), \
    SPECIAL("s_scratch_" name old_suffix, (targets) & GFX9_10, form, (detail) | FAMILY_SCALAR_SCRATCH << FAMILY_SHIFT, 0, NO_TYPE)
#define SCALAR_LOAD(old_suffix, new_suffix, targets, detail) SCALAR("load_", old_suffix, new_suffix, targets, form_scalar_load, detail)
#define SCALAR_STORE(suffix, bytes) SCALAR("store_", suffix, suffix, GFX9_10, form_scalar_store, bytes)
#define TYPED(suffix, bytes) \
    SPECIAL("tbuffer_load_format_" suffix " tbuffer_store_format_" suffix, ALL_GFX, form_typed, (bytes) | FAMILY_BUFFER << FAMILY_SHIFT, 0, NO_TYPE)
#define LDS_LOAD(suffix, detail) \
    SPECIAL("ds_read" suffix " ds_load" suffix, ALL_GFX, form_load, (detail) | FAMILY_LDS << FAMILY_SHIFT, 0, NO_TYPE)
#define LDS_STORE(suffix, detail) \
    SPECIAL("ds_write" suffix " ds_store" suffix, ALL_GFX, form_store, (detail) | FAMILY_LDS << FAMILY_SHIFT, 0, NO_TYPE)

static const Row rows[] = {
    SCALAR_LOAD("u8", "u8", GFX12, 1),
    SCALAR_LOAD("i8", "i8", GFX12, 1 | SIGNED),
    SCALAR_LOAD("u16", "u16", GFX12, 2),
    SCALAR_LOAD("i16", "i16", GFX12, 2 | SIGNED),
    SCALAR_LOAD("dword", "b32", ALL_GFX, 4),
    SCALAR_LOAD("dwordx2", "b64", ALL_GFX, 8),
    SCALAR_LOAD("b96", "b96", GFX12, 12),
    SCALAR_LOAD("dwordx4", "b128", ALL_GFX, 16),
    SCALAR_LOAD("dwordx8", "b256", ALL_GFX, 32),
    SCALAR_LOAD("dwordx16", "b512", ALL_GFX, 64),

    SCALAR_STORE("dword", 4),
    SCALAR_STORE("dwordx2", 8),
    SCALAR_STORE("dwordx4", 16),

    TYPED("x", 4),
    TYPED("xy", 8),
    TYPED("xyz", 12),
    TYPED("xyzw", 16),

    LDS_LOAD("_u8", 1),
    LDS_LOAD("_i8", 1 | SIGNED),
    LDS_LOAD("_u16", 2),
    LDS_LOAD("_i16", 2 | SIGNED),
    LDS_LOAD("_b32", 4),
    LDS_LOAD("_b64", 8),
    LDS_LOAD("_b96", 12),
    LDS_LOAD("_b128", 16),
    LDS_LOAD("_u8_d16", 1 | LOW_HALF),
    LDS_LOAD("_i8_d16", 1 | LOW_HALF | SIGNED),
    LDS_LOAD("_u16_d16", 2 | LOW_HALF),
    LDS_LOAD("_u8_d16_hi", 1 | HIGH_HALF),
    LDS_LOAD("_i8_d16_hi", 1 | HIGH_HALF | SIGNED),
    LDS_LOAD("_u16_d16_hi", 2 | HIGH_HALF),
    LDS_STORE("_b8", 1),
    LDS_STORE("_b16", 2),
    LDS_STORE("_b32", 4),
    LDS_STORE("_b64", 8),
    LDS_STORE("_b96", 12),
    LDS_STORE("_b128", 16),
    LDS_STORE("_b8_d16_hi", 1 | HIGH_HALF),
    LDS_STORE("_b16_d16_hi", 2 | HIGH_HALF),
    SPECIAL("ds_read2_b32 ds_load_2addr_b32", ALL_GFX, form_lds_pair, 4, 0, NO_TYPE),
    SPECIAL("ds_read2_b64 ds_load_2addr_b64", ALL_GFX, form_lds_pair, 8, 0, NO_TYPE),
    SPECIAL("ds_read2st64_b32 ds_load_2addr_stride64_b32", ALL_GFX, form_lds_pair, 4 | STRIDE_64, 0, NO_TYPE),
    SPECIAL("ds_read2st64_b64 ds_load_2addr_stride64_b64", ALL_GFX, form_lds_pair, 8 | STRIDE_64, 0, NO_TYPE),
    SPECIAL("ds_write2_b32 ds_store_2addr_b32", ALL_GFX, form_lds_pair, 4, 0, NO_TYPE),
    SPECIAL("ds_write2_b64 ds_store_2addr_b64", ALL_GFX, form_lds_pair, 8, 0, NO_TYPE),
    SPECIAL("ds_write2st64_b32 ds_store_2addr_stride64_b32", ALL_GFX, form_lds_pair, 4 | STRIDE_64, 0, NO_TYPE),
    SPECIAL("ds_write2st64_b64 ds_store_2addr_stride64_b64", ALL_GFX, form_lds_pair, 8 | STRIDE_64, 0, NO_TYPE),
    SPECIAL("ds_wrxchg2_rtn_b32 ds_storexchg_2addr_rtn_b32", ALL_GFX, form_lds_pair, 4, 0, NO_TYPE),
    SPECIAL("ds_wrxchg2_rtn_b64 ds_storexchg_2addr_rtn_b64", ALL_GFX, form_lds_pair, 8, 0, NO_TYPE),
    SPECIAL("ds_wrxchg2st64_rtn_b32 ds_storexchg_2addr_stride64_rtn_b32", ALL_GFX, form_lds_pair, 4 | STRIDE_64, 0, NO_TYPE),
    SPECIAL("ds_wrxchg2st64_rtn_b64 ds_storexchg_2addr_stride64_rtn_b64", ALL_GFX, form_lds_pair, 8 | STRIDE_64, 0, NO_TYPE),
};
// clang-format on

void add_memory_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(transfers); j++) {
            const char *prefix = families[i].prefix;
            g_autofree char *names = g_strdup_printf("%s_%s %s_%s", prefix, transfers[j].old_name,
                                                     prefix, transfers[j].new_name);
            bool stores = g_str_has_prefix(transfers[j].old_name, "store");
            Row row = SPECIAL(names, ALL_GFX, stores ? form_store : form_load,
                              transfers[j].detail | families[i].family << FAMILY_SHIFT, 0, NO_TYPE);
            table_add(table, &row, 1);
        }
}
