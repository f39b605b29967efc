#include "core/llvm/effects.h"

#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"

// The `memory` attribute has two bits for each kind of location: read, then write.
#define MEMORY_READS UINT64_C(0x5555555555555555)
#define MEMORY_WRITES (MEMORY_READS << 1)

static bool is_call(LLVMValueRef value) {
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value) || LLVMIsACallBrInst(value);
}

static LLVMAttributeRef site_attribute(LLVMValueRef call, const char *name) {
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind(name));
}

static LLVMAttributeRef callee_attribute(LLVMValueRef call, const char *name) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return callee ? LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                                attribute_kind(name))
                  : NULL;
}

bool call_has_attribute(LLVMValueRef call, const char *name) {
    return site_attribute(call, name) || callee_attribute(call, name);
}

const char *callee_name(LLVMValueRef value) {
    LLVMValueRef callee = is_call(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee ? value_name(callee) : "";
}

bool is_plain_access(LLVMValueRef value) {
    return (LLVMIsALoadInst(value) || LLVMIsAStoreInst(value)) && !is_ordered_access(value);
}

static uint64_t memory_allowed_by(LLVMAttributeRef attribute) {
    return attribute ? LLVMGetEnumAttributeValue(attribute) : UINT64_MAX;
}

static uint64_t memory_effects(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMStore:
        if (!is_plain_access(instruction))
            return UINT64_MAX;
        return LLVMIsALoadInst(instruction) ? MEMORY_READS : MEMORY_WRITES;
    case LLVMCall:
    case LLVMInvoke:
    case LLVMCallBr:
        if (LLVMGetNumOperandBundles(instruction))
            return UINT64_MAX;
        return memory_allowed_by(site_attribute(instruction, "memory")) &
               memory_allowed_by(callee_attribute(instruction, "memory"));
    case LLVMFence:
    case LLVMAtomicCmpXchg:
    case LLVMAtomicRMW:
    case LLVMVAArg:
    case LLVMLandingPad:
    case LLVMCatchPad:
    case LLVMCleanupPad:
    case LLVMCatchRet:
        return UINT64_MAX;
    default:
        return 0;
    }
}

bool effects_may_read(LLVMValueRef instruction) {
    return memory_effects(instruction) & MEMORY_READS;
}

bool effects_may_write(LLVMValueRef instruction) {
    return memory_effects(instruction) & MEMORY_WRITES;
}

bool effects_may_stop(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) ||
        LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        return LLVMGetVolatile(instruction);
    return is_call(instruction) && !(call_has_attribute(instruction, "willreturn") &&
                                     call_has_attribute(instruction, "nounwind"));
}

bool effects_convergent(LLVMValueRef instruction) {
    return is_call(instruction) && call_has_attribute(instruction, "convergent");
}

bool effects_allow_removal(LLVMValueRef instruction) {
    return !LLVMIsATerminatorInst(instruction) && !effects_may_write(instruction) &&
           !effects_may_stop(instruction);
}
