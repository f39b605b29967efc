// One arbitrary trip of a loop, for induction. What the loop changes becomes symbols at its header,
// shared by the two sides where they are guessed to agree; prove/induction.c checks the guesses.
#include "core/support/rng.h"
#include "validator/encode/walk.h"

Guess *encoder_guess(Encoder *encoder, bool of_source, uint32_t cycle, Reg reg) {
    void *key = GSIZE_TO_POINTER((uint64_t)reg << 32 | cycle << 1 | of_source);
    Guess *guess = g_hash_table_lookup(encoder->guesses, key);
    if (!guess)
        g_hash_table_insert(encoder->guesses, key, guess = g_new0(Guess, 1));
    return guess;
}

static bool same_store(const LoopStore *a, const LoopStore *b) {
    return a->object == b->object && a->address == b->address &&
           a->access.bytes == b->access.bytes && a->access.alias_class == b->access.alias_class &&
           a->access.space == b->access.space && a->access.any_space == b->access.any_space;
}

bool loop_writes_add(LoopWrites *writes, LoopStore store) {
    VEC_EACH (known, writes->stores)
        if (same_store(known, &store))
            return false;
    VEC_PUSH(writes->stores, store);
    return true;
}

void note_loop_store(Walk *walk, LoopStore store) {
    if (walk->is_probing)
        return;
    VEC_EACH (index, walk->open_loops) {
        EncodedLoop *loop = &walk->out->loops.at[*index];
        LoopStore fixed = store;
        if (term_node(walk->graph, store.object)->scope >= loop->partner)
            fixed.object = NO_TERM;
        if (term_node(walk->graph, store.address)->scope >= loop->partner)
            fixed.address = NO_TERM;
        fixed.access.bytes = fixed.address ? fixed.access.bytes : 0;
        loop_writes_add(&loop->writes, fixed);
    }
}

void note_loop_test(Walk *walk, Term written, Term matched) {
    TermGraph *graph = walk->graph;
    if (!walk->open_loops.count || term_width(graph, written) != 1)
        return;
    EncodedLoop *loop = &walk->out->loops.at[VEC_LAST(walk->open_loops)];
    if (term_op(graph, written) == OP_NOT) {
        written = term_operand(graph, written, 0);
        matched = term_not(graph, matched);
    }
    VEC_EACH (test, loop->tests) {
        if (test->matched == written)
            test->matched = matched;
        else if (test->matched == term_not(graph, written))
            test->matched = term_not(graph, matched);
    }
    VEC_PUSH(loop->tests, (LoopTest){written, matched});
}

void note_loop_event(Walk *walk, const WaveCall *call) {
    VEC_EACH (index, walk->open_loops) {
        LoopWrites *writes = &walk->out->loops.at[*index].writes;
        writes->has_event |= call->writes >= REACH_EVERYTHING;
        writes->synchronizes |= call->synchronizes;
    }
}

typedef struct {
    IndexVec variables, regions;
    bool has_events;
} Changes;

static void note_change(const Walk *walk, uint32_t header, const WaveInst *inst, Changes *changes) {
    const WaveProgram *program = walk->program;
    if (inst->op == OP_COPY && program->registers.at[inst->result].variable) {
        if (liveness_at_entry(walk->out->liveness, header, inst->result))
            index_add_once(&changes->variables, inst->result);
    } else if (inst->op == OP_STORE) {
        index_add_once(&changes->regions, program->accesses.at[inst->imm].region);
    } else if (inst->op == OP_FORGET) {
        uint32_t own = region_of_local(program, inst->imm);
        VEC_EACH (region, walk->encoder->regions)
            if (own == *region || (own == ANY_REGION && *region != REGION_CONSTANT))
                index_add_once(&changes->regions, *region);
    } else if (inst->op == OP_CALL && program->calls.at[inst->imm].is_event) {
        changes->has_events = true;
        if (program->calls.at[inst->imm].writes != REACH_NOTHING)
            index_add_once(&changes->regions, REGION_SHARED);
    }
}

static Changes find_changes(const Walk *walk, const Cycle *cycle) {
    Changes changes = {0};
    if (!walk->out->liveness)
        walk->out->liveness = liveness_new(walk->program);
    for (uint32_t at = cycle->first; at < cycle->end; at++) {
        const WaveBlock *block = &walk->program->blocks.at[walk->program->nest->order.at[at]];
        VEC_EACH (inst, block->insts)
            note_change(walk, cycle->header, inst, &changes);
    }
    return changes;
}

// The variable that a register of the header is a copy of.
static Reg copied_variable(const WaveBlock *header, const WaveInst *user, Reg reg) {
    for (const WaveInst *inst = header->insts.at; inst < user; inst++)
        if (inst->result == reg && inst->op == OP_COPY)
            return inst->in[0];
    return reg;
}

static const WaveInst *naming_of(const WaveBlock *header, Reg variable) {
    VEC_EACH (inst, header->insts)
        if (inst->op == OP_NAMED && copied_variable(header, inst, inst->in[0]) == variable)
            return inst;
    return NULL;
}

static Reg poison_of(const Walk *walk, const WaveBlock *header, Reg variable) {
    const WaveInst *naming = naming_of(header, variable);
    Reg poison = naming ? copied_variable(header, naming, naming->in[1]) : 0;
    return walk->program->registers.at[poison].variable ? poison : 0;
}

static WaveType type_of(const Walk *walk, const WaveBlock *header, Reg variable) {
    const WaveInst *naming = naming_of(header, variable);
    WaveType plain = {.width = wave_width(walk->program, variable)};
    WaveType type = naming ? walk->program->origins.at[naming->origin].type : plain;
    return type.width == plain.width ? type : plain;
}

static Term extended(Walk *walk, const Guess *guess, Term narrow, Reg reg) {
    return !guess->narrow_width
               ? narrow
               : term_make(walk->graph, guess->is_signed ? OP_SEXT : OP_ZEXT,
                           wave_width(walk->program, reg), 0, narrow, NO_TERM, NO_TERM);
}

static TermScalar read_carried(Walk *walk, const EncodedLoop *loop, HeaderPhi *phi, bool is_next) {
    const Guess *guess = encoder_guess(walk->encoder, walk->is_source, loop->cycle, phi->reg);
    Term whole = read_term(walk, walk->lanes, phi->reg);
    TermScalar scalar = {
        guess->narrow_width ? term_extract(walk->graph, whole, 0, guess->narrow_width) : whole,
        .poison = phi->poison_reg ? read_term(walk, walk->lanes, phi->poison_reg) : TERM_FALSE};
    phi->overflows[is_next] =
        term_and(walk->graph, term_not(walk->graph, scalar.poison),
                 term_not(walk->graph, term_eq(walk->graph, whole,
                                               extended(walk, guess, scalar.value, phi->reg))));
    return scalar;
}

// The first trip is always within it, so the bound says nothing about what comes before the loop.
static Term breaks_bound(TermGraph *graph, Bound bound, const HeaderPhi *phi, Term value) {
    unsigned width = term_width(graph, value), tested = term_width(graph, bound.limit);
    Term start = phi->initial.value;
    if (bound.op == OP_EQ) {
        Term end = term_binary(graph, OP_SUB, bound.limit, bound.offset);
        Term low = term_extract(graph, start, 0, tested);
        Term trips = bound.counts_down ? term_binary(graph, OP_SUB, low, end)
                                       : term_binary(graph, OP_SUB, end, low);
        Term done = bound.counts_down ? term_binary(graph, OP_SUB, start, value)
                                      : term_binary(graph, OP_SUB, value, start);
        return term_binary(graph, OP_ULT,
                           term_zext(graph, term_with(graph, OP_SUB, trips, 1), width), done);
    }
    Term operand = term_binary(graph, OP_ADD, term_extract(graph, value, 0, tested), bound.offset);
    Term test = bound.limit_is_first ? term_binary(graph, bound.op, bound.limit, operand)
                                     : term_binary(graph, bound.op, operand, bound.limit);
    return term_and(graph, term_not(graph, term_eq(graph, value, start)),
                    bound.holds ? term_not(graph, test) : test);
}

// The loop may have had another number, or the variable another width, when it was guessed.
static bool is_bound_of(const TermGraph *graph, Bound bound, const EncodedLoop *loop,
                        const HeaderPhi *phi) {
    return phi->symbol && bound.limit && term_node(graph, bound.limit)->scope < loop->partner &&
           term_node(graph, bound.offset)->scope < loop->partner &&
           term_width(graph, bound.limit) <= term_width(graph, phi->symbol);
}

// The bound of a variable with a step is about the trip's number alone.
static Term breaks_bound_unless_poison(TermGraph *graph, Bound bound, const HeaderPhi *phi,
                                       TermScalar scalar) {
    Term excuse = phi->step ? TERM_FALSE : term_or(graph, scalar.poison, phi->initial.poison);
    return term_and(graph, term_not(graph, excuse), breaks_bound(graph, bound, phi, scalar.value));
}

// Where the variable is poison, its symbol takes the value of one that shares it and is not.
static Term leaves_bound(Walk *walk, const EncodedLoop *loop, const HeaderPhi *phi) {
    Bound bound = encoder_guess(walk->encoder, walk->is_source, loop->cycle, phi->reg)->bound;
    Term any = TERM_FALSE;
    if (!is_bound_of(walk->graph, bound, loop, phi))
        return any;
    VEC_EACH (other, loop->values)
        if (other->symbol == phi->symbol)
            any = term_or(walk->graph, any,
                          breaks_bound_unless_poison(walk->graph, bound, phi, other->next));
    return any;
}

// `loop` is the source's, and `owner` that or its partner.
static void assume_bounds(Walk *walk, const EncodedLoop *loop, const EncodedLoop *owner) {
    VEC_EACH (phi, owner->values) {
        Bound bound = encoder_guess(walk->encoder, owner == loop, owner->cycle, phi->reg)->bound;
        if (!is_bound_of(walk->graph, bound, loop, phi) || (owner != loop && !phi->step))
            continue;
        TermScalar now = {phi->symbol, .poison = phi->poison_reg && !phi->step
                                                     ? read_term(walk, walk->lanes, phi->poison_reg)
                                                     : TERM_FALSE};
        Term is_impossible = breaks_bound_unless_poison(walk->graph, bound, phi, now);
        note_condition(walk, &walk->out->excluded,
                       (Guarded){walk->lanes->guard, .condition = is_impossible}, true);
        match_rule_out(walk->encoder->matcher, is_impossible, walk->lanes->guard);
    }
}

static Term loop_symbol(Walk *walk, uint64_t identity, WaveType type, bool is_poison) {
    uint16_t loop = current_loop(walk);
    return term_apply(walk->graph,
                      (Function){.kind = FUNCTION_LOOP,
                                 .type = type,
                                 .key = hash_combine(identity, loop << 1 | is_poison),
                                 .is_rare = is_poison,
                                 .scope = loop},
                      NULL, 0);
}

static uint64_t own_identity(const Walk *walk, Reg reg) {
    return (uint64_t)reg << 1 | walk->is_source;
}

bool carried_agree(Encoder *encoder, TermScalar a, TermScalar b, Bdd guard) {
    Samples *samples = &encoder->matcher->samples;
    if (a.value == b.value)
        return true;
    if (term_width(encoder->graph, a.value) != term_width(encoder->graph, b.value))
        return false;
    LaneMask defined = ~samples_where(samples, a.poison) & ~samples_where(samples, b.poison);
    LaneMask wanted = defined & samples_where(samples, bdd_term(encoder->bdds, guard));
    return defined && !((wanted ? wanted : defined) & ~samples_agree(samples, a.value, b.value));
}

// The target's variable whose symbol this one takes, or NULL.
static const HeaderPhi *find_peer(Walk *walk, const EncodedLoop *loop, const HeaderPhi *phi) {
    Encoder *encoder = walk->encoder;
    if (loop->partner > encoder->target.loops.count)
        return NULL;
    const EncodedLoop *other = &encoder->target.loops.at[loop->partner - 1];
    uint64_t colour = encoder_guess(encoder, walk->is_source, loop->cycle, phi->reg)->colour;
    const HeaderPhi *found = NULL;
    int best = 0;
    VEC_EACH (peer, other->values) {
        if (!peer->symbol || peer->step ||
            encoder_guess(encoder, false, other->cycle, peer->reg)->colour != colour)
            continue;
        // A counter and a sum of floats often both start at zero.
        bool is_alike = peer->is_float == phi->is_float;
        int score = peer->initial.value == phi->initial.value
                        ? 2
                        : walk->is_source &&
                              carried_agree(encoder, peer->initial, phi->initial, loop->entered);
        score = !score ? 0 : is_alike ? score + 2 : score * walk->is_source;
        if (score > best) {
            found = peer;
            best = score;
        }
    }
    return found;
}

static Term own_symbol(Walk *walk, const EncodedLoop *loop, const HeaderPhi *phi,
                       const WaveBlock *header) {
    WaveType type = type_of(walk, header, phi->reg);
    type.width = term_width(walk->graph, phi->initial.value);
    uint64_t identity = own_identity(walk, phi->reg);
    if (!walk->encoder->options.strengthens || type.kind != TYPE_INTEGER || type.width < 8 ||
        !naming_of(header, phi->reg) ||
        !(term_node(walk->graph, phi->initial.value)->zeros & bits_sign(type.width)) ||
        encoder_guess(walk->encoder, walk->is_source, loop->cycle, phi->reg)->turns_negative)
        return loop_symbol(walk, identity, type, false);
    Term magnitude = loop_symbol(walk, identity, (WaveType){.width = type.width - 1}, false);
    return term_zext(walk->graph, magnitude, type.width);
}

static bool is_step_of(const TermGraph *graph, Term step, const EncodedLoop *loop,
                       const HeaderPhi *phi) {
    return step && term_node(graph, step)->scope < loop->partner &&
           term_width(graph, step) == term_width(graph, phi->initial.value);
}

static Term value_on_this_trip(Walk *walk, const HeaderPhi *phi) {
    TermGraph *graph = walk->graph;
    Term trip = loop_symbol(walk, UINT64_MAX - 1, (WaveType){.width = 64}, false);
    trip = term_extract(graph, trip, 0, term_width(graph, phi->step));
    return term_binary(graph, OP_ADD, phi->initial.value,
                       term_binary(graph, OP_MUL, trip, phi->step));
}

static void give_symbol(Walk *walk, EncodedLoop *loop, HeaderPhi *phi, const WaveBlock *header) {
    const Guess *guess = encoder_guess(walk->encoder, walk->is_source, loop->cycle, phi->reg);
    // What has no name starts as fixed: the object of a pointer that steps through one array, say.
    if ((guess->seems_fixed || !naming_of(header, phi->reg)) && !guess->varies)
        return;
    if (is_step_of(walk->graph, guess->step, loop, phi)) {
        phi->step = guess->step;
        phi->symbol = value_on_this_trip(walk, phi);
    } else {
        const HeaderPhi *peer = find_peer(walk, loop, phi);
        phi->symbol = peer ? peer->symbol : own_symbol(walk, loop, phi, header);
    }
    write_term(walk, walk->lanes, phi->reg, extended(walk, guess, phi->symbol, phi->reg));
    phi->stays_defined = walk->encoder->options.strengthens && phi->initial.poison == TERM_FALSE &&
                         !guess->turns_poison;
    if (phi->poison_reg && !phi->stays_defined)
        write_term(walk, walk->lanes, phi->poison_reg,
                   loop_symbol(walk, (uint64_t)phi->symbol << 33, (WaveType){.width = 1}, true));
}

static void cut_variables(Walk *walk, EncodedLoop *loop, const Changes *changes) {
    const WaveProgram *program = walk->program;
    const WaveBlock *header = &program->blocks.at[program->nest->cycles.at[loop->cycle].header];
    g_autoptr(GHashTable) flags = g_hash_table_new(NULL, NULL);
    VEC_EACH (reg, changes->variables)
        g_hash_table_add(flags, GUINT_TO_POINTER(poison_of(walk, header, *reg)));
    VEC_EACH (reg, changes->variables) {
        if (g_hash_table_contains(flags, GUINT_TO_POINTER(*reg)))
            continue;
        HeaderPhi phi = {.reg = *reg,
                         .poison_reg = poison_of(walk, header, *reg),
                         .is_float = type_of(walk, header, *reg).kind == TYPE_FLOAT};
        phi.initial = read_carried(walk, loop, &phi, false);
        VEC_PUSH(loop->values, phi);
    }
    VEC_EACH (phi, loop->values)
        give_symbol(walk, loop, phi, header);
    if (walk->is_source)
        assume_bounds(walk, loop, loop);
    if (walk->is_source && loop->partner <= walk->encoder->target.loops.count)
        assume_bounds(walk, loop, &walk->encoder->target.loops.at[loop->partner - 1]);
}

static void cut_states(Walk *walk, EncodedLoop *loop, const Changes *changes) {
    Lane *lane = walk->lanes;
    TermMemory *memory = walk->encoder->memory;
    while (memory->loops.count <= loop->partner)
        VEC_PUSH(memory->loops, (LoopWrites){0});
    VEC_EACH (region, changes->regions) {
        MemoryPhi phi = {.region = *region, .initial = read_memory(walk, lane, *region)};
        VEC_PUSH(loop->memories, phi);
        for (WavePlane plane = 0; plane < PLANE_COUNT; plane++) {
            Term unknown =
                memory_state(memory, plane, (uint64_t)loop->partner << 32 | *region, loop->partner);
            write_term(walk, lane, memory_slot(walk, *region, plane),
                       term_raw(walk->graph, TERM_LOOP_MEMORY, 0, loop->partner,
                                (Term[]){phi.initial.planes[plane], unknown}, 2));
        }
    }
    if (!changes->has_events)
        return;
    loop->trace = read_term(walk, lane, state_slot(walk, SLOT_TRACE));
    write_term(walk, lane, state_slot(walk, SLOT_TRACE),
               memory_state(memory, PLANE_DATA, (uint64_t)loop->partner << 32 | ANY_REGION,
                            loop->partner));
    write_term(walk, lane, state_slot(walk, SLOT_EVENTS),
               loop_symbol(walk, UINT64_MAX, (WaveType){.width = 32}, false));
}

// The first loop of the target in the same outer one that is entered on the most alike inputs.
static uint32_t find_partner(Walk *walk, Bdd entered) {
    Encoder *encoder = walk->encoder;
    uint32_t outer = current_loop(walk), count = encoder->target.loops.count;
    uint32_t best = count + 1 + walk->out->loops.count;
    uint32_t parent =
        outer && outer <= count ? encoder->target.loops.at[outer - 1].cycle : NO_CYCLE;
    int best_score = -1;
    for (uint32_t number = 1; number <= count && outer <= count; number++) {
        const EncodedLoop *other = &encoder->target.loops.at[number - 1];
        if (has_entered(walk, number) ||
            encoder->target.program->nest->cycles.at[other->cycle].parent != parent)
            continue;
        if (other->entered == entered)
            return number;
        int score = __builtin_popcountll(samples_agree(&encoder->matcher->samples,
                                                       bdd_term(walk->bdds, entered),
                                                       bdd_term(walk->bdds, other->entered)));
        // Samples seldom reach loops in the arms of a deep branch, but those never run together.
        score += bdd_and(walk->bdds, entered, other->entered) != BDD_FALSE ? 2 * MAX_LANES : 0;
        if (score > best_score) {
            best = number;
            best_score = score;
        }
    }
    return best;
}

// What a pass hoists out of a loop may be safe only because the first trip does it.
static void probe_first_trip(Walk *walk, const Cycle *cycle) {
    Lane *lane = walk->lanes, saved = *lane;
    lane->slots = g_memdup2(saved.slots, walk->slot_count * sizeof *saved.slots);
    lane->waiting =
        g_memdup2(saved.waiting, walk->program->nest->order.count * sizeof *saved.waiting);
    bool matches = walk->encoder->matcher->is_on;
    walk->encoder->matcher->is_on = false;
    walk->is_probing = true;
    encode_trip(walk, cycle);
    walk->is_probing = false;
    walk->encoder->matcher->is_on = matches;
    g_free(lane->slots);
    g_free(lane->waiting);
    *lane = saved;
}

// A loop that never ends keeps the loops around it from ending too.
static bool must_progress(const WaveProgram *program, uint32_t index) {
    if (program->blocks.at[program->nest->cycles.at[index].header].is_counted)
        return true;
    for (; index != NO_CYCLE; index = program->nest->cycles.at[index].parent)
        if (program->blocks.at[program->nest->cycles.at[index].header].must_progress)
            return true;
    return false;
}

void encode_arbitrary_trip(Walk *walk, uint32_t index) {
    const Cycle *cycle = &walk->program->nest->cycles.at[index];
    Lane *lane = walk->lanes;
    if (walk->is_probing) {
        encode_trip(walk, cycle);
        return;
    }
    lane->guard = lane->waiting[cycle->first];
    uint32_t own = walk->out->loops.count;
    uint32_t number = walk->is_source ? find_partner(walk, lane->guard) : own + 1;
    walk->encoder->gave_up |= cycle->irreducible || number >= MOST_LOOPS;
    if (lane->guard == BDD_FALSE || walk->encoder->gave_up)
        return;
    if (walk->is_source && walk->encoder->options.strengthens &&
        !walk->encoder->options.counts_trips)
        probe_first_trip(walk, cycle);
    Changes changes = find_changes(walk, cycle);
    VEC_PUSH(walk->out->loops, (EncodedLoop){.cycle = index,
                                             .partner = number,
                                             .entered = lane->guard,
                                             .must_progress = must_progress(walk->program, index),
                                             .undefined_before = walk->out->undefined.count,
                                             .excluded_before = walk->out->excluded.count});
    VEC_PUSH(walk->open_loops, own);
    walk->entered_loops[number / 64] |= (uint64_t)1 << number % 64;
    cut_variables(walk, &walk->out->loops.at[own], &changes);
    cut_states(walk, &walk->out->loops.at[own], &changes);
    VEC_FREE(changes.variables);
    VEC_FREE(changes.regions);

    encode_trip(walk, cycle);

    EncodedLoop *loop = &walk->out->loops.at[own];
    lane->guard = loop->repeats = lane->waiting[cycle->first];
    lane->waiting[cycle->first] = BDD_FALSE;
    VEC_EACH (phi, loop->values)
        phi->next = read_carried(walk, loop, phi, true);
    VEC_EACH (phi, loop->values)
        phi->leaves_bound = leaves_bound(walk, loop, phi);
    VEC_EACH (phi, loop->memories)
        phi->next = read_memory(walk, lane, phi->region);
    loop->shared = read_memory(walk, lane, REGION_SHARED);
    walk->open_loops.count--;
}
