// malloc, free and their kin. Each allocation is a local that may outlive the function, so calls of
// them in a loop are not modelled, and then stay opaque.
#include "core/lower/memory/memory.h"

#include <string.h>

// Such a call is no event, but it can tell what the allocator has done.
static bool watches_hidden_state(Lowering *l) {
    VEC_EACH (value, l->instructions)
        if (is_opaque_call(*value) && !(*value)->is_event &&
            !(attributes_of(l->layout, (*value)->handle, LLVMAttributeFunctionIndex).flags &
              ATTR_NO_HIDDEN_READ))
            return true;
    return false;
}

static void check_heap_call(Lowering *l, const Operation *op) {
    AttributeFlags flags = attributes_of(l->layout, op->handle, LLVMAttributeFunctionIndex).flags;
    AttributeFlags of_pointer = attributes_of(l->layout, op->handle, 1).flags;
    AttributeFlags forbidding = ATTR_NOFREE | ATTR_NO_WRITE | ATTR_NO_ARGUMENT_WRITE;
    if (flags & (ATTR_NO_HIDDEN_READ | ATTR_NO_HIDDEN_WRITE) ||
        (op->rule->properties & RULE_FREES && (flags | of_pointer) & forbidding))
        doubt(l, "an attribute that forbids the call's own effect");
    if (l->pair->sides[TARGET] && watches_hidden_state(l->pair->sides[SOURCE])) {
        WaveCall call = hidden_event(l, "a change to the allocator's state");
        emit_call(l, &call);
    }
}

// malloc, new and new[] each have a deallocator of their own.
static Promise family_promise(const Operation *op) {
    const char *name = op->rule->intrinsic;
    return (Promise){!g_str_has_prefix(name, "_Z") ? "memory of malloc's"
                     : strchr(name, 'a')           ? "memory of new[]'s"
                                                   : "memory of new's",
                     .traits = ROW_TIMELESS};
}

static void promise_of_object(Lowering *l, Promise promise, Reg object) {
    Scalar id = scalar_of(l, integer_type(OBJECT_WIDTH), object);
    promise_about(l, promise, &id, 1);
}

static void promise_of_allocation(Lowering *l, Promise promise, const Local *local) {
    promise_of_object(l, promise, constant(l, OBJECT_WIDTH, local->id));
}

Reg object_variable(Lowering *l) {
    Reg variable = wave_variable(&l->builder, OBJECT_WIDTH);
    uint32_t block = enter_prologue(l);
    wave_assign(&l->builder, variable, constant(l, OBJECT_WIDTH, OBJECT_NONE));
    l->builder.block = block;
    return variable;
}

Reg new_freed_variable(Lowering *l) {
    Reg variable = object_variable(l);
    VEC_PUSH(l->freed, variable);
    return variable;
}

// The caller sees that its object is gone.
static void free_outside(Lowering *l, uint64_t underlying, Scalar pointer, Reg when) {
    underlying |= underlying & UNDERLYING_UNKNOWN ? l->kept : 0;
    if (l->attributes & (ATTR_NOFREE | ATTR_NO_HIDDEN_READ | ATTR_NO_HIDDEN_WRITE) ||
        forbidden_through(l, underlying) & (ATTR_NOFREE | ATTR_NO_WRITE))
        doubt(l, "its attributes about freeing");
    Reg freed = new_freed_variable(l);
    uint32_t after = begin_if(l, when);
    wave_assign(&l->builder, freed, pointer.object);
    WaveCall call = hidden_event(l, "the release of memory");
    call.writes = REACH_ARGUMENTS;
    pass_argument(l, &call, pointer);
    emit_call(l, &call);
    end_if(l, after);
}

// Returns the pointer with its object resolved.
static Scalar check_freeable(Lowering *l, const Operation *op) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, 0);
    check_heap_call(l, op);
    Scalar pointer = defined_operand(l, op, 0, "free of poison or undef").at[0];
    Reg address = flat_address(l, pointer);
    Reg object = pointer.object = resolve_object(l, handle, pointer.object, address);
    Reg is_heap = both(l, is_at_least(l, object, OBJECT_FIRST_UNNAMED),
                       invert(l, is_at_least(l, object, OBJECT_FIRST_ESCAPED)));
    is_heap = both(l, is_heap, emit(l, OP_OBJECT_WRITABLE, 1, 0, object, 0));
    VEC_EACH (local, l->locals)
        if ((*local)->is_heap)
            is_heap = either(l, is_heap, equals(l, object, (*local)->id));
    Reg is_bad = either(l, either(l, invert(l, is_heap), is_freed(l, handle, object)),
                        differ(l, address, emit(l, OP_OBJECT_BASE, 64, 0, object, 0)));
    undefined_if(l, both(l, is_nonzero(l, address), is_bad),
                 "free of something that is not a live allocation");
    Promise family = family_promise(op);
    family.when = is_nonzero(l, address);
    promise_of_object(l, family, object);
    // A sized delete must be told the size that was asked for.
    if (op->shape->is_void && LLVMGetNumArgOperands(op->handle) > 1)
        promise_here(l, (Promise){"a sized delete", .traits = ROW_TIMELESS});
    return pointer;
}

static void release(Lowering *l, LLVMValueRef handle, Scalar pointer, Reg when) {
    when = both(l, when, is_nonzero(l, pointer.value));
    const Local *only = local_of(l, handle);
    VEC_EACH (it, l->locals) {
        const Local *local = *it;
        if (!local->is_heap || (only ? only != local : local->own_region))
            continue;
        uint32_t after = begin_if(l, both(l, when, equals(l, pointer.object, local->id)));
        wave_assign(&l->builder, local->allocated, l->no);
        wave_forget(&l->builder, local->id);
        end_if(l, after);
    }
    if (underlying_objects(l, handle).kinds & (UNDERLYING_ARGUMENTS | UNDERLYING_UNKNOWN))
        free_outside(l, underlying_objects(l, handle).kinds, pointer,
                     both(l, when, binary_with(l, OP_ULT, pointer.object, OBJECT_FIRST_ESCAPED)));
}

Scalars lower_free(Lowering *l, const Operation *op) {
    release(l, LLVMGetOperand(op->handle, 0), check_freeable(l, op), l->yes);
    return (Scalars){0};
}

// How many allocations without a mate come before it; all of them, for NULL.
static unsigned rank_without_mate(const Lowering *l, const Local *local) {
    unsigned rank = 0;
    for (uint32_t i = 0; i < l->locals.count && l->locals.at[i] != local; i++)
        rank += l->locals.at[i]->is_heap && !l->locals.at[i]->mate;
    return rank;
}

// Running out of memory is an input, but an allocation that the target does without succeeds.
static Reg runs_out(Lowering *l, const Local *local) {
    const Lowering *target = l->pair->sides[TARGET];
    unsigned rank = rank_without_mate(l, local);
    if (!local->mate && l->side == SOURCE && target && rank >= rank_without_mate(target, NULL))
        return l->no;
    WaveInput input = {
        .key = local->mate ? format_text(l->pair, "fails.%u", local->id)
                           : format_text(l->pair, "fails.new.%u", rank),
        .name = format_text(l->pair, "no memory for %s", value_of(l, local->handle)->name),
        .kind = INPUT_ID,
        .type = integer_type(1),
    };
    return read_input(l, input).value;
}

static Reg size_operand(Lowering *l, const Operation *op, unsigned index) {
    return defined_operand(l, op, index, "allocation of a poison or undef size").at[0].value;
}

static void may_throw(Lowering *l) {
    if (!l->pair->sides[TARGET])
        return;
    WaveCall call = hidden_event(l, "an allocation that may throw");
    call.may_not_return = call.may_unwind = true;
    show_heap_to_catcher(l, &call);
    emit_call(l, &call);
}

static Scalar allocate(Lowering *l, const Operation *op, Reg size, Reg overflows) {
    const Local *local = value_of(l, op->handle)->local;
    WaveType type = op->shape->types[0];
    check_heap_call(l, op);
    AttributeFlags own = attributes_of(l->layout, op->handle, LLVMAttributeFunctionIndex).flags;
    Promise promise = family_promise(op);
    promise_of_allocation(l, promise, local);
    promise.what = "an allocation that the function's attributes may forbid";
    if (l->attributes & (ATTR_NO_HIDDEN_READ | ATTR_NO_HIDDEN_WRITE))
        promise_of_allocation(l, promise, local);
    promise.what = "nounwind around an allocation that may throw";
    if (op->rule->detail == ALLOCATION_THROWS && (own | l->attributes) & ATTR_NOUNWIND)
        promise_of_allocation(l, promise, local);
    Reg fails = either(l, overflows, is_at_least(l, resize(l, size, 64), bits_sign(type.width)));
    if (op->rule->detail == ALLOCATION_THROWS)
        unsure_if(l, fails, "an allocation that throws");
    else if (l->side == SOURCE && l->pair->sides[TARGET] && !local->mate)
        fails =
            disputed(l, fails, fails, "the failure of an allocation that the target does without");
    Reg is_exhausted = runs_out(l, local);
    if (op->rule->detail == ALLOCATION_THROWS && !(own & ATTR_NOUNWIND) &&
        !is_constant(l, is_exhausted, 0))
        may_throw(l);
    fails = op->rule->detail == ALLOCATION_THROWS ? l->no : either(l, fails, is_exhausted);
    wave_assign(&l->builder, local->allocated, l->yes);
    wave_assign(&l->builder, local->dynamic_size,
                pick(l, fails, constant(l, 64, 0), resize(l, size, 64)));
    Scalar pointer = local_address(l, local);
    pointer.value = pick(l, fails, constant(l, type.width, 0), pointer.value);
    pointer.object = pick(l, fails, constant(l, OBJECT_WIDTH, OBJECT_NONE), pointer.object);
    return pointer;
}

Scalars lower_malloc(Lowering *l, const Operation *op) {
    return one_scalar(l, allocate(l, op, size_operand(l, op, 0), l->no));
}

static Site whole_site(Lowering *l, LLVMValueRef handle, Scalar pointer, Reg bytes,
                       AccessKind kind) {
    return open_site(l, (AccessRequest){handle, pointer, bytes, 1, kind, l->yes});
}

Scalars lower_calloc(Lowering *l, const Operation *op) {
    Reg count = size_operand(l, op, 0), each = size_operand(l, op, 1);
    Reg size = binary(l, OP_MUL, count, each), overflows = binary(l, OP_UMUL_WRAPS, count, each);
    Scalar pointer = allocate(l, op, size, overflows);
    if (!is_constant(l, overflows, 1)) {
        size = resize(l, size, 64);
        uint32_t after = begin_if(l, is_nonzero(l, pointer.value));
        fill_bytes(l, whole_site(l, op->handle, pointer, size, ACCESS_WRITE), size, (Cells){0});
        end_if(l, after);
    }
    return one_scalar(l, pointer);
}

Scalars lower_realloc(Lowering *l, const Operation *op) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, 0);
    Scalar old = check_freeable(l, op);
    Reg size = resize(l, size_operand(l, op, 1), 64);
    Scalar pointer = allocate(l, op, size, l->no);
    if (!LLVMIsNull(handle)) {
        const Local *known = local_of(l, handle);
        uint32_t after =
            begin_if(l, both(l, is_nonzero(l, pointer.value), is_nonzero(l, old.value)));
        Reg had = known && !known->is_dynamic ? constant(l, 64, known->size)
                                              : object_size(l, handle, old.object);
        Reg kept = combine_integers(l, OP_ULT, false, had, size);
        Site from = whole_site(l, handle, old, kept, ACCESS_READ);
        copy_bytes(l, whole_site(l, op->handle, pointer, kept, ACCESS_WRITE), from, kept, l->no);
        end_if(l, after);
    }
    release(l, handle, old, either(l, is_nonzero(l, pointer.value), equals(l, size, 0)));
    return one_scalar(l, pointer);
}

// An event whose argument is poison in the source asks nothing of the target.
static void show_allocation(Lowering *l, const Local *local, Reg is_unseen) {
    WaveCall call = hidden_event(l, "the caller's use of an allocation");
    call.reads = REACH_ARGUMENTS;
    Scalar pointer = local_address(l, local);
    Scalar size = scalar_of(l, integer_type(64),
                            pick(l, local->allocated, local->dynamic_size, constant(l, 64, 0)));
    pointer.object = pick(l, is_unseen, constant(l, OBJECT_WIDTH, OBJECT_NONE), pointer.object);
    pointer.poison = size.poison = is_unseen;
    pass_argument(l, &call, pointer);
    pass_argument(l, &call, size);
    emit_call(l, &call);
}

static bool may_outlive(const Local *local) {
    return local->is_heap && local->captured && local->mate;
}

// Whether it has got out on this very path is not known, so a difference here is no witness.
void show_heap_to_caller(Lowering *l) {
    if (!l->pair->sides[TARGET])
        return;
    VEC_EACH (it, l->pair->sides[SOURCE]->locals)
        if (may_outlive(*it))
            show_allocation(l, l->side == SOURCE ? *it : (*it)->mate, l->no);
}

void show_heap_to_catcher(Lowering *l, const WaveCall *call) {
    if (!l->pair->sides[TARGET] || !call->may_not_return || call->reads >= REACH_EVERYTHING)
        return;
    bool is_given = false;
    for (unsigned i = 0; i < l->current->operand_count; i++)
        is_given |= (l->current->operands[i]->underlying.kinds & UNDERLYING_LOCAL) != 0;
    VEC_EACH (it, l->pair->sides[SOURCE]->locals) {
        const Local *local = *it;
        if (!may_outlive(local) || !local->passed)
            continue;
        bool is_followed = l->side == SOURCE && local->escaped && !is_given;
        show_allocation(l, l->side == SOURCE ? local : local->mate,
                        is_followed ? invert(l, local->escaped) : l->no);
    }
}
