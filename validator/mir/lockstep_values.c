// The terms of registers, for the lanes that are asked about.
#include "validator/mir/lockstep.h"

#include <string.h>

enum { MOST_OPERANDS = 8, MOST_CASES = 32 };

Term lockstep_unknown(Lockstep *lockstep, unsigned kind, uint64_t detail, unsigned width,
                      const Term *operands, unsigned count) {
    uint32_t key[4 + MOST_OPERANDS] = {kind, (uint32_t)detail, detail >> 32, width};
    if (count)
        memcpy(key + 4, operands, count * sizeof *operands);
    g_autoptr(GBytes) bytes = g_bytes_new(key, (4 + count) * sizeof *key);
    Term term = GPOINTER_TO_UINT(g_hash_table_lookup(lockstep->unknowns, bytes));
    if (term)
        return term;
    // A variable, since to the solver equal operands in one lane must say nothing.
    term = term_fresh(lockstep->graph, (Function){.kind = FUNCTION_FRESH, .type.width = width});
    g_hash_table_insert(lockstep->unknowns, g_steal_pointer(&bytes), GUINT_TO_POINTER(term));
    return term;
}

Term lockstep_share(LockstepSide *side, Term term) {
    Matcher *matcher = side->lockstep->matcher;
    if (side->is_source)
        return match_value(matcher, lockstep_make_choices(side->lockstep, term), TERM_FALSE,
                           BDD_TRUE)
            .value;
    if (!term_has_flags(matcher->graph, term, TERM_NAMED))
        match_note(matcher, (TargetValue){term, TERM_FALSE, .guard = BDD_TRUE});
    return term;
}

// Lists of cases

void cases_add(Lockstep *lockstep, uint32_t first, Bdd guard, Term term) {
    if (guard == BDD_FALSE)
        return;
    for (LaneCase *known = lockstep->cases.at + first;
         known < lockstep->cases.at + lockstep->cases.count; known++)
        if (known->term == term) {
            known->guard = bdd_or(lockstep->bdds, known->guard, guard);
            return;
        }
    VEC_PUSH(lockstep->cases, (LaneCase){guard, term});
}

void cases_add_all(Lockstep *lockstep, uint32_t first, Bdd guard, Cases from) {
    for (uint32_t i = from.first; i < from.first + from.count; i++)
        cases_add(lockstep, first, bdd_and(lockstep->bdds, guard, lockstep->cases.at[i].guard),
                  lockstep->cases.at[i].term);
}

static int by_term(const void *a, const void *b) {
    Term left = ((const LaneCase *)a)->term, right = ((const LaneCase *)b)->term;
    return (left > right) - (left < right);
}

// Each guard becomes one that depends only on what it is where `care` holds.
Cases cases_end(Lockstep *lockstep, uint32_t first, Bdd care) {
    uint32_t kept = first;
    for (uint32_t i = first; i < lockstep->cases.count; i++) {
        LaneCase one = lockstep->cases.at[i];
        one.guard = bdd_and(lockstep->bdds, one.guard, care);
        if (one.guard != BDD_FALSE)
            lockstep->cases.at[kept++] =
                (LaneCase){bdd_restrict(lockstep->bdds, one.guard, care), one.term};
    }
    lockstep->cases.count = kept;
    if (kept > first)
        qsort(lockstep->cases.at + first, kept - first, sizeof(LaneCase), by_term);
    return (Cases){first, kept - first};
}

Term cases_term(Lockstep *lockstep, Cases cases, Bdd care, Term *chosen, unsigned width) {
    uint32_t first = lockstep->cases.count;
    cases_add_all(lockstep, first, BDD_TRUE, cases);
    Cases seen = cases_end(lockstep, first, care);
    if (seen.count && !lockstep->cases.at[first].term) {
        lockstep->has_gaps = true;
        if (!*chosen && lockstep->filling == FILL_FROM_REGISTER &&
            (*chosen = lockstep_take_gap(lockstep, seen, care, width))) {
            lockstep->cases.count = first;
            return *chosen;
        }
        if (!*chosen)
            *chosen = seen.count > 1 && lockstep->filling == FILL_FROM_LANES
                          ? lockstep->cases.at[first + 1].term
                          : lockstep_open_choice(lockstep, width);
        uint32_t again = lockstep->cases.count;
        for (uint32_t i = first; i < again; i++)
            cases_add(lockstep, again, lockstep->cases.at[i].guard,
                      i == first ? *chosen : lockstep->cases.at[i].term);
        seen = cases_end(lockstep, again, care);
    }
    Term term =
        seen.count ? lockstep->cases.at[seen.first].term : term_constant(lockstep->graph, width, 0);
    for (uint32_t i = seen.first + 1; i < seen.first + seen.count; i++)
        term = term_select(lockstep->graph, bdd_term(lockstep->bdds, lockstep->cases.at[i].guard),
                           lockstep->cases.at[i].term, term);
    if (lockstep->is_noting_gaps)
        lockstep_note_gap(lockstep, seen, care, term);
    lockstep->cases.count = first;
    return term;
}

bool cases_agree(Lockstep *lockstep, Cases a, Cases b, Bdd care) {
    const LaneCase *all = lockstep->cases.at;
    for (uint32_t i = a.first; i < a.first + a.count; i++) {
        Bdd here = all[i].term ? bdd_and(lockstep->bdds, all[i].guard, care) : BDD_FALSE;
        for (uint32_t j = b.first; here != BDD_FALSE && j < b.first + b.count; j++)
            if (all[i].term != all[j].term &&
                bdd_and(lockstep->bdds, here, all[j].guard) != BDD_FALSE)
                return false;
    }
    return true;
}

// Lane masks

static Bdd bit_at(Lockstep *lockstep, Term term, int shift, unsigned half);

static Bdd unknown_bit(Lockstep *lockstep, Term term, int shift, unsigned half) {
    Bdd bit = bdd_atom(lockstep->bdds,
                       lockstep_unknown(lockstep, UNKNOWN_BIT,
                                        (uint64_t)(uint32_t)shift << 1 | half, 1, &term, 1));
    bool is_in_place = shift == (term_width(lockstep->graph, term) == 32 ? -32 * (int)half : 0);
    uint32_t within =
        GPOINTER_TO_UINT(word_map_get(&lockstep->confined, 2 * (uint64_t)term + half));
    return within && is_in_place ? bdd_and(lockstep->bdds, bit, within - 1) : bit;
}

static Bdd find_bit(Lockstep *lockstep, Term term, int shift, unsigned half) {
    TermGraph *graph = lockstep->graph;
    Term a = term_operand(graph, term, 0), b = term_operand(graph, term, 1);
    int low = 32 * (int)half + shift;
    unsigned op = term_op(graph, term);
    uint32_t ballot = GPOINTER_TO_UINT(word_map_get(&lockstep->ballots, term));
    if (ballot && !shift)
        return ballot - 1;
    if ((uint32_t)(term_node(graph, term)->zeros >> low) == UINT32_MAX)
        return BDD_FALSE;
    if ((uint32_t)(term_node(graph, term)->ones >> low) == UINT32_MAX)
        return BDD_TRUE;
    if (op == OP_EXTRACT)
        return bit_at(lockstep, a, shift + (int)term_node(graph, term)->imm, half);
    if ((op == OP_ZEXT || op == OP_CONCAT) &&
        low + 32 <= (int)term_width(graph, op == OP_ZEXT ? a : b))
        return bit_at(lockstep, op == OP_ZEXT ? a : b, shift, half);
    if (op == OP_CONCAT && low >= (int)term_width(graph, b))
        return bit_at(lockstep, a, shift - (int)term_width(graph, b), half);
    if (op == OP_SELECT) {
        Bdd if_true = bit_at(lockstep, b, shift, half);
        Bdd if_false = bit_at(lockstep, term_operand(graph, term, 2), shift, half);
        return bdd_select(lockstep->bdds, bdd_of_term(lockstep->bdds, a), if_true, if_false);
    }
    if (op == OP_SEXT && term_width(graph, a) == 1)
        return bdd_of_term(lockstep->bdds, a);
    if (op != OP_AND && op != OP_OR && op != OP_XOR && op != OP_NOT)
        return unknown_bit(lockstep, term, shift, half);
    Bdd operands[3] = {bit_at(lockstep, a, shift, half)};
    operands[1] = b ? bit_at(lockstep, b, shift, half) : BDD_FALSE;
    return bdd_combine(lockstep->bdds, op, operands);
}

// The bit whose number is the lane's plus `shift`, for a lane in that half of the wave.
static Bdd bit_at(Lockstep *lockstep, Term term, int shift, unsigned half) {
    uint64_t key = (uint64_t)term << 32 | (uint64_t)(uint16_t)shift << 1 | half;
    uint32_t known = GPOINTER_TO_UINT(word_map_get(&lockstep->bits, key));
    if (!known)
        word_map_set(&lockstep->bits, key,
                     GUINT_TO_POINTER(known = find_bit(lockstep, term, shift, half) + 1));
    return known - 1;
}

Bdd lockstep_lane_in_half(Lockstep *lockstep, unsigned half) {
    if (lockstep->target.program->wave_size == 32)
        return half ? BDD_FALSE : BDD_TRUE;
    Bdd is_high = bdd_atom(lockstep->bdds, lockstep_unknown(lockstep, UNKNOWN_BIT, 0, 1, NULL, 0));
    return half ? is_high : bdd_not(lockstep->bdds, is_high);
}

Bdd lockstep_half_bit(Lockstep *lockstep, Term mask, unsigned half) {
    return bit_at(lockstep, mask, term_width(lockstep->graph, mask) == 32 ? -32 * (int)half : 0,
                  half);
}

Bdd lockstep_mask_bit(Lockstep *lockstep, Term mask) {
    Bdd low = bit_at(lockstep, mask, 0, 0);
    if (term_width(lockstep->graph, mask) == 32)
        return low;
    Bdd high = bit_at(lockstep, mask, 0, 1);
    return bdd_select(lockstep->bdds, lockstep_lane_in_half(lockstep, 1), high, low);
}

// Registers

static const WaveInst *made_by(const LockstepSide *side, Reg reg, WaveOp op) {
    const WaveInst *inst = side->registers[reg].inst;
    return inst && inst->op == op ? inst : NULL;
}

static Reg before_resizing(const LockstepSide *side, Reg reg) {
    const WaveInst *inst = side->registers[reg].inst;
    return inst && (inst->op == OP_ZEXT ||
                    (inst->op == OP_EXTRACT && !inst->imm && wave_width(side->program, reg) == 32))
               ? inst->in[0]
               : reg;
}

// The mask of which the instruction takes the lane's own bit, or 0.
static Reg tested_mask(const LockstepSide *side, const WaveInst *inst) {
    const WaveInst *shift =
        inst->op == OP_EXTRACT && !inst->imm ? made_by(side, inst->in[0], OP_LSHR) : NULL;
    return shift && wave_width(side->program, inst->result) == 1 &&
                   wave_width(side->program, shift->result) == side->program->wave_size &&
                   made_by(side, before_resizing(side, shift->in[1]), OP_LANE_ID)
               ? shift->in[0]
               : 0;
}

// The mask whose first lane the number is, or 0.
static Reg first_of_mask(const LockstepSide *side, Reg lane) {
    const WaveInst *limited = made_by(side, lane, OP_AND);
    const WaveRegister *limit = limited ? &side->program->registers.at[limited->in[1]] : NULL;
    const WaveInst *count =
        limit && limit->constant && limit->value == side->program->wave_size - 1
            ? made_by(side, before_resizing(side, limited->in[0]), OP_TRAILING_ZEROS)
            : NULL;
    return count && wave_width(side->program, count->result) == side->program->wave_size
               ? count->in[0]
               : 0;
}

static Term across_lanes(LockstepSide *side, const WaveInst *inst, unsigned width, Bdd path) {
    Lockstep *lockstep = side->lockstep;
    if (inst->op == OP_BALLOT) {
        Bdd condition = lockstep_condition(side, inst->in[0], path);
        Term mask =
            lockstep_unknown(lockstep, OP_BALLOT, condition, side->program->wave_size, NULL, 0);
        word_map_set(&lockstep->ballots, mask, GUINT_TO_POINTER(condition + 1));
        return term_zext(lockstep->graph, mask, width);
    }
    Term operands[2] = {NO_TERM, inst->in[1]
                                     ? lockstep_share(side, lockstep_term(side, inst->in[1], path))
                                     : NO_TERM};
    // The first lane of a mask that is not empty is one of its lanes.
    Reg mask = first_of_mask(side, inst->in[1]);
    Term lanes = mask ? lockstep_term(side, mask, path) : NO_TERM;
    Bdd bit = mask ? lockstep_mask_bit(lockstep, lanes) : BDD_TRUE;
    Bdd launched = bdd_atom(lockstep->bdds, lockstep_unknown(lockstep, OP_LAUNCHED, 0, 1, NULL, 0));
    if (mask && (bdd_implies(lockstep->bdds, bdd_and(lockstep->bdds, path, launched), bit) ||
                 bdd_and(lockstep->bdds, path,
                         bdd_of_term(lockstep->bdds,
                                     term_with(lockstep->graph, OP_EQ, lanes, 0))) == BDD_FALSE))
        path = bdd_and(lockstep->bdds, path, bit);
    operands[0] = lockstep_share(side, lockstep_term(side, inst->in[0], path));
    return lockstep_unknown(lockstep, inst->op, 0, width, operands, 2);
}

static Term pure_term(LockstepSide *side, const WaveInst *inst, unsigned width, Bdd guard) {
    Lockstep *lockstep = side->lockstep;
    Reg mask = tested_mask(side, inst);
    if (mask)
        return bdd_term(lockstep->bdds,
                        lockstep_mask_bit(lockstep, lockstep_term(side, mask, guard)));
    // The second operand is mostly the lane's bit of exec.
    if (inst->op == OP_AND && width == 1) {
        Bdd second = lockstep_condition(side, inst->in[1], guard);
        Bdd first = lockstep_condition(side, inst->in[0], bdd_and(lockstep->bdds, guard, second));
        return bdd_term(lockstep->bdds, bdd_and(lockstep->bdds, first, second));
    }
    Term operands[3] = {0};
    for (unsigned i = 0; i < wave_ops[inst->op].operands; i++)
        operands[i] = lockstep_term(side, inst->in[i], guard);
    return inst->op == OP_COPY
               ? operands[0]
               : term_make(lockstep->graph, inst->op, width, inst->op == OP_SELECT ? 0 : inst->imm,
                           operands[0], operands[1], operands[2]);
}

// Flags make a result some other function of its operands, so the target's can reach only what the
// source's does. The source may drop any, and keeps those that the target has.
static Term with_flags(LockstepSide *side, uint32_t flags, Term value, Term breaks) {
    Lockstep *lockstep = side->lockstep;
    unsigned width = term_width(lockstep->graph, value);
    Term operands[] = {lockstep_share(side, value), breaks};
    uint64_t key = (uint64_t)lockstep_unknown(lockstep, OP_NAMED, 0, width, operands, 2) << 32;
    if (!side->is_source)
        word_map_set(&lockstep->flagged, key | flags, side);
    uint32_t kept = flags;
    while (kept && !word_map_get(&lockstep->flagged, key | kept))
        kept = (kept - 1) & flags;
    return kept ? lockstep_unknown(lockstep, OP_NAMED, kept, width, operands, 2) : operands[0];
}

static Term find_term(LockstepSide *side, const WaveInst *inst, unsigned width, Bdd guard) {
    Lockstep *lockstep = side->lockstep;
    if (wave_ops[inst->op].properties & OP_IS_PURE)
        return pure_term(side, inst, width, guard);
    if (wave_ops[inst->op].properties & OP_IS_CROSS_LANE)
        return across_lanes(side, inst, width,
                            side->blocks[side->registers[inst->result].block].guard);
    Term operand = inst->in[0] ? lockstep_term(side, inst->in[0], guard) : NO_TERM;
    switch (inst->op) {
    case OP_DISPUTED:
        return operand;
    case OP_NAMED:
        return inst->imm
                   ? with_flags(side, inst->imm, operand, lockstep_term(side, inst->in[1], guard))
                   : operand;
    case OP_CHOICE:
    case OP_APPROXIMATE: {
        // Hardware makes the same error each time, but a clock does not give the same time.
        bool is_fixed = inst->op == OP_APPROXIMATE || (inst->imm & 0xff) == CHOICE_TOLERANCE;
        Term shared = lockstep_share(side, operand);
        Term chosen = lockstep_unknown(
            lockstep, inst->op,
            is_fixed ? inst->imm : (uint64_t)inst->result << 33 | (uint64_t)side->is_source << 32,
            width, &shared, 1);
        return term_select(lockstep->graph, lockstep_term(side, inst->in[1], guard), chosen,
                           shared);
    }
    case OP_INPUT:
    case OP_LANE_ID:
    case OP_LAUNCHED:
    case OP_OBJECT_BASE:
    case OP_OBJECT_SIZE:
    case OP_OBJECT_AT:
        return lockstep_unknown(lockstep, inst->op, inst->imm, width, &operand, operand != NO_TERM);
    default:
        lockstep->obstacle = "a call";
        return term_constant(lockstep->graph, width, 0);
    }
}

Term lockstep_term(LockstepSide *side, Reg reg, Bdd guard) {
    Lockstep *lockstep = side->lockstep;
    const WaveRegister *info = &side->program->registers.at[reg];
    LockstepRegister *own = &side->registers[reg];
    if (info->constant)
        return term_constant(lockstep->graph, info->width, info->value);
    if (!own->inst) {
        lockstep->obstacle = "a call";
        return term_constant(lockstep->graph, info->width, 0);
    }
    if (own->term && (!own->varies || bdd_implies(lockstep->bdds, guard, own->valid)))
        return own->term;
    uint64_t key = (uint64_t)reg << 32 | guard;
    Term term = GPOINTER_TO_UINT(word_map_get(&side->terms, key));
    if (term)
        return term;
    // What does not vary is wanted on every path that has it.
    guard = own->varies ? guard : side->blocks[own->block].guard;
    term = own->is_list ? cases_term(lockstep, own->cases, guard, &own->chosen, info->width)
                        : find_term(side, own->inst, info->width, guard);
    if (own->varies)
        word_map_set(&side->terms, key, GUINT_TO_POINTER(term));
    else
        own->term = term;
    return term;
}

// Those that follow use what it was merged into.
static Term shared_term(LockstepSide *side, Reg reg, Bdd guard) {
    Term term = lockstep_share(side, lockstep_term(side, reg, guard));
    LockstepRegister *own = &side->registers[reg];
    if (own->inst && !own->is_list) {
        own->term = term;
        own->valid = guard;
    }
    return term;
}

Bdd lockstep_condition(LockstepSide *side, Reg reg, Bdd guard) {
    Term term = lockstep_term(side, reg, guard);
    BddTable *bdds = side->lockstep->bdds;
    return bdd_of_term(bdds, term_is_logic(bdds->graph, term) && bdd_is_known(bdds, term)
                                 ? term
                                 : shared_term(side, reg, guard));
}

Cases lockstep_cases(LockstepSide *side, Reg reg, Bdd guard) {
    const WaveInst *part = made_by(side, reg, OP_EXTRACT);
    const WaveInst *pair = part ? made_by(side, part->in[0], OP_CONCAT) : NULL;
    unsigned width = wave_width(side->program, reg),
             low = pair ? wave_width(side->program, pair->in[1]) : 0;
    if (pair && (part->imm ? part->imm == low && wave_width(side->program, pair->in[0]) == width
                           : low == width))
        return lockstep_cases(side, pair->in[!part->imm], guard);
    if (side->registers[reg].is_list && side->registers[reg].cases.count <= MOST_CASES)
        return side->registers[reg].cases;
    Term term = shared_term(side, reg, guard);
    VEC_PUSH(side->lockstep->cases, (LaneCase){BDD_TRUE, term});
    return (Cases){side->lockstep->cases.count - 1, 1};
}
