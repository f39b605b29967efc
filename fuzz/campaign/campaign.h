// Runs one night of a campaign, or the rest of one that was interrupted.
#pragma once

#include "core/llvm/toolchain.h"
#include "fuzz/campaign/config.h"
#include "fuzz/campaign/ledger.h"

enum { MOST_SHARDS = 4095 };

// Fails, naming the job, if a pipeline, a processor or a compiler cannot be used.
bool campaign_check(const CampaignConfig *config, GError **error);

// Logs to standard output. On SIGINT or SIGTERM it stops early and sets *interrupted_by.
bool campaign_run(const CampaignConfig *config, unsigned shard, Ledger *ledger, int *interrupted_by,
                  GError **error);

// The compilers and the processor that a job uses.
Toolchain campaign_toolchain(const CampaignConfig *config, const CampaignJob *job);
