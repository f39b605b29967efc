// Bit vectors of 1 to 128 bits, held zero-extended, and masks of lanes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 Bits;
typedef __int128 SignedBits;
typedef uint64_t LaneMask;

enum { MAX_WIDTH = 128, MAX_LANES = 64 };

static inline Bits bits_ones(unsigned width) {
    return width >= MAX_WIDTH ? ~(Bits)0 : ((Bits)1 << width) - 1;
}

static inline Bits bits_sign(unsigned width) {
    return (Bits)1 << (width - 1);
}

static inline SignedBits bits_signed(Bits bits, unsigned width) {
    return (SignedBits)((bits ^ bits_sign(width)) - bits_sign(width));
}

static inline unsigned bits_popcount(Bits bits) {
    return __builtin_popcountll((uint64_t)bits) + __builtin_popcountll((uint64_t)(bits >> 64));
}

// The position of the highest set bit, plus one.
static inline unsigned bits_length(Bits bits) {
    if (bits >> 64)
        return 128 - __builtin_clzll((uint64_t)(bits >> 64));
    return bits ? 64 - __builtin_clzll((uint64_t)bits) : 0;
}

// 128 for zero.
static inline unsigned bits_trailing_zeros(Bits bits) {
    return bits_popcount(~bits & (bits - 1));
}

static inline LaneMask lane_bit(unsigned lane) {
    return (LaneMask)1 << lane;
}

#define EACH_LANE(lane, mask)                                                                      \
    for (LaneMask rest_##lane = (mask), lane;                                                      \
         rest_##lane && (lane = __builtin_ctzll(rest_##lane), true);                               \
         rest_##lane &= rest_##lane - 1)
