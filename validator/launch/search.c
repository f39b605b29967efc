#include "validator/launch/search.h"

#include "core/support/clock.h"
#include "validator/launch/explain.h"

// Drawing a launch costs about as much as so many steps.
enum { STEPS_OF_A_LAUNCH = 3000, FIRST_DRAWS = 12, MOST_FAULTS = 16, MOST_CONFIRMATIONS = 8 };
// Of the budget: for one run of the source, and for as long as no run finds anything new.
enum { RUN_SHARE = 12, STALL_SHARE = 3, LEAST_RUN_STEPS = 200000 };
// For launches in which arguments share a buffer: a further part of it, and tries for each pair.
enum { SHARED_SHARE = 8, SHARED_TRIES = 48 };

typedef struct Entry {
    Recipe recipe;
    Comparand *comparands;
    double worth;
    IndexVec reached; // if its run was not compared: the stretches that it got to
} Entry;

static const WaveProgram *program_of(const Runner *runner) {
    return runner_program(runner)->program;
}

bool search_begin(Search *search, LaunchTrial *trial, uint64_t seed) {
    const WaveProgram *source = program_of(trial->source), *target = program_of(trial->target);
    size_t features = (size_t)source->stretches.count + target->stretches.count +
                      runner_program(trial->source)->comparisons + 1;
    *search = (Search){.trial = trial,
                       .rng = {seed},
                       .coverage = {coverage_begin(source), coverage_begin(target)},
                       .crowds = g_new0(uint16_t, source->stretches.count + 1),
                       .passed = g_new0(bool, source->stretches.count + 1),
                       .features = g_new0(uint8_t, features)};
    return needs_of(&search->needs, runner_program(trial->source));
}

void search_clear(Search *search) {
    needs_clear(&search->needs);
    coverage_clear(&search->coverage[0]);
    coverage_clear(&search->coverage[1]);
    VEC_EACH (fault, search->faults)
        g_free(fault->text);
    VEC_EACH (entry, search->corpus) {
        g_free(entry->comparands);
        VEC_FREE(entry->reached);
    }
    g_free(search->furthest.text);
    VEC_FREE(search->faults);
    VEC_FREE(search->corpus);
    g_free(search->crowds);
    g_free(search->passed);
    g_free(search->features);
}

static void note_fault(Search *search, const Launch *launch) {
    const LaunchOutcome *outcome = search->trial->source_outcome;
    bool has_race = search->trial->race_matters && outcome->race.is_certain;
    SourceFault *furthest = &search->furthest;
    if (outcome->end && !outcome->ran_out && !outcome->overlooked && !search->trial->race_matters &&
        (!furthest->text || outcome->origin > furthest->origins[0])) {
        g_free(furthest->text);
        *furthest = (SourceFault){describe_source_fault(search->trial, launch, false),
                                  .origins = {outcome->origin}};
    }
    if ((!has_race && outcome->end != END_DIVERGED) || search->faults.count == MOST_FAULTS)
        return;
    SourceFault fault = {NULL, {outcome->origin, outcome->origin}, volume_of(launch->shape.group)};
    if (has_race) {
        fault.origins[0] = outcome->race.first.origin;
        fault.origins[1] = outcome->race.second.origin;
    }
    VEC_EACH (known, search->faults)
        if (known->origins[0] == fault.origins[0] && known->origins[1] == fault.origins[1])
            return;
    fault.text = describe_source_fault(search->trial, launch, has_race);
    VEC_PUSH(search->faults, fault);
}

static void note_passed(Search *search) {
    const LaunchTrial *trial = search->trial;
    if (trial->source_outcome->end || trial->source_outcome->overlooked || trial->race_matters)
        return;
    const uint16_t *crowds = runner_crowds(trial->source);
    for (uint32_t i = 0; i < search->coverage[0].program->stretches.count; i++)
        search->passed[i] |= crowds[i] != 0;
}

static uint32_t stretch_at(const Search *search, uint32_t origin) {
    const WaveProgram *source = search->coverage[0].program;
    uint32_t index = 0;
    while (index + 1 < source->stretches.count && source->stretches.at[index + 1].origin <= origin)
        index++;
    return index;
}

// Most launches that race have sizes which the kernel was never meant for. So a fault counts only
// if its instructions were never run without one by several work-items, or in several waves.
const char *search_source_fault(const Search *search) {
    unsigned wave_size = search->coverage[0].program->wave_size;
    VEC_EACH (fault, search->faults) {
        unsigned wanted = fault->crowd > wave_size ? wave_size + 1 : 2;
        unsigned first = search->crowds[stretch_at(search, fault->origins[0])];
        unsigned second = search->crowds[stretch_at(search, fault->origins[1])];
        if (!MIN(first, second) || (MAX(first, second) < wanted && search->largest_group < wanted))
            return fault->text;
    }
    return search->passed[stretch_at(search, search->furthest.origins[0])] ? NULL
                                                                           : search->furthest.text;
}

static void note_coverage(Search *search, const Launch *launch) {
    const LaunchTrial *trial = search->trial;
    const uint16_t *crowds[] = {runner_crowds(trial->source), runner_crowds(trial->target)};
    search->runs++;
    for (int side = 0; side < 2; side++)
        for (uint32_t i = 0; i < search->coverage[side].program->stretches.count; i++)
            search->coverage[side].reached[i] |= crowds[side][i] != 0;
    if (trial->race_matters)
        return;
    bool is_thorough = true;
    for (uint32_t i = 0; i < search->coverage[0].program->stretches.count; i++) {
        search->crowds[i] = MAX(search->crowds[i], crowds[0][i]);
        is_thorough &= crowds[0][i] || !search->crowds[i];
    }
    if (is_thorough)
        search->largest_group = MAX(search->largest_group, volume_of(launch->shape.group));
}

bool search_try(Search *search, Launch *launch) {
    LaunchTrial *trial = search->trial;
    trial->steps += STEPS_OF_A_LAUNCH;
    bool differs = launch_trial_run(trial, launch, false);
    if (!search->shares_buffers)
        note_fault(search, launch);
    note_passed(search);
    if (trial->source_outcome->overlooked) {
        search->overlooked_runs += trial->is_compared && !differs;
        search->overlooked = trial->source_outcome->overlooked;
    } else if (trial->is_compared) {
        note_coverage(search, launch);
    }
    if (!differs || search->failed_confirmations == MOST_CONFIRMATIONS)
        return false;
    differs = launch_trial_confirm(trial, launch);
    search->failed_confirmations += !differs;
    return differs;
}

static bool add_feature(uint8_t *feature, unsigned bits) {
    bool is_new = bits & ~*feature;
    *feature |= bits;
    return is_new;
}

// A stretch is new with one work-item, with several, and with several waves. A run that was not
// compared may still be a step on the way.
static bool add_features(Search *search) {
    enum { UNCOMPARED_SHIFT = 4 };
    const LaunchTrial *trial = search->trial;
    const Runner *const runners[] = {trial->source, trial->target};
    uint8_t *feature = search->features;
    bool is_new = false;
    for (int side = 0; side < 2; side++) {
        const WaveProgram *program = program_of(runners[side]);
        for (uint32_t i = 0; i < program->stretches.count; i++, feature++) {
            unsigned crowd = runner_crowds(runners[side])[i];
            unsigned bits = crowd > program->wave_size ? 7 : crowd > 1 ? 3 : crowd;
            if (trial->is_compared)
                is_new |= add_feature(feature, bits | (bits & 1) << UNCOMPARED_SHIFT);
            else if (!side)
                is_new |= add_feature(feature, (bits & 1) << UNCOMPARED_SHIFT);
        }
    }
    const Comparand *seen = runner_comparands(trial->source);
    for (uint32_t i = 1; trial->is_compared && i <= runner_program(trial->source)->comparisons; i++)
        is_new |= add_feature(feature + i, seen[i].has_held | seen[i].has_failed << 1);
    return is_new;
}

static void keep(Search *search, const Recipe *recipe) {
    const LaunchTrial *trial = search->trial;
    const Prepared *source = runner_program(trial->source);
    Entry entry = {*recipe, .comparands = g_memdup2(runner_comparands(trial->source),
                                                    (source->comparisons + 1) * sizeof(Comparand))};
    for (uint32_t i = 0; i < source->program->stretches.count; i++) {
        if (!runner_crowds(trial->source)[i])
            continue;
        entry.worth += source->program->stretches.at[i].instructions;
        if (!trial->is_compared)
            VEC_PUSH(entry.reached, i);
    }
    entry.worth *= !trial->is_compared ? 0.25 : trial->tainted_bytes ? 0.75 : 1;
    // Of two that do the same, the quicker leaves room for more.
    entry.worth /= 1 + (double)trial->source_outcome->steps / (double)trial->step_limit;
    VEC_PUSH(search->corpus, entry);
}

// One that this run reached, and that no run has made go both ways.
static const Comparand *open_comparison(Search *search, const Entry *entry) {
    uint32_t count = search->needs.source->comparisons;
    const uint8_t *outcomes = search->features + search->coverage[0].program->stretches.count +
                              search->coverage[1].program->stretches.count;
    for (uint32_t i = 0, first = rng_below(&search->rng, count); i < count; i++) {
        uint32_t number = 1 + (first + i) % count;
        if (entry->comparands[number].width && outcomes[number] != 3)
            return &entry->comparands[number];
    }
    return NULL;
}

// One that got further than any run that was compared, or NULL.
static const Entry *failed_pioneer(Search *search) {
    for (uint32_t i = search->corpus.count; i--;)
        VEC_EACH (stretch, search->corpus.at[i].reached)
            if (!search->coverage[0].reached[*stretch])
                return &search->corpus.at[i];
    return NULL;
}

static const Entry *pick_entry(Search *search) {
    const Entry *entry = &search->corpus.at[rng_below(&search->rng, search->corpus.count)];
    const Entry *rival = &search->corpus.at[rng_below(&search->rng, search->corpus.count)];
    return rival->worth > entry->worth ? rival : entry;
}

static Recipe next_recipe(Search *search, unsigned number) {
    Rng *rng = &search->rng;
    if (number < FIRST_DRAWS || !search->corpus.count || rng_percent(rng, search->runs ? 10 : 50))
        return recipe_draw(&search->needs, number, rng);
    const Entry *entry = failed_pioneer(search);
    if (entry && rng_percent(rng, 30)) {
        Recipe recipe = entry->recipe;
        recipe_calm(&search->needs, &recipe, rng);
        return recipe;
    }
    entry = pick_entry(search);
    Recipe recipe = entry->recipe;
    recipe_vary(&search->needs, &recipe,
                rng_percent(rng, 25) ? open_comparison(search, entry) : NULL, rng);
    return recipe;
}

static bool try_recipe(Search *search, const Recipe *recipe) {
    g_autoptr(Launch) launch = recipe_launch(&search->needs, recipe);
    return search_try(search, launch);
}

// A race that only the target has may change a result in one order of the waves alone.
static bool try_other_schedules(Search *search, Recipe *recipe) {
    const LaunchTrial *trial = search->trial;
    if (!trial->is_compared || !trial->target_outcome->has_race || trial->source_outcome->has_race)
        return false;
    for (unsigned i = 1; i < SCHEDULE_COUNT; i++) {
        recipe->shape.schedule = (recipe->shape.schedule + 1) % SCHEDULE_COUNT;
        if (try_recipe(search, recipe))
            return true;
    }
    return false;
}

static bool search_separate_buffers(Search *search, Recipe *found) {
    LaunchTrial *trial = search->trial;
    uint64_t start = trial->steps, last_news = start;
    for (unsigned number = 0;
         trial->steps - start < search->budget &&
         trial->steps - last_news < search->budget / STALL_SHARE && clock_now() < search->deadline;
         number++) {
        *found = next_recipe(search, number);
        if (launch_shape_fault(search->needs.interface, &found->shape)) {
            trial->steps += STEPS_OF_A_LAUNCH;
            continue;
        }
        if (try_recipe(search, found))
            return true;
        if (add_features(search)) {
            keep(search, found);
            last_news = trial->steps;
        }
        if (try_other_schedules(search, found))
            return true;
    }
    return false;
}

// Few kernels are meant to work in place, so these launches come last, and none is varied further.
static bool search_shared_buffers(Search *search, Recipe *found) {
    LaunchTrial *trial = search->trial;
    uint32_t sharers = search->needs.sharers.count;
    uint32_t tries = search->corpus.count ? SHARED_TRIES * sharers * (sharers - 1) / 2 : 0;
    uint64_t end = trial->steps + search->budget / SHARED_SHARE;
    search->shares_buffers = true;
    for (; tries && trial->steps < end && clock_now() < search->deadline; tries--) {
        *found = pick_entry(search)->recipe;
        found->shape.seed = rng_next(&search->rng);
        recipe_share(&search->needs, found, &search->rng);
        if (!launch_shape_fault(search->needs.interface, &found->shape) &&
            (try_recipe(search, found) || try_other_schedules(search, found)))
            return true;
    }
    return false;
}

bool search_run(Search *search, Recipe *found) {
    search->trial->step_limit = MAX(search->budget / RUN_SHARE, LEAST_RUN_STEPS);
    return search_separate_buffers(search, found) || search_shared_buffers(search, found);
}
