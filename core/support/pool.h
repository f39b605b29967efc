// Runs numbered tasks in child processes, several at a time. A crash or a hang costs only its task.
#pragma once

#include "core/support/process.h"

typedef struct {
    unsigned count;
    unsigned jobs; // 0: one for each core
    uint64_t memory, stack;
    void *context;
    double (*timeout)(void *context, unsigned task); // seconds
    // Runs in a child, perhaps after other tasks, and must not print to standard output.
    void (*work)(void *context, unsigned task, GString *reply);
    // Runs in the caller, once for each task, in any order. `result->output` is the reply.
    void (*done)(void *context, unsigned task, const ProcessResult *result);
} Pool;

// Fails only if no process can be started.
bool pool_run(const Pool *pool, GError **error);

// From `work`: the text that `done` gets as the reply if the child then dies or runs out of time.
void pool_reply_so_far(const GString *reply);
