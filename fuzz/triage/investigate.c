#include "fuzz/triage/investigate.h"

#include "core/llvm/pipeline.h"
#include "core/llvm/tidy.h"
#include "core/support/clock.h"
#include "core/support/file.h"
#include "core/support/json.h"
#include "fuzz/finding/confirm.h"
#include "fuzz/finding/trial.h"
#include "fuzz/folder.h"
#include "fuzz/triage/identity.h"
#include "fuzz/triage/operations.h"
#include "fuzz/triage/queue.h"

enum { MOST_INTERNAL_ERRORS_SAVED = 8, CONFIRMING_ROUNDS = 8, TRIES_IF_CERTAIN = 3 };
static const double progress_interval = 1;

typedef struct {
    const Triage *triage;
    const Finding *failure;
    Sighting sighting;
    char *progress_path;
    double progress_due;
    Sandbox *sandbox;  // of the job's compilers
    char *last_state;  // in which the program was last compared with the findings
    char *recognised;  // the id of the finding that it was then seen to be
    GHashTable *fixed; // ids of findings that no longer fail
} Investigation;

static const Toolchain *job_toolchain(const Investigation *in) {
    return &in->triage->job->subject.toolchain;
}

static bool has_flags_of(const Finding *one, const Finding *other) {
    return !g_strcmp0(one->passes, other->passes) && !g_strcmp0(one->llc_args, other->llc_args) &&
           !g_strcmp0(one->cpu, other->cpu) && !g_strcmp0(one->features, other->features) &&
           !g_strcmp0(one->opt_args, other->opt_args);
}

// A finding that has stopped failing is not the bug of a program that fails.
static bool is_alive(const Investigation *in, const char *id, const Finding *finding) {
    g_autofree char *folder = store_path(in->triage->store, id);
    if (triage_find(in->triage, id) || examples_include(folder, finding))
        return true;
    if (g_hash_table_contains(in->fixed, id))
        return false;
    g_autoptr(GPtrArray) paths = finding_with_examples(folder);
    for (unsigned i = 0; i < paths->len; i++) {
        g_auto(Finding) example = {0};
        if (finding_read(paths->pdata[i], &example, NULL) &&
            (finding_is_safe(&example) || has_flags_of(&example, finding)) &&
            finding_fails_under(&example, job_toolchain(in), NULL))
            return true;
    }
    g_hash_table_add(in->fixed, g_strdup(id));
    return false;
}

// The caller frees the id.
static char *find_bug(const Investigation *in, Finding *finding) {
    g_autoptr(GPtrArray) ids = store_matches(in->triage->store, finding, NULL);
    for (unsigned i = 0; i < ids->len; i++)
        if (is_alive(in, ids->pdata[i], finding))
            return g_strdup(ids->pdata[i]);
    return NULL;
}

// Stands in for a bisection, which would name no pass.
static bool overwrites_without_optional_passes(const Investigation *in, const char *text,
                                               Subject subject) {
    g_autofree char *llc_args = g_strconcat(subject.llc_args, " -opt-bisect-limit=0", NULL);
    g_auto(TrialResult) trial = {0};
    subject.llc_args = llc_args;
    sandbox_try(in->sandbox, text, NULL, &subject, &trial);
    return trial.fault == FAULT_WRONG && witness_shows_overwrite(trial.result.witness);
}

// Reduction only takes away. If all that is left of the evidence and the rewrite is one finding's,
// more of it can tell nothing new, and a frequent bug would starve the search.
static char *recognise(const Investigation *in, const char *text, const Subject *subject) {
    bool is_wrong_code = subject->llc_args && subject->check.witness;
    bool overwrites = witness_shows_overwrite(subject->check.witness);
    if (is_wrong_code && !overwrites && !subject_is_external(subject))
        return NULL;
    Subject full = *subject;
    full.check.terse = false;
    g_auto(Reduced) sample = {
        .before = g_strdup(text),
        .passes = g_strdup(subject->passes),
        .llc_args = g_strdup(subject->llc_args),
        .pass_at_fault = subject->llc_args ? NULL : pipeline_pass_name(subject->passes),
        .baseline = subject_is_external(subject) ? BASELINE_OTHER : BASELINE_FAILS};
    sandbox_try(in->sandbox, text, NULL, &full, &sample.trial);
    if (sample.trial.fault == FAULT_NONE || sample.trial.fault >= FAULT_HANG)
        return NULL;
    g_auto(Finding) finding = {0};
    finding_from_reduced(&sample, &subject->toolchain, &finding);
    known_bugs_set_apart(in->triage->known_bugs, &finding);
    g_autofree char *id = find_bug(in, &finding);
    g_autofree char *folder = id ? store_path(in->triage->store, id) : NULL;
    if (!id || !examples_suffice(folder, &finding))
        return NULL;
    bool needs_bisection = is_wrong_code && !finding.is_regression;
    return !needs_bisection ||
                   (overwrites && overwrites_without_optional_passes(in, text, *subject))
               ? g_steal_pointer(&id)
               : NULL;
}

static void save_progress(Investigation *in, const char *text, const Subject *subject) {
    Finding progress = *in->failure;
    progress.before = (char *)text;
    progress.after = NULL;
    progress.passes = (char *)subject->passes;
    progress.llc_args = (char *)subject->llc_args;
    progress.witness = (json_t *)subject->check.witness;
    finding_save_packed(&progress, in->progress_path, NULL);
    in->progress_due = clock_now() + progress_interval;
}

static bool on_advance(void *context, const char *text, const Subject *subject) {
    Investigation *in = context;
    if (clock_now() >= in->progress_due)
        save_progress(in, text, subject);
    if (in->failure->kind == FINDING_HANG || !store_has_kind(in->triage->store, in->failure->kind))
        return true;
    g_auto(Outline) outline = outline_of_ir(text);
    // A comparison is worth its time again once the program has halved, or needs less.
    g_autofree char *state = g_strdup_printf("%u %x %s", g_bit_storage(outline.statements.count),
                                             outline.needs, subject->passes ? subject->passes : "");
    if (!g_strcmp0(state, in->last_state))
        return true;
    g_free(in->last_state);
    in->last_state = g_steal_pointer(&state);
    in->recognised = recognise(in, text, subject);
    return !in->recognised;
}

static bool reduce_from(Investigation *in, const Finding *start, Reduced *reduced) {
    Subject subject = in->triage->job->subject;
    subject.passes = start->passes;
    subject.llc_args = start->llc_args;
    subject.toolchain.cpu = start->cpu;
    subject.hazards |= start->kind == FINDING_HAZARD;
    subject.check.skips_timing = start->kind != FINDING_HAZARD;
    subject.check.witness = start->witness;
    subject.check.seed = in->sighting.seed;
    subject.check.rounds = CONFIRMING_ROUNDS;
    subject.check.steps = in->sighting.by_solver ? STEPS_ALL : STEPS_WITHOUT_SOLVER;
    subject.check.timeout *= 2;
    reduced_clear(reduced);
    return reduce_program(start->before, &subject, &(ReduceObserver){on_advance, in}, reduced,
                          NULL);
}

static bool reduce(Investigation *in, Reduced *reduced) {
    g_auto(Finding) progress = {0};
    if (finding_load(in->progress_path, &progress, NULL) && reduce_from(in, &progress, reduced))
        return true;
    for (int tries = in->sighting.is_certain ? TRIES_IF_CERTAIN : 1; tries && !in->recognised;
         tries--) {
        if (reduce_from(in, in->failure, reduced))
            return true;
        if (reduced->did_fail || reduced->trial.fault == FAULT_INTERNAL)
            break;
    }
    return false;
}

static void keep_internal_error(const Investigation *in, const char *message) {
    const Finding *failure = in->failure;
    g_autofree char *path = g_strdup_printf("%s/internal-errors/%016" G_GINT64_MODIFIER "x.ll",
                                            in->triage->folder, in->sighting.seed);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    g_autofree char *comment = g_strjoinv("\n; ", lines);
    g_autofree char *text = g_strdup_printf(
        "; passes: %s\n; llc-args: %s\n; %s\n%s", failure->passes ? failure->passes : "",
        failure->llc_args ? failure->llc_args : "", comment, failure->before);
    if (in->triage->counts.internal_errors < MOST_INTERNAL_ERRORS_SAVED)
        file_write(path, text, -1, NULL);
}

static Outcome give_up(const Investigation *in, const Reduced *reduced) {
    Fault fault = reduced->trial.fault;
    if (fault == FAULT_INTERNAL)
        keep_internal_error(in, reduced->trial.message);
    // That it cannot be tried says nothing against it.
    if (reduced->did_fail || (in->sighting.is_certain && fault != FAULT_NONE))
        return OUTCOME_UNREDUCED;
    return fault == FAULT_INTERNAL ? OUTCOME_INTERNAL : OUTCOME_UNREPRODUCED;
}

typedef struct {
    const Finding *finding;
    const char *unreduced;
    const Toolchain *toolchain;
} Files;

static bool write_files(const void *context, const char *draft, GError **error) {
    const Files *files = context;
    if (!finding_save(files->finding, draft, error))
        return false;
    finding_save_confirmation(files->finding, files->unreduced, files->toolchain, draft);
    return file_write_in(draft, "unreduced.ll", files->unreduced, error);
}

static void describe(const Investigation *in, const char *id, const Finding *finding,
                     const char *known, bool is_new, GString *reply) {
    const char *lookalike = known_bugs_lookalike(in->triage->known_bugs, finding->signature);
    g_autoptr(json_t) json = json_pack(
        "{so ss so so so sb sb si}", "id", json_text(id), "kind", finding_kind_name(finding->kind),
        "signature", json_text(finding->signature), "known", json_text(known), "resembles",
        json_text(known ? NULL : lookalike), "new", is_new, "regression", finding->is_regression,
        "instructions", text_instruction_count(finding->before));
    char *text = json_dumps(json, JSON_COMPACT);
    g_string_append(reply, text);
    free(text);
}

static bool describe_stored(const Investigation *in, const char *id, GString *reply,
                            GError **error) {
    g_autofree char *folder = store_path(in->triage->store, id);
    g_auto(Finding) stored = {0};
    if (!finding_read(folder, &stored, error))
        return false;
    const char *known = triage_find(in->triage, id)
                            ? NULL
                            : known_bugs_excuse(in->triage->known_bugs, &stored, job_toolchain(in));
    describe(in, id, &stored, known, false, reply);
    return true;
}

static bool file(const Investigation *in, Finding *finding, GString *reply, GError **error) {
    Store *store = in->triage->store;
    Files files = {finding, in->failure->before, job_toolchain(in)};
    // Another run may save the same bug at any moment.
    for (;;) {
        g_autofree char *wanted = finding_id(finding), *id = store_free_id(store, wanted);
        store_refresh(store);
        g_autofree char *same = find_bug(in, finding);
        g_autofree char *folder = store_path(store, same ? same : id);
        g_autofree char *example = same ? example_path(folder, finding) : NULL;
        if (same)
            return (!example || folder_create(example, write_files, &files, error)) &&
                   describe_stored(in, same, reply, error);
        g_free(finding->known);
        finding->known =
            g_strdup(known_bugs_excuse(in->triage->known_bugs, finding, job_toolchain(in)));
        FolderOutcome outcome = folder_create(folder, write_files, &files, error);
        if (outcome == FOLDER_MADE)
            describe(in, id, finding, finding->known, true, reply);
        if (outcome != FOLDER_TAKEN)
            return outcome == FOLDER_MADE;
    }
}

static Outcome conclude(Investigation *in, GString *reply, GError **error) {
    g_auto(Reduced) reduced = {0};
    bool is_reduced = reduce(in, &reduced);
    if (in->recognised)
        return describe_stored(in, in->recognised, reply, error) ? OUTCOME_FILED : OUTCOME_FAILED;
    if (!is_reduced)
        return give_up(in, &reduced);
    Toolchain toolchain = *job_toolchain(in);
    toolchain.cpu = in->failure->cpu;
    g_auto(Finding) finding = {0};
    finding_from_reduced(&reduced, &toolchain, &finding);
    known_bugs_set_apart(in->triage->known_bugs, &finding);
    finding.job = g_strdup(in->failure->job);
    return file(in, &finding, reply, error) ? OUTCOME_FILED : OUTCOME_FAILED;
}

int investigate(void *context, GString *reply) {
    const Case *given = context;
    g_autofree char *progress_path = queue_progress_path(given->entry);
    g_autoptr(Sandbox) sandbox = sandbox_new();
    g_autoptr(GHashTable) fixed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Investigation in = {.triage = given->triage,
                        .failure = given->failure,
                        .sighting = sighting_of(given->failure),
                        .progress_path = progress_path,
                        .progress_due = clock_now() + progress_interval,
                        .sandbox = sandbox,
                        .fixed = fixed};
    g_autoptr(GError) error = NULL;
    Outcome outcome = conclude(&in, reply, &error);
    if (error)
        g_string_assign(reply, error->message);
    g_free(in.last_state);
    g_free(in.recognised);
    return (int)outcome;
}
