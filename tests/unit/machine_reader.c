// Damaged assembly gets an error or a verdict, never a crash; and damage that matters is seen.
#include "core/llvm/compile.h"
#include "core/llvm/module.h"
#include "core/support/rng.h"
#include "fuzz/gen/generate.h"
#include "tests/support/test.h"
#include "validator/machine/machine.h"

#include <string.h>

enum { MUTANTS_EACH = 16 };

// One for each target, unless the command line asks for more.
static unsigned programs = 5;

typedef struct {
    LLVMContextRef context;
    LLVMModuleRef module;
    GStrv lines; // of its assembly
} Sample;

static Sample sample_new(unsigned seed) {
    static const char *const targets[] = {"-mcpu=gfx900 -O2", "-mcpu=gfx90a -O0",
                                          "-mcpu=gfx1030 -O0", "-mcpu=gfx1100 -O2",
                                          "-mcpu=gfx1201 -O2"};
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        generate_program(seed, &(GenerateOptions){.profile = profile_find("backend", NULL)});
    Sample sample = {.context = LLVMContextCreate()};
    sample.module = module_parse(sample.context, text, strlen(text), "sample", &error);
    assert_no_error(error);
    g_autofree char *code = compile_module(sample.module, targets[seed % G_N_ELEMENTS(targets)],
                                           &(Toolchain){0}, &error);
    assert_no_error(error);
    sample.lines = g_strsplit(code, "\n", 0);
    return sample;
}

static void sample_clear(Sample *sample) {
    g_strfreev(sample->lines);
    LLVMDisposeModule(sample->module);
    LLVMContextDispose(sample->context);
}

// VERDICT_COUNT if the text was refused.
static Verdict check_with_line(const Sample *sample, unsigned index, char *line) {
    char *original = sample->lines[index];
    sample->lines[index] = line;
    g_autofree char *text = g_strjoinv("\n", sample->lines);
    sample->lines[index] = original;
    g_autoptr(GError) error = NULL;
    g_autoptr(Assembly) assembly = assembly_parse(text, strlen(text), "mutant.s", NULL, &error);
    CheckOptions options = {.steps = STEP_EXECUTE, .timeout = 600, .rounds = 4, .terse = true};
    g_auto(CheckResult) result = {0};
    if (!assembly || !check_machine(LLVMGetNamedFunction(sample->module, "f"), assembly, &options,
                                    &result, &error)) {
        assert_true(g_str_has_prefix(error->message, "mutant.s:"));
        return VERDICT_COUNT;
    }
    assert_non_null(result.reason);
    return result.verdict;
}

static bool is_instruction(const char *line) {
    return *line == '\t' && g_ascii_islower(line[1]);
}

// Mostly an instruction.
static unsigned pick_line(const Sample *sample, Rng *rng) {
    unsigned count = g_strv_length(sample->lines), index = rng_below(rng, count);
    for (unsigned tries = rng_percent(rng, 85) ? 50 : 0;
         tries && !is_instruction(sample->lines[index]); tries--)
        index = rng_below(rng, count);
    return index;
}

static char *damage(const Sample *sample, const char *line, Rng *rng) {
    static const char *const words[] = {"exec",
                                        "exec_lo",
                                        "exec_hi",
                                        "vcc",
                                        "scc",
                                        "m0",
                                        "off",
                                        "null",
                                        "v255",
                                        "v0.h",
                                        "s[0:3]",
                                        "s[104:105]",
                                        "v[0:1]",
                                        "a0",
                                        "v[3:0]",
                                        "-v1",
                                        "|s2|",
                                        "sext(v0)",
                                        "-1",
                                        "0.5",
                                        "1e999",
                                        "0xffffffffffffffffff",
                                        "",
                                        ",",
                                        "clamp",
                                        "offen",
                                        "offset:-4",
                                        "op_sel:[1,1,1,1]",
                                        "row_shr:99",
                                        "::",
                                        "f@rel32@lo+4",
                                        "hwreg(",
                                        "v_mov_b32_dpp",
                                        "v_cmpx_eq_u64",
                                        "s_movreld_b64",
                                        "ds_swizzle_b32",
                                        "4294967295"};
    g_auto(GStrv) own = g_strsplit_set(line, " \t", 0);
    g_auto(GStrv) other = g_strsplit_set(sample->lines[pick_line(sample, rng)], " \t", 0);
    unsigned count = g_strv_length(own), other_count = g_strv_length(other);
    if (!count || !other_count || rng_percent(rng, 10))
        return g_strndup(line, rng_below(rng, strlen(line) + 1));
    unsigned at = rng_below(rng, count);
    const char *word =
        rng_percent(rng, 50) ? RNG_PICK(rng, words) : other[MIN(at, other_count - 1)];
    bool needs_comma = g_str_has_suffix(own[at], ",") && !g_str_has_suffix(word, ",");
    g_free(own[at]);
    own[at] = g_strconcat(word, needs_comma ? "," : "", NULL);
    return g_strjoinv(" ", own);
}

TEST(damaged_assembly_is_handled) {
    unsigned verdicts[VERDICT_COUNT + 1] = {0}, intact = 0;
    for (unsigned seed = 1; seed <= programs; seed++) {
        Sample sample = sample_new(seed);
        Rng rng = {seed};
        intact += check_with_line(&sample, 0, sample.lines[0]) == VERDICT_UNKNOWN;
        for (unsigned i = 0; i < MUTANTS_EACH; i++) {
            unsigned index = pick_line(&sample, &rng);
            g_autofree char *line = damage(&sample, sample.lines[index], &rng);
            verdicts[check_with_line(&sample, index, line)]++;
        }
        sample_clear(&sample);
    }
    unsigned mutants = programs * MUTANTS_EACH;
    print_message("%u damaged texts: %u wrong, %u unsupported, %u refused\n", mutants,
                  verdicts[VERDICT_WRONG], verdicts[VERDICT_UNSUPPORTED], verdicts[VERDICT_COUNT]);
    assert_in_range(intact, programs - programs / 20, programs); // llc has bugs of its own
    assert_in_range(verdicts[VERDICT_WRONG], mutants / 25, mutants);
    assert_in_range(verdicts[VERDICT_UNSUPPORTED], mutants / 10, mutants);
    assert_in_range(verdicts[VERDICT_COUNT], 1, mutants);
}

TEST(assembly_is_told_from_ir_and_mir) {
    static const struct {
        const char *text;
        bool is_assembly;
    } texts[] = {
        {"\t.text\n\t.amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n", true},
        {"f:\n  s_endpgm", true},
        {"define void @f() {\nv_next:\n  ret void\n}\n", false},
        {"--- |\n  s_mov_b32\n", false},
        {"module asm \".amdgcn_target\"\n", false},
        {"", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_int_equal(assembly_detect(texts[i].text, strlen(texts[i].text)),
                         texts[i].is_assembly);
}

int main(int argc, char **argv) {
    if (argc > 1)
        programs = g_ascii_strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_assembly_is_handled),
                                       cmocka_unit_test(assembly_is_told_from_ir_and_mir)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
