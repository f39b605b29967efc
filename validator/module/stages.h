// Runs a compiler on a module and checks each of its stages. A fault of the compiler is recorded
// in the validation; only bad input fails.
#pragma once

#include "validator/module/session.h"

// Checks `after` against `before`, whose functions are paired by name.
bool stages_check_modules(Session *session, LLVMModuleRef before, LLVMModuleRef after,
                          const PassStage *stage, GError **error);

// Runs the session's passes one by one. Unless the compiler fails, sets *output and *result to what
// the whole pipeline makes of `input`, which was parsed as `module`.
bool stages_run_passes(Session *session, const Input *input, LLVMModuleRef module, Input **output,
                       LLVMModuleRef *result, GError **error);

// Compiles `input`, which is IR or MIR, and checks the assembly against `module`.
bool stages_run_llc(Session *session, const Input *input, const char *llc_args,
                    LLVMModuleRef module, GError **error);

// Checks each of two or more Dumps against the one before.
bool stages_check_dumps(Session *session, const GPtrArray *dumps, GError **error);
