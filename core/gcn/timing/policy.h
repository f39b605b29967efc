// The cache policy of volatile and nontemporal accesses.
#pragma once

#include "core/gcn/timing/demands.h"
#include "core/gcn/timing/violation.h"

// Compares how many bytes the IR and the code access with each policy, since llc splits and merges
// such accesses.
void policy_check(const Issues *issues, const Demands *demands, Violations *violations);
