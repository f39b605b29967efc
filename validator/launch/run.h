// Runs one program on a whole launch, tells how it went, and writes its buffers out.
#pragma once

#include "core/wave/program.h"

#include <jansson.h>

typedef struct {
    const json_t *witness; // has the grid; if it has no "args", they are drawn from the seed
    uint64_t seed;
    const char *save;   // where to write the witness that was used, or NULL
    const char *folder; // where to write the buffers, or NULL
} LaunchRequest;

// Takes over the program, which was lowered for a launch. Sets *has_returned.
bool run_launch(WaveProgram *program, LaunchRequest request, GString *text, bool *has_returned,
                GError **error);
