// The night is cut into slices, each one run of `wavecheck fuzz` on one core. A free core goes to
// the job that is furthest behind its share.
#include "fuzz/campaign/campaign.h"

#include "core/support/clock.h"
#include "core/support/error.h"
#include "core/support/json.h"
#include "core/support/terminal.h"
#include "fuzz/campaign/damage.h"
#include "fuzz/campaign/jobs.h"
#include "fuzz/campaign/recheck.h"
#include "fuzz/campaign/workspace.h"
#include "fuzz/stats.h"
#include "fuzz/triage/queue.h"

#include <math.h>
#include <signal.h>

// A seed is the config's, plus the shard and the slice in bits of their own.
enum { SHARD_SHIFT = 51, SLICE_SHIFT = 28, MOST_CORES = 4096, FAILURES_TO_GIVE_UP = 3 };
enum { FUZZ_FOUND = 1, FUZZ_BAD_INPUT = 2 };
// A job's first slice is short, so that one that checks nothing shows at the start.
static const double trial_seconds = 1, shortest_slice = 1;
// A slice may overrun by its own length, within these bounds, while it reduces a finding.
static const double least_overrun = 5, most_overrun = 30, seconds_to_stop = 3;
static const double tick = 0.5, save_interval = 5;
// The end of a night is kept for the failures that still wait.
static const double closing_seconds = 8, most_closing_share = 0.2;
// An interrupted night that is older than this is closed, not resumed.
static const double resume_within = 12 * 3600;

static volatile sig_atomic_t interruption;

typedef struct {
    double granted; // seconds, including those of running slices
    bool tried, works;
    bool has_closed;   // it has had its slice for reducing only
    bool has_finished; // a slice that was not cut short
    unsigned failures; // in a row
} JobState;

typedef struct {
    unsigned job;
    char *workspace;
    double started, length, stop_at;
    bool reduces_only, asked_to_stop;
} Slice;

typedef struct {
    const CampaignConfig *config;
    Ledger *ledger;
    json_t *night;
    unsigned shard, cores, slices_started;
    double origin, deadline; // when the night would have begun and will end, by clock_now()
    double closing;          // from when no more is fuzzed
    double next_save;
    JobState *jobs;
    Slice *slices;       // by core
    Process **processes; // by core; NULL where one is free
    GHashTable *blocks;  // of LLVM, that any slice has reached
    GError *error;       // the first; it ends the night
} Campaign;

static double elapsed(const Campaign *campaign) {
    return clock_now() - campaign->origin;
}

static char *clock_text(double seconds) {
    long whole = lround(fmin(seconds, G_MAXINT32));
    return g_strdup_printf("%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
}

G_GNUC_PRINTF(2, 3) static void log_line(const Campaign *campaign, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *time = clock_text(elapsed(campaign));
    terminal_clear_status();
    printf("[%s] %s\n", time, line);
    fflush(stdout);
}

static void log_finding(const Campaign *campaign, const char *id) {
    const json_t *entry = json_object_get(campaign->ledger->findings, id);
    const char *note = json_text_at(entry, "note");
    log_line(campaign, "%s: %s%s%s%s%s", status_name(entry_status(entry)), id,
             json_is_true(json_object_get(entry, "regression")) ? " (regression)" : "",
             json_text_at(entry, "known") ? " (known)" : "", note ? ", " : "", note ? note : "");
}

static void show_status(const Campaign *campaign) {
    if (!terminal_is_live(stderr))
        return;
    g_autoptr(json_t) totals = night_totals(campaign->night);
    g_autoptr(GString) running = g_string_new(NULL);
    for (unsigned core = 0; core < campaign->cores; core++) {
        const Slice *slice = &campaign->slices[core];
        if (!campaign->processes[core])
            continue;
        g_autoptr(json_t) counts = workspace_counts(slice->workspace);
        counts_add(totals, counts);
        g_string_append_printf(running, " %s", campaign->config->jobs.at[slice->job].name);
    }
    unsigned counts[STATUS_COUNT];
    ledger_count(campaign->ledger, counts);
    g_autofree char *left = clock_text(fmax(0, campaign->deadline - clock_now()));
    terminal_status("%s left | %.0f programs | %u new |%s", left, number_at(totals, "programs"),
                    counts[STATUS_NEW], running->str);
}

static GError **first_error(Campaign *campaign) {
    return campaign->error ? NULL : &campaign->error;
}

static void save(Campaign *campaign) {
    json_object_set_new(campaign->night, "elapsed", json_real(elapsed(campaign)));
    campaign->next_save = clock_now() + save_interval;
    ledger_save(campaign->ledger, first_error(campaign));
}

static bool is_given_up(const JobState *job) {
    return job->failures >= FAILURES_TO_GIVE_UP;
}

// A job that has not been tried, else the one furthest behind; -1 if none can run.
static int pick_job(const Campaign *campaign) {
    int best = -1;
    double least = INFINITY;
    for (unsigned i = 0; i < campaign->config->jobs.count; i++) {
        const JobState *job = &campaign->jobs[i];
        double served = job->granted / campaign->config->jobs.at[i].share;
        if (!job->tried)
            return (int)i;
        if (!is_given_up(job) && served < least) {
            least = served;
            best = (int)i;
        }
    }
    return best;
}

// The seconds of all cores that jobs have had tonight or can still have. Replays take from them.
static double time_for_jobs(const Campaign *campaign) {
    double seconds = 0, now = clock_now();
    for (unsigned i = 0; i < campaign->config->jobs.count; i++)
        seconds += campaign->jobs[i].granted;
    for (unsigned core = 0; core < campaign->cores; core++) {
        const Slice *slice = &campaign->slices[core];
        double free_at =
            campaign->processes[core] ? fmax(now, slice->started + slice->length) : now;
        seconds += fmax(0, campaign->closing - free_at);
    }
    return seconds;
}

static double slice_length(const Campaign *campaign, unsigned job) {
    const CampaignConfig *config = campaign->config;
    double shares = 0;
    for (unsigned i = 0; i < config->jobs.count; i++)
        shares += is_given_up(&campaign->jobs[i]) ? 0 : config->jobs.at[i].share;
    double due = time_for_jobs(campaign) * config->jobs.at[job].share / shares;
    double length = campaign->jobs[job].tried
                        ? fmin(config->slice, due - campaign->jobs[job].granted)
                        : trial_seconds;
    return fmax(shortest_slice, floor(fmin(length, campaign->closing - clock_now())));
}

static uint64_t slice_seed(const Campaign *campaign, uint64_t number) {
    return (uint64_t)campaign->config->seed + ((uint64_t)campaign->shard << SHARD_SHIFT) +
           (number << SLICE_SHIFT) % (UINT64_C(1) << SHARD_SHIFT);
}

static void start_slice(Campaign *campaign, unsigned core, unsigned job, bool reduces_only) {
    Slice *slice = &campaign->slices[core];
    g_free(slice->workspace);
    *slice = (Slice){.job = job,
                     .started = clock_now(),
                     .length = reduces_only ? ceil(campaign->deadline - clock_now())
                                            : slice_length(campaign, job),
                     .reduces_only = reduces_only};
    slice->stop_at =
        slice->started + slice->length + CLAMP(slice->length, least_overrun, most_overrun);
    campaign->jobs[job].granted += slice->length;
    campaign->jobs[job].tried = true;
    campaign->jobs[job].has_closed |= reduces_only;
    campaign->slices_started++;
    // The number is saved as used before it is, so no kill can make a seed repeat.
    uint64_t number = (uint64_t)CLAMP(number_at(campaign->ledger->root, "slices"), 0, 0x1p53);
    number_add(campaign->ledger->root, "slices", 1);
    save(campaign);
    const CampaignJob *settings = &campaign->config->jobs.at[job];
    if (campaign->error || !(slice->workspace = workspace_prepare(campaign->ledger, settings->name,
                                                                  core, &campaign->error)))
        return;
    g_auto(GStrv) argv =
        campaign_job_command(campaign->config, settings,
                             &(SlicePlan){campaign->ledger->folder, slice->workspace, slice->length,
                                          slice_seed(campaign, number), reduces_only});
    campaign->processes[core] = process_start(
        (const char *const *)argv, NULL,
        &(ProcessLimits){.memory = (uint64_t)campaign->config->memory}, &campaign->error);
}

static bool is_ending(const Campaign *campaign) {
    return campaign->error || interruption || clock_now() >= campaign->deadline;
}

// Why a slice is of no use, or NULL. The caller frees it.
static char *slice_failure(const Slice *slice, const ProcessResult *result, const json_t *counts) {
    bool exited = result->end == PROCESS_EXITED;
    const char *said = strstr(result->errors->str, "error: ");
    g_autofree char *end = process_describe_end(result);
    if (exited && result->code == FUZZ_BAD_INPUT && said)
        return g_strndup(said + strlen("error: "), strcspn(said, "\n") - strlen("error: "));
    if (!exited || result->code > FUZZ_FOUND)
        return g_strconcat("the worker ", slice->asked_to_stop ? "hung" : end, NULL);
    if (number_at(counts, "rejected") > 0 &&
        number_at(counts, "rejected") >= number_at(counts, "programs"))
        return g_strdup("the compiler rejects every program");
    return NULL;
}

static void judge_slice(Campaign *campaign, const Slice *slice, const ProcessResult *result,
                        const json_t *counts) {
    const char *name = campaign->config->jobs.at[slice->job].name;
    JobState *job = &campaign->jobs[slice->job];
    json_t *record = night_job(campaign->night, name);
    bool cut_short = slice->asked_to_stop && is_ending(campaign) && result->end != PROCESS_EXITED;
    g_autofree char *failure = cut_short ? NULL : slice_failure(slice, result, counts);
    number_add(record, "slices", 1);
    if (!failure) {
        job->works |= number_at(counts, "programs") > 0;
        job->has_finished |= !slice->reduces_only && !(slice->asked_to_stop && is_ending(campaign));
        job->failures = 0;
        if (slice->reduces_only) {
            log_line(campaign, "%s: %.0f failures reduced in %.0f s", name,
                     number_at(counts, "triaged"), result->seconds);
            return;
        }
        log_line(campaign, "%s: %.0f programs in %.0f s, %.0f changed, %.0f features", name,
                 number_at(counts, "programs"), result->seconds, number_at(counts, "changed"),
                 number_at(counts, "features"));
        return;
    }
    number_add(record, "failed_slices", 1);
    json_object_set_new(record, "error", json_text(failure));
    job->failures++;
    log_line(campaign, "%s: %s%s", name, failure, is_given_up(job) ? "; giving this job up" : "");
    if (!job->works && result->end == PROCESS_EXITED)
        fail_with(first_error(campaign), ERROR_BAD_INPUT, "job '%s' can check nothing: %s", name,
                  failure);
}

static void add_blocks(Campaign *campaign, const Slice *slice) {
    g_autofree char *path = g_build_filename(slice->workspace, BLOCKS_FILE, NULL);
    g_autofree uint32_t *places = NULL;
    size_t size = 0;
    g_file_get_contents(path, (char **)&places, &size, NULL);
    for (size_t i = 0; i < size / sizeof *places; i++)
        g_hash_table_add(campaign->blocks, GUINT_TO_POINTER(places[i]));
    number_raise(campaign->night, "llvm_blocks", g_hash_table_size(campaign->blocks));
}

static void finish_slice(Campaign *campaign, unsigned core) {
    const Slice *slice = &campaign->slices[core];
    g_auto(ProcessResult) result = {0};
    process_finish(g_steal_pointer(&campaign->processes[core]), &result);
    campaign->jobs[slice->job].granted += result.seconds - slice->length;
    g_autoptr(json_t) counts = workspace_counts(slice->workspace);
    judge_slice(campaign, slice, &result, counts);
    add_blocks(campaign, slice);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    bool completed =
        result.end == PROCESS_EXITED && result.code <= FUZZ_FOUND && !slice->asked_to_stop;
    workspace_harvest(campaign->ledger, slice->workspace, completed, found, first_error(campaign));
    for (unsigned i = 0; i < found->len; i++)
        log_finding(campaign, found->pdata[i]);
    json_array_append_new(json_object_get(campaign->night, "timeline"),
                          ledger_timeline_point(campaign->ledger, round(elapsed(campaign))));
}

// Asks a slice that is overdue to stop, and later makes it.
static void hurry(Campaign *campaign, unsigned core) {
    Slice *slice = &campaign->slices[core];
    bool is_due = clock_now() >= slice->stop_at;
    if (slice->asked_to_stop && is_due) {
        process_signal(campaign->processes[core], SIGKILL);
    } else if (!slice->asked_to_stop && (is_due || is_ending(campaign))) {
        process_signal(campaign->processes[core], SIGTERM);
        slice->asked_to_stop = true;
        slice->stop_at = clock_now() + seconds_to_stop;
    }
}

static bool has_started_enough(const Campaign *campaign) {
    return campaign->config->slices && campaign->slices_started >= campaign->config->slices;
}

static bool wants_slice(const Campaign *campaign) {
    return !is_ending(campaign) && !has_started_enough(campaign) &&
           campaign->closing - clock_now() > shortest_slice / 2;
}

static bool is_running(const Campaign *campaign, unsigned job) {
    for (unsigned core = 0; core < campaign->cores; core++)
        if (campaign->processes[core] && campaign->slices[core].job == job)
            return true;
    return false;
}

// One whose slices are over, and have left failures waiting; or -1.
static int pick_job_to_close(const Campaign *campaign) {
    for (unsigned i = 0; i < campaign->config->jobs.count && !is_ending(campaign); i++) {
        const JobState *job = &campaign->jobs[i];
        if (job->has_closed || is_given_up(job) || is_running(campaign, i))
            continue;
        g_autoptr(GPtrArray) waiting =
            queue_list(campaign->ledger->folder, campaign->config->jobs.at[i].name);
        if (waiting->len)
            return (int)i;
    }
    return -1;
}

// Returns whether any slice runs.
static bool fill_cores(Campaign *campaign) {
    bool any = false;
    for (unsigned core = 0; core < campaign->cores; core++) {
        int job;
        if (campaign->processes[core])
            hurry(campaign, core);
        else if (wants_slice(campaign) && (job = pick_job(campaign)) >= 0)
            start_slice(campaign, core, (unsigned)job, false);
        else if ((job = pick_job_to_close(campaign)) >= 0)
            start_slice(campaign, core, (unsigned)job, true);
        any |= campaign->processes[core] != NULL;
    }
    return any;
}

static void fuzz_until_deadline(Campaign *campaign) {
    while (fill_cores(campaign)) {
        int core = process_wait_any(campaign->processes, campaign->cores, tick);
        if (core >= 0)
            finish_slice(campaign, (unsigned)core);
        if (clock_now() >= campaign->next_save)
            save(campaign);
        show_status(campaign);
    }
    terminal_clear_status();
}

static bool has_checked_something(const json_t *counts) {
    return number_at(counts, "programs") >
           number_at(counts, "rejected") + number_at(counts, "timeouts");
}

static void judge_jobs(Campaign *campaign) {
    for (unsigned i = 0; i < campaign->config->jobs.count; i++) {
        const char *name = campaign->config->jobs.at[i].name;
        json_t *record = night_job(campaign->night, name);
        if (is_given_up(&campaign->jobs[i])) {
            fail_with(first_error(campaign), ERROR_SYSTEM, "job '%s' failed %d times in a row: %s",
                      name, FAILURES_TO_GIVE_UP, json_text_at(record, "error"));
        } else if (campaign->jobs[i].has_finished && !has_checked_something(record) &&
                   !interruption) {
            static const char why[] = "the compiler finished no program in time";
            json_object_set_new(record, "error", json_string(why));
            fail_with(first_error(campaign), ERROR_BAD_INPUT, "job '%s' checked nothing: %s", name,
                      why);
        }
    }
    g_autoptr(json_t) totals = night_totals(campaign->night);
    if (!interruption && !has_checked_something(totals))
        fail_with(first_error(campaign), ERROR_BAD_INPUT, "the night checked nothing");
}

static void describe_jobs(Campaign *campaign) {
    const CampaignConfig *config = campaign->config;
    for (unsigned i = 0; i < config->jobs.count; i++) {
        const CampaignJob *job = &config->jobs.at[i];
        json_t *record = night_job(campaign->night, job->name);
        g_autofree char *version = campaign_job_compiler(config, job);
        json_object_set_new(record, "passes", json_text(job->passes));
        json_object_set_new(record, "llc_args", json_text(job->llc_args));
        json_object_set_new(record, "compiler", json_text(version));
        campaign->jobs[i].granted = number_at(record, "seconds");
    }
}

static bool can_resume(const json_t *night, double time) {
    double stopped = number_at(night, "started") + number_at(night, "elapsed");
    return night && !json_is_true(json_object_get(night, "finished")) &&
           number_at(night, "elapsed") < time &&
           (double)g_get_real_time() / G_USEC_PER_SEC - stopped < resume_within;
}

// So that a merge can tell which failures this night has dealt with.
static json_t *waiting_failures(const Ledger *ledger) {
    g_autoptr(GPtrArray) entries = queue_list(ledger->folder, NULL);
    json_t *names = json_array();
    for (unsigned i = 0; i < entries->len; i++)
        json_array_append_new(names, json_text(queue_name(entries->pdata[i])));
    return names;
}

static void pass_warnings_on(Campaign *campaign) {
    GPtrArray *warnings = campaign->ledger->warnings;
    for (unsigned i = 0; i < warnings->len; i++) {
        g_autofree char *warning = error_as_warning(warnings->pdata[i]);
        fprintf(stderr, "%s\n", warning);
        night_warn(campaign->night, warning);
    }
    g_ptr_array_set_size(warnings, 0);
}

static void begin_night(Campaign *campaign) {
    Ledger *ledger = campaign->ledger;
    bool resumes = can_resume(ledger_night(ledger), campaign->config->time);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    campaign->night = resumes ? ledger_night(ledger) : ledger_begin_night(ledger);
    campaign->origin = clock_now() - number_at(campaign->night, "elapsed");
    campaign->deadline = campaign->origin + campaign->config->time;
    campaign->closing =
        campaign->deadline - fmin(closing_seconds, most_closing_share * campaign->config->time);
    if (!resumes)
        json_object_set_new(campaign->night, "inherited", waiting_failures(ledger));
    pass_warnings_on(campaign);
    describe_jobs(campaign);
    log_line(campaign, "%s night %.0f: %u jobs on %u cores, %zu findings so far",
             resumes ? "resuming" : "starting", number_at(campaign->night, "number"),
             campaign->config->jobs.count, campaign->cores, json_object_size(ledger->findings));
    save(campaign);
    if (campaign->error || !workspace_harvest_all(ledger, found, &campaign->error) ||
        !recheck_findings(campaign->config, ledger, campaign->deadline, &campaign->error))
        return;
    const char *id;
    json_t *entry;
    json_object_foreach (ledger->findings, id, entry)
        log_finding(campaign, id);
}

static void end_night(Campaign *campaign) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    bool ran_out = campaign->deadline - clock_now() < shortest_slice ||
                   (campaign->closing - clock_now() < shortest_slice && !is_ending(campaign)) ||
                   (has_started_enough(campaign) && !is_ending(campaign));
    json_object_set_new(campaign->night, "finished", json_boolean(ran_out));
    workspace_harvest_all(campaign->ledger, found, first_error(campaign));
    queue_publish(campaign->ledger->folder, first_error(campaign));
    ledger_reconcile(campaign->ledger, found);
    for (unsigned i = 0; i < found->len; i++)
        log_finding(campaign, found->pdata[i]);
    pass_warnings_on(campaign);
    judge_jobs(campaign);
    save(campaign);
    g_autoptr(json_t) totals = night_totals(campaign->night);
    if (number_at(totals, "unreproduced") > 0)
        log_line(campaign, "failures that did not come back: %.0f; see %s/unreproduced",
                 number_at(totals, "unreproduced"), campaign->ledger->folder);
    g_autofree char *summary = ledger_summary(campaign->ledger);
    log_line(campaign, "%s: %s", ran_out ? "finished" : "stopped; the same command resumes",
             summary);
}

static void note_interruption(int number) {
    interruption = number;
}

bool campaign_run(const CampaignConfig *config, unsigned shard, Ledger *ledger, int *interrupted_by,
                  GError **error) {
    unsigned cores =
        config->cores ? (unsigned)fmin(config->cores, MOST_CORES) : g_get_num_processors();
    g_autofree JobState *jobs = g_new0(JobState, config->jobs.count);
    g_autofree Slice *slices = g_new0(Slice, cores);
    g_autofree Process **processes = g_new0(Process *, cores);
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    Campaign campaign = {.config = config,
                         .blocks = blocks,
                         .ledger = ledger,
                         .shard = shard,
                         .cores = cores,
                         .jobs = jobs,
                         .slices = slices,
                         .processes = processes};
    begin_night(&campaign);
    signal(SIGINT, note_interruption);
    signal(SIGTERM, note_interruption);
    fuzz_until_deadline(&campaign);
    end_night(&campaign);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    for (unsigned core = 0; core < cores; core++)
        g_free(slices[core].workspace);
    *interrupted_by = interruption;
    if (campaign.error)
        g_propagate_error(error, campaign.error);
    return !campaign.error;
}
