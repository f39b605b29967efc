#include "validator/restate/local_uses.h"

#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/lower/ir/shape.h"
#include "core/lower/ir/table.h"

enum { LARGEST_LOCAL = 1024 };

unsigned argument_alignment(LLVMValueRef call, unsigned index) {
    LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
    return align ? LLVMGetEnumAttributeValue(align) : 1;
}

static bool is_aligned(const LocalUses *all, uint64_t offset, uint64_t alignment) {
    return alignment && alignment <= LLVMGetAlignment(all->local) && offset % alignment == 0;
}

static LLVMValueRef type_tag(LLVMValueRef instruction) {
    return metadata_named(instruction, "tbaa");
}

// Accesses with one tag, or none, keep the promise of TBAA whatever they overlap.
static bool promises_nothing(const LocalUses *all, const LocalUse *use) {
    LLVMValueRef tag = use->type ? type_tag(use->instruction) : NULL;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(all->local));
    Attachments attachments = attachments_of(use->instruction);
    bool is_plain = true;
    VEC_EACH (it, attachments)
        is_plain &= it->node == tag || metadata_row(context, it->kind)->class == ROW_HINT;
    VEC_FREE(attachments);
    VEC_EACH (other, all->uses)
        is_plain &= !tag || other->end <= use->first || use->end <= other->first ||
                    !type_tag(other->instruction) || type_tag(other->instruction) == tag;
    return is_plain;
}

static bool add_use(LocalUses *all, LocalUse use, uint64_t alignment) {
    all->is_doubtful |= !is_aligned(all, use.first, alignment) || !promises_nothing(all, &use);
    VEC_PUSH(all->uses, use);
    return use.first < use.end && use.end <= all->size;
}

static bool add_access(LocalUses *all, LLVMValueRef access, LLVMValueRef pointer, uint64_t offset) {
    bool stores = LLVMIsAStoreInst(access);
    LLVMValueRef value = stores ? LLVMGetOperand(access, 0) : access;
    LLVMTypeRef type = LLVMTypeOf(value);
    return value != pointer && is_plain_access(access) && has_fixed_size(type) &&
           add_use(all,
                   (LocalUse){stores ? LOCAL_STORE : LOCAL_LOAD, access, offset,
                              offset + LLVMStoreSizeOfType(all->layout, type), type},
                   LLVMGetAlignment(access));
}

static bool is_listed(const LocalUses *all, LLVMValueRef instruction) {
    VEC_EACH (use, all->uses)
        if (use->instruction == instruction)
            return true;
    return false;
}

// Whether it has no marker, and no attribute but nounwind and that one on its arguments.
static bool is_plain_call(LLVMValueRef call, const char *allowed) {
    for (int index = -1; index <= (int)LLVMGetNumArgOperands(call); index++) {
        unsigned kind = attribute_kind(index < 0 ? "nounwind" : allowed);
        if (LLVMGetCallSiteAttributeCount(call, index) >
            (LLVMGetCallSiteEnumAttribute(call, index, kind) != NULL))
            return false;
    }
    return !LLVMIsTailCall(call) && LLVMGetInstructionCallConv(call) == LLVMCCallConv;
}

// In other spaces a local may lie at 0.
static bool is_never_null(const LocalUses *all) {
    return !LLVMGetPointerAddressSpace(LLVMTypeOf(all->local)) &&
           !LLVMGetEnumAttributeAtIndex(instruction_function(all->local),
                                        LLVMAttributeFunctionIndex,
                                        attribute_kind("null_pointer_is_valid"));
}

static bool add_transfer(LocalUses *all, LLVMValueRef call, LLVMValueRef pointer, uint64_t offset) {
    LLVMValueRef length = LLVMGetOperand(call, 2);
    bool writes = LLVMGetOperand(call, 0) == pointer;
    if (!LLVMIsAConstantInt(length) || LLVMConstIntGetZExtValue(length) > all->size ||
        is_volatile_transfer(call) || is_listed(all, call))
        return false;
    all->is_doubtful |= !is_plain_call(call, "align");
    LocalUseKind kind = LLVMIsAMemSetInst(call) ? LOCAL_FILL
                        : writes                ? LOCAL_COPY_IN
                                                : LOCAL_COPY_OUT;
    return add_use(all,
                   (LocalUse){kind, call, offset, .end = offset + LLVMConstIntGetZExtValue(length)},
                   argument_alignment(call, !writes));
}

// Only an assumption that says nothing else is taken.
static bool add_assumption(LocalUses *all, LLVMValueRef call, uint64_t offset) {
    if (LLVMGetNumOperandBundles(call) != 1 || !LLVMIsAConstantInt(LLVMGetOperand(call, 0)) ||
        LLVMIsNull(LLVMGetOperand(call, 0)))
        return false;
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, 0);
    LLVMValueRef second =
        LLVMGetNumOperandBundleArgs(bundle) == 2 ? LLVMGetOperandBundleArgAtIndex(bundle, 1) : NULL;
    uint64_t number = second && LLVMIsAConstantInt(second) ? LLVMConstIntGetZExtValue(second) : 0;
    bool holds =
        bundle_has_tag(bundle, "noundef") || bundle_has_tag(bundle, "nonnull") ||
        (bundle_has_tag(bundle, "align") && !(number & (number - 1)) &&
         is_aligned(all, offset, number)) ||
        (bundle_has_tag(bundle, "dereferenceable") && number && number <= all->size - offset);
    all->is_doubtful |= bundle_has_tag(bundle, "nonnull") && !is_never_null(all);
    LLVMDisposeOperandBundle(bundle);
    VEC_PUSH(all->uses, (LocalUse){LOCAL_ASSUMED, .instruction = call});
    return holds;
}

// Such a step within the local keeps every flag.
static bool has_no_negative_index(LLVMValueRef step) {
    for (int i = 1; i < LLVMGetNumOperands(step); i++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(step, i)) ||
            LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(step, i))) > 64 ||
            LLVMConstIntGetSExtValue(LLVMGetOperand(step, i)) < 0)
            return false;
    return true;
}

static bool follow(LocalUses *all, LLVMValueRef pointer, uint64_t offset);

static bool add_user(LocalUses *all, LLVMValueRef user, LLVMValueRef pointer, uint64_t offset) {
    int64_t step = 0;
    if (LLVMIsALoadInst(user) || LLVMIsAStoreInst(user))
        return add_access(all, user, pointer, offset);
    if (LLVMIsAMemCpyInst(user) || LLVMIsAMemMoveInst(user) || LLVMIsAMemSetInst(user))
        return add_transfer(all, user, pointer, offset);
    // Any other cast need not give a pointer to the local.
    if (LLVMIsAAddrSpaceCastInst(user))
        return LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind &&
               (LLVMTypeOf(user) == LLVMTypeOf(all->local) ||
                (!LLVMGetPointerAddressSpace(LLVMTypeOf(user)))) &&
               follow(all, user, offset);
    if (LLVMIsAGetElementPtrInst(user))
        return LLVMTypeOf(user) == LLVMTypeOf(pointer) && has_no_negative_index(user) &&
               add_constant_offset(all->layout, user, &step) && offset + step <= all->size &&
               follow(all, user, offset + step);
    const char *name = callee_name(user);
    all->is_doubtful |=
        LLVMIsACallInst(user) && !is_plain_call(user, is_never_null(all) ? "nonnull" : "noundef");
    if (!g_str_has_prefix(name, "llvm.lifetime."))
        return g_str_equal(name, "llvm.assume") && add_assumption(all, user, offset);
    VEC_PUSH(all->uses,
             (LocalUse){strstr(name, "start") ? LOCAL_START : LOCAL_END, .instruction = user});
    return pointer == all->local;
}

static bool follow(LocalUses *all, LLVMValueRef pointer, uint64_t offset) {
    g_auto(ValueList) users = value_users(pointer);
    VEC_PUSH(all->pointers, pointer);
    VEC_EACH (user, users)
        if (!add_user(all, *user, pointer, offset))
            return false;
    return true;
}

// Looks at what follows `from` in its block. Returns whether that ends before a new start.
static bool spread_death(GHashTable *kinds, LLVMValueRef from, bool *is_used) {
    for (LLVMValueRef it = from; it; it = LLVMGetNextInstruction(it)) {
        const LocalUse *use = g_hash_table_lookup(kinds, it);
        if (use && use->kind == LOCAL_START)
            return false;
        *is_used |= use && use->kind != LOCAL_END;
    }
    return true;
}

// LangRef, "Object Lifetime": one that has a start is dead before that, and any is after its end.
static bool may_be_used_dead(const LocalUses *all) {
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_auto(ValueList) dead = {0};
    VEC_EACH (use, all->uses) {
        g_hash_table_insert(kinds, use->instruction, use);
        if (use->kind == LOCAL_START || use->kind == LOCAL_END)
            VEC_PUSH(dead, use->kind == LOCAL_END ? use->instruction : all->local);
    }
    bool is_used = false;
    while (dead.count && !is_used) {
        LLVMValueRef from = VEC_POP(dead);
        if (!g_hash_table_add(seen, from) || !spread_death(kinds, from, &is_used))
            continue;
        LLVMValueRef last = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(from));
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++)
            VEC_PUSH(dead, LLVMGetFirstInstruction(LLVMGetSuccessor(last, i)));
    }
    return is_used;
}

// A stackrestore may then free it.
static bool follows_stacksave(LLVMValueRef local) {
    for (LLVMValueRef it = local; it; it = LLVMGetPreviousInstruction(it))
        if (g_str_has_prefix(callee_name(it), "llvm.stacksave"))
            return true;
    return false;
}

bool local_uses_find(LocalUses *all, LLVMValueRef local) {
    LLVMValueRef function = instruction_function(local), count = LLVMGetOperand(local, 0);
    *all = (LocalUses){local, .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function))};
    if (LLVMGetInstructionParent(local) != LLVMGetEntryBasicBlock(function) ||
        !LLVMIsAConstantInt(count) || LLVMConstIntGetZExtValue(count) != 1 ||
        !has_fixed_size(LLVMGetAllocatedType(local)))
        return false;
    all->size = LLVMABISizeOfType(all->layout, LLVMGetAllocatedType(local));
    if (all->size > LARGEST_LOCAL || !follow(all, local, 0))
        return false;
    all->is_doubtful |= may_be_used_dead(all) || follows_stacksave(local);
    return true;
}

void local_uses_clear(LocalUses *all) {
    VEC_FREE(all->uses);
    VEC_FREE(all->pointers);
}
