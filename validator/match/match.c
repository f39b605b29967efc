#include "validator/match/match.h"

#include "core/support/clock.h"
#include "validator/match/narrow.h"
#include "validator/term/likeness.h"
#include "validator/tuning.h"

#include <stdlib.h>

enum {
    CONVINCING = 10000,
};

Matcher *matcher_new(Lemmas *lemmas, const WaveProgram *source, const WaveProgram *target) {
    Matcher *matcher = g_new0(Matcher, 1);
    matcher->graph = lemmas->graph;
    matcher->lemmas = lemmas;
    matcher->samples = (Samples){.graph = lemmas->graph, .sampler = sampler_for(source, target)};
    matcher->latest = g_hash_table_new(NULL, NULL);
    matcher->lighter = g_hash_table_new(NULL, NULL);
    return matcher;
}

void matcher_free(Matcher *matcher) {
    samples_clear(&matcher->samples);
    VEC_FREE(matcher->values);
    VEC_FREE(matcher->branches);
    g_hash_table_unref(matcher->latest);
    g_hash_table_unref(matcher->lighter);
    g_free(matcher);
}

void matcher_restart(Matcher *matcher) {
    matcher->values.count = matcher->position = matcher->facts_seen = matcher->misses = 0;
    matcher->branches.count = 0;
    matcher->impossible = 0;
    g_hash_table_remove_all(matcher->latest);
    g_hash_table_remove_all(matcher->lighter);
    lemmas_forget_facts(matcher->lemmas);
    VEC_EACH (node, matcher->graph->nodes)
        node->flags &= ~(TERM_IN_SOURCE | TERM_IN_TARGET | TERM_NAMED | TERM_NAMED_POISON);
}

static void name_term(TermGraph *graph, Term term, uint8_t side, uint8_t kind) {
    term_mark_all(graph, term, side);
    term_node(graph, term)->flags |= kind;
}

static uint32_t latest_with(const Matcher *matcher, Term value) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(matcher->latest, GUINT_TO_POINTER(value)));
}

void match_note(Matcher *matcher, TargetValue value) {
    name_term(matcher->graph, value.value, TERM_IN_TARGET, TERM_NAMED);
    name_term(matcher->graph, value.poison, TERM_IN_TARGET, TERM_NAMED_POISON);
    if (term_is_constant(matcher->graph, value.value) && value.poison == TERM_FALSE)
        return;
    value.next_alike = latest_with(matcher, value.value);
    VEC_PUSH(matcher->values, value);
    g_hash_table_insert(matcher->latest, GUINT_TO_POINTER(value.value),
                        GUINT_TO_POINTER(matcher->values.count));
}

typedef struct {
    TargetValue value;
    uint32_t index;
    int score;
} Candidate;

typedef VEC(Candidate) CandidateVec;

static int by_score(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->score != b->score ? b->score - a->score : (int)a->index - (int)b->index;
}

static bool varies(Matcher *matcher, Term value, LaneMask samples) {
    Bits first = samples ? samples_value(&matcher->samples, value, __builtin_ctzll(samples)) : 0;
    EACH_LANE (sample, samples)
        if (samples_value(&matcher->samples, value, sample) != first)
            return true;
    return false;
}

// Samples that never tell the value from a constant say little, so then its variables must agree
// too.
static int rate(Matcher *matcher, Term value, const Candidate *candidate, LaneMask agree,
                bool is_telling) {
    const TermNode *own = term_node(matcher->graph, value);
    const TermNode *other = term_node(matcher->graph, candidate->value.value);
    int strangers = __builtin_popcountll(own->support ^ other->support);
    if (!is_telling && (strangers > 2 || !(own->support & other->support)))
        return -1;
    int distance = abs((int)candidate->index - (int)matcher->position);
    return (is_telling ? CONVINCING : 0) + 4000 + 20 * __builtin_popcountll(agree) -
           50 * strangers - MIN(distance, 400) + (other->flags & TERM_IN_SOURCE ? 0 : 500);
}

void match_rule_out(Matcher *matcher, Term condition, Bdd guard) {
    matcher->impossible |= samples_where(&matcher->samples, condition) &
                           samples_where(&matcher->samples, bdd_term(matcher->lemmas->bdds, guard));
}

// Samples break most bounds, so of the source's undefined behaviour only overflow rules one out.
static LaneMask possible_samples(Matcher *matcher) {
    Lemmas *lemmas = matcher->lemmas;
    for (; matcher->facts_seen < lemmas->facts.count; matcher->facts_seen++) {
        Term fact = lemmas->facts.at[matcher->facts_seen];
        unsigned op = term_op(matcher->graph, fact);
        if (op >= OP_UADD_WRAPS && op <= OP_SMUL_WRAPS)
            match_rule_out(matcher, fact, lemmas->false_under.at[fact]);
    }
    return __builtin_popcountll(matcher->impossible) > 52 ? UINT64_MAX : ~matcher->impossible;
}

static CandidateVec find_candidates(Matcher *matcher, Term value, Term poison, Bdd guard) {
    TermGraph *graph = matcher->graph;
    Samples *samples = &matcher->samples;
    BddTable *bdds = matcher->lemmas->bdds;
    LaneMask defined = ~samples_where(samples, poison) & possible_samples(matcher);
    LaneMask wanted = defined & samples_where(samples, bdd_term(bdds, guard));
    bool is_reached = __builtin_popcountll(wanted) >= 3;
    bool is_telling = varies(matcher, value, is_reached ? wanted : defined);
    unsigned width = term_width(graph, value);
    CandidateVec found = {0};
    uint32_t first = matcher->position > SEARCH_WINDOW ? matcher->position - SEARCH_WINDOW : 0;
    for (uint32_t i = first; i < MIN(matcher->values.count, matcher->position + SEARCH_WINDOW);
         i++) {
        Candidate candidate = {matcher->values.at[i], i, 0};
        Term other = candidate.value.value;
        if (term_width(graph, other) != width || latest_with(matcher, other) != i + 1)
            continue;
        LaneMask agree = samples_agree(samples, value, other);
        if (width == 1 && __builtin_popcountll(agree & (is_reached ? wanted : defined)) * 2 <
                              __builtin_popcountll(is_reached ? wanted : defined)) {
            candidate.value = (TargetValue){.value = term_not(graph, other)};
            agree = ~agree;
        }
        if (wanted & ~agree || (!is_reached && __builtin_popcountll(agree & defined) * 4 <
                                                   __builtin_popcountll(defined)))
            continue;
        candidate.score = rate(matcher, value, &candidate, agree,
                               is_telling && (is_reached || !(defined & ~agree)));
        if (candidate.score >= 0)
            VEC_PUSH(found, candidate);
    }
    if (found.count)
        qsort(found.at, found.count, sizeof *found.at, by_score);
    found.count = MIN(found.count, MOST_EVIDENT_TRIES);
    if (wanted && (is_reached || width == 1) && !varies(matcher, value, wanted) && !found.count) {
        Term constant =
            term_constant(graph, width, samples_value(samples, value, __builtin_ctzll(wanted)));
        VEC_PUSH(found, (Candidate){{.value = constant}, matcher->position, 0});
    }
    return found;
}

// Z3 sees no further than a load or call whose state differs, so those are compared by their parts.
static Term claim_for_solver(TermGraph *graph, Term a, Term b) {
    return term_op(graph, a) >= OP_COUNT && term_op(graph, a) == term_op(graph, b)
               ? term_likeness(graph, a, b, RELATION_SAME)
               : term_eq(graph, a, b);
}

static const Candidate *prove_one(Matcher *matcher, const CandidateVec *candidates, Term value,
                                  Term poison, Bdd guard) {
    TermGraph *graph = matcher->graph;
    VEC_EACH (candidate, *candidates) {
        Term claim = term_likeness(graph, value, candidate->value.value, RELATION_SAME);
        Lemma lemma = {claim, guard, poison, LEMMA_LOCAL};
        if (lemma_is_evident(matcher->lemmas, lemma) ||
            (term_width(graph, value) > 1 &&
             lemma_sums_agree(matcher->lemmas, lemma, value, candidate->value.value)))
            return candidate;
    }
    for (uint32_t i = 0; i < MIN(candidates->count, MOST_SOLVER_TRIES); i++) {
        Term alike = term_likeness(graph, value, candidates->at[i].value.value, RELATION_SAME);
        Lemma narrowed = {term_narrowed(matcher->lemmas->bdds, alike, guard), guard, poison,
                          LEMMA_LOCAL};
        if (narrowed.claim != alike && lemma_is_evident(matcher->lemmas, narrowed))
            return &candidates->at[i];
        Term claim = claim_for_solver(graph, value, candidates->at[i].value.value);
        if (lemma_holds(matcher->lemmas,
                        (Lemma){claim, guard, poison,
                                candidates->at[i].score < CONVINCING ? LEMMA_HUNCH : LEMMA_LOCAL}))
            return &candidates->at[i];
    }
    return NULL;
}

TargetValue match_value(Matcher *matcher, Term value, Term poison, Bdd guard) {
    TermGraph *graph = matcher->graph;
    TargetValue result = {.value = value};
    Term plain = term_op(graph, value) == OP_NOT ? term_operand(graph, value, 0) : value;
    if (latest_with(matcher, value) && !term_is_constant(graph, value)) {
        if (!(term_node(graph, value)->flags & TERM_IN_SOURCE))
            matcher->position = latest_with(matcher, value);
    } else if (matcher->is_on && !(term_node(graph, plain)->flags & TERM_IN_TARGET) &&
               term_node(graph, plain)->count && clock_now() < matcher->lemmas->deadline) {
        CandidateVec candidates = find_candidates(matcher, value, poison, guard);
        // After a real difference nothing that follows from it matches, so patience runs out.
        if (matcher->misses > MOST_MISSES)
            candidates.count = MIN(candidates.count, matcher->misses % 8 == 0);
        const Candidate *proved = prove_one(matcher, &candidates, value, poison, guard);
        if (proved && !(term_node(graph, proved->value.value)->flags & TERM_IN_SOURCE))
            matcher->position = proved->index;
        matcher->misses =
            proved ? 0 : matcher->misses + (candidates.count || matcher->misses > MOST_MISSES);
        result = proved ? proved->value : result;
        VEC_FREE(candidates);
    }
    name_term(graph, result.value, TERM_IN_SOURCE, TERM_NAMED);
    return result;
}

static Term find_lighter(Matcher *matcher, Term poison, Term value, Bdd guard) {
    Lemmas *lemmas = matcher->lemmas;
    const TargetValue *values = matcher->values.at;
    for (int pass = 0; pass < 3; pass++) {
        unsigned tries = 0;
        for (uint32_t at = latest_with(matcher, value); at && tries < MOST_EVIDENT_TRIES;
             at = values[at - 1].next_alike) {
            Term other = values[at - 1].poison;
            if (other == poison)
                return other;
            if (pass == 0 || bdd_and(lemmas->bdds, guard, values[at - 1].guard) == BDD_FALSE ||
                (pass == 2 && tries >= MOST_SOLVER_TRIES))
                continue;
            tries++;
            Lemma lemma = {term_not(matcher->graph, other), guard, poison, LEMMA_LOCAL};
            if (pass == 1 ? lemma_is_evident(lemmas, lemma)
                          : lemma_flag_is_clear(lemmas, other, guard, poison, false))
                return other;
        }
    }
    return poison;
}

Term match_poison(Matcher *matcher, Term poison, Term value, Bdd guard) {
    TermGraph *graph = matcher->graph;
    bool may_match = matcher->is_on && !term_is_constant(graph, value) &&
                     clock_now() < matcher->lemmas->deadline;
    Term lighter = may_match ? find_lighter(matcher, poison, value, guard) : poison;
    Term covering = term_or(graph, poison, lighter);
    if (lighter != covering && !(term_node(graph, covering)->flags & TERM_IN_TARGET))
        g_hash_table_insert(matcher->lighter, GUINT_TO_POINTER(covering),
                            GUINT_TO_POINTER(lighter));
    name_term(graph, covering, TERM_IN_SOURCE, TERM_NAMED_POISON);
    return covering;
}

Term match_lighter_poison(const Matcher *matcher, Term poison) {
    Term lighter =
        GPOINTER_TO_UINT(g_hash_table_lookup(matcher->lighter, GUINT_TO_POINTER(poison)));
    return lighter ? lighter : poison;
}

Term match_guess(Matcher *matcher, Term value, Term unless, uint16_t last_scope,
                 bool may_be_undef) {
    LaneMask free = samples_where(&matcher->samples, unless);
    const TargetValue *best = NULL;
    int best_score = -1;
    VEC_EACH (other, matcher->values) {
        const TermNode *node = term_node(matcher->graph, other->value);
        if (node->width != term_width(matcher->graph, value) || node->scope > last_scope ||
            (!may_be_undef && (node->flags & TERM_HAS_UNDEF || other->poison != TERM_FALSE)))
            continue;
        LaneMask agree = samples_agree(&matcher->samples, value, other->value);
        int score =
            (agree | free) != UINT64_MAX || !agree
                ? -1
                : __builtin_popcountll(agree) + (node->flags & TERM_IN_SOURCE ? 0 : MAX_LANES);
        if (score > best_score) {
            best = other;
            best_score = score;
        }
    }
    return best ? best->value : NO_TERM;
}

bool match_terms(Matcher *matcher, Term a, Term b, Bdd guard) {
    Lemmas *lemmas = matcher->lemmas;
    if (a == b)
        return true;
    if (!matcher->is_on || samples_where(&matcher->samples, bdd_term(lemmas->bdds, guard)) &
                               ~samples_agree(&matcher->samples, a, b))
        return false;
    return lemma_holds(lemmas, (Lemma){term_likeness(matcher->graph, a, b, RELATION_SAME), guard,
                                       TERM_FALSE, LEMMA_LOCAL});
}
