// What a job of the config comes to: its compilers, and the command of one slice.
#pragma once

#include "core/llvm/toolchain.h"
#include "fuzz/campaign/config.h"

// Leaves out, with a warning, the jobs that need a newer LLVM. Fails, naming the job, if a
// pipeline, a processor or a compiler cannot be used.
bool campaign_check_jobs(CampaignConfig *config, GError **error);

// With no `job`, the campaign's own.
Toolchain campaign_toolchain(const CampaignConfig *config, const CampaignJob *job);
// The version of the last compiler that it runs, or NULL. The caller frees it.
char *campaign_job_compiler(const CampaignConfig *config, const CampaignJob *job);

typedef struct {
    const char *campaign, *workspace; // folders
    double seconds;
    uint64_t seed;
    bool reduces_only;
} SlicePlan;

// The arguments of `wavecheck fuzz`, from the program's path on.
GStrv campaign_job_command(const CampaignConfig *config, const CampaignJob *job,
                           const SlicePlan *plan);
