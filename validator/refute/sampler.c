// Every answer is a hash of its question, so both sides get the same one without any record.
#include "validator/refute/sampler.h"

#include "core/wave/group.h"

#include <string.h>

enum { OBJECTS_PER_SPACE = 0x1000, OBJECTS_PER_LANE = 8, MAX_CONSTANTS = 256 };
// Numbers of unnamed objects: past those of the lanes' first inputs, and the first one's place.
enum { FIRST_OF_LATE_INPUTS = 600, FIRST_OF_RESULTS = 1500, FIRST_SLOT = 16 };

static void learn_from(Sampler *sampler, const WaveProgram *program) {
    uint32_t limit = sampler->constants.count + MAX_CONSTANTS;
    VEC_EACH (info, program->registers)
        if (info->constant && info->width > 1 && info->value > 1 &&
            sampler->constants.count < limit)
            VEC_PUSH(sampler->constants, (uint64_t)bits_signed(info->value, MIN(info->width, 64)));
    VEC_EACH (access, program->accesses) {
        sampler->loads_pointers |= access->plane == PLANE_PROVENANCE;
        sampler->loads_constants |= access->region == REGION_CONSTANT;
    }
}

Sampler sampler_for(const WaveProgram *source, const WaveProgram *target) {
    Sampler sampler = {.interface = source->interface,
                       .wave_size = source->wave_size,
                       .has_poison = target && !target->is_machine_code};
    learn_from(&sampler, source);
    if (target)
        learn_from(&sampler, target);
    return sampler;
}

// A loop that goes wrong in its trip number c shows that once it has gone a little further.
uint64_t sampler_aim_at_long_trips(Sampler *sampler) {
    enum { FEWEST = 8, USUAL = 300, MOST = 1 << 17, BEYOND = 3 };
    uint64_t most = USUAL;
    VEC_EACH (value, sampler->constants) {
        uint64_t size = MIN(*value, -*value);
        if (size < FEWEST || size > MOST)
            continue;
        index_add_once(&sampler->trips, size + BEYOND);
        most = MAX(most, size + BEYOND);
    }
    // The longest passes all the others.
    for (uint32_t count = sampler->trips.count + 1; count--;)
        VEC_PUSH(sampler->trips, most);
    return most;
}

void sampler_clear(Sampler *sampler) {
    VEC_FREE(sampler->constants);
    VEC_FREE(sampler->trips);
    g_clear_pointer(&sampler->world, world_free);
}

// Every draw scrambles the state, so it need only be distinct.
static Rng rng_about(const Sampler *sampler, uint64_t topic, uint64_t detail) {
    return (Rng){sampler->salt + topic * 0xd1342543de82ef95 + detail * 0xaf251af3b0f025b5};
}

// Unnamed objects lie at equal distances, so that an address tells its object.
static unsigned stride_bits(const Sampler *sampler, WaveSpace space) {
    unsigned width = sampler->interface->pointer_width;
    return space != SPACE_GLOBAL ? 16 : width >= 32 ? MIN(width, 46) - 13 : MAX(width, 8) - 6;
}

static unsigned object_count(const Sampler *sampler) {
    return sampler->interface->pointer_width >= 32 ? 2000 : 16;
}

static unsigned unnamed_object(const Sampler *sampler, WaveSpace space, unsigned number) {
    return OBJECT_FIRST_UNNAMED + space * OBJECTS_PER_SPACE + number % object_count(sampler);
}

static uint64_t object_size(const Sampler *sampler, unsigned object) {
    const WaveObject *named = wave_find_object(sampler->interface, object);
    if (named && named->sized)
        return named->size;
    WaveSpace space = named ? named->space : (object - OBJECT_FIRST_UNNAMED) / OBJECTS_PER_SPACE;
    uint64_t large = (uint64_t)1 << (MIN(stride_bits(sampler, space), named ? 16 : 25) - 1);
    while (named && large / 4 < named->size &&
           large < (uint64_t)1 << (stride_bits(sampler, space) - 1))
        large *= 2;
    static const unsigned small[] = {1, 2, 4, 8, 8, 12, 16, 32, 64, 256};
    Rng rng = rng_about(sampler, FACT_OBJECT_SIZE, object);
    bool is_small = sampler->round > 0 && rng_percent(&rng, sampler->has_poison ? 35 : 0);
    return is_small ? MIN(large, RNG_PICK(&rng, small)) : large;
}

// Some objects straddle a 4 GB boundary, where a lost carry shows.
static uint64_t object_base(const Sampler *sampler, unsigned object) {
    unsigned number = object - OBJECT_FIRST_UNNAMED;
    if (number >= OBJECT_FIRST_NOALIAS - OBJECT_FIRST_UNNAMED)
        return 0;
    WaveSpace space = number / OBJECTS_PER_SPACE;
    unsigned stride = stride_bits(sampler, space);
    uint64_t base = (uint64_t)(FIRST_SLOT + number % OBJECTS_PER_SPACE) << stride;
    Rng rng = rng_about(sampler, FACT_OBJECT_BASE, object);
    if (stride > 32 && rng_percent(&rng, 25))
        base += ((uint64_t)1 << 32) -
                (rng_percent(&rng, 50) ? 64 : object_size(sampler, object) / 2 + 64);
    return wave_aperture(space) + base;
}

static unsigned object_at(const Sampler *sampler, uint64_t address) {
    uint64_t aperture = address >> 32 << 32;
    WaveSpace space = aperture == LDS_APERTURE       ? SPACE_LDS
                      : aperture == PRIVATE_APERTURE ? SPACE_PRIVATE
                                                     : SPACE_GLOBAL;
    uint64_t number =
        ((address - wave_aperture(space)) >> stride_bits(sampler, space)) - FIRST_SLOT;
    return number < object_count(sampler) ? unnamed_object(sampler, space, number) : OBJECT_NONE;
}

typedef struct {
    uint64_t address;
    unsigned object;
} Pointer;

static Pointer point_into(World *world, unsigned object, const WaveInput *hints, Mood mood,
                          Rng *rng) {
    uint64_t size = world_object_size(world, object), offset = 0;
    unsigned way = rng_below(rng, mood <= MOOD_TAME ? 6 : 10);
    if (way >= 2 && size >= 1024)
        offset = size / 2 + (way >= 4 ? 4 * rng_below(rng, 3) : 0);
    else if (way >= 4)
        offset = rng_below(rng, size / 4 + 1) * 4;
    if (way == 8)
        offset += rng_below(rng, 8);
    if (way == 9)
        offset = rng_percent(rng, 50) ? size : size - rng_below(rng, 16);
    if (hints && hints->dereferenceable && offset + hints->dereferenceable > size)
        offset = 0;
    uint64_t address = world_object_base(world, object) + offset;
    return (Pointer){hints && hints->alignment ? address & -(uint64_t)hints->alignment : address,
                     object};
}

static Pointer sample_pointer(const Sampler *sampler, const WaveInput *input, unsigned own,
                              unsigned neighbour, Mood mood, Rng *rng) {
    WaveSpace space = input->type.format;
    if (input->kind == INPUT_ID) {
        unsigned object = input->object ? input->object : unnamed_object(sampler, space, own);
        return (Pointer){world_object_base(sampler->world, object), object};
    }
    if (mood >= MOOD_MIXED && sampler->has_poison && rng_percent(rng, 8))
        return (Pointer){space == SPACE_GLOBAL ? 0 : UINT32_MAX, OBJECT_NONE};
    unsigned object = unnamed_object(sampler, space, rng_percent(rng, 25) ? neighbour : own);
    const IndexVec *globals = &sampler->interface->objects_of_kind[OBJECT_GLOBAL];
    if (globals->count && sampler->separate_lanes && rng_percent(rng, 15)) {
        const WaveObject *global =
            &sampler->interface->objects.at[globals->at[rng_below(rng, globals->count)]];
        object = global->space == space && !global->is_sealed ? global->id : object;
    }
    return point_into(sampler->world, input->object ? input->object : object, input, mood, rng);
}

static const Mood LANE_MOODS[] = {MOOD_TAME,  MOOD_MIXED, MOOD_TINY, MOOD_WILD,
                                  MOOD_MIXED, MOOD_TAME,  MOOD_WILD, MOOD_MIXED};

static Mood mood_of(const Sampler *sampler, unsigned lane) {
    return sampler->is_tame ? MOOD_TAME
                            : LANE_MOODS[(sampler->round + lane) % G_N_ELEMENTS(LANE_MOODS)];
}

static Bits sample_id(const Sampler *sampler, const WaveInput *input, unsigned lane, Rng *rng) {
    Bits span = input->span ? input->span : 1024;
    int axis = workitem_axis(input);
    if (axis >= 0 && !sampler->separate_lanes)
        return workitem_id_at(sampler->group_size, sampler->first_work_item + lane, axis);
    if (input->kind == INPUT_UNDEF)
        return rng_percent(rng, 35);
    if (input->kind == INPUT_WORKITEM_X && rng_percent(rng, 50))
        return input->low + rng_below(rng, 1024) % span;
    return input->low + rng_below(rng, rng_percent(rng, 70) ? 3 : 64) % span;
}

static Bits sample_trips(const Sampler *sampler, Rng *rng) {
    return sampler->trips.at[rng_below(rng, sampler->trips.count)];
}

// Three in 32 of the lanes that stray.
static LaneMask poisoned_lanes(const Sampler *sampler, uint32_t index) {
    if (!sampler->has_poison || !sampler->interface->inputs.at[index].may_be_poison ||
        (!sampler->separate_lanes && sampler->round % 4 != 3))
        return 0;
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < G_N_ELEMENTS(LANE_MOODS); lane++)
        lanes |= mood_of(sampler, lane) >= MOOD_MIXED ? UINT64_MAX / 0xff << lane : 0;
    Rng rng = rng_about(sampler, MAX_LANES, wave_input_imm(index, PART_POISON));
    for (unsigned halving = 0; halving < 3; halving++)
        lanes &= rng_next(&rng);
    LaneMask half = rng_next(&rng);
    return lanes & (half | rng_next(&rng));
}

static Rng rng_for_input(const Sampler *sampler, uint32_t index, unsigned lane) {
    bool same_in_wave =
        sampler->interface->inputs.at[index].kind == INPUT_ID && !sampler->separate_lanes;
    return rng_about(sampler, same_in_wave ? 0 : lane, wave_input_imm(index, PART_VALUE));
}

static Pointer pointer_input(const Sampler *sampler, uint32_t index, unsigned lane) {
    const WaveInput *input = &sampler->interface->inputs.at[index];
    Rng rng = rng_for_input(sampler, index, lane);
    unsigned first = lane * OBJECTS_PER_LANE;
    unsigned own = first + index + (index < OBJECTS_PER_LANE ? 0 : FIRST_OF_LATE_INPUTS);
    bool may_alias = sampler->separate_lanes || (!input->uniform && sampler->has_poison);
    return sample_pointer(sampler, input, own, may_alias ? first : own, mood_of(sampler, lane),
                          &rng);
}

static Bits garbage_input(const Sampler *sampler, uint32_t index, unsigned lane) {
    return hash_word(sampler->salt + (uint64_t)index * MAX_LANES + lane);
}

static Bits number_input(const Sampler *sampler, uint32_t index, unsigned lane) {
    const WaveInput *input = &sampler->interface->inputs.at[index];
    Rng rng = rng_for_input(sampler, index, lane);
    if (input->kind != INPUT_ARGUMENT)
        return sample_id(sampler, input, lane, &rng);
    if (input->is_buffer)
        return sample_buffer(pointer_input(sampler, index, lane).address, &rng);
    if (sampler->trips.count && input->type.kind == TYPE_INTEGER && rng_percent(&rng, 65))
        return sample_trips(sampler, &rng) & bits_ones(input->type.width);
    // Inputs that agree with each other, and lanes that agree, open paths that chance would not.
    Mood mood = mood_of(sampler, lane);
    if (rng_percent(&rng, 12))
        rng = rng_about(sampler, lane, UINT32_MAX);
    Rng column = rng_about(sampler, MAX_LANES, wave_input_imm(index, PART_VALUE));
    if (!sampler->separate_lanes && rng_percent(&column, 15)) {
        rng = column;
        mood = mood_of(sampler, 0);
    }
    Bits value = sample_value(&sampler->constants, input->type, mood, &rng);
    Bits distance = (value - input->low) & bits_ones(input->type.width);
    if (input->span && distance >= input->span && !rng_percent(&rng, 10))
        return input->low + distance % input->span;
    return value;
}

static Bits sample_input(const Sampler *sampler, const Question *question) {
    uint32_t index = question->index / PART_COUNT;
    WavePart part = question->index % PART_COUNT;
    const WaveInput *input = &sampler->interface->inputs.at[index];
    unsigned lane = question->lane + sampler->first_lane;
    if (part == PART_POISON)
        return lane < MAX_LANES && poisoned_lanes(sampler, index) >> lane & 1;
    if (input->kind == INPUT_GARBAGE)
        return part == PART_VALUE ? garbage_input(sampler, index, lane) : OBJECT_NONE;
    if (input->type.kind != TYPE_POINTER)
        return number_input(sampler, index, lane);
    Pointer pointer = pointer_input(sampler, index, lane);
    return part == PART_OBJECT ? pointer.object : pointer.address;
}

static void sample_lanes(void *context, uint32_t index, InputLanes *lanes) {
    const Sampler *sampler = context;
    const WaveInput *input = &sampler->interface->inputs.at[index];
    unsigned count = sampler->separate_lanes ? MAX_LANES : sampler->wave_size;
    *lanes = (InputLanes){.poison = poisoned_lanes(sampler, index)};
    if (input->kind == INPUT_GARBAGE) {
        for (unsigned lane = 0; lane < count; lane++)
            lanes->values[lane] = garbage_input(sampler, index, lane);
    } else if (input->type.kind != TYPE_POINTER) {
        for (unsigned lane = 0; lane < count; lane++)
            lanes->values[lane] = number_input(sampler, index, lane);
    } else {
        for (unsigned lane = 0; lane < count; lane++) {
            Pointer pointer = pointer_input(sampler, index, lane);
            lanes->values[lane] = pointer.address;
            lanes->objects[lane] = pointer.object;
        }
    }
}

static uint64_t sample_word(const Sampler *sampler, unsigned flavour, Rng *rng) {
    static const struct {
        WaveType type;
        Mood mood;
    } flavours[] = {{{TYPE_INTEGER, 32, 0}, MOOD_TAME},
                    {{TYPE_INTEGER, 32, 0}, MOOD_WILD},
                    {{TYPE_INTEGER, 8, 0}, MOOD_MIXED},
                    {{TYPE_FLOAT, 32, FORMAT_FLOAT}, MOOD_TAME},
                    {{TYPE_INTEGER, 64, 0}, MOOD_MIXED},
                    {{TYPE_INTEGER, 32, 0}, MOOD_MIXED},
                    {{TYPE_INTEGER, 16, 0}, MOOD_WILD},
                    {{TYPE_INTEGER, 32, 0}, MOOD_TINY},
                    {{TYPE_FLOAT, 64, FORMAT_DOUBLE}, MOOD_MIXED},
                    {{TYPE_FLOAT, 32, FORMAT_FLOAT}, MOOD_MIXED}};
    flavour %= G_N_ELEMENTS(flavours);
    uint64_t word = 0;
    for (unsigned low = 0; low < 64; low += flavours[flavour].type.width)
        word |= (uint64_t)sample_value(&sampler->constants, flavours[flavour].type,
                                       flavours[flavour].mood, rng)
                << low;
    return word;
}

static Bits sample_memory(const Sampler *sampler, const Question *question) {
    Rng object = rng_about(sampler, FACT_MEMORY, question->object);
    Rng rng =
        rng_about(sampler, question->object + (question->event << OBJECT_WIDTH), question->key);
    if (question->lane)
        return sampler->loads_pointers ? 0 : hash_combine(rng.state, question->lane);
    if (question->index == PLANE_POISON) {
        static const uint8_t masks[] = {0xff, 0x0f, 0xf0, 0x01, 0x02};
        bool poisoned = sampler->has_poison && hash_word(object.state) % 8 == 0;
        return poisoned && rng_percent(&rng, 30) ? RNG_PICK(&rng, masks) : 0;
    }
    if (sampler->trips.count && question->index == PLANE_DATA && rng_percent(&object, 40))
        return sample_trips(sampler, &rng) * (rng_percent(&object, 50) ? 0x100000001 : 1);
    if (!sampler->loads_pointers || !rng_percent(&object, 50))
        return question->index == PLANE_DATA ? sample_word(sampler, rng_next(&object) >> 32, &rng)
                                             : 0;
    Pointer pointer = {0, OBJECT_NONE};
    if (!rng_percent(&rng, 15)) {
        unsigned near = question->object % OBJECTS_PER_SPACE ^ rng_below(&rng, OBJECTS_PER_LANE);
        pointer = point_into(sampler->world, unnamed_object(sampler, SPACE_GLOBAL, near), NULL,
                             MOOD_TAME, &rng);
    }
    if (question->index != PLANE_DATA)
        return ~(Bits)0 / OBJECT_WILD * pointer.object;
    return sampler->interface->pointer_width > 32 ? pointer.address : pointer.address * 0x100000001;
}

static Bits sample_result(const Sampler *sampler, const Question *question, WaveType type) {
    WavePart part = question->index % PART_COUNT;
    Rng rng = rng_about(sampler, question->key + question->event, question->index - part);
    Mood mood = mood_of(sampler, rng_below(&rng, 8));
    if (part == PART_POISON)
        return sampler->has_poison && sampler->round % 4 == 3 && rng_percent(&rng, 25);
    if (type.kind != TYPE_POINTER)
        return sample_value(&sampler->constants, type, mood, &rng);
    unsigned number = rng_below(&rng, 2 * OBJECTS_PER_LANE);
    Pointer pointer = sample_pointer(sampler, &(WaveInput){.type = type}, FIRST_OF_RESULTS + number,
                                     number, mood, &rng);
    return part == PART_OBJECT ? pointer.object : pointer.address;
}

// Answers that are one draw, not part of a value.
static Rng rng_for(const Sampler *sampler, Question question) {
    question.lane += question.kind == FACT_CHOICE ? sampler->first_lane : 0;
    return rng_about(sampler, FACT_CHOICE, question_hash(&question));
}

static bool by_chance(const Sampler *sampler, const Question *question, unsigned percent) {
    Rng rng = rng_for(sampler, *question);
    return rng_percent(&rng, percent);
}

static Bits answer(void *context, const Question *question, const Hint *hint) {
    const Sampler *sampler = context;
    switch (question->kind) {
    case FACT_INPUT:
        return sample_input(sampler, question);
    case FACT_OBJECT_BASE:
        return object_base(sampler, question->object);
    case FACT_OBJECT_SIZE:
        return object_size(sampler, question->object);
    case FACT_OBJECT_READONLY:
        return sampler->has_poison && sampler->round > 0 && by_chance(sampler, question, 4);
    case FACT_OBJECT_AT:
        return object_at(sampler, question->key);
    case FACT_MEMORY:
        return sample_memory(sampler, question);
    case FACT_EVENT_WRITES:
        // A callee that changes constant memory spoils the run.
        if (sampler->loads_constants && sampler->round % 2 == 0)
            return 0;
        return by_chance(sampler, question, 60) ? 0xff : 0;
    case FACT_CALL_RESULT:
        return sample_result(sampler, question, hint->type);
    case FACT_CALL_HALTS:
        return sampler->round % 2 && by_chance(sampler, question, 30);
    default:
        if (sampler->round % 2 == 0)
            return 0;
        Rng rng = rng_for(sampler, *question);
        return hint->natural ^ sample_value(&sampler->constants, hint->type, MOOD_MIXED, &rng);
    }
}

// Where the launch chooses, three rounds in four have rows of whole waves.
static void sample_group(Sampler *sampler) {
    static const unsigned whole[] = {1024, 1024, 256, 64}, broken[] = {1, 8, 16, 24, 33, 96};
    const WaveGroup *group = &sampler->interface->group;
    unsigned *size = sampler->group_size;
    Rng rng = rng_about(sampler, INPUT_WORKITEM_X, 0);
    memcpy(size, group->size, sizeof group->size);
    if (!size[0]) {
        size[0] = sampler->round % 4 == 3 ? RNG_PICK(&rng, broken) : RNG_PICK(&rng, whole);
        size[0] = MIN(size[0], group->limit);
        size[1] = group->limit / size[0];
        size[1] = rng_percent(&rng, 50) ? size[1] : MIN(size[1], 2);
        size[2] = group->limit / size[0] / size[1];
    }
    unsigned total = size[0] * size[1] * size[2];
    unsigned waves = (total + sampler->wave_size - 1) / sampler->wave_size;
    sampler->first_work_item =
        (sampler->round % 2 ? rng_below(&rng, waves) : 0) * sampler->wave_size;
    sampler->launched =
        (LaneMask)bits_ones(MIN(sampler->wave_size, total - sampler->first_work_item));
}

void sampler_begin_round(Sampler *sampler, unsigned round) {
    sampler->round = round;
    sampler->salt = hash_combine(sampler->seed, round);
    sampler->first_lane = 0;
    sample_group(sampler);
    world_free(sampler->world);
    sampler->world = world_new(sampler->interface, answer, sampler, false);
    world_keep_answers(sampler->world, sample_lanes);
    if (sampler->separate_lanes)
        world_separate_lanes(sampler->world);
}

World *sampler_recording(Sampler *sampler, unsigned first_lane) {
    sampler->first_lane = first_lane;
    return world_new(sampler->interface, answer, sampler, true);
}
