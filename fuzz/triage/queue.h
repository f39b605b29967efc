// Failures that wait to be reduced: DIR/queue/JOB/ID.json, each a packed finding. Every step can be
// repeated, so a kill at any point loses none.
#pragma once

#include "fuzz/finding/finding.h"

#include <stdint.h>

// The job of a run outside a campaign.
#define LONE_JOB "fuzz"

// How a failure was seen.
typedef struct {
    uint64_t seed;
    double time;     // Unix
    bool by_solver;  // it may not show without
    bool is_certain; // the compiler's output or its own words show it, not just a worker's death
    bool in_checker; // wavecheck's checker took the worker down, not the compiler
    bool by_opt, by_llc; // external ones
} Sighting;

Sighting sighting_of(const Finding *failure);
double unix_time(void);

// Notes the sighting in the failure, which must have a job. Returns the entry's path, which the
// caller frees. `*is_new` is false if the same failure was waiting already.
char *queue_add(const char *root, Finding *failure, const Sighting *sighting, bool *is_new,
                GError **error);
// The paths of a job's entries, or with NULL of all.
GPtrArray *queue_list(const char *root, const char *job);
// "JOB/ID.json", a part of its path.
const char *queue_name(const char *entry);
// The name under which an entry is shown among the findings. The caller frees it.
char *queue_id(const char *entry);
// Adds those of a job, or with NULL of all, to a set that frees them.
void queue_collect_ids(const char *root, const char *job, GHashTable *ids);

// A descriptor for queue_release(), or -1 if another run has the entry, or it is gone.
int queue_claim(const char *entry);
void queue_release(int claim);
// Where a reduction keeps its smallest program so far. The caller frees it.
char *queue_progress_path(const char *entry);

// These end an entry's wait. The first is for one that is in a finding now.
void queue_remove(const char *root, const char *entry);
// It stays among the findings as it is.
bool queue_keep_unreduced(const char *root, const char *entry, GError **error);
// It moves to DIR/unreproduced.
bool queue_keep_unreproduced(const char *root, const char *entry, GError **error);

// Shows every waiting failure among the findings, unreduced, until its turn comes.
bool queue_publish(const char *root, GError **error);
// How many certain failures, seen since that time, did not come back.
unsigned queue_count_unreproduced(const char *root, double since);
