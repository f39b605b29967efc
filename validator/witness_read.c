// Reads witnesses, also those that a person wrote; docs/witness.md has the format.
#include "validator/witness.h"

#include "core/support/error.h"
#include "core/wave/floats.h"
#include "core/wave/memory.h"
#include "validator/refute/describe.h"

#include <string.h>

enum { DEFAULT_SIZE = 1 << 16 };

typedef struct {
    const WaveInterface *interface;
    World *world;
    GHashTable *objects; // ids by name
    unsigned next_unnamed;
    bool strict;
    GError *error;
} Reader;

static void complain(Reader *reader, const char *what, const char *problem) {
    fail_with(&reader->error, ERROR_BAD_INPUT, "witness: %s: %s", what, problem);
}

Bits witness_number(const json_t *json, const char *what, Bits if_absent, GError **error) {
    if (!json || json_is_null(json))
        return if_absent;
    if (json_is_integer(json) || json_is_boolean(json))
        return json_is_true(json) ? 1 : (Bits)(SignedBits)json_integer_value(json);
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    bool negative = *text == '-';
    unsigned base = g_str_has_prefix(text += negative, "0x") ? 16 : 10;
    const char *digit = text += base == 16 ? 2 : 0;
    Bits value = 0;
    for (; (unsigned)g_ascii_xdigit_value(*digit) < base; digit++)
        value = value * base + g_ascii_xdigit_value(*digit);
    if (*digit || digit == text)
        fail_with(error, ERROR_BAD_INPUT,
                  "witness: %s: expected an integer, or one in a string such as \"0x1f\"", what);
    return negative ? -value : value;
}

static Bits read_field(Reader *reader, const json_t *json, const char *name, Bits if_absent) {
    return witness_number(json_object_get(json, name), name, if_absent, &reader->error);
}

static unsigned read_object(Reader *reader, const json_t *name) {
    void *id = NULL;
    if (json_is_string(name) &&
        !g_hash_table_lookup_extended(reader->objects, json_string_value(name), NULL, &id) &&
        reader->strict)
        complain(reader, json_string_value(name), "no such buffer");
    return GPOINTER_TO_UINT(id);
}

static void set_about(Reader *reader, FactKind kind, unsigned object, Bits answer) {
    world_set(reader->world, (Question){.kind = kind, .object = object}, answer);
}

static void declare_buffer(Reader *reader, const char *name, const json_t *buffer) {
    void *id;
    uint64_t address = 0;
    if (!g_hash_table_lookup_extended(reader->objects, name, NULL, &id)) {
        if (reader->next_unnamed == OBJECT_FIRST_NOALIAS) {
            complain(reader, name, "too many buffers");
            return;
        }
        address = (uint64_t)(reader->next_unnamed - OBJECT_FIRST_UNNAMED + 1) << 24;
        id = GUINT_TO_POINTER(reader->next_unnamed++);
        g_hash_table_insert(reader->objects, g_strdup(name), id);
    }
    unsigned object = GPOINTER_TO_UINT(id);
    if (!json_is_object(buffer))
        complain(reader, name, "a buffer is an object");
    if (object == OBJECT_NONE)
        return;
    set_about(reader, FACT_OBJECT_BASE, object, read_field(reader, buffer, "address", address));
    set_about(reader, FACT_OBJECT_SIZE, object, read_field(reader, buffer, "size", DEFAULT_SIZE));
    set_about(reader, FACT_OBJECT_READONLY, object, read_field(reader, buffer, "readonly", 0));
}

static void add_to_cell(Reader *reader, Question question, uint64_t address, unsigned cell_width,
                        Bits value) {
    question.key = address - address % CELL_BYTES;
    Bits old = world_ask(reader->world, question, NULL);
    unsigned low = address % CELL_BYTES * cell_width;
    world_set(reader->world, question, (old & ~(bits_ones(cell_width) << low)) | value << low);
}

static void set_private_byte(Reader *reader, Place place, Bits value) {
    Question question = {
        FACT_MEMORY, 0, place.object, PLANE_DATA, place.address - place.address % CELL_BYTES, 0};
    uint8_t first = world_ask(reader->world, question, NULL) >> place.address % CELL_BYTES * 8;
    question.lane = place.lane;
    add_to_cell(reader, question, place.address, 8, value ^ first);
}

static void read_bytes(Reader *reader, unsigned object, const json_t *run) {
    const char *digits = json_string_value(json_object_get(run, "bytes"));
    if (!digits || strlen(digits) % 2 || digits[strspn(digits, "0123456789abcdefABCDEF")]) {
        complain(reader, "bytes", "expected pairs of hex digits");
        return;
    }
    uint64_t address =
        world_object_base(reader->world, object) + read_field(reader, run, "offset", 0);
    Bits poison = read_field(reader, run, "poison", 0);
    Bits written = read_field(reader, run, "written", ~(Bits)0);
    unsigned lane = read_field(reader, run, "lane", 0) % MAX_LANES;
    Question question = {.object = object, .event = read_field(reader, run, "call", 0)};
    for (size_t at = 0; digits[2 * at]; at++, address++, poison >>= 1) {
        const Bits cells[PLANE_COUNT] = {
            [PLANE_DATA] = g_ascii_xdigit_value(digits[2 * at]) * 16 +
                           g_ascii_xdigit_value(digits[2 * at + 1]),
            [PLANE_POISON] = poison & 1,
            [PLANE_PROVENANCE] =
                read_object(reader, json_array_get(json_object_get(run, "points_into"), at))};
        question.kind = FACT_MEMORY;
        if (lane) {
            set_private_byte(reader, (Place){lane, object, address}, cells[PLANE_DATA]);
            continue;
        }
        for (question.index = 0; question.index < PLANE_COUNT; question.index++)
            add_to_cell(reader, question, address, wave_cell_width(question.index),
                        cells[question.index]);
        question.kind = FACT_EVENT_WRITES;
        question.index = 0;
        if (question.event)
            add_to_cell(reader, question, address, 1, written >> MIN(at, MAX_WIDTH - 1) & 1);
    }
}

static void read_buffers(Reader *reader, json_t *buffers) {
    const char *name;
    json_t *buffer;
    json_object_foreach (buffers, name, buffer)
        declare_buffer(reader, name, buffer);
    json_object_foreach (buffers, name, buffer) {
        const json_t *runs = json_object_get(buffer, "memory");
        unsigned object = GPOINTER_TO_UINT(g_hash_table_lookup(reader->objects, name));
        // A lane's own bytes are kept as a difference from the rest, so they come last.
        for (int of_lane = 0; of_lane < 2; of_lane++)
            for (size_t i = 0; i < json_array_size(runs); i++)
                if (!read_field(reader, json_array_get(runs, i), "lane", 0) == !of_lane)
                    read_bytes(reader, object, json_array_get(runs, i));
    }
}

static bool is_undef(const json_t *value) {
    return json_is_true(json_object_get(value, "undef")) ||
           g_strcmp0(json_string_value(value), "undef") == 0;
}

bool witness_is_launch(const json_t *json) {
    const char *name;
    json_t *buffer;
    json_object_foreach (json_object_get(json, "buffers"), name, buffer)
        if (json_object_get(buffer, "file"))
            return true;
    return json_object_get(json, "grid") || json_object_get(json, "group") ||
           json_integer_value(json_object_get(json, "format")) > 1;
}

bool witness_has_undef(const json_t *json) {
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(json, "args"), name, value)
        for (size_t lane = 0; lane <= json_array_size(value); lane++)
            if (is_undef(lane ? json_array_get(value, lane - 1) : value))
                return true;
    return false;
}

static void read_undef(Reader *reader, uint32_t index, unsigned lane) {
    if (wave_may_be_undef(reader->interface, index))
        world_set(reader->world,
                  (Question){FACT_INPUT, lane, .index = wave_input_imm(index + 1, PART_VALUE)}, 1);
    else if (reader->strict)
        complain(reader, reader->interface->inputs.at[index].name, "it cannot be undef");
}

static void read_input(Reader *reader, uint32_t index, unsigned lane, const json_t *json) {
    const WaveInput *input = &reader->interface->inputs.at[index];
    Bits parts[PART_COUNT] = {0};
    if (is_undef(json))
        read_undef(reader, index, lane);
    if (json_is_string(json) && (is_undef(json) || !strcmp(json_string_value(json), "poison"))) {
        parts[PART_POISON] = !is_undef(json);
    } else if (json_is_object(json)) {
        parts[PART_POISON] = read_field(reader, json, "poison", 0);
        parts[PART_OBJECT] = read_object(reader, json_object_get(json, "buffer"));
        parts[PART_VALUE] = world_object_base(reader->world, parts[PART_OBJECT]) +
                            read_field(reader, json, "offset", 0) +
                            read_field(reader, json, "bits", 0);
    } else if (input->type.kind == TYPE_FLOAT && json_is_number(json)) {
        parts[PART_VALUE] = float_from_double(input->type.format, json_number_value(json));
    } else {
        parts[PART_VALUE] = witness_number(json, input->name, 0, &reader->error);
    }
    for (WavePart part = 0; part < PART_COUNT; part++)
        world_set(
            reader->world,
            (Question){.kind = FACT_INPUT, .lane = lane, .index = wave_input_imm(index, part)},
            parts[part] & bits_ones(wave_part_width(input->type, part)));
}

static void read_inputs(Reader *reader, const json_t *json, const char *section, unsigned lanes) {
    json_t *unread = json_copy(json_object_get(json, section));
    for (uint32_t index = 0; index < reader->interface->inputs.count; index++) {
        const WaveInput *input = &reader->interface->inputs.at[index];
        if (input->kind == INPUT_UNDEF || strcmp(witness_section(input), section) != 0)
            continue;
        g_autofree char *plain = witness_input_name(input);
        const char *name = json_object_get(unread, input->name) ? input->name
                           : json_object_get(unread, plain)     ? plain
                                                                : input->key;
        const json_t *value = json_object_get(unread, name);
        for (unsigned lane = 0; lane < (input->uniform ? 1 : lanes); lane++) {
            if (value)
                read_input(reader, index, lane,
                           json_is_array(value) ? json_array_get(value, lane) : value);
            else if (input->kind == INPUT_WORKITEM_X)
                world_set(reader->world, (Question){FACT_INPUT, lane, 0, index * PART_COUNT, 0, 0},
                          lane);
        }
        json_object_del(unread, name);
    }
    // The other side of a pair may use ids and registers that this one does not.
    if (reader->strict && json_object_size(unread) && !strcmp(section, "args"))
        complain(reader, json_object_iter_key(json_object_iter(unread)), "no such argument");
    json_decref(unread);
}

static void read_call(Reader *reader, const json_t *call) {
    Question question = {.kind = FACT_CALL_HALTS,
                         .key = read_field(reader, call, "key", 0),
                         .event = read_field(reader, call, "call", 0)};
    if (!read_field(reader, call, "returns", 1))
        world_set(reader->world, question, 1);
    question.kind = FACT_CALL_RESULT;
    static const char *const fields[PART_COUNT] = {"value", "poison", "buffer"};
    for (WavePart part = 0; part < PART_COUNT; part++) {
        const json_t *field = json_object_get(call, fields[part]);
        question.index = wave_input_imm(read_field(reader, call, "result", 0), part);
        if (field)
            world_set(reader->world, question,
                      part == PART_OBJECT ? read_object(reader, field)
                                          : witness_number(field, fields[part], 0, &reader->error));
    }
}

static void read_choice(Reader *reader, const json_t *choice) {
    Question question = {.kind = FACT_CHOICE,
                         .lane = read_field(reader, choice, "lane", 0),
                         .index = read_field(reader, choice, "site", 0),
                         .key = read_field(reader, choice, "visit", 0)};
    world_set(reader->world, question, read_field(reader, choice, "flip", 0));
}

static void name_known_objects(Reader *reader) {
    g_hash_table_insert(reader->objects, g_strdup("nowhere"), GUINT_TO_POINTER(OBJECT_NONE));
    VEC_EACH (object, reader->interface->objects) {
        g_autoptr(GString) name = g_string_new(NULL);
        describe_object(name, reader->interface, reader->world, object->id);
        g_hash_table_insert(reader->objects, g_utf8_make_valid(name->str, -1),
                            GUINT_TO_POINTER(object->id));
    }
}

static void check_shape(Reader *reader, const json_t *json) {
    static const struct {
        const char *name;
        json_type type;
    } sections[] = {{"args", JSON_OBJECT},    {"ids", JSON_OBJECT},  {"registers", JSON_OBJECT},
                    {"buffers", JSON_OBJECT}, {"calls", JSON_ARRAY}, {"choices", JSON_ARRAY}};
    if (!json_is_object(json))
        complain(reader, "top level", "expected an object");
    if (witness_is_launch(json))
        complain(reader, "grid", "this code cannot be launched");
    if (read_field(reader, json, "format", WITNESS_FORMAT) > LAUNCH_FORMAT)
        complain(reader, "format", "written by a newer wavecheck");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const json_t *section = json_object_get(json, sections[i].name);
        if (section && json_typeof(section) != sections[i].type)
            complain(reader, sections[i].name,
                     sections[i].type == JSON_OBJECT ? "expected an object" : "expected an array");
    }
}

bool witness_from_json(const WaveProgram *program, const json_t *json, bool strict,
                       Witness *witness, GError **error) {
    g_autoptr(World) world = world_new(program->interface, NULL, NULL, false);
    g_autoptr(GHashTable) objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {program->interface, world, objects, OBJECT_FIRST_UNNAMED, strict, NULL};
    check_shape(&reader, json);
    name_known_objects(&reader);
    LaneMask all = (LaneMask)bits_ones(program->wave_size);
    LaneMask lanes = (LaneMask)read_field(&reader, json, "exec", all) & all;
    if (!lanes)
        complain(&reader, "exec", "no lane of the wave is set");
    read_buffers(&reader, json_object_get(json, "buffers"));
    read_inputs(&reader, json, "args", program->wave_size);
    read_inputs(&reader, json, "ids", program->wave_size);
    read_inputs(&reader, json, "registers", program->wave_size);
    for (size_t i = 0; i < json_array_size(json_object_get(json, "calls")); i++)
        read_call(&reader, json_array_get(json_object_get(json, "calls"), i));
    for (size_t i = 0; i < json_array_size(json_object_get(json, "choices")); i++)
        read_choice(&reader, json_array_get(json_object_get(json, "choices"), i));
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return false;
    }
    *witness = (Witness){g_steal_pointer(&world), lanes};
    return true;
}
