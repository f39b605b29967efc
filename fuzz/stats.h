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
    json_t *passes;   // of LLVM, with the blocks reached in each, once the run is over
    double sample_interval;
} Stats;

Counts stats_counts(const Board *board);
// In a slice's folder: the places of the blocks that it reached, as 32-bit numbers.
#define BLOCKS_FILE "llvm-blocks"

// Why blocks of LLVM are not counted, or NULL.
const char *stats_obstacle_to_coverage(const Stats *stats);
// Finds the passes that ran. Writes BLOCKS_FILE, unless `folder` is NULL.
bool stats_add_coverage(Stats *stats, const char *folder, GError **error);
// Adds a sample to the series if one is due.
bool stats_write(Stats *stats, const char *folder, GError **error);
// The caller frees it.
char *stats_line(const Stats *stats);
