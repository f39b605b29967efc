// What each pointer may be based on, and where pointers to locals and arguments go.
#include "core/lower/analysis/analysis.h"

uint64_t argument_root(unsigned index) {
    return (uint64_t)1 << MIN(index, ROOT_LAST_ARGUMENT);
}

static void mark_mixed(Lowering *l, Roots roots) {
    if (roots.kinds == ROOT_LOCAL && roots.only)
        value_of(l, roots.only)->local->mixed = true;
}

static Roots merge(Lowering *l, Roots a, Roots b) {
    if (!a.kinds || !b.kinds)
        return a.kinds ? a : b;
    if (a.only == b.only)
        return (Roots){a.kinds | b.kinds, a.only};
    mark_mixed(l, a);
    mark_mixed(l, b);
    return (Roots){a.kinds | b.kinds, NULL};
}

static Roots merge_operands(Lowering *l, LLVMValueRef user) {
    Roots roots = {0};
    for (unsigned i = 0, count = data_operand_count(user); i < count; i++)
        roots = merge(l, roots, roots_of(l, LLVMGetOperand(user, i)));
    return roots;
}

static Roots constant_roots(Lowering *l, LLVMValueRef constant) {
    if (LLVMIsPoison(constant))
        return (Roots){0};
    if (LLVMIsUndef(constant) || LLVMIsNull(constant))
        return (Roots){ROOT_NULL, NULL};
    if (LLVMIsAGlobalValue(constant))
        return (Roots){ROOT_GLOBAL, LLVMIsAGlobalAlias(constant) ? NULL : constant};
    if (LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMIntToPtr)
        return (Roots){ROOT_UNKNOWN, NULL};
    return merge_operands(l, constant);
}

static Roots roots_of_value(Lowering *l, Value *value) {
    if (value->is_constant && value->shape->has_pointer && !value->roots.kinds)
        value->roots = constant_roots(l, value->handle);
    return value->roots;
}

Roots roots_of(Lowering *l, LLVMValueRef pointer) {
    return roots_of_value(l, value_of(l, pointer));
}

Local *local_of(Lowering *l, LLVMValueRef pointer) {
    LLVMValueRef only = roots_of(l, pointer).only;
    return only ? value_of(l, only)->local : NULL;
}

bool may_be_local(Lowering *l, LLVMValueRef pointer) {
    uint64_t kinds = roots_of(l, pointer).kinds;
    if (l->pair->has_placed_globals && kinds & (ROOT_GLOBAL | ROOT_UNKNOWN))
        return true;
    return kinds & ROOT_LOCAL || (kinds & ROOT_UNKNOWN && (l->kept | l->seen) & ROOT_LOCAL);
}

// Whether each pointer in its result is based on one in its operands.
static bool derives_pointers(const Value *value) {
    return value->rule->properties & (RULE_MOVES | RULE_REPEATABLE) &&
           value->rule->opcode != LLVMIntToPtr;
}

static Roots result_roots(Lowering *l, const Value *value) {
    static const Roots unknown = {ROOT_UNKNOWN, NULL};
    if (value->local)
        return (Roots){ROOT_LOCAL, value->handle};
    if (value->rule->properties & RULE_GIVES_FIRST)
        return roots_of(l, LLVMGetOperand(value->handle, 0));
    if (argument_cast_back(l, value->handle))
        return roots_of(l, argument_cast_back(l, value->handle));
    if (derives_pointers(value))
        return merge_operands(l, value->handle);
    if (value->rule->opcode == LLVMFreeze || value->rule->properties & RULE_CONVERGENT)
        return merge(l, unknown, merge_operands(l, value->handle));
    if (is_opaque_call(value))
        for (unsigned i = 0, count = data_operand_count(value->handle); i < count; i++)
            if (attributes_of(l->layout, value->handle, i + 1).flags & ATTR_RETURNED)
                return roots_of(l, LLVMGetOperand(value->handle, i));
    return unknown;
}

static void note_escape(Lowering *l, Roots roots, bool captured, bool is_sure) {
    if (captured)
        l->kept |= roots.kinds;
    else
        l->seen |= roots.kinds;
    Local *only = roots.only ? value_of(l, roots.only)->local : NULL;
    for (uint32_t i = 0; roots.kinds & ROOT_LOCAL && i < (only ? 1 : l->locals.count); i++) {
        Local *local = only ? only : l->locals.at[i];
        if (!only && !local->mixed)
            continue;
        local->passed = true;
        local->captured |= captured;
        local->is_captured_unsurely |= captured && !(is_sure && only);
    }
}

enum {
    USE_SHOWS = USE_SHOWS_ADDRESS | USE_SHOWS_NULLNESS,
    USE_ALL = USE_PASSES | USE_KEEPS | USE_SHOWS
};

static unsigned comparison_use(Lowering *l, LLVMValueRef compare) {
    Roots a = roots_of(l, LLVMGetOperand(compare, 0)), b = roots_of(l, LLVMGetOperand(compare, 1));
    // A pointer at an offset from its root is null at one address of that root.
    bool is_equality = LLVMGetICmpPredicate(compare) <= LLVMIntNE;
    for (int i = 0; i < 2; i++)
        if (LLVMIsNull(LLVMGetOperand(compare, i)))
            return is_equality && (i ? a : b).only == LLVMGetOperand(compare, !i)
                       ? USE_SHOWS_NULLNESS
                       : USE_SHOWS;
    // Even within one object, a mask or a wrap shows bits of the address.
    return USE_SHOWS | (!a.only || a.only != b.only ? USE_COMPARES : 0);
}

static unsigned call_use(Lowering *l, const Value *value, unsigned index) {
    LLVMValueRef call = value->handle;
    if (is_opaque_call(value)) {
        AttributeFlags flags = attributes_of(l->layout, call, index + 1).flags;
        bool comes_back = value->shape->count && !(flags & (ATTR_NOT_RETURNED | ATTR_RETURNED));
        if (flags & ATTR_BYVAL)
            return USE_PASSES;
        return !(flags & ATTR_NOT_KEPT) || comes_back ? USE_ALL
               : !(flags & ATTR_ADDRESS_UNSEEN)       ? USE_PASSES | USE_SHOWS
               : !(flags & ATTR_NULLNESS_UNSEEN)      ? USE_PASSES | USE_SHOWS_NULLNESS
                                                      : USE_PASSES;
    }
    if (has_property(value, RULE_COPIES | RULE_FILLS))
        return is_volatile_transfer(call) ? USE_PASSES | USE_SHOWS : 0;
    if (has_property(value, RULE_LOADS | RULE_STORES))
        return has_property(value, RULE_STORES) == (index == 0) ? USE_ALL : 0;
    if (is_intrinsic(value, "amdgcn.is.shared") || is_intrinsic(value, "amdgcn.is.private"))
        return USE_SHOWS;
    return has_property(value, RULE_CONVERGENT) ? USE_ALL : 0;
}

unsigned pointer_use(Lowering *l, const Value *user, unsigned index) {
    LLVMValueRef handle = user->handle;
    switch (LLVMGetInstructionOpcode(handle)) {
    case LLVMStore:
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        if (index != (LLVMIsAStoreInst(handle) ? 1 : 0))
            return USE_ALL;
        return LLVMGetVolatile(handle) ? USE_PASSES | USE_SHOWS : user->is_event ? USE_PASSES : 0;
    case LLVMRet:
        return USE_RETURNS;
    case LLVMResume:
        return USE_ALL;
    case LLVMPtrToInt:
        return USE_ALL | USE_COMPARES;
#if LLVM_VERSION_MAJOR >= 22
    case LLVMPtrToAddr:
        return USE_COMPARES | USE_SHOWS;
#endif
    case LLVMICmp:
        return comparison_use(l, handle);
    case LLVMCall:
        return call_use(l, user, index);
    default:
        return 0;
    }
}

// LangRef, "Pointer Aliasing Rules", keeps objects off null in address space 0 alone.
static void note_null_test(Lowering *l, const Value *user, unsigned index) {
    l->current = user;
    if (!l->layout->is_amdgcn && address_space_of(user->operands[index]->handle))
        caveat(l, CAVEAT_MEMORY, NO_PROOF, "an object of that address space may lie at null");
    l->current = NULL;
}

static void note_use(Lowering *l, const Value *user, unsigned index, Roots roots) {
    unsigned use = pointer_use(l, user, index);
    Local *local = local_of(l, user->operands[index]->handle);
    if (use & USE_PASSES) {
        bool is_sure =
            is_opaque_call(user) &&
            !(attributes_of(l->layout, user->handle, index + 1).flags & ATTRS_NO_CAPTURE);
        l->leaks_locals |= use & USE_KEEPS && roots.kinds & ROOT_LOCAL;
        note_escape(l, roots, use & USE_KEEPS, is_sure);
    }
    if (use & USE_RETURNS) {
        l->handed_back |= roots.kinds;
        if (roots.kinds & ROOT_LOCAL)
            note_escape(l, (Roots){ROOT_LOCAL, roots.only}, !local || local->is_heap, true);
    }
    l->compared |= use & USE_COMPARES ? roots.kinds : 0;
    l->pair->observes_addresses |= use & USE_COMPARES || user->rule->opcode == LLVMICmp;
    if (use & USE_COMPARES || user->rule->opcode == LLVMICmp)
        note_null_test(l, user, index);
    if (local && has_property(user, RULE_MARKS_LIFETIME))
        local->has_lifetime = true;
}

static void find_locals(Lowering *l) {
    bool may_be_saved = false;
    VEC_EACH (value, l->instructions) {
        may_be_saved |=
            l->restores_stack && ((*value)->block || calls_intrinsic(*value, "llvm.stacksave"));
        bool is_heap = (*value)->rule->properties & RULE_ALLOCATES;
        if ((*value)->rule->opcode != LLVMAlloca && !is_heap)
            continue;
        Local *local = (*value)->local = ARENA_NEW(&l->pair->arena, Local, 1);
        local->handle = (*value)->handle;
        local->is_heap = is_heap;
        local->may_be_popped = may_be_saved && !is_heap;
        VEC_PUSH(l->locals, local);
    }
}

void survey_roots(Lowering *l) {
    find_locals(l);
    for (unsigned i = 0; i < l->parameter_count; i++) {
        Value *argument = &l->arguments[i];
        if (argument->shape->has_pointer)
            argument->roots =
                (Roots){argument_root(i), argument->shape->count == 1 ? argument->handle : NULL};
    }
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH (it, l->instructions) {
            Value *value = *it;
            if (!value->shape->has_pointer)
                continue;
            Roots roots = merge(l, value->roots, result_roots(l, value));
            changed |= roots.kinds != value->roots.kinds || roots.only != value->roots.only;
            value->roots = roots;
        }
    }
    VEC_EACH (it, l->instructions)
        for (unsigned i = 0; i < (*it)->operand_count; i++) {
            Roots roots = roots_of_value(l, (*it)->operands[i]);
            if (roots.kinds)
                note_use(l, *it, i, roots);
        }
}

AttributeFlags promised_of_roots(const Lowering *l, uint64_t roots) {
    AttributeFlags flags = 0;
    for (unsigned i = 0; i < l->parameter_count && roots & ROOT_ARGUMENTS; i++)
        flags |= roots & argument_root(i) ? l->parameters[i].flags : 0;
    return flags;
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
