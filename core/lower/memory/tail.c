// LangRef, "call": a tail callee uses none of its caller's stack.
#include "core/lower/memory/memory.h"

static bool is_tail_call(LLVMValueRef call) {
    LLVMTailCallKind kind = LLVMGetTailCallKind(call);
    return kind == LLVMTailCallKindTail || kind == LLVMTailCallKindMustTail;
}

static bool may_be_on_stack(Lowering *l, Roots roots) {
    if (roots.kinds == ROOT_LOCAL && roots.only)
        return !value_of(l, roots.only)->local->is_heap;
    for (uint32_t i = 0; i < l->locals.count && roots.kinds & ROOT_LOCAL; i++)
        if (l->locals.at[i]->mixed && !l->locals.at[i]->is_heap)
            return true;
    return promised_of_roots(l, roots.kinds) & ATTR_BYVAL;
}

static bool lets_stack_escape(const Lowering *l) {
    VEC_EACH (local, l->locals)
        if ((*local)->captured && !(*local)->is_heap)
            return true;
    return promised_of_roots(l, l->kept) & ATTR_BYVAL;
}

void check_tail_argument(Lowering *l, LLVMValueRef call, unsigned index) {
    if (!is_tail_call(call) || attributes_of(l->layout, call, index + 1).flags & ATTR_BYVAL)
        return;
    Roots roots = roots_of(l, LLVMGetOperand(call, index));
    if (may_be_on_stack(l, roots))
        doubt(l, "the rule that a tail call uses no local");
    else if (roots.kinds & ROOT_UNKNOWN && lets_stack_escape(l))
        exploitable_promise(l, "a tail call with a pointer that may be an escaped local");
}

void check_tail_call(Lowering *l, LLVMValueRef call, const char *name) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        check_tail_argument(l, call, i);
    if (is_tail_call(call) && lets_stack_escape(l))
        exploitable_promise(l,
                            format_text(l->pair, "a tail call of %s while a local escapes", name));
}
