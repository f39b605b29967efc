#include "validator/launch/explain.h"

#include "core/support/json.h"
#include "core/wave/floats.h"
#include "validator/launch/witness.h"
#include "validator/refute/describe.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_ELEMENTS = 8, SHOWN_BUFFERS = 8 };

static const WaveProgram *program_of(const Runner *runner) {
    return runner_program(runner)->program;
}

static void describe_size(GString *text, const uint32_t *size, const char *noun) {
    unsigned axes = size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
    for (unsigned axis = 0; axis < axes; axis++)
        g_string_append_printf(text, "%s%u", axis ? " x " : "", size[axis]);
    g_string_append_printf(text, " %s%s", noun, volume_of(size) > 1 ? "s" : "");
}

void describe_shape(GString *text, const LaunchShape *shape) {
    describe_size(text, shape->grid, "group");
    describe_size(g_string_append(text, " of "), shape->group, "work-item");
    if (shape->offset[0] | shape->offset[1] | shape->offset[2])
        g_string_append_printf(text, ", at the global offset %" PRIu64 ", %" PRIu64 ", %" PRIu64,
                               shape->offset[0], shape->offset[1], shape->offset[2]);
}

static void describe_number(GString *text, WaveType type, Bits value) {
    if (type.kind == TYPE_POINTER)
        describe_hex(text, value);
    else if (type.kind == TYPE_INTEGER && type.width > 1 && type.width <= 64)
        g_string_append_printf(text, "%" PRId64, (int64_t)bits_signed(value, type.width));
    else
        describe_value(text, NULL, NULL, type, (Concrete){.value = value});
}

void describe_arguments(GString *text, const Launch *launch) {
    const char *separator = "";
    for (uint32_t index = 0; index < launch->interface->inputs.count; index++) {
        const WaveInput *input = &launch->interface->inputs.at[index];
        if (input->kind != INPUT_ARGUMENT || launch->arguments[index].object)
            continue;
        g_string_append_printf(text, "%s%s = ", separator, input->name);
        describe_number(text, input->type, launch->arguments[index].value);
        separator = ", ";
    }
    g_string_append(text, *separator ? "" : "none");
}

static void describe_worker(GString *text, const Runner *runner, const Launch *launch,
                            Worker worker) {
    unsigned item = worker % WAVE_GROUP_LIMIT, wave_size = program_of(runner)->wave_size;
    g_string_append_printf(text, "work-item %u", item);
    if (volume_of(launch->shape.grid) > 1)
        g_string_append_printf(text, " of group %u", worker / WAVE_GROUP_LIMIT);
    if (wave_size > 1 && volume_of(launch->shape.group) > wave_size)
        g_string_append_printf(text, " (wave %u)", item / wave_size);
}

// The type of the first access that the instruction makes.
static WaveType type_at(const WaveProgram *program, uint32_t origin) {
    VEC_EACH (block, program->blocks)
        VEC_EACH (inst, block->insts)
            if (inst->origin == origin && (inst->op == OP_LOAD || inst->op == OP_STORE) &&
                program->accesses.at[inst->imm].plane == PLANE_DATA)
                return program->accesses.at[inst->imm].type;
    return (WaveType){TYPE_INTEGER, 8, 0};
}

// Counts from the argument that points into the buffer, if one does.
static const char *pointer_into(const Launch *launch, const Buffer *buffer, uint64_t *address) {
    *address = buffer->base;
    for (uint32_t index = 0; index < launch->interface->inputs.count; index++) {
        const WaveInput *input = &launch->interface->inputs.at[index];
        if (input->kind == INPUT_ARGUMENT && launch->arguments[index].object == buffer->object) {
            *address = (uint64_t)launch->arguments[index].value | wave_aperture(input->type.format);
            return input->name;
        }
    }
    return buffer->name;
}

static void describe_element(GString *text, const Launch *launch, unsigned object, uint64_t address,
                             unsigned bytes) {
    const Buffer *buffer = launch_buffer(launch, object);
    if (!buffer) {
        describe_hex(g_string_append(text, "the address "), address);
        return;
    }
    uint64_t start;
    const char *name = pointer_into(launch, buffer, &start);
    int64_t offset = (int64_t)(address - start);
    if (offset % bytes == 0 && (*name == '%' || *name == '@'))
        g_string_append_printf(text, "%s[%" PRId64 "]", name, offset / bytes);
    else
        g_string_append_printf(text, "byte %" PRId64 " of %s", offset, name);
}

void describe_race(GString *text, const Runner *runner, const Launch *launch, const Race *race) {
    const WaveProgram *program = program_of(runner);
    describe_worker(text, runner, launch, race->first.worker);
    g_string_append(text, race->first.writes ? " writes " : " reads ");
    describe_element(text, launch, race->object, race->address,
                     type_at(program, race->first.origin).width / 8);
    describe_place(text, program, race->first.origin);
    describe_worker(g_string_append(text, ", and "), runner, launch, race->second.worker);
    g_string_append(text, race->second.writes ? " writes it" : " reads it");
    describe_place(text, program, race->second.origin);
}

void describe_launch_end(GString *text, const Runner *runner, const Launch *launch,
                         const LaunchOutcome *outcome) {
    const WaveProgram *program = program_of(runner);
    if (outcome->end == END_RACED) {
        describe_race(g_string_append(text, "has a race: "), runner, launch, &outcome->race);
        return;
    }
    g_string_append(text, outcome->end == END_UNFINISHED ? "is stopped in "
                          : outcome->end == END_ENDLESS  ? "never ends in "
                          : outcome->end == END_TAINTED  ? "may go either way in "
                          : program->is_machine_code     ? "faults in "
                                                         : "has undefined behaviour in ");
    describe_worker(text, runner, launch, outcome->worker);
    if (outcome->end != END_TAINTED)
        g_string_append_printf(text, ": %s", outcome->reason);
    else
        g_string_append_printf(text, ": %s rests on a value that is not fixed",
                               outcome->reason ? outcome->reason : "a branch or an address");
    describe_place(text, program, outcome->origin);
}

char *describe_overlooked(const WaveProgram *source, const WaveInst *inst) {
    GString *text = g_string_new("the source has undefined behaviour: ");
    describe_place(g_string_append(text, source->reasons.at[inst->imm]), source, inst->origin);
    return g_string_free(text, FALSE);
}

char *describe_source_fault(const LaunchTrial *trial, const Launch *launch, bool is_race) {
    g_autoptr(GString) text = g_string_new("with ");
    describe_shape(text, &launch->shape);
    g_string_append(text, is_race ? ", the source has a race: " : ", the source ");
    if (is_race)
        describe_race(text, trial->source, launch, &trial->source_outcome->race);
    else
        describe_launch_end(text, trial->source, launch, trial->source_outcome);
    return g_utf8_make_valid(text->str, -1);
}

// The element that differs, and the store that each side made there, if it made one.
typedef struct {
    uint64_t address;
    WaveType type;
    bool is_stored[2];
    Accessor stores[2];
} Element;

static bool has_undefined_byte(Runner *runner, unsigned object, const Element *element) {
    uint8_t flags = 0;
    for (unsigned i = 0; i < element->type.width / 8U && !(flags & (BYTE_POISON | BYTE_UNDEF)); i++)
        final_byte(runner, object, element->address + i, &flags);
    return flags & (BYTE_POISON | BYTE_UNDEF);
}

static Element find_element(const LaunchTrial *trial) {
    const LaunchDifference *difference = &trial->difference;
    Runner *const runners[] = {trial->source, trial->target};
    Element element = {difference->address, .type = {TYPE_INTEGER, 8, 0}};
    for (int side = 2; side--;) {
        const Page *page = runner_page(runners[side], difference->object, difference->address);
        element.is_stored[side] = page_last_access(page, difference->address % PAGE_SIZE_BYTES,
                                                   true, &element.stores[side]);
        if (element.is_stored[side])
            element.type = type_at(program_of(runners[side]), element.stores[side].origin);
    }
    if (difference->object == OBJECT_RESULTS) {
        const WaveProgram *source = program_of(trial->source);
        element.type = source->results
                           .at[difference->address / RESULT_BYTES %
                               (source->results.count - source->repeated_results)]
                           .type;
        element.address -= element.address % RESULT_BYTES;
    } else if (difference->is_bounded) {
        FloatFormat format = difference->bounds.format;
        element.type = (WaveType){TYPE_FLOAT, float_width(format), format};
    } else {
        element.address -= element.address % (element.type.width / 8);
        // Padding beside the byte that differs would hide its value.
        if (has_undefined_byte(trial->source, difference->object, &element)) {
            element.address = difference->address;
            element.type = (WaveType){TYPE_INTEGER, 8, 0};
        }
    }
    return element;
}

static void describe_final_value(GString *text, Runner *runner, unsigned object,
                                 const Element *element) {
    Bits value = 0;
    uint8_t all_flags = 0;
    for (unsigned i = (element->type.width + 7) / 8; i--;) {
        uint8_t flags;
        value = value << 8 | final_byte(runner, object, element->address + i, &flags);
        all_flags |= flags;
    }
    if (all_flags & (BYTE_POISON | BYTE_UNDEF))
        g_string_append(text, all_flags & BYTE_POISON ? "poison" : "undef");
    else
        describe_number(text, element->type, value);
}

static void describe_typed_element(GString *text, const Launch *launch, unsigned object,
                                   const Element *element) {
    g_autoptr(GString) place = g_string_new(NULL);
    describe_element(place, launch, object, element->address, element->type.width / 8);
    describe_type(g_string_append(text, "the "), element->type);
    g_string_append_printf(text, " %s%s", strchr("%@", *place->str) ? "" : "at ", place->str);
}

static void summarise_memory(GString *text, const LaunchTrial *trial, const Launch *launch,
                             const Element *element) {
    const LaunchDifference *difference = &trial->difference;
    const WaveProgram *source = program_of(trial->source);
    if (difference->object == OBJECT_NONE) {
        describe_hex(g_string_append(text, "the target stores outside every buffer, at "),
                     difference->address);
        return;
    }
    if (difference->object == OBJECT_RESULTS)
        describe_worker(g_string_append(text, "the result of "), trial->source, launch,
                        element->address / RESULT_BYTES /
                            (source->results.count - source->repeated_results));
    else
        describe_typed_element(text, launch, difference->object, element);
    describe_final_value(g_string_append(text, " is "), trial->source, difference->object, element);
    describe_final_value(g_string_append(text, " in the source, "), trial->target,
                         difference->object, element);
    g_string_append(text, " in the target");
}

static void tell_buffers(GString *story, const LaunchTrial *trial, const Launch *launch) {
    unsigned shown = 0;
    VEC_EACH (it, launch->buffers) {
        const Buffer *buffer = *it;
        if (!buffer->is_given || shown++ >= SHOWN_BUFFERS)
            continue;
        uint64_t start;
        g_string_append_printf(story, "  %s: %" PRIu64 " bytes",
                               pointer_into(launch, buffer, &start), buffer->size);
        const Page *page = runner_page(trial->source, buffer->object, start);
        unsigned at = start % PAGE_SIZE_BYTES;
        Accessor reader;
        if (page->initial && page_last_access(page, at, false, &reader)) {
            WaveType type = type_at(program_of(trial->source), reader.origin);
            unsigned bytes = type.width / 8, count = 0;
            for (; count < SHOWN_ELEMENTS && at + bytes <= PAGE_SIZE_BYTES &&
                   !page->initial->flags[at];
                 count++, at += bytes) {
                uint64_t value = 0;
                memcpy(&value, page->initial->data + at, bytes);
                describe_number(g_string_append(story, count ? ", " : ", starting as "), type,
                                value);
            }
            g_string_append(story, count == SHOWN_ELEMENTS ? ", ..." : "");
        }
        g_string_append_c(story, '\n');
    }
}

static void tell_shared_buffers(GString *story, const Launch *launch) {
    for (uint32_t index = 0; index < launch->interface->inputs.count; index++) {
        const WaveInput *input = &launch->interface->inputs.at[index];
        const Buffer *buffer = launch_buffer(launch, launch->arguments[index].object);
        uint64_t start = 0;
        const char *host = buffer ? pointer_into(launch, buffer, &start) : NULL;
        uint64_t own = (uint64_t)launch->arguments[index].value | wave_aperture(input->type.format);
        if (host && input->kind == INPUT_ARGUMENT && host != input->name)
            g_string_append_printf(story, "  %s points at byte %" PRId64 " of %s\n", input->name,
                                   (int64_t)(own - start), host);
    }
}

static void tell_stores(GString *story, const LaunchTrial *trial, const Launch *launch,
                        const Element *element) {
    const Runner *const runners[] = {trial->source, trial->target};
    const LaunchDifference *difference = &trial->difference;
    for (int side = 0; side < 2 && difference->object != OBJECT_RESULTS; side++) {
        g_string_append(story, side ? "  target: " : "  source: ");
        if (element->is_stored[side]) {
            describe_worker(story, runners[side], launch, element->stores[side].worker);
            describe_place(g_string_append(story, " stores it"), program_of(runners[side]),
                           element->stores[side].origin);
        } else {
            g_string_append(story, "nothing stores it");
        }
        g_string_append_c(story, '\n');
    }
    if (!difference->is_bounded || float_is_nan(element->type.format, difference->bounds.low))
        return;
    describe_number(g_string_append(story, "  the source's float licences allow "), element->type,
                    difference->bounds.low);
    describe_number(g_string_append(story, " to "), element->type, difference->bounds.high);
    g_string_append_c(story, '\n');
}

static json_t *access_to_json(const Runner *runner, const Launch *launch, const char *side,
                              Accessor accessor, unsigned object, uint64_t address) {
    const WaveProgram *program = program_of(runner);
    const WaveOrigin *origin = &program->origins.at[accessor.origin];
    g_autofree char *instruction = lower_origin_text(origin);
    g_autoptr(GString) element = g_string_new(NULL);
    describe_element(element, launch, object, address, type_at(program, accessor.origin).width / 8);
    unsigned item = accessor.worker % WAVE_GROUP_LIMIT;
    return json_pack("{ss si si si sb so so si}", "side", side, "group",
                     accessor.worker / WAVE_GROUP_LIMIT, "wave", item / program->wave_size,
                     "work_item", item, "writes", accessor.writes, "element",
                     json_text(element->str), "instruction", json_text(g_strstrip(instruction)),
                     "line", origin->line);
}

char *explain_launch(const LaunchTrial *trial, const Launch *launch, GString *story,
                     json_t *facts) {
    const LaunchOutcome *target = trial->target_outcome;
    g_autoptr(GString) summary = g_string_new(NULL);
    describe_shape(g_string_append(story, "  launch: "), &launch->shape);
    if (launch->shape.schedule != SCHEDULE_ASCENDING)
        g_string_append_printf(story, ", in %s order", schedule_names[launch->shape.schedule]);
    describe_arguments(g_string_append(story, "\n  scalars: "), launch);
    tell_buffers(g_string_append_c(story, '\n'), trial, launch);
    tell_shared_buffers(story, launch);
    json_t *accesses = json_array();
    if (trial->difference.kind == DIFFERENCE_UNDEFINED ||
        trial->difference.kind == DIFFERENCE_TERMINATION) {
        describe_launch_end(g_string_append(summary, "the target "), trial->target, launch, target);
    } else {
        Element element = find_element(trial);
        summarise_memory(summary, trial, launch, &element);
        tell_stores(story, trial, launch, &element);
        for (int side = 0; side < 2 && trial->difference.object != OBJECT_RESULTS; side++)
            if (element.is_stored[side])
                json_array_append_new(
                    accesses, access_to_json(side ? trial->target : trial->source, launch,
                                             side ? "target" : "source", element.stores[side],
                                             trial->difference.object, element.address));
    }
    if (target->has_race && target->race.is_certain && !trial->source_outcome->has_race) {
        g_autoptr(GString) race = g_string_new(NULL);
        describe_race(race, trial->target, launch, &target->race);
        g_string_append(summary, ", which has a race");
        g_string_append_printf(story, "  race: %s\n", race->str);
        json_object_set_new(facts, "race", json_text(race->str));
        for (int i = 0; i < 2; i++)
            json_array_append_new(accesses,
                                  access_to_json(trial->target, launch, "race",
                                                 i ? target->race.second : target->race.first,
                                                 target->race.object, target->race.address));
    }
    json_object_set_new(facts, "accesses", accesses);
    json_object_set_new(facts, "kind", json_string(difference_name(trial->difference.kind)));
    json_object_set_new(facts, "summary", json_text(summary->str));
    return g_utf8_make_valid(summary->str, -1);
}
