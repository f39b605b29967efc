#include "validator/prove/settle.h"

#include "core/support/clock.h"
#include "validator/prove/cases.h"
#include "validator/prove/instantiate.h"
#include "validator/prove/model.h"
#include "validator/tuning.h"

// What may be assumed: the source is defined, the inputs are possible, and some lane runs.
static TermVec assumptions(Encoder *encoder) {
    TermGraph *graph = encoder->graph;
    TermVec formulas = {0};
    VEC_PUSH(formulas, term_not(graph, guarded_any(encoder, &encoder->source.undefined)));
    VEC_PUSH(formulas, term_not(graph, guarded_any(encoder, &encoder->source.excluded)));
    VEC_PUSH(formulas, term_not(graph, guarded_any(encoder, &encoder->target.kept)));
    if (encoder->options.against_machine)
        VEC_PUSH(formulas, term_not(graph, guarded_any(encoder, &encoder->target.excluded)));
    Term launched = TERM_FALSE;
    for (unsigned i = 0; i < MAX(encoder->options.lane_count, 1); i++)
        launched = term_or(graph, launched, encode_launched(encoder, encoder->options.lanes[i]));
    VEC_PUSH(formulas, launched);
    return formulas;
}

static Answer ask(Settler *settler, Term condition, Query query) {
    TermVec formulas = assumptions(settler->encoder);
    VEC_PUSH(formulas, condition);
    query.formulas = formulas.at;
    query.count = formulas.count;
    query.places_objects = true;
    Answer answer = solver_check(settler->solver, &query);
    VEC_FREE(formulas);
    return answer;
}

static bool replays(Settler *settler) {
    return replay_model(settler->encoder, settler->solver, settler->refuter);
}

Answer settle_is_possible(Settler *settler, Term condition, bool replays_model) {
    if (condition == TERM_FALSE || !settler->solver)
        return condition == TERM_FALSE ? ANSWER_NO : ANSWER_UNKNOWN;
    Answer answer =
        ask(settler, condition,
            (Query){.is_quick = true, .effort = PROBE_EFFORT, .deadline = settler->deadline});
    if (answer == ANSWER_YES && replays_model)
        replays(settler);
    return answer;
}

typedef bool LemmaProver(Lemmas *lemmas, Lemma lemma);

static bool holds_by_parts(Lemmas *lemmas, Lemma lemma) {
    return lemma_flag_is_clear(lemmas, term_not(lemmas->graph, lemma.claim), lemma.guard,
                               lemma.unless, true);
}

// A conjunction is proved part by part, and what is left of it is returned.
static Term reduce(Encoder *encoder, LemmaProver *prover, Lemma lemma, int *splits, int *failures) {
    TermGraph *graph = encoder->graph;
    Term claim = lemma.claim;
    if (*failures <= 0)
        return claim;
    if (term_op(graph, claim) == OP_AND && --*splits > 0) {
        Term parts[2];
        for (unsigned i = 0; i < 2; i++) {
            lemma.claim = term_operand(graph, claim, i);
            parts[i] = reduce(encoder, prover, lemma, splits, failures);
        }
        return term_and(graph, parts[0], parts[1]);
    }
    // `poison or the rest` is best put as an excuse.
    for (unsigned i = 0; term_op(graph, claim) == OP_OR && lemma.unless == TERM_FALSE && i < 2;
         i++) {
        unsigned flags = term_node(graph, term_operand(graph, claim, i))->flags;
        if (flags & TERM_NAMED_POISON && flags & TERM_IN_SOURCE) {
            lemma.unless = term_operand(graph, claim, i);
            lemma.claim = term_operand(graph, claim, 1 - i);
        }
    }
    if (prover(encoder->lemmas, lemma))
        return TERM_TRUE;
    --*failures;
    return claim;
}

static void drop_proved(Goals *goals, LemmaProver *prover, int failures) {
    uint32_t kept = 0;
    VEC_EACH (goal, goals->list) {
        Term *claim = goal->shortcut ? &goal->shortcut : &goal->claim;
        int splits = 2000;
        *claim = reduce(goals->encoder, prover,
                        (Lemma){*claim, goal->guard, TERM_FALSE, LEMMA_LOCAL}, &splits, &failures);
        if (*claim != TERM_TRUE)
            goals->list.at[kept++] = *goal;
    }
    goals->list.count = kept;
}

static Term exceeds_bounds(Encoder *encoder) {
    return term_or(encoder->graph, bdd_term(encoder->bdds, encoder->source.exceeded),
                   bdd_term(encoder->bdds, encoder->target.exceeded));
}

bool settle_is_vacuous(Settler *settler) {
    Term within = term_not(settler->encoder->graph, exceeds_bounds(settler->encoder));
    Query query = {.is_quick = true, .effort = VACUITY_EFFORT, .deadline = settler->deadline};
    return settler->solver && ask(settler, within, query) == ANSWER_NO;
}

// Quantified choices must serve all bytes at once, so then no claim may be about just one.
static Term any_fails(Goals *goals) {
    Encoder *encoder = goals->encoder;
    TermGraph *graph = encoder->graph;
    Term any = TERM_FALSE;
    VEC_EACH (goal, goals->list) {
        Term claim = !goal->shortcut ? goal->claim
                     : encoder->options.frees_source_choices
                         ? goal->shortcut
                         : term_or(graph, goal->shortcut, goal->claim);
        any =
            term_or(graph, any,
                    term_and(graph, bdd_term(encoder->bdds, goal->guard), term_not(graph, claim)));
    }
    return term_and(graph, any, term_not(graph, exceeds_bounds(encoder)));
}

static void name_failure(Settler *settler, Goals *goals) {
    Encoder *encoder = settler->encoder;
    VEC_EACH (goal, goals->list) {
        if (solver_value(settler->solver, bdd_term(encoder->bdds, goal->guard)) &&
            !solver_value(settler->solver, goal->claim)) {
            settler->failed = *goal;
            return;
        }
    }
}

static bool holds_with_solved_choices(Settler *settler, Goals *goals, Query query) {
    Term settings = instantiate_source_choices(goals);
    query.quantifies = false;
    query.effort = PROBE_EFFORT;
    return ask(settler, term_and(settler->encoder->graph, settings, any_fails(goals)), query) ==
           ANSWER_NO;
}

static Outcome ask_about_all(Settler *settler, Goals *goals, bool is_exact, double share) {
    Encoder *encoder = settler->encoder;
    Query query = {.is_exact = is_exact,
                   .quantifies = encoder->options.frees_source_choices,
                   .deadline = clock_now() + share * (settler->deadline - clock_now())};
    if (query.quantifies && holds_with_solved_choices(settler, goals, query))
        return OUTCOME_HOLDS;
    Answer answer = ask(settler, any_fails(goals), query);
    if (answer != ANSWER_YES)
        return answer == ANSWER_NO ? OUTCOME_HOLDS : OUTCOME_TOO_HARD;
    name_failure(settler, goals);
    if (replays(settler))
        return OUTCOME_REFUTED;
    // A proof must cover more inputs than a witness may use.
    Term in_one_row = settler->refuter->trial.is_wave ? encode_ids_in_one_row(encoder) : TERM_TRUE;
    query.keeps_views_apart = true;
    if ((encoder->interface->objects_of_kind[OBJECT_NOALIAS].count || in_one_row != TERM_TRUE) &&
        !solver_abstracted(settler->solver) &&
        ask(settler, term_and(encoder->graph, in_one_row, any_fails(goals)), query) == ANSWER_YES &&
        replays(settler))
        return OUTCOME_REFUTED;
    return OUTCOME_FAILS;
}

// Drops the goals that hold in every case. Returns whether a case was a counterexample.
static bool refutes_by_cases(Settler *settler, Goals *goals, double share) {
    Encoder *encoder = settler->encoder;
    TermGraph *graph = encoder->graph;
    double deadline = clock_now() + share * (settler->deadline - clock_now());
    Term assumed = term_not(graph, exceeds_bounds(encoder));
    TermVec formulas = assumptions(encoder);
    VEC_EACH (formula, formulas)
        assumed = term_and(graph, assumed, *formula);
    VEC_FREE(formulas);
    uint32_t kept = 0;
    bool has_witness = false;
    VEC_EACH (goal, goals->list) {
        Term fails = term_not(graph, goal->shortcut ? goal->shortcut : goal->claim);
        Term given = term_and(graph, assumed, bdd_term(encoder->bdds, goal->guard));
        // That a shortcut fails shows nothing, so it is not worth exact arithmetic.
        bool is_exact = settler->steps & STEP_EXACT && !goal->shortcut;
        Answer answer =
            has_witness ? ANSWER_UNKNOWN
                        : cases_check(encoder, settler->solver, fails, given, is_exact, deadline);
        has_witness |= answer == ANSWER_YES && replays(settler);
        if (answer != ANSWER_NO)
            goals->list.at[kept++] = *goal;
    }
    goals->list.count = kept;
    return has_witness;
}

static Outcome work_through(Settler *settler, Goals *goals) {
    Encoder *encoder = settler->encoder;
    if (settler->steps & (STEP_SAME_TERMS | STEP_ABSTRACT))
        drop_proved(goals, lemma_is_evident, INT_MAX);
    if (settler->steps & STEP_ABSTRACT && encoder->graph->nodes.count > SMALL_GRAPH)
        drop_proved(goals, holds_by_parts, MOST_FAILED_LEMMAS);
    if (encoder->bdds->exhausted)
        return OUTCOME_TOO_HARD;
    if (encoder->options.against_machine && settler->steps & STEP_ABSTRACT &&
        !encoder->options.frees_source_choices &&
        refutes_by_cases(settler, goals, percent(CASES_PERCENT)))
        return OUTCOME_REFUTED;
    if (!goals->list.count)
        return OUTCOME_HOLDS;
    settler->failed = goals->list.at[0];
    Outcome outcome = OUTCOME_FAILS;
    bool is_last = !(settler->steps & STEP_EXACT);
    if (settler->steps & STEP_ABSTRACT) {
        outcome = ask_about_all(settler, goals, false, 1);
        is_last |= outcome != OUTCOME_FAILS || !solver_abstracted(settler->solver);
    }
    return is_last ? outcome : ask_about_all(settler, goals, true, percent(EXACT_PERCENT));
}

Outcome settle_goals(Settler *settler, Goals *goals) {
    // These lemmas are certainly needed, unlike those that matching tries.
    settler->encoder->lemmas->effort *= 5;
    return work_through(settler, goals);
}

Outcome settle_goals_before(Settler *settler, Goals *goals, const EncodedLoop *loop) {
    if (!goals->list.count)
        return OUTCOME_HOLDS;
    Lemmas *lemmas = settler->encoder->lemmas;
    Encoding *source = &settler->encoder->source;
    uint32_t undefined = source->undefined.count, excluded = source->excluded.count;
    source->undefined.count = loop->undefined_before;
    source->excluded.count = loop->excluded_before;
    lemmas_forget_facts(lemmas);
    VEC_EACH (item, source->undefined)
        lemmas_assume_false(lemmas, item->guard, item->condition);
    VEC_EACH (item, source->excluded)
        lemmas_assume_false(lemmas, item->guard, item->condition);
    Outcome outcome = work_through(settler, goals);
    source->undefined.count = undefined;
    source->excluded.count = excluded;
    return outcome;
}
