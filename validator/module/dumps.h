// What opt prints with -print-before, -print-after or -print-changed: modules under headings.
#pragma once

#include "validator/module/input.h"

typedef enum { DUMP_AT_START, DUMP_BEFORE, DUMP_AFTER } DumpMoment;

typedef struct {
    DumpMoment moment;
    char *pass;     // "" at the start
    char *function; // that the pass ran on, or NULL
    Input *module;
} Dump;

unsigned dumps_count(const char *text);
// Older LLVMs print a heading without the semicolon of a comment.
void dumps_comment_out_headings(GString *text);

// The Dumps of an INPUT_DUMPS that hold a function.
GPtrArray *dumps_split(const Input *input, GError **error);
