#include "validator/refute/trial.h"

#include "core/wave/group.h"

enum { CHOICE_SETTINGS = 12, TOLERANCE_SETTINGS = 24 };

uint64_t usual_steps(const LoweredPair *pair) {
    return 20000 + 8 * (uint64_t)pair->source->size;
}

Trial trial_begin(const LoweredPair *pair) {
    bool is_wave =
        pair->source->crosses_lanes || pair->target->crosses_lanes || pair->target->is_machine_code;
    return (Trial){.pair = pair,
                   .source = {pair->source, executor_new(pair->source), NULL, is_wave},
                   .target = {pair->target, executor_new(pair->target), NULL, is_wave},
                   .is_wave = is_wave,
                   .step_limit = usual_steps(pair)};
}

void trial_clear(Trial *trial) {
    g_clear_pointer(&trial->source.executor, executor_free);
    g_clear_pointer(&trial->target.executor, executor_free);
}

// One undefined lane makes a whole wave undefined, so the wave runs again without it.
static void run_source(Trial *trial, RunOptions options) {
    options.is_source = true;
    options.observer_context = trial->observer_contexts[0];
    for (int attempt = 0; options.lanes; attempt++) {
        const RunOutcome *outcome = executor_run(trial->source.executor, &options);
        LaneMask dropped = outcome->undefined | outcome->excluded | outcome->unfinished;
        // Machine code waits for such a lane, which keeps all the others from ending too.
        if (trial->is_wave && (outcome->returned || trial->pair->target->is_machine_code))
            dropped |= outcome->endless | outcome->halted;
        trial->source.outcome = outcome;
        options.lanes = attempt < 4 ? options.lanes & ~dropped : 0;
        if (!dropped || !trial->is_wave)
            break;
    }
    trial->lanes = options.lanes;
}

static bool is_clearer(const Difference *candidate, const Difference *best) {
    return candidate->kind && (!best->kind || candidate->doubt < best->doubt);
}

static Difference run_both(Trial *trial, RunOptions options) {
    const WaveProgram *target = trial->pair->target;
    Difference best = {0};
    options.step_limit = trial->step_limit;
    options.trip_limit = trial->trip_limit;
    options.observer = trial->observer;
    options.observes_stores = trial->observer;
    run_source(trial, options);
    trial->compared = 0;
    if (!trial->lanes)
        return best;
    options.lanes = trial->lanes;
    options.observer_context = trial->observer_contexts[1];
    options.step_limit = (target->is_machine_code ? 64 : 8) * trial->source.outcome->steps +
                         40 * (uint64_t)target->size + trial->step_limit;
    const RunOutcome *outcome = trial->target.outcome =
        executor_run(trial->target.executor, &options);
    trial->compared = trial->lanes & ~outcome->unfinished & ~outcome->excluded;
    if (trial->is_wave && trial->compared != trial->lanes)
        trial->compared &= outcome->undefined;
    EACH_LANE (lane, trial->compared) {
        Difference difference = compare_lane(&trial->source, &trial->target, lane);
        // In a wave, any lane's doubtful end is the end of all.
        if (trial->is_wave && trial->source.outcome->tainted)
            difference.doubt = MAX(difference.doubt, DOUBT_SOURCE_CHOICE);
        if (is_clearer(&difference, &best))
            best = difference;
        if (best.kind && !best.doubt)
            return best;
    }
    if (!target->is_machine_code || trial->source.outcome->tainted)
        return best;
    EACH_LANE (lane, (LaneMask)bits_ones(target->wave_size) & ~trial->lanes) {
        Difference difference = compare_idle_lane(&trial->source, &trial->target, lane);
        if (is_clearer(&difference, &best))
            best = difference;
    }
    return best;
}

Difference trial_run(Trial *trial, World *world, LaneMask lanes) {
    return run_both(trial, (RunOptions){.world = world, .lanes = lanes});
}

bool trial_is_legitimate(Trial *trial, World *world) {
    bool is_alone = !(trial->lanes & (trial->lanes - 1));
    return (is_alone || !lanes_race(&trial->source)) && world_is_possible(world) &&
           (!trial->is_wave || ids_fit_a_group(trial->pair->source, world, trial->lanes));
}

// Every launch has a work-item whose ids are all 0, and it may make a store for all.
static bool first_work_item_stores(Trial *trial, const Witness *witness,
                                   const Difference *difference) {
    const WaveInterface *interface = trial->pair->source->interface;
    g_autoptr(World) world = world_copy_facts(witness->world);
    for (uint32_t index = 0; index < interface->inputs.count; index++)
        if (workitem_axis(&interface->inputs.at[index]) >= 0)
            world_set(world, (Question){FACT_INPUT, .index = wave_input_imm(index, PART_VALUE)}, 0);
    return !trial_run(trial, world, 1).kind && trial->compared &&
           lanes_stored(&trial->target, difference->place, difference->source.value);
}

bool trial_survives_launch(Trial *trial, const Witness *witness, const Difference *difference) {
    if (!trial->pair->source->is_kernel_code && !trial->pair->target->is_kernel_code)
        return true;
    if (difference->is_omitted && first_work_item_stores(trial, witness, difference))
        return false;
    if (witness->lanes & 1)
        return true;
    Difference with_first = trial_run(trial, witness->world, witness->lanes | 1);
    return with_first.kind && with_first.doubt <= difference->doubt && trial->lanes & 1;
}

bool trial_survives_choices(Trial *trial, const Witness *witness) {
    RunOptions options = {.world = witness->world, .lanes = witness->lanes};
    for (options.choice_seed = 1; options.choice_seed <= CHOICE_SETTINGS; options.choice_seed++)
        if (!run_both(trial, options).kind || trial->lanes != witness->lanes)
            return false;
    return true;
}

bool trial_survives_tolerance(Trial *trial, const Witness *witness) {
    RunOptions options = {.world = witness->world, .lanes = witness->lanes};
    for (options.tolerance = 0; options.tolerance < TOLERANCE_SETTINGS; options.tolerance++) {
        Difference difference = run_both(trial, options);
        if (!difference.kind || difference.doubt)
            return false;
        if (!trial->target.outcome->chose)
            break;
    }
    return true;
}
