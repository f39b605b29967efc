// A run's figures: stats.json, the status line and the summary.
#pragma once

#include "fuzz/oracle/board.h"
#include "fuzz/triage/triage.h"

typedef struct {
    const Board *board;
    const Triage *triage;
    const char *engine;
    double seconds;
    unsigned restarts;
    unsigned waiting; // failures left in the queue, once the run is over
    json_t *series;   // samples over time
    double sample_interval;
} Stats;

Counts stats_counts(const Board *board);
// Adds a sample to the series if one is due.
bool stats_write(Stats *stats, const char *folder, GError **error);
// The caller frees it.
char *stats_line(const Stats *stats);
