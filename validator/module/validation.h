// Validates whole files: what `validate` does between its flags and its output. LLVM and the
// checkers run in child processes, so nothing that they do takes the caller down.
#pragma once

#include "core/llvm/toolchain.h"
#include "validator/check.h"
#include "validator/module/input.h"
#include "validator/module/pass_stage.h"

typedef enum { HAZARDS_WARN, HAZARDS_ERROR, HAZARDS_OFF } HazardMode;

typedef struct {
    CheckOptions check;   // its timeout is what one function gets, over all passes
    Toolchain toolchain;  // a timeout of 0 means one that grows with the module
    const char *function; // these four may be NULL
    const char *passes, *llc_args;
    const char *start_after; // the pass of llc that printed the MIR
    HazardMode hazards;
    unsigned jobs; // 0: one for each core
} ValidationOptions;

typedef struct {
    char *name;
    CheckResult result; // the worst of its stages'
    PassStage stage;    // that gave it
    unsigned changes;   // how many stages were checked for it
    json_t *steps;      // the pass, verdict and reason of each that has a pass; or NULL
    char *hazard_text;  // its hazards for a person, or NULL
} FunctionReport;

typedef struct {
    GPtrArray *functions; // of FunctionReport, in the order of the module
    GPtrArray *notes;     // on functions that were added, removed or renamed
    GError *fault;        // a COMPILER_ERROR that ended the run early, or NULL
    PassStage faulty_stage;
    bool hazards_alone; // nothing was compared
} Validation;

// `second` may be NULL. Fails for bad input, and if there is nothing to check.
bool validate_inputs(Input *first, Input *second, const ValidationOptions *options,
                     Validation *validation, GError **error);
void validation_clear(Validation *validation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Validation, validation_clear)

// The worst of all functions'.
Verdict validation_verdict(const Validation *validation);
