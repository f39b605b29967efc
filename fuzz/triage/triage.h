// Works a job's queue of failures off, in children, until each is in a finding or is listed as one
// that did not come back.
#pragma once

#include "fuzz/job.h"
#include "fuzz/triage/known.h"
#include "fuzz/triage/store.h"

// A finding that this run has met.
typedef struct {
    char *id, *signature;
    char *known, *resembles; // names in the list of known bugs, or NULL
    FindingKind kind;
    unsigned instructions;
    unsigned hits;
    double found_at; // seconds into this run
    bool is_new;     // to the folder
    bool is_regression;
} Filed;

// Of failures.
typedef struct {
    unsigned filed, unreproduced;
    unsigned unreduced;       // that stay as they were found
    unsigned late;            // that first looked like the checker's
    unsigned internal_errors; // of the checker
    double seconds;
} TriageCounts;

typedef struct {
    char *entry; // of the queue; NULL if the desk is free
    int claim;
    bool in_checker;
} Desk;

typedef struct {
    const Job *job;
    KnownBugs *known_bugs;
    const char *folder;      // of the run
    const char *root, *name; // where findings and the queue are, and the job's name there
    Store *store;
    GPtrArray *filed;    // of Filed
    GHashTable *foreign; // entries that this job cannot try
    unsigned desk_count;
    Desk *desks;
    Process **children; // by desk; the caller's, who waits for them
    TriageCounts counts;
} Triage;

// The caller has set the members above `store`, `desk_count` and `children`.
void triage_init(Triage *triage);
// Reductions that are under way stay in the queue.
void triage_clear(Triage *triage);

// Starts a child at a free desk, if a failure waits.
bool triage_start(Triage *triage, unsigned desk, GError **error);
// After a child has ended. `*first_hit` is the finding if this run had not met it yet, else NULL.
bool triage_finish(Triage *triage, unsigned desk, double elapsed, const Filed **first_hit,
                   GError **error);

// NULL if this run has not met it.
const Filed *triage_find(const Triage *triage, const char *id);
// How many failures of the job's compilers are in the queue.
unsigned triage_waiting(const Triage *triage);
