// A broken timing rule.
#pragma once

#include "core/gcn/timing/rules.h"

#include <llvm-c/Core.h>

typedef struct {
    const Rule *rule;
    bool is_doubt;            // it may be none, so it only withholds a pass
    uint32_t first, second;   // instructions; NO_NODE stands for the function's entry or its end
    uint16_t location, count; // the registers, if the count is not 0
    IndexVec blocks;          // the path from the first to the second
    uint32_t trail, block;    // what the dataflow makes that from

    // What is lacking.
    uint8_t waits[QUEUE_COUNT]; // as in an Issue
    uint8_t missing, needed;    // wait states
    uint8_t caches;             // to write back or invalidate
    uint8_t scope_bits;
    const char *policy;       // or NULL
    LLVMValueRef demanded_by; // an instruction of the IR, or NULL
} Violation;

typedef VEC(Violation) Violations;

// With no waits.
Violation violation_new(const Rule *rule, uint32_t first, uint32_t second);
// Takes its path over. Violations of one rule at one instruction become one, with a cure for all.
void violations_add(Violations *violations, Violation violation);
// Puts hazards before doubts, each in the order of the code, and drops those that follow from
// others.
void violations_sort(Violations *violations);
void violations_clear(Violations *violations);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Violations, violations_clear)

// The least that cures it, as instructions or modifiers. The caller frees it.
char *violation_cure(const Violation *violation, uint32_t features);
