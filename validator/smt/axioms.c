// What every machine's objects satisfy. Leaving any of it out only admits more inputs.
#include "validator/smt/translate.h"

enum { MOST_PAIRED_OBJECTS = 48 };

typedef struct {
    Term id, base, size;
} Extent;

static Extent extent_of(TermGraph *graph, Term id) {
    return (Extent){id, memory_query(graph, OP_OBJECT_BASE, id),
                    memory_query(graph, OP_OBJECT_SIZE, id)};
}

static Term end_of(TermGraph *graph, Extent extent) {
    return term_binary(graph, OP_ADD, extent.base, extent.size);
}

static Term holds(TermGraph *graph, Extent extent, Term address) {
    return term_binary(graph, OP_ULT, term_binary(graph, OP_SUB, address, extent.base),
                       extent.size);
}

// It is not at null, takes less than half of its address space, and does not wrap.
static Term is_well_formed(TermGraph *graph, Extent extent) {
    unsigned width = graph->interface->pointer_width;
    Term high = term_extract(graph, extent.base, 32, 32), end = end_of(graph, extent);
    Term is_narrow = term_or(graph, term_with(graph, OP_EQ, high, LDS_APERTURE >> 32),
                             term_with(graph, OP_EQ, high, PRIVATE_APERTURE >> 32));
    Term in_aperture = term_and(graph, term_eq(graph, high, term_extract(graph, end, 32, 32)),
                                term_with(graph, OP_ULT, extent.size, bits_sign(32)));
    Term fits = term_and(graph, term_with(graph, OP_ULT, extent.size, bits_sign(width)),
                         term_not(graph, term_binary(graph, OP_ULT, end, extent.base)));
    if (width < 64)
        fits = term_and(graph, fits, term_with(graph, OP_ULT, end, (Bits)1 << width));
    // No global memory reaches into an aperture.
    if (graph->interface->has_apertures)
        fits = term_and(
            graph, fits,
            term_or(graph, is_narrow, term_with(graph, OP_ULT, end, LDS_APERTURE - UINT32_MAX)));
    Term is_null = term_with(graph, OP_EQ, extent.base, 0);
    Term real = term_and(graph, term_and(graph, fits, term_not(graph, is_null)),
                         term_implies(graph, is_narrow, in_aperture));
    return term_select(graph, term_with(graph, OP_EQ, extent.id, OBJECT_NONE),
                       term_and(graph, is_null, term_with(graph, OP_EQ, extent.size, 0)), real);
}

// A noalias argument's object is a view that may lie over any other of the caller's.
static Term may_overlap(TermGraph *graph, Term a, Term b) {
    if (!graph->interface->objects_of_kind[OBJECT_NOALIAS].count)
        return term_eq(graph, a, b);
    Term first = term_extract(graph, a, 13, 3), second = term_extract(graph, b, 13, 3);
    Term either_is_view = term_or(graph, term_with(graph, OP_EQ, first, OBJECT_FIRST_NOALIAS >> 13),
                                  term_with(graph, OP_EQ, second, OBJECT_FIRST_NOALIAS >> 13));
    Term both_outside = term_and(graph, term_with(graph, OP_ULT, a, OBJECT_FIRST_ESCAPED),
                                 term_with(graph, OP_ULT, b, OBJECT_FIRST_ESCAPED));
    return term_or(graph, term_eq(graph, a, b), term_and(graph, either_is_view, both_outside));
}

static Term lie_apart(TermGraph *graph, Extent a, Extent b) {
    return term_not(graph, term_and(graph, term_binary(graph, OP_ULT, a.base, end_of(graph, b)),
                                    term_binary(graph, OP_ULT, b.base, end_of(graph, a))));
}

// What the rules fold for a constant id must also hold of a variable with that value.
static Term is_as_declared(TermGraph *graph, Extent extent, const WaveObject *named) {
    Extent declared = extent_of(graph, term_constant(graph, OBJECT_WIDTH, named->id));
    Term same = term_and(graph, term_eq(graph, extent.base, declared.base),
                         term_eq(graph, extent.size, declared.size));
    same = term_and(graph, same,
                    term_eq(graph, memory_query(graph, OP_OBJECT_WRITABLE, extent.id),
                            memory_query(graph, OP_OBJECT_WRITABLE, declared.id)));
    same = term_and(graph, same,
                    term_not(graph, term_with(graph, OP_ULT, declared.size, named->size)));
    return term_implies(graph, term_eq(graph, extent.id, declared.id), same);
}

static void place(Solver *solver, uint32_t index, TermVec *facts) {
    TermGraph *graph = solver->graph;
    Extent extent = extent_of(graph, solver->objects.at[index]);
    VEC_EACH (named, graph->interface->objects)
        if (term_with(graph, OP_EQ, extent.id, named->id) != TERM_FALSE)
            VEC_PUSH(*facts, is_as_declared(graph, extent, named));
    for (uint32_t other = 0; other < index && index < MOST_PAIRED_OBJECTS; other++) {
        Extent second = extent_of(graph, solver->objects.at[other]);
        Term apart = lie_apart(graph, extent, second);
        VEC_PUSH(*facts,
                 term_or(graph,
                         solver->query.keeps_views_apart ? term_eq(graph, extent.id, second.id)
                                                         : may_overlap(graph, extent.id, second.id),
                         apart));
    }
    VEC_EACH (address, solver->addresses) {
        Extent found = extent_of(graph, memory_query(graph, OP_OBJECT_AT, *address));
        Term is_one =
            term_and(graph, term_not(graph, term_with(graph, OP_EQ, found.id, OBJECT_NONE)),
                     may_overlap(graph, extent.id, found.id));
        VEC_PUSH(*facts, term_implies(graph, holds(graph, extent, *address),
                                      term_and(graph, is_one, holds(graph, found, *address))));
    }
}

void state_object_axioms(Solver *solver, TermVec *facts) {
    TermGraph *graph = solver->graph;
    for (uint32_t index = 0; index < solver->objects.count; index++) {
        VEC_PUSH(*facts, is_well_formed(graph, extent_of(graph, solver->objects.at[index])));
        if (solver->query.places_objects)
            place(solver, index, facts);
    }
    VEC_EACH (address, solver->addresses) {
        Extent found = extent_of(graph, memory_query(graph, OP_OBJECT_AT, *address));
        VEC_PUSH(*facts, term_or(graph, term_with(graph, OP_EQ, found.id, OBJECT_NONE),
                                 holds(graph, found, *address)));
    }
}
