// Runs trials in a child process that lasts until the compiler takes it down, since a fork costs
// more than a trial.
#pragma once

#include "validator/reduce/trial.h"

typedef struct Sandbox Sandbox;

Sandbox *sandbox_new(void);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

// Reports the first function that fails. With `after` (else NULL), that is checked in place of a
// compiler's output. Subjects may differ between calls in all but `toolchain`'s strings,
// `llvm_version` and `hazards`. `toolchain.timeout` bounds the linked LLVM too.
void sandbox_try(Sandbox *sandbox, const char *text, const char *after, const Subject *subject,
                 TrialResult *trial);
