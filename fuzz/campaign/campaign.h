// Runs one night of a campaign, or the rest of one that was interrupted.
#pragma once

#include "fuzz/campaign/config.h"
#include "fuzz/campaign/ledger.h"

enum { MOST_SHARDS = 4095 };

// Logs to standard output. On SIGINT or SIGTERM it stops early and sets *interrupted_by.
bool campaign_run(const CampaignConfig *config, unsigned shard, Ledger *ledger, int *interrupted_by,
                  GError **error);
