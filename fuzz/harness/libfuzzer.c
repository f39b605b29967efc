// The libFuzzer harness, with its custom mutator and crossover.
#include "fuzz/engine/harness.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t limit, unsigned seed);

static Harness harness;

// libFuzzer reads and clears this section along with its own counters.
__attribute__((
    used, retain,
    section("__libfuzzer_extra_counters"))) static volatile uint8_t counters[COUNTER_SPACE];

int LLVMFuzzerInitialize(int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED) {
    g_autoptr(GError) error = NULL;
    if (!harness_init(&harness, &error)) {
        fprintf(stderr, "wavecheck-libfuzzer: error: %s\n", error->message);
        exit(2);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (harness_test(&harness, data, size))
        abort();
    VEC_EACH (feature, harness.oracle.features)
        counters[*feature] = 1;
    unsigned counter;
    uint8_t count;
    if (harness_discovery(&harness, &counter, &count))
        counters[counter] = count;
    return harness.oracle.fault ? -1 : 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
    return harness_mutate(&harness, (Program){(char *)data, size}, (Program){0}, data, limit, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t limit, unsigned seed) {
    return harness_mutate(&harness, (Program){(const char *)data, size},
                          (Program){(const char *)other, other_size}, out, limit, seed);
}
