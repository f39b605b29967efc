#include "fuzz/finding/minimize.h"

#include "core/support/file.h"
#include "fuzz/finding/confirm.h"
#include "fuzz/triage/identity.h"
#include "validator/hazard/timing_hazard.h"

typedef struct {
    const ValidationOptions *options;
    const char *folder;
    FILE *log;
    GHashTable *saved; // ids
} Minimizer;

static bool shrink(const Minimizer *minimizer, const PassStage *stage, const FunctionReport *report,
                   Reduced *reduced, GError **error) {
    const ValidationOptions *options = minimizer->options;
    Subject subject = {.passes = stage->pipeline,
                       .llc_args = stage->llc_args,
                       .toolchain = options->toolchain,
                       .function = report ? report->name : NULL,
                       .check = options->check};
    subject.check.witness = report ? report->result.witness : NULL;
    subject.check.skips_timing = report && report->result.verdict == VERDICT_WRONG;
    if (stage->pipeline || stage->llc_args)
        return subject_find_version(&subject, error) &&
               reduce_program(stage->before, &subject, NULL, reduced, error);
    return reduce_pair(stage->before, stage->after, subject.function, &subject.check, reduced,
                       error);
}

static void describe_unshrunk(const Minimizer *minimizer, const PassStage *stage,
                              const FunctionReport *report, Finding *finding) {
    const CheckResult *result = &report->result;
    FindingKind kind = result->verdict == VERDICT_HAZARD ? FINDING_HAZARD : FINDING_WRONG;
    *finding = (Finding){
        .kind = kind,
        .signature = g_strdup_printf("%s | %s | @%s", finding_kind_name(kind),
                                     stage->pass ? stage->pass : "unknown", report->name),
        .passes = g_strdup(stage->pipeline),
        .opt_args = g_strdup(stage->pipeline ? minimizer->options->toolchain.opt_args : NULL),
        .llc_args = g_strdup(stage->llc_args),
        .cpu = g_strdup(minimizer->options->toolchain.cpu),
        .pass_at_fault = g_strdup(stage->pass),
        .function = g_strdup(report->name),
        .reason = g_strdup(result->reason),
        .details = g_strdup(result->explanation),
        .witness = json_incref(result->witness),
        .hazards = kind == FINDING_HAZARD ? json_incref(result->hazards) : NULL,
        .before = g_strdup(stage->before),
        .after = g_strdup(stage->after)};
}

// `report` is NULL for a fault of the compiler.
static bool minimize(const Minimizer *minimizer, const PassStage *stage,
                     const FunctionReport *report, GError **error) {
    g_auto(Reduced) reduced = {0};
    g_auto(Finding) finding = {0};
    g_autoptr(GError) problem = NULL;
    bool can_rerun = !stage->llc_args || *stage->llc_args;
    if (can_rerun && shrink(minimizer, stage, report, &reduced, &problem))
        finding_from_reduced(&reduced, &minimizer->options->toolchain, &finding);
    else if (report)
        describe_unshrunk(minimizer, stage, report, &finding);
    if (problem)
        fprintf(minimizer->log, "wavecheck: warning: not shrunk: %s\n", problem->message);
    if (!finding.before)
        return true;
    g_autofree char *id = finding_id(&finding);
    g_autoptr(GPtrArray) present = folder_list(minimizer->folder, "");
    bool takes_folder = !g_hash_table_size(minimizer->saved) &&
                        (!present->len || finding_exists(minimizer->folder));
    g_autofree char *path = g_build_filename(minimizer->folder, takes_folder ? NULL : id, NULL);
    // Functions that one bug got wrong make one finding.
    if (!g_hash_table_add(minimizer->saved, g_steal_pointer(&id)))
        return true;
    if (!finding_save(&finding, path, error))
        return false;
    finding_save_confirmation(&finding, stage->before, &minimizer->options->toolchain, path);
    if (reduced.before)
        fprintf(minimizer->log, "saved %s: %u instructions, from %u\n", path,
                reduced.instructions_after, reduced.instructions_before);
    else
        fprintf(minimizer->log, "saved %s as it is\n", path);
    return true;
}

bool minimize_failures(const Validation *validation, const ValidationOptions *options,
                       const char *folder, FILE *log, GError **error) {
    g_autoptr(GHashTable) saved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Minimizer minimizer = {options, folder, log, saved};
    for (unsigned i = 0; i < validation->functions->len; i++) {
        const FunctionReport *report = validation->functions->pdata[i];
        bool is_timing = hazard_rule(report->result.hazards) && report->stage.before;
        if ((report->result.verdict == VERDICT_WRONG || is_timing) &&
            !minimize(&minimizer, &report->stage, report, error))
            return false;
    }
    return !validation->fault || minimize(&minimizer, &validation->faulty_stage, NULL, error);
}
