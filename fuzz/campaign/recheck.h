// Replays a campaign's earlier findings, to tell which still fail and which are known.
#pragma once

#include "fuzz/campaign/config.h"
#include "fuzz/campaign/ledger.h"

// Each runs with the compilers of the jobs that have met it. One that is undecided, or cannot be
// replayed by the deadline, keeps its state, and its entry gets a "note".
bool recheck_findings(const CampaignConfig *config, Ledger *ledger, double deadline,
                      GError **error);
