#include "core/support/process.h"
#include "tests/support/test.h"

#include <signal.h>
#include <unistd.h>

TEST(a_program_gets_its_input_and_both_streams_come_back) {
    g_autoptr(GString) input = g_string_new(NULL);
    for (int i = 0; i < 100000; i++)
        g_string_append(input, "more than a pipe holds\n");
    const char *argv[] = {"sh", "-c", "cat; echo oops >&2; exit 5", NULL};
    g_auto(ProcessResult) result = {0};
    assert_true(process_run(argv, input, NULL, &result, NULL));
    assert_true(g_string_equal(result.output, input));
    assert_string_equal(result.errors->str, "oops\n");
    assert_int_equal(result.code, 5);
}

TEST(a_missing_program_is_an_error) {
    g_autoptr(GError) error = NULL;
    assert_null(process_start((const char *[]){"no-such-program", NULL}, NULL, NULL, &error));
    assert_non_null(strstr(error->message, "no-such-program"));
}

static int crash(void *context G_GNUC_UNUSED, GString *reply G_GNUC_UNUSED) {
    abort();
}

TEST(a_crash_gives_its_signal_and_stack) {
    g_auto(ProcessResult) result = {0};
    assert_true(process_call(crash, NULL, NULL, &result, NULL));
    g_autofree char *end = process_describe_end(&result);
    assert_string_equal(end, "was killed by SIGABRT");
    assert_non_null(strstr(result.errors->str, "(abort+"));
}

static int hold_memory(void *bytes, GString *reply) {
    memset(g_string_set_size(reply, *(size_t *)bytes)->str, 1, *(size_t *)bytes);
    return pause();
}

TEST(limits_end_a_child) {
    g_auto(ProcessResult) slow = {0};
    g_auto(ProcessResult) large = {0};
    process_call(hold_memory, &(size_t){1}, &(ProcessLimits){.timeout = 0.05}, &slow, NULL);
    assert_int_equal(slow.end, PROCESS_TIMED_OUT);
    process_call(hold_memory, &(size_t){64 << 20}, &(ProcessLimits){.memory = 32 << 20}, &large,
                 NULL);
    assert_int_equal(large.end, PROCESS_OUT_OF_MEMORY);
}

static unsigned recurse(unsigned depth) {
    volatile char frame[4096];
    frame[0] = 1;
    unsigned below = depth ? recurse(depth - 1) : 0;
    return below + (unsigned)frame[0];
}

static int use_stack(void *context G_GNUC_UNUSED, GString *reply) {
    g_string_printf(reply, "%u", recurse(9999));
    return 0;
}

TEST(a_child_can_have_a_larger_stack) {
    g_auto(ProcessResult) result = {0};
    process_call(use_stack, NULL, &(ProcessLimits){.stack = 1 << 30}, &result, NULL);
    assert_string_equal(result.output->str, "10000");
}

static int start_child_and_die(void *context G_GNUC_UNUSED, GString *reply G_GNUC_UNUSED) {
    process_fork(hold_memory, &(size_t){1}, NULL, NULL);
    return raise(SIGKILL);
}

TEST(a_child_dies_with_its_parent) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    g_auto(ProcessResult) result = {0};
    process_call(start_child_and_die, NULL, NULL, &result, NULL);
    close(ends[1]);
    // The pipe ends only once the grandchild, which holds it too, is gone.
    char byte;
    assert_int_equal(read(ends[0], &byte, 1), 0);
}

// The script's own child says on the pipe that it runs, and then holds the pipe open.
static Process *start_sleeper(const char *wrapper, int pipe_end) {
    g_autofree char *script =
        g_strdup_printf("%s bash -c 'echo >&%d; exec sleep 1000'; exit", wrapper, pipe_end);
    return process_start((const char *[]){"bash", "-c", script, NULL}, NULL, NULL, NULL);
}

static int start_script_and_die(void *context, GString *reply G_GNUC_UNUSED) {
    const int *ends = context;
    char byte;
    start_sleeper("", ends[1]);
    return read(ends[0], &byte, 1) == 1 ? raise(SIGKILL) : 1;
}

TEST(what_a_script_started_dies_with_the_script_s_parent) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    g_auto(ProcessResult) result = {0};
    process_call(start_script_and_die, ends, NULL, &result, NULL);
    assert_int_equal(result.end, PROCESS_SIGNALLED);
    close(ends[1]);
    char byte;
    assert_int_equal(read(ends[0], &byte, 1), 0);
}

TEST(a_descendant_in_a_group_of_its_own_is_ended_too) {
    int ends[2];
    char byte;
    assert_int_equal(pipe(ends), 0);
    Process *script = start_sleeper("timeout 1000", ends[1]);
    close(ends[1]);
    assert_int_equal(read(ends[0], &byte, 1), 1);
    process_finish(script, NULL);
    assert_int_equal(read(ends[0], &byte, 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_gets_its_input_and_both_streams_come_back),
        cmocka_unit_test(a_missing_program_is_an_error),
        cmocka_unit_test(a_crash_gives_its_signal_and_stack),
        cmocka_unit_test(limits_end_a_child),
        cmocka_unit_test(a_child_can_have_a_larger_stack),
        cmocka_unit_test(a_child_dies_with_its_parent),
        cmocka_unit_test(what_a_script_started_dies_with_the_script_s_parent),
        cmocka_unit_test(a_descendant_in_a_group_of_its_own_is_ended_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
