// Compares what stands before the two bodies: attributes, conventions and metadata.
#include "core/lower/function.h"

#include <string.h>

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
