// How many new blocks of LLVM each choice has given lately, for the time that it took. Workers
// share these without a lock, since a lost update only blurs an estimate.
#pragma once

#include "core/support/rng.h"

typedef struct {
    float blocks, seconds;
} Yield;

void yield_add(Yield *yield, unsigned blocks, double seconds);
// An index below `count`. Each choice keeps a part of its even share, so that none starves.
unsigned yield_choose(const Yield *const *choices, unsigned count, Rng *rng);
