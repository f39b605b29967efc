// wavecheck fuzz: looks for programs that a pipeline or llc gets wrong.
#include "cli/command.h"
#include "core/support/error.h"
#include "core/support/install.h"
#include "core/support/rng.h"
#include "core/support/terminal.h"
#include "fuzz/supervisor.h"

enum { MOST_WORKERS = 1024 };
static const double log_interval = 30;

static volatile sig_atomic_t interrupted;

static void interrupt(int number G_GNUC_UNUSED) {
    interrupted = true;
}

typedef struct {
    char *out, *engine, *corpus, *known, *shard, *stop_at, *campaign, *campaign_job;
    double seconds;
    gint64 seed, programs;
    int workers;
    gboolean minimizes, reduces;
} Flags;

static void flags_clear(Flags *flags) {
    char *texts[] = {flags->out,   flags->engine,  flags->corpus,   flags->known,
                     flags->shard, flags->stop_at, flags->campaign, flags->campaign_job};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static void print_finding(const Filed *filed, const char *folder) {
    terminal_clear_status();
    printf("%s%s%s after %.1f s: %s (%u instructions)\n  %s/findings/%s\n",
           terminal_style(stdout, filed->known ? STYLE_WARNING : STYLE_BAD),
           filed->known    ? "known"
           : filed->is_new ? "found"
                           : "found again",
           terminal_style(stdout, STYLE_PLAIN), filed->found_at, filed->signature,
           filed->instructions, folder, filed->id);
    if (filed->known)
        printf("  listed as %s\n", filed->known);
    if (filed->is_regression)
        puts("  a regression: the linked LLVM gets it right");
    if (filed->resembles)
        printf("  it resembles %s, but is not shown to be that bug\n", filed->resembles);
    fflush(stdout);
}

static void print_progress(const Stats *stats, bool is_final) {
    static double logged;
    g_autofree char *line = stats_line(stats);
    if (!is_final) {
        terminal_status("%s", line);
        if (!terminal_is_live(stderr) && stats->seconds >= logged + log_interval) {
            logged = stats->seconds;
            fprintf(stderr, "%s\n", line);
        }
        return;
    }
    terminal_clear_status();
    puts(line);
    Counts counts = stats_counts(stats->board);
    if (counts.programs && !counts.changed && !counts.failures)
        fputs("wavecheck: warning: the pipeline changed no program; try another --profile\n",
              stderr);
    if (stats_obstacle_to_coverage(stats) &&
        (stats->board->is_guided || stats->board->counts_blocks))
        fprintf(stderr,
                "wavecheck: note: no coverage of LLVM, since %s; only its rewrites were counted\n",
                stats_obstacle_to_coverage(stats));
    const Triage *triage = stats->triage;
    if (stats->waiting || triage->counts.unreduced)
        printf("unreduced failures are in %s/findings/unreduced-*%s\n", triage->root,
               stats->waiting ? "; the next run goes on with them, as does --reduce-only" : "");
    if (g_hash_table_size(triage->foreign))
        fprintf(stderr,
                "wavecheck: warning: failures in %s/queue that are damaged, or need other "
                "compilers: %u\n",
                triage->root, g_hash_table_size(triage->foreign));
    if (triage->counts.unreproduced)
        fprintf(stderr,
                "wavecheck: warning: failures that did not come back: %u; see %s/unreproduced\n",
                triage->counts.unreproduced, triage->root);
    if (triage->counts.internal_errors)
        fprintf(stderr,
                "wavecheck: warning: the checker itself failed %u times; see %s/internal-errors\n",
                triage->counts.internal_errors, triage->folder);
}

static bool read_shard(const char *text, uint64_t *seed, GError **error) {
    unsigned shard = 0;
    if (!command_parse_shard(text, &shard, error))
        return false;
    *seed = hash_combine(*seed, shard);
    return true;
}

static bool read_stop_kinds(const char *name, unsigned *kinds, GError **error) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (g_str_equal(name, "any") || g_str_equal(name, finding_kind_name(kind)))
            *kinds |= 1u << kind;
    return *kinds || fail_with(error, ERROR_BAD_INPUT,
                               "--stop-at must be any, wrong, hazard, crash, invalid-ir or hang");
}

static bool make_plan(const Flags *flags, RunPlan *plan, GError **error) {
    *plan = (RunPlan){.folder = flags->out ? flags->out : "wavecheck-out",
                      .engine = ENGINE_RANDOM,
                      .seed = flags->seed,
                      .workers = flags->workers,
                      .seconds = flags->seconds,
                      .programs = flags->programs,
                      .replay_only = flags->minimizes,
                      .reduce_only = flags->reduces,
                      .campaign = flags->campaign,
                      .campaign_job = flags->campaign_job,
                      .interrupted = &interrupted,
                      .on_finding = print_finding,
                      .on_progress = print_progress};
    if (!(flags->seconds >= 0) || flags->programs < 0)
        return fail_with(error, ERROR_BAD_INPUT, "--time and --runs cannot be negative");
    if (!flags->seconds && !flags->programs && !flags->minimizes && !flags->reduces)
        return fail_with(error, ERROR_BAD_INPUT, "say how long, with --time SECONDS or --runs N");
    if (!flags->campaign != !flags->campaign_job ||
        (flags->campaign_job &&
         !g_regex_match_simple("^[\\w-]{1,200}\\z", flags->campaign_job, G_REGEX_RAW, 0)))
        return fail_with(error, ERROR_BAD_INPUT, "--campaign DIR goes with --campaign-job NAME");
    if (flags->workers < 1 || flags->workers > MOST_WORKERS)
        return fail_with(error, ERROR_BAD_INPUT, "--jobs must be from 1 to %d", MOST_WORKERS);
    return (!flags->shard || read_shard(flags->shard, &plan->seed, error)) &&
           (!flags->stop_at || read_stop_kinds(flags->stop_at, &plan->stop_kinds, error)) &&
           (!flags->engine || flags->minimizes ||
            engine_choose(flags->engine, &plan->engine, error));
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_auto(Job) job = JOB_DEFAULTS;
    g_auto(Flags) flags = {.seed = 1, .workers = 1};
    const GOptionEntry own[] = {
        REAL_FLAG("time", &flags.seconds, "SECONDS", "Stop after this long"),
        LONG_FLAG("runs", &flags.programs, "N", "Stop after this many programs"),
        TEXT_FLAG("stop-at", &flags.stop_at, "KIND|any",
                  "Stop at the first unknown finding of this kind, or of any"),
        TEXT_FLAG("out", &flags.out, "DIR", "For the results; a run resumes there (wavecheck-out)"),
        TEXT_FLAG("engine", &flags.engine, "NAME", "libfuzzer, afl or random (random)"),
        TEXT_FLAG("corpus", &flags.corpus, "DIR|none",
                  "Any .ll files to start from (the shipped seeds)"),
        TEXT_FLAG("known", &flags.known, "FILE", "The list of known bugs"),
        LONG_FLAG("seed", &flags.seed, "S", "Of the random choices (1)"),
        TEXT_FLAG("shard", &flags.shard, "I/N", "Draw this shard's own programs"),
        INT_FLAG("jobs", &flags.workers, "N", "Workers (1)"),
        SWITCH_FLAG("minimize-corpus", &flags.minimizes,
                    "Only replay the corpus, keeping the smallest program for each feature"),
        SWITCH_FLAG("reduce-only", &flags.reduces,
                    "Only reduce the failures that earlier runs left"),
        TEXT_FLAG("campaign", &flags.campaign, "DIR",
                  "For a slice: keep findings and failures there"),
        TEXT_FLAG("campaign-job", &flags.campaign_job, "NAME", "For a slice: its job"),
        {0},
    };
    g_autofree GOptionEntry *entries = job_flags(&job, own);
    GError *error = NULL;
    RunPlan plan;
    if (!command_parse_flags(command, entries, &argc, &argv, &error) ||
        (argc > 1 && !fail_with(&error, ERROR_BAD_INPUT, "unexpected operand '%s'", argv[1])) ||
        !job_prepare(&job, &error) || !make_plan(&flags, &plan, &error))
        return command_fail(error);
    g_autoptr(KnownBugs) known_bugs = flags.known ? known_bugs_read(flags.known, &error) : NULL;
    g_autofree char *seeds =
        flags.corpus || flags.minimizes || flags.reduces ? NULL : install_find("seeds");
    plan.known_bugs = known_bugs;
    plan.corpus_required = flags.corpus && !g_str_equal(flags.corpus, "none");
    plan.corpus = plan.corpus_required ? flags.corpus : seeds;
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    unsigned unknown_failures = 0;
    if (error || !supervise(&job, &plan, &unknown_failures, &error)) {
        terminal_clear_status();
        return command_fail(error);
    }
    return unknown_failures ? EXIT_FOUND : EXIT_CLEAN;
}

const Command command_fuzz = {
    .name = "fuzz",
    .operands = "",
    .summary = "Fuzz a pipeline or llc, and save one minimised finding for each bug",
    .example = "wavecheck fuzz --passes fix-irreducible --time 60 --out run",
    .run = run,
};
