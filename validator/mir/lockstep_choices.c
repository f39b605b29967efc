// The source may take anything for what it leaves undefined. Each such choice is made once, by
// finding a value of the target that is the same term but for the choices.
#include "validator/mir/lockstep.h"

enum { MOST_STEPS = 400 };

typedef struct {
    Term choice, value;
} Binding;

typedef struct {
    Lockstep *lockstep;
    VEC(Binding) bindings;
    unsigned steps;
} Unifier;

Term lockstep_open_choice(Lockstep *lockstep, unsigned width) {
    return term_fresh(
        lockstep->graph,
        (Function){.kind = FUNCTION_FRESH, .type.width = width, .flags = TERM_HAS_UNDEF});
}

void lockstep_note_gap(Lockstep *lockstep, Cases cases, Bdd care, Term term) {
    Cases defined = {lockstep->gap_cases.count, 0};
    for (uint32_t i = cases.first; i < cases.first + cases.count; i++)
        if (!word_map_get(&lockstep->unset, lockstep->cases.at[i].term))
            VEC_PUSH(lockstep->gap_cases, lockstep->cases.at[i]);
    defined.count = lockstep->gap_cases.count - defined.first;
    if (defined.count < cases.count)
        VEC_PUSH(lockstep->gaps, (TargetGap){defined, care, term, false});
    else
        lockstep->gap_cases.count = defined.first;
}

// The first of `cases` is the undefined one.
static bool fits(const Lockstep *lockstep, const TargetGap *gap, Cases cases, Bdd care) {
    if (gap->defined.count != cases.count - 1 || !bdd_implies(lockstep->bdds, care, gap->care))
        return false;
    for (uint32_t i = 0; i < gap->defined.count; i++) {
        LaneCase ours = lockstep->cases.at[cases.first + 1 + i];
        LaneCase theirs = lockstep->gap_cases.at[gap->defined.first + i];
        if (ours.term != theirs.term ||
            !bdd_implies(lockstep->bdds, bdd_and(lockstep->bdds, ours.guard, care), theirs.guard))
            return false;
    }
    return true;
}

// Both sides ask for their registers in the order of the data's flow, so each takes the next.
Term lockstep_take_gap(Lockstep *lockstep, Cases cases, Bdd care, unsigned width) {
    Term taken = NO_TERM;
    VEC_EACH (gap, lockstep->gaps) {
        if (term_width(lockstep->graph, gap->term) != width || !fits(lockstep, gap, cases, care))
            continue;
        taken = gap->term;
        if (!gap->is_taken) {
            gap->is_taken = true;
            break;
        }
    }
    return taken;
}

static bool bind(Unifier *unifier, Term choice, Term value) {
    Term known = GPOINTER_TO_UINT(word_map_get(&unifier->lockstep->copies, choice));
    VEC_EACH (binding, unifier->bindings)
        known = binding->choice == choice ? binding->value : known;
    if (!known)
        VEC_PUSH(unifier->bindings, (Binding){choice, value});
    return !known || known == value;
}

static bool unify(Unifier *unifier, Term pattern, Term value) {
    const TermGraph *graph = unifier->lockstep->graph;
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

Term lockstep_make_choices(Lockstep *lockstep, Term term) {
    if (!term_has_flags(lockstep->graph, term, TERM_HAS_UNDEF) ||
        !term_node(lockstep->graph, term)->count)
        return term;
    Unifier unifier = {.lockstep = lockstep};
    VEC_EACH (candidate, lockstep->matcher->values) {
        unifier.bindings.count = unifier.steps = 0;
        if (!unify(&unifier, term, candidate->value))
            continue;
        VEC_EACH (binding, unifier.bindings)
            word_map_set(&lockstep->copies, binding->choice, GUINT_TO_POINTER(binding->value));
        term = candidate->value;
        break;
    }
    VEC_FREE(unifier.bindings);
    return term;
}
