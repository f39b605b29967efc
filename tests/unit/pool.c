#include "core/support/pool.h"
#include "tests/support/test.h"

#include <stdio.h>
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

static void never_answer(void *context G_GNUC_UNUSED, unsigned task, GString *reply) {
    pool_reply_so_far(g_string_assign(reply, "so far"));
    if (task == 0)
        _exit(0);
    assert_true(puts("a library's warning, which is no frame") > 0);
}

TEST(an_interim_reply_is_never_taken_for_the_answer) {
    g_auto(GStrv) answers = g_new0(char *, 3);
    Pool pool = {
        2, 1, .context = answers, .timeout = timeout, .work = never_answer, .done = record};
    assert_true(pool_run(&pool, NULL));
    assert_string_equal(answers[0], "exited with status 1");
    assert_string_equal(answers[1], "exited with status 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_or_a_hang_costs_only_its_own_task),
        cmocka_unit_test(an_interim_reply_is_never_taken_for_the_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
