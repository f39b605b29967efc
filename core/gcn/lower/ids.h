// The work-item and group ids that code is started with.
#pragma once

#include "core/gcn/lower/machine.h"

Reg workitem_id(Machine *m, unsigned axis);
// The first `axes` of them, in one register.
Reg packed_workitem_ids(Machine *m, unsigned axes);
Reg group_id(Machine *m, unsigned axis);
// gfx12 keeps the group's ids in trap registers.
void set_architected_group_ids(Machine *m, bool has_z);
// Leaves out the launches in which a y or z id is not zero.
void assume_flat_group(Machine *m);
