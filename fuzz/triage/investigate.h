// What triage does with one failure, in a child: reduces it, and files it under its bug.
#pragma once

#include "fuzz/triage/triage.h"

typedef struct {
    const Triage *triage;
    const char *entry; // of the queue
    const Finding *failure;
} Case;

// How the child exits. It leaves the entry in the queue.
typedef enum {
    OUTCOME_FILED,  // it replies with JSON, which describes the finding
    OUTCOME_FAILED, // it replies with an error
    OUTCOME_UNREPRODUCED = 10,
    OUTCOME_UNREDUCED, // it does fail, but could not be reduced
    OUTCOME_INTERNAL,  // wavecheck's checker failed on it
} Outcome;

// A ProcessFunction of a Case.
int investigate(void *context, GString *reply);
