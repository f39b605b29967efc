// Turns suspects into findings, one for a bug. Reduction is dear, so a suspect that has all the
// traits of an earlier finding waits behind those that do not, and gets only a share of the time.
#pragma once

#include "fuzz/job.h"
#include "fuzz/oracle/board.h"
#include "fuzz/triage/signature.h"

typedef struct {
    char *id, *signature, *known;
    FindingKind kind;
    GPtrArray *steps;     // passes or instruction selectors; a job must run one to fail in this way
    char *needs;          // traits that a program must have to fail in this way
    unsigned differences; // a mask of the DifferenceKinds that its suspects showed
    unsigned instructions;
    unsigned hits;   // in this run
    double found_at; // seconds into this run, if it has hits
    bool is_new;     // to the folder
} Filed;

typedef struct {
    const Job *job;
    const GPtrArray *known_bugs;
    char *folder;       // of the run
    GPtrArray *filed;   // of Filed
    GPtrArray *waiting; // suspects
    Process *child;
    DifferenceKind difference;      // of the child's suspect
    double seconds, wasted_seconds; // the latter on suspects that were nothing new
    unsigned reduced, unreproduced, internal_errors;
} Triage;

// Takes note of the findings that the folder already holds.
void triage_init(Triage *triage, const Job *job, const GPtrArray *known_bugs, const char *folder);
void triage_clear(Triage *triage);

void triage_add(Triage *triage, const Suspect *suspect);
// Starts `child` on the most promising suspect, if one deserves the time. When `finishing`, only
// one that cannot be a duplicate does.
bool triage_start(Triage *triage, double elapsed, bool finishing, GError **error);
// After `child` has ended. `*first_hit` is the finding if this run had not met it yet, else NULL.
bool triage_finish(Triage *triage, double elapsed, const Filed **first_hit, GError **error);
