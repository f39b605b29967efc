// Hands out the registers and stack slots of a shader's or a function's arguments.
#pragma once

#include "core/gcn/abi/launch.h"

enum { WORKITEM_IDS_VGPR = 31, GROUP_ID_SGPRS = 12 };

typedef struct {
    uint64_t taken_sgprs;
    unsigned sgpr_limit, next_vgpr, vgpr_limit;
    uint32_t stack_bytes;
    bool keeps_files_apart; // what finds no SGPR goes to the stack, and not to a VGPR
} Places;

Places places_of_function(const Signature *signature, InregRule rule, bool has_flat_scratch);
Location places_free_sgpr(const Places *places);
// For one dword. LOCATION_SLOT stands for the one at the stack pointer.
Location places_take(Places *places, bool in_sgpr);
// For the bytes of a byval argument. Returns their offset from the stack pointer.
uint32_t places_take_copy(Places *places, const Part *part);
