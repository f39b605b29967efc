// Scalar loads after an acquire. No code sequence invalidates their cache, so AMDGPUUsage allows
// them only for memory that does not change while the kernel runs.
#pragma once

#include "core/gcn/timing/demands.h"
#include "core/gcn/timing/violation.h"

// Nothing says which load of the IR a scalar one stands for, so it reports only a doubt.
void scalar_check(const Issues *issues, const Demands *demands, Violations *violations);
