// The value of each register and stack slot, in each block.
#pragma once

#include "core/gcn/lower/machine.h"

void state_begin(Machine *m);
// Instructions go to the end of that block from now on.
void state_enter(Machine *m, uint32_t node);
uint32_t wave_block_of(const Machine *m, uint32_t node);
// Whether the header of any loop has been entered so far.
bool has_entered_loop(const Machine *m);
// Connects the phis that are new since the last call, or asks for a restart.
void state_finish(Machine *m);
void state_clear(Machine *m);
Reg read_location(Machine *m, Location location);
void write_location(Machine *m, Location location, Reg value);
Reg entry_value(Machine *m, Location location);
// Whether any instruction so far has read or written it.
bool location_is_touched(const Machine *m, Location location);
// What one lane of `value` holds, seeing through v_writelane.
Reg read_fixed_lane(Machine *m, Reg value, unsigned lane);
// What MIR leaves in the location when it calls it undefined, at that line.
Reg undefined_value(Machine *m, Location location, uint32_t line);
// A value that nothing has set.
Reg garbage(Machine *m, const char *name, unsigned width, bool uniform);
