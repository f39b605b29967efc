// Lowers LLVM IR to wave programs, by LLVM 22's LangRef.
#pragma once

#include "core/lower/ir/same.h"
#include "core/lower/model.h"
#include "core/wave/program.h"

#include <llvm-c/Core.h>

typedef struct {
    unsigned wave_size; // 32 or 64, or 1 where lanes never meet
    const char *cpu;    // for a function that names none; or NULL
    // The other side is assembly: no input is poison, and libm has no meaning.
    bool for_machine_code;
    // For core/launch alone: barriers and atomics are primitives, and floats are left to be
    // bounded.
    bool for_launch;
    bool may_fuse;            // the back end was told to contract, as -fp-contract=fast does
    bool checks_spaces;       // proofs too know that no global access reaches LDS or private memory
    bool undef_inputs;        // an argument without noundef may be undef
    bool doubts_callees;      // nobody checks the attributes of the module's other functions
    const TargetModel *model; // of the processor, or NULL; machine code needs one
} LowerOptions;

typedef struct {
    WaveProgram *source, *target;
    bool differs_only_in_caveats; // the same text, but for attributes that no instruction heeds
} LoweredPair;

// These fail with ERROR_UNSUPPORTED, naming the construct and its place. The functions must
// outlive the programs, and those of a pair must share an LLVMContext.
WaveProgram *lower_function(WaveInterface *interface, LLVMValueRef function,
                            const LowerOptions *options, GError **error);
// Fails with ERROR_BAD_INPUT if the signatures differ.
bool lower_pair(WaveInterface *interface, LLVMValueRef source, LLVMValueRef target,
                const LowerOptions *options, LoweredPair *pair, GError **error);

// 1 on a target without waves; else what its attributes, or else `cpu` (may be NULL), fix; else 0.
unsigned lower_wave_size(LLVMValueRef function, const char *cpu);

// The same, but more than 1 on any target if a side makes a convergent call.
unsigned lower_pair_wave_size(LLVMValueRef source, LLVMValueRef target, const char *cpu);

// The original instruction, on one line. The caller frees it.
char *lower_origin_text(const WaveOrigin *origin);
