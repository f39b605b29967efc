// Decides whether one function, or one wave program, refines another. Runs in the calling process;
// Z3 may overrun the timeout, so a caller that must not wait runs it in a child.
#pragma once

#include "core/lower/lower.h"
#include "validator/verdict.h"

// The steps of the ladder, each of which can run alone.
enum {
    STEP_SAME_TEXT = 1 << 0,
    STEP_EXECUTE = 1 << 1,
    STEP_SAME_TERMS = 1 << 2,
    STEP_ABSTRACT = 1 << 3,
    STEP_EXACT = 1 << 4,
    STEPS_WITHOUT_SOLVER = STEP_SAME_TEXT | STEP_EXECUTE,
    STEPS_ALL = (1 << 5) - 1,
};

// How much STEP_EXECUTE does with whole launches.
typedef enum {
    LAUNCH_IF_NEEDED, // briefly, and only where lone waves can show nothing
    LAUNCH_BRIEFLY,
    LAUNCH_FULLY,
} Launches;

typedef struct {
    unsigned steps;
    double timeout;           // seconds
    unsigned unroll;          // the first loop bound
    unsigned rounds;          // of STEP_EXECUTE, each of a wave or of 64 separate lanes
    unsigned first_round;     // each of four in a row has its own kind of input
    uint64_t seed;            // of those runs
    unsigned wave_size;       // 0: what the function or `cpu` fixes, else both
    const char *cpu;          // or NULL
    const char *llc_args;     // that made machine code, or NULL if they are not known
    const char *llc_features; // the -mattr that made machine code, perhaps ""; NULL if not known
    bool skips_timing;        // of machine code
    // Leave a counterexample unshrunk and unexplained, for callers that only need the verdict.
    bool terse;
    bool undef_inputs; // runs also try undef for arguments without noundef
    bool measures_coverage;
    Launches launches;
    // Every other function of the module has a verdict of its own, so a proof may use
    // what their attributes say, unless this is set.
    bool checks_one_function;
    // Check the function together with the internal ones that it calls, whatever they have become.
    bool follows_internal_callees;
    // These are 0 for no limit. Z3's resource count for a query, unlike time, is the same under
    // load.
    unsigned effort;
    unsigned trip_limit;   // repeats of a loop in a run
    LaneMask lane_limit;   // the lanes of a wave in a run
    const json_t *witness; // tried first, if not NULL; inputs that it lacks are zero
    bool witness_is_users; // then what became of it is noted
    // If not NULL, is shown the result as it is when the first runs have found nothing.
    void (*after_runs)(const CheckResult *result);
} CheckOptions;

#define CHECK_DEFAULTS ((CheckOptions){.steps = STEPS_ALL, .timeout = 60, .unroll = 2, .rounds = 8})

// The functions must share an LLVMContext. Fails only if their signatures differ. Without a
// proving step, a pair that shows no difference is `unknown`.
bool check_functions(LLVMValueRef source, LLVMValueRef target, const CheckOptions *options,
                     CheckResult *result, GError **error);

typedef struct Launcher Launcher;

// The same for lowered programs, of which the target may be machine code. `launcher` may be NULL.
void check_programs(const LoweredPair *pair, const Launcher *launcher, const CheckOptions *options,
                    CheckResult *result);
