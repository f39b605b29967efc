// What the prover would overlook, since it compares only what instructions compute.
#pragma once

#include "core/gcn/mir/header.h"

// Why no proof of `after` against `source` may count, or NULL.
const char *mir_proof_obstacle(MirHeader source, const MirFunction *after);
