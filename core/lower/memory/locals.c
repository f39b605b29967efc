// Allocas, and when each is alive.
#include "core/lower/memory/memory.h"

static void add_object(Lowering *l, Local *local, uint32_t index) {
    const IrValue *value = value_of(l, local->handle);
    const WaveObject *object = wave_add_object(
        l->pair->interface, (WaveObject){
                                .key = format_text(l->pair, "local.%u.%u", l->side, index),
                                .name = value->name,
                                .kind = local->passed ? OBJECT_ESCAPED : OBJECT_PRIVATE,
                                .space = value->shape->types[0].format,
                                .sized = true,
                                .captured = local->captured,
                                .size = local->size,
                                .alignment = local->alignment,
                            });
    if (object)
        local->id = object->id;
    else
        unsupported(l, "so many locals");
}

static bool has_start(Lowering *l, const Local *local) {
    for (LLVMUseRef use = LLVMGetFirstUse(local->handle); use; use = LLVMGetNextUse(use)) {
        const IrValue *user = value_of(l, LLVMGetUser(use));
        if (user->rule && is_intrinsic(user, "lifetime.start"))
            return true;
    }
    return false;
}

void declare_locals(Lowering *l) {
    for (uint32_t i = 0; i < l->locals.count; i++) {
        Local *local = l->locals.at[i];
        if (l->side == TARGET && local->mate)
            local->id = local->mate->id;
        else
            add_object(l, local, i);
        if (local->is_heap || local->is_dynamic)
            local->dynamic_size = variable_from(l, constant(l, 64, 0));
        if (local->has_lifetime)
            local->alive = variable_from(l, has_start(l, local) ? l->no : l->yes);
        if (local->is_heap || local->may_be_popped)
            local->allocated = variable_from(l, l->no);
        if (local->captured && (l->has_tail_calls || l->pair->lends_mortal_locals))
            local->escaped = variable_from(l, l->no);
    }
}

Scalar local_address(Lowering *l, const Local *local) {
    WaveType type = value_of(l, local->handle)->shape->types[0];
    Reg object = constant(l, OBJECT_WIDTH, local->id);
    Scalar pointer =
        scalar_of(l, type, resize(l, emit(l, OP_OBJECT_BASE, 64, 0, object, 0), type.width));
    pointer.object = object;
    return pointer;
}

// One object serves every execution only if no pointer outlives the next.
static bool reaches_a_phi(Lowering *l, const Local *local) {
    VEC_EACH (value, l->instructions)
        if ((*value)->rule->opcode == LLVMPHI && (*value)->underlying.only == local->handle)
            return true;
    return false;
}

static Scalars lower_alloca(Lowering *l, const Operation *op) {
    Local *local = value_of(l, op->handle)->local;
    if (l->nest->innermost[l->current->block] != NO_CYCLE) {
        if (!local->own_region || reaches_a_phi(l, local))
            unsupported(l, "an alloca in a loop whose address is kept");
        wave_forget(&l->builder, local->id);
    }
    if (local->is_dynamic) {
        Scalar count = defined_operand(l, op, 0, "alloca of a poison size").at[0];
        Reg elements = resize(l, count.value, 64);
        Reg each =
            constant(l, 64, LLVMABISizeOfType(l->layout->data, LLVMGetAllocatedType(op->handle)));
        wave_assign(&l->builder, local->dynamic_size, binary(l, OP_MUL, elements, each));
        undefined_if(
            l,
            either(l, binary(l, OP_UMUL_WRAPS, elements, each),
                   is_at_least(l, local->dynamic_size, bits_sign(op->shape->types[0].width))),
            "stack overflow");
    }
    if (local->may_be_popped) {
        wave_assign(&l->builder, local->allocated, l->yes);
        promise_of_call(
            l, (Promise){.what = "an alloca at this place among the calls", .detail = local->id},
            &(WaveCall){.is_event = true});
    }
    return one_scalar(l, local_address(l, local));
}

static bool plainly_precedes(const IrValue *first, const IrValue *second) {
    return first->block == second->block ? first < second : first->block == 0;
}

// LangRef, "llvm.stackrestore": it releases the allocas that ran since the save. LLVM takes one of
// a fixed size in the entry block for a part of the frame even so, so that case is left open.
void pop_allocas(Lowering *l, const Operation *op) {
    const IrValue *save = l->current->operands[0];
    bool is_known = save->rule && calls_intrinsic(save, "llvm.stacksave");
    VEC_EACH (it, l->locals) {
        const Local *local = *it;
        const IrValue *alloca = value_of(l, local->handle);
        if (!local->may_be_popped || (is_known && plainly_precedes(alloca, save)))
            continue;
        Reg stays = l->no;
        if (!is_known || !plainly_precedes(save, alloca) ||
            (!alloca->block && LLVMIsAConstantInt(alloca->operands[0]->handle))) {
            Scalar in[] = {
                operand(l, op, 0).at[0],
                scalar_of(l, integer_type(OBJECT_WIDTH), constant(l, OBJECT_WIDTH, local->id))};
            stays = hidden_function(l, "stackrestore", integer_type(1), in, G_N_ELEMENTS(in));
        }
        wave_assign(&l->builder, local->allocated, both(l, local->allocated, stays));
    }
}

static Scalars lower_lifetime(Lowering *l, const Operation *op) {
    LLVMValueRef pointer = LLVMGetOperand(op->handle, LLVMGetNumArgOperands(op->handle) - 1);
    const Local *local = local_of(l, pointer);
    if (local && local->handle == pointer) {
        wave_assign(&l->builder, local->alive, op->rule->detail ? l->yes : l->no);
        // At the end too, so that callees and loop heads see no stale bytes.
        wave_forget(&l->builder, local->id);
    } else if (!LLVMIsPoison(pointer)) {
        unsupported(l, "a lifetime marker on something other than an alloca");
    }
    return no_result(l, op);
}

const Rule local_rules[] = {
    {LLVMAlloca, .whole = lower_alloca, .properties = RULE_SETTLES},
    {.intrinsic = "lifetime.start", .whole = lower_lifetime, .detail = true, RULE_MARKS_LIFETIME},
    {.intrinsic = "lifetime.end", .whole = lower_lifetime, .detail = false, RULE_MARKS_LIFETIME},
    {0},
};
