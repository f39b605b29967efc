// Lane masks, register pairs and writes under exec. Each value remembers how it was made, so that
// an instruction that reads what another wrote under the same exec gets the plain value, and a
// lane's bit of a mask is the condition that made it. Every rule here is exact.
#include "core/gcn/lower/masks.h"

#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/state.h"

enum { MAX_SUBSET_DEPTH = 6, SEARCH_DEPTH = 256 };

struct Provenances {
    Provenance *at; // by Reg
    uint32_t count, capacity;
};

void masks_begin(Machine *m) {
    m->provenances = g_new0(struct Provenances, 1);
}

void masks_clear(Machine *m) {
    VEC_FREE(*m->provenances);
    g_clear_pointer(&m->provenances, g_free);
}

Provenance *provenance(Machine *m, Reg value) {
    while (m->provenances->count <= value)
        VEC_PUSH(*m->provenances, (Provenance){0});
    return &m->provenances->at[value];
}

bool is_made_by(const Machine *m, Reg value, WaveOp op, WaveInst *found) {
    const WaveBlock *block = &m->builder.program->blocks.at[m->builder.block];
    uint32_t count = block->insts.count;
    for (uint32_t i = count; i > count - MIN(count, SEARCH_DEPTH); i--)
        if (block->insts.at[i - 1].result == value) {
            *found = block->insts.at[i - 1];
            return found->op == op;
        }
    return false;
}

static Reg next_reg(const Machine *m) {
    return m->builder.program->registers.count;
}

// A value that the builder folded may be in use where the things that made it now are not.
static void remember(Machine *m, Reg value, Reg first_new, Provenance made) {
    if (value >= first_new && !is_constant(m, value, NULL))
        *provenance(m, value) = made;
}

Reg join_halves(Machine *m, Reg high, Reg low) {
    Provenance top = *provenance(m, high), bottom = *provenance(m, low);
    if (top.is_high_half &&
        (top.whole == bottom.whole ? !bottom.is_high_half : is_low_half_of_sum(m, low, top.whole)))
        return top.whole;
    Reg first_new = next_reg(m), value = wave_concat(&m->builder, high, low);
    if (width_of(m, high) == 32 && width_of(m, low) == 32)
        remember(m, value, first_new, (Provenance){.halves = {low, high}});
    return value;
}

Reg dword_of(Machine *m, Reg value, unsigned index) {
    if (width_of(m, value) != 64)
        return field(m, value, 32 * index, 32);
    Provenance made = *provenance(m, value);
    // A mask must come back as itself when its halves are joined again.
    if (made.halves[index] && !made.bit && !made.within[0])
        return made.halves[index];
    Reg first_new = next_reg(m), half = field(m, value, 32 * index, 32);
    remember(m, half, first_new, (Provenance){.whole = value, .is_high_half = index});
    return half;
}

Reg exec_mask(Machine *m) {
    return read_location(m, LOCATION_EXEC);
}

static bool is_all(const Machine *m, Reg mask) {
    Bits value;
    return is_constant(m, mask, &value) && value == bits_ones(width_of(m, mask));
}

static bool is_empty(const Machine *m, Reg mask) {
    Bits value;
    return is_constant(m, mask, &value) && !value;
}

static Reg mask_bit(Machine *m, Reg mask) {
    if (is_all(m, mask) || is_empty(m, mask))
        return constant(m, 1, is_all(m, mask));
    Provenance made = *provenance(m, mask);
    if (made.bit && (!made.bit_block || made.bit_block == m->builder.block))
        return made.bit;
    Reg bit = field(m, binary(m, OP_LSHR, mask, widen(m, m->lane_id, m->wave_size)), 0, 1);
    provenance(m, mask)->bit = bit;
    provenance(m, bit)->mask_of_bit = mask;
    provenance(m, mask)->bit_block = m->builder.block;
    return bit;
}

Reg exec_bit(Machine *m) {
    return mask_bit(m, exec_mask(m));
}

static Reg ballot_within(Machine *m, Reg condition, Reg within) {
    Reg bit = within ? both(m, condition, mask_bit(m, within)) : condition;
    Bits value;
    if (is_constant(m, bit, &value))
        return constant(m, m->wave_size, -value);
    Reg first_new = next_reg(m);
    Reg mask = widen(m, wave_emit(&m->builder, OP_BALLOT, 64, 0, bit, 0, 0), m->wave_size);
    remember(m, mask, first_new,
             (Provenance){.bit = bit, .condition = condition, .within = {within}});
    return mask;
}

Reg whole_ballot(Machine *m, Reg bit) {
    return ballot_within(m, bit, 0);
}

Reg active_ballot(Machine *m, Reg bit) {
    return ballot_within(m, bit, exec_mask(m));
}

static bool is_subset(Machine *m, Reg part, Reg whole, unsigned depth) {
    if (part == whole || is_all(m, whole) || is_empty(m, part))
        return true;
    Provenance made = *provenance(m, part);
    for (unsigned i = 0; depth && i < 2; i++)
        if (made.within[i] && is_subset(m, made.within[i], whole, depth - 1))
            return true;
    return false;
}

bool mask_is_subset(Machine *m, Reg part, Reg whole) {
    return is_subset(m, part, whole, MAX_SUBSET_DEPTH);
}

Reg mask_logic(Machine *m, WaveOp op, Reg a, Reg b) {
    if (width_of(m, a) != m->wave_size)
        return b ? binary(m, op, a, b) : bit_not(m, a);
    bool a_in_b = b && is_subset(m, a, b, MAX_SUBSET_DEPTH);
    bool b_in_a = b && is_subset(m, b, a, MAX_SUBSET_DEPTH);
    if (op != OP_XOR && (a_in_b || b_in_a))
        return (op == OP_AND) == a_in_b ? a : b;

    Provenance made = {0};
    if (op == OP_AND)
        made = (Provenance){.within = {a, b}};
    else if (a_in_b || b_in_a)
        made.within[0] = a_in_b ? b : a;
    if (provenance(m, a)->bit || (b && provenance(m, b)->bit))
        made.bit = b ? binary(m, op, mask_bit(m, a), mask_bit(m, b)) : bit_not(m, mask_bit(m, a));
    Reg first_new = next_reg(m), value = b ? binary(m, op, a, b) : bit_not(m, a);
    remember(m, value, first_new, made);
    return value;
}

Reg active_bit(Machine *m, Reg mask) {
    Provenance made = *provenance(m, mask);
    bool covers = made.condition && made.within[0] &&
                  is_subset(m, exec_mask(m), made.within[0], MAX_SUBSET_DEPTH);
    return covers ? made.condition : mask_bit(m, mask);
}

Reg in_active_lanes(Machine *m, Reg value) {
    Provenance made = *provenance(m, value);
    bool covers = made.fresh_mask && is_subset(m, exec_mask(m), made.fresh_mask, MAX_SUBSET_DEPTH);
    return covers ? made.fresh : value;
}

Reg merge_active_lanes(Machine *m, Reg fresh, Reg stale) {
    Reg mask = exec_mask(m), bit = exec_bit(m);
    Provenance old = *provenance(m, stale);
    if (old.fresh_mask && is_subset(m, old.fresh_mask, mask, MAX_SUBSET_DEPTH))
        stale = old.stale;
    Reg first_new = next_reg(m);
    Reg value = wave_emit(&m->builder, OP_SELECT, width_of(m, fresh),
                          m->options->for_pair_proof ? GCN_UNDER_EXEC : 0, bit, fresh, stale);
    remember(m, value, first_new, (Provenance){.fresh = fresh, .stale = stale, .fresh_mask = mask});
    return value;
}

Reg merge_one_lane(Machine *m, unsigned lane, Reg fresh, Reg stale) {
    Reg is_lane = with_constant(m, OP_EQ, m->lane_id, lane);
    Reg first_new = next_reg(m), value = choose(m, is_lane, fresh, stale);
    remember(m, value, first_new, (Provenance){.fresh = fresh, .stale = stale, .fresh_lane = lane});
    return value;
}
