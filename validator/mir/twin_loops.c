// Induction. Guesses start optimistic: what a loop carries stays as it entered, or else equals the
// first variable of the target that it may; a mask holds only lanes that entered. Each round
// weakens those that the entry or one trip contradicts, and a round that weakens none has proved
// them all.
#include "validator/mir/twin.h"

static uint32_t header_of(const Twin *twin, uint32_t cycle) {
    return twin->program->nest->cycles.at[cycle].header;
}

static unsigned width_of(const Twins *twins, const LoopGuess *guess) {
    return wave_width((guess->is_source ? &twins->source : &twins->target)->program,
                      guess->variable);
}

static void add_guesses(TwinLoop *loop, const Twin *twin, uint32_t cycle) {
    VEC_EACH (inst, twin->program->blocks.at[header_of(twin, cycle)].insts) {
        if (inst->op != OP_COPY || !twin->registers[inst->result].is_list)
            continue;
        bool is_split = twin->registers[inst->result].is_split;
        for (LaneGroup lanes = 0; lanes < LANE_GROUPS; lanes++)
            if ((lanes != LANES_ALL) == is_split)
                VEC_PUSH(loop->guesses, (LoopGuess){twin->is_source, false, inst->in[0],
                                                    inst->result, .lanes = lanes});
    }
}

bool twin_loops_begin(Twins *twins) {
    const CycleNest *source = twins->source.program->nest, *target = twins->target.program->nest;
    twins->loops = g_new0(TwinLoop, target->cycles.count + 1);
    if (source->cycles.count != target->cycles.count)
        return false;
    for (uint32_t cycle = 0; cycle < target->cycles.count; cycle++) {
        if (source->cycles.at[cycle].irreducible || target->cycles.at[cycle].irreducible ||
            source->cycles.at[cycle].parent != target->cycles.at[cycle].parent)
            return false;
        add_guesses(&twins->loops[cycle], &twins->target, cycle);
        add_guesses(&twins->loops[cycle], &twins->source, cycle);
    }
    return true;
}

void twin_loops_clear(Twins *twins) {
    for (uint32_t cycle = 0; twins->loops && cycle < twins->target.program->nest->cycles.count;
         cycle++)
        VEC_FREE(twins->loops[cycle].guesses);
    g_free(twins->loops);
}

// The lanes of a group, when those of `active` are in the loop.
static Bdd lanes_of(Twins *twins, const TwinLoop *loop, LaneGroup lanes, Bdd active) {
    return lanes == LANES_ALL       ? BDD_TRUE
           : lanes == LANES_ACTIVE  ? bdd_and(twins->bdds, loop->entered, active)
           : lanes == LANES_WAITING ? bdd_without(twins->bdds, loop->entered, active)
                                    : bdd_not(twins->bdds, loop->entered);
}

// Each block names its exec mask first.
static Reg exec_at(const Twin *twin, uint32_t block) {
    VEC_EACH (inst, twin->program->blocks.at[block].insts)
        if (inst->op == OP_NAMED)
            return inst->in[0];
    return 0;
}

// The lanes that are active as the target's wave arrives at the header.
static Bdd arriving_lanes(Twins *twins, uint32_t cycle, Edges edges) {
    Twin *target = &twins->target;
    uint32_t header = header_of(target, cycle);
    Reg exec = exec_at(target, header);
    const TwinRegister *own = &target->registers[exec];
    Cases masks = twin_arriving_cases(
        target, header, edges, own->is_list && own->block == header ? own->inst->in[0] : exec);
    Bdd lanes = BDD_FALSE;
    for (uint32_t i = masks.first; i < masks.first + masks.count; i++) {
        Bdd bit = twin_mask_bit(twins, twins->cases.at[i].term);
        lanes = bdd_or(twins->bdds, lanes, bdd_and(twins->bdds, twins->cases.at[i].guard, bit));
    }
    return lanes;
}

static unsigned halves_in(const Twins *twins, const LoopGuess *guess) {
    unsigned width = width_of(twins, guess), wave_size = twins->target.program->wave_size;
    return guess->lanes == LANES_ALL && (width == 32 || width == wave_size) ? wave_size / 32 : 0;
}

static Term symbol_of(Twins *twins, uint32_t cycle, const LoopGuess *guess) {
    const TwinLoop *loop = &twins->loops[cycle];
    const LoopGuess *leader = &loop->guesses.at[guess->leader];
    Term symbol = twin_unknown(twins, UNKNOWN_CARRIED, (uint64_t)cycle << 32 | guess->leader,
                               width_of(twins, guess), NULL, 0);
    for (unsigned half = 0; half < halves_in(twins, leader); half++)
        if (!(leader->loose_halves >> half & 1))
            word_map_set(&twins->confined, 2 * (uint64_t)symbol + half,
                         GUINT_TO_POINTER(loop->entered + 1));
    return symbol;
}

// Gives the variables of one kind their values at the top of a trip.
static void assume_guesses(Twin *twin, uint32_t cycle, bool are_split) {
    Twins *twins = twin->twins;
    TwinLoop *loop = &twins->loops[cycle];
    uint32_t header = header_of(twin, cycle);
    unsigned groups = are_split ? LANE_GROUPS - 1 : 1;
    for (uint32_t i = 0; i < loop->guesses.count; i++) {
        LoopGuess *guess = &loop->guesses.at[i];
        if (guess->is_source != twin->is_source ||
            guess->lanes != (are_split ? LANES_ACTIVE : LANES_ALL))
            continue;
        Cases initial = twin_arriving_cases(twin, header, EDGES_FORWARD, guess->variable);
        uint32_t first = twins->cases.count;
        for (LoopGuess *part = guess; part < guess + groups; part++) {
            Bdd lanes = lanes_of(twins, loop, part->lanes, loop->active);
            part->initial = initial;
            if (part->changes)
                cases_add(twins, first, lanes, symbol_of(twins, cycle, part));
            else
                cases_add_all(twins, first, lanes, initial);
        }
        twin->registers[guess->copy].cases = cases_end(twins, first, twin->blocks[header].guard);
    }
}

// The groups of lanes go by the target's exec mask, for both sides.
void twin_enter_loop(Twin *twin, uint32_t cycle, Memories *memory) {
    Twins *twins = twin->twins;
    TwinLoop *loop = &twins->loops[cycle];
    uint32_t header = header_of(twin, cycle);
    if (!twin->is_source)
        loop->entered = arriving_lanes(twins, cycle, EDGES_FORWARD);
    assume_guesses(twin, cycle, false);
    if (!twin->is_source)
        loop->active = twin_mask_bit(
            twins, twin_term(twin, exec_at(twin, header), twin->blocks[header].guard));
    assume_guesses(twin, cycle, true);
    loop->initial[twin->is_source] = *memory;
    for (WaveSpace space = 0; space < SPACES; space++)
        if (loop->stores[space])
            memory->of[space] = twin_unknown(twins, UNKNOWN_MEMORY,
                                             (uint64_t)(cycle + 1) << 32 | space, 64, NULL, 0);
}

void twin_close_loops(Twin *twin) {
    for (uint32_t cycle = 0; cycle < twin->program->nest->cycles.count; cycle++)
        VEC_EACH (guess, twin->twins->loops[cycle].guesses)
            if (guess->is_source == twin->is_source)
                guess->next = guess->lanes > LANES_ACTIVE
                                  ? guess[-1].next
                                  : twin_arriving_cases(twin, header_of(twin, cycle), EDGES_BACK,
                                                        guess->variable);
}

typedef struct {
    Twins *twins;
    TwinLoop *loop;
    Bdd at_entry[LANE_GROUPS], at_repeat[LANE_GROUPS];
} Trip;

static bool follows(const Trip *trip, const LoopGuess *guess, const LoopGuess *leader) {
    return leader->lanes == guess->lanes &&
           width_of(trip->twins, leader) == width_of(trip->twins, guess) &&
           cases_agree(trip->twins, guess->next, leader->next, trip->at_repeat[guess->lanes]) &&
           cases_agree(trip->twins, guess->initial, leader->initial, trip->at_entry[guess->lanes]);
}

static bool stays_within(const Trip *trip, Cases masks, unsigned half, Bdd care) {
    Twins *twins = trip->twins;
    for (uint32_t i = masks.first; i < masks.first + masks.count; i++) {
        LaneCase one = twins->cases.at[i];
        Bdd bit = one.term ? twin_half_bit(twins, one.term, half) : BDD_FALSE;
        if (!bdd_implies(twins->bdds,
                         bdd_and(twins->bdds, bdd_and(twins->bdds, care, one.guard), bit),
                         trip->loop->entered))
            return false;
    }
    return true;
}

static bool refine_halves(const Trip *trip, LoopGuess *guess) {
    unsigned before = guess->loose_halves;
    for (unsigned half = 0; half < halves_in(trip->twins, guess); half++) {
        Bdd care[2] = {trip->at_entry[LANES_ALL], trip->at_repeat[LANES_ALL]};
        for (unsigned i = 0; i < 2; i++)
            care[i] = bdd_and(trip->twins->bdds, care[i], twin_lane_in_half(trip->twins, half));
        if (!(before >> half & 1) && (!stays_within(trip, guess->initial, half, care[0]) ||
                                      !stays_within(trip, guess->next, half, care[1])))
            guess->loose_halves |= 1u << half;
    }
    return guess->loose_halves != before;
}

static bool refine_guess(const Trip *trip, uint32_t index) {
    LoopGuess *all = trip->loop->guesses.at, *guess = &all[index];
    if (!guess->changes &&
        cases_agree(trip->twins, guess->next, guess->initial, trip->at_repeat[guess->lanes]))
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

static bool find_stores(Twins *twins, uint32_t cycle) {
    TwinLoop *loop = &twins->loops[cycle];
    bool has_changed = false;
    for (int is_source = 0; is_source < 2; is_source++) {
        Twin *twin = is_source ? &twins->source : &twins->target;
        Memories next = twin_arriving_memory(twin, header_of(twin, cycle), EDGES_BACK);
        for (WaveSpace space = 0; space < SPACES; space++)
            if (!loop->stores[space] && next.of[space] != loop->initial[is_source].of[space])
                has_changed = loop->stores[space] = true;
    }
    return has_changed;
}

bool twin_refine_guesses(Twins *twins) {
    Twin *target = &twins->target;
    bool has_changed = false;
    for (uint32_t cycle = 0; cycle < target->program->nest->cycles.count; cycle++) {
        Trip trip = {twins, .loop = &twins->loops[cycle]};
        uint32_t header = header_of(target, cycle);
        Bdd entry = target->blocks[header].guard,
            repeat = twin_arrivals(target, header, EDGES_BACK);
        Bdd active = arriving_lanes(twins, cycle, EDGES_BACK);
        for (LaneGroup lanes = 0; lanes < LANE_GROUPS; lanes++) {
            trip.at_entry[lanes] =
                bdd_and(twins->bdds, entry, lanes_of(twins, trip.loop, lanes, BDD_TRUE));
            trip.at_repeat[lanes] =
                bdd_and(twins->bdds, repeat, lanes_of(twins, trip.loop, lanes, active));
        }
        has_changed |= find_stores(twins, cycle);
        for (uint32_t i = 0; i < trip.loop->guesses.count; i++)
            has_changed |= refine_guess(&trip, i);
    }
    return has_changed;
}

const char *twin_loops_differ(Twins *twins) {
    Twin *source = &twins->source, *target = &twins->target;
    for (uint32_t cycle = 0; cycle < target->program->nest->cycles.count; cycle++)
        for (Edges edges = EDGES_FORWARD; edges <= EDGES_BACK; edges++) {
            uint32_t ours = header_of(source, cycle), theirs = header_of(target, cycle);
            if (twin_arrivals(source, ours, edges) != twin_arrivals(target, theirs, edges))
                return edges == EDGES_BACK ? "when a loop repeats" : "when a loop is entered";
            Memories before = twin_arriving_memory(source, ours, edges);
            Memories after = twin_arriving_memory(target, theirs, edges);
            for (WaveSpace space = 0; space < SPACES; space++)
                if (before.of[space] != after.of[space])
                    return edges == EDGES_BACK ? "memory that a loop carries"
                                               : "memory that enters a loop";
        }
    return NULL;
}
