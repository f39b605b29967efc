// A wave program as text, for people who work on the lowering or doubt a verdict.
#pragma once

#include "core/wave/program.h"

// Appends the caveats, then the blocks in the order of execution.
void wave_print(const WaveProgram *program, GString *text);
