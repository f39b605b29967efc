// Whether two functions are the same but for the names of their values. A "no" is always safe.
#include "core/lower/ir/same.h"

#include "core/llvm/cfg.h"
#include "core/llvm/inspect.h"
#include "core/llvm/target.h"
#include "core/support/word_map.h"

#include <glib.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef struct {
    WordMap mates;         // of values and nodes that are taken to be the same
    WordMap taken;         // the other way round, for nodes whose identity matters
    bool skips_attributes; // of the functions that are mentioned
    bool trusts_names;     // globals of one name are the same
} Matcher;

static bool same_value(Matcher *matcher, LLVMValueRef a, LLVMValueRef b);

// Whether nothing had been matched with it yet.
static bool take(Matcher *matcher, LLVMValueRef b) {
    bool is_free = !pointer_map_get(&matcher->taken, b);
    pointer_map_set(&matcher->taken, b, b);
    return is_free;
}

// A second module in one context gets its own copies of the named structs.
bool same_type(LLVMTypeRef a, LLVMTypeRef b) {
    if (a == b)
        return true;
    LLVMTypeKind kind = LLVMGetTypeKind(a);
    unsigned count = LLVMGetNumContainedTypes(a);
    if (kind != LLVMGetTypeKind(b) || count != LLVMGetNumContainedTypes(b))
        return false;
    bool same_frame =
        (kind == LLVMStructTypeKind && LLVMIsPackedStruct(a) == LLVMIsPackedStruct(b) &&
         LLVMIsOpaqueStruct(a) == LLVMIsOpaqueStruct(b)) ||
        (kind == LLVMArrayTypeKind && LLVMGetArrayLength2(a) == LLVMGetArrayLength2(b)) ||
        (kind == LLVMFunctionTypeKind && LLVMIsFunctionVarArg(a) == LLVMIsFunctionVarArg(b));
    g_autofree LLVMTypeRef *parts = g_new(LLVMTypeRef, 2 * (size_t)count + 1);
    LLVMGetSubtypes(a, parts);
    LLVMGetSubtypes(b, parts + count);
    for (unsigned i = 0; i < count && same_frame; i++)
        same_frame = same_type(parts[i], parts[count + i]);
    return same_frame;
}

bool same_layout(LLVMValueRef a, LLVMValueRef b) {
    const char *x = LLVMGetDataLayoutStr(LLVMGetGlobalParent(a));
    const char *y = LLVMGetDataLayoutStr(LLVMGetGlobalParent(b));
    if (strcmp(x, y) == 0)
        return true;
    // opt writes out the layout that a triple implies.
    g_autofree char *implied = target_data_layout(LLVMGetTarget(LLVMGetGlobalParent(*x ? b : a)));
    return (!*x || !*y) && implied && strcmp(implied, *x ? x : y) == 0;
}

bool same_attribute(LLVMAttributeRef a, LLVMAttributeRef b) {
    return a == b || (LLVMIsTypeAttribute(a) && LLVMIsTypeAttribute(b) &&
                      LLVMGetEnumAttributeKind(a) == LLVMGetEnumAttributeKind(b) &&
                      same_type(LLVMGetTypeAttributeValue(a), LLVMGetTypeAttributeValue(b)));
}

static bool same_attributes_at(LLVMValueRef a, LLVMValueRef b, LLVMAttributeIndex index) {
    bool is_function = LLVMIsAFunction(a);
    unsigned (*count_of)(LLVMValueRef, LLVMAttributeIndex) =
        is_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount;
    unsigned count = count_of(a, index);
    if (count != count_of(b, index) || !count)
        return count == count_of(b, index);
    g_autofree LLVMAttributeRef *lists = g_new(LLVMAttributeRef, 2 * (size_t)count);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(a, index, lists);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(b, index, lists + count);
    for (unsigned i = 0; i < count; i++)
        if (!same_attribute(lists[i], lists[count + i]))
            return false;
    return true;
}

bool same_attributes(LLVMValueRef a, LLVMValueRef b) {
    unsigned count = LLVMIsAFunction(a) ? LLVMCountParams(a) : LLVMGetNumArgOperands(a);
    for (unsigned index = 0; index <= count; index++)
        if (!same_attributes_at(a, b, index))
            return false;
    return same_attributes_at(a, b, LLVMAttributeFunctionIndex);
}

static bool same_operands(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    int count = LLVMGetNumOperands(a);
    if (count != LLVMGetNumOperands(b))
        return false;
    for (int i = 0; i < count; i++)
        if (!same_value(matcher, LLVMGetOperand(a, i), LLVMGetOperand(b, i)))
            return false;
    return true;
}

static bool same_definition(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    if (LLVMGetValueKind(a) != LLVMGetValueKind(b) || LLVMTypeOf(a) != LLVMTypeOf(b) ||
        !same_type(LLVMGlobalGetValueType(a), LLVMGlobalGetValueType(b)) ||
        LLVMGetLinkage(a) != LLVMGetLinkage(b) || LLVMIsDeclaration(a) != LLVMIsDeclaration(b))
        return false;
    pointer_map_set(&matcher->mates, a, b);
    if (LLVMIsAFunction(a))
        return LLVMGetFunctionCallConv(a) == LLVMGetFunctionCallConv(b) &&
               (matcher->skips_attributes || same_attributes(a, b));
    if (LLVMIsAGlobalVariable(a) &&
        (LLVMIsGlobalConstant(a) != LLVMIsGlobalConstant(b) ||
         LLVMGetThreadLocalMode(a) != LLVMGetThreadLocalMode(b) ||
         LLVMIsExternallyInitialized(a) != LLVMIsExternallyInitialized(b)))
        return false;
    return same_operands(matcher, a, b);
}

static bool same_node(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    if (!LLVMIsAMDNode(a) || !LLVMIsAMDNode(b) || LLVMIsAValueAsMetadata(a) ||
        LLVMIsAValueAsMetadata(b))
        return a == b;
    if (!take(matcher, b))
        return false;
    pointer_map_set(&matcher->mates, a, b);
    // Every kind of node but a tuple is debug information.
    LLVMMetadataKind kind = LLVMGetMetadataKind(LLVMValueAsMetadata(a));
    if (kind != LLVMGetMetadataKind(LLVMValueAsMetadata(b)))
        return false;
    return kind != LLVMMDTupleMetadataKind || same_operands(matcher, a, b);
}

static bool same_expression(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    LLVMOpcode opcode = opcode_of(a);
    if (opcode != opcode_of(b) || flags_of(a, opcode) != flags_of(b, opcode))
        return false;
    if (opcode == LLVMGetElementPtr &&
        !same_type(LLVMGetGEPSourceElementType(a), LLVMGetGEPSourceElementType(b)))
        return false;
    return same_operands(matcher, a, b);
}

static bool same_value(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    if (!a || !b)
        return a == b;
    LLVMValueRef mate = pointer_map_get(&matcher->mates, a);
    LLVMValueKind kind = LLVMGetValueKind(a);
    if (mate || kind != LLVMGetValueKind(b))
        return mate == b;
    if (kind == LLVMMetadataAsValueValueKind)
        return same_node(matcher, a, b);
    if (a == b || !LLVMIsAConstant(a) || !same_type(LLVMTypeOf(a), LLVMTypeOf(b)))
        return a == b;
    if (LLVMIsAGlobalValue(a) && matcher->trusts_names && *value_name(a))
        return strcmp(value_name(a), value_name(b)) == 0;
    if (LLVMIsAGlobalValue(a))
        return strcmp(value_name(a), value_name(b)) == 0 && take(matcher, b) &&
               (*value_name(a) || (LLVMIsAGlobalVariable(a) && LLVMIsGlobalConstant(a))) &&
               (!LLVMIsAGlobalVariable(a) || LLVMGetAlignment(a) == LLVMGetAlignment(b)) &&
               same_definition(matcher, a, b);
    if (kind == LLVMConstantExprValueKind)
        return !has_inrange(a) && !has_inrange(b) && same_expression(matcher, a, b);
    if (kind == LLVMConstantStructValueKind || kind == LLVMConstantArrayValueKind ||
        kind == LLVMConstantVectorValueKind)
        return same_operands(matcher, a, b);
    return kind == LLVMConstantAggregateZeroValueKind || LLVMIsUndef(a);
}

static bool same_metadata(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    if (!LLVMIsAFunction(a) && !LLVMHasMetadata(a) && !LLVMHasMetadata(b))
        return true;
    Attachments x = attachments_of(a), y = attachments_of(b);
    bool same = x.count == y.count;
    for (uint32_t i = 0; i < x.count && same; i++)
        same = x.at[i].kind == y.at[i].kind && same_value(matcher, x.at[i].node, y.at[i].node);
    VEC_FREE(x);
    VEC_FREE(y);
    return same;
}

#define SAME(property) (property(a) == property(b))

static bool same_bundles(LLVMValueRef a, LLVMValueRef b) {
    bool same = SAME(LLVMGetNumOperandBundles);
    for (unsigned i = 0; same && i < LLVMGetNumOperandBundles(a); i++) {
        LLVMOperandBundleRef x = LLVMGetOperandBundleAtIndex(a, i),
                             y = LLVMGetOperandBundleAtIndex(b, i);
        size_t length, other_length;
        const char *tag = LLVMGetOperandBundleTag(x, &length);
        const char *other_tag = LLVMGetOperandBundleTag(y, &other_length);
        same = length == other_length && memcmp(tag, other_tag, length) == 0 &&
               LLVMGetNumOperandBundleArgs(x) == LLVMGetNumOperandBundleArgs(y);
        LLVMDisposeOperandBundle(x);
        LLVMDisposeOperandBundle(y);
    }
    return same;
}

static bool same_lists(Matcher *matcher, LLVMValueRef a, LLVMValueRef b, LLVMOpcode opcode) {
    bool same = true;
    if (opcode == LLVMPHI)
        for (unsigned i = 0; same && i < LLVMCountIncoming(a); i++)
            same = same_value(matcher, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(a, i)),
                              LLVMBasicBlockAsValue(LLVMGetIncomingBlock(b, i)));
    else if (opcode == LLVMSwitch)
        for (unsigned i = 1; same && i < LLVMGetNumSuccessors(a); i++)
            same = switch_case_value(a, i) == switch_case_value(b, i);
    else
        for (unsigned i = 0; same && i < LLVMGetNumMaskElements(a); i++)
            same = LLVMGetMaskValue(a, i) == LLVMGetMaskValue(b, i);
    return same;
}

// What an instruction holds besides its type, flags and operands.
static bool same_details(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(a);
    switch (opcode) {
    case LLVMICmp:
        return SAME(LLVMGetICmpPredicate);
    case LLVMFCmp:
        return SAME(LLVMGetFCmpPredicate);
    case LLVMAlloca:
        return SAME(LLVMGetAlignment) &&
               same_type(LLVMGetAllocatedType(a), LLVMGetAllocatedType(b));
    case LLVMAtomicRMW:
    case LLVMLoad:
    case LLVMStore:
        return SAME(LLVMGetAlignment) && SAME(LLVMGetVolatile) && SAME(LLVMGetOrdering) &&
               SAME(sync_scope_of) && (opcode != LLVMAtomicRMW || SAME(LLVMGetAtomicRMWBinOp));
    case LLVMAtomicCmpXchg:
        return SAME(LLVMGetAlignment) && SAME(LLVMGetVolatile) && SAME(LLVMGetWeak) &&
               SAME(LLVMGetCmpXchgSuccessOrdering) && SAME(LLVMGetCmpXchgFailureOrdering) &&
               SAME(sync_scope_of);
    case LLVMFence:
        return SAME(LLVMGetOrdering) && SAME(sync_scope_of);
    case LLVMExtractValue:
    case LLVMInsertValue:
        return SAME(LLVMGetNumIndices) && memcmp(LLVMGetIndices(a), LLVMGetIndices(b),
                                                 LLVMGetNumIndices(a) * sizeof(unsigned)) == 0;
    case LLVMPHI:
    case LLVMSwitch:
    case LLVMShuffleVector:
        return same_lists(matcher, a, b, opcode);
    case LLVMCall:
    case LLVMInvoke:
        return SAME(LLVMGetInstructionCallConv) &&
               (opcode == LLVMInvoke || SAME(LLVMGetTailCallKind)) &&
               same_type(LLVMGetCalledFunctionType(a), LLVMGetCalledFunctionType(b)) &&
               same_bundles(a, b) && same_attributes(a, b);
    case LLVMLandingPad:
        return SAME(LLVMIsCleanup);
    case LLVMCallBr:
    case LLVMCatchSwitch:
        return false;
    default:
        return true;
    }
}

// Takes arguments, blocks and instructions to be the same by their position.
static bool match_positions(Matcher *matcher, LLVMValueRef a, LLVMValueRef b) {
    for (unsigned i = 0; i < LLVMCountParams(a); i++)
        pointer_map_set(&matcher->mates, LLVMGetParam(a, i), LLVMGetParam(b, i));
    LLVMBasicBlockRef x = LLVMGetFirstBasicBlock(a), y = LLVMGetFirstBasicBlock(b);
    for (; x && y; x = LLVMGetNextBasicBlock(x), y = LLVMGetNextBasicBlock(y)) {
        pointer_map_set(&matcher->mates, LLVMBasicBlockAsValue(x), LLVMBasicBlockAsValue(y));
        LLVMValueRef p = LLVMGetFirstInstruction(x), q = LLVMGetFirstInstruction(y);
        for (; p && q; p = LLVMGetNextInstruction(p), q = LLVMGetNextInstruction(q))
            pointer_map_set(&matcher->mates, p, q);
        if (p || q)
            return false;
    }
    return !x && !y;
}

static bool same_body(Matcher *matcher, LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef a = LLVMGetFirstInstruction(block); a; a = LLVMGetNextInstruction(a)) {
            LLVMValueRef b = pointer_map_get(&matcher->mates, a);
            if (!same_type(LLVMTypeOf(a), LLVMTypeOf(b)) || !same_expression(matcher, a, b) ||
                !same_details(matcher, a, b) || !same_metadata(matcher, a, b))
                return false;
        }
    return true;
}

static bool matcher_finish(Matcher *matcher, bool answer) {
    word_map_clear(&matcher->mates);
    word_map_clear(&matcher->taken);
    return answer;
}

bool same_global(LLVMValueRef a, LLVMValueRef b) {
    if (a == b)
        return true;
    // A call through an initializer's function pointer makes no use of them.
    Matcher matcher = {.skips_attributes = true};
    return matcher_finish(&matcher, same_definition(&matcher, a, b));
}

bool same_contents(LLVMValueRef a, LLVMValueRef b) {
    Matcher matcher = {.skips_attributes = true};
    return matcher_finish(&matcher, same_value(&matcher, a, b));
}

bool same_initializer(LLVMValueRef a, LLVMValueRef b) {
    Matcher matcher = {.skips_attributes = true, .trusts_names = true};
    return matcher_finish(&matcher, same_value(&matcher, a, b));
}

bool same_but_for_attributes(LLVMValueRef a, LLVMValueRef b) {
    if (!same_layout(a, b) || !SAME(LLVMCountBasicBlocks) || !SAME(LLVMGetFunctionCallConv) ||
        strcmp(LLVMGetTarget(LLVMGetGlobalParent(a)), LLVMGetTarget(LLVMGetGlobalParent(b))) != 0 ||
        !same_type(LLVMGlobalGetValueType(a), LLVMGlobalGetValueType(b)) ||
        g_strcmp0(LLVMGetGC(a), LLVMGetGC(b)) != 0)
        return false;
    Matcher matcher = {0};
    pointer_map_set(&matcher.mates, a, b);
    return matcher_finish(&matcher, match_positions(&matcher, a, b) && same_body(&matcher, a) &&
                                        same_operands(&matcher, a, b) &&
                                        same_metadata(&matcher, a, b));
}

bool same_function(LLVMValueRef a, LLVMValueRef b) {
    return same_type(LLVMGlobalGetValueType(a), LLVMGlobalGetValueType(b)) &&
           same_attributes(a, b) && same_but_for_attributes(a, b);
}
