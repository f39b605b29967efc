// Runs one program over a wave and tells what each lane did.
#pragma once

#include "validator/witness.h"

// Seeded inputs for the whole wave, on which most programs are defined.
Witness run_sample_witness(const WaveProgram *program, uint64_t seed, LaneMask lanes);

// With `traces`, each block and value comes first. Returns whether every lane returned.
bool run_and_describe(const WaveProgram *program, const Witness *witness, bool traces,
                      GString *text);
