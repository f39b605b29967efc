// Which values and which memory may hold undef, or what was computed from it.
#include "core/lower/analysis/analysis.h"

bool constant_holds_undef(LLVMValueRef constant) {
    if (LLVMIsUndef(constant))
        return !LLVMIsPoison(constant);
    if (is_aggregate(constant))
        for (int i = 0, count = LLVMGetNumOperands(constant); i < count; i++)
            if (constant_holds_undef(LLVMGetOperand(constant, i)))
                return true;
    return false;
}

static bool has_own_region(Lowering *l, LLVMValueRef pointer) {
    const Local *local = local_of(l, pointer);
    return local && local->own_region;
}

bool may_point_at_undef(Lowering *l, LLVMValueRef pointer) {
    LLVMValueRef only = underlying_objects(l, pointer).only;
    if (is_constant_global(only))
        return LLVMGetInitializer(only) && constant_holds_undef(LLVMGetInitializer(only));
    return l->pair->shares_undef || has_own_region(l, pointer);
}

static bool *from_undef_flag_at(Lowering *l, LLVMValueRef pointer) {
    return has_own_region(l, pointer) ? &local_of(l, pointer)->holds_from_undef
                                      : &l->pair->shares_from_undef;
}

bool may_point_at_from_undef(Lowering *l, LLVMValueRef pointer) {
    return !is_constant_global(underlying_objects(l, pointer).only) &&
           *from_undef_flag_at(l, pointer);
}

static unsigned loaded_undef(Lowering *l, const IrValue *value) {
    LLVMValueRef load = value->handle;
    unsigned from_undef =
        may_point_at_from_undef(l, LLVMGetOperand(load, 0)) ? UNDEF_FROM_UNDEF : 0;
    if (!may_point_at_undef(l, LLVMGetOperand(load, 0)) || metadata_named(load, "noundef"))
        return from_undef;
    bool is_sampled = metadata_named(load, "range") || metadata_named(load, "nonnull") ||
                      metadata_named(load, "align") || value->shape->count > 1;
    return UNDEF_BYTES | UNDEF_PARTLY | (is_sampled ? UNDEF_FROM_UNDEF : from_undef);
}

static bool is_selector(const IrValue *user, unsigned index) {
    LLVMOpcode opcode = user->rule->opcode;
    return (opcode == LLVMSelect && index == 0) || (opcode == LLVMExtractElement && index == 1) ||
           (opcode == LLVMInsertElement && index == 2);
}

static unsigned result_undef(Lowering *l, const IrValue *value) {
    const Rule *rule = value->rule;
    if (rule->opcode == LLVMLoad)
        return loaded_undef(l, value);
    if (rule->properties & RULE_COMPARES)
        return l->pair->shares_from_undef || may_point_at_undef(l, value->operands[0]->handle) ||
                       may_point_at_undef(l, value->operands[1]->handle)
                   ? UNDEF_FROM_UNDEF
                   : 0;
    if (rule->properties & RULE_SETTLES)
        return 0;
    unsigned undef = 0;
    for (unsigned i = 0; i < value->operand_count; i++) {
        unsigned carried = value->operands[i]->undef;
        if (carried)
            undef |= rule->properties & RULE_MOVES && !is_selector(value, i) ? carried
                                                                             : UNDEF_FROM_UNDEF;
    }
    if (has_property(value, RULE_LOADS) && may_point_at_undef(l, LLVMGetOperand(value->handle, 0)))
        undef |= UNDEF_BYTES | UNDEF_PARTLY;
    if (has_property(value, RULE_LOADS) &&
        may_point_at_from_undef(l, LLVMGetOperand(value->handle, 0)))
        undef |= UNDEF_FROM_UNDEF;
    // A bitcast may join undef bytes to others, or have to sample them; so may flags.
    if (undef && rule->opcode == LLVMBitCast &&
        value->operands[0]->shape->count + value->shape->count > 2)
        undef |= UNDEF_PARTLY | UNDEF_FROM_UNDEF;
    if (undef && value->flags)
        undef |= UNDEF_FROM_UNDEF;
    return undef;
}

static bool puts_undef_in_shared_memory(Lowering *l, const IrValue *value) {
    LLVMValueRef handle = value->handle;
    if (value->local)
        return !value->local->own_region;
    if (has_property(value, RULE_STORES)) {
        const IrValue *stored = value->operands[0];
        return (stored->undef & UNDEF_BYTES || stored->shape->has_padding) &&
               !has_own_region(l, LLVMGetOperand(handle, 1));
    }
    if (has_property(value, RULE_FILLS))
        return value->operands[1]->undef & UNDEF_BYTES &&
               !has_own_region(l, LLVMGetOperand(handle, 0));
    if (has_property(value, RULE_COPIES))
        return may_point_at_undef(l, LLVMGetOperand(handle, 1)) &&
               !has_own_region(l, LLVMGetOperand(handle, 0));
    return false;
}

// Returns whether that is news.
static bool note_from_undef_store(Lowering *l, const IrValue *value) {
    bool stores = has_property(value, RULE_STORES), copies = has_property(value, RULE_COPIES);
    if (!stores && !copies && !has_property(value, RULE_FILLS))
        return false;
    const IrValue *from = value->operands[!stores];
    bool *flag = from_undef_flag_at(l, value->operands[stores]->handle);
    if (*flag ||
        !(copies ? may_point_at_from_undef(l, from->handle) : from->undef & UNDEF_FROM_UNDEF))
        return false;
    return *flag = true;
}

bool scan_undef(Lowering *l) {
    Pair *pair = l->pair;
    bool shared_before = pair->shares_undef, from_undef_before = pair->shares_from_undef;
    for (unsigned i = 0; i < l->parameter_count && pair->options.undef_inputs; i++)
        if (!(pair->sides[SOURCE]->parameters[i].flags & ATTR_NOUNDEF))
            l->arguments[i].undef = UNDEF_BYTES | UNDEF_FROM_UNDEF;
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH (it, l->instructions) {
            IrValue *value = *it;
            unsigned undef = value->undef | result_undef(l, value);
            if (value->rule->opcode == LLVMRet) {
                pair->returns_undef |= undef && pair->sides[TARGET];
                continue;
            }
            changed |= value->shape->count && undef != value->undef;
            value->undef = value->shape->count ? undef : 0;
            changed |= note_from_undef_store(l, value);
            pair->shares_undef = pair->shares_undef || puts_undef_in_shared_memory(l, value);
        }
    }
    return pair->shares_undef != shared_before || pair->shares_from_undef != from_undef_before;
}
