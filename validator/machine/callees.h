// The IR that machine code is compared with: a function with its callees' bodies in place of the
// calls, since the code's calls are followed too. LLVM's inliner will not do, because it folds what
// it copies, and llc need not make the same choices.
#pragma once

#include "core/gcn/abi/function.h"
#include "core/wave/program.h"

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

typedef struct {
    LLVMValueRef function;
    LLVMModuleRef copy;  // of its module, if there was anything to inline
    bool drops_promises; // of a callee's parameters or result, so it is defined for more inputs
    bool cuts_recursion; // calls beyond RECURSION_DEPTH are unreachable
    bool may_fuse;       // see LowerOptions
    const GcnFunction *reference; // the code that a stub stands for, or NULL
} WholeSource;

// A call that cannot be inlined stays. `function` may be NULL.
WholeSource whole_source(LLVMValueRef function);
typedef bool CallFilter(void *context, LLVMValueRef call);
// So does one that the filter refuses, and any through a pointer.
WholeSource whole_source_where(LLVMValueRef function, CallFilter *follows, void *context);
// To the program that it was lowered to: what inlining has lost.
void whole_source_add_caveats(const WholeSource *source, WaveProgram *program);
void whole_source_clear(WholeSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WholeSource, whole_source_clear)
