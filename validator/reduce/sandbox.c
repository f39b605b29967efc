// Requests and replies are JSON, each after its length, over a socket pair.
#include "validator/reduce/sandbox.h"

#include "core/llvm/cfg.h"
#include "core/llvm/names.h"
#include "core/llvm/tidy.h"
#include "core/support/error.h"
#include "core/support/json.h"
#include "validator/reduce/batch.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static const double checker_grace_seconds = 20;
static const ProcessLimits child_limits = {.memory = UINT64_C(4) << 30};
static const struct timeval limit_check_interval = {.tv_usec = 200000};

struct Sandbox {
    Process *child;
    int sockets[2];        // ours and the child's
    volatile Stage *stage; // shared with the child
    Subject subject;
};

static bool send_json(int socket, const json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    size_t size = strlen(text);
    g_autoptr(GString) packet = g_string_new_len((char *)&size, sizeof size);
    g_string_append(packet, text);
    free(text);
    for (size_t done = 0; done < packet->len;) {
        ssize_t sent = send(socket, packet->str + done, packet->len - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += MAX(sent, 0);
    }
    return true;
}

// `peer`, if not NULL, is held to its limits meanwhile.
static bool receive(int socket, Process *peer, void *buffer, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, (char *)buffer + done, size - done, 0);
        bool waits = got < 0 && (errno == EINTR || errno == EAGAIN);
        if (waits ? peer && process_wait_any(&peer, 1, 0) == 0 : got <= 0)
            return false;
        done += MAX(got, 0);
    }
    return true;
}

static json_t *receive_json(int socket, Process *peer) {
    size_t size;
    if (!receive(socket, peer, &size, sizeof size))
        return NULL;
    g_autofree char *text = g_malloc(size);
    return receive(socket, peer, text, size) ? json_loadb(text, size, 0, NULL) : NULL;
}

static json_t *member(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static json_t *first_failure(const Compiled *compiled, const Subject *subject) {
    g_auto(ValueList) functions = module_definitions(compiled->source);
    VEC_EACH (function, functions) {
        const char *name = value_name(*function);
        if (subject->function && !batch_name_is(name, subject->function))
            continue;
        g_auto(CheckResult) result = {0};
        trial_limit_time(subject->check.timeout + checker_grace_seconds);
        trial_check(compiled, *function, subject, &result);
        if (result.verdict == VERDICT_WRONG || result.verdict == VERDICT_HAZARD)
            return json_pack("{si so si so so sO? sO?}", "fault",
                             result.verdict == VERDICT_WRONG ? FAULT_WRONG : FAULT_HAZARD,
                             "function", json_text(name), "difference", result.difference, "reason",
                             json_text(result.reason), "explanation", json_text(result.explanation),
                             "witness", result.witness, "hazards", result.hazards);
    }
    return json_object();
}

static json_t *answer(const Sandbox *sandbox, const json_t *request) {
    Subject subject = sandbox->subject;
    const char *text, *after = json_text_at(request, "after");
    json_int_t seed;
    int terse, skips_timing;
    json_unpack((json_t *)request, "{ss si si sI sb sb sF sF}", "text", &text, "steps",
                &subject.check.steps, "rounds", &subject.check.rounds, "seed", &seed, "terse",
                &terse, "skips_timing", &skips_timing, "check_timeout", &subject.check.timeout,
                "timeout", &subject.toolchain.timeout);
    subject.check.seed = (uint64_t)seed;
    subject.check.terse = terse;
    subject.check.skips_timing = skips_timing;
    subject.check.witness = member(request, "witness");
    subject.passes = json_text_at(request, "passes");
    subject.llc_args = json_text_at(request, "llc_args");
    subject.function = json_text_at(request, "function");

    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_auto(Compiled) compiled = {0};
    g_autoptr(GError) error = NULL;
    *sandbox->stage = STAGE_COMPILE;
    trial_limit_time(subject.toolchain.timeout);
    if (after ? !trial_read_pair(context, text, after, &subject, &compiled, &error)
              : !trial_compile(context, text, strlen(text), &subject, &compiled, &error))
        return json_pack("{si so}", "fault", fault_of_error(error), "message",
                         json_text(error->message));
    *sandbox->stage = STAGE_CHECK;
    json_t *reply = first_failure(&compiled, &subject);
    if (!subject.check.terse) {
        g_autofree char *printed = compiled.target ? module_bare_text(compiled.target) : NULL;
        json_object_set_new(reply, "after", json_text(printed ? printed : compiled.assembly_text));
    }
    return reply;
}

static int serve(void *context, GString *output G_GNUC_UNUSED) {
    const Sandbox *sandbox = context;
    close(sandbox->sockets[0]);
    for (;;) {
        g_autoptr(json_t) request = receive_json(sandbox->sockets[1], NULL);
        // Only what the last request printed belongs to its crash.
        if (!request || ftruncate(STDERR_FILENO, 0) || lseek(STDERR_FILENO, 0, SEEK_SET))
            return 0;
        g_autoptr(json_t) reply = answer(sandbox, request);
        if (!send_json(sandbox->sockets[1], reply))
            return 0;
    }
}

static bool start(Sandbox *sandbox, const Subject *subject, GError **error) {
    if (sandbox->stage == MAP_FAILED ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sandbox->sockets))
        return fail_with(error, ERROR_SYSTEM, "cannot start a process: %s", g_strerror(errno));
    setsockopt(sandbox->sockets[0], SOL_SOCKET, SO_RCVTIMEO, &limit_check_interval,
               sizeof limit_check_interval);
    sandbox->subject = *subject;
    *sandbox->stage = STAGE_IDLE;
    sandbox->child = process_fork(serve, sandbox, &child_limits, error);
    close(sandbox->sockets[1]);
    if (!sandbox->child)
        close(sandbox->sockets[0]);
    return sandbox->child;
}

static void stop(Sandbox *sandbox, ProcessResult *result) {
    close(sandbox->sockets[0]);
    process_finish(g_steal_pointer(&sandbox->child), result);
}

static void explain_death(Sandbox *sandbox, const Subject *subject, TrialResult *trial) {
    g_auto(ProcessResult) result = {0};
    g_autoptr(GError) error = NULL;
    process_wait_any(&sandbox->child, 1, checker_grace_seconds);
    stop(sandbox, &result);
    if (result.end == PROCESS_SIGNALLED && result.code == SIGPROF)
        result.end = PROCESS_TIMED_OUT;
    bool in_compiler = *sandbox->stage == STAGE_COMPILE;
    toolchain_fail(!in_compiler        ? "wavecheck's checker"
                   : subject->llc_args ? "llc"
                                       : "opt",
                   &result, &error);
    trial->fault = in_compiler ? fault_of_error(error) : FAULT_INTERNAL;
    trial->message = g_strdup(error->message);
}

static void read_reply(const json_t *reply, TrialResult *trial) {
    trial->fault = (Fault)json_integer_value(json_object_get(reply, "fault"));
    trial->function = g_strdup(json_text_at(reply, "function"));
    trial->after = g_strdup(json_text_at(reply, "after"));
    trial->message = g_strdup(json_text_at(reply, "message"));
    trial->result = (CheckResult){
        .verdict = trial->fault == FAULT_WRONG    ? VERDICT_WRONG
                   : trial->fault == FAULT_HAZARD ? VERDICT_HAZARD
                                                  : VERDICT_UNKNOWN,
        .difference = (DifferenceKind)json_integer_value(json_object_get(reply, "difference")),
        .reason = g_strdup(json_text_at(reply, "reason")),
        .explanation = g_strdup(json_text_at(reply, "explanation")),
        .witness = json_incref(member(reply, "witness")),
        .hazards = json_incref(member(reply, "hazards")),
    };
}

void sandbox_try(Sandbox *sandbox, const char *text, const char *after, const Subject *subject,
                 TrialResult *trial) {
    trial_result_clear(trial);
    g_autoptr(GError) error = NULL;
    if (!sandbox->child && !start(sandbox, subject, &error)) {
        *trial = (TrialResult){.fault = FAULT_INTERNAL, .message = g_strdup(error->message)};
        return;
    }
    const CheckOptions *check = &subject->check;
    g_autoptr(json_t) request = json_pack(
        "{so so so so so sO? si si sI sb sb sf sf}", "text", json_text(text), "after",
        json_text(after), "passes", json_text(subject->passes), "llc_args",
        json_text(subject->llc_args), "function", json_text(subject->function), "witness",
        check->witness, "steps", check->steps, "rounds", check->rounds, "seed",
        (json_int_t)check->seed, "terse", check->terse, "skips_timing", check->skips_timing,
        "check_timeout", check->timeout, "timeout", subject->toolchain.timeout);
    g_autoptr(json_t) reply = send_json(sandbox->sockets[0], request)
                                  ? receive_json(sandbox->sockets[0], sandbox->child)
                                  : NULL;
    if (reply)
        read_reply(reply, trial);
    else
        explain_death(sandbox, subject, trial);
}

Sandbox *sandbox_new(void) {
    Sandbox *sandbox = g_new0(Sandbox, 1);
    sandbox->stage =
        mmap(NULL, sizeof(Stage), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return sandbox;
}

void sandbox_free(Sandbox *sandbox) {
    if (sandbox->child)
        stop(sandbox, NULL);
    munmap((void *)sandbox->stage, sizeof(Stage));
    g_free(sandbox);
}
