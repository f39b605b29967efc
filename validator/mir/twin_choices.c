// The source may take anything for what it leaves undefined. Each such choice is made once, by
// finding a value of the target that is the same term but for the choices.
#include "validator/mir/twin.h"

enum { MOST_STEPS = 400 };

typedef struct {
    Term choice, value;
} Binding;

typedef struct {
    Twins *twins;
    VEC(Binding) bindings;
    unsigned steps;
} Unifier;

Term twin_open_choice(Twins *twins, unsigned width) {
    return term_fresh(
        twins->graph,
        (Function){.kind = FUNCTION_FRESH, .type.width = width, .flags = TERM_HAS_UNDEF});
}

static bool bind(Unifier *unifier, Term choice, Term value) {
    Term known = GPOINTER_TO_UINT(word_map_get(&unifier->twins->copies, choice));
    VEC_EACH (binding, unifier->bindings)
        known = binding->choice == choice ? binding->value : known;
    if (!known)
        VEC_PUSH(unifier->bindings, (Binding){choice, value});
    return !known || known == value;
}

static bool unify(Unifier *unifier, Term pattern, Term value) {
    const TermGraph *graph = unifier->twins->graph;
    const TermNode *own = term_node(graph, pattern), *other = term_node(graph, value);
    if (!(own->flags & TERM_HAS_UNDEF) || own->width != other->width ||
        unifier->steps++ > MOST_STEPS)
        return pattern == value;
    if (!own->count)
        return bind(unifier, pattern, value);
    if (own->op != other->op || own->imm != other->imm || own->count != other->count)
        return false;
    bool commutes = own->op < OP_COUNT && wave_ops[own->op].properties & OP_IS_COMMUTES;
    uint32_t bound = unifier->bindings.count;
    for (unsigned swaps = 0; swaps <= commutes; swaps++) {
        unsigned i = 0;
        while (i < own->count && unify(unifier, term_operand(graph, pattern, i),
                                       term_operand(graph, value, i < 2 ? i ^ swaps : i)))
            i++;
        if (i == own->count)
            return true;
        unifier->bindings.count = bound;
    }
    return false;
}

Term twin_make_choices(Twins *twins, Term term) {
    if (!term_has_flags(twins->graph, term, TERM_HAS_UNDEF) ||
        !term_node(twins->graph, term)->count)
        return term;
    Unifier unifier = {.twins = twins};
    VEC_EACH (candidate, twins->matcher->values) {
        unifier.bindings.count = unifier.steps = 0;
        if (!unify(&unifier, term, candidate->value))
            continue;
        VEC_EACH (binding, unifier.bindings)
            word_map_set(&twins->copies, binding->choice, GUINT_TO_POINTER(binding->value));
        term = candidate->value;
        break;
    }
    VEC_FREE(unifier.bindings);
    return term;
}
