#include "fuzz/engine/source.h"

#include "core/support/clock.h"
#include "core/support/file.h"
#include "core/support/rng.h"
#include "fuzz/engine/steering.h"
#include "fuzz/gen/generate.h"

enum {
    MUTATION_PERCENT = 40,
    MUTATION_PERCENT_WITHOUT_FEEDBACK = 15,
    MUTATION_PERCENT_OF_GIVEN_CORPUS = 70,
    SHARED_PARENT_PERCENT = 10,
    CROSSOVER_PERCENT = 15,
    INHERITED_SEED_PERCENT = 50,
    LISTING_INTERVAL = 20000,
    PAUSE_MICROSECONDS = 5000,
    LARGEST_GROWTH_BYTES = 3500,
    OVERGROWTH_PERCENT = 10,
    TRIES = 8,
};

void source_init(Source *source, Oracle *oracle, bool has_feedback) {
    g_autofree char *path = g_build_filename(oracle->board->folder, REPLAY_LIST, NULL);
    g_autofree char *list = NULL;
    if (oracle->board->folder[0])
        g_file_get_contents(path, &list, NULL, NULL);
    *source = (Source){.oracle = oracle,
                       .replays = g_strsplit(list ? list : "", "\n", -1),
                       .has_feedback = has_feedback};
    source->replay_count = g_strv_length(source->replays);
}

void source_clear(Source *source) {
    g_clear_pointer(&source->replays, g_strfreev);
    g_clear_pointer(&source->corpus, g_ptr_array_unref);
}

// The workers take the starting programs in turn.
static size_t replay_index(const Source *source) {
    const Oracle *oracle = source->oracle;
    return (size_t)oracle->slot->next_replay * oracle->board->slot_count +
           (oracle->slot - oracle->board->slots);
}

bool source_is_exhausted(const Source *source) {
    const Oracle *oracle = source->oracle;
    return oracle->slot->draws >= oracle->slot->quota ||
           (oracle->board->replay_only && replay_index(source) >= source->replay_count);
}

static char *read_program(const Source *source, const char *name) {
    g_autofree char *path = g_build_filename(source->oracle->board->folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static Processor processor_of(const Source *source, uint64_t seed) {
    g_auto(Variant) variant = job_variant(source->oracle->job, seed);
    return variant_processor(&variant);
}

// llc crashes on an intrinsic that the processor lacks, which is no finding.
static bool suits_processor(const Source *source, const char *text, uint64_t seed) {
    Processor processor = processor_of(source, seed);
    return !processor.features || processor_has_intrinsics(processor, text);
}

static char *next_replay(Source *source) {
    WorkerSlot *slot = source->oracle->slot;
    char *text = read_program(source, source->replays[replay_index(source)]);
    slot->next_replay++;
    if (text && !suits_processor(source, text, label_of((Program){text, strlen(text)}).seed))
        g_clear_pointer(&text, g_free);
    if (text)
        slot->replaying = hash_text(text, strlen(text));
    return text;
}

// With feedback, from the corpus that all workers feed; else from the starting programs.
static char *stored_program(Source *source, Rng *rng) {
    const Oracle *oracle = source->oracle;
    if (!source->has_feedback || !oracle->board->folder[0])
        return source->replay_count
                   ? read_program(source, source->replays[rng_below(rng, source->replay_count)])
                   : NULL;
    if (!source->corpus || oracle->slot->draws - source->listed_at > LISTING_INTERVAL) {
        g_autofree char *folder = g_build_filename(oracle->board->folder, "corpus", NULL);
        g_clear_pointer(&source->corpus, g_ptr_array_unref);
        source->corpus = folder_list(folder, ".ll");
        source->listed_at = oracle->slot->draws;
    }
    char *text = NULL;
    if (source->corpus->len)
        g_file_get_contents(source->corpus->pdata[rng_below(rng, source->corpus->len)], &text, NULL,
                            NULL);
    return text;
}

static uint64_t next_seed(const Source *source, Rng *rng) {
    return source->batch_seed ? source->batch_seed : steer_variant(source->oracle, rng);
}

static char *generated(const Source *source, uint64_t seed, Rng *rng) {
    GenerateOptions options = {steer_profile(source->oracle, rng),
                               .processor = processor_of(source, seed),
                               .llvm_version = source->oracle->job->subject.llvm_version};
    return label_add(generate_program(rng_next(rng), &options),
                     (Label){seed, origin_of_profile(options.profile)});
}

// What made the parent worth keeping may need its pipeline and processor.
static uint64_t seed_of_mutant(const Source *source, Program parent, Rng *rng) {
    bool inherits = source->has_feedback && rng_percent(rng, INHERITED_SEED_PERCENT);
    return inherits ? label_of(parent).seed : next_seed(source, rng);
}

static char *mutant(Source *source, Rng *rng, Program parent, Program donor) {
    g_autofree char *stored = NULL, *fresh = NULL;
    if ((!parent.size || rng_percent(rng, SHARED_PARENT_PERCENT)) &&
        (stored = stored_program(source, rng)))
        parent = (Program){stored, strlen(stored)};
    if (!parent.size)
        return NULL;
    uint64_t seed = seed_of_mutant(source, parent, rng);
    bool crosses = rng_percent(rng, CROSSOVER_PERCENT);
    if (crosses && !donor.size) {
        fresh = generated(source, seed, rng);
        donor = (Program){fresh, strlen(fresh)};
    }
    char *text = (crosses ? mutate_crossover : mutate_program)(
        oracle_context(source->oracle), parent, donor.size ? donor : (Program){0}, rng_next(rng));
    // Larger programs show more features, so an engine would let them grow for ever.
    if (text && strlen(text) > MAX(parent.size, LARGEST_GROWTH_BYTES) &&
        !rng_percent(rng, OVERGROWTH_PERCENT))
        g_clear_pointer(&text, g_free);
    if (text && !suits_processor(source, text, seed))
        g_clear_pointer(&text, g_free);
    return text ? label_add(text, (Label){seed, ORIGIN_MUTANT}) : NULL;
}

// Replays take only every other turn, so that a short run with a large corpus still finds things.
static char *draw(Source *source, Rng *rng, Program parent, Program donor) {
    bool replay_only = source->oracle->board->replay_only;
    if (replay_index(source) < source->replay_count &&
        (replay_only || replay_index(source) < source->oracle->board->leaders ||
         source->oracle->slot->draws % 2))
        return next_replay(source);
    if (replay_only)
        return NULL;
    unsigned percent = source->oracle->board->has_given_corpus ? MUTATION_PERCENT_OF_GIVEN_CORPUS
                       : source->has_feedback                  ? MUTATION_PERCENT
                                                               : MUTATION_PERCENT_WITHOUT_FEEDBACK;
    return steer_to_mutant(source->oracle, percent, rng)
               ? mutant(source, rng, parent, donor)
               : generated(source, next_seed(source, rng), rng);
}

char *source_next(Source *source, Program parent, Program donor, size_t limit, uint64_t seed) {
    Board *board = source->oracle->board;
    WorkerSlot *slot = source->oracle->slot;
    oracle_recover(source->oracle, NULL);
    while ((slot->idle = source_is_exhausted(source)) || slot->paused) {
        if (slot->stopping)
            return NULL;
        g_usleep(PAUSE_MICROSECONDS);
    }
    double started = clock_now();
    if (board->folder[0])
        seed = hash_combine(hash_combine(board->seed, slot - board->slots), slot->draws);
    slot->draws++;
    Rng rng = {seed};
    char *text = NULL;
    for (unsigned i = 0; i < TRIES && !text; i++)
        if ((text = draw(source, &rng, parent, donor)) && strlen(text) > limit)
            g_clear_pointer(&text, g_free);
    slot->counts.busy_seconds += clock_now() - started;
    return text;
}
