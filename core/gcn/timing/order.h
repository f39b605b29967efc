// The rules on memory order: finds the instructions that may stand for each atomic and barrier of
// the IR, and asks of them what it needs.
#pragma once

#include "core/gcn/timing/demands.h"
#include "core/gcn/timing/flow.h"

// After flow_run() has filled in `unfinished`. Adds to the flow's violations.
void order_check(const Flow *flow, const Demands *demands);
