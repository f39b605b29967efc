// A function after each of llc's machine passes that changes it.
#pragma once

#include "core/gcn/mir/dumps.h"
#include "validator/machine/machine.h"

typedef struct {
    char *log;
    MachineDumps dumps;
    MirModule *headers;
} MirLog;

// Takes `log` over, which holds llc's dumps. `mir` is what the same compile prints after
// finalize-isel. False if either is missing or of no use; it must be cleared either way.
bool mir_log_read(MirLog *log, char *dumps, const char *mir);
// Compiles twice for those.
bool mir_log_record(MirLog *log, LLVMValueRef function, MachineCompiler *compile, void *context);
void mir_log_clear(MirLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MirLog, mir_log_clear)

typedef VEC(const MachineDump *) MirChanges;

// The first, and then each in which it or a callee differs from the one before. The caller frees
// the vector.
MirChanges mir_log_changes(const MirLog *log, const char *function);
// NULL if it cannot be read.
Assembly *mir_log_assembly(const MirLog *log, const MachineDump *dump, const char *cpu,
                           GError **error);
