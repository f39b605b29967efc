// Decides whether AMDGPU assembly computes what its IR does.
#pragma once

#include "core/gcn/read/assembly.h"
#include "validator/check.h"

// Checks the function of `assembly` that has the name of `source`. Fails with ERROR_BAD_INPUT if
// there is none, or if the IR is not for amdgcn. The reason of a `wrong` verdict holds the words
// "SGPR overwrite" if that is its cause, also with `options->terse`.
bool check_machine(LLVMValueRef source, const Assembly *assembly, const CheckOptions *options,
                   CheckResult *result, GError **error);

// The wave program of one function, for running and tracing. With `source`, its inputs and results
// are those of the IR, so a witness of check_machine() fits. Without (NULL), the inputs are the
// registers that it reads before writing, by name. `wave_size` may be 0. The assembly must outlive
// the program.
WaveProgram *machine_program(WaveInterface *interface, const Assembly *assembly,
                             const char *function, LLVMValueRef source, unsigned wave_size,
                             bool for_launch, GError **error);

// Compiles the module with these arguments after the user's own, and returns the assembly, which
// the caller frees; or NULL.
typedef char *MachineCompiler(void *context, const char *const *extra_arguments);

// Owns its members, each of which may be NULL.
typedef struct {
    char *pass;
    // Of a machine pass. Instruction selection has no MIR before it, and no rewrite.
    unsigned instance; // how often it had run before
    char *mir_before, *mir_after;
    char *change;    // for a person: what it did that the wrong value depends on
    json_t *rewrite; // the same by kinds of opcodes
} MachineBlame;

// After check_machine() said `wrong`: the pass inside llc that is at fault, if its dumps of IR and
// MIR or -opt-bisect-limit can tell. `compile` must put llc's standard error after its output.
MachineBlame machine_blame(LLVMValueRef source, const CheckOptions *options,
                           const CheckResult *wrong, MachineCompiler *compile, void *context);
void machine_blame_clear(MachineBlame *blame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MachineBlame, machine_blame_clear)
