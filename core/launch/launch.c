#include "core/launch/launch.h"

#include "core/wave/world.h"

#include <string.h>

// For an object whose size the program leaves open, such as dynamic LDS.
enum { OPEN_SIZE = 1 << 16 };

static Buffer *new_buffer(Launch *launch, Buffer buffer) {
    Buffer *own = g_memdup2(&buffer, sizeof buffer);
    VEC_PUSH(launch->buffers, own);
    word_map_set(&launch->buffers_by_object, buffer.object, own);
    return own;
}

Launch *launch_new(const WaveInterface *interface, LaunchShape shape) {
    Launch *launch = g_new(Launch, 1);
    *launch = (Launch){interface, shape,
                       .arguments = g_new0(LaunchArgument, interface->inputs.count + 1)};
    g_autoptr(World) layout = world_new(interface, NULL, NULL, false);
    VEC_EACH (object, interface->objects) {
        Buffer buffer = {g_utf8_make_valid(object->name, -1),
                         object->id,
                         world_object_base(layout, object->id),
                         object->sized ? object->size : MAX(object->size, OPEN_SIZE),
                         object->constant,
                         .named = object};
        launch_fill_packet(launch, new_buffer(launch, buffer));
    }
    for (uint32_t index = 0; index < interface->inputs.count; index++) {
        const Buffer *own = launch_buffer(launch, interface->inputs.at[index].object);
        if (own)
            launch->arguments[index] = (LaunchArgument){own->base, own->object};
    }
    return launch;
}

void launch_free(Launch *launch) {
    if (!launch)
        return;
    VEC_EACH (buffer, launch->buffers) {
        g_free((*buffer)->name);
        g_free(*buffer);
    }
    VEC_EACH (page, launch->pages)
        g_free(*page);
    VEC_FREE(launch->buffers);
    VEC_FREE(launch->pages);
    word_map_clear(&launch->buffers_by_object);
    word_map_clear(&launch->pages_by_address);
    g_free(launch->arguments);
    g_free(launch);
}

const char *launch_shape_fault(const WaveInterface *interface, const LaunchShape *shape) {
    const WaveGroup *allowed = &interface->group;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!shape->grid[axis] || !shape->group[axis])
            return "a size is 0";
        if (shape->group[axis] > WAVE_GROUP_LIMIT)
            return "a group has at most 1,024 work-items";
        if (shape->grid[axis] > MOST_GROUPS)
            return "a launch has at most 2,097,152 groups";
        if (allowed->size[axis] && allowed->size[axis] != shape->group[axis])
            return "the kernel requires another size of group";
        if (allowed->most_groups[axis] && shape->grid[axis] > allowed->most_groups[axis])
            return "the kernel allows fewer groups";
    }
    return volume_of(shape->grid) > MOST_GROUPS       ? "a launch has at most 2,097,152 groups"
           : volume_of(shape->group) > allowed->limit ? "the kernel allows only smaller groups"
           : volume_of(shape->group) < allowed->least ? "the kernel allows only larger groups"
                                                      : NULL;
}

Buffer *launch_add_buffer(Launch *launch, unsigned object, const char *name, uint64_t base,
                          uint64_t size) {
    if (!object && OBJECT_FIRST_UNNAMED + launch->unnamed_buffers == OBJECT_FIRST_NOALIAS)
        return NULL;
    Buffer *buffer = object ? launch_buffer(launch, object)
                            : new_buffer(launch, (Buffer){.object = OBJECT_FIRST_UNNAMED +
                                                                    launch->unnamed_buffers++});
    g_free(buffer->name);
    buffer->name = g_utf8_make_valid(name, -1);
    buffer->base = base;
    buffer->size = size;
    return buffer;
}

bool buffer_is_global(const Buffer *buffer) {
    return !is_lds_address(buffer->base) && !wave_is_local(buffer->object) &&
           !(buffer->named && (buffer->named->constant || buffer->named->is_copy));
}

ObjectSpan launch_object_at(const Launch *launch, uint64_t address) {
    uint64_t first = 0, last = UINT64_MAX;
    VEC_EACH (it, launch->buffers) {
        const Buffer *buffer = *it;
        if (address - buffer->base < buffer->size)
            return (ObjectSpan){buffer->base, buffer->size, buffer->object};
        if (buffer->base > address)
            last = MIN(last, buffer->base);
        else
            first = MAX(first, buffer->base + buffer->size);
    }
    return (ObjectSpan){first, last - first, OBJECT_NONE};
}

static void read_initializer(const Launch *launch, InitialPage *page) {
    const WaveObject *object = page->buffer->named;
    uint64_t start = page->address - page->buffer->base;
    for (unsigned at = 0; at < PAGE_SIZE_BYTES; at++) {
        uint64_t offset = start + at;
        if (offset >= object->size)
            continue;
        page->data[at] = object->contents[offset];
        page->flags[at] = object->poison_bytes && object->poison_bytes[offset] ? BYTE_POISON
                          : object->undef_bytes && object->undef_bytes[offset] ? BYTE_TAINTED
                                                                               : 0;
    }
    VEC_EACH (relocation, object->relocations) {
        uint64_t pointer = 0;
        memcpy(&pointer, object->contents + relocation->offset, relocation->bytes);
        const Buffer *target = launch_buffer(launch, relocation->target);
        pointer += target ? target->base : 0;
        for (uint64_t i = 0, at = relocation->offset - start; i < relocation->bytes; i++)
            if (at + i < PAGE_SIZE_BYTES)
                page->data[at + i] = (uint8_t)(pointer >> 8 * i);
    }
}

InitialPage *launch_page(Launch *launch, const Buffer *buffer, uint64_t address) {
    // Small objects may share a page of addresses, and each has its own.
    address -= address % PAGE_SIZE_BYTES;
    uint64_t key = address / PAGE_SIZE_BYTES ^ (uint64_t)buffer->object << 48;
    InitialPage *page = word_map_get(&launch->pages_by_address, key);
    if (page)
        return page;
    page = g_new0(InitialPage, 1);
    page->buffer = buffer;
    page->address = address;
    memset(page->flags, BYTE_UNSET, sizeof page->flags);
    if (buffer->named && buffer->named->contents)
        read_initializer(launch, page);
    VEC_PUSH(launch->pages, page);
    word_map_set(&launch->pages_by_address, key, page);
    return page;
}

void launch_set_bytes(Launch *launch, const Buffer *buffer, uint64_t address, const uint8_t *bytes,
                      uint64_t count) {
    for (uint64_t done = 0, part; done < count; done += part) {
        InitialPage *page = launch_page(launch, buffer, address + done);
        unsigned at = (address + done) % PAGE_SIZE_BYTES;
        part = MIN(count - done, PAGE_SIZE_BYTES - at);
        memcpy(page->data + at, bytes + done, part);
        memset(page->flags + at, 0, part);
    }
}

void launch_fill(Launch *launch, InitialPage *page, uint64_t address, WaveType type) {
    unsigned bytes = type.width / 8, first = address % PAGE_SIZE_BYTES / bytes * bytes;
    uint64_t value = launch->filler ? launch->filler(launch->filler_context, launch, page->buffer,
                                                     page->address + first, type)
                                    : 0;
    for (unsigned at = first; at < first + bytes; at++, value >>= 8)
        if (page->flags[at] & BYTE_UNSET) {
            page->data[at] = (uint8_t)value;
            page->flags[at] = 0;
        }
}
