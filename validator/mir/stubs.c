#include "validator/mir/stubs.h"

#include "core/gcn/mir/header.h"
#include "core/gcn/mir/translate.h"
#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"
#include "core/llvm/module.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static bool is_kept(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) || LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return false;
    LLVMValueRef callee = direct_callee(instruction);
    return callee && (!LLVMGetIntrinsicID(callee) ||
                      opcode_name_matches(
                          "llvm.amdgcn.work*.id.? llvm.amdgcn.dispatch.* llvm.amdgcn.queue.ptr "
                          "llvm.amdgcn.implicitarg.ptr",
                          value_name(callee)));
}

static void keep_call(LLVMBuilderRef builder, LLVMValueRef call) {
    LLVMValueRef copy = LLVMInstructionClone(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(copy); i++)
        LLVMSetOperand(copy, i, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(copy, i))));
    LLVMSetTailCall(copy, false);
    LLVMInsertIntoBuilder(builder, copy);
}

// A pixel shader is given only the arguments that it uses.
static void replace_body(LLVMBuilderRef builder, LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function);
    LLVMBasicBlockRef entry = LLVMInsertBasicBlockInContext(
        LLVMGetTypeContext(LLVMTypeOf(function)), LLVMGetFirstBasicBlock(function), "");
    LLVMPositionBuilderAtEnd(builder, entry);
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
        if (LLVMGetFirstUse(it) && !is_kernel(function) &&
            LLVMGetTypeKind(LLVMTypeOf(it)) != LLVMPointerTypeKind)
            LLVMBuildFreeze(builder, it, "");
    VEC_EACH (it, instructions)
        if (is_kept(*it))
            keep_call(builder, *it);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (LLVMGetTypeKind(result) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, LLVMGetPoison(result));
    VEC_EACH (it, instructions)
        if (LLVMGetFirstUse(*it))
            LLVMReplaceAllUsesWith(*it, LLVMGetPoison(LLVMTypeOf(*it)));
    VEC_EACH (it, instructions)
        LLVMInstructionEraseFromParent(*it);
    while (LLVMGetNextBasicBlock(entry))
        LLVMDeleteBasicBlock(LLVMGetNextBasicBlock(entry));
}

static void add_bare(LLVMBuilderRef builder, LLVMModuleRef module, const char *name) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef result = LLVMVectorType(LLVMFloatTypeInContext(context), BARE_RESULTS);
    LLVMValueRef old = LLVMGetNamedFunction(module, name);
    if (old)
        LLVMSetValueName2(old, "", 0);
    LLVMValueRef function = LLVMAddFunction(module, name, LLVMFunctionType(result, NULL, 0, false));
    if (old) {
        LLVMReplaceAllUsesWith(old, function);
        LLVMDeleteFunction(old);
    }
    LLVMSetFunctionCallConv(function, LLVMAMDGPUCSCallConv);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMBuildRet(builder, LLVMGetPoison(result));
}

GString *mir_stubs(const Assembly *mir, GError **error) {
    const MirModule *read = assembly_mir(mir);
    g_autofree char *embedded = mir_embedded_ir(read);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module =
        module_parse(context, embedded, strlen(embedded), "the MIR's IR", error);
    if (!module)
        return NULL;
    if (!*LLVMGetTarget(module))
        LLVMSetTarget(module, "amdgcn--");
    LLVMStripModuleDebugInfo(module);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    VEC_EACH (function, read->functions) {
        LLVMValueRef defined = LLVMGetNamedFunction(module, (*function)->name);
        if (!defined || LLVMIsDeclaration(defined) || header_is_bare((MirHeader){read, *function}))
            add_bare(builder, module, (*function)->name);
        else
            replace_body(builder, defined);
    }
    LLVMDisposeBuilder(builder);
    g_autofree char *text = module_text(module);
    return g_string_new(text);
}
