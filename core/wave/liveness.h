// Which variables a block may read before anything assigns them again.
#pragma once

#include "core/wave/program.h"

typedef struct Liveness Liveness;

Liveness *liveness_new(const WaveProgram *program);
void liveness_free(Liveness *liveness);

bool liveness_at_entry(const Liveness *liveness, uint32_t block, Reg variable);
