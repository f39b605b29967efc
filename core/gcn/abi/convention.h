// What an ordinary function is given and must keep. AMDGPUUsage, "Non-Kernel Functions".
#pragma once

#include "core/gcn/abi/function.h"

enum { RETURN_ADDRESS = 30, STACK_POINTER = 32, FRAME_POINTER = 33 }; // SGPRs
enum { SCRATCH_DESCRIPTOR_SGPRS = 0xf };

// Before gfx11 and gfx942, llc reaches scratch through a descriptor in s[0:3], unless a flag of its
// own says otherwise. Code with no stack does not show which.
typedef enum { SCRATCH_UNSHOWN, SCRATCH_BY_DESCRIPTOR, SCRATCH_FLAT } ScratchAccess;

ScratchAccess convention_scratch_access(const GcnFunction *function);

// In the lanes that were active at the call. The inactive lanes of every VGPR are saved too.
bool convention_saves(const GcnFunction *function, ScratchAccess access, Location location);
// Whether such a callee of the function may change it, under every llc that the file may be from.
bool convention_spoils(const GcnFunction *function, const Signature *callee, Location location);
