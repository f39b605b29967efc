// wavecheck repro: replays findings and raw artifacts.
#include "cli/command.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/terminal.h"
#include "fuzz/finding/replay.h"
#include "fuzz/triage/queue.h"
#include "validator/module/output.h"

enum { SEARCH_DEPTH = 3 };

typedef struct {
    Toolchain toolchain;
    const char *passes, *llc_args; // for raw artifacts
    bool quiet;
    unsigned replayed, failing, undecided, broken;
    bool saw_output_folder;
} Replays;

// A fuzzing engine's artifact is the program alone.
static bool load_artifact(const Replays *replays, const char *path, Finding *finding,
                          GError **error) {
    g_autoptr(Input) input = input_read(path, error);
    if (!input)
        return false;
    if (!replays->passes && !replays->llc_args)
        return fail_with(error, ERROR_BAD_INPUT,
                         "%s: error: this is no finding; to replay it as a fuzzer's artifact, "
                         "add the --passes or --llc-args that it was fuzzed with",
                         path);
    *finding = (Finding){.passes = g_strdup(replays->passes),
                         .llc_args = g_strdup(replays->llc_args),
                         .cpu = g_strdup(replays->toolchain.cpu),
                         .before = g_strdup(input->text->str)};
    return true;
}

static void print_outcome(const Replays *replays, const char *path, ReplayOutcome outcome,
                          const Validation *validation) {
    static const struct {
        Style style;
        const char *words, *more;
    } OUTCOMES[] = {
        [REPLAY_FIXED] = {STYLE_GOOD, "no longer fails", ""},
        [REPLAY_UNPROVED] = {STYLE_GOOD, "no longer fails", ", but is not proved right"},
        [REPLAY_UNDECIDED] = {STYLE_WARNING, "undecided", ": its failure could not be looked for"},
        [REPLAY_FAILS] = {STYLE_BAD, "still fails", ""}};
    printf("%s: %s%s%s%s\n", path, terminal_style(stdout, OUTCOMES[outcome].style),
           OUTCOMES[outcome].words, terminal_style(stdout, STYLE_PLAIN), OUTCOMES[outcome].more);
    if (outcome != REPLAY_FIXED && !replays->quiet)
        validation_print(validation, stdout);
}

static void replay(Replays *replays, const char *path) {
    g_auto(Finding) artifact = {0};
    g_auto(Validation) validation = {0};
    GError *error = NULL;
    ReplayOutcome outcome;
    const Toolchain *toolchain = &replays->toolchain;
    replays->replayed++;
    if (finding_exists(path) || g_str_has_suffix(path, ".json")
            ? finding_replay_saved(path, toolchain, &outcome, &validation, &error)
            : load_artifact(replays, path, &artifact, &error) &&
                  finding_replay(&artifact, path, toolchain, &outcome, &validation, &error)) {
        replays->failing += outcome == REPLAY_FAILS;
        replays->undecided += outcome == REPLAY_UNDECIDED;
        print_outcome(replays, path, outcome, &validation);
        return;
    }
    if (!strstr(error->message, ": error: "))
        g_prefix_error(&error, "%s: error: ", path);
    replays->broken++;
    command_fail(error);
}

// A run that was killed has not shown them among its findings.
static void replay_queue(Replays *replays, const char *folder) {
    g_autoptr(GPtrArray) entries = queue_list(folder, NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        g_autofree char *id = queue_id(entries->pdata[i]);
        g_autofree char *shown = g_build_filename(folder, "findings", id, NULL);
        if (!finding_exists(shown))
            replay(replays, entries->pdata[i]);
    }
}

static void search(Replays *replays, const char *folder, unsigned depth) {
    bool is_finding = finding_exists(folder);
    if (is_finding)
        replay(replays, folder);
    g_autofree char *findings = g_build_filename(folder, "findings", NULL);
    bool is_output = g_file_test(findings, G_FILE_TEST_IS_DIR);
    replays->saw_output_folder |= is_output;
    if (is_output)
        replay_queue(replays, folder);
    g_autoptr(GPtrArray) entries = folder_list(is_output ? findings : folder, "");
    for (unsigned i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        if (g_file_test(entry, G_FILE_TEST_IS_DIR)) {
            if (depth < SEARCH_DEPTH &&
                !(is_finding && g_str_has_suffix(entry, "/" EXAMPLES_FOLDER)))
                search(replays, entry, depth + 1);
        } else if ((replays->passes || replays->llc_args) && !depth && !is_finding &&
                   !g_str_has_suffix(entry, "/README.txt")) {
            replay(replays, entry);
        }
    }
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *opt = NULL, *llc = NULL, *passes = NULL, *llc_args = NULL, *cpu = NULL;
    double timeout = 0;
    gboolean quiet = FALSE;
    const GOptionEntry flags[] = {
        TEXT_FLAG("opt", &opt, "PROGRAM", "Answer for this opt"),
        TEXT_FLAG("llc", &llc, "PROGRAM", "Answer for this llc"),
        TEXT_FLAG("passes", &passes, "P", "The pipeline of a raw libFuzzer or AFL++ artifact"),
        TEXT_FLAG("llc-args", &llc_args, "A", "The llc arguments of a raw artifact"),
        TEXT_FLAG("mcpu", &cpu, "CPU", "The processor of a raw artifact"),
        REAL_FLAG("timeout", &timeout, "SECONDS",
                  "When a compiler counts as hung (default 10 for a hang)"),
        SWITCH_FLAG("quiet", &quiet, "Print one line for each finding"),
        {0}};
    GError *error = NULL;
    if (command_parse_flags(command, flags, &argc, &argv, &error) && !(timeout >= 0))
        fail_with(&error, ERROR_BAD_INPUT, "--timeout cannot be negative");
    if (error)
        return command_fail(error);
    Replays replays = {{opt, llc, cpu, NULL, timeout, NULL}, passes, llc_args, .quiet = quiet};
    for (int i = 1; i < argc; i++) {
        if (g_file_test(argv[i], G_FILE_TEST_IS_DIR))
            search(&replays, argv[i], 0);
        else
            replay(&replays, argv[i]);
    }
    if (!replays.replayed && !replays.saw_output_folder) {
        fail_with(&error, ERROR_BAD_INPUT, "there is no finding to replay; see --help");
        return command_fail(error);
    }
    if (replays.replayed != 1) {
        printf("%u of %u still fail", replays.failing, replays.replayed - replays.broken);
        if (replays.undecided)
            printf(", %u undecided", replays.undecided);
        putchar('\n');
    }
    return replays.broken      ? EXIT_BAD_INPUT
           : replays.failing   ? EXIT_FOUND
           : replays.undecided ? EXIT_UNDECIDED
                               : EXIT_CLEAN;
}

const Command command_repro = {
    "repro", "FINDING|DIR|ARTIFACT...",
    "Replay findings; exits 1 if any still fails, else 3 if one is undecided",
    "wavecheck repro crashes --opt ~/llvm/build/bin/opt", run};
