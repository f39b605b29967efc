// Looks for counterexamples by execution, and decides whether a candidate is one.
#pragma once

#include "validator/check.h"
#include "validator/coverage.h"
#include "validator/decide.h"
#include "validator/refute/trial.h"

typedef struct {
    Trial trial;
    const CheckOptions *options;
    CheckResult *result; // gets the witness and the count of runs; decide() gives the rest
    Evidence evidence;
    double deadline;
    // Differences that stand only if no choice of the source explains them.
    VEC(Witness) suspects;
    bool skips_doubts; // of sampled runs, since judging them may take the time that launches need
    Coverage coverage[2]; // if the options ask for it
} Refuter;

Refuter refuter_begin(const LoweredPair *pair, const CheckOptions *options, CheckResult *result,
                      double deadline);
void refuter_clear(Refuter *refuter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Refuter, refuter_clear)

// Gives the result the coverage of the runs so far, if there were any.
void refuter_report_coverage(const Refuter *refuter);

// Each of these returns whether it found a witness that counts.
bool refute_by_sampling(Refuter *refuter, unsigned skipped, unsigned rounds);
// On inputs that make loops repeat about as often as the constants in the programs say.
bool refute_by_long_runs(Refuter *refuter);
// Runs in a world that records, and judges what it recorded.
bool refute_in_world(Refuter *refuter, World *world, LaneMask lanes);

// Whether no choice of the source explains the difference of the trial's last run.
typedef bool ChoiceExcluder(Trial *trial, const Witness *witness, double deadline);
bool refute_suspects(Refuter *refuter, ChoiceExcluder *excludes);
