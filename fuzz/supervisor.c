#include "fuzz/supervisor.h"

#include "core/support/clock.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/engine/corpus.h"
#include "fuzz/engine/source.h"
#include "fuzz/triage/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static const double poll_seconds = 0.02, report_seconds = 2;
// After its time, a run may go on this long, and this share of its time, to reduce what it found.
static const double least_overtime = 5, overtime_share = 0.1;
enum { MOST_FALSE_STARTS = 3, PROGRAMS_TO_JUDGE_A_JOB = 30 };

typedef struct {
    const Job *job;
    const RunPlan *plan;
    char *folder, *root; // the latter has the findings and the queue
    int lock, descriptor;
    Board *board;
    Process **children; // the workers, and then as many of the triage's
    uint64_t *draws_at_start;
    unsigned false_starts, unknown_findings;
    bool satisfied;
    Triage triage;
    Stats stats;
    double started, reported;
    double unix_start;
} Supervisor;

static bool lock_folder(Supervisor *s, GError **error) {
    if (strlen(s->folder) >= PATH_MAX || strlen(s->root) >= PATH_MAX)
        return fail_with(error, ERROR_BAD_INPUT, "the path of --out is too long");
    if (!folder_make(s->folder, error))
        return false;
    s->lock = open(s->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    // The children of a run that was just killed may still hold it.
    for (double deadline = clock_now() + 1; flock(s->lock, LOCK_EX | LOCK_NB); g_usleep(20000))
        if (errno != EWOULDBLOCK || clock_now() > deadline) {
            bool is_taken = errno == EWOULDBLOCK;
            close(s->lock);
            s->lock = -1;
            return is_taken ? fail_with(error, ERROR_BAD_INPUT, "another run is using '%s'",
                                        s->plan->folder)
                            : true;
        }
    return true;
}

// Of what a run writes, only stats.json has a name that something else may have.
static bool check_folder_is_ours(const Supervisor *s, GError **error) {
    g_autofree char *record = g_build_filename(s->folder, "campaign.json", NULL);
    g_autofree char *path = g_build_filename(s->folder, "stats.json", NULL);
    if (g_file_test(record, G_FILE_TEST_EXISTS))
        return fail_with(error, ERROR_BAD_INPUT, "'%s' is a campaign's folder; give another --out",
                         s->plan->folder);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(json_t) stats = file_read_json(path, error);
    if (stats && json_object_get(stats, "programs"))
        return true;
    if (!stats)
        g_prefix_error(error, "cannot resume in '%s': ", s->plan->folder);
    return stats &&
           fail_with(error, ERROR_BAD_INPUT, "'%s' is not wavecheck's; give another --out", path);
}

static void remove_work_folder(const Supervisor *s) {
    g_autofree char *work = g_build_filename(s->folder, WORK_FOLDER, NULL);
    folder_remove(work);
}

static bool prepare(Supervisor *s, GError **error) {
    const RunPlan *plan = s->plan;
    g_autofree char *corpus = g_build_filename(s->folder, "corpus", NULL);
    g_autofree char *findings = g_build_filename(s->root, "findings", NULL);
    unsigned leaders = 0;
    remove_work_folder(s);
    if (!folder_make(corpus, error) || !folder_make(findings, error) ||
        !corpus_prepare(s->folder, plan->corpus, plan->corpus_required, s->job, plan->replay_only,
                        plan->seed, &leaders, error) ||
        !(s->board = board_new(plan->workers, &s->descriptor, error)))
        return false;
    s->board->leaders = leaders;
    s->board->seed = plan->seed;
    s->board->counts_blocks = !job_obstacle_to_coverage(s->job) && !plan->replay_only;
    s->board->is_guided = plan->engine != ENGINE_RANDOM;
    s->board->replay_only = plan->replay_only;
    s->board->has_given_corpus = plan->corpus_required;
    g_strlcpy(s->board->folder, s->folder, sizeof s->board->folder);
    for (unsigned i = 0; i < plan->workers && plan->programs; i++)
        s->board->slots[i].quota = (plan->programs + i) / plan->workers;
    g_strlcpy(s->board->root, s->root, sizeof s->board->root);
    g_strlcpy(s->board->name, plan->campaign ? plan->campaign_job : LONE_JOB,
              sizeof s->board->name);
    s->triage = (Triage){.job = s->job,
                         .known_bugs = plan->known_bugs,
                         .folder = s->folder,
                         .root = s->root,
                         .name = s->board->name,
                         .desk_count = plan->workers,
                         .children = s->children + plan->workers};
    triage_init(&s->triage);
    s->stats = (Stats){s->board, &s->triage, engine_name(plan->engine), .series = json_array()};
    return true;
}

static bool start_worker(Supervisor *s, unsigned slot, GError **error) {
    s->draws_at_start[slot] = s->board->slots[slot].draws;
    s->children[slot] = engine_start(s->plan->engine, s->job, s->board, s->descriptor, slot, error);
    return s->children[slot];
}

static const char *tail(const GString *text) {
    enum { LENGTH = 1500 };
    return text->str + (text->len > LENGTH ? text->len - LENGTH : 0);
}

static void recover(const Supervisor *s, unsigned slot, const ProcessResult *death) {
    g_auto(Oracle) oracle = {.job = s->job, .board = s->board, .slot = &s->board->slots[slot]};
    oracle_recover(&oracle, death);
}

static bool replace_worker(Supervisor *s, unsigned slot, GError **error) {
    g_auto(ProcessResult) result = {0};
    process_finish(g_steal_pointer(&s->children[slot]), &result);
    recover(s, slot, &result);
    s->stats.restarts++;
    s->false_starts =
        s->board->slots[slot].draws == s->draws_at_start[slot] ? s->false_starts + 1 : 0;
    if (s->false_starts < MOST_FALSE_STARTS)
        return start_worker(s, slot, error);
    g_autofree char *end = process_describe_end(&result);
    return fail_with(error, ERROR_SYSTEM, "the %s engine %s before its first program\n%s%s",
                     s->stats.engine, end, tail(result.output), tail(result.errors));
}

static bool check_workers(const Supervisor *s, GError **error) {
    for (WorkerSlot *slot = s->board->slots; slot < s->board->slots + s->plan->workers; slot++)
        if (slot->fatal[0])
            return fail_with(error, ERROR_SYSTEM, "%s", slot->fatal);
    return true;
}

static bool check_job_is_useful(const Supervisor *s, bool is_final, GError **error) {
    Counts counts = stats_counts(s->board);
    uint64_t unsupported = counts.verdicts[VERDICT_UNSUPPORTED];
    if (counts.programs < (is_final ? 1 : PROGRAMS_TO_JUDGE_A_JOB) ||
        counts.rejected + unsupported < counts.programs)
        return true;
    const WorkerSlot *slot = s->board->slots;
    if (counts.rejected >= unsupported)
        return fail_with(error, ERROR_BAD_INPUT, "the compiler rejects every program: %s",
                         slot->rejection);
    return fail_with(error, ERROR_BAD_INPUT, "no program can be checked: %s", slot->reasons->text);
}

static bool report(Supervisor *s, bool is_final, GError **error) {
    s->stats.seconds = clock_now() - s->started;
    if (!is_final && s->stats.seconds < s->reported + report_seconds)
        return true;
    s->reported = s->stats.seconds;
    if (!stats_write(&s->stats, s->folder, error))
        return false;
    s->plan->on_progress(&s->stats, is_final);
    return true;
}

static bool finish_triage(Supervisor *s, unsigned desk, GError **error) {
    const Filed *filed;
    if (!triage_finish(&s->triage, desk, clock_now() - s->started, &filed, error))
        return false;
    if (!filed)
        return true;
    s->unknown_findings += !filed->known;
    s->satisfied |= !filed->known && s->plan->stop_kinds >> filed->kind & 1;
    s->plan->on_finding(filed, s->root);
    s->stats.seconds = clock_now() - s->started;
    return stats_write(&s->stats, s->folder, error);
}

// A reduction takes a worker's turn. So a run uses as many cores as it has workers, and failures
// come no faster than they are reduced. But an inherited queue must not stop it from testing at
// all.
static bool start_reductions(Supervisor *s, GError **error) {
    bool queue_is_empty = false;
    for (unsigned i = 0; i < s->plan->workers; i++) {
        WorkerSlot *slot = &s->board->slots[i];
        Process **child = &s->triage.children[i];
        if (!*child && !queue_is_empty) {
            if (!triage_start(&s->triage, i, error))
                return false;
            queue_is_empty = !*child;
        }
        slot->paused = *child && slot->counts.programs;
    }
    return true;
}

static bool is_reducing(const Supervisor *s) {
    for (unsigned i = 0; i < s->plan->workers; i++)
        if (s->triage.children[i])
            return true;
    return false;
}

static bool step(Supervisor *s, GError **error) {
    unsigned workers = s->plan->workers;
    int ended = process_wait_any(s->children, 2 * workers, poll_seconds);
    if (ended >= 0 && !((unsigned)ended >= workers ? finish_triage(s, ended - workers, error)
                                                   : replace_worker(s, ended, error)))
        return false;
    return check_workers(s, error) && start_reductions(s, error) &&
           check_job_is_useful(s, false, error) && report(s, false, error);
}

static bool is_past_overtime(const Supervisor *s) {
    double seconds = s->plan->seconds;
    double overtime = s->plan->reduce_only ? 0 : MAX(least_overtime, overtime_share * seconds);
    return seconds && clock_now() - s->started >= seconds + overtime;
}

// In overtime, a slow compiler may finish its first programs, and a batch its halving.
static bool workers_are_done(const Supervisor *s) {
    bool all_idle = true, needs_overtime = !stats_counts(s->board).programs;
    for (unsigned i = 0; i < s->plan->workers; i++) {
        all_idle &= s->board->slots[i].idle;
        needs_overtime |= s->board->slots[i].batch.is_halving;
    }
    bool is_time = s->plan->seconds && clock_now() - s->started >= s->plan->seconds;
    return all_idle || s->satisfied || (needs_overtime ? is_past_overtime(s) : is_time);
}

static void stop_workers(Supervisor *s) {
    for (unsigned i = 0; i < s->plan->workers; i++) {
        if (!s->children[i])
            continue;
        WorkerSlot *slot = &s->board->slots[i];
        slot->stopping = true;
        bool has_died = process_wait_any(&s->children[i], 1, 0) == 0;
        // A batch has failed, and one of its programs still keeps the compiler busy.
        bool may_hang =
            slot->batch.is_halving && slot->stage == STAGE_COMPILE && is_past_overtime(s);
        if (!has_died && !may_hang) {
            engine_stop(s->plan->engine, g_steal_pointer(&s->children[i]));
            continue;
        }
        g_auto(ProcessResult) result = {0};
        process_finish(g_steal_pointer(&s->children[i]), &result);
        result.end = has_died ? result.end : PROCESS_TIMED_OUT;
        recover(s, i, &result);
    }
}

static bool fuzz(Supervisor *s, GError **error) {
    for (unsigned i = 0; i < s->plan->workers; i++)
        if (!start_worker(s, i, error))
            return false;
    while (!*s->plan->interrupted && !workers_are_done(s))
        if (!step(s, error))
            return false;
    stop_workers(s);
    return check_workers(s, error);
}

static bool empty_queue(Supervisor *s, GError **error) {
    if (!*s->plan->interrupted && !start_reductions(s, error))
        return false;
    while (is_reducing(s) && !*s->plan->interrupted && !is_past_overtime(s))
        if (!step(s, error))
            return false;
    return true;
}

static bool conclude(Supervisor *s, unsigned *unknown_failures, GError **error) {
    const RunPlan *plan = s->plan;
    s->stats.waiting = triage_waiting(&s->triage);
    *unknown_failures = s->unknown_findings + s->stats.waiting + s->triage.counts.unreduced +
                        queue_count_unreproduced(s->root, s->unix_start);
    if (!check_job_is_useful(s, true, error) ||
        !stats_add_coverage(&s->stats, plan->campaign ? s->folder : NULL, error) ||
        !report(s, true, error))
        return false;
    // A campaign judges that over the whole night.
    bool may_be_idle = plan->campaign || plan->reduce_only || *plan->interrupted;
    Counts counts = stats_counts(s->board);
    return may_be_idle || *unknown_failures || counts.programs > counts.timeouts ||
           fail_with(error, ERROR_BAD_INPUT, "no program was checked%s",
                     plan->replay_only ? "" : ": the compiler finished none in time");
}

bool supervise(const Job *job, const RunPlan *plan, unsigned *unknown_failures, GError **error) {
    g_autofree char *folder = g_canonicalize_filename(plan->folder, NULL);
    g_autofree char *root = g_canonicalize_filename(plan->campaign ? plan->campaign : folder, NULL);
    g_autofree Process **children = g_new0(Process *, 2 * plan->workers);
    g_autofree uint64_t *draws = g_new0(uint64_t, plan->workers);
    Supervisor s = {.job = job,
                    .plan = plan,
                    .folder = folder,
                    .root = root,
                    .lock = -1,
                    .descriptor = -1,
                    .children = children,
                    .draws_at_start = draws,
                    .started = clock_now(),
                    .unix_start = unix_time()};
    if (!job_check(job, error) || !check_folder_is_ours(&s, error) || !lock_folder(&s, error))
        return false;
    bool done = prepare(&s, error) && (plan->reduce_only || fuzz(&s, error)) &&
                empty_queue(&s, error) && conclude(&s, unknown_failures, error);
    stop_workers(&s);
    triage_clear(&s.triage);
    // A campaign's next slice takes them up at once.
    if (!plan->campaign)
        done &= queue_publish(root, done ? error : NULL);
    json_decref(s.stats.series);
    json_decref(s.stats.passes);
    g_clear_pointer(&s.board, board_free);
    remove_work_folder(&s);
    close(s.descriptor);
    close(s.lock);
    return done;
}
