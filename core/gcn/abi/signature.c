// Flattens an IR function's arguments and result, and reads the attributes that shape its entry.
#include "core/gcn/abi/signature.h"

#include "core/gcn/isa/words.h"
#include "core/llvm/cfg.h"
#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kernarg.h"
#include "core/llvm/kinds.h"
#include "core/lower/ir/shape.h"
#include "core/support/error.h"

#include <string.h>

// The back end lays out kernel arguments by this, whatever the module says.
static const char data_layout[] = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-"
                                  "p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64-v16:16-"
                                  "v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-"
                                  "v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1";

enum { MAX_PARTS = 4096, MAX_ARGUMENT_BYTES = 1 << 16, MAX_GROUP_SIZE = 1024 };
enum { MAX_STACK_VALUE = 4096 };      // bytes of a byval argument or of a result in memory
enum { AMDGPU_GFX_CONVENTION = 100 }; // the C API has no name for it

typedef struct {
    LLVMTargetDataRef layout; // NULL unless offsets matter
    PartVec *parts;
    Part next;
} Flattener;

static bool part_type(LLVMTypeRef type, WaveType *result) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        *result = (WaveType){TYPE_INTEGER, LLVMGetIntTypeWidth(type), 0};
        return LLVMGetIntTypeWidth(type) <= MAX_WIDTH;
    case LLVMHalfTypeKind:
        *result = (WaveType){TYPE_FLOAT, 16, FORMAT_HALF};
        return true;
    case LLVMBFloatTypeKind:
        *result = (WaveType){TYPE_FLOAT, 16, FORMAT_BFLOAT};
        return true;
    case LLVMFloatTypeKind:
        *result = (WaveType){TYPE_FLOAT, 32, FORMAT_FLOAT};
        return true;
    case LLVMDoubleTypeKind:
        *result = (WaveType){TYPE_FLOAT, 64, FORMAT_DOUBLE};
        return true;
    case LLVMPointerTypeKind: {
        unsigned space = LLVMGetPointerAddressSpace(type);
        if (space == AS_BUFFER_RESOURCE) {
            *result = (WaveType){TYPE_INTEGER, 128, 0};
            return true;
        }
        *result = space == AS_LDS       ? (WaveType){TYPE_POINTER, 32, SPACE_LDS}
                  : space == AS_PRIVATE ? (WaveType){TYPE_POINTER, 32, SPACE_PRIVATE}
                                        : (WaveType){TYPE_POINTER, 64, SPACE_GLOBAL};
        return space <= AS_PRIVATE && space != AS_REGION;
    }
    default:
        return false;
    }
}

static bool add_value(Flattener *flattener, LLVMTypeRef scalar, unsigned count, uint64_t offset) {
    Part *next = &flattener->next;
    if (!part_type(scalar, &next->type) || flattener->parts->count + count > MAX_PARTS)
        return false;
    for (unsigned i = 0; i < count; i++, next->element++) {
        next->in_high_half = next->type.width == 16 && i % 2;
        next->bit_offset = offset * 8 + i * next->type.width;
        VEC_PUSH(*flattener->parts, *next);
    }
    next->value++;
    return true;
}

// Registers get the resource and then the offset. Memory has the offset lowest.
static bool add_fat_pointer(Flattener *flattener, LLVMTypeRef type, uint64_t offset) {
    LLVMContextRef context = LLVMGetTypeContext(type);
    return add_value(flattener, LLVMPointerTypeInContext(context, AS_BUFFER_RESOURCE), 1,
                     offset + 4) &&
           add_value(flattener, LLVMInt32TypeInContext(context), 1, offset);
}

static bool flatten(Flattener *flattener, LLVMTypeRef type, uint64_t offset) {
    LLVMTargetDataRef layout = flattener->layout;
    bool good = true;
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return true;
    case LLVMVectorTypeKind:
        return add_value(flattener, LLVMGetElementType(type), LLVMGetVectorSize(type), offset);
    case LLVMStructTypeKind:
        for (unsigned i = 0; good && i < LLVMCountStructElementTypes(type); i++)
            good = flatten(flattener, LLVMStructGetTypeAtIndex(type, i),
                           layout ? offset + LLVMOffsetOfElement(layout, type, i) : 0);
        return good;
    case LLVMArrayTypeKind: {
        LLVMTypeRef element = LLVMGetElementType(type);
        uint64_t length = LLVMGetArrayLength2(type);
        for (uint64_t i = 0; good && i < MIN(length, MAX_PARTS + 1); i++)
            good = flatten(flattener, element,
                           layout ? offset + i * LLVMABISizeOfType(layout, element) : 0);
        return good;
    }
    case LLVMPointerTypeKind:
        return LLVMGetPointerAddressSpace(type) == AS_FAT_POINTER
                   ? add_fat_pointer(flattener, type, offset)
                   : add_value(flattener, type, 1, offset);
    default:
        return add_value(flattener, type, 1, offset);
    }
}

// From here on, `function` may also be a call, as for attribute_at().
static LLVMTypeRef type_of(LLVMValueRef function) {
    return LLVMIsAFunction(function) ? LLVMGlobalGetValueType(function)
                                     : LLVMGetCalledFunctionType(function);
}

static Extension extension_at(LLVMValueRef function, LLVMAttributeIndex index) {
    return attribute_at(function, index, "zeroext")   ? EXTEND_ZERO
           : attribute_at(function, index, "signext") ? EXTEND_SIGN
                                                      : EXTEND_ANY;
}

static bool refuse_type(LLVMTypeRef type, const char *place, GError **error) {
    char *text = LLVMPrintTypeToString(type);
    fail_with(error, ERROR_UNSUPPORTED, "%s of type %s in machine code", place, text);
    LLVMDisposeMessage(text);
    return false;
}

static bool read_copy(LLVMValueRef function, Part *part, GError **error) {
    LLVMAttributeRef byval = attribute_at(function, part->argument + 1, "byval");
    if (!byval)
        return true;
    LLVMAttributeRef align = attribute_at(function, part->argument + 1, "align");
    LLVMTargetDataRef layout = LLVMCreateTargetData(data_layout);
    uint64_t bytes = LLVMABISizeOfType(layout, LLVMGetTypeAttributeValue(byval));
    uint64_t alignment = align ? LLVMGetEnumAttributeValue(align)
                               : LLVMABIAlignmentOfType(layout, LLVMGetTypeAttributeValue(byval));
    LLVMDisposeTargetData(layout);
    part->is_copied = true;
    part->copied_bytes = bytes;
    part->copy_alignment = alignment;
    return MAX(bytes, alignment) <= MAX_STACK_VALUE ||
           fail_with(error, ERROR_UNSUPPORTED, "a byval argument of more than %d bytes",
                     MAX_STACK_VALUE);
}

// Not as an element of a vector.
static bool holds_flag(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (holds_flag(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return kind == LLVMArrayTypeKind
               ? holds_flag(LLVMGetElementType(type))
               : kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

static bool read_arguments(LLVMValueRef function, Signature *signature, Flattener *flattener,
                           GError **error) {
    signature->argument_count = LLVMCountParamTypes(type_of(function));
    for (unsigned i = 0; i < signature->argument_count; i++) {
        LLVMValueRef argument =
            LLVMIsAFunction(function) ? LLVMGetParam(function, i) : LLVMGetOperand(function, i);
        uint64_t offset = flattener->layout ? kernarg_place(function, i, flattener->layout,
                                                            &signature->argument_bytes)
                                            : 0;
        // Elsewhere than in a kernel, a byref argument is a plain pointer.
        bool is_referenced = flattener->layout && referenced_type(function, i);
        if ((attribute_at(function, i + 1, "byval") &&
             (signature->convention != CONVENTION_FUNCTION ||
              address_space_of(argument) != AS_PRIVATE)) ||
            (is_referenced && offset == signature->argument_bytes))
            return fail_with(error, ERROR_UNSUPPORTED,
                             "a byval argument that is not on a stack, or an empty byref one");
        flattener->next =
            (Part){.argument = i,
                   .value = flattener->next.value,
                   .extension = extension_at(function, i + 1),
                   .in_sgpr = attribute_at(function, i + 1, "inreg"),
                   .is_used = !LLVMIsAArgument(argument) || LLVMGetFirstUse(argument),
                   .is_lds_pointer = LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind &&
                                     address_space_of(argument) == AS_LDS && !is_referenced,
                   .argument_offset = offset,
                   .bit_limit = UINT64_MAX,
                   .referenced_bytes = is_referenced ? signature->argument_bytes - offset : 0};
        // No document gives it a place, and llc has no register for it.
        if (signature->is_graphics && holds_flag(LLVMTypeOf(argument)))
            return refuse_type(LLVMTypeOf(argument), "an amdgpu_gfx argument", error);
        if (!read_copy(function, &flattener->next, error))
            return false;
        if (!flatten(flattener, LLVMTypeOf(argument), offset))
            return refuse_type(LLVMTypeOf(argument), "an argument", error);
    }
    signature->implicit_offset = (signature->argument_bytes + 7) / 8 * 8;
    if (signature->argument_bytes > MAX_ARGUMENT_BYTES)
        return fail_with(error, ERROR_UNSUPPORTED, "kernel arguments of more than %d bytes",
                         MAX_ARGUMENT_BYTES);
    return true;
}

static bool fits_registers(const Signature *signature) {
    enum { FUNCTION_RESULT_VGPRS = 32, GRAPHICS_RESULT_VGPRS = 136 };
    unsigned dwords = 0;
    VEC_EACH (part, signature->results)
        dwords += part->in_high_half ? 0 : (part->type.width + 31) / 32;
    return dwords <= (signature->is_graphics ? GRAPHICS_RESULT_VGPRS : FUNCTION_RESULT_VGPRS);
}

// llc stores each value where the result's type has it.
static bool place_result(LLVMTypeRef type, Signature *signature, GError **error) {
    Flattener flattener = {LLVMCreateTargetData(data_layout), .parts = &signature->results};
    signature->results.count = 0;
    bool good = flatten(&flattener, type, 0);
    uint64_t bytes = LLVMABISizeOfType(flattener.layout, type);
    LLVMDisposeTargetData(flattener.layout);
    VEC_EACH (part, signature->results)
        good &= part->bit_offset % 8 == 0;
    signature->result_bytes = (bytes + 3) / 4 * 4;
    return (good && bytes <= MAX_STACK_VALUE) || refuse_type(type, "a result", error);
}

static bool read_results(LLVMValueRef function, Signature *signature, GError **error) {
    LLVMTypeRef type = LLVMGetReturnType(type_of(function));
    Flattener flattener = {.parts = &signature->results,
                           .next.extension = extension_at(function, LLVMAttributeReturnIndex)};
    if (!flatten(&flattener, type, 0))
        return refuse_type(type, "a result", error);
    // Old versions of llc put it in SGPRs, and new ones in memory.
    if (signature->is_graphics && attribute_at(function, LLVMAttributeReturnIndex, "inreg"))
        return refuse_type(type, "an amdgpu_gfx inreg result", error);
    if (signature->convention == CONVENTION_FUNCTION && !fits_registers(signature))
        return place_result(type, signature, error);
    // A shader returns 16- and 32-bit floats in VGPRs, and all else in SGPRs.
    VEC_EACH (part, signature->results)
        part->in_sgpr = signature->convention != CONVENTION_FUNCTION &&
                        (part->type.kind != TYPE_FLOAT || part->type.width == 64);
    return true;
}

static void read_group_limits(LLVMValueRef function, Signature *signature) {
    const char *range = string_attribute(function, "amdgpu-flat-work-group-size");
    int64_t most;
    if (range && strchr(range, ',') && word_integer(strchr(range, ',') + 1, &most))
        for (unsigned axis = 0; axis < 3; axis++)
            signature->group_limit[axis] = CLAMP(most, 1, MAX_GROUP_SIZE);

    LLVMValueRef sizes = function_metadata_named(function, "reqd_work_group_size");
    if (!sizes || LLVMGetMDNodeNumOperands(sizes) != 3)
        return;
    signature->has_fixed_group = true;
    for (unsigned axis = 0; axis < 3; axis++)
        if (LLVMIsAConstantInt(node_operand(sizes, axis)))
            signature->group_limit[axis] = CLAMP(node_number(sizes, axis), 1, MAX_GROUP_SIZE);
}

// Two bits of the MODE register, from "OUTPUT,INPUT": whether denormals go in, and come out.
static unsigned denormal_bits(const char *mode) {
    if (!mode)
        return DENORMALS_KEPT;
    const char *input = strchr(mode, ',') ? strchr(mode, ',') + 1 : mode;
    return (g_str_has_prefix(input, "preserve-sign") ? 0 : DENORMALS_IN) |
           (g_str_has_prefix(mode, "preserve-sign") ? 0 : DENORMALS_OUT);
}

static void read_modes(LLVMValueRef function, Signature *signature) {
    const char *all = string_attribute(function, "denormal-fp-math");
    const char *single = string_attribute(function, "denormal-fp-math-f32");
    signature->float_mode = denormal_bits(single ? single : all) << MODE_DENORMALS_32 |
                            denormal_bits(all) << MODE_DENORMALS_16_64;
    const char *ieee = string_attribute(function, "amdgpu-ieee");
    if (ieee)
        signature->ieee_mode = !strcmp(ieee, "true");
    signature->clamps_nan =
        g_strcmp0(string_attribute(function, "amdgpu-dx10-clamp"), "false") != 0;

    signature->names_cpu = string_attribute(function, "target-cpu");
    const char *features = string_attribute(function, "target-features");
    signature->wave_size = !features                              ? 0
                           : strstr(features, "+wavefrontsize64") ? 64
                           : strstr(features, "+wavefrontsize32") ? 32
                                                                  : 0;
    signature->has_flat_scratch = features && strstr(features, "+enable-flat-scratch");
    signature->lacks_sram_ecc = features && strstr(features, "-sramecc");
    const char *table = string_attribute(function, "amdgpu-git-ptr-high");
    int64_t high;
    if (table && word_integer(table, &high))
        signature->git_pointer_high = high;
    const char *forced = string_attribute(function, "InitialPSInputAddr");
    int64_t inputs;
    if (forced && word_integer(forced, &inputs))
        signature->forced_ps_inputs = inputs;
}

// `function` may be NULL.
static uint32_t reserved_sgprs(LLVMValueRef function) {
    static const struct {
        const char *unless;
        uint32_t sgprs;
    } inputs[] = {
        {"amdgpu-no-dispatch-ptr", 3 << 4},    {"amdgpu-no-queue-ptr", 3 << 6},
        {"amdgpu-no-implicitarg-ptr", 3 << 8}, {"amdgpu-no-dispatch-id", 3 << 10},
        {"amdgpu-no-workgroup-id-x", 1 << 12}, {"amdgpu-no-workgroup-id-y", 1 << 13},
        {"amdgpu-no-workgroup-id-z", 1 << 14}, {"amdgpu-no-lds-kernel-id", 1 << 15},
    };
    uint32_t reserved = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (!function || !string_attribute(function, inputs[i].unless))
            reserved |= inputs[i].sgprs;
    return reserved;
}

static bool is_lds_pointer(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    type = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
           LLVMGetPointerAddressSpace(type) == AS_LDS;
}

static bool exposes_lds_address(LLVMValueRef user) {
    LLVMOpcode opcode = opcode_of(user);
    if ((opcode == LLVMPtrToInt || opcode == LLVMStore || opcode == LLVMAddrSpaceCast) &&
        is_lds_pointer(LLVMGetOperand(user, 0)))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMIsAConstantExpr(LLVMGetOperand(user, i)) &&
            exposes_lds_address(LLVMGetOperand(user, i)))
            return true;
    return false;
}

// Whether it is used for more than to reach memory.
static bool exposes_address(LLVMValueRef pointer) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)
                ? user == pointer || exposes_address(user)
                : !LLVMIsALoadInst(user) && !LLVMIsAMemIntrinsic(user) &&
                      !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer))
            return true;
    }
    return false;
}

static bool may_read_constant(LLVMValueRef user) {
    if (LLVMIsALoadInst(user) &&
        (metadata_named(user, "invariant.load") || metadata_named(user, "amdgpu.noclobber")))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMPointerTypeKind &&
            (address_space_of(operand) == AS_CONSTANT ||
             address_space_of(operand) == AS_CONSTANT_32BIT || is_constant_global(operand) ||
             (LLVMIsAConstantExpr(operand) && may_read_constant(operand))))
            return true;
    }
    return false;
}

static bool offsets_global(LLVMValueRef user) {
    bool is_offset = opcode_of(user) == LLVMGetElementPtr;
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (LLVMIsAConstantExpr(operand) && offsets_global(operand))
            return true;
        is_offset &= LLVMIsAConstant(operand) != NULL;
    }
    return is_offset;
}

// Whether a flat pointer may lead to the caller's LDS or private memory.
static bool may_leave_global(LLVMValueRef pointer) {
    pointer = underlying_object(pointer);
    unsigned space = address_space_of(pointer);
    return !LLVMIsAAllocaInst(pointer) &&
           (space == AS_FLAT || space == AS_LDS || space == AS_PRIVATE);
}

static bool accesses_any_space(LLVMValueRef instruction) {
    unsigned first = LLVMIsAStoreInst(instruction) != NULL;
    unsigned count = LLVMIsAMemIntrinsic(instruction) ? 2 : first || LLVMIsALoadInst(instruction);
    for (unsigned i = first; i < first + count; i++) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, i);
        if (LLVMGetTypeKind(LLVMTypeOf(pointer)) == LLVMPointerTypeKind &&
            address_space_of(pointer) == AS_FLAT && may_leave_global(pointer))
            return true;
    }
    return false;
}

static void read_body(LLVMValueRef function, Signature *signature) {
    bool is_kernel = signature->convention == CONVENTION_KERNEL;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        signature->exposes_copy_address |=
            attribute_at(function, i + 1, "byval") && exposes_address(LLVMGetParam(function, i));
    g_auto(ValueList) instructions = function_instructions(function);
    VEC_EACH (instruction, instructions) {
        if (LLVMIsAAllocaInst(*instruction)) {
            signature->has_alloca = true;
            signature->has_dynamic_alloca |=
                !LLVMIsAConstantInt(LLVMGetOperand(*instruction, 0)) ||
                LLVMGetInstructionParent(*instruction) != LLVMGetEntryBasicBlock(function);
        }
        signature->exposes_lds_address |= is_kernel && exposes_lds_address(*instruction);
        signature->reads_constants |=
            may_read_constant(*instruction) || strstr(callee_name(*instruction), ".s.buffer.load");
        signature->offsets_globals |= offsets_global(*instruction);
        signature->needs_flat |=
            signature->convention == CONVENTION_FUNCTION && accesses_any_space(*instruction);
        signature->writes_lanes |=
            g_str_has_prefix(callee_name(*instruction), "llvm.amdgcn.writelane");
    }
}

// Then llc may tell each caller which registers the function spoils.
static bool has_known_callers(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsACallInst(user) || use != LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
            return false;
    }
    return has_local_linkage(function) &&
           attribute_at(function, LLVMAttributeFunctionIndex, "norecurse");
}

static bool read_convention(unsigned number, Convention *convention, GError **error) {
    switch (number) {
    case LLVMAMDGPUKERNELCallConv:
    case LLVMSPIRKERNELCallConv:
        *convention = CONVENTION_KERNEL;
        return true;
    case LLVMAMDGPUCSCallConv:
    case LLVMAMDGPUVSCallConv:
    case LLVMAMDGPULSCallConv:
    case LLVMAMDGPUHSCallConv:
    case LLVMAMDGPUESCallConv:
    case LLVMAMDGPUGSCallConv:
        *convention = CONVENTION_SHADER;
        return true;
    case LLVMAMDGPUPSCallConv:
        *convention = CONVENTION_PIXEL;
        return true;
    case LLVMCCallConv:
    case LLVMFastCallConv:
    case LLVMColdCallConv:
    case AMDGPU_GFX_CONVENTION:
        *convention = CONVENTION_FUNCTION;
        return true;
    default:
        return fail_with(error, ERROR_UNSUPPORTED, "calling convention %u in machine code", number);
    }
}

Signature signature_default(Convention convention) {
    return (Signature){
        .convention = convention,
        .group_limit = {MAX_GROUP_SIZE, MAX_GROUP_SIZE, MAX_GROUP_SIZE},
        .float_mode = DENORMALS_KEPT << MODE_DENORMALS_32 | DENORMALS_KEPT << MODE_DENORMALS_16_64,
        .ieee_mode = convention == CONVENTION_KERNEL || convention == CONVENTION_FUNCTION,
        .clamps_nan = true,
    };
}

bool signature_read(LLVMValueRef function, Signature *signature, GError **error) {
    Convention convention = CONVENTION_FUNCTION;
    unsigned number = LLVMGetFunctionCallConv(function);
    if (!read_convention(number, &convention, error))
        return false;
    *signature = signature_default(convention);
    read_group_limits(function, signature);
    read_modes(function, signature);
    read_body(function, signature);
    signature->is_graphics = number == AMDGPU_GFX_CONVENTION;
    signature->has_known_callers = has_known_callers(function);
    signature->is_merged_stage = number == LLVMAMDGPUHSCallConv || number == LLVMAMDGPUGSCallConv;
    if (convention == CONVENTION_FUNCTION && !signature->is_graphics)
        signature->reserved_sgprs = reserved_sgprs(function);

    Flattener flattener = {.parts = &signature->arguments};
    if (convention == CONVENTION_KERNEL)
        flattener.layout = LLVMCreateTargetData(data_layout);
    bool good = read_arguments(function, signature, &flattener, error) &&
                read_results(function, signature, error);
    if (flattener.layout)
        LLVMDisposeTargetData(flattener.layout);
    return good;
}

bool signature_read_call(LLVMValueRef call, Signature *signature, GError **error) {
    Convention convention = CONVENTION_FUNCTION;
    unsigned number = LLVMGetInstructionCallConv(call);
    if (!read_convention(number, &convention, error))
        return false;
    *signature = signature_default(convention);
    if (convention != CONVENTION_FUNCTION)
        return fail_with(error, ERROR_UNSUPPORTED, "a call of a kernel or a shader");
    signature->is_graphics = number == AMDGPU_GFX_CONVENTION;
    if (!signature->is_graphics)
        signature->reserved_sgprs = reserved_sgprs(direct_callee(call));
    Flattener flattener = {.parts = &signature->arguments};
    return read_arguments(call, signature, &flattener, error) &&
           read_results(call, signature, error);
}

void signature_clear(Signature *signature) {
    VEC_FREE(signature->arguments);
    VEC_FREE(signature->results);
}
