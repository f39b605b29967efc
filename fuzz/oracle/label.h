// A comment at the end of a program that says how it is tested and where it came from. An engine
// keeps only a program's bytes, and must get the same run from them again.
#pragma once

#include "fuzz/mutate/mutate.h"

typedef struct {
    uint64_t seed;   // of the job's variant and of the runs
    unsigned origin; // below MOST_ORIGINS: 0 if not known, else see engine/steering.h
} Label;

enum { MOST_ORIGINS = 64 };

// Frees the text, and returns it with the label.
char *label_add(char *text, Label label);
// A program with none has its hash for a seed.
Label label_of(Program program);
