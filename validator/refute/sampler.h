// Seeded answers for a world: boundary values, the programs' own constants, and random ones.
#pragma once

#include "core/wave/world.h"

typedef struct {
    const WaveInterface *interface;
    VEC(uint64_t) constants;
    unsigned wave_size;
    bool has_poison; // inputs and memory may be poison
    bool loads_pointers;
    bool is_tame;  // only what real callers pass
    World *layout; // answers about objects, without recording them
    // Set for each world.
    uint64_t seed;
    unsigned round;
    bool separate_lanes;
    unsigned first_lane; // with separate lanes: the test that lane 0 runs
} Sampler;

// `target` may be NULL.
Sampler sampler_for(const WaveProgram *source, const WaveProgram *target);
void sampler_clear(Sampler *sampler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampler, sampler_clear)

// The sampler must outlive the world.
World *sampler_world(Sampler *sampler, bool records);

// How far values stray from what real callers pass.
typedef enum { MOOD_TINY, MOOD_TAME, MOOD_MIXED, MOOD_WILD } Mood;

Bits sample_value(const Sampler *sampler, WaveType type, Mood mood, uint64_t hash);
