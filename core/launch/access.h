// What the general way to load and store shares with the quick way for plain bytes.
#pragma once

#include "core/launch/state.h"

#include <string.h>

static const uint64_t each_byte = UINT64_MAX / 0xff;

static const uint8_t plane_flags[PLANE_COUNT] = {
    [PLANE_POISON] = BYTE_POISON, [PLANE_UNDEF] = BYTE_UNDEF, [PLANE_FROM_UNDEF] = BYTE_FROM_UNDEF};

enum { STORED, LOADED, IS_FINE }; // see check_classes()

static inline uint64_t low_bytes(unsigned count) {
    return UINT64_MAX >> (64 - 8 * count);
}

static inline uint64_t get_bytes(const uint8_t *at, unsigned count) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return GUINT64_FROM_LE(word) & low_bytes(count);
}

static inline void put_bytes(uint8_t *at, unsigned count, uint64_t value) {
    uint64_t word = GUINT64_TO_LE(blend(low_bytes(count), value, get_bytes(at, 8)));
    memcpy(at, &word, sizeof word);
}

static inline bool is_watched(const Wave *wave, const WaveAccess *access) {
    return wave->runner->options.finds_races && access->region != REGION_CONSTANT;
}

// Each does what it can of a primitive, and returns the lanes that are left.
LaneMask load_plain(Wave *wave, const WaveInst *inst, LaneMask when);
LaneMask store_plain(Wave *wave, const WaveInst *inst, LaneMask when);
