// One access to memory: its checks, and the planes that hold its bytes.
#include "core/lower/memory/memory.h"

static AttributeFlags ruling_out(AccessKind kinds, AttributeFlags no_read,
                                 AttributeFlags no_write) {
    return (kinds & ACCESS_READ ? no_read : 0) | (kinds & ACCESS_WRITE ? no_write : 0);
}

// The underlying objects for which one of the function's attributes forbids all those kinds of
// access.
static uint64_t forbidden_underlying(const Lowering *l, AccessKind kinds) {
    uint64_t forbidden = 0;
    for (unsigned i = 0; i < MIN(l->parameter_count, UNDERLYING_LAST_ARGUMENT); i++)
        if (has_all(l->parameters[i].flags, ruling_out(kinds, ATTR_NO_READ, ATTR_NO_WRITE)))
            forbidden |= argument_object(i);
    if (has_all(l->attributes, ruling_out(kinds, ATTR_NO_ARGUMENT_READ, ATTR_NO_ARGUMENT_WRITE)))
        forbidden |= UNDERLYING_ARGUMENTS;
    if (has_all(l->attributes, ruling_out(kinds, ATTR_NO_OTHER_READ, ATTR_NO_OTHER_WRITE)))
        forbidden |= UNDERLYING_GLOBAL | UNDERLYING_UNKNOWN;
    return forbidden;
}

// The function's own attributes forbid the access if they do so for all that it may be based on.
static void check_promises(Lowering *l, LLVMValueRef pointer, Site *site, AccessKind kind) {
    bool writes = kind == ACCESS_WRITE;
    uint64_t underlying = underlying_objects(l, pointer).kinds & ~UNDERLYING_NULL;
    if (underlying & UNDERLYING_UNKNOWN)
        underlying |= l->kept & UNDERLYING_ARGUMENTS;
    if (!(forbidden_through(l, underlying) & ruling_out(kind, ATTR_NO_READ, ATTR_NO_WRITE)) ||
        (!writes && site->access.region == REGION_CONSTANT))
        return;
    // What is only written may still be read back.
    bool is_certain = !(underlying & ~forbidden_underlying(l, kind)) && !may_be_local(l, pointer) &&
                      (writes || (!l->writes_memory && !l->has_calls));
    if (!is_certain) {
        doubt(l, "its attributes about memory");
    } else if (writes) {
        undefined_if(l, site->when, "store that an attribute forbids");
    } else {
        Reg is_writable = emit(l, OP_OBJECT_WRITABLE, 1, 0, site->object, 0);
        if (underlying & ~forbidden_underlying(l, ACCESS_READ | ACCESS_WRITE))
            site->dead = l->yes;
        else
            undefined_if(l, both(l, site->when, is_writable), "load that an attribute forbids");
        unsure_if(l, both(l, site->when, invert(l, is_writable)),
                  "a forbidden load from what may be a global constant");
    }
}

void check_call_allows(Lowering *l, const Operation *op, unsigned index, AccessKind kind) {
    AttributeFlags flags = attributes_of(l->layout, op->handle, index + 1).flags |
                           attributes_of(l->layout, op->handle, LLVMAttributeFunctionIndex).flags;
    if (flags & ruling_out(kind, ATTR_NO_READ | ATTR_NO_ARGUMENT_READ,
                           ATTR_NO_WRITE | ATTR_NO_ARGUMENT_WRITE))
        doubt(l, "an attribute that forbids the call's own access");
    check_tail_argument(l, op->handle, index);
}

bool is_cast_to_constant(Lowering *l, LLVMValueRef pointer) {
    const Lowering *source = l->pair->sides[SOURCE], *target = l->pair->sides[TARGET];
    return layout_is_constant_space(l->layout, address_space_of(pointer)) &&
           (source->casts_to_constant || (target && target->casts_to_constant)) &&
           !is_constant_global(underlying_objects(l, pointer).only) &&
           !points_into_kernarg(l, pointer);
}

bool is_constant_memory(Lowering *l, LLVMValueRef pointer) {
    return is_constant_global(underlying_objects(l, pointer).only) ||
           points_into_kernarg(l, pointer) ||
           (layout_is_constant_space(l->layout, address_space_of(pointer)) &&
            !is_cast_to_constant(l, pointer));
}

// AMDGPUUsage, "Address Spaces": nothing changes constant memory while the kernel runs. In a kernel
// that changes nothing, that goes without saying.
static void promise_constant(Lowering *l, const Site *site) {
    if (l->side == TARGET && is_kernel(l->function) && !l->writes_memory && !l->synchronizes)
        return;
    unsigned traits = l->current->rule->opcode == LLVMLoad ? 0 : ROW_EXPLOITED;
    promise_at(
        l,
        (Promise){"a load from the constant address space", .traits = traits, .when = site->when},
        site->address);
}

// LangRef lets a volatile access go to an address that is not memory, such as a device's or null.
static bool may_miss_memory(Lowering *l, LLVMValueRef pointer) {
    LLVMOpcode opcode = l->current->rule->opcode;
    return (opcode == LLVMLoad || opcode == LLVMStore) && keeps_order(l) &&
           LLVMGetVolatile(l->current->handle) && !may_be_local(l, pointer);
}

// In bounds, a flat access is one to the space of its object.
static void narrow_flat_access(Lowering *l, LLVMValueRef pointer, Site *site) {
    if (!site->access.any_space || may_miss_memory(l, pointer) ||
        !find_only_space(l, pointer, &site->access.space))
        return;
    site->access.any_space = false;
    if (site->access.space != SPACE_GLOBAL)
        site->address = widen_address(l, slice(l, site->address, 0, 32),
                                      (WaveType){.format = site->access.space});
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
    narrow_flat_access(l, request->handle, site);
    if (site->access.region != REGION_CONSTANT)
        site->access.alias_class = alias_class_of(l, metadata_named(l->current->handle, "tbaa"),
                                                  site->address, site->when);
    site->is_sealed =
        l->side == SOURCE && is_sealed(l, underlying_objects(l, request->handle).only);
    site->planes[PLANE_FROM_UNDEF] = may_point_at_from_undef(l, request->handle);
    site->planes[PLANE_DATA] = site->planes[PLANE_POISON] = true;
    site->planes[PLANE_UNDEF] = may_point_at_undef(l, request->handle);
    site->planes[PLANE_PROVENANCE] = l->pair->tracks_provenance;
}

static Reg is_read_only(Lowering *l, LLVMValueRef pointer, Reg object) {
    if (layout_is_constant_space(l->layout, address_space_of(pointer)) ||
        points_into_kernarg(l, pointer))
        return l->yes;
    if (underlying_objects(l, pointer).kinds == UNDERLYING_LOCAL)
        return l->no;
    return invert(l, emit(l, OP_OBJECT_WRITABLE, 1, 0, object, 0));
}

// `address` is the pointer's own, which the site may have narrowed.
static void check_bounds(Lowering *l, const AccessRequest *request, Site *site, Reg address) {
    LLVMValueRef handle = request->handle;
    bool writes = request->kind & ACCESS_WRITE;
    if (is_valid_null(l, handle))
        unsure_if(l, both(l, site->when, equals(l, site->object, OBJECT_NONE)),
                  "an access through null where that is valid");
    Reg outside = is_outside(l, handle, site->object, address, request->bytes);
    if (may_miss_memory(l, handle))
        site->when = both(l, site->when, invert(l, outside));
    else
        undefined_if(l, both(l, site->when, outside),
                     writes ? "store out of bounds" : "load out of bounds");
    undefined_if(l,
                 both(l, request->when,
                      is_misaligned(l, handle, request->pointer.value, request->alignment)),
                 writes ? "misaligned store" : "misaligned load");
    undefined_if(l, both(l, site->when, is_freed(l, handle, site->object)), "use after free");
}

// Off amdgcn, one integer may mean different places in two address spaces.
static void note_space(Lowering *l, LLVMValueRef pointer) {
    Pair *pair = l->pair;
    unsigned space = address_space_of(pointer) + 1;
    pair->mixes_spaces |= pair->first_space && pair->first_space != space;
    pair->first_space = pair->first_space ? pair->first_space : space;
    pair->accesses_unknown |=
        (underlying_objects(l, pointer).kinds & (UNDERLYING_UNKNOWN | UNDERLYING_NULL)) != 0;
    if (pair->mixes_spaces && pair->accesses_unknown)
        caveat(l, CAVEAT_MEMORY, NO_PROOF, "how its address spaces overlap is up to the target");
}

// A global access reaches neither LDS nor private memory, however its pointer was made.
static void check_space(Lowering *l, LLVMValueRef pointer, const Site *site) {
    const char *reason = "a global access to LDS or private memory";
    bool is_global = !site->access.any_space && site->access.space == SPACE_GLOBAL;
    if (l->pair->options.checks_spaces && is_global)
        undefined_if(l, both(l, site->when, is_in_an_aperture(l, site->address)), reason);
    if (!l->pair->sides[TARGET])
        return;
    if (!l->layout->is_amdgcn) {
        note_space(l, pointer);
    } else if (is_global && site->access.region != REGION_CONSTANT &&
               underlying_objects(l, pointer).kinds & UNDERLYING_UNKNOWN) {
        Reg is_elsewhere = both(l, site->when, is_in_an_aperture(l, site->address));
        undefined_if(l, disputed(l, is_elsewhere, is_elsewhere, reason), reason);
    }
}

// Runs align each allocation to 16 bytes, as glibc does. C asks only for what its size needs.
static void promise_heap_alignment(Lowering *l, const Local *local, const AccessRequest *request) {
    if (local->is_heap && request->alignment > 1 &&
        (local->is_dynamic ? request->alignment > 8 : request->alignment > local->size))
        promise_at(
            l, (Promise){.what = "that alignment of an allocation", .detail = request->alignment},
            constant(l, 64, local->id));
}

Site open_site(Lowering *l, AccessRequest request) {
    Scalar pointer = request.pointer;
    LLVMValueRef handle = request.handle;
    if (!pointer.object || (l->layout->is_amdgcn && address_space_of(handle) == AS_REGION)) {
        unsupported(l, "an access to address space %u", address_space_of(handle));
        return (Site){constant(l, OBJECT_WIDTH, 0), constant(l, 64, 0), l->no, l->no,
                      .planes = {true, true}};
    }
    Site site = {.address = flat_address(l, pointer), .when = request.when};
    site.object = resolve_object(l, handle, pointer.object, site.address);
    redirect_null(l, &site.object, &site.address);
    site.dead = is_dead_local(l, handle, site.object);
    Reg address = site.address;
    choose_planes(l, &request, &site);
    check_bounds(l, &request, &site, address);
    // In bounds, an allocation is not null.
    const Local *local = local_of(l, handle);
    if (local) {
        site.object = constant(l, OBJECT_WIDTH, local->id);
        promise_heap_alignment(l, local, &request);
    }
    check_space(l, handle, &site);
    if (request.kind & ACCESS_WRITE) {
        undefined_if(l, both(l, site.when, is_read_only(l, handle, site.object)),
                     "store to constant memory");
        undefined_if(l, both(l, site.when, site.dead), "store to a local outside its lifetime");
        check_promises(l, handle, &site, ACCESS_WRITE);
    }
    if (request.kind & ACCESS_READ)
        check_promises(l, handle, &site, ACCESS_READ);
    if (request.kind == ACCESS_READ && is_cast_to_constant(l, handle))
        promise_constant(l, &site);
    promise_parallel_access(l, site.address, request.kind);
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
    if (site->is_sealed)
        cells = disputed(l, cells, site->when, "what an internal global can hold");
    return plane == PLANE_POISON ? either(l, cells, resize_signed(l, site->dead, bytes)) : cells;
}

static void store_plane(Lowering *l, const Site *site, WavePlane plane, unsigned bytes, Reg cells) {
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
