// What gets a worker's time: which profile or the mutators, and which pipeline and processor. Under
// a guided engine, that is what has lately reached new blocks of LLVM.
#pragma once

#include "fuzz/oracle/oracle.h"

// The origin of a generated program is FIRST_PROFILE plus its profile's place in the list.
enum { ORIGIN_MUTANT = 1, FIRST_PROFILE };

// A seed for job_variant().
uint64_t steer_variant(const Oracle *oracle, Rng *rng);
// One that is no blend.
const Profile *steer_profile(const Oracle *oracle, Rng *rng);
unsigned origin_of_profile(const Profile *profile);
// Whether to mutate, as an engine without coverage would with that chance.
bool steer_to_mutant(const Oracle *oracle, unsigned percent, Rng *rng);
