#include "validator/match/cone.h"

#include "validator/tuning.h"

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
    bool is_shared = term_has_flags(lemmas->graph, term, TERM_IN_SOURCE | TERM_IN_TARGET);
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
    Bdd guard;
    uint64_t support; // facts about other variables are left out
} Premises;

static void sort_out_logic(Lemmas *lemmas, Premises *premises, Term term) {
    if (!g_hash_table_add(premises->visited, GUINT_TO_POINTER(term)))
        return;
    if (!term_is_logic(lemmas->graph, term)) {
        if (touches_cone(lemmas, term, RELEVANCE_DEPTH))
            VEC_PUSH(premises->relevant, term);
        // A premise may hold only unless some value is poison.
        else if (bdd_implies(lemmas->bdds, premises->guard,
                             *index_entry(&lemmas->false_under, term)))
            VEC_PUSH(premises->formulas, term_not(lemmas->graph, term));
        return;
    }
    VEC_PUSH(premises->logic, term);
    for (unsigned i = 0; i < term_node(lemmas->graph, term)->count; i++) {
        Term operand = term_operand(lemmas->graph, term, i);
        if (!term_has_flags(lemmas->graph, operand, TERM_NAMED_POISON) ||
            !term_is_logic(lemmas->graph, operand) || bdd_is_known(lemmas->bdds, operand))
            sort_out_logic(lemmas, premises, operand);
    }
}

static void deny_if_relevant(Lemmas *lemmas, Premises *premises, Term term, Bdd guard, Bdd under) {
    TermGraph *graph = lemmas->graph;
    bool is_disjunction = term_op(graph, term) == OP_OR;
    if (term_node(graph, term)->support & ~premises->support ||
        !touches_cone(lemmas, term,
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

typedef struct {
    unsigned depth;
    bool as_written;
    bool is_narrow; // it only uses facts about the claim's own variables
} Level;

static Answer refute_at(Lemmas *lemmas, Lemma lemma, const TermVec *excuses, Level level,
                        bool is_exact) {
    unsigned depth = level.depth;
    lemmas->as_written = level.as_written;
    Term denial = term_not(lemmas->graph, lemma.claim);
    lemmas->stamp++;
    lemmas->opened = 0;
    open_cone(lemmas, denial, depth);
    if (lemmas->opened > MOST_OPENED)
        return ANSWER_UNKNOWN;
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Premises premises = {.visited = visited,
                         .guard = lemma.guard,
                         .support = level.is_narrow ? term_node(lemmas->graph, denial)->support
                                                    : UINT64_MAX};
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

bool cone_proves(Lemmas *lemmas, Lemma lemma, const TermVec *excuses) {
    static const Level levels[] = {
        {0, true, false}, {1, false, false}, {2, true, false}, {DEEPEST_LEMMA, false, false}};
    Answer answer = ANSWER_YES;
    bool may_be_exact[G_N_ELEMENTS(levels)] = {0};
    unsigned stalls = 0;
    // What accesses say of a counter is seldom needed to compare it with a limit, and slows Z3.
    bool has_few_variables =
        __builtin_popcountll(term_node(lemmas->graph, lemma.claim)->support) <= FEW_VARIABLES;
    for (int is_narrow = has_few_variables; is_narrow >= 0 && lemma.kind == LEMMA_DEEP; is_narrow--)
        if (refute_at(lemmas, lemma, excuses, (Level){DEEPEST_LEMMA, false, is_narrow}, false) ==
            ANSWER_NO)
            return true;
    for (size_t i = 0; i < (lemma.kind == LEMMA_HUNCH ? 2 : G_N_ELEMENTS(levels)) &&
                       answer != ANSWER_NO && stalls < 2;
         i++) {
        answer = refute_at(lemmas, lemma, excuses, levels[i], false);
        may_be_exact[i] =
            answer == ANSWER_YES && solver_abstracted(lemmas->solver) && lemma.kind != LEMMA_HUNCH;
        stalls += answer == ANSWER_UNKNOWN;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(levels) && answer != ANSWER_NO; i += 2) {
        if (may_be_exact[i] &&
            (answer = refute_at(lemmas, lemma, excuses, levels[i], true)) == ANSWER_UNKNOWN)
            break;
    }
    return answer == ANSWER_NO;
}
