// An access of `bytes` at `offset` is undefined if size < bytes or size - bytes < offset. Objects
// span less than half of their address space, so small distances from such an offset cannot wrap.
#include "validator/match/extents.h"

#include "validator/tuning.h"

enum {
    FARTHEST = 1 << 16,
};

typedef struct {
    Term base;
    int64_t constant;
} Sum;

static Sum split_constant(const TermGraph *graph, Term term) {
    if (term_op(graph, term) != OP_ADD || !term_is_constant(graph, term_operand(graph, term, 1)))
        return (Sum){term, 0};
    Bits ones = bits_ones(term_width(graph, term));
    Bits biased = (term_value(graph, term_operand(graph, term, 1)) + FARTHEST) & ones;
    return biased < 2 * (Bits)FARTHEST
               ? (Sum){term_operand(graph, term, 0), (int64_t)biased - FARTHEST}
               : (Sum){term, 0};
}

typedef struct {
    Term size, base;
    int64_t first, end; // from `base`
} Extent;

static bool read_extent(const TermGraph *graph, Term test, Extent *extent) {
    if (term_op(graph, test) != OP_ULT)
        return false;
    Sum room = split_constant(graph, term_operand(graph, test, 0));
    Sum offset = split_constant(graph, term_operand(graph, test, 1));
    const Function *size = term_function(graph, room.base);
    *extent = (Extent){room.base, offset.base, offset.constant, offset.constant - room.constant};
    return room.constant <= 0 && size && size->kind == FUNCTION_SIZE;
}

static bool is_denied(Lemmas *lemmas, Term fact, Bdd guard) {
    return fact == TERM_FALSE ||
           bdd_implies(lemmas->bdds, guard, *index_entry(&lemmas->false_under, fact));
}

// What the accesses from one base cover together; `first` is above `end` if there are none.
static Extent covered(Lemmas *lemmas, Term size, Term base, Bdd guard) {
    Extent all = {size, base, INT32_MAX, INT32_MIN};
    for (uint32_t i = lemmas->facts.count, seen = 0; i-- && seen++ < MOST_EXTENT_FACTS;) {
        Extent one;
        Term fact = lemmas->facts.at[i];
        if (!read_extent(lemmas->graph, fact, &one) || one.size != size || one.base != base ||
            !is_denied(lemmas, fact, guard) ||
            !is_denied(lemmas, term_with(lemmas->graph, OP_ULT, size, one.end - one.first), guard))
            continue;
        all.first = MIN(all.first, one.first);
        all.end = MAX(all.end, one.end);
    }
    return all;
}

static bool has_room_for(Lemmas *lemmas, Term size, Bits bytes, Bdd guard) {
    enum { MOST_BASES = 16 };
    unsigned tries = 0;
    Term latest = NO_TERM;
    for (uint32_t i = lemmas->facts.count; i-- && tries < MOST_BASES;) {
        Extent one;
        if (!read_extent(lemmas->graph, lemmas->facts.at[i], &one) || one.size != size ||
            one.base == latest || term_is_constant(lemmas->graph, one.base))
            continue;
        tries++;
        Extent all = covered(lemmas, size, latest = one.base, guard);
        if (all.first < all.end && bytes <= (Bits)(all.end - all.first))
            return true;
    }
    return false;
}

bool extents_rule_out(Lemmas *lemmas, Term test, Bdd guard) {
    Extent wanted;
    if (!read_extent(lemmas->graph, test, &wanted))
        return false;
    if (term_is_constant(lemmas->graph, wanted.base))
        return wanted.first == wanted.end && !wanted.first &&
               has_room_for(lemmas, wanted.size, term_value(lemmas->graph, wanted.base), guard);
    Extent all = covered(lemmas, wanted.size, wanted.base, guard);
    return all.first <= wanted.first && wanted.end <= all.end;
}
