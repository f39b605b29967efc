// Finds what the literals of assembled code refer to: symbols, and the targets of long branches.
#pragma once

#include "core/gcn/read/function.h"

// The index of the s_getpc_b64 whose result instruction `index` adds a literal to, or -1.
int reference_base(const InstructionVec *instructions, uint32_t index);

// Turns each literal that a relocation fills, or that the linker has, into a symbol.
void references_find_symbols(MachineFunction *function);

// Whether instruction `index` is an s_setpc_b64 to a fixed distance from an s_getpc_b64.
bool reference_far_target(const InstructionVec *instructions, uint32_t index, uint64_t *address);
