#include "validator/restate/kernel_arguments.h"

#include "core/llvm/edit.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kernarg.h"
#include "core/llvm/kinds.h"

#include <string.h>

enum { LEAST_SEGMENT_ALIGNMENT = 16, WIDEST_LOAD_BITS = 256 };

typedef struct {
    unsigned index;
    LLVMValueRef value;
    uint64_t first, end; // its bytes
    bool is_byref;
} PlacedArgument;

typedef struct {
    LLVMValueRef kernel;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    VEC(PlacedArgument) arguments;
    uint64_t size, alignment, explicit_end;
} KernargSegment;

// The pass puts its loads before every other call, and so where the arguments' attributes hold.
static LLVMValueRef first_call_from(LLVMValueRef instruction) {
    while (instruction && !LLVMIsACallInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

static LLVMValueRef segment_pointer(LLVMValueRef kernel) {
    LLVMValueRef call = first_call_from(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel)));
    LLVMValueRef callee = call ? direct_callee(call) : NULL;
    return callee && g_str_equal(value_name(callee), "llvm.amdgcn.kernarg.segment.ptr") ? call
                                                                                        : NULL;
}

bool loads_own_arguments(LLVMValueRef function) {
    return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv &&
           code_object_version(function) && segment_pointer(function);
}

static KernargSegment lay_out(LLVMValueRef kernel) {
    static const char hidden[] = "amdgpu-hidden-argument";
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    KernargSegment segment = {kernel, LLVMGetModuleContext(module), LLVMGetModuleDataLayout(module),
                              .alignment = LEAST_SEGMENT_ALIGNMENT};
    for (unsigned i = 0; i < LLVMCountParams(kernel) &&
                         !LLVMGetStringAttributeAtIndex(kernel, i + 1, hidden, strlen(hidden));
         i++) {
        PlacedArgument argument = {i, LLVMGetParam(kernel, i),
                                   .is_byref = referenced_type(kernel, i)};
        if (!LLVMTypeIsSized(LLVMTypeOf(argument.value)))
            break;
        argument.first = kernarg_place(kernel, i, segment.layout, &segment.explicit_end);
        argument.end = segment.explicit_end;
        segment.alignment = MAX(segment.alignment, kernarg_alignment(kernel, i, segment.layout));
        if (argument.first != argument.end)
            VEC_PUSH(segment.arguments, argument);
    }
    segment.size = kernarg_segment_size(kernel, segment.explicit_end);
    return segment;
}

static bool is_kind(const KernargSegment *segment, const Attachment *attachment, const char *name) {
    return attachment->kind == LLVMGetMDKindIDInContext(segment->context, name, strlen(name));
}

static bool has_same_range(const KernargSegment *segment, LLVMValueRef node,
                           const PlacedArgument *argument) {
    LLVMAttributeRef range = attribute_at(segment->kernel, argument->index + 1, "range");
    unsigned width = range ? LLVMGetIntTypeWidth(LLVMTypeOf(node_operand(node, 0))) : 0;
    if (!range || width > 64 || LLVMGetMDNodeNumOperands(node) != 2)
        return false;
    // Equal attributes are one object.
    return range == LLVMCreateConstantRangeAttribute(segment->context, attribute_kind("range"),
                                                     width, (uint64_t[]){node_number(node, 0)},
                                                     (uint64_t[]){node_number(node, 1)});
}

// Whether the argument has an attribute that says what this metadata says of its load.
static bool argument_promises(const KernargSegment *segment, const PlacedArgument *argument,
                              const Attachment *attachment) {
    static const char *const names[] = {"nonnull", "align", "dereferenceable",
                                        "dereferenceable_or_null", "nofpclass"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        LLVMAttributeRef own = attribute_at(segment->kernel, argument->index + 1, names[i]);
        if (is_kind(segment, attachment, names[i]))
            return own && LLVMGetEnumAttributeValue(own) == node_number(attachment->node, 0);
    }
    return is_kind(segment, attachment, "range") &&
           has_same_range(segment, attachment->node, argument);
}

// `whole` is the argument that the load gives as it is, or NULL.
static bool metadata_is_known(const KernargSegment *segment, LLVMValueRef load,
                              const PlacedArgument *whole) {
    Attachments attachments = attachments_of(load);
    bool is_known = true;
    VEC_EACH (it, attachments)
        is_known &= is_kind(segment, it, "invariant.load") || is_kind(segment, it, "noundef") ||
                    (whole && argument_promises(segment, whole, it));
    VEC_FREE(attachments);
    return is_known;
}

// 0 unless it can be cast to an integer.
static uint64_t bit_count(const KernargSegment *segment, LLVMTypeRef type) {
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    switch (LLVMGetTypeKind(is_vector ? LLVMGetElementType(type) : type)) {
    case LLVMIntegerTypeKind:
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return LLVMSizeOfTypeInBits(segment->layout, type);
    default:
        return 0;
    }
}

static LLVMValueRef with_argument(const KernargSegment *segment, EditBuilder *builder,
                                  LLVMValueRef word, const PlacedArgument *argument,
                                  uint64_t shift) {
    LLVMTypeRef wide = LLVMTypeOf(word);
    LLVMTypeRef narrow =
        LLVMIntTypeInContext(segment->context, bit_count(segment, LLVMTypeOf(argument->value)));
    LLVMValueRef distance = LLVMConstInt(wide, shift, false);
    LLVMValueRef mask = LLVMBuildShl(
        builder, LLVMBuildZExtOrBitCast(builder, LLVMConstAllOnes(narrow), wide, ""), distance, "");
    // A launch has bits for a poison argument too, so that does not spread to its neighbours.
    LLVMValueRef bits =
        LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, argument->value, ""), narrow, "");
    bits = LLVMBuildShl(builder, LLVMBuildZExtOrBitCast(builder, bits, wide, ""), distance, "");
    return LLVMBuildOr(builder, LLVMBuildAnd(builder, word, LLVMBuildNot(builder, mask, ""), ""),
                       bits, "");
}

// Small arguments are loaded with their neighbours, and padding holds anything. NULL if one of
// them is not wholly in the load, or is no number.
static LLVMValueRef join_arguments(const KernargSegment *segment, EditBuilder *builder,
                                   LLVMTypeRef type, uint64_t first) {
    uint64_t bits = bit_count(segment, type), end = first + bits / 8;
    // The implicit arguments start at a multiple of 8.
    if (!bits || bits % 8 || bits > WIDEST_LOAD_BITS || end > (segment->explicit_end + 3) / 4 * 4)
        return NULL;
    LLVMValueRef word =
        LLVMBuildFreeze(builder, LLVMGetPoison(LLVMIntTypeInContext(segment->context, bits)), "");
    VEC_EACH (it, segment->arguments) {
        if (it->end <= first || it->first >= end)
            continue;
        if (it->first < first || it->end > end || !bit_count(segment, LLVMTypeOf(it->value)))
            return NULL;
        word = with_argument(segment, builder, word, it, 8 * (it->first - first));
    }
    return LLVMBuildBitCast(builder, word, type, "");
}

static const PlacedArgument *argument_at(const KernargSegment *segment, uint64_t offset) {
    VEC_EACH (it, segment->arguments)
        if (it->first == offset)
            return it;
    return NULL;
}

// Of a byte getelementptr from the segment's start to an explicit argument, or else -1.
static int64_t offset_of(const KernargSegment *segment, LLVMValueRef pointer, LLVMValueRef start) {
    if (!LLVMIsAGetElementPtrInst(pointer) || LLVMGetOperand(pointer, 0) != start ||
        LLVMGetNumOperands(pointer) != 2 ||
        LLVMGetGEPSourceElementType(pointer) != LLVMInt8TypeInContext(segment->context))
        return -1;
    LLVMValueRef index = LLVMGetOperand(pointer, 1);
    if (!LLVMIsAConstantInt(index) || LLVMTypeOf(index) != LLVMInt64TypeInContext(segment->context))
        return -1;
    uint64_t offset = LLVMConstIntGetZExtValue(index);
    return offset < segment->explicit_end ? (int64_t)offset : -1;
}

static void replace_load(const KernargSegment *segment, LLVMValueRef load, uint64_t offset) {
    const PlacedArgument *whole = argument_at(segment, offset);
    // A loaded pointer is not based on a noalias argument.
    if (whole && (whole->is_byref || LLVMTypeOf(whole->value) != LLVMTypeOf(load) ||
                  attribute_at(segment->kernel, whole->index + 1, "noalias")))
        whole = NULL;
    unsigned alignment = LLVMGetAlignment(load);
    if (is_ordered_access(load) || alignment > segment->alignment || offset % alignment ||
        !metadata_is_known(segment, load, whole))
        return;
    g_autoptr(EditBuilder) builder = edit_builder_before(load);
    LLVMValueRef value =
        whole ? whole->value : join_arguments(segment, builder, LLVMTypeOf(load), offset);
    if (!value)
        return;
    // Joined arguments are frozen, and so meet !noundef.
    if (whole && metadata_named(load, "noundef") &&
        !attribute_at(segment->kernel, whole->index + 1, "noundef"))
        edit_build_assumption(builder, value, "noundef", 0);
    edit_replace(load, value);
}

static bool call_claims_too_much(const KernargSegment *segment, LLVMValueRef call) {
    const struct {
        const char *name;
        uint64_t most;
    } limits[] = {{"nonnull", 0},
                  {"noundef", 0},
                  {"align", segment->alignment},
                  {"dereferenceable", segment->size}};
    unsigned held = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        LLVMAttributeRef claim = LLVMGetCallSiteEnumAttribute(call, LLVMAttributeReturnIndex,
                                                              attribute_kind(limits[i].name));
        held += claim && LLVMGetEnumAttributeValue(claim) <= limits[i].most;
    }
    return held != LLVMGetCallSiteAttributeCount(call, LLVMAttributeReturnIndex) ||
           LLVMGetCallSiteAttributeCount(call, LLVMAttributeFunctionIndex) ||
           LLVMGetNumOperandBundles(call) || LLVMGetInstructionCallConv(call) != LLVMCCallConv ||
           !metadata_is_known(segment, call, NULL);
}

void read_arguments_directly(LLVMValueRef kernel) {
    KernargSegment segment = lay_out(kernel);
    LLVMValueRef start = segment_pointer(kernel);
    LLVMValueRef stop = first_call_from(LLVMGetNextInstruction(start));
    g_auto(ValueList) pointers = {0};
    bool is_little_endian = LLVMByteOrder(segment.layout) == LLVMLittleEndian;
    for (LLVMValueRef it = start, next; is_little_endian && it != stop; it = next) {
        next = LLVMGetNextInstruction(it);
        if (offset_of(&segment, it, start) >= 0)
            VEC_PUSH(pointers, it);
        int64_t from = LLVMIsALoadInst(it) ? offset_of(&segment, LLVMGetOperand(it, 0), start) : -1;
        if (from >= 0)
            replace_load(&segment, it, from);
    }
    VEC_EACH (it, pointers) {
        const PlacedArgument *argument = argument_at(&segment, offset_of(&segment, *it, start));
        if (!LLVMGetFirstUse(*it))
            edit_replace(*it, NULL);
        else if (argument && argument->is_byref && LLVMTypeOf(argument->value) == LLVMTypeOf(*it))
            edit_replace(*it, argument->value);
    }
    if (!LLVMGetFirstUse(start) && !call_claims_too_much(&segment, start))
        edit_replace(start, NULL);
    VEC_FREE(segment.arguments);
}
