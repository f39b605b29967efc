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

static void note_escape(Lowering *l, Roots roots, bool captured) {
    if (captured)
        l->kept |= roots.kinds;
    else
        l->seen |= roots.kinds;
    if (!(roots.kinds & ROOT_LOCAL))
        return;
    if (roots.only) {
        Local *local = value_of(l, roots.only)->local;
        local->passed = true;
        local->captured |= captured;
        return;
    }
    VEC_EACH (local, l->locals)
        if ((*local)->mixed) {
            (*local)->passed = true;
            (*local)->captured |= captured;
        }
}

// In any way but by returning it.
static void let_out(Lowering *l, Roots roots, bool captured) {
    l->leaks_locals |= captured && roots.kinds & ROOT_LOCAL;
    note_escape(l, roots, captured);
}

static void note_comparison(Lowering *l, LLVMValueRef compare) {
    Roots a = roots_of(l, LLVMGetOperand(compare, 0)), b = roots_of(l, LLVMGetOperand(compare, 1));
    l->pair->observes_addresses |= a.kinds != 0;
    bool with_null =
        LLVMIsNull(LLVMGetOperand(compare, 0)) || LLVMIsNull(LLVMGetOperand(compare, 1));
    if (with_null)
        l->nullness_seen |= a.kinds | b.kinds;
    else if (!a.only || a.only != b.only)
        l->compared |= a.kinds | b.kinds;
}

static void note_ordered_access(Lowering *l, Roots roots, bool is_volatile) {
    let_out(l, roots, false);
    l->address_seen |= is_volatile ? roots.kinds : 0;
}

static void note_call(Lowering *l, const Value *value, unsigned index, Roots roots) {
    LLVMValueRef call = value->handle;
    if (is_opaque_call(value)) {
        AttributeFlags flags = attributes_of(l->layout, call, index + 1).flags;
        bool comes_back = value->shape->count && !(flags & (ATTR_NOT_RETURNED | ATTR_RETURNED));
        let_out(l, roots, !(flags & ATTR_BYVAL) && (!(flags & ATTR_NOT_KEPT) || comes_back));
        l->address_seen |= flags & (ATTR_ADDRESS_UNSEEN | ATTR_BYVAL) ? 0 : roots.kinds;
        l->nullness_seen |= flags & (ATTR_NULLNESS_UNSEEN | ATTR_BYVAL) ? 0 : roots.kinds;
    } else if (has_property(value, RULE_MARKS_LIFETIME)) {
        Local *local = local_of(l, LLVMGetOperand(call, index));
        if (local)
            local->has_lifetime = true;
    } else if (has_property(value, RULE_COPIES | RULE_FILLS)) {
        if (is_volatile_transfer(call))
            note_ordered_access(l, roots, true);
    } else if (has_property(value, RULE_LOADS | RULE_STORES)) {
        bool is_data = has_property(value, RULE_STORES) == (index == 0);
        if (is_data)
            let_out(l, roots, true);
    } else if (value->rule->properties & RULE_CONVERGENT) {
        let_out(l, roots, true);
    }
}

static void note_use(Lowering *l, const Value *value, unsigned index, Roots roots) {
    LLVMValueRef user = value->handle;
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMStore:
    case LLVMLoad:
        if (LLVMIsAStoreInst(user) && index == 0)
            let_out(l, roots, true);
        else if (is_ordered_access(user))
            note_ordered_access(l, roots, LLVMGetVolatile(user));
        break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        let_out(l, roots, index > 0);
        break;
    case LLVMRet:
        l->handed_back |= roots.kinds;
        if (roots.kinds & ROOT_LOCAL)
            note_escape(l, (Roots){ROOT_LOCAL, roots.only},
                        !roots.only || value_of(l, roots.only)->local->is_heap);
        break;
    case LLVMPtrToInt:
        l->pair->observes_addresses = true;
        l->compared |= roots.kinds;
        let_out(l, roots, true);
        break;
#if LLVM_VERSION_MAJOR >= 22
    case LLVMPtrToAddr:
        l->pair->observes_addresses = true;
        l->compared |= roots.kinds;
        break;
#endif
    case LLVMICmp:
        note_comparison(l, user);
        break;
    case LLVMCall:
        note_call(l, value, index, roots);
        break;
    default:
        break;
    }
}

static void find_locals(Lowering *l) {
    VEC_EACH (value, l->instructions) {
        bool is_heap = (*value)->rule->properties & RULE_ALLOCATES;
        if ((*value)->rule->opcode != LLVMAlloca && !is_heap)
            continue;
        Local *local = (*value)->local = ARENA_NEW(&l->pair->arena, Local, 1);
        local->handle = (*value)->handle;
        local->is_heap = is_heap;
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
    l->address_seen |= l->compared | l->kept;
    l->nullness_seen |= l->address_seen;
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
