// Instructions that move values between lanes, and those that index the register file.
#include "core/gcn/isa/words.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/state.h"

#include <string.h>

enum { INDEX_REACH = 32 }; // the longest vector that is indexed in registers
enum { OTHER_ROW = 1, PER_LANE_SELECT = 2 };
enum {
    INDEXES_SOURCE = 1,
    INDEXES_DESTINATION = 2,
    INDEXES_APART = 4 | INDEXES_SOURCE | INDEXES_DESTINATION
};

// Inactive lanes included.
static Reg read_whole(Machine *m, const Operand *operand, unsigned dword) {
    if (!expect_vector_register(m, operand, MAX(operand->count, dword + 1)))
        return constant(m, 32, 0);
    if (m->options->trace)
        VEC_PUSH(m->issue->reads, operand->location + dword);
    return read_location(m, operand->location + dword);
}

static void write_whole(Machine *m, const Operand *operand, Reg value) {
    if (!expect_vector_register(m, operand, 1))
        return;
    write_location(m, operand->location, value);
    trace_write(m, WRITE_REGISTER, operand->location, value);
}

static Reg from_lane(Machine *m, Reg value, Reg lane) {
    return binary(m, OP_READ_LANE, value, lane);
}

static Reg lane_is_active(Machine *m, Reg lane) {
    return field(m, binary(m, OP_LSHR, exec_mask(m), widen(m, lane, m->wave_size)), 0, 1);
}

// Zero where that lane is inactive.
static Reg from_active_lane(Machine *m, Reg value, Reg lane) {
    return choose(m, lane_is_active(m, lane), from_lane(m, value, lane), constant(m, 32, 0));
}

// The lane with the given index in this lane's group of `size`.
static Reg in_group(Machine *m, unsigned size, Reg index) {
    return either(m, with_constant(m, OP_AND, m->lane_id, -(Bits)size),
                  with_constant(m, OP_AND, index, size - 1));
}

// Entry `index` of a table of 4-bit entries.
static Reg nibble(Machine *m, Reg table, Reg index) {
    Reg shift = widen(m, with_constant(m, OP_SHL, index, 2), width_of(m, table));
    return widen(m, field(m, binary(m, OP_LSHR, table, shift), 0, 4), 32);
}

static Reg lane_operand(Machine *m, unsigned index) {
    return with_constant(m, OP_AND, plain_operand(m, index, U32), m->wave_size - 1);
}

static void form_read_lane(Machine *m) {
    expect_operands(m, 3);
    Reg value = read_whole(m, operand_at(m, 1), 0), lane = lane_operand(m, 2);
    Bits fixed;
    write_scalar(m, operand_at(m, 0),
                 is_constant(m, lane, &fixed) ? read_fixed_lane(m, value, fixed)
                                              : from_lane(m, value, lane));
}

static void form_write_lane(Machine *m) {
    expect_operands(m, 3);
    const Operand *destination = operand_at(m, 0);
    Reg stale = read_whole(m, destination, 0);
    Reg fresh = plain_operand(m, 1, U32), lane = lane_operand(m, 2);
    Bits fixed;
    write_whole(m, destination,
                is_constant(m, lane, &fixed)
                    ? merge_one_lane(m, fixed, fresh, stale)
                    : choose(m, binary(m, OP_EQ, m->lane_id, lane), fresh, stale));
    if (!m->error && !location_is_virtual(destination->location))
        VEC_PUSH(m->boundary->wide_writes, (WideWrite){destination->location, 0});
}

// Lane 0, if no lane is active.
static void form_read_first_lane(Machine *m) {
    expect_operands(m, 2);
    Reg value = read_whole(m, operand_at(m, 1), 0), exec = exec_mask(m);
    if (exec == m->entry_exec)
        value = in_active_lanes(m, value);
    Reg first = widen(m, unary(m, OP_TRAILING_ZEROS, exec), 32);
    Reg lane = with_constant(m, OP_AND, first, m->wave_size - 1);
    Reg result = is_constant(m, value, NULL) ? value : from_lane(m, value, lane);
    write_scalar(m, operand_at(m, 0), result);
}

// `detail` says which half of the wave the mask stands for.
static Reg count_lanes_below(Machine *m, AluOperation *o) {
    Reg own = binary(m, OP_SHL, constant(m, 64, 1), widen(m, m->lane_id, 64));
    Reg below = field(m, with_constant(m, OP_SUB, own, 1), 32 * o->detail, 32);
    return binary(m, OP_ADD, unary(m, OP_POPCOUNT, both(m, o->in[0], below)), o->in[1]);
}

// Reads "N,N,..." up to `end` into 4-bit entries.
static bool read_nibbles(const char *text, unsigned count, char end, uint32_t *table) {
    *table = 0;
    for (unsigned i = 0; i < count; i++, text += 2) {
        if (*text < '0' || *text >= '0' + (int)count || text[1] != (i + 1 < count ? ',' : end))
            return false;
        *table |= (uint32_t)(*text - '0') << 4 * i;
    }
    return !*text;
}

static Reg permuted_lane(Machine *m, const char *list, unsigned size, char end) {
    uint32_t table;
    if (!read_nibbles(list, size, end, &table))
        gcn_unsupported(m, "the lane pattern %s", list);
    Reg index = with_constant(m, OP_AND, m->lane_id, size - 1);
    return in_group(m, size, nibble(m, constant(m, 32, table), index));
}

typedef struct {
    Reg lane, exists;
} DppSource;

static DppSource dpp_broadcast(Machine *m, int64_t last) {
    if (last != 15 && last != 31)
        gcn_unsupported(m, "modifier row_bcast:%" G_GINT64_FORMAT, last);
    Reg start = with_constant(m, OP_AND, m->lane_id, ~(Bits)last);
    return (DppSource){with_constant(m, OP_SUB, start, 1), bit_not(m, is_zero(m, start))};
}

static DppSource dpp_pattern(Machine *m) {
    enum { SHIFTS, ROTATES, SHARES, FLIPS };
    static const struct {
        const char *name;
        int kind, group, factor; // of the modifier's value; with no value it is the value
    } patterns[] = {
        {"row_shl", SHIFTS, 16, 1},      {"row_shr", SHIFTS, 16, -1},
        {"row_ror", ROTATES, 16, -1},    {"wave_shl", SHIFTS, 64, 1},
        {"wave_shr", SHIFTS, 64, -1},    {"wave_rol", ROTATES, 64, 1},
        {"wave_ror", ROTATES, 64, -1},   {"row_share", SHARES, 16, 1},
        {"row_newbcast", SHARES, 16, 1}, {"row_xmask", FLIPS, 16, 1},
        {"row_mirror", FLIPS, 16, 15},   {"row_half_mirror", FLIPS, 16, 7},
    };
    Reg always = constant(m, 1, 1);
    const char *text;
    if ((text = modifier(m, "quad_perm")))
        return (DppSource){permuted_lane(m, text + (*text == '['), 4, ']'), always};
    if ((text = modifier(m, "dpp8")))
        return (DppSource){permuted_lane(m, text + (*text == '['), 8, ']'), always};
    if (modifier(m, "row_bcast"))
        return dpp_broadcast(m, integer_modifier(m, "row_bcast", 0));
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (!(text = modifier(m, patterns[i].name)))
            continue;
        unsigned group = patterns[i].group;
        Bits amount =
            (Bits)patterns[i].factor * (*text ? integer_modifier(m, patterns[i].name, 0) : 1);
        Reg own = with_constant(m, OP_AND, m->lane_id, group - 1);
        Reg index =
            patterns[i].kind == SHARES
                ? constant(m, 32, amount)
                : with_constant(m, patterns[i].kind == FLIPS ? OP_XOR : OP_ADD, own, amount);
        return (DppSource){in_group(m, group, index), patterns[i].kind == SHIFTS
                                                          ? with_constant(m, OP_ULT, index, group)
                                                          : always};
    }
    gcn_unsupported(m, "this DPP pattern");
    return (DppSource){m->lane_id, always};
}

// Whether the modifier's bit for this lane's row, or bank of four lanes, is set.
static Reg dpp_enables(Machine *m, const char *name, unsigned shift) {
    int64_t mask = integer_modifier(m, name, 0xf);
    if (mask == 0xf)
        return constant(m, 1, 1);
    Reg index = with_constant(m, OP_AND, with_constant(m, OP_LSHR, m->lane_id, shift), 3);
    return field(m, binary(m, OP_LSHR, constant(m, 32, mask), index), 0, 1);
}

// A lane whose source is missing or inactive reads zero under bound_ctrl, and otherwise does not
// write. Older assemblers spell that bit "bound_ctrl:0", newer ones "bound_ctrl:1".
Reg dpp_source(Machine *m, const Operand *operand, unsigned width) {
    DppSource source = dpp_pattern(m);
    if (!expect_vector_register(m, operand, width / 32))
        return constant(m, width, 0);
    Reg value = read_whole(m, operand, 0);
    if (width == 64)
        value = join_halves(m, read_whole(m, operand, 1), value);
    if (!integer_modifier(m, "fi", 0))
        source.exists = both(m, source.exists, lane_is_active(m, source.lane));
    m->issue->write_enable = both(m, dpp_enables(m, "row_mask", 4), dpp_enables(m, "bank_mask", 2));
    if (!modifier(m, "bound_ctrl") && !modifier(m, "dpp8"))
        m->issue->write_enable = both(m, m->issue->write_enable, source.exists);
    return choose(m, source.exists, from_lane(m, value, source.lane), constant(m, width, 0));
}

// op_sel's two bits stand for DPP's fi and bound_ctrl.
static void form_permute_rows(Machine *m) {
    int detail = m->row->detail;
    unsigned op_sel = list_modifier(m, "op_sel", 0, NULL);
    expect_operands(m, detail & PER_LANE_SELECT ? 3 : 4);
    Reg index = plain_operand(m, 2, U32);
    if (!(detail & PER_LANE_SELECT))
        index = nibble(m, join_halves(m, plain_operand(m, 3, U32), index),
                       with_constant(m, OP_AND, m->lane_id, 15));
    Reg lane = with_constant(m, OP_XOR, in_group(m, 16, index), detail & OTHER_ROW ? 16 : 0);
    Reg exists = op_sel & 1 ? constant(m, 1, 1) : lane_is_active(m, lane);
    Reg otherwise = op_sel & 2 ? constant(m, 32, 0) : plain_operand(m, 0, U32);
    Reg value = from_lane(m, read_whole(m, operand_at(m, 1), 0), lane);
    write_vector(m, operand_at(m, 0), choose(m, exists, value, otherwise));
}

static void form_permute_halves(Machine *m) {
    expect_operands(m, 2);
    if (m->wave_size == 64)
        write_vector(m, operand_at(m, 0),
                     from_lane(m, read_whole(m, operand_at(m, 1), 0),
                               with_constant(m, OP_XOR, m->lane_id, 32)));
}

// Swaps the odd groups of `detail` lanes in the first register with the even ones in the second.
static void form_swap_rows(Machine *m) {
    unsigned size = m->row->detail;
    expect_operands(m, 2);
    Reg first = read_whole(m, operand_at(m, 0), 0), second = read_whole(m, operand_at(m, 1), 0);
    Reg is_even = is_zero(m, with_constant(m, OP_AND, m->lane_id, size));
    Reg other = with_constant(m, OP_XOR, m->lane_id, size);
    write_vector(m, operand_at(m, 0), choose(m, is_even, first, from_lane(m, second, other)));
    write_vector(m, operand_at(m, 1), choose(m, is_even, from_lane(m, first, other), second));
}

// On gfx10 and gfx11, each half of a wave64 permutes by itself.
static Reg addressed_lane(Machine *m) {
    expect_operands(m, 3);
    if (m->features & (GFX10 | GFX11) && m->wave_size == 64 && !m->signature->names_cpu)
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_WITNESS,
                        "a permute depends on the processor, which the IR does not name");
    Reg address =
        with_constant(m, OP_ADD, plain_operand(m, 1, U32), integer_modifier(m, "offset", 0));
    return in_group(m, m->features & (GFX10 | GFX11) ? 32 : m->wave_size,
                    with_constant(m, OP_LSHR, address, 2));
}

// `detail` says whether inactive lanes are read too.
static void form_gather(Machine *m) {
    Reg lane = addressed_lane(m);
    write_vector(m, operand_at(m, 0),
                 m->row->detail ? from_lane(m, read_whole(m, operand_at(m, 2), 0), lane)
                                : from_active_lane(m, plain_operand(m, 2, U32), lane));
}

// Of the lanes that send to one, the highest wins.
static void form_scatter(Machine *m) {
    Reg target = choose(m, exec_bit(m), addressed_lane(m), constant(m, 32, -1));
    Reg value = plain_operand(m, 2, U32), result = constant(m, 32, 0);
    for (unsigned sender = 0; sender < m->wave_size; sender++) {
        Reg lane = constant(m, 32, sender);
        result = choose(m, binary(m, OP_EQ, from_lane(m, target, lane), m->lane_id),
                        from_lane(m, value, lane), result);
    }
    write_vector(m, operand_at(m, 0), result);
}

static Reg swizzled_lane(Machine *m, const char *text) {
    g_auto(GStrv) words = g_strsplit_set(text, "(,)", 5);
    unsigned count = g_strv_length(words), keep = ~0u, set = 0, flip = 0;
    const char *kind = count >= 4 && !strcmp(words[0], "swizzle") ? words[1] : "";
    int64_t size = 0, lane = 0;
    bool has_size = *kind && word_integer(words[2], &size) && size > 0 && size <= 32;
    if (!strcmp(kind, "QUAD_PERM"))
        return permuted_lane(m, text + strlen("swizzle(QUAD_PERM,"), 4, ')');
    if (!strcmp(kind, "SWAP") && has_size) {
        flip = size;
    } else if (!strcmp(kind, "REVERSE") && has_size) {
        flip = size - 1;
    } else if (!strcmp(kind, "BROADCAST") && has_size && word_integer(words[3], &lane)) {
        keep = -size;
        set = lane;
    } else if (!strcmp(kind, "BITMASK_PERM") && strlen(words[2]) == strlen("\"01pip\"")) {
        for (unsigned bit = 0; bit < 5; bit++) {
            char how = words[2][5 - bit];
            keep &= ~((unsigned)(how == '0') << bit);
            set |= (how == '1') << bit;
            flip |= (how == 'i') << bit;
        }
    } else {
        gcn_unsupported(m, "modifier offset:%s", text);
    }
    Reg kept = with_constant(m, OP_AND, m->lane_id, keep);
    return in_group(m, 32, with_constant(m, OP_XOR, with_constant(m, OP_OR, kept, set), flip));
}

static void form_swizzle(Machine *m) {
    expect_operands(m, 2);
    const char *text = modifier(m, "offset");
    Reg lane = swizzled_lane(m, text ? text : "swizzle(BROADCAST,32,0)");
    write_vector(m, operand_at(m, 0), from_active_lane(m, plain_operand(m, 1, U32), lane));
}

// The registers that an index is followed to from the operand's. Beyond those declared, the
// hardware writes nothing.
static void index_range(Machine *m, const Operand *operand, Reg index, bool is_written,
                        Location *first, Location *end) {
    bool is_scalar = location_is_scalar(operand->location);
    Location file = is_scalar ? LOCATION_SGPR : LOCATION_VGPR;
    *first = MAX(operand->location, file + INDEX_REACH) - INDEX_REACH;
    unsigned limit = m->boundary->register_limits[is_scalar ? SGPRS : VGPRS];
    *end = MIN(operand->location + INDEX_REACH, file + limit);
    if (*first == file && *end == file + limit)
        return;
    Reg reached = with_constant(m, OP_ADD, index, operand->location - file);
    Reg is_followed =
        with_constant(m, OP_ULT, with_constant(m, OP_SUB, reached, *first - file), *end - *first);
    if (is_written)
        unsure_if(m, both(m, with_constant(m, OP_ULT, reached, limit), bit_not(m, is_followed)),
                  "a write through an index of more than 32 registers");
}

Reg read_indexed(Machine *m, const Operand *operand, Reg index) {
    Reg value = garbage(m, "a register out of reach", 32, true);
    expect_register(m, operand, 1);
    Location first, end;
    index_range(m, operand, index, false, &first, &end);
    for (Location at = first; !m->error && at < end; at++)
        value = choose(m, with_constant(m, OP_EQ, index, at - operand->location),
                       read_registers(m, at, 1), value);
    return value;
}

void write_indexed(Machine *m, const Operand *operand, Reg index, Reg value) {
    Location first, end;
    expect_register(m, operand, 1);
    index_range(m, operand, index, true, &first, &end);
    for (Location at = first; !m->error && at < end; at++)
        write_registers(m, at,
                        choose(m, with_constant(m, OP_EQ, index, at - operand->location), value,
                               read_registers(m, at, 1)));
}

static Reg register_index(Machine *m, bool of_destination) {
    Reg m0 = read_registers(m, LOCATION_M0, 1);
    return m->row->detail == INDEXES_APART ? widen(m, field(m, m0, of_destination ? 16 : 0, 10), 32)
                                           : m0;
}

static void form_swap_relative(Machine *m) {
    expect_operands(m, 2);
    Reg values[2];
    for (unsigned i = 0; i < 2; i++)
        values[i] = read_indexed(m, operand_at(m, i), register_index(m, !i));
    for (unsigned i = 0; i < 2; i++)
        write_indexed(m, operand_at(m, i), register_index(m, !i), values[!i]);
}

static void form_move_relative(Machine *m) {
    const Row *row = m->row;
    unsigned count = type_width(row->types[0]) / 32;
    expect_operands(m, 2);
    Operand destination = *operand_at(m, 0), source = *operand_at(m, 1);
    if (!expect_register(m, &destination, count) ||
        (row->detail & INDEXES_SOURCE && !expect_register(m, &source, count)))
        return;
    Reg index = register_index(m, false), values[2];
    Reg plain = plain_operand(m, 1, row->types[0]);
    source.count = destination.count = 1;
    for (unsigned i = 0; i < count; i++, source.location++)
        values[i] =
            row->detail & INDEXES_SOURCE ? read_indexed(m, &source, index) : dword_of(m, plain, i);
    for (unsigned i = 0; i < count; i++, destination.location++)
        if (row->detail & INDEXES_DESTINATION)
            write_indexed(m, &destination, register_index(m, true), values[i]);
        else
            (m->instruction->opcode->unit == UNIT_SALU ? write_scalar
                                                       : write_vector)(m, &destination, values[i]);
}

// `detail` has a bit for each of the two things that it sets.
enum { SETS_INDEX = 1, SETS_OPERANDS = 2 };

static void form_index_on(Machine *m) {
    static const char *const operands[] = {"SRC0", "SRC1", "SRC2", "DST"};
    int detail = m->row->detail;
    expect_operands(m, __builtin_popcount(detail));
    Reg m0 = read_registers(m, LOCATION_M0, 1);
    if (detail & SETS_INDEX)
        m0 = replace_field(m, m0, 0, field(m, plain_operand(m, 0, U32), 0, 8));
    if (detail & SETS_OPERANDS) {
        const char *mode = operand_at(m, detail & SETS_INDEX)->text;
        unsigned indexed = 0;
        for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++)
            indexed |= (strstr(mode, operands[i]) != NULL) << i;
        if (!indexed)
            gcn_unsupported(m, "operand '%s'", mode);
        m0 = replace_field(m, m0, 12, constant(m, 4, indexed));
        m->issue->gpr_index_operands =
            detail & SETS_INDEX || m->issue->gpr_index_operands ? indexed : 0;
    }
    m->issue->gpr_index = resize(m, field(m, m0, 0, 8), 32, true);
    write_registers(m, LOCATION_M0, m0);
}

static void form_index_off(Machine *m) {
    m->issue->gpr_index_operands = 0;
}

// clang-format off
static const Row rows[] = {
    SPECIAL("v_readlane_b32", ALL_GFX, form_read_lane, 0, 0, U32),
    SPECIAL("v_writelane_b32", ALL_GFX, form_write_lane, 0, 0, U32),
    SPECIAL("v_readfirstlane_b32", ALL_GFX, form_read_first_lane, 0, 0, U32),
    VALU("v_mbcnt_lo_u32_b32", ALL_GFX, count_lanes_below, 0, 0, U32, U32, U32),
    VALU("v_mbcnt_hi_u32_b32", ALL_GFX, count_lanes_below, 1, 0, U32, U32, U32),
    SPECIAL("v_permlane16_b32", GFX10_UP, form_permute_rows, 0, 0, U32),
    SPECIAL("v_permlanex16_b32", GFX10_UP, form_permute_rows, OTHER_ROW, 0, U32),
    SPECIAL("v_permlane16_var_b32", GFX12, form_permute_rows, PER_LANE_SELECT, 0, U32),
    SPECIAL("v_permlanex16_var_b32", GFX12, form_permute_rows, PER_LANE_SELECT | OTHER_ROW, 0, U32),
    SPECIAL("v_permlane64_b32", GFX11_UP, form_permute_halves, 0, 0, U32),
    SPECIAL("v_permlane16_swap_b32", HAS_CDNA4, form_swap_rows, 16, 0, U32),
    SPECIAL("v_permlane32_swap_b32", HAS_CDNA4, form_swap_rows, 32, 0, U32),
    SPECIAL("ds_bpermute_b32", ALL_GFX, form_gather, 0, 0, U32),
    SPECIAL("ds_bpermute_fi_b32", GFX12, form_gather, true, 0, U32),
    SPECIAL("ds_permute_b32", ALL_GFX, form_scatter, 0, 0, U32),
    SPECIAL("ds_swizzle_b32", ALL_GFX, form_swizzle, 0, 0, U32),

    SPECIAL("s_movrels_b32", ALL_GFX, form_move_relative, INDEXES_SOURCE, 0, U32),
    SPECIAL("s_movrels_b64", ALL_GFX, form_move_relative, INDEXES_SOURCE, 0, U64),
    SPECIAL("s_movreld_b32", ALL_GFX, form_move_relative, INDEXES_DESTINATION, 0, U32),
    SPECIAL("s_movreld_b64", ALL_GFX, form_move_relative, INDEXES_DESTINATION, 0, U64),
    SPECIAL("v_movrels_b32", GFX10_UP, form_move_relative, INDEXES_SOURCE, 0, U32),
    SPECIAL("v_movreld_b32", GFX10_UP, form_move_relative, INDEXES_DESTINATION, 0, U32),
    SPECIAL("v_movrelsd_b32", GFX10_UP, form_move_relative, INDEXES_SOURCE | INDEXES_DESTINATION, 0, U32),
    SPECIAL("s_movrelsd_2_b32 v_movrelsd_2_b32", GFX10_UP, form_move_relative, INDEXES_APART, 0, U32),
    SPECIAL("v_swaprel_b32", GFX10_UP, form_swap_relative, INDEXES_APART, 0, U32),
    SPECIAL("s_set_gpr_idx_on", GFX9, form_index_on, SETS_INDEX | SETS_OPERANDS, 0, U32),
    SPECIAL("s_set_gpr_idx_idx", GFX9, form_index_on, SETS_INDEX, 0, U32),
    SPECIAL("s_set_gpr_idx_mode", GFX9, form_index_on, SETS_OPERANDS, 0, U32),
    SPECIAL("s_set_gpr_idx_off", GFX9, form_index_off, 0, 0, U32),
};
// clang-format on

void add_lane_rows(Table *table) {
    table_add(table, rows, G_N_ELEMENTS(rows));
}
