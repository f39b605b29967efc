// The RUN lines of a lit test, as far as they say what opt and llc do with it. None is executed.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Owns its members, of which all but `text` may be NULL.
typedef struct {
    unsigned line;
    char *text;
    char *obstacle; // why it cannot be followed; the rest then means nothing
    char *passes, *opt_args, *llc_args;
    char *triple, *layout, *cpu, *features; // that its flags give
    bool runs_part_of_llc;
} RunLine;

// Of RunLine.
GPtrArray *run_lines_of(const char *text);
