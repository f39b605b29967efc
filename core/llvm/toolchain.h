// Which LLVM compiles, for which processor, and the ways in which it can fail.
#pragma once

#include "core/support/process.h"

// A zeroed one is the linked LLVM. That runs in the calling process, and may abort or hang it.
typedef struct {
    const char *opt, *llc; // external programs, or NULL
    const char *cpu;       // or NULL
    const char *features;  // as for -mattr, or NULL
    double timeout;        // of one run of an external program; 0 for none
    const char *opt_args;  // more flags for opt, or NULL. With them, the linked LLVM's own opt runs
} Toolchain;

// The compiler's faults; a pipeline, flag or program that it rejects is ERROR_BAD_INPUT instead.
// The message is one line, followed by what the compiler printed.
typedef enum { COMPILER_CRASHED, COMPILER_HUNG, COMPILER_INVALID_IR } CompilerFault;
#define COMPILER_ERROR (compiler_error_quark())
GQuark compiler_error_quark(void);

// Sets the error for a child in which `name` did not succeed. Always returns false.
bool toolchain_fail(const char *name, const ProcessResult *result, GError **error);

// Pipes `input` through a compiler and returns its output, which the caller frees.
char *toolchain_run(const char *const *argv, const GString *input, double timeout, GError **error);

// The path of the linked LLVM's own "opt", "llc" or "lli". The caller frees it.
char *toolchain_bundled(const char *tool);

// "22.1.0" for an opt or llc, or for the linked LLVM if `program` is NULL. The caller frees it.
char *toolchain_version(const char *program, GError **error);

// Rewrites IR that the linked LLVM printed in syntax that `program` reads. NULL changes nothing.
void toolchain_respell(const char *program, GString *ir);

// False if they could make opt or llc load code, or read or write files.
bool toolchain_flags_are_safe(const char *flags);

// A compiler's message with the C++ names of its stack made readable. The caller frees it.
char *toolchain_demangle(const char *message);
