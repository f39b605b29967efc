// Which values of an amdgcn function are the same in all lanes that compute them together. Like
// the back end, it takes an undef or poison entry of a phi to agree with the others.
#pragma once

#include "core/cfg/cycles.h"
#include "core/llvm/cfg.h"

typedef struct {
    FunctionCfg *cfg;
    CycleNest *nest;
    GHashTable *divergent; // values, and terminators at which lanes can part
} Uniformity;

// The function must have a body.
Uniformity *uniformity_new(LLVMValueRef function);
void uniformity_free(Uniformity *uniformity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uniformity, uniformity_free)

static inline bool is_divergent(const Uniformity *uniformity, LLVMValueRef value) {
    return g_hash_table_contains(uniformity->divergent, value);
}

bool branch_is_divergent(const Uniformity *uniformity, uint32_t node);

// By its triple, or if it has none by its calling convention.
bool function_is_amdgcn(LLVMValueRef function);
// How many entries are undef or poison; 0 if it is no phi.
unsigned phi_undefined_entries(LLVMValueRef value);
// Whether it is a phi with an undef or poison entry and one that is neither.
bool phi_is_partly_undef(LLVMValueRef value);
// Cheap, and true of every function in which an SGPR can be overwritten.
bool function_has_partly_undef_phi(LLVMValueRef function);
