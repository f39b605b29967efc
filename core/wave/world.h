// Everything that a run takes from outside, as answers to questions. Both sides of a pair ask one
// world. A recorded world is a witness: it answers from its facts, and zero where it has none.
#pragma once

#include "core/wave/program.h"

typedef enum {
    FACT_INPUT,           // lane (0 if uniform); index = wave_input_imm()
    FACT_OBJECT_BASE,     // object
    FACT_OBJECT_SIZE,     // object
    FACT_OBJECT_READONLY, // object
    FACT_OBJECT_AT,       // key = address
    FACT_MEMORY,          // object; key = address of 8 aligned bytes; index = plane; event, if the
                          // bytes are what that event wrote (from 1), else 0 for initial memory;
                          // with a lane, how that lane's private data differs from lane 0's
    FACT_EVENT_WRITES,    // which of those 8 bytes the event writes; object, key, event
    FACT_CALL_RESULT,     // index = result * PART_COUNT + part; event, or 0 and key = call's hash
    FACT_CALL_HALTS,      // event, or 0 and key = call's hash
    FACT_CHOICE,          // of the target: lane; index = result register; key = times executed
} FactKind;

typedef struct {
    uint8_t kind, lane;
    uint16_t object;
    uint32_t index;
    uint64_t key;
    uint64_t event;
} Question;

typedef struct {
    Question question;
    Bits answer;
} Fact;

typedef VEC(Fact) FactVec;

// The ids of the objects that its answer points into, OBJECT_WIDTH bits each.
Bits fact_objects(const Fact *fact);

// What is known of a question beyond its identity, to choose a fitting answer.
typedef struct {
    WaveType type;
    Bits natural;          // of a choice
    const WaveCall *call;  // of a call that is no event
    const Bits *arguments; // its arguments' values
} Hint;

uint64_t question_hash(const Question *question);

typedef struct World World;
typedef Bits WorldSource(void *context, const Question *question, const Hint *hint);

// Answers from `source`, or with no source from its facts alone. If `records`, answers become
// facts.
World *world_new(const WaveInterface *interface, WorldSource *source, void *context, bool records);
// The facts alone.
World *world_copy_facts(const World *world);
void world_free(World *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

Bits world_ask(World *world, Question question, const Hint *hint);
void world_set(World *world, Question question, Bits answer);
// In the order that they were first set. Answers may be changed in place. Asking a world that
// records may add to them, and move them.
const FactVec *world_facts(const World *world);

// Makes each lane a test of its own, uniform inputs too. Only for programs that cross no lanes.
void world_separate_lanes(World *world);
bool world_is_uniform(const World *world, uint32_t input);

// One input in every lane.
typedef struct {
    Bits values[MAX_LANES];
    uint16_t objects[MAX_LANES];
    LaneMask poison;
} InputLanes;

// Gives at once what the world's source would answer lane by lane.
typedef void LanesSource(void *context, uint32_t input, InputLanes *lanes);
// For a world that does not record and whose answers never change: it then works out each input
// and each object only once.
void world_keep_answers(World *world, LanesSource *source);
// NULL if the lanes must be asked one by one.
const InputLanes *world_input_lanes(World *world, uint32_t input);

Bits world_input(World *world, uint32_t index, WavePart part, unsigned lane);
bool world_input_is_undef(World *world, uint32_t index, unsigned lane);
// One private address names another cell in each lane: the bits that differ from lane 0's there.
uint64_t world_lane_difference(World *world, unsigned lane, unsigned object, uint64_t address);
// These know the interface's own sizes, and where locals lie.
uint64_t world_object_base(World *world, unsigned object);
uint64_t world_object_size(World *world, unsigned object);
bool world_object_writable(World *world, unsigned object);
bool world_object_holds(World *world, unsigned object, uint64_t address);
unsigned world_object_at(World *world, uint64_t address);

// Whether the recorded objects could exist together: aligned, not at null, wrapping or overlapping,
// and with no pointer from outside into a sealed one.
bool world_is_possible(World *world);
