// Whether a load gives what memory held when the kernel began, as !amdgpu.noclobber says. The back
// end then reads through the scalar cache, which sees no write of any work-item.
#include "core/llvm/effects.h"
#include "core/lower/memory/memory.h"

// What an instruction may do to the bytes of a load.
enum {
    CLOBBERS = 1 << 0,
    ORDERS = 1 << 1,           // a fence or a barrier
    LISTENS = 1 << 2,          // an atomic or volatile access, after which a fence may acquire
    MEETS = 1 << 3,            // other waves, wherever they wait
    HIDES_ALL = 1 << 4,        // a callee, which may do all of these
    LISTENS_IN_GROUP = 1 << 5, // as LISTENS, but in LDS, which only this kernel's waves can write
};

static bool find_space(Lowering *l, LLVMValueRef pointer, WaveSpace *space) {
    unsigned named = address_space_of(pointer);
    if (named != AS_GLOBAL && named != AS_LDS && named != AS_PRIVATE)
        return find_only_space(l, pointer, space);
    *space = layout_space(l->layout, named);
    return true;
}

// Whether `own` is based on noalias arguments alone, and `other` on none of them.
static bool excludes(const Lowering *l, uint64_t own, uint64_t other) {
    return own && !(own & ~l->pair->own_objects) && !(own & other) &&
           !(other & UNDERLYING_UNKNOWN && own & (l->kept | l->seen));
}

static bool are_apart(Lowering *l, LLVMValueRef read, LLVMValueRef written) {
    WaveSpace first, second;
    if (find_space(l, read, &first) && find_space(l, written, &second) && first != second)
        return true;
    UnderlyingObjects a = underlying_objects(l, read), b = underlying_objects(l, written);
    return b.kinds == UNDERLYING_LOCAL || excludes(l, a.kinds, b.kinds) ||
           excludes(l, b.kinds, a.kinds);
}

static unsigned effect_of_call(Lowering *l, const IrValue *value) {
    if (calls_intrinsic(value, "llvm.amdgcn.s.barrier") ||
        is_intrinsic(value, "amdgcn.wave.barrier"))
        return ORDERS | MEETS;
    if (has_property(value, RULE_MARKS_LIFETIME) || is_intrinsic(value, "amdgcn.sched.barrier"))
        return 0;
    AttributeFlags flags =
        attributes_of(l->layout, value->handle, LLVMAttributeFunctionIndex).flags;
    return has_all(flags, ATTR_NO_ARGUMENT_WRITE | ATTRS_NO_OTHER_WRITES | ATTR_NOSYNC) ||
                   !effects_may_write(value->handle)
               ? 0
               : CLOBBERS | HIDES_ALL;
}

static unsigned effect_on(Lowering *l, const IrValue *value, LLVMValueRef read) {
    LLVMValueRef handle = value->handle;
    LLVMOpcode opcode = value->rule->opcode;
    bool is_update = opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg;
    unsigned effect = 0;
    if (opcode == LLVMFence)
        return ORDERS;
    if (is_update || (opcode == LLVMLoad && is_ordered_access(handle))) {
        bool may_acquire =
            opcode == LLVMAtomicCmpXchg || LLVMGetOrdering(handle) > LLVMAtomicOrderingMonotonic;
        effect = address_space_of(LLVMGetOperand(handle, 0)) == AS_LDS ? LISTENS_IN_GROUP : LISTENS;
        effect |= may_acquire ? ORDERS : 0;
    }
    if (is_update || has_property(value, RULE_STORES | RULE_FILLS | RULE_COPIES)) {
        LLVMValueRef written = LLVMGetOperand(handle, has_property(value, RULE_STORES));
        return are_apart(l, read, written) ? effect : effect | CLOBBERS;
    }
    return LLVMIsACallInst(handle) ? effect_of_call(l, value) : effect;
}

// Of all that can run before the instruction.
static unsigned effects_before(Lowering *l, const IrValue *point, LLVMValueRef read) {
    g_autofree bool *leads_there = g_new0(bool, l->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t index = l->blocks.count; index--;)
            for (uint32_t i = 0; i < l->blocks.at[index].successor_count; i++) {
                uint32_t next = block_index(l, l->blocks.at[index].successors[i]);
                if (!leads_there[index] && (next == point->block || leads_there[next]))
                    changed = leads_there[index] = true;
            }
    }
    unsigned effects = 0;
    VEC_EACH (value, l->instructions)
        if (leads_there[(*value)->block] || ((*value)->block == point->block && *value < point))
            effects |= effect_on(l, *value, read);
    return effects;
}

static bool may_show_a_write(unsigned effects) {
    return effects & CLOBBERS || has_all(effects, ORDERS | LISTENS);
}

// Whether a wave may release a write, its own or one that it has acquired, to the rest of its
// group.
static bool may_release_a_write(Lowering *l, LLVMValueRef read) {
    VEC_EACH (value, l->instructions) {
        unsigned effect = effect_on(l, *value, read);
        bool releases = effect & ORDERS || ((*value)->rule->opcode == LLVMStore &&
                                            is_ordered_access((*value)->handle));
        if (effect & HIDES_ALL ||
            (releases && may_show_a_write(ORDERS | effects_before(l, *value, read))))
            return true;
    }
    return false;
}

// A write that does not happen before the load is one that it need not see.
bool is_plainly_unclobbered(Lowering *l, const IrValue *load) {
    if (!l->layout->is_amdgcn || load->rule->opcode != LLVMLoad || is_ordered_access(load->handle))
        return false;
    LLVMValueRef read = LLVMGetOperand(load->handle, 0);
    if (is_constant_memory(l, read))
        return true;
    if (LLVMGetFunctionCallConv(l->function) != LLVMAMDGPUKERNELCallConv || may_be_local(l, read))
        return false;
    unsigned effects = effects_before(l, load, read);
    if (may_show_a_write(effects))
        return false;
    for (uint32_t i = 0; effects & MEETS && i < l->instructions.count; i++) {
        const IrValue *other = l->instructions.at[i];
        unsigned effect = effect_on(l, other, read);
        effects |= effect & MEETS ? effects_before(l, other, read) : 0;
        if (effect & HIDES_ALL || may_show_a_write(effects))
            return false;
    }
    return !has_all(effects, ORDERS | LISTENS_IN_GROUP) || !may_release_a_write(l, read);
}
