#include "cli/launch.h"

#include "core/support/error.h"

#include <stdio.h>
#include <sys/wait.h>

enum { NOT_STARTED = 127, BY_SIGNAL = 128 };

static bool takes_next_word(const GOptionEntry *flags, const char *word) {
    for (; flags->long_name; flags++)
        if (g_str_has_prefix(word, "--") && g_str_equal(word + 2, flags->long_name))
            return true;
    return false;
}

char **command_parse_prefix(const Command *command, const GOptionEntry *flags, int argc,
                            char **argv, GError **error) {
    int first = 1;
    while (first < argc && *argv[first] == '-')
        first += 1 + takes_next_word(flags, argv[first]);
    int count = MIN(first, argc);
    g_autofree char **own = g_memdup2(argv, (count + 1) * sizeof *argv);
    char **left = own;
    own[count] = NULL;
    if (!command_parse_flags(command, flags, &count, &left, error))
        return NULL;
    if (first < argc)
        return argv + first;
    fail_with(error, ERROR_BAD_INPUT, "give a command to run; see --help");
    return NULL;
}

ExitStatus launch_and_wait(char **argv) {
    // make's job server is a pair of inherited descriptors.
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, NULL, flags, NULL, NULL, NULL, NULL, &status, &error))
        fprintf(stderr, "wavecheck: error: %s\n", error->message);
    return error                 ? NOT_STARTED
           : WIFSIGNALED(status) ? BY_SIGNAL + WTERMSIG(status)
                                 : WEXITSTATUS(status);
}
