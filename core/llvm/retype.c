#include "core/llvm/retype.h"

#include "core/llvm/cfg.h"
#include "core/llvm/names.h"

static void copy_attributes(LLVMValueRef from, unsigned index, LLVMValueRef to, unsigned to_index) {
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, to_index, attributes[i]);
}

static void take_name(LLVMValueRef to, LLVMValueRef from) {
    g_autofree char *name = g_strdup(value_name(from));
    LLVMSetValueName2(from, "", 0);
    LLVMSetValueName2(to, name, strlen(name));
}

static LLVMValueRef add_successor(LLVMValueRef old, LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(old), "", type);
    take_name(function, old);
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
    copy_attributes(old, LLVMAttributeFunctionIndex, function, LLVMAttributeFunctionIndex);
    return function;
}

static void copy_metadata(LLVMValueRef from, LLVMValueRef to) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
}

LLVMValueRef function_retype(LLVMValueRef old, LLVMTypeRef result, LLVMTypeRef added,
                             bool drops_unused) {
    g_auto(ValueList) kept = {0};
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, LLVMCountParams(old) + 1);
    g_autofree unsigned *indices = g_new(unsigned, LLVMCountParams(old) + 1);
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        LLVMValueRef parameter = LLVMGetParam(old, i);
        if (drops_unused && !LLVMGetFirstUse(parameter))
            continue;
        types[kept.count] = LLVMTypeOf(parameter);
        indices[kept.count] = i;
        VEC_PUSH(kept, parameter);
    }
    types[kept.count] = added;
    LLVMTypeRef type = LLVMFunctionType(result, types, kept.count + (added != NULL),
                                        LLVMIsFunctionVarArg(LLVMGlobalGetValueType(old)));
    LLVMValueRef function = add_successor(old, type);
    if (result == function_result_type(old))
        copy_attributes(old, LLVMAttributeReturnIndex, function, LLVMAttributeReturnIndex);
    copy_metadata(old, function);
    for (unsigned i = 0; i < kept.count; i++) {
        copy_attributes(old, indices[i] + 1, function, i + 1);
        take_name(LLVMGetParam(function, i), kept.at[i]);
        LLVMReplaceAllUsesWith(kept.at[i], LLVMGetParam(function, i));
    }
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    LLVMDeleteFunction(old);
    return function;
}

void function_drop_body(LLVMValueRef function) {
    LLVMReplaceAllUsesWith(function, add_successor(function, LLVMGlobalGetValueType(function)));
    LLVMDeleteFunction(function);
}
