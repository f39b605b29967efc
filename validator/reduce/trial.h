// Compiles one program and checks the result: the step that fuzzing and reduction both repeat.
#pragma once

#include "core/gcn/read/assembly.h"
#include "core/llvm/module.h"
#include "core/llvm/toolchain.h"
#include "validator/check.h"

// What is under test. Borrows its members.
typedef struct {
    const char *passes;   // or NULL
    const char *llc_args; // or NULL; llc runs after the passes
    Toolchain toolchain;
    unsigned llvm_version; // from subject_find_version()
    const char *function;  // or NULL for all
    bool hazards;          // whether a hazard in the passes' output is a fault
    CheckOptions check;
} Subject;

// Whether it starts another LLVM's program.
static inline bool subject_is_external(const Subject *subject) {
    return (subject->passes && subject->toolchain.opt) ||
           (subject->llc_args && subject->toolchain.llc);
}

// Asks the external programs for their version, so that they get only syntax that they read.
bool subject_find_version(Subject *subject, GError **error);

// Fails if the compilers reject the processor, the pipeline or llc's arguments. `triple` is
// the programs', or NULL if they have several.
bool subject_check(const Subject *subject, const char *triple, GError **error);

typedef enum { STAGE_IDLE, STAGE_COMPILE, STAGE_CHECK } Stage;

// A program and what the subject made of it.
typedef struct {
    LLVMModuleRef source, target; // the target is NULL if there is assembly
    char *assembly_text;
    Assembly *assembly;
    char *cpu, *features;
    unsigned wave_size;
    double compiler_seconds; // parsing, verifying, passes and llc
} Compiled;

// The linked LLVM runs in this process, and may take it down. `text` must be in the subject's
// dialect. Faults of the compiler are COMPILER_ERRORs.
bool trial_compile(LLVMContextRef context, const char *text, size_t size, const Subject *subject,
                   Compiled *compiled, GError **error);
// The same for an output that is at hand: assembly if the subject has `llc_args`, else IR.
bool trial_read_pair(LLVMContextRef context, const char *text, const char *after,
                     const Subject *subject, Compiled *compiled, GError **error);
// Checks one function of the source. One that the compiler dropped is `unsupported`.
void trial_check(const Compiled *compiled, LLVMValueRef function, const Subject *subject,
                 CheckResult *result);
void compiled_clear(Compiled *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)

typedef enum {
    FAULT_NONE,
    FAULT_WRONG,
    FAULT_HAZARD,
    FAULT_CRASH,
    FAULT_INVALID_IR,
    FAULT_HANG,
    FAULT_REJECTED, // the program or the pipeline is bad
    FAULT_INTERNAL, // the checker crashed or hung, not the compiler
} Fault;

// Owns its members. A zeroed one is ready for use.
typedef struct {
    Fault fault;
    char *function;     // that is wrong or has a hazard
    char *after;        // the compiler's output, if it has one
    char *message;      // for the other faults: one line, and then what the compiler printed
    CheckResult result; // for a wrong function or a hazard
} TrialResult;

Fault fault_of_error(const GError *error);
void trial_result_clear(TrialResult *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialResult, trial_result_clear)

// Kills this process with SIGPROF once it has used that much more processor time; 0 calls it off.
void trial_limit_time(double seconds);
