// Blocks, edges and phis.
#include "core/llvm/cfg.h"
#include "core/lower/function.h"

// A pointer that is always based on one argument, global or local needs no variable for that.
static bool has_fixed_object(Lowering *l, const IrValue *phi) {
    const Local *local = local_of(l, phi->handle);
    return phi->underlying.only && !(local && local->is_heap);
}

static Reg fixed_object(Lowering *l, const IrValue *phi) {
    LLVMValueRef root = phi->underlying.only;
    const Local *local = value_of(l, root)->local;
    return local ? constant(l, OBJECT_WIDTH, local->id) : value_as_is(l, root).at[0].object;
}

static Scalars phi_variables(Lowering *l, IrValue *phi) {
    if (phi->variables.at)
        return phi->variables;
    WaveBuilder *builder = &l->builder;
    phi->variables = new_scalars(l, phi->shape->count);
    for (uint32_t i = 0; i < phi->shape->count; i++) {
        WaveType type = phi->shape->types[i];
        Scalar *it = &phi->variables.at[i];
        it->type = type;
        it->value = wave_variable(builder, type.width);
        it->poison = wave_variable(builder, 1);
        if (type.kind == TYPE_POINTER && !has_fixed_object(l, phi))
            it->object = wave_variable(builder, OBJECT_WIDTH);
        if (phi->undef & UNDEF_BYTES)
            it->undef = wave_variable(builder, bytes_of(type.width));
        if (phi->undef & UNDEF_FROM_UNDEF)
            it->from_undef = wave_variable(builder, 1);
        it->partly_undef = phi->undef & UNDEF_PARTLY;
    }
    return phi->variables;
}

static void assign_part(Lowering *l, Reg variable, Reg value) {
    if (variable)
        wave_assign(&l->builder, variable, value ? value : constant_like(l, variable, 0));
}

static LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from) {
    unsigned index = 0;
    while (LLVMGetIncomingBlock(phi, index) != from)
        index++;
    return LLVMGetIncomingValue(phi, index);
}

// No IR value is a variable, so the order of these assignments does not matter.
static void assign_phis(Lowering *l, const Block *to) {
    LLVMBasicBlockRef from = l->blocks.at[l->current->block].handle;
    for (IrValue *phi = to->values; phi->rule->opcode == LLVMPHI; phi++) {
        Scalars variables = phi_variables(l, phi);
        Scalars values = value_as_is(l, incoming_value(phi->handle, from));
        for (uint32_t i = 0; i < values.count; i++) {
            Scalar variable = variables.at[i], value = values.at[i];
            assign_part(l, variable.value, value.value);
            assign_part(l, variable.poison, value.poison);
            assign_part(l, variable.object, value.object);
            assign_part(l, variable.undef, value.undef);
            assign_part(l, variable.from_undef, value.from_undef);
        }
    }
}

static Reg read_part(Lowering *l, Reg variable) {
    return variable ? unary(l, OP_COPY, variable) : 0;
}

static Scalars lower_phi(Lowering *l, const Operation *op) {
    IrValue *phi = value_of(l, op->handle);
    Scalars variables = phi_variables(l, phi), result = new_scalars(l, variables.count);
    for (uint32_t i = 0; i < result.count; i++) {
        Scalar scalar = variables.at[i];
        scalar.object = scalar.type.kind == TYPE_POINTER && !scalar.object
                            ? fixed_object(l, phi)
                            : read_part(l, scalar.object);
        scalar.undef = read_part(l, scalar.undef);
        scalar.from_undef = read_part(l, scalar.from_undef);
        result.at[i] = apply_value_flags(l, op->flags, scalar);
    }
    return result;
}

static const Block *successor(const Lowering *l, unsigned index) {
    return l->blocks.at[l->current->block].successors[index];
}

// The wave block that a conditional edge goes to.
static uint32_t edge_to(Lowering *l, const Block *to) {
    if (to->values->rule->opcode != LLVMPHI)
        return to->wave_block;
    WaveBuilder *builder = &l->builder;
    uint32_t from = builder->block, edge = wave_new_block(builder, NULL);
    builder->block = edge;
    assign_phis(l, to);
    wave_jump(builder, to->wave_block);
    builder->block = from;
    return edge;
}

static void jump_to(Lowering *l, const Block *to) {
    assign_phis(l, to);
    wave_jump(&l->builder, to->wave_block);
}

static Scalars lower_branch(Lowering *l, const Operation *op) {
    if (!LLVMIsConditional(op->handle)) {
        jump_to(l, successor(l, 0));
        return (Scalars){0};
    }
    Reg condition =
        value_defined(l, LLVMGetCondition(op->handle), "branch on poison or undef").at[0].value;
    uint32_t if_true = edge_to(l, successor(l, 0)), if_false = edge_to(l, successor(l, 1));
    wave_branch(&l->builder, condition, if_true, if_false);
    return (Scalars){0};
}

static Scalars lower_switch(Lowering *l, const Operation *op) {
    Reg value =
        value_defined(l, LLVMGetOperand(op->handle, 0), "switch on poison or undef").at[0].value;
    for (unsigned i = 1, count = LLVMGetNumSuccessors(op->handle); i < count; i++) {
        Reg matches = equals(l, value, constant_bits(switch_case_value(op->handle, i)));
        uint32_t edge = edge_to(l, successor(l, i)), next = wave_new_block(&l->builder, NULL);
        wave_branch(&l->builder, matches, edge, next);
        l->builder.block = next;
    }
    jump_to(l, successor(l, 0));
    return (Scalars){0};
}

static Scalars lower_unreachable(Lowering *l, const Operation *op G_GNUC_UNUSED) {
    undefined_if(l, l->yes, "unreachable");
    return (Scalars){0};
}

const Rule control_rules[] = {
    {LLVMPHI, .whole = lower_phi, .properties = RULE_MOVES},
    {LLVMBr, .whole = lower_branch},
    {LLVMSwitch, .whole = lower_switch},
    {LLVMRet, .whole = lower_return},
    {LLVMUnreachable, .whole = lower_unreachable},
    {0},
};

// A loop's metadata counts if every latch has it. Where only some do, a pass may yet split the
// loop.
static void mark_progress(Lowering *l) {
    enum { ASKED = 1, NOT_ASKED = 2 };
    const CycleNest *nest = l->nest;
    uint8_t *latches = ARENA_NEW(&l->pair->arena, uint8_t, nest->cycles.count);
    VEC_EACH (index, nest->order) {
        const Block *block = &l->blocks.at[*index];
        for (unsigned i = 0; i < block->successor_count; i++) {
            uint32_t cycle = cycle_repeated_by(l, block, i);
            if (cycle != NO_CYCLE)
                latches[cycle] |=
                    asks_for_progress(terminator_of(block)->handle) ? ASKED : NOT_ASKED;
        }
    }
    for (uint32_t i = 0; i < nest->cycles.count; i++) {
        uint32_t header = l->blocks.at[nest->cycles.at[i].header].wave_block;
        l->builder.program->blocks.at[header].must_progress = latches[i] == ASKED;
    }
    VEC_EACH (index, nest->order) {
        const Block *block = &l->blocks.at[*index];
        for (unsigned i = 0; i < block->successor_count; i++) {
            uint32_t cycle = cycle_repeated_by(l, block, i);
            if (cycle == NO_CYCLE || latches[cycle] != (ASKED | NOT_ASKED) ||
                !asks_for_progress(terminator_of(block)->handle))
                continue;
            l->builder.block = block->wave_block;
            promise_about(l,
                          (Promise){"mustprogress on some latches of a loop", cycle,
                                    .traits = ROW_EXPLOITED | ROW_TIMELESS},
                          NULL, 0);
        }
    }
}

static bool only_repackages(const IrValue *value) {
    LLVMOpcode opcode = value->rule->opcode;
    return opcode == LLVMShuffleVector || opcode == LLVMExtractValue || opcode == LLVMInsertValue ||
           (opcode == LLVMExtractElement && LLVMIsAConstantInt(LLVMGetOperand(value->handle, 1))) ||
           (opcode == LLVMInsertElement && LLVMIsAConstantInt(LLVMGetOperand(value->handle, 2)));
}

static void lower_instruction(Lowering *l, IrValue *value) {
    const Shape *shape = value->shape;
    l->current = value;
    wave_set_origin(&l->builder, (WaveOrigin){
                                     .name = value->name,
                                     .handle = value->handle,
                                     .type = shape->count ? shape->types[0] : (WaveType){0},
                                     .elements = shape->count,
                                 });
    wave_count_instruction(&l->builder, 0);
    // A phi's promises are about its result, since its operands belong to other blocks.
    bool is_phi = value->rule->opcode == LLVMPHI;
    if (value->has_metadata && !is_phi)
        check_metadata(l, value);
    if (is_call(value->rule))
        convergence_token(l, value->handle);
    if (is_call(value->rule) && !has_property(value, RULE_OPAQUE))
        check_modelled_call(l, value);
    check_captures(l, value);
    value->scalars = apply_rule(l, value);
    if (!only_repackages(value))
        name_scalars(l, value->scalars);
    plan_samples(l, value);
    if (value->has_metadata && is_phi)
        check_metadata(l, value);
    note_escapes(l, value);
}

static bool has_event_in_cycle(const Lowering *l) {
    VEC_EACH (value, l->instructions)
        if ((*value)->is_event && l->nest->innermost[(*value)->block] != NO_CYCLE)
            return true;
    return false;
}

void lower_blocks(Lowering *l) {
    WaveBuilder *builder = &l->builder;
    if ((l->has_calls || l->synchronizes) && keeps_order(l))
        l->freed_by_callee = new_freed_variable(l);
    // In a cycle, an access can follow a call that is lowered after it.
    if (l->freed_by_callee && l->nest->cycles.count && has_event_in_cycle(l))
        l->perhaps_freed = object_variable(l);
    VEC_EACH (index, l->nest->order) {
        Block *block = &l->blocks.at[*index];
        block->wave_block = wave_new_block(builder, block->name);
    }
    declare_parallel_loops(l);
    wave_jump(builder, l->blocks.at[0].wave_block);
    VEC_EACH (index, l->nest->order) {
        const Block *block = &l->blocks.at[*index];
        builder->block = block->wave_block;
        count_parallel_trips(l, block);
        for (uint32_t i = 0; i < block->count && !l->pair->failed; i++)
            lower_instruction(l, &block->values[i]);
    }
    l->current = NULL;
    if (l->attributes & ATTR_MUSTPROGRESS)
        VEC_EACH (block, builder->program->blocks)
            block->must_progress = true;
    else if (l->nest->cycles.count)
        mark_progress(l);
}
