// Guesses start optimistic: variables that start equal stay equal, and loops store nothing. Each
// round splits what its trip contradicts. Only the goals make the last guesses a proof.
#include "validator/prove/induction.h"

#include "core/support/rng.h"
#include "validator/prove/counters.h"
#include "validator/tuning.h"

const char GOAL_SIGN[] = "a counter's sign";

typedef struct {
    Encoder *encoder;
    const EncodedLoop *source, *target;
} LoopPair;

static bool goes_on_alike(const HeaderPhi *a, const HeaderPhi *b) {
    return a->symbol == b->symbol && a->next.value == b->next.value &&
           a->next.poison == b->next.poison;
}

static bool has_counterpart_in(const EncodedLoop *loop, const HeaderPhi *phi) {
    VEC_EACH (other, loop->values)
        if (goes_on_alike(phi, other))
            return true;
    return false;
}

// The first of the target's variables with that symbol and exactly that next value. Two that differ
// only in their flags part if the source has both.
static const HeaderPhi *leader_of(LoopPair pair, const HeaderPhi *phi) {
    const HeaderPhi *first = NULL;
    VEC_EACH (other, pair.target->values) {
        if (other->symbol != phi->symbol || other->next.value != phi->next.value)
            continue;
        first = first ? first : other;
        if (goes_on_alike(phi, other) && has_counterpart_in(pair.source, other) &&
            has_counterpart_in(pair.source, first))
            return other;
    }
    return first;
}

static const HeaderPhi *leader_by_samples(LoopPair pair, const HeaderPhi *phi, GHashTable *taken) {
    const HeaderPhi *found = NULL;
    VEC_EACH (other, pair.target->values) {
        if (other->symbol != phi->symbol || leader_of(pair, other) != other ||
            !carried_agree(pair.encoder, other->next, phi->next, pair.source->repeats))
            continue;
        if (!g_hash_table_contains(taken, other))
            return other;
        found = found ? found : other;
    }
    return found;
}

static const HeaderPhi *first_with_symbol(LoopPair pair, Term symbol) {
    VEC_EACH (other, pair.target->values)
        if (other->symbol == symbol)
            return other;
    return NULL;
}

// Those that keep to the first variable with their symbol keep their colour.
static bool recolour(LoopPair pair, bool of_source, const HeaderPhi *phi, const HeaderPhi *leader) {
    const HeaderPhi *first = first_with_symbol(pair, phi->symbol);
    if (!first || leader == first || phi->step)
        return false;
    Guess *guess = encoder_guess(pair.encoder, of_source,
                                 (of_source ? pair.source : pair.target)->cycle, phi->reg);
    guess->colour = hash_combine(guess->colour, leader ? leader->reg : UINT64_MAX);
    return true;
}

static bool split_symbols(LoopPair pair) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    bool changed = false;
    VEC_EACH (phi, pair.source->values)
        g_hash_table_add(taken, (void *)leader_of(pair, phi));
    VEC_EACH (phi, pair.source->values) {
        if (!phi->symbol)
            continue;
        const HeaderPhi *leader = leader_of(pair, phi);
        leader = leader ? leader : leader_by_samples(pair, phi, taken);
        g_hash_table_add(taken, (void *)leader);
        changed |= recolour(pair, true, phi, leader);
    }
    VEC_EACH (phi, pair.target->values)
        if (phi->symbol)
            changed |= recolour(pair, false, phi, leader_of(pair, phi));
    return changed;
}

static bool is_unchanged(const TermGraph *graph, const HeaderPhi *phi) {
    return phi->next.poison == phi->initial.poison &&
           (phi->next.value == phi->initial.value || term_op(graph, phi->next.value) == TERM_ANY);
}

// A counter that only the target has is kept from wrapping by its bound.
static bool seems_defined(Encoder *encoder, const EncodedLoop *loop, const HeaderPhi *phi) {
    Lemma is_defined = {term_not(encoder->graph, phi->next.poison), loop->repeats, TERM_FALSE,
                        LEMMA_LOCAL};
    if (encoder->options.counts_trips && counter_step(encoder->graph, loop, phi))
        return encoder->is_dry_run ||
               lemma_holds(encoder->lemmas,
                           (Lemma){is_defined.claim, loop->repeats, TERM_FALSE, LEMMA_DEEP});
    return lemma_is_evident(encoder->lemmas, is_defined);
}

static bool find_variation(Encoder *encoder, const EncodedLoop *loop, bool of_source) {
    bool changed = false;
    VEC_EACH (phi, loop->values) {
        Guess *guess = encoder_guess(encoder, of_source, loop->cycle, phi->reg);
        if (phi->stays_defined && !seems_defined(encoder, loop, phi))
            changed = guess->turns_poison = true;
        if (!phi->symbol && !is_unchanged(encoder->graph, phi))
            changed = guess->varies = true;
        if (phi->next.value == phi->symbol && !guess->varies)
            changed = guess->seems_fixed = true;
    }
    return changed;
}

// Whether a variable that is guessed never to be negative keeps to that with this value.
static Term keeps_its_sign(TermGraph *graph, const HeaderPhi *phi, TermScalar scalar) {
    if (term_op(graph, phi->symbol) != OP_ZEXT)
        return TERM_TRUE;
    return term_or(graph, scalar.poison,
                   term_not(graph, term_with(graph, OP_SLT, scalar.value, 0)));
}

// A target that is guessed to be poison where the source is not could never be proved.
static bool align_poison(LoopPair pair) {
    bool changed = false;
    VEC_EACH (phi, pair.source->values) {
        VEC_EACH (other, pair.target->values) {
            if (!phi->symbol || other->symbol != phi->symbol || !phi->stays_defined ||
                other->stays_defined)
                continue;
            encoder_guess(pair.encoder, true, pair.source->cycle, phi->reg)->turns_poison =
                changed = true;
        }
    }
    return changed;
}

static bool shares_symbol(const EncodedLoop *loop, const HeaderPhi *phi) {
    VEC_EACH (other, loop->values)
        if (other->symbol == phi->symbol)
            return true;
    return false;
}

// Until Z3 is asked, a guess stands unless a sample contradicts it.
static bool may_hold(Encoder *encoder, Term claim, Bdd guard) {
    Matcher *matcher = encoder->matcher;
    Samples *samples = &matcher->samples;
    if (samples_where(samples, bdd_term(encoder->bdds, guard)) & ~samples_where(samples, claim) &
        ~matcher->impossible)
        return false;
    return lemma_holds(encoder->lemmas, (Lemma){claim, guard, TERM_FALSE, LEMMA_LOCAL}) ||
           !encoder->lemmas->solver;
}

// Only the source's flags keep a counter from wrapping, so its variables decide for both.
static bool find_negatives(LoopPair pair) {
    Encoder *encoder = pair.encoder;
    bool changed = false;
    VEC_EACH (phi, pair.source->values) {
        if (may_hold(encoder, keeps_its_sign(encoder->graph, phi, phi->next), pair.source->repeats))
            continue;
        changed = encoder_guess(encoder, true, pair.source->cycle, phi->reg)->turns_negative = true;
        VEC_EACH (other, pair.target->values)
            if (other->symbol == phi->symbol)
                encoder_guess(encoder, false, pair.target->cycle, other->reg)->turns_negative =
                    true;
    }
    VEC_EACH (own, pair.target->values)
        if (encoder->lemmas->solver && !shares_symbol(pair.source, own) &&
            !may_hold(encoder, keeps_its_sign(encoder->graph, own, own->next),
                      pair.source->repeats))
            changed = encoder_guess(encoder, false, pair.target->cycle, own->reg)->turns_negative =
                true;
    return changed;
}

static bool step_alike(TermGraph *graph, const HeaderPhi *wide, const HeaderPhi *narrow) {
    Term step = term_binary(graph, OP_SUB, narrow->next.value, narrow->symbol);
    Term low = term_extract(graph, term_binary(graph, OP_SUB, wide->next.value, wide->symbol), 0,
                            term_width(graph, step));
    return step == low || (!term_is_constant(graph, step) && !term_is_constant(graph, low));
}

static bool has_nsw(TermGraph *graph, const HeaderPhi *phi) {
    Term step = term_binary(graph, OP_SUB, phi->next.value, phi->symbol);
    Term wraps = term_binary(graph, OP_SADD_WRAPS, phi->symbol, step);
    return !term_is_constant(graph, step) || term_has_flags(graph, wraps, TERM_IN_SOURCE);
}

// A counter that the target has widened starts as an extension of the source's.
static bool find_widened(LoopPair pair) {
    Encoder *encoder = pair.encoder;
    TermGraph *graph = encoder->graph;
    bool changed = false;
    VEC_EACH (wide, pair.target->values) {
        Guess *guess = encoder_guess(encoder, false, pair.target->cycle, wide->reg);
        unsigned width = term_width(graph, wide->initial.value);
        VEC_EACH (narrow, pair.source->values) {
            unsigned less = term_width(graph, narrow->initial.value);
            if (guess->was_narrowed || !wide->symbol || !narrow->symbol || less >= width ||
                less < 8 || shares_symbol(pair.source, wide) || !step_alike(graph, wide, narrow))
                continue;
            const Guess *peer = encoder_guess(encoder, true, pair.source->cycle, narrow->reg);
            for (unsigned try = 0; try < 2 && !guess->was_narrowed; try++) {
                bool is_signed = try != (encoder->options.strengthens == has_nsw(graph, narrow));
                TermScalar start = {term_make(graph, is_signed ? OP_SEXT : OP_ZEXT, width, 0,
                                              narrow->initial.value, NO_TERM, NO_TERM),
                                    .poison = narrow->initial.poison};
                if (carried_agree(encoder, wide->initial, start, pair.source->entered))
                    *guess = (Guess){.colour = peer->colour,
                                     .turns_negative = peer->turns_negative,
                                     .varies = true,
                                     .narrow_width = less,
                                     .is_signed = is_signed,
                                     .was_narrowed = changed = true};
            }
        }
    }
    return changed;
}

static bool gather_writes(Encoder *encoder) {
    bool changed = false;
    for (int side = 0; side < 2; side++) {
        VEC_EACH (loop, (side ? &encoder->source : &encoder->target)->loops) {
            LoopWrites *writes = &encoder->memory->loops.at[loop->partner];
            changed |= loop->writes.has_event && !writes->has_event;
            writes->synchronizes |= loop->writes.synchronizes;
            writes->has_event |= loop->writes.has_event;
            VEC_EACH (store, loop->writes.stores)
                changed |= loop_writes_add(writes, *store);
        }
    }
    return changed;
}

// Stores of earlier rounds may be in terms that no longer occur, and would only get in the way.
static bool update_writes(Encoder *encoder, bool forgets) {
    if (!gather_writes(encoder))
        return false;
    VEC_EACH (writes, encoder->memory->loops)
        writes->stores.count = forgets ? 0 : writes->stores.count;
    gather_writes(encoder);
    term_memory_forget_results(encoder->memory);
    g_hash_table_remove_all(encoder->lemmas->results);
    return true;
}

static LoopPair pair_of(Encoder *encoder, const EncodedLoop *source) {
    bool has_partner = source->partner <= encoder->target.loops.count;
    return (LoopPair){encoder, source,
                      has_partner ? &encoder->target.loops.at[source->partner - 1] : NULL};
}

static bool refine_guesses(Encoder *encoder, bool forgets) {
    bool changed = update_writes(encoder, forgets);
    VEC_EACH (loop, encoder->target.loops)
        changed |= find_variation(encoder, loop, false);
    VEC_EACH (loop, encoder->source.loops)
        changed |= find_variation(encoder, loop, true);
    for (int side = 0; side < 2 && encoder->options.counts_trips; side++)
        VEC_EACH (loop, (side ? &encoder->source : &encoder->target)->loops)
            changed |= guess_steps(encoder, loop, side);
    // Values say little while loads still pass stores that they should not.
    if (changed)
        return true;
    VEC_EACH (loop, encoder->source.loops)
        if (pair_of(encoder, loop).target)
            changed |=
                find_widened(pair_of(encoder, loop)) || split_symbols(pair_of(encoder, loop)) ||
                find_negatives(pair_of(encoder, loop)) || align_poison(pair_of(encoder, loop));
    for (int side = 0; side < 2 && encoder->options.strengthens; side++)
        VEC_EACH (loop, (side ? &encoder->source : &encoder->target)->loops)
            changed |= guess_bounds(encoder, loop, side);
    return changed;
}

static bool loops_pair_up(Encoder *encoder) {
    VEC_EACH (loop, encoder->source.loops) {
        const EncodedLoop *other = pair_of(encoder, loop).target;
        if (!other || (other->must_progress && !loop->must_progress) ||
            !other->trace != !loop->trace)
            return false;
    }
    return encoder->source.loops.count == encoder->target.loops.count;
}

bool induction_encode(Encoder *encoder) {
    // Z3 is worth asking about values only once the guesses have settled.
    Solver *solver = g_steal_pointer(&encoder->lemmas->solver);
    encoder->is_dry_run = encoder->options.counts_trips;
    for (unsigned round = 0; round < MOST_GUESS_ROUNDS && encode_pair(encoder); round++) {
        if (refine_guesses(encoder, round < ROUNDS_THAT_FORGET))
            continue;
        bool was_dry = encoder->is_dry_run;
        bool is_last = !was_dry && (!solver || !encoder->lemmas->missed_solver);
        encoder->lemmas->solver = solver ? g_steal_pointer(&solver) : encoder->lemmas->solver;
        encoder->is_dry_run = false;
        if (is_last || (!was_dry && !loops_pair_up(encoder)))
            return loops_pair_up(encoder);
    }
    return false;
}

static bool has_lone_counter(TermGraph *graph, const EncodedLoop *loop, const EncodedLoop *other) {
    VEC_EACH (phi, loop->values)
        if (counter_step(graph, loop, phi) && !shares_symbol(other, phi))
            return true;
    return false;
}

// What follows an unrolling uses that the counter is a multiple of the factor.
static bool may_rely_on_stride(TermGraph *graph, LoopPair pair) {
    VEC_EACH (phi, pair.target->values) {
        Term step = counter_step(graph, pair.target, phi);
        if (step && term_node(graph, step)->zeros & 1 &&
            (term_node(graph, phi->initial.value)->zeros & 1 ||
             pair.source->tests.count > 2 * pair.target->tests.count))
            return true;
    }
    return false;
}

bool induction_needs_trip_counts(Encoder *encoder) {
    VEC_EACH (loop, encoder->source.loops) {
        LoopPair pair = pair_of(encoder, loop);
        if (pair.target && (has_lone_counter(encoder->graph, pair.target, loop) ||
                            has_lone_counter(encoder->graph, loop, pair.target) ||
                            may_rely_on_stride(encoder->graph, pair)))
            return true;
    }
    return encoder->source.loops.count < encoder->target.loops.count &&
           encoder->used_source_choices;
}

bool induction_encode_alone(Encoder *encoder) {
    for (unsigned round = 0; round < MOST_GUESS_ROUNDS && encode_pair(encoder); round++)
        if (!refine_guesses(encoder, false))
            return true;
    return false;
}

// Variables that share a symbol are equal unless poison, and the target's is no more often poison.
// It compares pairs of which from `least` to `most` are the target's.
static void add_equalities(Goals *goals, LoopPair pair, bool at_entry, int least, int most) {
    TermGraph *graph = goals->encoder->graph;
    const EncodedLoop *loops[] = {pair.source, pair.target};
    Bdd guard = at_entry ? pair.source->entered : pair.source->repeats;
    const char *what = at_entry ? "a value that enters a loop" : "a value that a loop carries";
    for (int targets = least; targets <= most; targets++) {
        VEC_EACH (a, loops[targets == 2]->values) {
            VEC_EACH (b, loops[targets > 0]->values) {
                if (!a->symbol || a->symbol != b->symbol || (targets != 1 && a >= b))
                    continue;
                TermScalar first = at_entry ? a->initial : a->next;
                TermScalar second = at_entry ? b->initial : b->next;
                if (targets != 1)
                    first.poison = term_or(graph, first.poison, second.poison);
                goals_add(goals, guard, scalar_refines(graph, first, second), what);
            }
        }
    }
}

static void add_signs(Goals *goals, const EncodedLoop *loop, const EncodedLoop *paths) {
    TermGraph *graph = goals->encoder->graph;
    VEC_EACH (phi, loop->values) {
        if (loop != paths)
            goals_add(goals, paths->entered, keeps_its_sign(graph, phi, phi->initial), GOAL_SIGN);
        goals_add(goals, paths->repeats, keeps_its_sign(graph, phi, phi->next), GOAL_SIGN);
        goals_add(goals, paths->entered, term_not(graph, phi->overflows[0]), GOAL_SIGN);
        goals_add(goals, paths->repeats, term_not(graph, phi->overflows[1]), GOAL_SIGN);
        goals_add(goals, paths->repeats, term_not(graph, phi->leaves_bound), "a counter's bound");
        if (phi->step)
            goals_add(
                goals, paths->repeats,
                term_eq(graph, phi->next.value, term_binary(graph, OP_ADD, phi->symbol, phi->step)),
                "a counter's step");
    }
}

static void add_memories(Goals *goals, LoopPair pair) {
    Term is_object = term_with(goals->encoder->graph, OP_ULT, goals->anywhere.object, OBJECT_WILD);
    VEC_EACH (source, pair.source->memories) {
        VEC_EACH (target, pair.target->memories) {
            if (source->region != target->region)
                continue;
            goals_add_memory(goals, pair.source->entered, source->initial, target->initial,
                             is_object, "memory that enters a loop");
            goals_add_memory(goals, pair.source->repeats, source->next, target->next, is_object,
                             "memory that a loop carries");
        }
    }
}

void induction_add_start_goals(Goals *goals, const EncodedLoop *loop) {
    add_equalities(goals, pair_of(goals->encoder, loop), true, 0, 0);
    VEC_EACH (phi, loop->values)
        goals_add(goals, loop->entered, keeps_its_sign(goals->encoder->graph, phi, phi->initial),
                  GOAL_SIGN);
}

void induction_add_goals(Goals *goals) {
    VEC_EACH (loop, goals->encoder->source.loops) {
        LoopPair pair = pair_of(goals->encoder, loop);
        goals_add_same_paths(goals, loop->entered, pair.target->entered, "when a loop is entered");
        goals_add_same_paths(goals, loop->repeats, pair.target->repeats, "when a loop repeats");
        add_equalities(goals, pair, true, 1, 2);
        add_equalities(goals, pair, false, 0, 2);
        add_signs(goals, pair.source, loop);
        add_signs(goals, pair.target, loop);
        add_memories(goals, pair);
        if (!loop->must_progress || loop->trace)
            goals_add_no_store(goals, loop->repeats, loop->shared, pair.target->shared,
                               "stores before the end of a loop that need not end");
        if (loop->trace)
            goals_add_trace(goals, loop->entered, loop->trace, pair.target->trace);
    }
}
