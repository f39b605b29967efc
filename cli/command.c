#include "cli/command.h"

#include <stdio.h>

bool command_parse_flags(const Command *command, const GOptionEntry *flags, int *argc, char ***argv,
                         GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", command->example);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_option_context_add_main_entries(context, flags, NULL);
    return g_option_context_parse(context, argc, argv, error);
}

ExitStatus command_fail(GError *error) {
    bool has_place =
        g_regex_match_simple("^[^:\\n]+(:\\d+)*: error: ", error->message, G_REGEX_RAW, 0);
    fprintf(stderr, "%s%s\n", has_place ? "" : "wavecheck: error: ", error->message);
    g_error_free(error);
    return EXIT_BAD_INPUT;
}
