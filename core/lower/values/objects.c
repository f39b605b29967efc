#include "core/lower/values/objects.h"
#include "core/lower/values/promises.h"

bool may_be_wild(Lowering *l, LLVMValueRef pointer) {
    return underlying_objects(l, pointer).kinds & UNDERLYING_UNKNOWN && l->pair->has_wild_pointers;
}

Reg widen_address(Lowering *l, Reg address, WaveType type) {
    return binary_with(l, OP_OR, resize(l, address, 64), wave_aperture(type.format));
}

Reg flat_address(Lowering *l, Scalar pointer) {
    return widen_address(l, pointer.value, pointer.type);
}

Reg resolve_object(Lowering *l, LLVMValueRef pointer, Reg object, Reg address) {
    if (!may_be_wild(l, pointer))
        return object;
    Reg found = emit(l, OP_OBJECT_AT, OBJECT_WIDTH, 0, address, 0);
    // A guess cannot reach a local whose address was never taken.
    if (l->locals.count && !l->pair->has_placed_globals)
        found = pick(l, is_at_least(l, found, OBJECT_FIRST_PRIVATE),
                     constant_like(l, found, OBJECT_NONE), found);
    return pick(l, equals(l, object, OBJECT_WILD), found, object);
}

Reg object_size(Lowering *l, LLVMValueRef pointer, Reg object) {
    const Local *local = local_of(l, pointer);
    if (local)
        return local->dynamic_size ? unary(l, OP_COPY, local->dynamic_size)
                                   : constant(l, 64, local->size);
    Bits id;
    if (wave_is_constant(&l->builder, object, &id)) {
        const WaveObject *known = wave_find_object(l->pair->interface, id);
        if (id == OBJECT_NONE || (known && known->sized))
            return constant(l, 64, known ? known->size : 0);
    }
    Reg size = emit(l, OP_OBJECT_SIZE, 64, 0, object, 0);
    if (may_be_local(l, pointer))
        VEC_EACH (it, l->locals)
            if ((*it)->is_dynamic && !(*it)->own_region)
                size = pick(l, equals(l, object, (*it)->id), (*it)->dynamic_size, size);
    return size;
}

// A variable or an alloca ends within its aperture, so there the low halves tell the offset.
static Reg offset_in(Lowering *l, LLVMValueRef pointer, Reg object, Reg address) {
    Reg offset = binary(l, OP_SUB, address, emit(l, OP_OBJECT_BASE, 64, 0, object, 0));
    WaveSpace space;
    bool is_narrow = address_space_of(pointer) != AS_FLAT &&
                     !(underlying_objects(l, pointer).kinds & UNDERLYING_ARGUMENTS) &&
                     find_only_space(l, pointer, &space) && space != SPACE_GLOBAL;
    return is_narrow ? resize(l, slice(l, offset, 0, 32), 64) : offset;
}

Reg is_outside(Lowering *l, LLVMValueRef pointer, Reg object, Reg address, Reg bytes) {
    Reg size = object_size(l, pointer, object);
    Reg offset = offset_in(l, pointer, object, address);
    Reg too_small = is_constant(l, bytes, 0) ? l->no : binary(l, OP_ULT, size, bytes);
    return either(l, too_small, binary(l, OP_ULT, binary(l, OP_SUB, size, bytes), offset));
}

void redirect_null(Lowering *l, Reg *object, Reg *address) {
    if (!(l->attributes & ATTR_NULL_IS_VALID) || l->layout->is_amdgcn)
        return;
    const WaveObject *stand_in = wave_add_object(
        l->pair->interface, (WaveObject){.key = "null", .kind = OBJECT_GLOBAL, .alignment = 16});
    Reg id = constant(l, OBJECT_WIDTH, stand_in ? stand_in->id : OBJECT_NONE),
        is_null = equals(l, *object, OBJECT_NONE);
    *address = pick(l, is_null, binary(l, OP_ADD, *address, emit(l, OP_OBJECT_BASE, 64, 0, id, 0)),
                    *address);
    *object = pick(l, is_null, id, *object);
}

Reg is_not_dereferenceable(Lowering *l, LLVMValueRef handle, Scalar pointer, Reg bytes) {
    Reg address = flat_address(l, pointer);
    Reg object = resolve_object(l, handle, pointer.object, address);
    redirect_null(l, &object, &address);
    return either(l, is_outside(l, handle, object, address, bytes), is_freed(l, handle, object));
}

// Whether it may point into a local or a definition that the source could have placed otherwise.
static bool is_aligned_by_luck(Lowering *l, LLVMValueRef pointer, uint64_t alignment) {
    UnderlyingObjects underlying = underlying_objects(l, pointer);
    if (underlying.kinds == UNDERLYING_GLOBAL && underlying.only &&
        LLVMIsAGlobalVariable(underlying.only))
        return !LLVMIsDeclaration(underlying.only) && LLVMGetAlignment(underlying.only) &&
               LLVMGetAlignment(underlying.only) < alignment;
    if (underlying.only)
        return underlying.kinds == UNDERLYING_LOCAL &&
               local_of(l, pointer)->own_alignment < alignment;
    for (uint32_t i = 0; i < l->locals.count && underlying.kinds & UNDERLYING_LOCAL; i++)
        if (l->locals.at[i]->mixed && l->locals.at[i]->own_alignment < alignment)
            return true;
    return false;
}

Reg is_misaligned(Lowering *l, LLVMValueRef pointer, Reg address, uint64_t alignment) {
    if (alignment <= 1)
        return l->no;
    if (l->side == SOURCE && is_aligned_by_luck(l, pointer, alignment))
        doubt(l, "more alignment than an object has");
    return is_nonzero(l, binary_with(l, OP_AND, address, alignment - 1));
}

bool is_valid_null(Lowering *l, LLVMValueRef pointer) {
    return l->attributes & ATTR_NULL_IS_VALID ||
           (underlying_objects(l, pointer).kinds & UNDERLYING_NULL &&
            address_space_of(pointer) != 0);
}

Reg is_local_object(Lowering *l, LLVMValueRef pointer, Reg object) {
    if (!may_be_local(l, pointer))
        return l->no;
    return both(l, is_at_least(l, object, OBJECT_FIRST_ESCAPED),
                invert(l, equals(l, object, OBJECT_WILD)));
}

Reg is_dead_local(Lowering *l, LLVMValueRef pointer, Reg object) {
    const Local *only = local_of(l, pointer);
    if (only)
        return only->has_lifetime ? invert(l, only->alive) : l->no;
    Reg dead = l->no;
    if (may_be_local(l, pointer))
        VEC_EACH (it, l->locals)
            if ((*it)->has_lifetime && !(*it)->own_region)
                dead =
                    either(l, dead, both(l, equals(l, object, (*it)->id), invert(l, (*it)->alive)));
    return dead;
}

static Reg holds_object(Lowering *l, Reg variable, Reg object) {
    return both(l, is_nonzero(l, variable), binary(l, OP_EQ, variable, object));
}

Reg is_freed(Lowering *l, LLVMValueRef pointer, Reg object) {
    const Local *only = local_of(l, pointer);
    if (only && only->own_region)
        return only->allocated ? invert(l, only->allocated) : l->no;
    Reg freed = l->no;
    if (underlying_objects(l, pointer).kinds & (UNDERLYING_ARGUMENTS | UNDERLYING_UNKNOWN) ||
        (only && only->is_heap)) {
        VEC_EACH (variable, l->freed)
            freed = either(l, freed, holds_object(l, *variable, object));
        Reg perhaps = l->perhaps_freed ? holds_object(l, l->perhaps_freed, object) : l->no;
        freed = either(l, freed, disputed(l, perhaps, perhaps, "whether an object has been freed"));
    }
    if (may_be_local(l, pointer))
        VEC_EACH (it, l->locals)
            if ((*it)->allocated && !(*it)->own_region && (!only || only == *it))
                freed = either(l, freed,
                               both(l, equals(l, object, (*it)->id), invert(l, (*it)->allocated)));
    return freed;
}

// LangRef, "Allocated Objects": none wraps, or is larger than the largest signed index.
void exclude_oversized_objects(Lowering *l, LLVMValueRef pointer, Scalars scalars) {
    if (l->side != SOURCE ||
        LLVMGetTypeKind(scalar_type(LLVMTypeOf(pointer))) != LLVMPointerTypeKind)
        return;
    unsigned index_width = layout_index_width(l->layout, address_space_of(pointer));
    VEC_EACH (it, scalars) {
        if (it->type.format != SPACE_GLOBAL || !it->object ||
            index_width >= l->pair->interface->pointer_width)
            return;
        Reg size = emit(l, OP_OBJECT_SIZE, 64, 0, it->object, 0);
        Reg end = binary(l, OP_ADD, emit(l, OP_OBJECT_BASE, 64, 0, it->object, 0), size);
        Reg is_too_large = either(l, is_at_least(l, size, bits_sign(index_width)),
                                  is_at_least(l, end, (Bits)1 << it->type.width));
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, both(l, is_too_large, invert(l, it->poison)),
                     "an object that is too large for its address space");
    }
}
