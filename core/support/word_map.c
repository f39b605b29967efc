#include "core/support/word_map.h"

#include <glib.h>

enum { LEAST_CAPACITY = 32 };

void word_map_reserve(WordMap *map, size_t count) {
    if (2 * count <= map->capacity)
        return;
    WordMap larger = {.count = map->count, .capacity = LEAST_CAPACITY};
    while (larger.capacity < 2 * count)
        larger.capacity *= 2;
    larger.slots = g_new0(WordMapSlot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            *word_map_slot(&larger, map->slots[i].key) = map->slots[i];
    g_free(map->slots);
    *map = larger;
}

void word_map_set(WordMap *map, uint64_t key, void *value) {
    word_map_reserve(map, map->count + 1);
    WordMapSlot *slot = word_map_slot(map, key);
    map->count += !slot->value;
    *slot = (WordMapSlot){key, value};
}

void word_map_clear(WordMap *map) {
    g_free(map->slots);
    *map = (WordMap){0};
}
