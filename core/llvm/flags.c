#include "core/llvm/flags.h"

#include <llvm/Config/llvm-config.h>

enum { NO_UNSIGNED_WRAP = 1, NO_SIGNED_WRAP = 2 };

unsigned instruction_flags(LLVMValueRef instruction) {
    if (LLVMCanValueUseFastMathFlags(instruction))
        return LLVMGetFastMathFlags(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return (LLVMGetNUW(instruction) ? NO_UNSIGNED_WRAP : 0) |
               (LLVMGetNSW(instruction) ? NO_SIGNED_WRAP : 0);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return LLVMGetExact(instruction);
    case LLVMOr:
        return LLVMGetIsDisjoint(instruction);
    case LLVMZExt:
    case LLVMUIToFP:
        return LLVMGetNNeg(instruction);
    case LLVMGetElementPtr:
        return LLVMGEPGetNoWrapFlags(instruction);
#if LLVM_VERSION_MAJOR >= 21
    case LLVMICmp:
        return LLVMGetICmpSameSign(instruction);
#endif
    default:
        return 0;
    }
}

void instruction_set_flags(LLVMValueRef instruction, unsigned flags) {
    if (LLVMCanValueUseFastMathFlags(instruction)) {
        LLVMSetFastMathFlags(instruction, flags);
        return;
    }
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNUW(instruction, (flags & NO_UNSIGNED_WRAP) != 0);
        LLVMSetNSW(instruction, (flags & NO_SIGNED_WRAP) != 0);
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
        LLVMGEPSetNoWrapFlags(instruction, flags);
        break;
#if LLVM_VERSION_MAJOR >= 21
    case LLVMICmp:
        LLVMSetICmpSameSign(instruction, flags != 0);
        break;
#endif
    default:
        break;
    }
}
