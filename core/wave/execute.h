// Runs a wave program on up to 64 lanes: blocks in a cycle-respecting order under masks, lanes
// that leave a cycle waiting for the rest. Each lane has its own view of memory.
#pragma once

#include "core/wave/memory.h"

typedef struct Executor Executor;

// Called on entering a block (inst is NULL) and after each NAMED, with the lanes that did so.
typedef void WaveObserver(void *context, const Executor *executor, uint32_t block,
                          const WaveInst *inst, LaneMask lanes);

typedef struct {
    World *world;
    LaneMask lanes; // the exec mask at entry
    // A source's choices take values from `choice_seed` (0: the natural ones), and taint what they
    // reach. A target asks the world for its choices.
    bool is_source;
    uint64_t choice_seed;
    // What CHOICE_TOLERANCE adds to the natural value: 0 nothing, 1 one, 2 minus one, others a mix.
    unsigned tolerance;
    uint64_t step_limit; // primitives
    unsigned trip_limit; // repeats of a cycle, or 0 for any number
    WaveObserver *observer;
    void *observer_context;
    bool observes_stores; // the observer is also called after each STORE of data
} RunOptions;

// How each lane ended. The masks up to `unfinished` are disjoint.
typedef struct {
    LaneMask returned;
    LaneMask halted;  // in a call that did not return
    LaneMask endless; // its state repeated
    LaneMask undefined;
    LaneMask excluded;   // by EXCLUDE_IF, or by an access that memory does not allow
    LaneMask unfinished; // at the step limit, or at UNSURE_IF
    LaneMask tainted;    // its path or its end depends on a tainted value
    LaneMask chose;      // it made a choice of a source's, or one of CHOICE_TOLERANCE
    const WaveInst *stopped_at[MAX_LANES]; // for halted, undefined and excluded lanes, or NULL
    const WaveInst *disputed;              // the first DISPUTED whose condition held, or NULL
    const WaveInst *unmodelled; // likewise, of those, APPROXIMATE and calls with a hidden meaning
    uint64_t steps;
} RunOutcome;

Executor *executor_new(const WaveProgram *program);
void executor_free(Executor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Executor, executor_free)

// The outcome and the registers are good until the next run.
const RunOutcome *executor_run(Executor *executor, const RunOptions *options);

Bits executor_read(const Executor *executor, Reg reg, unsigned lane);
Concrete executor_scalar(const Executor *executor, const WaveScalar *scalar, unsigned lane);
// The lanes that ran the stretch.
LaneMask executor_reached(const Executor *executor, uint32_t stretch);
Memory *executor_memory(Executor *executor);
