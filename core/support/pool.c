// A fork costs time in proportion to the parent's memory, so one child takes a batch of tasks. It
// sets an alarm for each, and hands the rest back once it has run for a while.
#include "core/support/pool.h"

#include "core/support/clock.h"
#include "core/support/vec.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

enum { LARGEST_BATCH = 1024, BATCHES_FOR_EACH_JOB = 4 };
static const double batch_seconds = 0.5;
static const double longest_timeout = 1e8;

typedef struct {
    const Pool *pool;
    unsigned first, end;
} Batch;

typedef struct {
    size_t size; // of the reply that follows
    double seconds;
    bool is_interim;
} Frame;

typedef VEC(Batch) BatchVec;

static void set_alarm(double seconds) {
    int64_t microseconds = (int64_t)ceil(fmin(seconds, longest_timeout) * G_USEC_PER_SEC);
    struct timeval delay = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
}

// The alarm must not cut a frame in two.
static bool write_frame(Frame frame, const GString *reply) {
    sigset_t alarm, before;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm, &before);
    fwrite(&frame, sizeof frame, 1, stdout);
    fwrite(reply->str, 1, reply->len, stdout);
    bool is_written = fflush(stdout) == 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_written;
}

void pool_reply_so_far(const GString *reply) {
    write_frame((Frame){reply->len, .is_interim = true}, reply);
}

static int work_on_batch(void *context, GString *unused G_GNUC_UNUSED) {
    const Batch *batch = context;
    const Pool *pool = batch->pool;
    g_autoptr(GString) reply = g_string_new(NULL);
    double deadline = clock_now() + batch_seconds;
    signal(SIGALRM, SIG_DFL);
    for (unsigned task = batch->first; task < batch->end; task++) {
        double started = clock_now();
        set_alarm(pool->timeout(pool->context, task));
        pool->work(pool->context, task, g_string_truncate(reply, 0));
        set_alarm(0);
        if (!write_frame((Frame){reply->len, .seconds = clock_now() - started}, reply))
            return 1;
        if (clock_now() > deadline)
            break;
    }
    return 0;
}

// Reports the tasks that finished and the one that did not, and advances the batch past them.
static void collect(Batch *batch, ProcessResult *child) {
    const Pool *pool = batch->pool;
    unsigned first = batch->first;
    const char *at = child->output->str, *end = at + child->output->len;
    g_autoptr(GString) interim = g_string_new(NULL);
    for (Frame frame; batch->first < batch->end && (size_t)(end - at) >= sizeof frame;) {
        memcpy(&frame, at, sizeof frame);
        at += sizeof frame;
        if (frame.size > (size_t)(end - at))
            break;
        g_string_append_len(g_string_truncate(interim, 0), at,
                            frame.is_interim ? (gssize)frame.size : 0);
        if (frame.is_interim) {
            at += frame.size;
            continue;
        }
        g_auto(ProcessResult) result = {.output = g_string_new_len(at, (gssize)frame.size),
                                        .errors = g_string_new(NULL),
                                        .seconds = frame.seconds};
        at += frame.size;
        child->seconds -= frame.seconds;
        pool->done(pool->context, batch->first++, &result);
    }
    if (batch->first == batch->end || (process_succeeded(child) && batch->first > first))
        return;
    if (child->end == PROCESS_SIGNALLED && child->code == SIGALRM)
        child->end = PROCESS_TIMED_OUT;
    // A child that exits early or prints among its frames has no answer, whatever it said so far.
    if (process_succeeded(child))
        child->code = EXIT_FAILURE;
    g_string_assign(child->output, interim->str);
    pool->done(pool->context, batch->first++, child);
}

static Batch take_batch(BatchVec *waiting, unsigned size) {
    Batch *rest = &VEC_LAST(*waiting), batch = *rest;
    batch.end = MIN(batch.end, batch.first + size);
    rest->first = batch.end;
    if (rest->first == rest->end)
        waiting->count--;
    return batch;
}

bool pool_run(const Pool *pool, GError **error) {
    unsigned jobs = MIN(pool->jobs ? pool->jobs : g_get_num_processors(), pool->count);
    g_autofree Process **children = g_new0(Process *, jobs);
    g_autofree Batch *batches = g_new0(Batch, jobs);
    ProcessLimits limits = {.memory = pool->memory, .stack = pool->stack};
    BatchVec waiting = {0};
    if (pool->count)
        VEC_PUSH(waiting, (Batch){pool, 0, pool->count});
    bool can_start = true;
    for (unsigned left = pool->count; left && can_start;) {
        unsigned size = CLAMP(left / (jobs * BATCHES_FOR_EACH_JOB), 1, LARGEST_BATCH);
        for (unsigned i = 0; i < jobs && waiting.count && can_start; i++) {
            if (children[i])
                continue;
            batches[i] = take_batch(&waiting, size);
            can_start = (children[i] = process_fork(work_on_batch, &batches[i], &limits, error));
        }
        if (!can_start)
            break;
        int ended = process_wait_any(children, jobs, INFINITY);
        g_auto(ProcessResult) result = {0};
        process_finish(g_steal_pointer(&children[ended]), &result);
        Batch rest = batches[ended];
        collect(&rest, &result);
        left -= rest.first - batches[ended].first;
        if (rest.first < rest.end)
            VEC_PUSH(waiting, rest);
    }
    for (unsigned i = 0; i < jobs; i++)
        if (children[i])
            process_finish(children[i], NULL);
    VEC_FREE(waiting);
    return can_start;
}
