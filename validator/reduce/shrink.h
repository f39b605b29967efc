// Searches for the smallest module that a judge accepts.
#pragma once

#include <stdbool.h>

typedef struct {
    // The index of the first candidate that still fails, or `count` if none does.
    unsigned (*first_failing)(void *context, const char *const *texts, unsigned count);
    void *context;
    bool batches;              // it takes many candidates at a time, smallest first
    const bool *is_called_off; // ends the search
} ShrinkJudge;

// The smallest text found that the judge accepted, or else a copy of `text`, which must be valid.
// If `function` is not NULL, it stays.
char *shrink_module(const char *text, const char *function, const ShrinkJudge *judge);
