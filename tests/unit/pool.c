#include "core/support/pool.h"
#include "tests/support/test.h"

#include <unistd.h>

enum { TASKS = 200, CRASHING = 7, HANGING = 90 };

static double timeout(void *context G_GNUC_UNUSED, unsigned task) {
    return task == HANGING ? 0.02 : 1000;
}

static void square(void *context G_GNUC_UNUSED, unsigned task, GString *reply) {
    if (task == CRASHING)
        abort();
    if (task == HANGING)
        pause();
    g_string_printf(reply, "%u", task * task);
}

static void record(void *context, unsigned task, const ProcessResult *result) {
    char **answers = context;
    assert_null(answers[task]);
    answers[task] =
        process_succeeded(result) ? g_strdup(result->output->str) : process_describe_end(result);
}

TEST(a_crash_or_a_hang_costs_only_its_own_task) {
    g_auto(GStrv) answers = g_new0(char *, TASKS + 1);
    Pool pool = {TASKS, 3, .context = answers, .timeout = timeout, .work = square, .done = record};
    assert_true(pool_run(&pool, NULL));
    for (unsigned task = 0; task < TASKS; task++) {
        g_autofree char *expected = g_strdup_printf("%u", task * task);
        assert_string_equal(answers[task], task == CRASHING  ? "was killed by SIGABRT"
                                           : task == HANGING ? "timed out"
                                                             : expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_crash_or_a_hang_costs_only_its_own_task)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
