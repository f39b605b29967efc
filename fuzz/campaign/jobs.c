#include "fuzz/campaign/jobs.h"

#include "core/support/error.h"
#include "core/support/install.h"
#include "fuzz/job.h"

#include <stdio.h>

static const double compiler_seconds = 30;

Toolchain campaign_toolchain(const CampaignConfig *config, const CampaignJob *job) {
    return (Toolchain){.opt = job && job->opt ? job->opt : config->opt,
                       .llc = job && job->llc ? job->llc : config->llc,
                       .cpu = job ? job->cpu : NULL,
                       .timeout = compiler_seconds};
}

char *campaign_job_compiler(const CampaignConfig *config, const CampaignJob *job) {
    Toolchain toolchain = campaign_toolchain(config, job);
    return toolchain_version(job->llc_args ? toolchain.llc : toolchain.opt, NULL);
}

static GStrv list_of(const char *text) {
    return text ? g_strdupv((char *[]){(char *)text, NULL}) : NULL;
}

// What a job says in its `flags` is left to its first slice.
static bool check_job(const CampaignConfig *config, const CampaignJob *job, GError **error) {
    Toolchain toolchain = campaign_toolchain(config, job);
    g_auto(GStrv) flags = NULL;
    if (job->flags && !g_shell_parse_argv(job->flags, NULL, &flags, error))
        return false;
    if (!job->passes && !job->llc_args)
        return true;
    g_auto(Job) trial = JOB_DEFAULTS;
    trial.passes = list_of(job->passes);
    trial.llc_args = list_of(job->llc_args);
    trial.opt = g_strdup(toolchain.opt);
    trial.llc = g_strdup(toolchain.llc);
    trial.cpu = g_strdup(job->cpu);
    trial.profile_name = g_strdup(job->profile);
    return job_prepare(&trial, error) && job_check(&trial, error);
}

static void leave_out_newer_jobs(CampaignConfig *config) {
    for (unsigned i = config->jobs.count; i-- > 0;) {
        const CampaignJob *job = &config->jobs.at[i];
        g_autofree char *version = job->least_llvm ? campaign_job_compiler(config, job) : NULL;
        if (!version || (double)g_ascii_strtoull(version, NULL, 10) >= job->least_llvm)
            continue;
        fprintf(stderr, "wavecheck: warning: job '%s' is left out: it needs LLVM %.0f, not %s\n",
                job->name, job->least_llvm, version);
        config_remove_job(config, i);
    }
}

bool campaign_check_jobs(CampaignConfig *config, GError **error) {
    leave_out_newer_jobs(config);
    VEC_EACH (job, config->jobs) {
        if (!check_job(config, job, error)) {
            g_prefix_error(error, "job '%s' can check nothing: ", job->name);
            return false;
        }
    }
    return config->jobs.count || fail_with(error, ERROR_BAD_INPUT, "no job is left to run");
}

static void add_flag(GStrvBuilder *argv, const char *flag, const char *value) {
    if (!value)
        return;
    g_autofree char *argument = g_strdup_printf("--%s=%s", flag, value);
    g_strv_builder_add(argv, argument);
}

GStrv campaign_job_command(const CampaignConfig *config, const CampaignJob *job,
                           const SlicePlan *plan) {
    Toolchain toolchain = campaign_toolchain(config, job);
    g_autofree char *seed_text = g_strdup_printf("%" G_GUINT64_FORMAT, plan->seed & G_MAXINT64);
    g_autofree char *time_text = g_strdup_printf("%.0f", plan->seconds);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_autofree char *program = install_program();
    // The link still leads to this program if a rebuild has replaced its file.
    g_strv_builder_add(argv, g_file_test(program, G_FILE_TEST_EXISTS) ? program : "/proc/self/exe");
    g_strv_builder_add(argv, "fuzz");
    const char *flags[][2] = {{"out", plan->workspace},   {"time", time_text},
                              {"seed", seed_text},        {"jobs", "1"},
                              {"passes", job->passes},    {"llc-args", job->llc_args},
                              {"mcpu", job->cpu},         {"engine", job->engine},
                              {"profile", job->profile},  {"corpus", job->corpus},
                              {"opt", toolchain.opt},     {"llc", toolchain.llc},
                              {"known", config->known},   {"campaign", plan->campaign},
                              {"campaign-job", job->name}};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        add_flag(argv, flags[i][0], flags[i][1]);
    if (plan->reduces_only)
        g_strv_builder_add(argv, "--reduce-only");
    g_auto(GStrv) more = NULL;
    if (job->flags && g_shell_parse_argv(job->flags, NULL, &more, NULL))
        for (char **flag = more; *flag; flag++)
            g_strv_builder_add(argv, *flag);
    return g_strv_builder_end(argv);
}
