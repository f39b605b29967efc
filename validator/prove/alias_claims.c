// TBAA and alias scopes are promises that relate accesses. If each access of the target is one that
// the source makes too, in a class that promises as much, the target breaks none that the source
// keeps.
#include "validator/prove/goals.h"

static bool is_store(const ClassedAccess *access) {
    return access->place.inst->op == OP_STORE;
}

static bool promises_as_much(const Encoder *encoder, const ClassedAccess *source,
                             const ClassedAccess *target) {
    uint64_t stricter = encoder->interface->stricter_classes[target->access.alias_class];
    // LangRef does not say whether a callee may give memory another type.
    if (source->events != target->events &&
        encoder->interface->typed_classes >> target->access.alias_class & 1 &&
        encoder->interface->callees_retype)
        return false;
    return stricter >> source->access.alias_class & 1 && is_store(source) >= is_store(target) &&
           (source->access.region < REGION_FIRST_PRIVATE) ==
               (target->access.region < REGION_FIRST_PRIVATE);
}

// Nothing outside the function touches a private region, and scopes mean nothing there at all.
static bool promises_anything(const Encoder *encoder, const ClassedAccess *access) {
    uint64_t own = (uint64_t)1 << access->access.alias_class;
    uint64_t disjoint = encoder->interface->disjoint_classes[access->access.alias_class];
    if (access->access.region < REGION_FIRST_PRIVATE && own & encoder->interface->typed_classes)
        return true;
    VEC_EACH (other, encoder->target.accesses)
        if (disjoint >> other->access.alias_class & 1 &&
            other->access.region == access->access.region && (is_store(access) || is_store(other)))
            return true;
    return false;
}

static Term covers(TermGraph *graph, const ClassedAccess *access, Term address) {
    Term offset = term_binary(graph, OP_SUB, address, access->at.address);
    return term_and(graph, access->place.condition,
                    term_with(graph, OP_ULT, offset, access->access.bytes));
}

// The paths on which the source makes that very access. `alike` lists the source's at its address.
static Bdd plainly_made(Encoder *encoder, const ClassedAccess *access, const GSList *alike) {
    Bdd made = BDD_FALSE;
    for (; alike; alike = alike->next) {
        const ClassedAccess *other = alike->data;
        if (promises_as_much(encoder, other, access) &&
            other->access.bytes >= access->access.bytes &&
            (other->place.condition == access->place.condition ||
             other->place.condition == TERM_TRUE))
            made = bdd_or(encoder->bdds, made, other->place.guard);
    }
    return made;
}

// Samples only pick which of the source's accesses are worth a mention.
static Term is_made_at(Encoder *encoder, const ClassedAccess *access, Term address,
                       unsigned bytes) {
    TermGraph *graph = encoder->graph;
    Samples *samples = &encoder->matcher->samples;
    LaneMask here = samples_where(samples, bdd_term(encoder->bdds, access->place.guard));
    Term made = TERM_FALSE;
    VEC_EACH (other, encoder->source.accesses) {
        if (!promises_as_much(encoder, other, access) || other->access.bytes < bytes)
            continue;
        Term same = bytes > 1 ? term_and(graph, other->place.condition,
                                         term_eq(graph, address, other->at.address))
                              : covers(graph, other, address);
        if (samples_where(samples, same) & (here ? here : UINT64_MAX))
            made = term_or(graph, made,
                           term_and(graph, bdd_term(encoder->bdds, other->place.guard), same));
    }
    return made;
}

// At once, or else byte by byte.
static Term is_made(Encoder *encoder, const ClassedAccess *access) {
    TermGraph *graph = encoder->graph;
    Term whole = is_made_at(encoder, access, access->at.address, access->access.bytes);
    Term each = whole == TERM_FALSE ? TERM_TRUE : whole;
    for (unsigned byte = 0; byte < access->access.bytes && whole == TERM_FALSE; byte++) {
        Term address = term_with(graph, OP_ADD, access->at.address, byte);
        each = term_and(graph, each, is_made_at(encoder, access, address, 1));
    }
    return term_implies(graph, access->place.condition, each);
}

void goals_add_alias_claims(Goals *goals) {
    Encoder *encoder = goals->encoder;
    g_autoptr(GHashTable) by_address =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    VEC_EACH (access, encoder->source.accesses) {
        void *key = GUINT_TO_POINTER(access->at.address), *alike = NULL;
        g_hash_table_steal_extended(by_address, key, NULL, &alike);
        g_hash_table_insert(by_address, key, g_slist_prepend(alike, access));
    }
    VEC_EACH (access, encoder->target.accesses) {
        const GSList *alike = g_hash_table_lookup(by_address, GUINT_TO_POINTER(access->at.address));
        Bdd open =
            bdd_without(encoder->bdds, access->place.guard, plainly_made(encoder, access, alike));
        if (open == BDD_FALSE || !promises_anything(encoder, access))
            continue;
        Goal goal = {within_bounds(encoder, open),
                     is_made(encoder, access),
                     NO_TERM,
                     "alias metadata that the source does not have there",
                     access->place.inst,
                     encoder->target.program};
        if (goal.guard != BDD_FALSE && goal.claim != TERM_TRUE)
            VEC_PUSH(goals->list, goal);
    }
}
