#include "core/support/json.h"
#include "validator/launch/witness.h"
#include "validator/witness.h"

const char *const schedule_names[SCHEDULE_COUNT + 1] = {"ascending", "descending", "interleaved"};

// The addresses from `first` up to `end`.
typedef struct {
    uint64_t first, end;
} Extent;

static void include(Extent *extent, uint64_t first, uint64_t end) {
    *extent = extent->end ? (Extent){MIN(extent->first, first), MAX(extent->end, end)}
                          : (Extent){first, end};
}

// An object of the module keeps its size, and so does LDS, which the launch does not fill.
static Extent extent_of(const Launch *launch, const Buffer *buffer, const Runner *source) {
    enum { ALIGNMENT = 16 };
    if (!source || is_lds_address(buffer->base) ||
        (buffer->named && buffer->named->kind != OBJECT_NOALIAS))
        return (Extent){buffer->base, buffer->base + buffer->size};
    Extent extent = {0};
    for (uint32_t index = 0; index < launch->interface->inputs.count; index++)
        if (launch->arguments[index].object == buffer->object)
            include(&extent, launch->arguments[index].value,
                    launch->arguments[index].value +
                        MAX(launch->interface->inputs.at[index].dereferenceable, 1));
    VEC_EACH (it, *runner_pages(source))
        for (unsigned at = 0; (*it)->object == buffer->object && at < PAGE_SIZE_BYTES; at++)
            if (!((*it)->flags[at] & BYTE_UNSET))
                include(&extent, (*it)->address + at, (*it)->address + at + 1);
    // A pointer in memory may be to its start, whatever is read there.
    include(&extent, buffer->base + buffer->margin, buffer->base + buffer->margin + 1);
    return (Extent){
        MAX(extent.first / ALIGNMENT * ALIGNMENT, buffer->base),
        MIN((extent.end + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, buffer->base + buffer->size)};
}

static int compare_pages(const void *left, const void *right) {
    const InitialPage *a = *(InitialPage *const *)left, *b = *(InitialPage *const *)right;
    return (a->address > b->address) - (a->address < b->address);
}

static void end_bytes(json_t *runs, GString *digits, uint64_t end_offset) {
    if (digits->len)
        json_array_append_new(runs, json_pack("{sI ss}", "offset",
                                              (json_int_t)(end_offset - digits->len / 2), "bytes",
                                              digits->str));
    g_string_truncate(digits, 0);
}

static json_t *initial_bytes(const Launch *launch, const Buffer *buffer, Extent extent) {
    g_autoptr(GPtrArray) pages = g_ptr_array_new();
    VEC_EACH (page, launch->pages)
        if ((*page)->buffer == buffer)
            g_ptr_array_add(pages, *page);
    g_ptr_array_sort(pages, compare_pages);
    json_t *runs = json_array();
    g_autoptr(GString) digits = g_string_new(NULL);
    uint64_t next = 0;
    for (unsigned i = 0; i < pages->len; i++)
        for (unsigned at = 0; at < PAGE_SIZE_BYTES; at++) {
            const InitialPage *page = pages->pdata[i];
            uint64_t offset = page->address + at - extent.first;
            if (page->flags[at] || offset >= extent.end - extent.first)
                continue;
            if (offset != next)
                end_bytes(runs, digits, next);
            g_string_append_printf(digits, "%02x", page->data[at]);
            next = offset + 1;
        }
    end_bytes(runs, digits, next);
    return runs;
}

static bool is_given_by_launch(const Buffer *buffer) {
    const WaveObject *named = buffer->named;
    return !named || named->kind == OBJECT_NOALIAS ||
           (*named->key == '@' && named->space == SPACE_GLOBAL && !named->contents);
}

static json_t *buffers_to_json(const Launch *launch, const Runner *source) {
    json_t *buffers = json_object();
    VEC_EACH (it, launch->buffers) {
        const Buffer *buffer = *it;
        if (!is_given_by_launch(buffer))
            continue;
        Extent extent = extent_of(launch, buffer, source);
        json_t *json = json_pack("{so sI}", "address", witness_hex(extent.first), "size",
                                 (json_int_t)(extent.end - extent.first));
        g_autoptr(json_t) memory = initial_bytes(launch, buffer, extent);
        if (json_array_size(memory))
            json_object_set(json, "memory", memory);
        json_object_set_new(buffers, buffer->name, json);
    }
    return buffers;
}

static json_t *argument_to_json(const Launch *launch, uint32_t index, const Runner *source) {
    WaveType type = launch->interface->inputs.at[index].type;
    LaunchArgument argument = launch->arguments[index];
    const Buffer *buffer = launch_buffer(launch, argument.object);
    if (buffer) {
        uint64_t address = (uint64_t)argument.value | wave_aperture(type.format);
        return json_pack("{ss sI}", "buffer", buffer->name, "offset",
                         (json_int_t)(address - extent_of(launch, buffer, source).first));
    }
    return type.kind == TYPE_FLOAT ? witness_float(type.format, argument.value)
                                   : witness_integer(argument.value, type.width);
}

json_t *launch_to_json(const Launch *launch, const Prepared *program, const Runner *source) {
    const LaunchShape *shape = &launch->shape;
    json_t *arguments = json_object();
    for (uint32_t index = 0; index < launch->interface->inputs.count; index++) {
        const WaveInput *input = &launch->interface->inputs.at[index];
        g_autofree char *name = witness_input_name(input);
        if (input->kind == INPUT_ARGUMENT)
            json_object_set_new(arguments, name, argument_to_json(launch, index, source));
    }
    json_t *json =
        json_pack("{si si s[iii] s[iii] ss so}", "format", LAUNCH_FORMAT, "wave",
                  program->program->wave_size, "grid", shape->grid[0], shape->grid[1],
                  shape->grid[2], "group", shape->group[0], shape->group[1], shape->group[2],
                  "schedule", schedule_names[shape->schedule], "seed", witness_hex(shape->seed));
    if (shape->offset[0] | shape->offset[1] | shape->offset[2])
        json_object_set_new(json, "global_offset",
                            json_pack("[III]", (json_int_t)shape->offset[0],
                                      (json_int_t)shape->offset[1], (json_int_t)shape->offset[2]));
    json_object_set_new(json, "args", arguments);
    json_object_set_new(json, "buffers", buffers_to_json(launch, source));
    return json;
}
