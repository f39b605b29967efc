#include "core/support/arena.h"

#include <string.h>

enum { CHUNK_BYTES = 32 * 1024, ALIGNMENT = 16 };

void *arena_allocate(Arena *arena, size_t bytes) {
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (bytes > arena->left || !arena->next) {
        arena->left = MAX(bytes, CHUNK_BYTES);
        arena->next = g_malloc(arena->left);
        VEC_PUSH(arena->chunks, arena->next);
    }
    void *memory = memset(arena->next, 0, bytes);
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

void arena_clear(Arena *arena) {
    VEC_EACH (chunk, arena->chunks)
        g_free(*chunk);
    VEC_FREE(arena->chunks);
    *arena = (Arena){0};
}
