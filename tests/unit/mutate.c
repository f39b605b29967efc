// Every mutator changes programs, keeps them valid, and does the same for the same seed.
#include "fuzz/mutate/mutate.h"
#include "core/llvm/module.h"
#include "fuzz/gen/generate.h"
#include "tests/support/test.h"
#include "validator/reduce/complications.h"

#include <stdlib.h>
#include <string.h>

// What a user's own tests may hold, and the generator never prints.
static const char FOREIGN[] =
    "%S = type { i32, [2 x i8] }\n"
    "@g = global %S zeroinitializer\n"
    "declare i32 @personality(...)\n"
    "declare i32 @may_throw(ptr)\n"
    "declare token @llvm.experimental.convergence.anchor()\n"
    "declare void @together(i32) convergent\n"
    "define i32 @f(i32 %x, <vscale x 2 x i32> %s) convergent personality ptr @personality {\n"
    "  %p = getelementptr %S, ptr @g, i32 %x, i32 1, i32 1\n"
    "  %t = call token @llvm.experimental.convergence.anchor()\n"
    "  %e = extractelement <vscale x 2 x i32> %s, i32 0\n"
    "  %r = invoke i32 @may_throw(ptr %p) to label %ok unwind label %pad\n"
    "ok:\n"
    "  call void @together(i32 %r) [ \"convergencectrl\"(token %t) ]\n"
    "  indirectbr ptr blockaddress(@f, %end), [label %end]\n"
    "pad:\n"
    "  %l = landingpad { ptr, i32 } cleanup\n"
    "  br label %end\n"
    "end:\n"
    "  %v = phi i32 [ %r, %ok ], [ %e, %pad ]\n"
    "  ret i32 %v\n"
    "dead:\n"
    "  %self = add i32 %self, 1\n"
    "  br label %dead\n"
    "}\n"
    "define i32 @caller(i32 %x) {\n"
    "  %r = musttail call i32 @caller(i32 %x)\n"
    "  ret i32 %r\n"
    "}\n";

static Program program_of(const char *text) {
    return (Program){text, strlen(text)};
}

static char *generated(const char *profile, uint64_t seed) {
    return generate_program(seed, &(GenerateOptions){.profile = profile_find(profile, NULL)});
}

// As LLVM prints it.
static char *assert_valid(LLVMContextRef context, const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "mutant", &error);
    assert_no_error(error);
    return module_text(module);
}

static unsigned scaled(unsigned count) {
    const char *scale = getenv("WAVECHECK_TEST_SCALE");
    return count * (scale ? strtoul(scale, NULL, 10) : 1);
}

TEST(each_mutator_changes_programs) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    for (unsigned mutator = 0; mutator_name(mutator); mutator++) {
        unsigned changed = 0;
        for (unsigned seed = 0; seed < scaled(60); seed++) {
            g_autofree char *text = generated(seed % 2 ? "wave" : "twins", seed);
            g_autofree char *donor = generated(seed % 2 ? "wave" : "twins", seed + 1000);
            g_autofree char *mutant =
                mutate_with(mutator, context, program_of(text), program_of(donor), seed);
            if (!mutant)
                continue;
            g_autofree char *before = assert_valid(context, text);
            g_autofree char *after = assert_valid(context, mutant);
            changed += !g_str_equal(strstr(before, "define"), strstr(after, "define"));
        }
        if (changed < scaled(3))
            fail_msg("%s changed only %u programs", mutator_name(mutator), changed);
    }
}

TEST(mutants_of_mutants_stay_valid) {
    for (unsigned seed = 0; seed < scaled(24); seed++) {
        g_autoptr(LLVMContext) context = LLVMContextCreate();
        g_autofree char *text = seed % 2 ? generated("mixed", seed) : g_strdup(FOREIGN);
        g_autofree char *donor = seed % 3 ? generated("mixed", ~seed) : g_strdup(FOREIGN);
        unsigned mutated = 0;
        for (unsigned step = 0; step < 20; step++) {
            char *mutant = (step % 4 ? mutate_program : mutate_crossover)(
                context, program_of(text), program_of(donor), 100 * seed + step);
            if (!mutant)
                continue;
            g_free(assert_valid(context, mutant));
            g_free(text);
            text = mutant;
            mutated++;
        }
        assert_in_range(mutated, 15, 20);
    }
}

static bool is_irreducible(LLVMContextRef context, const char *text) {
    g_autoptr(LLVMModule) module = module_parse(context, text, strlen(text), "", NULL);
    return module_complications(module) & COMPLICATION_IRREDUCIBLE;
}

TEST(extra_edges_make_loops_irreducible) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    unsigned made = 0, add_edge = 0;
    while (!g_str_equal(mutator_name(add_edge), "add-edge"))
        add_edge++;
    for (unsigned seed = 0; seed < 200; seed++) {
        g_autofree char *text = generated("loops", seed);
        g_autofree char *mutant =
            mutate_with(add_edge, context, program_of(text), (Program){0}, seed);
        made += mutant && is_irreducible(context, mutant) && !is_irreducible(context, text);
    }
    assert_in_range(made, 3, 200);
}

TEST(a_seed_names_one_mutant) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autofree char *text = generated("control", 3);
    g_autofree char *first = mutate_program(context, program_of(text), program_of(text), 9);
    g_autofree char *again = mutate_program(context, program_of(text), program_of(text), 9);
    assert_string_equal(first, again);
    assert_null(mutate_program(context, program_of("define add i32"), (Program){0}, 9));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mutator_changes_programs),
        cmocka_unit_test(mutants_of_mutants_stay_valid),
        cmocka_unit_test(extra_edges_make_loops_irreducible),
        cmocka_unit_test(a_seed_names_one_mutant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
