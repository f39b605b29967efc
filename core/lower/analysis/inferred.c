// Attributes that only the target's module gives a callee, but that are known to hold of it. The
// source's calls are lowered with them too.
#include "core/llvm/cfg.h"
#include "core/lower/analysis/analysis.h"
#include "core/lower/ir/library.h"

LLVMValueRef other_declaration(Lowering *l, LLVMValueRef call) {
    const Lowering *other = l->pair->sides[!l->side];
    LLVMValueRef callee = direct_callee(call);
    if (!other || !callee || callee == l->function)
        return NULL;
    return LLVMGetNamedFunction(LLVMGetGlobalParent(other->function), value_name(callee));
}

bool may_be_builtin(const Lowering *l, LLVMValueRef call) {
    g_autofree char *opt_out =
        g_strconcat("no-builtin-", value_name(LLVMGetCalledValue(call)), NULL);
    return !string_attribute(l->function, "no-builtins") &&
           !string_attribute(l->function, opt_out) &&
           !(attributes_of(l->layout, call, LLVMAttributeFunctionIndex).flags & ATTR_NOBUILTIN);
}

// Adds the functions that mention the function, however indirectly.
static void find_callers(LLVMValueRef function, WordMap *callers) {
    VEC(LLVMValueRef) pending = {0};
    VEC_PUSH(pending, function);
    while (pending.count) {
        LLVMValueRef used = VEC_POP(pending);
        if (pointer_map_get(callers, used))
            continue;
        pointer_map_set(callers, used, used);
        for (LLVMUseRef use = LLVMGetFirstUse(used); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMGetUser(use);
            VEC_PUSH(pending, LLVMIsAInstruction(user) ? instruction_function(user) : user);
        }
    }
    VEC_FREE(pending);
}

bool may_call_back(const Lowering *l, LLVMValueRef call) {
    LLVMValueRef callee = direct_callee(call);
    if (callee && LLVMIsDeclaration(callee))
        return false;
    WordMap callers = {0};
    find_callers(l->function, &callers);
    bool found = !callee || pointer_map_get(&callers, callee);
    word_map_clear(&callers);
    return found;
}

LLVMValueRef as_library_knows(Pair *pair, LLVMValueRef callee) {
    VEC_EACH (scratch, pair->scratch_modules)
        if (LLVMGetNamedFunction(*scratch, value_name(callee)))
            return LLVMGetNamedFunction(*scratch, value_name(callee));
    LLVMValueRef known = library_declaration(callee, pair->layout.text);
    VEC_PUSH(pair->scratch_modules, LLVMGetGlobalParent(known));
    return known;
}

static bool is_always_builtin(Lowering *l, LLVMValueRef callee) {
    VEC_EACH (value, l->instructions)
        if (is_opaque_call(*value) && LLVMGetCalledValue((*value)->handle) == callee &&
            !may_be_builtin(l, (*value)->handle))
            return false;
    return !LLVMGetIntrinsicID(callee);
}

static LLVMValueRef find_summary(Lowering *l, LLVMValueRef call, WordMap *callers) {
    LLVMValueRef callee = direct_callee(call), other = other_declaration(l, call);
    if (!other || LLVMIsDeclaration(callee) != LLVMIsDeclaration(other) ||
        !same_type(LLVMGlobalGetValueType(callee), LLVMGlobalGetValueType(other)) ||
        same_attributes(callee, other))
        return NULL;
    if (LLVMIsDeclaration(callee))
        return is_always_builtin(l, callee) ? as_library_knows(l->pair, callee) : NULL;
    // A definition's attributes are checked with its body, if the linker keeps that body. In a
    // recursion that would be circular.
    if (!is_defined_as(callee, ROW_EXACT) || l->pair->options.doubts_callees)
        return NULL;
    find_callers(l->function, callers);
    return pointer_map_get(callers, callee) ? NULL : other;
}

void find_summaries(Pair *pair) {
    Lowering *source = pair->sides[SOURCE];
    WordMap callers = {0}, seen = {0};
    VEC_EACH (value, source->instructions) {
        LLVMValueRef call = (*value)->handle;
        if (!is_opaque_call(*value) || pointer_map_get(&seen, LLVMGetCalledValue(call)))
            continue;
        pointer_map_set(&seen, LLVMGetCalledValue(call), call);
        LLVMValueRef summary = find_summary(source, call, &callers);
        if (summary)
            pointer_map_set(&pair->layout.summaries, LLVMGetCalledValue(call), summary);
    }
    word_map_clear(&callers);
    word_map_clear(&seen);
}
