// No proving step, run alone, may prove a pair that the executor refutes.
// As a test it breaks generated programs. `test_soundness BREAKS FOLDER...` breaks each folder's
// after.ll that often, and with ALIVE_TV set also asks that program about every pair that was
// proved.
#include "core/llvm/module.h"
#include "core/llvm/pipeline.h"
#include "core/support/file.h"
#include "fuzz/gen/generate.h"
#include "tests/support/breakage.h"
#include "tests/support/test.h"
#include "validator/check.h"

#include <stdio.h>

typedef struct {
    unsigned broken, refuted, proved, unsound;
} Tally;

static LLVMValueRef first_definition(LLVMModuleRef module) {
    LLVMValueRef function = LLVMGetFirstFunction(module);
    while (LLVMIsDeclaration(function))
        function = LLVMGetNextFunction(function);
    return function;
}

static Verdict verdict_of(LLVMModuleRef before, LLVMModuleRef after, unsigned steps,
                          double timeout) {
    CheckOptions options = {
        .steps = steps, .timeout = timeout, .unroll = 1, .rounds = 24, .terse = true};
    g_auto(CheckResult) result = {0};
    assert_true(check_functions(first_definition(before), first_definition(after), &options,
                                &result, NULL));
    return result.verdict;
}

static bool alive2_refutes(LLVMModuleRef before, LLVMModuleRef after) {
    g_autofree char *folder = g_dir_make_tmp("soundness-XXXXXX", NULL), *said = NULL;
    g_autofree char *source = module_text(before), *target = module_text(after);
    assert_true(file_write_in(folder, "before.ll", source, NULL) &&
                file_write_in(folder, "after.ll", target, NULL));
    const char *command[] = {"timeout",        "4",       g_getenv("ALIVE_TV"),    "before.ll",
                             "after.ll",       "--quiet", "--disable-undef-input", "--src-unroll=2",
                             "--tgt-unroll=2", NULL};
    assert_true(g_spawn_sync(folder, (char **)command, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &said,
                             NULL, NULL, NULL));
    folder_remove(folder);
    return strstr(said, "doesn't verify");
}

static void break_and_check(LLVMModuleRef before, LLVMModuleRef after, Rng *rng, double timeout,
                            Tally *tally) {
    static const unsigned steps[] = {STEP_SAME_TEXT, STEP_SAME_TERMS, STEP_ABSTRACT, STEP_EXACT};
    const char *how;
    g_autoptr(LLVMModule) broken = break_module(after, rng, &how);
    if (!broken)
        return;
    bool is_refuted = verdict_of(before, broken, STEP_EXECUTE, 60) == VERDICT_WRONG,
         is_proved = false;
    tally->broken++;
    tally->refuted += is_refuted;
    for (size_t i = 0;
         i < G_N_ELEMENTS(steps) && !is_proved && (is_refuted || g_getenv("ALIVE_TV")); i++)
        is_proved = verdict_of(before, broken, steps[i], timeout) == VERDICT_PROVED;
    tally->proved += is_proved;
    if (is_proved && (is_refuted || alive2_refutes(before, broken))) {
        g_autofree char *source = module_text(before), *target = module_text(broken);
        printf("; proved although %s refutes it (%s)\n%s\n; the target\n%s\n",
               is_refuted ? "the executor" : "Alive2", how, source, target);
        tally->unsound++;
    }
}

TEST(no_step_proves_what_the_executor_refutes) {
    static const char *const profiles[] = {"cpu", "wave", "mixed"};
    static const char *const pipelines[] = {"instcombine<no-verify-fixpoint>",
                                            "simplifycfg",
                                            "gvn",
                                            "sink",
                                            "early-cse",
                                            "loop-mssa(licm)"};
    Rng rng = {5};
    Tally tally = {0};
    for (uint64_t seed = 0; seed < 150; seed++) {
        g_autofree char *text = generate_program(
            seed, &(GenerateOptions){.profile = profile_find(RNG_PICK(&rng, profiles), NULL)});
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) before = module_parse(context, text, strlen(text), "generated", NULL);
        g_autoptr(LLVMModule) after = LLVMCloneModule(before);
        assert_true(pipeline_run(&after, RNG_PICK(&rng, pipelines), &(Toolchain){0}, NULL));
        break_and_check(before, after, &rng, 0.3, &tally);
    }
    assert_true(tally.refuted > 30);
    assert_int_equal(tally.unsound, 0);
}

static LLVMModuleRef read_module(LLVMContextRef context, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = file_read(path, &error);
    LLVMModuleRef module = text ? module_parse(context, text->str, text->len, path, &error) : NULL;
    assert_no_error(error);
    return module;
}

static int break_folders(unsigned breaks, char **folders) {
    Tally tally = {0};
    for (; *folders; folders++) {
        Rng rng = {g_str_hash(*folders)};
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) before = read_module(context, *folders, "before.ll");
        g_autoptr(LLVMModule) after = read_module(context, *folders, "after.ll");
        for (unsigned i = 0; i < breaks; i++)
            break_and_check(before, after, &rng, 0.5, &tally);
    }
    printf("%u broken pairs, %u refuted by the executor, %u proved, %u of those wrongly\n",
           tally.broken, tally.refuted, tally.proved, tally.unsound);
    return tally.unsound > 0;
}

int main(int argc, char **argv) {
    if (argc > 2)
        return break_folders((unsigned)g_ascii_strtoull(argv[1], NULL, 10), argv + 2);
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_step_proves_what_the_executor_refutes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
