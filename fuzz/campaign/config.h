// A campaign's config file; docs/campaigns.md has the keys.
#pragma once

#include "core/support/vec.h"

#include <stdbool.h>

// Any text but the name may be NULL. Paths are absolute, or bare names of programs.
typedef struct {
    char *name;
    char *passes, *llc_args, *cpu, *engine, *profile, *corpus, *opt, *llc;
    char *flags; // further ones for `wavecheck fuzz`
    double share;
    double least_llvm; // the job is left out under an older compiler
} CampaignJob;

typedef struct {
    double time, slice; // seconds
    double slices;      // that end the night early; 0: no limit
    double cores;       // 0: all
    double memory;      // bytes, of one worker
    double seed;
    char *known;
    char *opt, *llc; // of the jobs that name none
    VEC(CampaignJob) jobs;
} CampaignConfig;

// Paths in the text are relative to the folder of `path`.
bool config_parse(const char *text, const char *path, CampaignConfig *config, GError **error);
// "default" is the campaign that wavecheck ships, unless there is a file of that name.
bool config_read(const char *path, CampaignConfig *config, GError **error);
void config_clear(CampaignConfig *config);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CampaignConfig, config_clear)

void config_remove_job(CampaignConfig *config, unsigned index);

// "90", "90s", "15m" or "1.5h" in seconds; negative if it is none of these.
double duration_parse(const char *text);
