// Each line of cases/gcn-values.txt is assembled and run, and must give the value that it states.
#include "core/wave/execute.h"
#include "tests/support/test.h"
#include "validator/machine/machine.h"

#include <string.h>

static void check_line(const char *line) {
    g_auto(GStrv) columns = g_strsplit(line, " | ", 0);
    g_autofree char *code = g_strdelimit(g_strdup(columns[1]), ";", '\n');
    g_autofree char *text = g_strdup_printf("f:\nv_mbcnt_lo_u32_b32 v1, -1, 0\nv_mbcnt_hi_u32_b32 "
                                            "v1, -1, v1\n%s\ns_setpc_b64 s[30:31]\n",
                                            code);
    g_autoptr(GError) error = NULL;
    g_autoptr(Assembly) assembly = assembly_read(text, strlen(text), "values", columns[0], &error);
    assert_no_error(error);
    g_autoptr(WaveInterface) interface = wave_interface_new();
    g_autoptr(WaveProgram) program =
        machine_program(interface, assembly, "f", NULL, 0, false, &error);
    assert_no_error(error);

    const char *equals = strchr(columns[2], '=');
    unsigned lane = equals ? g_ascii_strtoull(columns[2], NULL, 10) : 0;
    uint32_t expected = g_ascii_strtoull(equals ? equals + 1 : columns[2], NULL, 0);
    g_autoptr(World) world = world_new(interface, NULL, NULL, false);
    g_autoptr(Executor) executor = executor_new(program);
    RunOptions options = {world, (LaneMask)bits_ones(program->wave_size), .step_limit = 1 << 20};
    bool returned = executor_run(executor, &options)->returned >> lane & 1;
    uint32_t value = executor_scalar(executor, &program->results.at[0], lane).value;
    if (!returned || value != expected)
        fail_msg("%s: it %s %#x", line, returned ? "gives" : "faults, with", value);
}

TEST(instructions_give_known_values) {
    g_autofree char *table = NULL;
    assert_true(g_file_get_contents(WAVECHECK_SOURCE_DIR "/tests/cases/gcn-values.txt", &table,
                                    NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(table, "\n", 0);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            check_line(*line);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(instructions_give_known_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
