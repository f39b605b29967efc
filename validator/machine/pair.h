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
} MachinePair;

// Fails with ERROR_UNSUPPORTED; the subject must be cleared either way.
bool machine_pair_lower(MachinePair *checked, const GcnFunction *function,
                        const WholeSource *source, GcnLaunch launch, NanModel nans, GError **error);
// Lowers the pair as core/launch needs it, on the caller's interface.
bool machine_pair_lower_for_launch(const GcnFunction *function, const WholeSource *source,
                                   GcnLaunch launch, WaveInterface *interface, LoweredPair *pair,
                                   GError **error);
void machine_pair_clear(MachinePair *checked);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MachinePair, machine_pair_clear)

enum { REPLAY_STEPS = 1 << 24 };

// A witness, run again.
typedef struct {
    Witness witness;
    Trial trial;
    Difference difference;
} Replay;

// False if it shows no difference; the replay must be cleared either way.
bool machine_pair_replay(const MachinePair *checked, const json_t *witness, Replay *replay);
void replay_clear(Replay *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

// Adds to a `wrong` result what the machine did: an SGPR overwrite if that is the cause, and unless
// `terse` the instructions that led to the difference.
void machine_pair_explain(const MachinePair *checked, bool terse, CheckResult *result);
