// wavecheck merge: joins output folders into one night.
#include "cli/command.h"
#include "core/support/error.h"
#include "fuzz/campaign/damage.h"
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
            g_ptr_array_add(warnings, merge_skip_warning(problem));
        else if (!g_str_equal(input->folder, absolute))
            g_ptr_array_add(inputs, g_steal_pointer(&input));
    }
    return inputs;
}

// Whether it is the folder or holds it, by whatever links.
static bool holds(const char *folder, const char *other) {
    g_autofree char *outer = realpath(folder, NULL), *inner = realpath(other, NULL);
    return outer && inner && g_str_has_prefix(inner, outer) && strchr("/", inner[strlen(outer)]);
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *out = NULL;
    gboolean removes = FALSE;
    const GOptionEntry flags[] = {
        TEXT_FLAG("out", &out, "DIR", "A new folder, or a campaign's, which gains a night"),
        SWITCH_FLAG("remove", &removes, "Delete each folder of which nothing was left out"),
        {0}};
    GError *error = NULL;
    if (command_parse_flags(command, flags, &argc, &argv, &error) && (argc < 2 || !out))
        fail_with(&error, ERROR_BAD_INPUT, "merge takes one or more folders and --out DIR");
    if (error)
        return command_fail(error);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) inputs = read_inputs(argv + 1, argc - 1, out, warnings);
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    g_autoptr(Ledger) merged = NULL;
    if (!inputs->len) {
        fail_with(&error, ERROR_BAD_INPUT, "none of the folders has anything to merge");
    } else if ((merged = ledger_open(out, &error))) {
        g_ptr_array_extend_and_steal(merged->warnings, g_steal_pointer(&warnings));
        warnings = g_ptr_array_ref(merged->warnings);
        merge_ledgers(inputs, merged, whole, &error);
    }
    for (unsigned i = 0; i < warnings->len; i++) {
        g_autofree char *warning = error_as_warning(warnings->pdata[i]);
        fprintf(stderr, "%s\n", warning);
    }
    if (error)
        return command_fail(error);
    for (unsigned i = 0; removes && i < whole->len; i++)
        if (!holds(((Ledger *)whole->pdata[i])->folder, out))
            merge_remove_input(whole->pdata[i]);
    g_autofree char *summary = ledger_summary(merged);
    printf("merged %u of %d folders: %s\n", inputs->len, argc - 1, summary);
    return EXIT_CLEAN;
}

const Command command_merge = {"merge", "DIR... --out DIR",
                               "Join the corpora, findings and counts of several runs",
                               "wavecheck merge shards/* --out nightly", run};
