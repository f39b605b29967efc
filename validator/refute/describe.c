#include "validator/refute/describe.h"

#include "core/lower/lower.h"
#include "core/wave/floats.h"

#include <inttypes.h>

enum { MAX_SHOWN_FACTS = 12 };

void describe_object(GString *text, const WaveInterface *interface, World *world, unsigned object) {
    const WaveObject *named = wave_find_object(interface, object);
    if (named) {
        g_string_append_printf(text, "%s%s", named->kind == OBJECT_NOALIAS ? "buffer of " : "",
                               named->name);
        return;
    }
    uint32_t number = 1;
    VEC_EACH (fact, *world_facts(world)) {
        if (fact->question.kind != FACT_OBJECT_BASE ||
            wave_find_object(interface, fact->question.object) || !fact->question.object)
            continue;
        if (fact->question.object == object)
            break;
        number++;
    }
    g_string_append_printf(text, "buffer%u", number);
}

void describe_hex(GString *text, Bits value) {
    if (value >> 64)
        g_string_append_printf(text, "0x%" PRIx64 "%016" PRIx64, (uint64_t)(value >> 64),
                               (uint64_t)value);
    else
        g_string_append_printf(text, "0x%" PRIx64, (uint64_t)value);
}

static void describe_float(GString *text, FloatFormat format, uint64_t bits) {
    double value = float_to_double(format, bits);
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "nan";
    for (int precision = 1; !float_is_nan(format, bits) && precision <= 17; precision++) {
        char style[8];
        g_snprintf(style, sizeof style, "%%.%dg", MAX(precision, 6));
        g_ascii_formatd(digits, sizeof digits, style, value);
        if (float_from_double(format, g_ascii_strtod(digits, NULL)) == bits)
            break;
    }
    g_string_append(text, digits);
    bool is_denormal = !(bits & float_infinity(format)) && value != 0;
    if (float_is_nan(format, bits) || is_denormal)
        g_string_append_printf(text, " (0x%" PRIx64 ")", bits);
}

static void describe_pointer(GString *text, const WaveInterface *interface, World *world,
                             WaveType type, Concrete pointer) {
    if (pointer.object == OBJECT_NONE || pointer.object == OBJECT_WILD) {
        if (pointer.value)
            describe_hex(text, pointer.value);
        else
            g_string_append(text, "null");
        return;
    }
    describe_object(text, interface, world, pointer.object);
    Bits offset =
        (pointer.value - world_object_base(world, pointer.object)) & bits_ones(type.width);
    if (offset)
        g_string_append_printf(text, "%+" PRId64, (int64_t)bits_signed(offset, type.width));
}

void describe_value(GString *text, const WaveInterface *interface, World *world, WaveType type,
                    Concrete value) {
    SignedBits number = bits_signed(value.value, type.width);
    if (value.poison)
        g_string_append(text, "poison");
    else if (type.kind == TYPE_FLOAT)
        describe_float(text, type.format, (uint64_t)value.value);
    else if (type.kind == TYPE_POINTER)
        describe_pointer(text, interface, world, type, value);
    else if (type.width == 1)
        g_string_append(text, value.value ? "true" : "false");
    else if (number >= INT32_MIN && number <= INT32_MAX)
        g_string_append_printf(text, "%d", (int)number);
    else
        describe_hex(text, value.value);
}

static bool is_decimal(WaveType type, Concrete value) {
    SignedBits number = bits_signed(value.value, type.width);
    return value.poison || (number >= INT32_MIN && number <= INT32_MAX);
}

void describe_beside(GString *text, const WaveInterface *interface, World *world, WaveType type,
                     Concrete value, Concrete other) {
    if (type.kind != TYPE_INTEGER || value.poison ||
        (is_decimal(type, value) && is_decimal(type, other))) {
        describe_value(text, interface, world, type, value);
        return;
    }
    g_string_append(text, "0x");
    for (unsigned digit = (type.width + 3u) / 4; digit--;)
        g_string_append_printf(text, "%x", (unsigned)(value.value >> 4 * digit) & 15);
}

void describe_type(GString *text, WaveType type) {
    if (type.kind == TYPE_INTEGER)
        g_string_append_printf(text, "i%u", type.width);
    else
        g_string_append(text, type.kind == TYPE_POINTER    ? "ptr"
                              : type.width == 64           ? "double"
                              : type.width == 32           ? "float"
                              : type.format == FORMAT_HALF ? "half"
                                                           : "bfloat");
}

// The argument that points nearest below the place, or else any into its object; -1 if none.
static int nearest_pointer(const WaveInterface *interface, World *world, Place place,
                           int64_t *offset) {
    int nearest = -1;
    for (uint32_t index = 0; index < interface->inputs.count; index++) {
        const WaveInput *input = &interface->inputs.at[index];
        if (input->kind != INPUT_ARGUMENT || input->type.kind != TYPE_POINTER ||
            world_input(world, index, PART_OBJECT, place.lane) != place.object)
            continue;
        uint64_t distance =
            place.address - ((uint64_t)world_input(world, index, PART_VALUE, place.lane) |
                             wave_aperture(input->type.format));
        if (nearest < 0 || distance < (uint64_t)*offset) {
            nearest = (int)index;
            *offset = (int64_t)distance;
        }
    }
    return nearest;
}

void describe_element_at(GString *text, const WaveInterface *interface, World *world, WaveType type,
                         Place place) {
    int64_t offset = (int64_t)(place.address - world_object_base(world, place.object));
    int pointer = nearest_pointer(interface, world, place, &offset), bytes = type.width / 8;
    describe_type(g_string_append(text, "the "), type);
    g_string_append(text, offset % bytes ? " at " : " ");
    if (pointer >= 0)
        g_string_append(text, interface->inputs.at[pointer].name);
    else
        describe_object(text, interface, world, place.object);
    g_string_append_printf(text, offset % bytes ? "%+" PRId64 : "[%" PRId64 "]",
                           offset % bytes ? offset : offset / bytes);
}

void describe_inputs(GString *text, const WaveInterface *interface, World *world, unsigned lane,
                     bool uniform, bool per_lane) {
    const char *separator = "";
    for (uint32_t index = 0; index < interface->inputs.count; index++) {
        const WaveInput *input = &interface->inputs.at[index];
        Concrete value = {.value = world_input(world, index, PART_VALUE, lane),
                          .object = (uint16_t)world_input(world, index, PART_OBJECT, lane),
                          .poison = world_input(world, index, PART_POISON, lane)};
        if (!(input->uniform ? uniform : per_lane) || input->kind == INPUT_UNDEF ||
            (input->kind == INPUT_GARBAGE && !value.value))
            continue;
        g_string_append_printf(text, "%s%s = ", separator, input->name);
        if (!value.poison && world_input_is_undef(world, index, lane))
            g_string_append(text, "undef");
        else
            describe_value(text, interface, world, input->type, value);
        separator = ", ";
    }
    if (!*separator)
        g_string_append(text, "none");
}

static void describe_bytes(GString *text, const WaveProgram *program, World *world,
                           Question question) {
    if (question.event)
        g_string_append_printf(text, "after call %" PRIu64 ", ", question.event);
    if (question.lane)
        g_string_append_printf(text, "in lane %u, ", question.lane);
    describe_value(text, program->interface, world, (WaveType){TYPE_POINTER, 64, 0},
                   (Concrete){.value = question.key, .object = question.object});
    g_string_append(text, " holds");
    Bits data = world_lane_difference(world, question.lane, question.object, question.key);
    question.lane = 0;
    question.index = PLANE_POISON;
    Bits poison = world_ask(world, question, NULL);
    question.index = PLANE_DATA;
    data ^= world_ask(world, question, NULL);
    for (unsigned byte = 0; byte < CELL_BYTES; byte++) {
        if (poison >> byte & 1)
            g_string_append(text, " poison");
        else
            g_string_append_printf(text, " %02x", (uint8_t)(data >> 8 * byte));
    }
}

static void describe_call(GString *text, const Question *question) {
    if (question->event)
        g_string_append_printf(text, "call %" PRIu64, question->event);
    else
        g_string_append(text, "a call without side effects");
}

// Returns false, having written nothing, for a fact that needs no line.
static bool describe_fact(GString *text, const WaveProgram *program, World *world,
                          const Fact *fact) {
    Question question = fact->question, data = question;
    data.index = PLANE_DATA;
    if (question.kind == FACT_OBJECT_BASE && question.object) {
        const WaveObject *named = wave_find_object(program->interface, question.object);
        if (named && named->sized)
            return false;
        describe_object(text, program->interface, world, question.object);
        g_string_append_printf(text, " is %" PRIu64 " bytes at 0x%" PRIx64 "%s",
                               world_object_size(world, question.object),
                               world_object_base(world, question.object),
                               world_object_writable(world, question.object) ? "" : ", read-only");
    } else if (!fact->answer) {
        return false;
    } else if (question.kind == FACT_MEMORY &&
               (question.index == PLANE_DATA ||
                (question.index == PLANE_POISON && !world_ask(world, data, NULL)))) {
        describe_bytes(text, program, world, question);
    } else if (question.kind == FACT_EVENT_WRITES) {
        g_string_append_printf(text, "call %" PRIu64 " writes to ", question.event);
        describe_object(text, program->interface, world, question.object);
    } else if (question.kind == FACT_CALL_HALTS) {
        describe_call(text, &question);
        g_string_append(text, " does not return");
    } else if (question.kind == FACT_CALL_RESULT && question.index % PART_COUNT != PART_OBJECT) {
        describe_call(text, &question);
        g_string_append(text, " returns ");
        if (question.index % PART_COUNT == PART_POISON)
            g_string_append(text, "poison");
        else
            describe_hex(text, fact->answer);
    } else {
        return false;
    }
    return true;
}

void describe_surroundings(GString *text, const WaveProgram *program, World *world,
                           const char *indent) {
    uint32_t count = world_facts(world)->count, shown = 0;
    for (uint32_t index = 0; index < count; index++) {
        g_autoptr(GString) line = g_string_new(indent);
        Fact fact = world_facts(world)->at[index];
        if (describe_fact(line, program, world, &fact) && ++shown <= MAX_SHOWN_FACTS)
            g_string_append_printf(text, "%s\n", line->str);
    }
    if (shown > MAX_SHOWN_FACTS)
        g_string_append_printf(text, "%s... and %u more in the witness\n", indent,
                               shown - MAX_SHOWN_FACTS);
}

void describe_place(GString *text, const WaveProgram *program, uint32_t index) {
    const WaveOrigin *origin = &program->origins.at[index];
    g_autofree char *original = origin->text || origin->handle ? lower_origin_text(origin) : NULL;
    if (original)
        g_string_append_printf(text, ", at `%s`", g_strstrip(original));
    if (origin->line)
        g_string_append_printf(text, " on line %u", origin->line);
}

void describe_end(GString *text, const WaveProgram *program, const Executor *executor,
                  const RunOutcome *outcome, World *world, unsigned lane) {
    const WaveInst *inst = outcome->stopped_at[lane];
    LaneMask bit = lane_bit(lane);
    if (outcome->returned & bit) {
        g_string_append(text, "returns");
        for (uint32_t i = 0; i < program->results.count - program->repeated_results; i++) {
            const WaveScalar *result = &program->results.at[i];
            g_string_append(text, i ? ", " : " ");
            describe_value(text, program->interface, world, result->type,
                           executor_scalar(executor, result, lane));
        }
        return;
    }
    g_string_append(text, outcome->halted & bit       ? "stays in a call"
                          : outcome->endless & bit    ? "never ends"
                          : outcome->excluded & bit   ? "has impossible inputs"
                          : outcome->unfinished & bit ? "is not followed further"
                          : program->is_machine_code  ? "faults"
                                                      : "has undefined behaviour");
    if (!inst && !(outcome->endless & bit))
        g_string_append(text, outcome->undefined & bit ? ": a loop that must progress never ends"
                                                       : ": too many steps");
    if (!inst)
        return;
    if (inst->op == OP_UNDEFINED_IF || inst->op == OP_EXCLUDE_IF || inst->op == OP_UNSURE_IF)
        g_string_append_printf(text, ": %s", program->reasons.at[inst->imm]);
    describe_place(text, program, inst->origin);
}

void describe_name(GString *text, const WaveProgram *program, const WaveInst *named) {
    const WaveOrigin *origin = &program->origins.at[named->origin];
    g_string_append(text, origin->name ? origin->name : "?");
    if (origin->elements > 1)
        g_string_append_printf(text, "[%u]", named->imm);
}
