#include "fuzz/campaign/recheck.h"

#include "core/support/clock.h"
#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "fuzz/campaign/jobs.h"
#include "fuzz/finding/replay.h"
#include "fuzz/triage/identity.h"
#include "fuzz/triage/known.h"
#include "fuzz/triage/queue.h"

static const double longest_replay = 120, shortest_replay = 0.001;
static const char fails[] = "fails", passes[] = "passes";

typedef struct {
    const CampaignConfig *config;
    Ledger *ledger;
    KnownBugs *known_bugs;
    GPtrArray *ids;
    double deadline;
    unsigned done;
} Recheck;

typedef VEC(Toolchain) Toolchains;

static double time_left(void *context, unsigned task G_GNUC_UNUSED) {
    double left = ((const Recheck *)context)->deadline - clock_now();
    return CLAMP(left, shortest_replay, longest_replay);
}

static void add_toolchain(Toolchains *all, const CampaignConfig *config, const CampaignJob *job) {
    Toolchain toolchain = campaign_toolchain(config, job);
    VEC_EACH (other, *all)
        if (!g_strcmp0(other->opt, toolchain.opt) && !g_strcmp0(other->llc, toolchain.llc))
            return;
    VEC_PUSH(*all, toolchain);
}

// Those of the jobs that have met it, or else the campaign's own.
static Toolchains toolchains_of(const CampaignConfig *config, const json_t *entry, bool *has_job) {
    Toolchains all = {0};
    VEC_EACH (job, config->jobs)
        if (entry_met_by(entry, job->name))
            add_toolchain(&all, config, job);
    *has_job = all.count || !json_text_at(entry, "job");
    if (!all.count)
        add_toolchain(&all, config, NULL);
    return all;
}

// One of the two words, or why it cannot tell.
static char *replay_under(const Toolchains *toolchains, const char *path) {
    char *answer = g_strdup(passes);
    VEC_EACH (toolchain, *toolchains) {
        g_auto(Validation) validation = {0};
        g_autoptr(GError) error = NULL;
        ReplayOutcome outcome;
        bool ran = finding_replay_saved(path, toolchain, &outcome, &validation, &error);
        if (ran && outcome <= REPLAY_UNPROVED)
            continue;
        g_free(answer);
        if (ran && outcome == REPLAY_FAILS)
            return g_strdup(fails);
        answer = ran ? g_strconcat("undecided: ", replay_doubt(&validation), NULL)
                     : g_strconcat("not replayed: ", error->message, NULL);
    }
    return answer;
}

static void replay(void *context, unsigned task, GString *reply) {
    const Recheck *recheck = context;
    const char *id = recheck->ids->pdata[task];
    const json_t *entry = json_object_get(recheck->ledger->findings, id);
    g_autofree char *path = ledger_finding_path(recheck->ledger, id);
    g_auto(Finding) finding = {0};
    if (finding_load(path, &finding, NULL) && !finding.evidence && !finding.is_unreduced) {
        finding_examine(&finding);
        finding_save_evidence(&finding, path, NULL);
    }
    bool has_job;
    Toolchains toolchains = toolchains_of(recheck->config, entry, &has_job);
    Sighting sighting = sighting_of(&finding);
    bool needs_its_compiler =
        !has_job && !(finding.llc_args ? toolchains.at->llc : toolchains.at->opt) &&
        (finding_clears_linked(&finding) || sighting.by_opt || sighting.by_llc);
    g_autofree char *answer =
        entry_status(entry) == STATUS_NEW ? g_strdup(fails) : replay_under(&toolchains, path);
    g_string_append(reply, needs_its_compiler && g_str_equal(answer, passes)
                               ? "not replayed: no job has the compiler that it was found with"
                               : answer);
    VEC_FREE(toolchains);
}

// The list, and what the compilers make of its reproducers, may have changed since last night.
static void match_known_bugs(const Recheck *recheck, const char *id, json_t *entry) {
    g_autofree char *path = ledger_finding_path(recheck->ledger, id);
    g_auto(Finding) finding = {0};
    if (!finding_read(path, &finding, NULL))
        return;
    bool has_job;
    Toolchains toolchains = toolchains_of(recheck->config, entry, &has_job);
    const char *known = NULL;
    VEC_EACH (toolchain, toolchains)
        known = known ? known : known_bugs_excuse(recheck->known_bugs, &finding, toolchain);
    VEC_FREE(toolchains);
    entry_describe(entry, &finding);
    json_object_set_new(entry, "known", json_text(known));
}

static void record(void *context, unsigned task, const ProcessResult *result) {
    Recheck *recheck = context;
    const char *id = recheck->ids->pdata[task], *reply = result->output->str;
    json_t *entry = json_object_get(recheck->ledger->findings, id);
    json_object_del(entry, "note");
    if (g_str_equal(reply, fails) || g_str_equal(reply, passes)) {
        json_object_set_new(entry, "failing", json_boolean(g_str_equal(reply, fails)));
    } else {
        g_autofree char *end = process_describe_end(result);
        g_autofree char *note =
            *reply ? g_strndup(reply, 300) : g_strconcat("not replayed: ", end, NULL);
        json_object_set_new(entry, "note", json_text(note));
    }
    // An excuse is kept without evidence only while nothing new is known of the finding.
    if (g_str_equal(reply, fails) || !recheck->known_bugs)
        match_known_bugs(recheck, id, entry);
    else if (!known_bugs_has(recheck->known_bugs, json_text_at(entry, "known")))
        json_object_set_new(entry, "known", json_null());
    terminal_status("replaying findings: %u of %u", ++recheck->done, recheck->ids->len);
}

bool recheck_findings(const CampaignConfig *config, Ledger *ledger, double deadline,
                      GError **error) {
    g_autoptr(KnownBugs) bugs = config->known ? known_bugs_read(config->known, error) : NULL;
    if (config->known && !bugs)
        return false;
    // A failure in the queue of a job is tried again there.
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_EACH (job, config->jobs)
        queue_collect_ids(ledger->folder, job->name, waiting);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    const char *id;
    json_t *entry;
    json_object_foreach (ledger->findings, id, entry)
        if (!g_hash_table_contains(waiting, id))
            g_ptr_array_add(ids, (char *)id);
    Pool pool = {.count = ids->len,
                 .jobs = (unsigned)config->cores,
                 .memory = (uint64_t)config->memory,
                 .context = &(Recheck){config, ledger, bugs, ids, deadline, 0},
                 .timeout = time_left,
                 .work = replay,
                 .done = record};
    bool ran = pool_run(&pool, error);
    terminal_clear_status();
    return ran;
}
