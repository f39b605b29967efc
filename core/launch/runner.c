// Starts the groups of a launch, and gives their waves turns.
#include "core/launch/state.h"
#include "core/support/clock.h"

#include <limits.h>
#include <string.h>

Runner *runner_new(WaveProgram *program, bool is_source) {
    Runner *runner = g_new0(Runner, 1);
    runner->prepared = launch_prepare(program, is_source);
    runner->program = program;
    runner->is_source = is_source;
    runner->crowds = g_new0(uint16_t, program->stretches.count + 1);
    runner->comparands = g_new0(Comparand, runner->prepared.comparisons + 1);
    plan_inputs(runner);
    return runner;
}

static Wave *wave_new(Runner *runner) {
    Wave *wave = g_new0(Wave, 1);
    wave->executor = executor_new(runner->program);
    if (!runner->is_source || !runner->prepared.has_floats)
        return wave;
    wave->bounded = g_new0(LaneMask, runner->program->registers.count);
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++)
        wave->bounds[plane] = g_new(uint64_t, wave->executor->word_count);
    return wave;
}

static void wave_free(Wave *wave) {
    executor_free(wave->executor);
    page_table_clear(&wave->scratch);
    clear_factors(wave);
    g_free(wave->bounded);
    for (unsigned plane = 0; plane < BOUND_PLANES; plane++)
        g_free(wave->bounds[plane]);
    g_free(wave);
}

// The masks of an object start again, but it keeps the fineness that it needed.
static void reset_classes(Runner *runner, bool frees) {
    for (size_t i = 0; i < runner->object_classes.capacity; i++) {
        uint64_t *masks = runner->object_classes.slots[i].value;
        if (frees)
            g_free(masks);
        else if (masks)
            masks[0] = masks[1] = 0;
    }
}

void runner_free(Runner *runner) {
    if (!runner)
        return;
    for (Group *group = runner->groups; group < runner->groups + RESIDENT_GROUPS; group++) {
        for (unsigned i = 0; i < MOST_WAVES && group->waves[i]; i++)
            wave_free(group->waves[i]);
        page_table_clear(&group->lds);
    }
    page_table_clear(&runner->global);
    reset_classes(runner, true);
    word_map_clear(&runner->object_classes);
    word_map_clear(&runner->raced);
    word_map_clear(&runner->contended);
    word_map_clear(&runner->overwritten);
    knowledge_clear(&runner->knowledge);
    VEC_FREE(runner->log);
    wave_program_free(runner->prepared.program);
    g_free(runner->prepared.input_types);
    VEC_FREE(runner->prepared.steering);
    g_free(runner->roles);
    g_free(runner->crowds);
    g_free(runner->comparands);
    g_free(runner);
}

const Prepared *runner_program(const Runner *runner) {
    return &runner->prepared;
}

const uint16_t *runner_crowds(const Runner *runner) {
    return runner->crowds;
}

const Comparand *runner_comparands(const Runner *runner) {
    return runner->comparands;
}

static void start_wave(Runner *runner, Group *group, unsigned index) {
    Wave *wave = group->waves[index] = group->waves[index] ? group->waves[index] : wave_new(runner);
    unsigned size = wave_size_of(runner), first = index * size;
    page_table_empty(&wave->scratch);
    clear_factors(wave);
    *wave = (Wave){.runner = runner,
                   .group = group,
                   .executor = wave->executor,
                   .options = {.lanes = (LaneMask)bits_ones(
                                   MIN(size, volume_of(runner->launch->shape.group) - first)),
                               .is_source = runner->is_source,
                               .tolerance = runner->options.tolerance,
                               .step_limit = UINT64_MAX,
                               .trip_limit = UINT_MAX},
                   .first = group->index * WAVE_GROUP_LIMIT + first,
                   .scratch = {.all = wave->scratch.all},
                   .bounded = wave->bounded,
                   .bounds = {wave->bounds[0], wave->bounds[1], wave->bounds[2]}};
    if (wave->bounded)
        memset(wave->bounded, 0, runner->program->registers.count * sizeof *wave->bounded);
    if (runner->options.doubts_products)
        wave->factors = g_new0(Factors, (size_t)runner->program->registers.count * MAX_LANES);
    executor_start(wave->executor, &wave->options);
}

static void start_group(Runner *runner, Group *group, uint32_t index) {
    const LaunchShape *shape = &runner->launch->shape;
    unsigned size = wave_size_of(runner);
    page_table_empty(&group->lds);
    group->is_running = true;
    group->index = index;
    group->barriers = 0;
    group->is_split = false;
    group->wave_count = (volume_of(shape->group) + size - 1) / size;
    for (unsigned axis = 0; axis < 3; axis++) {
        group->ids[axis] = index % shape->grid[axis];
        index /= shape->grid[axis];
    }
    for (unsigned i = 0; i < group->wave_count; i++)
        start_wave(runner, group, i);
}

static void finish_group(Runner *runner, Group *group) {
    const WaveProgram *program = runner->program;
    for (uint32_t index = 0; index < program->stretches.count; index++) {
        const WaveStretch *stretch = &program->stretches.at[index];
        unsigned crowd = 0;
        for (Wave **wave = group->waves; wave < group->waves + group->wave_count; wave++) {
            crowd += __builtin_popcountll(executor_reached((*wave)->executor, index) &
                                          (*wave)->options.lanes);
            runner->outcome.instructions +=
                (*wave)->executor->visits[stretch->block] * stretch->instructions;
        }
        runner->crowds[index] = MAX(runner->crowds[index], crowd);
    }
    for (unsigned i = 0; i < group->wave_count; i++)
        runner->regrouped = MAX(runner->regrouped, group->waves[i]->regrouped);
    group->is_running = false;
}

static void give_turns(Runner *runner, Group *group) {
    bool descends = runner->launch->shape.schedule == SCHEDULE_DESCENDING, has_moved = false;
    Wave *last = NULL;
    if (runner->options.deadline > 0 && clock_now() > runner->options.deadline)
        runner->options.step_limit = 0;
    for (unsigned i = 0; i < group->wave_count && !runner->outcome.end; i++) {
        Wave *wave = group->waves[descends ? group->wave_count - 1 - i : i];
        has_moved |= !wave->is_done && resume_wave(wave);
        last = wave->is_done ? last : wave;
    }
    if (last && !has_moved)
        end_run(last, END_ENDLESS, 0, last->barrier_origin, "a barrier that is never completed");
    if (!last || runner->outcome.end)
        finish_group(runner, group);
}

static void run_groups(Runner *runner) {
    const LaunchShape *shape = &runner->launch->shape;
    uint32_t count = volume_of(shape->grid), started = 0;
    unsigned resident = shape->schedule == SCHEDULE_INTERLEAVED ? RESIDENT_GROUPS : 1;
    for (bool is_busy = true; is_busy;) {
        is_busy = false;
        for (Group *group = runner->groups; group < runner->groups + resident; group++) {
            if (!group->is_running && started < count && !runner->outcome.end) {
                start_group(runner, group,
                            shape->schedule == SCHEDULE_DESCENDING ? count - 1 - started : started);
                started++;
            }
            is_busy |= group->is_running;
            if (group->is_running)
                give_turns(runner, group);
        }
    }
}

static void run_once(Runner *runner) {
    runner->outcome = (LaunchOutcome){0};
    runner->span = (ObjectSpan){0};
    runner->clock = 1;
    runner->atomic_locations = 0;
    runner->log.count = runner->regrouped = runner->regrouped_atomics = 0;
    runner->has_acquired = runner->must_repeat = false;
    knowledge_clear(&runner->knowledge);
    page_table_empty(&runner->global);
    reset_classes(runner, false);
    memset(runner->crowds, 0, runner->program->stretches.count * sizeof *runner->crowds);
    memset(runner->comparands, 0, (runner->prepared.comparisons + 1) * sizeof(Comparand));
    run_groups(runner);
}

// A stamp names only the last of the reads that it stands for, and that one may not race at all.
// A report needs one that does, and a target in IR needs them all, to give each other bits.
static bool needs_each_read(const Runner *runner) {
    const LaunchOutcome *outcome = &runner->outcome;
    if (!runner->overwritten.count || outcome->ran_out || outcome->end == END_RACED)
        return false;
    return !outcome->race.is_certain || (!runner->is_source && !runner->program->is_machine_code &&
                                         !runner->options.doubts_races);
}

const LaunchOutcome *runner_run(Runner *runner, Launch *launch, LaunchOptions options) {
    runner->launch = launch;
    runner->options = options;
    if (!options.doubts_races && !options.doubts_atomics) {
        word_map_clear(&runner->raced);
        word_map_clear(&runner->contended);
        runner->regrouping_limit = 0;
    }
    word_map_clear(&runner->overwritten);
    runner->lists_reads = false;
    uint64_t steps = 0;
    do {
        run_once(runner);
        steps += runner->outcome.steps;
        // How far regrouping can move a float depends on how many operations take part.
        uint64_t regrouped = runner->regrouped + runner->regrouped_atomics;
        runner->must_repeat |= !runner->outcome.end && regrouped > runner->regrouping_limit;
        runner->regrouping_limit = MAX(runner->regrouping_limit, regrouped);
        if (!runner->lists_reads && needs_each_read(runner))
            runner->lists_reads = runner->must_repeat = true;
    } while (runner->must_repeat);
    runner->outcome.steps = steps;
    return &runner->outcome;
}
