// Runs pipelines in opt's syntax, in which LLVM's passes and the built-in ones mix.
#pragma once

#include "core/llvm/toolchain.h"

#include <llvm-c/Core.h>

// Changes *module, or replaces it with another in the same context. Does not verify the result.
bool pipeline_run(LLVMModuleRef *module, const char *passes, const Toolchain *toolchain,
                  GError **error);

// From text or bitcode to verified text, which the caller frees. An external opt gets `input` as it
// is, and its output is returned as it is, so an old LLVM never meets newer syntax.
char *pipeline_run_text(const GString *input, const char *passes, const Toolchain *toolchain,
                        GError **error);

// The command line that an external opt gets, without input and output, ending with NULL.
GPtrArray *pipeline_command(const char *opt, const char *passes, const Toolchain *toolchain);

// Pipelines of one pass each, with the adaptors and required analyses that it had, which together
// do what `passes` does. `default<O2>` and its like are expanded for `triple` (which may be ""),
// if the toolchain can say what they stand for.
GStrv pipeline_split(const char *passes, const char *triple, const Toolchain *toolchain,
                     GError **error);
// "licm" for "require<aa>,function(loop-mssa(licm<allowspeculation>))". The caller frees it.
char *pipeline_pass_name(const char *single_pass);

bool pipeline_has_builtin(const char *passes);
// Fails if the pipeline is malformed or names an unknown pass. Cannot take the caller down.
bool pipeline_check(const char *passes, const char *triple, const Toolchain *toolchain,
                    GError **error);

// False if it could make opt write files or start a program.
bool pipeline_is_safe(const char *passes);
// Fails if opt_args cannot be split into words.
bool pipeline_check_flags(const char *opt_args, GError **error);
