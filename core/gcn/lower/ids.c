// The work-item and group ids that code is started with.
#include "core/gcn/lower/ids.h"

#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/state.h"

enum { WORKITEM_ID_BITS = 10 };
enum { TTMP_GROUP_X = LOCATION_TTMP + 9, TTMP_GROUP_YZ = LOCATION_TTMP + 7 };

static const char *const workitem_keys[] = {"workitem.id.x", "workitem.id.y", "workitem.id.z"};
static const char *const group_keys[] = {"workgroup.id.x", "workgroup.id.y", "workgroup.id.z"};

// An id that the source does not read is as good as garbage.
static Reg id_input(Machine *m, const char *key, WaveInputKind kind, bool uniform, unsigned span) {
    WaveInput input = {
        key,     key,         m->has_source ? INPUT_GARBAGE : kind, {TYPE_INTEGER, 32, 0},
        uniform, .span = span};
    return wave_input(&m->builder, wave_add_input(m->interface, input), PART_VALUE);
}

static void assume(Machine *m, Reg condition, const char *otherwise) {
    exclude_if(m, both(m, m->launched, bit_not(m, condition)), otherwise);
}

// Then x counts up from lane 0 and the other ids are uniform, which llc relies on.
static bool waves_stay_in_rows(const Machine *m) {
    const Signature *signature = m->signature;
    const unsigned *size = signature->group_limit;
    return signature->has_fixed_group && (size[0] % m->wave_size == 0 || size[1] * size[2] == 1);
}

static Reg workitem_id_in_row(Machine *m, unsigned axis, unsigned limit) {
    Reg step = axis ? constant(m, 32, 0) : m->lane_id;
    unsigned unit = axis ? 1 : m->wave_size;
    int index = wave_find_input(m->interface, workitem_keys[axis]);
    if (m->has_source && (index < 0 || m->interface->inputs.at[index].kind == INPUT_GARBAGE)) {
        Reg any = with_constant(m, OP_UREM, garbage(m, workitem_keys[axis], 32, true),
                                MAX(limit / unit, 1));
        return binary(m, OP_ADD, with_constant(m, OP_MUL, any, unit), step);
    }
    Reg id = id_input(m, workitem_keys[axis], axis ? INPUT_ID : INPUT_WORKITEM_X, false, limit);
    Reg start = binary(m, OP_SUB, id, step);
    Reg first_lane = widen(m, unary(m, OP_TRAILING_ZEROS, m->entry_exec), 32);
    assume(m,
           both(m, is_zero(m, with_constant(m, OP_AND, start, unit - 1)),
                binary(m, OP_EQ, start, binary(m, OP_READ_LANE, start, first_lane))),
           "work-item ids that no wave of this group has");
    return id;
}

Reg workitem_id(Machine *m, unsigned axis) {
    unsigned limit = m->signature->group_limit[axis];
    Reg zero = constant(m, 32, 0);
    Reg id = limit == 1              ? zero
             : waves_stay_in_rows(m) ? workitem_id_in_row(m, axis, limit)
                                     : id_input(m, workitem_keys[axis],
                                                axis ? INPUT_ID : INPUT_WORKITEM_X, false, limit);
    return m->boundary->workitem_ids[axis] =
               choose(m, with_constant(m, OP_ULT, id, limit), id, zero);
}

Reg packed_workitem_ids(Machine *m, unsigned axes) {
    Reg ids = field(m, workitem_id(m, 0), 0, WORKITEM_ID_BITS);
    for (unsigned axis = 1; axis < axes; axis++)
        ids = join_halves(m, field(m, workitem_id(m, axis), 0, WORKITEM_ID_BITS), ids);
    return widen(m, ids, 32);
}

Reg group_id(Machine *m, unsigned axis) {
    return id_input(m, group_keys[axis], INPUT_ID, true, 0);
}

static Reg short_group_id(Machine *m, unsigned axis) {
    enum { LIMIT = 1 << 16 };
    Reg id = group_id(m, axis);
    WaveInput *input = &m->interface->inputs.at[wave_find_input(m->interface, group_keys[axis])];
    if (!input->span || input->span > LIMIT)
        input->span = LIMIT;
    if (input->kind != INPUT_GARBAGE)
        assume(m, with_constant(m, OP_ULT, id, LIMIT), "a group id beyond 16 bits");
    return field(m, id, 0, 16);
}

void set_architected_group_ids(Machine *m, bool has_z) {
    if (!(m->features & GFX12))
        return;
    set_at_entry(m, TTMP_GROUP_X, group_id(m, 0));
    Reg z = has_z ? short_group_id(m, 2) : constant(m, 16, 0);
    set_at_entry(m, TTMP_GROUP_YZ, join_halves(m, z, short_group_id(m, 1)));
}

void assume_flat_group(Machine *m) {
    for (unsigned axis = 1; axis < 3; axis++) {
        int index = wave_find_input(m->interface, workitem_keys[axis]);
        if (index < 0 || !m->boundary->workitem_ids[axis])
            continue;
        m->interface->inputs.at[index].span = 1;
        assume(m, is_zero(m, m->boundary->workitem_ids[axis]), "a group that is not flat");
    }
}
