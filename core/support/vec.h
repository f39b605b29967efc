// A typed growable array, for hot paths where GArray's untyped calls cost too much.
// A zeroed one is empty.
#pragma once

#include <glib.h>
#include <stdint.h>

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

// The pushed value must not push onto the same vector.
#define VEC_PUSH(vec, ...)                                                                         \
    do {                                                                                           \
        __typeof__(*(vec).at) pushed_ = __VA_ARGS__;                                               \
        if ((vec).count == (vec).capacity) {                                                       \
            (vec).capacity = (vec).capacity ? 2 * (vec).capacity : 8;                              \
            (vec).at = g_realloc_n((vec).at, (vec).capacity, sizeof *(vec).at);                    \
        }                                                                                          \
        (vec).at[(vec).count++] = pushed_;                                                         \
    } while (0)

#define VEC_POP(vec) ((vec).at[--(vec).count])
#define VEC_LAST(vec) ((vec).at[(vec).count - 1])
#define VEC_FREE(vec) (g_free((vec).at), (vec).at = NULL, (vec).count = (vec).capacity = 0)

// `item` points at each element in turn. The body must not push onto the vector.
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec).at) *item = (vec).at; item && item < (vec).at + (vec).count; item++)

typedef VEC(uint32_t) IndexVec;

static inline void index_add_once(IndexVec *list, uint32_t item) {
    VEC_EACH (known, *list)
        if (*known == item)
            return;
    VEC_PUSH(*list, item);
}

// The entry of a table that grows as it is used, and starts as zeros.
static inline uint32_t *index_entry(IndexVec *table, uint32_t index) {
    while (table->count <= index)
        VEC_PUSH(*table, 0);
    return &table->at[index];
}
