#include "core/llvm/names.h"

#include "core/llvm/cfg.h"

static bool takes_number(LLVMValueRef value) {
    return !*value_name(value) && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVoidTypeKind;
}

static unsigned number_of(LLVMValueRef value, LLVMValueRef function) {
    g_auto(ValueList) locals = {0};
    for (unsigned index = 0; index < LLVMCountParams(function); index++)
        VEC_PUSH(locals, LLVMGetParam(function, index));
    g_auto(BlockList) blocks = function_blocks(function);
    VEC_EACH (block, blocks) {
        VEC_PUSH(locals, LLVMBasicBlockAsValue(*block));
        for (LLVMValueRef at = LLVMGetFirstInstruction(*block); at; at = LLVMGetNextInstruction(at))
            VEC_PUSH(locals, at);
    }
    unsigned number = 0;
    for (uint32_t index = 0; locals.at[index] != value; index++)
        number += takes_number(locals.at[index]);
    return number;
}

static char *name_in(LLVMValueRef value, LLVMValueRef function) {
    return *value_name(value) ? g_strconcat("%", value_name(value), NULL)
                              : g_strdup_printf("%%%u", number_of(value, function));
}

char *local_name(LLVMValueRef value) {
    return name_in(value, LLVMIsAArgument(value)
                              ? LLVMGetParamParent(value)
                              : LLVMGetBasicBlockParent(LLVMGetInstructionParent(value)));
}

char *block_name(LLVMBasicBlockRef block) {
    return name_in(LLVMBasicBlockAsValue(block), LLVMGetBasicBlockParent(block));
}
