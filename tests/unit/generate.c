// Generated programs are valid, repeatable, and have what their profiles promise.
#include "fuzz/gen/generate.h"
#include "core/llvm/module.h"
#include "tests/support/test.h"
#include "validator/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(every_profile_gives_valid_modules) {
    const char *scale = getenv("WAVECHECK_TEST_SCALE");
    unsigned count, seeds = 200 * (scale ? strtoul(scale, NULL, 10) : 1);
    const Profile *profiles = profile_list(&count);
    for (unsigned i = 0; i < count; i++) {
        LLVMContextRef context = LLVMContextCreate();
        for (unsigned seed = 0; seed < seeds; seed++) {
            GenerateOptions options = {.profile = &profiles[i], .llvm_version = seed % 8 ? 0 : 15};
            g_autofree char *text = generate_program(seed + i * seeds, &options);
            g_autoptr(GError) error = NULL;
            LLVMModuleRef module = module_parse(context, text, strlen(text), "gen", &error);
            if (!module) {
                fputs(text, stderr);
                fail_msg("%s", error->message);
            }
            LLVMDisposeModule(module);
        }
        LLVMContextDispose(context);
    }
}

TEST(a_seed_names_one_program) {
    GenerateOptions options = {.profile = profile_find("mixed", NULL)};
    g_autofree char *first = generate_program(5, &options);
    g_autofree char *other = generate_program(6, &options);
    g_autofree char *again = generate_program(5, &options);
    assert_string_equal(first, again);
    assert_string_not_equal(first, other);
}

TEST(nine_in_ten_programs_have_a_defined_run) {
    enum { SEEDS = 60 };
    unsigned count, defined = 0;
    const Profile *profiles = profile_list(&count);
    CheckOptions options = CHECK_DEFAULTS;
    options.steps = STEP_EXECUTE;
    options.rounds = 2;
    for (unsigned i = 0; i < count * SEEDS; i++) {
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autofree char *text =
            generate_program(i, &(GenerateOptions){.profile = &profiles[i / SEEDS]});
        g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "gen", NULL);
        LLVMValueRef function = LLVMGetNamedFunction(module, "f");
        g_auto(CheckResult) result = {0};
        assert_true(check_functions(function, function, &options, &result, NULL));
        // Whole-wave mode has a model only against machine code.
        assert_int_equal(result.verdict,
                         strstr(text, "strict.wwm") ? VERDICT_UNSUPPORTED : VERDICT_UNKNOWN);
        defined += result.runs > 0;
    }
    print_message("%u of %u\n", defined, count * SEEDS);
    assert_in_range(defined, count * SEEDS * 9 / 10, count * SEEDS);
}

static unsigned programs_with(const char *profile, const char *pattern) {
    GenerateOptions options = {.profile = profile_find(profile, NULL)};
    unsigned count = 0;
    for (unsigned seed = 0; seed < 100; seed++) {
        g_autofree char *text = generate_program(seed, &options);
        count += g_regex_match_simple(pattern, text, 0, 0);
    }
    return count;
}

TEST(profiles_keep_their_promises) {
    assert_int_equal(programs_with("host", "define i64 @f\\(i64 %a0, i64 %a1, i32 %a2, i32"), 100);
    assert_int_equal(programs_with("host", "declare [^@]*@(?!llvm)|\\bundef|poison"), 0);
    assert_int_equal(programs_with("backend", "declare [^@]*@(?!llvm)"), 0);
    assert_in_range(programs_with("wave", "ballot|readfirstlane"), 40, 100);
    assert_in_range(programs_with("backend", "amdgpu_kernel"), 5, 50);
    assert_in_range(programs_with("backend", "amdgpu_(cs|ps)"), 5, 60);
    assert_in_range(programs_with("workgroup", "s\\.barrier"), 50, 100);
    assert_in_range(programs_with("lanes", "dpp|permlane|permute|wwm"), 50, 100);
    assert_in_range(programs_with("calls", "call [^@]*@(?!llvm)"), 50, 100);
    assert_in_range(programs_with("fast-math", "contract|reassoc|arcp|afn"), 50, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_profile_gives_valid_modules),
        cmocka_unit_test(nine_in_ten_programs_have_a_defined_run),
        cmocka_unit_test(a_seed_names_one_program),
        cmocka_unit_test(profiles_keep_their_promises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
