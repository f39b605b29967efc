#include "fuzz/stats.h"

#include "core/support/file.h"
#include "core/support/json.h"

enum { MOST_SAMPLES = 240, TOP_REASONS = 12 };

Counts stats_counts(const Board *board) {
    Counts sum = {0};
    for (unsigned i = 0; i < board->slot_count; i++) {
        const Counts *counts = &board->slots[i].counts;
        sum.programs += counts->programs;
        sum.changed += counts->changed;
        sum.rejected += counts->rejected;
        sum.failures += counts->failures;
        sum.timeouts += counts->timeouts;
        sum.solved += counts->solved;
        sum.undefined += counts->undefined;
        sum.busy_seconds += counts->busy_seconds;
        sum.compiler_seconds += counts->compiler_seconds;
        sum.solver_seconds += counts->solver_seconds;
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            sum.verdicts[verdict] += counts->verdicts[verdict];
    }
    return sum;
}

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *top_reasons(const Board *board) {
    g_autoptr(json_t) all = json_object();
    for (unsigned i = 0; i < board->slot_count; i++)
        for (const Reason *reason = board->slots[i].reasons;
             reason < board->slots[i].reasons + MAX_REASONS; reason++) {
            g_autofree char *text =
                g_utf8_make_valid(reason->text, strnlen(reason->text, REASON_BYTES));
            if (reason->count)
                set_count(all, text,
                          reason->count + json_integer_value(json_object_get(all, text)));
        }
    json_t *top = json_object();
    while (json_object_size(all) && json_object_size(top) < TOP_REASONS) {
        const char *key, *commonest = NULL;
        json_t *count, *most = NULL;
        json_object_foreach (all, key, count) {
            if (json_integer_value(count) > json_integer_value(most)) {
                commonest = key;
                most = count;
            }
        }
        json_object_set(top, commonest, most);
        json_object_del(all, commonest);
    }
    return top;
}

static json_t *findings_met(const Triage *triage) {
    json_t *list = json_array();
    for (unsigned i = 0; i < triage->filed->len; i++) {
        const Filed *filed = triage->filed->pdata[i];
        json_array_append_new(
            list, json_pack("{so ss so so sb sb si si sf}", "id", json_text(filed->id), "kind",
                            finding_kind_name(filed->kind), "signature",
                            json_text(filed->signature), "known", json_text(filed->known), "new",
                            filed->is_new, "regression", filed->is_regression, "instructions",
                            filed->instructions, "hits", filed->hits, "seconds", filed->found_at));
    }
    return list;
}

// A long run keeps every other sample, so that the file stays small.
static void add_sample(Stats *stats, const Counts *counts, size_t findings) {
    size_t size = json_array_size(stats->series);
    json_t *last = json_object_get(json_array_get(stats->series, size - 1), "seconds");
    if (size && stats->seconds < json_real_value(last) + stats->sample_interval)
        return;
    if (size == MOST_SAMPLES) {
        for (size_t i = 1; i < json_array_size(stats->series); i++)
            json_array_remove(stats->series, i);
        stats->sample_interval = 2 * stats->seconds / MOST_SAMPLES;
    }
    json_array_append_new(stats->series, json_pack("{sf sI si si sI}", "seconds", stats->seconds,
                                                   "programs", (json_int_t)counts->programs,
                                                   "features", (int)stats->board->feature_count,
                                                   "llvm_blocks", (int)stats->board->blocks.count,
                                                   "findings", (json_int_t)findings));
}

const char *stats_obstacle_to_coverage(const Stats *stats) {
    const char *obstacle = stats->board->blocks.obstacle;
    return *obstacle ? obstacle : job_obstacle_to_coverage(stats->triage->job);
}

bool stats_add_coverage(Stats *stats, const char *folder, GError **error) {
    const Blocks *blocks = &stats->board->blocks;
    g_auto(Library) library = {0};
    if (!blocks->count || !library_open(&library, NULL))
        return true;
    stats->passes = blocks_by_pass(blocks, &library);
    if (!folder)
        return true;
    IndexVec places = blocks_reached(blocks, &library);
    g_autofree char *path = g_build_filename(folder, BLOCKS_FILE, NULL);
    bool is_written =
        file_write(path, (char *)places.at, (gssize)(places.count * sizeof *places.at), error);
    VEC_FREE(places);
    return is_written;
}

bool stats_write(Stats *stats, const char *folder, GError **error) {
    const Triage *triage = stats->triage;
    Counts counts = stats_counts(stats->board);
    json_t *verdicts = json_object(), *findings = findings_met(triage);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        set_count(verdicts, verdict_name(verdict), counts.verdicts[verdict]);
    add_sample(stats, &counts, json_array_size(findings));
    g_autoptr(json_t) json = json_pack(
        "{si ss ss sf sf sf sf sf}", "format", 1, "engine", stats->engine, "profile",
        triage->job->profile->name, "seconds", stats->seconds, "worker_seconds",
        counts.busy_seconds, "compiler_seconds", counts.compiler_seconds, "solver_seconds",
        counts.solver_seconds, "triage_seconds", triage->counts.seconds);
    set_count(json, "programs", counts.programs);
    set_count(json, "changed", counts.changed);
    set_count(json, "rejected", counts.rejected);
    set_count(json, "never_defined", counts.undefined);
    set_count(json, "sent_to_solver", counts.solved);
    set_count(json, "failures", counts.failures + triage->counts.late);
    set_count(json, "triaged", triage->counts.filed);
    set_count(json, "unreduced", triage->counts.unreduced + stats->waiting);
    set_count(json, "unreproduced", triage->counts.unreproduced);
    set_count(json, "internal_errors", triage->counts.internal_errors);
    set_count(json, "timeouts", counts.timeouts);
    set_count(json, "restarts", stats->restarts);
    set_count(json, "features", stats->board->feature_count);
    set_count(json, "llvm_blocks", stats->board->blocks.count);
    json_object_set_new(json, "llvm_passes",
                        stats->passes ? json_incref(stats->passes) : json_object());
    json_object_set_new(json, "no_coverage", json_text(stats_obstacle_to_coverage(stats)));
    json_object_set_new(json, "verdicts", verdicts);
    json_object_set_new(json, "unknown_reasons", top_reasons(stats->board));
    json_object_set_new(json, "findings", findings);
    json_object_set(json, "series", stats->series);
    g_autofree char *path = g_build_filename(folder, "stats.json", NULL);
    return file_write_json(path, json, error);
}

char *stats_line(const Stats *stats) {
    Counts counts = stats_counts(stats->board);
    unsigned found = stats->triage->filed->len;
    unsigned unreduced = stats->triage->counts.unreduced + stats->waiting;
    GString *line = g_string_new(NULL);
    g_string_printf(line,
                    "%.0f s: %" G_GUINT64_FORMAT " programs, %.0f%% changed, %u features, "
                    "%u finding%s",
                    stats->seconds, counts.programs,
                    100.0 * (double)counts.changed / (double)MAX(counts.programs, 1),
                    stats->board->feature_count, found, found == 1 ? "" : "s");
    if (unreduced)
        g_string_append_printf(line, ", and %u unreduced", unreduced);
    if (stats->board->blocks.count)
        g_string_append_printf(line, "; %u blocks of LLVM", stats->board->blocks.count);
    return g_string_free(line, FALSE);
}
