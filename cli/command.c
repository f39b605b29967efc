#include "cli/command.h"

#include "core/support/error.h"
#include "fuzz/campaign/campaign.h"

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

bool command_parse_shard(const char *text, unsigned *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    guint64 index = 0, count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, count, &index, NULL))
        return fail_with(error, ERROR_BAD_INPUT,
                         "--shard takes I/N, with I at most N and N at most %d, not '%s'",
                         MOST_SHARDS, text);
    *shard = (unsigned)index;
    return true;
}

ExitStatus command_fail(GError *error) {
    bool has_place =
        g_regex_match_simple("^[^:\\n]+(:\\d+)*: error: ", error->message, G_REGEX_RAW, 0);
    fprintf(stderr, "%s%s\n", has_place ? "" : "wavecheck: error: ", error->message);
    g_error_free(error);
    return EXIT_BAD_INPUT;
}
