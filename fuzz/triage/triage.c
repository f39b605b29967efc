#include "fuzz/triage/triage.h"

#include "core/support/error.h"
#include "core/support/json.h"
#include "fuzz/triage/investigate.h"
#include "fuzz/triage/queue.h"

#include <glib/gstdio.h>

static const ProcessLimits reduction_limits = {.timeout = 3600};

static void filed_free(void *data) {
    Filed *filed = data;
    g_free(filed->id);
    g_free(filed->signature);
    g_free(filed->known);
    g_free(filed->resembles);
    g_free(filed);
}

void triage_init(Triage *triage) {
    triage->store = store_new(triage->root);
    triage->filed = g_ptr_array_new_with_free_func(filed_free);
    triage->foreign = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    triage->desks = g_new0(Desk, triage->desk_count);
}

static void clear_desk(Desk *desk) {
    if (desk->entry)
        queue_release(desk->claim);
    g_clear_pointer(&desk->entry, g_free);
}

void triage_clear(Triage *triage) {
    for (unsigned i = 0; triage->desks && i < triage->desk_count; i++) {
        if (triage->children[i])
            process_finish(g_steal_pointer(&triage->children[i]), NULL);
        clear_desk(&triage->desks[i]);
    }
    g_clear_pointer(&triage->desks, g_free);
    g_clear_pointer(&triage->store, store_free);
    g_clear_pointer(&triage->filed, g_ptr_array_unref);
    g_clear_pointer(&triage->foreign, g_hash_table_unref);
}

// A failure of another compiler would only seem not to come back. Flags that are not safe are run
// only if they are this job's own.
static bool can_try(const Triage *triage, const Finding *failure) {
    Sighting sighting = sighting_of(failure);
    const Toolchain *toolchain = &triage->job->subject.toolchain;
    if ((sighting.by_opt && !toolchain->opt) || (sighting.by_llc && !toolchain->llc) ||
        (!failure->passes && !failure->llc_args))
        return false;
    g_auto(Variant) variant = job_variant(triage->job, sighting.seed);
    return finding_is_safe(failure) || (!g_strcmp0(variant.passes, failure->passes) &&
                                        !g_strcmp0(variant.llc_args, failure->llc_args) &&
                                        !g_strcmp0(toolchain->cpu, failure->cpu) &&
                                        !g_strcmp0(toolchain->opt_args, failure->opt_args));
}

static bool is_at_a_desk(const Triage *triage, const char *entry) {
    for (unsigned i = 0; i < triage->desk_count; i++)
        if (!g_strcmp0(triage->desks[i].entry, entry))
            return true;
    return false;
}

static int by_size(const void *one, const void *other) {
    GStatBuf left = {0}, right = {0};
    g_stat(*(char *const *)one, &left);
    g_stat(*(char *const *)other, &right);
    return (left.st_size > right.st_size) - (left.st_size < right.st_size);
}

bool triage_start(Triage *triage, unsigned desk, GError **error) {
    g_autoptr(GPtrArray) entries = queue_list(triage->root, triage->name);
    g_ptr_array_sort(entries, by_size);
    for (unsigned i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        if (g_hash_table_contains(triage->foreign, entry) || is_at_a_desk(triage, entry))
            continue;
        int claim = queue_claim(entry);
        if (claim < 0)
            continue;
        g_auto(Finding) failure = {0};
        if (!finding_read(entry, &failure, NULL) || !can_try(triage, &failure)) {
            g_hash_table_add(triage->foreign, g_strdup(entry));
            queue_release(claim);
            continue;
        }
        store_refresh(triage->store);
        triage->desks[desk] = (Desk){g_strdup(entry), claim, sighting_of(&failure).in_checker};
        triage->children[desk] =
            process_fork(investigate, &(Case){triage, entry, &failure}, &reduction_limits, error);
        return triage->children[desk];
    }
    return true;
}

const Filed *triage_find(const Triage *triage, const char *id) {
    for (unsigned i = 0; i < triage->filed->len; i++)
        if (g_str_equal(((Filed *)triage->filed->pdata[i])->id, id))
            return triage->filed->pdata[i];
    return NULL;
}

static Filed *note_hit(Triage *triage, const json_t *reply, double elapsed) {
    Filed *filed = (Filed *)triage_find(triage, text_or_empty(reply, "id"));
    if (!filed) {
        filed = g_new(Filed, 1);
        *filed = (Filed){.id = g_strdup(text_or_empty(reply, "id")),
                         .signature = g_strdup(text_or_empty(reply, "signature")),
                         .known = g_strdup(json_text_at(reply, "known")),
                         .resembles = g_strdup(json_text_at(reply, "resembles")),
                         .kind = finding_kind_named(json_text_at(reply, "kind")),
                         .instructions = (unsigned)number_at(reply, "instructions"),
                         .found_at = elapsed,
                         .is_regression = json_is_true(json_object_get(reply, "regression"))};
        g_ptr_array_add(triage->filed, filed);
    }
    filed->is_new |= json_is_true(json_object_get(reply, "new"));
    filed->hits++;
    return filed;
}

static bool settle(Triage *triage, const Desk *desk, Outcome outcome, GError **error) {
    TriageCounts *counts = &triage->counts;
    counts->late += desk->in_checker && (outcome == OUTCOME_FILED || outcome == OUTCOME_UNREDUCED);
    counts->filed += outcome == OUTCOME_FILED;
    counts->internal_errors += outcome == OUTCOME_INTERNAL;
    if (outcome == OUTCOME_UNREDUCED) {
        counts->unreduced++;
        return queue_keep_unreduced(triage->root, desk->entry, error);
    }
    if (outcome != OUTCOME_FILED && !desk->in_checker) {
        counts->unreproduced++;
        return queue_keep_unreproduced(triage->root, desk->entry, error);
    }
    queue_remove(triage->root, desk->entry);
    return true;
}

bool triage_finish(Triage *triage, unsigned desk, double elapsed, const Filed **first_hit,
                   GError **error) {
    g_auto(ProcessResult) result = {0};
    process_finish(g_steal_pointer(&triage->children[desk]), &result);
    triage->counts.seconds += result.seconds;
    g_autoptr(json_t) reply = json_loads(result.output->str, 0, NULL);
    Outcome outcome = result.end == PROCESS_EXITED ? (Outcome)result.code : OUTCOME_UNREDUCED;
    bool is_understood = outcome == OUTCOME_FILED
                             ? reply != NULL
                             : outcome == OUTCOME_FAILED ||
                                   (outcome >= OUTCOME_UNREPRODUCED && outcome <= OUTCOME_INTERNAL);
    // The child died over it, which is wavecheck's fault and must not cost the failure.
    if (result.end != PROCESS_EXITED || !is_understood) {
        triage->counts.internal_errors++;
        outcome = OUTCOME_UNREDUCED;
    }
    const Filed *filed = outcome == OUTCOME_FILED ? note_hit(triage, reply, elapsed) : NULL;
    *first_hit = filed && filed->hits == 1 ? filed : NULL;
    bool settled = outcome == OUTCOME_FAILED
                       ? fail_with(error, ERROR_SYSTEM, "%s", result.output->str)
                       : settle(triage, &triage->desks[desk], outcome, error);
    clear_desk(&triage->desks[desk]);
    return settled;
}

unsigned triage_waiting(const Triage *triage) {
    g_autoptr(GPtrArray) entries = queue_list(triage->root, triage->name);
    unsigned count = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        g_auto(Finding) failure = {0};
        count += finding_read(entries->pdata[i], &failure, NULL) &&
                 !sighting_of(&failure).in_checker && can_try(triage, &failure);
    }
    return count;
}
