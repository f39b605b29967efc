// The terms of registers, for the lanes that are asked about.
#include "validator/mir/twin.h"

#include <string.h>

enum { MOST_OPERANDS = 8, MOST_CASES = 32 };

Term twin_unknown(Twins *twins, unsigned kind, uint64_t detail, unsigned width,
                  const Term *operands, unsigned count) {
    uint32_t key[4 + MOST_OPERANDS] = {kind, (uint32_t)detail, detail >> 32, width};
    if (count)
        memcpy(key + 4, operands, count * sizeof *operands);
    g_autoptr(GBytes) bytes = g_bytes_new(key, (4 + count) * sizeof *key);
    Term term = GPOINTER_TO_UINT(g_hash_table_lookup(twins->unknowns, bytes));
    if (term)
        return term;
    // A variable, since to the solver equal operands in one lane must say nothing.
    term = term_fresh(twins->graph, (Function){.kind = FUNCTION_FRESH, .type.width = width});
    g_hash_table_insert(twins->unknowns, g_steal_pointer(&bytes), GUINT_TO_POINTER(term));
    return term;
}

Term twin_share(Twin *twin, Term term) {
    Matcher *matcher = twin->twins->matcher;
    if (twin->is_source)
        return match_value(matcher, twin_make_choices(twin->twins, term), TERM_FALSE, BDD_TRUE)
            .value;
    if (!term_has_flags(matcher->graph, term, TERM_NAMED))
        match_note(matcher, (TargetValue){term, TERM_FALSE, .guard = BDD_TRUE});
    return term;
}

// Lists of cases

void cases_add(Twins *twins, uint32_t first, Bdd guard, Term term) {
    if (guard == BDD_FALSE)
        return;
    for (LaneCase *known = twins->cases.at + first; known < twins->cases.at + twins->cases.count;
         known++)
        if (known->term == term) {
            known->guard = bdd_or(twins->bdds, known->guard, guard);
            return;
        }
    VEC_PUSH(twins->cases, (LaneCase){guard, term});
}

void cases_add_all(Twins *twins, uint32_t first, Bdd guard, Cases from) {
    for (uint32_t i = from.first; i < from.first + from.count; i++)
        cases_add(twins, first, bdd_and(twins->bdds, guard, twins->cases.at[i].guard),
                  twins->cases.at[i].term);
}

static int by_term(const void *a, const void *b) {
    Term left = ((const LaneCase *)a)->term, right = ((const LaneCase *)b)->term;
    return (left > right) - (left < right);
}

// Each guard becomes one that depends only on what it is where `care` holds.
Cases cases_end(Twins *twins, uint32_t first, Bdd care) {
    uint32_t kept = first;
    for (uint32_t i = first; i < twins->cases.count; i++) {
        LaneCase one = twins->cases.at[i];
        one.guard = bdd_and(twins->bdds, one.guard, care);
        if (one.guard != BDD_FALSE)
            twins->cases.at[kept++] =
                (LaneCase){bdd_restrict(twins->bdds, one.guard, care), one.term};
    }
    twins->cases.count = kept;
    if (kept > first)
        qsort(twins->cases.at + first, kept - first, sizeof(LaneCase), by_term);
    return (Cases){first, kept - first};
}

Term cases_term(Twins *twins, Cases cases, Bdd care, Term *chosen, unsigned width) {
    uint32_t first = twins->cases.count;
    cases_add_all(twins, first, BDD_TRUE, cases);
    Cases seen = cases_end(twins, first, care);
    if (seen.count && !twins->cases.at[first].term) {
        twins->has_gaps = true;
        if (!*chosen && twins->filling == FILL_FROM_REGISTER &&
            (*chosen = twin_take_gap(twins, seen, care, width))) {
            twins->cases.count = first;
            return *chosen;
        }
        if (!*chosen)
            *chosen = seen.count > 1 && twins->filling == FILL_FROM_LANES
                          ? twins->cases.at[first + 1].term
                          : twin_open_choice(twins, width);
        uint32_t again = twins->cases.count;
        for (uint32_t i = first; i < again; i++)
            cases_add(twins, again, twins->cases.at[i].guard,
                      i == first ? *chosen : twins->cases.at[i].term);
        seen = cases_end(twins, again, care);
    }
    Term term =
        seen.count ? twins->cases.at[seen.first].term : term_constant(twins->graph, width, 0);
    for (uint32_t i = seen.first + 1; i < seen.first + seen.count; i++)
        term = term_select(twins->graph, bdd_term(twins->bdds, twins->cases.at[i].guard),
                           twins->cases.at[i].term, term);
    if (twins->is_noting_gaps)
        twin_note_gap(twins, seen, care, term);
    twins->cases.count = first;
    return term;
}

bool cases_agree(Twins *twins, Cases a, Cases b, Bdd care) {
    const LaneCase *all = twins->cases.at;
    for (uint32_t i = a.first; i < a.first + a.count; i++) {
        Bdd here = all[i].term ? bdd_and(twins->bdds, all[i].guard, care) : BDD_FALSE;
        for (uint32_t j = b.first; here != BDD_FALSE && j < b.first + b.count; j++)
            if (all[i].term != all[j].term && bdd_and(twins->bdds, here, all[j].guard) != BDD_FALSE)
                return false;
    }
    return true;
}

// Lane masks

static Bdd bit_at(Twins *twins, Term term, int shift, unsigned half);

static Bdd unknown_bit(Twins *twins, Term term, int shift, unsigned half) {
    Bdd bit =
        bdd_atom(twins->bdds, twin_unknown(twins, UNKNOWN_BIT,
                                           (uint64_t)(uint32_t)shift << 1 | half, 1, &term, 1));
    bool is_in_place = shift == (term_width(twins->graph, term) == 32 ? -32 * (int)half : 0);
    uint32_t within = GPOINTER_TO_UINT(word_map_get(&twins->confined, 2 * (uint64_t)term + half));
    return within && is_in_place ? bdd_and(twins->bdds, bit, within - 1) : bit;
}

static Bdd find_bit(Twins *twins, Term term, int shift, unsigned half) {
    TermGraph *graph = twins->graph;
    Term a = term_operand(graph, term, 0), b = term_operand(graph, term, 1);
    int low = 32 * (int)half + shift;
    unsigned op = term_op(graph, term);
    uint32_t ballot = GPOINTER_TO_UINT(word_map_get(&twins->ballots, term));
    if (ballot && !shift)
        return ballot - 1;
    if ((uint32_t)(term_node(graph, term)->zeros >> low) == UINT32_MAX)
        return BDD_FALSE;
    if ((uint32_t)(term_node(graph, term)->ones >> low) == UINT32_MAX)
        return BDD_TRUE;
    if (op == OP_EXTRACT)
        return bit_at(twins, a, shift + (int)term_node(graph, term)->imm, half);
    if ((op == OP_ZEXT || op == OP_CONCAT) &&
        low + 32 <= (int)term_width(graph, op == OP_ZEXT ? a : b))
        return bit_at(twins, op == OP_ZEXT ? a : b, shift, half);
    if (op == OP_CONCAT && low >= (int)term_width(graph, b))
        return bit_at(twins, a, shift - (int)term_width(graph, b), half);
    if (op == OP_SELECT) {
        Bdd if_true = bit_at(twins, b, shift, half);
        Bdd if_false = bit_at(twins, term_operand(graph, term, 2), shift, half);
        return bdd_select(twins->bdds, bdd_of_term(twins->bdds, a), if_true, if_false);
    }
    if (op == OP_SEXT && term_width(graph, a) == 1)
        return bdd_of_term(twins->bdds, a);
    if (op != OP_AND && op != OP_OR && op != OP_XOR && op != OP_NOT)
        return unknown_bit(twins, term, shift, half);
    Bdd operands[3] = {bit_at(twins, a, shift, half)};
    operands[1] = b ? bit_at(twins, b, shift, half) : BDD_FALSE;
    return bdd_combine(twins->bdds, op, operands);
}

// The bit whose number is the lane's plus `shift`, for a lane in that half of the wave.
static Bdd bit_at(Twins *twins, Term term, int shift, unsigned half) {
    uint64_t key = (uint64_t)term << 32 | (uint64_t)(uint16_t)shift << 1 | half;
    uint32_t known = GPOINTER_TO_UINT(word_map_get(&twins->bits, key));
    if (!known)
        word_map_set(&twins->bits, key,
                     GUINT_TO_POINTER(known = find_bit(twins, term, shift, half) + 1));
    return known - 1;
}

Bdd twin_lane_in_half(Twins *twins, unsigned half) {
    if (twins->target.program->wave_size == 32)
        return half ? BDD_FALSE : BDD_TRUE;
    Bdd is_high = bdd_atom(twins->bdds, twin_unknown(twins, UNKNOWN_BIT, 0, 1, NULL, 0));
    return half ? is_high : bdd_not(twins->bdds, is_high);
}

Bdd twin_half_bit(Twins *twins, Term mask, unsigned half) {
    return bit_at(twins, mask, term_width(twins->graph, mask) == 32 ? -32 * (int)half : 0, half);
}

Bdd twin_mask_bit(Twins *twins, Term mask) {
    Bdd low = bit_at(twins, mask, 0, 0);
    if (term_width(twins->graph, mask) == 32)
        return low;
    Bdd high = bit_at(twins, mask, 0, 1);
    return bdd_select(twins->bdds, twin_lane_in_half(twins, 1), high, low);
}

// Registers

static const WaveInst *made_by(const Twin *twin, Reg reg, WaveOp op) {
    const WaveInst *inst = twin->registers[reg].inst;
    return inst && inst->op == op ? inst : NULL;
}

static Reg before_resizing(const Twin *twin, Reg reg) {
    const WaveInst *inst = twin->registers[reg].inst;
    return inst && (inst->op == OP_ZEXT ||
                    (inst->op == OP_EXTRACT && !inst->imm && wave_width(twin->program, reg) == 32))
               ? inst->in[0]
               : reg;
}

// The mask of which the instruction takes the lane's own bit, or 0.
static Reg tested_mask(const Twin *twin, const WaveInst *inst) {
    const WaveInst *shift =
        inst->op == OP_EXTRACT && !inst->imm ? made_by(twin, inst->in[0], OP_LSHR) : NULL;
    return shift && wave_width(twin->program, inst->result) == 1 &&
                   wave_width(twin->program, shift->result) == twin->program->wave_size &&
                   made_by(twin, before_resizing(twin, shift->in[1]), OP_LANE_ID)
               ? shift->in[0]
               : 0;
}

// The mask whose first lane the number is, or 0.
static Reg first_of_mask(const Twin *twin, Reg lane) {
    const WaveInst *limited = made_by(twin, lane, OP_AND);
    const WaveRegister *limit = limited ? &twin->program->registers.at[limited->in[1]] : NULL;
    const WaveInst *count =
        limit && limit->constant && limit->value == twin->program->wave_size - 1
            ? made_by(twin, before_resizing(twin, limited->in[0]), OP_TRAILING_ZEROS)
            : NULL;
    return count && wave_width(twin->program, count->result) == twin->program->wave_size
               ? count->in[0]
               : 0;
}

static Term across_lanes(Twin *twin, const WaveInst *inst, unsigned width, Bdd path) {
    Twins *twins = twin->twins;
    if (inst->op == OP_BALLOT) {
        Bdd condition = twin_condition(twin, inst->in[0], path);
        Term mask = twin_unknown(twins, OP_BALLOT, condition, twin->program->wave_size, NULL, 0);
        word_map_set(&twins->ballots, mask, GUINT_TO_POINTER(condition + 1));
        return term_zext(twins->graph, mask, width);
    }
    Term operands[2] = {NO_TERM, inst->in[1] ? twin_share(twin, twin_term(twin, inst->in[1], path))
                                             : NO_TERM};
    // The first lane of a mask that is not empty is one of its lanes.
    Reg mask = first_of_mask(twin, inst->in[1]);
    Term lanes = mask ? twin_term(twin, mask, path) : NO_TERM;
    Bdd bit = mask ? twin_mask_bit(twins, lanes) : BDD_TRUE;
    Bdd launched = bdd_atom(twins->bdds, twin_unknown(twins, OP_LAUNCHED, 0, 1, NULL, 0));
    if (mask &&
        (bdd_implies(twins->bdds, bdd_and(twins->bdds, path, launched), bit) ||
         bdd_and(twins->bdds, path,
                 bdd_of_term(twins->bdds, term_with(twins->graph, OP_EQ, lanes, 0))) == BDD_FALSE))
        path = bdd_and(twins->bdds, path, bit);
    operands[0] = twin_share(twin, twin_term(twin, inst->in[0], path));
    return twin_unknown(twins, inst->op, 0, width, operands, 2);
}

static Term pure_term(Twin *twin, const WaveInst *inst, unsigned width, Bdd guard) {
    Twins *twins = twin->twins;
    Reg mask = tested_mask(twin, inst);
    if (mask)
        return bdd_term(twins->bdds, twin_mask_bit(twins, twin_term(twin, mask, guard)));
    // The second operand is mostly the lane's bit of exec.
    if (inst->op == OP_AND && width == 1) {
        Bdd second = twin_condition(twin, inst->in[1], guard);
        Bdd first = twin_condition(twin, inst->in[0], bdd_and(twins->bdds, guard, second));
        return bdd_term(twins->bdds, bdd_and(twins->bdds, first, second));
    }
    Term operands[3] = {0};
    for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
        operands[i] = twin_term(twin, inst->in[i], guard);
    return inst->op == OP_COPY
               ? operands[0]
               : term_make(twins->graph, inst->op, width, inst->op == OP_SELECT ? 0 : inst->imm,
                           operands[0], operands[1], operands[2]);
}

// Flags make a result some other function of its operands, so the target's can reach only what the
// source's does. The source may drop any, and keeps those that the target has.
static Term with_flags(Twin *twin, uint32_t flags, Term value, Term breaks) {
    Twins *twins = twin->twins;
    unsigned width = term_width(twins->graph, value);
    Term operands[] = {twin_share(twin, value), breaks};
    uint64_t key = (uint64_t)twin_unknown(twins, OP_NAMED, 0, width, operands, 2) << 32;
    if (!twin->is_source)
        word_map_set(&twins->flagged, key | flags, twin);
    uint32_t kept = flags;
    while (kept && !word_map_get(&twins->flagged, key | kept))
        kept = (kept - 1) & flags;
    return kept ? twin_unknown(twins, OP_NAMED, kept, width, operands, 2) : operands[0];
}

static Term find_term(Twin *twin, const WaveInst *inst, unsigned width, Bdd guard) {
    Twins *twins = twin->twins;
    if (wave_ops[inst->op].properties & OP_IS_PURE)
        return pure_term(twin, inst, width, guard);
    if (wave_ops[inst->op].properties & OP_IS_CROSS_LANE)
        return across_lanes(twin, inst, width,
                            twin->blocks[twin->registers[inst->result].block].guard);
    Term operand = inst->in[0] ? twin_term(twin, inst->in[0], guard) : NO_TERM;
    switch (inst->op) {
    case OP_DISPUTED:
        return operand;
    case OP_NAMED:
        return inst->imm ? with_flags(twin, inst->imm, operand, twin_term(twin, inst->in[1], guard))
                         : operand;
    case OP_CHOICE:
    case OP_APPROXIMATE: {
        // Hardware makes the same error each time, but a clock does not give the same time.
        bool is_fixed = inst->op == OP_APPROXIMATE || (inst->imm & 0xff) == CHOICE_TOLERANCE;
        Term shared = twin_share(twin, operand);
        Term chosen = twin_unknown(
            twins, inst->op,
            is_fixed ? inst->imm : (uint64_t)inst->result << 33 | (uint64_t)twin->is_source << 32,
            width, &shared, 1);
        return term_select(twins->graph, twin_term(twin, inst->in[1], guard), chosen, shared);
    }
    case OP_INPUT:
    case OP_LANE_ID:
    case OP_LAUNCHED:
    case OP_OBJECT_BASE:
    case OP_OBJECT_SIZE:
    case OP_OBJECT_AT:
        return twin_unknown(twins, inst->op, inst->imm, width, &operand, operand != NO_TERM);
    default:
        twins->obstacle = "a call";
        return term_constant(twins->graph, width, 0);
    }
}

Term twin_term(Twin *twin, Reg reg, Bdd guard) {
    Twins *twins = twin->twins;
    const WaveRegister *info = &twin->program->registers.at[reg];
    TwinRegister *own = &twin->registers[reg];
    if (info->constant)
        return term_constant(twins->graph, info->width, info->value);
    if (!own->inst) {
        twins->obstacle = "a call";
        return term_constant(twins->graph, info->width, 0);
    }
    if (own->term && (!own->varies || bdd_implies(twins->bdds, guard, own->valid)))
        return own->term;
    uint64_t key = (uint64_t)reg << 32 | guard;
    Term term = GPOINTER_TO_UINT(word_map_get(&twin->terms, key));
    if (term)
        return term;
    // What does not vary is wanted on every path that has it.
    guard = own->varies ? guard : twin->blocks[own->block].guard;
    term = own->is_list ? cases_term(twins, own->cases, guard, &own->chosen, info->width)
                        : find_term(twin, own->inst, info->width, guard);
    if (own->varies)
        word_map_set(&twin->terms, key, GUINT_TO_POINTER(term));
    else
        own->term = term;
    return term;
}

// Those that follow use what it was merged into.
static Term shared_term(Twin *twin, Reg reg, Bdd guard) {
    Term term = twin_share(twin, twin_term(twin, reg, guard));
    TwinRegister *own = &twin->registers[reg];
    if (own->inst && !own->is_list) {
        own->term = term;
        own->valid = guard;
    }
    return term;
}

Bdd twin_condition(Twin *twin, Reg reg, Bdd guard) {
    Term term = twin_term(twin, reg, guard);
    BddTable *bdds = twin->twins->bdds;
    return bdd_of_term(bdds, term_is_logic(bdds->graph, term) && bdd_is_known(bdds, term)
                                 ? term
                                 : shared_term(twin, reg, guard));
}

Cases twin_cases(Twin *twin, Reg reg, Bdd guard) {
    const WaveInst *part = made_by(twin, reg, OP_EXTRACT);
    const WaveInst *pair = part ? made_by(twin, part->in[0], OP_CONCAT) : NULL;
    unsigned width = wave_width(twin->program, reg),
             low = pair ? wave_width(twin->program, pair->in[1]) : 0;
    if (pair && (part->imm ? part->imm == low && wave_width(twin->program, pair->in[0]) == width
                           : low == width))
        return twin_cases(twin, pair->in[!part->imm], guard);
    if (twin->registers[reg].is_list && twin->registers[reg].cases.count <= MOST_CASES)
        return twin->registers[reg].cases;
    Term term = shared_term(twin, reg, guard);
    VEC_PUSH(twin->twins->cases, (LaneCase){BDD_TRUE, term});
    return (Cases){twin->twins->cases.count - 1, 1};
}
