// An IR function and its machine code, lowered on one interface for one way of launching the code.
#pragma once

#include "core/gcn/lower/intrinsics.h"
#include "core/gcn/lower/lower.h"
#include "validator/check.h"
#include "validator/machine/callees.h"
#include "validator/refute/trial.h"

typedef struct {
    const GcnFunction *function;
    GcnLaunch launch;
    NanModel nans;
    WaveInterface *interface;
    GcnIntrinsics intrinsics;
    LoweredPair pair;
} Subject;

// Fails with ERROR_UNSUPPORTED; the subject must be cleared either way.
bool subject_lower(Subject *subject, const GcnFunction *function, const WholeSource *source,
                   GcnLaunch launch, NanModel nans, GError **error);
// Lowers the pair as core/launch needs it, on the caller's interface.
bool subject_lower_for_launch(const GcnFunction *function, const WholeSource *source,
                              GcnLaunch launch, WaveInterface *interface, LoweredPair *pair,
                              GError **error);
void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

enum { REPLAY_STEPS = 1 << 24 };

// A witness, run again.
typedef struct {
    Witness witness;
    Trial trial;
    Difference difference;
} Replay;

// False if it shows no difference; the replay must be cleared either way.
bool subject_replay(const Subject *subject, const json_t *witness, Replay *replay);
void replay_clear(Replay *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

// Adds to a `wrong` result what the machine did: an SGPR overwrite if that is the cause, and unless
// `terse` the instructions that led to the difference.
void subject_explain(const Subject *subject, bool terse, CheckResult *result);
