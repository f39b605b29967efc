// What a launch gives a wave: ids, the shape of its group, and pointers to its data.
#include "core/lower/gpu/gpu.h"

#include <string.h>

enum { MAX_GROUP_SIZE = 1024 };

static WaveInput launch_input(const Operation *op) {
    const char *key = op->rule->intrinsic + strlen("amdgcn.");
    return (WaveInput){key, key, INPUT_ID, op->shape->types[0], .uniform = true};
}

static Scalars launch_id(Lowering *l, const Operation *op) {
    return one_scalar(l, read_input(l, launch_input(op)));
}

static uint64_t required_group_size(Lowering *l, unsigned dimension) {
    return node_number(function_metadata_named(l->function, "reqd_work_group_size"), dimension);
}

static uint64_t flat_size_limit(Lowering *l) {
    const char *flat = string_attribute(l->function, "amdgpu-flat-work-group-size");
    const char *most = flat ? strchr(flat, ',') : NULL;
    uint64_t limit = most ? strtoull(most + 1, NULL, 10) : 0;
    return limit && limit < MAX_GROUP_SIZE ? limit : MAX_GROUP_SIZE;
}

static uint64_t group_size_limit(Lowering *l, unsigned dimension) {
    uint64_t required = required_group_size(l, dimension);
    return required ? MIN(required, MAX_GROUP_SIZE) : flat_size_limit(l);
}

void exclude_missing_lanes(Lowering *l) {
    uint64_t size =
        required_group_size(l, 0) * required_group_size(l, 1) * required_group_size(l, 2);
    size = size ? size : flat_size_limit(l);
    if (size < l->pair->options.wave_size)
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, is_at_least(l, lane_id(l), size),
                     "a lane outside its group");
}

static bool casts_address_space(LLVMValueRef value) {
    if (opcode_of(value) == LLVMAddrSpaceCast)
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (LLVMIsAConstantExpr(LLVMGetOperand(value, i)) &&
            casts_address_space(LLVMGetOperand(value, i)))
            return true;
    return false;
}

// An id is needed only by the intrinsic of its name. The pointers into the launch's data also serve
// casts, traps and whatever has no model.
static bool may_need(const Value *value, const char *attribute, const char *input) {
    bool is_id = strstr(input, ".id") || strcmp(input, "dispatch.ptr") == 0;
    if (!LLVMIsACallInst(value->handle))
        return !is_id && casts_address_space(value->handle);
    LLVMValueRef callee = direct_callee(value->handle);
    if (!callee || !LLVMGetIntrinsicID(callee))
        return !callee || !string_attribute(callee, attribute);
    const char *name = value_name(callee);
    if (is_id)
        return g_str_has_suffix(name, input);
    return value->rule == &opaque_call_rule || casts_address_space(value->handle) ||
           strstr(name, "amdgcn.is.") ||
           (g_str_has_suffix(name, ".ptr") && !g_str_has_suffix(name, "dispatch.ptr"));
}

bool amdgpu_attribute_holds(Lowering *l, const char *key) {
    if (l->side == SOURCE)
        return false;
    bool counts_agprs = strcmp(key, "amdgpu-agpr-alloc") == 0;
    if (!g_str_has_prefix(key, "amdgpu-no-") && !counts_agprs)
        return strcmp(key, "amdgpu-waves-per-eu") == 0 || strcmp(key, "amdgpu-memory-bound") == 0 ||
               strcmp(key, "amdgpu-wave-limiter") == 0;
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
    input.span = group_size_limit(l->pair->sides[SOURCE], op->rule->detail);
    if (group_size_limit(l, op->rule->detail) < input.span)
        pair_caveat(l->pair, CAVEAT_LAUNCH, NO_PROOF,
                    "the target allows fewer work-items in a group");
    uint32_t block = enter_prologue(l);
    Scalar id = read_input(l, input);
    wave_stop_if(&l->builder, OP_EXCLUDE_IF, is_at_least(l, id.value, input.span),
                 "a work-item outside its group");
    l->builder.block = block;
    return one_scalar(l, id);
}

// `detail` is the least size of what it points at.
static Scalars launch_pointer(Lowering *l, const Operation *op) {
    enum { ALIGNMENT = 16 };
    WaveInput input = launch_input(op);
    WaveObject object = {.key = input.key,
                         .name = input.key,
                         .kind = OBJECT_GLOBAL,
                         .constant = true,
                         .size = op->rule->detail,
                         .alignment = ALIGNMENT};
    const WaveObject *added = wave_add_object(l->pair->interface, object);
    if (!added || input.type.kind != TYPE_POINTER) {
        unsupported(l, "this pointer to the launch's data");
        return poison_of(l, op->shape);
    }
    input.object = added->id;
    input.dereferenceable = object.size;
    input.alignment = ALIGNMENT;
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

void compare_launches(Pair *pair) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    unsigned wave_size = lower_wave_size(source->function, NULL);
    if (wave_size && wave_size != lower_wave_size(target->function, NULL))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF, "the wave size changed");
    for (unsigned dimension = 0; dimension < 3 && required_group_size(target, dimension);
         dimension++)
        if (required_group_size(source, dimension) != required_group_size(target, dimension))
            pair_caveat(pair, CAVEAT_ABI, NO_PROOF,
                        "only the target requires that size of a group");
}

#define LAUNCH(name, handler, detail) {0, "amdgcn." name, NULL, handler, 0, detail, RULE_SETTLES}

const Rule launch_rules[] = {
    LAUNCH("workitem.id.x", work_item_id, 0),
    LAUNCH("workitem.id.y", work_item_id, 1),
    LAUNCH("workitem.id.z", work_item_id, 2),
    LAUNCH("workgroup.id.x", launch_id, 0),
    LAUNCH("workgroup.id.y", launch_id, 0),
    LAUNCH("workgroup.id.z", launch_id, 0),
    LAUNCH("dispatch.id", launch_id, 0),
    LAUNCH("dispatch.ptr", launch_pointer, 64),
    LAUNCH("implicitarg.ptr", launch_pointer, 256),
    LAUNCH("kernarg.segment.ptr", launch_pointer, 256),
    LAUNCH("queue.ptr", launch_pointer, 256),
    {0},
};
