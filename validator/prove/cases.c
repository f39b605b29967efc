#include "validator/prove/cases.h"

#include "core/support/clock.h"
#include "validator/tuning.h"

typedef struct {
    Encoder *encoder;
    TermGraph *graph;
    Solver *solver;
    bool is_exact;
    double deadline;
    GHashTable *never;   // conditions that rewriting alone has refuted in every case
    unsigned assisted;   // how many cases took more than rewriting
    GHashTable *visited; // of the current walk
} Search;

// A condition, what may be assumed beside it, and the decisions that both were rewritten under.
typedef struct {
    Term condition, given, path;
} Split;

static Term lookup(GHashTable *terms, Term term) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(terms, GUINT_TO_POINTER(term)));
}

static Term remember(GHashTable *terms, Term term, Term value) {
    g_hash_table_insert(terms, GUINT_TO_POINTER(term), GUINT_TO_POINTER(value));
    return value;
}

// Any other term is left as it is, and Z3 learns the decisions from the path.
static bool can_rebuild(const TermNode *node) {
    return node->op < OP_COUNT || node->op == TERM_LOAD || node->op == TERM_STORE ||
           (node->op == TERM_APPLY && node->count <= 4);
}

static bool may_be_offset(const TermNode *node) {
    return (node->op == OP_ZEXT || node->op == OP_SEXT) && node->width == 64;
}

static bool knows_no_more(void *context G_GNUC_UNUSED, Term wraps G_GNUC_UNUSED) {
    return false;
}

// Machine code scales an offset in 32 bits where the source does so in 64.
static Term rebuild(Search *search, Term term, const Term *in) {
    TermNode node = *term_node(search->graph, term);
    TermMemory *memory = search->encoder->memory;
    if (node.op < OP_COUNT) {
        Term made = term_make(search->graph, node.op, node.width, node.imm, in[0], in[1], in[2]);
        return may_be_offset(&node)
                   ? widen(&search->encoder->lemmas->widener, made, knows_no_more, NULL)
                   : made;
    }
    if (node.op == TERM_APPLY)
        return term_raw(search->graph, node.op, node.width, node.imm, in, node.count);
    WaveAccess access = memory_access_of(search->graph, term);
    return node.op == TERM_LOAD
               ? memory_read(memory, in[0], access, (MemoryLocation){in[1], in[2]})
               : memory_after_store(memory, in[0], access, (MemoryLocation){in[1], in[2]}, in[3]);
}

// `visited` starts with the test and its value, unless that is NO_TERM.
static Term substitute(Search *search, Term term, Term test) {
    Term known = term < test ? term : lookup(search->visited, term);
    TermNode node = *term_node(search->graph, term);
    if (known || !can_rebuild(&node))
        return known ? known : term;
    Term in[4] = {0};
    bool changed = may_be_offset(&node);
    for (unsigned i = 0; i < node.count; i++) {
        Term operand = term_operand(search->graph, term, i);
        in[i] = substitute(search, operand, test);
        changed |= in[i] != operand;
        if (node.op == OP_SELECT && term_is_constant(search->graph, in[0])) {
            Term taken = term_operand(search->graph, term, in[0] == TERM_TRUE ? 1 : 2);
            return remember(search->visited, term, substitute(search, taken, test));
        }
    }
    return remember(search->visited, term, changed ? rebuild(search, term, in) : term);
}

// The first test that a select depends on and that depends on no other, or NO_TERM.
static Term find_test(Search *search, Term term, bool steers) {
    TermGraph *graph = search->graph;
    const TermNode *node = term_node(graph, term);
    if (!can_rebuild(node) ||
        !g_hash_table_add(search->visited, GUINT_TO_POINTER(2 * term + steers)))
        return NO_TERM;
    bool is_merge = node->op == OP_SELECT && node->width != 1;
    for (unsigned i = 0; i < node->count; i++) {
        Term test = find_test(search, term_operand(graph, term, i), steers || (is_merge && !i));
        if (test)
            return test;
    }
    return steers && node->width == 1 && !term_is_logic(graph, term) ? term : NO_TERM;
}

static Term first_test(Search *search, Term condition) {
    g_hash_table_remove_all(search->visited);
    return find_test(search, condition, false);
}

static Split decide(Search *search, Split split, Term test, bool holds) {
    TermGraph *graph = search->graph;
    g_hash_table_remove_all(search->visited);
    remember(search->visited, test, holds ? TERM_TRUE : TERM_FALSE);
    Term condition = substitute(search, split.condition, test);
    return (Split){condition,
                   condition == TERM_FALSE ? TERM_TRUE : substitute(search, split.given, test),
                   term_and(graph, split.path, holds ? test : term_not(graph, test))};
}

static bool is_ruled_out(Search *search, Split split) {
    Query query = {&split.path, 1, .is_quick = true, .effort = PATH_EFFORT,
                   .deadline = search->deadline};
    return split.given == TERM_FALSE ||
           (!samples_where(&search->encoder->matcher->samples, split.path) &&
            solver_check(search->solver, &query) == ANSWER_NO);
}

static Answer ask_about(Search *search, Split split) {
    const Term formulas[] = {split.condition, split.given, split.path};
    Query query = {formulas, G_N_ELEMENTS(formulas), .places_objects = true, .effort = CASE_EFFORT,
                   .deadline = search->deadline};
    Answer answer = solver_check(search->solver, &query);
    if (answer != ANSWER_YES || !solver_abstracted(search->solver))
        return answer;
    query.is_exact = true;
    return search->is_exact ? solver_check(search->solver, &query) : ANSWER_UNKNOWN;
}

static Answer search_cases(Search *search, Split split) {
    if (split.condition == TERM_FALSE || lookup(search->never, split.condition))
        return ANSWER_NO;
    if (clock_now() > search->deadline || search->graph->nodes.count > MOST_CASE_TERMS)
        return ANSWER_UNKNOWN;
    unsigned assisted = search->assisted;
    Term test = first_test(search, split.condition);
    bool is_impossible = is_ruled_out(search, split);
    if (is_impossible || !test) {
        search->assisted++;
        return is_impossible ? ANSWER_NO : ask_about(search, split);
    }
    Answer answer = search_cases(search, decide(search, split, test, true));
    if (answer == ANSWER_NO)
        answer = search_cases(search, decide(search, split, test, false));
    if (answer == ANSWER_NO && search->assisted == assisted)
        remember(search->never, split.condition, TERM_TRUE);
    return answer;
}

Answer cases_check(Encoder *encoder, Solver *solver, Term condition, Term given, bool is_exact,
                   double deadline) {
    g_autoptr(GHashTable) never = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Search search = {encoder, encoder->graph, solver, is_exact, deadline, never, 0, visited};
    condition = substitute(&search, condition, NO_TERM);
    Split whole = {condition, substitute(&search, given, NO_TERM), TERM_TRUE};
    return condition == TERM_FALSE || first_test(&search, condition) ? search_cases(&search, whole)
                                                                     : ANSWER_UNKNOWN;
}
