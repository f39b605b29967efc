#include "fuzz/triage/investigate.h"

#include "core/llvm/dialect.h"
#include "core/support/file.h"
#include "fuzz/triage/known.h"
#include "fuzz/triage/same_bug.h"
#include "validator/reduce/crash.h"
#include "validator/reduce/sandbox.h"

enum { MOST_INTERNAL_ERRORS_SAVED = 8, CONFIRMING_ROUNDS = 8 };

static const Filed *covering(const Triage *triage, const char *signature) {
    for (unsigned i = 0; i < triage->filed->len; i++) {
        const Filed *filed = triage->filed->pdata[i];
        if (signature_covers(filed->signature, signature))
            return filed;
    }
    return NULL;
}

// A crash's signature needs no reduction.
static const Filed *same_crash(const Triage *triage, const TrialResult *trial) {
    bool has_key = trial->fault == FAULT_CRASH || trial->fault == FAULT_INVALID_IR;
    g_autofree char *key = has_key ? crash_key(trial->message) : NULL;
    for (unsigned i = 0; key && i < triage->filed->len; i++) {
        const Filed *filed = triage->filed->pdata[i];
        if (g_str_equal(signature_cause(filed->signature), key))
            return filed;
    }
    return NULL;
}

static int keep_internal_error(const Case *c, const Subject *subject, const TrialResult *trial) {
    g_autofree char *path = g_strdup_printf("%s/internal-errors/%016" G_GINT64_MODIFIER "x.ll",
                                            c->triage->folder, c->waiting->seed);
    g_auto(GStrv) lines = g_strsplit(trial->message, "\n", -1);
    g_autofree char *comment = g_strjoinv("\n; ", lines);
    g_autofree char *text = g_strdup_printf(
        "; passes: %s\n; llc-args: %s\n; %s\n%s", subject->passes ? subject->passes : "",
        subject->llc_args ? subject->llc_args : "", comment, c->waiting->text);
    if (c->triage->internal_errors < MOST_INTERNAL_ERRORS_SAVED)
        file_write(path, text, -1, NULL);
    return INTERNAL;
}

static const Filed *shared_with(const Triage *triage, const Subject *subject,
                                const Finding *finding) {
    for (unsigned i = 0; i < triage->filed->len && finding->kind == FINDING_WRONG; i++) {
        const Filed *filed = triage->filed->pdata[i];
        g_autofree char *path = g_build_filename(triage->folder, "findings", filed->id, NULL);
        g_auto(Finding) other = {0};
        if (finding_load(path, &other, NULL) && share_a_bug(subject, finding, &other))
            return filed;
    }
    return NULL;
}

static int save(const Case *c, const Subject *subject, const Reduced *reduced, GString *reply) {
    const Triage *triage = c->triage;
    g_auto(Finding) finding = {0};
    finding_from_reduced(reduced, &triage->job->subject.toolchain, &finding);
    const Filed *earlier = covering(triage, finding.signature);
    if (earlier || (earlier = shared_with(triage, subject, &finding))) {
        g_string_append_printf(reply, "%s\n%s", earlier->id, finding_step(&finding));
        return DUPLICATE;
    }
    g_autofree char *id = finding_id(&finding);
    g_autofree char *path = g_build_filename(triage->folder, "findings", id, NULL);
    g_autoptr(GError) error = NULL;
    finding.known = g_strdup(known_bugs_match(triage->known_bugs, finding.signature));
    bool saved = finding_save(&finding, path, &error) &&
                 file_write_in(path, "unreduced.ll", c->waiting->text, &error);
    g_string_append(reply, saved ? id : error->message);
    return saved ? SAVED : FAILED;
}

int investigate(void *context, GString *reply) {
    const Case *c = context;
    g_auto(Variant) variant = job_variant(c->triage->job, c->waiting->seed);
    Subject subject = variant.subject;
    subject.check.seed = c->waiting->seed;
    subject.check.rounds = CONFIRMING_ROUNDS;
    subject.check.steps = c->waiting->by_solver ? STEPS_ALL : STEPS_WITHOUT_SOLVER;
    subject.check.timeout *= 2;
    if (c->waiting->fault != FAULT_WRONG && c->waiting->fault != FAULT_HAZARD) {
        g_autoptr(GString) text = g_string_new(c->waiting->text);
        g_autoptr(Sandbox) sandbox = sandbox_new();
        g_auto(TrialResult) trial = {0};
        dialect_restrict(text, subject.llvm_version);
        sandbox_try(sandbox, text->str, NULL, &subject, &trial);
        const Filed *earlier = same_crash(c->triage, &trial);
        if (earlier) {
            g_string_append(reply, earlier->id);
            return DUPLICATE;
        }
        if (trial.fault == FAULT_INTERNAL)
            return keep_internal_error(c, &subject, &trial);
    }
    g_auto(Reduced) reduced = {0};
    if (!reduce_program(c->waiting->text, &subject, &reduced, NULL))
        return UNREPRODUCED;
    return save(c, &subject, &reduced, reply);
}
