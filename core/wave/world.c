#include "core/wave/world.h"

#include "core/support/rng.h"

#include <string.h>

enum { KEPT_OBJECTS = 1024 };

typedef struct {
    uint64_t base, size;
} Extent;

// The answers of a world that never changes them.
typedef struct {
    LanesSource *source;
    InputLanes **inputs; // NULL until asked
    uint16_t ids[KEPT_OBJECTS];
    Extent extents[KEPT_OBJECTS]; // of `ids`: a cache
} Kept;

struct World {
    const WaveInterface *interface;
    WorldSource *source;
    void *context;
    bool records, separate_lanes;
    Kept *kept; // or NULL
    FactVec facts;
    uint32_t *slots, slot_count; // open addressing: an index into `facts`, plus one
    uint64_t *layout;            // where each named object lies unless the inputs say otherwise
};

// Each object is aligned no better than it must be, so that assuming more shows.
static void lay_out(World *world) {
    const WaveInterface *interface = world->interface;
    unsigned width = interface->pointer_width;
    uint64_t next[] = {[SPACE_GLOBAL] = (uint64_t)3 << (MIN(width, 47) - 2),
                       [SPACE_LDS] = LDS_APERTURE,
                       [SPACE_PRIVATE] = PRIVATE_APERTURE};
    world->layout = g_new(uint64_t, interface->objects.count);
    for (uint32_t index = 0; index < interface->objects.count; index++) {
        const WaveObject *object = &interface->objects.at[index];
        uint64_t alignment = MAX(object->alignment, 1), *cursor = &next[object->space];
        world->layout[index] = (*cursor | (2 * alignment - 1)) + 1 + alignment;
        *cursor =
            world->layout[index] + object->size + (object->sized ? 1 : 1 << MIN(width / 2, 16));
    }
}

World *world_new(const WaveInterface *interface, WorldSource *source, void *context, bool records) {
    World *world = g_new(World, 1);
    *world =
        (World){.interface = interface, .source = source, .context = context, .records = records};
    lay_out(world);
    return world;
}

World *world_copy_facts(const World *world) {
    World *copy = world_new(world->interface, NULL, NULL, false);
    VEC_EACH (fact, world->facts)
        world_set(copy, fact->question, fact->answer);
    return copy;
}

void world_free(World *world) {
    if (!world)
        return;
    for (uint32_t input = 0; world->kept && input < world->interface->inputs.count; input++)
        g_free(world->kept->inputs[input]);
    if (world->kept)
        g_free(world->kept->inputs);
    g_free(world->kept);
    VEC_FREE(world->facts);
    g_free(world->slots);
    g_free(world->layout);
    g_free(world);
}

uint64_t question_hash(const Question *question) {
    uint64_t head = question->kind | question->lane << 8 | (uint64_t)question->object << 16 |
                    (uint64_t)question->index << 32;
    return hash_combine(hash_word(head) + question->event, question->key);
}

static uint32_t *find_slot(const World *world, const Question *question) {
    for (uint64_t at = question_hash(question);; at++) {
        uint32_t *slot = &world->slots[at & (world->slot_count - 1)];
        if (!*slot || !memcmp(&world->facts.at[*slot - 1].question, question, sizeof *question))
            return slot;
    }
}

void world_set(World *world, Question question, Bits answer) {
    if (2 * world->facts.count >= world->slot_count) {
        world->slot_count = MAX(64, 4 * world->slot_count);
        g_free(world->slots);
        world->slots = g_new0(uint32_t, world->slot_count);
        for (uint32_t index = 0; index < world->facts.count; index++)
            *find_slot(world, &world->facts.at[index].question) = index + 1;
    }
    uint32_t *slot = find_slot(world, &question);
    if (!*slot) {
        VEC_PUSH(world->facts, (Fact){question, 0});
        *slot = world->facts.count;
    }
    world->facts.at[*slot - 1].answer = answer;
}

Bits world_ask(World *world, Question question, const Hint *hint) {
    uint32_t known = world->facts.count ? *find_slot(world, &question) : 0;
    if (known)
        return world->facts.at[known - 1].answer;
    Bits answer = world->source ? world->source(world->context, &question, hint) : 0;
    if (world->records)
        world_set(world, question, answer);
    return answer;
}

const FactVec *world_facts(const World *world) {
    return &world->facts;
}

void world_separate_lanes(World *world) {
    world->separate_lanes = true;
}

bool world_is_uniform(const World *world, uint32_t input) {
    return world->interface->inputs.at[input].uniform && !world->separate_lanes;
}

void world_keep_answers(World *world, LanesSource *source) {
    world->kept = g_new(Kept, 1);
    world->kept->source = source;
    world->kept->inputs = g_new0(InputLanes *, world->interface->inputs.count);
    memset(world->kept->ids, OBJECT_NONE, sizeof world->kept->ids);
    world->kept->extents[OBJECT_NONE] = (Extent){0};
}

const InputLanes *world_input_lanes(World *world, uint32_t input) {
    Kept *kept = world->kept;
    if (kept && !kept->inputs[input])
        kept->source(world->context, input, kept->inputs[input] = g_new(InputLanes, 1));
    return kept ? kept->inputs[input] : NULL;
}

Bits world_input(World *world, uint32_t index, WavePart part, unsigned lane) {
    const WaveInput *input = &world->interface->inputs.at[index];
    if (part == PART_OBJECT && input->object != OBJECT_NONE)
        return input->object;
    if ((part == PART_POISON && !input->may_be_poison) ||
        (part == PART_OBJECT && input->type.kind != TYPE_POINTER))
        return 0;
    Question question = {.kind = FACT_INPUT,
                         .lane = world_is_uniform(world, index) ? 0 : lane,
                         .index = wave_input_imm(index, part)};
    return world_ask(world, question, &(Hint){.type = input->type}) &
           bits_ones(wave_part_width(input->type, part));
}

bool world_input_is_undef(World *world, uint32_t index, unsigned lane) {
    return wave_may_be_undef(world->interface, index) &&
           world_input(world, index + 1, PART_VALUE, lane);
}

uint64_t world_lane_difference(World *world, unsigned lane, unsigned object, uint64_t address) {
    Question question = {FACT_MEMORY, lane, object, PLANE_DATA, address, 0};
    return lane && !world->separate_lanes ? (uint64_t)world_ask(world, question, NULL) : 0;
}

static uint64_t ask_about(World *world, FactKind kind, unsigned object) {
    if (object == OBJECT_NONE || wave_is_local(object))
        return 0;
    return (uint64_t)world_ask(world, (Question){.kind = kind, .object = object}, NULL);
}

static uint64_t find_base(World *world, unsigned object) {
    uint64_t base = ask_about(world, FACT_OBJECT_BASE, object);
    const WaveObject *named = base ? NULL : wave_find_object(world->interface, object);
    return named ? world->layout[named - world->interface->objects.at] : base;
}

static uint64_t find_size(World *world, unsigned object) {
    const WaveObject *named = wave_find_object(world->interface, object);
    if (named && named->sized)
        return named->size;
    uint64_t size = ask_about(world, FACT_OBJECT_SIZE, object);
    return named ? MAX(size, named->size) : size;
}

// Each kind of object starts at a round id, so the high bits spread them.
static Extent kept_extent(World *world, unsigned object) {
    Kept *kept = world->kept;
    unsigned slot = (object + 77 * (object / KEPT_OBJECTS)) % KEPT_OBJECTS;
    if (kept->ids[slot] != object) {
        kept->extents[slot] = (Extent){find_base(world, object), find_size(world, object)};
        kept->ids[slot] = object;
    }
    return kept->extents[slot];
}

uint64_t world_object_base(World *world, unsigned object) {
    return world->kept ? kept_extent(world, object).base : find_base(world, object);
}

uint64_t world_object_size(World *world, unsigned object) {
    return world->kept ? kept_extent(world, object).size : find_size(world, object);
}

bool world_object_writable(World *world, unsigned object) {
    const WaveObject *named = wave_find_object(world->interface, object);
    if (named && (named->constant || named->kind != OBJECT_NOALIAS))
        return !named->constant;
    return object != OBJECT_NONE && !ask_about(world, FACT_OBJECT_READONLY, object);
}

bool world_object_holds(World *world, unsigned object, uint64_t address) {
    return address - world_object_base(world, object) < world_object_size(world, object);
}

unsigned world_object_at(World *world, uint64_t address) {
    VEC_EACH (object, world->interface->objects)
        if (world_object_holds(world, object->id, address))
            return object->id;
    if (world->source) {
        Question question = {.kind = FACT_OBJECT_AT, .key = address};
        unsigned object = (uint16_t)world->source(world->context, &question, NULL);
        return world_object_holds(world, object, address) ? object : OBJECT_NONE;
    }
    for (uint32_t index = 0; index < world->facts.count; index++) {
        Question question = world->facts.at[index].question;
        if (question.kind == FACT_OBJECT_BASE &&
            world_object_holds(world, question.object, address))
            return question.object;
    }
    return OBJECT_NONE;
}

static int compare_extents(const void *left, const void *right) {
    const Extent *a = left, *b = right;
    return (a->base > b->base) - (a->base < b->base);
}

static bool extent_is_possible(const World *world, Extent extent, const WaveObject *named) {
    uint64_t aperture = extent.base >> 32 << 32;
    bool narrow = aperture == LDS_APERTURE || aperture == PRIVATE_APERTURE;
    uint64_t last =
        narrow ? aperture | UINT32_MAX : (uint64_t)bits_ones(world->interface->pointer_width);
    if (named && (extent.base % MAX(named->alignment, 1) ||
                  (named->space != SPACE_GLOBAL && aperture != wave_aperture(named->space))))
        return false;
    return extent.base && extent.base <= last && extent.size <= last - extent.base &&
           extent.size <= bits_ones((narrow ? 32 : world->interface->pointer_width) - 1);
}

Bits fact_objects(const Fact *fact) {
    const Question *question = &fact->question;
    bool is_part = question->kind == FACT_INPUT || question->kind == FACT_CALL_RESULT;
    bool names_objects = is_part
                             ? question->index % PART_COUNT == PART_OBJECT
                             : question->kind == FACT_MEMORY && question->index == PLANE_PROVENANCE;
    return names_objects ? fact->answer : 0;
}

static bool points_into_sealed(const World *world, const Fact *fact) {
    for (Bits objects = fact_objects(fact); objects; objects >>= OBJECT_WIDTH) {
        const WaveObject *named = wave_find_object(world->interface, (uint16_t)objects);
        if (named && named->is_sealed)
            return true;
    }
    return false;
}

bool world_is_possible(World *world) {
    g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(Extent));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t index = 0; index < world->facts.count; index++) {
        Question question = world->facts.at[index].question;
        if (points_into_sealed(world, &world->facts.at[index]))
            return false;
        if ((question.kind != FACT_OBJECT_BASE && question.kind != FACT_OBJECT_SIZE) ||
            !g_hash_table_add(seen, GUINT_TO_POINTER(question.object)))
            continue;
        Extent extent = {world_object_base(world, question.object),
                         world_object_size(world, question.object)};
        if (!extent.base && !extent.size)
            continue;
        if (!extent_is_possible(world, extent, wave_find_object(world->interface, question.object)))
            return false;
        g_array_append_val(extents, extent);
    }
    g_array_sort(extents, compare_extents);
    for (unsigned i = 1; i < extents->len; i++) {
        const Extent *low = &g_array_index(extents, Extent, i - 1);
        if (low->base + low->size > low[1].base)
            return false;
    }
    return true;
}
