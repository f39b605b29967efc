// undef, of which each use may see another value.
//
// Bytes that are undef are tracked exactly while they are only moved. A value computed from them is
// "undef-derived": a use gets its own sample by lowering the computation again, or where that is
// too large or passes a phi, by APPROXIMATE.
#include "core/lower/values/values.h"

enum { MAX_TREE_SIZE = 8 };

static bool is_used_once(Lowering *l, const IrValue *value) {
    LLVMUseRef use = LLVMGetFirstUse(value->handle);
    return use && !LLVMGetNextUse(use) &&
           l->nest->innermost[value_of(l, LLVMGetUser(use))->block] ==
               l->nest->innermost[value->block];
}

static unsigned tree_size(const IrValue *value) {
    if (!(value->rule->properties & RULE_REPEATABLE) || value->flags & LLVMFastMathNoSignedZeros)
        return 0;
    unsigned size = 1;
    for (unsigned i = 0; i < value->operand_count; i++) {
        const IrValue *from = value->operands[i];
        if (from->undef & UNDEF_FROM_UNDEF && !from->tree_size)
            return 0;
        size += from->tree_size;
    }
    return size <= MAX_TREE_SIZE ? size : 0;
}

void plan_samples(Lowering *l, IrValue *value) {
    bool is_from_undef = false;
    for (Scalar *it = value->scalars.at; it < value->scalars.at + value->scalars.count; it++) {
        if (it->undef && is_constant(l, it->undef, 0))
            it->undef = 0;
        if (it->from_undef && is_constant(l, it->from_undef, 0))
            it->from_undef = 0;
        is_from_undef |= it->from_undef != 0;
    }
    if (!is_from_undef) {
        value->undef &= ~UNDEF_FROM_UNDEF;
        return;
    }
    value->undef |= UNDEF_FROM_UNDEF;
    value->tree_size = tree_size(value);
    value->sample_is_new = !(value->rule->properties & RULE_MOVES) && is_used_once(l, value);
}

static Scalars copy_of(Lowering *l, Scalars scalars) {
    Scalars copy = new_scalars(l, scalars.count);
    for (uint32_t i = 0; i < scalars.count; i++)
        copy.at[i] = scalars.at[i];
    return copy;
}

static Scalars defined_scalars(Lowering *l, IrValue *value) {
    if (!value->scalars.at && value->shape->count)
        value->scalars = lower_constant(l, value);
    return copy_of(l, value->scalars);
}

static Scalars resample(Lowering *l, IrValue *value) {
    if (value->tree_size) {
        l->resampling++;
        Scalars again = apply_rule(l, value);
        l->resampling--;
        return again;
    }
    Scalars scalars = copy_of(l, value->scalars);
    for (Scalar *it = scalars.at; it < scalars.at + scalars.count; it++)
        if (it->from_undef)
            it->value = approximate(l, LICENCE_UNDEF, it->value, it->from_undef);
    return scalars;
}

Scalars value_as_is(Lowering *l, LLVMValueRef handle) {
    IrValue *value = value_of(l, handle);
    return l->resampling && value->undef & UNDEF_FROM_UNDEF ? resample(l, value)
                                                            : defined_scalars(l, value);
}

Scalar sample_bytes(Lowering *l, Scalar scalar) {
    if (!scalar.undef)
        return scalar;
    Reg any = is_nonzero(l, scalar.undef);
    LLVMOpcode user = l->current ? LLVMGetInstructionOpcode(l->current->handle) : 0;
    Reg sample = choice(l, CHOICE_UNDEF, user, scalar.value, any);
    if (scalar.partly_undef && width_of(l, scalar.undef) > 1) {
        Reg mask = 0;
        for (unsigned byte = 0; byte < width_of(l, scalar.undef); byte++)
            mask = join(l, resize_signed(l, slice(l, scalar.undef, byte, 1), 8), mask);
        mask = resize(l, mask, scalar.type.width);
        Reg mixed = either(l, both(l, sample, mask), both(l, scalar.value, invert(l, mask)));
        sample = pick(l, any, mixed, scalar.value);
    }
    scalar.value = sample;
    if (scalar.object)
        scalar.object = choice(l, CHOICE_UNDEF, user, scalar.object, any);
    scalar.from_undef = either(l, scalar.from_undef, any);
    scalar.undef = 0;
    return scalar;
}

Scalars value_sample(Lowering *l, LLVMValueRef handle) {
    IrValue *value = value_of(l, handle);
    bool needs_another = value->undef & UNDEF_FROM_UNDEF && !value->sample_is_new;
    value->sample_is_new = false;
    Scalars scalars = needs_another ? resample(l, value) : defined_scalars(l, value);
    for (uint32_t i = 0; i < scalars.count; i++)
        scalars.at[i] = sample_bytes(l, scalars.at[i]);
    return scalars;
}

Scalars value_defined(Lowering *l, LLVMValueRef handle, const char *reason) {
    IrValue *value = value_of(l, handle);
    Scalars scalars = defined_scalars(l, value);
    Scalars again = value->undef & UNDEF_FROM_UNDEF ? resample(l, value) : scalars;
    for (uint32_t i = 0; i < scalars.count; i++) {
        Scalar *it = &scalars.at[i], other = again.at[i];
        undefined_if(l, it->poison, reason);
        if (it->undef)
            undefined_if(l, is_nonzero(l, it->undef), reason);
        if (it->from_undef)
            undefined_if(l, either(l, other.poison, differ(l, it->value, other.value)), reason);
        it->poison = l->no;
        it->undef = it->from_undef = 0;
    }
    return scalars;
}
