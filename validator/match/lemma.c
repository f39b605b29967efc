#include "validator/match/lemma.h"

#include "core/support/clock.h"
#include "core/support/rng.h"

enum {
    EFFORT_PER_LOGIC_STEP = 150,
    MOST_OPENED = 1500,
    MOST_EXCUSES = 400,
    RELEVANCE_DEPTH = 4,
    EFFORT = 600000,
};

Lemmas *lemmas_new(TermMemory *memory, BddTable *bdds) {
    Lemmas *lemmas = g_new0(Lemmas, 1);
    lemmas->graph = memory->graph;
    lemmas->memory = memory;
    lemmas->bdds = bdds;
    lemmas->widener.graph = memory->graph;
    lemmas->results = g_hash_table_new(NULL, NULL);
    lemmas->resisting = g_hash_table_new(NULL, NULL);
    lemmas->effort = EFFORT;
    return lemmas;
}

void lemmas_free(Lemmas *lemmas) {
    VEC_FREE(lemmas->false_under);
    VEC_FREE(lemmas->true_under);
    widener_clear(&lemmas->widener);
    VEC_FREE(lemmas->facts);
    VEC_FREE(lemmas->seen);
    VEC_FREE(lemmas->open);
    VEC_FREE(lemmas->depths);
    g_hash_table_unref(lemmas->results);
    g_hash_table_unref(lemmas->resisting);
    g_free(lemmas);
}

void lemmas_forget_facts(Lemmas *lemmas) {
    lemmas->false_under.count = lemmas->true_under.count = lemmas->facts.count = 0;
    lemmas->facts_hash = 0;
    lemmas->missed_solver = false;
}

void lemmas_assume_false(Lemmas *lemmas, Bdd guard, Term condition) {
    TermGraph *graph = lemmas->graph;
    Bdd known = *index_entry(&lemmas->false_under, condition);
    if (bdd_implies(lemmas->bdds, guard, known))
        return;
    *index_entry(&lemmas->false_under, condition) = bdd_or(lemmas->bdds, known, guard);
    lemmas->facts_hash = hash_combine(lemmas->facts_hash, (uint64_t)guard << 32 | condition);
    Term holds = term_op(graph, condition) == OP_NOT ? term_operand(graph, condition, 0) : NO_TERM;
    if (holds)
        *index_entry(&lemmas->true_under, holds) = lemmas->false_under.at[condition];
    if (term_op(graph, holds) == OP_AND) {
        lemmas_assume_false(lemmas, guard, term_not(graph, term_operand(graph, holds, 0)));
        lemmas_assume_false(lemmas, guard, term_not(graph, term_operand(graph, holds, 1)));
    } else if (term_op(graph, condition) == OP_OR) {
        lemmas_assume_false(lemmas, guard, term_operand(graph, condition, 0));
        lemmas_assume_false(lemmas, guard, term_operand(graph, condition, 1));
    } else if (known == BDD_FALSE) {
        VEC_PUSH(lemmas->facts, condition);
    }
}

static bool has_flags(const Lemmas *lemmas, Term term, unsigned flags) {
    return (term_node(lemmas->graph, term)->flags & flags) == flags;
}

typedef struct {
    Lemmas *lemmas;
    GHashTable *results;
    Bdd guard;
} Unfolding;

// A flag is unfolded through that many named ones, and then stands for itself.
static Bdd unfold(Unfolding *unfolding, Term term, unsigned depth) {
    Lemmas *lemmas = unfolding->lemmas;
    BddTable *bdds = lemmas->bdds;
    void *known;
    if (g_hash_table_lookup_extended(unfolding->results, GUINT_TO_POINTER(term), NULL, &known))
        return GPOINTER_TO_UINT(known);
    Bdd result, excluded = *index_entry(&lemmas->false_under, term);
    bool is_named = has_flags(lemmas, term, TERM_NAMED_POISON);
    if (bdds->exhausted || (excluded && bdd_implies(bdds, unfolding->guard, excluded)))
        return BDD_FALSE;
    Bdd included = *index_entry(&lemmas->true_under, term);
    if (included && bdd_implies(bdds, unfolding->guard, included))
        return BDD_TRUE;
    if (!term_is_logic(lemmas->graph, term) || bdd_is_known(bdds, term)) {
        result = bdd_of_term(bdds, term);
    } else if (is_named && !depth) {
        result = bdd_atom(bdds, term);
    } else {
        Bdd operands[3] = {0};
        for (unsigned i = 0; i < term_node(lemmas->graph, term)->count; i++)
            operands[i] = unfold(unfolding, term_operand(lemmas->graph, term, i), depth - is_named);
        result = bdd_combine(bdds, term_op(lemmas->graph, term), operands);
    }
    result = bdd_or(bdds, bdd_without(bdds, result, excluded), included);
    g_hash_table_insert(unfolding->results, GUINT_TO_POINTER(term), GUINT_TO_POINTER(result));
    return result;
}

// The parts of a disjunction, nearest first.
static TermVec disjuncts_of(Lemmas *lemmas, Term term) {
    TermVec parts = {0};
    uint32_t stamp = ++lemmas->stamp;
    VEC_PUSH(parts, term);
    *index_entry(&lemmas->seen, term) = stamp;
    for (uint32_t next = 0; next < parts.count && parts.count < MOST_EXCUSES; next++) {
        for (unsigned i = 0; term_op(lemmas->graph, parts.at[next]) == OP_OR && i < 2; i++) {
            Term part = term_operand(lemmas->graph, parts.at[next], i);
            if (*index_entry(&lemmas->seen, part) != stamp)
                VEC_PUSH(parts, part);
            *index_entry(&lemmas->seen, part) = stamp;
        }
    }
    return parts;
}

static bool is_evident_at(Lemmas *lemmas, Lemma lemma, const TermVec *excuses, unsigned depth,
                          bool *ran_out) {
    BddTable *bdds = lemmas->bdds;
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    Unfolding unfolding = {lemmas, results, lemma.guard};
    BddAttempt attempt = bdd_begin_attempt(bdds, lemmas->effort / EFFORT_PER_LOGIC_STEP);
    // An excuse that is no plain disjunction is unfolded as well; the others are simply false.
    Bdd care = lemma.guard;
    for (uint32_t i = 0; i < MIN(excuses->count, 8 * depth); i++)
        if (term_op(lemmas->graph, excuses->at[i]) != OP_OR &&
            term_is_logic(lemmas->graph, excuses->at[i]))
            care = bdd_without(bdds, care, unfold(&unfolding, excuses->at[i], depth));
    g_hash_table_remove_all(results);
    VEC_EACH (excuse, *excuses)
        g_hash_table_insert(results, GUINT_TO_POINTER(*excuse), GUINT_TO_POINTER(BDD_FALSE));
    bool holds = bdd_implies(bdds, care, unfold(&unfolding, lemma.claim, depth));
    *ran_out = !bdd_end_attempt(bdds, attempt);
    return holds && !*ran_out;
}

bool lemma_is_evident(Lemmas *lemmas, Lemma lemma) {
    if (lemma.claim == TERM_TRUE || lemma.guard == BDD_FALSE || lemma.unless == TERM_TRUE)
        return true;
    Term denial = term_not(lemmas->graph, lemma.claim);
    if (bdd_implies(lemmas->bdds, lemma.guard, *index_entry(&lemmas->false_under, denial)))
        return true;
    TermVec excuses = disjuncts_of(lemmas, lemma.unless);
    bool holds = false, ran_out = false;
    for (unsigned depth = 1; depth <= 16 && !holds && !ran_out; depth *= 4)
        holds = is_evident_at(lemmas, lemma, &excuses, depth, &ran_out);
    VEC_FREE(excuses);
    return holds;
}

typedef struct {
    Lemmas *lemmas;
    Bdd guard;
} WrapFacts;

// disjuncts_of() has just marked the excuses as seen.
static bool cannot_wrap(void *context, Term wraps) {
    const WrapFacts *facts = context;
    Lemmas *lemmas = facts->lemmas;
    return *index_entry(&lemmas->seen, wraps) == lemmas->stamp ||
           bdd_implies(lemmas->bdds, facts->guard, *index_entry(&lemmas->false_under, wraps));
}

bool lemma_sums_agree(Lemmas *lemmas, Lemma lemma, Term a, Term b) {
    TermVec excuses = disjuncts_of(lemmas, lemma.unless);
    VEC_FREE(excuses);
    Term difference = term_binary(lemmas->graph, OP_SUB, a, b);
    return term_equals(
        lemmas->graph,
        widen(&lemmas->widener, difference, cannot_wrap, &(WrapFacts){lemmas, lemma.guard}), 0);
}

static bool is_costly(const TermNode *node) {
    if (node->op >= OP_COUNT)
        return true;
    unsigned properties = wave_ops[node->op].properties;
    return properties & OP_IS_ARITHMETIC && !(properties & OP_IS_TEST) && node->op != OP_FMIN &&
           node->op != OP_FMAX;
}

// Opens all that only one side has, and shared terms through `depth` named values.
static void open_cone(Lemmas *lemmas, Term term, unsigned depth) {
    TermGraph *graph = lemmas->graph;
    TermNode node = *term_node(graph, term);
    if (!node.width || node.op == TERM_CONSTANT || lemmas->opened > MOST_OPENED ||
        (*index_entry(&lemmas->seen, term) == lemmas->stamp &&
         *index_entry(&lemmas->depths, term) >= depth))
        return;
    *index_entry(&lemmas->seen, term) = lemmas->stamp;
    *index_entry(&lemmas->depths, term) = depth;
    bool is_shared = has_flags(lemmas, term, TERM_IN_SOURCE | TERM_IN_TARGET);
    bool is_boundary = term_is_logic(graph, term) ? node.flags & TERM_NAMED_POISON
                                                  : node.flags & TERM_NAMED || is_costly(&node);
    if (node.op == TERM_ACROSS || (is_shared && is_boundary && !depth--))
        return;
    if (is_shared && is_costly(&node))
        depth = 0;
    lemmas->opened += *index_entry(&lemmas->open, term) != lemmas->stamp;
    *index_entry(&lemmas->open, term) = lemmas->stamp;
    if (lemmas->as_written && term_as_written(graph, term) != term) {
        open_cone(lemmas, term_as_written(graph, term), depth);
        return;
    }
    if (node.op == TERM_LOAD && !is_shared) {
        Term cells = memory_expand_load(lemmas->memory, term);
        open_cone(lemmas, cells, depth);
        return;
    }
    if (node.op == TERM_LOAD)
        *index_entry(&lemmas->open, term) = 0;
    for (unsigned i = 0; node.op != TERM_LOAD && i < node.count; i++)
        open_cone(lemmas, term_operand(graph, term, i), depth);
}

static bool touches_cone(Lemmas *lemmas, Term term, unsigned depth) {
    if (*index_entry(&lemmas->seen, term) == lemmas->stamp)
        return true;
    term = lemmas->as_written ? term_as_written(lemmas->graph, term) : term;
    const TermNode copy = *term_node(lemmas->graph, term), *node = &copy;
    bool stops = !depth || is_costly(node) || (node->op == OP_SELECT && node->width > 1);
    for (unsigned i = 0; !stops && i < node->count; i++)
        if (touches_cone(lemmas, term_operand(lemmas->graph, term, i),
                         depth - (node->flags & TERM_NAMED && depth > 1 ? 2 : 1)))
            return true;
    return false;
}

typedef struct {
    TermVec formulas;
    TermVec logic, relevant; // to be opened once all have been judged against the claim's cone
    GHashTable *visited;
} Premises;

static void sort_out_logic(Lemmas *lemmas, Premises *premises, Term term) {
    if (!g_hash_table_add(premises->visited, GUINT_TO_POINTER(term)))
        return;
    if (!term_is_logic(lemmas->graph, term)) {
        if (touches_cone(lemmas, term, RELEVANCE_DEPTH))
            VEC_PUSH(premises->relevant, term);
        return;
    }
    VEC_PUSH(premises->logic, term);
    for (unsigned i = 0; i < term_node(lemmas->graph, term)->count; i++) {
        Term operand = term_operand(lemmas->graph, term, i);
        if (!has_flags(lemmas, operand, TERM_NAMED_POISON) ||
            !term_is_logic(lemmas->graph, operand) || bdd_is_known(lemmas->bdds, operand))
            sort_out_logic(lemmas, premises, operand);
    }
}

static void deny_if_relevant(Lemmas *lemmas, Premises *premises, Term term, Bdd guard, Bdd under) {
    TermGraph *graph = lemmas->graph;
    bool is_disjunction = term_op(graph, term) == OP_OR;
    if (!touches_cone(lemmas, term,
                      is_disjunction ? 0 : RELEVANCE_DEPTH + term_is_logic(graph, term)) ||
        bdd_and(lemmas->bdds, guard, under) == BDD_FALSE)
        return;
    Term when = bdd_term(lemmas->bdds, bdd_restrict(lemmas->bdds, under, guard));
    Term denial = term_not(graph, term_and(graph, when, term));
    VEC_PUSH(premises->formulas, denial);
    if (is_disjunction && when == TERM_TRUE) {
        VEC_PUSH(premises->logic, denial);
        return;
    }
    sort_out_logic(lemmas, premises, denial);
    sort_out_logic(lemmas, premises, term);
}

static void gather_premises(Lemmas *lemmas, Premises *premises, Lemma lemma, const TermVec *excuses,
                            const TermVec *cone) {
    Term guard = bdd_term(lemmas->bdds, lemma.guard);
    VEC_PUSH(premises->formulas, guard);
    sort_out_logic(lemmas, premises, guard);
    VEC_EACH (excuse, *excuses)
        deny_if_relevant(lemmas, premises, *excuse, lemma.guard, BDD_TRUE);
    for (int pass = 0; pass < 2; pass++) {
        const TermVec *terms = pass ? cone : &lemmas->facts;
        for (uint32_t i = 0; i < terms->count; i++)
            deny_if_relevant(lemmas, premises, terms->at[i], lemma.guard,
                             *index_entry(&lemmas->false_under, terms->at[i]));
    }
}

// The disjunctions in the claim that are known not to hold somewhere.
static void find_denied(Lemmas *lemmas, Term term, GHashTable *visited, TermVec *found) {
    if (term_width(lemmas->graph, term) != 1 || !g_hash_table_add(visited, GUINT_TO_POINTER(term)))
        return;
    if (*index_entry(&lemmas->false_under, term) && term_op(lemmas->graph, term) == OP_OR)
        VEC_PUSH(*found, term);
    if (*index_entry(&lemmas->open, term) != lemmas->stamp)
        return;
    for (unsigned i = 0; i < term_node(lemmas->graph, term)->count; i++)
        find_denied(lemmas, term_operand(lemmas->graph, term, i), visited, found);
}

static Answer ask(Lemmas *lemmas, Query query) {
    query.is_quick = true;
    query.effort = lemmas->effort / 2;
    Answer answer = solver_check(lemmas->solver, &query);
    query.is_quick = false;
    query.effort = lemmas->effort * 2;
    return answer == ANSWER_UNKNOWN && !query.is_exact ? solver_check(lemmas->solver, &query)
                                                       : answer;
}

static Answer refute_at(Lemmas *lemmas, Lemma lemma, const TermVec *excuses, unsigned depth,
                        bool is_exact) {
    Term denial = term_not(lemmas->graph, lemma.claim);
    lemmas->stamp++;
    lemmas->opened = 0;
    open_cone(lemmas, denial, depth);
    if (lemmas->opened > MOST_OPENED)
        return ANSWER_UNKNOWN;
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Premises premises = {.visited = visited};
    TermVec denied = {0};
    find_denied(lemmas, denial, visited, &denied);
    g_hash_table_remove_all(visited);
    VEC_PUSH(premises.formulas, denial);
    gather_premises(lemmas, &premises, lemma, excuses, &denied);
    VEC_EACH (term, premises.logic)
        *index_entry(&lemmas->open, *term) = lemmas->stamp;
    VEC_EACH (term, premises.relevant) {
        *index_entry(&lemmas->open, *term) = lemmas->stamp;
        for (unsigned i = 0; i < term_node(lemmas->graph, *term)->count; i++)
            open_cone(lemmas, term_operand(lemmas->graph, *term, i), MAX(depth, 1));
    }
    Query query = {.formulas = premises.formulas.at,
                   .count = premises.formulas.count,
                   .open = &lemmas->open,
                   .stamp = lemmas->stamp,
                   .is_exact = is_exact,
                   .as_written = lemmas->as_written,
                   .hides_floats = !is_exact,
                   .deadline = lemmas->deadline};
    Answer answer = ask(lemmas, query);
    query.hides_floats = false;
    if (answer == ANSWER_YES && solver_hid_floats(lemmas->solver))
        answer = ask(lemmas, query);
    VEC_FREE(denied);
    VEC_FREE(premises.formulas);
    VEC_FREE(premises.logic);
    VEC_FREE(premises.relevant);
    return answer;
}

static bool holds_by_solver(Lemmas *lemmas, Lemma lemma) {
    static const struct {
        unsigned depth;
        bool as_written;
    } levels[] = {{0, true}, {1, false}, {2, true}, {6, false}};
    TermVec excuses = disjuncts_of(lemmas, lemma.unless);
    Answer answer = ANSWER_YES;
    bool may_be_exact[G_N_ELEMENTS(levels)] = {0};
    unsigned stalls = 0;
    for (size_t i = 0;
         i < (lemma.is_hunch ? 2 : G_N_ELEMENTS(levels)) && answer != ANSWER_NO && stalls < 2;
         i++) {
        lemmas->as_written = levels[i].as_written;
        answer = refute_at(lemmas, lemma, &excuses, levels[i].depth, false);
        may_be_exact[i] =
            answer == ANSWER_YES && solver_abstracted(lemmas->solver) && !lemma.is_hunch;
        stalls += answer == ANSWER_UNKNOWN;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(levels) && answer != ANSWER_NO; i += 2) {
        lemmas->as_written = levels[i].as_written;
        if (may_be_exact[i] &&
            (answer = refute_at(lemmas, lemma, &excuses, levels[i].depth, true)) == ANSWER_UNKNOWN)
            break;
    }
    VEC_FREE(excuses);
    return answer == ANSWER_NO;
}

bool lemma_holds(Lemmas *lemmas, Lemma lemma) {
    if (lemma_is_evident(lemmas, lemma))
        return true;
    lemmas->missed_solver |= !lemmas->solver;
    if (!lemmas->solver || clock_now() > lemmas->deadline)
        return false;
    uint64_t hash = hash_combine(hash_combine(lemmas->facts_hash + lemmas->effort, lemma.guard),
                                 (uint64_t)lemma.claim << 32 | lemma.unless);
    void *known = NULL;
    if (!g_hash_table_lookup_extended(lemmas->results, GSIZE_TO_POINTER(hash), NULL, &known)) {
        known = GINT_TO_POINTER(holds_by_solver(lemmas, lemma));
        g_hash_table_insert(lemmas->results, GSIZE_TO_POINTER(hash), known);
    }
    return known;
}

static bool is_clear_by_parts(Lemmas *lemmas, Term flag, Lemma lemma, bool insists,
                              GHashTable *done) {
    TermGraph *graph = lemmas->graph;
    if (!g_hash_table_add(done, GUINT_TO_POINTER(flag)))
        return true;
    if (!insists && g_hash_table_contains(lemmas->resisting, GUINT_TO_POINTER(flag)))
        return false;
    lemma.claim = term_not(graph, flag);
    bool is_clear;
    if (term_op(graph, flag) == OP_OR) {
        // The older part first: if that has resisted, the newer is not worth a query.
        is_clear = lemma_is_evident(lemmas, lemma) ||
                   (is_clear_by_parts(lemmas, term_operand(graph, flag, 0), lemma, insists, done) &&
                    is_clear_by_parts(lemmas, term_operand(graph, flag, 1), lemma, insists, done));
    } else {
        is_clear = lemma_holds(lemmas, lemma);
    }
    if (!is_clear && lemmas->solver)
        g_hash_table_add(lemmas->resisting, GUINT_TO_POINTER(flag));
    if (is_clear && insists && lemma.unless == TERM_FALSE)
        lemmas_assume_false(lemmas, lemma.guard, flag);
    return is_clear;
}

bool lemma_flag_is_clear(Lemmas *lemmas, Term flag, Bdd guard, Term unless, bool insists) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    return is_clear_by_parts(lemmas, flag, (Lemma){NO_TERM, guard, unless, false}, insists, done);
}
