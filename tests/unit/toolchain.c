#include "core/llvm/compile.h"
#include "core/llvm/pipeline.h"
#include "core/support/error.h"
#include "tests/support/test.h"

#include <llvm/Config/llvm-config.h>

static const char program[] = "target triple = \"amdgcn-amd-amdhsa\"\n"
                              "define i32 @f(i32 %x) {\n"
                              "  %y = add i32 %x, %x\n"
                              "  ret i32 %y\n"
                              "}\n";

static void assert_split(const char *passes, const char *expected) {
    g_auto(GStrv) steps = pipeline_split(passes, "", &(Toolchain){0}, NULL);
    g_autofree char *joined = g_strjoinv(" | ", steps);
    assert_string_equal(joined, expected);
}

TEST(single_passes_keep_their_adaptors_and_analyses) {
    assert_split("gvn,simplifycfg<a;b=1>", "gvn | simplifycfg<a;b=1>");
    assert_split("function<eager-inv>(sroa,loop-mssa(licm),wc-sink)",
                 "function(sroa) | function(loop-mssa(licm)) | wc-sink");
    assert_split("require<profile-summary>,function(codegenprepare)",
                 "require<profile-summary>,function(codegenprepare)");
    assert_split("repeat<2>(dce),invalidate<all>", "dce | dce");
    g_autofree char *name = pipeline_pass_name("require<aa>,function(loop-mssa(licm<a;b>))");
    assert_string_equal(name, "licm");
}

TEST(every_pass_of_a_preset_runs_alone) {
    Toolchain linked = {.cpu = "gfx900"};
    g_auto(GStrv) steps = pipeline_split("default<O2>", "amdgcn-amd-amdhsa", &linked, NULL);
    // LLVM 19 cannot print this preset's passes, so there it stays whole.
    assert_true(g_strv_length(steps) > (LLVM_VERSION_MAJOR > 19 ? 50 : 0));
    g_autoptr(GString) input = g_string_new(program);
    for (char **step = steps; *step; step++) {
        g_autoptr(GError) error = NULL;
        g_free(pipeline_run_text(input, *step, &linked, &error));
        assert_no_error(error);
    }
}

TEST(bad_pipelines_are_refused) {
    const char *bad[] = {"",           "gvn,", "a(b",        "a<b)",
                         "function()", "gvm",  "wc-nothing", "repeat<99>(repeat<99>(wc-sink))"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(pipeline_check(bad[i], "", &(Toolchain){0}, &error));
        assert_true(g_error_matches(error, WAVECHECK_ERROR, ERROR_BAD_INPUT));
    }
}

TEST(linked_and_external_tools_agree) {
    g_autofree char *opt = toolchain_bundled("opt"), *llc = toolchain_bundled("llc");
    g_autoptr(GString) input = g_string_new(program);
    Toolchain linked = {0}, external = {.opt = opt, .llc = llc};
    g_autofree char *ours = pipeline_run_text(input, "instcombine", &linked, NULL);
    g_autofree char *theirs = pipeline_run_text(input, "instcombine", &external, NULL);
    assert_string_equal(ours, theirs);
    assert_non_null(strstr(ours, "shl"));
    const char *arguments[] = {
        "-mcpu=gfx900 -start-after=amdgpu-rewrite-undef-for-phi",
        "-mcpu=gfx900 -start-after=amdgpu-rewrite-undef-for-phi -global-isel",
        "-mcpu=gfx942 -start-after=amdgpu-rewrite-undef-for-phi",
        "-mcpu gfx1100 -O0 -mattr=+wavefrontsize64"};
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        g_autofree char *our_code = compile_text(input, arguments[i], &linked, NULL);
        g_autofree char *their_code = compile_text(input, arguments[i], &external, NULL);
        assert_string_equal(our_code, their_code);
    }
}

TEST(bad_llc_arguments_are_refused) {
    assert_true(compile_check("-mcpu=gfx900 -O1", &(Toolchain){0}, NULL));
    assert_false(compile_check("-mcpu=gfx901", &(Toolchain){0}, NULL));
    assert_false(compile_check("-mcpu=gfx900 -amdgpu-nothing", &(Toolchain){0}, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_passes_keep_their_adaptors_and_analyses),
        cmocka_unit_test(every_pass_of_a_preset_runs_alone),
        cmocka_unit_test(bad_pipelines_are_refused),
        cmocka_unit_test(linked_and_external_tools_agree),
        cmocka_unit_test(bad_llc_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
