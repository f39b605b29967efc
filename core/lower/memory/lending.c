// What a callee may do with its caller's locals: how much of each it can use, and whether at all.
#include "core/lower/memory/memory.h"

static bool is_tail_call(LLVMValueRef call) {
    LLVMTailCallKind kind = LLVMGetTailCallKind(call);
    return kind == LLVMTailCallKindTail || kind == LLVMTailCallKindMustTail;
}

static bool may_be_on_stack(Lowering *l, UnderlyingObjects underlying) {
    if (underlying.kinds == UNDERLYING_LOCAL && underlying.only)
        return !value_of(l, underlying.only)->local->is_heap;
    for (uint32_t i = 0; i < l->locals.count && underlying.kinds & UNDERLYING_LOCAL; i++)
        if (l->locals.at[i]->mixed && !l->locals.at[i]->is_heap)
            return true;
    return promised_of_underlying(l, underlying.kinds) & ATTR_BYVAL;
}

static Reg has_stack_escaped(Lowering *l) {
    bool is_out = promised_of_underlying(l, l->kept) & ATTR_BYVAL;
    for (uint32_t i = 0;
         i < l->instructions.count && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(l->function));
         i++)
        is_out |= calls_intrinsic(l->instructions.at[i], "llvm.va_start");
    Reg any = constant(l, 1, is_out);
    VEC_EACH (local, l->locals)
        if ((*local)->escaped && !(*local)->is_heap)
            any = either(l, any, unary(l, OP_COPY, (*local)->escaped));
    return any;
}

static Promise tail_promise(Lowering *l) {
    return (Promise){"a tail call once a local has escaped", .traits = ROW_EXPLOITED,
                     .when = has_stack_escaped(l)};
}

// LangRef, "call".
void check_tail_argument(Lowering *l, LLVMValueRef call, unsigned index) {
    if (!is_tail_call(call) || attributes_of(l->layout, call, index + 1).flags & ATTR_BYVAL)
        return;
    UnderlyingObjects underlying = underlying_objects(l, LLVMGetOperand(call, index));
    if (may_be_on_stack(l, underlying))
        doubt(l, "the rule that a tail call uses no local");
    else if (underlying.kinds & UNDERLYING_UNKNOWN && !has_property(l->current, RULE_OPAQUE))
        promise_here(l, tail_promise(l));
}

void check_tail_call(Lowering *l, const WaveCall *call) {
    LLVMValueRef handle = l->current->handle;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(handle); i++)
        check_tail_argument(l, handle, i);
    if (is_tail_call(handle) && (call->reads != REACH_NOTHING || call->writes != REACH_NOTHING))
        promise_of_call(l, tail_promise(l), call);
}

void note_escapes(Lowering *l, const IrValue *value) {
    for (unsigned i = 0; i < value->operand_count && l->kept & UNDERLYING_LOCAL; i++) {
        const IrValue *pointer = value->operands[i];
        if (!(pointer->underlying.kinds & UNDERLYING_LOCAL) ||
            !(pointer_use(l, value, i) & USE_KEEPS))
            continue;
        const Local *only = local_of(l, pointer->handle);
        VEC_EACH (local, l->locals)
            if ((*local)->escaped && (only ? only == *local : (*local)->mixed))
                wave_assign(&l->builder, (*local)->escaped, l->yes);
    }
}

static Reg is_gone(Lowering *l, const Local *local) {
    return either(l, local->alive ? invert(l, local->alive) : l->no,
                  local->allocated ? invert(l, local->allocated) : l->no);
}

// Any one offset, so that a proof covers them all.
static Reg lacks_watched_byte(Lowering *l, const Local *local) {
    WaveInput offset = {"watched.byte", "the offset that callees look at", INPUT_ID,
                        integer_type(64), .uniform = true};
    return local->is_dynamic
               ? invert(l, binary(l, OP_ULT, read_state(l, offset), local->dynamic_size))
               : l->no;
}

// An event's arguments need only be refined, so poison can stand for a byte that is of no use to
// the callee. Any other callee is a function of its arguments, which must then be equal.
static void pass_local(Lowering *l, WaveCall *call, Reg gone, Reg lacks_byte, Reg size,
                       const char *name) {
    Scalar usable = scalar_of(l, integer_type(1), l->no);
    usable.poison = either(l, gone, call->is_event ? lacks_byte : l->no);
    pass_hidden_argument(
        l, call, usable,
        format_text(l->pair, "%s is dead or too small in the target, and not in the source", name));
    if (!call->is_event)
        pass_argument(l, call,
                      scalar_of(l, integer_type(64),
                                disputed(l, size, is_nonzero(l, size), "the size of a local")));
}

static void pass_pointee(Lowering *l, WaveCall *call, const IrValue *argument, bool is_untouched) {
    Reg gone = l->no, lacks_byte = l->no, size = constant(l, 64, 0);
    const Local *only = local_of(l, argument->handle);
    Scalars pointers = is_untouched || !may_be_local(l, argument->handle)
                           ? (Scalars){0}
                           : value_as_is(l, argument->handle);
    VEC_EACH (pointer, pointers)
        VEC_EACH (it, l->locals) {
            const Local *local = *it;
            if (!pointer->object || !local->passed || !is_mortal(local) || (only && only != local))
                continue;
            Reg is_it = equals(l, pointer->object, local->id);
            gone = either(l, gone, both(l, is_it, is_gone(l, local)));
            lacks_byte = either(l, lacks_byte, both(l, is_it, lacks_watched_byte(l, local)));
            if (local->is_dynamic)
                size = binary(l, OP_ADD, size,
                              pick(l, is_it, local->dynamic_size, constant(l, 64, 0)));
        }
    pass_local(l, call, gone, lacks_byte, size, argument->name ? argument->name : "an argument");
}

// Only the source says whether the callee can know of it.
static void pass_captured(Lowering *l, WaveCall *call, const Local *local) {
    bool reaches = MAX(call->reads, call->writes) >= REACH_EVERYTHING;
    Reg is_known = reaches ? unary(l, OP_COPY, local->escaped) : l->no;
    const char *name = value_of(l, local->handle)->name;
    if (!call->is_event) {
        Reg none = constant(l, 64, 0);
        pass_local(l, call, l->no, l->no,
                   local->is_dynamic ? pick(l, is_known, local->dynamic_size, none) : none, name);
        return;
    }
    Reg gone = is_gone(l, local);
    if (l->side == SOURCE)
        gone = either(l, gone, invert(l, is_known));
    if (l->side == SOURCE && local->is_captured_unsurely)
        gone = disputed(l, gone, l->yes, "whether a callee can reach a local");
    pass_local(l, call, gone, lacks_watched_byte(l, local), 0, name);
}

void pass_locals(Lowering *l, WaveCall *call, uint64_t untouched_operands) {
    if (!l->pair->lends_mortal_locals)
        return;
    for (unsigned i = 0; i < l->current->operand_count; i++)
        if (l->current->operands[i]->shape->has_pointer)
            pass_pointee(l, call, l->current->operands[i], i < 64 && untouched_operands >> i & 1);
    VEC_EACH (it, l->pair->sides[TARGET]->locals)
        if ((*it)->mate && (*it)->captured && is_mortal(*it))
            pass_captured(l, call, l->side == TARGET ? *it : (*it)->mate);
}
