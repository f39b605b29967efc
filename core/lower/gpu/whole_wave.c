// Whole-wave mode. All that llvm.amdgcn.strict.wwm is computed from, back to a set.inactive, also
// runs in the inactive lanes (LLVM's IntrinsicsAMDGPU.td). That shows only where an instruction
// reads another lane. Inactive lanes do not run a wave program, so each active one works out the
// value of every lane: a column. What a lane cannot be known to hold is poison.
#include "core/lower/gpu/gpu.h"

static bool ends_mode(const IrValue *value) {
    return is_intrinsic(value, "amdgcn.strict.wwm") || is_intrinsic(value, "amdgcn.wwm");
}

static bool starts_mode(const IrValue *value) {
    return is_intrinsic(value, "amdgcn.set.inactive");
}

static bool is_uniform_argument(const Lowering *l, const IrValue *value) {
    return !value->rule && !value->is_constant &&
           (is_kernel(l->function) || l->parameters[value - l->arguments].flags & ATTR_INREG);
}

static bool can_run_anywhere(const IrValue *value) {
    WaveOp primitive = value->rule->primitive;
    if (value->rule->each)
        return primitive != OP_UDIV && primitive != OP_SDIV && primitive != OP_UREM &&
               primitive != OP_SREM;
    return has_property(value, RULE_REPEATABLE);
}

static Scalars copy_scalars(Lowering *l, Scalars from) {
    Scalars copy = new_scalars(l, from.count);
    for (uint32_t i = 0; i < from.count; i++)
        copy.at[i] = from.at[i];
    return copy;
}

// The rule reads its operands as usual, so they get the lane's values for a moment.
static Scalars repeat_in_lane(Lowering *l, const IrValue *value, unsigned lane) {
    Scalars *theirs = ARENA_NEW(&l->pair->arena, Scalars, value->operand_count);
    IrValue *own = ARENA_NEW(&l->pair->arena, IrValue, value->operand_count);
    for (unsigned i = 0; i < value->operand_count; i++) {
        theirs[i] = whole_wave_value(l, value->operands[i]->handle, lane);
        own[i] = *value->operands[i];
    }
    for (unsigned i = 0; i < value->operand_count; i++) {
        value->operands[i]->scalars = theirs[i];
        value->operands[i]->undef = 0;
    }
    l->whole_wave_lane = lane + 1;
    Scalars result = apply_rule(l, value);
    for (unsigned i = 0; i < value->operand_count; i++)
        *value->operands[i] = own[i];
    return result;
}

static Scalars lower_in_every_lane(Lowering *l, const Operation *op);

static Scalars value_in_lane(Lowering *l, const IrValue *value, unsigned lane) {
    bool is_near = value->rule && value->block == l->current->block;
    if (is_near && value->rule->whole == lower_in_every_lane) {
        IrValue plain = *value;
        plain.rule = l->pair->rule_for(l, value->handle, LLVMCall);
        l->whole_wave_lane = lane + 1;
        return follows_lanes(plain.rule) ? apply_rule(l, &plain) : poison_of(l, value->shape);
    }
    if (is_near && can_run_anywhere(value))
        return repeat_in_lane(l, value, lane);
    Scalars inactive = is_near && starts_mode(value)
                           ? whole_wave_value(l, value->operands[1]->handle, lane)
                           : poison_of(l, value->shape);
    l->whole_wave_lane = 0;
    return read_if_active(l, value_sample(l, value->handle), constant(l, 32, lane), inactive);
}

Scalars whole_wave_value(Lowering *l, LLVMValueRef handle, unsigned lane) {
    const IrValue *value = value_of(l, handle);
    if (value->is_constant || is_uniform_argument(l, value))
        return value_sample(l, handle);
    if (l->whole_wave_block != l->current->block)
        word_map_clear(&l->whole_wave_columns);
    l->whole_wave_block = l->current->block;
    Scalars *column = pointer_map_get(&l->whole_wave_columns, handle);
    if (!column) {
        unsigned asking = l->whole_wave_lane;
        column = ARENA_NEW(&l->pair->arena, Scalars, l->pair->options.wave_size);
        for (unsigned i = 0; i < l->pair->options.wave_size; i++)
            column[i] = value_in_lane(l, value, i);
        pointer_map_set(&l->whole_wave_columns, handle, column);
        l->whole_wave_lane = asking;
    }
    return copy_scalars(l, column[lane]);
}

Scalars whole_wave_value_at(Lowering *l, LLVMValueRef handle, Reg lane) {
    Bits known;
    if (wave_is_constant(&l->builder, lane, &known))
        return whole_wave_value(l, handle, known % l->pair->options.wave_size);
    Scalars result = whole_wave_value(l, handle, 0);
    for (unsigned other = 1; other < l->pair->options.wave_size; other++) {
        Scalars theirs = whole_wave_value(l, handle, other);
        Reg is_meant = equals(l, lane, other);
        for (uint32_t i = 0; i < result.count; i++)
            result.at[i] = select_scalar(l, is_meant, theirs.at[i], result.at[i]);
    }
    return result;
}

static Scalars lower_in_every_lane(Lowering *l, const Operation *op) {
    return whole_wave_value_at(l, op->handle, lane_id(l));
}

static void enter_mode(Lowering *l, IrValue *value) {
    l->current = value;
    if (has_property(value, RULE_LOADS | RULE_OPAQUE) || value->is_event)
        caveat(l, CAVEAT_CONVERGENCE, NO_WITNESS,
               "inactive lanes may reach memory in whole-wave mode");
    if (!has_property(value, RULE_CONVERGENT) || ends_mode(value) || starts_mode(value))
        return;
    Rule *rule = ARENA_NEW(&l->pair->arena, Rule, 1);
    *rule = *value->rule;
    rule->whole = lower_in_every_lane;
    value->rule = rule;
}

void find_whole_wave(Lowering *l) {
    VEC(IrValue *) work = {0};
    WordMap seen = {0};
    VEC_EACH (value, l->instructions)
        if (ends_mode(*value))
            VEC_PUSH(work, *value);
    while (work.count) {
        IrValue *value = VEC_POP(work);
        if (!value->rule || value->is_constant || pointer_map_get(&seen, value->handle))
            continue;
        pointer_map_set(&seen, value->handle, value);
        enter_mode(l, value);
        for (unsigned i = starts_mode(value); i < value->operand_count; i++)
            VEC_PUSH(work, value->operands[i]);
    }
    l->current = NULL;
    VEC_FREE(work);
    word_map_clear(&seen);
}

// An active lane keeps its own value, at both ends of the mode.
static Scalars mark_mode(Lowering *l, const Operation *op) {
    if (l->pair->sides[TARGET])
        unsupported(l, "a mode in which inactive lanes run");
    caveat(l, CAVEAT_CONVERGENCE, NO_PROOF,
           "not all that inactive lanes hold in whole-wave mode is modelled");
    return operand(l, op, 0);
}

const Rule whole_wave_rules[] = {
    {0, "amdgcn.set.inactive", .whole = mark_mode, .properties = RULE_CONVERGENT},
    {0, "amdgcn.strict.wwm", .whole = mark_mode, .properties = RULE_CONVERGENT},
    {0, "amdgcn.wwm", .whole = mark_mode, .properties = RULE_CONVERGENT},
    {0},
};
