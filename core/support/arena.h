// Zeroed memory that is freed all at once. A zeroed arena is empty.
#pragma once

#include "core/support/vec.h"

typedef struct {
    VEC(void *) chunks;
    char *next;
    size_t left;
} Arena;

// Never NULL, even for no bytes.
void *arena_allocate(Arena *arena, size_t bytes);
void arena_clear(Arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))
