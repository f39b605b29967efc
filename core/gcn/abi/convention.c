#include "core/gcn/abi/convention.h"

#include "core/gcn/isa/target.h"

ScratchAccess convention_scratch_access(const GcnFunction *function) {
    if (function->code->features & ARCHITECTED_SCRATCH || function->signature.has_flat_scratch)
        return SCRATCH_FLAT;
    ScratchAccess access = SCRATCH_UNSHOWN;
    bool has_written = false;
    VEC_EACH (instruction, function->code->instructions) {
        const char *name = instruction->opcode->name;
        const Operand *first = &instruction->operands[0], *descriptor = &instruction->operands[2];
        if (instruction->opcode->unit == UNIT_VMEM && g_str_has_prefix(name, "scratch_"))
            return SCRATCH_FLAT;
        if (instruction->opcode->unit == UNIT_VMEM && descriptor->kind == OPERAND_REGISTER &&
            descriptor->location == 0 && descriptor->count == 4 &&
            ((!has_written && function->signature.has_alloca) ||
             instruction->operands[3].location - STACK_POINTER < 2))
            access = SCRATCH_BY_DESCRIPTOR;
        has_written |= instruction->output_count && first->count && first->location < 4;
    }
    return access;
}

// llc 21 gave every second eight from s40 to the caller, so those count only for an older one.
static bool saves_sgpr(const GcnFunction *function, unsigned sgpr) {
    const Settings *settings = gcn_settings(function);
    if (function->signature.is_graphics && sgpr < 64 && sgpr != STACK_POINTER &&
        sgpr != FRAME_POINTER)
        return sgpr >= 4 && sgpr < RETURN_ADDRESS && settings->is_from_new_llc > 0;
    return sgpr >= STACK_POINTER && (sgpr % 16 < 8 || sgpr >= 96 || settings->is_from_old_llc > 0);
}

bool convention_saves(const GcnFunction *function, ScratchAccess access, Location location) {
    if (location < 4)
        return access == SCRATCH_BY_DESCRIPTOR;
    if (location < SGPR_COUNT)
        return saves_sgpr(function, location);
    // The manual leaves MODE open, but the caller's code was compiled for its own.
    if (location_is_scalar(location))
        return location == LOCATION_MODE || location - LOCATION_FLAT_SCRATCH < 2;
    if (location >= LOCATION_AGPR)
        return function->code->features & HAS_CDNA2 && location - LOCATION_AGPR >= 32;
    return location >= LOCATION_VGPR + 40 && location % 16 >= 8;
}

bool convention_spoils(const GcnFunction *function, const Signature *callee, Location location) {
    if (location >= SGPR_COUNT && location_is_scalar(location))
        return location - LOCATION_VCC < 2 || location == LOCATION_M0;
    if (location >= SGPR_COUNT)
        return !convention_saves(function, SCRATCH_UNSHOWN, location);
    if (callee->is_graphics)
        return location > FRAME_POINTER + 1 && location < 64 &&
               gcn_settings(function)->is_from_new_llc > 0;
    return location >= 4 && location < RETURN_ADDRESS;
}
