// The work-item ids that the lanes of one wave can have.
#pragma once

#include "core/wave/world.h"

// 0 to 2 for a work-item id that the source reads, else -1.
int workitem_axis(const WaveInput *input);
// The id on that axis of the work-item with that index in a group of that size.
unsigned workitem_id_at(const unsigned *size, unsigned index, unsigned axis);
// Whether the size is known and no wave spans two rows, so that x follows the lane.
bool group_has_whole_rows(const WaveGroup *group, unsigned wave_size);
// Whether some wave of some group that the source allows gives these lanes their ids.
bool ids_fit_a_group(const WaveProgram *source, World *world, LaneMask lanes);
