// What a function does with an alloca whose address is never seen.
#pragma once

#include "core/llvm/cfg.h"

#include <llvm-c/Target.h>

typedef enum {
    LOCAL_LOAD,
    LOCAL_STORE,
    LOCAL_FILL,    // by memset
    LOCAL_COPY_IN, // by memcpy or memmove
    LOCAL_COPY_OUT,
    LOCAL_START, // of its lifetime
    LOCAL_END,
    LOCAL_ASSUMED, // something that is true of it while it lives
} LocalUseKind;

typedef struct {
    LocalUseKind kind;
    LLVMValueRef instruction;
    uint64_t first, end; // its bytes
    LLVMTypeRef type;    // of a load or a store
} LocalUse;

typedef struct {
    LLVMValueRef local;
    LLVMTargetDataRef layout;
    uint64_t size;
    VEC(LocalUse) uses;
    ValueList pointers; // into it, each after the one that it comes from
    bool is_doubtful;   // a use may be undefined, or promises something
} LocalUses;

// False unless each use lies at a constant place inside it. It must be cleared either way.
bool local_uses_find(LocalUses *all, LLVMValueRef local);
void local_uses_clear(LocalUses *all);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LocalUses, local_uses_clear)

// Of the pointer in that argument of a call.
unsigned argument_alignment(LLVMValueRef call, unsigned index);
