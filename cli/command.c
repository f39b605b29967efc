#include "cli/command.h"

#include "core/support/error.h"
#include "fuzz/campaign/campaign.h"

#include <stdio.h>

// An unset shell variable would otherwise send files to the root or to the current folder.
static bool check_folders(const GOptionEntry *flags, GError **error) {
    for (const GOptionEntry *flag = flags; flag->long_name; flag++) {
        bool is_folder = g_strcmp0(flag->arg_description, "DIR") == 0;
        if (is_folder && g_strcmp0(*(char **)flag->arg_data, "") == 0)
            return fail_with(error, ERROR_BAD_INPUT, "give a folder with --%s DIR",
                             flag->long_name);
    }
    return true;
}

bool command_parse_flags(const Command *command, const GOptionEntry *flags, int *argc, char ***argv,
                         GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_autofree char *example = g_strdup_printf("Example:\n  %s\n", command->example);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_option_context_add_main_entries(context, flags, NULL);
    return g_option_context_parse(context, argc, argv, error) && check_folders(flags, error);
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
    // "FILE:LINE:COLUMN: error: ", but not a compiler's own error, quoted after its exit status.
    bool has_place = g_regex_match_simple(
        "^(?![^:]* exited with status )[^:\\n]+(:\\d+)*: error: ", error->message, G_REGEX_RAW, 0);
    fprintf(stderr, "%s%s\n", has_place ? "" : "wavecheck: error: ", error->message);
    g_error_free(error);
    return EXIT_BAD_INPUT;
}

ExitStatus status_of_verdict(Verdict verdict) {
    return verdict <= VERDICT_BOUNDED  ? EXIT_CLEAN
           : verdict <= VERDICT_HAZARD ? EXIT_FOUND
                                       : EXIT_UNDECIDED;
}
