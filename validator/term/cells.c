// The bytes of memory that no store has written: initializers, and what the outside puts there.
#include "validator/term/memory.h"

enum { LARGEST_SEARCHED_TABLE = 1024 };

Term memory_fresh_cell(TermGraph *graph, WavePlane plane) {
    return term_constant(graph, wave_cell_width(plane),
                         plane == PLANE_UNDEF || plane == PLANE_PROVENANCE ? ~(Bits)0 : 0);
}

static Term initializer_cell(TermGraph *graph, const WaveObject *object, WavePlane plane,
                             uint64_t offset) {
    const uint8_t *flags = plane == PLANE_POISON ? object->poison_bytes : object->undef_bytes;
    if (plane == PLANE_FROM_UNDEF)
        return TERM_FALSE;
    if (plane == PLANE_POISON || plane == PLANE_UNDEF)
        return flags && flags[offset] ? TERM_TRUE : TERM_FALSE;
    VEC_EACH (relocation, object->relocations) {
        if (offset - relocation->offset >= relocation->bytes)
            continue;
        Term target = term_constant(graph, OBJECT_WIDTH, relocation->target);
        uint64_t addend = 0;
        for (unsigned i = relocation->bytes; i--;)
            addend = addend << 8 | object->contents[relocation->offset + i];
        Term address =
            term_with(graph, OP_ADD, memory_query(graph, OP_OBJECT_BASE, target), addend);
        return plane == PLANE_DATA
                   ? term_extract(graph, address, 8 * (offset - relocation->offset), 8)
                   : target;
    }
    return term_constant(graph, wave_cell_width(plane),
                         plane == PLANE_DATA ? object->contents[offset] : OBJECT_WILD);
}

// Picks among the 2^bits cells from `first` by the offset's low bits.
static Term look_up(TermGraph *graph, const WaveObject *object, WavePlane plane, Term offset,
                    uint64_t first, unsigned bits) {
    if (!bits)
        return initializer_cell(graph, object, plane, first);
    uint64_t middle = first + ((uint64_t)1 << --bits);
    Term upper = middle < object->size ? term_extract(graph, offset, bits, 1) : TERM_FALSE;
    Term high = upper == TERM_FALSE ? NO_TERM : look_up(graph, object, plane, offset, middle, bits);
    Term low = upper == TERM_TRUE ? NO_TERM : look_up(graph, object, plane, offset, first, bits);
    return high && low ? term_select(graph, upper, high, low) : high | low;
}

unsigned outside_object_width(const WaveInterface *interface, bool after_call) {
    bool may_escape = interface->objects_of_kind[OBJECT_NOALIAS].count ||
                      interface->objects_of_kind[OBJECT_ESCAPED].count;
    return bits_length(after_call && may_escape ? OBJECT_FIRST_PRIVATE - 1
                                                : OBJECT_FIRST_NOALIAS - 1);
}

static Term outside_cell(TermGraph *graph, Function function, WavePlane plane, const Term *operands,
                         unsigned count) {
    if (plane == PLANE_UNDEF || plane == PLANE_FROM_UNDEF)
        return TERM_FALSE;
    function.type.width =
        plane == PLANE_PROVENANCE
            ? outside_object_width(graph->interface, function.kind != FUNCTION_CELL)
            : wave_cell_width(plane);
    return term_zext(graph, term_apply(graph, function, operands, count), wave_cell_width(plane));
}

Term memory_event_writes(TermGraph *graph, Term event, MemoryLocation at) {
    return term_apply(graph, (Function){.kind = FUNCTION_EVENT_WRITES, .type.width = 1},
                      (Term[]){event, at.object, at.address}, 3);
}

Term memory_event_cell(TermGraph *graph, WavePlane plane, Term event, MemoryLocation at) {
    return outside_cell(graph, (Function){.kind = FUNCTION_EVENT_CELL, .key = plane}, plane,
                        (Term[]){event, at.object, at.address}, 3);
}

Term memory_state_cell(TermGraph *graph, Term state, WavePlane plane, MemoryLocation at) {
    Function cells = graph->functions.at[term_node(graph, state)->imm];
    const Term operands[] = {at.object, at.address};
    cells.type.width = wave_cell_width(plane);
    if (cells.key >> 8)
        return term_apply(graph, cells, operands, 2);
    Term cell = outside_cell(graph, cells, plane, operands, 2);
    VEC_EACH (object, graph->interface->objects) {
        Term is_it = object->contents && object->size
                         ? term_with(graph, OP_EQ, at.object, object->id)
                         : TERM_FALSE;
        if (is_it == TERM_FALSE)
            continue;
        Term base =
            memory_query(graph, OP_OBJECT_BASE, term_constant(graph, OBJECT_WIDTH, object->id));
        Term offset = term_binary(graph, OP_SUB, at.address, base);
        if (plane == PLANE_POISON && !object->poison_bytes)
            cell = term_and(graph, term_not(graph, is_it), cell);
        else if (term_is_constant(graph, offset) || object->size <= LARGEST_SEARCHED_TABLE)
            cell = term_select(
                graph, is_it,
                look_up(graph, object, plane, offset, 0, bits_length(object->size - 1)), cell);
    }
    return term_select(graph, term_with(graph, OP_ULT, at.object, OBJECT_FIRST_ESCAPED), cell,
                       memory_fresh_cell(graph, plane));
}
