// Compiles IR to assembly as llc would with the given arguments.
#pragma once

#include "core/llvm/target.h"
#include "core/llvm/toolchain.h"

typedef struct {
    GStrv all;                     // as llc gets them
    GStrv others;                  // those that the fields below do not stand for
    char *triple, *cpu, *features; // or NULL
    LLVMCodeGenOptLevel level;
    bool global_isel;
    unsigned wave_size; // 0 unless -mattr fixes it
} LlcArgs;

// Splits as a shell does. The toolchain's cpu and features fill in for absent -mcpu and -mattr.
bool llc_args_parse(const char *text, const Toolchain *toolchain, LlcArgs *args, GError **error);
void llc_args_clear(LlcArgs *args);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LlcArgs, llc_args_clear)

// These return llc's output, which the caller frees, and leave their input alone.
// LLVM's other options (-start-after=...) are global: the first compile of a process fixes them,
// and a later one with different options starts the bundled llc, which is slower.
char *compile_module(LLVMModuleRef module, const char *llc_args, const Toolchain *toolchain,
                     GError **error);
// From text, bitcode or (with "-x mir") MIR. An external llc gets `input` as it is.
char *compile_text(const GString *input, const char *llc_args, const Toolchain *toolchain,
                   GError **error);

// Always starts an llc, with `more` arguments (ending with NULL), and returns its output followed
// by its standard error; or NULL.
char *compile_with_log(const GString *input, const char *llc_args, const char *const *more,
                       const Toolchain *toolchain);

// Fails if llc rejects the arguments or does not know the processor. Cannot take the caller down.
bool compile_check(const char *llc_args, const Toolchain *toolchain, GError **error);
