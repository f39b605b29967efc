// What some lanes did in one run, in order: the blocks that they entered, the values that they
// defined and the stores that they made.
#pragma once

#include "core/wave/execute.h"

#include <jansson.h>

typedef struct {
    uint32_t block;
    const WaveInst *inst; // NAMED or STORE; NULL on entering the block
    unsigned lane;
    Concrete value; // of a store, the pointer
} TraceStep;

typedef struct {
    const WaveProgram *program;
    LaneMask lanes;
    VEC(TraceStep) steps;
} Trace;

// A WaveObserver, whose context is a Trace.
void trace_record(void *context, const Executor *executor, uint32_t block, const WaveInst *inst,
                  LaneMask lanes);

json_t *trace_path_to_json(const Trace *trace, unsigned lane);
// "entry -> (loop -> latch) x 20 -> exit; ", or nothing if no block has a name.
void trace_describe_path(GString *text, const Trace *trace, unsigned lane);
// The last store to that byte, or NULL.
const TraceStep *trace_last_store(const Trace *trace, Place place);
