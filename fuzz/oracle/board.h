// The memory that a supervisor shares with its workers. It outlives a worker, so the program that
// took one down is still there to be read.
#pragma once

#include "fuzz/coverage/blocks.h"
#include "fuzz/oracle/label.h"
#include "fuzz/oracle/yield.h"
#include "validator/reduce/trial.h"

#include <limits.h>
#include <stdatomic.h>

enum {
    MAX_PROGRAM_BYTES = 1 << 15,
    FEATURE_SPACE = 1 << 15,
    DISCOVERY_SPACE = 1 << 14, // counters of an engine for programs that reached new blocks
    VARIANT_SPACE = 1 << 10,
    MAX_REASONS = 64,
    REASON_BYTES = 120,
};

// The program that a worker is on, in case that takes it down.
typedef struct {
    bool by_solver;
    uint64_t seed; // of the job's variant and of the runs
    uint32_t size;
    char text[MAX_PROGRAM_BYTES];
} Suspect;

typedef struct {
    uint64_t programs, changed, rejected, failures, timeouts, solved, undefined;
    uint64_t verdicts[VERDICT_COUNT];
    double busy_seconds, compiler_seconds, solver_seconds;
} Counts;

typedef struct {
    char text[REASON_BYTES];
    uint64_t count;
} Reason;

// One worker's part. Under AFL++, that is two processes that take turns.
typedef struct {
    Counts counts;
    Reason reasons[MAX_REASONS]; // for `unknown` and `unsupported`
    char rejection[400];         // why the compiler last refused a program
    char fatal[400];             // why the run must stop

    _Atomic Stage stage; // of `current`
    Suspect current;
    struct {
        atomic_bool is_compiling;
        atomic_bool is_halving; // it looks for the program that the compiler failed on
        uint64_t seed, first_draw, singly_until;
        uint32_t first_replay;
    } batch;

    atomic_bool paused, stopping; // the supervisor's wishes
    atomic_bool idle;             // the worker has nothing left to do
    uint64_t draws, quota;        // programs made so far, and at most
    uint32_t next_replay;
    uint64_t replaying; // the hash of the starting program that was last handed out
} WorkerSlot;

typedef struct {
    uint64_t seed;
    unsigned slot_count;
    bool replay_only;
    bool has_given_corpus;               // the user's own, which deserves more mutation
    unsigned leaders;                    // starting programs that go before any other
    char folder[PATH_MAX];               // of the run; empty for a harness that runs by hand
    char root[PATH_MAX], name[NAME_MAX]; // where failures go, and the job's name there
    atomic_uint feature_count;
    atomic_bool features[FEATURE_SPACE];
    bool counts_blocks;
    bool is_guided; // the engine breeds from what reaches new blocks
    Blocks blocks;
    Yield origins[MOST_ORIGINS], variants[VARIANT_SPACE];
    // The programs that reached new blocks are numbered, since an engine runs them again.
    atomic_uint discovery_count;
    struct {
        uint32_t hash, number;
    } discoveries[8 * DISCOVERY_SPACE];
    WorkerSlot slots[];
} Board;

// Where a harness finds its board: "PATH:SLOT".
#define BOARD_VARIABLE "WAVECHECK_FUZZ_BOARD"

// `*descriptor` is for board_to_environment(), and the caller closes it.
Board *board_new(unsigned slot_count, int *descriptor, GError **error);
void board_to_environment(int descriptor, unsigned slot);
// The supervisor's board if there is one, else a new one.
Board *board_from_environment(unsigned *slot, GError **error);
void board_free(Board *board);

void slot_count_reason(WorkerSlot *slot, const char *reason);

uint64_t hash_text(const char *text, size_t size);
