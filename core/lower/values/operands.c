// Applies the rule of an instruction to its operands, element by element.
#include "core/lower/values/values.h"

const Rule *find_rule(const Rule *table, unsigned opcode, const char *intrinsic) {
    for (const Rule *rule = table; rule->each || rule->whole; rule++)
        if (opcode ? rule->opcode == opcode : g_strcmp0(rule->intrinsic, intrinsic) == 0)
            return rule;
    return NULL;
}

Scalars new_scalars(Lowering *l, uint32_t count) {
    return (Scalars){ARENA_NEW(&l->pair->arena, Scalar, count), count};
}

Scalars one_scalar(Lowering *l, Scalar scalar) {
    Scalars scalars = new_scalars(l, 1);
    scalars.at[0] = scalar;
    return scalars;
}

Scalars poison_of(Lowering *l, const Shape *shape) {
    Scalars scalars = new_scalars(l, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        WaveType type = shape->types[i];
        scalars.at[i] = (Scalar){
            .value = wave_unobservable(&l->builder, type.width),
            .poison = l->yes,
            .object = type.kind == TYPE_POINTER ? wave_unobservable(&l->builder, OBJECT_WIDTH) : 0,
            .type = type,
        };
    }
    return scalars;
}

Scalars operand(Lowering *l, const Operation *op, unsigned index) {
    LLVMValueRef handle = LLVMGetOperand(op->handle, index);
    if (!is_call(op->rule))
        return value_sample(l, handle);
    Attributes attributes = attributes_of(l->layout, op->handle, index + 1);
    return value_passed(l, handle, &attributes);
}

static Scalars under_attributes(Lowering *l, const Operation *op, unsigned index, Scalars scalars,
                                AttributeFlags implied) {
    Attributes attributes = attributes_of(l->layout, op->handle, index + 1);
    attributes.flags |= implied;
    constrain(l, LLVMGetOperand(op->handle, index), scalars, &attributes);
    return scalars;
}

Scalars moved_operand(Lowering *l, const Operation *op, unsigned index) {
    Scalars scalars = value_as_is(l, LLVMGetOperand(op->handle, index));
    return is_call(op->rule) ? under_attributes(l, op, index, scalars, 0) : scalars;
}

Scalars defined_operand(Lowering *l, const Operation *op, unsigned index, const char *reason) {
    Scalars scalars = value_defined(l, LLVMGetOperand(op->handle, index), reason);
    return is_call(op->rule) ? under_attributes(l, op, index, scalars, ATTR_NOUNDEF) : scalars;
}

uint64_t immediate(const Operation *op, unsigned index) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(op->handle, index));
}

// A scalar operand serves every element, and each is a use of its own.
static Scalars apply_to_each(Lowering *l, Operation *op) {
    unsigned count = data_operand_count(op->handle);
    Scalars *operands = ARENA_NEW(&l->pair->arena, Scalars, count);
    Scalar *in = new_scalars(l, count).at;
    uint32_t elements = 1;
    for (unsigned i = 0; i < count; i++) {
        operands[i] = operand(l, op, i);
        elements = MAX(elements, operands[i].count);
    }
    Scalars result = new_scalars(l, op->shape->count);
    for (uint32_t at = 0; at < result.count; at++) {
        for (unsigned i = 0; i < count; i++)
            in[i] = at % elements && operands[i].count == 1 && operands[i].at[0].from_undef
                        ? operand(l, op, i).at[0]
                        : operands[i].at[at % operands[i].count];
        op->type = op->shape->types[at];
        op->field = at / elements;
        Scalar own = op->rule->each(l, op, in), *scalar = &result.at[at];
        *scalar = own;
        scalar->poison = l->no;
        for (unsigned i = 0; i < count; i++)
            inherit(l, scalar, in[i]);
        poison_if(l, scalar, own.poison);
    }
    return result;
}

Scalars apply_rule(Lowering *l, const IrValue *value) {
    Operation op = {
        .handle = value->handle,
        .rule = value->rule,
        .shape = value->shape,
        .flags = value->flags,
    };
    Scalars result = op.rule->each ? apply_to_each(l, &op) : op.rule->whole(l, &op);
    if (l->pair->failed)
        return poison_of(l, op.shape);
    if (!value->is_constant)
        constrain_result(l, value, result);
    return result;
}

void name_scalars(Lowering *l, Scalars scalars) {
    for (uint32_t i = 0; i < scalars.count; i++) {
        Scalar *it = &scalars.at[i];
        it->value = emit(l, OP_NAMED, it->type.width, i, it->value, it->poison);
        if (!wave_is_constant(&l->builder, it->poison, NULL))
            it->poison = emit(l, OP_NAMED_POISON, 1, i, it->poison, it->value);
    }
}

Scalars no_result(Lowering *l, const Operation *op) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(op->handle); i++)
        if (attributes_of(l->layout, op->handle, i + 1).flags & ATTR_NOUNDEF)
            operand(l, op, i);
    return (Scalars){0};
}
