// One access to memory: its checks, and the planes that hold its bytes.
#include "core/lower/access.h"

// The function's own attributes forbid the access if they do so for all that it may be based on.
static void check_promises(Lowering *l, const AccessRequest *request, const Site *site,
                           AccessKind kind) {
    bool writes = kind == ACCESS_WRITE;
    uint64_t roots = roots_of(l, request->handle).kinds & ~ROOT_NULL, forbidden = 0;
    AttributeFlags on_argument = writes ? ATTR_NO_WRITE : ATTR_NO_READ;
    bool no_arguments = l->attributes & (writes ? ATTR_NO_ARGUMENT_WRITE : ATTR_NO_ARGUMENT_READ);
    bool no_others = l->attributes & (writes ? ATTR_NO_OTHER_WRITE : ATTR_NO_OTHER_READ);
    if (roots & ROOT_UNKNOWN)
        roots |= l->kept & ROOT_ARGUMENTS;
    for (unsigned i = 0; i < MIN(l->parameter_count, ROOT_LAST_ARGUMENT); i++)
        if (no_arguments || l->parameters[i].flags & on_argument)
            forbidden |= argument_root(i);
    if (no_others)
        forbidden |= ROOT_GLOBAL | ROOT_UNKNOWN;
    if (!(roots & forbidden))
        return;
    if (!writes && (site->access.region == REGION_CONSTANT))
        return;
    // What is only written may still be read back.
    bool is_certain = !(roots & ~forbidden) && !may_be_local(l, request->handle) &&
                      (writes || (!l->writes_memory && !l->has_calls));
    if (!is_certain) {
        doubt(l, "its attributes about memory");
        return;
    }
    if (writes) {
        undefined_if(l, request->when, "store that an attribute forbids");
        return;
    }
    undefined_if(l, both(l, request->when, emit(l, OP_OBJECT_WRITABLE, 1, 0, site->object, 0)),
                 "load that an attribute forbids");
    unsure_if(l, request->when, "a forbidden load from what may be a global constant");
}

// A target that casts its way into a constant address space has to show that nothing changes there.
static bool is_constant_memory(Lowering *l, LLVMValueRef pointer) {
    const Lowering *source = l->pair->sides[SOURCE], *target = l->pair->sides[TARGET];
    if (is_constant_global(roots_of(l, pointer).only))
        return true;
    return layout_is_constant_space(l->layout, address_space_of(pointer)) &&
           !source->casts_to_constant && !(target && target->casts_to_constant);
}

static void choose_planes(Lowering *l, const AccessRequest *request, Site *site) {

    const Local *local = local_of(l, request->handle);
    unsigned space = address_space_of(request->handle);
    site->access.space = request->pointer.type.format;
    site->access.any_space = l->layout->is_amdgcn && space == AS_FLAT;
    if (local && local->own_region)
        site->access.region = REGION_FIRST_PRIVATE + local->id - OBJECT_FIRST_PRIVATE;
    else if (request->kind == ACCESS_READ && is_constant_memory(l, request->handle))
        site->access.region = REGION_CONSTANT;
    else
        site->access.alias_class = alias_class_of(l, l->current->handle);
    site->planes[PLANE_DATA] = site->planes[PLANE_POISON] = true;
    site->planes[PLANE_UNDEF] = may_point_at_undef(l, request->handle);
    site->planes[PLANE_PROVENANCE] = l->pair->tracks_provenance;
}

static Reg is_read_only(Lowering *l, LLVMValueRef pointer, Reg object) {
    if (layout_is_constant_space(l->layout, address_space_of(pointer)))
        return l->yes;
    if (roots_of(l, pointer).kinds == ROOT_LOCAL)
        return l->no;
    return invert(l, emit(l, OP_OBJECT_WRITABLE, 1, 0, object, 0));
}

// LangRef does not say whether such a callee can free, so nothing may depend on the answer.
static void check_perhaps_freed(Lowering *l, const Site *site) {
    Reg is_freed = both(l, site->when, binary(l, OP_EQ, l->perhaps_freed, site->object));
    wave_stop_if(&l->builder, l->side == SOURCE ? OP_UNDEFINED_IF : OP_UNSURE_IF, is_freed,
                 "a use of what a callee may have freed");
}

Site open_site(Lowering *l, AccessRequest request) {
    Scalar pointer = request.pointer;
    LLVMValueRef handle = request.handle;
    if (!pointer.object || (l->layout->is_amdgcn && address_space_of(handle) == AS_REGION)) {
        unsupported(l, "an access to address space %u", address_space_of(handle));
        return (Site){
            constant(l, OBJECT_WIDTH, 0), constant(l, 64, 0), l->no, l->no, {0}, {true, true}};
    }
    Site site = {.address = flat_address(l, pointer), .when = request.when};
    site.object = resolve_object(l, handle, pointer.object, site.address);
    redirect_null(l, &site.object, &site.address);
    site.dead = is_dead_local(l, handle, site.object);
    choose_planes(l, &request, &site);

    bool writes = request.kind & ACCESS_WRITE;
    if (is_valid_null(l, handle))
        unsure_if(l, both(l, site.when, equals(l, site.object, OBJECT_NONE)),
                  "an access through null where that is valid");
    undefined_if(
        l, both(l, site.when, is_outside(l, handle, site.object, site.address, request.bytes)),
        writes ? "store out of bounds" : "load out of bounds");
    undefined_if(l, both(l, site.when, is_misaligned(l, pointer.value, request.alignment)),
                 writes ? "misaligned store" : "misaligned load");
    undefined_if(l, both(l, site.when, is_freed(l, handle, site.object)), "use after free");
    if (l->perhaps_freed && !local_of(l, handle))
        check_perhaps_freed(l, &site);
    // In bounds, an allocation is not null.
    const Local *local = local_of(l, handle);
    if (local)
        site.object = constant(l, OBJECT_WIDTH, local->id);
    if (writes) {
        undefined_if(l, both(l, site.when, is_read_only(l, handle, site.object)),
                     "store to constant memory");
        undefined_if(l, both(l, site.when, site.dead), "store to a local outside its lifetime");
        check_promises(l, &request, &site, ACCESS_WRITE);
    }
    if (request.kind & ACCESS_READ)
        check_promises(l, &request, &site, ACCESS_READ);
    return site;
}

Site site_at(Lowering *l, Site site, Reg offset) {
    site.address = binary(l, OP_ADD, site.address, offset);
    return site;
}

static WaveAccess access_of(const Site *site, WavePlane plane, unsigned bytes) {
    WaveAccess access = site->access;
    access.plane = plane;
    access.bytes = bytes;
    return access;
}

static Reg default_cells(Lowering *l, WavePlane plane, unsigned bytes) {
    return constant(l, bytes * wave_cell_width(plane), plane == PLANE_PROVENANCE ? ~(Bits)0 : 0);
}

Reg load_plane(Lowering *l, const Site *site, WavePlane plane, unsigned bytes) {
    if (!site->planes[plane])
        return default_cells(l, plane, bytes);
    Reg cells = wave_load(&l->builder, access_of(site, plane, bytes), site->object, site->address,
                          site->when);
    return plane == PLANE_POISON ? either(l, cells, resize_signed(l, site->dead, bytes)) : cells;
}

void store_plane(Lowering *l, const Site *site, WavePlane plane, unsigned bytes, Reg cells) {
    unsigned most = MAX_WIDTH / wave_cell_width(plane);
    if (!site->planes[plane])
        return;
    if (bytes > most) {
        Site rest = site_at(l, *site, constant(l, 64, most));
        store_plane(l, site, plane, most, 0);
        store_plane(l, &rest, plane, bytes - most, 0);
        return;
    }
    wave_store(&l->builder, access_of(site, plane, bytes), site->object, site->address, site->when,
               cells ? cells : default_cells(l, plane, bytes));
}

void store_cells(Lowering *l, const Site *site, unsigned bytes, Cells cells) {
    for (WavePlane plane = 0; plane < PLANE_COUNT; plane++)
        store_plane(l, site, plane, bytes, cells.planes[plane]);
}
