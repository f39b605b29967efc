// Each choice is among a few that were drawn as usual, so the job's own proportions still count.
#include "fuzz/engine/steering.h"

enum { CANDIDATES = 4 };

static unsigned candidate_count(const Board *board) {
    return board->is_guided && board->blocks.count ? CANDIDATES : 1;
}

uint64_t steer_variant(const Oracle *oracle, Rng *rng) {
    if (candidate_count(oracle->board) == 1)
        return rng_next(rng);
    uint64_t seeds[CANDIDATES];
    const Yield *yields[CANDIDATES];
    for (unsigned i = 0; i < CANDIDATES; i++) {
        g_auto(Variant) variant = job_variant(oracle->job, seeds[i] = rng_next(rng));
        yields[i] = &oracle->board->variants[variant_hash(&variant) % VARIANT_SPACE];
    }
    return seeds[yield_choose(yields, CANDIDATES, rng)];
}

unsigned origin_of_profile(const Profile *profile) {
    unsigned count, index = profile - profile_list(&count);
    g_assert(FIRST_PROFILE + count <= MOST_ORIGINS);
    return FIRST_PROFILE + index;
}

const Profile *steer_profile(const Oracle *oracle, Rng *rng) {
    const Profile *profiles[CANDIDATES];
    const Yield *yields[CANDIDATES];
    unsigned count = candidate_count(oracle->board);
    for (unsigned i = 0; i < count; i++) {
        profiles[i] = profile_draw(oracle->job->profile, rng);
        yields[i] = &oracle->board->origins[origin_of_profile(profiles[i])];
    }
    return profiles[yield_choose(yields, count, rng)];
}

bool steer_to_mutant(const Oracle *oracle, unsigned percent, Rng *rng) {
    const Board *board = oracle->board;
    if (candidate_count(board) == 1 || board->has_given_corpus)
        return rng_percent(rng, percent);
    const Yield *yields[] = {&board->origins[origin_of_profile(steer_profile(oracle, rng))],
                             &board->origins[ORIGIN_MUTANT]};
    return yield_choose(yields, G_N_ELEMENTS(yields), rng);
}
