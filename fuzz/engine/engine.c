#include "fuzz/engine/engine.h"

#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/install.h"
#include "core/support/rng.h"
#include "fuzz/engine/source.h"

#include <signal.h>

static const char *const NAMES[ENGINE_COUNT] = {"random", "libfuzzer", "afl"};
static const char LIBFUZZER_HARNESS[] = "wavecheck-libfuzzer";
static const char AFL_HARNESS[] = "wavecheck-afl", AFL_MUTATOR[] = "wavecheck-afl-mutator.so";
// A worker that has grown beyond this is replaced.
static const ProcessLimits worker_limits = {.memory = UINT64_C(3) << 30};
enum { SMALLEST_BATCH = 4, LARGEST_BATCH = 128 };

const char *engine_name(Engine engine) {
    return NAMES[engine];
}

static bool is_built(const char *name) {
    g_autofree char *path = install_find(name);
    return path;
}

static bool check_engine(Engine engine, GError **error) {
    g_autofree char *afl_fuzz = g_find_program_in_path("afl-fuzz");
    if (engine == ENGINE_LIBFUZZER && !is_built(LIBFUZZER_HARNESS))
        return fail_with(error, ERROR_BAD_INPUT,
                         "this build has no libFuzzer harness: install clang's runtime "
                         "(libclang-rt-dev) and build again, or use --engine random");
    if (engine == ENGINE_AFL && !(is_built(AFL_HARNESS) && is_built(AFL_MUTATOR)))
        return fail_with(error, ERROR_BAD_INPUT,
                         "this build has no AFL++ harness: install afl++ and build again, "
                         "or use --engine random");
    if (engine == ENGINE_AFL && !afl_fuzz)
        return fail_with(error, ERROR_BAD_INPUT,
                         "afl-fuzz is not on PATH: install afl++, or use --engine random");
    return true;
}

bool engine_choose(const char *name, Engine *engine, GError **error) {
    for (*engine = 0; *engine < ENGINE_COUNT; ++*engine)
        if (g_str_equal(name, NAMES[*engine]))
            return check_engine(*engine, error);
    return fail_with(error, ERROR_BAD_INPUT, "no engine '%s'; there are libfuzzer, afl and random",
                     name);
}

typedef struct {
    const Job *job;
    Board *board;
    unsigned slot;
} Post;

// Returns how large the next batch should be: finding the culprit in a failed one is dear, and
// wrong results should come no faster than they are reduced.
static unsigned run_batch(Source *source, unsigned size) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree Program *programs = g_new(Program, size);
    WorkerSlot *slot = source->oracle->slot;
    slot->batch.first_draw = slot->draws;
    slot->batch.first_replay = slot->next_replay;
    source->batch_seed = slot->batch.seed = hash_combine(
        source->oracle->board->seed + (slot - source->oracle->board->slots), slot->draws);
    do {
        char *text = source_next(source, (Program){0}, (Program){0}, MAX_PROGRAM_BYTES, 0);
        if (!text)
            continue;
        programs[texts->len] = (Program){text, strlen(text)};
        g_ptr_array_add(texts, text);
    } while (texts->len < size && !source_is_exhausted(source));
    uint64_t failures = slot->counts.failures;
    bool failed = oracle_test_batch(source->oracle, programs, texts->len) ||
                  slot->counts.failures > failures + 1;
    return CLAMP(failed ? size / 2 : size + size / 2, SMALLEST_BATCH, LARGEST_BATCH);
}

// If a batch took the last worker down, its programs are drawn again, and tested one by one.
static void redo_fatal_batch(WorkerSlot *slot) {
    slot->batch.is_halving = false;
    if (!atomic_exchange(&slot->batch.is_compiling, false))
        return;
    slot->batch.singly_until = slot->draws;
    slot->draws = slot->batch.first_draw;
    slot->next_replay = slot->batch.first_replay;
}

static int run_random(void *context, GString *reply G_GNUC_UNUSED) {
    const Post *post = context;
    g_auto(Oracle) oracle = {0};
    g_auto(Source) source = {0};
    oracle_init(&oracle, post->job, post->board, post->slot);
    source_init(&source, &oracle, false);
    // Only triage reads a crashed compiler's stack, which takes longer to name than a batch to run.
    g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", TRUE);
    // A batch cannot tell which of its programs was replayed.
    bool batches = job_is_external(post->job) && !post->board->replay_only;
    redo_fatal_batch(oracle.slot);
    for (unsigned size = 4 * SMALLEST_BATCH;;) {
        if (batches && oracle.slot->draws >= oracle.slot->batch.singly_until) {
            size = run_batch(&source, size);
            continue;
        }
        source.batch_seed = batches ? oracle.slot->batch.seed : 0;
        g_autofree char *text =
            source_next(&source, (Program){0}, (Program){0}, MAX_PROGRAM_BYTES, 0);
        if (text)
            oracle_test(&oracle, (Program){text, strlen(text)});
    }
    return 0;
}

// The engine's own choices differ with each start.
static unsigned engine_seed(const Post *post) {
    uint64_t start = hash_combine(post->slot, post->board->slots[post->slot].draws);
    return 1 + hash_combine(post->board->seed, start) % G_MAXINT32;
}

static Process *start_libfuzzer(const Post *post, GError **error) {
    g_autofree char *harness = install_find(LIBFUZZER_HARNESS);
    g_autofree char *seed = g_strdup_printf("-seed=%u", engine_seed(post));
    g_autofree char *length = g_strdup_printf("-max_len=%d", MAX_PROGRAM_BYTES);
    g_autofree char *artifacts =
        g_strdup_printf("-exact_artifact_path=%s/" WORK_FOLDER "/artifact", post->board->folder);
    // The board tells of crashes and hangs, and the supervisor watches memory.
    const char *argv[] = {harness,
                          seed,
                          length,
                          artifacts,
                          "-verbosity=0",
                          "-timeout=0",
                          "-rss_limit_mb=0",
                          "-detect_leaks=0",
                          "-print_funcs=0",
                          "-report_slow_units=1000000",
                          "-mutate_depth=2",
                          NULL};
    return process_start(argv, NULL, &worker_limits, error);
}

static Process *start_afl(const Post *post, GError **error) {
    static const char *const SWITCHES[] = {"AFL_CUSTOM_MUTATOR_ONLY",
                                           "AFL_DISABLE_TRIM",
                                           "AFL_FAST_CAL",
                                           "AFL_NO_UI",
                                           "AFL_QUIET",
                                           "AFL_SKIP_CPUFREQ",
                                           "AFL_NO_AFFINITY",
                                           "AFL_NO_CRASH_README",
                                           "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES"};
    g_autofree char *harness = install_find(AFL_HARNESS), *mutator = install_find(AFL_MUTATOR);
    g_autofree char *folder =
        g_strdup_printf("%s/" WORK_FOLDER "/afl-%u", post->board->folder, post->slot);
    g_autofree char *in = g_build_filename(folder, "in", NULL);
    g_autofree char *out = g_build_filename(folder, "out", NULL);
    g_autofree char *seed = g_strdup_printf("%u", engine_seed(post));
    folder_remove(folder);
    if (!file_write_in(in, "empty.ll", "; AFL++ needs an input to start from.\n", error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(SWITCHES); i++)
        g_setenv(SWITCHES[i], "1", TRUE);
    g_setenv("AFL_CUSTOM_MUTATOR_LIBRARY", mutator, TRUE);
    const char *argv[] = {"afl-fuzz", "-i", in,      "-o", out,     "-s",
                          seed,       "-t", "60000", "--", harness, NULL};
    return process_start(argv, NULL, &worker_limits, error);
}

Process *engine_start(Engine engine, const Job *job, Board *board, int descriptor, unsigned slot,
                      GError **error) {
    Post post = {job, board, slot};
    if (engine == ENGINE_RANDOM)
        return process_fork(run_random, &post, &worker_limits, error);
    job_to_environment(job);
    board_to_environment(descriptor, slot);
    return engine == ENGINE_AFL ? start_afl(&post, error) : start_libfuzzer(&post, error);
}

void engine_stop(Engine engine, Process *worker) {
    // A killed afl-fuzz would leave its shared memory behind.
    if (engine == ENGINE_AFL) {
        process_signal(worker, SIGTERM);
        process_wait_any(&worker, 1, 2);
    }
    process_finish(worker, NULL);
}
