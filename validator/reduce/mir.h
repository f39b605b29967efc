// Shrinks MIR that a machine pass gets wrong, or crashes on.
#pragma once

#include "validator/module/validation.h"

// Owns its members.
typedef struct {
    char *pass, *function; // the latter is NULL for a crash
    char *before, *after;  // likewise
    char *reason;
    unsigned instructions_before, instructions_after, trials;
} ReducedMir;

// `options` has the passes. What is left fails in the same way in the first of them that did. Fails
// with ERROR_BAD_INPUT if none does.
bool reduce_mir(const Input *input, const ValidationOptions *options, ReducedMir *reduced,
                GError **error);
void reduced_mir_clear(ReducedMir *reduced);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReducedMir, reduced_mir_clear)
