// Names the machine pass that left a timing hazard. llc prints the MIR after each late pass as
// assembly, with no further pass, and that is checked for the same hazard.
#pragma once

#include "core/llvm/compile.h"
#include "validator/check.h"

typedef struct {
    const GString *input;
    const char *llc_args;
    const Toolchain *toolchain;
    const char *assembly; // what llc made of the input
} Compilation;

// For the first hazard of `found`, which check_machine() gave. NULL if the evidence is lacking. The
// caller frees the name, and `*story` if there is one, which says what the evidence is.
char *mir_find_timing_culprit(LLVMValueRef source, const CheckOptions *options,
                              const CheckResult *found, const Compilation *compilation,
                              char **story);
