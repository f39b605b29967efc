// A campaign's folder and campaign.json, its record of nights and findings; docs/formats.md has the
// format. The findings on disk are the truth: one that the record lacks is entered as new.
#pragma once

#include "fuzz/finding/finding.h"

typedef enum {
    STATUS_NEW,
    STATUS_BACK_AGAIN,
    STATUS_STILL_FAILING,
    STATUS_FIXED,
    STATUS_COUNT
} FindingStatus;

typedef struct {
    char *folder; // absolute
    json_t *root;
    json_t *nights, *findings; // parts of the root
    int lock;                  // or -1
    bool record_is_lost;       // so it knows its findings, but not which of them fail
    GPtrArray *warnings;       // on what could not be read
    GHashTable *unreported;    // ids that slices saved before a kill, and no night has shown
} Ledger;

// For reading. The output of `wavecheck fuzz` is taken as one night of the job "fuzz".
Ledger *ledger_read(const char *folder, GError **error);
// For writing. Makes the folder, and refuses one that is in use or that holds something else.
// What is damaged is set aside.
Ledger *ledger_open(const char *folder, GError **error);
// Writes campaign.json, and the last night's totals as stats.json.
bool ledger_save(const Ledger *ledger, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

// Makes the record agree with the findings on disk. Appends the ids that it lacked to `entered`.
void ledger_reconcile(Ledger *ledger, GPtrArray *entered);

// The caller frees these.
char *ledger_path(const Ledger *ledger, const char *name);
char *ledger_finding_path(const Ledger *ledger, const char *id);

// The last night, or NULL.
json_t *ledger_night(const Ledger *ledger);
// What fails now becomes what failed before.
json_t *ledger_begin_night(Ledger *ledger);
// A job's counts in a night, made if need be.
json_t *night_job(json_t *night, const char *name);
// Adds the counts of a stats.json or of a job. "features" is the larger of the two.
void counts_add(json_t *sum, const json_t *counts);
// The counts of all its jobs, with the sum of their features.
json_t *night_totals(const json_t *night);

// Keeps a line for the report.
void night_warn(json_t *night, const char *warning);

// Marks it as failing, and enters it if it is new. `job` may be NULL.
json_t *ledger_enter(Ledger *ledger, const char *id, const char *job);
void entry_describe(json_t *entry, const Finding *finding);
void entry_add_job(json_t *entry, const char *job);
// Whether that job has run into it.
bool entry_met_by(const json_t *entry, const char *job);
FindingStatus entry_status(const json_t *entry);
const char *status_name(FindingStatus status);
// How many findings have each status; returns how many of them fail and are not known.
unsigned ledger_count(const Ledger *ledger, unsigned counts[STATUS_COUNT]);
// The features and the new findings of the last night so far.
json_t *ledger_timeline_point(const Ledger *ledger, double seconds);
// "2 new, 0 back again, 5 still failing, 1 fixed". The caller frees it.
char *ledger_summary(const Ledger *ledger);
