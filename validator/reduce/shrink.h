// Searches for the smallest module that a judge accepts.
#pragma once

#include <stdbool.h>

// Whether the candidate still fails.
typedef bool ShrinkJudge(void *context, const char *text);

// The smallest text found that the judge accepted, or else a copy of `text`, which must be valid.
// If `function` is not NULL, it stays.
char *shrink_module(const char *text, const char *function, ShrinkJudge *judge, void *context);
