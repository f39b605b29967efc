// The table of timing rules, rules.def, and the shape of its rows.
#pragma once

#include "core/gcn/timing/issue.h"

typedef enum { HAZARD_MISSING_WAIT, HAZARD_WAIT_STATES, HAZARD_MEMORY_ORDER } HazardKind;

// An instruction of one of the classes `any` and of none of `none`. If `files` is not 0, the rule
// is about each of its registers in those files that has one of `roles` and none of `no_roles`.
typedef struct {
    Classes any, none;
    uint16_t roles, files, no_roles;
} Side;

// What must hold of the two instructions, besides that their registers overlap.
typedef enum {
    RELATION_ANY,
    RELATION_OTHER_OPCODE,
    RELATION_SAME_OPCODE,
    RELATION_SAME_ADDRESS,
    RELATION_OTHER_RANGE, // of registers
    RELATION_SAME_OFFSET, // of a scalar and a vector access
    // The second accumulates onto the first's result:
    RELATION_MIXED_CHAIN, // all of it, with another opcode of as many passes
    RELATION_UNCHAINED,   // in any other way
} Relation;

// What must have happened to the register before the first instruction.
typedef enum { AFTER_ANYTHING, AFTER_VALU_READ, AFTER_MASK_READ } Precondition;

enum {
    ONLY_WITH_XNACK = 1 << 0,
    ONLY_WAVE64 = 1 << 1,
    DISPUTED = 1 << 2,         // the sources disagree, so breaking it only withholds a pass
    ENDS_WHEN_DONE = 1 << 3,   // a wait for the first instruction's counters cures it
    ENDS_AT_2_TRANS = 1 << 4,  // two transcendental instructions do
    NEEDS_EXEC_WRITE = 1 << 5, // between two writers, whose results the second instruction reads
    ONLY_2_PASSES = 1 << 6,
    NOT_2_PASSES = 1 << 7,
    ONLY_XNACK_ON = 1 << 8, // not where the target leaves it open
    IN_POLICY = 1 << 9,     // it is about the cache policy of one instruction
};

typedef struct {
    const char *name;
    HazardKind kind;
    uint32_t processors, except; // features, of which it needs one and none
    const char *source;
    const char *text; // what goes wrong, for the rules that have code of their own
    unsigned flags;

    // The rest is for rules on a pair of instructions.
    Side first, second;
    Classes middle; // if not 0, one of these must lie between
    Relation relation;
    Precondition precondition;
    // How many must lie between: `distance`, and the first's passes if `adds_passes`. They are wait
    // states, or instructions of the classes `clock`. With a distance of 0, only a cure helps.
    int distance;
    bool adds_passes;
    Classes clock;
    Side cured_by;    // by its classes alone
    const char *cure; // NULL for s_nop
} Rule;

typedef enum {
#define RULE(id, ...) RULE_##id,
#define PAIR(...)
#define SEQUENCE(...)
#define POLICY(...)
#include "core/gcn/timing/rules.def"
    FIRST_PAIR_RULE
} RuleId;

extern const Rule timing_rules[];
extern const unsigned timing_rule_count;

bool rule_applies(const Rule *rule, const Setup *setup);

// What a release needs before its access, and an acquire after it.
enum {
    NEED_LDS_DONE = 1 << 0,
    NEED_LOADS_DONE = 1 << 1,
    NEED_STORES_DONE = 1 << 2,
    NEED_CACHE_SHIFT = 3, // then the CACHE_ bits, to write back or to invalidate
    NEED_WORKGROUP_CACHE = CACHE_WORKGROUP << NEED_CACHE_SHIFT,
    NEED_AGENT_CACHE = CACHE_AGENT << NEED_CACHE_SHIFT,
    NEED_SYSTEM_CACHE = CACHE_SYSTEM << NEED_CACHE_SHIFT,
    NEED_GLOBAL_DONE = NEED_LOADS_DONE | NEED_STORES_DONE,
    NEED_ALL_DONE = NEED_LDS_DONE | NEED_GLOBAL_DONE,
    NEED_CACHES = NEED_WORKGROUP_CACHE | NEED_AGENT_CACHE | NEED_SYSTEM_CACHE,
};

typedef enum {
    WITHIN_WAVE,
    WITHIN_WORKGROUP,
    WITHIN_SPREAD_WORKGROUP,
    WITHIN_AGENT,
    WITHIN_SYSTEM
} Reach;

typedef struct {
    uint8_t release, acquire;
    uint8_t load_bits, store_bits, update_bits; // the least `scope_bits`
} Sequence;

// All zero for a scope that needs nothing.
Sequence sequence_for(Reach scope, uint32_t features);

// The cache policies of a load, or of a store.
typedef struct {
    const char *of_volatile;
    uint8_t volatile_bits; // the `scope_bits` of that
    const char *of_nontemporal;
} Policy;

const Policy *policy_for(uint32_t features, bool stores);
