// Loads and stores: how each family forms its address, and where the data goes. The rows are the
// product of a table of families and a table of transfers.
#include "core/gcn/lower/machine.h"

#include <string.h>

// A row's `detail` is the bytes that it moves, any of these, and its family.
enum {
    BYTES = 0xff,
    SIGNED = 1 << 8,
    LOW_HALF = 1 << 9, // of the register; a load keeps the other half
    HIGH_HALF = 1 << 10,
    STRIDE_64 = 1 << 11,
};

static Pointer advanced(Machine *m, Pointer pointer, int64_t bytes) {
    pointer.address = with_constant(m, OP_ADD, pointer.address, bytes);
    return pointer;
}

static void accept_cache_policy(Machine *m) {
    static const char *const names[] = {"glc", "slc", "dlc", "scc",  "sc0",
                                        "sc1", "nt",  "th",  "scope"};
    for (size_t i = 0; m->instruction->modifier_count && i < G_N_ELEMENTS(names); i++)
        modifier(m, names[i]);
}

// With a scalar base, the VGPR is an unsigned 32-bit offset.
static Pointer global_pointer(Machine *m, unsigned address) {
    unsigned base = m->instruction->operand_count - 1;
    if (operand_at(m, base)->kind == OPERAND_NONE)
        return (Pointer){SPACE_GLOBAL, .address = plain_operand(m, address, U64)};
    Reg offset = widen(m, plain_operand(m, address, U32), 64);
    return (Pointer){SPACE_GLOBAL,
                     .address = binary(m, OP_ADD, plain_operand(m, base, U64), offset)};
}

// A buffer with no stride: an offset at or past its size reads zero and is not written.
static Pointer raw_buffer_pointer(Machine *m, Location descriptor, Reg offset, Reg wave_offset) {
    Reg high = read_registers(m, descriptor + 1, 1);
    wave_stop_if(&m->builder, OP_UNSURE_IF, negate(m, is_zero(m, field(m, high, 16, 16))),
                 "a buffer with a stride");
    Reg base =
        join_halves(m, widen(m, field(m, high, 0, 16), 32), read_registers(m, descriptor, 1));
    Reg address =
        binary(m, OP_ADD, binary(m, OP_ADD, base, widen(m, wave_offset, 64)), widen(m, offset, 64));
    Reg size = widen(m, read_registers(m, descriptor + 2, 1), 64);
    Reg start = with_constant(m, OP_ADD, widen(m, offset, 64), integer_modifier(m, "offset", 0));
    Reg end = with_constant(m, OP_ADD, binary(m, OP_ADD, start, widen(m, wave_offset, 64)),
                            m->instruction->row->detail & BYTES);
    Reg in_range = less(m, start, size, false);
    // Generations differ on an access that straddles the end, and on counting the scalar offset.
    wave_stop_if(
        &m->builder, OP_UNSURE_IF,
        negate(m, is_zero(m, active_ballot(m, both(m, in_range, less(m, size, end, false))))),
        "an access at the very end of a buffer");
    return (Pointer){SPACE_GLOBAL, .address = address, .in_range = in_range};
}

// Scratch is interleaved by lane, so the wave's offsets count wave_size times as much as a lane's.
static Pointer buffer_pointer(Machine *m) {
    const Operand *descriptor = operand_at(m, 2);
    Reg offset = modifier(m, "offen") ? plain_operand(m, 1, U32) : constant(m, 32, 0);
    Bits high;
    if (!expect_register(m, descriptor, 4))
        return (Pointer){SPACE_PRIVATE, .address = offset};
    if (!is_constant(m, read_registers(m, descriptor->location + 1, 1), &high) ||
        high != SCRATCH_HIGH) {
        if (m->stack.size)
            wave_add_caveat(&m->builder, CAVEAT_MEMORY, NO_WITNESS,
                            "a buffer that was not taken for scratch may be scratch");
        return raw_buffer_pointer(m, descriptor->location, offset, plain_operand(m, 3, U32));
    }
    Reg wave_offset =
        binary(m, OP_ADD, read_registers(m, descriptor->location, 1), plain_operand(m, 3, U32));
    Reg lane_offset = with_constant(m, OP_LSHR, wave_offset, __builtin_ctz(m->wave_size));
    return (Pointer){SPACE_PRIVATE, .address = binary(m, OP_ADD, offset, lane_offset)};
}

static Pointer scalar_pointer(Machine *m) {
    Reg offset = operand_at(m, 2)->kind == OPERAND_INTEGER ? plain_operand(m, 2, I64)
                                                           : widen(m, plain_operand(m, 2, U32), 64);
    return (Pointer){SPACE_GLOBAL, .is_scalar = true,
                     .address = binary(m, OP_ADD, plain_operand(m, 1, U64), offset)};
}

// Before the `offset` modifier is added.
static Pointer base_pointer(Machine *m, Family family, unsigned address) {
    switch (family) {
    case FAMILY_GLOBAL:
        return global_pointer(m, address);
    case FAMILY_FLAT:
        return (Pointer){SPACE_GLOBAL, .is_flat = true, .address = plain_operand(m, address, U64)};
    case FAMILY_SCRATCH:
        return (Pointer){SPACE_PRIVATE, .address = binary(m, OP_ADD, plain_operand(m, address, U32),
                                                          plain_operand(m, 2, U32))};
    case FAMILY_BUFFER:
        return buffer_pointer(m);
    case FAMILY_LDS:
        return (Pointer){SPACE_LDS, .address = plain_operand(m, address, U32)};
    default:
        return scalar_pointer(m);
    }
}

Pointer operand_pointer(Machine *m, Family family, unsigned address, unsigned data_operands) {
    static const unsigned address_operands[] = {[FAMILY_GLOBAL] = 2,  [FAMILY_FLAT] = 1,
                                                [FAMILY_SCRATCH] = 2, [FAMILY_BUFFER] = 3,
                                                [FAMILY_LDS] = 1,     [FAMILY_SCALAR] = 2};
    expect_operands(m, address_operands[family] + data_operands);
    accept_cache_policy(m);
    return advanced(m, base_pointer(m, family, address), integer_modifier(m, "offset", 0));
}

static Pointer instruction_pointer(Machine *m) {
    const Row *row = m->instruction->row;
    Pointer pointer = operand_pointer(m, row->detail >> FAMILY_SHIFT, !(row->flags & STORES), 1);
    // A scalar load of dwords ignores the low bits of its address.
    if (pointer.is_scalar && (m->instruction->row->detail & BYTES) >= 4)
        pointer.address = with_constant(m, OP_AND, pointer.address, ~(Bits)3);
    return pointer;
}

static unsigned dwords_in(unsigned bytes) {
    return (bytes + 3) / 4;
}

// Where in its register a transfer of less than a dword lies.
static unsigned low_bit(const Operand *data, int detail) {
    return detail & HIGH_HALF || data->half == HALF_HIGH ? 16 : 0;
}

static void form_load(Machine *m) {
    int detail = m->instruction->row->detail;
    unsigned bytes = detail & BYTES;
    const Operand *data = operand_at(m, 0);
    Pointer pointer = instruction_pointer(m);
    if (!expect_vector_register(m, data, dwords_in(bytes)))
        return;
    Reg value = load_bytes(m, pointer, bytes);
    if (detail & (LOW_HALF | HIGH_HALF))
        value = replace_field(m, read_registers(m, data->location, 1), low_bit(data, detail),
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
    int detail = m->instruction->row->detail;
    Pointer pointer = instruction_pointer(m);
    const Operand *data = operand_at(m, detail >> FAMILY_SHIFT != FAMILY_BUFFER);
    store_bytes(m, pointer, stored_data(m, data, detail));
}

// PAL finds its scratch descriptor in a table near the code, and Mesa through a user SGPR.
static bool loads_scratch_descriptor(Machine *m) {
    const Operand *base = operand_at(m, 1);
    Bits high;
    return m->function->signature.convention != CONVENTION_FUNCTION &&
           expect_register(m, base, 2) &&
           is_constant(m, read_registers(m, base->location + 1, 1), &high) &&
           (high == CODE_HIGH || high == SCRATCH_HIGH);
}

static void form_scalar_load(Machine *m) {
    int detail = m->instruction->row->detail;
    unsigned bytes = detail & BYTES;
    Operand data = *operand_at(m, 0);
    Pointer pointer = instruction_pointer(m);
    bool is_descriptor = loads_scratch_descriptor(m);
    if (!expect_register(m, &data, dwords_in(bytes)))
        return;
    for (unsigned done = 0; done < bytes; done += 16, data.location += 4) {
        unsigned size = MIN(bytes - done, 16);
        data.count = dwords_in(size);
        Reg value = is_descriptor ? scratch_descriptor(m, 8 * size)
                                  : load_bytes(m, advanced(m, pointer, done), size);
        write_scalar(m, &data, resize(m, value, 32 * data.count, detail & SIGNED));
    }
}

// ds_read2 and ds_write2: two elements, whose offsets count in elements.
static void form_lds_pair(Machine *m) {
    const Row *row = m->instruction->row;
    unsigned bytes = row->detail & BYTES, stride = row->detail & STRIDE_64 ? 64 * bytes : bytes;
    bool stores = row->flags & STORES;
    expect_operands(m, stores ? 3 : 2);
    Pointer base = {SPACE_LDS, .address = plain_operand(m, !stores, U32)};
    Reg loaded[2];
    for (unsigned i = 0; i < 2; i++) {
        uint8_t index = integer_modifier(m, i ? "offset1" : "offset0", 0);
        if (stores)
            store_bytes(m, advanced(m, base, index * stride),
                        stored_data(m, operand_at(m, 1 + i), row->detail));
        else
            loaded[i] = load_bytes(m, advanced(m, base, index * stride), bytes);
    }
    if (!stores)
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

#define SCALAR_LOAD(names, targets, detail) \
    SPECIAL(names, targets, form_scalar_load, (detail) | FAMILY_SCALAR << FAMILY_SHIFT, 0, NO_TYPE)
#define LDS_LOAD(suffix, detail) \
    SPECIAL("ds_read" suffix " ds_load" suffix, ALL_GFX, form_load, (detail) | FAMILY_LDS << FAMILY_SHIFT, 0, NO_TYPE)
#define LDS_STORE(suffix, detail) \
    SPECIAL("ds_write" suffix " ds_store" suffix, ALL_GFX, form_store, (detail) | FAMILY_LDS << FAMILY_SHIFT, STORES, NO_TYPE)

static const Row rows[] = {
    SCALAR_LOAD("s_load_u8", GFX12, 1),
    SCALAR_LOAD("s_load_i8", GFX12, 1 | SIGNED),
    SCALAR_LOAD("s_load_u16", GFX12, 2),
    SCALAR_LOAD("s_load_i16", GFX12, 2 | SIGNED),
    SCALAR_LOAD("s_load_dword s_load_b32", ALL_GFX, 4),
    SCALAR_LOAD("s_load_dwordx2 s_load_b64", ALL_GFX, 8),
    SCALAR_LOAD("s_load_b96", GFX12, 12),
    SCALAR_LOAD("s_load_dwordx4 s_load_b128", ALL_GFX, 16),
    SCALAR_LOAD("s_load_dwordx8 s_load_b256", ALL_GFX, 32),
    SCALAR_LOAD("s_load_dwordx16 s_load_b512", ALL_GFX, 64),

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
    SPECIAL("ds_write2_b32 ds_store_2addr_b32", ALL_GFX, form_lds_pair, 4, STORES, NO_TYPE),
    SPECIAL("ds_write2_b64 ds_store_2addr_b64", ALL_GFX, form_lds_pair, 8, STORES, NO_TYPE),
    SPECIAL("ds_write2st64_b32 ds_store_2addr_stride64_b32", ALL_GFX, form_lds_pair, 4 | STRIDE_64, STORES, NO_TYPE),
    SPECIAL("ds_write2st64_b64 ds_store_2addr_stride64_b64", ALL_GFX, form_lds_pair, 8 | STRIDE_64, STORES, NO_TYPE),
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
                              transfers[j].detail | families[i].family << FAMILY_SHIFT,
                              stores ? STORES : 0, NO_TYPE);
            table_add(table, &row, 1);
        }
}
