// Tells how the machine came to a wrong value. An SGPR overwrite is claimed only after an
// experiment: with the register kept for the waiting lane, that lane must come out right.
#include "validator/machine/history.h"

#include <inttypes.h>

enum { MAX_EXPERIMENTS = 24, SHOWN_STEPS = 14, LISTED_STEPS = 200 };

static uint32_t line_of(const History *history, uint32_t step) {
    return history->steps.at[step].origin->line;
}

static bool is_cured(const MachinePair *checked, const Replay *wrong, GcnRepairVec repairs) {
    GcnOptions options = {checked->launch, checked->nans, .repairs = repairs,
                          checked->intrinsics.rows};
    g_autoptr(WaveProgram) repaired =
        gcn_lower(checked->interface, checked->function, &options, NULL);
    if (!repaired)
        return false;
    LoweredPair pair = {.source = checked->pair.source, .target = repaired};
    // Made anew, for any object that this lowering has added.
    g_autoptr(World) world = world_copy_facts(wrong->witness.world);
    g_auto(Trial) trial = trial_begin(&pair);
    trial.step_limit = REPLAY_STEPS;
    trial_run(&trial, world, wrong->witness.lanes);
    unsigned lane = wrong->difference.lane;
    if (!(trial.compared & lane_bit(lane)))
        return false;
    Difference left = compare_lane(&trial.source, &trial.target, lane);
    return !left.kind || left.doubt;
}

static bool is_read_by_scalar_unit(const History *history, const StaleRead *read) {
    return history->steps.at[read->read].write->is_scalar_unit;
}

// Which other stale reads are repaired together with one.
typedef enum { SAME_WRITER, SAME_READER, SAME_REGISTER, ALL_VECTOR_READS, SCOPE_COUNT } Scope;

static bool in_scope(const History *history, Scope scope, const StaleRead *a, const StaleRead *b) {
    if (is_read_by_scalar_unit(history, a) != is_read_by_scalar_unit(history, b))
        return false;
    if (scope == SAME_WRITER)
        return line_of(history, a->last_written) == line_of(history, b->last_written);
    if (scope == SAME_READER)
        return line_of(history, a->read) == line_of(history, b->read);
    return scope == SAME_REGISTER ? a->location == b->location
                                  : !is_read_by_scalar_unit(history, a);
}

// The repairs of a scope, if `read` is the first in it and a narrower scope has not tried them.
static GcnRepairVec repairs_for(const History *history, Scope scope, const StaleRead *read) {
    GcnRepairVec repairs = {0};
    VEC_EACH (other, history->stale_reads) {
        if (!in_scope(history, scope, read, other))
            continue;
        if (other < read)
            break;
        VEC_PUSH(repairs,
                 (GcnRepair){line_of(history, other->read), other->location, history->lane});
    }
    if (scope != SAME_WRITER && repairs.count < 2)
        repairs.count = 0;
    return repairs;
}

// The scalar unit rightly reads many masks that changed while the lane waited, so its reads go
// last.
static const StaleRead *find_overwrite(const MachinePair *checked, const History *history,
                                       const Replay *wrong) {
    unsigned experiments = 0;
    // Changing such a mask can end any endless loop, whatever its cause.
    int units = wrong->difference.kind == DIFFERENCE_TERMINATION ? 1 : 2;
    for (int by_scalar_unit = 0; by_scalar_unit < units; by_scalar_unit++)
        for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
            VEC_EACH (read, history->stale_reads) {
                if (is_read_by_scalar_unit(history, read) != by_scalar_unit)
                    continue;
                GcnRepairVec repairs = repairs_for(history, scope, read);
                bool cures = repairs.count && experiments++ < MAX_EXPERIMENTS &&
                             is_cured(checked, wrong, repairs);
                VEC_FREE(repairs);
                if (cures)
                    return read;
            }
    return NULL;
}

static void append_place(GString *text, const char *label, const Step *step) {
    g_autofree char *line =
        step->origin->line ? g_strdup_printf("line %u:", step->origin->line) : g_strdup("");
    g_string_append_printf(text, "  %s%-10s %-44s", label, line, step->origin->text);
}

static void append_event(GString *text, const char *label, const History *history, uint32_t index,
                         Location location) {
    const Step *step = &history->steps.at[index];
    g_autofree char *name = location_name(location, 1);
    append_place(text, label, step);
    g_string_append_printf(text, " %s = %#x, exec = %#" PRIx64 "\n", name,
                           step_dword(step, location), step->exec);
}

static void tell_overwrite(GString *text, const History *history, const StaleRead *read) {
    g_autofree char *name = location_name(read->location, 1);
    g_string_append_printf(text, "SGPR overwrite: lane %u was waiting, and still needed %s%s\n",
                           history->lane, read->is_mask ? "its bit of the mask in " : "", name);
    append_event(text, "defined      ", history, read->defined, read->location);
    append_event(text, "overwritten  ", history, read->overwritten, read->location);
    if (read->last_written != read->overwritten)
        append_event(text, "last written ", history, read->last_written, read->location);
    const Step *reader = &history->steps.at[read->read];
    append_place(text, "read         ", reader);
    g_string_append_printf(text, " exec = %#" PRIx64 "\n", reader->exec);
}

static void add_to_reason(CheckResult *result, const History *history, const StaleRead *read) {
    g_autofree char *name = location_name(read->location, 1);
    g_autofree char *reason = g_steal_pointer(&result->reason);
    uint32_t defined = line_of(history, read->defined), used = line_of(history, read->read);
    g_autofree char *birth = defined ? g_strdup_printf("line %u", defined) : g_strdup("entry");
    g_autofree char *use = used ? g_strdup_printf("line %u", used) : g_strdup("the end");
    check_result_set(result, VERDICT_WRONG,
                     "%s; SGPR overwrite of %s: defined at %s, overwritten at line %u, read at %s",
                     reason, name, birth, line_of(history, read->overwritten), use);
}

static bool stores_to(const History *history, const Step *step, uint64_t address) {
    if (step->write->kind != WRITE_MEMORY || !(step->exec & lane_bit(history->lane)))
        return false;
    const Step *start = step - 1;
    return ((address - start->value) & bits_ones(start->origin->type.width)) <
           step->origin->type.width / 8;
}

// The step that gave the wrong value, or 0.
static uint32_t find_culprit(const History *history, const Difference *difference) {
    uint32_t index = history->steps.count - 1;
    for (; index > 0; index--) {
        const Step *step = &history->steps.at[index];
        if (difference->site == SITE_MEMORY
                ? stores_to(history, step, difference->place.address)
                : difference->site == SITE_RESULT && step->write->kind == WRITE_RESULT &&
                      step->write->location == difference->index)
            break;
    }
    return index;
}

static void add_once(json_t *lines, uint32_t line) {
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_integer_value(json_array_get(lines, i)) == line)
            return;
    json_array_append_new(lines, json_integer(line));
}

// The last steps that the wrong value depends on, or else simply the last ones.
// `opcodes` gains the mnemonics of all that it depends on, last first; or else `lines` their lines.
static void tell_steps(GString *text, json_t *opcodes, json_t *lines, const History *history,
                       const Difference *difference) {
    uint32_t culprit = find_culprit(history, difference);
    g_autofree bool *matters = g_new0(bool, history->steps.count);
    IndexVec shown = {0};
    unsigned earlier = 0;
    for (uint32_t index = history->steps.count - 1; index > 0; index--) {
        const Step *step = &history->steps.at[index];
        if (culprit && index != culprit && !matters[index])
            continue;
        for (uint32_t i = step->first_input; i < step->end_input; i++)
            matters[history->inputs.at[i]] = true;
        if (step->write->kind == WRITE_RESULT)
            continue;
        const char *line = step->origin->text;
        if (lines && culprit)
            add_once(lines, step->origin->line);
        else if (!lines && culprit && step->origin->line && json_array_size(opcodes) < LISTED_STEPS)
            json_array_append_new(opcodes, json_stringn(line, strcspn(line, " \t")));
        // A pseudo-instruction may take several steps, of which the last gives its result.
        if (lines && shown.count && VEC_LAST(shown) == index + 1 &&
            line_of(history, index + 1) == step->origin->line)
            continue;
        if (shown.count < SHOWN_STEPS)
            VEC_PUSH(shown, index);
        else
            earlier++;
    }
    if (shown.count)
        g_string_append_printf(text, "What led there, in lane %u:\n", history->lane);
    if (earlier)
        g_string_append_printf(text, "  (%u earlier steps; `wavecheck run --trace` shows all)\n",
                               earlier);
    while (shown.count) {
        const Step *step = &history->steps.at[VEC_POP(shown)];
        append_place(text, "", step);
        g_string_append_printf(text, " %s = ", step->origin->name);
        if (step->value >> 64)
            g_string_append_printf(text, "%#" PRIx64 "%016" PRIx64, (uint64_t)(step->value >> 64),
                                   (uint64_t)step->value);
        else
            g_string_append_printf(text, "%#" PRIx64, (uint64_t)step->value);
        g_string_append(text, step->exec & lane_bit(history->lane) ? "\n" : "  (lane inactive)\n");
    }
    VEC_FREE(shown);
}

void machine_pair_explain(const MachinePair *checked, bool terse, CheckResult *result) {
    g_auto(Replay) replay = {0};
    g_auto(History) history = {0};
    if (!machine_pair_replay(checked, result->witness, &replay) ||
        !history_record(&history, checked, &replay.witness, replay.difference.lane))
        return;
    const StaleRead *overwrite = find_overwrite(checked, &history, &replay);
    json_t *facts = json_object_get(result->witness, "difference");
    json_object_set_new(facts, "sgpr_overwrite", json_boolean(overwrite));
    if (overwrite)
        add_to_reason(result, &history, overwrite);
    if (terse)
        return;
    GString *text = g_string_new(result->explanation);
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    if (result->difference == DIFFERENCE_POISON)
        g_string_append(text, "The result is not extended as its attribute promises.\n");
    json_object_set_new(facts, "depends_on", json_array());
    if (checked->function->code->is_mir)
        json_object_set_new(facts, "mir_lines", json_array());
    tell_steps(text, json_object_get(facts, "depends_on"), json_object_get(facts, "mir_lines"),
               &history, &replay.difference);
    if (overwrite)
        tell_overwrite(text, &history, overwrite);
    g_free(result->explanation);
    result->explanation = g_string_free(text, false);
}
