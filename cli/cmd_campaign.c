// wavecheck campaign: runs one night of a campaign.
#include "cli/command.h"
#include "core/support/error.h"
#include "core/support/json.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/jobs.h"
#include "fuzz/report/report.h"
#include "fuzz/triage/queue.h"

#include <signal.h>
#include <stdio.h>

typedef struct {
    char *out, *shard, *time, *opt, *llc;
    int jobs, slices;
} Flags;

static void flags_clear(Flags *flags) {
    g_free(flags->out);
    g_free(flags->shard);
    g_free(flags->time);
    g_free(flags->opt);
    g_free(flags->llc);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static void override_text(char **configured, const char *given) {
    if (!given)
        return;
    g_free(*configured);
    *configured = g_strdup(given);
}

static bool override(CampaignConfig *config, const Flags *flags, GError **error) {
    if (flags->time && (config->time = duration_parse(flags->time)) < 1)
        return fail_with(error, ERROR_BAD_INPUT, "--time takes a time such as 90, 15m or 8h");
    if (flags->jobs < 0 || flags->slices < 0)
        return fail_with(error, ERROR_BAD_INPUT, "--jobs and --slices cannot be negative");
    if (flags->jobs)
        config->cores = flags->jobs;
    config->slices = flags->slices;
    override_text(&config->opt, flags->opt);
    override_text(&config->llc, flags->llc);
    return true;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_auto(Flags) flags = {0};
    const GOptionEntry entries[] = {
        TEXT_FLAG("out", &flags.out, "DIR", "The folder that carries over from night to night"),
        TEXT_FLAG("shard", &flags.shard, "I/N", "Draw seeds that no other shard draws"),
        TEXT_FLAG("time", &flags.time, "TIME",
                  "The night's length, such as 8h, in place of the config's"),
        INT_FLAG("slices", &flags.slices, "N", "End the night early, after this many more slices"),
        INT_FLAG("jobs", &flags.jobs, "N", "Cores to use, in place of the config's"),
        TEXT_FLAG("opt", &flags.opt, "PROGRAM", "The opt of jobs that name none"),
        TEXT_FLAG("llc", &flags.llc, "PROGRAM", "The llc of jobs that name none"),
        {0}};
    GError *error = NULL;
    g_auto(CampaignConfig) config = {0};
    g_autoptr(Ledger) ledger = NULL;
    unsigned shard = 0, counts[STATUS_COUNT];
    int interrupted_by = 0;
    if (command_parse_flags(command, entries, &argc, &argv, &error) && (argc != 2 || !flags.out))
        fail_with(&error, ERROR_BAD_INPUT,
                  "campaign takes a config file, or 'default', and --out DIR");
    if (error || (flags.shard && !command_parse_shard(flags.shard, &shard, &error)) ||
        !config_read(argv[1], &config, &error) || !override(&config, &flags, &error) ||
        !campaign_check_jobs(&config, &error) || !(ledger = ledger_open(flags.out, &error)))
        return command_fail(error);
    // Whatever ended the night, there is a report of it if one can be written.
    campaign_run(&config, shard, ledger, &interrupted_by, &error);
    if (!report_write(ledger, error ? NULL : &error) || error)
        return command_fail(error);
    if (interrupted_by) {
        fflush(stdout);
        raise(interrupted_by);
    }
    double started = number_at(ledger_night(ledger), "started");
    return ledger_count(ledger, counts) || queue_count_unreproduced(ledger->folder, started)
               ? EXIT_FOUND
               : EXIT_CLEAN;
}

const Command command_campaign = {
    "campaign", "CONFIG --out DIR",
    "Fuzz the jobs of a config file for a night, replaying earlier findings first",
    "wavecheck campaign default --out nightly --time 8h", run};
