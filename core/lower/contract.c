// What a function's own attributes promise, where that is not lowered as undefined behaviour: the
// target must plainly keep a promise, or the source must make it too.
#include "core/lower/claims.h"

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

void check_event(Lowering *l) {
    // Unlike mustprogress, it also bounds a loop that has effects.
    if (l->attributes & ATTR_WILLRETURN && l->nest->innermost[l->current->block] != NO_CYCLE)
        promise(l, "willreturn around a loop that has effects");
}

void check_ordered_access(Lowering *l, bool is_volatile, LLVMAtomicOrdering ordering) {
    if (l->attributes & ATTR_NOSYNC && (is_volatile || ordering > LLVMAtomicOrderingMonotonic))
        promise(l, "nosync on a function that synchronizes");
    if (l->attributes & ATTR_NO_HIDDEN_WRITE && is_volatile)
        promise(l, "a volatile access that its attributes forbid");
    if (l->attributes & (ATTRS_NO_OTHER_READS | ATTRS_NO_OTHER_WRITES) &&
        l->current->rule->opcode == LLVMFence)
        promise(l, "a fence that its attributes forbid");
}

AttributeFlags promised_of_roots(const Lowering *l, uint64_t roots) {
    AttributeFlags flags = 0;
    for (unsigned i = 0; i < l->parameter_count && roots & ROOT_ARGUMENTS; i++)
        flags |= roots & argument_root(i) ? l->parameters[i].flags : 0;
    return flags;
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

AttributeFlags forbidden_through(const Lowering *l, uint64_t roots) {
    AttributeFlags memory = 0;
    if (roots & ROOT_ARGUMENTS)
        memory |= ATTR_NO_ARGUMENT_READ | ATTR_NO_ARGUMENT_WRITE;
    if (roots & (ROOT_GLOBAL | ROOT_UNKNOWN))
        memory |= ATTRS_NO_OTHER_READS | ATTRS_NO_OTHER_WRITES;
    memory &= l->attributes;
    return promised_of_roots(l, roots) | (memory & ATTRS_NO_READS ? ATTR_NO_READ : 0) |
           (memory & ATTRS_NO_WRITES ? ATTR_NO_WRITE : 0);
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

static void check_tail_call(Lowering *l, LLVMValueRef call, const char *name) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        check_tail_argument(l, call, i);
    if (is_tail_call(call) && lets_stack_escape(l))
        exploitable_promise(l,
                            format_text(l->pair, "a tail call of %s while a local escapes", name));
}

void check_caller(Lowering *l, LLVMValueRef call, const char *name, const Claims *claims) {
    check_callee_keeps(l, call, name);
    check_arguments_kept(l, call, name, claims);
    check_tail_call(l, call, name);
}

static void compare_parameters(Pair *pair, unsigned index) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    AttributeFlags before = source->parameters[index].flags,
                   after = target->parameters[index].flags;
    AttributeFlags unchecked = ATTR_NOALIAS | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND;
    if (abi_of(&source->parameters[index]) != abi_of(&target->parameters[index]))
        pair_caveat(pair, CAVEAT_ABI, NO_VERDICT,
                    format_text(pair, "argument %u is passed in another way", index));
    LLVMAttributeRef initializes = target->parameters[index].initializes;
    if (after & ~before & unchecked ||
        (initializes && initializes != source->parameters[index].initializes &&
         !plainly_initializes(target, index)))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF,
                    format_text(pair, "only the target promises so much of argument %u", index));
    if (before & ATTR_DEAD_ON_RETURN)
        doubt(source, "dead_on_return");
}

static bool is_used(LLVMValueRef value) {
    return LLVMGetFirstUse(value);
}

// Whether the change may rest on what all of its callers do.
static bool may_know_its_callers(Pair *pair) {
    const Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    if (!has_local_linkage(source->function))
        return false;
    // ipsccp empties one that it finds no live call of.
    if (target->instructions.at[0]->rule->opcode == LLVMUnreachable)
        return true;
    if (!is_used(source->function) || !same_attributes(source->function, target->function))
        return is_used(source->function) || LLVMGetFunctionCallConv(source->function) !=
                                                LLVMGetFunctionCallConv(target->function);
    for (unsigned i = 0; i < source->parameter_count; i++)
        if (is_used(LLVMGetParam(source->function, i)) &&
            !is_used(LLVMGetParam(target->function, i)))
            return true;
    VEC_EACH (value, target->instructions)
        if ((*value)->rule->opcode == LLVMRet && LLVMGetNumOperands((*value)->handle) &&
            LLVMIsUndef(LLVMGetOperand((*value)->handle, 0)))
            return true;
    return false;
}

static void promise_string_attributes(Lowering *l) {
    unsigned count = LLVMGetAttributeCountAtIndex(l->function, LLVMAttributeFunctionIndex);
    LLVMAttributeRef *list = ARENA_NEW(&l->pair->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(l->function, LLVMAttributeFunctionIndex, list);
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsStringAttribute(list[i]))
            continue;
        unsigned key_length, value_length;
        const char *key = LLVMGetStringAttributeKind(list[i], &key_length);
        const char *value = LLVMGetStringAttributeValue(list[i], &value_length);
        bool is_fast_math = g_str_has_suffix(key, "-fp-math") && !g_str_has_prefix(key, "denormal");
        bool is_set = value_length && *value == 't';
        if (is_fast_math || (g_str_has_prefix(key, "amdgpu-") && !amdgpu_attribute_holds(l, key)) ||
            g_str_has_prefix(key, "denormal") ||
            (is_set && strcmp(key, "uniform-work-group-size") == 0))
            promise(l, format_text(l->pair, "\"%.*s\"=\"%.*s\"", (int)key_length, key,
                                   (int)value_length, value_length ? value : ""));
    }
}

static bool returns_fresh_memory(const Lowering *l) {
    return !(l->handed_back & ~(ROOT_LOCAL | ROOT_NULL)) && !l->leaks_locals;
}

// Whether every caller is in sight, and calls it in its own convention.
static bool is_only_called_by_name(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (!call || LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) != use ||
            LLVMGetInstructionCallConv(call) != LLVMGetFunctionCallConv(function))
            return false;
    }
    return has_local_linkage(function);
}

static void compare_launches(Pair *pair) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    unsigned wave_size = lower_wave_size(source->function, NULL);
    if (wave_size && wave_size != lower_wave_size(target->function, NULL))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF, "the wave size changed");
    for (unsigned dimension = 0; dimension < 3 && required_group_size(target, dimension);
         dimension++)
        if (required_group_size(source, dimension) != required_group_size(target, dimension))
            pair_caveat(pair, CAVEAT_ABI, NO_PROOF,
                        "only the target requires that size of a group");
}

static bool computes_with_floats(const Lowering *l) {
    VEC_EACH (value, l->instructions)
        if (LLVMCanValueUseFastMathFlags((*value)->handle))
            return true;
    return false;
}

void compare_signatures(Pair *pair) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    for (unsigned i = 0; i < source->parameter_count; i++)
        compare_parameters(pair, i);
    if (abi_of(&source->returned) != abi_of(&target->returned))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF, "the result is passed in another way");
    if (target->returned.flags & ~source->returned.flags & ATTR_NOALIAS &&
        !returns_fresh_memory(target))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF, "only the target promises so much of its result");
    AttributeFlags unchecked = ATTR_SPECULATABLE | ATTR_ALLOCATOR | ATTR_MAKES_NO_POISON;
    if (target->attributes & ~source->attributes & unchecked)
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF,
                    "only the target has a function attribute that is not checked");
    if (target->casts_to_constant && !source->casts_to_constant &&
        (target->writes_memory || target->has_calls))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF,
                    "only the target takes memory that may change as constant");
    if (source->layout->is_amdgcn)
        compare_launches(pair);
    if (source->assumed_flags && computes_with_floats(source))
        doubt(source, "its attributes about fast math");
    if (LLVMGetFunctionCallConv(source->function) != LLVMGetFunctionCallConv(target->function) &&
        !is_only_called_by_name(target->function))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF, "the calling convention changed");
    if (may_know_its_callers(pair))
        pair_caveat(pair, CAVEAT_ABI, NO_WITNESS,
                    "the function is internal, and its callers may justify the change");
    promise_string_attributes(source);
    promise_string_attributes(target);
}
