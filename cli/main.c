// Picks the command from the program's name or its first argument.
#include "cli/command.h"
#include "core/llvm/toolchain.h"
#include "validator/module/version.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(name) extern const Command command_##name;
#include "commands.inc"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "commands.inc" // NOLINT(readability-duplicate-include)
#undef COMMAND
    NULL};

static const Command *find_command(const char *name) {
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static void print_usage(FILE *out) {
    fputs("usage: wavecheck COMMAND [--help] ...\n       wavecheck --version\n\n", out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
}

static ExitStatus print_version(void) {
    g_autofree char *llvm = toolchain_version(NULL, NULL);
    printf("wavecheck %s\nLLVM %s\nZ3 %s\n", WAVECHECK_VERSION, llvm, solver_version());
    return EXIT_CLEAN;
}

static ExitStatus dispatch(int argc, char **argv) {
    g_autofree char *program = g_path_get_basename(argv[0]);
    // The flags after a launcher's command are that command's.
    bool launches = argc > 3 && (g_str_equal(argv[1], "cc") || g_str_equal(argv[1], "build"));
    if (argc > 1 && !launches && strcmp(argv[argc - 1], "--version") == 0)
        return print_version();
    const Command *command = find_command(program);
    if (command)
        return command->run(command, argc, argv);
    if (argc > 1 && (command = find_command(argv[1]))) {
        g_autofree char *name = g_strconcat("wavecheck ", command->name, NULL);
        g_set_prgname(name);
        return command->run(command, argc - 1, argv + 1);
    }
    bool asked = argc > 1 && (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"));
    if (argc > 1 && !asked)
        fprintf(stderr, "wavecheck: error: there is no command '%s'\n", argv[1]);
    print_usage(asked ? stdout : stderr);
    return asked ? EXIT_CLEAN : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    // GLib then takes flags and prints help as UTF-8, whatever the user's locale.
    setlocale(LC_CTYPE, "C.UTF-8");
    // If this is inherited as ignored, the exit status of every child is lost.
    signal(SIGCHLD, SIG_DFL);
    ExitStatus status = dispatch(argc, argv);
    if (status == EXIT_BAD_INPUT || (fflush(stdout) == 0 && !ferror(stdout)))
        return status;
    fputs("wavecheck: error: cannot write to standard output\n", stderr);
    return EXIT_BAD_INPUT;
}
