// wavecheck build: runs a build whose compiles go through `wavecheck cc`, and ends with one report.
#include "cli/command.h"
#include "cli/launch.h"
#include "core/support/install.h"
#include "core/support/json.h"
#include "validator/suite/build.h"
#include "validator/suite/suite.h"

// CMake reads these when it first configures a folder.
static void name_launcher(void) {
    static const char *const variables[] = {
        "CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_HIP_COMPILER_LAUNCHER"};
    g_autofree char *program = install_program(),
                    *launcher = g_strconcat(program ? program : "wavecheck", ";cc", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        g_setenv(variables[i], launcher, TRUE);
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *folder = NULL, *timeout = NULL;
    const GOptionEntry flags[] = {
        TEXT_FLAG("out", &folder, "DIR", "For the records (" BUILD_FOLDER ")"),
        TEXT_FLAG("timeout", &timeout, "SECONDS", "For the whole check of one function (2)"),
        {0}};
    GError *error = NULL;
    char **build = command_parse_prefix(command, flags, argc, argv, &error);
    if (!build)
        return command_fail(error);
    g_autofree char *place = g_canonicalize_filename(folder ? folder : BUILD_FOLDER, NULL);
    g_setenv(BUILD_VARIABLE, place, TRUE);
    if (timeout)
        g_setenv(TIMEOUT_VARIABLE, timeout, TRUE);
    name_launcher();
    ExitStatus status = launch_and_wait(build);
    g_autoptr(json_t) checks = build_read(place, &error);
    Verdict verdict;
    if (!checks || !suite_report(checks, &(SuiteOptions){0}, stdout, &verdict, &error))
        fprintf(stderr, "wavecheck: warning: %s; does the build run `wavecheck cc clang`?\n",
                error->message);
    g_clear_error(&error);
    return status;
}

const Command command_build = {
    "build", "COMMAND [ARGUMENT...]",
    "Run a build that uses `wavecheck cc`, print one report, and exit as the build does",
    "wavecheck build make CC='wavecheck cc clang'", run};
