// Experiments on a pass's wrong output: the small edit that makes it right says what was wrong.
#pragma once

#include "fuzz/triage/signature.h"
#include "validator/reduce/sandbox.h"

typedef struct {
    Symptom symptom;
    const char *promise; // the kind of flag, attribute or metadata that must go, or NULL
    bool is_invented;    // the input had no such promise
    bool rules_out_overflow;
} Repair;

// `subject` is the finding's, and `sandbox` serves the linked LLVM. All zero if the finding's pair
// is not wrong.
Repair repair_find(Sandbox *sandbox, const Finding *finding, const Subject *subject);
