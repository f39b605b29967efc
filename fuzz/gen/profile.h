// Named mixes of program features.
#pragma once

#include "core/support/rng.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FEATURE_LOOPS = 1 << 0,
    FEATURE_SWITCHES = 1 << 1,
    FEATURE_EXITS = 1 << 2, // break, continue, early return
    FEATURE_GOTOS = 1 << 3,
    FEATURE_MACHINES = 1 << 4,
    FEATURE_TWINS = 1 << 5,  // the same code in both arms, give or take a detail
    FEATURE_ECHOES = 1 << 6, // earlier expressions and statements, computed again
    FEATURE_SELECTS = 1 << 7,
    FEATURE_FLAGS = 1 << 8,
    FEATURE_ATTRIBUTES = 1 << 9, // and metadata
    FEATURE_WEIGHTS = 1 << 10,   // profile data
    FEATURE_UNDEF = 1 << 11,
    FEATURE_FREEZE = 1 << 12,
    FEATURE_MEMORY = 1 << 13,
    FEATURE_LOCALS = 1 << 14,   // allocas, globals and LDS
    FEATURE_POINTERS = 1 << 15, // unbounded address chains, and pointers as data
    FEATURE_CALLS = 1 << 16,
    FEATURE_INTRINSICS = 1 << 17,
    FEATURE_IDIOMS = 1 << 18, // bit fields, bytes, widening multiplies, carries
    FEATURE_DIVISION = 1 << 19,
    FEATURE_WIDTHS = 1 << 20, // i8, i16 and i64
    FEATURE_ODD_WIDTHS = 1 << 21,
    FEATURE_VECTORS = 1 << 22,
    FEATURE_AGGREGATES = 1 << 23,
    FEATURE_FLOATS = 1 << 24,
    FEATURE_CROSS_LANE = 1 << 25,
    FEATURE_SIDE_ENTRIES = 1 << 26, // gotos into loops, which make them irreducible
    FEATURE_SHORT_CIRCUITS = 1 << 27,
    FEATURE_COUNT = 28,
} Feature;

// What a program has only if its profile asks. No draw is spent on the others, so that a seed's
// program does not depend on other profiles.
typedef enum {
    TOPIC_ORDERING = 1 << 0, // atomics and fences on a lane's own memory
    TOPIC_GROUP = 1 << 1,    // work-items meet, and exchange values through LDS and atomics
    TOPIC_LANES = 1 << 2,    // DPP, permutes and whole-wave code
    TOPIC_MATRICES = 1 << 3,
    TOPIC_BUFFERS = 1 << 4,
    TOPIC_GPU_MATH = 1 << 5, // the AMDGPU arithmetic intrinsics
    TOPIC_FAST_MATH = 1 << 6,
    TOPIC_PACKED = 1 << 7,    // 16-bit types and pairs of them
    TOPIC_CALLEES = 1 << 8,   // with bodies, stack arguments and recursion
    TOPIC_PRESSURE = 1 << 9,  // more live values than registers
    TOPIC_ARRAYS = 1 << 10,   // loops over arrays
    TOPIC_ADJACENT = 1 << 11, // like statements on adjacent elements
    TOPIC_SELECTS = 1 << 12,
    TOPIC_COUNT = 13,
} Topic;

// The target, and how the function is entered.
typedef enum {
    ENTRY_HOST,
    ENTRY_CPU,
    ENTRY_OTHER_CPU,
    ENTRY_WAVE, // an amdgcn function that need not compile
    ENTRY_KERNEL,
    ENTRY_SHADER,
    ENTRY_FUNCTION,
    ENTRY_CALLEE, // of another generated function
} Entry;

typedef struct {
    const char *name, *summary;
    // Either other profiles, separated by spaces, of which each program draws one...
    const char *blend;
    // ...or a mix. A feature that is in neither set is drawn now and then.
    Entry entry;
    uint32_t often, never;
    unsigned statements;          // at most
    uint32_t topics, side_topics; // always, and now and then
} Profile;

const Profile *profile_find(const char *name, GError **error);
const Profile *profile_list(unsigned *count);
// The profile itself, or one of those that it blends.
const Profile *profile_draw(const Profile *profile, Rng *rng);

// The profile that suits a pipeline and a processor, either of which may be NULL.
const Profile *profile_for_job(const char *passes, bool runs_llc, const char *cpu);
