#include "core/passes/safety.h"

#include "core/llvm/flags.h"
#include "core/llvm/kinds.h"

enum { MAX_POISON_DEPTH = 6 };

// Those that a value breaks at the cost of undefined behaviour, not just poison.
static const char *const strict_attributes[] = {"noundef", "dereferenceable",
                                                "dereferenceable_or_null", NULL};

static bool is_safe_divisor(LLVMValueRef divisor, bool is_signed) {
    LLVMTypeRef type = LLVMTypeOf(divisor);
    if (LLVMIsAConstantDataVector(divisor) || LLVMIsAConstantVector(divisor)) {
        for (unsigned index = 0; index < LLVMGetVectorSize(type); index++)
            if (!is_safe_divisor(LLVMGetAggregateElement(divisor, index), is_signed))
                return false;
        return true;
    }
    return LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor) &&
           !(is_signed && divisor == LLVMConstAllOnes(type));
}

// The declaration's attributes cannot be dropped.
static bool callee_is_strict(LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    for (unsigned index = 0; index <= LLVMCountParams(callee); index++)
        for (const char *const *name = strict_attributes; *name; name++)
            if (LLVMGetEnumAttributeAtIndex(callee, index, attribute_kind(*name)))
                return true;
    return false;
}

// With no argument, only what the call itself promises can break the declaration's attributes.
static bool can_speculate_call(LLVMValueRef call) {
    return *callee_name(call) && call_has_attribute(call, "speculatable") && can_delay(call) &&
           !effects_may_read(call) &&
           (!callee_is_strict(call) || (!LLVMGetNumArgOperands(call) && !instruction_flags(call)));
}

bool can_speculate(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMUDiv:
    case LLVMURem:
        return is_safe_divisor(LLVMGetOperand(instruction, 1), false);
    case LLVMSDiv:
    case LLVMSRem:
        return is_safe_divisor(LLVMGetOperand(instruction, 1), true);
    case LLVMCall:
        return can_speculate_call(instruction);
    case LLVMFNeg:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMGetElementPtr:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue:
        return true;
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

static void drop_promises(LLVMValueRef instruction, const char *const *names) {
    for (const char *const *name = names; *name; name++) {
        LLVMSetMetadata(instruction, metadata_kind(instruction, *name), NULL);
        if (LLVMIsACallInst(instruction))
            for (unsigned index = 0; index <= LLVMGetNumArgOperands(instruction); index++)
                LLVMRemoveCallSiteEnumAttribute(instruction, index, attribute_kind(*name));
    }
}

void prepare_speculation(LLVMValueRef instruction) {
    static const char *const making_poison[] = {"range", "nonnull", "align", "nofpclass", NULL};
    drop_promises(instruction, strict_attributes);
    if (LLVMIsACallInst(instruction) && callee_is_strict(instruction))
        drop_promises(instruction, making_poison);
}

bool can_delay(LLVMValueRef instruction) {
    return effects_allow_removal(instruction) && !effects_convergent(instruction) &&
           !LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMTokenTypeKind;
}

static bool is_never_poison(LLVMValueRef value, unsigned depth) {
    if (LLVMIsAArgument(value))
        return argument_has_attribute(value, "noundef");
    if (!LLVMIsAInstruction(value))
        return LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsAGlobalValue(value) ||
               LLVMIsAConstantDataSequential(value) || LLVMIsNull(value);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMFreeze:
    case LLVMAlloca:
        return true;
    case LLVMLoad:
        return metadata_named(value, "noundef");
    case LLVMCall:
        return LLVMGetCallSiteEnumAttribute(value, LLVMAttributeReturnIndex,
                                            attribute_kind("noundef")) ||
               (*callee_name(value) &&
                LLVMGetEnumAttributeAtIndex(LLVMGetCalledValue(value), LLVMAttributeReturnIndex,
                                            attribute_kind("noundef")));
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMBitCast:
    case LLVMSelect:
        for (int index = 0; depth && index < LLVMGetNumOperands(value); index++)
            if (!is_never_poison(LLVMGetOperand(value, index), depth - 1))
                return false;
        return depth && !instruction_flags(value);
    default:
        return false;
    }
}

bool cannot_be_poison(LLVMValueRef value) {
    return is_never_poison(value, MAX_POISON_DEPTH);
}
