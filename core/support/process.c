// A child's streams are files in memory, so no pipe can fill up and nothing needs draining.
#include "core/support/process.h"

#include "core/support/clock.h"
#include "core/support/error.h"
#include "core/support/vec.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, CANNOT_EXECUTE = 127 };
static const double limit_check_interval = 0.1;
static const double poll_interval_without_pidfd = 0.002;
static const off_t output_limit = (off_t)1 << 30;

struct Process {
    pid_t pid;
    int pidfd; // -1 on kernels before 5.3
    int streams[STREAMS];
    int lifeline; // the writing end of a pipe, whose closing kills the child's group
    ProcessLimits limits;
    double started, next_check;
    ProcessEnd killed_for; // PROCESS_EXITED unless a limit was broken
};

// Those of all children, which a new child must not hold open.
static IndexVec lifelines;

static bool write_all(int fd, const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return false;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static off_t stream_size(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_size : 0;
}

static GString *read_stream(int fd) {
    size_t size = (size_t)MIN(stream_size(fd), output_limit);
    GString *text = g_string_set_size(g_string_sized_new(size), size);
    ssize_t got = pread(fd, text->str, size, 0);
    return g_string_truncate(text, (size_t)MAX(got, 0));
}

static void process_free(Process *process) {
    for (int i = 0; i < STREAMS; i++)
        if (process->streams[i] >= 0)
            close(process->streams[i]);
    if (process->pidfd >= 0)
        close(process->pidfd);
    for (uint32_t i = 0; i < lifelines.count; i++)
        if ((int)lifelines.at[i] == process->lifeline)
            lifelines.at[i] = VEC_POP(lifelines);
    if (process->lifeline >= 0)
        close(process->lifeline);
    g_free(process);
}

void process_die_with(int parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
}

static void print_stack_and_die(int number) {
    static const char heading[] = "Stack dump:\n";
    void *frames[64];
    write_all(STDERR_FILENO, heading, sizeof heading - 1);
    backtrace_symbols_fd(frames, backtrace(frames, G_N_ELEMENTS(frames)), STDERR_FILENO);
    raise(number);
}

static void print_stack_on_crash(void) {
    static char handler_stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_handler = print_stack_and_die,
                               .sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER};
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i], &action, NULL);
}

static void set_soft_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_cur = MIN(value, limit.rlim_max);
        setrlimit(resource, &limit);
    }
}

// A parent that is killed outright cannot end what its child started, such as a wrapper script's
// compiler. So the kernel does: it signals a pipe's owner when the last writer goes (fcntl(2)).
static void hold_lifeline(int reading_end) {
    VEC_EACH (lifeline, lifelines)
        close((int)*lifeline);
    lifelines.count = 0;
    fcntl(reading_end, F_SETFD, 0);
    fcntl(reading_end, F_SETOWN, -getpid());
    fcntl(reading_end, F_SETSIG, SIGKILL);
    fcntl(reading_end, F_SETFL, O_ASYNC);
}

static void enter_child(const Process *process, pid_t parent, int lifeline) {
    setpgid(0, 0);
    hold_lifeline(lifeline);
    process_die_with(parent);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    for (int i = 0; i < STREAMS; i++)
        dup2(process->streams[i], i);
    set_soft_limit(RLIMIT_CORE, 0);
    if (process->limits.stack)
        set_soft_limit(RLIMIT_STACK, process->limits.stack);
    // Ends a spinning descendant that has left the group.
    if (process->limits.timeout > 0 && isfinite(process->limits.timeout))
        set_soft_limit(RLIMIT_CPU, (rlim_t)(2 * process->limits.timeout) + 10);
}

// Returns in both processes, in the child with a pid of 0.
static Process *split(const GString *input, const ProcessLimits *limits, GError **error) {
    Process *process = g_new(Process, 1);
    *process = (Process){.pid = -1, .pidfd = -1, .started = clock_now()};
    process->next_check = process->started + limit_check_interval;
    if (limits)
        process->limits = *limits;
    bool ready = true;
    for (int i = 0; i < STREAMS; i++)
        ready &= (process->streams[i] = memfd_create("wavecheck", MFD_CLOEXEC)) >= 0;
    if (ready && input)
        ready = write_all(process->streams[0], input->str, input->len) &&
                lseek(process->streams[0], 0, SEEK_SET) == 0;
    int ends[2] = {-1, -1};
    if ((ready = ready && pipe2(ends, O_CLOEXEC) == 0))
        VEC_PUSH(lifelines, (uint32_t)ends[1]);
    process->lifeline = ends[1];
    pid_t parent = getpid();
    fflush(NULL);
    if (!ready || (process->pid = fork()) < 0) {
        fail_with(error, ERROR_SYSTEM, "cannot start a process: %s", g_strerror(errno));
        close(ends[0]);
        process_free(process);
        return NULL;
    }
    if (process->pid == 0) {
        enter_child(process, parent, ends[0]);
    } else {
        close(ends[0]);
        setpgid(process->pid, process->pid);
        process->pidfd = (int)syscall(SYS_pidfd_open, process->pid, 0);
    }
    return process;
}

Process *process_start(const char *const *argv, const GString *input, const ProcessLimits *limits,
                       GError **error) {
    g_autofree char *path = g_find_program_in_path(argv[0]);
    if (!path) {
        fail_with(error, ERROR_BAD_INPUT, "cannot run '%s': no such program", argv[0]);
        return NULL;
    }
    Process *process = split(input, limits, error);
    if (process && process->pid == 0) {
        execv(path, (char *const *)argv);
        fprintf(stderr, "cannot run '%s': %s\n", path, g_strerror(errno));
        _exit(CANNOT_EXECUTE);
    }
    return process;
}

Process *process_fork(ProcessFunction *function, void *context, const ProcessLimits *limits,
                      GError **error) {
    Process *process = split(NULL, limits, error);
    if (process && process->pid == 0) {
        print_stack_on_crash();
        GString *reply = g_string_new(NULL);
        int status = function(context, reply);
        fflush(NULL);
        _exit(write_all(STDOUT_FILENO, reply->str, reply->len) ? status : 1);
    }
    return process;
}

// The process and its descendants, parents first. The caller frees the list.
static IndexVec family_of(pid_t pid) {
    IndexVec family = {0};
    VEC_PUSH(family, (uint32_t)pid);
    for (uint32_t i = 0; i < family.count; i++) {
        g_autofree char *path =
            g_strdup_printf("/proc/%u/task/%u/children", family.at[i], family.at[i]);
        g_autofree char *children = NULL;
        g_file_get_contents(path, &children, NULL, NULL);
        char *at = children;
        for (long child; at && (child = strtol(at, &at, 10)) > 0;)
            VEC_PUSH(family, (uint32_t)child);
    }
    return family;
}

// Pages that no file backs, of a process and its descendants.
static uint64_t resident_bytes(pid_t pid) {
    IndexVec family = family_of(pid);
    uint64_t bytes = 0;
    VEC_EACH (member, family) {
        g_autofree char *path = g_strdup_printf("/proc/%u/statm", *member), *sizes = NULL;
        if (!g_file_get_contents(path, &sizes, NULL, NULL))
            continue;
        char *at = sizes;
        uint64_t pages[3]; // mapped, resident, backed by files
        for (int i = 0; i < 3; i++)
            pages[i] = g_ascii_strtoull(at, &at, 10);
        bytes += (pages[1] - MIN(pages[1], pages[2])) * (uint64_t)sysconf(_SC_PAGESIZE);
    }
    VEC_FREE(family);
    return bytes;
}

// Also those that have a group of their own, as under timeout(1).
static void kill_family(pid_t pid) {
    IndexVec family = family_of(pid);
    VEC_EACH (member, family)
        kill((pid_t)*member, SIGKILL);
    VEC_FREE(family);
}

static void kill_for(Process *process, ProcessEnd reason) {
    if (process->killed_for == PROCESS_EXITED)
        process->killed_for = reason;
    kill_family(process->pid);
}

// Returns when to look again.
static double enforce_limits(Process *process, double now) {
    const ProcessLimits *limits = &process->limits;
    if (now >= process->next_check) {
        process->next_check = now + limit_check_interval;
        if ((limits->memory && resident_bytes(process->pid) > limits->memory) ||
            stream_size(process->streams[1]) + stream_size(process->streams[2]) > output_limit)
            kill_for(process, PROCESS_OUT_OF_MEMORY);
    }
    double next = process->pidfd < 0 ? now + poll_interval_without_pidfd : process->next_check;
    if (limits->timeout <= 0)
        return next;
    double deadline = process->started + limits->timeout;
    if (now < deadline)
        return MIN(next, deadline);
    kill_for(process, PROCESS_TIMED_OUT);
    return next;
}

// Leaves it unreaped, so that its id cannot be reused before its group is killed.
static bool has_ended(const Process *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

int process_wait_any(Process *const *processes, unsigned count, double seconds) {
    g_autofree struct pollfd *watched = g_new(struct pollfd, count);
    double deadline = clock_now() + seconds;
    for (;;) {
        double now = clock_now(), wake = MIN(deadline, now + 1);
        for (unsigned i = 0; i < count; i++) {
            watched[i] = (struct pollfd){processes[i] ? processes[i]->pidfd : -1, POLLIN, 0};
            if (!processes[i])
                continue;
            if (has_ended(processes[i]))
                return (int)i;
            wake = fmin(wake, enforce_limits(processes[i], now));
        }
        if (now >= deadline)
            return -1;
        poll(watched, count, (int)ceil((wake - now) * 1000));
    }
}

void process_signal(const Process *process, int signal) {
    kill(process->pid, signal);
}

void process_finish(Process *process, ProcessResult *result) {
    if (!has_ended(process))
        kill_family(process->pid);
    kill(-process->pid, SIGKILL);
    int status = 0;
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        ;
    if (result) {
        bool exited = WIFEXITED(status);
        *result = (ProcessResult){.end = exited ? PROCESS_EXITED : PROCESS_SIGNALLED,
                                  .code = exited ? WEXITSTATUS(status) : WTERMSIG(status),
                                  .output = read_stream(process->streams[1]),
                                  .errors = read_stream(process->streams[2]),
                                  .seconds = clock_now() - process->started};
        if (!exited && process->killed_for != PROCESS_EXITED)
            result->end = process->killed_for;
    }
    process_free(process);
}

static bool await(Process *process, ProcessResult *result) {
    if (!process)
        return false;
    process_wait_any(&process, 1, INFINITY);
    process_finish(process, result);
    return true;
}

bool process_run(const char *const *argv, const GString *input, const ProcessLimits *limits,
                 ProcessResult *result, GError **error) {
    return await(process_start(argv, input, limits, error), result);
}

bool process_call(ProcessFunction *function, void *context, const ProcessLimits *limits,
                  ProcessResult *result, GError **error) {
    return await(process_fork(function, context, limits, error), result);
}

bool process_succeeded(const ProcessResult *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

bool process_lacked_memory(const ProcessResult *result) {
    const char *said = result->errors->str;
    return result->end == PROCESS_OUT_OF_MEMORY || strstr(said, "failed to allocate") ||
           strstr(said, "out of memory") || strstr(said, "bad_alloc");
}

char *process_describe_end(const ProcessResult *result) {
    if (result->end == PROCESS_EXITED)
        return g_strdup_printf("exited with status %d", result->code);
    if (result->end != PROCESS_SIGNALLED)
        return g_strdup(result->end == PROCESS_TIMED_OUT ? "timed out" : "ran out of memory");
    const char *name = sigabbrev_np(result->code);
    return name ? g_strdup_printf("was killed by SIG%s", name)
                : g_strdup_printf("was killed by signal %d", result->code);
}

void process_result_clear(ProcessResult *result) {
    if (result->output)
        g_string_free(result->output, TRUE);
    if (result->errors)
        g_string_free(result->errors, TRUE);
    *result = (ProcessResult){0};
}
