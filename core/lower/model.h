// Lets the model of one processor say what its own intrinsics mean. They stand for instructions, so
// the meaning is written once, with those.
#pragma once

#include "core/wave/builder.h"

#include <llvm-c/Core.h>

typedef enum {
    MODELLED_NOT,
    MODELLED_EXACTLY,
    MODELLED_ROUGHLY, // the target may give any approximation
    MODELLED_ACROSS_LANES,
} Modelled;

// The ISA, "Buffer Addressing".
typedef struct {
    Reg descriptor;          // 128 bits
    Reg index;               // 0 for a raw buffer
    Reg offset, wave_offset; // 32 bits each
    uint32_t immediate;
    unsigned bytes;
} BufferAccess;

typedef struct TargetModel TargetModel;

struct TargetModel {
    Modelled (*knows)(const TargetModel *model, LLVMValueRef call);
    // Sets the value of each result, whose type is given. No operand is poison.
    bool (*compute)(const TargetModel *model, WaveBuilder *builder, LLVMValueRef call,
                    const WaveScalarVec *operands, WaveScalarVec *results);
    // The same for a call of inline assembly, which fails with ERROR_UNSUPPORTED.
    bool (*run_assembly)(const TargetModel *model, WaveBuilder *builder, LLVMValueRef call,
                         const WaveScalarVec *operands, WaveScalarVec *results, GError **error);
    // Of a typed buffer's format: its dwords, if it converts nothing; or else 0.
    unsigned (*plain_dwords)(const TargetModel *model, unsigned format);
    // Returns the address.
    Reg (*locate)(const TargetModel *model, WaveBuilder *builder, const BufferAccess *access,
                  bool is_scalar, Reg *in_range);
};
