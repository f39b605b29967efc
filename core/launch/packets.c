// What the runtime tells a kernel about its launch. The rest of each packet is tainted, since it
// depends on the runtime or on the compiler.
#include "core/launch/launch.h"

#include <string.h>

enum { TAINTED_BYTES = 1 << 13 }; // more than any packet, or a kernel's arguments, can have

typedef struct {
    Launch *launch;
    const Buffer *buffer;
} Packet;

static void put(Packet packet, unsigned offset, unsigned bytes, uint64_t value) {
    value = GUINT64_TO_LE(value);
    launch_set_bytes(packet.launch, packet.buffer, packet.buffer->base + offset,
                     (const uint8_t *)&value, bytes);
}

static unsigned dimensions(const LaunchShape *shape) {
    unsigned count = 3;
    while (count > 1 && shape->grid[count - 1] * shape->group[count - 1] == 1 &&
           !shape->offset[count - 1])
        count--;
    return count;
}

// HSA's hsa_kernel_dispatch_packet_t.
static void fill_dispatch(Packet packet, const LaunchShape *shape) {
    enum { SETUP = 2, GROUP_SIZE = 4, RESERVED = 10, GRID_SIZE = 12 };
    put(packet, SETUP, 2, dimensions(shape));
    put(packet, RESERVED, 2, 0);
    for (unsigned axis = 0; axis < 3; axis++) {
        put(packet, GROUP_SIZE + 2 * axis, 2, shape->group[axis]);
        put(packet, GRID_SIZE + 4 * axis, 4, (uint64_t)shape->grid[axis] * shape->group[axis]);
    }
}

// AMDGPUUsage, "Code Object V5 Metadata". Every group is whole, so the remainders are 0.
static void fill_implicit_arguments(Packet packet, const LaunchShape *shape) {
    enum { GROUP_SIZE = 12, REMAINDER = 18, OFFSET = 40, DIMENSIONS = 64 };
    unsigned version = packet.launch->interface->group.code_object;
    for (unsigned axis = 0; version && axis < 3; axis++) {
        put(packet, (version >= 5 ? OFFSET : 0) + 8 * axis, 8, shape->offset[axis]);
        if (version < 5)
            continue;
        put(packet, 4 * axis, 4, shape->grid[axis]);
        put(packet, GROUP_SIZE + 2 * axis, 2, shape->group[axis]);
        put(packet, REMAINDER + 2 * axis, 2, 0);
        put(packet, DIMENSIONS, 2, dimensions(shape));
    }
}

void launch_fill_packet(Launch *launch, const Buffer *buffer) {
    const char *key = buffer->named->key;
    if (*key == '@' || !g_str_has_suffix(key, ".ptr"))
        return;
    Packet packet = {launch, buffer};
    uint64_t end = buffer->base + MIN(MAX(buffer->named->size, 1), TAINTED_BYTES);
    for (uint64_t at = buffer->base; at < end + PAGE_SIZE_BYTES; at += PAGE_SIZE_BYTES)
        memset(launch_page(launch, buffer, at)->flags, BYTE_TAINTED, PAGE_SIZE_BYTES);
    if (g_str_equal(key, "dispatch.ptr"))
        fill_dispatch(packet, &launch->shape);
    else if (g_str_equal(key, "implicitarg.ptr"))
        fill_implicit_arguments(packet, &launch->shape);
}
