// AMDGPUUsage, "Non-Kernel Functions".
#include "core/gcn/abi/places.h"

#include "core/gcn/abi/convention.h"

Places places_of_function(const Signature *signature, InregRule rule, bool has_flat_scratch) {
    enum { QUEUE_POINTER_SGPRS = 3 << 6 };
    // An amdgpu_gfx function gets no ids, which frees their register.
    Places places = {rule == INREG_IN_FIRST_SGPRS ? 0 : signature->reserved_sgprs,
                     rule == INREG_IGNORED ? 0 : RETURN_ADDRESS,
                     .vgpr_limit = WORKITEM_IDS_VGPR + signature->is_graphics,
                     .keeps_files_apart = signature->is_graphics};
    if (rule == INREG_IN_QUEUE_POINTER)
        places.taken_sgprs &= ~(uint64_t)QUEUE_POINTER_SGPRS;
    if (!has_flat_scratch || signature->is_graphics)
        places.taken_sgprs |= SCRATCH_DESCRIPTOR_SGPRS;
    return places;
}

Location places_free_sgpr(const Places *places) {
    return __builtin_ctzll(~places->taken_sgprs);
}

Location places_take(Places *places, bool in_sgpr) {
    Location sgpr = places_free_sgpr(places);
    if (in_sgpr && sgpr < places->sgpr_limit) {
        places->taken_sgprs |= (uint64_t)1 << sgpr;
        return sgpr;
    }
    if (places->next_vgpr < places->vgpr_limit && !(in_sgpr && places->keeps_files_apart))
        return LOCATION_VGPR + places->next_vgpr++;
    places->stack_bytes += 4;
    return LOCATION_SLOT + places->stack_bytes / 4 - 1;
}

uint32_t places_take_copy(Places *places, const Part *part) {
    uint32_t alignment = MAX(part->copy_alignment, 4);
    uint32_t offset = (places->stack_bytes + alignment - 1) / alignment * alignment;
    places->stack_bytes = offset + MAX(part->copied_bytes + 3, 4) / 4 * 4;
    return offset;
}
