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

typedef struct {
    const char *name;       // without "llvm." and the types
    const char *float_name; // of its first operand: "f32"
    uint64_t immediates[10];
} IntrinsicUse;

// Its instruction, with `$r` for the result and `$1` for an operand, after `=1 ` if that operand
// must first be put where the result goes; or NULL. The caller frees it.
char *intrinsic_spelling(const IntrinsicUse *use, uint32_t features, Modelled *kind);
