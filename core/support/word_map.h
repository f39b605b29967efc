// A map from pointers or hashes to pointers, for hot paths where GHashTable's indirect calls and
// its growth from eight slots cost too much. A zeroed one is empty.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value; // NULL in a free slot
} WordMapSlot;

typedef struct {
    WordMapSlot *slots;
    size_t count, capacity; // the capacity is a power of two, and at least twice the count
} WordMap;

// The slot that holds the key, or the free one that would.
static inline WordMapSlot *word_map_slot(const WordMap *map, uint64_t key) {
    size_t at = (key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
    for (;; at++) {
        WordMapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (slot->key == key || !slot->value)
            return slot;
    }
}

// NULL if the key is not there.
static inline void *word_map_get(const WordMap *map, uint64_t key) {
    return map->count ? word_map_slot(map, key)->value : NULL;
}

// The value must not be NULL.
void word_map_set(WordMap *map, uint64_t key, void *value);
// Makes room for that many keys in all.
void word_map_reserve(WordMap *map, size_t count);
void word_map_clear(WordMap *map);

static inline void *pointer_map_get(const WordMap *map, const void *key) {
    return word_map_get(map, (uintptr_t)key);
}

static inline void pointer_map_set(WordMap *map, const void *key, void *value) {
    word_map_set(map, (uintptr_t)key, value);
}
