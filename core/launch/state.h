// The state of a run, for the files that implement it.
#pragma once

#include "core/launch/runner.h"
#include "core/wave/executor.h"

// What else a run does, in steps of about the same time as a primitive.
enum { STEPS_OF_A_PAGE = 60, STEPS_OF_AN_ELEMENT = 3, LANES_IN_A_STEP = 4 };
enum { SCOPES = SCOPE_LAUNCH + 1, MOST_WAVES = 32, RESIDENT_GROUPS = 2, RECENT_PAGES = 64 };

typedef struct {
    PageVec all;
    WordMap by_place;
    Page *recent[RECENT_PAGES];
} PageTable;

// How far apart the accesses are that one stamp stands for.
typedef enum { SPREAD_WORKER, SPREAD_WAVE, SPREAD_GROUP, SPREAD_LAUNCH } Spread;

// The last access of a kind, together with those before it that nothing has ordered before it.
typedef struct {
    uint32_t time; // 0 if there was none
    Worker worker;
    uint32_t origin;
    uint8_t spread;
    uint8_t reach;  // 0 for a plain access, or its WaveScope
    uint8_t family; // see wave_order_imm()
    uint8_t bytes;
} Stamp;

// For each four bytes of shared memory, or for each byte once an access needs that.
typedef struct Shadow {
    Stamp write, read;
} Shadow;

// The reads of one byte, each with a stamp of its own; see needs_each_read().
typedef struct ReadList {
    VEC(Stamp) reads;
} ReadList;

// Registers and memory keep a bounded float as its two bounds and a tag, which move with its bytes.
enum { BOUND_LOW, BOUND_HIGH, BOUND_TAG, BOUND_PLANES };

typedef struct Group Group;

// The binary logarithms of the least and the greatest product of some of a value's constants.
typedef struct {
    float least, most;
    float rest;        // likewise of the greatest term without its constants, if there are any
    bool is_constant;  // it depends on no input, so a compiler may know it
    double total;      // no logarithm: the sum of its terms' constants, without their signs
    bool may_be_known; // though it seems to depend on an input: from a branch, or in some bytes
    Reg loaded_into;   // the register whose bytes have factors of their own, or 0
} Factors;

typedef struct {
    Runner *runner;
    Group *group;
    Executor *executor;
    RunOptions options;
    Worker first; // of lane 0
    uint32_t at;  // the next primitive of the executor's block
    bool in_block, is_done, is_waiting;
    PageTable scratch;
    uint64_t blocks_run, earlier_state; // see repeats_for_ever()
    uint32_t earlier_block;

    uint32_t signals, waits; // of the group's barrier
    uint32_t barrier_origin;
    // An access before that time is ordered before what the wave does next: by each wave of the
    // group; by any; by any lane of its own; and for each lane, by those that it last met.
    uint32_t ordered[MOST_WAVES], group_ordered, wave_ordered, met_at[MAX_LANES];
    LaneMask met[MAX_LANES];
    uint32_t last_met;                       // the latest of those
    uint32_t released_at[MAX_LANES][SCOPES]; // each lane's last release fence for that scope
    LaneMask has_read_atomically;

    bool in_atomic, has_loaded, doubts_atomic_result;
    uint32_t atomic; // its imm

    LaneMask exec;     // of machine code, as its last REACHED gave it
    LaneMask *bounded; // by register, or NULL if the run bounds no floats
    uint64_t *bounds[BOUND_PLANES];
    Factors *factors;       // by register and lane; NULL unless the options doubt products
    WordMap stored_factors; // by lane and byte
    WordMap equal_floats;   // the bits of those that have been found equal to another
    uint64_t regrouped;     // how many operations under reassoc it has run
} Wave;

struct Group {
    bool is_running;
    uint32_t index, ids[3];
    unsigned wave_count;
    Wave *waves[MOST_WAVES]; // made when first needed
    PageTable lds;
    uint32_t barriers; // that have completed
    bool is_split;     // the last was signalled apart from its wait
    uint32_t signalled_at[MOST_WAVES], released[MOST_WAVES], all_released;
};

typedef enum {
    SYNC_BARRIER,
    SYNC_ACQUIRE_FENCE,
    SYNC_READ,   // an atomic one
    SYNC_UPDATE, // which keeps what earlier writes there have released
    SYNC_STORE,
} SyncKind;

typedef struct {
    SyncKind kind;
    Worker worker;
    uint32_t time;
    uint32_t released_at[SCOPES]; // what a write releases to each scope; 0 for nothing
    uint64_t location;
    bool acquires;
    uint8_t scope;
} SyncEvent;

// What one worker knows to be ordered before it: times by worker, and by group.
typedef struct {
    Worker worker;
    uint32_t events; // how many of the log it reflects
    WordMap workers, groups;
} Knowledge;

struct Runner {
    Prepared prepared;
    const WaveProgram *program;
    bool is_source;
    struct InputRole *roles;
    Group groups[RESIDENT_GROUPS];

    Launch *launch;
    LaunchOptions options;
    LaunchOutcome outcome;
    PageTable global;
    ObjectSpan span; // the last answer of launch_object_at()
    uint32_t span_buffers;
    uint32_t clock, atomic_locations;
    VEC(SyncEvent) log;
    bool has_acquired;
    Knowledge knowledge;
    uint16_t *crowds;
    Comparand *comparands;
    uint64_t regrouped, regrouped_atomics;

    // What a run teaches the next.
    WordMap raced, contended; // by location
    WordMap overwritten;      // likewise: where a write has raced with earlier reads
    bool lists_reads;         // of those locations, one by one
    WordMap object_classes;
    uint64_t regrouping_limit; // the bounds hold for so many operations under reassoc
    bool must_repeat;
};

static inline unsigned wave_size_of(const Runner *runner) {
    return runner->program->wave_size;
}

static inline Spread spread_between(unsigned wave_size, Worker worker, const Stamp *stamp) {
    Worker apart = worker ^ stamp->worker;
    unsigned spread = (apart > 0) + (apart >= wave_size) + (apart >= WAVE_GROUP_LIMIT);
    return MAX(stamp->spread, spread);
}

// wave.c

void plan_inputs(Runner *runner);
// Runs until the wave ends, waits or yields. Returns whether it got anywhere.
bool resume_wave(Wave *wave);
// Unless the run has ended already.
void end_run(Wave *wave, LaunchEnd end, unsigned lane, uint32_t origin, const char *reason);

// barriers.c

// Returns false if the wave must wait, and come back to the primitive.
bool pass_barrier(Wave *wave, const WaveInst *inst);
// After a wave has ended, which the barrier no longer waits for.
void release_barrier(Wave *wave);

// pages.c

Page *find_page(Wave *wave, unsigned lane, unsigned object, uint64_t address);
void page_table_empty(PageTable *table);
void page_table_clear(PageTable *table);
void forget_object(Wave *wave, unsigned object);

// access.c

void load_lanes(Wave *wave, const WaveInst *inst);
void store_lanes(Wave *wave, const WaveInst *inst);
void store_results(Wave *wave);

// races.c

typedef struct {
    Wave *wave;
    unsigned lane;
    uint32_t origin;
    Page *page;
    unsigned at, bytes;
} Touch;

// Returns ones in the bytes that the options put in doubt.
uint64_t note_read(const Touch *touch);
// Returns whether the value must be tainted. `changed` has the bits that may differ from what was
// there.
bool note_write(const Touch *whole, uint64_t changed);

// order.c: releases and acquires

void pass_fence(Wave *wave, uint32_t imm);
void log_barrier(Runner *runner, const Group *group, uint32_t time);
void log_atomic(const Touch *touch, uint64_t location, SyncKind kind);
// Whether they order the stamp's accesses before what the worker does now.
bool is_ordered_by_atomics(Runner *runner, Worker worker, const Stamp *stamp);
void knowledge_clear(Knowledge *knowledge);

// bounds.c

// After a primitive has given its natural result. It may taint that, or take a taint away.
void follow_bounds(Wave *wave, const WaveInst *inst);
Bits read_bound(const Wave *wave, unsigned plane, Reg reg, unsigned lane);
void write_bounds(Wave *wave, Reg reg, unsigned lane, const Bits *planes);
// A float that was stored may be regrouped anew with what follows.
uint64_t tags_after_load(uint64_t tags);

// factors.c

// After a primitive, if the options doubt products. It may taint the result.
void follow_factors(Wave *wave, const WaveInst *inst);
void clear_factors(Wave *wave);

// intervals.c

// For an operation on floats; each is false if no bounds can be given.
bool bound_operation(const WaveInst *inst, PureOp pure, const FloatBounds *in, uint64_t regroupings,
                     FloatBounds *result);
bool bound_approximation(uint32_t licence, uint64_t regroupings, FloatBounds *bounds);
bool bound_either(FloatBounds *first, const FloatBounds *second);
// Whether a test or a conversion to an integer gives the same throughout the bounds.
bool is_decided_by_bounds(PureOp pure, const FloatBounds *in);
