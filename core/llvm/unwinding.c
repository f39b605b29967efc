#include "core/llvm/unwinding.h"

#include "core/llvm/edit.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"

typedef struct {
    LLVMValueRef function;
    LLVMContextRef context;
    LLVMTypeRef bit, pointer, exception;
} Rewriter;

bool has_landing_pad(LLVMValueRef function) {
    if (!LLVMHasPersonalityFn(function))
        return false;
    g_auto(BlockList) blocks = function_blocks(function);
    VEC_EACH (block, blocks)
        if (LLVMIsALandingPadInst(block_first_non_phi(*block)))
            return true;
    return false;
}

bool is_caught_call(LLVMValueRef call) {
    LLVMValueRef next = LLVMGetNextInstruction(call);
    return next && g_str_equal(callee_name(next), UNWOUND_NAME);
}

LLVMValueRef caught_exception(LLVMValueRef call) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call));
    return LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0));
}

static bool is_nounwind(LLVMValueRef function) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind("nounwind"));
}

static bool callee_may_unwind(LLVMValueRef call) {
    if (!LLVMIsACallInst(call) && !LLVMIsAInvokeInst(call))
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee))
        return LLVMGetInlineAsmCanUnwind(callee);
    return !LLVMIsAFunction(callee) || !is_nounwind(callee);
}

static bool says_nounwind(LLVMValueRef call) {
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                        attribute_kind("nounwind"));
}

static bool is_helper(LLVMValueRef call) {
    return g_str_equal(callee_name(call), UNWOUND_NAME) ||
           g_str_equal(callee_name(call), DISPATCH_NAME);
}

bool catches_every_call(LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions)
        if (callee_may_unwind(*it) && !says_nounwind(*it) && !is_helper(*it) &&
            !is_caught_call(*it))
            return false;
    return true;
}

static bool is_pointer_and_selector(LLVMTypeRef type) {
    LLVMContextRef context = LLVMGetTypeContext(type);
    LLVMTypeRef fields[] = {LLVMPointerTypeInContext(context, 0), LLVMInt32TypeInContext(context)};
    return type == LLVMStructTypeInContext(context, fields, 2, false);
}

static bool can_rewrite_instruction(LLVMValueRef it) {
    if (LLVMIsALandingPadInst(it))
        return is_pointer_and_selector(LLVMTypeOf(it));
    if (LLVMIsAInvokeInst(it))
        return !LLVMGetNumOperandBundles(it) && !g_str_has_prefix(callee_name(it), "llvm.") &&
               LLVMIsALandingPadInst(block_first_non_phi(LLVMGetUnwindDest(it)));
    return !LLVMIsACallInst(it) ||
           (LLVMGetTailCallKind(it) != LLVMTailCallKindMustTail && !is_helper(it));
}

static bool can_rewrite(LLVMValueRef function) {
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (it, instructions)
        if (!can_rewrite_instruction(*it))
            return false;
    return true;
}

static LLVMValueRef call_helper(const Rewriter *own, EditBuilder *builder, const char *name,
                                LLVMTypeRef second, const ValueList *arguments) {
    LLVMModuleRef module = LLVMGetGlobalParent(own->function);
    LLVMTypeRef result =
        LLVMStructTypeInContext(own->context, (LLVMTypeRef[]){own->bit, second}, 2, false);
    LLVMTypeRef type = LLVMFunctionType(result, NULL, 0, true);
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);
    callee = callee ? callee : LLVMAddFunction(module, name, type);
    return LLVMBuildCall2(builder, type, callee, arguments->at, arguments->count, "unwinding");
}

static LLVMValueRef pack(const Rewriter *own, EditBuilder *builder, LLVMValueRef exception,
                         LLVMValueRef selector) {
    LLVMValueRef pair =
        LLVMBuildInsertValue(builder, LLVMGetPoison(own->exception), exception, 0, "thrown");
    return selector ? LLVMBuildInsertValue(builder, pair, selector, 1, "thrown") : pair;
}

// Ends the builder's block with the branch that follows a call. Returns the exception, and leaves
// the builder at the end of `unwinds`, which is empty.
static LLVMValueRef branch_on_unwinding(const Rewriter *own, EditBuilder *builder,
                                        LLVMBasicBlockRef unwinds, LLVMBasicBlockRef returns) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(builder);
    LLVMValueRef answer = call_helper(own, builder, UNWOUND_NAME, own->pointer, &(ValueList){0});
    LLVMValueRef thrown = LLVMBuildExtractValue(builder, answer, 1, "thrown");
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, answer, 0, "unwinds"), unwinds,
                    returns);
    LLVMPositionBuilderAtEnd(builder, unwinds);
    LLVMValueRef exception = LLVMBuildPhi(builder, own->pointer, "exception");
    LLVMAddIncoming(exception, &thrown, &from, 1);
    return exception;
}

// What the call site promises becomes control flow too, since the other side may have an invoke.
static void rewrite_call(const Rewriter *own, LLVMValueRef call) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(call);
    LLVMBasicBlockRef returns = edit_split_block(LLVMGetNextInstruction(call), "returns");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(from));
    g_autoptr(EditBuilder) builder = edit_builder_at_end(from);
    LLVMValueRef exception = branch_on_unwinding(
        own, builder, LLVMInsertBasicBlockInContext(own->context, returns, "unwinds"), returns);
    if (says_nounwind(call))
        LLVMBuildUnreachable(builder);
    else
        LLVMBuildResume(builder, pack(own, builder, exception, NULL));
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("nounwind"));
}

static void copy_attributes(LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index) {
    unsigned count = LLVMGetCallSiteAttributeCount(from, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
    LLVMGetCallSiteAttributes(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddCallSiteAttribute(to, index, attributes[i]);
}

static LLVMValueRef call_like(EditBuilder *builder, LLVMValueRef invoke) {
    g_auto(ValueList) arguments = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(invoke); i++)
        VEC_PUSH(arguments, LLVMGetOperand(invoke, i));
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGetCalledFunctionType(invoke), LLVMGetCalledValue(invoke),
                       arguments.at, arguments.count, "");
    LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(invoke));
    copy_attributes(invoke, call, LLVMAttributeFunctionIndex);
    for (unsigned i = 0; i <= arguments.count; i++)
        copy_attributes(invoke, call, i);
    Attachments attachments = attachments_of(invoke);
    VEC_EACH (it, attachments)
        LLVMSetMetadata(call, it->kind, it->node);
    VEC_FREE(attachments);
    return call;
}

static bool takes_every_exception(LLVMValueRef pad) {
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++)
        if (LLVMIsAConstantPointerNull(LLVMGetClause(pad, i)))
            return true;
    return LLVMIsCleanup(pad);
}

// LangRef, "landingpad": an exception that no clause takes goes on to the caller, unless the pad
// is a cleanup. `value` is the phi that stands for the landingpad.
static void dispatch(const Rewriter *own, EditBuilder *builder, LLVMValueRef exception,
                     LLVMValueRef pad, LLVMValueRef value) {
    g_auto(ValueList) arguments = {0};
    VEC_PUSH(arguments, exception);
    VEC_PUSH(arguments, LLVMConstInt(own->bit, LLVMIsCleanup(pad), false));
    for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++)
        VEC_PUSH(arguments, LLVMGetClause(pad, i));
    LLVMValueRef answer = call_helper(own, builder, DISPATCH_NAME,
                                      LLVMStructGetTypeAtIndex(own->exception, 1), &arguments);
    LLVMValueRef pair =
        pack(own, builder, exception, LLVMBuildExtractValue(builder, answer, 1, "selector"));
    LLVMBasicBlockRef from = LLVMGetInsertBlock(builder), to = LLVMGetInstructionParent(pad);
    LLVMAddIncoming(value, &pair, &from, 1);
    if (takes_every_exception(pad)) {
        LLVMBuildBr(builder, to);
        return;
    }
    LLVMBasicBlockRef passes = LLVMInsertBasicBlockInContext(own->context, to, "uncaught");
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, answer, 0, "enters"), to, passes);
    LLVMPositionBuilderAtEnd(builder, passes);
    LLVMBuildResume(builder, pair);
}

// Its unwind edge has a block of its own.
static void rewrite_invoke(const Rewriter *own, LLVMValueRef invoke, LLVMValueRef pad,
                           LLVMValueRef value) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(invoke), unwinds = LLVMGetUnwindDest(invoke);
    LLVMBasicBlockRef returns = LLVMGetNormalDest(invoke);
    g_autoptr(EditBuilder) builder = edit_builder_at_end(from);
    edit_supersede(invoke, call_like(builder, invoke));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(unwinds));
    dispatch(own, builder, branch_on_unwinding(own, builder, unwinds, returns), pad, value);
}

static void rewrite_landing_pad(const Rewriter *own, LLVMValueRef pad) {
    g_auto(BlockList) sources = block_predecessors(LLVMGetInstructionParent(pad));
    VEC_EACH (from, sources)
        edit_split_edge(*from, 1, "unwinds");
    g_autoptr(EditBuilder) builder = edit_builder_before(pad);
    LLVMValueRef value = LLVMBuildPhi(builder, own->exception, "");
    VEC_EACH (from, sources)
        rewrite_invoke(own, LLVMGetBasicBlockTerminator(*from), pad, value);
    edit_supersede(pad, value);
}

// `unwinders` has the names of the callees that some call lets unwind.
static void rewrite_function(LLVMValueRef function, GHashTable *unwinders) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    Rewriter own = {function, context, LLVMInt1TypeInContext(context),
                    LLVMPointerTypeInContext(context, 0), NULL};
    own.exception = LLVMStructTypeInContext(
        context, (LLVMTypeRef[]){own.pointer, LLVMInt32TypeInContext(context)}, 2, false);
    g_auto(ValueList) instructions = function_instructions(function);
    g_auto(ValueList) calls = {0}, pads = {0};
    VEC_EACH (it, instructions) {
        if (LLVMIsALandingPadInst(*it))
            VEC_PUSH(pads, *it);
        else if (LLVMIsACallInst(*it) && callee_may_unwind(*it) &&
                 g_hash_table_contains(unwinders, callee_name(*it)))
            VEC_PUSH(calls, *it);
    }
    VEC_EACH (call, calls)
        rewrite_call(&own, *call);
    VEC_EACH (pad, pads)
        rewrite_landing_pad(&own, *pad);
}

void make_unwinding_explicit(const LLVMValueRef *functions, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (!can_rewrite(functions[i]))
            return;
    g_autoptr(GHashTable) unwinders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_auto(ValueList) reached = {0};
    for (unsigned i = 0; i < count; i++)
        if (g_hash_table_add(seen, functions[i]))
            VEC_PUSH(reached, functions[i]);
    for (uint32_t i = 0; i < reached.count; i++) {
        g_auto(ValueList) instructions = function_instructions(reached.at[i]);
        VEC_EACH (it, instructions) {
            bool is_call = LLVMIsACallInst(*it) || LLVMIsAInvokeInst(*it);
            LLVMValueRef callee = is_call ? direct_callee(*it) : NULL;
            if (callee && !LLVMIsDeclaration(callee) && g_hash_table_add(seen, callee))
                VEC_PUSH(reached, callee);
            if (callee_may_unwind(*it) && !says_nounwind(*it))
                g_hash_table_add(unwinders, (char *)callee_name(*it));
        }
    }
    VEC_EACH (function, reached)
        if (can_rewrite(*function))
            rewrite_function(*function, unwinders);
}
