// What the machine did for one lane in one run: each write, and the earlier writes that it read.
#pragma once

#include "validator/machine/pair.h"

// Steps are numbered from 1; 0 is no step.
typedef struct {
    const WaveOrigin *origin;
    const GcnWrite *write;
    Bits value; // in the lane
    LaneMask exec;
    uint32_t first_input, end_input; // in History.inputs
} Step;

// The lane read an SGPR that had changed while the lane was waiting.
typedef struct {
    Location location;
    bool is_mask;
    uint32_t defined, overwritten, last_written, read; // steps
} StaleRead;

typedef struct {
    unsigned lane;
    WaveProgram *program;
    GcnTrace trace;
    VEC(Step) steps;
    IndexVec inputs;
    VEC(StaleRead) stale_reads; // one for each register, reading line and writing line
} History;

// The history must be cleared even if this fails.
bool history_record(History *history, const MachinePair *checked, const Witness *witness,
                    unsigned lane);
void history_clear(History *history);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)

// The dword that the step wrote to that location.
static inline uint32_t step_dword(const Step *step, Location location) {
    return (uint32_t)(step->value >> 32 * (location - step->write->location));
}
