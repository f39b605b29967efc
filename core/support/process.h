// Runs programs and functions in child processes, under limits, and collects what they write.
// A child and whatever it started are killed when it ends, and when its parent does.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Zero means no limit.
typedef struct {
    double timeout;  // seconds
    uint64_t memory; // resident bytes, of the child and its descendants
    uint64_t stack;  // bytes; raises the inherited limit
} ProcessLimits;

typedef enum {
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_TIMED_OUT,
    PROCESS_OUT_OF_MEMORY,
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;        // the exit status or the signal
    GString *output; // standard output
    GString *errors; // standard error; after a function's crash, it ends with the stack
    double seconds;
} ProcessResult;

// Runs in the child and returns its exit status. `reply` is appended to its standard output; what
// it prints there itself is kept even if it then crashes, provided that it was flushed.
typedef int ProcessFunction(void *context, GString *reply);

// These fail only if the child cannot be started. `argv` ends with NULL; its first element is
// looked up on PATH. `input` and `limits` may be NULL.
bool process_run(const char *const *argv, const GString *input, const ProcessLimits *limits,
                 ProcessResult *result, GError **error);
bool process_call(ProcessFunction *function, void *context, const ProcessLimits *limits,
                  ProcessResult *result, GError **error);

bool process_succeeded(const ProcessResult *result);
// It broke its limit, or said that an allocation failed.
bool process_lacked_memory(const ProcessResult *result);
// "exited with status 1", "was killed by SIGSEGV", "timed out" ... The caller frees it.
char *process_describe_end(const ProcessResult *result);
void process_result_clear(ProcessResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcessResult, process_result_clear)

// The same in steps, for several children at once.
typedef struct Process Process;
Process *process_start(const char *const *argv, const GString *input, const ProcessLimits *limits,
                       GError **error);
Process *process_fork(ProcessFunction *function, void *context, const ProcessLimits *limits,
                      GError **error);
// The index of one that has ended, or -1 after `seconds` (which may be INFINITY). Skips NULLs.
// Limits are enforced while this waits.
int process_wait_any(Process *const *processes, unsigned count, double seconds);
void process_signal(const Process *process, int signal);
// Kills it if it still runs, and frees it. `result` may be NULL.
void process_finish(Process *process, ProcessResult *result);

// For a child made by a bare fork(): ties its life to that of `parent`.
void process_die_with(int parent);
