#include "fuzz/engine/harness.h"

#include <stdio.h>

bool harness_init(Harness *harness, GError **error) {
    unsigned slot;
    Board *board = board_from_environment(&slot, error);
    if (!board || !job_from_environment(&harness->job, error) ||
        (!board->folder[0] && !job_check(&harness->job, error)))
        return false;
    if (!board->folder[0])
        board->counts_blocks = board->is_guided = !job_obstacle_to_coverage(&harness->job);
    oracle_init(&harness->oracle, &harness->job, board, slot);
    source_init(&harness->source, &harness->oracle, true);
    return true;
}

bool harness_test(Harness *harness, const uint8_t *data, size_t size) {
    Oracle *oracle = &harness->oracle;
    oracle_test(oracle, (Program){size ? (const char *)data : "", size});
    if (!oracle->failure || oracle->board->folder[0])
        return false;
    g_auto(Variant) variant = job_variant(&harness->job, oracle->slot->current.seed);
    fprintf(stderr, "wavecheck: the compiler fails on this input: %s\n", oracle->failure);
    if (variant.passes)
        fprintf(stderr, "  --passes '%s'\n", variant.passes);
    if (variant.llc_args)
        fprintf(stderr, "  --llc-args '%s'\n", variant.llc_args);
    return true;
}

size_t harness_mutate(Harness *harness, Program parent, Program donor, uint8_t *out, size_t limit,
                      uint64_t seed) {
    g_autofree char *text =
        source_next(&harness->source, parent, donor, MIN(limit, MAX_PROGRAM_BYTES), seed);
    size_t size = text ? strlen(text) : 0;
    if (size)
        memcpy(out, text, size); // NOLINT(bugprone-not-null-terminated-result): the size goes along
    return size;
}

// Once every counter has been used, a higher count in it is new to an engine.
bool harness_discovery(const Harness *harness, unsigned *counter, uint8_t *count) {
    static const uint8_t buckets[] = {1, 2, 3, 4, 8, 16, 32, 128};
    unsigned number = harness->oracle.discovery;
    *counter = FEATURE_SPACE + number % DISCOVERY_SPACE;
    *count = buckets[number / DISCOVERY_SPACE % G_N_ELEMENTS(buckets)];
    return number;
}
