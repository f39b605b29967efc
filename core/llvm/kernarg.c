#include "core/llvm/kernarg.h"

#include "core/llvm/inspect.h"

#include <string.h>

// AMDGPUUsage, "Code Object V5 Metadata", changed the implicit arguments. Newer is the default.
unsigned code_object_version(LLVMValueRef function) {
    static const char key[] = "amdhsa_code_object_version";
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMMetadataRef flag = LLVMGetModuleFlag(module, key, strlen(key));
    LLVMValueRef value =
        flag ? LLVMGetOperand(LLVMMetadataAsValue(LLVMGetModuleContext(module), flag), 0) : NULL;
    return !strstr(LLVMGetTarget(module), "amdhsa") ? 0
           : value && LLVMIsAConstantInt(value)     ? LLVMConstIntGetZExtValue(value) / 100
                                                    : 5;
}

static uint64_t round_up(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

LLVMTypeRef referenced_type(LLVMValueRef function, unsigned argument) {
    LLVMAttributeRef byref = attribute_at(function, argument + 1, "byref");
    return byref ? LLVMGetTypeAttributeValue(byref) : NULL;
}

static LLVMTypeRef stored_type(LLVMValueRef kernel, unsigned argument) {
    LLVMTypeRef referenced = referenced_type(kernel, argument);
    return referenced ? referenced : LLVMTypeOf(LLVMGetParam(kernel, argument));
}

uint64_t kernarg_alignment(LLVMValueRef kernel, unsigned argument, LLVMTargetDataRef layout) {
    LLVMTypeRef type = stored_type(kernel, argument);
    LLVMAttributeRef align = attribute_at(kernel, argument + 1, "align");
    return align && referenced_type(kernel, argument) ? LLVMGetEnumAttributeValue(align)
           : LLVMTypeIsSized(type)                    ? LLVMABIAlignmentOfType(layout, type)
                                                      : 1;
}

uint64_t kernarg_place(LLVMValueRef kernel, unsigned argument, LLVMTargetDataRef layout,
                       uint64_t *end) {
    LLVMTypeRef type = stored_type(kernel, argument);
    if (!LLVMTypeIsSized(type))
        return 0;
    uint64_t offset = round_up(*end, kernarg_alignment(kernel, argument, layout));
    *end = offset + LLVMABISizeOfType(layout, type);
    return offset;
}

uint64_t kernarg_segment_size(LLVMValueRef kernel, uint64_t end) {
    const char *stated = string_attribute(kernel, "amdgpu-implicitarg-num-bytes");
    uint64_t implicit = string_attribute(kernel, "amdgpu-no-implicitarg-ptr") ? 0
                        : stated                           ? g_ascii_strtoull(stated, NULL, 0)
                        : code_object_version(kernel) >= 5 ? 256
                                                           : 56;
    return round_up(implicit ? round_up(end, 8) + implicit : end, 4);
}
