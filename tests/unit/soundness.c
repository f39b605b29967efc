// No proving step, run alone, may prove a pair that the executor refutes, nor call it `bounded` if
// the executor refutes it within the bounds. The target is IR or llc's assembly.
// As a test it breaks generated programs. `test_soundness BREAKS FOLDER...` takes each folder's
// after.ll as it is and then breaks it that often, and with ALIVE_TV set also asks that program
// about every pair that was proved.
#include "core/llvm/compile.h"
#include "core/llvm/module.h"
#include "core/llvm/pipeline.h"
#include "core/support/file.h"
#include "fuzz/gen/generate.h"
#include "tests/support/breakage.h"
#include "tests/support/test.h"
#include "validator/machine/machine.h"

#include <stdio.h>

typedef struct {
    unsigned pairs, refuted, proved, bounded, unsound;
} Tally;

static LLVMValueRef first_definition(LLVMModuleRef module) {
    LLVMValueRef function = LLVMGetFirstFunction(module);
    while (LLVMIsDeclaration(function))
        function = LLVMGetNextFunction(function);
    return function;
}

typedef struct {
    LLVMModuleRef before, after;
    const Assembly *assembly; // of `after`, or NULL
} Subject;

// Z3's limit is its resource count, so that a busy machine gives the same answers.
static const CheckOptions usual = {
    .timeout = 3600, .effort = 100000, .unroll = 1, .rounds = 24, .wave_size = 64, .terse = true};

static Verdict verdict_of(Subject subject, CheckOptions options, unsigned steps) {
    options.steps = steps;
    g_auto(CheckResult) result = {0};
    LLVMValueRef source = first_definition(subject.before);
    assert_true(subject.assembly ? check_machine(source, subject.assembly, &options, &result, NULL)
                                 : check_functions(source, first_definition(subject.after),
                                                   &options, &result, NULL));
    return result.verdict;
}

// The least that `bounded` covers.
static bool is_refuted_within_bounds(Subject subject) {
    CheckOptions options = usual;
    options.trip_limit = options.unroll;
    options.lane_limit = lane_bit(0) | lane_bit(1) | lane_bit(options.wave_size / 2 + 1);
    return verdict_of(subject, options, STEP_EXECUTE) == VERDICT_WRONG;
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

static void compare_engines(Subject subject, const char *how, Tally *tally) {
    static const unsigned steps[] = {STEP_SAME_TEXT, STEP_SAME_TERMS, STEP_ABSTRACT, STEP_EXACT};
    bool is_refuted = verdict_of(subject, usual, STEP_EXECUTE) == VERDICT_WRONG;
    Verdict best = VERDICT_UNKNOWN;
    for (size_t i = 0;
         i < G_N_ELEMENTS(steps) && best != VERDICT_PROVED && (is_refuted || g_getenv("ALIVE_TV"));
         i++) {
        Verdict verdict = verdict_of(subject, usual, steps[i]);
        best = MIN(best, verdict);
    }
    tally->pairs++;
    tally->refuted += is_refuted;
    tally->proved += best == VERDICT_PROVED;
    tally->bounded += best == VERDICT_BOUNDED;
    if (best == VERDICT_PROVED
            ? is_refuted || (!subject.assembly && alive2_refutes(subject.before, subject.after))
            : best == VERDICT_BOUNDED && is_refuted && is_refuted_within_bounds(subject)) {
        g_autofree char *source = module_text(subject.before), *target = module_text(subject.after);
        printf("; %s although %s refutes it (%s)\n%s\n; the target\n%s\n", verdict_name(best),
               is_refuted ? "the executor" : "Alive2", how, source, target);
        tally->unsound++;
    }
}

// With a processor, the target is compiled for it.
static void break_and_check(LLVMModuleRef before, LLVMModuleRef after, const char *cpu, Rng *rng,
                            Tally *tally) {
    const char *how;
    g_autoptr(LLVMModule) broken = break_module(after, rng, &how);
    if (!broken)
        return;
    g_autofree char *arguments =
        cpu ? g_strconcat("-mattr=+wavefrontsize64 -mcpu=", cpu, NULL) : NULL;
    g_autofree char *text = cpu ? compile_module(broken, arguments, &(Toolchain){0}, NULL) : NULL;
    g_autoptr(Assembly) assembly =
        text ? assembly_parse(text, strlen(text), "llc", NULL, NULL) : NULL;
    assert_true(!cpu || assembly);
    compare_engines((Subject){before, broken, assembly}, how, tally);
}

static LLVMModuleRef generate(LLVMContextRef context, uint64_t seed, const char *profile) {
    g_autofree char *text =
        generate_program(seed, &(GenerateOptions){.profile = profile_find(profile, NULL)});
    return module_parse(context, text, strlen(text), "generated", NULL);
}

static void print_tally(const Tally *tally) {
    printf("%u pairs, %u refuted by the executor, %u proved and %u bounded, %u of those wrongly\n",
           tally->pairs, tally->refuted, tally->proved, tally->bounded, tally->unsound);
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
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) before = generate(context, seed, RNG_PICK(&rng, profiles));
        g_autoptr(LLVMModule) after = LLVMCloneModule(before);
        assert_true(pipeline_run(&after, RNG_PICK(&rng, pipelines), &(Toolchain){0}, NULL));
        compare_engines((Subject){before, after, NULL}, "as the pass left it", &tally);
        break_and_check(before, after, NULL, &rng, &tally);
    }
    print_tally(&tally);
    assert_true(tally.refuted > 30);
    assert_int_equal(tally.unsound, 0);
}

TEST(nor_does_one_against_assembly) {
    static const char *const profiles[] = {"wave", "mixed"};
    static const char *const cpus[] = {"gfx900", "gfx1030", "gfx1100"};
    Rng rng = {6};
    Tally tally = {0};
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autoptr(LLVMModule) before = generate(context, seed, RNG_PICK(&rng, profiles));
        if (g_str_has_prefix(LLVMGetTarget(before), "amdgcn"))
            break_and_check(before, before, RNG_PICK(&rng, cpus), &rng, &tally);
    }
    print_tally(&tally);
    assert_true(tally.refuted > 5);
    assert_int_equal(tally.unsound, 0);
}

static LLVMModuleRef counter(LLVMContextRef context, unsigned odd_trip) {
    g_autofree char *text = g_strdup_printf(
        "define i1 @f(i3 noundef %%n) {\nentry:\n  br label %%loop\nloop:\n"
        "  %%i = phi i3 [ 0, %%entry ], [ %%next, %%loop ]\n  %%next = add i3 %%i, 1\n"
        "  %%last = icmp eq i3 %%i, %%n\n  br i1 %%last, label %%done, label %%loop\ndone:\n"
        "  %%wide = zext i3 %%i to i8\n  %%r = icmp eq i8 %%wide, %u\n  ret i1 %%r\n}\n",
        odd_trip);
    return module_parse(context, text, strlen(text), "counter", NULL);
}

TEST(the_bounds_hide_a_late_difference_and_not_an_early_one) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) never = counter(context, 9);
    g_autoptr(LLVMModule) late = counter(context, 6);
    g_autoptr(LLVMModule) early = counter(context, 1);
    assert_int_equal(verdict_of((Subject){never, late, NULL}, usual, STEP_EXECUTE), VERDICT_WRONG);
    assert_false(is_refuted_within_bounds((Subject){never, late, NULL}));
    assert_true(is_refuted_within_bounds((Subject){never, early, NULL}));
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
        compare_engines((Subject){before, after, NULL}, *folders, &tally);
        for (unsigned i = 0; i < breaks; i++)
            break_and_check(before, after, NULL, &rng, &tally);
    }
    print_tally(&tally);
    return tally.unsound > 0;
}

int main(int argc, char **argv) {
    if (argc > 2)
        return break_folders((unsigned)g_ascii_strtoull(argv[1], NULL, 10), argv + 2);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_step_proves_what_the_executor_refutes),
        cmocka_unit_test(nor_does_one_against_assembly),
        cmocka_unit_test(the_bounds_hide_a_late_difference_and_not_an_early_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
