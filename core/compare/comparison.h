// Sums up how the code of many files differs between two builds.
#pragma once

#include <jansson.h>
#include <stdio.h>

typedef struct Comparison Comparison;

Comparison *comparison_new(void);
void comparison_free(Comparison *comparison);

// `before` and `after` are from assembly_census().
void comparison_add(Comparison *comparison, const char *file, json_t *before, json_t *after);
void comparison_add_failure(Comparison *comparison, const char *file, const char *message);

// As docs/passes.md describes it, with the `top` functions that moved most.
json_t *comparison_to_json(Comparison *comparison, unsigned top);
void comparison_print(const json_t *report, FILE *stream);
