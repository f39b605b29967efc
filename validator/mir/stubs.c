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

static LLVMModuleRef make_stubs(const MirModule *read, LLVMContextRef context, GError **error) {
    g_autofree char *embedded = mir_embedded_ir(read);
    LLVMModuleRef module = module_parse(context, embedded, strlen(embedded), "the MIR's IR", error);
    if (!module)
        return NULL;
    LLVMStripModuleDebugInfo(module);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    VEC_EACH (function, read->functions) {
        if (!*(*function)->name)
            continue;
        LLVMValueRef defined = LLVMGetNamedFunction(module, (*function)->name);
        if (!defined || LLVMIsDeclaration(defined) || header_is_bare((MirHeader){read, *function}))
            add_bare(builder, module, (*function)->name);
        else
            replace_body(builder, defined);
    }
    LLVMDisposeBuilder(builder);
    return module;
}

GString *mir_stubs(const Assembly *mir, GError **error) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = make_stubs(assembly_mir(mir), context, error);
    if (!module)
        return NULL;
    if (!*LLVMGetTarget(module))
        LLVMSetTarget(module, "amdgcn--");
    g_autofree char *text = module_text(module);
    return g_string_new(text);
}

// Drops the functions that `other` lacks and nothing uses, and what llc fills in from its flags.
static void keep_common(LLVMModuleRef module, LLVMModuleRef other) {
    static const char *const keys[] = {"target-cpu", "target-features"};
    for (LLVMValueRef it = LLVMGetFirstFunction(module), next; it; it = next) {
        next = LLVMGetNextFunction(it);
        LLVMValueRef counterpart = LLVMGetNamedFunction(other, value_name(it));
        for (size_t i = 0; counterpart && i < G_N_ELEMENTS(keys); i++)
            if (!LLVMGetStringAttributeAtIndex(counterpart, LLVMAttributeFunctionIndex, keys[i],
                                               strlen(keys[i])))
                LLVMRemoveStringAttributeAtIndex(it, LLVMAttributeFunctionIndex, keys[i],
                                                 strlen(keys[i]));
        if (!counterpart && !LLVMGetFirstUse(it))
            LLVMDeleteFunction(it);
    }
    if (!*LLVMGetTarget(other)) {
        LLVMSetTarget(module, "");
        LLVMSetDataLayout(module, "");
    }
    LLVMSetSourceFileName(module, "", 0);
}

bool mir_stubs_agree(const Assembly *before, const Assembly *after) {
    g_autoptr(LLVMContext) first = LLVMContextCreate(), second = LLVMContextCreate();
    g_autoptr(LLVMModule) ours = make_stubs(assembly_mir(before), first, NULL);
    g_autoptr(LLVMModule) theirs = make_stubs(assembly_mir(after), second, NULL);
    if (!ours || !theirs)
        return false;
    keep_common(theirs, ours);
    keep_common(ours, theirs);
    g_autofree char *our_text = module_text(ours), *their_text = module_text(theirs);
    return g_str_equal(our_text, their_text);
}
