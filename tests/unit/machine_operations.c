// The instruction table against the IR: llc compiles each line of cases/gcn-operations.txt, once
// with arguments in VGPRs and once in SGPRs, and both sides must compute the same.
#include "core/llvm/compile.h"
#include "core/llvm/module.h"
#include "tests/support/test.h"
#include "validator/machine/machine.h"

#include <string.h>

// Each configuration takes a different share of the functions, to keep the test quick.
enum { SHARES = 4, ROUNDS = 8 };

static const struct {
    const char *cpu, *options;
} configurations[] = {
    {"gfx900", "-O2"},  {"gfx906", "-O0"},
    {"gfx90a", "-O1"},  {"gfx942", "-O3"},
    {"gfx1030", "-O2"}, {"gfx1100", "-O2"},
    {"gfx1201", "-O2"}, {"gfx1201", "-O0 -mattr=+wavefrontsize64"},
};

static const char *type_list(const char *name) {
    return !strcmp(name, "ints")     ? "i8,i16,i32,i64,<2 x i16>,<4 x i8>"
           : !strcmp(name, "floats") ? "half,float,double,<2 x half>,<2 x float>"
                                     : name;
}

static void replace_integer(GString *text, const char *mark, const char *shape, unsigned bits) {
    g_autofree char *type = g_strdup_printf("%si%u%s", shape, bits, *shape ? ">" : "");
    g_string_replace(text, mark, type, 0);
}

static void fill_in(GString *text, const char *type) {
    const char *cross = strstr(type, "x "), *start = cross ? cross + 2 : type;
    g_autofree char *shape = g_strndup(type, start - type);
    g_autofree char *element = g_strndup(start, strcspn(start, ">"));
    unsigned bits = *element == 'i'   ? g_ascii_strtoull(element + 1, NULL, 10)
                    : *element == 'd' ? 64
                    : *element == 'f' ? 32
                                      : 16;
    if (!cross) {
        g_autoptr(GRegex) splat = g_regex_new("splat \\(\\$E ([^)]*)\\)", 0, 0, NULL);
        g_autofree char *scalar = g_regex_replace(splat, text->str, -1, 0, "\\1", 0, NULL);
        g_string_assign(text, scalar);
    }
    g_string_replace(text, "$P",
                     "%i = call i32 @llvm.amdgcn.workitem.id.x(); %j = and i32 %i, 63; "
                     "%p = getelementptr [16 x i8], ptr addrspace(1) @cells, i32 %j",
                     0);
    g_string_replace(text, "$T", type, 0);
    g_string_replace(text, "$E", element, 0);
    replace_integer(text, "$B", shape, 1);
    replace_integer(text, "$I", shape, bits);
    replace_integer(text, "$W", shape, 2 * bits);
    g_string_replace(text, "; ", "\n", 0);
}

static void append_function(GString *module, const char *name, bool is_kernel, const char *type,
                            const char *result, const char *body) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (is_kernel)
        g_string_printf(
            text,
            "define amdgpu_kernel void @\"s%s\"(ptr addrspace(1) align 64 %%out, $T %%a, "
            "$T %%b, $T %%c) #0 {; %s; store %s %%r, ptr addrspace(1) %%out; ret void; }; ",
            name, body, result);
    else
        g_string_printf(text,
                        "define %s @\"v%s\"($T %%a, $T %%b, $T %%c) #0 {; %s; ret %s %%r; }; ",
                        result, name, body, result);
    fill_in(text, type);
    g_string_append(module, text->str);
}

// Functions are named by their line and their type's place in it.
static char *module_for(const char *cpu, unsigned share) {
    g_autofree char *table = NULL;
    assert_true(g_file_get_contents(WAVECHECK_SOURCE_DIR "/tests/cases/gcn-operations.txt", &table,
                                    NULL, NULL));
    GString *module = g_string_new("target triple = \"amdgcn-amd-amdhsa\"\n"
                                   "@cells = external addrspace(1) global [1024 x i8], align 16\n");
    g_string_append_printf(module, "attributes #0 = { \"target-cpu\"=\"%s\" }\n", cpu);
    g_auto(GStrv) lines = g_strsplit(table, "\n", 0);
    for (unsigned line = 0; lines[line]; line++) {
        g_auto(GStrv) columns = g_strsplit(lines[line], " | ", 0);
        if (!*lines[line] || *lines[line] == '#' ||
            (columns[3] && !g_pattern_match_simple(columns[3], cpu)))
            continue;
        g_auto(GStrv) types = g_strsplit(type_list(columns[0]), ",", 0);
        for (unsigned i = 0; types[i]; i++)
            for (unsigned is_kernel = 0; is_kernel < 2; is_kernel++) {
                g_autofree char *name = g_strdup_printf("_line%u_type%u", line + 1, i + 1);
                if ((line + i + 2 * is_kernel) % SHARES == share || (columns[3] && !is_kernel))
                    append_function(module, name, is_kernel, types[i], columns[1], columns[2]);
            }
    }
    return g_string_free(module, false);
}

static void check_configuration(const char *cpu, const char *options, unsigned share) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = module_for(cpu, share);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = module_parse(context, text, strlen(text), "operations", &error);
    assert_no_error(error);
    g_autofree char *arguments = g_strdup_printf("-mcpu=%s %s", cpu, options);
    g_autofree char *code = compile_module(module, arguments, &(Toolchain){0}, &error);
    assert_no_error(error);
    g_autoptr(Assembly) assembly = assembly_parse(code, strlen(code), "operations.s", NULL, &error);
    assert_no_error(error);

    unsigned count = assembly_function_count(assembly), compared = 0;
    for (unsigned i = 0; i < count; i++) {
        const char *name = assembly_function_name(assembly, i);
        CheckOptions check = {.steps = STEP_EXECUTE, .timeout = 600, .rounds = ROUNDS};
        g_auto(CheckResult) result = {0};
        assert_true(
            check_machine(LLVMGetNamedFunction(module, name), assembly, &check, &result, &error));
        if (result.verdict != VERDICT_UNKNOWN)
            fail_msg("%s with %s: %s\n%s", name, arguments, result.reason,
                     result.explanation ? result.explanation : "");
        compared += result.runs > 0;
    }
    assert_in_range(count, 200, 1000);
    assert_in_range(compared, count * 97 / 100, count);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
}

TEST(instructions_agree_with_the_ir) {
    for (unsigned i = 0; i < G_N_ELEMENTS(configurations); i++)
        check_configuration(configurations[i].cpu, configurations[i].options, i % SHARES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(instructions_agree_with_the_ir)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
