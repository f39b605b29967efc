#include "fuzz/triage/triage.h"

#include "core/llvm/dialect.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "fuzz/triage/traits.h"
#include "validator/reduce/crash.h"
#include "validator/reduce/sandbox.h"
#include "validator/reduce/shrink.h"

enum { MOST_WAITING = 48, MOST_INTERNAL_ERRORS_SAVED = 8, CONFIRMING_ROUNDS = 8 };
// Of the run's time, what may go to suspects that turn out to be nothing new.
static const double share_for_lookalikes = 0.1, share_for_others = 0.35;
static const ProcessLimits reduction_limits = {.timeout = 600};

typedef struct {
    Fault fault;
    DifferenceKind difference;
    bool by_solver;
    uint64_t seed;
    char *text;
    Traits traits;
    char *steps;
    uint64_t rank;
} Waiting;

static void waiting_free(void *data) {
    Waiting *waiting = data;
    g_free(waiting->text);
    g_free(waiting->steps);
    traits_clear(&waiting->traits);
    g_free(waiting);
}

static void filed_free(void *data) {
    Filed *filed = data;
    g_free(filed->id);
    g_free(filed->signature);
    g_free(filed->known);
    g_free(filed->needs);
    g_free(filed->step);
    g_free(filed);
}

static Filed *file_finding(Triage *triage, const char *path, GError **error) {
    g_auto(Finding) finding = {0};
    if (!finding_load(path, &finding, error))
        return NULL;
    g_auto(Traits) traits = traits_of_program(finding.before, strlen(finding.before));
    const char *cause = signature_cause(finding.signature);
    Filed *filed = g_new(Filed, 1);
    *filed = (Filed){
        .id = g_path_get_basename(path),
        .signature = g_strdup(finding.signature),
        .known = g_strdup(known_bugs_match(triage->known_bugs, finding.signature)),
        .kind = finding.kind,
        .step =
            g_strdup(finding.llc_args ? selector_name(finding.llc_args) : finding.pass_at_fault),
        .differences = ~0u,
        .needs =
            g_strdup(words_include(traits.all, cause) && !finding.llc_args ? cause : traits.all),
        .instructions = shrink_instruction_count(finding.before),
    };
    g_ptr_array_add(triage->filed, filed);
    return filed;
}

void triage_init(Triage *triage, const Job *job, const GPtrArray *known_bugs, const char *folder) {
    *triage = (Triage){.job = job,
                       .known_bugs = known_bugs,
                       .folder = g_strdup(folder),
                       .filed = g_ptr_array_new_with_free_func(filed_free),
                       .waiting = g_ptr_array_new_with_free_func(waiting_free)};
    g_autofree char *findings = g_build_filename(folder, "findings", NULL);
    g_autoptr(GPtrArray) paths = folder_list(findings, "");
    for (unsigned i = 0; i < paths->len; i++)
        file_finding(triage, paths->pdata[i], NULL);
}

void triage_clear(Triage *triage) {
    if (triage->child)
        process_finish(triage->child, NULL);
    g_free(triage->folder);
    g_clear_pointer(&triage->filed, g_ptr_array_unref);
    g_clear_pointer(&triage->waiting, g_ptr_array_unref);
    *triage = (Triage){0};
}

// A preset such as default<O2> may hold any pass.
static bool may_run(const Waiting *waiting, const char *step) {
    return !step || strstr(waiting->steps, step) || strstr(waiting->steps, "<O");
}

static bool is_lookalike(const Triage *triage, const Waiting *waiting) {
    if (waiting->fault == FAULT_INTERNAL)
        return true;
    bool miscompiles = waiting->fault == FAULT_WRONG || waiting->fault == FAULT_HAZARD;
    for (unsigned i = 0; i < triage->filed->len; i++) {
        const Filed *filed = triage->filed->pdata[i];
        if (miscompiles == (filed->kind == FINDING_WRONG || filed->kind == FINDING_HAZARD) &&
            filed->differences >> waiting->difference & 1 && may_run(waiting, filed->step) &&
            words_include(waiting->traits.all, filed->needs))
            return true;
    }
    return false;
}

// Lower is better: not a lookalike, then a miscompile, then small.
static uint64_t rank(const Triage *triage, const Waiting *waiting) {
    return (uint64_t)is_lookalike(triage, waiting) << 40 |
           (uint64_t)(waiting->fault != FAULT_WRONG) << 32 | strlen(waiting->text);
}

static void rank_all(Triage *triage) {
    for (unsigned i = 0; i < triage->waiting->len; i++) {
        Waiting *waiting = triage->waiting->pdata[i];
        waiting->rank = rank(triage, waiting);
    }
}

static unsigned extreme(const Triage *triage, bool best) {
    unsigned chosen = 0;
    Waiting **all = (Waiting **)triage->waiting->pdata;
    for (unsigned i = 1; i < triage->waiting->len; i++)
        if ((all[i]->rank < all[chosen]->rank) == best)
            chosen = i;
    return chosen;
}

void triage_add(Triage *triage, const Suspect *suspect) {
    Waiting *waiting = g_new(Waiting, 1);
    *waiting = (Waiting){suspect->fault,
                         suspect->difference,
                         suspect->by_solver,
                         suspect->seed,
                         g_strndup(suspect->text, suspect->size),
                         traits_of_program(suspect->text, suspect->size),
                         NULL,
                         0};
    g_auto(Variant) variant = job_variant(triage->job, suspect->seed);
    waiting->steps = g_strjoin(" ", variant.passes ? variant.passes : "",
                               variant.llc_args ? selector_name(variant.llc_args) : "", NULL);
    waiting->rank = rank(triage, waiting);
    g_ptr_array_add(triage->waiting, waiting);
    if (triage->waiting->len > MOST_WAITING)
        g_ptr_array_remove_index(triage->waiting, extreme(triage, false));
}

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

typedef struct {
    const Triage *triage;
    const Waiting *waiting;
} Case;

// How the child exits. It replies with a finding's id, or for FAILED with an error.
enum { SAVED, FAILED, DUPLICATE = 10, UNREPRODUCED, INTERNAL };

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

static int save(const Case *c, const Reduced *reduced, GString *reply) {
    const Triage *triage = c->triage;
    g_auto(Finding) finding = {0};
    finding_from_reduced(reduced, &triage->job->subject.toolchain, &finding);
    const Filed *earlier = covering(triage, finding.signature);
    g_autofree char *id = earlier ? g_strdup(earlier->id) : finding_id(&finding);
    g_autofree char *path = g_build_filename(triage->folder, "findings", id, NULL);
    g_autoptr(GError) error = NULL;
    finding.known = g_strdup(known_bugs_match(triage->known_bugs, finding.signature));
    if (!earlier && !(finding_save(&finding, path, &error) &&
                      file_write_in(path, "unreduced.ll", c->waiting->text, &error))) {
        g_string_append(reply, error->message);
        return FAILED;
    }
    g_string_append(reply, id);
    return earlier ? DUPLICATE : SAVED;
}

static int investigate(void *context, GString *reply) {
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
    return save(c, &reduced, reply);
}

bool triage_start(Triage *triage, double elapsed, bool finishing, GError **error) {
    if (triage->child || !triage->waiting->len)
        return true;
    unsigned best = extreme(triage, true);
    const Waiting *waiting = triage->waiting->pdata[best];
    bool lookalike = waiting->rank >> 40;
    double share = lookalike ? share_for_lookalikes : share_for_others;
    // `reduced` counts hits, and one is needed to tell that the job still fails.
    if (finishing ? lookalike && triage->reduced : triage->wasted_seconds > share * elapsed)
        return true;
    triage->difference = waiting->difference;
    triage->child = process_fork(investigate, &(Case){triage, waiting}, &reduction_limits, error);
    g_ptr_array_remove_index(triage->waiting, best);
    return triage->child;
}

static Filed *find_filed(const Triage *triage, const char *id) {
    for (unsigned i = 0; i < triage->filed->len; i++)
        if (g_str_equal(((Filed *)triage->filed->pdata[i])->id, id))
            return triage->filed->pdata[i];
    return NULL;
}

bool triage_finish(Triage *triage, double elapsed, const Filed **first_hit, GError **error) {
    g_auto(ProcessResult) result = {0};
    process_finish(g_steal_pointer(&triage->child), &result);
    int outcome = result.end == PROCESS_EXITED ? result.code : INTERNAL;
    *first_hit = NULL;
    if (outcome == FAILED)
        return fail_with(error, ERROR_SYSTEM, "%s", result.output->str);
    triage->seconds += result.seconds;
    triage->wasted_seconds += outcome == SAVED ? 0 : result.seconds;
    triage->reduced += outcome == SAVED || outcome == DUPLICATE;
    triage->unreproduced += outcome == UNREPRODUCED;
    triage->internal_errors += outcome == INTERNAL;
    Filed *filed = outcome == DUPLICATE ? find_filed(triage, result.output->str) : NULL;
    if (outcome == SAVED) {
        g_autofree char *path =
            g_build_filename(triage->folder, "findings", result.output->str, NULL);
        if (!(filed = file_finding(triage, path, error)))
            return false;
        filed->is_new = true;
        filed->differences = 0;
    }
    if (filed) {
        filed->differences |= 1u << triage->difference;
        rank_all(triage);
    }
    if (filed && !filed->hits++) {
        filed->found_at = elapsed;
        *first_hit = filed;
    }
    return true;
}
