// Shrinks a failing program together with its pipeline and its witness. The same input gives the
// same result. Compilers run in child processes, so their crashes are failures like any other.
#pragma once

#include "validator/reduce/trial.h"

// Owns its members. A zeroed one is ready for use.
typedef struct {
    TrialResult trial; // of the reduced program, with its output and an explained counterexample
    char *before;
    char *passes, *llc_args; // what is left of them, or NULL
    char *pass_at_fault;     // or NULL
    unsigned instructions_before, instructions_after, trials;
} Reduced;

// Keeps the kind of fault, the pass at fault and, for a wrong result, a source that is defined.
// `subject->check.witness` is tried first. Fails with ERROR_BAD_INPUT if the program does not fail;
// `reduced->trial` then tells what happened instead.
bool reduce_program(const char *text, const Subject *subject, Reduced *reduced, GError **error);

// Shrinks a wrong pair, with no pass to run again, to one that is wrong on an input on which the
// given pair is wrong too. `function` may be NULL for the first wrong one. The reduced target is
// `reduced->trial.after`.
bool reduce_pair(const char *before, const char *after, const char *function,
                 const CheckOptions *options, Reduced *reduced, GError **error);

void reduced_clear(Reduced *reduced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reduced, reduced_clear)
