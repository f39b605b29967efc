// The executor's state, for the files that implement it.
#pragma once

#include "core/wave/execute.h"
#include "core/wave/rows.h"

// What decides whether a lane goes round for ever, and its value at an earlier back edge.
typedef struct {
    IndexVec registers;
    bool analysed, for_source, reads_memory;
    uint64_t *words;
    uint64_t changes[MAX_LANES];
    uint32_t events[MAX_LANES];
    uint32_t header;
    LaneMask lanes;
    uint64_t back_edges;
} Repetition;

struct Executor {
    const WaveProgram *program;
    const RunOptions *options;
    // A register is one word of flags if it has one bit, else a word a lane, and for more than 64
    // bits a second row of high words.
    uint64_t *words;
    uint32_t *offsets;
    LaneMask *taints;
    LaneMask *waiting; // at each position of the order
    LaneMask active;
    uint64_t *visits;            // of each block
    unsigned *trips;             // of each cycle, since it was entered
    LaneMask *entered, *reached; // each block, and each masked stretch
    size_t word_count;
    uint32_t position, block;
    Memory memory;
    Repetition repetition;
    RunOutcome outcome;
    VEC(Concrete) arguments;
    VEC(Bits) argument_values;
};

static inline uint64_t *register_words(const Executor *executor, Reg reg) {
    return executor->words + executor->offsets[reg];
}

static inline unsigned words_for(unsigned width) {
    return width == 1 ? 1 : width <= 64 ? MAX_LANES : 2 * MAX_LANES;
}

static inline Bits read_lane(const Executor *executor, Reg reg, unsigned lane) {
    const uint64_t *words = register_words(executor, reg);
    unsigned width = wave_width(executor->program, reg);
    if (width <= 1)
        return words[0] >> lane & 1;
    return width <= 64 ? words[lane] : (Bits)words[MAX_LANES + lane] << 64 | words[lane];
}

static inline void write_lane(Executor *executor, Reg reg, unsigned lane, Bits value) {
    uint64_t *words = register_words(executor, reg);
    unsigned width = wave_width(executor->program, reg);
    value &= bits_ones(width);
    if (width == 1) {
        words[0] = (words[0] & ~lane_bit(lane)) | (uint64_t)value << lane;
        return;
    }
    words[lane] = (uint64_t)value;
    if (width > 64)
        words[MAX_LANES + lane] = (uint64_t)(value >> 64);
}

static inline void set_taint(Executor *executor, Reg reg, LaneMask lanes) {
    executor->taints[reg] = blend(executor->active, lanes, executor->taints[reg]);
}

static inline LaneMask flags_of(const Executor *executor, Reg reg) {
    return *register_words(executor, reg) & executor->active;
}

// Writes all lanes, whether active or not.
void broadcast(Executor *executor, Reg reg, Bits value);
// Writes the active lanes, and any others that do not need their old value.
void write_all(Executor *executor, Reg reg, Bits value);
// Tells the run's observer, if it has one.
void observe(Executor *executor, const WaveInst *inst);
// Ends the active ones of these lanes, adding them to one of the outcome's masks.
void stop_lanes(Executor *executor, LaneMask lanes, LaneMask *ending, const WaveInst *inst);

// The steps of a run, for a caller that executes the primitives of each block itself. Entering sets
// `block` and `active`, and fails once every lane has ended.
void executor_start(Executor *executor, const RunOptions *options);
bool executor_enter_block(Executor *executor);
void executor_leave_block(Executor *executor);

void execute_pure(Executor *executor, const WaveInst *inst);
void execute_impure(Executor *executor, const WaveInst *inst);
void execute_call(Executor *executor, const WaveInst *inst);

// Of the lanes that take a back edge to `header`, those that were here before in the same state.
LaneMask find_repeating_lanes(Executor *executor, uint32_t header, LaneMask lanes);
