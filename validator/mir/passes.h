// Runs machine passes on MIR: llc's by name, and the built-in ones.
#pragma once

#include "core/llvm/toolchain.h"

// The steps of a list such as "machine-cse,greedy,virtregrewriter". A register allocator stays with
// its rewriter, since MIR cannot hold what lies between. Fails with ERROR_BAD_INPUT.
GStrv mir_passes_split(const char *passes, GError **error);

// One such step; `llc_args` may be NULL. Faults of llc are COMPILER_ERRORs. The caller frees the
// MIR.
char *mir_passes_run(const char *mir, const char *step, const char *llc_args,
                     const Toolchain *toolchain, GError **error);
