#include "validator/machine/callees.h"

#include "core/gcn/read/link.h"
#include "core/llvm/edit.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/llvm/unwinding.h"
#include "core/wave/interface.h"
#include "validator/machine/indirect.h"

#include <llvm-c/Target.h>
#include <string.h>

typedef struct {
    WholeSource *source;
    LLVMValueRef pristine; // the function as it was, for calls of itself
    size_t instructions;
    CallFilter *follows; // or NULL for all
    void *context;
} Inliner;

typedef struct Frame {
    LLVMValueRef function;
    const struct Frame *caller;
} Frame;

static const char *setting(LLVMValueRef function, const char *key) {
    const char *value = string_attribute(function, key);
    return !value || (!strcmp(value, "false") && strstr(key, "-fp-")) ? "" : value;
}

// Without a mode of their own, floats have that of the other types.
static const char *denormal_setting(LLVMValueRef function, const char *key) {
    const char *mode = string_attribute(function, key);
    mode = mode ? mode : string_attribute(function, "denormal-fp-math");
    return mode ? mode : "ieee,ieee";
}

static bool has_same_denormals(LLVMValueRef caller, LLVMValueRef callee, const char *key) {
    const char *mode = denormal_setting(callee, key);
    return g_str_equal(mode, "dynamic") || g_str_equal(mode, "dynamic,dynamic") ||
           g_str_equal(mode, denormal_setting(caller, key));
}

// Whether the callee's instructions mean the same under the caller's attributes.
static bool has_same_settings(LLVMValueRef caller, LLVMValueRef callee) {
    static const char *const keys[] = {
        "no-nans-fp-math",         "no-infs-fp-math", "unsafe-fp-math",   "approx-func-fp-math",
        "no-signed-zeros-fp-math", "amdgpu-ieee",     "amdgpu-dx10-clamp"};
    if (!has_same_denormals(caller, callee, "denormal-fp-math") ||
        !has_same_denormals(caller, callee, "denormal-fp-math-f32"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (strcmp(setting(caller, keys[i]), setting(callee, keys[i])) != 0)
            return false;
    static const char *const kinds[] = {"strictfp", "null_pointer_is_valid", "naked"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (!LLVMGetEnumAttributeAtIndex(caller, LLVMAttributeFunctionIndex,
                                         attribute_kind(kinds[i])) !=
            !LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                         attribute_kind(kinds[i])))
            return false;
    return true;
}

// The callee of a caught call must be in that form too, and clauses mean what the personality says.
static bool can_forward_unwinding(LLVMValueRef root, LLVMValueRef call, LLVMValueRef callee) {
    if (LLVMHasPersonalityFn(callee) && LLVMHasPersonalityFn(root) &&
        LLVMGetPersonalityFn(callee) != LLVMGetPersonalityFn(root))
        return false;
    return !is_caught_call(call) || catches_every_call(callee);
}

// The function whose body may stand for this instruction in `root`, or NULL.
static LLVMValueRef inlinable_callee(LLVMValueRef root, LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsACallInst(call) ? direct_callee(call) : NULL;
    return callee && !LLVMIsDeclaration(callee) && !is_kernel(callee) &&
                   !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)) &&
                   LLVMGetInstructionCallConv(call) == LLVMGetFunctionCallConv(callee) &&
                   !LLVMGetNumOperandBundles(call) && can_forward_unwinding(root, call, callee) &&
                   has_same_settings(root, callee)
               ? callee
               : NULL;
}

static uint64_t largest_value(LLVMValueRef call, unsigned index, const char *name) {
    LLVMAttributeRef own = LLVMGetCallSiteEnumAttribute(call, index, attribute_kind(name));
    LLVMAttributeRef callees =
        LLVMGetEnumAttributeAtIndex(direct_callee(call), index, attribute_kind(name));
    return MAX(own ? LLVMGetEnumAttributeValue(own) : 0,
               callees ? LLVMGetEnumAttributeValue(callees) : 0);
}

// `type` is what it is overloaded on, or NULL.
static LLVMValueRef call_intrinsic(LLVMValueRef place, const char *name, LLVMTypeRef type,
                                   LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(instruction_function(place)),
                                    LLVMLookupIntrinsicID(name, strlen(name)), &type, type != NULL);
    g_autoptr(EditBuilder) builder = edit_builder_before(place);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

static void assume_unreached(LLVMValueRef place) {
    LLVMValueRef no = LLVMConstNull(LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(place))));
    call_intrinsic(place, "llvm.assume", NULL, &no, 1);
}

static void assume(LLVMValueRef place, LLVMValueRef value, const char *tag, uint64_t number) {
    g_autoptr(EditBuilder) builder = edit_builder_before(place);
    edit_build_assumption(builder, value, tag, number);
}

// The value as the attributes at that index of the call make it, since llc may rely on them.
static LLVMValueRef keep_promises(Inliner *inliner, LLVMValueRef call, unsigned index,
                                  LLVMValueRef value, LLVMValueRef place) {
    static const char *const assumed[] = {"nonnull", "align", "dereferenceable"};
    static const char *const dropped[] = {"noalias", "nofpclass", "dereferenceable_or_null",
                                          "dead_on_return", "writable"};
    bool *drops = &inliner->source->drops_promises;
    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        *drops |= attribute_at(call, index, dropped[i]) != NULL;
    // Without noundef, breaking one gives poison, which an assumption cannot.
    bool can_assume = attribute_at(call, index, "noundef") &&
                      LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
    for (size_t i = 0; i < G_N_ELEMENTS(assumed); i++) {
        LLVMAttributeRef promise = attribute_at(call, index, assumed[i]);
        if (promise && can_assume)
            assume(place, value, assumed[i], largest_value(call, index, assumed[i]));
        *drops |= promise && !can_assume;
    }
    LLVMAttributeRef ranges[] = {
        LLVMGetCallSiteEnumAttribute(call, index, attribute_kind("range")),
        LLVMGetEnumAttributeAtIndex(direct_callee(call), index, attribute_kind("range"))};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (!ranges[i])
            continue;
        value = call_intrinsic(place, "llvm.expect", LLVMTypeOf(value),
                               (LLVMValueRef[]){value, value}, 2);
        LLVMAddCallSiteAttribute(value, LLVMAttributeReturnIndex, ranges[i]);
    }
    if (attribute_at(call, index, "noundef"))
        assume(place, value, "noundef", 0);
    return value;
}

static LLVMValueRef top_of(LLVMValueRef function) {
    return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
}

static bool has_two_alignments(LLVMValueRef call, unsigned index) {
    return LLVMGetCallSiteEnumAttribute(call, index, attribute_kind("align")) !=
           LLVMGetEnumAttributeAtIndex(direct_callee(call), index, attribute_kind("align"));
}

// It becomes a local of the callee. Without `align`, only a back end may assume an alignment.
static LLVMValueRef copy_by_value(Inliner *inliner, LLVMValueRef call, unsigned argument,
                                  LLVMValueRef body) {
    LLVMTypeRef type = LLVMGetTypeAttributeValue(attribute_at(call, argument + 1, "byval"));
    LLVMAttributeRef align = attribute_at(call, argument + 1, "align");
    g_autoptr(EditBuilder) builder = edit_builder_before(top_of(body));
    LLVMValueRef local = LLVMBuildAlloca(builder, type, "byval");
    if (align)
        LLVMSetAlignment(local, largest_value(call, argument + 1, "align"));
    uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(body)), type);
    inliner->source->drops_promises |=
        largest_value(call, argument + 1, "dereferenceable") > size ||
        largest_value(call, argument + 1, "dereferenceable_or_null") > size;
    unsigned known = align || !inliner->follows ? LLVMGetAlignment(local) : 1;
    // llc places the copy by the call's alignment, and looks for it by the callee's.
    if (!inliner->follows && align && has_two_alignments(call, argument + 1)) {
        inliner->source->drops_promises = true;
        known = 1;
    }
    LLVMBuildMemCpy(builder, local, 1, LLVMGetOperand(call, argument), known,
                    LLVMConstInt(LLVMInt32TypeInContext(LLVMGetTypeContext(type)), size, false));
    return LLVMBuildPointerCast(builder, local, LLVMTypeOf(LLVMGetOperand(call, argument)), "");
}

static void bind_arguments(Inliner *inliner, LLVMValueRef call, LLVMValueRef body) {
    for (unsigned i = 0; i < LLVMCountParams(body); i++)
        LLVMReplaceAllUsesWith(
            LLVMGetParam(body, i),
            attribute_at(call, i + 1, "byval")
                ? copy_by_value(inliner, call, i, body)
                : keep_promises(inliner, call, i + 1, LLVMGetOperand(call, i), call));
}

// Its locals join the caller's frame, and live from `call` to `after`, or to `exception` if any.
static void move_locals(LLVMValueRef body, LLVMValueRef call, LLVMValueRef after,
                        LLVMValueRef exception) {
    g_auto(ValueList) entry = block_instructions(LLVMGetEntryBasicBlock(body));
    VEC_EACH (local, entry) {
        if (!LLVMIsAAllocaInst(*local) || !LLVMIsAConstantInt(LLVMGetOperand(*local, 0)))
            continue;
        bool has_markers = false;
        g_auto(ValueList) users = value_users(*local);
        VEC_EACH (user, users)
            has_markers |= g_str_has_prefix(callee_name(*user), "llvm.lifetime.start");
        edit_move_before(*local, top_of(instruction_function(call)));
        if (!has_markers)
            call_intrinsic(call, "llvm.lifetime.start", LLVMTypeOf(*local), local, 1);
        call_intrinsic(after, "llvm.lifetime.end", LLVMTypeOf(*local), local, 1);
        if (exception)
            call_intrinsic(LLVMGetNextInstruction(exception), "llvm.lifetime.end",
                           LLVMTypeOf(*local), local, 1);
    }
}

// What an instruction promises of its own frame or call does not hold of the caller's.
static void forget_frame(Inliner *inliner, LLVMValueRef instruction) {
    if (LLVMIsACallInst(instruction))
        LLVMSetTailCallKind(instruction, LLVMTailCallKindNone);
    LLVMSetMetadata(instruction, metadata_kind(instruction, "alias.scope"), NULL);
    if (metadata_named(instruction, "noalias")) {
        LLVMSetMetadata(instruction, metadata_kind(instruction, "noalias"), NULL);
        inliner->source->drops_promises = true;
    }
}

static uint64_t largest_group(LLVMValueRef function) {
    const char *comma = strchr(setting(function, "amdgpu-flat-work-group-size"), ',');
    return comma ? g_ascii_strtoull(comma + 1, NULL, 10) : WAVE_GROUP_LIMIT;
}

static bool has_argument_attribute(LLVMValueRef call, LLVMValueRef value, const char *name) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (value == LLVMGetParam(direct_callee(call), i) && attribute_at(call, i + 1, name))
            return true;
    return false;
}

// What the call says of the body is lost with it. That is harmless if it is true, as what LLVM
// infers is, so only a plain breach counts.
static bool plainly_breaks_promise(LLVMValueRef call) {
    bool returns_argument = false, breaks = false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        returns_argument |= attribute_at(call, i + 1, "returned") != NULL;
        breaks |= LLVMIsTailCall(call) && !attribute_at(call, i + 1, "byval") &&
                  LLVMIsAAllocaInst(underlying_object(LLVMGetOperand(call, i)));
    }
    g_auto(ValueList) instructions = function_instructions(direct_callee(call));
    VEC_EACH (it, instructions) {
        LLVMValueRef written =
            LLVMIsAStoreInst(*it) ? underlying_object(LLVMGetOperand(*it, 1)) : NULL;
        breaks |= written && (LLVMIsAArgument(written) || LLVMIsAGlobalVariable(written)) &&
                  !has_argument_attribute(call, written, "byval") &&
                  (!effects_may_write(call) || has_argument_attribute(call, written, "readonly") ||
                   has_argument_attribute(call, written, "readnone"));
        breaks |= returns_argument && LLVMIsAReturnInst(*it) &&
                  !has_argument_attribute(call, LLVMGetOperand(*it, 0), "returned");
    }
    return breaks;
}

// Sends it to the phi for the exception of the inlined call. If that is NULL, the call cannot
// unwind.
static void forward_resume(LLVMValueRef resume, LLVMValueRef exception) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(resume);
    g_autoptr(EditBuilder) builder = edit_builder_before(resume);
    if (exception) {
        LLVMValueRef thrown = LLVMBuildExtractValue(builder, LLVMGetOperand(resume, 0), 0, "");
        LLVMAddIncoming(exception, &thrown, &from, 1);
        LLVMBuildBr(builder, LLVMGetInstructionParent(exception));
    } else {
        LLVMBuildUnreachable(builder);
    }
    LLVMInstructionEraseFromParent(resume);
}

static void expand(Inliner *inliner, LLVMValueRef call, const Frame *caller);

static void inline_call(Inliner *inliner, LLVMValueRef call, const Frame *frame) {
    LLVMValueRef root = inliner->source->function, after = LLVMGetNextInstruction(call);
    LLVMValueRef body = edit_clone_function(
        frame->function == root ? inliner->pristine : frame->function, "", NULL);
    g_auto(ValueList) instructions = function_instructions(body);
    inliner->instructions += instructions.count;
    if (LLVMHasPersonalityFn(body) && !LLVMHasPersonalityFn(root))
        LLVMSetPersonalityFn(root, LLVMGetPersonalityFn(body));
    inliner->source->drops_promises |=
        metadata_named(call, "noalias") || metadata_named(call, "range") ||
        largest_group(frame->function) < largest_group(root) || plainly_breaks_promise(call);
    bool may_return = !attribute_at(call, LLVMAttributeFunctionIndex, "noreturn");
    LLVMAttributeRef nounwind = attribute_at(call, LLVMAttributeFunctionIndex, "nounwind");
    LLVMValueRef exception = is_caught_call(call) ? caught_exception(call) : NULL;
    LLVMBasicBlockRef head = LLVMGetInstructionParent(call), tail = edit_split_block(after, "");
    bind_arguments(inliner, call, body);
    LLVMValueRef result = NULL;
    if (LLVMGetFirstUse(call) || attribute_at(call, LLVMAttributeReturnIndex, "noundef") ||
        attribute_at(call, LLVMAttributeReturnIndex, "dereferenceable") ||
        attribute_at(call, LLVMAttributeReturnIndex, "dereferenceable_or_null")) {
        g_autoptr(EditBuilder) builder = edit_builder_before(after);
        result = LLVMBuildPhi(builder, LLVMTypeOf(call), "");
        if (LLVMCanValueUseFastMathFlags(call))
            LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(call));
        LLVMReplaceAllUsesWith(
            call, keep_promises(inliner, call, LLVMAttributeReturnIndex, result, after));
    }
    move_locals(body, call, after, exception);
    if (exception)
        edit_replace(after, LLVMConstNull(LLVMTypeOf(after)));
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(body);
    g_auto(BlockList) blocks = function_blocks(body);
    for (uint32_t i = blocks.count; i--;)
        LLVMMoveBasicBlockAfter(blocks.at[i], head);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(head), 0, entry);
    LLVMInstructionEraseFromParent(call);
    LLVMDeleteFunction(body);

    g_auto(ValueList) calls = {0};
    VEC_EACH (instruction, instructions) {
        forget_frame(inliner, *instruction);
        if (LLVMIsAResumeInst(*instruction) && (exception || nounwind)) {
            forward_resume(*instruction, nounwind ? NULL : exception);
            continue;
        }
        if (LLVMIsACallInst(*instruction) && !g_str_equal(callee_name(*instruction), UNWOUND_NAME))
            VEC_PUSH(calls, *instruction);
        if (LLVMIsACallInst(*instruction) && nounwind && !is_caught_call(*instruction) &&
            !call_has_attribute(*instruction, "nounwind"))
            LLVMAddCallSiteAttribute(*instruction, LLVMAttributeFunctionIndex, nounwind);
        if (!LLVMIsAReturnInst(*instruction))
            continue;
        LLVMBasicBlockRef from = LLVMGetInstructionParent(*instruction);
        if (result)
            LLVMAddIncoming(result, &(LLVMValueRef){LLVMGetOperand(*instruction, 0)}, &from, 1);
        g_autoptr(EditBuilder) builder = edit_builder_before(*instruction);
        LLVMValueRef jump = LLVMBuildBr(builder, tail);
        if (!may_return)
            assume_unreached(jump);
        LLVMInstructionEraseFromParent(*instruction);
    }
    VEC_EACH (inner, calls)
        expand(inliner, *inner, frame);
}

static void expand(Inliner *inliner, LLVMValueRef call, const Frame *caller) {
    if (is_indirect_call(call) && !inliner->follows) {
        g_auto(ValueList) direct = {0};
        promote_indirect_call(call, &direct);
        VEC_EACH (each, direct)
            expand(inliner, *each, caller);
        return;
    }
    Frame frame = {inlinable_callee(inliner->source->function, call), caller};
    unsigned depth = 0, repeats = 0;
    for (; caller; caller = caller->caller, depth++)
        repeats += caller->function == frame.function;
    if (!frame.function || (inliner->follows && !inliner->follows(inliner->context, call)) ||
        depth >= DEEPEST_STACK || inliner->instructions > MOST_LINKED)
        return;
    if (repeats < RECURSION_DEPTH) {
        inline_call(inliner, call, &frame);
        return;
    }
    assume_unreached(call);
    edit_replace(call, NULL);
    inliner->source->cuts_recursion = true;
}

static ValueList inlinable_calls(LLVMValueRef function) {
    ValueList calls = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
            if (inlinable_callee(function, at) || is_indirect_call(at))
                VEC_PUSH(calls, at);
    return calls;
}

WholeSource whole_source(LLVMValueRef function) {
    return whole_source_where(function, NULL, NULL);
}

WholeSource whole_source_where(LLVMValueRef function, CallFilter *follows, void *context) {
    WholeSource source = {.function = function};
    g_auto(ValueList) found = function ? inlinable_calls(function) : (ValueList){0};
    if (!found.count || !*value_name(function))
        return source;
    source.copy = LLVMCloneModule(LLVMGetGlobalParent(function));
    source.function = LLVMGetNamedFunction(source.copy, value_name(function));
    Inliner inliner = {&source, edit_clone_function(source.function, "", NULL), .follows = follows,
                       .context = context};
    g_auto(ValueList) calls = inlinable_calls(source.function);
    VEC_EACH (call, calls)
        expand(&inliner, *call, &(Frame){source.function, NULL});
    LLVMDeleteFunction(inliner.pristine);
    edit_remove_unreachable_blocks(source.function);
    edit_remove_trivial_phis(source.function);
    return source;
}

void whole_source_add_caveats(const WholeSource *source, WaveProgram *program) {
    if (source->drops_promises)
        VEC_PUSH(program->caveats,
                 (WaveCaveat){CAVEAT_PROMISE, NO_WITNESS,
                              "a callee makes promises, such as noalias, that are not modelled",
                              0});
    if (source->cuts_recursion)
        VEC_PUSH(program->caveats,
                 (WaveCaveat){CAVEAT_MODULE, NO_PROOF, "deep recursion is not followed", 0});
}

void whole_source_clear(WholeSource *source) {
    g_clear_pointer(&source->copy, LLVMDisposeModule);
}
