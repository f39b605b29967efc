// What a launch gives a wave: ids, the shape of its group, and pointers to its data.
#include "core/llvm/effects.h"
#include "core/lower/gpu/gpu.h"
#include "core/support/rng.h"

#include <string.h>

static WaveInput launch_input(const Operation *op) {
    const char *key = op->rule->intrinsic + strlen("amdgcn.");
    return (WaveInput){key, key, INPUT_ID, op->shape->types[0], .uniform = true};
}

static Scalars launch_id(Lowering *l, const Operation *op) {
    return one_scalar(l, read_input(l, launch_input(op)));
}

static Scalars id_within_span(Lowering *l, WaveInput input, const char *otherwise) {
    uint32_t block = enter_prologue(l);
    Scalar id = read_input(l, input);
    wave_stop_if(&l->builder, OP_EXCLUDE_IF, is_at_least(l, id.value, input.span), otherwise);
    l->builder.block = block;
    return one_scalar(l, id);
}

static Scalars group_id(Lowering *l, const Operation *op) {
    WaveInput input = launch_input(op);
    input.span = l->pair->interface->group.most_groups[op->rule->detail];
    return input.span ? id_within_span(l, input, "a group outside its grid") : launch_id(l, op);
}

// One of the numbers in an attribute such as "1,256", or 0.
static unsigned listed_number(Lowering *l, const char *attribute, unsigned index) {
    const char *text = string_attribute(l->function, attribute);
    g_auto(GStrv) numbers = g_strsplit(text ? text : "", ",", 0);
    uint64_t number =
        index < g_strv_length(numbers) ? g_ascii_strtoull(numbers[index], NULL, 0) : 0;
    return number < UINT32_MAX ? number : 0;
}

// AMDGPUUsage, "Code Object V5 Metadata", changed the implicit arguments. Newer is the default.
static unsigned code_object_version(LLVMValueRef function) {
    static const char key[] = "amdhsa_code_object_version";
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMMetadataRef flag = LLVMGetModuleFlag(module, key, strlen(key));
    LLVMValueRef value =
        flag ? LLVMGetOperand(LLVMMetadataAsValue(LLVMGetModuleContext(module), flag), 0) : NULL;
    return !strstr(LLVMGetTarget(module), "amdhsa") ? 0
           : value && LLVMIsAConstantInt(value)     ? LLVMConstIntGetZExtValue(value) / 100
                                                    : 5;
}

void describe_group(Lowering *l) {
    WaveGroup *group = &l->pair->interface->group;
    LLVMValueRef required = function_metadata_named(l->function, "reqd_work_group_size");
    uint64_t total = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        total *= group->size[axis] = MIN(node_number(required, axis), WAVE_GROUP_LIMIT + 1);
    unsigned limit = listed_number(l, "amdgpu-flat-work-group-size", 1);
    if (total && total <= WAVE_GROUP_LIMIT)
        group->least = group->limit = total;
    else
        *group = (WaveGroup){.least = listed_number(l, "amdgpu-flat-work-group-size", 0),
                             .limit = limit ? MIN(limit, WAVE_GROUP_LIMIT) : WAVE_GROUP_LIMIT};
    for (unsigned axis = 0; axis < 3; axis++)
        group->most_groups[axis] = listed_number(l, "amdgpu-max-num-workgroups", axis);
    group->code_object = code_object_version(l->function);
    if (group->limit < l->pair->options.wave_size)
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, is_at_least(l, lane_id(l), group->limit),
                     "a lane outside its group");
}

static bool casts_address_space(LLVMValueRef value) {
    if ((LLVMIsAInstruction(value) || LLVMIsAConstantExpr(value)) &&
        opcode_of(value) == LLVMAddrSpaceCast)
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if ((LLVMIsAConstantExpr(operand) || LLVMIsAGlobalAlias(operand) ||
             is_aggregate(operand)) &&
            casts_address_space(operand))
            return true;
    }
    return false;
}

// An id is needed only by the intrinsic of its name. The pointers into the launch's data also serve
// casts, traps and whatever has no model.
static bool may_need(const Value *value, const char *attribute, const char *input) {
    bool is_id = strstr(input, ".id") || strcmp(input, "dispatch.ptr") == 0;
    if (!is_id && casts_address_space(value->handle))
        return true;
    if (!LLVMIsACallInst(value->handle))
        return false;
    LLVMValueRef callee = direct_callee(value->handle);
    if (!callee || !LLVMGetIntrinsicID(callee))
        return !callee || !string_attribute(callee, attribute);
    const char *name = value_name(callee);
    if (is_id)
        return g_str_has_suffix(name, input);
    return value->rule == &opaque_call_rule || strstr(name, "amdgcn.is.") ||
           (g_str_has_suffix(name, ".ptr") && !g_str_has_suffix(name, "dispatch.ptr"));
}

bool amdgpu_attribute_holds(Lowering *l, const char *key) {
    bool counts_agprs = strcmp(key, "amdgpu-agpr-alloc") == 0;
    g_autofree char *input =
        g_strdelimit(g_strdup(counts_agprs ? "agpr" : key + strlen("amdgpu-no-")), "-", '.');
    VEC_EACH (value, l->instructions)
        if (may_need(*value, key, input))
            return false;
    return true;
}

// The launch is the source's, and it is the same wherever in the function the id is read.
static Scalars work_item_id(Lowering *l, const Operation *op) {
    WaveInput input = launch_input(op);
    input.kind = op->rule->detail == 0 ? INPUT_WORKITEM_X : INPUT_ID;
    input.uniform = false;
    const WaveGroup *group = &l->pair->interface->group;
    input.span = group->size[0] ? group->size[op->rule->detail] : group->limit;
    return id_within_span(l, input, "a work-item outside its group");
}

static bool is_launch_pointer(const Value *value) {
    return value->rule && value->rule->intrinsic &&
           g_str_has_prefix(value->rule->intrinsic, "amdgcn.") &&
           g_str_has_suffix(value->rule->intrinsic, ".ptr");
}

// A pass that folds launch data leaves the load behind, with a short chain of dead users.
static bool is_dead(LLVMValueRef instruction, unsigned depth) {
    if (!depth || LLVMIsATerminatorInst(instruction) || effects_may_write(instruction))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
        if (!is_dead(LLVMGetUser(use), depth - 1))
            return false;
    return true;
}

// A set of hashes, one for each place in the launch's data that the function reads.
static uint64_t launch_data_read(Lowering *l) {
    enum { LONGEST_DEAD_CHAIN = 6 };
    uint64_t places = 0;
    VEC_EACH (value, l->instructions) {
        if ((*value)->rule->opcode != LLVMLoad || is_dead((*value)->handle, LONGEST_DEAD_CHAIN))
            continue;
        LLVMValueRef pointer = LLVMGetOperand((*value)->handle, 0);
        int64_t offset = 0;
        bool is_fixed = true;
        for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
            is_fixed &= add_constant_offset(l->layout->data, pointer, &offset);
        const Value *base = value_of(l, pointer);
        if (is_launch_pointer(base))
            places |= lane_bit(
                hash_combine(g_str_hash(base->rule->intrinsic), is_fixed ? offset : -1) % 64);
    }
    return places;
}

// AMDGPUUsage, "Kernel Argument Processing". Machine code is told the layout by its descriptor.
static uint64_t least_size(Lowering *l, const Operation *op) {
    LLVMValueRef function = l->pair->sides[SOURCE]->function;
    const char *stated = string_attribute(function, "amdgpu-implicitarg-num-bytes");
    if (l->pair->options.for_machine_code)
        return op->rule->detail;
    if (is_intrinsic(l->current, "amdgcn.implicitarg.ptr") && stated)
        return g_ascii_strtoull(stated, NULL, 0);
    if (!is_intrinsic(l->current, "amdgcn.kernarg.segment.ptr"))
        return op->rule->detail;
    if (!is_kernel(function))
        caveat(l, CAVEAT_LAUNCH, NO_VERDICT, "only a kernel has a kernarg segment");
    uint64_t bytes = 0;
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
        bytes += LLVMStoreSizeOfType(l->layout->data, LLVMTypeOf(it));
    return bytes;
}

// `detail` is the usual size of what it points at.
static Scalars launch_pointer(Lowering *l, const Operation *op) {
    bool is_implicit = is_intrinsic(l->current, "amdgcn.implicitarg.ptr");
    uint32_t alignment = is_implicit && !l->pair->options.for_machine_code ? 8 : 16;
    WaveInput input = launch_input(op);
    WaveObject object = {.key = input.key,
                         .name = input.key,
                         .kind = OBJECT_GLOBAL,
                         .constant = true,
                         .size = least_size(l, op),
                         .alignment = alignment};
    const WaveObject *added = wave_add_object(l->pair->interface, object);
    if (!added || input.type.kind != TYPE_POINTER) {
        unsupported(l, "this pointer to the launch's data");
        return poison_of(l, op->shape);
    }
    input.object = added->id;
    input.dereferenceable = object.size;
    input.alignment = alignment;
    uint32_t block = enter_prologue(l);
    Scalar pointer = read_input(l, input);
    Reg base = emit(l, OP_OBJECT_BASE, 64, 0, pointer.object, 0);
    // The input only gives machine code the same pointer.
    if (l->pair->options.for_machine_code)
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, differ(l, flat_address(l, pointer), base),
                     "a launch pointer that is not the start of its data");
    else
        pointer.value = resize(l, base, pointer.type.width);
    l->builder.block = block;
    return one_scalar(l, pointer);
}

void compare_launch_data(Pair *pair) {
    if (launch_data_read(pair->sides[SOURCE]) != launch_data_read(pair->sides[TARGET]))
        pair_caveat(pair, CAVEAT_LAUNCH, NO_LONE_WAVE_WITNESS,
                    "only one side reads some data of the launch, which the kernel's arguments and "
                    "attributes may fix");
}

#define LAUNCH(name, handler, detail) {0, "amdgcn." name, NULL, handler, 0, detail, RULE_SETTLES}

const Rule launch_rules[] = {
    LAUNCH("workitem.id.x", work_item_id, 0),
    LAUNCH("workitem.id.y", work_item_id, 1),
    LAUNCH("workitem.id.z", work_item_id, 2),
    LAUNCH("workgroup.id.x", group_id, 0),
    LAUNCH("workgroup.id.y", group_id, 1),
    LAUNCH("workgroup.id.z", group_id, 2),
    LAUNCH("dispatch.id", launch_id, 0),
    LAUNCH("dispatch.ptr", launch_pointer, 64),
    LAUNCH("implicitarg.ptr", launch_pointer, 256),
    LAUNCH("kernarg.segment.ptr", launch_pointer, 256),
    LAUNCH("queue.ptr", launch_pointer, 256),
    {0},
};
