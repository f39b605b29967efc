// Shrinks a failing program together with its pipeline and its witness. The same input gives the
// same result. Compilers run in child processes, so their crashes are failures like any other.
#pragma once

#include "validator/machine/machine.h"
#include "validator/reduce/failure.h"

// Owns its members. A zeroed one is ready for use.
typedef struct {
    TrialResult trial; // of the reduced program, with its output and an explained counterexample
    char *before;
    char *passes, *llc_args; // what is left of them, or NULL
    char *pass_at_fault;     // or NULL
    MachineBlame blame;      // if that is one of llc's
    Baseline baseline;       // of the reduced program
    bool did_fail;           // the given program, even if it could not be reduced
    unsigned instructions_before, instructions_after, trials;
} Reduced;

// Told of the program once its pipeline is narrowed, and then of each smaller one that fails, with
// its pipeline and witness. It returns false if it has seen enough; the reduction then fails.
typedef struct {
    bool (*advanced)(void *context, const char *text, const Subject *subject);
    void *context;
} ReduceObserver;

// Keeps the kind of fault, unless an earlier pass fails in another way, and then that pass and, for
// a wrong result, a source that is defined. A
// program that the linked LLVM does not fail on stays one. `observer` may be NULL.
// `subject->check.witness` is tried first. Fails with ERROR_BAD_INPUT if the program does not fail;
// `reduced->trial` then tells what happened instead.
bool reduce_program(const char *text, const Subject *subject, const ReduceObserver *observer,
                    Reduced *reduced, GError **error);

// Shrinks a wrong pair, with no pass to run again, to one that is wrong on an input on which the
// given pair is wrong too. `function` may be NULL for the first wrong one. The reduced target is
// `reduced->trial.after`.
bool reduce_pair(const char *before, const char *after, const char *function,
                 const CheckOptions *options, Reduced *reduced, GError **error);

void reduced_clear(Reduced *reduced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reduced, reduced_clear)
