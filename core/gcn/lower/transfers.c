// The loads and stores that do more than move a lane's bytes to or from its registers: straight to
// LDS, addressed by the lane's number, transposed, or a block of registers at a time.
#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/resources.h"
#include "core/gcn/lower/segments.h"

// A row's `detail` is a number and a family.
enum { NUMBER = 0xff, SIGNED = 1 << 8 };

static Family family_of(const Machine *m) {
    return m->row->detail >> FAMILY_SHIFT;
}

static Reg lane_times(Machine *m, unsigned bytes) {
    return with_constant(m, OP_MUL, m->lane_id, bytes);
}

// Only the low bits of m0 count. They hold any real address, but the model's objects in LDS may lie
// higher.
static Reg lds_base(Machine *m, unsigned bits) {
    Reg whole = read_registers(m, LOCATION_M0, 1), low = widen(m, field(m, whole, 0, bits), 32);
    if (whole == low)
        return low;
    Reg address = join_halves(m, constant(m, 32, LDS_APERTURE >> 32), whole);
    Reg object = wave_emit(&m->builder, OP_OBJECT_AT, OBJECT_WIDTH, 0, address, 0, 0);
    return choose(m, is_callers(m, object), whole, low);
}

// The offset counts on both sides. Less than a dword is extended to one, and three take the room of
// four. The ISA, "Memory Buffer Load to LDS".
void load_to_lds(Machine *m, Family family, unsigned bytes, bool is_signed) {
    Reg value = load_bytes(m, operand_pointer(m, family, 0, bytes), bytes);
    Reg start = lds_base(m, m->features & HAS_CDNA4 ? 18 : 16);
    Pointer place = {SPACE_LDS,
                     .address = binary(m, OP_ADD, start, lane_times(m, bytes > 4 ? 16 : 4))};
    store_bytes(m, pointer_plus(m, place, integer_modifier(m, "offset", 0)),
                resize(m, value, 8 * MAX(bytes, 4), is_signed));
}

static void form_load_to_lds(Machine *m) {
    load_to_lds(m, family_of(m), m->row->detail & NUMBER, m->row->detail & SIGNED);
}

static void form_by_lane(Machine *m) {
    bool is_lds = family_of(m) == FAMILY_LDS;
    expect_operands(m, is_lds ? 1 : 2);
    accept_cache_policy(m);
    Reg base = is_lds ? lds_base(m, 16) : plain_operand(m, 1, U64);
    Pointer pointer = {is_lds ? SPACE_LDS : SPACE_GLOBAL, .extent = 4,
                       .address =
                           binary(m, OP_ADD, base, widen(m, lane_times(m, 4), width_of(m, base)))};
    pointer = pointer_plus(m, pointer, integer_modifier(m, "offset", 0));
    if (m->instruction->opcode->traits & STORES)
        store_bytes(m, pointer, plain_operand(m, 0, U32));
    else
        write_vector(m, operand_at(m, 0), load_bytes(m, pointer, 4));
}

// `detail` is the width of an element. LDS transposes among sixteen lanes, and global memory among
// as many as a lane has elements.
static void form_transposed(Machine *m) {
    const Operand *data = operand_at(m, 0);
    unsigned width = m->row->detail & NUMBER, bytes = 4 * data->count, count = 8 * bytes / width;
    unsigned group = family_of(m) == FAMILY_LDS ? 16 : count;
    if (bytes > 16 || count < 4 || count > 16 || (m->wave_size == 64 && m->features & GFX12)) {
        gcn_unsupported(m, "this transposition");
        return;
    }
    unsure_if(
        m,
        bit_not(m, with_constant(m, OP_EQ, whole_ballot(m, exec_bit(m)), bits_ones(m->wave_size))),
        "a transposing load while some lanes are inactive");
    Reg loaded = load_bytes(m, operand_pointer(m, family_of(m), 1, bytes), bytes), result = 0;
    Reg own = with_constant(m, OP_AND, m->lane_id, group - 1);
    Reg first = binary(m, OP_ADD, binary(m, OP_SUB, m->lane_id, own),
                       with_constant(m, OP_UDIV, own, count));
    Reg shift =
        widen(m, with_constant(m, OP_MUL, with_constant(m, OP_UREM, own, count), width), 8 * bytes);
    for (unsigned i = 0; i < count; i++) {
        Reg theirs =
            binary(m, OP_READ_LANE, loaded, with_constant(m, OP_ADD, first, i * group / count));
        Reg element = field(m, binary(m, OP_LSHR, theirs, shift), 0, width);
        result = i ? join_halves(m, element, result) : element;
    }
    write_vector(m, data, result);
}

// m0 has a bit for each of 32 registers. Those that it leaves out need not be declared.
static void form_block(Machine *m) {
    enum { REGISTERS = 32 };
    bool stores = m->instruction->opcode->traits & STORES;
    const Operand *data = operand_at(m, stores);
    Pointer pointer = operand_pointer(m, family_of(m), 1, 4);
    Bits mask;
    if (!expect_vector_register(m, data, REGISTERS) ||
        !is_constant(m, read_registers(m, LOCATION_M0, 1), &mask)) {
        gcn_unsupported(m, "a block of registers that m0 does not fix");
        return;
    }
    EACH_LANE (index, (LaneMask)mask) {
        Location location = data->location + index;
        check_register_limit(m, location, 1, data->text);
        if (stores)
            store_bytes(m, pointer_plus(m, pointer, 4 * index), read_registers(m, location, 1));
        else
            write_registers(m, location, load_bytes(m, pointer_plus(m, pointer, 4 * index), 4));
    }
}

// Adds `detail` for each active lane to a counter in LDS, at m0 before gfx12.
static void form_append(Machine *m) {
    expect_operands(m, 1);
    Reg base = m->features & GFX12 ? constant(m, 32, 0) : lds_base(m, 16);
    Pointer pointer =
        pointer_plus(m, (Pointer){SPACE_LDS, .address = base}, integer_modifier(m, "offset", 0));
    begin_atomic(m, true, OP_ADD);
    Reg old = load_bytes(m, pointer, 4), lanes = widen(m, unary(m, OP_POPCOUNT, exec_mask(m)), 32);
    store_bytes(m, pointer, binary(m, m->row->detail, old, lanes));
    end_atomic(m);
    write_vector(m, operand_at(m, 0), old);
    wave_add_caveat(&m->builder, CAVEAT_CONCURRENCY, NO_LONE_WAVE_WITNESS, "waves share a counter");
}

// clang-format off
#define IN(family) (FAMILY_##family << FAMILY_SHIFT)
#define TO_LDS_ROWS(suffix, targets, detail) \
    SPECIAL("global_load_lds_" suffix, targets, form_load_to_lds, (detail) | IN(GLOBAL), 0, NO_TYPE), \
    SPECIAL("scratch_load_lds_" suffix, targets, form_load_to_lds, (detail) | IN(SCRATCH), 0, NO_TYPE)

static const Row rows[] = {
    TO_LDS_ROWS("ubyte", HAS_CDNA3, 1),
    TO_LDS_ROWS("sbyte", HAS_CDNA3, 1 | SIGNED),
    TO_LDS_ROWS("ushort", HAS_CDNA3, 2),
    TO_LDS_ROWS("sshort", HAS_CDNA3, 2 | SIGNED),
    TO_LDS_ROWS("dword", HAS_CDNA3, 4),
    TO_LDS_ROWS("dwordx3", HAS_CDNA4, 12),
    TO_LDS_ROWS("dwordx4", HAS_CDNA4, 16),
    SPECIAL("ds_read_addtid_b32 ds_load_addtid_b32 ds_write_addtid_b32 ds_store_addtid_b32", ALL_GFX, form_by_lane, IN(LDS), 0, NO_TYPE),
    SPECIAL("global_load_dword_addtid global_load_addtid_b32 global_store_dword_addtid global_store_addtid_b32", GFX10_UP, form_by_lane, IN(GLOBAL), 0, NO_TYPE),
    SPECIAL("ds_read_b64_tr_b4", HAS_CDNA4, form_transposed, 4 | IN(LDS), UNSETTLED, NO_TYPE),
    SPECIAL("ds_read_b96_tr_b6", HAS_CDNA4, form_transposed, 6 | IN(LDS), UNSETTLED, NO_TYPE),
    SPECIAL("ds_read_b64_tr_b8", HAS_CDNA4, form_transposed, 8 | IN(LDS), UNSETTLED, NO_TYPE),
    SPECIAL("ds_read_b64_tr_b16", HAS_CDNA4, form_transposed, 16 | IN(LDS), UNSETTLED, NO_TYPE),
    SPECIAL("global_load_tr_b128", GFX12, form_transposed, 16 | IN(GLOBAL), UNSETTLED, NO_TYPE),
    SPECIAL("global_load_block global_store_block", GFX12, form_block, IN(GLOBAL), CHECKS_OWN_LIMITS, NO_TYPE),
    SPECIAL("scratch_load_block scratch_store_block", GFX12, form_block, IN(SCRATCH), CHECKS_OWN_LIMITS, NO_TYPE),
    SPECIAL("ds_append", ALL_GFX, form_append, OP_ADD, 0, NO_TYPE),
    SPECIAL("ds_consume", ALL_GFX, form_append, OP_SUB, 0, NO_TYPE),
};
// clang-format on

void add_transfer_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
