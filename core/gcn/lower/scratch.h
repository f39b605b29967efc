// How a wave finds its scratch memory.
#pragma once

#include "core/gcn/lower/machine.h"

Reg scratch_wave_offset(Machine *m);
// These lead to the wave's own scratch, or else to that of the dispatch.
Reg scratch_base(Machine *m, bool is_own);
Reg scratch_descriptor(Machine *m, bool is_own, unsigned wave_size);
bool is_scratch_descriptor(Machine *m, Location descriptor);
bool points_at_scratch_descriptor(Machine *m, Location pointer);
// The lane's address that the descriptor and a scalar offset stand for.
Reg scratch_buffer_offset(Machine *m, Location descriptor, Reg wave_offset);
// Faults, in the active lanes where `when` holds, if FLAT_SCRATCH does not lead there.
void require_flat_scratch(Machine *m, Reg when);
