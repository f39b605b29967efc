// What a function's own attributes promise, where that is not lowered as undefined behaviour: the
// target must plainly keep a promise, or the source must make it too.
#include "core/lower/calls/calls.h"

#include <string.h>

void check_captures(Lowering *l, unsigned parameter) {
    const struct {
        AttributeFlags forbidden_by;
        uint64_t roots;
        bool is_exploited;
        const char *what;
    } ways[] = {
        {ATTR_NOT_KEPT, l->kept, true, "provenance"},
        {ATTR_KEPT_TO_READ, l->kept, true, "right to write"},
        {ATTR_NOT_RETURNED, l->handed_back, true, "provenance, by returning it"},
        {ATTR_NOT_WHOLLY_RETURNED, l->handed_back, false, "whole, by returning it"},
        {ATTR_ADDRESS_UNSEEN, l->address_seen, false, "address"},
        {ATTR_NULLNESS_UNSEEN, l->nullness_seen, false, "being null"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++)
        if (l->parameters[parameter].flags & ways[i].forbidden_by &&
            ways[i].roots & argument_root(parameter))
            (ways[i].is_exploited ? exploitable_promise : promise)(
                l, format_text(l->pair, "a forbidden capture of argument %u's %s", parameter,
                               ways[i].what));
}

static void check_callee_keeps(Lowering *l, LLVMValueRef call, const char *name) {
    AttributeFlags own = attributes_of(l->layout, call, LLVMAttributeFunctionIndex).flags;
    AttributeFlags broken = l->attributes & ~own &
                            (ATTRS_NO_MEMORY | ATTR_NOFREE | ATTR_NOSYNC | ATTR_NOCALLBACK) &
                            ~(ATTR_NO_ARGUMENT_READ | ATTR_NO_ARGUMENT_WRITE);
    if (l->attributes & ATTR_NORECURSE && !(own & (ATTR_NORECURSE | ATTR_NOCALLBACK)))
        broken |= ATTR_NORECURSE;
    if (own & ATTR_CONVERGENT && !(l->attributes & ATTR_CONVERGENT))
        broken |= ATTR_CONVERGENT;
    EACH_LANE (bit, broken)
        promise_with_key(l, format_text(l->pair, "%u %s", (unsigned)bit, name),
                         "a function attribute that a callee may break");
}

// `broken` is what the caller rules out for `what` and the callee does not.
static void promise_unused(Lowering *l, AttributeFlags broken, const char *name, const char *what,
                           unsigned index) {
    static const struct {
        AttributeFlags flag;
        const char *verb;
    } uses[] = {{ATTR_NO_READ, "read"}, {ATTR_NO_WRITE, "write"}, {ATTR_NOFREE, "free"}};
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        if (broken & uses[i].flag)
            promise(l, format_text(l->pair, "a promise that %s does not %s %s %u", name,
                                   uses[i].verb, what, index));
}

static void check_arguments_kept(Lowering *l, LLVMValueRef call, const char *name,
                                 const Claims *claims) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        AttributeFlags spared = (is_claimed(claims, CLAIM_UNREAD, i) ? ATTR_NO_READ : 0) |
                                (is_claimed(claims, CLAIM_UNWRITTEN, i) ? ATTR_NO_WRITE : 0) |
                                (is_claimed(claims, CLAIM_UNFREED, i) ? ATTR_NOFREE : 0);
        Roots roots = roots_of(l, LLVMGetOperand(call, i));
        if (!is_constant_global(roots.only))
            promise_unused(l, forbidden_through(l, roots.kinds) & ~spared, name, "its argument", i);
    }
    // A captured argument is within any callee's reach.
    AttributeFlags flags = claims->of[CLAIM_FUNCTION];
    AttributeFlags spared = (flags & ATTR_NO_OTHER_READ ? ATTR_NO_READ : 0) |
                            (flags & ATTR_NO_OTHER_WRITE ? ATTR_NO_WRITE | ATTR_NOFREE : 0) |
                            (flags & ATTR_NOFREE);
    EACH_LANE (root, l->kept & ROOT_ARGUMENTS)
        promise_unused(l, promised_of_roots(l, lane_bit(root)) & ~spared, name,
                       "a copy of the caller's argument", root);
}

void check_caller(Lowering *l, LLVMValueRef call, const char *name, const Claims *claims) {
    check_callee_keeps(l, call, name);
    check_arguments_kept(l, call, name, claims);
    check_tail_call(l, call, name);
}
