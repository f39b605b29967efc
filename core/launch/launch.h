// One launch of a kernel: its grid, its arguments, its buffers and what they hold at the start.
// Both programs of a pair run on the same one.
#pragma once

#include "core/support/word_map.h"
#include "core/wave/program.h"

// The order in which waves take turns. Each is one that hardware may choose.
typedef enum {
    SCHEDULE_ASCENDING,   // each wave runs to its next barrier, the lowest first
    SCHEDULE_DESCENDING,  // likewise, the highest wave and the highest group first
    SCHEDULE_INTERLEAVED, // the waves of two groups make one access each in turn
    SCHEDULE_COUNT
} Schedule;

enum { MOST_GROUPS = 1 << 21 };

typedef struct {
    uint32_t grid[3];   // groups
    uint32_t group[3];  // work-items
    uint64_t offset[3]; // OpenCL's global offset
    Schedule schedule;
    uint64_t seed; // of registers, LDS and scratch that nothing has set
} LaunchShape;

static inline uint64_t volume_of(const uint32_t *size) {
    return (uint64_t)size[0] * size[1] * size[2];
}

// Any object of the launch, the interface's own among them.
typedef struct {
    char *name;
    uint16_t object;
    uint64_t base, size;
    bool readonly;
    const WaveObject *named; // or NULL
    uint64_t margin;         // the bytes below the pointer that it was made for
    bool is_given;           // by a witness
} Buffer;

// What a byte of memory is, beyond its bits.
enum {
    BYTE_POISON = 1 << 0,
    BYTE_UNDEF = 1 << 1,
    BYTE_FROM_UNDEF = 1 << 2, // see PLANE_FROM_UNDEF
    BYTE_TAINTED = 1 << 3,    // IR that reads it might get any other value
    BYTE_BOUNDED = 1 << 4,    // part of a float that a licence lets vary
    BYTE_UNSET = 1 << 5,      // nothing has asked for its initial value yet
    BYTE_WRITTEN = 1 << 6,
    BYTE_CONSTANT = 1 << 7, // it was loaded as one that never changes
};

enum { PAGE_SIZE_BYTES = 512 };

typedef struct {
    const Buffer *buffer;
    uint64_t address;
    uint8_t data[PAGE_SIZE_BYTES], flags[PAGE_SIZE_BYTES];
} InitialPage;

typedef struct Launch Launch;

// Gives the initial value of the element at that address, when a program first loads it as `type`.
// It may add buffers.
typedef uint64_t Filler(void *context, Launch *launch, const Buffer *buffer, uint64_t address,
                        WaveType type);

typedef struct {
    Bits value;
    uint16_t object; // of a pointer
} LaunchArgument;

struct Launch {
    const WaveInterface *interface;
    LaunchShape shape;
    LaunchArgument *arguments; // one for each input of the interface
    VEC(Buffer *) buffers;
    VEC(InitialPage *) pages;
    Filler *filler; // without one, what was not set is zero
    void *filler_context;
    WordMap buffers_by_object, pages_by_address;
    unsigned unnamed_buffers;
};

// It has the interface's objects as buffers, the dispatch packet and the implicit arguments of that
// shape, and zero for each argument.
Launch *launch_new(const WaveInterface *interface, LaunchShape shape);
void launch_free(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

// Why no runtime may launch the interface's kernel so, or NULL.
const char *launch_shape_fault(const WaveInterface *interface, const LaunchShape *shape);

// `object` is that of a noalias argument, or OBJECT_NONE for a new one. NULL if there are too many.
Buffer *launch_add_buffer(Launch *launch, unsigned object, const char *name, uint64_t base,
                          uint64_t size);

// NULL for OBJECT_NONE.
static inline Buffer *launch_buffer(const Launch *launch, unsigned object) {
    return word_map_get(&launch->buffers_by_object, object);
}

static inline bool is_lds_address(uint64_t address) {
    return address >> 32 == LDS_APERTURE >> 32;
}

// Whether all groups see it and may change it, and whoever launched them can look at it.
bool buffer_is_global(const Buffer *buffer);

// The addresses that have the same answer as one that was asked about.
typedef struct {
    uint64_t first, count;
    uint16_t object;
} ObjectSpan;

ObjectSpan launch_object_at(const Launch *launch, uint64_t address);

// The page that holds the address. Its bytes start as BYTE_UNSET, unless an initializer has them.
InitialPage *launch_page(Launch *launch, const Buffer *buffer, uint64_t address);
void launch_set_bytes(Launch *launch, const Buffer *buffer, uint64_t address, const uint8_t *bytes,
                      uint64_t count);
// Sets those bytes of the element around the address that are still unset.
void launch_fill(Launch *launch, InitialPage *page, uint64_t address, WaveType type);

// packets.c: sets the bytes of the buffer, if the runtime fills it in.
void launch_fill_packet(Launch *launch, const Buffer *buffer);
