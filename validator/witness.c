// Writes witnesses; docs/witness.md has the format.
#include "validator/witness.h"

#include "core/support/json.h"
#include "core/wave/floats.h"
#include "core/wave/memory.h"
#include "validator/refute/describe.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const WaveInterface *interface;
    World *world;
} Writer;

void witness_clear(Witness *witness) {
    g_clear_pointer(&witness->world, world_free);
}

void witness_complete(const WaveProgram *program, World *world, LaneMask lanes) {
    for (uint32_t index = 0; index < program->interface->inputs.count; index++) {
        if (program->interface->inputs.at[index].kind == INPUT_GARBAGE)
            continue;
        EACH_LANE (lane, lanes) {
            world_input(world, index, PART_VALUE, lane);
            world_input(world, index, PART_POISON, lane);
            world_object_base(world, world_input(world, index, PART_OBJECT, lane));
        }
    }
    for (uint32_t index = 0; index < world_facts(world)->count; index++) {
        Fact fact = world_facts(world)->at[index];
        Question question = fact.question;
        for (Bits objects = fact_objects(&fact); objects; objects >>= OBJECT_WIDTH)
            world_object_base(world, (uint16_t)objects);
        world_object_base(world, question.object);
        world_object_size(world, question.object);
    }
}

char *witness_input_name(const WaveInput *input) {
    return g_utf8_make_valid(input->name + (input->name[0] == '%'), -1);
}

const char *witness_section(const WaveInput *input) {
    return input->kind == INPUT_ARGUMENT  ? "args"
           : input->kind == INPUT_GARBAGE ? "registers"
                                          : "ids";
}

json_t *witness_hex(Bits value) {
    g_autoptr(GString) text = g_string_new(NULL);
    describe_hex(text, value);
    return json_string(text->str);
}

json_t *witness_integer(Bits value, unsigned width) {
    SignedBits signed_value = width > 1 ? bits_signed(value, width) : (SignedBits)value;
    return signed_value >= INT32_MIN && signed_value <= UINT32_MAX
               ? json_integer((json_int_t)signed_value)
               : witness_hex(value);
}

// Files keep twelve digits, which some doubles outgrow.
json_t *witness_float(FloatFormat format, uint64_t bits) {
    double real = float_to_double(format, bits);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.12g", real);
    return isfinite(real) && float_from_double(format, g_ascii_strtod(digits, NULL)) == bits
               ? json_real(real)
               : witness_hex(bits);
}

static json_t *object_name(const Writer *writer, unsigned object) {
    if (object == OBJECT_NONE)
        return json_null();
    g_autoptr(GString) name = g_string_new(NULL);
    describe_object(name, writer->interface, writer->world, object);
    return json_text(name->str);
}

static json_t *defined_value(const Writer *writer, uint32_t index, unsigned lane) {
    WaveType type = writer->interface->inputs.at[index].type;
    Bits value = world_input(writer->world, index, PART_VALUE, lane);
    unsigned object = world_input(writer->world, index, PART_OBJECT, lane);
    if (world_input(writer->world, index, PART_POISON, lane))
        return value ? json_pack("{sb so}", "poison", 1, "bits", witness_hex(value))
                     : json_string("poison");
    if (object != OBJECT_NONE) {
        Bits offset = (value - world_object_base(writer->world, object)) & bits_ones(type.width);
        return json_pack("{so so}", "buffer", object_name(writer, object), "offset",
                         witness_integer(offset, type.width));
    }
    if (type.kind != TYPE_FLOAT)
        return witness_integer(value, type.width);
    return witness_float(type.format, (uint64_t)value);
}

// The choices of a run are differences from an undef input's bits, so those stay.
static json_t *input_value(const Writer *writer, uint32_t index, unsigned lane) {
    json_t *json = defined_value(writer, index, lane);
    if (!world_input_is_undef(writer->world, index, lane) ||
        world_input(writer->world, index, PART_POISON, lane))
        return json;
    if (json_is_object(json)) {
        json_object_set_new(json, "undef", json_true());
        return json;
    }
    json_decref(json);
    Bits value = world_input(writer->world, index, PART_VALUE, lane);
    return value ? json_pack("{sb so}", "undef", 1, "bits", witness_hex(value))
                 : json_string("undef");
}

static json_t *section_of(json_t *json, const char *name, json_t *(*make)(void)) {
    if (!json_object_get(json, name))
        json_object_set_new(json, name, make());
    return json_object_get(json, name);
}

// A value that all lanes share is written once.
static void write_input(const Writer *writer, uint32_t index, LaneMask lanes, json_t *json) {
    const WaveInput *input = &writer->interface->inputs.at[index];
    json_t *values = json_array(), *first = NULL;
    bool shared = true;
    for (unsigned lane = 0; lane < bits_length(lanes); lane++) {
        json_t *value = input_value(writer, index, lane);
        first = first ? first : value;
        shared &=
            json_equal(first, value) &&
            (!json_is_real(value) || json_real_value(value) != 0 || input->uniform || lanes == 1);
        json_array_append_new(values, value);
    }
    g_autofree char *name = witness_input_name(input);
    if (input->kind != INPUT_GARBAGE || !shared || !json_is_integer(first) ||
        json_integer_value(first))
        json_object_set(section_of(json, witness_section(input), json_object), name,
                        shared ? first : values);
    json_decref(values);
}

static json_t *write_cell(const Writer *writer, Question question) {
    World *world = writer->world;
    Bits planes[PLANE_COUNT];
    unsigned lane = question.lane;
    question.kind = FACT_MEMORY;
    question.lane = 0;
    for (question.index = 0; question.index < PLANE_COUNT; question.index++)
        planes[question.index] = lane && question.index ? 0 : world_ask(world, question, NULL);
    planes[PLANE_DATA] ^= world_lane_difference(world, lane, question.object, question.key);
    uint64_t offset = question.key - world_object_base(world, question.object);
    json_t *cell =
        json_pack("{so so}", "offset", witness_integer(offset, 64), "bytes",
                  json_sprintf("%016" PRIx64, GUINT64_SWAP_LE_BE((uint64_t)planes[PLANE_DATA])));
    if (lane)
        json_object_set_new(cell, "lane", json_integer(lane));
    if (planes[PLANE_POISON] & 0xff)
        json_object_set_new(cell, "poison", json_integer((uint8_t)planes[PLANE_POISON]));
    for (unsigned byte = 0; planes[PLANE_PROVENANCE] && byte < CELL_BYTES; byte++)
        json_array_append_new(
            section_of(cell, "points_into", json_array),
            object_name(writer, (uint16_t)(planes[PLANE_PROVENANCE] >> OBJECT_WIDTH * byte)));
    if (question.event) {
        question.kind = FACT_EVENT_WRITES;
        question.index = 0;
        json_object_set_new(cell, "call", json_integer((json_int_t)question.event));
        json_object_set_new(cell, "written",
                            json_integer((uint8_t)world_ask(world, question, NULL)));
    }
    return cell;
}

static json_t *buffer_of(const Writer *writer, unsigned object, json_t *json) {
    json_t *name = object == OBJECT_NONE ? json_string("nowhere") : object_name(writer, object);
    json_t *buffers = section_of(json, "buffers", json_object);
    json_t *buffer = section_of(buffers, json_string_value(name), json_object);
    json_decref(name);
    if (!json_object_size(buffer) && object != OBJECT_NONE && !wave_is_local(object)) {
        json_object_set_new(buffer, "address",
                            witness_hex(world_object_base(writer->world, object)));
        json_object_set_new(buffer, "size",
                            witness_integer(world_object_size(writer->world, object), 128));
        if (!world_object_writable(writer->world, object))
            json_object_set_new(buffer, "readonly", json_true());
    }
    return buffer;
}

// Each cell is written for the first of its facts that has an answer.
static bool leads_its_cell(World *world, Question question) {
    if (question.kind == FACT_EVENT_WRITES)
        return true;
    while (question.index--)
        if (world_ask(world, question, NULL))
            return false;
    return !question.event;
}

static json_t *write_call(const Writer *writer, const Fact *fact) {
    const Question *question = &fact->question;
    json_t *call = question->event ? json_pack("{sI}", "call", (json_int_t)question->event)
                                   : json_pack("{so}", "key", witness_hex(question->key));
    if (question->kind == FACT_CALL_HALTS) {
        json_object_set_new(call, "returns", json_false());
        return call;
    }
    json_object_set_new(call, "result", json_integer(question->index / PART_COUNT));
    if (question->index % PART_COUNT == PART_OBJECT)
        json_object_set_new(call, "buffer", object_name(writer, (uint16_t)fact->answer));
    else if (question->index % PART_COUNT == PART_POISON)
        json_object_set_new(call, "poison", json_true());
    else
        json_object_set_new(call, "value", witness_integer(fact->answer, 128));
    return call;
}

static void write_fact(const Writer *writer, const Fact *fact, json_t *json) {
    Question question = fact->question;
    if (question.kind == FACT_OBJECT_BASE || question.kind == FACT_OBJECT_SIZE) {
        buffer_of(writer, question.object, json);
    } else if (!fact->answer) {
        return;
    } else if (question.kind == FACT_MEMORY || question.kind == FACT_EVENT_WRITES) {
        if (leads_its_cell(writer->world, question))
            json_array_append_new(
                section_of(buffer_of(writer, question.object, json), "memory", json_array),
                write_cell(writer, question));
    } else if (question.kind == FACT_CALL_RESULT || question.kind == FACT_CALL_HALTS) {
        json_array_append_new(section_of(json, "calls", json_array), write_call(writer, fact));
    } else if (question.kind == FACT_CHOICE) {
        json_array_append_new(section_of(json, "choices", json_array),
                              json_pack("{si si sI so}", "lane", question.lane, "site",
                                        question.index, "visit", (json_int_t)question.key, "flip",
                                        witness_hex(fact->answer)));
    }
}

json_t *witness_to_json(const WaveProgram *program, const Witness *witness) {
    Writer writer = {program->interface, witness->world};
    json_t *json = json_pack("{si si so so}", "format", WITNESS_FORMAT, "wave", program->wave_size,
                             "exec", witness_hex(witness->lanes), "args", json_object());
    const FactVec *facts = world_facts(witness->world);
    // Machine code can read the lanes that were not launched.
    g_autofree LaneMask *lanes = g_new0(LaneMask, writer.interface->inputs.count + 1);
    VEC_EACH (fact, *facts)
        if (fact->question.kind == FACT_INPUT && fact->answer)
            lanes[fact->question.index / PART_COUNT] |= lane_bit(fact->question.lane);
    for (uint32_t index = 0; index < writer.interface->inputs.count; index++) {
        if (writer.interface->inputs.at[index].kind == INPUT_UNDEF)
            continue;
        bool all = writer.interface->inputs.at[index].kind == INPUT_GARBAGE;
        write_input(&writer, index,
                    all ? (LaneMask)bits_ones(program->wave_size) : witness->lanes | lanes[index],
                    json);
    }
    VEC_EACH (fact, *facts)
        write_fact(&writer, fact, json);
    return json;
}
