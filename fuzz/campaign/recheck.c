#include "fuzz/campaign/recheck.h"

#include "core/support/clock.h"
#include "core/support/json.h"
#include "core/support/pool.h"
#include "core/support/terminal.h"
#include "fuzz/campaign/jobs.h"
#include "fuzz/finding_replay.h"
#include "fuzz/triage/known.h"
#include "fuzz/triage/signature.h"

static const double longest_replay = 120, shortest_replay = 0.001;
static const char fails[] = "fails", passes[] = "passes";

typedef struct {
    const CampaignConfig *config;
    Ledger *ledger;
    GPtrArray *ids;
    double deadline;
    unsigned done;
} Recheck;

static double time_left(void *context, unsigned task G_GNUC_UNUSED) {
    double left = ((const Recheck *)context)->deadline - clock_now();
    return CLAMP(left, shortest_replay, longest_replay);
}

// Replies with one of the two words, or with why it cannot tell.
static void replay(void *context, unsigned task, GString *reply) {
    const Recheck *recheck = context;
    const char *id = recheck->ids->pdata[task];
    const char *job = json_text_at(json_object_get(recheck->ledger->findings, id), "job");
    Toolchain toolchain = campaign_toolchain(recheck->config, config_job(recheck->config, job));
    g_autofree char *path = ledger_finding_path(recheck->ledger, id);
    g_auto(Finding) finding = {0};
    g_auto(Validation) validation = {0};
    g_autoptr(GError) error = NULL;
    if (finding_load(path, &finding, &error) &&
        finding_replay(&finding, id, &toolchain, &validation, &error))
        g_string_append(reply, replay_failed(&validation) ? fails : passes);
    else
        g_string_append(reply, error->message);
}

static void record(void *context, unsigned task, const ProcessResult *result) {
    Recheck *recheck = context;
    json_t *entry = json_object_get(recheck->ledger->findings, recheck->ids->pdata[task]);
    const char *reply = result->output->str;
    json_object_del(entry, "note");
    if (g_str_equal(reply, fails) || g_str_equal(reply, passes)) {
        json_object_set_new(entry, "failing", json_boolean(g_str_equal(reply, fails)));
    } else {
        g_autofree char *end = process_describe_end(result);
        g_autofree char *note = g_strdup_printf("not replayed: %.300s", *reply ? reply : end);
        json_object_set_new(entry, "note", json_text(note));
    }
    terminal_status("replaying findings: %u of %u", ++recheck->done, recheck->ids->len);
}

// The list may have changed since a finding was saved.
static bool match_known_bugs(const CampaignConfig *config, const Ledger *ledger, GError **error) {
    g_autoptr(GPtrArray) bugs = config->known ? known_bugs_read(config->known, error) : NULL;
    if (config->known && !bugs)
        return false;
    const char *id;
    json_t *entry;
    json_object_foreach (ledger->findings, id, entry) {
        const char *signature = json_text_at(entry, "signature");
        json_object_set_new(entry, "known",
                            json_text(signature ? known_bugs_match(bugs, signature) : NULL));
    }
    return true;
}

bool recheck_findings(const CampaignConfig *config, Ledger *ledger, double deadline,
                      GError **error) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    const char *id;
    json_t *entry;
    json_object_foreach (ledger->findings, id, entry)
        if (entry_status(entry) != STATUS_NEW)
            g_ptr_array_add(ids, (char *)id);
    Pool pool = {.count = ids->len,
                 .jobs = (unsigned)config->cores,
                 .memory = (uint64_t)config->memory,
                 .context = &(Recheck){config, ledger, ids, deadline, 0},
                 .timeout = time_left,
                 .work = replay,
                 .done = record};
    bool ran = match_known_bugs(config, ledger, error) && pool_run(&pool, error);
    terminal_clear_status();
    return ran;
}
