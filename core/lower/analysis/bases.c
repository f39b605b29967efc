// What each pointer may be based on, and where pointers to locals and arguments go.
#include "core/lower/analysis/analysis.h"

uint64_t argument_object(unsigned index) {
    return (uint64_t)1 << MIN(index, UNDERLYING_LAST_ARGUMENT);
}

static void mark_mixed(Lowering *l, UnderlyingObjects underlying) {
    if (underlying.kinds == UNDERLYING_LOCAL && underlying.only)
        value_of(l, underlying.only)->local->mixed = true;
}

static UnderlyingObjects merge(Lowering *l, UnderlyingObjects a, UnderlyingObjects b) {
    if (!a.kinds || !b.kinds)
        return a.kinds ? a : b;
    if (a.only == b.only)
        return (UnderlyingObjects){a.kinds | b.kinds, a.only};
    mark_mixed(l, a);
    mark_mixed(l, b);
    return (UnderlyingObjects){a.kinds | b.kinds, NULL};
}

static UnderlyingObjects merge_operands(Lowering *l, LLVMValueRef user) {
    UnderlyingObjects underlying = {0};
    for (unsigned i = 0, count = data_operand_count(user); i < count; i++)
        underlying = merge(l, underlying, underlying_objects(l, LLVMGetOperand(user, i)));
    return underlying;
}

static UnderlyingObjects constant_underlying(Lowering *l, LLVMValueRef constant) {
    if (LLVMIsPoison(constant))
        return (UnderlyingObjects){0};
    if (LLVMIsUndef(constant) || LLVMIsNull(constant))
        return (UnderlyingObjects){UNDERLYING_NULL, NULL};
    if (LLVMIsAGlobalValue(constant))
        return (UnderlyingObjects){UNDERLYING_GLOBAL,
                                   LLVMIsAGlobalAlias(constant) ? NULL : constant};
    if (LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMIntToPtr)
        return (UnderlyingObjects){UNDERLYING_UNKNOWN, NULL};
    return merge_operands(l, constant);
}

static UnderlyingObjects underlying_objects_of_value(Lowering *l, IrValue *value) {
    if (value->is_constant && value->shape->has_pointer && !value->underlying.kinds)
        value->underlying = constant_underlying(l, value->handle);
    return value->underlying;
}

UnderlyingObjects underlying_objects(Lowering *l, LLVMValueRef pointer) {
    return underlying_objects_of_value(l, value_of(l, pointer));
}

Local *local_of(Lowering *l, LLVMValueRef pointer) {
    LLVMValueRef only = underlying_objects(l, pointer).only;
    return only ? value_of(l, only)->local : NULL;
}

bool may_be_local(Lowering *l, LLVMValueRef pointer) {
    uint64_t kinds = underlying_objects(l, pointer).kinds;
    if (l->pair->has_placed_globals && kinds & (UNDERLYING_GLOBAL | UNDERLYING_UNKNOWN))
        return true;
    return kinds & UNDERLYING_LOCAL ||
           (kinds & UNDERLYING_UNKNOWN && (l->kept | l->seen) & UNDERLYING_LOCAL);
}

// Whether each pointer in its result is based on one in its operands.
static bool derives_pointers(const IrValue *value) {
    return value->rule->properties & (RULE_MOVES | RULE_REPEATABLE) &&
           value->rule->opcode != LLVMIntToPtr;
}

static UnderlyingObjects result_underlying(Lowering *l, const IrValue *value) {
    static const UnderlyingObjects unknown = {UNDERLYING_UNKNOWN, NULL};
    if (value->local)
        return (UnderlyingObjects){UNDERLYING_LOCAL, value->handle};
    if (value->rule->properties & RULE_GIVES_FIRST)
        return underlying_objects(l, LLVMGetOperand(value->handle, 0));
    if (argument_cast_back(l, value->handle))
        return underlying_objects(l, argument_cast_back(l, value->handle));
    if (derives_pointers(value))
        return merge_operands(l, value->handle);
    if (value->rule->opcode == LLVMFreeze || value->rule->properties & RULE_CONVERGENT)
        return merge(l, unknown, merge_operands(l, value->handle));
    if (is_opaque_call(value))
        for (unsigned i = 0, count = data_operand_count(value->handle); i < count; i++)
            if (attributes_of(l->layout, value->handle, i + 1).flags & ATTR_RETURNED)
                return underlying_objects(l, LLVMGetOperand(value->handle, i));
    return unknown;
}

static void note_escape(Lowering *l, UnderlyingObjects underlying, bool captured, bool is_sure) {
    if (captured)
        l->kept |= underlying.kinds;
    else
        l->seen |= underlying.kinds;
    Local *only = underlying.only ? value_of(l, underlying.only)->local : NULL;
    for (uint32_t i = 0; underlying.kinds & UNDERLYING_LOCAL && i < (only ? 1 : l->locals.count);
         i++) {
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
    UnderlyingObjects a = underlying_objects(l, LLVMGetOperand(compare, 0)),
                      b = underlying_objects(l, LLVMGetOperand(compare, 1));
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

static unsigned call_use(Lowering *l, const IrValue *value, unsigned index) {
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

unsigned pointer_use(Lowering *l, const IrValue *user, unsigned index) {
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
static void note_null_test(Lowering *l, const IrValue *user, unsigned index) {
    l->current = user;
    if (!l->layout->is_amdgcn && address_space_of(user->operands[index]->handle))
        caveat(l, CAVEAT_MEMORY, NO_PROOF, "an object of that address space may lie at null");
    l->current = NULL;
}

static void note_use(Lowering *l, const IrValue *user, unsigned index,
                     UnderlyingObjects underlying) {
    unsigned use = pointer_use(l, user, index);
    Local *local = local_of(l, user->operands[index]->handle);
    if (use & USE_PASSES) {
        bool is_sure =
            is_opaque_call(user) &&
            !(attributes_of(l->layout, user->handle, index + 1).flags & ATTRS_NO_CAPTURE);
        l->leaks_locals |= use & USE_KEEPS && underlying.kinds & UNDERLYING_LOCAL;
        note_escape(l, underlying, use & USE_KEEPS, is_sure);
    }
    if (use & USE_RETURNS) {
        l->handed_back |= underlying.kinds;
        if (underlying.kinds & UNDERLYING_LOCAL)
            note_escape(l, (UnderlyingObjects){UNDERLYING_LOCAL, underlying.only},
                        !local || local->is_heap, true);
    }
    l->compared |= use & USE_COMPARES ? underlying.kinds : 0;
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

void find_underlying_objects(Lowering *l) {
    find_locals(l);
    for (unsigned i = 0; i < l->parameter_count; i++) {
        IrValue *argument = &l->arguments[i];
        if (argument->shape->has_pointer)
            argument->underlying = (UnderlyingObjects){
                argument_object(i), argument->shape->count == 1 ? argument->handle : NULL};
    }
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH (it, l->instructions) {
            IrValue *value = *it;
            if (!value->shape->has_pointer)
                continue;
            UnderlyingObjects underlying = merge(l, value->underlying, result_underlying(l, value));
            changed |= underlying.kinds != value->underlying.kinds ||
                       underlying.only != value->underlying.only;
            value->underlying = underlying;
        }
    }
    VEC_EACH (it, l->instructions)
        for (unsigned i = 0; i < (*it)->operand_count; i++) {
            UnderlyingObjects underlying = underlying_objects_of_value(l, (*it)->operands[i]);
            if (underlying.kinds)
                note_use(l, *it, i, underlying);
        }
}

AttributeFlags promised_of_underlying(const Lowering *l, uint64_t underlying) {
    AttributeFlags flags = 0;
    for (unsigned i = 0; i < l->parameter_count && underlying & UNDERLYING_ARGUMENTS; i++)
        flags |= underlying & argument_object(i) ? l->parameters[i].flags : 0;
    return flags;
}

AttributeFlags forbidden_through(const Lowering *l, uint64_t underlying) {
    AttributeFlags memory = 0;
    if (underlying & UNDERLYING_ARGUMENTS)
        memory |= ATTR_NO_ARGUMENT_READ | ATTR_NO_ARGUMENT_WRITE;
    if (underlying & (UNDERLYING_GLOBAL | UNDERLYING_UNKNOWN))
        memory |= ATTRS_NO_OTHER_READS | ATTRS_NO_OTHER_WRITES;
    memory &= l->attributes;
    return promised_of_underlying(l, underlying) | (memory & ATTRS_NO_READS ? ATTR_NO_READ : 0) |
           (memory & ATTRS_NO_WRITES ? ATTR_NO_WRITE : 0);
}
