// What is known of the scalar registers that steer a wave's branches, on one path.
#pragma once

#include "core/gcn/timing/issue.h"
#include "core/support/bits.h"

// That one or two registers hold the value, or do not.
typedef struct {
    uint64_t value;
    uint16_t first, count;
    uint32_t differs;
} Fact;

enum { MOST_FACTS = 16 };

typedef struct {
    unsigned count;
    Fact at[MOST_FACTS]; // an equality is about one register
    Fact if_scc;         // holds just if SCC is set; its count is 0 if there is none
} Facts;

// A bit for each scalar register, and one for SCC.
typedef Bits ScalarSet;

Facts facts_at_entry(const Issues *issues);
void facts_step(Facts *facts, const Issues *issues, uint32_t index);
// Adds what a conditional branch shows. False if it cannot go that way.
bool facts_branch(Facts *facts, const Issues *issues, uint32_t index, bool is_taken);
bool facts_show_idle(const Facts *facts, const Issues *issues);

// What the scalar opcode makes of two constants, or `otherwise` if that is not known.
uint64_t facts_fold(const Opcode *opcode, uint64_t a, uint64_t b, uint64_t otherwise);

// The registers that can steer a branch from before the instruction, given those from after it.
ScalarSet facts_steering(const Issues *issues, uint32_t index, ScalarSet after);
// Keeps those about exec and these registers.
void facts_restrict(Facts *facts, ScalarSet steering);
// Keeps those that `others` has too. Tells whether it dropped any.
bool facts_meet(Facts *facts, const Facts *others);
