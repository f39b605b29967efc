// Checks a machine function's waits, wait states and memory order, on every path.
#pragma once

#include "core/gcn/timing/violation.h"

typedef struct {
    Violations violations; // hazards first, then doubts
    uint32_t unruled;      // as in Issues
    const char *lacked;
} Timing;

// Memory order is checked against `source`, unless that is NULL. `given` is llc's -mattr, or
// NULL if it is not known how the code was made.
Timing timing_check(const MachineFunction *function, LLVMValueRef source, const char *given);
void timing_clear(Timing *timing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timing, timing_clear)
