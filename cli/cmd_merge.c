// wavecheck merge: joins output folders into one night.
#include "cli/command.h"
#include "core/support/error.h"
#include "fuzz/campaign/merge.h"

#include <stdio.h>

// A lost shard costs only its own results.
static GPtrArray *read_inputs(char **folders, int count, const char *out, GPtrArray *warnings) {
    GPtrArray *inputs = g_ptr_array_new_with_free_func((GDestroyNotify)ledger_free);
    g_autofree char *absolute = g_canonicalize_filename(out, NULL);
    for (int i = 0; i < count; i++) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(Ledger) input = ledger_read(folders[i], &problem);
        if (!input)
            g_ptr_array_add(warnings, g_strdup(problem->message));
        else if (!g_str_equal(input->folder, absolute))
            g_ptr_array_add(inputs, g_steal_pointer(&input));
    }
    return inputs;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *out = NULL;
    const GOptionEntry flags[] = {
        TEXT_FLAG("out", &out, "DIR", "A new folder, or a campaign's, which gains a night"), {0}};
    GError *error = NULL;
    if (command_parse_flags(command, flags, &argc, &argv, &error) && (argc < 2 || !out))
        fail_with(&error, ERROR_BAD_INPUT, "merge takes one or more folders and --out DIR");
    if (error)
        return command_fail(error);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) inputs = read_inputs(argv + 1, argc - 1, out, warnings);
    g_autoptr(Ledger) merged = NULL;
    if (!inputs->len)
        fail_with(&error, ERROR_BAD_INPUT, "none of the folders has anything to merge");
    else if ((merged = ledger_open(out, &error)))
        merge_ledgers(inputs, merged, warnings, &error);
    for (unsigned i = 0; i < warnings->len; i++) {
        g_autoptr(GString) warning = g_string_new(warnings->pdata[i]);
        g_string_replace(warning, ": error: ", ": warning: skipped: ", 1);
        fprintf(stderr, "%s\n", warning->str);
    }
    if (error)
        return command_fail(error);
    g_autofree char *summary = ledger_summary(merged);
    printf("merged %u of %d folders: %s\n", inputs->len, argc - 1, summary);
    return EXIT_CLEAN;
}

const Command command_merge = {"merge", "DIR... --out DIR",
                               "Join the corpora, findings and counts of several runs",
                               "wavecheck merge shards/* --out nightly", run};
