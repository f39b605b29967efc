#include "core/support/error.h"
#include "core/support/json.h"
#include "core/wave/floats.h"
#include "validator/launch/npy.h"
#include "validator/launch/witness.h"
#include "validator/witness.h"

#include <string.h>

enum { DEFAULT_SIZE = 1 << 16, DEFAULT_LDS_SIZE = 1 << 15, FIRST_LDS_ADDRESS = 1 << 20 };
static const uint64_t buffer_stride = UINT64_C(1) << 36, largest_buffer = UINT64_C(1) << 35;

typedef struct {
    const WaveInterface *interface;
    const json_t *json;
    Launch *launch;
    bool strict, has_untyped_arguments;
    GError *error;
} Reader;

static void complain(Reader *reader, const char *what, const char *problem) {
    fail_with(&reader->error, ERROR_BAD_INPUT, "witness: %s: %s", what, problem);
}

static Bits read_field(Reader *reader, const json_t *json, const char *name, Bits if_absent) {
    return witness_number(json_object_get(json, name), name, if_absent, &reader->error);
}

// A misspelt key would leave a launch that runs on zeros. `known` is a list that ends with NULL.
static void refuse_other_keys(Reader *reader, const json_t *json, const char *const *known) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)json, key, value)
        if (reader->strict && !g_strv_contains(known, key))
            complain(reader, key, "a launch has no such key");
}

static const char *read_text(Reader *reader, const json_t *json, const char *name) {
    if (json_object_get(json, name) && !json_text_at(json, name))
        complain(reader, name, "expected a string");
    return json_text_at(json, name);
}

// One number, or an array of up to three.
static uint64_t read_axis(Reader *reader, const char *name, unsigned axis, uint64_t if_absent) {
    const json_t *json = json_object_get(reader->json, name);
    if (json_array_size(json) > 3)
        complain(reader, name, "there are three axes");
    Bits value = witness_number(json_is_array(json) ? json_array_get(json, axis)
                                : axis              ? NULL
                                                    : json,
                                name, if_absent, &reader->error);
    return MIN(value, UINT64_MAX);
}

// One that is too large stays so.
static uint32_t read_extent(Reader *reader, const char *name, unsigned axis, uint32_t if_absent) {
    uint64_t extent = read_axis(reader, name, axis, if_absent);
    return MIN(extent, UINT32_MAX);
}

static LaunchShape read_shape(Reader *reader, unsigned wave_size) {
    const WaveGroup *allowed = &reader->interface->group;
    LaunchShape shape = {.seed = read_field(reader, reader->json, "seed", 0)};
    unsigned usual = CLAMP(wave_size, allowed->least, allowed->limit);
    for (unsigned axis = 0; axis < 3; axis++) {
        bool is_implied = allowed->size[0] && !json_object_get(reader->json, "group");
        shape.grid[axis] = read_extent(reader, "grid", axis, 1);
        shape.group[axis] = read_extent(reader, "group", axis,
                                        is_implied ? allowed->size[axis]
                                        : axis     ? 1
                                                   : usual);
        shape.offset[axis] = read_axis(reader, "global_offset", axis, 0);
    }
    const char *schedule = read_text(reader, reader->json, "schedule");
    while (schedule && shape.schedule < SCHEDULE_COUNT &&
           !g_str_equal(schedule, schedule_names[shape.schedule]))
        shape.schedule++;
    if (shape.schedule == SCHEDULE_COUNT)
        complain(reader, "schedule", "expected ascending, descending or interleaved");
    const char *fault = launch_shape_fault(reader->interface, &shape);
    if (fault)
        complain(reader, "grid and group", fault);
    return shape;
}

static const char *key_for(const json_t *arguments, const WaveInput *input, const char *plain) {
    return json_object_get(arguments, input->name) ? input->name
           : json_object_get(arguments, plain)     ? plain
                                                   : input->key;
}

static Buffer *find_buffer(const Launch *launch, const char *name) {
    VEC_EACH (buffer, launch->buffers)
        if ((*buffer)->is_given && g_str_equal((*buffer)->name, name))
            return *buffer;
    return NULL;
}

static Buffer *find_global(const Launch *launch, const char *name) {
    VEC_EACH (buffer, launch->buffers)
        if ((*buffer)->named && *(*buffer)->named->key == '@' && g_str_equal((*buffer)->name, name))
            return *buffer;
    return NULL;
}

static void read_bytes(Reader *reader, const Buffer *buffer, const json_t *run) {
    refuse_other_keys(reader, run, (const char *[]){"offset", "bytes", NULL});
    const char *digits = json_text_at(run, "bytes");
    if (!digits || strlen(digits) % 2 || digits[strspn(digits, "0123456789abcdefABCDEF")]) {
        complain(reader, buffer->name, "\"bytes\" must be pairs of hex digits");
        return;
    }
    size_t count = strlen(digits) / 2;
    Bits offset = read_field(reader, run, "offset", 0);
    if (offset > buffer->size || count > buffer->size - offset) {
        complain(reader, buffer->name, "some of its bytes lie beyond its size");
        return;
    }
    g_autofree uint8_t *bytes = g_malloc(count + 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] =
            g_ascii_xdigit_value(digits[2 * i]) * 16 + g_ascii_xdigit_value(digits[2 * i + 1]);
    launch_set_bytes(reader->launch, buffer, buffer->base + offset, bytes, count);
}

static void fill_buffer(Reader *reader, const Buffer *buffer, const json_t *json, GBytes *file) {
    if (file && g_bytes_get_size(file) > buffer->size)
        complain(reader, buffer->name, "its file is larger than its size");
    else if (file)
        launch_set_bytes(reader->launch, buffer, buffer->base, g_bytes_get_data(file, NULL),
                         g_bytes_get_size(file));
    const json_t *runs = json_object_get(json, "memory");
    if (runs && !json_is_array(runs))
        complain(reader, buffer->name, "\"memory\" must be an array");
    for (size_t i = 0; i < json_array_size(runs); i++)
        read_bytes(reader, buffer, json_array_get(runs, i));
}

static Buffer *place_buffer(Reader *reader, const char *name, const json_t *json,
                            const WaveInput *pointer, GBytes *file) {
    Launch *launch = reader->launch;
    bool is_lds = pointer && pointer->type.format == SPACE_LDS;
    uint64_t usual_address =
        is_lds ? LDS_APERTURE + FIRST_LDS_ADDRESS + (uint64_t)launch->buffers.count * DEFAULT_SIZE
               : (launch->buffers.count + 1) * buffer_stride;
    uint64_t base = read_field(reader, json, "address", usual_address);
    Bits size = read_field(reader, json, "size",
                           file     ? g_bytes_get_size(file)
                           : is_lds ? DEFAULT_LDS_SIZE
                                    : DEFAULT_SIZE);
    if (size > largest_buffer || !base || base + size > UINT64_MAX ||
        is_lds != is_lds_address(base) || wave_is_private_address(base))
        complain(reader, name, "no such buffer can lie at that address, or have that size");
    VEC_EACH (other, launch->buffers)
        if (base < (*other)->base + (*other)->size && (*other)->base < base + size &&
            (!pointer || (*other)->object != pointer->object))
            complain(reader, name, "it overlaps another buffer");
    Buffer *buffer =
        launch_add_buffer(launch, pointer ? pointer->object : OBJECT_NONE, name, base, size);
    if (!buffer)
        complain(reader, name, "too many buffers");
    else
        buffer->readonly = read_field(reader, json, "readonly", 0);
    return buffer;
}

// `pointer` is the first argument that points into it, or NULL.
static Buffer *read_buffer(Reader *reader, const char *name, const WaveInput *pointer) {
    const json_t *json = json_object_get(json_object_get(reader->json, "buffers"), name);
    Buffer *buffer = find_buffer(reader->launch, name);
    Buffer *global = find_global(reader->launch, name);
    if (pointer && (global ? pointer->object : buffer && (pointer->object || buffer->named)))
        complain(reader, name, "a noalias argument needs a buffer of its own");
    if (pointer && global && (pointer->type.format == SPACE_LDS || is_lds_address(global->base)))
        complain(reader, name, "only a pointer outside LDS can point at a global");
    if (buffer)
        return buffer;
    if (!json_is_object(json)) {
        complain(reader, name, json ? "a buffer is an object" : "no such buffer");
        return NULL;
    }
    refuse_other_keys(reader, json,
                      (const char *[]){"size", "address", "readonly", "memory", "file", NULL});
    const char *path = read_text(reader, json, "file");
    g_autoptr(GBytes) file =
        path && !reader->error ? array_file_read(path, NULL, &reader->error) : NULL;
    buffer = global;
    // One that `validate` wrote has an address, and only the other side may use it.
    if (reader->strict && !pointer && *name == '@' && !json_object_get(json, "address") &&
        (!buffer || is_lds_address(buffer->base)))
        complain(reader, name,
                 buffer ? "LDS starts as garbage" : "the function uses no such global");
    buffer = buffer ? buffer : place_buffer(reader, name, json, pointer, file);
    if (reader->error)
        return NULL;
    buffer->is_given = true;
    fill_buffer(reader, buffer, json, file);
    return buffer;
}

static LaunchArgument read_argument(Reader *reader, const WaveInput *input, const json_t *json) {
    refuse_other_keys(reader, json, (const char *[]){"buffer", "offset", NULL});
    const char *name = json_text_at(json, "buffer");
    if (json_is_array(json))
        complain(reader, input->name, "all work-items of a launch get one value");
    if (name && input->type.kind != TYPE_POINTER) {
        if (reader->strict)
            complain(reader, input->name, "it is no pointer");
        return (LaunchArgument){0};
    }
    if (name) {
        const Buffer *buffer = read_buffer(reader, name, input);
        return buffer ? (LaunchArgument){buffer->base + read_field(reader, json, "offset", 0),
                                         buffer->object}
                      : (LaunchArgument){0};
    }
    if (input->type.kind == TYPE_FLOAT && json_is_number(json))
        return (LaunchArgument){.value =
                                    float_from_double(input->type.format, json_number_value(json))};
    // Metadata does not say which arguments are floats.
    if (json_is_real(json) && input->type.width >= 16 && input->type.width <= 64 &&
        reader->has_untyped_arguments)
        return (LaunchArgument){
            .value = float_from_double(format_of_width(input->type.width), json_real_value(json))};
    return (LaunchArgument){witness_number(json, input->name, 0, &reader->error), input->object};
}

static void read_arguments(Reader *reader) {
    g_autoptr(json_t) unread = json_copy(json_object_get(reader->json, "args"));
    for (uint32_t index = 0; index < reader->interface->inputs.count; index++) {
        const WaveInput *input = &reader->interface->inputs.at[index];
        if (input->kind != INPUT_ARGUMENT)
            continue;
        g_autofree char *plain = witness_input_name(input);
        const char *key = key_for(unread, input, plain);
        LaunchArgument *argument = &reader->launch->arguments[index];
        *argument = read_argument(reader, input, json_object_get(unread, key));
        Bits ones = bits_ones(input->type.width);
        if (reader->strict && input->type.kind != TYPE_POINTER && argument->value > ones &&
            ~argument->value > ones / 2)
            complain(reader, input->name, "the number does not fit its type");
        argument->value &= ones;
        json_object_del(unread, key);
    }
    if (reader->strict && json_object_size(unread))
        complain(reader, json_object_iter_key(json_object_iter(unread)), "no such argument");
}

// The object "=NAME" holds what the variable @NAME is defined with.
static void initialize_globals(Launch *launch) {
    VEC_EACH (it, launch->buffers) {
        const Buffer *first = *it;
        const Buffer *global =
            first->named && *first->named->key == '=' ? find_global(launch, first->name) : NULL;
        for (uint64_t at = 0; global && at < first->size; at++) {
            const InitialPage *page = launch_page(launch, first, first->base + at);
            launch_set_bytes(launch, global, global->base + at,
                             page->data + (first->base + at - page->address), 1);
        }
    }
}

Launch *launch_from_json(const Prepared *program, const json_t *json, bool strict, GError **error) {
    Reader reader = {program->program->interface, json, .strict = strict,
                     .has_untyped_arguments = program->program->is_machine_code};
    static const char *const sections[] = {"args", "buffers"};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (json_object_get(json, sections[i]) &&
            !json_is_object(json_object_get(json, sections[i])))
            complain(&reader, sections[i], "expected an object");
    if (read_field(&reader, json, "format", LAUNCH_FORMAT) > LAUNCH_FORMAT)
        complain(&reader, "format", "written by a newer wavecheck");
    refuse_other_keys(&reader, json,
                      (const char *[]){"format", "wave", "grid", "group", "global_offset",
                                       "schedule", "seed", "args", "buffers", "difference", NULL});
    LaunchShape shape = read_shape(&reader, program->program->wave_size);
    g_autoptr(Launch) launch = reader.launch =
        reader.error ? NULL : launch_new(reader.interface, shape);
    if (launch) {
        initialize_globals(launch);
        read_arguments(&reader);
    }
    const char *name;
    json_t *buffer;
    json_object_foreach (json_object_get(json, "buffers"), name, buffer) {
        // An argument that the program has lost may have had a buffer in LDS.
        bool is_lds = is_lds_address(read_field(&reader, buffer, "address", 0));
        if (!reader.error && !is_lds)
            read_buffer(&reader, name, NULL);
    }
    if (!reader.error)
        return g_steal_pointer(&launch);
    g_propagate_error(error, reader.error);
    return NULL;
}
