// Induction. Guesses start optimistic: what a loop carries stays as it entered, or else equals the
// first variable of the target that it may; a mask holds only lanes that entered. Each round
// weakens those that the entry or one trip contradicts, and a round that weakens none has proved
// them all.
#include "validator/mir/lockstep.h"

static uint32_t header_of(const LockstepSide *side, uint32_t cycle) {
    return side->program->nest->cycles.at[cycle].header;
}

static unsigned width_of(const Lockstep *lockstep, const LoopGuess *guess) {
    return wave_width((guess->is_source ? &lockstep->source : &lockstep->target)->program,
                      guess->variable);
}

static void add_guesses(LockstepLoop *loop, const LockstepSide *side, uint32_t cycle) {
    VEC_EACH (inst, side->program->blocks.at[header_of(side, cycle)].insts) {
        if (inst->op != OP_COPY || !side->registers[inst->result].is_list)
            continue;
        bool is_split = side->registers[inst->result].is_split;
        for (LaneGroup lanes = 0; lanes < LANE_GROUPS; lanes++)
            if ((lanes != LANES_ALL) == is_split)
                VEC_PUSH(loop->guesses, (LoopGuess){side->is_source, false, inst->in[0],
                                                    inst->result, .lanes = lanes});
    }
}

bool lockstep_loops_begin(Lockstep *lockstep) {
    const CycleNest *source = lockstep->source.program->nest,
                    *target = lockstep->target.program->nest;
    lockstep->loops = g_new0(LockstepLoop, target->cycles.count + 1);
    if (source->cycles.count != target->cycles.count)
        return false;
    for (uint32_t cycle = 0; cycle < target->cycles.count; cycle++) {
        if (source->cycles.at[cycle].irreducible || target->cycles.at[cycle].irreducible ||
            source->cycles.at[cycle].parent != target->cycles.at[cycle].parent)
            return false;
        add_guesses(&lockstep->loops[cycle], &lockstep->target, cycle);
        add_guesses(&lockstep->loops[cycle], &lockstep->source, cycle);
    }
    return true;
}

void lockstep_loops_clear(Lockstep *lockstep) {
    for (uint32_t cycle = 0;
         lockstep->loops && cycle < lockstep->target.program->nest->cycles.count; cycle++)
        VEC_FREE(lockstep->loops[cycle].guesses);
    g_free(lockstep->loops);
}

// The lanes of a group, when those of `active` are in the loop.
static Bdd lanes_of(Lockstep *lockstep, const LockstepLoop *loop, LaneGroup lanes, Bdd active) {
    return lanes == LANES_ALL       ? BDD_TRUE
           : lanes == LANES_ACTIVE  ? bdd_and(lockstep->bdds, loop->entered, active)
           : lanes == LANES_WAITING ? bdd_without(lockstep->bdds, loop->entered, active)
                                    : bdd_not(lockstep->bdds, loop->entered);
}

// Each block names its exec mask first.
static Reg exec_at(const LockstepSide *side, uint32_t block) {
    VEC_EACH (inst, side->program->blocks.at[block].insts)
        if (inst->op == OP_NAMED)
            return inst->in[0];
    return 0;
}

// The lanes that are active as the target's wave arrives at the header.
static Bdd arriving_lanes(Lockstep *lockstep, uint32_t cycle, Edges edges) {
    LockstepSide *target = &lockstep->target;
    uint32_t header = header_of(target, cycle);
    Reg exec = exec_at(target, header);
    const LockstepRegister *own = &target->registers[exec];
    Cases masks = lockstep_arriving_cases(
        target, header, edges, own->is_list && own->block == header ? own->inst->in[0] : exec);
    Bdd lanes = BDD_FALSE;
    for (uint32_t i = masks.first; i < masks.first + masks.count; i++) {
        Bdd bit = lockstep_mask_bit(lockstep, lockstep->cases.at[i].term);
        lanes = bdd_or(lockstep->bdds, lanes,
                       bdd_and(lockstep->bdds, lockstep->cases.at[i].guard, bit));
    }
    return lanes;
}

static unsigned halves_in(const Lockstep *lockstep, const LoopGuess *guess) {
    unsigned width = width_of(lockstep, guess), wave_size = lockstep->target.program->wave_size;
    return guess->lanes == LANES_ALL && (width == 32 || width == wave_size) ? wave_size / 32 : 0;
}

static Term symbol_of(Lockstep *lockstep, uint32_t cycle, const LoopGuess *guess) {
    const LockstepLoop *loop = &lockstep->loops[cycle];
    const LoopGuess *leader = &loop->guesses.at[guess->leader];
    Term symbol = lockstep_unknown(lockstep, UNKNOWN_CARRIED, (uint64_t)cycle << 32 | guess->leader,
                                   width_of(lockstep, guess), NULL, 0);
    for (unsigned half = 0; half < halves_in(lockstep, leader); half++)
        if (!(leader->loose_halves >> half & 1))
            word_map_set(&lockstep->confined, 2 * (uint64_t)symbol + half,
                         GUINT_TO_POINTER(loop->entered + 1));
    return symbol;
}

// Gives the variables of one kind their values at the top of a trip.
static void assume_guesses(LockstepSide *side, uint32_t cycle, bool are_split) {
    Lockstep *lockstep = side->lockstep;
    LockstepLoop *loop = &lockstep->loops[cycle];
    uint32_t header = header_of(side, cycle);
    unsigned groups = are_split ? LANE_GROUPS - 1 : 1;
    for (uint32_t i = 0; i < loop->guesses.count; i++) {
        LoopGuess *guess = &loop->guesses.at[i];
        if (guess->is_source != side->is_source ||
            guess->lanes != (are_split ? LANES_ACTIVE : LANES_ALL))
            continue;
        Cases initial = lockstep_arriving_cases(side, header, EDGES_FORWARD, guess->variable);
        uint32_t first = lockstep->cases.count;
        for (LoopGuess *part = guess; part < guess + groups; part++) {
            Bdd lanes = lanes_of(lockstep, loop, part->lanes, loop->active);
            part->initial = initial;
            if (part->changes)
                cases_add(lockstep, first, lanes, symbol_of(lockstep, cycle, part));
            else
                cases_add_all(lockstep, first, lanes, initial);
        }
        side->registers[guess->copy].cases = cases_end(lockstep, first, side->blocks[header].guard);
    }
}

// The groups of lanes go by the target's exec mask, for both sides.
void lockstep_enter_loop(LockstepSide *side, uint32_t cycle, Memories *memory) {
    Lockstep *lockstep = side->lockstep;
    LockstepLoop *loop = &lockstep->loops[cycle];
    uint32_t header = header_of(side, cycle);
    if (!side->is_source)
        loop->entered = arriving_lanes(lockstep, cycle, EDGES_FORWARD);
    assume_guesses(side, cycle, false);
    if (!side->is_source)
        loop->active = lockstep_mask_bit(
            lockstep, lockstep_term(side, exec_at(side, header), side->blocks[header].guard));
    assume_guesses(side, cycle, true);
    loop->initial[side->is_source] = *memory;
    for (WaveSpace space = 0; space < SPACES; space++)
        if (loop->stores[space])
            memory->of[space] = lockstep_unknown(lockstep, UNKNOWN_MEMORY,
                                                 (uint64_t)(cycle + 1) << 32 | space, 64, NULL, 0);
}

void lockstep_close_loops(LockstepSide *side) {
    for (uint32_t cycle = 0; cycle < side->program->nest->cycles.count; cycle++)
        VEC_EACH (guess, side->lockstep->loops[cycle].guesses)
            if (guess->is_source == side->is_source)
                guess->next = guess->lanes > LANES_ACTIVE
                                  ? guess[-1].next
                                  : lockstep_arriving_cases(side, header_of(side, cycle),
                                                            EDGES_BACK, guess->variable);
}

typedef struct {
    Lockstep *lockstep;
    LockstepLoop *loop;
    Bdd at_entry[LANE_GROUPS], at_repeat[LANE_GROUPS];
} Trip;

static bool follows(const Trip *trip, const LoopGuess *guess, const LoopGuess *leader) {
    return leader->lanes == guess->lanes &&
           width_of(trip->lockstep, leader) == width_of(trip->lockstep, guess) &&
           cases_agree(trip->lockstep, guess->next, leader->next, trip->at_repeat[guess->lanes]) &&
           cases_agree(trip->lockstep, guess->initial, leader->initial,
                       trip->at_entry[guess->lanes]);
}

static bool stays_within(const Trip *trip, Cases masks, unsigned half, Bdd care) {
    Lockstep *lockstep = trip->lockstep;
    for (uint32_t i = masks.first; i < masks.first + masks.count; i++) {
        LaneCase one = lockstep->cases.at[i];
        Bdd bit = one.term ? lockstep_half_bit(lockstep, one.term, half) : BDD_FALSE;
        if (!bdd_implies(lockstep->bdds,
                         bdd_and(lockstep->bdds, bdd_and(lockstep->bdds, care, one.guard), bit),
                         trip->loop->entered))
            return false;
    }
    return true;
}

static bool refine_halves(const Trip *trip, LoopGuess *guess) {
    unsigned before = guess->loose_halves;
    for (unsigned half = 0; half < halves_in(trip->lockstep, guess); half++) {
        Bdd care[2] = {trip->at_entry[LANES_ALL], trip->at_repeat[LANES_ALL]};
        for (unsigned i = 0; i < 2; i++)
            care[i] =
                bdd_and(trip->lockstep->bdds, care[i], lockstep_lane_in_half(trip->lockstep, half));
        if (!(before >> half & 1) && (!stays_within(trip, guess->initial, half, care[0]) ||
                                      !stays_within(trip, guess->next, half, care[1])))
            guess->loose_halves |= 1u << half;
    }
    return guess->loose_halves != before;
}

static bool refine_guess(const Trip *trip, uint32_t index) {
    LoopGuess *all = trip->loop->guesses.at, *guess = &all[index];
    if (!guess->changes &&
        cases_agree(trip->lockstep, guess->next, guess->initial, trip->at_repeat[guess->lanes]))
        return false;
    if (guess->changes && guess->leader == index)
        return refine_halves(trip, guess);
    if (guess->changes && follows(trip, guess, &all[guess->leader]))
        return false;
    uint32_t leader = guess->changes ? guess->leader + 1 : 0;
    while (leader < index && (all[leader].is_source || !all[leader].changes ||
                              all[leader].leader != leader || !follows(trip, guess, &all[leader])))
        leader++;
    guess->changes = true;
    guess->leader = leader;
    if (leader == index)
        refine_halves(trip, guess);
    return true;
}

static bool find_stores(Lockstep *lockstep, uint32_t cycle) {
    LockstepLoop *loop = &lockstep->loops[cycle];
    bool has_changed = false;
    for (int is_source = 0; is_source < 2; is_source++) {
        LockstepSide *side = is_source ? &lockstep->source : &lockstep->target;
        Memories next = lockstep_arriving_memory(side, header_of(side, cycle), EDGES_BACK);
        for (WaveSpace space = 0; space < SPACES; space++)
            if (!loop->stores[space] && next.of[space] != loop->initial[is_source].of[space])
                has_changed = loop->stores[space] = true;
    }
    return has_changed;
}

bool lockstep_refine_guesses(Lockstep *lockstep) {
    LockstepSide *target = &lockstep->target;
    bool has_changed = false;
    for (uint32_t cycle = 0; cycle < target->program->nest->cycles.count; cycle++) {
        Trip trip = {lockstep, .loop = &lockstep->loops[cycle]};
        uint32_t header = header_of(target, cycle);
        Bdd entry = target->blocks[header].guard,
            repeat = lockstep_arrivals(target, header, EDGES_BACK);
        Bdd active = arriving_lanes(lockstep, cycle, EDGES_BACK);
        for (LaneGroup lanes = 0; lanes < LANE_GROUPS; lanes++) {
            trip.at_entry[lanes] =
                bdd_and(lockstep->bdds, entry, lanes_of(lockstep, trip.loop, lanes, BDD_TRUE));
            trip.at_repeat[lanes] =
                bdd_and(lockstep->bdds, repeat, lanes_of(lockstep, trip.loop, lanes, active));
        }
        has_changed |= find_stores(lockstep, cycle);
        for (uint32_t i = 0; i < trip.loop->guesses.count; i++)
            has_changed |= refine_guess(&trip, i);
    }
    return has_changed;
}

const char *lockstep_loops_differ(Lockstep *lockstep) {
    LockstepSide *source = &lockstep->source, *target = &lockstep->target;
    for (uint32_t cycle = 0; cycle < target->program->nest->cycles.count; cycle++)
        for (Edges edges = EDGES_FORWARD; edges <= EDGES_BACK; edges++) {
            uint32_t ours = header_of(source, cycle), theirs = header_of(target, cycle);
            if (lockstep_arrivals(source, ours, edges) != lockstep_arrivals(target, theirs, edges))
                return edges == EDGES_BACK ? "when a loop repeats" : "when a loop is entered";
            Memories before = lockstep_arriving_memory(source, ours, edges);
            Memories after = lockstep_arriving_memory(target, theirs, edges);
            for (WaveSpace space = 0; space < SPACES; space++)
                if (before.of[space] != after.of[space])
                    return edges == EDGES_BACK ? "memory that a loop carries"
                                               : "memory that enters a loop";
        }
    return NULL;
}
