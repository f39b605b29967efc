// What the code declares of itself, and holding it to that.
#pragma once

#include "core/gcn/lower/machine.h"

// Reads what the code declares: registers, scratch, LDS and the float mode.
void read_declarations(Machine *m);
// The last of these alone.
void read_modes(Machine *m);
// Faults if the instruction names a register beyond those declared.
void check_register_limits(Machine *m);
void check_register_limit(Machine *m, Location location, unsigned count, const char *name);
