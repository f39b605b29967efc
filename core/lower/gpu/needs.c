// What a function needs the launch or its caller to set up, and so whether it keeps "amdgpu-no-*"
// and "amdgpu-agpr-alloc". AMDGPUUsage, "LLVM IR Attributes".
#include "core/lower/gpu/gpu.h"

#include <string.h>

// What needs an input, beside the intrinsic of its name and a callee that does not deny it.
enum {
    BY_APERTURES = 1 << 0, // flat addresses of LDS and private memory, before gfx9
    BY_PRIVATE_CASTS = 1 << 1,
    BY_TRAPS = 1 << 2,
    BY_QUEUE = 1 << 3,
    BY_KERNARG = 1 << 4, // the implicit arguments follow the others
    BY_SANITIZERS = 1 << 5,
    BY_AGPRS = 1 << 6,
    BY_CALLBACKS = 1 << 7,
    BY_ANYTHING = 0xff,
};

typedef struct {
    const char *key;
    unsigned causes;
    unsigned offsets[2]; // among the implicit arguments, before code object V5 and since; or 0
} Input;

// The offsets are from "Code Object V4 Metadata" and "Code Object V5 Metadata".
static const Input inputs[] = {
    {"amdgpu-agpr-alloc", BY_AGPRS, {0, 0}},
    {"amdgpu-no-agpr", BY_AGPRS, {0, 0}},
    {"amdgpu-no-flat-scratch-init", BY_PRIVATE_CASTS, {0, 0}},
    {"amdgpu-no-implicitarg-ptr",
     BY_APERTURES | BY_TRAPS | BY_QUEUE | BY_KERNARG | BY_SANITIZERS,
     {0, 0}},
    {"amdgpu-no-queue-ptr", BY_APERTURES | BY_TRAPS | BY_KERNARG, {0, 200}},
    {"amdgpu-no-hostcall-ptr", BY_KERNARG | BY_SANITIZERS, {24, 80}},
    {"amdgpu-no-multigrid-sync-arg", BY_KERNARG, {48, 88}},
    {"amdgpu-no-heap-ptr", BY_KERNARG, {0, 96}},
    {"amdgpu-no-default-queue", BY_KERNARG, {32, 104}},
    {"amdgpu-no-completion-action", BY_KERNARG, {40, 112}},
};

typedef struct {
    int64_t least, most;
} Offsets;

// Widens the offsets by `scale` times a small constant, or a select of such.
static bool add_index(Offsets *offsets, LLVMValueRef index, int64_t scale) {
    bool selects = LLVMIsASelectInst(index);
    int64_t steps[2];
    for (int i = 0; i < 2; i++) {
        LLVMValueRef arm = selects ? LLVMGetOperand(index, i + 1) : index;
        if (!LLVMIsAConstantInt(arm) || LLVMGetTypeKind(LLVMTypeOf(arm)) != LLVMIntegerTypeKind ||
            LLVMGetIntTypeWidth(LLVMTypeOf(arm)) > 64 ||
            (uint64_t)LLVMConstIntGetSExtValue(arm) > UINT16_MAX || (uint64_t)scale > UINT16_MAX)
            return false;
        steps[i] = LLVMConstIntGetSExtValue(arm) * scale;
    }
    offsets->least += MIN(steps[0], steps[1]);
    offsets->most += MAX(steps[0], steps[1]);
    return true;
}

static bool add_step(const Lowering *l, Offsets *offsets, LLVMValueRef step) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(step);
    int64_t fixed = 0;
    if (LLVMGetTypeKind(LLVMTypeOf(step)) != LLVMPointerTypeKind || !has_fixed_size(type))
        return false;
    if (!add_constant_offset(l->layout->data, step, &fixed))
        return LLVMGetNumOperands(step) == 2 &&
               add_index(offsets, LLVMGetOperand(step, 1),
                         (int64_t)LLVMABISizeOfType(l->layout->data, type));
    if (fixed < INT32_MIN || fixed > INT32_MAX)
        return false;
    *offsets = (Offsets){offsets->least + fixed, offsets->most + fixed};
    return true;
}

// Whether the eight bytes at `field` may be read through a pointer that is at those offsets.
static bool may_read(const Lowering *l, LLVMValueRef pointer, Offsets at, int64_t field,
                     unsigned depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        Offsets next = at;
        if (LLVMIsALoadInst(user) && has_fixed_size(LLVMTypeOf(user))) {
            int64_t bytes = (int64_t)LLVMStoreSizeOfType(l->layout->data, LLVMTypeOf(user));
            if (at.least < field + 8 && field < at.most + bytes)
                return true;
            continue;
        }
        bool is_followed = LLVMIsAGetElementPtrInst(user)
                               ? add_step(l, &next, user)
                               : LLVMIsASelectInst(user) || LLVMIsAPHINode(user);
        if (!is_followed || !depth || may_read(l, user, next, field, depth - 1))
            return true;
    }
    return false;
}

static bool may_read_field(const Lowering *l, const IrValue *value, const Input *input) {
    enum { LONGEST_CHAIN = 5 };
    if (!input->offsets[1] || !is_intrinsic(value, "amdgcn.implicitarg.ptr"))
        return false;
    unsigned version = code_object_version(l->function), field = input->offsets[version >= 5];
    return !version || (field && may_read(l, value->handle, (Offsets){0}, field, LONGEST_CHAIN));
}

static unsigned causes_in_casts(LLVMValueRef value) {
    unsigned causes = 0;
    if ((LLVMIsAInstruction(value) || LLVMIsAConstantExpr(value)) &&
        opcode_of(value) == LLVMAddrSpaceCast) {
        unsigned from = address_space_of(LLVMGetOperand(value, 0));
        causes = from == AS_PRIVATE ? BY_APERTURES | BY_PRIVATE_CASTS
                 : from == AS_LDS   ? BY_APERTURES
                                    : 0;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (LLVMIsAConstantExpr(operand) || LLVMIsAGlobalAlias(operand) || is_aggregate(operand))
            causes |= causes_in_casts(operand);
    }
    return causes;
}

static const char *cpu_of(const Lowering *l) {
    const char *own = string_attribute(l->function, "target-cpu");
    return own ? own : l->pair->options.cpu ? l->pair->options.cpu : "";
}

static bool has_aperture_registers(const Lowering *l) {
    const char *features = string_attribute(l->function, "target-features");
    return (g_str_has_prefix(cpu_of(l), "gfx9") || g_str_has_prefix(cpu_of(l), "gfx1")) &&
           !(features && strstr(features, "-aperture-regs"));
}

static unsigned causes_in_intrinsic(const Lowering *l, const IrValue *value) {
    static const struct {
        const char *prefix;
        unsigned causes;
    } known[] = {
        {"llvm.amdgcn.is.", BY_APERTURES},
        {"llvm.amdgcn.addrspacecast.", BY_APERTURES | BY_PRIVATE_CASTS},
        {"llvm.amdgcn.queue.ptr", BY_QUEUE},
        {"llvm.amdgcn.kernarg.segment.ptr", BY_KERNARG},
        {"llvm.trap", BY_TRAPS},
        {"llvm.debugtrap", BY_TRAPS},
        {"llvm.ubsantrap", BY_TRAPS},
        {"llvm.read_", BY_ANYTHING}, // a register, by its name
        {"llvm.write_", BY_ANYTHING},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (calls_intrinsic(value, known[i].prefix))
            return known[i].causes;
    // Later processors can accumulate in VGPRs.
    if (calls_intrinsic(value, "llvm.amdgcn.mfma.") &&
        (!*cpu_of(l) || g_str_equal(cpu_of(l), "gfx908")))
        return BY_AGPRS;
    AttributeFlags flags =
        attributes_of(l->layout, value->handle, LLVMAttributeFunctionIndex).flags;
    return is_opaque_call(value) && !(flags & ATTR_NOCALLBACK) ? BY_CALLBACKS : 0;
}

static bool denies(LLVMValueRef callee, const char *key) {
    const char *value = callee ? string_attribute(callee, key) : NULL;
    return value && (!g_str_equal(key, "amdgpu-agpr-alloc") || g_str_equal(value, "0") ||
                     g_str_has_prefix(value, "0,"));
}

static bool is_sanitized(const Lowering *l) {
    AttributeList list = attribute_list(&l->pair->arena, l->function, LLVMAttributeFunctionIndex);
    VEC_EACH (attribute, list) {
        const char *name = attribute_row(*attribute)->name;
        if (name && g_str_has_prefix(name, "sanitize_"))
            return true;
    }
    return false;
}

// An id or the dispatch packet is needed only by its intrinsic. Of any other, nothing is known.
static Input input_denied_by(const char *key) {
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (g_str_equal(key, inputs[i].key)) {
            Input input = inputs[i];
            input.causes |= BY_CALLBACKS;
            return input;
        }
    bool is_id = strstr(key, "-id") || g_str_equal(key, "amdgpu-no-dispatch-ptr");
    return (Input){.key = key, .causes = is_id ? 0 : BY_ANYTHING};
}

// The back end gives these to a kernel whatever it says, and amdgpu-attributor relies on that.
static bool is_always_given(const Lowering *l, const char *key) {
    return LLVMGetFunctionCallConv(l->function) == LLVMAMDGPUKERNELCallConv &&
           (g_str_equal(key, "amdgpu-no-workitem-id-x") ||
            g_str_equal(key, "amdgpu-no-workgroup-id-x"));
}

bool amdgpu_attribute_holds(Lowering *l, const char *key) {
    Input input = input_denied_by(key);
    g_autofree char *name = g_strdelimit(g_strdup(key + strlen("amdgpu-no")), "-", '.');
    unsigned causes = is_sanitized(l) ? BY_SANITIZERS : 0;
    VEC_EACH (it, l->instructions) {
        const IrValue *value = *it;
        causes |= causes_in_casts(value->handle);
        if (!LLVMIsACallInst(value->handle))
            continue;
        LLVMValueRef callee = direct_callee(value->handle);
        if (!callee || !LLVMGetIntrinsicID(callee)) {
            if (!denies(callee, key))
                return false;
        } else if ((g_str_has_suffix(value_name(callee), name) && !is_always_given(l, key)) ||
                   may_read_field(l, value, &input) ||
                   calls_intrinsic(value, "llvm.r600.")) { // older names of the ids
            return false;
        } else {
            causes |= causes_in_intrinsic(l, value);
        }
    }
    return !(causes & input.causes & ~(has_aperture_registers(l) ? BY_APERTURES : 0));
}
