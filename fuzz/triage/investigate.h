// What triage does with one suspect, in a child: reduces it, and saves it if it is a new bug.
#pragma once

#include "fuzz/triage/traits.h"
#include "fuzz/triage/triage.h"

// A suspect in the queue. Owns its members.
typedef struct {
    Fault fault;
    DifferenceKind difference;
    bool by_solver;
    uint64_t seed;
    char *text;
    Traits traits;
    char *steps;   // the pipeline, and the instruction selector
    uint64_t rank; // lower goes first
} Waiting;

typedef struct {
    const Triage *triage;
    const Waiting *waiting;
} Case;

// How the child exits. It replies with a finding's id, after which a duplicate may have a line with
// the step that failed; for FAILED, with an error.
enum { SAVED, FAILED, DUPLICATE = 10, UNREPRODUCED, INTERNAL };

// A ProcessFunction of a Case.
int investigate(void *context, GString *reply);
