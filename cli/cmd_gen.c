// wavecheck gen: writes generated programs.
#include "cli/command.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/rng.h"
#include "fuzz/gen/generate.h"

#include <stdio.h>

static void list_profiles(void) {
    unsigned count;
    const Profile *profiles = profile_list(&count);
    for (unsigned i = 0; i < count; i++)
        printf("%-11s %s\n", profiles[i].name, profiles[i].summary);
}

static bool may_replace(const char *path, GError **error) {
    g_autofree char *text = NULL;
    return !g_file_get_contents(path, &text, NULL, NULL) || generate_recognises(text) ||
           fail_with(error, ERROR_BAD_INPUT, "'%s' is not a generated program, so it is left alone",
                     path);
}

static bool write_programs(const GenerateOptions *options, uint64_t seed, int count,
                           const char *folder, GError **error) {
    if (count < 1)
        return fail_with(error, ERROR_BAD_INPUT, "--count must be at least 1");
    if (count > 1 && !folder)
        return fail_with(error, ERROR_BAD_INPUT, "more than one program needs --out DIR");
    for (int i = 0; i < count; i++) {
        g_autofree char *text = generate_program(hash_combine(seed, i), options);
        g_autofree char *path = folder ? g_strdup_printf("%s/%06d.ll", folder, i) : g_strdup("-");
        if ((folder && !may_replace(path, error)) || !file_write(path, text, -1, error))
            return false;
    }
    return true;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    gint64 seed = 1;
    int count = 1, version = 0;
    gboolean lists = false;
    g_autofree char *folder = NULL;
    g_autofree char *profile = NULL;
    g_autofree char *cpu = NULL;
    const GOptionEntry flags[] = {
        LONG_FLAG("seed", &seed, "S", "The same seed gives the same programs (1)"),
        INT_FLAG("count", &count, "N", "How many programs (1)"),
        TEXT_FLAG("out", &folder, "DIR", "Where to (standard output)"),
        TEXT_FLAG("profile", &profile, "NAME", "The mix of features (mixed)"),
        TEXT_FLAG("mcpu", &cpu, "CPU", "Also use the intrinsics of this AMD processor"),
        SWITCH_FLAG("list-profiles", &lists, "Describe the profiles"),
        INT_FLAG("llvm-version", &version, "MAJOR", "Only syntax that it reads"),
        {0},
    };
    GError *error = NULL;
    if (!command_parse_flags(command, flags, &argc, &argv, &error))
        return command_fail(error);
    if (lists) {
        list_profiles();
        return EXIT_CLEAN;
    }
    if (argc > 1)
        fail_with(&error, ERROR_BAD_INPUT, "unexpected operand '%s'", argv[1]);
    else if (version && version < 15)
        fail_with(&error, ERROR_BAD_INPUT, "--llvm-version must be 15 or later");
    else if (cpu && !processor_named(cpu, 0).features)
        fail_with(&error, ERROR_BAD_INPUT,
                  "--mcpu takes an AMD processor that has a model, not '%s'", cpu);
    GenerateOptions options = {.profile = profile_find(profile ? profile : "mixed", &error),
                               .llvm_version = version,
                               .processor = processor_named(cpu, 0)};
    if (error || !write_programs(&options, seed, count, folder, &error))
        return command_fail(error);
    return EXIT_CLEAN;
}

const Command command_gen = {
    .name = "gen",
    .operands = "",
    .summary = "Generate valid LLVM IR programs, the same for the same seed",
    .example = "wavecheck gen --seed 7 --count 100 --profile wave --out programs",
    .run = run,
};
