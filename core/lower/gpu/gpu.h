// amdgcn: the launch, intrinsics in one lane and across lanes, barriers, and exec masks.
#pragma once

#include "core/lower/calls/calls.h"

extern const Rule launch_rules[], amdgcn_rules[], lane_rules[], barrier_rules[], steering_rules[];

// launch.c

// A group that is smaller than a wave fills only its first lanes.
void exclude_missing_lanes(Lowering *l);
void compare_launches(Pair *pair);
// Whether the function plainly keeps an "amdgpu-" attribute.
bool amdgpu_attribute_holds(Lowering *l, const char *key);
