// Lists of words that are written as one string, with spaces between them.
#pragma once

#include <stdbool.h>
#include <string.h>

// The word need not end in a NUL. No list has the empty one.
static inline bool is_listed(const char *list, const char *word, size_t length) {
    for (const char *at = list; length && (at = memmem(at, strlen(at), word, length)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}
