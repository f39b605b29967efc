#include "core/lower/values/outside.h"

Scalar input_scalar(Lowering *l, uint32_t index) {
    WaveBuilder *builder = &l->builder;
    const WaveInput *input = &l->pair->interface->inputs.at[index];
    Scalar scalar = scalar_of(l, input->type, wave_input(builder, index, PART_VALUE));
    if (input->may_be_poison)
        scalar.poison = wave_input(builder, index, PART_POISON);
    if (input->type.kind == TYPE_POINTER)
        scalar.object = input->object ? constant(l, OBJECT_WIDTH, input->object)
                                      : wave_input(builder, index, PART_OBJECT);
    return scalar;
}

Scalar read_input(Lowering *l, WaveInput wanted) {
    return input_scalar(l, wave_add_input(l->pair->interface, wanted));
}

Reg read_state(Lowering *l, WaveInput wanted) {
    uint32_t block = enter_prologue(l);
    Reg value = read_input(l, wanted).value;
    l->builder.block = block;
    return value;
}

void pass_argument(Lowering *l, WaveCall *call, Scalar scalar) {
    Reg poison = passed_poison(l, scalar);
    VEC_PUSH(call->arguments, {scalar.value, poison, scalar.object, scalar.type});
}

void pass_hidden_argument(Lowering *l, WaveCall *call, Scalar scalar, const char *role) {
    while (call->roles.count < call->arguments.count)
        VEC_PUSH(call->roles, NULL);
    VEC_PUSH(call->roles, role);
    pass_argument(l, call, scalar);
}

WaveScalar add_result(Lowering *l, WaveCall *call, WaveType type) {
    WaveScalar result = wave_call_result(&l->builder, type);
    VEC_PUSH(call->results, result);
    return result;
}

Scalars add_results(Lowering *l, WaveCall *call, const Shape *shape) {
    Scalars results = new_scalars(l, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        WaveScalar result = add_result(l, call, shape->types[i]);
        results.at[i] = (Scalar){.value = result.value,
                                 .poison = result.poison,
                                 .object = result.object,
                                 .type = result.type};
    }
    return results;
}

// Unlike mustprogress, willreturn also bounds a loop that has effects.
void emit_call(Lowering *l, const WaveCall *call) {
    if (call->is_event && gains_attribute(l, ATTR_WILLRETURN) &&
        l->nest->innermost[l->current->block] != NO_CYCLE)
        doubt(l, "willreturn, in a loop that has effects");
    wave_call(&l->builder, *call);
}

WaveCall hidden_event(Lowering *l, const char *name) {
    WaveCallee callee = {name, name, .has_hidden_meaning = true};
    return (WaveCall){.callee = wave_add_callee(l->pair->interface, callee), .is_event = true};
}

Reg hidden_function(Lowering *l, const char *name, WaveType type, const Scalar *in,
                    unsigned count) {
    WaveCallee callee = {
        .key = format_text(l->pair, "%s %u %u %u", name, type.width, type.format,
                           in[count - 1].type.width),
        .name = format_text(l->pair, "@llvm.%s", name),
        .has_hidden_meaning = true,
    };
    WaveCall call = {.callee = wave_add_callee(l->pair->interface, callee)};
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(call.arguments, {in[i].value, l->no, in[i].object, in[i].type});
    Reg result = add_result(l, &call, type).value;
    emit_call(l, &call);
    return result;
}
