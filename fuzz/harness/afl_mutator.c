// The custom mutator library for AFL++.
#include "core/support/rng.h"
#include "fuzz/engine/harness.h"

#include <stdio.h>

enum { MUTANTS_PER_PARENT = 16 };

typedef struct {
    Harness harness;
    Rng rng;
    uint8_t out[MAX_PROGRAM_BYTES];
} State;

State *afl_custom_init(void *afl, unsigned seed);
unsigned afl_custom_fuzz_count(State *state, const uint8_t *data, size_t size);
size_t afl_custom_fuzz(State *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t limit);
void afl_custom_deinit(State *state);

State *afl_custom_init(void *afl G_GNUC_UNUSED, unsigned seed) {
    State *state = g_new0(State, 1);
    g_autoptr(GError) error = NULL;
    state->rng.state = seed;
    if (!harness_init(&state->harness, &error)) {
        fprintf(stderr, "wavecheck-afl-mutator: error: %s\n", error->message);
        exit(2);
    }
    return state;
}

unsigned afl_custom_fuzz_count(State *state G_GNUC_UNUSED, const uint8_t *data G_GNUC_UNUSED,
                               size_t size G_GNUC_UNUSED) {
    return MUTANTS_PER_PARENT;
}

size_t afl_custom_fuzz(State *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t limit) {
    *out = state->out;
    return harness_mutate(&state->harness, (Program){(char *)data, size},
                          (Program){(char *)other, other ? other_size : 0}, state->out, limit,
                          rng_next(&state->rng));
}

void afl_custom_deinit(State *state) {
    source_clear(&state->harness.source);
    oracle_clear(&state->harness.oracle);
    job_clear(&state->harness.job);
    g_free(state);
}
