// What the prover would overlook, since it compares only what instructions compute.
#pragma once

#include "core/gcn/read/mir.h"

// Why no proof of `after` against `before` may count, or NULL.
const char *mir_proof_obstacle(const MirFunction *before, const MirFunction *after);
