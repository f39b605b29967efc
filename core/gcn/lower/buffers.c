// Buffer resources: the address that an access reaches, and whether it is in range. The ISA,
// "Buffer Addressing" and "Range Checking". Where generations or sources disagree, the model ends.
#include "core/gcn/lower/abstract.h"
#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/segments.h"

typedef struct {
    Reg base, stride, records; // 64 bits each
    Reg is_exotic;             // swizzled, with the lane added, unbound or no buffer at all
    Reg range_check;           // gfx10's OOB_SELECT
} Resource;

enum { CHECKS_INDEX_AND_OFFSET, CHECKS_INDEX, CHECKS_NOTHING, CHECKS_BYTES };

static Resource read_resource(Machine *m, Reg descriptor) {
    enum {
        SWIZZLE = 62,
        FORMAT = 108,
        GFX9_DATA_FORMAT = 111,
        ADDS_LANE = 119,
        RANGE_CHECK = 124,
        TYPE = 126
    };
    Reg format = m->features & GFX9 ? field(m, descriptor, GFX9_DATA_FORMAT, 4)
                                    : field(m, descriptor, FORMAT, 7);
    // Before gfx11, the lower of the two bits only tells the cache how to spread the buffer.
    Reg swizzles = m->features & GFX11_UP ? field(m, descriptor, SWIZZLE, 2)
                                          : field(m, descriptor, SWIZZLE + 1, 1);
    Reg is_plain =
        both(m, both(m, is_zero(m, swizzles), is_zero(m, field(m, descriptor, ADDS_LANE, 1))),
             is_zero(m, field(m, descriptor, TYPE, 2)));
    return (Resource){
        widen(m, field(m, descriptor, 0, 48), 64), widen(m, field(m, descriptor, 48, 14), 64),
        widen(m, field(m, descriptor, 64, 32), 64),
        either(m, bit_not(m, is_plain), is_zero(m, format)), field(m, descriptor, RANGE_CHECK, 2)};
}

static Reg checks(Machine *m, const Resource *resource, unsigned what) {
    return with_constant(m, OP_EQ, resource->range_check, what);
}

// Sets whether the access is in range, and returns whether that is in doubt.
static Reg check_raw(Machine *m, const Resource *resource, Reg offset, Reg end, Reg *in_range) {
    *in_range = less(m, offset, resource->records, false);
    // Generations differ on an access that straddles the end, and on counting the scalar offset.
    Reg doubt = both(m, *in_range, less(m, resource->records, end, false));
    if (m->features & GFX9)
        return either(m, doubt, bit_not(m, is_zero(m, resource->stride)));
    Reg agrees =
        both(m, *in_range,
             either(m, checks(m, resource, CHECKS_INDEX), checks(m, resource, CHECKS_NOTHING)));
    return either(m, doubt, bit_not(m, either(m, checks(m, resource, CHECKS_BYTES), agrees)));
}

static Reg check_structured(Machine *m, const Resource *resource, Reg index, Reg end,
                            Reg *in_range) {
    *in_range = less(m, index, resource->records, false);
    Reg doubt = either(m, is_zero(m, resource->stride),
                       both(m, *in_range, less(m, resource->stride, end, false)));
    if (m->features & GFX9)
        return doubt;
    return either(m, doubt,
                  either(m, checks(m, resource, CHECKS_BYTES),
                         both(m, checks(m, resource, CHECKS_NOTHING), bit_not(m, *in_range))));
}

Pointer buffer_pointer(Machine *m, const BufferAccess *access, Reg when) {
    Resource resource = read_resource(m, access->descriptor);
    Reg offset = widen(m, with_constant(m, OP_ADD, access->offset, access->immediate), 64);
    Reg whole = binary(m, OP_ADD, offset, widen(m, access->wave_offset, 64));
    Reg end = with_constant(m, OP_ADD, whole, access->bytes);
    Pointer pointer = {SPACE_GLOBAL, .address = binary(m, OP_ADD, resource.base, whole)};
    Reg doubt;
    if (access->index) {
        Reg index = widen(m, access->index, 64);
        pointer.address =
            binary(m, OP_ADD, pointer.address, binary(m, OP_MUL, index, resource.stride));
        doubt =
            check_structured(m, &resource, index, with_constant(m, OP_ADD, offset, access->bytes),
                             &pointer.in_range);
    } else {
        doubt = check_raw(m, &resource, offset, end, &pointer.in_range);
    }
    if (access->immediate)
        doubt = either(m, doubt,
                       both(m, pointer.in_range,
                            with_constant(m, OP_UADD_WRAPS, access->offset, access->immediate)));
    if (m->options->for_pair_proof)
        return abstract_buffer(m, pointer, access, either(m, resource.is_exotic, doubt));
    unsure_if(m, both(m, when, resource.is_exotic),
              "a buffer that is swizzled, unbound or indexed by lane");
    unsure_if(m, both(m, when, doubt),
              "a buffer access whose range check differs between processors");
    return pointer;
}

// The scalar unit reads only the base, the stride and the size.
Pointer scalar_buffer_pointer(Machine *m, Reg descriptor, Reg offset, unsigned bytes) {
    Resource resource = read_resource(m, descriptor);
    Reg in_range = less(m, offset, resource.records, false);
    Reg fits =
        bit_not(m, less(m, resource.records, with_constant(m, OP_ADD, offset, bytes), false));
    unsure_if(
        m, both(m, bit_not(m, fits), either(m, in_range, bit_not(m, is_zero(m, resource.stride)))),
        "a buffer access whose range check differs between processors");
    Reg base = bytes < 4 ? resource.base : with_constant(m, OP_AND, resource.base, ~(Bits)3);
    return (Pointer){SPACE_GLOBAL, .address = binary(m, OP_ADD, base, offset),
                     .in_range = in_range};
}
