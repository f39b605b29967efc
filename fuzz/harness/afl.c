// The AFL++ harness, in persistent mode. It calls AFL++'s runtime as afl-cc's macros would, so any
// compiler can build it. Outside afl-fuzz, it tests the program on its standard input.
#include "core/support/file.h"
#include "fuzz/engine/harness.h"

#include <stdio.h>
#include <unistd.h>

enum { RUNS_PER_PROCESS = 100000 };

void __afl_manual_init(void);
int __afl_persistent_loop(unsigned runs);
void __sanitizer_cov_trace_pc_guard_init(uint32_t *first, uint32_t *end);
extern uint8_t *__afl_area_ptr, *__afl_fuzz_ptr;
extern uint32_t *__afl_fuzz_len;
int __afl_sharedmem_fuzzing = 1;

// afl-fuzz looks for these in the executable.
__attribute__((used, retain)) static const char PERSISTENT[] = "##SIG_AFL_PERSISTENT##";
__attribute__((used, retain)) static const char DEFERRED[] = "##SIG_AFL_DEFER_FORKSRV##";

// Each feature's place in AFL++'s map, which it hands out as if they were edges.
static uint32_t guards[COUNTER_SPACE];

// Before AFL++'s own constructor, which may start the fork server.
__attribute__((constructor(101))) static void claim_guards(void) {
    __sanitizer_cov_trace_pc_guard_init(guards, guards + COUNTER_SPACE);
}

static void test(Harness *harness, const uint8_t *data, size_t size) {
    if (harness_test(harness, data, size))
        abort();
    VEC_EACH (feature, harness->oracle.features)
        __afl_area_ptr[guards[*feature]] = 1;
    unsigned counter;
    uint8_t count;
    if (harness_discovery(harness, &counter, &count))
        __afl_area_ptr[guards[counter]] = count;
    // An input must leave some trace to be accepted as a seed.
    __afl_area_ptr[guards[0]] = 1;
}

int main(void) {
    static Harness harness;
    g_autoptr(GError) error = NULL;
    if (!harness_init(&harness, &error)) {
        fprintf(stderr, "wavecheck-afl: error: %s\n", error->message);
        return 2;
    }
    // The fork server leaves afl-fuzz's session, and its child spends its idle time stopped.
    if (harness.oracle.board->folder[0])
        process_die_with(getppid());
    __afl_manual_init();
    if (harness.oracle.board->folder[0])
        process_die_with(getppid());
    while (__afl_persistent_loop(RUNS_PER_PROCESS)) {
        g_autoptr(GString) input = __afl_fuzz_ptr ? NULL : file_read("-", NULL);
        if (input)
            test(&harness, (uint8_t *)input->str, input->len);
        else if (__afl_fuzz_ptr)
            test(&harness, __afl_fuzz_ptr, *__afl_fuzz_len);
    }
    return 0;
}
