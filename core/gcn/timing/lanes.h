// Which lanes are on along one path. Each scalar register holds a sample, in which a bit stands for
// a lane with random inputs, so masks that cannot share a lane have samples that share no bit.
#pragma once

#include "core/gcn/timing/issue.h"

typedef struct {
    uint64_t dwords[2];
} LaneSample;

typedef struct {
    uint64_t registers[LOCATION_FLAT_SCRATCH];
    uint64_t random;
} Lanes;

Lanes lanes_at_entry(void);
void lanes_step(Lanes *lanes, const Issues *issues, uint32_t index);
LaneSample lanes_active(const Lanes *lanes, const Issues *issues);
// Whether each has lanes, and none of the other's.
bool lanes_are_apart(LaneSample a, LaneSample b);
