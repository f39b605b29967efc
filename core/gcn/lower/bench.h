// A machine of one block on which the IR's side runs single instructions. Every lane that gets
// there is active, and the float mode is the one that the IR asks for, whatever the descriptor
// says.
#pragma once

#include "core/gcn/lower/intrinsics.h"
#include "core/gcn/lower/machine.h"

typedef struct {
    Machine machine;
    MachineFunction code;
    Settings settings;
    GcnOptions options;
} Bench;

Machine *bench_open(Bench *bench, const GcnIntrinsics *own, const WaveBuilder *builder);
// Hands the builder back. False if something was unsupported.
bool bench_close(Bench *bench, WaveBuilder *builder, GError **error);

unsigned dwords_of(WaveScalarVec scalars);
// Packs them from the low bit of `first` up, and leaves the other bits. One with no value is
// skipped.
void bench_put(Machine *m, Location first, WaveScalarVec scalars);
// The other way: sets the value of each.
void bench_get(Machine *m, Location first, WaveScalarVec scalars);

// inline_assembly.c: the TargetModel's function.
bool run_inline_assembly(const TargetModel *model, WaveBuilder *builder, LLVMValueRef call,
                         const WaveScalarVec *operands, WaveScalarVec *results, GError **error);
