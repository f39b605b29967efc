// What an instruction or a constant says, with the gaps of the C API and its versions filled in.
#include "core/llvm/inspect.h"

#include "core/llvm/kinds.h"
#include "core/llvm/module.h"

#include <string.h>

LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMGetConstOpcode(value);
}

// Flags come right after the opcode, so before an expression's first parenthesis.
static bool prints_flag(LLVMValueRef value, const char *flag) {
    g_autofree char *text = value_text(value);
    return g_strstr_len(text, (gssize)strcspn(text, "("), flag) != NULL;
}

bool has_inrange(LLVMValueRef expression) {
    if (LLVMGetConstOpcode(expression) != LLVMGetElementPtr)
        return false;
    g_autofree char *text = value_text(expression);
    return strstr(text, " inrange(");
}

static unsigned wrap_flags(LLVMValueRef value) {
    if (!LLVMIsAInstruction(value))
        return (prints_flag(value, " nuw ") ? FLAG_NUW : 0) |
               (prints_flag(value, " nsw ") ? FLAG_NSW : 0);
    return (LLVMGetNUW(value) ? FLAG_NUW : 0) | (LLVMGetNSW(value) ? FLAG_NSW : 0);
}

static unsigned address_flags(LLVMValueRef value) {
    LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(value);
    return (flags & LLVMGEPFlagInBounds ? FLAG_INBOUNDS : 0) |
           (flags & LLVMGEPFlagNUSW ? FLAG_NSW : 0) | (flags & LLVMGEPFlagNUW ? FLAG_NUW : 0);
}

static bool is_same_sign(LLVMValueRef compare) {
#if LLVM_VERSION_MAJOR >= 21
    return LLVMGetICmpSameSign(compare);
#else
    return LLVM_VERSION_MAJOR == 20 && prints_flag(compare, "icmp samesign ");
#endif
}

unsigned flags_of(LLVMValueRef value, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return wrap_flags(value);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return LLVMGetExact(value) ? FLAG_EXACT : 0;
    case LLVMOr:
        return LLVMGetIsDisjoint(value) ? FLAG_DISJOINT : 0;
    case LLVMZExt:
    case LLVMUIToFP:
        return LLVMGetNNeg(value) ? FLAG_NNEG : 0;
    case LLVMICmp:
        return is_same_sign(value) ? FLAG_SAMESIGN : 0;
    case LLVMGetElementPtr:
        return address_flags(value);
    default:
        return LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value)
                   ? LLVMGetFastMathFlags(value)
                   : 0;
    }
}

Bits parse_bits(const char *text, const char **end) {
    bool negative = *text == '-';
    Bits bits = 0;
    for (text += negative; g_ascii_isdigit(*text); text++)
        bits = 10 * bits + (unsigned)(*text - '0');
    if (end)
        *end = text;
    return negative ? -bits : bits;
}

Bits constant_bits(LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMIntegerTypeKind) {
        unsigned width = kind == LLVMDoubleTypeKind ? 64 : kind == LLVMFloatTypeKind ? 32 : 16;
        LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(type), width);
        return LLVMConstIntGetZExtValue(LLVMConstBitCast(constant, integer));
    }
    if (LLVMGetIntTypeWidth(type) <= 64)
        return LLVMConstIntGetZExtValue(constant);
    g_autofree char *text = value_text(constant);
    return parse_bits(strchr(text, ' ') + 1, NULL) & bits_ones(LLVMGetIntTypeWidth(type));
}

char *type_text(LLVMTypeRef type) {
    char *printed = LLVMPrintTypeToString(type), *text = g_strdup(printed);
    LLVMDisposeMessage(printed);
    return text;
}

unsigned sync_scope_of(LLVMValueRef instruction) {
#if LLVM_VERSION_MAJOR >= 20
    return LLVMIsAtomic(instruction) ? LLVMGetAtomicSyncScopeID(instruction) : 0;
#else
    g_autofree char *text = value_text(instruction);
    char *scope = strstr(text, " syncscope(");
    if (!scope)
        return 0;
    scope[strcspn(scope, ")")] = '\0';
    return g_quark_from_string(scope);
#endif
}

LLVMValueRef underlying_object(LLVMValueRef pointer) {
    while ((LLVMIsAInstruction(pointer) || LLVMIsAConstantExpr(pointer)) &&
           (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

LLVMValueRef direct_callee(LLVMValueRef call) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    return callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(call) ? callee
                                                                                       : NULL;
}

LLVMValueRef node_operand(LLVMValueRef node, unsigned index) {
    if (!node || !LLVMIsAMDNode(node) || index >= LLVMGetMDNodeNumOperands(node))
        return NULL;
    return LLVMGetOperand(node, index);
}

uint64_t node_number(LLVMValueRef node, unsigned index) {
    LLVMValueRef number = node_operand(node, index);
    return number && LLVMIsAConstantInt(number) ? (uint64_t)constant_bits(number) : 0;
}

bool node_is_string(LLVMValueRef node, const char *text) {
    unsigned length = 0;
    const char *string = node ? LLVMGetMDString(node, &length) : NULL;
    return string && length == strlen(text) && memcmp(string, text, length) == 0;
}

LLVMValueRef metadata_named(LLVMValueRef instruction, const char *kind) {
    if (!LLVMHasMetadata(instruction))
        return NULL;
    return LLVMGetMetadata(instruction, metadata_kind(instruction, kind));
}

const char *string_attribute(LLVMValueRef function, const char *key) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return length ? value : "";
}

bool node_is_distinct(LLVMValueRef node) {
    unsigned count = LLVMGetMDNodeNumOperands(node);
    g_autofree LLVMMetadataRef *parts = g_new0(LLVMMetadataRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMGetOperand(node, i) ? LLVMValueAsMetadata(LLVMGetOperand(node, i)) : NULL;
    return LLVMMDNodeInContext2(LLVMGetTypeContext(LLVMTypeOf(node)), parts, count) !=
           LLVMValueAsMetadata(node);
}

Attachments attachments_of(LLVMValueRef holder) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(holder));
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMIsAInstruction(holder) ? LLVMInstructionGetAllMetadataOtherThanDebugLoc(holder, &count)
                                   : LLVMGlobalCopyAllMetadata(holder, &count);
    Attachments all = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        // Kind 0 is debug information, which is most of all metadata and never counts.
        if (LLVMValueMetadataEntriesGetKind(entries, i))
            VEC_PUSH(all, {LLVMValueMetadataEntriesGetKind(entries, i),
                           LLVMMetadataAsValue(context, node)});
    }
    LLVMDisposeValueMetadataEntries(entries);
    return all;
}

LLVMValueRef function_metadata_named(LLVMValueRef function, const char *kind) {
    unsigned wanted = metadata_kind(function, kind);
    Attachments all = attachments_of(function);
    LLVMValueRef node = NULL;
    VEC_EACH (attachment, all)
        node = attachment->kind == wanted ? attachment->node : node;
    VEC_FREE(all);
    return node;
}

LLVMAttributeRef attribute_at(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    if (LLVMIsAFunction(holder))
        return LLVMGetEnumAttributeAtIndex(holder, index, attribute_kind(name));
    LLVMAttributeRef own = LLVMGetCallSiteEnumAttribute(holder, index, attribute_kind(name));
    return own || !direct_callee(holder) ? own : attribute_at(direct_callee(holder), index, name);
}

bool bundle_has_tag(LLVMOperandBundleRef bundle, const char *wanted) {
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    return length == strlen(wanted) && memcmp(tag, wanted, length) == 0;
}

bool function_is_only_called(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (!call || LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) != use ||
            LLVMGetInstructionCallConv(call) != LLVMGetFunctionCallConv(function))
            return false;
    }
    return has_local_linkage(function) && !is_kernel(function);
}

bool asks_for_progress(LLVMValueRef terminator) {
    LLVMValueRef loop = metadata_named(terminator, "llvm.loop");
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++)
        if (node_is_string(node_operand(node_operand(loop, i), 0), "llvm.loop.mustprogress"))
            return true;
    return false;
}
