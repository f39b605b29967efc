// Checks that a wave program is well formed, which both engines take for granted.
#pragma once

#include "core/wave/program.h"

// The first fault of a finished program and its place, which the caller frees; or NULL.
char *wave_verify(const WaveProgram *program);

// Whether a primitive that gives `width` bits can have those operands.
bool wave_widths_fit(const WaveProgram *program, const WaveInst *inst, unsigned width);
