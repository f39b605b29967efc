// What the intrinsics that stand for one instruction mean on a function's processor.
#pragma once

#include "core/gcn/abi/function.h"
#include "core/lower/model.h"

typedef struct {
    TargetModel model; // for LowerOptions
    const GcnFunction *function;
    unsigned wave_size;
    GPtrArray *rows; // the meanings that the source has used, for GcnOptions
} GcnIntrinsics;

GcnIntrinsics gcn_intrinsics(const GcnFunction *function, unsigned wave_size);
// Only those that no IR pass folds by rules of its own: buffers, matrix products and waits.
GcnIntrinsics gcn_unfolded_intrinsics(const GcnFunction *function, unsigned wave_size);
void gcn_intrinsics_clear(GcnIntrinsics *own);
