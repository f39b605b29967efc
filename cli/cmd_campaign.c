#include "cli/command.h"
#include "core/support/error.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/report/report.h"

#include <signal.h>
#include <stdio.h>

static bool override(CampaignConfig *config, const char *time, int jobs, char **opt, char **llc,
                     GError **error) {
    if (time && (config->time = duration_parse(time)) < 1)
        return fail_with(error, ERROR_BAD_INPUT, "--time takes a time such as 90, 15m or 8h");
    if (jobs < 0)
        return fail_with(error, ERROR_BAD_INPUT, "--jobs cannot be negative");
    if (jobs)
        config->cores = jobs;
    char **given[] = {opt, llc}, **configured[] = {&config->opt, &config->llc};
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        if (*given[i]) {
            g_free(*configured[i]);
            *configured[i] = g_steal_pointer(given[i]);
        }
    }
    return true;
}

static ExitStatus run(const Command *command, int argc, char **argv) {
    g_autofree char *out = NULL, *shard_text = NULL, *time = NULL, *opt = NULL, *llc = NULL;
    int jobs = 0, interrupted_by = 0;
    const GOptionEntry flags[] = {
        TEXT_FLAG("out", &out, "DIR", "The folder that carries over from night to night"),
        TEXT_FLAG("shard", &shard_text, "I/N", "Draw seeds that no other shard draws"),
        TEXT_FLAG("time", &time, "TIME",
                  "The night's length, such as 8h, in place of the config's"),
        INT_FLAG("jobs", &jobs, "N", "Cores to use, in place of the config's"),
        TEXT_FLAG("opt", &opt, "PROGRAM", "The opt of jobs that name none"),
        TEXT_FLAG("llc", &llc, "PROGRAM", "The llc of jobs that name none"),
        {0}};
    GError *error = NULL;
    g_auto(CampaignConfig) config = {0};
    g_autoptr(Ledger) ledger = NULL;
    unsigned shard = 0, counts[STATUS_COUNT];
    if (command_parse_flags(command, flags, &argc, &argv, &error) && (argc != 2 || !out))
        fail_with(&error, ERROR_BAD_INPUT,
                  "campaign takes a config file, or 'default', and --out DIR");
    if (error || (shard_text && !command_parse_shard(shard_text, &shard, &error)) ||
        !config_read(argv[1], &config, &error) ||
        !override(&config, time, jobs, &opt, &llc, &error) || !campaign_check(&config, &error) ||
        !(ledger = ledger_open(out, &error)))
        return command_fail(error);
    // Whatever ended the night, there is a report of it if one can be written.
    campaign_run(&config, shard, ledger, &interrupted_by, &error);
    if (!report_write(ledger, error ? NULL : &error) || error)
        return command_fail(error);
    if (interrupted_by) {
        fflush(stdout);
        raise(interrupted_by);
    }
    return ledger_count(ledger, counts) ? EXIT_FOUND : EXIT_CLEAN;
}

const Command command_campaign = {
    "campaign", "CONFIG --out DIR",
    "Fuzz the jobs of a config file for a night, replaying earlier findings first",
    "wavecheck campaign default --out nightly --time 8h", run};
