#include "core/support/clock.h"
#include "validator/smt/translate.h"

// Starting Z3 takes longer than most proofs, so a process's solvers share one context. That frees
// no term, and is replaced now and then.
enum { QUERIES_PER_CONTEXT = 500 };

static struct {
    Z3_context z3;
    unsigned users, queries;
} shared;

static Z3_context borrow_context(void) {
    if (!shared.z3) {
        Z3_config config = Z3_mk_config();
        shared.z3 = Z3_mk_context(config);
        Z3_del_config(config);
        // Running out of memory must end as an unknown answer, not end the process.
        Z3_set_error_handler(shared.z3, NULL);
    }
    shared.users++;
    return shared.z3;
}

static void return_context(void) {
    if (--shared.users || shared.queries < QUERIES_PER_CONTEXT)
        return;
    g_clear_pointer(&shared.z3, Z3_del_context);
    shared.queries = 0;
}

Solver *solver_new(TermMemory *memory, unsigned most_effort) {
    Solver *solver = g_new0(Solver, 1);
    solver->most_effort = most_effort;
    solver->memory = memory;
    solver->graph = memory->graph;
    solver->translations = g_hash_table_new(NULL, NULL);
    solver->floats = g_hash_table_new(NULL, NULL);
    return solver;
}

static void drop_model(Solver *solver) {
    if (solver->model)
        Z3_model_dec_ref(solver->z3, solver->model);
    solver->model = NULL;
}

void solver_free(Solver *solver) {
    if (!solver)
        return;
    drop_model(solver);
    if (solver->z3)
        return_context();
    g_hash_table_unref(solver->translations);
    g_hash_table_unref(solver->floats);
    VEC_FREE(solver->axioms);
    VEC_FREE(solver->source_choices);
    VEC_FREE(solver->objects);
    VEC_FREE(solver->addresses);
    g_free(solver);
}

static void start_query(Solver *solver, const Query *query) {
    if (!solver->z3)
        solver->z3 = borrow_context();
    shared.queries++;
    drop_model(solver);
    solver->query = *query;
    solver->needs_model = !query->open;
    solver->abstracted = solver->hid_floats = solver->has_floats = false;
    solver->axioms.count = solver->source_choices.count = 0;
    solver->objects.count = solver->addresses.count = 0;
    g_hash_table_remove_all(solver->translations);
    g_hash_table_remove_all(solver->floats);
}

static Z3_ast conjoin(Solver *solver, const Term *terms, uint32_t count) {
    g_autofree Z3_ast *parts = g_new(Z3_ast, count + 1);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = translate(solver, terms[i]);
    parts[count] = Z3_mk_true(solver->z3);
    return Z3_mk_and(solver->z3, count + 1, parts);
}

static Z3_ast whole_formula(Solver *solver) {
    Z3_context z3 = solver->z3;
    Z3_ast formula = conjoin(solver, solver->query.formulas, solver->query.count);
    // Axioms speak only of terms that have been translated or closed already, and of their own.
    solver->query.open = NULL;
    TermVec facts = {0};
    state_object_axioms(solver, &facts);
    // The axioms name further objects, which nothing keeps apart. A replay must not take those for
    // real.
    uint32_t object_count = solver->objects.count;
    formula = smt_and(solver, formula, conjoin(solver, facts.at, facts.count));
    solver->objects.count = object_count;
    VEC_FREE(facts);
    VEC_PUSH(solver->axioms, formula);
    formula = Z3_mk_and(z3, solver->axioms.count, solver->axioms.at);
    if (!solver->query.quantifies || !solver->source_choices.count)
        return formula;
    return Z3_mk_forall_const(z3, 0, solver->source_choices.count, solver->source_choices.at, 0,
                              NULL, formula);
}

static Z3_tactic chain_tactics(Z3_context z3, const char *const *names) {
    Z3_tactic first = Z3_mk_tactic(z3, *names);
    Z3_tactic_inc_ref(z3, first);
    if (!names[1])
        return first;
    Z3_tactic rest = chain_tactics(z3, names + 1), both = Z3_tactic_and_then(z3, first, rest);
    Z3_tactic_inc_ref(z3, both);
    Z3_tactic_dec_ref(z3, first);
    Z3_tactic_dec_ref(z3, rest);
    return both;
}

static const char *const lazy_tactics[] = {
    "simplify", "fpa2bv", "propagate-values", "solve-eqs", "simplify", "smt", NULL};
static const char *const eager_tactics[] = {"simplify", "fpa2bv", "simplify", "qfufbv", NULL};

// With no tactics it is Z3's core solver, which starts fastest.
static Z3_solver new_engine(Z3_context z3, const char *const *tactics) {
    if (!tactics)
        return Z3_mk_simple_solver(z3);
    Z3_tactic tactic = chain_tactics(z3, tactics);
    Z3_solver engine = Z3_mk_solver_from_tactic(z3, tactic);
    Z3_tactic_dec_ref(z3, tactic);
    return engine;
}

static void set_limits(const Solver *solver, Z3_solver engine, unsigned effort) {
    double seconds = solver->query.deadline - clock_now();
    Z3_context z3 = solver->z3;
    if (solver->most_effort && (!effort || effort > solver->most_effort))
        effort = solver->most_effort;
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "timeout"),
                       (unsigned)CLAMP(seconds * 1000, 1, 1e9));
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"), effort);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, engine, params);
    Z3_params_dec_ref(z3, params);
}

static Answer decide(Solver *solver, Z3_ast formula, const char *const *tactics, unsigned effort) {
    Z3_context z3 = solver->z3;
    Z3_solver engine = new_engine(z3, tactics);
    Z3_solver_inc_ref(z3, engine);
    set_limits(solver, engine, effort);
    Z3_solver_assert(z3, engine, formula);
    Z3_lbool found = Z3_get_error_code(z3) == Z3_OK ? Z3_solver_check(z3, engine) : Z3_L_UNDEF;
    if (found == Z3_L_TRUE && solver->needs_model &&
        (solver->model = Z3_solver_get_model(z3, engine)))
        Z3_model_inc_ref(z3, solver->model);
    Z3_solver_dec_ref(z3, engine);
    return found == Z3_L_FALSE ? ANSWER_NO : found == Z3_L_TRUE ? ANSWER_YES : ANSWER_UNKNOWN;
}

// Bit-blasting everything at once gets furthest, but the lazy solver settles some queries
// instantly.
Answer solver_check(Solver *solver, const Query *query) {
    enum { LAZY_EFFORT = 200000 };
    if (clock_now() >= query->deadline)
        return ANSWER_UNKNOWN;
    start_query(solver, query);
    Z3_ast formula = whole_formula(solver);
    if (!formula)
        return ANSWER_UNKNOWN;
    if (query->quantifies && solver->source_choices.count)
        return decide(solver, formula, lazy_tactics, query->effort);
    if (query->is_quick && !solver->has_floats)
        return decide(solver, formula, NULL, query->effort);
    Answer answer = query->open || solver->has_floats
                        ? ANSWER_UNKNOWN
                        : decide(solver, formula, lazy_tactics, LAZY_EFFORT);
    return answer != ANSWER_UNKNOWN ? answer
                                    : decide(solver, formula, eager_tactics, query->effort);
}

bool solver_abstracted(const Solver *solver) {
    return solver->abstracted;
}

bool solver_hid_floats(const Solver *solver) {
    return solver->hid_floats;
}

Bits solver_value(Solver *solver, Term term) {
    Z3_context z3 = solver->z3;
    uint32_t object_count = solver->objects.count;
    Z3_ast bits = translate_bits(solver, term), part;
    solver->objects.count = object_count;
    unsigned width = term_width(solver->graph, term);
    Bits value = 0;
    for (unsigned low = 0; solver->model && low < width; low += 64) {
        uint64_t word = 0;
        if (Z3_model_eval(z3, solver->model, Z3_mk_extract(z3, MIN(low + 64, width) - 1, low, bits),
                          true, &part) &&
            Z3_is_numeral_ast(z3, part))
            Z3_get_numeral_uint64(z3, part, &word);
        value |= (Bits)word << low;
    }
    return value;
}

const TermVec *solver_objects(const Solver *solver) {
    return &solver->objects;
}
