// What an address means. The code's own segments (stack frame, LDS, kernel arguments) lie at
// constant addresses; any other address is looked up among the caller's objects.
#include "core/gcn/lower/segments.h"

#include "core/gcn/lower/abstract.h"
#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/lower/state.h"
#include "core/gcn/lower/symbols.h"

enum { IMPLICIT_ARGUMENT_BYTES = 256, GRID_DWORDS = 6, PACKET_BYTES = 64, PAGE_BYTES = 4096 };

// Where an access falls in a segment.
typedef struct {
    Segment *segment;
    Reg inside, offset;
} Window;

static void make_object(Machine *m, Segment *segment) {
    if (segment->object)
        return;
    g_autofree char *key =
        g_strconcat(segment->name, m->options->is_reference ? " at first" : "", NULL);
    if (m->options->is_reference && segment != &m->memory->kernarg)
        wave_add_caveat(&m->builder, CAVEAT_MEMORY, NO_WITNESS,
                        "the first file's code may read LDS or scratch that it has not written");
    const WaveObject *object = wave_add_object(m->interface, (WaveObject){.key = key,
                                                                          .name = segment->name,
                                                                          .kind = OBJECT_PRIVATE,
                                                                          .space = segment->space,
                                                                          .sized = true,
                                                                          .size = segment->size,
                                                                          .alignment = 16});
    if (!object)
        gcn_unsupported(m, "so many local objects");
    uint32_t block = m->builder.block;
    m->builder.block = 0;
    segment->object = constant(m, OBJECT_WIDTH, object ? object->id : OBJECT_NONE);
    segment->base = wave_emit(&m->builder, OP_OBJECT_BASE, 64, 0, segment->object, 0, 0);
    m->builder.block = block;
}

static WaveAccess access_to(const Segment *segment, unsigned bytes) {
    return (WaveAccess){PLANE_DATA, bytes, .space = segment->space,
                        .region = FIRST_SEGMENT_REGION + segment->space};
}

static WaveAccess outside_access(Pointer pointer, unsigned bytes) {
    return (WaveAccess){PLANE_DATA, bytes, .space = pointer.space, .any_space = pointer.is_flat,
                        .region = REGION_SHARED};
}

static Reg segment_address(Machine *m, Segment *segment, Reg offset) {
    make_object(m, segment);
    return binary(m, OP_ADD, segment->base, widen(m, offset, 64));
}

static void store_in(Machine *m, Segment *segment, Reg offset, Reg when, Reg value) {
    Reg address = segment_address(m, segment, offset);
    wave_store(&m->builder, access_to(segment, width_of(m, value) / 8), segment->object, address,
               when, value);
}

void initialize_segment(Machine *m, Segment *segment, uint32_t offset, Reg value) {
    if (segment == &m->memory->stack && !m->plan->stack_in_memory)
        write_location(m, LOCATION_SLOT + offset / 4, value);
    else
        store_in(m, segment, constant(m, 32, offset), constant(m, 1, 1), value);
}

static Reg has_high_half(Machine *m, Reg address, uint64_t high) {
    return with_constant(m, OP_EQ, dword_of(m, address, 1), high);
}

// `bytes` of the access must lie inside.
static Window window_on(Machine *m, Segment *segment, Reg address, Reg guard, unsigned bytes) {
    Reg offset = with_constant(m, OP_SUB, dword_of(m, address, 0), segment->start);
    Reg fits = segment->size < bytes ? constant(m, 1, 0)
                                     : with_constant(m, OP_ULT, offset, segment->size - bytes + 1);
    return (Window){segment, both(m, guard, fits), offset};
}

// The segments that the pointer may reach: at most three.
static unsigned find_windows(Machine *m, Pointer pointer, unsigned bytes, Window *windows) {
    Reg address = pointer.address;
    unsigned count = 0;
    Segment *segments[] = {&m->memory->stack, &m->memory->lds};
    bool apertures[] = {m->memory->sees_private_aperture, m->memory->sees_lds_aperture};
    for (unsigned i = 0; i < 2; i++) {
        WaveSpace space = segments[i]->space;
        if (segments[i]->size && (pointer.space == space || (pointer.is_flat && apertures[i]))) {
            Reg guard = pointer.is_flat ? has_high_half(m, address, wave_aperture(space) >> 32)
                                        : constant(m, 1, 1);
            windows[count++] = window_on(m, segments[i], address, guard, bytes);
        }
    }
    if (pointer.space == SPACE_GLOBAL && m->plan->kernarg_in_memory && m->memory->kernarg.size)
        windows[count++] = window_on(m, &m->memory->kernarg, address,
                                     has_high_half(m, address, KERNARG_HIGH), bytes);
    bool reaches_stack = count && windows[0].segment == &m->memory->stack;
    if (reaches_stack && !m->plan->stack_in_memory)
        m->plan->stack_in_memory = m->must_restart = true;
    if (reaches_stack && pointer.is_flat)
        require_flat_scratch(m, windows[0].inside);
    return count;
}

// Only an ordinary function has a caller with private memory.
static bool may_be_outside(const Machine *m, Pointer pointer) {
    return pointer.space != SPACE_PRIVATE || m->signature->convention == CONVENTION_FUNCTION;
}

static Reg flat_address(Machine *m, Pointer pointer) {
    // Else a global object could span an aperture, where the pieces of an access wrap around.
    m->interface->has_apertures |= pointer.space != SPACE_GLOBAL;
    if (pointer.space == SPACE_LDS && m->memory->dynamic_lds)
        return binary(m, OP_ADD, object_base(m, m->memory->dynamic_lds),
                      widen(m, with_constant(m, OP_SUB, pointer.address, m->memory->lds.size), 64));
    if (pointer.space != SPACE_GLOBAL)
        return join_halves(m, constant(m, 32, wave_aperture(pointer.space) >> 32), pointer.address);
    if (!m->memory->implicit_arguments ||
        (!m->plan->kernarg_in_memory && !is_constant(m, pointer.address, NULL)))
        return pointer.address;
    // Code picks by a variable address among the grid's sizes.
    if (m->plan->kernarg_in_memory)
        doubt_unlisted_implicit(m, bits_ones(GRID_DWORDS));
    // A kernel's implicit arguments follow its own.
    uint64_t start =
        ((uint64_t)KERNARG_HIGH << 32) + m->memory->kernarg.start + m->signature->implicit_offset;
    Reg offset = with_constant(m, OP_SUB, pointer.address, start);
    return choose(m, with_constant(m, OP_ULT, offset, IMPLICIT_ARGUMENT_BYTES),
                  binary(m, OP_ADD, m->memory->implicit_arguments, offset), pointer.address);
}

Reg is_callers(Machine *m, Reg object) {
    return with_constant(m, OP_ULT, with_constant(m, OP_SUB, object, 1), OBJECT_FIRST_ESCAPED - 1);
}

// The caller's object at that address. None lies where the code's own segments do.
static Reg outside_object(Machine *m, Reg address, Reg inside) {
    Reg object = wave_emit(&m->builder, OP_OBJECT_AT, OBJECT_WIDTH, 0, address, 0, 0);
    exclude_if(m, both(m, inside, is_callers(m, object)),
               "an object that overlaps the code's own memory");
    return object;
}

// The first location of an access to whole dwords of a frame that is held in locations, or 0.
static Location stack_slot(Machine *m, Pointer pointer, unsigned bytes) {
    Bits address;
    if (pointer.space != SPACE_PRIVATE || m->plan->stack_in_memory ||
        !is_constant(m, pointer.address, &address))
        return 0;
    uint64_t offset = (uint32_t)(address - m->memory->stack.start);
    bool fits = offset % 4 == 0 && bytes % 4 == 0 && offset + bytes <= m->memory->stack.size;
    return fits ? LOCATION_SLOT + offset / 4 : 0;
}

static Reg gather(Machine *m, Reg (*dword_at)(Machine *, uint32_t), uint32_t offset,
                  unsigned bytes) {
    Reg value = 0;
    for (uint32_t at = offset, end = offset + bytes, size; at < end; at += size) {
        size = MIN(4 - at % 4, end - at);
        Reg part = field(m, dword_at(m, at - at % 4), at % 4 * 8, size * 8);
        value = value ? join_halves(m, part, value) : part;
    }
    return value;
}

static Reg lanes_of(Machine *m, Pointer pointer) {
    Reg active = pointer.is_scalar ? constant(m, 1, 1) : exec_bit(m);
    return pointer.in_range ? both(m, pointer.in_range, active) : active;
}

// Whether the address lies in the dispatch packet or among the kernel's arguments.
static Reg is_launch_data(Machine *m, Reg address) {
    uint64_t bytes = MAX(m->memory->kernarg.start - KERNARG_LOW + m->signature->implicit_offset +
                             IMPLICIT_ARGUMENT_BYTES,
                         (uint64_t)said_or(m->settings->kernarg_bytes, 0));
    Reg low = dword_of(m, address, 0);
    return both(
        m, has_high_half(m, address, KERNARG_HIGH),
        either(m,
               with_constant(m, OP_ULT, with_constant(m, OP_SUB, low, DISPATCH_LOW), PACKET_BYTES),
               with_constant(m, OP_ULT, with_constant(m, OP_SUB, low, KERNARG_LOW), bytes)));
}

// What lies at one of the made-up addresses, or 0.
static Reg load_known(Machine *m, Pointer pointer, unsigned bytes) {
    Bits address;
    if (pointer.space != SPACE_GLOBAL || !is_constant(m, pointer.address, &address))
        return 0;
    uint32_t high = address >> 32, low = address;
    if (high == GOT_HIGH && bytes == 8 && low % 8 == 0)
        return got_entry(m, low);
    if (high != KERNARG_HIGH || low < DISPATCH_LOW || low > INT32_MAX)
        return 0;
    if (m->has_source && pointer.extent)
        fault_if(m, both(m, lanes_of(m, pointer), bit_not(m, is_launch_data(m, pointer.address))),
                 "a load from a page that need not exist");
    if (low < m->memory->kernarg.start)
        return gather(m, dispatch_dword, low - DISPATCH_LOW, bytes);
    return gather(m, kernarg_dword, low - m->memory->kernarg.start, bytes);
}

static Reg is_nowhere(Machine *m, Reg address) {
    return is_zero(m, wave_emit(&m->builder, OP_OBJECT_AT, OBJECT_WIDTH, 0, address, 0, 0));
}

// A load may read more than the source does, but only within the pages of an object. LDS and
// scratch have no pages. Without a source, nothing says where the objects are.
static void require_pages(Machine *m, Pointer pointer, Reg address, Reg object, Reg when) {
    if (pointer.space != SPACE_GLOBAL || !pointer.extent || !m->has_source)
        return;
    Reg misses = is_zero(m, object);
    if (pointer.is_scalar && pointer.extent >= 4) // it has rounded its address down
        misses = both(m, misses, is_nowhere(m, with_constant(m, OP_OR, address, 3)));
    if (pointer.extent > (pointer.is_scalar ? 4 : 1)) {
        Reg in_page = with_constant(m, OP_AND, address, PAGE_BYTES - 1);
        Reg leaves_page =
            bit_not(m, with_constant(m, OP_ULT, in_page, PAGE_BYTES - pointer.extent + 1));
        Reg last = with_constant(m, OP_ADD, address, pointer.extent - 1);
        misses = either(m, misses, both(m, leaves_page, is_nowhere(m, last)));
    }
    if (pointer.is_flat)
        when = both(m, when, bit_not(m, leads_to_aperture(m, address)));
    if (m->plan->kernarg_in_memory)
        when = both(m, when, bit_not(m, is_launch_data(m, pointer.address)));
    fault_if(m, both(m, when, misses), "a load from a page that need not exist");
}

static Reg load_outside(Machine *m, Pointer pointer, unsigned bytes, Reg when, Reg inside) {
    if (!may_be_outside(m, pointer))
        return field(m, garbage(m, "scratch beyond the frame", MAX_WIDTH, true), 0, 8 * bytes);
    Reg address = flat_address(m, pointer),
        object = outside_object(m, address, both(m, when, inside));
    when = both(m, when, bit_not(m, inside));
    require_pages(m, pointer, address, object, when);
    Reg value = wave_load(&m->builder, outside_access(pointer, bytes), object, address, when);
    return pointer.is_cached ? scalar_cache_load(m, address, value) : value;
}

Reg load_bytes(Machine *m, Pointer pointer, unsigned bytes) {
    if (m->options->for_pair_proof) {
        Reg known = load_known(m, pointer, bytes);
        if (known)
            abstract_known_load(m, pointer, lanes_of(m, pointer), bytes);
        return known ? known : abstract_load(m, pointer, lanes_of(m, pointer), bytes);
    }
    Location slot = stack_slot(m, pointer, bytes);
    Reg value = slot ? read_registers(m, slot, bytes / 4) : load_known(m, pointer, bytes);
    if (value)
        return value;
    Window windows[3];
    unsigned count = find_windows(m, pointer, 1, windows);
    Reg when = lanes_of(m, pointer), inside = constant(m, 1, 0);
    for (unsigned i = 0; i < count; i++)
        inside = either(m, inside, windows[i].inside);
    value = load_outside(m, pointer, bytes, when, inside);
    for (Window *window = windows; window < windows + count; window++) {
        Reg address = segment_address(m, window->segment, window->offset);
        Reg own = wave_load(&m->builder, access_to(window->segment, bytes), window->segment->object,
                            address, both(m, when, window->inside));
        value = choose(m, window->inside, own, value);
    }
    return value;
}

void store_bytes(Machine *m, Pointer pointer, Reg value) {
    if (m->options->for_pair_proof) {
        abstract_store(m, pointer, lanes_of(m, pointer), value);
        return;
    }
    unsigned bytes = width_of(m, value) / 8;
    Location slot = stack_slot(m, pointer, bytes);
    if (slot) {
        write_registers(m, slot, value);
        return;
    }
    trace_write(m, WRITE_ADDRESS, 0, pointer.address);
    trace_write(m, WRITE_MEMORY, 0, value);
    Window windows[3];
    unsigned count = find_windows(m, pointer, bytes, windows);
    Reg when = lanes_of(m, pointer), inside = constant(m, 1, 0);
    for (Window *window = windows; window < windows + count; window++) {
        store_in(m, window->segment, window->offset, both(m, when, window->inside), value);
        inside = either(m, inside, window->inside);
    }
    Reg outside = both(m, when, bit_not(m, inside));
    if (pointer.space == SPACE_PRIVATE && m->memory->has_dynamic_stack)
        unsure_if(
            m,
            both(m, outside,
                 with_constant(m, OP_ULT,
                               with_constant(m, OP_SUB, pointer.address, m->memory->stack.start),
                               INT32_MAX)),
            "a dynamic stack larger than the model's");
    if (!may_be_outside(m, pointer)) {
        fault_if(m, outside, "a store beyond the %u bytes of scratch that are declared",
                 m->memory->stack.size);
        return;
    }
    Reg address = flat_address(m, pointer);
    Reg object = outside_object(m, address, both(m, when, inside));
    if (count && windows[count - 1].segment == &m->memory->kernarg)
        fault_if(m, both(m, when, windows[count - 1].inside), "a store to the kernel's arguments");
    if (pointer.space != SPACE_GLOBAL) {
        bool is_lds = pointer.space == SPACE_LDS;
        fault_if(m, both(m, outside, bit_not(m, is_callers(m, object))),
                 "a store beyond the %u bytes of %s that are declared",
                 is_lds ? m->memory->lds.size : m->memory->stack.size, is_lds ? "LDS" : "scratch");
    }
    if (m->options->is_reference)
        fault_if(m, both(m, outside, bit_not(m, is_callers(m, object))),
                 "a store outside any object");
    wave_store(&m->builder, outside_access(pointer, bytes), object, address, outside, value);
    if (pointer.space == SPACE_GLOBAL && !pointer.is_scalar)
        scalar_cache_note_store(m, address, outside, bytes);
}
