// What a callee may free, or another thread once the function has synchronized with it.
#include "core/lower/memory/memory.h"

// To be written to.
static Reg is_passed(Lowering *l, const WaveCall *call, Reg object) {
    Reg passed = l->no;
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (call->arguments.at[i].object && !(i < 64 && call->unwritten_arguments >> i & 1))
            passed = either(l, passed, binary(l, OP_EQ, object, call->arguments.at[i].object));
    return passed;
}

// Locals, globals and what the caller vouches for cannot be freed.
static Reg can_be_freed(Lowering *l, const WaveCall *call, Reg object) {
    Reg can = both(l, is_at_least(l, object, OBJECT_FIRST_UNNAMED),
                   invert(l, is_at_least(l, object, OBJECT_FIRST_NOALIAS)));
    VEC_EACH (named, l->pair->interface->objects)
        if (named->kind == OBJECT_NOALIAS && !named->is_copy)
            can = either(l, can,
                         both(l, equals(l, object, named->id),
                              named->captured ? l->yes : is_passed(l, call, object)));
    can = both(l, can, emit(l, OP_OBJECT_WRITABLE, 1, 0, object, 0));
    VEC_EACH (local, l->locals)
        if ((*local)->is_heap && (*local)->passed)
            can = either(l, can,
                         both(l, equals(l, object, (*local)->id),
                              (*local)->captured ? l->yes : is_passed(l, call, object)));
    const Lowering *source = l->pair->sides[SOURCE];
    for (unsigned i = 0; i < l->parameter_count; i++) {
        const Attributes *attributes = &source->parameters[i];
        const IrValue *argument = &l->arguments[i];
        if (argument->underlying.only &&
            (attributes->dereferenceable || attributes->flags & ATTR_NOFREE ||
             has_all(source->attributes, ATTR_NOFREE | ATTR_NOSYNC) ||
             attributes->dereferenceable_or_null))
            can = both(l, can, differ(l, object, argument->scalars.at[0].object));
    }
    return both(l, can, call->writes != REACH_ARGUMENTS ? l->yes : is_passed(l, call, object));
}

Reg add_freed_result(Lowering *l, WaveCall *call, bool is_nofree) {
    if (!l->freed_by_callee || !call->is_event || (is_nofree && !call->synchronizes))
        return 0;
    return add_result(l, call, integer_type(OBJECT_WIDTH)).value;
}

// One freed object is enough to show any access that only the target makes after a call. No witness
// may need a callee that writes nothing to free, another thread to, or an object to be younger
// than a nofree function's call.
void note_freed(Lowering *l, const WaveCall *call, Reg object, bool is_nofree) {
    if (!object)
        return;
    bool is_open = call->writes == REACH_NOTHING || is_nofree ||
                   l->pair->sides[SOURCE]->attributes & ATTR_NOFREE;
    if (is_open && !l->perhaps_freed)
        l->perhaps_freed = object_variable(l);
    Reg variable = is_open ? l->perhaps_freed : l->freed_by_callee;
    Reg frees = both(l, can_be_freed(l, call, object), equals(l, variable, OBJECT_NONE));
    wave_assign(&l->builder, variable, pick(l, frees, object, variable));
}
