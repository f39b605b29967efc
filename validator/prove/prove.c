// Tries ways of encoding the pair in turn: loops by induction, then unrolled; lanes as one that
// stands for any, then a few given ones; the source's choices copied, then quantified.
#include "validator/prove/prove.h"

#include "core/support/clock.h"
#include "validator/prove/divide.h"
#include "validator/prove/induction.h"
#include "validator/prove/settle.h"
#include "validator/tuning.h"

typedef struct {
    Refuter *refuter;
    const LoweredPair *pair;
    Evidence *evidence;
    unsigned steps;
    // Of the last attempt.
    Goal failed;
    bool used_source_choices, is_small;
    bool needs_lanes, needs_trip_counts;
    bool ran_out_of_time;  // in any attempt
    const char *unmatched; // what induction failed on, or NULL if it was not tried
    bool *is_dead;         // blocks of the source that are known to be reached by no run
} Prover;

typedef struct {
    Prover *prover;
    Encoder *encoder;
    Settler settler;
} Attempt;

static void attempt_clear(Attempt *attempt) {
    attempt->prover->ran_out_of_time |=
        clock_now() > MIN(attempt->encoder->lemmas->deadline, attempt->settler.deadline);
    solver_free(attempt->settler.solver);
    encoder_free(attempt->encoder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

static Attempt begin_attempt(Prover *prover, const WaveProgram *target, EncodeOptions options,
                             double share) {
    double now = clock_now(), seconds = share * (prover->refuter->deadline - now);
    options.deadline = now + seconds;
    options.against_machine = prover->pair->target->is_machine_code;
    Encoder *encoder = encoder_new(prover->pair->source, target, options);
    Solver *solver = prover->steps & (STEP_ABSTRACT | STEP_EXACT)
                         ? solver_new(encoder->memory, prover->refuter->options->effort)
                         : NULL;
    encoder->lemmas->solver = prover->steps & STEP_ABSTRACT ? solver : NULL;
    encoder->lemmas->deadline = now + percent(LEMMA_PERCENT) * seconds;
    encoder->matcher->is_on = prover->steps & (STEP_SAME_TERMS | STEP_ABSTRACT) && target &&
                              !options.frees_source_choices;
    return (Attempt){
        prover, encoder, {encoder, solver, prover->refuter, prover->steps, options.deadline, {0}}};
}

static Outcome settle(Prover *prover, Attempt *attempt) {
    Encoder *encoder = attempt->encoder;
    g_auto(Goals) goals = goals_begin(encoder);
    induction_add_goals(&goals);
    goals_add_refinement(&goals);
    prover->needs_lanes = encoder->has_lone_crossing;
    if (prover->needs_lanes && !encoder->options.lane_count)
        attempt->settler.deadline -=
            percent(LANE_BOUND_PERCENT) * (attempt->settler.deadline - clock_now());
    Outcome outcome = settle_goals(&attempt->settler, &goals);
    for (uint32_t i = 0; i < encoder->source.loops.count && outcome == OUTCOME_HOLDS; i++) {
        g_auto(Goals) start = goals_begin(encoder);
        induction_add_start_goals(&start, &encoder->source.loops.at[i]);
        outcome = settle_goals_before(&attempt->settler, &start, &encoder->source.loops.at[i]);
    }
    prover->failed = attempt->settler.failed;
    prover->used_source_choices = encoder->used_source_choices;
    prover->is_small = encoder->graph->nodes.count < MOST_QUANTIFIED_TERMS;
    return outcome;
}

static bool is_open(Outcome outcome) {
    return outcome == OUTCOME_FAILS || outcome == OUTCOME_TOO_HARD;
}

static void record_proof(Prover *prover, Attempt *attempt, Proof proof, const char *scope) {
    evidence_set_proof(prover->evidence, proof, "for %s", scope);
    prover->evidence->is_vacuous =
        !prover->refuter->result->runs && settle_is_vacuous(&attempt->settler);
}

static Outcome try_induction(Prover *prover, EncodeOptions options, bool uses_solver) {
    g_auto(Attempt) attempt =
        begin_attempt(prover, prover->pair->target, options, percent(INDUCTION_PERCENT));
    if (!uses_solver) {
        attempt.encoder->lemmas->solver = NULL;
        attempt.settler.steps = STEP_SAME_TERMS;
    }
    prover->failed = (Goal){0};
    bool is_encoded = induction_encode(attempt.encoder);
    prover->needs_trip_counts =
        !attempt.encoder->gave_up && induction_needs_trip_counts(attempt.encoder);
    if (!is_encoded)
        return OUTCOME_FAILS;
    // A model of an arbitrary trip is seldom a run, so exact arithmetic is better spent unrolled.
    if (attempt.settler.steps & STEP_ABSTRACT)
        attempt.settler.steps &= ~STEP_EXACT;
    Outcome outcome = settle(prover, &attempt);
    if (outcome == OUTCOME_HOLDS)
        record_proof(prover, &attempt, PROOF_COMPLETE,
                     "every trip count, by induction, and every input that is not undef");
    return outcome;
}

// Most pairs need neither Z3 nor guesses beyond equality.
static Outcome try_inductions(Prover *prover) {
    const EncodeOptions plain = {0}, strong = {.strengthens = true},
                        counting = {.strengthens = true, .counts_trips = true};
    Outcome outcome = OUTCOME_FAILS;
    if (prover->steps & STEP_SAME_TERMS) {
        outcome = try_induction(prover, plain, false);
        if (!is_open(outcome) || (!prover->failed.what && !prover->needs_trip_counts))
            return outcome;
    }
    bool counts_first = prover->needs_trip_counts;
    if (counts_first && !is_open(outcome = try_induction(prover, counting, true)))
        return outcome;
    outcome = try_induction(prover, strong, true);
    if (is_open(outcome) && !counts_first && prover->needs_trip_counts)
        return try_induction(prover, counting, true);
    bool guessed_badly = !prover->failed.what || prover->failed.what == GOAL_SIGN;
    return is_open(outcome) && guessed_badly ? try_induction(prover, plain, true) : outcome;
}

// Arbitrary trips cover all real ones, so a block that they never reach is dead.
static bool is_dead(Prover *prover, uint32_t block) {
    g_auto(Attempt) attempt =
        begin_attempt(prover, NULL, (EncodeOptions){0}, percent(DEAD_BLOCK_PERCENT));
    if (!induction_encode_alone(attempt.encoder))
        return false;
    Term reached = bdd_term(attempt.encoder->bdds, attempt.encoder->source.reached.at[block]);
    return prover->is_dead[block] =
               settle_is_possible(&attempt.settler, reached, false) == ANSWER_NO;
}

// The name of a live block of the source that no run within the bounds goes through, or NULL.
static const char *find_unreached(Prover *prover, Attempt *attempt) {
    Encoder *encoder = attempt->encoder;
    const WaveProgram *source = prover->pair->source;
    TermGraph *graph = encoder->graph;
    Term within = term_not(graph, term_or(graph, bdd_term(encoder->bdds, encoder->source.exceeded),
                                          bdd_term(encoder->bdds, encoder->target.exceeded)));
    TermVec missing = {0};
    IndexVec blocks = {0};
    VEC_EACH (block, source->nest->order) {
        Term reached =
            term_and(graph, bdd_term(encoder->bdds, encoder->source.reached.at[*block]), within);
        if (source->blocks.at[*block].name && !prover->is_dead[*block] &&
            !samples_where(&encoder->matcher->samples, reached)) {
            VEC_PUSH(missing, reached);
            VEC_PUSH(blocks, *block);
        }
    }
    const char *name = NULL;
    for (uint32_t i = 0; i < missing.count && !name; i++) {
        if (!missing.at[i])
            continue;
        if (settle_is_possible(&attempt->settler, missing.at[i], false) != ANSWER_YES) {
            name = is_dead(prover, blocks.at[i]) ? NULL : source->blocks.at[blocks.at[i]].name;
            continue;
        }
        for (uint32_t later = i + 1; later < missing.count; later++)
            if (missing.at[later] && solver_value(attempt->settler.solver, missing.at[later]))
                missing.at[later] = NO_TERM;
    }
    VEC_FREE(missing);
    VEC_FREE(blocks);
    return name;
}

static void pronounce_proof(Prover *prover, Attempt *attempt, bool is_cut_short) {
    const EncodeOptions *options = &attempt->encoder->options;
    g_autoptr(GString) bounds = g_string_new(NULL);
    if (is_cut_short)
        g_string_printf(bounds, "loops that repeat at most %u times", options->unroll);
    if (options->lane_count)
        g_string_append_printf(bounds, "%sexec masks within lanes", is_cut_short ? ", and " : "");
    for (unsigned i = 0; i < options->lane_count; i++)
        g_string_append_printf(bounds, "%s %u",
                               !i                            ? ""
                               : i + 1 < options->lane_count ? ","
                                                             : " and",
                               options->lanes[i]);
    Proof proof = bounds->len ? PROOF_BOUNDED : PROOF_COMPLETE;
    g_string_append(bounds, bounds->len ? ", on " : "");
    record_proof(prover, attempt, proof,
                 g_string_append(bounds, "every input that is not undef")->str);
}

// Sets *unreached if the bound must be raised.
static Outcome try_bound(Prover *prover, EncodeOptions options, const char **unreached) {
    g_auto(Attempt) attempt = begin_attempt(prover, prover->pair->target, options, 1);
    Encoder *encoder = attempt.encoder;
    if (!encode_pair(encoder)) {
        prover->failed = (Goal){.what = "the size of the program"};
        return OUTCOME_TOO_HARD;
    }
    Outcome outcome = settle(prover, &attempt);
    if (outcome != OUTCOME_HOLDS)
        return outcome;
    BddTable *bdds = encoder->bdds;
    Term source_exceeds = bdd_term(bdds, encoder->source.exceeded);
    Term target_lags = term_and(encoder->graph, bdd_term(bdds, encoder->target.exceeded),
                                term_not(encoder->graph, source_exceeds));
    // The target may need more trips than the source, or may never end.
    bool lags = settle_is_possible(&attempt.settler, target_lags, true) != ANSWER_NO;
    bool is_cut_short =
        lags || settle_is_possible(&attempt.settler, source_exceeds, true) != ANSWER_NO;
    if (is_refuted(prover->pair, prover->evidence))
        return OUTCOME_REFUTED;
    *unreached = is_cut_short ? find_unreached(prover, &attempt) : NULL;
    if (bdds->exhausted)
        return OUTCOME_TOO_HARD;
    if (!*unreached)
        pronounce_proof(prover, &attempt, is_cut_short);
    return OUTCOME_HOLDS;
}

static Outcome try_unrolling(Prover *prover, EncodeOptions options) {
    for (options.unroll = MAX(prover->refuter->options->unroll, 1);; options.unroll *= 2) {
        const char *unreached = NULL;
        Outcome outcome = try_bound(prover, options, &unreached);
        if (outcome != OUTCOME_HOLDS || !unreached)
            return outcome;
        if (options.unroll >= MOST_TRIPS || clock_now() > prover->refuter->deadline) {
            evidence_set_proof(prover->evidence, PROOF_NONE,
                               "block %s is not reached when loops repeat at most %u times",
                               unreached, options.unroll);
            return OUTCOME_HOLDS;
        }
    }
}

static Outcome try_encodings(Prover *prover) {
    const WaveProgram *source = prover->pair->source, *target = prover->pair->target;
    bool is_wave = source->wave_size > 1 && prover->refuter->trial.is_wave;
    Outcome outcome = OUTCOME_FAILS;
    EncodeOptions options = {0};
    if ((source->nest->cycles.count || target->nest->cycles.count) && !target->is_machine_code) {
        outcome = try_inductions(prover);
        prover->unmatched =
            prover->failed.what ? goal_subject(&prover->failed) : "which loops belong together";
    }
    if (is_open(outcome) && !target->is_machine_code)
        outcome = try_unrolling(prover, options);
    if (is_wave &&
        (outcome == OUTCOME_FAILS || (outcome == OUTCOME_TOO_HARD && prover->needs_lanes))) {
        options.lanes[options.lane_count++] = 0;
        if (!target->is_machine_code)
            options.lanes[options.lane_count++] = 1;
        options.lanes[options.lane_count++] = source->wave_size / 2 + 1;
        outcome = try_unrolling(prover, options);
    }
    if (outcome != OUTCOME_FAILS || !prover->used_source_choices || !(prover->steps & STEP_EXACT))
        return outcome;
    if (refute_suspects(prover->refuter, source_cannot_explain))
        return OUTCOME_REFUTED;
    options.frees_source_choices = true;
    return prover->is_small ? try_unrolling(prover, options) : outcome;
}

static void prove_programs(Refuter *refuter, const LoweredPair *pair) {
    g_autofree bool *is_dead = g_new0(bool, pair->source->blocks.count);
    Prover prover = {.refuter = refuter,
                     .pair = pair,
                     .evidence = &refuter->evidence,
                     .steps = refuter->options->steps,
                     .is_dead = is_dead};
    Outcome outcome = try_encodings(&prover);
    const char *what = prover.failed.what ? goal_subject(&prover.failed) : "the loops";
    if (outcome == OUTCOME_REFUTED ||
        (outcome == OUTCOME_HOLDS && prover.evidence->proof != PROOF_NONE))
        return;
    g_autoptr(GString) reason = g_string_new(NULL);
    if (prover.unmatched)
        g_string_printf(reason, "induction failed on %s; with loops unrolled, ", prover.unmatched);
    if (outcome == OUTCOME_HOLDS)
        g_string_append(reason, prover.evidence->scope);
    else if (outcome == OUTCOME_FAILS)
        g_string_append_printf(reason, "no proof about %s, and no counterexample that replays",
                               what);
    else
        g_string_append_printf(reason, "%s on %s",
                               prover.ran_out_of_time ? "time ran out" : "the prover gave up",
                               what);
    g_string_append(reason, prover.ran_out_of_time ? "; a longer timeout may help"
                                                   : "; more time would not help");
    evidence_set_proof(prover.evidence, PROOF_NONE, "%s", reason->str);
}

// The first attempt takes llc's division to be right, and so finds what else is wrong. Only the
// second, which does not, can give a proof.
void prove_pair(Refuter *refuter) {
    LoweredPair pair = *refuter->trial.pair;
    const WaveProgram *literal = pair.target;
    Evidence *evidence = &refuter->evidence;
    if (pair.differs_only_in_caveats && refuter->options->steps & STEP_SAME_TEXT) {
        evidence_set_proof(evidence, PROOF_COMPLETE,
                           "for the same body, with attributes that it keeps");
        return;
    }
    g_auto(Restored) trusting =
        literal->is_machine_code ? restore_divisions(literal, true) : (Restored){0};
    pair.target = trusting.program ? trusting.program : pair.target;
    prove_programs(refuter, &pair);
    if (!trusting.has_variable_divisor || evidence->proof == PROOF_NONE || evidence->difference)
        return;
    g_auto(Restored) strict = restore_divisions(literal, false);
    pair.target = strict.program;
    evidence->proof = PROOF_NONE;
    prove_programs(refuter, &pair);
    if (evidence->proof == PROOF_NONE)
        evidence_set_proof(evidence, PROOF_NONE,
                           "right if llc's division is, but for some divisors above 2^24 that "
                           "needs v_rcp_f32 to be more accurate than documented");
}
