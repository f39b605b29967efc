// Constants and constant expressions, which are computed in the prologue.
#include "core/llvm/module.h"
#include "core/lower/values/values.h"

// Every use draws its bits afresh, so a merge is free to put the other side's bits here.
static Scalars undef_of(Lowering *l, const Shape *shape) {
    Scalars scalars = poison_of(l, shape);
    for (Scalar *it = scalars.at; it < scalars.at + scalars.count; it++) {
        it->poison = l->no;
        it->undef = constant(l, bytes_of(it->type.width), ~(Bits)0);
    }
    return scalars;
}

static Scalars zeros(Lowering *l, const Shape *shape) {
    Scalars scalars = new_scalars(l, shape->count);
    for (uint32_t i = 0; i < shape->count; i++) {
        WaveType type = shape->types[i];
        scalars.at[i] = scalar_of(l, type, constant(l, type.width, 0));
        if (type.kind == TYPE_POINTER)
            scalars.at[i].object = constant(l, OBJECT_WIDTH, OBJECT_NONE);
    }
    return scalars;
}

static Scalars members(Lowering *l, const IrValue *value) {
    Scalars scalars = new_scalars(l, value->shape->count);
    uint32_t at = 0;
    for (uint64_t i = 0, count = member_count(LLVMTypeOf(value->handle)); i < count; i++) {
        Scalars member = value_as_is(l, LLVMGetAggregateElement(value->handle, i));
        for (uint32_t j = 0; j < member.count; j++)
            scalars.at[at++] = member.at[j];
    }
    return scalars;
}

static Scalars expression(Lowering *l, IrValue *value) {
    value->flags = flags_of(value->handle, value->rule->opcode);
    if (has_inrange(value->handle))
        doubt(l, "inrange");
    return apply_rule(l, value);
}

static Scalars by_kind(Lowering *l, IrValue *value) {
    LLVMValueRef handle = value->handle;
    const Shape *shape = value->shape;
    if (LLVMIsPoison(handle))
        return poison_of(l, shape);
    if (LLVMIsUndef(handle))
        return undef_of(l, shape);
    if (LLVMIsNull(handle))
        return zeros(l, shape);
    if (LLVMIsAGlobalValue(handle) && shape->has_pointer)
        return one_scalar(l, global_address(l, handle));
    if (LLVMIsAConstantExpr(handle) &&
        (value->rule = l->pair->rule_for(l, handle, opcode_of(handle))))
        return expression(l, value);
    if (LLVMIsAConstantInt(handle) && shape->is_wide)
        return wide_constant(l, value);
    bool is_number = LLVMIsAConstantInt(handle) || LLVMIsAConstantFP(handle);
    if (is_number && LLVMGetTypeKind(LLVMTypeOf(handle)) != LLVMVectorTypeKind) {
        WaveType type = shape->types[0];
        return one_scalar(l, scalar_of(l, type, constant(l, type.width, constant_bits(handle))));
    }
    if (is_number || is_aggregate(handle) || LLVMIsAConstantDataSequential(handle))
        return members(l, value);
    g_autofree char *text = value_text(handle);
    unsupported(l, "the constant `%s`", text);
    return poison_of(l, shape);
}

Scalars lower_constant(Lowering *l, IrValue *value) {
    uint32_t block = enter_prologue(l);
    Scalars scalars = by_kind(l, value);
    l->builder.block = block;
    return scalars;
}
