#include "fuzz/triage/triage.h"

#include "core/llvm/tidy.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "fuzz/triage/investigate.h"
#include "fuzz/triage/known.h"
#include "fuzz/triage/same_bug.h"

enum { MOST_WAITING = 48, LOOKALIKE_RANK = 4 * MAX_PROGRAM_BYTES };
// Of the run's time, what may go to suspects that turn out to be nothing new.
static const double share_for_lookalikes = 0.1, share_for_others = 0.35;
static const ProcessLimits reduction_limits = {.timeout = 600};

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
    g_ptr_array_unref(filed->steps);
    g_free(filed);
}

static void add_step(Filed *filed, const char *step) {
    if (!g_ptr_array_find_with_equal_func(filed->steps, step, g_str_equal, NULL))
        g_ptr_array_add(filed->steps, g_strdup(step));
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
        .steps = g_ptr_array_new_with_free_func(g_free),
        .differences = ~0u,
        .needs =
            g_strdup(words_include(traits.all, cause) && !finding.llc_args ? cause : traits.all),
        .instructions = text_instruction_count(finding.before),
    };
    add_step(filed, finding_step(&finding));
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
static bool may_run(const Waiting *waiting, const Filed *filed) {
    for (unsigned i = 0; i < filed->steps->len; i++)
        if (strstr(waiting->steps, filed->steps->pdata[i]))
            return true;
    return strstr(waiting->steps, "<O");
}

static bool is_lookalike(const Triage *triage, const Waiting *waiting) {
    if (waiting->fault == FAULT_INTERNAL)
        return true;
    bool miscompiles = waiting->fault == FAULT_WRONG || waiting->fault == FAULT_HAZARD;
    for (unsigned i = 0; i < triage->filed->len; i++) {
        const Filed *filed = triage->filed->pdata[i];
        if (miscompiles == (filed->kind == FINDING_WRONG || filed->kind == FINDING_HAZARD) &&
            filed->differences >> waiting->difference & 1 && may_run(waiting, filed) &&
            words_include(waiting->traits.all, filed->needs))
            return true;
    }
    return false;
}

// Lower is better: not a lookalike, then a miscompile, then small.
static uint64_t rank(const Triage *triage, const Waiting *waiting) {
    return (is_lookalike(triage, waiting) ? LOOKALIKE_RANK : 0) +
           (waiting->fault != FAULT_WRONG ? MAX_PROGRAM_BYTES : 0) + strlen(waiting->text);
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
    *waiting = (Waiting){.fault = suspect->fault,
                         .difference = suspect->difference,
                         .by_solver = suspect->by_solver,
                         .seed = suspect->seed,
                         .text = g_strndup(suspect->text, suspect->size),
                         .traits = traits_of_program(suspect->text, suspect->size)};
    g_auto(Variant) variant = job_variant(triage->job, suspect->seed);
    waiting->steps = g_strjoin(" ", variant.passes ? variant.passes : "",
                               variant.llc_args ? selector_name(variant.llc_args) : "", NULL);
    waiting->rank = rank(triage, waiting);
    g_ptr_array_add(triage->waiting, waiting);
    if (triage->waiting->len > MOST_WAITING)
        g_ptr_array_remove_index(triage->waiting, extreme(triage, false));
}

bool triage_start(Triage *triage, double elapsed, bool finishing, GError **error) {
    if (triage->child || !triage->waiting->len)
        return true;
    unsigned best = extreme(triage, true);
    const Waiting *waiting = triage->waiting->pdata[best];
    bool lookalike = waiting->rank >= LOOKALIKE_RANK;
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
    g_auto(GStrv) reply = g_strsplit(result.output->str, "\n", 2);
    Filed *filed = outcome == DUPLICATE ? find_filed(triage, reply[0]) : NULL;
    if (filed && reply[1])
        add_step(filed, reply[1]);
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
