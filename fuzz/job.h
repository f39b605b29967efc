// What to fuzz: the flags that `wavecheck fuzz` and the harnesses share.
#pragma once

#include "fuzz/gen/processor.h"
#include "fuzz/gen/profile.h"
#include "validator/reduce/trial.h"

// Owns its members.
typedef struct {
    // Each program draws one of each list, and in it one alternative of each {a|b}.
    GStrv passes, llc_args;
    char *pass_pool; // passes, separated by commas, to draw pipelines from
    char *opt_args, *opt, *llc, *cpu, *profile_name;
    int solver_share; // percent of the time; 100 for every changed program
    double timeout;   // of the solver, for one program
    double compiler_timeout;
    gboolean hazards, no_coverage;

    // Set by job_prepare().
    Subject subject; // without passes and llc_args
    const Profile *profile;
    GPtrArray *pool;
} Job;

#define JOB_DEFAULTS ((Job){.solver_share = 10, .timeout = 0.5, .compiler_timeout = 6})

// The job's own flags, and then `more` (may be NULL). The caller frees the array.
GOptionEntry *job_flags(Job *job, const GOptionEntry *more);
bool job_prepare(Job *job, GError **error);
// Fails if the compilers reject the pipeline or llc's arguments.
bool job_check(const Job *job, GError **error);
bool job_is_external(const Job *job);
// Why the blocks of LLVM that it reaches are not counted, or NULL.
const char *job_obstacle_to_coverage(const Job *job);

// The variable that holds a harness's flags.
#define JOB_VARIABLE "WAVECHECK_FUZZ"
void job_to_environment(const Job *job);
// Prepares it, too.
bool job_from_environment(Job *job, GError **error);

void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

// One draw of a job's alternatives.
typedef struct {
    Subject subject;
    char *passes, *llc_args;
} Variant;

Variant job_variant(const Job *job, uint64_t seed);
uint64_t variant_hash(const Variant *variant);
// What llc compiles for; zeroed if it does not run.
Processor variant_processor(const Variant *variant);
void variant_clear(Variant *variant);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Variant, variant_clear)
