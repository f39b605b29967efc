// Each built-in pass on generated programs, compared with its input by execution.
#include "core/llvm/module.h"
#include "core/passes/registry.h"
#include "fuzz/gen/generate.h"
#include "tests/support/test.h"
#include "validator/check.h"

#include <string.h>

enum { PROGRAMS = 200 };

typedef struct {
    unsigned changed, wrong;
} Tally;

static void try_program(const PassInvocation *invocation, const char *text, Tally *tally) {
    g_autoptr(GError) error = NULL;
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) before = module_parse(context, text, strlen(text), "generated", &error);
    assert_no_error(error);
    g_autoptr(LLVMModule) after = LLVMCloneModule(before);
    g_autofree char *old_text = module_text(after);
    bool changed = builtin_pass_run_on_module(invocation, after);
    module_verify(after, &error);
    assert_no_error(error);
    g_autofree char *new_text = module_text(after);
    assert_int_equal(changed, !g_str_equal(old_text, new_text));
    if (!changed)
        return;
    CheckOptions options = CHECK_DEFAULTS;
    options.steps = STEP_EXECUTE;
    options.terse = true;
    g_auto(CheckResult) result = {0};
    check_functions(LLVMGetNamedFunction(before, "f"), LLVMGetNamedFunction(after, "f"), &options,
                    &result, &error);
    assert_no_error(error);
    tally->changed++;
    tally->wrong += result.verdict == VERDICT_WRONG;
}

static Tally try_pass(const char *pass, const char *profile) {
    g_autoptr(GError) error = NULL;
    PassInvocation invocation;
    builtin_pass_parse(pass, &invocation, &error);
    GenerateOptions options = {.profile = profile_find(profile, &error)};
    assert_no_error(error);
    Tally tally = {0};
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        g_autofree char *text = generate_program(seed, &options);
        try_program(&invocation, text, &tally);
    }
    return tally;
}

static void assert_right(const char *pass, const char *profile) {
    Tally tally = try_pass(pass, profile);
    if (tally.wrong || tally.changed < PROGRAMS / 20)
        fail_msg("%s changed %u programs, %u wrongly", pass, tally.changed, tally.wrong);
}

TEST(the_passes_keep_the_meaning) {
    assert_right("wc-speculate", "motion");
    assert_right("wc-sink", "motion");
    assert_right("wc-select-to-branch", "selects");
    assert_right("wc-gvn-hoist", "twins");
    assert_right("wc-fix-sgpr-liveness", "masks");
}

TEST(what_the_analysis_calls_uniform_is) {
    assert_right("wc-trust-uniformity<own-analysis>", "masks");
}

TEST(the_reviewed_select_to_branch_is_caught) {
    assert_true(try_pass("wc-select-to-branch<as-reviewed>", "selects").wrong > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_passes_keep_the_meaning),
        cmocka_unit_test(what_the_analysis_calls_uniform_is),
        cmocka_unit_test(the_reviewed_select_to_branch_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
