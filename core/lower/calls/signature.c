// A function's arguments and results.
#include "core/lower/calls/calls.h"

static bool is_pointer_argument(Lowering *l, unsigned index) {
    return l->arguments[index].underlying.only;
}

static bool has_own_object(const Lowering *l, unsigned index) {
    return index < UNDERLYING_LAST_ARGUMENT && l->pair->own_objects & argument_object(index);
}

// A kernel's byref argument lies among the others, and has no more room than its type.
static bool lies_in_kernarg(const Lowering *source, unsigned index) {
    return source->parameters[index].flags & ATTR_BYREF && source->pair->options.for_machine_code &&
           is_kernel(source->function);
}

// A noalias argument may still point into another's object, which shows if they are compared.
void plan_arguments(Pair *pair) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    uint64_t compared = source->compared | (target ? target->compared : 0);
    for (unsigned i = 0; i < source->parameter_count; i++) {
        AttributeFlags flags = source->parameters[i].flags;
        if (lies_in_kernarg(source, i) && i < UNDERLYING_LAST_ARGUMENT &&
            is_pointer_argument(source, i))
            pair->own_objects |= argument_object(i);
        if (!(flags & (ATTR_NOALIAS | ATTR_BYVAL)) || !is_pointer_argument(source, i))
            continue;
        if (i < UNDERLYING_LAST_ARGUMENT &&
            (flags & ATTR_BYVAL || !(compared & argument_object(i))))
            pair->own_objects |= argument_object(i);
        else if (source->writes_memory || source->has_calls)
            doubt(source, "noalias on an argument whose address it compares");
    }
    for (unsigned i = 0; i < source->parameter_count; i++) {
        AttributeFlags flags = source->parameters[i].flags;
        bool may_unwind = source->has_calls && !(source->attributes & ATTR_NOUNWIND);
        if (!has_own_object(source, i) && (flags & (ATTR_DEAD_ON_RETURN | ATTR_BYVAL) ||
                                           (flags & ATTR_DEAD_ON_UNWIND && may_unwind)))
            doubt(source, "an argument whose memory is dead afterwards");
    }
}

static uint16_t own_object(Lowering *l, unsigned index, const IrValue *argument) {
    const Lowering *source = l->pair->sides[SOURCE], *target = l->pair->sides[TARGET];
    const Attributes *attributes = &source->parameters[index];
    bool is_copy = attributes->flags & ATTR_BYVAL;
    uint64_t kept = source->kept | (target ? target->kept : 0);
    WaveObject object = {
        .key = format_text(l->pair, "arg%u", index),
        .name = argument->name,
        .kind = OBJECT_NOALIAS,
        .space = argument->shape->types[0].format,
        .sized = is_copy || lies_in_kernarg(source, index),
        .captured = kept & argument_object(index),
        .is_copy = is_copy,
        .dead_on_return = is_copy || attributes->flags & ATTR_DEAD_ON_RETURN,
        .dead_on_unwind =
            is_copy || attributes->flags & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND),
        .size = attributes->dereferenceable,
        .alignment = is_copy || lies_in_kernarg(source, index) ? MAX(1, attributes->alignment) : 1,
    };
    return wave_add_object(l->pair->interface, object)->id;
}

static WaveInput describe_argument(Lowering *l, unsigned index, uint32_t element) {
    const IrValue *argument = &l->arguments[index];
    const Attributes *attributes = &l->parameters[index];
    WaveInput input = {
        .key = format_text(l->pair, "arg%u.%u", index, element),
        .name = argument->shape->count == 1
                    ? argument->name
                    : format_text(l->pair, "%s[%u]", argument->name, element),
        .kind = INPUT_ARGUMENT,
        .type = argument->shape->types[element],
        .uniform = (l->pair->options.wave_size > 1 && is_kernel(l->function)) ||
                   (l->layout->is_amdgcn && attributes->flags & ATTR_INREG),
        .may_be_poison = !(attributes->flags & ATTR_NOUNDEF) && !l->pair->options.for_machine_code,
        .dereferenceable = MAX(attributes->dereferenceable, attributes->dereferenceable_or_null),
        .alignment = attributes->alignment,
        .writable = attributes->flags & ATTR_WRITABLE
                        ? MAX(attributes->dereferenceable, attributes->dereferenceable_or_null)
                        : 0,
        .object = has_own_object(l, index) ? own_object(l, index, argument) : OBJECT_NONE,
    };
    LLVMTypeRef type = LLVMTypeOf(argument->handle);
    input.is_buffer = l->pair->options.model && LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
                      input.type.width == MAX_WIDTH;
    if (attributes->range_count) {
        Range range = range_of(l, attributes->ranges[0], LLVMTypeOf(argument->handle));
        input.low = range.low;
        input.span = (range.high - range.low) & bits_ones(input.type.width);
    }
    return input;
}

// The source says what they are.
static void declare_inputs(Lowering *l) {
    Pair *pair = l->pair;
    pair->argument_inputs = ARENA_NEW(&pair->arena, uint32_t *, l->parameter_count);
    for (unsigned index = 0; index < l->parameter_count; index++) {
        uint32_t count = l->arguments[index].shape->count;
        pair->argument_inputs[index] = ARENA_NEW(&pair->arena, uint32_t, count);
        for (uint32_t i = 0; i < count; i++) {
            WaveInput input = describe_argument(l, index, i);
            pair->argument_inputs[index][i] = wave_add_input(pair->interface, input);
            if (l->arguments[index].undef)
                wave_add_input(pair->interface,
                               (WaveInput){format_text(pair, "%s.undef", input.key), NULL,
                                           INPUT_UNDEF, integer_type(1), .uniform = input.uniform});
        }
    }
}

// An attribute about its value has made one sample of an undef argument, and other uses see others.
static void plan_argument_samples(IrValue *argument) {
    bool is_sampled = false;
    VEC_EACH (scalar, argument->scalars)
        is_sampled |= scalar->from_undef != 0;
    argument->undef &= is_sampled ? UINT8_MAX : ~UNDEF_FROM_UNDEF;
}

static void lower_argument(Lowering *l, unsigned index) {
    IrValue *argument = &l->arguments[index];
    wave_set_origin(&l->builder, (WaveOrigin){.name = argument->name, .handle = argument->handle});
    argument->scalars = new_scalars(l, argument->shape->count);
    for (uint32_t i = 0; i < argument->shape->count; i++) {
        uint32_t input = l->pair->argument_inputs[index][i];
        Scalar *scalar = &argument->scalars.at[i];
        *scalar = input_scalar(l, input);
        if (argument->undef)
            scalar->undef = resize_signed(l, wave_input(&l->builder, input + 1, PART_VALUE),
                                          bytes_of(scalar->type.width));
    }
    constrain(l, argument->handle, argument->scalars, &l->parameters[index]);
    plan_argument_samples(argument);
    if (argument->shape->has_pointer)
        exclude_oversized_objects(l, argument->handle, argument->scalars);
    if (l->parameters[index].flags & (ATTR_WRITABLE | ATTR_BYVAL) && argument->underlying.only)
        undefined_if(
            l, invert(l, emit(l, OP_OBJECT_WRITABLE, 1, 0, argument->scalars.at[0].object, 0)),
            "a writable argument that is not");
}

void lower_arguments(Lowering *l) {
    if (l->attributes & ATTR_UNKNOWN)
        unsupported(l, "a function attribute that has no model");
    if (l->attributes & ATTR_NULL_IS_VALID && l->pair->observes_addresses)
        pair_caveat(l->pair, CAVEAT_MEMORY, NO_PROOF, "an object may lie at null");
    if (l->side == SOURCE)
        declare_inputs(l);
    for (unsigned i = 0; i < l->parameter_count; i++)
        lower_argument(l, i);
    const Shape *shape =
        shape_of(l->layout, LLVMGetReturnType(LLVMGlobalGetValueType(l->function)));
    l->results = new_scalars(l, shape->count * (1 + l->pair->returns_undef));
    l->builder.program->repeated_results = l->results.count - shape->count;
    for (uint32_t i = 0; i < l->results.count; i++) {
        WaveType type = shape->types[i % shape->count];
        Scalar *it = &l->results.at[i];
        it->value = wave_variable(&l->builder, type.width);
        it->poison = wave_variable(&l->builder, 1);
        it->object = type.kind == TYPE_POINTER ? wave_variable(&l->builder, OBJECT_WIDTH) : 0;
        VEC_PUSH(l->builder.program->results, {it->value, it->poison, it->object, type});
    }
}

static void check_returned(Lowering *l, unsigned index, Scalars result) {
    Scalars argument = value_as_is(l, LLVMGetParam(l->function, index));
    for (uint32_t i = 0; i < result.count && argument.count == result.count; i++) {
        Reg is_defined = invert(l, either(l, result.at[i].poison, argument.at[i].poison));
        // Two uses of undef need not agree.
        if (argument.at[i].undef)
            is_defined = both(l, is_defined, equals(l, argument.at[i].undef, 0));
        undefined_if(l, both(l, is_defined, differ(l, result.at[i].value, argument.at[i].value)),
                     "a result that is not the returned argument");
        if (!result.at[i].object || !argument.at[i].object)
            continue;
        const char *reason = "a result that lacks the returned argument's provenance";
        Reg is_other = both(l, is_defined, differ(l, result.at[i].object, argument.at[i].object));
        undefined_if(l, disputed(l, is_other, is_other, reason), reason);
    }
}

// A pointer to a local is dangling in the caller, and where it pointed is free.
static Scalar as_caller_sees(Lowering *l, LLVMValueRef handle, Scalar scalar) {
    if (!scalar.object || !may_be_local(l, handle))
        return scalar;
    Reg dangles = is_local_object(l, handle, scalar.object);
    VEC_EACH (local, l->locals)
        if ((*local)->is_heap)
            dangles = both(l, dangles, invert(l, equals(l, scalar.object, (*local)->id)));
    if (l->returned.dereferenceable || l->returned.dereferenceable_or_null)
        undefined_if(l, dangles, "a dereferenceable result that is a local");
    scalar.value = approximate(l, LICENCE_ADDRESS, scalar.value, dangles);
    scalar.object = pick(l, dangles, constant(l, OBJECT_WIDTH, OBJECT_NONE), scalar.object);
    return scalar;
}

static void assign_results(Lowering *l, LLVMValueRef handle) {
    for (uint32_t at = 0; at < l->results.count;) {
        Scalars sample = value_passed(l, handle, &l->returned);
        for (unsigned i = 0; i < l->parameter_count && !at; i++)
            if (l->parameters[i].flags & ATTR_RETURNED)
                check_returned(l, i, sample);
        for (uint32_t i = 0; i < sample.count; i++, at++) {
            Scalar variable = l->results.at[at], scalar = as_caller_sees(l, handle, sample.at[i]);
            wave_assign(&l->builder, variable.value, scalar.value);
            wave_assign(&l->builder, variable.poison, scalar.poison);
            if (variable.object)
                wave_assign(&l->builder, variable.object, scalar.object);
        }
    }
}

Scalars lower_return(Lowering *l, const Operation *op) {
    if (l->attributes & ATTR_NORETURN)
        undefined_if(l, l->yes, "return from a noreturn function");
    if (LLVMGetNumOperands(op->handle))
        assign_results(l, LLVMGetOperand(op->handle, 0));
    show_heap_to_caller(l);
    return (Scalars){0};
}
