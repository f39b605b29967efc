// What a launch gives a wave: ids, the shape of its group, and pointers to its data.
#include "core/lower/gpu/gpu.h"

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

// The launch is the source's, and it is the same wherever in the function the id is read.
static Scalars work_item_id(Lowering *l, const Operation *op) {
    WaveInput input = launch_input(op);
    input.kind = op->rule->detail == 0 ? INPUT_WORKITEM_X : INPUT_ID;
    input.uniform = false;
    const WaveGroup *group = &l->pair->interface->group;
    input.span = group->size[0] ? group->size[op->rule->detail] : group->limit;
    return id_within_span(l, input, "a work-item outside its group");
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
    // The segment is as aligned as its most aligned argument.
    LLVMValueRef kernel = l->pair->sides[SOURCE]->function;
    if (is_intrinsic(l->current, "amdgcn.kernarg.segment.ptr") &&
        !l->pair->options.for_machine_code)
        for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
            alignment = MAX(alignment, kernarg_alignment(kernel, i, l->layout->data));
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
    state_launch_data(l, pointer, object.size);
    l->builder.block = block;
    return one_scalar(l, pointer);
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
