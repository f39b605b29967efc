// What the libFuzzer and AFL++ harnesses and AFL++'s mutator library share.
#pragma once

#include "fuzz/engine/source.h"

typedef struct {
    Job job;
    Oracle oracle;
    Source source;
} Harness;

// Takes the job, and a supervisor's board if there is one, from the environment.
bool harness_init(Harness *harness, GError **error);

// Tests one input. Tells whether the engine should be told of a failure, by an abort: a supervisor
// learns of it from the board instead. The failure has then been printed.
bool harness_test(Harness *harness, const uint8_t *data, size_t size);

// Writes a program to `out`, which may be `parent`'s buffer, and returns its size, or 0.
size_t harness_mutate(Harness *harness, Program parent, Program donor, uint8_t *out, size_t limit,
                      uint64_t seed);

enum { COUNTER_SPACE = FEATURE_SPACE + DISCOVERY_SPACE };

// Whether the last program reached new blocks of LLVM. It then has a counter and count of its own.
bool harness_discovery(const Harness *harness, unsigned *counter, uint8_t *count);
