// LLVM's target machines and what they know.
#pragma once

#include <glib.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

typedef struct {
    const char *triple;
    const char *cpu, *features; // or NULL
    LLVMCodeGenOptLevel level;
    bool global_isel;
} TargetSpec;

// Made once for each spec, and kept for the life of the process.
LLVMTargetMachineRef target_machine(const TargetSpec *spec, GError **error);

// The triple's own data layout, or NULL if LLVM has no such target. The caller frees it.
char *target_data_layout(const char *triple);

// The triple to assume for a module that names none: amdgcn for an AMD `cpu`, else "".
const char *target_triple_for_cpu(const char *cpu, bool has_shaders);
bool text_has_shaders(const char *ir);
// The module's triple, or else the above.
const char *target_triple_of(LLVMModuleRef module, const char *cpu);

// LLVM only warns of a processor that it does not know; this fails. "" stands for amdgcn.
bool target_check_cpu(const char *triple, const char *cpu, GError **error);
