// The state of one walk over one program, for the files of this folder.
#pragma once

#include "validator/encode/encode.h"

// A value, and perhaps which other term it equals on which paths.
typedef struct {
    Term term;
    uint32_t first_case, case_count;
} EncodedValue;

typedef struct {
    EncodedValue value; // for paths within `guard`
    Bdd guard;
    bool is_pending;                 // a variable's `value` is a write that its cases lack as yet
    uint32_t first_case, case_count; // all earlier writes of a variable
} RegisterSlot;

typedef struct {
    unsigned id;
    bool is_idle; // stands for all lanes of machine code that are not modelled
    RegisterSlot *slots;
    Bdd *waiting; // at each position of the order
    Bdd guard;
} Lane;

enum { MOST_LOOPS = 4096 };

typedef struct {
    Encoder *encoder;
    TermGraph *graph;
    BddTable *bdds;
    const WaveProgram *program;
    Encoding *out;
    bool is_source;
    bool is_probing;     // a loop's first trip, only for its undefined behaviour
    bool block_may_exit; // the current one may leave its loop
    Lane lanes[MAX_MODELLED_LANES + 1];
    unsigned lane_count;
    uint32_t slot_count;
    const TargetChoice *last_nan;            // of the source's latest choice of a NaN, or NULL
    IndexVec open_loops;                     // indices into out->loops, outermost first
    uint64_t entered_loops[MOST_LOOPS / 64]; // a bit for each number
} Walk;

// Slots after the registers.
enum { SLOT_TRACE, SLOT_EVENTS, SLOT_THROWN, SLOT_FIRST_MEMORY };

static inline Reg state_slot(const Walk *walk, unsigned which) {
    return walk->program->registers.count + which;
}

uint32_t region_index(Encoder *encoder, uint32_t region);

static inline Reg memory_slot(const Walk *walk, uint32_t region, WavePlane plane) {
    return state_slot(walk, SLOT_FIRST_MEMORY + region_index(walk->encoder, region) * PLANE_COUNT +
                                plane);
}

static inline uint16_t current_loop(const Walk *walk) {
    return walk->open_loops.count ? walk->out->loops.at[VEC_LAST(walk->open_loops)].partner : 0;
}

static inline bool has_entered(const Walk *walk, unsigned loop) {
    return !loop || (loop < MOST_LOOPS && walk->entered_loops[loop / 64] >> loop % 64 & 1);
}

// values.c: these work under the lane's guard.
EncodedValue read_value(Walk *walk, Lane *lane, Reg reg);
void write_value(Walk *walk, Lane *lane, Reg reg, EncodedValue value);
EncodedValue select_value(Walk *walk, Lane *lane, Term condition, EncodedValue if_true,
                          EncodedValue if_false);

static inline Term read_term(Walk *walk, Lane *lane, Reg reg) {
    return read_value(walk, lane, reg).term;
}

static inline void write_term(Walk *walk, Lane *lane, Reg reg, Term term) {
    write_value(walk, lane, reg, (EncodedValue){.term = term});
}

TermScalar read_scalar(Walk *walk, Lane *lane, const WaveScalar *scalar);
MemoryPlanes read_memory(Walk *walk, Lane *lane, uint32_t region);

// choices.c
Term encode_choice(Walk *walk, Lane *lane, const WaveInst *inst);
Term encode_nan_pick(Walk *walk, Lane *lane, const WaveInst *inst);

// effects.c
#define ANY_REGION UINT32_MAX
uint32_t region_of_local(const WaveProgram *program, unsigned object);
void encode_access(Walk *walk, Lane *lane, const WaveInst *inst);
void encode_forget(Walk *walk, Lane *lane, const WaveInst *inst);
void encode_call(Walk *walk, Lane *lane, const WaveInst *inst);

// lanes.c
Term encode_lane_id(Walk *walk, const Lane *lane);
void encode_cross_lane(Walk *walk, const WaveInst *inst);
// The idle lane's own bit of a mask, if that is what the extract takes and it is clear.
Term encode_idle_bit(Walk *walk, const Lane *lane, const WaveInst *inst, Term shifted);

// loops.c
void encode_arbitrary_trip(Walk *walk, uint32_t index);
void note_loop_test(Walk *walk, Term written, Term matched);
void note_loop_store(Walk *walk, LoopStore store);
void note_loop_event(Walk *walk, const WaveCall *call);

// encode.c. Adds the condition to the list; `is_assumed` lets lemmas take it for false.
void note_condition(Walk *walk, GuardedVec *list, Guarded item, bool is_assumed);
// The header and the rest of a cycle, once.
void encode_trip(Walk *walk, const Cycle *cycle);
