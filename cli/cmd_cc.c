// wavecheck cc: a compiler launcher that checks what clang does, and never changes the build.
#include "cli/command.h"
#include "cli/launch.h"
#include "core/support/error.h"
#include "validator/suite/build.h"

#include <stdio.h>

static const double function_seconds = 2;

typedef struct {
    char **argv;
    const char *folder;
    double timeout;
} Compile;

static int record(void *context, GString *reply) {
    const Compile *compile = context;
    ValidationOptions options = {.check = CHECK_DEFAULTS, .jobs = 1};
    options.check.timeout = compile->timeout;
    options.check.undef_inputs = true;
    g_autoptr(GError) error = NULL;
    if (!build_record(compile->argv, &options, compile->folder, &error))
        g_string_append(reply, error->message);
    return error != NULL;
}

// In a child, so that nothing that the check does can fail the build.
static void check_compile(Compile compile) {
    g_auto(ProcessResult) result = {0};
    g_autoptr(GError) error = NULL;
    if (process_call(record, &compile, NULL, &result, &error) && process_succeeded(&result))
        return;
    g_autofree char *end = error ? NULL : process_describe_end(&result);
    fprintf(stderr, "wavecheck: warning: this compile was not checked: %s\n",
            error                ? error->message
            : result.output->len ? result.output->str
                                 : end);
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *folder = NULL;
    const char *given = g_getenv(TIMEOUT_VARIABLE);
    double timeout = given ? g_ascii_strtod(given, NULL) : 0;
    const GOptionEntry flags[] = {
        TEXT_FLAG("out", &folder, "DIR",
                  "For the records ($" BUILD_VARIABLE ", or " BUILD_FOLDER ")"),
        REAL_FLAG("timeout", &timeout, "SECONDS", "For the whole check of one function (2)"),
        {0}};
    GError *error = NULL;
    char **compiler = command_parse_prefix(command, flags, argc, argv, &error);
    if (!compiler)
        return command_fail(error);
    ExitStatus status = launch_and_wait(compiler);
    const char *named = folder ? folder : g_getenv(BUILD_VARIABLE);
    if (status == EXIT_CLEAN)
        check_compile((Compile){compiler, named && *named ? named : BUILD_FOLDER,
                                timeout > 0 ? timeout : function_seconds});
    return status;
}

const Command command_cc = {
    "cc", "COMPILER [ARGUMENT...]",
    "Run clang, then check its passes and its AMDGPU code; `report` sums up",
    "make CC='wavecheck cc --out /tmp/checked clang'", run};
