#include "core/passes/twins.h"

#include "core/llvm/edit.h"
#include "core/llvm/flags.h"
#include "core/llvm/kinds.h"
#include "core/passes/safety.h"

#include <llvm/Config/llvm-config.h>
#include <string.h>

typedef VEC(LLVMAttributeRef) AttributeList;

// Any other attribute may change what the call does or how it is made.
static bool is_promise(LLVMAttributeRef attribute, LLVMValueRef call, LLVMAttributeIndex index) {
    // clang-format off
    static const char *const promises[] = {
        "noundef", "nonnull", "range", "nofpclass", "align", "dereferenceable",
        "dereferenceable_or_null", "noalias", "nocapture", "captures", "returned",
        "readnone", "readonly", "writeonly", "memory", "nounwind", "nofree", "nosync",
        "willreturn", "mustprogress", "speculatable", "cold", "hot",
    };
    // clang-format on
    unsigned byval = attribute_kind("byval");
    if (LLVMIsStringAttribute(attribute) || LLVMGetCallSiteEnumAttribute(call, index, byval))
        return false;
    for (size_t at = 0; at < G_N_ELEMENTS(promises); at++)
        if (LLVMGetEnumAttributeKind(attribute) == attribute_kind(promises[at]))
            return true;
    return false;
}

// Those of `call` that `other` lacks, or has with another value.
static AttributeList unshared_attributes(LLVMValueRef call, LLVMValueRef other,
                                         LLVMAttributeIndex index) {
    unsigned own = LLVMGetCallSiteAttributeCount(call, index);
    unsigned count = own + LLVMGetCallSiteAttributeCount(other, index);
    g_autofree LLVMAttributeRef *both = g_new(LLVMAttributeRef, count + 1);
    LLVMGetCallSiteAttributes(call, index, both);
    LLVMGetCallSiteAttributes(other, index, both + own);
    AttributeList unshared = {0};
    for (unsigned at = 0; at < own; at++) {
        unsigned match = own;
        while (match < count && both[match] != both[at])
            match++;
        if (match == count)
            VEC_PUSH(unshared, both[at]);
    }
    return unshared;
}

// Attribute indices run from the function's, which is -1, through the result's to the arguments'.
static bool adds_only_promises(LLVMValueRef call, LLVMValueRef other) {
    bool only = true;
    for (int index = -1; index <= (int)LLVMGetNumArgOperands(call); index++) {
        AttributeList unshared = unshared_attributes(call, other, index);
        VEC_EACH (attribute, unshared)
            only &= is_promise(*attribute, call, index);
        VEC_FREE(unshared);
    }
    return only;
}

static bool can_merge_call(LLVMValueRef call) {
    return !effects_convergent(call) && !LLVMGetNumOperandBundles(call) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) && !call_has_attribute(call, "nomerge") &&
           LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail &&
           LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMTokenTypeKind;
}

static bool same_call(LLVMValueRef one, LLVMValueRef other) {
    return can_merge_call(one) && can_merge_call(other) &&
           LLVMGetCalledFunctionType(one) == LLVMGetCalledFunctionType(other) &&
           LLVMGetInstructionCallConv(one) == LLVMGetInstructionCallConv(other) &&
           adds_only_promises(one, other) && adds_only_promises(other, one);
}

static bool same_shuffle(LLVMValueRef one, LLVMValueRef other) {
    for (unsigned index = 0; index < LLVMGetNumMaskElements(one); index++)
        if (LLVMGetMaskValue(one, index) != LLVMGetMaskValue(other, index))
            return false;
    return true;
}

// Everything but the operands. The opcodes and types are equal.
static bool same_operation(LLVMValueRef one, LLVMValueRef other) {
    switch (LLVMGetInstructionOpcode(one)) {
    case LLVMICmp: // LLVM 20 has `samesign`, but no way to clear it
        return LLVM_VERSION_MAJOR != 20 && LLVMGetICmpPredicate(one) == LLVMGetICmpPredicate(other);
    case LLVMFCmp:
        return LLVMGetFCmpPredicate(one) == LLVMGetFCmpPredicate(other);
    case LLVMGetElementPtr:
        return LLVMGetGEPSourceElementType(one) == LLVMGetGEPSourceElementType(other);
    case LLVMExtractValue:
    case LLVMInsertValue:
        return LLVMGetNumIndices(one) == LLVMGetNumIndices(other) &&
               memcmp(LLVMGetIndices(one), LLVMGetIndices(other),
                      LLVMGetNumIndices(one) * sizeof(unsigned)) == 0;
    case LLVMShuffleVector:
        return same_shuffle(one, other);
    case LLVMLoad:
    case LLVMStore:
        return is_plain_access(one) && is_plain_access(other);
    case LLVMCall:
        return same_call(one, other);
    default:
        return LLVMIsABinaryOperator(one) || can_speculate(one);
    }
}

static bool is_commutative(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMFAdd:
    case LLVMFMul:
        return true;
    case LLVMICmp:
        return LLVMGetICmpPredicate(instruction) == LLVMIntEQ ||
               LLVMGetICmpPredicate(instruction) == LLVMIntNE;
    default:
        return false;
    }
}

static bool same_operands(LLVMValueRef one, LLVMValueRef other, bool swapped, GHashTable *same) {
    for (int index = 0; index < LLVMGetNumOperands(one); index++) {
        LLVMValueRef mine = LLVMGetOperand(one, index);
        LLVMValueRef theirs = LLVMGetOperand(other, swapped ? 1 - index : index);
        if (mine != theirs && g_hash_table_lookup(same, mine) != theirs)
            return false;
    }
    return true;
}

bool are_twins(LLVMValueRef one, LLVMValueRef other, GHashTable *same) {
    return LLVMGetInstructionOpcode(one) == LLVMGetInstructionOpcode(other) &&
           LLVMTypeOf(one) == LLVMTypeOf(other) &&
           LLVMGetNumOperands(one) == LLVMGetNumOperands(other) &&
           (same_operands(one, other, false, same) ||
            (is_commutative(one) && same_operands(one, other, true, same))) &&
           same_operation(one, other);
}

static void intersect_metadata(LLVMValueRef kept, LLVMValueRef dropped) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(kept, &count);
    for (unsigned at = 0; at < count; at++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, at);
        if (LLVMGetMetadata(kept, kind) != LLVMGetMetadata(dropped, kind))
            LLVMSetMetadata(kept, kind, NULL);
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static void intersect_attributes(LLVMValueRef kept, LLVMValueRef dropped) {
    for (int index = -1; index <= (int)LLVMGetNumArgOperands(kept); index++) {
        AttributeList unshared = unshared_attributes(kept, dropped, index);
        VEC_EACH (attribute, unshared)
            LLVMRemoveCallSiteEnumAttribute(kept, index, LLVMGetEnumAttributeKind(*attribute));
        VEC_FREE(unshared);
    }
    if (LLVMGetTailCallKind(kept) == LLVMTailCallKindTail)
        LLVMSetTailCallKind(kept, LLVMGetTailCallKind(dropped));
}

void merge_twins(LLVMValueRef kept, LLVMValueRef dropped) {
    kept = instruction_set_flags(kept, instruction_flags(kept) & instruction_flags(dropped));
    intersect_metadata(kept, dropped);
    if (LLVMIsACallInst(kept))
        intersect_attributes(kept, dropped);
    if (LLVMIsALoadInst(kept) || LLVMIsAStoreInst(kept))
        LLVMSetAlignment(kept, MIN(LLVMGetAlignment(kept), LLVMGetAlignment(dropped)));
    edit_replace(dropped, kept);
}
