// The bytes behind the launch's pointers: which of them each side reads, and what the source's
// attributes say that they hold.
#include "core/llvm/effects.h"
#include "core/lower/gpu/gpu.h"
#include "core/support/rng.h"

enum { LONGEST_DEAD_CHAIN = 6 };

static bool is_launch_pointer(const IrValue *value) {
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

// The launch's pointer that a live load reads through, or NULL. The offset is -1 if it varies.
static const Rule *place_read(Lowering *l, const IrValue *load, int64_t *offset) {
    if (load->rule->opcode != LLVMLoad)
        return NULL;
    LLVMValueRef pointer = LLVMGetOperand(load->handle, 0);
    bool is_fixed = true;
    for (*offset = 0; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        is_fixed &= add_constant_offset(l->layout->data, pointer, offset);
    *offset = is_fixed ? *offset : -1;
    const IrValue *base = value_of(l, pointer);
    return is_launch_pointer(base) && !is_dead(load->handle, LONGEST_DEAD_CHAIN) ? base->rule
                                                                                 : NULL;
}

// A set of hashes, one for each place in the launch's data that the function reads.
static uint64_t launch_data_read(Lowering *l) {
    uint64_t places = 0;
    VEC_EACH (value, l->instructions) {
        int64_t offset;
        const Rule *pointer = place_read(l, *value, &offset);
        if (pointer)
            places |= lane_bit(hash_combine(g_str_hash(pointer->intrinsic), offset) % 64);
    }
    return places;
}

void compare_launch_data(Pair *pair) {
    if (launch_data_read(pair->sides[SOURCE]) != launch_data_read(pair->sides[TARGET]))
        pair_caveat(pair, CAVEAT_LAUNCH, NO_LONE_WAVE_WITNESS,
                    "only one side reads some data of the launch, which the kernel's arguments and "
                    "attributes may fix");
}

static unsigned count_uses(Lowering *l, const Rule *pointer, int64_t field) {
    unsigned count = 0;
    VEC_EACH (value, l->instructions) {
        int64_t offset;
        if (place_read(l, *value, &offset) != pointer || offset != field)
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse((*value)->handle); use; use = LLVMGetNextUse(use))
            count += !is_dead(LLVMGetUser(use), LONGEST_DEAD_CHAIN);
    }
    return count;
}

// Its value, or 0 unless the target uses it less than the source. Random bytes seldom keep a fact,
// so stating one that no pass has used would only cost runs.
static Reg folded_field(Lowering *l, Scalar pointer, unsigned offset, unsigned bytes) {
    if (count_uses(l->pair->sides[TARGET], l->current->rule, offset) >=
        count_uses(l->pair->sides[SOURCE], l->current->rule, offset))
        return 0;
    WaveAccess access = {.plane = PLANE_DATA, .bytes = bytes, .region = REGION_CONSTANT};
    return wave_load(&l->builder, access, pointer.object,
                     binary_with(l, OP_ADD, flat_address(l, pointer), offset), l->yes);
}

static void state_constant(Lowering *l, Reg field, unsigned value) {
    if (field)
        wave_stop_if(&l->builder, OP_EXCLUDE_IF, invert(l, equals(l, field, value)),
                     "launch data that the function's attributes rule out");
}

static void state_group_count(Lowering *l, Reg count, unsigned axis) {
    static const char *const keys[] = {"workgroup.id.x", "workgroup.id.y", "workgroup.id.z"};
    if (!count)
        return;
    WaveInput id = {keys[axis],      keys[axis],
                    INPUT_ID,        integer_type(32),
                    .uniform = true, .span = l->pair->interface->group.most_groups[axis]};
    wave_stop_if(&l->builder, OP_EXCLUDE_IF,
                 invert(l, binary(l, OP_ULT, read_input(l, id).value, count)),
                 "a group outside its grid");
}

static bool is_first_of_its_rule(const Lowering *l) {
    uint32_t first = 0;
    while (l->instructions.at[first]->rule != l->current->rule)
        first++;
    return l->instructions.at[first] == l->current;
}

// HSA's dispatch packet, and AMDGPUUsage, "Code Object V5 Metadata". The counts are of whole
// groups, so they cover every group only where none is partial.
void state_launch_data(Lowering *l, Scalar pointer, uint64_t size) {
    enum { PACKET_GROUP_SIZE = 4, GROUP_SIZE = 12, REMAINDER = 18, END = 24 };
    const WaveGroup *group = &l->pair->interface->group;
    if (!l->pair->sides[TARGET] || !group->code_object || size < END || !is_first_of_its_rule(l))
        return;
    bool is_packet = is_intrinsic(l->current, "amdgcn.dispatch.ptr");
    if (!is_packet &&
        (!is_intrinsic(l->current, "amdgcn.implicitarg.ptr") || group->code_object < 5))
        return;
    const char *uniform =
        string_attribute(l->pair->sides[SOURCE]->function, "uniform-work-group-size");
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned offset = (is_packet ? PACKET_GROUP_SIZE : GROUP_SIZE) + 2 * axis;
        if (group->size[axis])
            state_constant(l, folded_field(l, pointer, offset, 2), group->size[axis]);
        if (is_packet || g_strcmp0(uniform, "true") != 0)
            continue;
        state_constant(l, folded_field(l, pointer, REMAINDER + 2 * axis, 2), 0);
        state_group_count(l, folded_field(l, pointer, 4 * axis, 4), axis);
    }
}
