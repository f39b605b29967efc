// Seeded random numbers and hashing (SplitMix64): the same on every machine and release.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Rng;

static inline uint64_t hash_word(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t word) {
    return hash_word(hash * 0x9e3779b97f4a7c15 + word + 0x632be59bd9b4e019);
}

static inline uint64_t rng_next(Rng *rng) {
    return hash_word(rng->state += 0x9e3779b97f4a7c15);
}

// In [0, bound), or 0 for a bound of 0.
static inline uint32_t rng_below(Rng *rng, uint32_t bound) {
    return (uint32_t)(((rng_next(rng) >> 32) * bound) >> 32);
}

static inline bool rng_percent(Rng *rng, unsigned percent) {
    return rng_below(rng, 100) < percent;
}

#define RNG_PICK(rng, array) ((array)[rng_below(rng, sizeof(array) / sizeof *(array))])
