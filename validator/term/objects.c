// What is known of objects' bases, sizes and writability, as terms.
#include "validator/term/memory.h"

static Term ask(TermGraph *graph, FunctionKind kind, unsigned width, Term operand) {
    Function function = {.kind = kind, .type.width = width, .flags = TERM_UNIFORM};
    return term_apply(graph, function, &operand, 1);
}

// Alignment and aperture are made visible to the rules.
static Term named_base(TermGraph *graph, const WaveObject *named, Term object) {
    Term base = ask(graph, FUNCTION_BASE, 64, object);
    unsigned low = bits_trailing_zeros(MAX(named->alignment, 1));
    unsigned width = named->space == SPACE_GLOBAL ? graph->interface->pointer_width : 32;
    if (term_is_constant(graph, base) || low >= width)
        return base;
    Term part = term_extract(graph, base, low, width - low);
    part = low ? term_concat(graph, part, term_constant(graph, low, 0)) : part;
    return term_with(graph, OP_OR, term_zext(graph, part, 64), wave_aperture(named->space));
}

static Term query_known(TermGraph *graph, WaveOp op, Term object, const WaveObject *named) {
    if (op == OP_OBJECT_BASE)
        return named ? named_base(graph, named, object) : ask(graph, FUNCTION_BASE, 64, object);
    if (op == OP_OBJECT_SIZE)
        return named && named->sized ? term_constant(graph, 64, named->size)
                                     : ask(graph, FUNCTION_SIZE, 64, object);
    if (named && (named->constant || named->kind != OBJECT_NOALIAS))
        return named->constant ? TERM_FALSE : TERM_TRUE;
    return term_not(graph, ask(graph, FUNCTION_READONLY, 1, object));
}

Term memory_query(TermGraph *graph, WaveOp op, Term operand) {
    if (op == OP_OBJECT_AT)
        return ask(graph, FUNCTION_OBJECT_AT, OBJECT_WIDTH, operand);
    if (!term_is_constant(graph, operand))
        return query_known(graph, op, operand, NULL);
    unsigned id = term_value(graph, operand);
    if (id == OBJECT_NONE)
        return term_constant(graph, op == OP_OBJECT_WRITABLE ? 1 : 64, 0);
    return query_known(graph, op, operand, wave_find_object(graph->interface, id));
}
