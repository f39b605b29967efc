// Whether two trials show the same failure, and what the linked LLVM makes of one.
#pragma once

#include "validator/reduce/sandbox.h"

// Whether the witness says that an SGPR overwrite made the machine code wrong.
bool witness_shows_overwrite(const json_t *witness);

// The same fault, with the same crash or timing rule, or with an SGPR overwrite if `wanted` has
// one.
bool failure_recurs(const TrialResult *wanted, const TrialResult *trial);

// A crash that reads stale memory depends on where things lie, which only a new program changes.
enum { CRASH_TRIES = 4 };
// If `trial` shows no fault, tries again that often, with the linked LLVM's own programs in place
// of its library.
void failure_retry_crash(const char *text, const Subject *subject, TrialResult *trial);

typedef enum {
    BASELINE_FAILS, // in the same way, or the linked LLVM is the one being tested
    BASELINE_RIGHT,
    BASELINE_OTHER, // it rejects the program, or fails in another way
    BASELINE_COUNT
} Baseline;

// `trial` is the linked LLVM's, of the program that showed `failure`.
Baseline baseline_of(const TrialResult *failure, const TrialResult *trial);
// `failure` is what the subject's compilers did with `text`. `linked` is a sandbox that serves only
// the linked LLVM.
Baseline failure_baseline(Sandbox *linked, const char *text, const Subject *subject,
                          const TrialResult *failure);
