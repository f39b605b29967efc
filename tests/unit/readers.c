// Feeds damaged files to our own readers, which must accept them or say why not. An argument sets
// the number of rounds, for a longer run under ASan.
#include "core/gcn/read/mir.h"
#include "core/llvm/compile.h"
#include "core/llvm/pipeline_syntax.h"
#include "core/support/file.h"
#include "core/support/rng.h"
#include "fuzz/campaign/config.h"
#include "fuzz/finding/report.h"
#include "tests/support/test.h"
#include "validator/hazard/hazard.h"
#include "validator/machine/machine.h"
#include "validator/module/dumps.h"

static unsigned rounds = 1000;

static void damage(Rng *rng, GString *text) {
    static const char *const tokens[] = {
        "\n",   " ",  ",",   ":",  "[",          "]",     "(",
        ")",    "<",  ">",   "\"", "=",          "-",     "%",
        "\xff", "0",  "255", "-1", "4294967296", "1e400", "99999999999999999999",
        "null", "{}", "[]"};
    size_t at = rng_below(rng, (uint32_t)text->len + 1);
    size_t length = 1 + rng_below(rng, 1U << rng_below(rng, 7));
    length = MIN(length, text->len - at);
    const char *token = tokens[rng_below(rng, G_N_ELEMENTS(tokens))];
    g_autofree char *piece = g_strndup(text->str + at, length);
    switch (rng_below(rng, 5)) {
    case 0:
        g_string_erase(text, (gssize)at, (gssize)length);
        break;
    case 1:
        g_string_insert(text, rng_below(rng, (uint32_t)text->len + 1), piece);
        break;
    case 2:
        at += strcspn(text->str + at, G_CSET_DIGITS);
        g_string_erase(text, (gssize)at, (gssize)strspn(text->str + at, G_CSET_DIGITS));
        g_string_insert(text, (gssize)at, token);
        break;
    case 3:
        g_string_insert(text, (gssize)at, token);
        break;
    default:
        g_string_truncate(text, rng_below(rng, 8) ? text->len : at);
    }
}

typedef bool Reader(const GString *text, GError **error);

static void fuzz_reader(Reader *reader, const char *original, unsigned count) {
    Rng rng = {1};
    unsigned accepted = 0;
    for (unsigned round = 0; round < count; round++) {
        g_autoptr(GString) text = g_string_new(original);
        for (unsigned edits = round ? 1 + rng_below(&rng, 4) : 0; edits; edits--)
            damage(&rng, text);
        g_autoptr(GError) error = NULL;
        bool ok = reader(text, &error);
        if (!round)
            assert_no_error(error);
        assert_true(ok == !error);
        accepted += ok;
    }
    assert_in_range(accepted, 2, count - 1);
}

static char *compile_example(const char *name, const char *arguments) {
    g_autofree char *path = g_build_filename(WAVECHECK_SOURCE_DIR, "examples", name, NULL);
    g_autoptr(GString) text = file_read(path, NULL);
    return compile_text(text, arguments, &(Toolchain){0}, NULL);
}

static bool read_assembly(const GString *text, GError **error) {
    assembly_detect(text->str, text->len);
    g_autoptr(Assembly) assembly = assembly_parse(text->str, text->len, "input", NULL, error);
    for (unsigned i = 0; assembly && i < assembly_function_count(assembly); i++) {
        g_autoptr(WaveInterface) interface = wave_interface_new();
        g_autoptr(WaveProgram) program = machine_program(
            interface, assembly, assembly_function_name(assembly, i), NULL, 0, false, error);
        if (!program)
            return false;
    }
    return assembly;
}

TEST(assembly) {
    g_autofree char *shader = compile_example("overwrite.ll", "-mcpu=gfx1100");
    g_autofree char *function = compile_example("ballots.ll", "-mcpu=gfx900 -O0");
    fuzz_reader(read_assembly, shader, rounds / 2);
    fuzz_reader(read_assembly, function, rounds / 2);
}

static bool read_mir(const GString *text, GError **error) {
    mir_detect(text->str, text->len);
    g_autoptr(MirModule) module = mir_parse(text->str, text->len, "input", error);
    for (unsigned i = 0; module && i < module->functions.count; i++) {
        g_auto(CheckResult) result = {0};
        hazard_check_mir(module->functions.at[i], &result);
    }
    return module;
}

TEST(mir) {
    g_autofree char *text = compile_example("overwrite.ll", "-mcpu=gfx900 -stop-after=amdgpu-isel");
    fuzz_reader(read_mir, text, rounds);
}

static bool read_config(const GString *text, GError **error) {
    g_auto(CampaignConfig) config = {0};
    return config_parse(text->str, "input", &config, error);
}

TEST(config) {
    g_autoptr(GString) text = file_read(WAVECHECK_SOURCE_DIR "/nightly/default.conf", NULL);
    fuzz_reader(read_config, text->str, rounds);
}

static bool read_dumps(const GString *text, GError **error) {
    g_autoptr(Input) input = input_new("input", g_string_new(text->str), error);
    g_autoptr(GPtrArray) dumps = input ? dumps_split(input, error) : NULL;
    return dumps;
}

TEST(dumps) {
    fuzz_reader(read_dumps,
                "; *** IR Dump Before A on (f) ***\n; ModuleID = 'm'\ndefine void @f() {}\n"
                "*** IR Dump After B on f omitted because no change ***\n"
                "*** IR Dump After C on loop %l in function f ***\n; ModuleID\ndefine \n",
                rounds);
}

static bool never(const char *element G_GNUC_UNUSED) {
    return false;
}

static bool read_pipeline(const GString *text, GError **error) {
    if (!pipeline_check_syntax(text->str, error))
        return false;
    g_ptr_array_unref(pipeline_flatten(text->str, NULL, never));
    return true;
}

TEST(pipeline) {
    fuzz_reader(read_pipeline, "require<aa>,function<eager-inv>(a<b;c=1>,repeat<2>(loop(d)),e),f",
                rounds);
}

static char *folder;

static bool read_finding(const GString *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, "finding.json", NULL);
    folder_remove(path);
    assert_true(file_write(path, text->str, -1, NULL));
    g_auto(Finding) finding = {0};
    if (!finding_load(folder, &finding, error))
        return false;
    g_free(finding_id(&finding));
    g_free(finding_bug_report(&finding, NULL));
    g_free(finding_lit_test(&finding));
    return true;
}

TEST(finding) {
    folder = g_dir_make_tmp(NULL, NULL);
    assert_true(file_write_in(folder, "before.ll", "define void @f() { ret void }", NULL));
    fuzz_reader(
        read_finding,
        "{\"format\": 1, \"kind\": \"wrong\", \"signature\": \"s1\", \"passes\": \"gvn,dce\",\n"
        "\"llc_args\": \"-mcpu=gfx900 -O2\", \"function\": \"f1\", \"reason\": \"lane 1\",\n"
        "\"witness\": {\"exec\": \"0x3\", \"args\": {\"x\": [1, 2]}}}",
        rounds);
    folder_remove(folder);
    g_free(folder);
}

int main(int argc, char **argv) {
    if (argc > 1)
        rounds = (unsigned)g_ascii_strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(assembly), cmocka_unit_test(mir),
                                       cmocka_unit_test(config),   cmocka_unit_test(dumps),
                                       cmocka_unit_test(pipeline), cmocka_unit_test(finding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
