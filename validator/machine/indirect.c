#include "validator/machine/indirect.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"

bool is_indirect_call(LLVMValueRef instruction) {
    LLVMValueRef called = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    return called && !LLVMIsAConstant(called) && !LLVMIsAInlineAsm(called);
}

static bool add_once(ValueList *list, LLVMValueRef value) {
    VEC_EACH (known, *list)
        if (*known == value)
            return false;
    VEC_PUSH(*list, value);
    return true;
}

// Adds the value and all that it may be taken from. False if that is not known to the end.
static bool find_sources(LLVMValueRef value, ValueList *found) {
    if (!add_once(found, value) || LLVMIsAFunction(value) || LLVMIsUndef(value) ||
        (LLVMIsAConstant(value) && LLVMIsNull(value)))
        return true;
    if (LLVMIsALoadInst(value)) {
        LLVMValueRef table = LLVMGetOperand(value, 0);
        while (LLVMIsAGetElementPtrInst(table) || LLVMIsAAddrSpaceCastInst(table))
            table = LLVMGetOperand(table, 0);
        return is_constant_global(table) && has_local_linkage(table) &&
               !LLVMIsExternallyInitialized(table) &&
               find_sources(LLVMGetInitializer(table), found);
    }
    bool is_known = LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || is_aggregate(value);
    for (int i = LLVMIsASelectInst(value) ? 1 : 0; is_known && i < LLVMGetNumOperands(value); i++)
        is_known = find_sources(LLVMGetOperand(value, i), found);
    return is_known;
}

static bool has_address_taken(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsACallInst(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
            return true;
    }
    return false;
}

// Whether both put the arguments and the result in the same places, in the same form.
static bool passes_alike(LLVMValueRef call, LLVMValueRef function) {
    static const char *const names[] = {"zeroext", "signext", "inreg", "byval", "byref"};
    for (unsigned index = 0; index <= LLVMCountParams(function); index++)
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            if (!LLVMGetCallSiteEnumAttribute(call, index, attribute_kind(names[i])) !=
                !LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(names[i])))
                return false;
    return true;
}

static bool fits(LLVMValueRef call, LLVMValueRef function) {
    return LLVMGlobalGetValueType(function) == LLVMGetCalledFunctionType(call) &&
           LLVMGetFunctionCallConv(function) == LLVMGetInstructionCallConv(call) &&
           passes_alike(call, function);
}

// Puts a test before the call. Returns the block to which it sends that function's address.
static LLVMBasicBlockRef divert(LLVMValueRef call, LLVMValueRef function) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(call), rest = edit_split_block(call, "");
    LLVMBasicBlockRef own =
        LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(call)), rest, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    g_autoptr(EditBuilder) builder = edit_builder_at_end(head);
    LLVMValueRef pointer = LLVMGetCalledValue(call);
    // Machine code is followed into just the functions that are tested for by `eq`.
    if (fits(call, function))
        LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, pointer, function, ""), own,
                        rest);
    else
        LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, pointer, function, ""), rest,
                        own);
    return own;
}

static void add_result(LLVMValueRef phi, LLVMValueRef call) {
    if (phi)
        LLVMAddIncoming(phi, &call, &(LLVMBasicBlockRef){LLVMGetInstructionParent(call)}, 1);
}

void promote_indirect_call(LLVMValueRef call, ValueList *direct) {
    g_auto(ValueList) sources = {0};
    LLVMValueRef pointer = LLVMGetCalledValue(call), after = LLVMGetNextInstruction(call);
    bool is_closed = find_sources(pointer, &sources);
    LLVMModuleRef module = LLVMGetGlobalParent(instruction_function(call));
    for (LLVMValueRef it = LLVMGetFirstFunction(module); it && !is_closed;
         it = LLVMGetNextFunction(it))
        if (has_address_taken(it))
            add_once(&sources, it);
    LLVMBasicBlockRef tail = edit_split_block(after, "");
    g_autoptr(EditBuilder) builder = edit_builder_before(after);
    LLVMValueRef phi = LLVMGetFirstUse(call) ? LLVMBuildPhi(builder, LLVMTypeOf(call), "") : NULL;
    if (phi)
        LLVMReplaceAllUsesWith(call, phi);
    LLVMSetTailCallKind(call, LLVMTailCallKindNone);
    VEC_EACH (function, sources) {
        if (!LLVMIsAFunction(*function) || LLVMTypeOf(*function) != LLVMTypeOf(pointer))
            continue;
        LLVMPositionBuilderAtEnd(builder, divert(call, *function));
        if (!fits(call, *function)) {
            // Only another convention is surely undefined. The call that stays rules out a proof.
            is_closed &= LLVMGetFunctionCallConv(*function) != LLVMGetInstructionCallConv(call);
            LLVMBuildUnreachable(builder);
            continue;
        }
        LLVMValueRef copy = edit_clone_before(call, LLVMBuildBr(builder, tail));
        LLVMSetOperand(copy, LLVMGetNumOperands(copy) - 1, *function);
        add_result(phi, copy);
        VEC_PUSH(*direct, copy);
    }
    if (!is_closed) {
        add_result(phi, call);
        return;
    }
    LLVMBasicBlockRef last = LLVMGetInstructionParent(call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(last));
    LLVMInstructionEraseFromParent(call);
    LLVMPositionBuilderAtEnd(builder, last);
    LLVMBuildUnreachable(builder);
}
