// Tests programs: compiles them, compares both sides by execution, sends survivors to the solver as
// time allows, and reports to the board. All three engines use this one oracle.
#pragma once

#include "fuzz/job.h"
#include "fuzz/mutate/mutate.h"
#include "fuzz/oracle/board.h"
#include "fuzz/oracle/features.h"

typedef struct {
    const Job *job;
    Board *board;
    WorkerSlot *slot;
    LLVMContextRef context;
    unsigned context_uses;
    uint64_t last_hash;
    bool repeats;         // the last program
    double batch_seconds; // that the compiler took for the last batch

    // Of the last program.
    Features features; // none if it failed, so that no engine breeds from it
    unsigned new_blocks;
    unsigned discovery; // from 1, if it reached new blocks now or when it was first tested
    Fault fault;
    char *failure; // one line or more, if it has a fault other than FAULT_REJECTED
} Oracle;

void oracle_init(Oracle *oracle, const Job *job, Board *board, unsigned slot);
void oracle_clear(Oracle *oracle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Oracle, oracle_clear)

// A context is replaced now and then, since it never frees its types and constants. No module may
// outlive the next call.
LLVMContextRef oracle_context(Oracle *oracle);

// Any bytes. The linked LLVM may take the process down; the board then tells why.
void oracle_test(Oracle *oracle, Program program);

// The same for many programs, with few starts of an external compiler. Returns how many batches
// the compiler failed on.
unsigned oracle_test_batch(Oracle *oracle, const Program *programs, unsigned count);

// Queues the current program if the slot's last worker died over it. `death` may be NULL.
void oracle_recover(Oracle *oracle, const ProcessResult *death);

// The rest is for batch.c.

// Tests one program with the variant and the runs of `seed`.
void oracle_test_with(Oracle *oracle, Program program, uint64_t seed);
// Checks the functions that came from `program`, which is number `index` of a batch, or -1.
void oracle_judge(Oracle *oracle, const Compiled *compiled, const Subject *subject, Program program,
                  int index);
// Writes a failure to the queue, and counts it. Returns the entry's path if it is new, which the
// caller frees.
char *oracle_queue(Oracle *oracle, const char *text, const Subject *subject,
                   const TrialResult *trial, bool is_certain);
