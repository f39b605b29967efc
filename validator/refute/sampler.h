// Seeded answers for a world: inputs, objects, memory and what calls do.
#pragma once

#include "core/wave/world.h"
#include "validator/refute/values.h"

typedef struct {
    const WaveInterface *interface;
    Constants constants;
    unsigned wave_size;
    bool has_poison; // inputs and memory may be poison
    bool loads_pointers, loads_constants;
    IndexVec trips; // if there are any, many integers are one of these
    bool is_tame;   // only what real callers pass
    bool separate_lanes;
    uint64_t seed;
    // Set by sampler_begin_round().
    unsigned round;
    uint64_t salt;
    World *world;
    unsigned group_size[3], first_work_item; // of the wave
    LaneMask launched;                       // its lanes that the group has
    unsigned first_lane; // the lane of `world` that a recording world's lane 0 stands for
} Sampler;

// `target` may be NULL.
Sampler sampler_for(const WaveProgram *source, const WaveProgram *target);
void sampler_clear(Sampler *sampler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampler, sampler_clear)

// Returns the most trips that it aims at.
uint64_t sampler_aim_at_long_trips(Sampler *sampler);
// Replaces the sampler's world with one of new answers, which records none.
void sampler_begin_round(Sampler *sampler, unsigned round);
// A world that gives the round's answers from that lane up, and records them. The caller frees it
// before the next round.
World *sampler_recording(Sampler *sampler, unsigned first_lane);
