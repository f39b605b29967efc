// Runs `i64 (i64, i64, i32, i32, ptr)` functions in the executor and as native code from LLVM's
// JIT.
#pragma once

#include "core/support/bits.h"

#include <llvm-c/Core.h>
#include <llvm-c/ExecutionEngine.h>

enum { NATIVE_BYTES = 80 };

typedef struct {
    uint64_t arguments[4], result;
    _Alignas(16) uint8_t buffer[NATIVE_BYTES];
    // What the executor leaves open. The rest is good only if `returned`.
    bool returned, result_is_open;
    bool poison[NATIVE_BYTES], chosen[NATIVE_BYTES];
} NativeRun;

// Compiles a copy, without optimizing it.
LLVMExecutionEngineRef native_compile(LLVMModuleRef module);
void native_call(LLVMExecutionEngineRef engine, const char *name, NativeRun *run);

// One run in each lane.
void executor_call(LLVMValueRef function, NativeRun runs[MAX_LANES]);
