// Runs a wave program on a launch. A wave can be suspended; a group owns LDS and runs its waves in
// turn from barrier to barrier; the launch owns global memory.
#pragma once

#include "core/launch/launch.h"
#include "core/launch/prepare.h"

typedef struct Runner Runner;

// A work-item of the launch: WAVE_GROUP_LIMIT times the number of its group, plus its own there.
typedef uint32_t Worker;

typedef struct {
    Worker worker;
    uint32_t origin;
    bool writes;
} Accessor;

// Two accesses to one byte, one of them a write, that nothing orders.
typedef struct {
    uint16_t object;
    uint64_t address;
    Accessor first, second;
    bool is_certain; // otherwise a release and an acquire may have ordered them
} Race;

typedef enum {
    END_RETURNED,
    END_UNDEFINED,  // or a fault
    END_DIVERGED,   // at a barrier that only some work-items of an IR group reach
    END_ENDLESS,    // at a barrier, or in a loop
    END_RACED,      // two writes of a source, with different values
    END_TAINTED,    // its path rests on a value that might be any other
    END_UNFINISHED, // out of steps or out of the model; or no machine gives such a launch
} LaunchEnd;

typedef struct {
    LaunchEnd end;
    const char *reason; // a phrase, or NULL
    uint32_t origin;
    Worker worker;
    const WaveInst *overlooked; // the first OVERLOOK_IF that held, or NULL
    bool ran_out;               // of steps or of time
    bool has_race;
    Race race;             // the one that ended it, or else the first
    bool has_contention;   // atomics met in an order that nothing fixes
    uint64_t atomic_order; // equal for two runs in which they met in the same order
    // The bounds that a source has from reassoc or arcp hold only for a target in which no float
    // overflows or underflows.
    bool regroups_floats, left_normal_range;
    bool used_tolerance;   // of an instruction that is not correctly rounded
    uint64_t steps;        // primitives of whole waves
    uint64_t instructions; // of the original, for whole waves
} LaunchOutcome;

typedef struct {
    bool finds_races, watches_float_range;
    // Doubts each value that the last run has shown to depend on a race, or on the order of
    // atomics. A source taints it. A target's racing read gets other bits, as undef may have.
    bool doubts_races, doubts_atomics;
    bool doubts_products; // of a source: taints those whose constants leave the normal range
    unsigned tolerance;   // as in RunOptions
    uint64_t step_limit;
    double deadline; // or 0
} LaunchOptions;

// What a comparison that steers the source has seen in a run.
typedef struct {
    uint64_t a, b; // in one lane
    uint8_t width;
    bool is_float, has_held, has_failed;
} Comparand;

// The runner takes the program over; see prepare.h. A source keeps its freedom: a float under a
// licence has bounds, and any other choice taints what it reaches. A target takes natural values.
Runner *runner_new(WaveProgram *program, bool is_source);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

const Prepared *runner_program(const Runner *runner);

// What follows is good until the next run, and as long as the launch lives.
const LaunchOutcome *runner_run(Runner *runner, Launch *launch, LaunchOptions options);
// The most work-items of one group that ran each stretch.
const uint16_t *runner_crowds(const Runner *runner);
// By the comparisons' numbers.
const Comparand *runner_comparands(const Runner *runner);

// The results of a function lie in this object: RESULT_BYTES for each scalar of each worker.
enum { OBJECT_RESULTS = OBJECT_WILD, RESULT_BYTES = 16 };

enum { PAGE_SLACK = 8 }; // so that eight bytes can be read from anywhere in a page

// Part of an object, as a run has left it.
typedef struct {
    uint64_t address;
    uint16_t object;
    uint8_t owner, granule_bits;
    bool is_written;
    uint32_t written_at; // the time of the latest stamp of a write, or the most, if groups share it
    uint8_t data[PAGE_SIZE_BYTES + PAGE_SLACK], flags[PAGE_SIZE_BYTES + PAGE_SLACK];
    InitialPage *initial; // of global memory
    // Each of these is NULL until it is needed.
    uint16_t *provenance;
    uint8_t (*bounds)[PAGE_SIZE_BYTES + PAGE_SLACK];
    struct Shadow *shadows, *atomic_shadows;
    struct Shadow *narrow_shadows[SCOPE_LAUNCH]; // by scope: atomics that wider ones have followed
    struct ReadList *read_lists;
    uint64_t *histories; // hashes of the workers that made atomic accesses, in order
    uint64_t (*classes)[2];
} Page;

typedef VEC(Page *) PageVec;

// The pages of global memory that the run has touched.
const PageVec *runner_pages(const Runner *runner);
// One of those; it is added if it is new.
Page *runner_page(Runner *runner, unsigned object, uint64_t address);
// Asks the launch for the byte if it is unset.
void runner_settle_byte(Runner *runner, Page *page, unsigned at, WaveType type);
// False unless the run looked for races, and wrote that byte, or read it.
bool page_last_access(const Page *page, unsigned at, bool writes, Accessor *accessor);

// The floats that a licence allows: `low` to `high`, with -0 below +0. Or else any NaN.
typedef struct {
    uint64_t low, high;
    FloatFormat format;
    bool is_regrouped; // the bounds hold for any grouping of the operations behind it
} FloatBounds;

// False unless a whole bounded float starts at that byte.
bool page_bounds(const Page *page, unsigned at, FloatBounds *bounds);
bool bounds_contain(const FloatBounds *bounds, uint64_t bits);
