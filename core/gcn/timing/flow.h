// The dataflow: carries what is still pending along every path, and applies the rules to it.
#pragma once

#include "core/gcn/timing/paths.h"
#include "core/gcn/timing/violation.h"
#include "core/support/bits.h"

typedef enum {
    PENDING_RESULT,     // a load has yet to write registers
    PENDING_SOURCE,     // an export has yet to read them
    PENDING_ACCESS,     // of shared memory; `detail` tells whether it writes
    PENDING_FILL,       // a load into LDS
    PENDING_FIRST_FILL, // one before which nothing was written there
    PENDING_BLANK_LDS,  // nothing was
    PENDING_DIRTY,      // writes may be in the caches in `detail`
    PENDING_PAIR,       // plus the index of its rule: the first instruction has been seen
} PendingKind;

// The `queue` of PENDING_DIRTY. A read may be an acquire, which hands on the writes of other waves.
enum { DIRT_OWN, DIRT_ACQUIRED };

// Something that an instruction has started. Those alike in all before `age` merge into the
// youngest.
typedef struct {
    uint16_t kind, first, count, detail;
    uint32_t identity; // the instruction, where the rule must ask about it; else 0
    uint8_t queue, group, halves;
    bool is_unordered, is_doubt;
    uint8_t age;     // what has passed since: later operations of its queue, or wait states
    uint32_t origin; // the instruction, or NO_NODE for what the caller left
    uint32_t trail;  // the nodes since, in Flow.trails
} Pending;

typedef struct {
    VEC(Pending) pending;
    // SGPRs that the vector ALU has read in a way that a precondition names; and that other code
    // may have.
    Bits read, maybe_read;
    Bits once_read; // as a mask on gfx11, before the vector ALU read another constant
} FlowState;

typedef struct {
    uint32_t block, previous;
} TrailStep;

// A pending operation that an event of memory order may have to wait for.
typedef struct {
    uint8_t need; // one NEED_ bit
    uint8_t queue, age;
    uint32_t origin, trail;
} Unfinished;

typedef VEC(Unfinished) UnfinishedVec;

typedef struct {
    const Issues *issues;
    const Paths *paths;
    Violations *violations;
    bool keeps_trails;
    bool has_source;           // the IR says what a barrier needs
    bool has_one_lds_object;   // by the IR
    UnfinishedVec *unfinished; // before each instruction that is an event; NULL if not wanted

    VEC(TrailStep) trails;
    VEC(const Rule *) pair_rules; // those that can be broken here
    FlowState state;
    uint32_t block, instruction;
    bool is_idle; // the instruction does nothing, since exec is zero
} Flow;

void flow_run(Flow *flow);
void flow_clear(Flow *flow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flow, flow_clear)

// The blocks of a trail, and then `last`. The caller frees them.
IndexVec flow_path(const Flow *flow, uint32_t trail, uint32_t last);

// For the rules: a violation by the instruction at hand. `use` may be NULL.
Violation flow_violation(const Flow *flow, const Rule *rule, const Pending *pending,
                         const RegisterUse *use);
// For the rules: adds it to the state.
void flow_add(Flow *flow, Pending pending);

// counters.c and pairs.c: each applies its rules to the instruction at hand.
void counters_enter(Flow *flow);
void counters_step(Flow *flow, const Issue *issue);
void counters_leave(Flow *flow, bool is_return);
void pairs_enter(Flow *flow);
void pairs_step(Flow *flow, const Issue *issue);
