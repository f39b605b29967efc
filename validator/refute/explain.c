#include "validator/refute/explain.h"

#include "core/support/json.h"
#include "validator/refute/describe.h"
#include "validator/refute/poison.h"

#include <string.h>

enum { MAX_SHOWN_LANES = 4 };

typedef struct {
    Trial *trial;
    World *world;
    const WaveInterface *interface;
    Trace traces[2];
    Difference difference;
} Story;

static const char *const side_names[] = {"source", "target"};

// Numbered values are renumbered by every pass, so only real names match across the sides.
static char *comparable_name(const Trace *trace, const TraceStep *step) {
    bool defines = step->inst && step->inst->op == OP_NAMED;
    const char *name = defines ? trace->program->origins.at[step->inst->origin].name : NULL;
    if (!name || !name[0] || g_ascii_isdigit(name[1]))
        return NULL;
    GString *text = g_string_new(NULL);
    describe_name(text, trace->program, step->inst);
    return g_string_free(text, FALSE);
}

// The n-th value of a name in the target is compared with the n-th of that name in the source.
static json_t *first_differing_value(const Story *story) {
    g_autoptr(GHashTable) pending =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (int side = 0; side < 2; side++) {
        const Trace *trace = &story->traces[side];
        VEC_EACH (step, trace->steps) {
            g_autofree char *name =
                step->lane == story->difference.lane ? comparable_name(trace, step) : NULL;
            GQueue *queue = name ? g_hash_table_lookup(pending, name) : NULL;
            if (name && side == 0 && !queue)
                g_hash_table_insert(pending, g_strdup(name), queue = g_queue_new());
            if (queue && side == 0)
                g_queue_push_tail(queue, step);
            const TraceStep *before = queue && side == 1 ? g_queue_pop_head(queue) : NULL;
            if (!before || before->value.poison || before->value.tainted ||
                (!step->value.poison && before->value.value == step->value.value))
                continue;
            WaveType type = trace->program->origins.at[step->inst->origin].type;
            type.width = wave_width(trace->program, step->inst->result);
            g_autoptr(GString) source = g_string_new(NULL);
            g_autoptr(GString) target = g_string_new(NULL);
            describe_beside(source, story->interface, story->world, type, before->value,
                            step->value);
            describe_beside(target, story->interface, story->world, type, step->value,
                            before->value);
            return json_pack("{ss ss ss}", "name", name, "source", source->str, "target",
                             target->str);
        }
    }
    return NULL;
}

static const Event *event_at(const Story *story, const Run *run) {
    const LaneMemory *view = &executor_memory(run->executor)->lanes[story->difference.lane];
    uint32_t index = story->difference.event - 1;
    return index < view->events.count ? &view->events.at[index] : NULL;
}

static const char *callee_at(const Story *story, const Run *run) {
    const Event *event = event_at(story, run);
    return event ? story->interface->callees.at[event->call->callee].name : "missing";
}

static void append_values(GString *text, const Story *story, WaveType type, Concrete before,
                          Concrete after) {
    const Difference *difference = &story->difference;
    g_string_append(text, " is ");
    describe_beside(text, story->interface, story->world, type, before, after);
    g_string_append(text, " in the source, ");
    if (difference->target_undef)
        g_string_append(text, "undef");
    else
        describe_beside(text, story->interface, story->world, type, after, before);
    g_string_append(text, " in the target");
    if (!after.poison && !difference->target_undef && before.value == after.value)
        g_string_append(text, ": the same address, but in another object");
}

static void append_both_values(GString *text, const Story *story, WaveType type) {
    append_values(text, story, type, story->difference.source, story->difference.target);
}

// The scalar around the byte that differs, as one of the sides stored it.
static WaveType find_element(const Story *story, Place *place) {
    *place = story->difference.place;
    for (int side = 0; side < 2; side++) {
        const Trace *trace = &story->traces[side];
        const TraceStep *store = trace_last_store(trace, *place);
        const WaveAccess *access = store ? &trace->program->accesses.at[store->inst->imm] : NULL;
        if (access && access->type.width == 8 * access->bytes) {
            place->address = (uint64_t)store->value.value;
            return access->type;
        }
    }
    return (WaveType){TYPE_INTEGER, 8, 0};
}

static void append_element(GString *text, const Story *story) {
    Place place;
    WaveType type = find_element(story, &place);
    describe_element_at(text, story->interface, story->world, type, place);
    if (story->difference.is_added) {
        g_string_append(text, " is stored to in the target alone, which races with any other "
                              "thread that uses it");
        return;
    }
    Concrete before = compared_element(&story->trial->source, &story->difference, place, type);
    Concrete after = compared_element(&story->trial->target, &story->difference, place, type);
    // The rest of the element may be poison in the source, and so hide the byte.
    if (before.poison) {
        g_string_append_printf(text, ", in its byte %u,",
                               (unsigned)(story->difference.place.address - place.address));
        type = (WaveType){TYPE_INTEGER, 8, 0};
        before = story->difference.source;
        after = story->difference.target;
    }
    append_values(text, story, type, before, after);
}

static void append_argument(GString *text, const Story *story) {
    const Difference *difference = &story->difference;
    const Run *source = &story->trial->source;
    const WaveCall *call = event_at(story, source)->call;
    if (difference->index < call->roles.count && call->roles.at[difference->index]) {
        g_string_append_printf(text, "at call %u, to %s, %s", difference->event,
                               callee_at(story, source), call->roles.at[difference->index]);
        return;
    }
    g_string_append_printf(text, "argument %u of call %u, to %s,", difference->index + 1,
                           difference->event, callee_at(story, source));
    append_both_values(text, story, call->arguments.at[difference->index].type);
}

static void append_end(GString *text, const Story *story, const Run *run, unsigned lane) {
    describe_end(text, run->program, run->executor, run->outcome, story->world, lane);
}

static char *summarise(const Story *story) {
    const Difference *difference = &story->difference;
    const Run *source = &story->trial->source, *target = &story->trial->target;
    uint32_t shown = source->program->results.count - source->program->repeated_results;
    GString *text = g_string_new(NULL);
    if (story->trial->is_wave)
        g_string_printf(text, "in lane %u, ", difference->lane);
    switch (difference->site) {
    case SITE_END:
        g_string_append(text, "the target ");
        append_end(text, story, target, difference->lane);
        if (difference->kind == DIFFERENCE_TERMINATION) {
            g_string_append(text, ", but the source ");
            append_end(text, story, source, difference->lane);
        }
        break;
    case SITE_RESULT:
        g_string_append(text, "the result");
        if (difference->index >= shown)
            g_string_append(text, ", at a second use,");
        else if (shown > 1)
            g_string_append_printf(text, "[%u]", difference->index);
        append_both_values(text, story, source->program->results.at[difference->index].type);
        break;
    case SITE_EVENT:
        g_string_append_printf(text, "call %u is %s in the source, %s in the target",
                               difference->event, callee_at(story, source),
                               callee_at(story, target));
        break;
    case SITE_ARGUMENT:
        append_argument(text, story);
        break;
    case SITE_MEMORY:
        if (difference->event)
            g_string_append_printf(text, "at call %u, to %s, ", difference->event,
                                   callee_at(story, source));
        else if (source->outcome->halted >> difference->lane & 1)
            g_string_append(text, "when a call unwinds, ");
        append_element(text, story);
    }
    char *valid = g_utf8_make_valid(text->str, -1);
    g_string_free(text, TRUE);
    return valid;
}

static json_t *tell_lane(GString *text, const Story *story, unsigned lane) {
    bool is_wave = story->trial->is_wave;
    if (is_wave)
        g_string_append_printf(text, "  lane %u: ", lane);
    else
        g_string_append(text, "  inputs: ");
    describe_inputs(text, story->interface, story->world, lane, !is_wave, true);
    g_string_append_c(text, '\n');
    json_t *json = json_pack("{si}", "lane", lane);
    for (int side = 0; side < 2; side++) {
        g_autoptr(GString) end = g_string_new(NULL);
        append_end(end, story, side ? &story->trial->target : &story->trial->source, lane);
        json_t *path = trace_path_to_json(&story->traces[side], lane);
        g_string_append_printf(text, "  %s%s: ", is_wave ? "  " : "", side_names[side]);
        trace_describe_path(text, &story->traces[side], lane);
        g_string_append_printf(text, "%s\n", end->str);
        json_object_set_new(json, side_names[side],
                            json_pack("{so so*}", "path", path, "end", json_string(end->str)));
    }
    return json;
}

static void tell_stores(GString *text, const Story *story) {
    for (int side = 0; side < 2; side++) {
        const TraceStep *store = trace_last_store(&story->traces[side], story->difference.place);
        if (!store)
            continue;
        g_string_append_printf(text, "  the %s stores it", side_names[side]);
        describe_place(text, story->traces[side].program, store->inst->origin);
        g_string_append_c(text, '\n');
    }
}

// The instruction of the target at which the difference shows; 0 for its return.
static uint32_t origin_of_difference(const Story *story) {
    const Difference *difference = &story->difference;
    const Run *target = &story->trial->target;
    const TraceStep *store = difference->site == SITE_MEMORY
                                 ? trace_last_store(&story->traces[1], difference->place)
                                 : NULL;
    const WaveInst *inst = store                               ? store->inst
                           : difference->site == SITE_ARGUMENT ? event_at(story, target)->inst
                           : difference->site == SITE_END
                               ? target->outcome->stopped_at[difference->lane]
                               : NULL;
    return inst ? inst->origin : 0;
}

static char *tell(const Story *story, LaneMask lanes, json_t *json) {
    GString *text = g_string_new(NULL);
    if (story->trial->is_wave) {
        g_string_append_printf(text,
                               "  exec mask: 0x%" G_GINT64_MODIFIER "x\n  uniform inputs: ", lanes);
        describe_inputs(text, story->interface, story->world, 0, true, false);
        g_string_append_c(text, '\n');
    }
    json_t *told = json_array();
    EACH_LANE (lane, story->traces[0].lanes)
        json_array_append_new(told, tell_lane(text, story, lane));
    json_object_set_new(json, "lanes", told);
    describe_surroundings(text, story->trial->pair->source, story->world, "  ");
    if (story->difference.site == SITE_MEMORY && !story->difference.event)
        tell_stores(text, story);
    if (story->difference.kind == DIFFERENCE_POISON ||
        story->difference.kind == DIFFERENCE_UNDEFINED)
        describe_poison_origin(text, &story->traces[1], story->world, story->difference.lane,
                               origin_of_difference(story));
    json_t *first = first_differing_value(story);
    if (first) {
        g_string_append_printf(text,
                               "  first difference: %s is %s in the source, %s in the target\n",
                               json_string_value(json_object_get(first, "name")),
                               json_string_value(json_object_get(first, "source")),
                               json_string_value(json_object_get(first, "target")));
        json_object_set_new(json, "first_value", first);
    }
    return g_string_free(text, FALSE);
}

static LaneMask lanes_to_show(LaneMask lanes, unsigned differing) {
    LaneMask shown = lanes & lane_bit(differing);
    EACH_LANE (lane, lanes)
        if (__builtin_popcountll(shown) < MAX_SHOWN_LANES)
            shown |= lane_bit(lane);
    return shown;
}

void explain_witness(Trial *trial, const Witness *witness, bool terse, Evidence *evidence,
                     CheckResult *result) {
    const LoweredPair *pair = trial->pair;
    Story story = {.trial = trial,
                   .world = witness->world,
                   .interface = pair->source->interface,
                   .difference = trial_run(trial, witness->world, witness->lanes)};
    g_assert(story.difference.kind);
    if (!terse) {
        for (int side = 0; side < 2; side++) {
            story.traces[side].program = side ? pair->target : pair->source;
            story.traces[side].lanes = lanes_to_show(witness->lanes, story.difference.lane);
            trial->observer_contexts[side] = &story.traces[side];
        }
        trial->observer = trace_record;
        trial_run(trial, witness->world, witness->lanes);
        trial->observer = NULL;
    }
    g_free(evidence->difference);
    evidence->difference = summarise(&story);
    evidence->difference_kind = story.difference.kind;
    evidence->witness_lanes = witness->lanes;
    json_t *json = json_pack("{ss si ss}", "kind", difference_name(story.difference.kind), "lane",
                             story.difference.lane, "summary", evidence->difference);
    g_free(result->explanation);
    result->explanation = terse ? NULL : tell(&story, witness->lanes, json);
    json_decref(result->witness);
    result->witness = witness_to_json(pair->source, witness);
    json_object_set_new(result->witness, "difference", json);
    VEC_FREE(story.traces[0].steps);
    VEC_FREE(story.traces[1].steps);
}
