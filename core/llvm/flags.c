#include "core/llvm/flags.h"

#include "core/llvm/edit.h"

static LLVMValueRef build_call_like(LLVMBuilderRef builder, LLVMValueRef old,
                                    LLVMValueRef *operands) {
    int count = (int)LLVMGetNumArgOperands(old);
    LLVMValueRef call = LLVMBuildCall2(builder, LLVMGetCalledFunctionType(old),
                                       LLVMGetCalledValue(old), operands, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(old));
    LLVMSetTailCallKind(call, LLVMGetTailCallKind(old));
    for (int index = -1; index <= count; index++) {
        unsigned total = LLVMGetCallSiteAttributeCount(old, index);
        g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, total);
        LLVMGetCallSiteAttributes(old, index, attributes);
        for (unsigned at = 0; at < total; at++)
            LLVMAddCallSiteAttribute(call, index, attributes[at]);
    }
    return call;
}

static LLVMValueRef build_like(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef *operands) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(old);
    switch (opcode) {
    case LLVMPHI: {
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(old), "");
        for (unsigned entry = 0; entry < LLVMCountIncoming(old); entry++)
            LLVMAddIncoming(phi, &operands[entry],
                            &(LLVMBasicBlockRef){LLVMGetIncomingBlock(old, entry)}, 1);
        return phi;
    }
    case LLVMCall:
        return build_call_like(builder, old, operands);
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, operands[0], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(old), operands[0], operands[1], "");
    case LLVMSelect:
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    default:
        return LLVMIsACastInst(old)
                   ? LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(old), "")
                   : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    }
}

static LLVMValueRef rebuild_without_flags(LLVMValueRef old) {
    g_autoptr(EditBuilder) builder = edit_builder_before(old);
    g_auto(ValueList) operands = {0};
    for (int index = 0; index < LLVMGetNumOperands(old); index++)
        VEC_PUSH(operands, LLVMGetOperand(old, index));
    // The builder would fold an operation on constants.
    LLVMValueRef first = operands.at[0], stand_in = NULL;
    if (!LLVMIsACallInst(old) && !LLVMIsAPHINode(old))
        operands.at[0] = stand_in = LLVMBuildFreeze(builder, first, "");
    LLVMValueRef rebuilt = build_like(builder, old, operands.at);
    if (stand_in)
        edit_replace(stand_in, first);
    size_t count;
    LLVMValueMetadataEntry *metadata = LLVMInstructionGetAllMetadataOtherThanDebugLoc(old, &count);
    for (unsigned at = 0; at < count; at++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(metadata, at);
        LLVMSetMetadata(rebuilt, kind, LLVMGetMetadata(old, kind));
    }
    LLVMDisposeValueMetadataEntries(metadata);
    edit_supersede(old, rebuilt);
    return rebuilt;
}

LLVMValueRef instruction_set_flags(LLVMValueRef instruction, unsigned flags) {
    if (LLVMCanValueUseFastMathFlags(instruction)) {
        if (LLVMGetFastMathFlags(instruction) & ~flags)
            instruction = rebuild_without_flags(instruction);
        LLVMSetFastMathFlags(instruction, flags);
        return instruction;
    }
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNUW(instruction, (flags & FLAG_NUW) != 0);
        LLVMSetNSW(instruction, (flags & FLAG_NSW) != 0);
        break;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        LLVMSetExact(instruction, flags != 0);
        break;
    case LLVMOr:
        LLVMSetIsDisjoint(instruction, flags != 0);
        break;
    case LLVMZExt:
    case LLVMUIToFP:
        LLVMSetNNeg(instruction, flags != 0);
        break;
    case LLVMGetElementPtr:
        LLVMGEPSetNoWrapFlags(instruction, (flags & FLAG_INBOUNDS ? LLVMGEPFlagInBounds : 0) |
                                               (flags & FLAG_NSW ? LLVMGEPFlagNUSW : 0) |
                                               (flags & FLAG_NUW ? LLVMGEPFlagNUW : 0));
        break;
#if LLVM_VERSION_MAJOR >= 21
    case LLVMICmp:
        LLVMSetICmpSameSign(instruction, flags != 0);
        break;
#endif
    default:
        break;
    }
    return instruction;
}

static bool may_hold_floats(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVectorTypeKind || kind == LLVMArrayTypeKind)
        return may_hold_floats(LLVMGetElementType(type));
    return kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind;
}

unsigned flags_on_arguments(LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMCanValueUseFastMathFlags(call) &&
            may_hold_floats(LLVMTypeOf(LLVMGetOperand(call, i))))
            return LLVMGetFastMathFlags(call) & (LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
    return 0;
}
