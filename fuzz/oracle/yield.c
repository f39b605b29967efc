#include "fuzz/oracle/yield.h"

#include <glib.h>

enum { EVEN_PERCENT = 25, MOST_BLOCKS = 100 };
static const float memory = 0.995F; // for each program
// What a choice counts as before it is tried.
static const double hoped_blocks = 1, hoped_seconds = 0.01;

// The first programs reach much that any would.
void yield_add(Yield *yield, unsigned blocks, double seconds) {
    yield->blocks = yield->blocks * memory + (float)MIN(blocks, MOST_BLOCKS);
    yield->seconds = yield->seconds * memory + (float)seconds;
}

static double weight_of(const Yield *yield) {
    double rate = (yield->blocks + hoped_blocks) / (yield->seconds + hoped_seconds);
    return rate * rate;
}

unsigned yield_choose(const Yield *const *choices, unsigned count, Rng *rng) {
    if (rng_percent(rng, EVEN_PERCENT))
        return rng_below(rng, count);
    double total = 0;
    for (unsigned i = 0; i < count; i++)
        total += weight_of(choices[i]);
    double rest = total * (double)rng_next(rng) / (double)UINT64_MAX;
    for (unsigned i = 0; i + 1 < count; i++)
        if ((rest -= weight_of(choices[i])) < 0)
            return i;
    return count - 1;
}
